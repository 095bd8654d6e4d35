"""`diagrade train`, `evaluate` and `cells`."""

from collections.abc import Sequence
from pathlib import Path

from diagrade.api.config import EvaluateConfig, RunConfig, TrainConfig
from diagrade.cli.arguments import cell_configs
from diagrade.errors import require, suggest
from diagrade.lazy_imports import importing

_SCHEMAS: dict[str, type[RunConfig]] = {"train": TrainConfig, "evaluate": EvaluateConfig}
_CELLS_USAGE = """usage: diagrade cells {train,evaluate} [--KEY VALUE]...

Check the command's options without running it, and print each run's number and folder."""


def train(arguments: list[str]) -> None:
    _run_cells(["train", *arguments])


def evaluate(arguments: list[str]) -> None:
    if "--dry-run" in arguments:
        _print_calls(cell_configs(EvaluateConfig, "evaluate", arguments))
    else:
        _run_cells(["evaluate", *arguments])


def cells(arguments: list[str]) -> None:
    if arguments[:1] in (["-h"], ["--help"]):
        print(_CELLS_USAGE)
        return
    for number, config in enumerate(job_configs(arguments).values()):
        print(f"{number}\t{config.out}")


def job_configs(line: Sequence[str]) -> dict[str, RunConfig]:
    """`cell_configs` for a line that begins with train or evaluate."""
    command, *arguments = line or [""]
    require(command in _SCHEMAS, f"'{command}' isn't a job. {suggest(command, _SCHEMAS)}")
    return cell_configs(_SCHEMAS[command], command, arguments)


def run_job(config: RunConfig) -> None:
    with importing():
        from diagrade.api import jobs

    if jobs.run(config):  # Only the first rank has metrics.
        print_summary([config.out])


def print_summary(runs: Sequence[Path]) -> None:
    """How a command ends: one table of its runs, and where their reports are."""
    from diagrade.reporting.summary import summary_table
    from diagrade.reporting.text import terminal

    print(terminal(summary_table(runs)))
    for run in runs:
        if (page := run / "report.html").exists():
            print(f"Report: {page}")


def _run_cells(line: list[str]) -> None:
    configs = job_configs(line)
    if len(configs) == 1:
        run_job(*configs.values())
        return
    from diagrade.api.processes import run_in_turn

    run_in_turn("cell", {name: ["diagrade", *line, "--cell", name] for name in configs})
    print_summary([config.out for config in configs.values()])


def _print_calls(configs: dict[str, EvaluateConfig]) -> None:
    from diagrade.api import jobs
    from diagrade.reporting.tables import Table
    from diagrade.reporting.text import terminal

    rows = tuple(
        (
            config.out.name,
            due.method,
            f"{due.answers:,}",
            *((f"{calls:,}" for calls in due.calls) if due.calls else ("unknown",) * 2),
        )
        for config in configs.values()
        for due in jobs.count_calls(config)
    )
    header = ("run", "method", "answers", "fewest calls", "most calls")
    print(terminal(Table("still to ask, before identical calls are shared", header, rows, 2)))
