"""`diagrade train`."""

from diagrade.cli.arguments import parse_options
from diagrade.cli.summary import print_summary
from diagrade.experiment.config import TrainConfig


def run(arguments: list[str]) -> None:
    config = parse_options(TrainConfig, "train", arguments)
    from diagrade.experiment import jobs

    if jobs.train(config):
        print_summary(config.out)
