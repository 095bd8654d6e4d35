"""Drawing a diagram so that it can be read in one way only, or not at all."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations, pairwise

from diagrade.diagram.drawing import Direction, Drawing, Layout
from diagrade.diagram.fishbone_layout import fishbone_layout
from diagrade.diagram.fonts import font_for
from diagrade.diagram.geometry import (
    bounds,
    contains,
    dots_along,
    grown,
    length,
    overlap,
    point_along,
)
from diagrade.diagram.graph import Diagram
from diagrade.diagram.grid import grid_layout
from diagrade.diagram.labels import with_labels
from diagrade.diagram.layout import free_layout
from diagrade.diagram.routing import Spot
from diagrade.diagram.styles import Style
from diagrade.diagram.tree_layout import tree_layout

_FROM_NODES = 5
_BETWEEN_LINES = 6
# Lines that leave or reach one node may begin close together.
_NEAR_END = 10

Cells = Mapping[str, Spot]


class IllegibleError(Exception):
    """The diagram has no clear drawing in this style. The message is the reason."""


def draw_legibly(
    diagram: Diagram, style: Style, layout: Layout, cells: Cells | None = None
) -> Drawing:
    """`cells` may fix the column and row of each of a flowchart's nodes."""
    text = "".join([*(n.label for n in diagram.nodes), *(e.label for e in diagram.edges)])
    if (font := font_for(text, style.font)) is None:
        raise IllegibleError("a character that no font has")
    if font != style.font:  # Chinese characters need more pixels than letters do.
        style = replace(style, font=font, font_size=max(style.font_size, 16))
    match layout:
        case "fishbone":
            drawing = fishbone_layout(diagram, style)
        case "vertical" | "horizontal":
            drawing = tree_layout(diagram, style, vertical=layout == "vertical")
        case _:
            drawing = _flowchart(diagram, style, layout, cells)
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
        if not _lines_touch(free := free_layout(diagram, style, direction)):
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


def _lines_touch(drawing: Drawing) -> bool:
    """Whether two lines pass through one square, of a grid of overlapping squares."""
    visitors = defaultdict(set)
    for at, route in enumerate(drawing.routes):
        for distance in range(_NEAR_END, int(length(route.points)) - _NEAR_END // 2, 2):
            x, y = (int(value // _BETWEEN_LINES) for value in point_along(route.points, distance))
            for square in ((x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)):
                visitors[square].add(at)
    return any(len(lines) > 1 for lines in visitors.values())
