"""Telling a W&B sweep how its trial did."""

from typing import Any

import wandb

from diagrade.experiment.config import RunConfig
from diagrade.experiment.tracking import choose_mode
from diagrade.progress import warn
from diagrade.scoring.metrics import Metrics


def log_objective(config: RunConfig, scores: Metrics) -> None:
    """Add to the trial's finished run, which the agent's variables name."""
    mode: Any = choose_mode(config.wandb.mode)
    try:
        with wandb.init(
            dir=config.out,
            name=config.wandb.name,
            mode=mode,
            resume=None if mode == "offline" else "allow",
            settings=wandb.Settings(console="off", silent=True),
        ) as run:
            run.log(dict(scores))
    except wandb.Error as error:
        warn(f"W&B wasn't told this trial's score ({error}). It is in {config.out}/metrics.json.")
