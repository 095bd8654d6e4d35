"""Reading users' JSON Lines and CSV files into records, each with the place that it came from."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from diagrade.errors import UserError, require
from diagrade.files import read_text

Record = dict[str, Any]

_DELIMITERS = ",;\t|"


def read_records(path: Path, required: Collection[str]) -> Iterator[tuple[str, Record]]:
    """Each record's "file:line", and its non-blank fields under lower-case names."""
    text = read_text(path)
    found = _csv(path, text, required) if path.suffix.lower() == ".csv" else _jsonl(path, text)
    for line, pairs in found:
        place, names = f"{path}:{line}", [name.strip().lower() for name, _ in pairs]
        twice = [name for name in names if name and names.count(name) > 1]
        require(not twice, f"{place}: '{''.join(twice[:1])}' is given twice. Remove one of them.")
        values = (value.strip() if isinstance(value, str) else value for _, value in pairs)
        record = {n: v for n, v in zip(names, values, strict=True) if n and v not in (None, "", [])}
        for name in required:
            require(
                name in record,
                f"{place}: '{name}' is missing or empty. Every row needs {', '.join(required)}.",
            )
        yield place, record


def _jsonl(path: Path, text: str) -> Iterator[tuple[int, list[tuple[str, Any]]]]:
    # Not splitlines, which also breaks at characters that a JSON string may hold.
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        fix = "Write each row as one JSON object on a line of its own."
        try:
            row = json.loads(line)
            if "\\ud" in line.lower():
                json.dumps(row, ensure_ascii=False).encode()  # Half a surrogate pair isn't text.
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", error)
            raise UserError(f"{path}:{number}: this isn't valid JSON ({reason}). {fix}") from error
        require(isinstance(row, dict), f"{path}:{number}: this isn't a JSON object. {fix}")
        yield number, list(row.items())


def _csv(
    path: Path, text: str, required: Collection[str]
) -> Iterator[tuple[int, list[tuple[str, Any]]]]:
    lines = text.split("\n")
    skipped, delimiter = _find_header(path, lines, required)
    body = io.StringIO("\n".join(lines[skipped:]))
    rows = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        header = next(rows)
        line = skipped + rows.line_num + 1
        for cells in rows:
            named = len(header) - next(at for at, name in enumerate(reversed(header)) if name)
            require(
                not any(cell.strip() for cell in cells[named:]),
                f"{path}:{line}: this row has more cells than the header. "
                f"Put double quotes around any cell that holds {delimiter!r}.",
            )
            if delimiter != ",":
                _refuse_decimal_commas(cells, f"{path}:{line}")
            if any(cell.strip() for cell in cells) and cells != header:
                yield line, list(zip(header, cells, strict=False))
            line = skipped + rows.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"{path}:{line}: this row is malformed ({error}). Check its quotes."
        ) from error


def _refuse_decimal_commas(cells: list[str], place: str) -> None:
    """Spreadsheets that don't separate by commas often write 1.2 as "1,200"."""
    for cell in cells:
        require(
            not re.fullmatch(r"[-+]?[\d.]+,\d+ ?%?", cell.strip()),
            f"{place}: the comma in {cell} could mark decimals or thousands. Write the number "
            "with a decimal point and no other separator.",
        )


def _find_header(path: Path, lines: list[str], required: Collection[str]) -> tuple[int, str]:
    """How many title lines stand above the header, and the delimiter that the header uses."""
    for at, line in enumerate(lines[:50]):
        for delimiter in _DELIMITERS:
            if {cell.strip().strip('"').strip().lower() for cell in line.split(delimiter)} >= {
                *required
            }:
                return at, delimiter
    raise UserError(f"{path}:1: there is no header row. Name the columns {', '.join(required)}.")
