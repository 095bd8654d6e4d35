"""Laying out a diagram and its edges' labels unambiguously, or else raising `IllegibleError`."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations, pairwise

from diagrade.diagram.drawing import Direction, Drawing, Layout
from diagrade.diagram.geometry import (
    Point,
    bounds,
    box_around,
    contains,
    corners,
    distance_to_box,
    dots_along,
    encloses,
    grown,
    length,
    overlap,
    point_along,
)
from diagrade.diagram.graph import Box, Diagram
from diagrade.diagram.grid_layout import grid_layout
from diagrade.diagram.grid_routing import Spot
from diagrade.diagram.layout import free_layout
from diagrade.diagram.styles import Style
from diagrade.diagram.text import font_for, text_size
from diagrade.diagram.tree_layout import fishbone_layout, tree_layout

_FROM_NODES = 5
_BETWEEN_LINES = 6
# Lines that leave or reach one node may begin close together.
_NEAR_END = 10

Cells = Mapping[str, Spot]

_GAP = 4
_LABEL_FROM_NODES = 3
_FROM_OTHER_EDGES = 14
_ARROWHEAD = 12
_FARTHEST_ALONG = 140


class IllegibleError(Exception):
    """The diagram has no clear drawing in this style. The message is the reason."""


def draw_legibly(
    diagram: Diagram, style: Style, layout: Layout, cells: Cells | None = None
) -> Drawing:
    """`cells` may fix the column and row of each of a flowchart's nodes."""
    style = with_font_for(diagram, style)
    match layout:
        case "fishbone":
            drawing = fishbone_layout(diagram, style)
        case "vertical" | "horizontal":
            drawing = tree_layout(diagram, style, vertical=layout == "vertical")
        case _:
            drawing = _flowchart(diagram, style, layout, cells)
    return finished(drawing)


def with_font_for(diagram: Diagram, style: Style) -> Style:
    text = "".join([*(n.label for n in diagram.nodes), *(e.label for e in diagram.edges)])
    if (font := font_for(text, style.font)) is None:
        raise IllegibleError("a character that no font has")
    if font == style.font:
        return style
    # Chinese characters need more pixels than letters do.
    return replace(style, font=font, font_size=max(style.font_size, 16))


def finished(drawing: Drawing) -> Drawing:
    """The drawing with its labels placed, if its lines are clear of its nodes."""
    if _touches_a_node(drawing):
        raise IllegibleError("an arrow or node touches a node")
    labelled = with_labels(drawing)
    if labelled is None:
        raise IllegibleError("no room for an arrow's label")
    return labelled


def _flowchart(
    diagram: Diagram, style: Style, direction: Direction, cells: Cells | None
) -> Drawing:
    if style.curved and not cells:
        if not lines_touch(free := free_layout(diagram, style, direction)):
            return free
    # A right-angled route keeps to its lanes by construction, and may join another on purpose.
    elif on_grid := grid_layout(diagram, replace(style, curved=False), direction, cells):
        return on_grid
    raise IllegibleError("arrows cross or touch")


def _touches_a_node(drawing: Drawing) -> bool:
    padded = {node_id: grown(box, _FROM_NODES) for node_id, box in drawing.boxes.items()}
    if any(overlap(one, other) for one, other in combinations(padded.values(), 2)):
        return True
    return any(
        contains(node.shape, padded[node.id], dot)
        for edge, route in zip(drawing.diagram.edges, drawing.routes, strict=True)
        for piece in pairwise(route.points)
        for span in [grown(bounds(piece), 1)]
        for node in drawing.diagram.nodes
        if node.id not in (edge.source, edge.target) and overlap(span, padded[node.id])
        for dot in dots_along(piece, _FROM_NODES)
    )


def lines_touch(drawing: Drawing) -> bool:
    """Whether two lines pass through one square, of a grid of overlapping squares."""
    visitors = defaultdict(set)
    for at, route in enumerate(drawing.routes):
        for distance in range(_NEAR_END, int(length(route.points)) - _NEAR_END // 2, 2):
            x, y = (int(value // _BETWEEN_LINES) for value in point_along(route.points, distance))
            for square in ((x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)):
                visitors[square].add(at)
    return any(len(lines) > 1 for lines in visitors.values())


def with_labels(drawing: Drawing) -> Drawing | None:
    """The drawing with its labels placed, or None if one can't be put clearly beside its line."""
    if not any(edge.label for edge in drawing.diagram.edges):
        return drawing
    style, routes = drawing.style, list(drawing.routes)
    dots = [dots_along(route.points, 4) for route in routes]
    spans = [grown(bounds(line), _FROM_OTHER_EDGES + 1) for line in dots]
    placed = [drawing.caption(node_id, side) for node_id, side in drawing.captions.items()]
    for at, edge in enumerate(drawing.diagram.edges):
        if not edge.label:
            continue
        size = text_size([edge.label], style.font, style.font_size)
        preferred = filter(None, [routes[at].label_at])
        for point in chain(preferred, label_places(routes[at].points, size)):
            box = box_around(point, *size)
            if (
                _clear_of_nodes(box, drawing)
                and (drawing.page is None or encloses(drawing.page, grown(box, _GAP + 1)))
                and not any(overlap(grown(box, _FROM_OTHER_EDGES), label) for label in placed)
                and _clear_of(box, dots[at], _GAP - 1)
                and all(
                    _clear_of(box, line, _FROM_OTHER_EDGES)
                    for other, line in enumerate(dots)
                    if other != at and overlap(box, spans[other])
                )
                and not on_a_border(grown(box, _GAP - 1), drawing)
            ):
                placed.append(box)
                routes[at] = replace(routes[at], label_at=point)
                break
        else:
            return None
    return replace(drawing, routes=tuple(routes))


def on_a_border(box: Box, drawing: Drawing) -> bool:
    """Whether a lane's or a group's outline passes through the box."""
    return any(
        overlap(box, bounds(side))
        for frame in drawing.frames
        for side in pairwise([*corners(frame.box), frame.box[:2]])
    )


def label_places(line: Sequence[Point], size: tuple[int, int]) -> Iterator[Point]:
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
    padded = grown(box, _LABEL_FROM_NODES)
    rim = [*corners(padded), corners(padded)[0]]
    return not any(
        contains(node.shape, drawing.boxes[node.id], dot)
        for node in drawing.diagram.nodes
        if overlap(padded, drawing.boxes[node.id])
        for dot in dots_along(rim, 3)
    )
