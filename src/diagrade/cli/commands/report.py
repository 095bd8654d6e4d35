"""`diagrade report`."""

from dataclasses import dataclass
from pathlib import Path

from diagrade.cli.arguments import parse_options
from diagrade.progress import note


@dataclass(frozen=True, kw_only=True)
class ReportOptions:
    """Lay runs side by side in HTML, Markdown and CSV.

    Args:
        runs: The run folders.
        out: The folder for the report.
    """

    runs: list[Path]
    out: Path


def run(arguments: list[str]) -> None:
    given = parse_options(ReportOptions, "report", arguments, {"runs": "+"})
    from diagrade.reporting.report import write_report

    print(write_report(given.runs, given.out), end="")
    note(f"The page is {given.out / 'report.html'}.")
