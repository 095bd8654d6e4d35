"""Saving checkpoints from which training can always go on, and the best adapter so far."""

import io
import math
import os
import re
import shutil
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
from lightning import Callback, LightningModule, Trainer
from lightning.pytorch.callbacks import Checkpoint
from lightning.pytorch.callbacks.early_stopping import EarlyStoppingReason
from lightning.pytorch.plugins.io import TorchCheckpointIO

from diagrade.errors import UserError, suggest
from diagrade.evaluation.metrics import Metrics
from diagrade.files import atomic, read_json, write_json
from diagrade.progress import note, warn
from diagrade.stopping import StoppedError, StopRequest, step_just_ended
from diagrade.training.zero import WholeAdapter, uses_deepspeed

_LAST, _SHARDED = "last.ckpt", "step-*.ckpt"
_BETTER_WHEN_LOW = re.compile(
    r"(?<![a-z])(loss|error|unanswered|per_question|total_calls)(?![a-z])"
)


class AtomicCheckpointIO(TorchCheckpointIO):
    """Lightning's own writes to the temporary folder, and then copies across file systems."""

    def save_checkpoint(
        self, checkpoint: dict[str, Any], path: str | Path, storage_options: Any = None
    ) -> None:
        # Through memory, since torch would turn a full disk into an error that doesn't name it.
        torch.save(checkpoint, buffer := io.BytesIO())
        with atomic(Path(path)) as draft:
            draft.write_bytes(buffer.getbuffer())

    def load_checkpoint(self, path: str | Path, *args: Any, **kwargs: Any) -> dict[str, Any]:
        try:
            return super().load_checkpoint(path, *args, **kwargs)
        except (RuntimeError, EOFError, UnpicklingError, IndexError, KeyError) as error:
            raise UserError(
                f"{path}: this checkpoint is damaged. Restore it, or delete it to train again."
            ) from error


class Checkpointer(Checkpoint):
    """Keeps one checkpoint: saved every N optimiser steps, after each epoch and before a stop."""

    def __init__(self, folder: Path | None, every_n_steps: int, extended_at: int | None) -> None:
        """With no folder it only stops. An early stop is lifted where the run was made longer."""
        self._folder, self._every, self._extended_at = folder, every_n_steps, extended_at
        self._request, self._signal = StopRequest(), 0

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._request.listen()
        for stopper in trainer.early_stopping_callbacks:
            # It has seen its metric, which a resumed run may end without logging again.
            stopper.strict &= not math.isfinite(stopper.best_score)
            if stopper.stopping_reason == EarlyStoppingReason.NOT_STOPPED:
                continue
            if trainer.global_step == self._extended_at:
                stopper.wait_count, stopper.stopping_reason = 0, EarlyStoppingReason.NOT_STOPPED
            else:  # Lightning would go on until the next check.
                trainer.should_stop = True

    def on_validation_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        training = trainer.state.fn == "fit" and not trainer.sanity_checking
        if training and self._is_due(trainer):
            self._save(trainer)

    def on_train_batch_start(self, trainer: Trainer, *_: Any, **__: Any) -> None:
        if self._signal:  # Only now is the last step logged.
            raise StoppedError(self._signal, trainer.is_global_zero)

    def on_train_batch_end(self, trainer: Trainer, *_: Any, **__: Any) -> None:
        if step_just_ended(trainer):
            self._signal = self._request.agreed(trainer)
        # Resuming would skip a validation that is due, so the save waits, unless time is short.
        if self._is_due(trainer) and (self._signal or not _validates_next(trainer)):
            self._save(trainer)

    def on_train_epoch_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        # Lightning also calls this for an epoch that was stopped early, which isn't over.
        if trainer.is_last_batch:
            self._signal = self._request.agreed(trainer)
            self._save(trainer)

    def _is_due(self, trainer: Trainer) -> bool:
        """An epoch's last batch is saved when the epoch has ended."""
        stopping = self._signal or trainer.should_stop or trainer.global_step == trainer.max_steps
        return (
            bool(stopping or trainer.global_step % self._every == 0) and not trainer.is_last_batch
        )

    def _save(self, trainer: Trainer) -> None:
        if self._folder is None or not step_just_ended(trainer):
            return
        if uses_deepspeed(trainer):
            _save_shards(trainer, self._folder)
        else:
            trainer.save_checkpoint(self._folder / _LAST, weights_only=False)


class BestAdapter(Callback):
    """Keeps the adapter with the best value of a logged metric, and that value beside it."""

    def __init__(
        self, folder: Path, monitor: str, whole: WholeAdapter, mode: str | None = None
    ) -> None:
        self._folder, self.monitor, self._whole = folder, monitor, whole
        low = mode == "min" if mode else lower_is_better(monitor)
        self._sign, self._record = -1 if low else 1, folder / "best.json"
        self._best: dict[str, Any] | None = None
        self._warned = False

    def on_fit_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        stored = (
            read_json(self._record) if trainer.is_global_zero and self._record.exists() else None
        )
        if stored and stored["metric"] != self.monitor:
            kept = self._folder.with_name(f"adapter-step-{stored['step']}")
            shutil.copytree(self._folder, kept, dirs_exist_ok=True)
            warn(f"The best adapter by {stored['metric']} is now in {kept}.")
            stored = None
        self._best = trainer.strategy.broadcast(stored)

    def on_train_batch_end(self, trainer: Trainer, pl_module: Any, *_: Any, **__: Any) -> None:
        if step_just_ended(trainer):
            self._compare(trainer, pl_module)

    def on_train_epoch_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._compare(trainer, pl_module)

    def on_validation_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if trainer.sanity_checking:
            return
        self._compare(trainer, pl_module)
        if self._best is None and not self._warned and trainer.is_global_zero:
            self._warned, hint = True, suggest(self.monitor, trainer.callback_metrics)
            warn(f"{self.monitor} hasn't been logged, so no best adapter is kept yet. {hint}")

    def summary(self) -> Metrics:
        if self._best is None:
            return {}
        step, value = self._best["step"], self._best["value"]
        note(f"The best {self.monitor}, {value:.4f}, was at step {step}: {self._folder}.")
        return {"best/step": step, "best/value": value}

    def _compare(self, trainer: Trainer, module: Any) -> None:
        """A value that is left from an earlier step is never better than the best so far."""
        value = float(trainer.callback_metrics.get(self.monitor, math.nan))
        best = self._sign * self._best["value"] if self._best else -math.inf
        if not self._sign * value > best:
            return
        self._best = {"metric": self.monitor, "value": value, "step": trainer.global_step}
        if trainer.state.fn == "fit":
            self._whole.gather(trainer, module)
        if trainer.is_global_zero:
            module.save_adapter(self._folder, self._whole.weights)
            write_json(self._record, self._best)


def lower_is_better(monitor: str) -> bool:
    """By the metric's own name, and not that of its benchmark, method or slice."""
    unsliced = re.sub(r"/[^/]*=.*", "", monitor)
    return bool(_BETTER_WHEN_LOW.search(unsliced.rpartition("/")[2]))


def _validates_next(trainer: Trainer) -> bool:
    """Whether Lightning's count of batches calls for a validation after this one."""
    batches, epochs = trainer.fit_loop.epoch_loop.batch_progress, trainer.check_val_every_n_epoch
    if not (trainer.enable_validation and trainer.val_check_batch):
        return False
    if epochs is None:
        return batches.total.ready % trainer.val_check_batch == 0
    in_epoch = batches.current.ready % trainer.val_check_batch == 0
    return in_epoch and (trainer.current_epoch + 1) % epochs == 0


def latest_checkpoint(folder: Path) -> Path | None:
    return max([*folder.glob(_LAST), *folder.glob(_SHARDED)], default=None)


def _save_shards(trainer: Trainer, folder: Path) -> None:
    """DeepSpeed's checkpoint is a folder, which can't replace another in one move."""
    draft, final = folder / ".draft", folder / _SHARDED.replace("*", f"{trainer.global_step:09}")
    if trainer.is_global_zero:
        shutil.rmtree(draft, ignore_errors=True)
    trainer.strategy.barrier()
    try:
        trainer.save_checkpoint(draft, weights_only=False)  # It returns once all ranks have saved.
    except RuntimeError as error:
        cause = " ".join(str(error).split())[:200]
        raise UserError(
            f"A checkpoint couldn't be written in {folder} ({cause}). Check the free space, then "
            "run the same command again."
        ) from error
    if trainer.is_global_zero and not final.exists():
        for path in filter(Path.is_file, draft.rglob("*")):
            with path.open("rb+") as file:
                os.fsync(file.fileno())
        draft.rename(final)
        for older in set(folder.glob(_SHARDED)) - {final}:
            shutil.rmtree(older)
