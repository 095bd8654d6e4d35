"""A training job's progress: on standard error, and in a file for the report's curves."""

from pathlib import Path
from typing import Any

from lightning import Callback, LightningModule, Trainer

from diagrade.evaluation.metrics import Metrics
from diagrade.files import json_line
from diagrade.progress import Progress, note
from diagrade.stopping import step_just_ended


class TrainingProgress(Callback):
    """Shows steps and losses on standard error, and keeps the latest losses across restarts."""

    def __init__(self, history: Path) -> None:
        """`history` gets a JSON line for each step. One that is done again gets a later line."""
        self._history = history
        self._progress = Progress("", 0)
        self.losses: Metrics = {}

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        steps = int(trainer.estimated_stepping_batches)
        self._progress = Progress("Steps", steps, done=trainer.global_step)
        if trainer.is_global_zero:  # A job that was killed may have left half a line.
            with self._history.open("a" if trainer.global_step else "w") as file:
                file.write("\n" * bool(trainer.global_step))

    def on_train_batch_end(self, trainer: Trainer, *_: Any, **__: Any) -> None:
        if step_just_ended(trainer):
            names = [n for n in ("train/loss", "train/reward") if n in trainer.callback_metrics]
            figures: Metrics = {name: self._keep(trainer, name) for name in names}
            if trainer.is_global_zero:
                said = (f"{name.removeprefix('train/')} {figures[name]:.4f}" for name in names)
                self._progress.advance(detail=", ".join(said))
                self._record(trainer, figures)

    def on_validation_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if trainer.sanity_checking:
            return
        loss, self.losses["val/step"] = self._keep(trainer, "val/loss"), trainer.global_step
        if trainer.is_global_zero:
            note(f"Validation loss at step {trainer.global_step}: {loss:.4f}")
            self._record(trainer, {"val/loss": loss})

    def state_dict(self) -> dict[str, Any]:
        return self.losses

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.losses = dict(state_dict)

    def _record(self, trainer: Trainer, figures: Metrics) -> None:
        with self._history.open("a") as file:
            file.write(json_line({"step": trainer.global_step, **figures}))

    def _keep(self, trainer: Trainer, name: str) -> float:
        self.losses[name] = float(trainer.callback_metrics[name])
        return self.losses[name]
