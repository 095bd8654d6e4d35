"""Rows on the same questions, and each of their figures with its interval."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from diagrade.evaluation.metrics import BUILT_IN_NAMES, PUBLISHED
from diagrade.evaluation.scoring import FEW_UNITS, Interval, Unit
from diagrade.images.perturb import ALL_KINDS, INTENSITIES
from diagrade.reporting.entries import Entry, Pair, rival_name
from diagrade.reporting.runs import SIZES
from diagrade.reporting.tables import (
    CHAINED,
    GRAPH_SCORES,
    OVER_ALL_VIEWS,
    VARIANTS,
    scores_among,
    variants_among,
)

TWINS = ("language", "layout", "variant")
"""The fields whose values are compared with each other."""
CONTROLS = ("blind", "no_image")
"""The methods that never see the picture."""
_ORDER = (*ALL_KINDS, *INTENSITIES, *VARIANTS)


@dataclass(frozen=True)
class Figure:
    """A metric, or its paired difference from the row or slice that `minus` names."""

    benchmark: str
    questions: str
    """Only figures that have the same can be compared."""
    runs: str
    model: str
    fine_tuning: str
    method: str
    minus: str
    metric: str
    slice: str
    """Such as `category=flowchart`. It is empty for all the questions."""
    value: float
    low: float | None
    high: float | None
    deviation: float | None
    """The sample standard deviation over seeds, if there are several."""
    seeds: int
    resampled: Unit
    units: int
    """How many images or topics it rests on."""

    @property
    def has_width(self) -> bool:
        return self.low is not None and self.high is not None and self.high - self.low > 1e-9

    @property
    def frail(self) -> bool:
        """Whether a bootstrap has too little to go on, and so gives too narrow an interval."""
        return self.units < FEW_UNITS or not self.has_width


@dataclass(frozen=True)
class Group:
    """Only figures on the same questions, images and views may share a table or a plot."""

    title: str
    benchmark: str
    unit: Unit
    entries: tuple[Entry, ...]
    pairs: tuple[Pair, ...]
    number: int = 1
    """Its place among a report's groups on this benchmark."""
    has_baseline: bool = False
    """Whether the user chose its pairs."""

    @property
    def stem(self) -> str:
        """How the names of its files begin."""
        name = re.sub(r"[^A-Za-z0-9_-]", "_", self.benchmark)[:80]
        return name if self.number == 1 else f"{name}-set{self.number}"

    def present(self, *metrics: str) -> list[str]:
        return [name for name in metrics if any(name in entry for entry in self.entries)]

    @cached_property
    def scores(self) -> list[str]:
        return scores_among({name for entry in self.entries for name in entry.metrics})

    @cached_property
    def graph_scores(self) -> list[str]:
        return self.present(*GRAPH_SCORES, *PUBLISHED)

    @cached_property
    def variants(self) -> list[str]:
        return variants_among({name for entry in self.entries for name in entry.metrics})

    @property
    def own_scores(self) -> list[str]:
        """The user's own metrics."""
        return [name for name in self.scores if name not in BUILT_IN_NAMES]

    def values(self, field: str) -> list[str]:
        """A slice's values, in their natural order. Many sizes come as ranges."""
        values = {name.partition("=")[2] for name in self._slices if name.startswith(f"{field}=")}
        if field in SIZES:
            pooled = {size for entry in self.entries for size in entry.seeds[0].pooled}
            values = {value for value in values if f"{field}={value}" not in pooled}
        return sorted(values, key=_place)

    def sliced(self, metrics: Sequence[str], field: str) -> list[str]:
        """Those of these metrics that have figures in this field's slices."""
        values = self.values(field)
        return [m for m in metrics if self.present(*(f"{m}/{field}={v}" for v in values))]

    def needs_every_view(self, name: str) -> bool:
        """Whether a metric is easier for a method that answers once for all the views."""
        metric = name.partition("/")[0]
        if metric in BUILT_IN_NAMES:
            return metric in OVER_ALL_VIEWS
        seeds = (seed for entry in self.entries for seed in entry.seeds if name in seed.draws)
        return any(metric not in seed.on_clean for seed in seeds)

    def figure(self, entry: Entry, name: str, rival: Entry | None = None) -> Figure | None:
        if rival is None:
            return self._figure(entry, name)
        if name.startswith("chained_") and name.partition("/")[0] in BUILT_IN_NAMES:
            return None  # It is the same for every row.
        if entry.answers_once != rival.answers_once and self.needs_every_view(name):
            return None
        return self._figure(entry, name, (rival, name), rival_name((entry, rival)))

    def contrast(self, entry: Entry, metric: str, field: str, value: str) -> Figure | None:
        """A row's figure in one slice, minus that in the field's first."""
        first = f"{field}={self.values(field)[0]}"
        return self._figure(entry, f"{metric}/{field}={value}", (entry, f"{metric}/{first}"), first)

    def over_chained(self, entry: Entry, name: str) -> Figure | None:
        """A row's edge or triple F1, minus that of the chained labels."""
        return self._figure(entry, name, (entry, f"chained_{name}"), CHAINED)

    def sibling(self, entry: Entry, method: str) -> Entry | None:
        """The row of a built-in method with the same model and fine-tuning, at best in its run."""
        same = [
            other
            for other in self.entries
            if (other.model, other.tuning, other.built_in) == (entry.model, entry.tuning, method)
        ]
        return min(same, key=lambda other: other.runs[0] is not entry.runs[0], default=None)

    def untuned(self, entry: Entry) -> Entry | None:
        """A tuned row's method on its base model, at best with the same settings."""
        bases = [
            other
            for other in self.entries
            if entry.tuned and not other.tuned
            if (other.method, other.runs[0].model_name) == (entry.method, entry.runs[0].model_name)
        ]
        return min(bases, key=lambda other: other.model != entry.model, default=None)

    def controls_of(self, entry: Entry) -> list[Entry]:
        """The rows that show what a row owes to its fine-tuning, its method and the picture."""
        sibling = self.sibling(entry, "no_image" if entry.built_in == "vanilla" else "vanilla")
        rivals = filter(None, (self.untuned(entry), sibling))
        return [] if entry.built_in in CONTROLS else list(rivals)

    def figures(self) -> Iterator[Figure]:
        controls = ((entry, rival) for entry in self.entries for rival in self.controls_of(entry))
        pairs = dict.fromkeys((*self.pairs, *(() if self.has_baseline else controls)))
        for entry, rival in (*((entry, None) for entry in self.entries), *pairs):
            yield from filter(None, (self.figure(entry, name, rival) for name in entry.metrics))
        for entry in self.entries:
            names = (name for name in entry.metrics if name.partition("/")[0] in GRAPH_SCORES)
            yield from filter(None, (self.over_chained(entry, name) for name in names))
        for entry, field, metric in product(self.entries, TWINS, self.scores + self.graph_scores):
            values = self.values(field)[1:]
            yield from filter(None, (self.contrast(entry, metric, field, v) for v in values))

    @cached_property
    def _slices(self) -> set[str]:
        return {name.partition("/")[2] for entry in self.entries for name in entry.metrics}

    def _figure(
        self, entry: Entry, name: str, minus: tuple[Entry, str] | None = None, called: str = ""
    ) -> Figure | None:
        sides = [(entry, name), *filter(None, [minus])]
        if not all(metric in row for row, metric in sides):
            return None
        own, *subtracted = (row.draws(metric) for row, metric in sides)
        units = min(row.units(metric) for row, metric in sides)
        found, (metric, _, part) = Interval.of(own - sum(subtracted), units), name.partition("/")
        return Figure(
            benchmark=self.benchmark,
            questions=self.title,
            runs="; ".join(run.name for run in entry.runs),
            model=entry.model,
            fine_tuning=entry.tuning,
            method=entry.method,
            minus=called,
            metric=metric,
            slice=part,
            value=found.value,
            low=found.low if units else None,
            high=found.high if units else None,
            deviation=entry.deviation(name, minus),
            seeds=entry.seed_count,
            resampled=self.unit,
            units=units,
        )


def _place(value: str) -> tuple[int, int, str]:
    number = re.match(r"\d{1,9}", value)
    return (
        _ORDER.index(value) if value in _ORDER else len(_ORDER),
        int(number[0] if number else 0),
        value,
    )
