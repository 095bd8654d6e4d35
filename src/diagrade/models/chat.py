"""Requests and replies in the form of OpenAI's chat protocol."""

import base64
import math
from collections.abc import Mapping
from typing import Any

import openai

from diagrade.images.load import png_bytes
from diagrade.images.picture import Picture
from diagrade.models.protocol import Reply, Request

FILTERED = ("content_filter", "content_policy_violation", "refusal")
"""How providers say that they decline, as a reply's finish reason or an error's code."""
_BROKEN_OFF = ("abort", "error")


def data_url(picture: Picture) -> str:
    """PNG, because JPEG would smooth away the very noise that is being measured."""
    return "data:image/png;base64," + base64.b64encode(png_bytes(picture)).decode()


def messages_of(request: Request, urls: Mapping[Picture, str]) -> list[Any]:
    def user(text: str, pictures: tuple[Picture, ...]) -> dict[str, Any]:
        images = [{"type": "image_url", "image_url": {"url": urls[each]}} for each in pictures]
        return {"role": "user", "content": [*images, {"type": "text", "text": text}]}

    messages = []
    for turn in request.history:
        messages += [user(turn.text, turn.images), {"role": "assistant", "content": turn.reply}]
    return [*messages, user(request.text, request.images)]


def reply_of(completion: Any) -> Reply:
    if not getattr(completion, "choices", None):
        raise openai.OpenAIError("its response holds no chat completion")
    choice, usage = completion.choices[0], completion.usage
    ending, refusal = str(choice.finish_reason), getattr(choice.message, "refusal", None)
    if ending in _BROKEN_OFF:
        raise openai.OpenAIError(f"it broke a reply off, with the reason '{ending}'")
    tokens = getattr(choice.logprobs, "content", None)
    return Reply(
        _text(refusal or getattr(choice.message, "content", None)),
        prompt_tokens=(usage and usage.prompt_tokens) or 0,
        completion_tokens=(usage and usage.completion_tokens) or 0,
        cut_off=ending == "length",
        confidence=math.exp(sum(token.logprob for token in tokens)) if tokens else None,
        refused=bool(refusal) or ending.startswith(FILTERED),
    )


def _text(content: Any) -> str:
    """Some servers send a list of parts, or cut a character in half at the token cap."""
    if isinstance(content, list):
        content = "".join(part.get("text") or "" for part in content if isinstance(part, dict))
    return str(content or "").encode(errors="replace").decode()
