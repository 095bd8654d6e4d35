"""Sharing replies between methods that make the same call."""

import time
from collections.abc import Sequence
from dataclasses import replace

from diagrade.models.protocol import Model, Reply, Request


class CachedModel:
    """Asks `model` each distinct request once, and gives every reply a time.

    One lives for one batch of images, in which the model can't change. So the request is the
    whole key, and no reply outlives a training step.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self._replies: dict[Request, Reply] = {}

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        new = [request for request in dict.fromkeys(requests) if request not in self._replies]
        if new:
            started = time.perf_counter()
            replies = self._model.generate(new)
            share = (time.perf_counter() - started) / len(new)
            for request, reply in zip(new, replies, strict=True):
                timed = reply if reply.seconds is not None else replace(reply, seconds=share)
                self._replies[request] = timed
        return [self._replies[request] for request in requests]
