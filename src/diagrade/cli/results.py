"""`diagrade report` and `rescore`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from diagrade.cli.arguments import parse_options
from diagrade.cli.jobs import print_summary
from diagrade.errors import require
from diagrade.evaluation.settings import Choice, JudgeSettings
from diagrade.progress import warn

if TYPE_CHECKING:
    from diagrade.evaluation.rescoring import Rescored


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


def report(arguments: list[str]) -> None:
    given = parse_options(ReportOptions, "report", arguments, {"runs": "+"})
    from diagrade.reporting.comparison import compare
    from diagrade.reporting.headline import for_terminal
    from diagrade.reporting.report import check_report_folder, write_report
    from diagrade.reporting.text import terminal

    check_report_folder(given.out)
    comparison = compare(given.runs, resample=given.resample, baseline=given.baseline)
    write_report(comparison, given.out, given.mistakes)
    for warning in comparison.warnings:
        warn(warning)
    # Of training runs alone, the first table has their losses.
    tables = for_terminal(comparison.headline) or comparison.tables[:1]
    print(terminal(*tables) if any(table.rows for table in tables) else "No run has answers yet.")
    print(f"Report: {given.out / 'report.html'}")


@dataclass(frozen=True, kw_only=True)
class RescoreOptions(JudgeSettings):
    """Read runs' stored replies again with today's reader, and recompute their metrics.

    Args:
        runs: The run folders. Neither their models nor their datasets are needed.
        metrics: Metrics of your own to add to the runs, each a class_path.
    """

    runs: list[Path]
    metrics: list[Choice] = field(default_factory=list)


def rescore(arguments: list[str]) -> None:
    given = parse_options(RescoreOptions, "rescore", arguments, {"runs": "+"})
    from diagrade.api import jobs

    for done in jobs.rescore(given.runs, given.metrics, given):
        print(done.folder, *_rows(done), *_metrics(done), sep="\n  ")
    if finished := [run for run in given.runs if (run / "metrics.json").exists()]:
        print()
        print_summary(finished)


def _rows(done: "Rescored") -> Iterator[str]:
    for label, changes in done.methods.items():
        line = f"{label}: {changes.read_again:,} of {changes.rows:,} answers read again"
        line += f", {changes.answers:,} changed"
        yield line + (f", {changes.otherwise:,} only in their votes" if changes.otherwise else "")
        for where, lacks in (("", changes.kept), (" within slices", changes.kept_slices)):
            for lack, count in lacks.items():
                yield f"  {count:,} kept{where}: each {lack}"


def _metrics(done: "Rescored") -> Iterator[str]:
    before, after = done.before, done.after
    if after is None:
        yield "It isn't finished, so it has no metrics yet. Run its command again to finish it."
    else:
        changed = [name for name, v in after.items() if not math.isclose(before.get(name, v), v)]
        new, gone = len(after.keys() - before.keys()), len(before.keys() - after.keys())
        yield f"metrics: {len(changed):,} changed, {new:,} new, {gone:,} gone"
        for name in (name for name in changed if "=" not in name):
            yield f"  {name}: {before[name]:.4g} -> {after[name]:.4g}"
        for name in (name for name in after if name not in before and "=" not in name):
            yield f"  {name}: {after[name]:.4g}"
    for path in done.superseded:
        yield f"The earlier {path.name.partition('.')[2]} is kept as {path}."
