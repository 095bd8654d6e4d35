"""Straight arrows that thinning would spoil: block arrows, and those between close nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
from scipy.ndimage import median_filter

from diagrade.images.raster import Image, Mask, Points, Rect, as_bytes, blobs, unit_vector
from diagrade.parsing.vision.heads import head_chances
from diagrade.parsing.vision.page import Page, filled
from diagrade.parsing.vision.patches import Figure
from diagrade.parsing.vision.routes import Port, Route
from diagrade.parsing.vision.strokes import Strokes
from diagrade.parsing.vision.wires import Wire

_THINNEST_SHAFT = 0.45
_WIDEST_HEAD = 8.0
_BLOCK_REACH = 4.0
"""These three are in text heights."""
_HEAD_TO_SHAFT = (1.25, 4.5)
_GOOD_BLOCK_FIT = 0.75
_BEAM = (0, -0.5, 0.5)
_WAYS = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])
"""Where an arrow points, if it points down after this many clockwise quarter turns."""

_GAPS = (0.5, 2.8)
_BESIDE = 1.3
"""In text heights: the gaps that a short arrow spans, and how far its ink reaches to each side."""
_RIDGE = 25
_SPANNED = 0.5
"""A line in a gap differs by `_RIDGE` grey levels from what is beside it, for this share of it."""
_TWO_HEADS = 0.98
_WITH_THE_FLOW = 6
"""The odds that a short arrow points down or to the right, before it is looked at."""


def straight_arrows(
    page: Page, figures: Sequence[Figure], texts: Sequence[Rect], strokes: Strokes, unit: float
) -> tuple[list[Route], Strokes]:
    """Their routes, both ways round, and the strokes without their ink."""
    labels, marks = blobs(strokes.ink)
    routes: list[Route] = []
    taken: set[int] = set()
    for mark in marks:
        if not 0.7 * unit < min(mark.rect.width, mark.rect.height) < _WIDEST_HEAD * unit:
            continue
        solid, _ = filled(labels[mark.rect.window] == mark.label)
        if ends := _block_arrow(solid, mark.rect, strokes.owner, unit):
            one, other = (int(strokes.owner[y, x]) for x, y in ends)
            routes += _routes((one, other), np.array(ends), (0.0, 1.0)) if one != other else []
            taken.add(mark.label)
    for pair, line in _short_lines(page.grey, figures, texts, strokes.owner, unit):
        place = Rect(*line.min(axis=0), *line.max(axis=0) + 1)
        own = set(labels[place.grown(0.25 * unit).window].ravel().tolist()) - {0}
        near = place.grown(_BESIDE * unit)
        rects = [marks[label - 1].rect for label in own]
        # Ink that goes further is a fork or a crossing, which only tracing can follow.
        if not own & taken and all(rect.overlap(near) == rect.area for rect in rects):
            routes += _routes(pair, line, _short_heads(page.grey, line, unit))
            taken |= own
    return routes, replace(strokes, ink=strokes.ink & ~np.isin(labels, list(taken)))


def with_routes_drawn(strokes: Strokes, routes: Sequence[Route]) -> Strokes:
    ink = strokes.ink.copy()
    for route in routes:
        ink[route.points[:, 1], route.points[:, 0]] = True
    return replace(strokes, ink=ink)


def _routes(pair: tuple[int, int], line: Points, heads: Sequence[float]) -> list[Route]:
    points = np.rint(np.linspace(line[0], line[1], np.abs(line[1] - line[0]).max() + 1)).astype(int)
    one = Port(pair[0], Wire(points), float(heads[0]), at_fork=False)
    other = Port(pair[1], Wire(points[::-1]), float(heads[1]), at_fork=False)
    return [Route(one, other, (points,), 0), Route(other, one, (points[::-1],), 0)]


def _short_heads(grey: Image, line: Points, unit: float) -> tuple[float, float]:
    """Both ends see the same head, so they share it out, unless each is sure of its own."""
    way = unit_vector(line[1] - line[0])
    back, ahead = head_chances(grey, line, [way, -way], unit)
    if min(back, ahead) > _TWO_HEADS:
        return back, ahead
    odds = _WITH_THE_FLOW * ahead * (1 - back) / (back * (1 - ahead) + 1e-9)
    either = max(back, ahead)
    return either * min(1 / (odds + 1e-9), 1), either * min(odds, 1)


def _short_lines(
    grey: Image, figures: Sequence[Figure], texts: Sequence[Rect], owner: Image, unit: float
) -> Iterator[tuple[tuple[int, int], Points]]:
    """The nodes that a short level or upright line joins, and its two ends.

    It is sought in the page, since outlines and shadows leave little of it in the strokes.
    """
    inside = np.full(grey.shape, -1, np.int16)
    for rect in texts:
        inside[rect.window] = -2
    for at, figure in enumerate(figures):
        inside[figure.rect.window][figure.interior] = at
    boxes = np.array([(f.rect.left, f.rect.top, f.rect.right, f.rect.bottom) for f in figures])
    for order in (slice(None), slice(None, None, -1)):  # Down the page, and then across it.
        planes = [plane.transpose((0, 1)[order]) for plane in (grey, inside, owner)]
        (lefts, tops), (rights, bottoms) = boxes[:, :2].T[order], boxes[:, 2:].T[order]
        starts, stops = np.maximum.outer(lefts, lefts), np.minimum.outer(rights, rights)
        gaps = tops - bottoms[:, None]
        facing = (stops - starts > unit / 2) & (gaps > _GAPS[0] * unit) & (gaps < _GAPS[1] * unit)
        for upper, lower in np.argwhere(facing).tolist():
            pair = upper, lower
            gap = Rect(starts[pair], bottoms[upper], stops[pair], tops[lower])
            view = gap.grown(1.5 * unit, 0.5 * unit).clipped(planes[0])
            for line in _lines_down([plane[view.window] for plane in planes], pair, unit):
                yield pair, (line + np.array([view.left, view.top]))[:, order]


def _lines_down(planes: Sequence[Image], pair: tuple[int, int], unit: float) -> Iterator[Points]:
    grey, inside, owner = planes
    ridge = cv2.absdiff(grey, median_filter(grey, (1, round(2.5 * unit) | 1))) > _RIDGE
    ridge = cv2.dilate(as_bytes(ridge), np.ones((1, 3), np.uint8)) > 0
    upper, lower = inside == pair[0], inside == pair[1]
    between = upper.any(axis=0) & lower.any(axis=0) & ~upper & ~lower
    between &= (upper.cumsum(axis=0) > 0) & (lower.cumsum(axis=0) == 0)
    shown = between & (inside == -1)
    shares = (ridge & shown).sum(axis=0) / np.maximum(shown.sum(axis=0), _GAPS[0] * unit)
    spanned = np.flatnonzero((shares > _SPANNED) & ~(between & (inside >= 0)).any(axis=0))
    runs = np.split(spanned, np.flatnonzero(np.diff(spanned) > 0.9 * unit) + 1)
    for run in runs if len(spanned) and len(runs) <= 2 else ():  # More are the paper's ruling.
        x = round(np.average(run, weights=shares[run] ** 4))
        if len(rows := np.flatnonzero(between[:, x])):
            outlines = [min((owner[rows, x] == at).sum(), len(rows) // 3) for at in pair]
            yield np.array([(x, rows[0] + outlines[0]), (x, rows[-1] - outlines[1])])


def _block_arrow(solid: Mask, rect: Rect, owner: Image, unit: float) -> list[Points] | None:
    """Where it meets the node behind it and the node ahead, if it is a block arrow with both."""
    fits = [_fit_pointing_down(np.rot90(solid, -turns), unit) for turns in range(4)]
    if max(fits) <= _GOOD_BLOCK_FIT:
        return None
    way = _WAYS[int(np.argmax(fits))]
    reach = (rect.width if way[0] else rect.height) / 2 + _BLOCK_REACH * unit
    tail, tip = (_node_at(owner, rect.centre, sign * way, reach, unit) for sign in (-1, 1))
    return None if tail is None or tip is None else [tail, tip]


def _fit_pointing_down(solid: Mask, unit: float) -> float:
    """How well this matches an even shaft above a triangle."""
    widths = solid.sum(axis=1)
    neck = int(widths.argmax())
    if not 0.15 * len(widths) < neck < len(widths) - 0.3 * unit:
        return 0
    shaft = float(np.median(widths[:neck]))
    flares = _HEAD_TO_SHAFT[0] * shaft < widths[neck] < _HEAD_TO_SHAFT[1] * shaft
    if shaft < _THINNEST_SHAFT * unit or not flares or widths[-1] > widths[neck] / 3:
        return 0
    ideal = np.concatenate([np.full(neck, shaft), np.linspace(widths[neck], 0, len(widths) - neck)])
    model = np.abs(np.arange(solid.shape[1]) + 0.5 - solid.shape[1] / 2) < ideal[:, None] / 2
    return float((model & solid).sum() / (model | solid).sum())


def _node_at(owner: Image, start: Points, way: Points, reach: float, unit: float) -> Points | None:
    """The first node in a narrow beam, since a single ray can slip past a diamond's tip."""
    ahead = np.repeat(np.arange(reach), len(_BEAM))
    aside = np.tile(_BEAM, len(ahead) // len(_BEAM)) * unit
    ray = (start + np.outer(ahead, way) + np.outer(aside, way[::-1])).astype(int)
    ray = ray[((ray >= 0) & (ray < owner.shape[::-1])).all(axis=1)]
    hits = owner[ray[:, 1], ray[:, 0]] >= 0
    return np.asarray(ray[hits.argmax()]) if hits.any() else None
