"""Timing a method as if it had the model to itself."""

import time
from collections.abc import Sequence

from diagrade.models.cache import request_key
from diagrade.models.protocol import Model, Reply, Request


class Meter:
    """Stands between one method and a shared, caching model.

    A reply is charged what it took when it was really computed, and so is each picture, once. A
    method's time then doesn't depend on which methods ran before it, or on loading the model.
    """

    def __init__(self, model: Model, encoded: set[str]) -> None:
        """`encoded` holds the digests of the pictures that this method has already paid for."""
        self._model, self._encoded = model, encoded
        self._asked: set[str] = set()
        self._extra = False
        self.restart()

    def restart(self) -> None:
        """Count afresh. If the method has asked anything, only its new requests count from now."""
        self._started, self._correction, self.calls = time.perf_counter(), 0.0, 0
        self._extra = bool(self._asked)

    def generate(self, requests: Sequence[Request]) -> Sequence[Reply]:
        started = time.perf_counter()
        replies = self._model.generate(requests)
        self._correction -= time.perf_counter() - started
        for request, reply in zip(requests, replies, strict=True):
            key = request_key(request)
            if self._extra and key in self._asked:
                continue
            self._asked.add(key)
            self.calls += 1
            self._correction += reply.seconds or 0.0
            for picture, seconds in zip(request.pictures, reply.image_seconds, strict=False):
                if picture.digest not in self._encoded:
                    self._encoded.add(picture.digest)
                    self._correction += seconds
        return replies

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._started + self._correction
