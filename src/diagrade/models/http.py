"""The back end for any server that speaks OpenAI's chat protocol."""

import os
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

import openai

from diagrade.errors import UserError, require
from diagrade.models.chat import FILTERED, data_url, messages_of, reply_of
from diagrade.models.protocol import CallsFailedError, Reply, Request
from diagrade.models.settings import HttpSettings

_NEVER_PASSES = (openai.AuthenticationError, openai.PermissionDeniedError, openai.NotFoundError)


class HttpModel:
    """A failed call raises, so that it is asked again on resume and never scored as wrong."""

    def __init__(self, name: str, settings: HttpSettings) -> None:
        require(bool(name), "--model openai:NAME needs the name that the server gives the model.")
        url = settings.base_url or os.environ.get("OPENAI_BASE_URL")
        self._key = os.environ.get(settings.key_variable)
        require(
            bool(self._key) or settings.key_variable == HttpSettings.key_variable,
            f"openai:{name} needs a key. Set {settings.key_variable}.",
        )
        require(
            bool(url or self._key),
            f"openai:{name} needs a server. Set OPENAI_BASE_URL, OPENAI_API_KEY or both.",
        )
        self.address = _address(url or "https://api.openai.com")
        self.endpoint = self.address + urlsplit(url or "").path.rstrip("/")
        self._name, self._settings = name, settings
        self._client = openai.OpenAI(
            base_url=url or None,
            api_key=self._key or "none",  # A local server needs no key, but the client wants one.
            timeout=settings.timeout,
            max_retries=settings.retries,
        )
        self._cap_name = "max_tokens"

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        started = time.perf_counter()
        pictures = {picture for request in requests for picture in request.pictures}
        urls = {picture: data_url(picture) for picture in pictures}
        errors: list[openai.OpenAIError] = []

        def ask(request: Request) -> Reply | None:
            try:  # After a failure the batch can't be finished, so no further call is begun.
                return None if errors else self._ask(messages_of(request, urls), request)
            except openai.OpenAIError as error:
                errors.append(error)
                return None

        pool = ThreadPoolExecutor(self._settings.concurrency)
        try:
            found = list(pool.map(ask, requests))
        finally:
            pool.shutdown(cancel_futures=True)
        share = (time.perf_counter() - started) / max(1, sum(map(bool, found)))
        replies = [reply and replace(reply, seconds=share) for reply in found]
        if fatal := [error for error in errors if isinstance(error, _NEVER_PASSES)]:
            raise UserError(self._explain(fatal[0]))
        if errors:
            raise CallsFailedError(self._explain(errors[0]), replies)
        return [reply for reply in replies if reply]

    def _ask(self, messages: list[Any], request: Request) -> Reply:
        try:
            return reply_of(self._complete(messages, request.max_new_tokens))
        except openai.BadRequestError as error:
            if error.code not in FILTERED:
                raise
            return Reply("", refused=True)

    def _complete(self, messages: list[Any], cap: int) -> Any:
        name = self._cap_name
        more = {name: cap, **({"logprobs": True} if self._settings.logprobs else {})}
        try:
            return self._client.chat.completions.create(
                model=self._name, messages=messages, temperature=0, extra_body=more
            )
        except openai.BadRequestError as error:
            # Most servers know only the cap's old name, and OpenAI's newer models only the new one.
            if name != "max_tokens" or "max_completion_tokens" not in str(error):
                raise
            self._cap_name = "max_completion_tokens"
            return self._complete(messages, cap)
        except ValueError as error:
            raise openai.OpenAIError("its response isn't valid JSON") from error

    def _explain(self, error: openai.OpenAIError) -> str:
        if isinstance(error, openai.AuthenticationError | openai.PermissionDeniedError):
            fix = f"Check {self._settings.key_variable}."
        elif isinstance(error, openai.NotFoundError):
            fix = "Check the model's name, and that OPENAI_BASE_URL ends in the API's path (/v1)."
        elif isinstance(error, openai.APITimeoutError):
            fix = "Raise --http.timeout, or lower --http.concurrency."
        else:
            fix = "Check the server and OPENAI_BASE_URL, then run the same command again."
        said = str(error).replace(self._key, "***") if self._key else str(error)
        return f"openai:{self._name} at {self.address} failed: {said[:400]} {fix}"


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
