"""Sharing replies between methods that make the same call."""

from collections.abc import Sequence

from diagrade.models.protocol import Model, Reply, Request


class CachedModel:
    """Asks `model` each distinct request once.

    One lives for one batch of images, in which the model can't change. So the request is the
    whole key, and no reply outlives a training step.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self._replies: dict[Request, Reply] = {}

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        new = [request for request in dict.fromkeys(requests) if request not in self._replies]
        if new:
            self._replies.update(zip(new, self._model.generate(new), strict=True))
        return [self._replies[request] for request in requests]
