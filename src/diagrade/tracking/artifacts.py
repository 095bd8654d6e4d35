"""Adapters and datasets as artifacts, which link an evaluation to its training run.

W&B takes artifacts of one name and one digest to be the same. So each is named by its content's
hash, and every run can describe it without asking the server.
"""

import json
import os
import re
import shutil
import threading
from pathlib import Path

import wandb

from diagrade.data.folder import Dataset
from diagrade.data.manifest import Manifest
from diagrade.files import atomic, file_digest, write_text
from diagrade.models.adapters import PROMPT_TEMPLATE, adapter_files
from diagrade.tracking.labels import digest
from diagrade.tracking.secrets import carrying_on, without_secrets

_SECONDS_TO_USE = 15


def dataset_name(dataset: Dataset) -> str:
    """Its benchmark, or else the name of the user's own folder or file."""
    benchmark = dataset.manifest.benchmark
    return dataset.path.resolve().name if benchmark == Manifest().benchmark else benchmark


def use_dataset(run: wandb.Run, dataset: Dataset) -> str:
    """Make its manifest an input of the run, and return its hash. No row or image is uploaded."""
    # Rows may be edited after a build, and a user's own have no manifest but these hashes.
    described = {
        **without_secrets(dataset.manifest.model_dump(mode="json", exclude_unset=True)),
        "files": {name: file_digest(path) for name, path in _row_files(dataset).items()},
    }
    content, kind = digest(described), re.sub(r"[^A-Za-z0-9.-]", "_", dataset.manifest.benchmark)
    artifact = wandb.Artifact(
        f"dataset-{kind:.64}-{content}", "dataset", metadata={"dataset": dataset_name(dataset)}
    )
    path = _staging(artifact.name) / "manifest.json"
    write_text(path, json.dumps(described, indent=2, sort_keys=True) + "\n")
    artifact.add_file(str(path), skip_cache=True, policy="immutable")
    _use(run, artifact)
    return content


def log_adapter(
    run: wandb.Run, folder: Path, content: str, metadata: dict[str, object], upload: bool
) -> None:
    """Make an adapter an output of its training run."""
    name = f"adapter-{content}"
    # W&B adds no file to an artifact that it has, so weights that come later need another name.
    sent_without = _staging(name) / "checksums-only"
    if not upload:
        write_text(sent_without, "")
    elif sent_without.exists():
        name += "-weights"
    artifact = _adapter(folder, name, upload)
    artifact.metadata = metadata
    run.log_artifact(artifact)


def use_adapter(run: wandb.Run, folder: Path, content: str) -> None:
    """Make an adapter an input of the run. Its weights are neither copied nor uploaded."""
    _use(run, _adapter(folder, f"adapter-{content}", upload=False))


def _row_files(dataset: Dataset) -> dict[str, Path]:
    """The files that the rows are read from, and the mapping that says how."""
    return {
        path.name if path == dataset.path else os.path.relpath(path, dataset.root): path
        for path in dataset.row_files()
    }


def _adapter(folder: Path, called: str, upload: bool) -> wandb.Artifact:
    """A file and a reference to it have the same digest, so both forms are the same artifact."""
    artifact = wandb.Artifact(called, "model")
    for file in (*adapter_files(folder), *folder.glob(PROMPT_TEMPLATE)):
        if not upload:
            artifact.add_reference(file.resolve().as_uri(), file.name)
            continue
        # W&B may delete what it has uploaded, so it is never given the adapter's own files.
        with atomic(copy := _staging(called) / file.name) as draft:
            shutil.copyfile(file, draft)
        artifact.add_file(str(copy), skip_cache=True, policy="immutable")
    return artifact


def _staging(artifact: str) -> Path:
    """W&B's own staging would keep another copy for each start of an offline run."""
    return Path(os.environ["WANDB_DATA_DIR"], "artifacts", "staging", artifact).resolve()


def _use(run: wandb.Run, artifact: wandb.Artifact) -> None:
    """W&B takes an input only online. Offline, the hashes in the run's config are the links."""
    if run.offline:
        return

    def use() -> None:
        with carrying_on(f"the input {artifact.name}"):
            run.use_artifact(artifact)

    # It waits for the upload with no time limit, which in an outage would hold up the job.
    (waiting := threading.Thread(target=use, daemon=True)).start()
    waiting.join(_SECONDS_TO_USE)
