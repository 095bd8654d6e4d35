"""Where an evaluated adapter came from, and whether it was trained on the questions asked."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from diagrade.data.folder import Dataset
from diagrade.data.sampling import Where, rows_where
from diagrade.data.stored import StoredRows
from diagrade.evaluation.folder import FORMAT, Lineage, read_manifest
from diagrade.files import read_text, stored_manifest, write_text
from diagrade.progress import warn
from diagrade.questions.example import Example

BEST_ADAPTER = "best_adapter"
# The devices change how fast an adapter is trained, but not the updates.
_NOT_THE_RECIPE = ("seed", "trainer.world_size", "trainer.accumulate_grad_batches")
_ADAPTER = re.compile(rf"adapter(-step-[0-9]+)?|{BEST_ADAPTER}")
_STEP = re.compile(r"step-[0-9]+")
_TRAINED_ON = "trained_on.txt"
_HASH_LENGTH = 16
_ADVICE = (
    "so the scores will be too high. Ask other rows, or divide the data by image with a `split` "
    "column or a mapping file's `hold_out`, and train again."
)


def lineage_of(adapter: Path) -> Lineage:
    """`adapter` is what --adapter was given: a training run, its adapter, or anyone's adapter."""
    for run in _runs_around(adapter):
        stored = stored_manifest(run, FORMAT)
        if stored and stored.get("kind") == "train":
            training = read_manifest(run)
            # A run's last adapter and its best are not two seeds of one recipe.
            name = adapter.resolve().name
            other = {} if name in ("adapter", run.name) else {"checkpoint": name}
            return Lineage(
                name="/".join([run.name, *other.values()]),
                wandb_id=training.wandb_id,
                recipe=training.identity | other,
            )
    return Lineage(name=adapter.resolve().name)


def _runs_around(adapter: Path) -> tuple[Path, ...]:
    """The folders that may be its training run."""
    folder = adapter.resolve()
    return (folder, folder.parent) if _ADAPTER.fullmatch(folder.name) else (folder,)


def training_of(run: Path) -> Path | None:
    """The training run that this is a periodic evaluation of, if it is one."""
    folder = run.resolve()
    if folder.parent.name != "evaluations" or not _STEP.fullmatch(folder.name):
        return None
    stored = stored_manifest(folder.parents[1], FORMAT)
    return folder.parents[1] if stored and stored.get("kind") == "train" else None


def periodic_evaluations(training: Path, having: str = "metrics.json") -> list[Path]:
    """In order, those that have this file. A user may keep other runs among them."""
    found = (path.parent for path in training.glob(f"evaluations/*/{having}"))
    return sorted(folder for folder in found if _STEP.fullmatch(folder.name))


def step_of(evaluation: Path) -> int:
    return int(evaluation.resolve().name.removeprefix("step-"))


def shared_recipe(trained: Lineage) -> dict[str, Any]:
    """What the seeds of one training share. A setting of None is the same as one left out."""
    # In a training of several stages, each seed goes on from an adapter of its own.
    seeded = (*_NOT_THE_RECIPE, "start_adapter" if trained.recipe.get("start_recipe") else None)
    return {k: v for k, v in trained.recipe.items() if v is not None and k not in seeded}


def recipe_hash(adapter: Path) -> str | None:
    """The same for all seeds of the training that made an adapter. None if that isn't known."""
    recipe = shared_recipe(lineage_of(adapter))
    digest = hashlib.sha256(json.dumps(recipe, sort_keys=True).encode())
    return digest.hexdigest()[:_HASH_LENGTH] if recipe else None


def record_trained(
    run: Path, trained: Iterable[tuple[Dataset | None, Where]], start: Path | None = None
) -> None:
    """Keep hashes of users' own training rows. The builders keep their splits apart themselves.

    What the adapter `start` was trained on counts too.
    """
    lines = {
        f"{image} {question}\n"
        for dataset, where in trained
        if dataset and not isinstance(dataset.split("train"), StoredRows)
        for image, question in _hashes(dataset, rows_where(dataset.split("train"), where))
    }
    lines.update(_trained_on(start).splitlines(keepends=True) if start else ())
    if lines:
        write_text(run / _TRAINED_ON, "".join(sorted(lines)))


def count_trained(adapter: Path, dataset: Dataset, examples: Sequence[Example]) -> int:
    """How many of these questions the adapter was trained on. It warns of any, and of images."""
    trained = set(_trained_on(adapter).split())
    asked = list(_hashes(dataset, examples)) if trained else []
    questions = sum(question in trained for _, question in asked)
    images = {image for image, _ in asked}
    if questions:
        warn(f"{adapter} was trained on {questions:,} of these {len(asked):,} questions, {_ADVICE}")
    elif shared := len(images & trained):
        warn(f"{adapter} was trained on {shared:,} of these {len(images):,} images, {_ADVICE}")
    return questions


def _trained_on(adapter: Path) -> str:
    files = (run / _TRAINED_ON for run in _runs_around(adapter))
    return "".join(read_text(file) for file in files if file.is_file())


def _hashes(dataset: Dataset, examples: Iterable[Example]) -> Iterator[tuple[str, str]]:
    """By content, so that renaming a file or a row hides nothing."""
    for example in examples:
        image = dataset.digest(example.image)
        asked = json.dumps([image, example.context, example.question, sorted(example.choices)])
        yield image[:_HASH_LENGTH], hashlib.sha256(asked.encode()).hexdigest()[:_HASH_LENGTH]
