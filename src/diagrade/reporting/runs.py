"""One run as a report sees it: its model and fine-tuning, its figures, and how runs differ."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from diagrade.evaluation.coverage import Coverage
from diagrade.evaluation.folder import MODEL_CODE, Lineage, RunManifest, read_manifest
from diagrade.evaluation.lineage import shared_recipe, step_of, training_of
from diagrade.evaluation.metrics import Metrics
from diagrade.evaluation.own_metrics import OwnFigures, read_figures
from diagrade.evaluation.results import read_metrics, read_questions, score_methods
from diagrade.evaluation.scoring import RESAMPLES, Draws, Scorer, Unit, is_count
from diagrade.models.settings import HTTP_PREFIX

UNTUNED = "none"
SIZES = ("nodes", "edges")
_MOST_SIZES = 6
_MOST_VALUES = 200
_Identity = dict[str, Any]
_QUESTIONS = ("data", "split", "where", "limit", "protocol", "views", "robustness", "tasks")


@dataclass(frozen=True)
class Run:
    """An evaluation run, and what it examined."""

    name: str
    folder: Path
    manifest: RunManifest

    @classmethod
    def of(cls, name: str, folder: Path) -> "Run":
        return cls(name, folder, read_manifest(folder))

    @property
    def data(self) -> str:
        """The hash of its questions and their images. Ids mean the same only where this does."""
        return str(self.manifest.identity["data"])

    @property
    def long_side(self) -> int:
        return int(self.manifest.identity["views.long_side"])

    @cached_property
    def own_figures(self) -> OwnFigures:
        return read_figures(self.folder)

    @property
    def model_name(self) -> str:
        return short_name(self.manifest.identity["model"])

    @property
    def model_settings(self) -> dict[str, Any]:
        left_out = (*_QUESTIONS, "adapter", "seed")
        manifest = self.manifest
        known = {"server": manifest.server, "served": manifest.served or None}
        settings = (manifest.identity | known | {"code": manifest.code.get(MODEL_CODE)}).items()
        return {k: v for k, v in settings if v is not None and k.partition(".")[0] not in left_out}

    def code_of(self, label: str) -> dict[str, str]:
        """What tells the code that gave a method's answers: diagrade's version, and the user's."""
        # What can't be read has a token of its process after the colon.
        own = {k: v.partition(":")[0] for k, v in self.manifest.code.get(label, {}).items()}
        return own | {"diagrade": self.manifest.versions.get("diagrade", "")}

    @property
    def questions(self) -> str:
        """What runs share if they were asked the same questions on the same images and views."""
        identity = self.manifest.identity
        views = identity["views"] and [identity[f"views.{key}"] for key in ("seed", "long_side")]
        return as_key([self.manifest.benchmark, identity["data"], identity["views"], views])

    @cached_property
    def adapter(self) -> str | None:
        """What tells its adapter from others: the hash of its weights, if they were saved."""
        if training_of(self.folder):
            return str(self.folder.resolve())
        return self.manifest.identity.get("adapter")

    @cached_property
    def trained(self) -> Lineage:
        if training := training_of(self.folder):
            return Lineage(name=f"{training.name}, step {step_of(self.folder)}")
        if self.adapter is None:
            return Lineage(name=UNTUNED)
        return self.manifest.trained or Lineage(name="adapter")

    @property
    def recipe(self) -> dict[str, Any]:
        return shared_recipe(self.trained)


def as_key(value: object) -> str:
    return json.dumps(value, sort_keys=True)


@dataclass(frozen=True)
class Measured:
    """One method in one run. Names are those of `metrics.json` without its prefix."""

    draws: dict[str, Draws]
    units: dict[str, int]
    """How many images or topics each figure rests on. 0 if that isn't known."""
    counts: Metrics
    on_clean: frozenset[str]
    """The user's own metrics that saw the answer on the clean image alone."""
    pooled: frozenset[str] = frozenset()
    """The slices, such as `nodes=7`, that are also part of a range."""
    coverage: Coverage | None = None

    def renamed(self, old: str, new: str) -> "Measured":
        def name_of(name: str) -> str:
            metric, slash, part = name.partition("/")
            return new + slash + part if metric == old else name

        return replace(
            self,
            draws={name_of(name): draws for name, draws in self.draws.items()},
            units={name_of(name): units for name, units in self.units.items()},
            on_clean=frozenset(map(name_of, self.on_clean)),
        )


def has_answers(run: Path) -> bool:
    return (run / "questions.jsonl").exists() and any(run.glob("predictions*.jsonl"))


def has_topics(run: Path) -> bool:
    return has_answers(run) and all(getattr(row, "topic", None) for row in read_questions(run))


def measure(
    runs: Sequence[Run], unit: Unit, warn: Callable[[str], None]
) -> dict[str, dict[str, Measured]]:
    """Each finished method of runs that asked the same questions, by run name and label."""
    measured = {run.name: _measure(run, unit, warn) for run in runs}
    for name in dict.fromkeys(name for run in runs for name in run.own_figures):
        versions = defaultdict(list)
        for run in (run for run in runs if name in run.own_figures):
            versions[run.own_figures[name].fingerprint].append(run.name)
        if len(versions) == 1:
            continue
        # Under different names they are never subtracted, nor averaged over seeds.
        columns = {f"{name} ({at})": names for at, names in enumerate(versions.values(), start=1)}
        for column, names in columns.items():
            for each in names:
                measured[each] = {k: v.renamed(name, column) for k, v in measured[each].items()}
        listed = "; ".join(f"{column} in {', '.join(names)}" for column, names in columns.items())
        figure = next(run.own_figures[name] for run in runs if name in run.own_figures)
        what = "their judge" if figure.judge else "the code or the arguments of a metric"
        warn(
            f"The runs differ in {what}: {listed}. To compare them, give them all to "
            f"`diagrade rescore {figure.flag}`."
        )
    return measured


def _measure(run: Run, unit: Unit, warn: Callable[[str], None]) -> dict[str, Measured]:
    folder, manifest, measured = run.folder, run.manifest, {}
    stored = read_metrics(folder)
    scorers = score_methods(folder, unit, warn) if has_answers(folder) else {}
    on_clean = frozenset(name for name, own in run.own_figures.items() if not own.over_views)
    for label in manifest.methods:
        prefix = f"{manifest.benchmark}/{label}/"
        said = {k.removeprefix(prefix): v for k, v in stored.items() if k.startswith(prefix)}
        if label in scorers:
            metrics = scorers[label].metrics()
            measured[label] = _resampled(_without_crowds(metrics, warn), scorers[label], on_clean)
            if any(not math.isclose(v, metrics.get(k, v), abs_tol=1e-9) for k, v in said.items()):
                warn(
                    f"{folder}: {label}'s answers score otherwise than its metrics.json says, and "
                    "the tables follow the answers. `diagrade rescore` updates the file."
                )
        elif said:
            warn(
                f"{folder}: {label}'s stored answers are missing, so its figures have no intervals."
            )
            unknown = np.full(RESAMPLES, np.nan)
            draws = {k: np.append(v, unknown) for k, v in said.items() if not is_count(k)}
            counts = {k: v for k, v in said.items() if is_count(k)}
            measured[label] = Measured(draws, dict.fromkeys(draws, 0), counts, on_clean)
        else:
            warn(f"{folder}: {label} hasn't answered every question, so it is left out.")
    return measured


def _without_crowds(metrics: Metrics, warn: Callable[[str], None]) -> Metrics:
    """A field such as each row's own source would make thousands of tables."""
    fields = {name: name.partition("/")[2].partition("=")[0] for name in metrics}
    values = Counter(field for name, field in fields.items() if name.startswith("questions/"))
    for field in (field for field, count in values.items() if count > _MOST_VALUES):
        warn(f"'{field}' has over {_MOST_VALUES} values, so its slices are in metrics.csv alone.")
    return {name: v for name, v in metrics.items() if values[fields[name]] <= _MOST_VALUES}


def _resampled(metrics: Metrics, scorer: Scorer, on_clean: frozenset[str]) -> Measured:
    ratios = {name: [name] for name in metrics if not is_count(name)}
    ranges = {name: parts for field in SIZES for name, parts in _ranges(ratios, field).items()}
    found = scorer.resample(ratios | ranges)
    return Measured(
        draws={name: draws for name, (draws, _) in found.items()},
        units={name: units for name, (_, units) in found.items()},
        counts={name: value for name, value in metrics.items() if is_count(name)},
        on_clean=on_clean,
        pooled=frozenset(name.partition("/")[2] for parts in ranges.values() for name in parts),
        coverage=scorer.coverage,
    )


def _ranges(names: Collection[str], field: str) -> dict[str, list[str]]:
    """Where there are many sizes, slices such as `gcsr/nodes=7-8` that pool neighbouring ones."""
    parts = {name: name.partition(f"/{field}=") for name in names}
    sizes = {name: int(size) for name, (_, _, size) in parts.items() if size.isdecimal()}
    if len(set(sizes.values())) <= _MOST_SIZES:
        return {}
    least = min(sizes.values())
    width = math.ceil((max(sizes.values()) - least + 1) / _MOST_SIZES)
    pools = defaultdict(list)
    for name, size in sizes.items():
        first = size - (size - least) % width
        pools[f"{parts[name][0]}/{field}={first}-{first + width - 1}"].append(name)
    return pools


def why_apart(runs: Sequence[Run]) -> Iterator[str]:
    """Why runs don't all share a table."""
    effect = "They are in separate tables, which can't be compared row by row."
    yield from _differing(runs, "dataset, or in the questions taken from it", _data, effect)
    yield from _differing(runs, "protocol", _protocol, effect)


def mismatches(runs: Sequence[Run]) -> Iterator[str]:
    """Warnings that runs on the same questions aren't as comparable as they look."""
    for aspect, describe in (("resolution", _resolution), ("prompt template", _template)):
        yield from _differing(runs, aspect, describe, "That alone can change a score.")
    for run in runs:
        if changes := run.manifest.accepted_changes:
            yield f"{run.name} keeps answers from before a change: {'; '.join(changes)}."
        if count := run.manifest.questions_trained_on:
            yield f"The adapter of {run.name} was trained on {count:,} of its questions."


def _differing(
    runs: Sequence[Run], aspect: str, describe: Callable[[_Identity], str | None], effect: str
) -> Iterator[str]:
    alike = defaultdict(list)
    for run in runs:
        if (value := describe(run.manifest.identity)) is not None:
            alike[value].append(run.name)
    if len(alike) > 1:
        kinds = "; ".join(f"{value} in {', '.join(names)}" for value, names in alike.items())
        yield f"The runs differ in {aspect}: {kinds}. {effect}"


def _data(identity: _Identity) -> str:
    sample = f"{identity['limit']} questions of " if identity.get("limit") else ""
    return f"{sample}{identity['split']} (hash {identity['data']:.8})"


def _protocol(identity: _Identity) -> str:
    if not identity["views"]:
        return "no views"
    views = f"{identity['views']} views of seed {identity['views.seed']}"
    if kinds := identity.get("perturbations"):
        views += f" ({', '.join(kinds)})"
    return f"{identity['protocol']} with {views}, at most {identity['views.long_side']} px"


def _resolution(identity: _Identity) -> str | None:
    """None for a model that isn't local, whose resolution isn't known."""
    if "local.resolution" not in identity:
        return None
    side, cap = identity["local.resolution"], identity.get("local.max_pixels")
    sizes = [f"{side} px"] * bool(side) + [f"at most {cap} pixels"] * bool(cap)
    return " and ".join(sizes) or "the processor's own"


def _template(identity: _Identity) -> str:
    template = identity.get("prompt_template")
    return json.dumps(template, ensure_ascii=False) if template else "the usual one"


def short_name(model: Any) -> str:
    """Of a model as an identity has it: a name, or the description of a class."""
    if isinstance(model, str):
        return model.removeprefix(HTTP_PREFIX).rpartition("/")[2]
    return str(model["class_path"]).rpartition(".")[2]
