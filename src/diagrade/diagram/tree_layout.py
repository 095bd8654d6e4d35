"""Laying out a hierarchy: a row for each level, and each parent midway between its children."""

from collections.abc import Mapping
from dataclasses import replace

from diagrade.diagram.drawing import Direction, Drawing, Route, Tile, tile_for
from diagrade.diagram.geometry import Point, box_around
from diagrade.diagram.graph import Diagram
from diagrade.diagram.layout import onto_page
from diagrade.diagram.styles import Style

_SIBLING_GAP, _COUSIN_GAP = 14, 26
_LEVEL_GAP = {"elbow": 52, "straight": 76, "curved": 72}

Outline = list[tuple[float, float]]
"""How far a subtree reaches to each side of its root, at each of its levels."""


def tree_layout(diagram: Diagram, style: Style, vertical: bool) -> Drawing:
    """The first node is the root. Children come in the order of their edges."""
    # Leaves stand side by side going down, so they are wrapped as narrowly as a row of steps.
    wrapping: Direction = "left-right" if vertical else "top-down"
    across, along = (0, 1) if vertical else (1, 0)
    root = diagram.nodes[0].id
    depths = _depths(diagram, root)
    tiles = _evened({n.id: tile_for(n, style, wrapping) for n in diagram.nodes}, depths, vertical)
    sizes = {node_id: (tile.width, tile.height) for node_id, tile in tiles.items()}
    offsets, _ = _spread(diagram, root, {key: size[across] for key, size in sizes.items()})
    thickness = {depths[node_id]: size[along] for node_id, size in sizes.items()}
    tops = [0.0]
    for depth in range(len(thickness)):
        tops.append(tops[-1] + thickness[depth] + _LEVEL_GAP[style.tree_lines])

    def at(side: float, onward: float) -> Point:
        return (side, onward) if vertical else (onward, side)

    boxes = {
        node_id: box_around(
            at(offsets[node_id], tops[depth] + thickness[depth] / 2), *sizes[node_id]
        )
        for node_id, depth in depths.items()
    }
    routes = []
    for edge in diagram.edges:
        depth, start, end = depths[edge.source], offsets[edge.source], offsets[edge.target]
        leaves, arrives = tops[depth] + thickness[depth], tops[depth + 1]
        turn = round(leaves + (arrives - leaves) * 0.45)
        straight = style.tree_lines == "straight" or start == end
        bends = [] if straight else [at(start, turn), at(end, turn)]
        routes.append(Route((at(start, leaves), *bends, at(end, arrives)), head=style.tree_arrows))
    look = replace(style, curved=style.tree_lines == "curved")
    lines = {node_id: tile.lines for node_id, tile in tiles.items()}
    paints = {node_id: style.paint_at(depth) for node_id, depth in depths.items()}
    return onto_page(Drawing(diagram, look, boxes, lines, tuple(routes), paints))


def _depths(diagram: Diagram, node_id: str, depth: int = 0) -> dict[str, int]:
    depths = {node_id: depth}
    for edge in diagram.outgoing(node_id):
        depths |= _depths(diagram, edge.target, depth + 1)
    return depths


def _evened(tiles: dict[str, Tile], depths: Mapping[str, int], vertical: bool) -> dict[str, Tile]:
    """The boxes of a row made as high as each other, or those of a column as wide."""
    evened = {}
    for node_id, tile in tiles.items():
        level = [other for key, other in tiles.items() if depths[key] == depths[node_id]]
        height, width = max(other.height for other in level), max(other.width for other in level)
        evened[node_id] = replace(tile, height=height) if vertical else replace(tile, width=width)
    return evened


def _spread(
    diagram: Diagram, node_id: str, widths: Mapping[str, float]
) -> tuple[dict[str, float], Outline]:
    """Each node's offset from this one, with subtrees packed as Reingold and Tilford do."""
    offsets: dict[str, float] = {}
    outline: Outline = []
    places = []
    for edge in diagram.outgoing(node_id):
        below, reach = _spread(diagram, edge.target, widths)
        needed = (
            taken[1] - own[0] + (_COUSIN_GAP if level else _SIBLING_GAP)
            for level, (taken, own) in enumerate(zip(outline, reach, strict=False))
        )
        places.append(shift := max(needed, default=0))
        offsets |= {key: offset + shift for key, offset in below.items()}
        reach = [(left + shift, right + shift) for left, right in reach]
        shared = [(old[0], new[1]) for old, new in zip(outline, reach, strict=False)]
        outline = [*shared, *outline[len(shared) :], *reach[len(shared) :]]
    middle = _middle(places)
    offsets = {node_id: 0} | {key: offset - middle for key, offset in offsets.items()}
    half = widths[node_id] / 2
    return offsets, [(-half, half), *((left - middle, right - middle) for left, right in outline)]


def _middle(places: list[float]) -> float:
    """Midway, or in line with a child that is near there, which spares its line a small jog."""
    middle = round((places[0] + places[-1]) / 2) if places else 0
    return next((place for place in places if abs(place - middle) < _COUSIN_GAP), middle)
