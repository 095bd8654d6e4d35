"""`diagrade report`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from diagrade.cli.arguments import parse_options
from diagrade.errors import require
from diagrade.progress import note, warn


@dataclass(frozen=True, kw_only=True)
class ReportOptions:
    """Lay runs side by side in Markdown, LaTeX, CSV and HTML, with intervals and plots.

    Args:
        runs: The run folders.
        out: The folder for the report.
        resample: What the bootstrap draws. topic allows for diagrams that share their texts.
        baseline: The row to subtract from every other: a method, a run, or RUN:METHOD. null
            compares each method with vanilla, and each fine-tuning with its base model.
        mistakes: The most questions in the page's browser of mistakes.
    """

    runs: list[Path]
    out: Path
    resample: Literal["image", "topic"] = "image"
    baseline: str | None = None
    mistakes: int = 200

    def __post_init__(self) -> None:
        require(self.mistakes >= 0, "--mistakes can't be negative.")


def run(arguments: list[str]) -> None:
    given = parse_options(ReportOptions, "report", arguments, {"runs": "+"})
    from diagrade.reporting.comparison import compare
    from diagrade.reporting.report import check_report_folder, write_report
    from diagrade.reporting.text import markdown

    check_report_folder(given.out)
    comparison = compare(given.runs, resample=given.resample, baseline=given.baseline)
    write_report(comparison, given.out, given.mistakes)
    print(markdown([table for table in comparison.tables if not table.detail]), end="", flush=True)
    for warning in comparison.warnings:
        warn(warning)
    note(f"The page is {given.out / 'report.html'}.")
