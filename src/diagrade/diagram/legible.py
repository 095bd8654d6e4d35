"""Drawing a flowchart so that it can be read in one way only, or not at all."""

from collections import defaultdict
from itertools import combinations

from diagrade.diagram.drawing import Direction, Drawing
from diagrade.diagram.geometry import contains, dots_along, grown, length, overlap, point_along
from diagrade.diagram.graph import Diagram
from diagrade.diagram.grid import grid_layout
from diagrade.diagram.labels import with_labels
from diagrade.diagram.layout import free_layout
from diagrade.diagram.styles import Style

_FROM_NODES = 5
_BETWEEN_LINES = 6
# Lines that leave or reach one node may begin close together.
_NEAR_END = 10


class IllegibleError(Exception):
    """The diagram has no clear drawing in this style. The message is the reason."""


def draw_legibly(diagram: Diagram, style: Style, direction: Direction) -> Drawing:
    lay_out = free_layout if style.curved else grid_layout
    drawing = lay_out(diagram, style, direction)
    # A right-angled route keeps to its lanes by construction, and may join another on purpose.
    if drawing is None or (style.curved and _lines_touch(drawing)):
        raise IllegibleError("arrows cross or touch")
    if _touches_a_node(drawing):
        raise IllegibleError("an arrow or node touches a node")
    labelled = with_labels(drawing)
    if labelled is None:
        raise IllegibleError("no room for an arrow's label")
    return labelled


def _touches_a_node(drawing: Drawing) -> bool:
    padded = {node_id: grown(box, _FROM_NODES) for node_id, box in drawing.boxes.items()}
    if any(overlap(one, other) for one, other in combinations(padded.values(), 2)):
        return True
    return any(
        contains(node.shape, padded[node.id], dot)
        for edge, route in zip(drawing.diagram.edges, drawing.routes, strict=True)
        for dot in dots_along(route.points, _FROM_NODES)
        for node in drawing.diagram.nodes
        if node.id not in (edge.source, edge.target)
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
