"""A row of a report: one model, fine-tuning and method, over one or several training seeds."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from diagrade.reporting.measuring import Measured
from diagrade.reporting.setups import Setup, as_key, seed_sets, told_apart, tuning_name
from diagrade.scoring.intervals import Draws


@dataclass(frozen=True, eq=False)
class Entry:
    model: str
    tuning: str
    method: str
    setups: tuple[Setup, ...]
    seeds: tuple[Measured, ...]

    @property
    def metrics(self) -> list[str]:
        return [name for name in self.seeds[0].draws if name in self]

    def __contains__(self, metric: str) -> bool:
        return all(metric in seed.draws for seed in self.seeds)

    def draws(self, metric: str) -> Draws:
        """The mean over the seeds, on each resample."""
        mean: Draws = np.mean([seed.draws[metric] for seed in self.seeds], axis=0)
        return mean

    def deviation(self, metric: str) -> float | None:
        values = [seed.draws[metric][0] for seed in self.seeds]
        return float(np.std(values, ddof=1)) if len(values) > 1 else None

    def units(self, metric: str) -> int:
        return min(seed.units[metric] for seed in self.seeds)

    @property
    def answers_once(self) -> bool:
        """Whether it saw all the views together, as the paper protocol lets a voting method."""
        manifest = self.setups[0].manifest
        votes = manifest.methods[self.method]["votes_over_views"]
        return bool(votes) and manifest.identity["protocol"] == "paper"

    @property
    def method_in_full(self) -> str:
        """RD-MCTS's score means little without its parser, and how much the model answered."""
        parser = self.setups[0].manifest.methods[self.method].get("parser")
        if parser is None:
            return self.method
        bound = "an upper bound: " if parser == "source" else ""
        share = self.draws("from_model")[0]
        return f"{self.method} ({bound}{parser} parser, {share:.0%} from the model)"


def entries_of(
    setups: Sequence[Setup], measured: Mapping[str, Mapping[str, Measured]]
) -> list[Entry]:
    """The rows of runs that asked the same questions. `measured` is by run name and method."""
    by_method: dict[tuple[str, str], list[Setup]] = defaultdict(list)
    for setup in setups:
        for label in measured[setup.name]:
            # A seed also draws few-shot's examples.
            settings = setup.manifest.methods[label] | {"examples": None}
            by_method[label, as_key(settings)].append(setup)
    named = told_apart((None, setup.model_name, setup.model_settings) for setup in setups)
    models = {setup.name: model for setup, model in zip(setups, named, strict=True)}
    entries = [
        Entry(
            models[seeds[0].name],
            tuning_name(seeds),
            label,
            tuple(seeds),
            tuple(measured[setup.name][label] for setup in seeds),
        )
        for (label, _), members in by_method.items()
        for seeds in seed_sets(members)
    ]
    tunings = told_apart((e.model, e.tuning, e.setups[0].recipe) for e in entries)
    entries = [replace(e, tuning=tuning) for e, tuning in zip(entries, tunings, strict=True)]
    return _in_order(_named_by_run_if_alike(entries), setups)


def _named_by_run_if_alike(entries: list[Entry]) -> list[Entry]:
    counts = Counter((entry.model, entry.tuning, entry.method) for entry in entries)
    # All of a run's rows take its name, so that they are still seen to belong together.
    alike = {e.setups[0].name for e in entries if counts[e.model, e.tuning, e.method] > 1}
    return [
        replace(e, model=f"{e.model} (run {name})") if (name := e.setups[0].name) in alike else e
        for e in entries
    ]


def _in_order(entries: list[Entry], setups: Sequence[Setup]) -> list[Entry]:
    """Models as their runs were given, each untuned first, and then vanilla before the rest."""
    places = {setup.name: at for at, setup in enumerate(setups)}
    entries = sorted(entries, key=lambda entry: places[entry.setups[0].name])
    models, tunings, methods = zip(*((e.model, e.tuning, e.method) for e in entries), strict=True)
    return sorted(
        entries,
        key=lambda entry: (
            models.index(entry.model),
            entry.setups[0].adapter is not None,
            tunings.index(entry.tuning),
            entry.method != "vanilla",
            methods.index(entry.method),
        ),
    )
