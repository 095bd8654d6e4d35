"""Which text names which line of a fishbone."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from diagrade.images.raster import Rect
from diagrade.parsing.vision.fishbone.ribs import Rib
from diagrade.parsing.vision.fishbone.segments import Segment
from diagrade.parsing.vision.text import Text

MOST_COST = 3.0
"""Costs are about the distance between a line and its name, in text heights."""
_OFF_LINE = 0.8
_ABOVE, _BELOW = 0.3, 0.8
_STUB = 0.5
"""The extra cost of a line so short that it may be an arrow's barb."""
_FAR_REACH = 16


def name_lines(
    ribs: Sequence[Rib], texts: Sequence[Text], cost: Callable[[Segment, Rect], float]
) -> dict[Rib, Text]:
    """Match lines to texts one to one, at the least cost in all."""
    if not ribs or not texts:
        return {}
    costs = np.array([[cost(rib.line, text.rect) for text in texts] for rib in ribs])
    matches = zip(*linear_sum_assignment(np.minimum(costs, MOST_COST)), strict=True)
    return {ribs[row]: texts[at] for row, at in matches if costs[row, at] < MOST_COST}


def head_cost(line: Segment, rect: Rect, unit: float) -> float:
    """The name of a bone or the spine is beyond its end, and far off if the end is hidden."""
    steps = np.arange(0, _FAR_REACH, 0.25)
    misses = rect.distance(line.at(-steps * unit)) / unit
    middle = float(abs(line.aside(rect.centre))) / max(rect.width, rect.height)
    behind = max(float(line.along(rect.centre)) / unit, 0)
    return float((1.5 * misses + 0.12 * steps).min()) + 1.5 * middle + behind


def rib_cost(line: Segment, rect: Rect, unit: float) -> float:
    """A rib's name is at its tail, or else runs along it, and then more often above than below."""
    steps = np.arange(0, MOST_COST, 0.2)
    misses = rect.distance(line.at(-steps * unit)) / unit
    cost = float((misses + _OFF_LINE * (misses > 0.1) + 0.6 * steps).min())
    if line.is_level:
        cost += 0.3 * float(abs(line.aside(rect.centre))) / unit
        left, right = sorted((line.tail[0], line.tip[0]))
        if min(right, rect.right) - max(left, rect.left) > min(rect.width, line.length) / 2:
            y = line.at(line.along(rect.centre))[1]
            beside = max(y - rect.bottom, rect.top - y, 0) / unit
            cost = min(cost, beside + (_ABOVE if y > rect.top else _BELOW))
    return cost + _STUB * (line.length < unit)


def sideways_gap(bone: Segment, rect: Rect, unit: float) -> float:
    """How far a text with no rib of its own is from a bone, on its own level."""
    level = Segment(rect.centre, rect.centre + np.array([1, 0]))
    foot = level.meeting(bone)
    if foot is None or bone.beyond(foot) > unit / 2:
        return np.inf
    gap = float(rect.distance(foot)) / unit
    # Causes usually trail their bone, away from the effect.
    return gap if (foot[0] - rect.centre[0]) * bone.way[0] > 0 else 2 * gap + 2
