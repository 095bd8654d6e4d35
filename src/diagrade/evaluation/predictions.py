"""A run's predictions: their rows, which each rank appends to a file of its own."""

import os
import sys
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import field
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic.dataclasses import dataclass

from diagrade.errors import UserError
from diagrade.files import atomic
from diagrade.questions.types import Items

Key = tuple[str, str, int]
VIEW_FIELDS = ("perturbation", "intensity")
_MAIN = "predictions.jsonl"


@dataclass(frozen=True, slots=True)
class SliceAnswer:
    """A voting method's answer from the clean image and the views of one type or intensity."""

    answer: Items
    views: int
    votes: tuple[Items, ...] = ()
    replies: tuple[str, ...] = ()
    """Those that aren't votes."""


@dataclass(frozen=True, slots=True)
class Prediction:
    """A method's answer to a question on one view. View 0 is the clean image."""

    id: str
    method: str
    view: int
    answer: Items
    perturbation: str | None = None
    intensity: str | None = None
    source: str = "model"
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0
    unreadable: int = 0
    votes: tuple[Items, ...] = ()
    replies: tuple[str, ...] = ()
    trace: dict[str, Any] = field(default_factory=dict)
    empty: int = 0
    refused: int = 0
    cut_off: int = 0
    slices: dict[str, SliceAnswer] = field(default_factory=dict)
    """By the slice's name, such as `intensity=low`."""
    slice_calls: float = 0.0
    slice_seconds: float = 0.0
    """What the slices took beyond the answer itself, spread evenly over the batch."""
    confidence: float | None = None

    @property
    def key(self) -> Key:
        return self.id, self.method, self.view


_ROW = TypeAdapter(Prediction)


def append_predictions(folder: Path, rows: Sequence[Prediction], rank: int = 0) -> None:
    with (folder / (f"predictions.rank{rank}.jsonl" if rank else _MAIN)).open("ab") as file:
        file.write(b"".join(map(_line, rows)))
        file.flush()
        os.fsync(file.fileno())


def read_predictions(folder: Path) -> Iterator[Prediction]:
    """Every rank's rows, each once."""
    return (row for row, _ in _distinct(folder))


def answered(folder: Path) -> set[Key]:
    rows = (row for path in _files(folder) for row, *_ in _read(path))
    return {(sys.intern(row.id), sys.intern(row.method), row.view) for row in rows}


@contextmanager
def predictions_by_question(folder: Path) -> Iterator[Callable[[str], list[Prediction]]]:
    """A look-up of each question's rows, which holds only their places in memory."""
    paths, places = _files(folder), defaultdict[str, "array[int]"](lambda: array("q"))
    for number, path in enumerate(paths):
        for row, _, offset in _read(path):
            places[row.id].append(offset * len(paths) + number)
    with ExitStack() as stack:
        files = [stack.enter_context(path.open("rb")) for path in paths]

        def rows_of(question: str) -> list[Prediction]:
            rows: dict[Key, Prediction] = {}
            for place in places.get(question, ()):
                offset, number = divmod(place, len(paths))
                files[number].seek(offset)
                row = _ROW.validate_json(files[number].readline())
                rows.setdefault(row.key, row)
            return list(rows.values())

        yield rows_of


def gather_predictions(folder: Path) -> None:
    """Leave one file, of whole lines. No rank may be appending meanwhile."""
    files = _files(folder)
    if files:
        with atomic(folder / _MAIN) as draft, draft.open("wb") as file:
            # Each line as it was stored, so that no row gains a field that was never recorded.
            file.writelines(line.rstrip() + b"\n" for _, line in _distinct(folder))
    for path in files:
        if path.name != _MAIN:
            path.unlink()


def _files(folder: Path) -> list[Path]:
    return [*folder.glob(_MAIN), *sorted(folder.glob("predictions.rank*.jsonl"))]


def _line(row: Prediction) -> bytes:
    return _ROW.dump_json(row) + b"\n"


def _distinct(folder: Path) -> Iterator[tuple[Prediction, bytes]]:
    seen: set[Key] = set()
    for path in _files(folder):
        for row, line, _ in _read(path):
            if row.key not in seen:
                seen.add(row.key)
                yield row, line


def _read(path: Path) -> Iterator[tuple[Prediction, bytes, int]]:
    """Each row, with its line and that line's offset in the file."""
    offset = 0
    with path.open("rb") as file:
        for number, line in enumerate(file, start=1):
            try:
                if line.strip():
                    yield _ROW.validate_json(line), line, offset
            except ValidationError as error:
                if line.endswith(b"\n"):  # Otherwise a killed job tore it, and it is asked again.
                    raise UserError(
                        f"{path}:{number}: this row is damaged. Delete the line, and run the same "
                        "command to have its question asked again."
                    ) from error
            offset += len(line)
