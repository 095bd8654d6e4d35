"""Which runs differ only in their seeds, and so are given as a mean and a spread."""

import os
import re
from collections.abc import Callable, Sequence

from diagrade.evaluation.folder import Lineage
from diagrade.evaluation.lineage import shared_recipe
from diagrade.reporting.runs import Run


def seed_sets(runs: Sequence[Run]) -> list[list[Run]]:
    """These runs of one method, with those together that differ only in their seeds."""
    return _sets(runs, _is_other_seed)


def training_seeds(runs: Sequence[Run]) -> list[list[Run]]:
    """These training runs, with those together that differ only in their seeds."""

    def training(run: Run) -> Lineage:
        return Lineage(name=run.name, recipe=run.manifest.identity)

    return _sets(runs, lambda run, other: _is_reseeded(training(run), training(other)))


def _sets(runs: Sequence[Run], belong: Callable[[Run, Run], bool]) -> list[list[Run]]:
    sets: list[list[Run]] = []
    for run in runs:
        fitting = (each for each in sets if all(belong(run, other) for other in each))
        if (found := next(fitting, None)) is None:
            sets.append(found := [])
        found.append(run)
    return sets


def _is_other_seed(run: Run, other: Run) -> bool:
    """A seed that comes again isn't another, or it would count double in the mean."""
    if run.model_settings != other.model_settings:
        return False
    if run.adapter == other.adapter:
        return run.manifest.identity.get("seed") != other.manifest.identity.get("seed")
    return _is_reseeded(run.trained, other.trained)


def _is_reseeded(one: Lineage, other: Lineage) -> bool:
    alike = bool(recipe := shared_recipe(one)) and recipe == shared_recipe(other)
    return alike and one.recipe.get("seed") != other.recipe.get("seed")


def seeds_name(names: Sequence[str]) -> str:
    """One name for the training runs of a recipe's seeds."""
    if len(names) == 1:
        return names[0]
    shared = os.path.commonprefix(names)  # noqa: RUF071
    shared = re.sub(r"[\W_]*(seed[\W_]*\d*)?$", "", shared)
    return f"{shared or 'LoRA'}, {len(names)} seeds"
