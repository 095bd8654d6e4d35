"""Models that wrap a model: lazy loading, the caps on replies, asking again, and the meter.

An evaluation stacks them as AskingAgain(Meter(CachedModel(CappedModel(LazyModel(...))))).
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from diagrade.errors import require
from diagrade.models.cache import request_key
from diagrade.models.protocol import MAX_NEW_TOKENS, Model, Reply, Request


@dataclass(frozen=True)
class Caps:
    """A run's limits on the tokens of one reply, which hold for any method."""

    longest: int = MAX_NEW_TOKENS
    short: int | None = None
    """The first cap on every brief reply. None leaves each its own."""

    def of(self, request: Request) -> int:
        if request.max_new_tokens == MAX_NEW_TOKENS:  # It asks for the full length.
            return self.longest
        if request.brief and self.short:
            return self.short
        return min(request.max_new_tokens, self.longest)


class CappedModel:
    """Applies a run's caps to any back end, and checks that it gave what was asked for."""

    def __init__(self, model: Model, caps: Caps) -> None:
        self._model, self._caps = model, caps

    def generate(self, requests: Sequence[Request]) -> Sequence[Reply]:
        capped = [replace(request, max_new_tokens=self._caps.of(request)) for request in requests]
        replies = self._model.generate(capped)
        require(
            len(replies) == len(requests),
            f"The model gave {len(replies)} replies to {len(requests)} requests. Its `generate` "
            "must give one for each, in order.",
        )
        for request, reply in zip(requests, replies, strict=True):
            require(
                not request.is_sampled or len(reply.samples) == request.n,
                f"The model was asked for {request.n} samples, and gave {len(reply.samples)}. For "
                "a request with a temperature, its `generate` must give `Reply.of_samples(...)`.",
            )
            require(
                len(reply.logprobs) == len(request.continuations),
                f"The model was asked to score {len(request.continuations)} continuations, and "
                f"gave {len(reply.logprobs)} `logprobs`. Use a model that can score.",
            )
        return replies


class AskingAgain:
    """Asks again at full length where a lower cap cut a reply off before its answer.

    It stands above the reply cache and the meter, which therefore see two ordinary calls.
    """

    def __init__(self, model: Model, caps: Caps) -> None:
        self._model, self._caps = model, caps

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        replies = list(self._model.generate(requests))
        short = [at for at, reply in enumerate(replies) if self._fell_short(requests[at], reply)]
        longer = [replace(requests[at], max_new_tokens=MAX_NEW_TOKENS) for at in short]
        for at, second in zip(short, self._model.generate(longer) if short else (), strict=True):
            # The same request writes the same beginning, so the second text stands for both.
            replies[at] = second.with_cost_of(replies[at])
        return replies

    def _fell_short(self, request: Request, reply: Reply) -> bool:
        parts = reply.samples or [reply]
        cut_off = [each for each in parts if each.cut_off and not (each.refused or each.looped)]
        if not cut_off or request.is_answered_by is None:
            return False
        # A server's model that thinks may have been given more tokens than the request asked for.
        had = max(self._caps.of(request), reply.completion_tokens // request.n)
        return had < self._caps.longest and not all(map(request.is_answered_by, cut_off))


class LazyModel:
    """Loads a model on first use. It times replies that come untimed, leaving the loading out."""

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


class Meter:
    """Times one method as if it had a shared, caching model to itself.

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
