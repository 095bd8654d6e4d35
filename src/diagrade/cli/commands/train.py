"""`diagrade train`."""

from diagrade.cli.grid import run_cells
from diagrade.cli.summary import print_summary
from diagrade.experiment.config import TrainConfig


def run(arguments: list[str]) -> None:
    run_cells(TrainConfig, "train", arguments, _train)


def _train(config: TrainConfig) -> None:
    from diagrade.experiment import jobs

    if jobs.train(config):
        print_summary(config.out)
