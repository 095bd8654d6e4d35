"""The reply cache: methods, restarts and runs that make the same call share its reply."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from diagrade import __version__
from diagrade.models.protocol import CallsFailedError, Model, Reply, Request


class CallsStoppedError(CallsFailedError):
    """Calls failed in a way that won't pass. The replies that came are still kept."""


def request_key(request: Request) -> str:
    """A hash of the pixels, the prompt and the decoding."""
    history = [
        [[image.digest for image in turn.images], turn.text, turn.reply] for turn in request.history
    ]
    images = [image.digest for image in request.images]
    cap = None if request.continuations else request.max_new_tokens
    parts: list[object] = [history, images, request.text, cap, request.brief]
    # Each is added only where it is used, so that stored greedy replies keep their keys.
    if request.system is not None:
        parts.append({"system": request.system})
    if request.is_sampled:
        shape = [float(request.temperature), float(request.top_p)]
        parts.append({"sampling": [*shape, int(request.seed), int(request.n)]})
    if request.continuations:
        parts.append({"continuations": request.continuations})
    return _digest(parts)


@dataclass(frozen=True)
class ReplyStore:
    """One model's replies on disk, in a file for each dataset image, so a batch reads only its own.

    Ranks have different images, so none appends to another's file.
    """

    folder: Path
    served: Callable[[], object] | None = None
    """Gives what a server says that its model is, or None until it has answered a call."""

    @classmethod
    def of(
        cls, root: Path, identity: Mapping[str, object], served: Callable[[], object] | None = None
    ) -> "ReplyStore":
        """`identity` is all about the model that decides its replies, and is known beforehand."""
        return cls(root / _digest([__version__, identity]), served)

    def source(self) -> str | None:
        """What a stored reply must be marked with to be this model's. None: not known yet."""
        if self.served is None:
            return ""
        said = self.served()
        return None if said is None else _digest(said)

    def read(self, name: str) -> Iterator[tuple[str, str, Reply]]:
        """Each reply, after its key and its source."""
        with suppress(FileNotFoundError), (self.folder / f"{name}.jsonl").open("rb") as file:
            for line in file:
                with suppress(ValueError, TypeError, KeyError, AttributeError):  # A torn line.
                    key, fields, *source = json.loads(line)
                    yield key, "".join(source), _reply_of(fields)

    def append(self, name: str, source: str, replies: Mapping[str, Reply]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        rows = ([key, _fields_of(reply), source] for key, reply in replies.items())
        with (self.folder / f"{name}.jsonl").open("ab") as file:
            # The first line break closes a line that a killed job left open.
            file.write("".join(f"\n{json.dumps(row, default=float)}" for row in rows).encode())


class CachedModel:
    """Asks `model` each distinct request once. One lives for one batch of images."""

    def __init__(self, model: Model, store: ReplyStore | None = None) -> None:
        self._model, self._store = model, store
        self._replies: dict[str, Reply] = {}
        self._stored: dict[str, dict[str | None, Reply]] = {}
        self._opened: set[str] = set()

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        keys = [request_key(request) for request in requests]
        new = {key: r for key, r in zip(keys, requests, strict=True) if key not in self._replies}
        if self._store:
            self._recall(self._store, new)
        self._ask({key: request for key, request in new.items() if key not in self._replies})
        return [self._replies[key] for key in keys]

    def _recall(self, store: ReplyStore, wanted: Mapping[str, Request]) -> None:
        for name in set(map(_file_name, wanted.values())) - self._opened:
            self._opened.add(name)
            for key, source, reply in store.read(name):
                self._stored.setdefault(key, {})[source] = reply
        if not (stored := wanted.keys() & self._stored.keys()):
            return
        # Only a real call shows which model a server has today. One that is due anyway is best.
        for key in sorted(wanted, key=stored.__contains__):
            if store.source() is not None:
                break
            self._ask({key: wanted[key]})
        today = store.source()
        self._replies |= {k: self._stored[k][today] for k in stored if today in self._stored[k]}

    def _ask(self, new: Mapping[str, Request]) -> None:
        try:
            self._keep(new, self._model.generate(list(new.values())) if new else [])
        except CallsFailedError as error:
            self._keep(new, error.replies)  # Those that came back are paid for.
            raise

    def _keep(self, asked: Mapping[str, Request], replies: Sequence[Reply | None]) -> None:
        by_file: dict[str, dict[str, Reply]] = defaultdict(dict)
        source = self._store.source() if self._store else None
        for (key, request), reply in zip(asked.items(), replies, strict=True):
            if reply is None:
                continue
            self._replies[key] = reply
            # A rejected call cost nothing, and another account or server setting may get through.
            rejected = reply.refused and not reply.text and not reply.prompt_tokens
            if not rejected and source not in self._stored.get(key, ()):
                by_file[_file_name(request)][key] = reply
        if self._store and source is not None:
            for name, kept in by_file.items():
                self._store.append(name, source, kept)


def _file_name(request: Request) -> str:
    return request.images[0].origin if request.images else f"text-{request_key(request)[:3]}"


def _fields_of(reply: Reply) -> dict[str, Any]:
    fields = vars(reply) | {"samples": tuple(map(_fields_of, reply.samples)), "tokens": ()}
    return {name: value for name, value in fields.items() if value != ()}


def _reply_of(fields: dict[str, Any]) -> Reply:
    lists: dict[str, Any] = {
        "image_seconds": tuple(fields.get("image_seconds", ())),
        "logprobs": tuple(fields.get("logprobs", ())),
        "samples": tuple(map(_reply_of, fields.get("samples", ()))),
    }
    return Reply(**fields | lists)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:32]
