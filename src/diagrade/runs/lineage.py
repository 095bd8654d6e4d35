"""Where an evaluated adapter came from."""

from pathlib import Path

from diagrade.files import stored_manifest
from diagrade.runs.folder import FORMAT, Lineage


def lineage_of(adapter: Path) -> Lineage:
    """`adapter` is what --adapter was given: a training run, its adapter, or anyone's adapter."""
    folder = adapter.resolve()
    for run in (folder, folder.parent) if folder.name == "adapter" else (folder,):
        stored = stored_manifest(run, FORMAT)
        if stored and stored.get("kind") == "train":
            return Lineage(name=run.name, wandb_id=stored["wandb_id"], recipe=stored["identity"])
    return Lineage(name=folder.name)
