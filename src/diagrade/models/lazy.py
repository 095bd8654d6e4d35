"""A model that loads on first use."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from diagrade.models.protocol import Model, Reply, Request


class LazyModel:
    """It also times replies that come untimed, here where loading can be left out."""

    def __init__(self, load: Callable[[], Model]) -> None:
        self._model = cache(load)

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        if not requests:
            return []
        model = self._model()
        started = time.perf_counter()
        replies = model.generate(requests)
        share = (time.perf_counter() - started) / len(requests)
        return [replace(r, seconds=share) if r.seconds is None else r for r in replies]
