"""Rows on the same questions, and each of their figures with its interval."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from diagrade.images.perturb import INTENSITIES, KINDS
from diagrade.reporting.entries import Entry
from diagrade.reporting.headings import scores_among
from diagrade.reporting.measuring import SIZES, Unit
from diagrade.reporting.pairs import Pair, rival_name
from diagrade.scoring.intervals import Interval

FEW_UNITS = 10
_ORDER = (*KINDS, *INTENSITIES)


@dataclass(frozen=True)
class Figure:
    """A metric, or its paired difference from the row that `minus` names."""

    benchmark: str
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
    """The sample standard deviation over training seeds, if there are several."""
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

    @property
    def stem(self) -> str:
        """How the names of its files begin."""
        name = re.sub(r"[^A-Za-z0-9_-]", "_", self.benchmark)[:80]
        return name if self.number == 1 else f"{name}-set{self.number}"

    def present(self, *metrics: str) -> list[str]:
        return [name for name in metrics if any(name in entry for entry in self.entries)]

    @property
    def scores(self) -> list[str]:
        return scores_among({name for entry in self.entries for name in entry.metrics})

    def values(self, field: str) -> list[str]:
        """A slice's values, in their natural order. Many sizes come as ranges."""
        slices = (name.partition("/")[2] for entry in self.entries for name in entry.metrics)
        values = {name.partition("=")[2] for name in slices if name.startswith(f"{field}=")}
        if field in SIZES:
            values = {value for value in values if re.fullmatch(r"\d+-\d+", value)} or values
        return sorted(values, key=_place)

    def figure(self, entry: Entry, name: str, minus: Entry | None = None) -> Figure | None:
        rows = (entry, minus) if minus else (entry,)
        if not all(name in row for row in rows):
            return None
        found = Interval.of(entry.draws(name) - (minus.draws(name) if minus else 0))
        units, (metric, _, part) = min(row.units(name) for row in rows), name.partition("/")
        return Figure(
            benchmark=self.benchmark,
            runs="; ".join(setup.name for setup in entry.setups),
            model=entry.model,
            fine_tuning=entry.tuning,
            method=entry.method,
            minus=rival_name((entry, minus)) if minus else "",
            metric=metric,
            slice=part,
            value=found.value,
            low=found.low if units else None,
            high=found.high if units else None,
            deviation=None if minus else entry.deviation(name),
            seeds=len(entry.seeds),
            resampled=self.unit,
            units=units,
        )

    def figures(self) -> Iterator[Figure]:
        for entry, minus in (*((entry, None) for entry in self.entries), *self.pairs):
            yield from filter(None, (self.figure(entry, name, minus) for name in entry.metrics))


def _place(value: str) -> tuple[int, int, str]:
    number = re.match(r"\d{1,9}", value)
    return (
        _ORDER.index(value) if value in _ORDER else len(_ORDER),
        int(number[0] if number else 0),
        value,
    )
