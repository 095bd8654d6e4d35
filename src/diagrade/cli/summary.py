"""The tables that a job prints when it ends."""

from pathlib import Path


def print_summary(run: Path) -> None:
    from diagrade.reporting.tables import summary_tables
    from diagrade.reporting.text import markdown

    print(markdown(summary_tables([run])), end="")
