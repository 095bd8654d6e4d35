"""Requests and replies in the form of OpenAI's chat protocol."""

import base64
import math
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import openai

from diagrade.images.load import png_bytes
from diagrade.images.picture import Picture
from diagrade.models.protocol import Reply, Request

FILTERED = ("content_filter", "content_policy_violation", "refusal")
"""How providers say that they decline, as a reply's finish reason or an error's code."""
_BROKEN_OFF = ("abort", "error")
_THOUGHT_TAG = re.compile(r"[<\[◁]/?(think|thinking|thought|reasoning)[>\]▷]", re.IGNORECASE)


class NoChoiceError(openai.OpenAIError):
    """A completion without a choice: how some providers block a prompt, or a passing fault."""


def data_url(picture: Picture) -> str:
    """PNG, because JPEG would smooth away the very noise that is being measured."""
    return "data:image/png;base64," + base64.b64encode(png_bytes(picture)).decode()


def image_part(url: str) -> dict[str, Any]:
    return {"type": "image_url", "image_url": {"url": url}}


class Chat:
    """How requests are worded: as plain turns, for the server's own chat template."""

    def url(self, picture: Picture) -> str:
        return data_url(picture)

    def body(self, request: Request, urls: Mapping[Picture, str]) -> dict[str, Any]:
        """Pictures come before text, so that questions about one share a prefix."""

        def user(text: str, pictures: tuple[Picture, ...]) -> dict[str, Any]:
            images = [image_part(urls[each]) for each in pictures]
            return {"role": "user", "content": [*images, {"type": "text", "text": text}]}

        turns: list[Any] = [{"role": "system", "content": request.system}] if request.system else []
        for turn in request.history:
            turns += [user(turn.text, turn.images), {"role": "assistant", "content": turn.reply}]
        return {"messages": [*turns, user(request.text, request.images)]}

    def read(self, reply: Reply) -> Reply:
        return reply


def sampling_of(request: Request) -> dict[str, Any]:
    """A sampled request's parameters. Some servers take neither `top_p` nor `n`, even at 1."""
    if not request.is_sampled:
        return {}
    seed = request.sample_seed(0) % 2**31  # Some servers take only 32 bits.
    others = {"top_p": float(request.top_p), "n": int(request.n)}
    sent = {"temperature": float(request.temperature), "seed": seed}
    return sent | {name: value for name, value in others.items() if value != 1}


def replies_of(completion: Any) -> list[Reply]:
    """One for each choice. A server counts tokens only for all together, so the first has them."""
    if not getattr(completion, "choices", None):
        if getattr(completion, "usage", None):
            raise NoChoiceError("its completion holds no choice.")
        raise openai.OpenAIError("its response holds no chat completion.")
    (first, *others), usage = map(_reply_of, completion.choices), completion.usage
    read = (usage and usage.prompt_tokens) or 0
    written = ((usage and usage.completion_tokens) or 0) + _only_in_total(usage)
    return [replace(first, prompt_tokens=read, completion_tokens=written), *others]


def for_all_samples(request: Request, reply: Reply) -> Reply:
    """What befell a whole call, such as a refusal, befell each of its samples."""
    return Reply.of_samples([reply] * request.n) if request.is_sampled else reply


def has_thought(completion: Any) -> bool:
    """Whether tokens went into thinking. Each provider shows that in another way, or not at all."""
    choice, usage = completion.choices[0], completion.usage
    text = _text(getattr(choice.message, "content", None))
    return bool(
        getattr(getattr(usage, "completion_tokens_details", None), "reasoning_tokens", None)
        or _only_in_total(usage)
        or any(getattr(choice.message, name, None) for name in ("reasoning", "reasoning_content"))
        or _THOUGHT_TAG.search(text)
        or (choice.finish_reason == "length" and not text.strip())
    )


def _reply_of(choice: Any) -> Reply:
    ending, refusal = str(choice.finish_reason), getattr(choice.message, "refusal", None)
    if ending in _BROKEN_OFF:
        raise openai.OpenAIError(f"it broke a reply off, with the reason '{ending}'")
    tokens = getattr(choice.logprobs, "content", None)
    return Reply(
        _text(refusal or getattr(choice.message, "content", None)),
        cut_off=ending == "length",
        confidence=math.exp(sum(token.logprob for token in tokens)) if tokens else None,
        refused=bool(refusal) or ending.startswith(FILTERED),
    )


def _only_in_total(usage: Any) -> int:
    """Gemini leaves thinking out of `completion_tokens`, though it is billed as output."""
    if not (usage and usage.total_tokens and usage.prompt_tokens):
        return 0
    return max(0, int(usage.total_tokens - usage.prompt_tokens - (usage.completion_tokens or 0)))


def _text(content: Any) -> str:
    """Some servers send a list of parts, or cut a character in half at the token cap."""
    if isinstance(content, list):
        content = "".join(part.get("text") or "" for part in content if isinstance(part, dict))
    return str(content or "").encode(errors="replace").decode()
