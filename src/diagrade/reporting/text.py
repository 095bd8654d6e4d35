"""Tables as Markdown, which also reads well in a terminal or a job's log."""

import re
from collections.abc import Sequence

from diagrade.reporting.tables import Cell, Table

# An underscore within a word, as in rd_mcts, is no markup.
_MARKUP = re.compile(r"[\\|`*<\[$~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


def markdown(tables: Sequence[Table]) -> str:
    return "\n\n".join(map(_one, tables)) + "\n"


def markdown_text(text: str) -> str:
    """Text that stays text, on one line."""
    line = "".join(char if char.isprintable() else " " for char in text)
    return _MARKUP.sub(r"\\\g<0>", line)


def _one(table: Table) -> str:
    rows = [
        [str(cell) if isinstance(cell, Cell) else markdown_text(cell) for cell in row]
        for row in (table.flat_header, *table.rows)
    ]
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(
        1, ["-" * (w - 1) + ("-" if at < table.labels else ":") for at, w in enumerate(widths)]
    )
    lines = [
        " | ".join(
            cell.ljust(width) if at < table.labels else cell.rjust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    ]
    note = ["", table.note] if table.note else []
    return "\n".join([markdown_text(table.title), "", *(f"| {line} |" for line in lines), *note])
