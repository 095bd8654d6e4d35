"""`diagrade train`, `evaluate`, `serve` and `cells`."""

from collections.abc import Sequence
from pathlib import Path

from diagrade.api.config import EvaluateConfig, RunConfig, ServeConfig, TrainConfig
from diagrade.cli.arguments import cell_configs, take_flags
from diagrade.errors import require, suggest
from diagrade.lazy_imports import importing

_SCHEMAS: dict[str, type[RunConfig]] = {"train": TrainConfig, "evaluate": EvaluateConfig}
_CELLS_USAGE = """usage: diagrade cells {train,evaluate,serve} [--KEY VALUE]...

Check the command's options without running it, and print each run's number and folder.
For serve, the number is that of the run's model, which --only_model takes."""


def train(arguments: list[str]) -> None:
    _run_cells(["train", *arguments])


def evaluate(arguments: list[str]) -> None:
    if "--dry-run" in arguments:
        _print_calls(cell_configs(EvaluateConfig, "evaluate", arguments))
    else:
        _run_cells(["evaluate", *arguments])


def serve(arguments: list[str]) -> None:
    configs = [config for _, config in _served_cells(arguments)]
    with importing():
        from diagrade.api.serving import serve_all

    serve_all(configs)
    print_summary([config.out for config in configs])


def _served_cells(arguments: Sequence[str]) -> list[tuple[int, ServeConfig]]:
    """The runs of every --cell, or of the whole grid, each after the number of its model."""
    taken, rest = take_flags(arguments, "cell", "only_model")
    configs: dict[str, ServeConfig] = {}
    for cell in [[f"--cell={name}"] for name in taken["cell"]] or [[]]:
        configs |= cell_configs(ServeConfig, "serve", [*rest, *cell])
    models = list(dict.fromkeys(config.model for config in configs.values()))
    cells = [(models.index(config.model), config) for config in configs.values()]
    wanted = [cell for cell in cells if taken["only_model"][-1:] in ([], [str(cell[0])])]
    require(bool(wanted), f"--only_model takes a number from 0 to {len(models) - 1}.")
    return wanted


def cells(arguments: list[str]) -> None:
    if arguments[:1] in (["-h"], ["--help"]):
        print(_CELLS_USAGE)
        return
    is_served = arguments[:1] == ["serve"]
    runs = _served_cells(arguments[1:]) if is_served else enumerate(job_configs(arguments).values())
    for number, config in runs:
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
