"""Frames around nodes, such as lanes and clusters: solid, dashed, rounded or only a fill.

A frame is four straight sides that end at its corners. An edge that crosses a frame ends elsewhere,
and a loop of edges runs through nodes, so neither is taken for one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from diagrade.images.raster import Image, Mask, Rect, as_bytes, blobs
from diagrade.parsing.vision.page import FAINT_STEP

_SHORTEST_SIDE = 2.5
_DASH_GAP = 0.55
_ROUNDEST = 4.0
HEADER = 3.5
"""In text heights. The last two are a corner's largest radius, and a title bar's depth."""
_MOST_SIDES = 80


@dataclass(frozen=True, eq=False)
class _Side:
    """A level line; an upright one is level in the transposed page."""

    at: int
    starts: tuple[int, int]
    stops: tuple[int, int]
    """The range that each end may be in, since a text or an icon may hide it."""

    def short_of(self, place: int, slack: float) -> float | None:
        """How far it stops short of a place: 0 if it ends there, and None if it runs through."""
        if self.starts[1] + slack < place < self.stops[0] - slack:
            return None
        return max(self.starts[0] - slack - place, place - self.stops[1] - slack, 0)


def find_frames(
    steps: Image, nodes: Sequence[Rect], hiding: Sequence[Rect], unit: float
) -> list[Rect]:
    """The frames that hold any of `nodes`, the smallest first. Texts and icons are `hiding`."""
    edges, hidden = steps > FAINT_STEP // 2, np.zeros(steps.shape, bool)
    for rect in hiding:
        hidden[rect.grown(0.3 * unit).window] = True
    for rect in hiding:
        edges[rect.grown(2).window] = False
    level, upright = _sides(edges, hidden, unit), _sides(edges.T, hidden.T, unit)
    found = set(_rectangles(level, upright, unit))
    nodes = [node for node in nodes if not any(is_flush(node, rect, unit) for rect in found)]
    rects = {rect for rect in found if _is_around(rect, nodes, hiding, unit)}
    frames: list[Rect] = []
    for rect in sorted(rects, key=lambda rect: (rect.area, rect.top, rect.left)):
        shifts = [np.sort(np.abs(np.subtract(_place(rect), _place(other)))) for other in frames]
        parts = [at for at, shift in enumerate(shifts) if shift[2] < 0.6 * unit]
        if not parts:
            frames.append(rect)
        elif all(shifts[at][3] < HEADER * unit for at in parts):
            frames[parts[0]] = rect  # The same frame with its title bar, and not a pair of lanes.
    return [rect for rect in frames if not _is_union(rect, frames, unit)]


def holds(frame: Rect, inner: Rect) -> bool:
    return inner.area < frame.area and frame.overlap(inner) > 0.85 * inner.area


def is_flush(box: Rect, frame: Rect, unit: float) -> bool:
    """Whether a box runs along two of a frame's sides, as a title bar does and no node would."""
    gaps = np.abs(np.subtract(_place(box), _place(frame)))
    return frame.area > 3 * box.area and frame.overlap(box) > 0 and (gaps < 0.4 * unit).sum() > 1


def _is_around(rect: Rect, nodes: Sequence[Rect], hiding: Sequence[Rect], unit: float) -> bool:
    """Whether it holds a node, and is no node's outline, in whole or in part."""
    inner, outer = rect.grown(-0.2 * unit), rect.grown(0.3 * unit)
    if any(box.overlap(outer) and box.overlap(inner) < box.area for box in {*nodes} - {*hiding}):
        return False
    held = (node for node in nodes if holds(rect, node))
    return any(rect.overlap(node.grown(2 * unit, 0.6 * unit)) < rect.area for node in held)


def _place(rect: Rect) -> tuple[int, int, int, int]:
    return rect.left, rect.top, rect.right, rect.bottom


def _is_union(rect: Rect, frames: Sequence[Rect], unit: float) -> bool:
    """Whether it only runs along the sides of lanes, as a pool does."""
    shifts = (np.abs(np.subtract(_place(rect), _place(f))) for f in frames if holds(rect, f))
    return any((shift < 0.6 * unit).sum() >= 2 for shift in shifts)


def _sides(edges: Mask, hidden: Mask, unit: float) -> list[_Side]:
    gap, length = (np.ones((1, round(size * unit) | 1), np.uint8) for size in (_DASH_GAP, 1.5))
    closed = cv2.morphologyEx(as_bytes(edges), cv2.MORPH_CLOSE, gap)
    runs = cv2.morphologyEx(closed, cv2.MORPH_OPEN, length) > 0
    labels, found = blobs(runs)
    sides: list[_Side] = []
    for run in sorted(found, key=lambda run: -run.rect.width):
        if run.rect.width < _SHORTEST_SIDE * unit or len(sides) == _MOST_SIDES:
            break
        widths = (labels[run.rect.window] == run.label).sum(axis=1)
        at = run.rect.top + round(np.flatnonzero(widths > 0.9 * widths.max()).mean())
        middle = run.rect.centre[0]
        if any(abs(s.at - at) < 4 and s.starts[0] < middle < s.stops[1] for s in sides):
            continue
        stops = np.flatnonzero(~(runs[at] | hidden[at] | (closed[at] > 0)))
        start = int(stops[stops < middle].max(initial=-1)) + 1
        stop = int(stops[stops > middle].min(initial=edges.shape[1]))
        if len(shown := np.flatnonzero(runs[at, start:stop]) + start) > (stop - start) / 3:
            sides.append(_Side(at, (start, int(shown[0])), (int(shown[-1]), stop)))
    return sides


def _rectangles(level: Sequence[_Side], upright: Sequence[_Side], unit: float) -> Iterator[Rect]:
    gaps = {
        (one, other): (one.short_of(other.at, 0.4 * unit), other.short_of(one.at, 0.4 * unit))
        for one in level
        for other in upright
    }
    square = [pair for pair, gap in gaps.items() if gap == (0, 0)]
    squared_at = {
        side: [sum(s.at for s in p) - side.at for p in square if side in p]
        for side in (*level, *upright)
    }

    def is_corner(one: _Side, other: _Side) -> bool:
        across, down = gaps[one, other]
        if across is None or down is None or across == down == 0:
            return 0 in (across, down)
        # An end that turns a square corner doesn't also curve away into a frame around its own.
        ends = ((one, other.at), (other, one.at))
        is_free = all(
            abs(at - to) > _ROUNDEST * unit for side, to in ends for at in squared_at[side]
        )
        return is_free and max(across, down) < _ROUNDEST * unit and abs(across - down) < unit

    corners = {side: {other for other in upright if is_corner(side, other)} for side in level}
    for top, bottom in combinations(sorted(level, key=lambda side: side.at), 2):
        shared = sorted(corners[top] & corners[bottom], key=lambda side: side.at)
        for left, right in combinations(shared, 2):
            rect = Rect(left.at, top.at, right.at, bottom.at)
            x, y = rect.centre
            spans = [s.starts[0] < x < s.stops[1] for s in (top, bottom)]
            if all(spans) and all(s.starts[0] < y < s.stops[1] for s in (left, right)):
                yield rect


def without_frames(ink: Mask, frames: Sequence[Rect], unit: float) -> Mask:
    """A line that crosses a frame is kept whole."""
    if not frames:
        return ink
    reach = round(2 + 0.1 * unit)
    bare = ink.copy()
    for frame in frames:
        for source, canvas, rows, span in (
            (ink, bare, (frame.top, frame.bottom), slice(frame.left - reach, frame.right + reach)),
            (
                ink.T,
                bare.T,
                (frame.left, frame.right),
                slice(frame.top - reach, frame.bottom + reach),
            ),
        ):
            for row in (row for row in rows if reach < row < len(source) - reach - 1):
                crosses = source[row - reach - 1, span] & source[row + reach + 1, span]
                canvas[row - reach : row + reach + 1, span] &= crosses
    # What is left of a rounded corner lies wholly in that corner.
    labels, marks = blobs(bare)
    radius = round((_ROUNDEST + 1) * unit)
    for frame in frames:
        for x in (frame.left, frame.right - radius):
            for y in (frame.top, frame.bottom - radius):
                corner = Rect.sized(x, y, radius, radius).grown(reach)
                for mark in (m for m in marks if m.rect.overlap(corner) == m.rect.area):
                    if mark.rect.overlap(frame.grown(-0.5 * radius)) == 0:
                        bare[mark.rect.window] &= labels[mark.rect.window] != mark.label
    return bare
