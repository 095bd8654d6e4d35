"""Adding up metrics' terms: a method's figures, whole and in slices, and their 95% intervals.

The intervals are from a bootstrap over images, since questions on one image aren't independent.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from diagrade.data.sampling import values_of
from diagrade.evaluation.agreement import Agreement
from diagrade.evaluation.coverage import Coverage
from diagrade.evaluation.metrics import (
    COUNTS,
    PERCENTAGES,
    Costs,
    Metric,
    Metrics,
    Outcome,
    Terms,
    applies,
    is_over_views,
)
from diagrade.evaluation.predictions import VIEW_FIELDS
from diagrade.questions.example import Example
from diagrade.questions.types import Form

Unit = Literal["image", "topic"]
"""What the bootstrap resamples."""
Term = tuple[str, float, float]
"""An image, and what one of its questions adds to a ratio's numerator and denominator."""
Draws = NDArray[np.float64]
"""A figure on the data, and then on each resample. It is NaN on one that has nothing to count."""
_Totals = dict[str, list[float]]
"""Each figure's numerator, denominator and number of questions."""

QUESTION_FIELDS = (
    "level",
    "category",
    "language",
    "layout",
    "variant",
    "difficulties",
    "answerable",
    "domain",
    "subtopic",
    "skill",
    "source",
    "form",
    "answer_type",
    "nodes",
    "edges",
)
RESAMPLES = 2_000
FEW_UNITS = 10
"""With fewer, an interval may still be too narrow."""
_WEIGHTS_AT_ONCE = 500_000
# Over only some of the questions, these would be of a biased part.
_ALL_OR_NOTHING = ("vdc", "consistency", "slice_calls_per_question", "slice_seconds_per_question")
_ONLY_WITH_TOLERANCE = ("ca_strict", "prs_strict")


class Scorer:
    """Takes one method's outcomes one by one, and keeps only sums."""

    def __init__(self, metrics: Sequence[Metric], unit: Unit | None = None) -> None:
        """With a `unit` it keeps each image's or topic's sums apart, which `resample` needs."""
        self._metrics, self._view_metrics = metrics, list(filter(is_over_views, metrics))
        self._unit, self.sums = unit, Sums()
        self._images, self._calls, self._with_tolerance = set[str](), 0, set[str]()
        self._views_are_known = True
        self._matches: dict[str, str] = {}
        self.coverage = Coverage()
        self.agreement: Agreement | None = None
        """Set this if the stored terms are a judge's."""

    def add(self, outcome: Outcome, stored: Mapping[str, Terms] | None = None) -> None:
        """`stored` has the terms of a user's metrics: whole under "", and in slices of views."""
        example, stored = outcome.example, stored or {}
        terms = _terms(self._metrics, outcome, stored.get("", {}))
        slices: dict[str, Terms] = {"": {**terms, **Costs().terms(outcome)}}
        for field in QUESTION_FIELDS:
            for value in values_of(getattr(example, field, None)):
                if isinstance(value, str | int):
                    slices[f"{field}={value}"] = terms
        parts = outcome.by_view()
        for name, part in parts.items():
            slices[name] = _terms(self._view_metrics, part, stored.get(name, {}))
        unit = self._unit_of(example)
        for name, within in slices.items():
            self.sums.add(unit, within, name)
        self.coverage.add(outcome)
        if self.agreement:
            self.agreement.add(outcome.right, terms)
        self._images.add(example.image)
        self._calls += sum(row.calls for row in outcome.rows)
        self._with_tolerance.update(slices if example.tolerance else ())
        self._views_are_known &= len(outcome.rows) > 1 or bool(parts)

    def metrics(self) -> Metrics:
        """Names such as `gcsr` and `gcsr/category=flowchart`."""
        totals = self.sums.totals()
        metrics = self._figures("", totals.pop(""))
        metrics |= {"images": len(self._images), "total_calls": self._calls}
        metrics |= self.agreement.metrics() if self.agreement else {}
        for field in (*QUESTION_FIELDS, *(VIEW_FIELDS if self._views_are_known else ())):
            values = [name.partition("=")[2] for name in totals if name.startswith(f"{field}=")]
            for value in sorted(values, key=lambda text: (text.isdecimal() and len(text), text)):
                metrics |= self._figures(f"{field}={value}", totals[f"{field}={value}"])
        return metrics

    def resample(self, ratios: Mapping[str, Sequence[str]]) -> dict[str, tuple[Draws, int]]:
        """As `Sums.resample`, with percentages as `metrics` gives them."""
        found = self.sums.resample(ratios).items()
        return {name: (_scale(name) * draws, units) for name, (draws, units) in found}

    def _unit_of(self, example: Example) -> str:
        """A copy is drawn with the images that its original, an earlier row's, is matched to."""
        unit = unit_of(example, self._unit) if self._unit else ""
        if self._unit == "image" and getattr(example, "matched_set", None):
            self._matches[example.image] = unit
        return self._matches.get(unit, unit)

    def _figures(self, part: str, totals: _Totals) -> Metrics:
        questions, graphs = (int(totals.pop(name, [0])[0]) for name in ("questions", "graphs"))
        figures = {
            _full_name(name, part): _scale(name) * (top / bottom if bottom else 0.0)
            for name, (top, bottom, count) in totals.items()
            if (name not in _ONLY_WITH_TOLERANCE or part in self._with_tolerance)
            and (name not in _ALL_OR_NOTHING or count == questions)
        }
        figures[_full_name("questions", part)] = questions
        return figures | ({_full_name("graphs", part): graphs} if graphs else {})


class Sums:
    """What each unit, an image or a topic, adds to each of many ratios.

    Two with the same units draw the same resamples, so their draws subtract pair by pair.
    """

    def __init__(self) -> None:
        self.units: dict[str, int] = {}
        self._ratios: dict[tuple[str, str], int] = {}
        # A sparse matrix of ratios by units, and the sums of the latest unit, which aren't in it.
        self._places, self._sums = array("i"), array("d")
        self._unit, self._latest = 0, defaultdict[str, _Totals](dict)

    def add(self, unit: str, terms: Terms, part: str = "") -> None:
        """`part` is the slice that the terms belong to, such as `level=4`."""
        number = self.units.setdefault(unit, len(self.units))
        if number != self._unit:  # A unit's questions mostly come together, so few sums are kept.
            self._flush()
            self._unit = number
        latest = self._latest[part]
        for name, (top, bottom) in terms.items():
            total = latest.get(name) or latest.setdefault(name, [0, 0, 0])
            total[0] += top
            total[1] += bottom
            total[2] += 1

    def totals(self) -> dict[str, _Totals]:
        """Over all the units, by slice."""
        ratios, _, sums = self._matrix()
        added = np.transpose([np.bincount(ratios, column) for column in sums]).tolist()
        totals: dict[str, _Totals] = defaultdict(dict)
        for (name, part), number in self._ratios.items():
            totals[part][name] = added[number]
        return totals

    def resample(self, ratios: Mapping[str, Sequence[str]]) -> dict[str, tuple[Draws, int]]:
        """Each ratio's draws and number of units. A ratio pools the sums of the names given."""
        from scipy.sparse import csr_array

        rows, units, sums = self._matrix()
        numbers = {_full_name(*key): number for key, number in self._ratios.items()}
        members = [(at, numbers[name]) for at, each in enumerate(ratios.values()) for name in each]
        pools = csr_array(
            (np.ones(len(members)), tuple(np.transpose(members))), (len(ratios), len(numbers))
        )
        # In sorted order, so that the resamples don't depend on the order of the questions.
        ranks = np.argsort([self.units[unit] for unit in sorted(self.units)])
        where, shape = (rows, ranks[units]), (len(numbers), len(ranks))
        tops, bottoms, present = (pools @ csr_array((values, where), shape) for values in sums)
        with np.errstate(invalid="ignore"):
            draws = np.hstack([(tops @ w) / (bottoms @ w) for w in _weights(len(ranks))])
        draws[:, 0] = np.nan_to_num(draws[:, 0])
        counts = map(int, np.diff(present.indptr))
        return dict(zip(ratios, zip(draws, counts, strict=True), strict=True))

    def _matrix(self) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]]:
        """Each entry's ratio and unit, and three rows: numerators, denominators and questions."""
        self._flush()
        places = np.array(self._places).reshape(-1, 2)
        return places[:, 0], places[:, 1], np.array(self._sums).reshape(-1, 3).T

    def _flush(self) -> None:
        for part, totals in self._latest.items():
            for name, total in totals.items():
                ratio = self._ratios.setdefault((name, part), len(self._ratios))
                self._places.extend((ratio, self._unit))
                self._sums.extend(total)
        self._latest.clear()


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, draws: Draws, units: int) -> "Interval":
        """`units` is how many images or topics the figure rests on."""
        known, tail = draws[1:][~np.isnan(draws[1:])], _tail(units)
        low, high = np.quantile(known if len(known) else draws[:1], [tail, 1 - tail])
        return cls(float(draws[0]), float(low), float(high))

    def __format__(self, style: str) -> str:
        return f"{self.value:{style}} ({self.low:{style}} to {self.high:{style}})"


def interval(terms: Iterable[Term], minus: Iterable[Term] | None = None) -> Interval:
    """A ratio of sums; or its paired difference from another, over the same images."""
    images, draws = _resampled(terms)
    if minus is not None:
        others, subtracted = _resampled(minus)
        if others != images:
            raise ValueError("A paired difference needs the same images on both sides.")
        draws -= subtracted
    return Interval.of(draws, len(images))


def unit_of(example: Example, unit: Unit = "image") -> str:
    """What is resampled. RD-Bench's matched images, or an image and its copies, count as one."""
    if unit == "topic":
        return str(getattr(example, unit))
    if getattr(example, "matched_set", None):
        return str(getattr(example, "match", example.image))
    return str(getattr(example, "copy_of", None) or example.image)


def is_count(name: str) -> bool:
    """Whether a metric, perhaps of a slice, is a plain count and so has no interval."""
    return name.partition("/")[0] in COUNTS


def _terms(metrics: Sequence[Metric], outcome: Outcome, stored: Terms) -> Terms:
    terms: dict[str, tuple[float, float]] = {}
    for metric in metrics:
        if applies(metric, outcome.example):
            terms.update(metric.terms(outcome))
    counted = "graphs" if outcome.example.form is Form.GRAPH else "questions"
    return {**terms, **stored, counted: (1, 1)}


def _full_name(name: str, part: str) -> str:
    return f"{name}/{part}" if part else name


def _scale(name: str) -> int:
    return 100 if name.partition("/")[0] in PERCENTAGES else 1


def _resampled(terms: Iterable[Term]) -> tuple[set[str], Draws]:
    sums = Sums()
    for image, top, bottom in terms:
        sums.add(image, {"": (top, bottom)})
    return set(sums.units), sums.resample({"": [""]})[""][0]


@cache
def _tail(units: int) -> float:
    """The share of the resamples left out at each end: 2.5%, or less where the units are few.

    Plain percentiles cover only 92% with 15 units. These are as wide as Student's t would be.
    """
    from scipy.special import ndtr, stdtrit

    if units < 2:
        return 0.0
    return float(ndtr((units / (units - 1)) ** 0.5 * stdtrit(units - 1, 0.025)))


def _weights(units: int) -> Iterator[NDArray[np.float64]]:
    """How often each unit (a row) is in the data itself, and then in each resample (a column)."""
    yield np.ones((units, 1))
    rng, step = np.random.default_rng(0), max(1, _WEIGHTS_AT_ONCE // units)
    for start in range(0, RESAMPLES, step):
        count = min(step, RESAMPLES - start)
        cells = rng.integers(units, size=(count, units)) * count + np.arange(count)[:, None]
        times = np.bincount(cells.ravel(), minlength=units * count)
        yield times.reshape(units, count).astype(np.float64)
