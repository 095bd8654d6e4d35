"""Sharing replies between methods, restarts and runs that make the same call."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from diagrade import __version__
from diagrade.models.protocol import CallsFailedError, Model, Reply, Request


def request_key(request: Request) -> str:
    """A hash of the pixels, the prompt and the decoding."""
    history = [
        [[image.digest for image in turn.images], turn.text, turn.reply] for turn in request.history
    ]
    images = [image.digest for image in request.images]
    return _digest([history, images, request.text, request.max_new_tokens, request.brief])


@dataclass(frozen=True)
class ReplyStore:
    """One model's replies on disk, in a file for each dataset image, so a batch reads only its own.

    Ranks have different images, so none appends to another's file.
    """

    folder: Path

    @classmethod
    def of(cls, root: Path, identity: Mapping[str, object]) -> "ReplyStore":
        """`identity` is all about the model that decides its replies."""
        return cls(root / _digest([__version__, identity]))

    def read(self, shelf: str) -> Iterator[tuple[str, Reply]]:
        with suppress(FileNotFoundError), (self.folder / f"{shelf}.jsonl").open("rb") as file:
            for line in file:
                with suppress(ValueError, TypeError, KeyError):  # A torn line is asked again.
                    key, fields = json.loads(line)
                    yield key, Reply(**fields | {"image_seconds": tuple(fields["image_seconds"])})

    def append(self, shelf: str, replies: Mapping[str, Reply]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        lines = [json.dumps([key, asdict(reply)], default=float) for key, reply in replies.items()]
        with (self.folder / f"{shelf}.jsonl").open("ab") as file:
            # The first line break closes a line that a killed job left open.
            file.write("".join(f"\n{line}" for line in lines).encode())


class CachedModel:
    """Asks `model` each distinct request once. One lives for one batch of images."""

    def __init__(self, model: Model, store: ReplyStore | None = None) -> None:
        self._model, self._store = model, store
        self._replies: dict[str, Reply] = {}
        self._opened: set[str] = set()

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        keys = [request_key(request) for request in requests]
        if self._store:
            for shelf in set(map(_shelf, requests)) - self._opened:
                self._opened.add(shelf)
                self._replies.update(self._store.read(shelf))
        new = {key: r for key, r in zip(keys, requests, strict=True) if key not in self._replies}
        try:
            self._keep(new, self._model.generate(list(new.values())) if new else [])
        except CallsFailedError as error:
            self._keep(new, error.replies)  # Those that came back are paid for.
            raise
        return [self._replies[key] for key in keys]

    def _keep(self, asked: Mapping[str, Request], replies: Sequence[Reply | None]) -> None:
        shelves: dict[str, dict[str, Reply]] = defaultdict(dict)
        for (key, request), reply in zip(asked.items(), replies, strict=True):
            if reply is not None:
                self._replies[key] = shelves[_shelf(request)][key] = reply
        if self._store:
            for shelf, kept in shelves.items():
                self._store.append(shelf, kept)


def _shelf(request: Request) -> str:
    return request.images[0].origin if request.images else f"text-{request_key(request)[:3]}"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:32]
