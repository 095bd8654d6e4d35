"""Logging to Weights & Biases, which never prompts and never stops a job."""

import netrc
import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import wandb
from lightning import Trainer
from lightning.pytorch.loggers import WandbLogger

from diagrade.experiment.config import RunConfig
from diagrade.progress import note, warn
from diagrade.questions.prompts import question_text
from diagrade.runs.folder import RunManifest, open_run
from diagrade.runs.samples import Sample
from diagrade.scoring.metrics import Metrics

_STEP = "trainer/global_step"
_COLUMNS = ["id", "image", "question", "gold", "method", "answer", "right", "reply"]


class _Logger(WandbLogger):
    """SLURM's SIGTERM may end W&B's own process, while the job still has its work to save."""

    def log_metrics(self, *args: Any, **kwargs: Any) -> None:
        with suppress(ConnectionError, wandb.Error):
            super().log_metrics(*args, **kwargs)


@contextmanager
def tracked_run(trainer: Trainer, config: RunConfig, wanted: RunManifest) -> Iterator[None]:
    """Open the run folder on the first rank, and give the trainer its logger."""
    if not trainer.is_global_zero:
        # Lightning's logger does nothing on other ranks, but all ranks must take the same path.
        trainer.logger = WandbLogger(save_dir=config.out)
        yield
        return
    if os.environ.get("WANDB_SWEEP_ID") and (given := os.environ.get("WANDB_RUN_ID")):
        wanted = wanted.model_copy(update={"wandb_id": given})  # In a sweep, W&B takes no other.
    with open_run(config.out, wanted, config.as_dict()) as manifest, _staged_in(config.out):
        run, exit_code = _start(config, manifest), 1
        trainer.logger = logger = _Logger(save_dir=config.out, experiment=run)
        resolved = {"benchmark": manifest.benchmark, "resolved": manifest.identity}
        logger.log_hyperparams({**config.as_dict(), **resolved, "versions": manifest.versions})
        offline = run.offline and not run.disabled
        try:
            yield
            exit_code = 0
        finally:
            try:
                run.finish(exit_code)
            except (ConnectionError, wandb.Error):
                with suppress(ConnectionError, wandb.Error):  # Or it fails again at exit.
                    wandb.teardown()
        if offline:
            segments = shlex.quote(str(config.out / "wandb")) + "/offline-run-*"
            note(f"W&B ran offline. To upload this run: wandb login && wandb sync {segments}")


def log_evaluation(trainer: Trainer, metrics: Metrics, samples: Sequence[Sample]) -> None:
    logger = trainer.logger
    if not isinstance(logger, WandbLogger):
        return
    logger.log_metrics(metrics, step=trainer.global_step)
    images = {sample.image: wandb.Image(str(sample.image)) for sample in samples}
    rows: list[list[Any]] = [
        [
            sample.example.id,
            images[sample.image],
            question_text(sample.example),
            "; ".join(sample.example.answer),
            row.method,
            "; ".join(row.answer),
            right,
            row.replies[-1] if row.replies else "",
        ]
        for sample in samples
        for row, right in sample.predictions
    ]
    logger.log_table("samples", _COLUMNS, rows, step=trainer.global_step)


def choose_mode(wanted: str) -> str | None:
    """W&B's mode. None leaves it to W&B's own settings, which is safe once there is a login."""
    mode = os.environ.get("WANDB_MODE") if wanted == "auto" else wanted
    if mode in ("offline", "dryrun", "disabled"):
        return mode
    if _has_login():
        return mode
    if mode:
        warn("W&B has no login, so it will run offline.")
    return "offline"


def _start(config: RunConfig, manifest: RunManifest) -> wandb.Run:
    def start(mode: Any) -> wandb.Run:
        return wandb.init(
            name=config.wandb.name or config.out.resolve().name,
            project=config.wandb.project or os.environ.get("WANDB_PROJECT") or "diagrade",
            entity=config.wandb.entity,
            dir=config.out,
            id=manifest.wandb_id,
            job_type=manifest.kind,
            mode=mode,
            resume=None if mode == "offline" else "allow",
            settings=wandb.Settings(console="off", silent=mode in ("offline", "disabled")),
        )

    try:
        run = start(choose_mode(config.wandb.mode))
    except wandb.Error as error:
        warn(f"W&B can't be reached, so it will run offline ({error}).")
        wandb.teardown()
        run = start("offline")
    # W&B's own step starts again from 0 in each offline segment of a resumed run.
    run.define_metric(_STEP)
    run.define_metric("*", step_metric=_STEP)
    return run


@contextmanager
def _staged_in(run: Path) -> Iterator[None]:
    """Keep tables and pictures with the run until they are synced, and not in the home folder."""
    if "WANDB_DATA_DIR" in os.environ:
        yield
        return
    os.environ["WANDB_DATA_DIR"] = str((run / "wandb").resolve())
    try:
        yield
    finally:
        del os.environ["WANDB_DATA_DIR"]


def _has_login() -> bool:
    if os.environ.get("WANDB_API_KEY") or os.environ.get("WANDB_IDENTITY_TOKEN_FILE"):
        return True
    host = urlsplit(os.environ.get("WANDB_BASE_URL", "https://api.wandb.ai")).netloc
    try:
        logins = netrc.netrc(str(Path(os.environ.get("NETRC", "~/.netrc")).expanduser()))
    except (OSError, netrc.NetrcParseError):
        return False
    return host in logins.hosts
