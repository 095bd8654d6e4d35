"""Laying out any diagram with Graphviz, whose arrows run freely."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace

import pygraphviz

from diagrade.diagram.drawing import Direction, Drawing, Route, tile_for
from diagrade.diagram.geometry import Point, between, bounds, box_around, corners, on_outline
from diagrade.diagram.graph import Diagram
from diagrade.diagram.styles import PLAIN, Style

_POINTS_PER_INCH = 72
_SAMPLES_PER_CURVE = 8
_MARGIN = 20
# Past this many edges, polishing the layout takes minutes.
_MANY_EDGES = 300
_HASTE = {"nslimit": "1", "nslimit1": "1", "mclimit": "0.1", "splines": "line"}

Attributes = Mapping[str, object]


def run_dot(
    graph: Attributes, nodes: Mapping[str, Attributes], edges: Iterable[tuple[str, str, Attributes]]
) -> tuple[dict[str, Point], list[list[Point]]]:
    """Each node's centre, and each edge's curve as points.

    Graphviz is given sizes and never text, so the fonts of this machine can't move anything.
    """
    names = {node_id: f"n{at}" for at, node_id in enumerate(nodes)}
    dot = pygraphviz.AGraph(directed=True, strict=False)
    dot.graph_attr.update({key: str(value) for key, value in graph.items()})
    dot.node_attr.update(label="", fixedsize="true", shape="box")
    dot.edge_attr.update(arrowhead="none")
    for node_id, attributes in nodes.items():
        dot.add_node(names[node_id], **attributes)
    keys = []
    for at, (source, target, attributes) in enumerate(edges):
        keys.append((names[source], names[target], f"e{at}"))
        dot.add_edge(*keys[-1], **attributes)
    dot.layout("dot")
    centres = {node_id: _point(dot.get_node(name).attr["pos"]) for node_id, name in names.items()}
    splines = [(dot.get_edge(*key).attr["pos"] or "").split() for key in keys]
    return centres, [flatten([_point(text) for text in spline]) for spline in splines]


def free_layout(
    diagram: Diagram, style: Style = PLAIN, direction: Direction = "top-down"
) -> Drawing:
    tiles = {node.id: tile_for(node, style, direction) for node in diagram.nodes}
    shapes = {node.id: node.shape for node in diagram.nodes}
    down = direction == "top-down"
    centres, curves = run_dot(
        {"rankdir": "TB" if down else "LR", "nodesep": 0.75, "ranksep": 0.55 if down else 0.6}
        | (_HASTE if len(diagram.edges) > _MANY_EDGES else {}),
        {
            node_id: {
                "width": tile.width / _POINTS_PER_INCH,
                "height": tile.height / _POINTS_PER_INCH,
                "shape": "diamond" if shapes[node_id] == "diamond" else "box",
            }
            for node_id, tile in tiles.items()
        },
        [(edge.source, edge.target, {}) for edge in diagram.edges],
    )
    boxes = {key: box_around(centres[key], tile.width, tile.height) for key, tile in tiles.items()}
    routes = []
    for edge, curve in zip(diagram.edges, curves, strict=True):
        if curve:
            # Graphviz stops at the bounding box, which a round or slanted shape doesn't fill.
            curve[0] = on_outline(shapes[edge.source], boxes[edge.source], curve[0])
            curve[-1] = on_outline(shapes[edge.target], boxes[edge.target], curve[-1])
        routes.append(Route(tuple(_without_straight_runs(curve))))
    lines = {node_id: tile.lines for node_id, tile in tiles.items()}
    return onto_page(Drawing(diagram, style, boxes, lines, tuple(routes)))


def onto_page(drawing: Drawing) -> Drawing:
    """The drawing, moved to the top left corner of the page. Labels aren't placed yet."""
    points = [corner for box in drawing.boxes.values() for corner in corners(box)]
    points += [point for route in drawing.routes for point in route.points]
    left, top, _, _ = bounds(points or [(0, 0)])
    dx, dy = round(_MARGIN - left), round(_MARGIN - top)
    boxes = {key: (x + dx, y + dy, w, h) for key, (x, y, w, h) in drawing.boxes.items()}
    routes = (
        replace(route, points=tuple((x + dx, y + dy) for x, y in route.points))
        for route in drawing.routes
    )
    frames = (replace(f, box=(f.box[0] + dx, f.box[1] + dy, *f.box[2:])) for f in drawing.frames)
    return replace(drawing, boxes=boxes, routes=tuple(routes), frames=tuple(frames))


def _point(text: str) -> Point:
    x, y = text.split(",")
    return round(float(x)), -round(float(y))


def flatten(controls: list[Point]) -> list[Point]:
    """Points along a chain of cubic Bézier curves."""
    points = controls[:1]
    for first in range(0, len(controls) - 3, 3):
        for step in range(1, _SAMPLES_PER_CURVE + 1):
            hull = controls[first : first + 4]
            while len(hull) > 1:
                share = step / _SAMPLES_PER_CURVE
                hull = [between(hull[at], hull[at + 1], share) for at in range(len(hull) - 1)]
            points.append(hull[0])
    return points


def _without_straight_runs(points: list[Point], tolerance: float = 0.6) -> list[Point]:
    """Douglas and Peucker's simplification."""
    if len(points) < 3:
        return points
    (x0, y0), (x1, y1) = points[0], points[-1]
    span = max(math.dist(points[0], points[-1]), 1e-6)
    offsets = [abs((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)) / span for x, y in points]
    if max(offsets) <= tolerance:
        return [points[0], points[-1]]
    split = offsets.index(max(offsets))
    return _without_straight_runs(points[: split + 1])[:-1] + _without_straight_runs(points[split:])
