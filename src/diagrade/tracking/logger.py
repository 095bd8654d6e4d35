"""W&B as a Trainer's logger."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from lightning import Trainer
from lightning.pytorch.loggers import WandbLogger
from lightning.pytorch.loggers.logger import DummyLogger

from diagrade.data.folder import Dataset
from diagrade.evaluation.folder import RunManifest
from diagrade.tracking.run_log import RunLog, tracked
from diagrade.tracking.settings import Job


class _Logger(WandbLogger):
    def __init__(self, log: RunLog, folder: Path) -> None:
        super().__init__(save_dir=folder, experiment=log.run)
        self._log = log

    def log_metrics(self, metrics: Mapping[str, float], step: int | None = None) -> None:
        self._log.log_metrics(metrics, step)

    def log_evaluation(self, folder: Path, step: int) -> None:
        """EvaluationCallback calls this."""
        self._log.log_evaluation(folder, step)


@contextmanager
def tracked_run(
    trainer: Trainer,
    config: Job,
    wanted: RunManifest,
    dataset: Dataset,
    mixed: Dataset | None = None,
) -> Iterator[RunLog | None]:
    """Open the run folder on the first rank, and put W&B first among the trainer's loggers."""
    others = trainer.loggers
    if not trainer.is_global_zero:
        # Lightning's logger does nothing on other ranks, but all ranks must take the same path.
        trainer.loggers = [WandbLogger(save_dir=config.out), *others]
        yield None
        return
    with tracked(config, wanted, dataset, mixed) as job:
        if job.log:
            trainer.loggers = [_Logger(job.log, config.out), *others]
        elif job.run is None:
            trainer.loggers = [DummyLogger(), *others]
        else:
            trainer.loggers = [WandbLogger(save_dir=config.out, experiment=job.run), *others]
        for other in others:
            other.log_hyperparams(job.settings)
        yield job.log
