"""Tables as Markdown: whole for a file, and fitted to 100 columns for a terminal or a log."""

import re
import textwrap
from collections.abc import Sequence
from itertools import chain, islice, zip_longest
from unicodedata import east_asian_width

from diagrade.reporting.tables import Cell, Table

WIDTH = 100
_NARROWEST = 10  # No column is wrapped to less, so a figure is never split.
# An underscore within a word, as in rd_mcts, is no markup.
_MARKUP = re.compile(r"[\\|`*<\[$~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


def markdown(tables: Sequence[Table]) -> str:
    return "\n\n".join(map(_one, tables)) + "\n"


def terminal(*tables: Table) -> str:
    """Text that is too wide goes on in the next line. Failing that, columns are left out.

    Several tables share their columns, and so read as one.
    """
    columns, left_out = _columns(tables), []
    while not _fit([min(_widest(column), _NARROWEST) for column in columns]):
        left_out.append(columns.pop(-2)[0])  # A sweep's metric is in the last.
    widths = list(map(_widest, columns))
    while not _fit(widths):
        widths[widths.index(max(widths))] -= 1
    rows = [
        list(zip_longest(*map(_wrapped, row, widths), fillvalue=""))
        for row in zip(*columns, strict=True)
    ]
    widths = [_widest(column) for column in zip(*chain(*rows), strict=True)]
    lines, rest = list[str](), iter(rows)
    for table in tables:
        header, *body = islice(rest, 1 + len(table.rows))
        title = _wrapped(markdown_text(table.title), WIDTH)
        lines += [*[""] * bool(lines), *title, *[""] * bool(title)]
        count = len(table.header)
        top, below = ([line[:count] for line in part] for part in (header, chain(*body)))
        lines += _lines(top, below, table.labels, widths[:count])
        lines += [line for note in sentences(table.note) for line in _wrapped(note, WIDTH)]
    if left_out:
        lines += _wrapped(f"There is no room for {', '.join(reversed(left_out))}.", WIDTH)
    return "\n".join(lines)


def fits_whole(*tables: Table) -> bool:
    return _fit(list(map(_widest, _columns(tables))))


def sentences(note: str) -> list[str]:
    return re.split(r"(?<=\.) ", note) if note else []


def _columns(tables: Sequence[Table]) -> list[tuple[str, ...]]:
    return list(zip_longest(*chain(*map(_texts, tables)), fillvalue=""))


def markdown_text(text: str) -> str:
    """Text that stays text, on one line."""
    line = "".join(char if char.isprintable() else " " for char in text)
    return _MARKUP.sub(r"\\\g<0>", line)


def _one(table: Table) -> str:
    (header, *rows), widths = _texts(table), list(map(_widest, _columns([table])))
    lines = "\n".join(_lines([header], rows, table.labels, widths))
    return "\n\n".join(filter(None, (markdown_text(table.title), lines, table.note)))


def _texts(table: Table) -> list[list[str]]:
    return [
        [str(cell) if isinstance(cell, Cell) else markdown_text(cell) for cell in row]
        for row in (table.flat_header, *table.rows)
    ]


def _lines(
    header: Sequence[Sequence[str]],
    rows: Sequence[Sequence[str]],
    labels: int,
    widths: Sequence[int],
) -> list[str]:
    """The first `labels` columns are aligned left, and the figures right."""
    rule = ["-" * (width - 1) + ("-" if at < labels else ":") for at, width in enumerate(widths)]

    def padded(at: int, cell: str) -> str:
        spaces = " " * (widths[at] - _width(cell))
        return cell + spaces if at < labels else spaces + cell

    return [
        f"| {' | '.join(padded(at, cell) for at, cell in enumerate(row))} |"
        for row in (*header, rule, *rows)
    ]


def _fit(widths: Sequence[int]) -> bool:
    return sum(widths) + 3 * len(widths) + 1 <= WIDTH


def _widest(column: Sequence[str]) -> int:
    return max(3, *map(_width, column))


def _width(text: str) -> int:
    """A Chinese character takes two columns."""
    return len(text) + sum(east_asian_width(char) in "WF" for char in text)


def _wrapped(text: str, width: int) -> list[str]:
    if _width(text) <= width:
        return [text] if text else []
    before, bracket, after = text.rpartition(" (")
    if bracket and max(_width(before), 1 + _width(after)) <= width < WIDTH:
        return [before, f"({after}"]
    return textwrap.wrap(text, width if _width(text) == len(text) else width // 2)
