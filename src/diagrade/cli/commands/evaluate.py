"""`diagrade evaluate`."""

from diagrade.cli.arguments import parse_options
from diagrade.cli.summary import print_summary
from diagrade.experiment.config import EvaluateConfig


def run(arguments: list[str]) -> None:
    config = parse_options(EvaluateConfig, "evaluate", arguments)
    from diagrade.experiment import jobs

    if jobs.evaluate(config):
        print_summary(config.out)
