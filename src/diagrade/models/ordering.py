"""Sending calls in an order that hits a server's prefix cache, with each picture encoded once."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from heapq import heapify, heappop, heappush
from typing import TypeVar

from diagrade.images.picture import Picture
from diagrade.models.protocol import Request, Turn

T = TypeVar("T")

_KEPT_BYTES = 256 * 2**20
_KEPT_PREFIXES = 1024


class Sender:
    """A server caches a prefix once it has computed it, so calls that arrive together may each
    compute their picture. The first call with a prefix therefore ends before its others begin."""

    def __init__(self, encode: Callable[[Picture], str], concurrency: int) -> None:
        self._encode, self._concurrency = encode, concurrency
        self._urls = OrderedDict[str, str]()
        self._cached = OrderedDict[int, None]()
        """The prefixes of the latest calls, which the server is likely to hold."""

    def send(
        self, requests: Sequence[Request], ask: Callable[[Request, Mapping[Picture, str]], T]
    ) -> list[T]:
        """Each request's result, in order. `ask` also gets the URLs of its pictures."""
        prefixes = [list(_prefixes(request)) for request in requests]
        # Calls about earlier pictures go first, while the server still holds those. Later pictures
        # take whatever room they leave.
        earliest: dict[tuple[int, ...], int] = {}
        ranks = [(earliest.setdefault((*own[-1:],), at), at) for at, own in enumerate(prefixes)]
        waiting = self._waiting(requests, prefixes)
        ready = [ranks[at] for at in waiting[None]]
        heapify(ready)
        results: dict[int, T] = {}
        flying: dict[Future[T], int] = {}
        with ThreadPoolExecutor(self._concurrency) as pool:
            while ready or flying:
                while ready and len(flying) < self._concurrency:
                    _, at = heappop(ready)
                    urls = {picture: self._url(picture) for picture in requests[at].pictures}
                    flying[pool.submit(ask, requests[at], urls)] = at
                for call in wait(flying, return_when=FIRST_COMPLETED).done:
                    at = flying.pop(call)
                    results[at] = call.result()
                    self._remember(prefixes[at])
                    for follower in waiting[at]:
                        heappush(ready, ranks[follower])
        return [results[at] for at in range(len(requests))]

    def _waiting(
        self, requests: Sequence[Request], prefixes: Sequence[Sequence[int]]
    ) -> dict[int | None, list[int]]:
        """The calls that wait for each call, or under None for none."""
        first: dict[int, int] = {}
        waiting: dict[int | None, list[int]] = defaultdict(list)
        # The shortest call leads, since the others wait for its whole reply.
        for at in sorted(range(len(requests)), key=lambda at: requests[at].max_new_tokens):
            new = [prefix for prefix in prefixes[at] if prefix not in self._cached]
            leaders = [first.setdefault(prefix, at) for prefix in new]
            waiting[next((other for other in reversed(leaders) if other != at), None)].append(at)
        return waiting

    def _remember(self, prefixes: Sequence[int]) -> None:
        for prefix in prefixes:
            self._cached[prefix] = None
            self._cached.move_to_end(prefix)
        while len(self._cached) > _KEPT_PREFIXES:
            self._cached.popitem(last=False)

    def _url(self, picture: Picture) -> str:
        if picture.digest not in self._urls:
            size = sum(map(len, self._urls.values()))
            while size > _KEPT_BYTES or len(self._urls) > _KEPT_PREFIXES:
                size -= len(self._urls.popitem(last=False)[1])
            self._urls[picture.digest] = self._encode(picture)
        self._urls.move_to_end(picture.digest)
        return self._urls[picture.digest]


def _prefixes(request: Request) -> Iterator[int]:
    """For each picture in the prompt, a hash of the prompt up to its end."""
    so_far = hash(request.system)
    for turn in (*request.history, Turn(request.images, "", "")):
        for picture in turn.images:
            yield (so_far := hash((so_far, picture.digest)))
        so_far = hash((so_far, turn.text, turn.reply))
