"""All that a job sends to W&B. It needs no Trainer."""

import os
import shlex
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import wandb

from diagrade.data.folder import Dataset
from diagrade.data.manifest import Split
from diagrade.evaluation.folder import RunManifest, open_run, read_manifest
from diagrade.evaluation.results import read_metrics, with_split
from diagrade.evaluation.samples import read_samples
from diagrade.models.adapters import find_adapter
from diagrade.progress import note, warn
from diagrade.reporting.comparison import Comparison
from diagrade.tracking import artifacts, results
from diagrade.tracking.labels import labels_of
from diagrade.tracking.secrets import carrying_on, reason, without_secrets
from diagrade.tracking.session import STEP, wandb_run
from diagrade.tracking.settings import Job, unlabelled

_SLOW_SECONDS, _PAUSE_SECONDS = 15, 600


class RunLog:
    """SLURM's SIGTERM may end W&B's own process, while the job still has its work to save."""

    def __init__(
        self, run: wandb.Run, config: Job, keys: Mapping[str, Any], dataset: Dataset, split: Split
    ) -> None:
        self.run, self.settings, self.keys, self._warned = run, config.wandb, keys, False
        self._stalled_until = 0.0
        self.split = split
        wanted = config.wandb.upload_samples
        self.sends_samples = results.is_generated(dataset, self.split) if wanted is None else wanted

    def named(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """W&B averages whatever has the same name in a group's runs."""
        return {with_split(name, self.split): value for name, value in values.items()}

    def log_tables(self, tables: Mapping[str, wandb.Table], step: int) -> None:
        """In an outage each table would hold up the job, so none follows one that was slow."""
        for name, table in self.named(tables).items():
            if (began := time.monotonic()) < self._stalled_until:
                return
            self.run.log({name: table, STEP: step})
            if not self.run.offline and time.monotonic() - began > _SLOW_SECONDS:
                self._stalled_until = time.monotonic() + _PAUSE_SECONDS
                warn("W&B is slow to answer, so no more tables are sent to it for a while.")

    def log_evaluation(self, folder: Path, step: int) -> None:
        """What a scored run folder holds beside its metrics."""
        with carrying_on("the server's details"):
            manifest = read_manifest(folder)  # They are known only once it has replied.
            if manifest.server:
                told = {"served": manifest.served, "sent": manifest.sent}
                self.log_hyperparams(without_secrets(told))
        if self.sends_samples:
            with carrying_on("the samples"):
                self.log_tables({"samples": results.samples_table(read_samples(folder))}, step)
        if self.settings.trial:
            self.log_metrics(unlabelled(read_metrics(folder)), step=step)

    def log_hyperparams(self, settings: Mapping[str, Any]) -> None:
        self.run.config.update(dict(settings), allow_val_change=True)

    def log_metrics(self, metrics: Mapping[str, float], step: int | None = None) -> None:
        try:
            self.run.log({**metrics, **({} if step is None else {STEP: step})})
        except Exception as error:
            if not self._warned:  # This is called at every step.
                warn(f"W&B didn't take some metrics ({reason(error)}). The job goes on.")
            self._warned = True

    def log_comparison(self, comparison: Comparison) -> None:
        with carrying_on("the slice tables"):
            self.log_tables(results.slice_tables(comparison.figures, self.keys, self.split), 0)
        with carrying_on("the plots"):
            self.run.log(self.named(results.plot_images(comparison.plots)))

    def log_adapter(self, folder: Path, content: str) -> None:
        """`content` is the hash by which an evaluation's manifest knows the adapter."""
        with carrying_on("the adapter"):
            self.log_hyperparams({"adapter_hash": content})
            upload = self.settings.upload_adapter
            artifacts.log_adapter(self.run, folder, content, dict(self.keys), upload)


@dataclass(frozen=True)
class Tracked:
    run: wandb.Run | None
    """None if W&B can't start."""
    log: RunLog | None
    """None also if it is disabled."""
    settings: dict[str, Any]


@contextmanager
def tracked(
    config: Job, wanted: RunManifest, dataset: Dataset, mixed: Dataset | None = None
) -> Iterator[Tracked]:
    """Open the run folder, and its W&B run."""
    if os.environ.get("WANDB_SWEEP_ID") and (given := os.environ.get("WANDB_RUN_ID")):
        wanted = wanted.model_copy(update={"wandb_id": given})  # In a sweep, W&B takes no other.
    with open_run(config.out, wanted, config.as_dict()) as manifest:
        labels = labels_of(config, manifest, artifacts.dataset_name(dataset))
        with wandb_run(config, manifest, labels) as run:
            log, settings = None, _settings(config, wanted, manifest)
            offline = run is not None and run.offline and not run.disabled
            if run is not None and not run.disabled:
                split = manifest.identity.get("split", "val")
                log = RunLog(run, config, labels.keys, dataset, split)
                with carrying_on("the config"):
                    log.log_hyperparams(settings | labels.keys)
                with carrying_on("the run's inputs"):
                    _use_inputs(run, config, manifest, dataset, mixed)
            yield Tracked(run, log, settings)
    if offline:
        segments = shlex.quote(str(config.out / "wandb")) + "/offline-run-*"
        note(f"W&B ran offline. To upload this run: wandb login && wandb sync {segments}")


def _settings(config: Job, wanted: RunManifest, stored: RunManifest) -> dict[str, Any]:
    settings = config.as_dict()
    if earlier := [label for label in stored.methods if label not in wanted.methods]:
        settings["methods"] = [*earlier, *settings["methods"]]
    resolved = {"benchmark": stored.benchmark, "resolved": stored.identity}
    hidden: dict[str, Any] = without_secrets({**settings, **resolved, "versions": stored.versions})
    return hidden


def _use_inputs(
    run: wandb.Run, config: Job, manifest: RunManifest, data: Dataset, mixed: Dataset | None
) -> None:
    if adapter := config.as_dict().get("adapter"):
        artifacts.use_adapter(run, find_adapter(Path(adapter), None), manifest.identity["adapter"])
    for key, dataset in (("dataset_hash", data), ("mix_hash", mixed)):
        if dataset:
            run.config.update({key: artifacts.use_dataset(run, dataset)}, allow_val_change=True)
