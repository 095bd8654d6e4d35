"""Finding a mapping's columns in a record, and refusing a mapping that doesn't fit its rows.

A column is named plainly, by a dotted key (meta.level), or in a template ("{id}.png").
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from diagrade.data.mapping.schema import Layout
from diagrade.data.user_files.cells import is_blank, items, structured, text
from diagrade.data.user_files.choices import keyed, texts
from diagrade.data.user_files.graphs import is_graph
from diagrade.data.user_files.records import Placed, Record
from diagrade.data.user_files.rows import REQUIRED
from diagrade.errors import UserError, require, suggest

_ABSENT = object()
_SLOT = re.compile(r"\{([^{}]+)\}")
_ROWS_FOR_A_SUGGESTION = 100


def cell(record: Record, column: str) -> Any:
    """A column's value, or a filled template. None if it is blank."""
    if _SLOT.search(column):
        return filled_in(column, record)
    value = _find(record, name_of(column))
    value = value.strip() if isinstance(value, str) else value
    return None if value is _ABSENT or is_blank(value) else value


def filled_in(template: str, record: Record) -> str | None:
    """The text with each {column} filled in. None if one of them is blank."""
    values = {column: cell(record, column) for column in _SLOT.findall(template)}
    if None in values.values():
        return None
    return _SLOT.sub(lambda slot: str(text(values[slot[1]])), template)


def require_single_values(template: str, record: Record, place: str) -> None:
    """Refuse a list in a slot, which would be filled in as Python prints it."""
    for column in in_template(template):
        value = cell(record, column)
        written = structured(value)  # A cell such as [0, 1] may be meant as text.
        is_texts = isinstance(written, list) and all(isinstance(item, str) for item in written)
        require(
            not (isinstance(value, list | dict) or is_texts),
            f"{place}: '{column}' holds several values, {value!r:.60}, and {{{column}}} takes one. "
            f"Name one, as in {{{column}.0}}, or keep each in an object with what it describes.",
        )


def name_of(column: str) -> str:
    return column.strip().lower()


def in_template(template: str) -> list[str]:
    return [name_of(column) for column in _SLOT.findall(template)]


def named_by(column: str) -> list[str]:
    return in_template(column) or [name_of(column)]


def one_by_one(record: Record, column: str) -> Iterator[Record]:
    """The record once for each item of a list, in which `column` stands for that item."""
    listed = structured(cell(record, column))
    if isinstance(listed, dict):
        listed = list(listed.values())
    for item in () if listed is None else items(listed):
        yield record | {name_of(column): item}


def _has_column(column: str, records: Sequence[Placed]) -> bool:
    """Whether any row has it, even as a blank."""
    return any(_find(record, column) is not _ABSENT for _, record in records)


def require_column(column: str, records: Sequence[Placed], named_at: str) -> None:
    """Refuse a column that no row has. `named_at` is the mapping's key."""
    if _has_column(column, records):
        return
    known = {name for _, row in records[:_ROWS_FOR_A_SUGGESTION] for name in _names(row, depth=3)}
    raise UserError(
        f"{named_at} needs the column '{column}', which no row has. {suggest(column, known):.400}"
    )


def _find(value: Any, column: str) -> Any:
    value = structured(value)
    if isinstance(value, list):
        value = {str(at): item for at, item in enumerate(value)}
    if not isinstance(value, dict):
        return _ABSENT
    if column in value:
        return value[column]
    first, _, rest = column.partition(".")
    if first in value and (found := _find(value[first], rest)) is not _ABSENT:
        return found
    # A name may be in another case, or hold dots of its own.
    for key in sorted(value, key=len, reverse=True):
        name = name_of(key)
        if column == name:
            return value[key]
        if key != first and column.startswith(f"{name}."):
            return _find(value[key], column[len(name) + 1 :])
    return _ABSENT


def _names(record: Record, depth: int) -> Iterator[str]:
    for key, value in record.items():
        yield name_of(key)
        if isinstance(value, dict) and depth > 1:
            yield from (f"{name_of(key)}.{name}" for name in _names(value, depth - 1))


def required_columns(layout: Layout, graphs: bool = False) -> Iterator[tuple[str, list[str]]]:
    """The columns that each required field is read from. Graph rows need only an image."""
    graphs = graphs or is_graph(layout.constants)
    for field in ("image",) if graphs else REQUIRED:
        if field not in layout.constants:
            columns = layout.columns.get(field, (field,))
            yield field, [name for column in columns for name in named_by(column)]


def check_columns(layout: Layout, records: Sequence[Placed], path: Path) -> None:
    graphs = all(is_graph(record) for _, record in records)
    needed = {f"the {field}": names for field, names in required_columns(layout, graphs)}
    for field, columns in layout.columns.items():
        needed[f"`columns.{field}`"] = [name for column in columns for name in named_by(column)]
    needed["`images`"] = in_template(layout.images)
    needed["`skip_without`"] = [name for column in layout.skip_without for name in named_by(column)]
    needed["`view_rows`"] = named_by(layout.view_rows.same) if layout.view_rows else []
    for key, names in needed.items():
        for name in names:
            require_column(name, records, f"{path}: {key}")
    _check_views(layout, records, path)
    _check_constants(layout, records, path)
    for field in layout.values:
        require(
            _is_read(field, layout, records),
            f"{path}: `values` translates '{field}', which no row has. "
            f"Name its column under `columns`, or remove it.",
        )


def check_choices(layout: Layout, rows: Sequence[Placed], path: Path) -> None:
    """Without choices, a letter or an index would itself be the gold answer."""
    if rows and (layout.lettered_choices or layout.answers not in (None, "text")):
        key = "lettered_choices" if layout.lettered_choices else f"answers: {layout.answers}"
        require(
            any(texts(keyed(row.get("choices", []), place)) for place, row in rows),
            f"{path}: `{key}` needs choices, and no row has any. "
            "Name their column with `columns: {choices: ...}`, or remove the key.",
        )


def _check_views(layout: Layout, records: Sequence[Placed], path: Path) -> None:
    files = {name_of(view.file) for view in layout.views}  # A type often names its own column.
    for view in layout.views:
        items = records
        if view.each:
            require_column(name_of(view.each), records, f"{path}: `views`")
            items = [(at, item) for at, row in records for item in one_by_one(row, view.each)]
        stated = in_template(view.perturbation) + in_template(view.intensity)
        for name in [*named_by(view.file), *stated] if items else ():
            require_column(name, items, f"{path}: `views`")
        for key, value in (("perturbation", view.perturbation), ("intensity", view.intensity)):
            name = name_of(value)
            inner = [f"{name_of(view.each)}.{name}"] if view.each else []
            for column in [name, *inner] if name and name not in files else ():
                require(
                    column.rpartition(".")[2].isdecimal() or not _has_column(column, items),
                    f"{path}: every view's {key} would be '{value}', which is a column's name. "
                    f'To read that column, write `{key}: "{{{column}}}"`.',
                )


def _check_constants(layout: Layout, records: Sequence[Placed], path: Path) -> None:
    """A plain word may be both a constant and a column, as in `form: text`."""
    for field, value in layout.constants.items():
        names = in_template(value) or ([name_of(value)] if "." in value else [])
        require(
            not any(_has_column(name, records) for name in names),
            f"{path}: every row's {field} would be '{value}', which names a column. "
            "Move it from `constants` to `columns`.",
        )


def _is_read(field: str, layout: Layout, records: Sequence[Placed]) -> bool:
    if field in ("perturbation", "intensity"):
        for view in layout.views:
            if getattr(view, field) or (view.pattern and field in view.pattern.groupindex):
                return True
    if field in layout.constants:
        return True
    return bool(layout.columns[field]) if field in layout.columns else _has_column(field, records)
