"""Tables as Markdown, which also reads well in a terminal or a job's log."""

from collections.abc import Sequence

from diagrade.reporting.tables import Table

COST_NOTE = "Calls, seconds and unreadable replies are per question."


def markdown(tables: Sequence[Table]) -> str:
    blocks = [_one(table) for table in tables]
    if any("calls" in table.header for table in tables):
        blocks.append(COST_NOTE)
    return "\n\n".join(blocks) + "\n"


def _one(table: Table) -> str:
    rows = [[cell.replace("|", "\\|") for cell in row] for row in (table.header, *table.rows)]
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
    return "\n".join([table.title, "", *(f"| {line} |" for line in lines)])
