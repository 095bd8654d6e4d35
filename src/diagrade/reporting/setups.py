"""Naming a run's model and fine-tuning, and telling which runs differ only in their seed."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from diagrade.models.settings import HTTP_PREFIX
from diagrade.runs.folder import Lineage, RunManifest
from diagrade.runs.lineage import shared_recipe

UNTUNED = "none"
_QUESTIONS = ("data", "split", "where", "limit", "protocol", "views", "robustness")
_LONGEST_SHOWN = 20


@dataclass(frozen=True)
class Setup:
    """An evaluation run, and what it examined."""

    name: str
    folder: Path
    manifest: RunManifest

    @property
    def model_name(self) -> str:
        model = self.manifest.identity["model"]
        if isinstance(model, str):
            return model.removeprefix(HTTP_PREFIX).rpartition("/")[2]
        return str(model["class_path"]).rpartition(".")[2]

    @property
    def model_settings(self) -> dict[str, Any]:
        left_out = (*_QUESTIONS, "adapter", "seed")
        settings = self.manifest.identity.items()
        return {k: v for k, v in settings if v is not None and k.partition(".")[0] not in left_out}

    @property
    def adapter(self) -> str | None:
        """The hash of its weights."""
        return self.manifest.identity.get("adapter")

    @property
    def trained(self) -> Lineage:
        if self.adapter is None:
            return Lineage(name=UNTUNED)
        return self.manifest.trained or Lineage(name=_adapter_name(self.folder))

    @property
    def recipe(self) -> dict[str, Any]:
        return shared_recipe(self.trained)


def seed_sets(setups: Sequence[Setup]) -> list[list[Setup]]:
    """These runs of one method, with those together whose training differed only in its seed."""
    alike: dict[str, list[Setup]] = defaultdict(list)
    for setup in setups:
        alike[as_key([setup.model_settings, setup.recipe or setup.name])].append(setup)
    sets = []
    for members in alike.values():
        # A seed that came twice would count double in the mean.
        distinct = len({s.trained.recipe.get("seed") for s in members}) == len(members)
        sets += [members] if distinct else [[setup] for setup in members]
    return sets


def tuning_name(seeds: Sequence[Setup]) -> str:
    if len(seeds) == 1:
        return seeds[0].trained.name
    shared = os.path.commonprefix([setup.trained.name for setup in seeds])  # noqa: RUF071
    shared = re.sub(r"[\W_]*(seed[\W_]*\d*)?$", "", shared)
    return f"{shared or 'LoRA'}, {len(seeds)} seeds"


def told_apart(things: Iterable[tuple[Hashable, str, Mapping[str, Any]]]) -> list[str]:
    """Each name, followed by the settings in which it differs from namesakes in its scope."""
    things = list(things)
    names = []
    for scope, name, settings in things:
        others = [theirs for *key, theirs in things if key == [scope, name]]
        differing = [
            f"{key.rpartition('.')[2]} {value}"
            for key, value in settings.items()
            if any(theirs.get(key) != value for theirs in others)
            and len(str(value)) <= _LONGEST_SHOWN
        ]
        names.append(f"{name} ({', '.join(differing)})" if differing else name)
    return names


def as_key(value: object) -> str:
    return json.dumps(value, sort_keys=True)


def _adapter_name(run: Path) -> str:
    """For a run that didn't record its adapter's training: the folder that its command named."""
    with suppress(OSError, ValueError, TypeError, KeyError, yaml.YAMLError):
        path = Path(yaml.safe_load((run / "config.yaml").read_bytes())["adapter"])
        return (path.parent.name if path.name == "adapter" else "") or path.name or "adapter"
    return "adapter"
