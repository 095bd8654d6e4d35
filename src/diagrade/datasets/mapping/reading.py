"""Reading every file that a mapping names into the records of each split."""

from collections.abc import Iterator
from pathlib import Path
from typing import cast

from diagrade.datasets.cells import file_path
from diagrade.datasets.manifest import Split
from diagrade.datasets.mapping.checks import check_choices, check_columns, required_columns
from diagrade.datasets.mapping.columns import cell
from diagrade.datasets.mapping.fields import FILE, SPLIT, in_our_layout
from diagrade.datasets.mapping.questions import by_question
from diagrade.datasets.mapping.settings import ANY_SPLIT, Layout
from diagrade.datasets.mapping.splits import Splits, divided, held_out, in_split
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
        records = by_question(records, layout, path)
    check_columns(layout, records, path)
    kept = []
    for place, record in records:
        if (row := in_our_layout(record, place, layout)) is not None:
            row = in_split(row, record[SPLIT], place) if SPLIT in record else row
            kept.append((record, (place, row)))
    if len(kept) < len(records):
        note(f"{path} leaves out {len(records) - len(kept):,} of {len(records):,} rows.")
    rows = [placed for _, placed in kept]
    check_choices(layout, rows, path)
    if each := layout.view_rows:
        rows = gathered([(cell(record, each.same), placed) for record, placed in kept], each)
    if not layout.hold_out:
        return divided(rows, unsplit)
    shares = cast(dict[Split, float], layout.hold_out)
    return held_out(divided(rows, "train"), shares, f"{path}: `hold_out`")


def _records(layout: Layout, path: Path) -> Iterator[Placed]:
    header = [name for _, names in required_columns(layout) for name in names if name[:1] != "_"]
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
