"""The back end for any server that speaks OpenAI's chat protocol."""

import base64
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import urlsplit

import openai

from diagrade.errors import UserError, require
from diagrade.images.load import png_bytes
from diagrade.images.picture import Picture
from diagrade.models.protocol import Reply, Request
from diagrade.models.settings import HttpSettings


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
        self._name, self._settings = name, settings
        self._client = openai.OpenAI(
            base_url=url or None,
            api_key=self._key or "none",  # A local server needs no key, but the client wants one.
            timeout=settings.timeout,
            max_retries=settings.retries,
        )
        self._cap_name = "max_tokens"

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        pictures = {picture for request in requests for picture in request.pictures}
        urls = {picture: _data_url(picture) for picture in pictures}
        pool = ThreadPoolExecutor(self._settings.concurrency)
        try:
            return list(pool.map(lambda request: self._ask(request, urls), requests))
        except openai.OpenAIError as error:
            raise UserError(self._explain(error)) from None
        finally:
            pool.shutdown(cancel_futures=True)

    def _ask(self, request: Request, urls: dict[Picture, str]) -> Reply:
        messages: list[Any] = []
        for turn in request.history:
            messages.append(_user(turn.text, [urls[image] for image in turn.images]))
            messages.append({"role": "assistant", "content": turn.reply})
        messages.append(_user(request.text, [urls[image] for image in request.images]))
        completion = self._complete(messages, request.max_new_tokens)
        if not getattr(completion, "choices", None):
            raise openai.OpenAIError("its response holds no chat completion")
        choice, usage = completion.choices[0], completion.usage
        return Reply(
            _text(choice.message and choice.message.content),
            prompt_tokens=(usage and usage.prompt_tokens) or 0,
            completion_tokens=(usage and usage.completion_tokens) or 0,
            cut_off=choice.finish_reason == "length",
        )

    def _complete(self, messages: list[Any], cap: int) -> Any:
        name = self._cap_name
        try:
            return self._client.chat.completions.create(
                model=self._name, messages=messages, temperature=0, extra_body={name: cap}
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


def _text(content: Any) -> str:
    """Some servers send a list of parts, or cut a character in half at the token cap."""
    if isinstance(content, list):
        content = "".join(part.get("text") or "" for part in content if isinstance(part, dict))
    return str(content or "").encode(errors="replace").decode()


def _user(text: str, urls: list[str]) -> dict[str, Any]:
    images = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
    return {"role": "user", "content": [*images, {"type": "text", "text": text}]}


def _data_url(picture: Picture) -> str:
    """PNG, because JPEG would smooth away the very noise that is being measured."""
    return "data:image/png;base64," + base64.b64encode(png_bytes(picture)).decode()
