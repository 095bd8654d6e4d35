"""The routes that a new arrow could take between nodes that are already placed."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, pairwise, product

import cv2
import numpy as np
from numpy.typing import NDArray

from diagrade.diagram.drawing import Drawing
from diagrade.diagram.geometry import (
    Point,
    box_around,
    centre,
    corners,
    gap_to_path,
    grown,
    length,
    on_outline,
)
from diagrade.diagram.graph import Box, Node
from diagrade.diagram.layout import flatten
from diagrade.diagram.legible import label_places

Line = tuple[Point, ...]
Dots = NDArray[np.float64]

_FROM_NODES, _FROM_RIM, _LABEL_MARGIN = 10, 4, 3
_NEAR_END = 18
_SHORT_LINE, _BESIDE_HEAD = 38, 7
_LANES = (22, 15, 11)
"""How far from a node a line may run along it, the best first."""
_SHORTEST_LEG, _LONGEST_GAP = 11, 290
_BOWS = (0, 40, -40, 80, -80)
"""The angles, in degrees, between a curve's ends and its chord."""


def dots_on(line: Sequence[Point], spacing: float = 6, skip: float = 0) -> Dots:
    """Evenly spaced points of a line, without `skip` pixels at each end."""
    walked = np.cumsum([0, *(math.dist(*piece) for piece in pairwise(line))])
    steps = np.append(np.arange(skip, walked[-1] - skip, spacing), walked[-1] - skip)
    return np.array([np.interp(steps, walked, axis) for axis in zip(*line, strict=True)]).T


class Room:
    """The space that a drawing's nodes leave free on its page, as masks of pixels."""

    def __init__(self, drawing: Drawing, page: Box) -> None:
        self._drawing, self._page = drawing, page
        self._size = int(page[3]), int(page[2])
        self._no_lines, self._no_labels = self._taken(_FROM_NODES), self._taken(_LABEL_MARGIN)
        self._ports = {
            (node.id, axis, way): self._leaving(node, math.pi / 2 * (axis + 1 - way))
            for node, axis, way in product(drawing.diagram.nodes, (0, 1), (1, -1))
        }

    def routes(self) -> Iterator[tuple[Node, Node, Line]]:
        """Clear lines between near neighbours, in the style's manner, each in one direction."""
        boxes = self._drawing.boxes
        shapes = self._curves if self._drawing.style.curved else self._elbows
        for one, other in combinations(self._drawing.diagram.nodes, 2):
            a, b = boxes[one.id], boxes[other.id]
            gaps = (max(a[i] - b[i] - b[i + 2], b[i] - a[i] - a[i + 2], 0) for i in (0, 1))
            if math.hypot(*gaps) <= _LONGEST_GAP:
                yield from ((one, other, line) for line in shapes(one, other))

    def label_box(self, line: Line, size: tuple[int, int]) -> Box | None:
        """The first place beside the line where a label is clear of the nodes."""
        # On a short arrow the label stands beside the head, and must not crowd it.
        extra = 2 * _BESIDE_HEAD * (length(line) < _SHORT_LINE)
        for point in label_places(line, (size[0] + extra, size[1])):
            box = box_around(point, *size)
            left, top = int(box[0] - self._page[0]), int(box[1] - self._page[1])
            right, bottom = left + size[0] + 1, top + size[1] + 1
            covered = self._no_labels[max(top, 0) : bottom, max(left, 0) : right]
            if covered.size and not covered.any() and gap_to_path(box, line) >= _LABEL_MARGIN:
                return box
        return None

    def pixels(self, dots: Dots) -> NDArray[np.intp]:
        """The dots' indices in a flattened mask. Those off the page fall on its rim."""
        x, y = (dots - self._page[:2]).astype(np.intp).T
        return np.asarray(np.ravel_multi_index((y, x), self._size, mode="clip"))

    def around(self, lines: Sequence[Sequence[Point]], reach: int) -> NDArray[np.uint8]:
        mask = np.zeros(self._size, np.uint8)
        cv2.polylines(mask, [self._on_mask(line) for line in lines], False, 1, 2 * reach)
        return mask

    def _on_mask(self, line: Sequence[Point]) -> NDArray[np.int32]:
        return np.asarray(np.array(line) - self._page[:2], np.int32)

    def _taken(self, reach: int) -> NDArray[np.uint8]:
        outlines = []
        for node in self._drawing.diagram.nodes:
            points = corners(self._drawing.boxes[node.id])
            if node.shape == "diamond":
                sides = pairwise([*points, points[0]])
                points = [((x0 + x1) / 2, (y0 + y1) / 2) for (x0, y0), (x1, y1) in sides]
            outlines.append([*points, points[0]])
        inside = corners(grown(self._page, -_FROM_RIM))
        free = np.zeros(self._size, np.uint8)
        cv2.fillPoly(free, [self._on_mask(outline) for outline in (inside, *outlines)], 1)
        return np.asarray(self.around(outlines, reach) | (1 - free))

    def _is_clear(self, line: Line) -> bool:
        return not self._no_lines.take(self.pixels(dots_on(line, skip=_NEAR_END))).any()

    def _leaving(self, node: Node, angle: float) -> Point:
        box = self._drawing.boxes[node.id]
        x, y = centre(box)
        return on_outline(node.shape, box, (x + math.cos(angle), y + math.sin(angle)))

    def _curves(self, one: Node, other: Node) -> Iterator[Line]:
        (x0, y0), (x1, y1) = (centre(self._drawing.boxes[node.id]) for node in (one, other))
        chord = math.atan2(y1 - y0, x1 - x0)
        for bow in map(math.radians, _BOWS):
            angles = chord + bow, chord + math.pi - bow
            start, end = self._leaving(one, angles[0]), self._leaving(other, angles[1])
            pull = 0.4 * math.dist(start, end)
            controls = [
                (x + pull * math.cos(angle), y + pull * math.sin(angle))
                for (x, y), angle in zip((start, end), angles, strict=True)
            ]
            line = tuple(flatten([start, *controls, end])) if bow else (start, end)
            if self._is_clear(line):
                yield line

    def _elbows(self, one: Node, other: Node) -> Iterator[Line]:
        """From the middle of a side to the middle of a side, with two bends at most."""
        for axis, out, back in product((0, 1), (1, -1), (1, -1)):
            across, start = 1 - axis, self._ports[one.id, axis, out]
            end = self._ports[other.id, across, back]
            legs = (end[axis] - start[axis]) * out, (start[across] - end[across]) * back
            line = start, _moved(start, axis, end[axis]), end
            if min(legs) >= _SHORTEST_LEG and self._is_clear(line):
                yield line

            end = self._ports[other.id, axis, back]
            lanes = [
                lane
                for lane in self._lanes(axis, start[axis], end[axis], out, back)
                if min((lane - start[axis]) * out, (lane - end[axis]) * back) >= _SHORTEST_LEG
            ]
            lines: list[Line] = []
            if abs(start[across] - end[across]) >= _NEAR_END:
                lines = [(start, _moved(start, axis, x), _moved(end, axis, x), end) for x in lanes]
            elif start[across] == end[across] and out != back and lanes:
                lines = [(start, end)]
            yield from islice(filter(self._is_clear, lines), 1 + (out == back))

    def _lanes(self, axis: int, start: float, end: float, out: int, back: int) -> list[float]:
        """Where the middle leg may run: between ends that face each other, or past them both."""
        if out != back:
            return [(start + end) // 2, start + out * _LANES[0], end + back * _LANES[0]]
        farthest = max(start * out, end * out)
        boxes = self._drawing.boxes.values()
        sides = {(box[axis] + box[axis + 2] * (out > 0)) * out for box in boxes}
        beyond = sorted(side for side in sides if side >= farthest)[:4]
        rim = (self._page[axis] + self._page[axis + 2] * (out > 0)) * out - _FROM_RIM
        lanes = (
            next((side + gap for gap in _LANES if side + gap < rim), rim - 1) for side in beyond
        )
        return [lane * out for lane in dict.fromkeys(lanes)]


def _moved(point: Point, axis: int, to: float) -> Point:
    return (point[0], to) if axis else (to, point[1])
