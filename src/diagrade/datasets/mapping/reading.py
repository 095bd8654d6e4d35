"""Reading every file that a mapping names into the records of each split."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import cast

from diagrade.datasets.cells import file_path
from diagrade.datasets.manifest import Split
from diagrade.datasets.mapping.columns import (
    cell,
    in_template,
    name_of,
    named_by,
    one_by_one,
    require_column,
)
from diagrade.datasets.mapping.fields import FILE, SPLIT, in_our_layout
from diagrade.datasets.mapping.settings import ANY_SPLIT, Layout
from diagrade.datasets.mapping.splits import Splits, divided, held_out
from diagrade.datasets.mapping.views import gathered
from diagrade.datasets.records import Placed, whole_records
from diagrade.datasets.rows import REQUIRED
from diagrade.errors import require
from diagrade.progress import note

_FIX = "Rename the column, or name it under `columns` in a mapping file."


def read_splits(layout: Layout, path: Path, unsplit: Split) -> Splits:
    """`path` is the mapping's file. Rows that nothing divides are all in `unsplit`."""
    records = list(_records(layout, path))
    require(bool(records), f"{path} has no rows. Each needs {', '.join(REQUIRED)}.")
    if layout.questions:
        require_column(name_of(layout.questions), records, f"{path}: `questions`")
        records = list(_questions(records, layout.questions))
    _check_columns(layout, records, path)
    kept = []
    for place, record in records:
        if (row := in_our_layout(record, place, layout)) is not None:
            split = {"split": record[SPLIT]} if SPLIT in record else {}
            kept.append((record, (place, row | split)))
    if len(kept) < len(records):
        note(f"{path} leaves out {len(records) - len(kept):,} of {len(records):,} rows.")
    rows = [placed for _, placed in kept]
    if each := layout.view_rows:
        rows = gathered([(cell(record, each.same), placed) for record, placed in kept], each)
    if not layout.hold_out:
        return divided(rows, unsplit)
    shares = cast(dict[Split, float], layout.hold_out)
    return held_out(divided(rows, "train"), shares, f"{path}: `hold_out`")


def _records(layout: Layout, path: Path) -> Iterator[Placed]:
    header = [name for _, names in _required(layout) for name in names if name[:1] != "_"]
    seen = set()
    for split, names in layout.files.items():
        for name in names:
            file = layout.root / file_path(name)
            require(file not in seen, f"{path}: `files` names {name} twice. Remove one.")
            seen.add(file)
            more = {FILE: file.stem} | ({} if split == ANY_SPLIT else {SPLIT: split})
            for place, record in whole_records(file, header, _FIX, layout.rows):
                record.pop(SPLIT, None)  # Hugging Face's exports have one of their own.
                yield place, record | more


def _questions(records: Sequence[Placed], column: str) -> Iterator[Placed]:
    for place, record in records:
        for number, question in enumerate(one_by_one(record, column), start=1):
            yield f"{place}, question {number}", question


def _required(layout: Layout) -> Iterator[tuple[str, list[str]]]:
    """The columns that each required field is read from."""
    for field in REQUIRED:
        if field not in layout.constants:
            columns = layout.columns.get(field, (field,))
            yield field, [name for column in columns for name in named_by(column)]


def _check_columns(layout: Layout, records: Sequence[Placed], path: Path) -> None:
    needed = {f"the {field}": names for field, names in _required(layout)}
    for field, columns in layout.columns.items():
        needed[f"`columns.{field}`"] = [name for column in columns for name in named_by(column)]
    needed["`images`"] = in_template(layout.images)
    needed["`skip_without`"] = [name for column in layout.skip_without for name in named_by(column)]
    needed["`view_rows`"] = named_by(layout.view_rows.same) if layout.view_rows else []
    for key, names in needed.items():
        for name in names:
            require_column(name, records, f"{path}: {key}")
    for view in layout.views:
        items = records
        if view.each:
            require_column(name_of(view.each), records, f"{path}: `views`")
            items = list(_questions(records, view.each))
        stated = in_template(view.perturbation) + in_template(view.intensity)
        for name in [*named_by(view.file), *stated] if items else ():
            require_column(name, items, f"{path}: `views`")
