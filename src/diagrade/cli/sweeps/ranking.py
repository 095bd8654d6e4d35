"""A sweep's trials, best first."""

from collections.abc import Sequence

from diagrade.cli.sweeps.file import Goal
from diagrade.cli.sweeps.trial import Trial
from diagrade.errors import require, suggest
from diagrade.experiment.objective import unlabelled
from diagrade.progress import warn
from diagrade.reporting.tables import Table
from diagrade.runs.results import read_metrics


def ranking(trials: Sequence[Trial], goal: Goal) -> Table:
    scored = []
    for trial in trials:
        folder = trial.config().out
        metrics = read_metrics(folder) if (folder / "metrics.json").exists() else {}
        if metrics := metrics | unlabelled(metrics):
            require(
                goal.name in metrics,
                f"{folder} has no metric '{goal.name}'. {suggest(goal.name, metrics)}",
            )
            scored.append((metrics[goal.name], trial))
    require(bool(scored), "No trial has finished. Give the same options as the sweep was run with.")
    if len(scored) < len(trials):
        warn(f"{len(trials) - len(scored)} of the {len(trials)} trials haven't finished.")
    scored.sort(key=lambda pair: pair[0], reverse=goal.goal == "maximize")
    rows = [(one.name, *map(str, one.values.values()), f"{score:.4f}") for score, one in scored]
    return Table("trials, best first", ("trial", *trials[0].values, goal.name), tuple(rows), 1)
