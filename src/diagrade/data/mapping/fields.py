"""Applying a mapping to a record: its fields, its choices and its ready-made views."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from string import ascii_uppercase
from typing import Any

from diagrade.data.image_store import ImageStore, is_embedded
from diagrade.data.mapping.columns import (
    cell,
    filled_in,
    name_of,
    one_by_one,
    require_single_values,
)
from diagrade.data.mapping.schema import Layout, ViewColumns, ViewRows
from diagrade.data.user_files.cells import (
    answers_in,
    file_path,
    is_blank,
    items,
    spelling,
    structured,
    text,
)
from diagrade.data.user_files.choices import NOTATION, chosen, keyed, texts, unlettered
from diagrade.data.user_files.graphs import with_graph
from diagrade.data.user_files.records import KEY, Placed, Record, filled
from diagrade.data.user_files.rows import REQUIRED
from diagrade.errors import UserError, require

Stated = tuple[Any, Any, Any]
"""A view's file, type and intensity. The last two are "" where they aren't stated."""
FILE, SPLIT = "_file", "_split"
"""The columns that hold the name of a row's file, and the split that `files` gives it."""

_OF_A_VIEW = ("perturbation", "intensity")
_MOVED = (*REQUIRED, "alternatives", "choices", "context", "views")
_IMAGE_MARK = re.compile(r"^<image>\s*|\s*<image>$")


def in_our_layout(record: Record, place: str, layout: Layout, images: ImageStore) -> Record | None:
    """None if the mapping leaves the row out."""
    if any(cell(record, column) is None for column in layout.skip_without):
        return None
    for template in (layout.images, *chain.from_iterable(layout.columns.values())):
        require_single_values(template, record, place)
    used = {name_of(column) for field in _MOVED for column in layout.columns.get(field, ())}
    if layout.questions:  # A question's keys are columns too.
        used |= {name.removeprefix(f"{name_of(layout.questions)}.") for name in used}
    used |= {KEY, FILE, SPLIT, name_of(layout.questions)}
    used |= {name_of(view.each or view.file) for view in layout.views}
    used -= set(REQUIRED)
    row = {name: value for name, value in record.items() if name not in used}
    row |= {field: _read(record, field, columns) for field, columns in layout.columns.items()}
    row |= layout.constants
    if "image" in layout.columns:
        row["image"] = images.name(row["image"], place)
    if any(map(is_embedded, embedded := images.names(row.get("views"), place))):
        row["views"] = embedded
    if _maps_acceptable_answers(layout, row):
        listed = answers_in(row["answer"])
        row |= {"answer": next(iter(listed), None), "alternatives": listed[1:]}
    for field in layout.values.keys() & row.keys():
        if not is_blank(row[field]):
            row[field] = _translated(row[field], field, layout)
            if row[field] is None:
                return None
    if "question" in layout.columns and isinstance(row["question"], str):
        row["question"] = _IMAGE_MARK.sub("", row["question"])  # As in LLaVA's training files.
    if layout.views:
        views = [
            (file, _translated(kind, "perturbation", layout), _translated(how, "intensity", layout))
            for file, kind, how in _stated_views(record, place, layout.views)
        ]
        row = _with_views(row, [view for view in views if None not in view])
    row = filled(with_graph(row, place, images), place, REQUIRED)
    for name in ("nodes", "edges"):  # pandas writes 5.0 in a column that has blanks.
        if whole := re.fullmatch(r"([0-9]{1,9})\.0", str(row.get(name))):
            row[name] = int(whole[1])
    if "choices" in row:
        row |= _choices(row, place, layout)
    return row | _in_image_folder(row, record, place, layout) if layout.images else row


def _maps_acceptable_answers(layout: Layout, row: Record) -> bool:
    """A list called `answers` holds alternatives, unless the row's form is itself a list."""
    columns = [name_of(column).rpartition(".")[2] for column in layout.columns.get("answer", ())]
    is_list = isinstance(structured(row.get("answer")), list | dict)
    is_settled = "alternatives" in layout.columns or spelling(row.get("form")) in ("list", "path")
    return columns == ["answers"] and is_list and not is_settled


def _read(record: Record, field: str, columns: tuple[str, ...]) -> Any:
    values = [cell(record, column) for column in columns]
    given = [value for value in values if value is not None]
    if len(columns) < 2 or not given:
        return next(iter(given), None)
    if field == "choices" and len(values) <= len(ascii_uppercase):
        return dict(zip(ascii_uppercase, values, strict=False))  # C stays C, even if B is blank.
    return given


def _translated(value: Any, field: str, layout: Layout) -> Any:
    for theirs, ours in layout.values.get(field, {}).items():
        if spelling(theirs) == spelling(value):
            return ours
    return value


def _choices(row: Record, place: str, layout: Layout) -> Record:
    choices = keyed(row["choices"], place, row["answer"])
    if not texts(choices) or not (layout.answers or layout.lettered_choices):
        return {}
    bare = unlettered(choices, place) if layout.lettered_choices else choices
    found = []
    for given in (row["answer"], *answers_in(row.get("alternatives"))):
        answer = chosen(given, choices, place, layout.answers or row.get(NOTATION))
        found.append([bare[next(key for key, choice in choices.items() if choice == answer)]])
    settled = {"answer": found[0], "alternatives": found[1:], NOTATION: None}
    return settled | {"choices": texts(bare)}


def _in_image_folder(row: Record, record: Record, place: str, layout: Layout) -> Record:
    folder = filled_in(layout.images, record)
    if folder is None:
        raise UserError(f"{place}: `images` needs a column that is blank here. Fill it in.")

    def inside(file: Any) -> str:
        require(isinstance(file, str), f"{place}: {file!r:.60} isn't an image's path. Correct it.")
        return str(
            file if is_embedded(file) else posixpath.join(file_path(folder), file_path(file))
        )

    views = {"views": [inside(file) for file in items(row["views"])]} if "views" in row else {}
    return {"image": inside(text(row["image"])), **views}


def _stated_views(record: Record, place: str, entries: Sequence[ViewColumns]) -> Iterator[Stated]:
    for entry in entries:
        for item in one_by_one(record, entry.each) if entry.each else [record]:
            for template in (entry.file, entry.perturbation, entry.intensity):
                require_single_values(template, item, place)
            if (file := cell(item, entry.file)) is None:
                require(not entry.each, f"{place}: a view has no '{entry.file}'. Give it one.")
                continue
            found = {name: filled_in(getattr(entry, name), item) for name in _OF_A_VIEW}
            for name, value in found.items():
                require(
                    not entry.each or ";" not in (value or ""),
                    f"{place}: every view's {name} would be {value!r:.60}. Keep each view's in an "
                    "object with its file, or read it from the file's name with `pattern`.",
                )
            if entry.pattern:
                if (match := entry.pattern.search(str(file))) is None:
                    raise UserError(
                        f"{place}: the view {file!r:.100} doesn't fit `pattern`. Correct either."
                    )
                found |= match.groupdict()
            yield file, found["perturbation"] or "", found["intensity"] or ""


def _with_views(row: Record, views: Sequence[Stated]) -> Record:
    files, kinds, intensities = ([view[at] for view in views] for at in range(3))
    stated = {"view_perturbations": kinds, "view_intensities": intensities}
    return row | {"views": files} | {name: each for name, each in stated.items() if any(each)}


def gathered(rows: Sequence[tuple[Any, Placed]], settings: ViewRows) -> list[Placed]:
    """One row for each question, from the rows of its views. Each comes with its `same` value."""
    groups: dict[str, list[Placed]] = defaultdict(list)
    for key, (place, row) in rows:
        require(key is not None, f"{place}: '{settings.same}' is blank. Fill it in.")
        groups[str(key)].append((place, row))
    return [_one_question(key, group, settings) for key, group in groups.items()]


def _one_question(key: str, group: list[Placed], settings: ViewRows) -> Placed:
    marks = ("", spelling(settings.clean))
    clean = [placed for placed in group if spelling(placed[1].get("perturbation", "")) in marks]
    require(
        len(clean) == 1,
        f"{group[0][0]}: the question '{key}' has {len(clean)} clean rows, and needs one. "
        "Its `perturbation` is blank, or what `view_rows.clean` says.",
    )
    ((first, question),) = clean
    views = []
    for place, row in group:
        require(
            all(row.get(name) == question.get(name) for name in ("question", "choices", "answer")),
            f"{place}: this view's question, choices or answer aren't those at {first}. "
            f"Correct them, or `view_rows.same`.",
        )
        if row is not question:
            views.append((row["image"], *(text(row.get(name, "")) for name in _OF_A_VIEW)))
    kept = {name: value for name, value in question.items() if name not in _OF_A_VIEW}
    return first, _with_views(kept, views) if views else kept
