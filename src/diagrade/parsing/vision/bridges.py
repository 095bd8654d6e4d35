"""Closing the gaps that labels, dashes and faint ink leave in lines."""

from collections import defaultdict
from collections.abc import Sequence

import cv2
import numpy as np

from diagrade.images.raster import Image, Mask, Points, Rect, unit_vector
from diagrade.parsing.vision.nearby import PointIndex
from diagrade.parsing.vision.strokes import Strokes
from diagrade.parsing.vision.wires import TOUCHING, Network, Wire, loose_ends

_DASH_GAP = 1.3
_STRAIGHT_DASH_GAP = 2.2
_CORNER_GAP = 0.9
_DASHED_CORNER_GAP = 1.6
_LONG_GAP = 8.0
"""In text heights. A long gap is closed only between two long wires that aim at each other."""
_BESIDE_LABEL = 0.9
_FACING_LABEL = 2.0
_SHORT_OF_LINE = 0.7
_SHORT_OF_NODE = 1.3
_FAR_SHORT_OF_NODE = 2.5
"""A long line may stop this short of its node, if no text is in the way."""
_AIM = {"dash": 0.65, "corner": 0.8, "label": 0.3, "facing": 0.9, "long": 0.985}
"""The least cosine between each end's direction and the bridge; at a corner, the two added."""


def bridged(
    strokes: Strokes, network: Network, node_distance: Image, labels: Sequence[Rect], unit: float
) -> Mask:
    """The ink, with each loose end joined to what it aims at."""
    ends = [end for end in loose_ends(network) if node_distance[end.start[::-1]] > TOUCHING]
    canvas = strokes.ink.astype(np.uint8)
    joined: set[int] = set()
    for _, one, other in sorted(_pairs(ends, strokes.owner, labels, unit)):
        if not joined & {one, other}:
            joined |= {one, other}
            cv2.line(canvas, ends[one].start, ends[other].start, [1])
    hidden = _under(labels, strokes.ink, margin=0.3 * unit)
    for at, end in enumerate(ends):
        if at not in joined and (target := _aimed_at(end, strokes, hidden, unit)) is not None:
            cv2.line(canvas, end.start, target.tolist(), [1])
    return canvas > 0


def _pairs(
    ends: Sequence[Wire], owner: Image, labels: Sequence[Rect], unit: float
) -> list[tuple[float, int, int]]:
    """The cost of each bridge that could join two ends."""
    if not ends:
        return []
    tips = np.array([end.start for end in ends])
    aims = np.array([-end.heading(unit) for end in ends])
    long = np.array([len(end) > unit for end in ends])
    dash = np.array([len(end) < 2 * unit for end in ends])
    index = PointIndex(tips)
    beside, facing = (
        _by_one_label(index, labels, r * unit) for r in (_BESIDE_LABEL, _FACING_LABEL)
    )
    pairs = []
    for one, end in enumerate(ends):
        others = np.union1d(index.near(tips[one], _LONG_GAP * unit), [one, *facing[one]])
        others = others[others < one]
        gaps = np.linalg.norm(tips[others] - tips[one], axis=1)
        ways = (tips[others] - tips[one]) / np.maximum(gaps, 1)[:, None]
        both = np.array([ways @ aims[one], -(ways * aims[others]).sum(axis=1)])
        aim = both.min(axis=0)
        round_corner = (
            gaps < np.where(dash[others] & dash[one], _DASHED_CORNER_GAP, _CORNER_GAP) * unit
        ) & (both.sum(axis=0) > _AIM["corner"])
        both_long = long[others] & long[one]
        # A label on a bend leaves two ends at right angles, and one may be far nearer the bend.
        bend = (aim > -0.1) & (both.sum(axis=0) > _AIM["corner"]) & both_long
        possible = (
            ((gaps < _DASH_GAP * unit) & (aim > _AIM["dash"]))
            | ((gaps < _STRAIGHT_DASH_GAP * unit) & (aim > _AIM["long"]))
            | round_corner
            | (np.isin(others, beside[one]) & (bend | (aim > _AIM["label"])))
            | (np.isin(others, facing[one]) & (aim > _AIM["facing"]))
            | ((gaps < _LONG_GAP * unit) & (aim > _AIM["long"]) & both_long)
        )
        costs = gaps * (1 + 4 * (1 - aim))
        for other, cost in zip(others[possible].tolist(), costs[possible].tolist(), strict=True):
            xs, ys = np.linspace(tips[one], tips[other], 20).astype(int).T
            if ends[other].start != end.end and (owner[ys, xs] < 0).all():
                pairs.append((cost, one, other))
    return pairs


def _by_one_label(tips: PointIndex, labels: Sequence[Rect], reach: float) -> dict[int, list[int]]:
    """For each end that is within reach of a label, all the ends that are."""
    fellows: dict[int, list[int]] = defaultdict(list)
    for label in labels:
        near = tips.around(label, reach).tolist()
        for one in near:
            fellows[one] += near
    return fellows


def _under(labels: Sequence[Rect], ink: Mask, margin: float) -> Mask:
    hidden = np.zeros_like(ink)
    for label in labels:
        window = label.grown(margin + 1).clipped(ink).window
        hidden[window] |= label.distance(np.moveaxis(np.mgrid[window][::-1], 0, -1)) <= margin
    return hidden


def _aimed_at(end: Wire, strokes: Strokes, under_labels: Mask, unit: float) -> Points | None:
    """The node or line just ahead of a loose end. Passing under a label uses up no distance."""
    if len(end) < 0.4 * unit:
        return None
    steps = np.arange(1, round(_LONG_GAP * unit))[:, None]
    ray = np.rint(end.points[0] - steps * unit_vector(end.heading(unit))).astype(int)
    ray = ray[((ray >= 0) & (ray < strokes.ink.shape[::-1])).all(axis=1)]
    hidden = under_labels[ray[:, 1], ray[:, 0]]
    on_ink = strokes.ink[ray[:, 1], ray[:, 0]]
    clear = np.cumsum(~on_ink) > 0  # Past the end's own ink.
    travelled = np.cumsum(clear & ~hidden)
    short_of_line = _DASH_GAP if len(end) < _DASH_GAP * unit else _SHORT_OF_LINE
    reach = np.where(np.cumsum(hidden) > 0, _FACING_LABEL, short_of_line) * unit
    far = (len(end) > 2 * unit) & (np.cumsum(hidden) == 0)
    short_of_node = np.where(far, _FAR_SHORT_OF_NODE, _SHORT_OF_NODE) * unit
    hits = (clear & on_ink & (travelled < reach)) | (
        (strokes.owner[ray[:, 1], ray[:, 0]] >= 0) & (travelled < short_of_node)
    )
    return np.asarray(ray[hits.argmax()]) if hits.any() else None
