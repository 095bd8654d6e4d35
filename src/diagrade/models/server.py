"""One call to a chat server: the parameters that it takes, and what it says that it serves."""

import json
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import Any
from urllib.parse import urlsplit

import openai

from diagrade.errors import UserError, require
from diagrade.images.picture import Picture
from diagrade.models.chat import (
    FILTERED,
    Chat,
    for_all_samples,
    has_thought,
    replies_of,
    sampling_of,
)
from diagrade.models.protocol import Reply, Request
from diagrade.models.settings import HttpSettings, filled_in, variables_in
from diagrade.progress import note

Facts = Mapping[str, Any]

TOO_SLOW = "Raise --http.timeout, or lower --http.concurrency."
_NO_CREDIT = re.compile(r"insufficient_quota|billing_hard_limit|credit balance is too low")
_THOUGHT_TOO_LONG = "max_tokens or model output limit was reached"  # OpenAI says so with a 400.
_GREETING = Request((), "Say yes.", 16)


class Server:
    """Safe to call from several threads."""

    def __init__(self, name: str, settings: HttpSettings, thinking_cap: int, chat: Chat) -> None:
        require(bool(name), "--model openai:NAME needs the name that the server gives the model.")
        url = settings.base_url or os.environ.get("OPENAI_BASE_URL")
        key = os.environ.get(settings.key_variable)
        require(
            bool(key) or settings.key_variable == HttpSettings.key_variable,
            f"openai:{name} needs a key. Set {settings.key_variable}.",
        )
        require(
            bool(url or key),
            f"openai:{name} needs a server. Set OPENAI_BASE_URL, OPENAI_API_KEY or both.",
        )
        self.address = _address(url or "https://api.openai.com")
        self.endpoint = self.address + urlsplit(url or "").path.rstrip("/")
        self.check: Callable[[Facts, Facts], None] = lambda served, sent: None
        """Is told what answered and what was sent. It raises UserError to reject the reply."""
        self.checked: list[tuple[Facts, Facts]] = []
        self.seen: list[Facts] = []
        """Each model, with its temperature, that has given a reply."""
        self._name, self._settings, self._lock = name, settings, Lock()
        self._chat, self._introducing = chat, Lock()
        self._client = openai.OpenAI(
            base_url=url or None,
            api_key=key or "none",  # A local server needs no key, but the client wants one.
            timeout=settings.timeout,
            max_retries=settings.retries,
        )
        self._variables = variables_in(settings.extra_body)
        self._secrets = list(filter(None, [key, *self._variables.values()]))
        parameters = {
            "temperature": 0,
            "reasoning_effort": settings.reasoning_effort,
            "logprobs": settings.logprobs or None,
            **settings.extra_body,
        }
        self._parameters = {name: value for name, value in parameters.items() if value is not None}
        self._cap_name = "max_tokens"
        self._thinks = settings.reasoning_effort not in (None, "none")
        self._thinking_cap, self._has_room = thinking_cap, True

    def ask(self, request: Request, urls: Mapping[Picture, str]) -> Reply:
        """Thinking counts toward the cap, so a model that is seen to think gets a higher one."""
        if request.is_sampled:
            # A run and its cache know a server by how it takes a greedy call, so one comes first.
            with self._introducing:
                if not self.seen:
                    self.ask(_GREETING, {})
        complete, cap = partial(self._complete, request, urls), request.max_new_tokens
        if cap >= self._thinking_cap:
            return complete(cap)
        if self._thinks:
            return complete(None)
        first = complete(cap)
        if not (self._thinks and any(each.cut_off for each in first.samples or [first])):
            return first
        return complete(None).with_cost_of(replace(first, calls=0))

    def _complete(self, request: Request, urls: Mapping[Picture, str], cap: int | None) -> Reply:
        """With no `cap`, the thinking cap holds.

        Until the first reply, each call adapts its own copy of the parameters to the server's
        errors. The copy that gets a reply is then kept for all later calls.
        """
        with self._lock:
            parameters, cap_name, settled = dict(self._parameters), self._cap_name, bool(self.seen)
        limit = cap or (self._thinking_cap if self._has_room else None)
        may_drop = not settled and "temperature" not in self._settings.extra_body
        prompt, sampling = self._chat.body(request, urls), sampling_of(request)
        messages = prompt.pop("messages")
        if self._settings.extra_body.get("seed", 0) is None:  # For a server that takes no seed.
            sampling.pop("seed", None)
        while True:
            body = filled_in(parameters, self._variables) | ({cap_name: limit} if limit else {})
            try:
                completion = self._client.chat.completions.create(
                    model=self._name, messages=messages, extra_body=prompt | body | sampling
                )
                break
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                said = _in_full(error).lower()
                if error.code in FILTERED:
                    return for_all_samples(request, Reply("", refused=True))
                if _THOUGHT_TOO_LONG in said:
                    self._thinks = True
                    return for_all_samples(request, Reply("", cut_off=True))
                if not settled and cap_name == "max_tokens" and "max_completion_tokens" in said:
                    cap_name = "max_completion_tokens"  # OpenAI's newer models know only this.
                elif may_drop and "temperature" in parameters and "temperature" in said:
                    del parameters["temperature"]
                elif limit and not cap and "token" in said:
                    limit = None  # It exceeds the server's own limit, which then holds instead.
                else:
                    raise
            except ValueError as error:
                raise openai.OpenAIError("its response isn't valid JSON") from error
        replies = list(map(self._chat.read, replies_of(completion)[: request.n]))
        require(
            len(replies) == request.n,
            f"openai:{self._name} was asked for {request.n} samples, and gave {len(replies)}. Make "
            "a request for each sample, with n=1 and a seed of its own.",
        )
        with self._lock:
            served = {
                "model": getattr(completion, "model", None) or None,
                "temperature": parameters.get("temperature", "default"),
            }
            sent = parameters | {"cap_parameter": cap_name}
            sent |= {} if cap else {"thinking_cap": limit}
            if (served, sent) not in self.checked:
                self.check(served, sent)
                self.checked.append((served, sent))
            if not self.seen:
                if parameters != self._parameters:
                    note(f"openai:{self._name} rejects temperature 0, so it samples at its own.")
                self._parameters, self._cap_name = parameters, cap_name
            if served not in self.seen:
                self.seen.append(served)
            self._thinks |= has_thought(completion)
            self._has_room &= limit is not None
        return Reply.of_samples(replies) if request.is_sampled else replies[0]

    def weights(self, retries: int = 0) -> Facts:
        """What /models says is behind the name: vLLM's `root`, and for an adapter its base's."""
        client = self._client.with_options(max_retries=retries, timeout=30)
        try:
            cards = {card["id"]: card for card in _cards(client)}
        except (ValueError, TypeError, KeyError) as error:
            raise openai.OpenAIError("its list of models can't be read") from error
        # A server of one model, such as llama.cpp's, answers to any name.
        card = cards.get(self._name) or (next(iter(cards.values())) if len(cards) == 1 else {})
        root = card.get("root") or (card.get("id") if self._name not in cards else None)
        parent = card.get("parent")
        return {"root": root, "base": cards.get(parent, {}).get("root") or parent}

    def said(self, error: Exception) -> str:
        text = _in_full(error)
        for secret in self._secrets:
            text = text.replace(secret, "***").replace(_json(secret)[1:-1], "***")
        return text[:400]

    def explain(self, error: Exception, fix: str | None = None) -> str:
        url = "--http.base_url" if self._settings.base_url else "OPENAI_BASE_URL"
        if out_of_credit(error):
            fix = "Add credit to the account, then run the same command again."
        elif isinstance(error, openai.AuthenticationError | openai.PermissionDeniedError):
            fix = f"Check {self._settings.key_variable}."
        elif isinstance(error, openai.NotFoundError):
            fix = f"Check the model's name, and that {url} ends in the API's path (/v1)."
        elif isinstance(error, openai.APITimeoutError):
            fix = TOO_SLOW
        fix = fix or f"Check the server and {url}, then run the same command again."
        return f"openai:{self._name} at {self.address} failed: {self.said(error)} {fix}"


def out_of_credit(error: Exception) -> bool:
    return getattr(error, "status_code", None) == 402 or bool(_NO_CREDIT.search(_in_full(error)))


def _in_full(error: Exception) -> str:
    """The client's own text leaves out the error's code, and all of Gemini's list of errors."""
    if isinstance(error, openai.APIStatusError):
        return f"{error.status_code} {_json(error.body)}"
    return str(error)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _cards(client: openai.OpenAI) -> Any:
    """As plain JSON, since each kind of server adds fields of its own."""
    return client.models.with_raw_response.list().http_response.json()["data"]


def _address(url: str) -> str:
    """The host and port, without any password in the URL."""
    fix = "OPENAI_BASE_URL isn't a URL such as http://localhost:8000/v1. Correct it."
    try:
        parts = urlsplit(url)
        port = f":{parts.port}" if parts.port else ""
    except ValueError as error:
        raise UserError(fix) from error
    require(parts.scheme in ("http", "https") and bool(parts.hostname), fix)
    return f"{parts.hostname}{port}"
