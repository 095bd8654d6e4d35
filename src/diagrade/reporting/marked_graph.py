"""Drawing the graph that a model wrote, with its right and wrong edges marked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from diagrade.diagram.drawing import Direction, Route, Tile, tile_for
from diagrade.diagram.geometry import (
    Point,
    bounds,
    box_around,
    centre,
    corners,
    length,
    point_along,
)
from diagrade.diagram.graph import Diagram
from diagrade.diagram.overlap import matched
from diagrade.diagram.styles import PLAIN
from diagrade.diagram.text import text_size
from diagrade.diagram.transcript import read_transcript
from diagrade.evaluation.metrics import Outcome
from diagrade.reporting.plots import QUIET, tidy

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# By whether an edge is right. The dashes are for those who can't tell red from green.
EDGE_LOOKS: dict[bool, dict[str, Any]] = {
    True: {"color": "#14854a", "linewidth": 1.5},
    False: {"color": "#d5301f", "linewidth": 1.5, "linestyle": (0, (2.5, 1.2))},
}
_CENTRED: dict[str, Any] = {"ha": "center", "va": "center"}
_WAYS: tuple[Direction, ...] = ("top-down", "left-right")
_ACROSS = ("left-right", "horizontal", "fishbone")
_HEAD = 11  # An arrowhead's length, in a layout's units.
_BACKING = {"facecolor": "white", "linewidth": 0, "pad": 0.6}
_EDGE_TEXT = 13
_MOST_NODES, _MOST_EDGES, _LONGEST_LABEL, _LONGEST_EDGE_LABEL = 40, 80, 48, 16
_LARGEST_SCALE = 0.68  # points to a layout's unit
POINTS_PER_INCH = 72


@dataclass(frozen=True)
class _Layout:
    tiles: dict[str, Tile]
    centres: dict[str, Point]
    routes: list[Route]
    box: tuple[float, float, float, float]

    def scale(self, room: tuple[float, float]) -> float:
        return min(room[0] / self.box[2], room[1] / self.box[3], _LARGEST_SCALE)


def draw_marked(axes: "Axes", outcome: Outcome, room: tuple[float, float]) -> None:
    """The graph that was the answer to a graph row. `room` is the size of `axes`, in points."""
    from matplotlib.patches import FancyBboxPatch

    graph = read_transcript(outcome.answer)
    if not graph.nodes or len(graph.nodes) > _MOST_NODES or len(graph.edges) > _MOST_EDGES:
        said = "Too large to draw." if graph.nodes else "No graph could be read in the reply."
        axes.text(0.5, 0.5, said, ha="center", color=QUIET, transform=axes.transAxes)
        return
    across = outcome.example.layout in _ACROSS
    like, turned = (
        max((_laid_out(graph, way, wrapped) for wrapped in _WAYS), key=lambda x: x.scale(room))
        for way in (_WAYS[across], _WAYS[not across])
    )
    # It runs the way that the picture does, unless its text would then be much smaller.
    layout = like if like.scale(room) > 0.75 * turned.scale(room) else turned
    scale, (x, y) = layout.scale(room), centre(layout.box)
    axes.set_xlim(x - room[0] / scale / 2, x + room[0] / scale / 2)
    axes.set_ylim(y + room[1] / scale / 2, y - room[1] / scale / 2)
    size = PLAIN.font_size * scale
    for node, tile in layout.tiles.items():
        left, top, width, height = box_around(layout.centres[node], tile.width, tile.height)
        box = FancyBboxPatch((left, top), width, height, "round,pad=0,rounding_size=6")
        box.set(facecolor="#f1f4f9", edgecolor="#8c96a8", linewidth=0.8, clip_on=False)
        axes.add_patch(box)
        axes.text(*layout.centres[node], "\n".join(tile.lines), size=size, **_CENTRED)
    marks = matched(graph, read_transcript(outcome.example.answer), "triple")
    for edge, route, right in zip(graph.edges, layout.routes, marks, strict=True):
        if len(route.points) > 1:
            _draw_arrow(axes, route.points, EDGE_LOOKS[right] | {"linewidth": 2.2 * scale})
        if route.label_at:
            look: dict[str, Any] = {
                "size": _EDGE_TEXT * scale,
                "color": EDGE_LOOKS[right]["color"],
                "bbox": _BACKING,
            }
            x, y = route.label_at
            axes.text(x, y, _short(edge.label, _LONGEST_EDGE_LABEL), **look, **_CENTRED)


def _draw_arrow(axes: "Axes", curve: Sequence[Point], look: dict[str, Any]) -> None:
    (x, y), neck = curve[-1], point_along(curve, max(length(curve) - _HEAD, 0))
    shaft = [point for point in curve if math.dist(point, (x, y)) > _HEAD] + [neck]
    axes.plot(*zip(*shaft, strict=True), **look, clip_on=False)
    across, down = 0.45 * (y - neck[1]), 0.45 * (neck[0] - x)
    head = (x, neck[0] + across, neck[0] - across), (y, neck[1] + down, neck[1] - down)
    axes.fill(*head, color=look["color"], linewidth=0, clip_on=False)


def _laid_out(graph: Diagram, direction: Direction, wrapped: Direction) -> _Layout:
    """Tighter than a dataset's pictures. Text is wrapped as for a flow in the way `wrapped`."""
    from diagrade.diagram.layout import run_dot  # It loads Graphviz.

    style, tiles = replace(PLAIN, font=graph.font()), {}
    for node in graph.nodes:
        tile = tile_for(replace(node, label=_short(node.label)), style, wrapped)
        tiles[node.id] = replace(tile, height=tile.height - 8)
    sizes: dict[str, tuple[float, float]] = {key: (t.width, t.height) for key, t in tiles.items()}
    legs: list[tuple[str, str, dict[str, int]]] = []
    # An edge runs through a node that keeps the room for its label. No node's id has a line break.
    for at, edge in enumerate(graph.edges):
        if edge.label:
            label = _short(edge.label, _LONGEST_EDGE_LABEL)
            sizes[f"\n{at}"] = text_size([label], style.font, _EDGE_TEXT)
            legs += [(edge.source, f"\n{at}", {}), (f"\n{at}", edge.target, {})]
        else:
            legs.append((edge.source, edge.target, {"minlen": 2}))
    centres, curves = run_dot(
        {"rankdir": "TB" if direction == "top-down" else "LR", "nodesep": 0.26, "ranksep": 0.18},
        {
            key: {"width": width / POINTS_PER_INCH, "height": height / POINTS_PER_INCH}
            for key, (width, height) in sizes.items()
        },
        legs,
    )
    rest = iter(curves)
    routes = [
        Route(tuple(next(rest) + (next(rest) if edge.label else [])), centres.get(f"\n{at}"))
        for at, edge in enumerate(graph.edges)
    ]
    boxes = (box_around(centres[key], *size) for key, size in sizes.items())
    points = [point for part in (*map(corners, boxes), *curves) for point in part]
    return _Layout(tiles, centres, routes, bounds(points))


def _short(label: str, most: int = _LONGEST_LABEL) -> str:
    return tidy(label if len(label) <= most else f"{label[: most - 1]}…")
