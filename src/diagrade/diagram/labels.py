"""Putting each edge's label beside its own line, near the source, and clear of all else."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from diagrade.diagram.drawing import Drawing
from diagrade.diagram.fonts import text_size
from diagrade.diagram.geometry import (
    Point,
    box_around,
    contains,
    corners,
    distance_to_box,
    dots_along,
    grown,
    length,
    overlap,
    point_along,
)
from diagrade.diagram.graph import Box

_GAP = 4
_FROM_NODES = 3
_FROM_OTHER_EDGES = 14
_ARROWHEAD = 12
_FARTHEST_ALONG = 140


def with_labels(drawing: Drawing) -> Drawing | None:
    """The drawing with its labels placed, or None if one can't be put clearly beside its line."""
    if not any(edge.label for edge in drawing.diagram.edges):
        return drawing
    style, routes = drawing.style, list(drawing.routes)
    dots = [dots_along(route.points, 4) for route in routes]
    placed: list[Box] = []
    for at, edge in enumerate(drawing.diagram.edges):
        if not edge.label:
            continue
        size = text_size([edge.label], style.font, style.font_size)
        others = [dot for other, line in enumerate(dots) if other != at for dot in line]
        for point in _places(routes[at].points, size):
            box = box_around(point, *size)
            if (
                _clear_of_nodes(box, drawing)
                and not any(overlap(grown(box, _FROM_OTHER_EDGES), label) for label in placed)
                and _clear_of(box, dots[at], _GAP - 1)
                and _clear_of(box, others, _FROM_OTHER_EDGES)
            ):
                placed.append(box)
                routes[at] = replace(routes[at], label_at=point)
                break
        else:
            return None
    return replace(drawing, routes=tuple(routes))


def _places(line: Sequence[Point], size: tuple[int, int]) -> Iterator[Point]:
    """Centres at which a label all but touches the line: above or to the right of it first."""
    for distance in range(6, int(min(length(line) - _ARROWHEAD, _FARTHEST_ALONG)), 3):
        here, ahead = point_along(line, distance), point_along(line, distance + 1)
        angle = math.atan2(ahead[1] - here[1], ahead[0] - here[0])
        along_x, along_y = math.cos(angle), math.sin(angle)
        if distance < (abs(along_x) * size[0] + abs(along_y) * size[1]) / 2 + 2:
            continue
        away = (abs(along_y) * size[0] + abs(along_x) * size[1]) / 2 + _GAP + 1
        sides = [(along_y, -along_x), (-along_y, along_x)]
        for dx, dy in sorted(sides, key=lambda side: side[1] - side[0]):
            yield round(here[0] + dx * away), round(here[1] + dy * away)


def _clear_of(box: Box, dots: Sequence[Point], distance: float) -> bool:
    return all(distance_to_box(box, dot) >= distance for dot in dots)


def _clear_of_nodes(box: Box, drawing: Drawing) -> bool:
    padded = grown(box, _FROM_NODES)
    rim = [*corners(padded), corners(padded)[0]]
    return not any(
        contains(node.shape, drawing.boxes[node.id], dot)
        for node in drawing.diagram.nodes
        if overlap(padded, drawing.boxes[node.id])
        for dot in dots_along(rim, 3)
    )
