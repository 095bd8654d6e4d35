"""Reading users' CSV and JSON files into records, each with the place that it came from."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from diagrade.datasets.cells import is_blank, is_nan
from diagrade.datasets.csv_rows import csv_rows
from diagrade.datasets.json_rows import json_rows
from diagrade.errors import UserError, require
from diagrade.files import read_text
from diagrade.questions.example import Example

Record = dict[str, Any]
Placed = tuple[str, Record]
"""A record, after its "file:line"."""

TABLES = (".csv", ".tsv", ".txt")
_UNREAD = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers", ".parquet", ".arrow", ".zip", ".gz")


def read_records(path: Path, required: Collection[str], fix: str = "") -> Iterator[Placed]:
    """Each record's non-blank fields, which include the `required` ones."""
    fix = f"Name the columns {', '.join(required)}{fix}."
    for place, record in whole_records(path, required, fix):
        # A folder's hash has always counted a NaN in a column of the user's own.
        own = record.keys() - {*Example.model_fields, "options"}
        kept = filled(record, place, required)
        yield place, kept | {name: v for name, v in record.items() if is_nan(v) and name in own}


def whole_records(
    path: Path, header: Collection[str], fix: str, under: str = ""
) -> Iterator[Placed]:
    """Each record under lower-case names, with its blanks. A table's header has these names."""
    suffix = path.suffix.lower()
    require(suffix not in _UNREAD, f"{path}: diagrade reads no {suffix}. Save it as CSV or JSONL.")
    text = read_text(path)
    is_table = suffix in TABLES and (suffix != ".txt" or not text.lstrip().startswith(("{", "[")))
    rows = csv_rows(path, text, header, fix) if is_table else json_rows(path, text, under)
    for place, pairs in rows:
        yield place, lower_cased(pairs, place)


def lower_cased(pairs: Iterable[tuple[str, Any]], place: str) -> Record:
    named = [(name.strip().lower(), value) for name, value in pairs if name.strip()]
    record = {name: v.strip() if isinstance(v, str) else v for name, v in named}
    if len(record) < len(named):
        ((twice, _),) = Counter(name for name, _ in named).most_common(1)
        raise UserError(f"{place}: '{twice}' is given twice. Remove one of them.")
    return record


def filled(record: Record, place: str, required: Collection[str]) -> Record:
    kept = {name: value for name, value in record.items() if not is_blank(value)}
    for name in required:
        if name not in kept:
            has = "" if name in record else f" This one has: {', '.join(record):.200}."
            raise UserError(
                f"{place}: '{name}' is missing or empty. "
                f"Every row needs {', '.join(required)}.{has}"
            )
    return kept
