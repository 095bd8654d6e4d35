"""The tables that a job prints when it ends."""

from pathlib import Path


def print_summary(run: Path) -> None:
    from diagrade.reporting.summary import summary_table
    from diagrade.reporting.text import markdown

    print(markdown([summary_table(run)]), end="")
