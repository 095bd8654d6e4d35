"""A run's predictions: appended by each rank to a file of its own, and gathered into one."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from diagrade.errors import UserError
from diagrade.files import atomic
from diagrade.scoring.prediction import Key, Prediction

_ROW = TypeAdapter(Prediction)
_MAIN = "predictions.jsonl"


def append_predictions(folder: Path, rows: Sequence[Prediction], rank: int = 0) -> None:
    with (folder / (f"predictions.rank{rank}.jsonl" if rank else _MAIN)).open("ab") as file:
        file.write(b"".join(map(_line, rows)))
        file.flush()
        os.fsync(file.fileno())


def read_predictions(folder: Path) -> Iterator[Prediction]:
    """Every rank's rows, each once."""
    seen: set[Key] = set()
    for path in _files(folder):
        for row in _read(path):
            if row.key not in seen:
                seen.add(row.key)
                yield row


def gather_predictions(folder: Path) -> None:
    """Leave one file, of whole lines. No rank may be appending meanwhile."""
    files = _files(folder)
    if files:
        _write(folder / _MAIN, read_predictions(folder))
    for path in files:
        if path.name != _MAIN:
            path.unlink()


def _files(folder: Path) -> list[Path]:
    return [*folder.glob(_MAIN), *sorted(folder.glob("predictions.rank*.jsonl"))]


def _line(row: Prediction) -> bytes:
    return _ROW.dump_json(row) + b"\n"


def _write(path: Path, rows: Iterable[Prediction]) -> None:
    with atomic(path) as draft, draft.open("wb") as file:
        file.writelines(map(_line, rows))


def _read(path: Path) -> Iterator[Prediction]:
    with path.open("rb") as file:
        for number, line in enumerate(file, start=1):
            try:
                if line.strip():
                    yield _ROW.validate_json(line)
            except ValidationError as error:
                if line.endswith(b"\n"):  # Otherwise a killed job tore it, and it is asked again.
                    raise UserError(
                        f"{path}:{number}: this row is damaged. Delete the line, and run the same "
                        "command to have its question asked again."
                    ) from error
