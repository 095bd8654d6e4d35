"""95% intervals from a bootstrap over images, since questions on one image aren't independent."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Term = tuple[str, float, float]
"""An image, and what one of its questions adds to a ratio's numerator and denominator."""

_RESAMPLES = 2_000


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float

    def __format__(self, style: str) -> str:
        return f"{self.value:{style}} ({self.low:{style}} to {self.high:{style}})"


def interval(terms: Iterable[Term], minus: Iterable[Term] | None = None) -> Interval:
    """A ratio of sums; or its paired difference from another, over the same images."""
    images, ratios = _resampled(terms)
    if minus is not None:
        others, subtracted = _resampled(minus)
        if others != images:
            raise ValueError("A paired difference needs the same images on both sides.")
        ratios -= subtracted
    low, high = np.percentile(ratios[1:], [2.5, 97.5])
    return Interval(float(ratios[0]), float(low), float(high))


def _resampled(terms: Iterable[Term]) -> tuple[list[str], NDArray[np.float64]]:
    """The images, and the ratio on them followed by that on each resample of them."""
    sums: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.zeros(2))
    for image, top, bottom in terms:
        sums[image] += top, bottom
    images, rng = sorted(sums), np.random.default_rng(0)
    table, count = np.array([sums[image] for image in images]), len(images)
    drawn = (table[rng.integers(count, size=count)].sum(axis=0) for _ in range(_RESAMPLES))
    tops, bottoms = np.array([table.sum(axis=0), *drawn]).T
    return images, np.divide(tops, bottoms, out=np.zeros_like(tops), where=bottoms > 0)
