"""A report's rows, their names, and which rows are compared with which.

A row is one model, fine-tuning and method, over one or several seeds.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np

from diagrade.evaluation.scoring import Draws
from diagrade.reporting.runs import Measured, Run, as_key
from diagrade.reporting.seeds import seed_sets, seeds_name
from diagrade.reporting.tables import method_name

_LONGEST_SHOWN = 20


@dataclass(frozen=True, eq=False)
class Entry:
    """Within a group, the names of two different models or fine-tunings are never equal."""

    model: str
    tuning: str
    method: str
    runs: tuple[Run, ...]
    seeds: tuple[Measured, ...]
    repeat: str = ""
    """Its run's name, if another row is the same in all else."""

    @property
    def tuned(self) -> bool:
        return self.runs[0].adapter is not None

    @property
    def metrics(self) -> list[str]:
        return [name for name in self.seeds[0].draws if name in self]

    def __contains__(self, metric: str) -> bool:
        return all(metric in seed.draws for seed in self.seeds)

    def draws(self, metric: str) -> Draws:
        """The mean over the seeds, on each resample."""
        by_seed = [[seed.draws[metric] for seed in each] for each in self._by_seed.values()]
        mean: Draws = np.mean([np.mean(each, axis=0) for each in by_seed], axis=0)
        return mean

    def deviation(self, metric: str, minus: "tuple[Entry, str] | None" = None) -> float | None:
        """Over the seeds. A difference is taken seed by seed if both have the same seeds."""
        values = self._values(metric)
        if minus:
            rival, theirs = minus[0], minus[0]._values(minus[1])
            if theirs.keys() != values.keys():
                both = (self.deviation(metric), rival.deviation(minus[1]))
                return None if both == (None, None) else math.hypot(*(d or 0 for d in both))
            values = {seed: value - theirs[seed] for seed, value in values.items()}
        return float(np.std(list(values.values()), ddof=1)) if len(values) > 1 else None

    @property
    def seed_count(self) -> int:
        return len(self._by_seed)

    @property
    def built_in(self) -> str | None:
        """The built-in method that it is a variant of."""
        return self.runs[0].manifest.built_in(self.method)

    def units(self, metric: str) -> int:
        return min(seed.units[metric] for seed in self.seeds)

    @property
    def answers_once(self) -> bool:
        """Whether it gave one answer for an image and all its views."""
        manifest = self.runs[0].manifest
        return manifest.answers_once(self.method) and manifest.identity["views"] > 0

    @property
    def method_in_short(self) -> str:
        name = f"{self.method} (run {self.repeat})" if self.repeat else self.method
        # A fine-tuning's name counts the seeds of its training.
        own_seeds = self.seed_count > 1 and not self._several_adapters
        return f"{name}, {self.seed_count} seeds" if own_seeds else name

    @property
    def method_in_full(self) -> str:
        share = self.draws("from_model")[0] if "from_model" in self else None
        return method_name(self.method_in_short, self.settings, share)

    @property
    def settings(self) -> dict[str, Any]:
        return self.runs[0].manifest.methods[self.method]

    @property
    def _several_adapters(self) -> bool:
        return len({run.adapter for run in self.runs}) > 1

    @cached_property
    def _by_seed(self) -> dict[Hashable, list[Measured]]:
        """Among several adapters, each counts once, however often it was evaluated."""
        found: dict[Hashable, list[Measured]] = defaultdict(list)
        for run, seed in zip(self.runs, self.seeds, strict=True):
            own = None if self._several_adapters else run.manifest.identity.get("seed")
            found[run.adapter, own].append(seed)
        return found

    def _values(self, metric: str) -> dict[Hashable, float]:
        by_seed = self._by_seed.items()
        return {key: fmean(seed.draws[metric][0] for seed in each) for key, each in by_seed}


@dataclass(frozen=True)
class _Named:
    """A model or a fine-tuning, whose name another may share."""

    name: str
    identity: Hashable
    """Equal for the same thing."""
    settings: Mapping[str, Any]
    run: str
    scope: Hashable = None
    """Things in different scopes may share a name."""


def entries_of(runs: Sequence[Run], measured: Mapping[str, Mapping[str, Measured]]) -> list[Entry]:
    """The rows of runs that asked the same questions. `measured` is by run name and method."""
    by_method: dict[tuple[str, str], list[Run]] = defaultdict(list)
    for run in runs:
        for label in measured[run.name]:
            # A seed also draws few-shot's examples.
            settings = run.manifest.methods[label] | {"examples": None}
            by_method[label, as_key([settings, run.code_of(label)])].append(run)
    named = _distinct_names(
        [_Named(r.model_name, as_key(r.model_settings), r.model_settings, r.name) for r in runs]
    )
    models = {run.name: model for run, model in zip(runs, named, strict=True)}
    entries = [
        Entry(
            models[seeds[0].name],
            seeds_name(list({run.adapter: run.trained.name for run in seeds}.values())),
            label,
            tuple(seeds),
            tuple(measured[run.name][label] for run in seeds),
        )
        for (label, _), members in by_method.items()
        for seeds in seed_sets(members)
    ]
    tunings = _distinct_names([_tuning(entry) for entry in entries])
    entries = [replace(e, tuning=tuning) for e, tuning in zip(entries, tunings, strict=True)]
    return _in_order(_with_repeats(entries), runs)


def _tuning(entry: Entry) -> _Named:
    first, adapters = entry.runs[0], frozenset(run.adapter for run in entry.runs)
    return _Named(entry.tuning, adapters, first.recipe, first.name, scope=entry.model)


def _with_repeats(entries: list[Entry]) -> list[Entry]:
    rows = [(entry.model, entry.tuning, entry.method) for entry in entries]
    return [
        replace(entry, repeat=entry.runs[0].name) if rows.count(row) > 1 else entry
        for entry, row in zip(entries, rows, strict=True)
    ]


def _in_order(entries: list[Entry], runs: Sequence[Run]) -> list[Entry]:
    """Models as their runs were given, each untuned first, and then vanilla before the rest."""
    places = {run.name: at for at, run in enumerate(runs)}
    entries = sorted(entries, key=lambda entry: places[entry.runs[0].name])
    models, tunings, methods = zip(*((e.model, e.tuning, e.method) for e in entries), strict=True)
    return sorted(
        entries,
        key=lambda entry: (
            models.index(entry.model),
            entry.tuned,
            tunings.index(entry.tuning),
            entry.method != "vanilla",
            methods.index(entry.method),
        ),
    )


Pair = tuple[Entry, Entry]
"""A row, and the one that is subtracted from it."""


def natural_pairs(entries: Sequence[Entry]) -> list[Pair]:
    """Each method with vanilla, each fine-tuning with its base, any other with an earlier row."""
    pairs = []
    for entry in entries[1:]:
        kin = [other for other in entries if other.model == entry.model and other is not entry]
        # A repeated vanilla is compared with the first, and a method with its own run's.
        kin.sort(key=lambda other: other.runs[0] is not entry.runs[0])
        plain = [o for o in kin if o.tuning == entry.tuning and o.method == "vanilla"]
        bases = [o for o in kin if o.method == entry.method and entry.tuned and not o.tuned]
        rivals = [*plain[: entry.method != "vanilla"], *bases[:1]]
        pairs += [(entry, other) for other in rivals or [_nearest_before(entry, entries)]]
    return pairs


def _nearest_before(entry: Entry, entries: Sequence[Entry]) -> Entry:
    """The first of the earlier rows that have most in common with it."""
    return max(
        entries[: entries.index(entry)],
        key=lambda other: (
            other.method == entry.method,
            other.runs[0].model_name == entry.runs[0].model_name,
            (other.model, other.tuning) == (entry.model, entry.tuning),
        ),
    )


def pairs_against(entries: Sequence[Entry], baseline: str) -> list[Pair] | None:
    """Each row with the first that `baseline` names. None if it names none of them."""
    base = next((entry for entry in entries if baseline in names_of(entry)), None)
    return [(entry, base) for entry in entries if entry is not base] if base else None


def names_of(entry: Entry) -> list[str]:
    """What --baseline may call a row: its method, its run, or RUN:METHOD."""
    names = [name for run in entry.runs for name in (run.name, str(run.folder))]
    return [entry.method, *names, *(f"{name}:{entry.method}" for name in names)]


def rival_name(pair: Pair) -> str:
    """What the second row has that the first hasn't."""
    entry, rival = pair
    tuning = rival.tuning if rival.tuned else "untuned"
    parts = (
        (rival.model, entry.model != rival.model),
        (tuning, entry.tuning != rival.tuning),
        (rival.method_in_short, entry.method != rival.method or rival.repeat),
    )
    return ", ".join(name for name, differs in parts if differs)


def _distinct_names(things: Sequence[_Named]) -> list[str]:
    """Each name, with the settings in which it differs from its namesakes, or else with its run."""
    names = [_with_settings(thing, things) for thing in things]
    first_runs: dict[Hashable, dict[Hashable, str]] = {}
    for thing, name in zip(things, names, strict=True):
        first_runs.setdefault((thing.scope, name), {}).setdefault(thing.identity, thing.run)
    return [
        f"{name} (run {runs[thing.identity]})"
        if len(runs := first_runs[thing.scope, name]) > 1
        else name
        for thing, name in zip(things, names, strict=True)
    ]


def _with_settings(thing: _Named, things: Sequence[_Named]) -> str:
    namesakes = [
        other for other in things if (other.scope, other.name) == (thing.scope, thing.name)
    ]
    differing = [
        f"{key.rpartition('.')[2]} {value}"
        for key, value in thing.settings.items()
        if any(other.settings.get(key) != value for other in namesakes)
        and len(str(value)) <= _LONGEST_SHOWN
    ]
    return f"{thing.name} ({', '.join(differing)})" if differing else thing.name
