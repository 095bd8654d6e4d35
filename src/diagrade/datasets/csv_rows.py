"""The rows of a CSV file, whatever its delimiter, and whatever stands above its header."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from diagrade.errors import UserError, require, suggest

_DELIMITERS = ",;\t|"
_TITLE_LINES = 50


def csv_rows(
    path: Path, text: str, needed: Collection[str], fix: str
) -> Iterator[tuple[str, list[tuple[str, Any]]]]:
    """Each row's place and its cells by name. The header is the line with the `needed` names."""
    lines = text.split("\n")
    skipped, delimiter = _find_header(path, lines, needed, fix)
    body = io.StringIO("\n".join(lines[skipped:]))
    rows = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        header = next(rows)
        named = max((at for at, name in enumerate(header, start=1) if name.strip()), default=0)
        line = skipped + rows.line_num + 1
        for cells in rows:
            place = f"{path}:{line}"
            require(
                not any(cell.strip() for cell in cells[named:]),
                f"{place}: this row has more cells than the header. "
                f"Put double quotes around any cell that holds {delimiter!r}.",
            )
            if delimiter != ",":
                _refuse_decimal_commas(cells, place)
            if any(cell.strip() for cell in cells) and cells != header:
                yield place, list(zip(header, cells + [""] * len(header), strict=False))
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


def _find_header(
    path: Path, lines: list[str], needed: Collection[str], fix: str
) -> tuple[int, str]:
    """How many title lines stand above the header, and the delimiter that the header uses."""
    tried = []
    for at, line in enumerate(lines[:_TITLE_LINES]):
        for delimiter in _DELIMITERS:
            names = {cell.strip().strip('"').strip().lower() for cell in line.split(delimiter)}
            # A mapping may name a key inside a cell, as in meta.level.
            missing = [name for name in needed if not {name, name.partition(".")[0]} & names]
            if not missing and line.strip():
                return at, delimiter
            tried.append((missing, names - {""}, at + 1))
    missing, names, line_number = min(tried, key=lambda each: (len(each[0]), len(each[1]) < 3))
    require(bool(names and missing), f"{path} is empty. Give it a header and some rows.")
    raise UserError(
        f"{path}:{line_number}: the header has no column '{missing[0]}'. "
        f"{suggest(missing[0], names):.300} {fix}"
    )
