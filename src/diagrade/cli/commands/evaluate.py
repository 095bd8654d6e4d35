"""`diagrade evaluate`."""

from diagrade.cli.grid import run_cells
from diagrade.cli.summary import print_summary
from diagrade.experiment.config import EvaluateConfig


def run(arguments: list[str]) -> None:
    run_cells(EvaluateConfig, "evaluate", arguments, _evaluate)


def _evaluate(config: EvaluateConfig) -> None:
    from diagrade.experiment import jobs

    if jobs.evaluate(config):
        print_summary(config.out)
