"""Sharing replies between methods that make the same call."""

import time
from collections.abc import Sequence
from dataclasses import replace

from diagrade.errors import require
from diagrade.models.protocol import MAX_NEW_TOKENS, Model, Reply, Request


class CachedModel:
    """Asks `model` each distinct request once, and gives every reply a time.

    One lives for one batch of images, in which the model can't change. So the request is the
    whole key, and no reply outlives a training step.
    """

    def __init__(self, model: Model, max_new_tokens: int = MAX_NEW_TOKENS) -> None:
        self._model, self._cap = model, max_new_tokens
        self._replies: dict[Request, Reply] = {}

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        capped = [replace(r, max_new_tokens=min(r.max_new_tokens, self._cap)) for r in requests]
        new = [request for request in dict.fromkeys(capped) if request not in self._replies]
        if new:
            started = time.perf_counter()
            replies = self._model.generate(new)
            share = (time.perf_counter() - started) / len(new)
            require(
                len(replies) == len(new),
                f"{type(self._model).__name__}.generate gave {len(replies)} replies to "
                f"{len(new)} requests. It must give one for each, in order.",
            )
            for request, reply in zip(new, replies, strict=True):
                timed = reply if reply.seconds is not None else replace(reply, seconds=share)
                self._replies[request] = timed
        return [self._replies[request] for request in capped]
