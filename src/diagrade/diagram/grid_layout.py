"""Laying out a flowchart as people do by hand: nodes on a grid, arrows at right angles.

Arrows are routed on a lattice. Nodes sit on every third line, which leaves two tracks between them,
or on every fourth where the border of a lane or a group runs between those two.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import networkx as nx

from diagrade.diagram.drawing import (
    HEADER,
    Direction,
    Drawing,
    Frame,
    Route,
    Tile,
    captioned_tiles,
    tile_for,
)
from diagrade.diagram.geometry import Point, bounds, box_around, on_outline
from diagrade.diagram.graph import Diagram, Edge
from diagrade.diagram.grid_routing import Lattice, Spot, Track, junctions, route_all, turns
from diagrade.diagram.layout import onto_page, run_dot
from diagrade.diagram.styles import Style
from diagrade.diagram.text import text_size

_NODE_GAP, _LANE_GAP, _LABEL_ROOM = 30, 22, 22
Need = tuple[int, int, float]
"""Two lines of the lattice, and how far apart they must be."""


@dataclass(frozen=True)
class Habits:
    """What a person may do that a tidy drawing doesn't."""

    crossings: bool = False
    lanes: bool = False
    """Whether the diagram's groups are lanes, which all run the whole length of the flow."""
    captioned: Collection[str] = ()
    """The decisions and terminals that are small markers, with room for their text beside them."""


TIDY = Habits()


def grid_layout(
    diagram: Diagram,
    style: Style,
    direction: Direction,
    cells: Mapping[str, Spot] | None = None,
    habits: Habits = TIDY,
) -> Drawing | None:
    """None if some arrow finds no way. The first node is the start.

    `cells` gives each node's column and row, with the flow going down. Without it, Graphviz does.
    The cells of each of the diagram's groups must lie in a rectangle of their own.
    """
    pitch = 4 if diagram.groups else 3
    spots = {key: (x * pitch, y * pitch) for key, (x, y) in (cells or cells_of(diagram)).items()}
    borders = [_border(group.members, spots, habits.lanes) for group in diagram.groups]
    walls = {spot for border in borders for spot in border if spot[1] == border[0][1]}
    tracks = route_all(Lattice(spots, habits.crossings, borders, walls), diagram.edges)
    if tracks is None:
        return None
    if direction == "left-right":
        spots = {node_id: (y, x) for node_id, (x, y) in spots.items()}
        tracks, borders = ([tuple((y, x) for x, y in t) for t in ts] for ts in (tracks, borders))
    tiles = _with_equal_widths(
        {node.id: tile_for(node, style, direction) for node in diagram.nodes}, spots, diagram
    )
    rooms = dict(tiles)
    for node_id in habits.captioned:
        tiles[node_id], rooms[node_id] = captioned_tiles(diagram.node(node_id), style, direction)
    xs, ys = (
        _positions(axis, spots, [*tracks, *borders], rooms, diagram.edges, style) for axis in (0, 1)
    )
    boxes = {
        node_id: box_around((xs[x], ys[y]), tiles[node_id].width, tiles[node_id].height)
        for node_id, (x, y) in spots.items()
    }
    routes = []
    for edge, track in zip(diagram.edges, tracks, strict=True):
        points: list[Point] = [(xs[x], ys[y]) for x, y in turns(track)]
        for end, beside, node_id in ((0, 1, edge.source), (-1, -2, edge.target)):
            points[end] = on_outline(diagram.node(node_id).shape, boxes[node_id], points[beside])
        routes.append(Route(tuple(points)))
    frames = []
    dx, dy = (0, HEADER) if direction == "top-down" else (HEADER, 0)
    for group, border in zip(diagram.groups, borders, strict=True):
        left, top, width, height = bounds([(xs[x], ys[y]) for x, y in turns(border)])
        box = left - dx, top - dy, width + dx, height + dy
        frames.append(Frame(group.label, box, direction, habits.lanes))
    lines = {node_id: tile.lines for node_id, tile in tiles.items()}
    return onto_page(Drawing(diagram, style, boxes, lines, tuple(routes), frames=tuple(frames)))


def _border(members: Collection[str], spots: Mapping[str, Spot], is_lane: bool) -> Track:
    """Once round the members, from the corner at which the flow begins, in the first row."""
    xs = [spots[member][0] for member in members]
    left, right = min(xs) - 2, max(xs) + 2
    top, bottom = -2, max(spots[node][1] for node in (spots if is_lane else members)) + 2
    return (
        *((x, top) for x in range(left, right)),
        *((right, y) for y in range(top, bottom)),
        *((x, bottom) for x in range(right, left, -1)),
        *((left, y) for y in range(bottom, top - 1, -1)),
    )


def cells_of(diagram: Diagram) -> dict[str, Spot]:
    """Graphviz's order of the nodes, snapped to a grid, with the main line straight."""
    graph = nx.DiGraph([(edge.source, edge.target) for edge in diagram.edges])
    start = diagram.nodes[0].id
    forward: nx.DiGraph[str] = nx.DiGraph()
    forward.add_nodes_from(graph)
    for source, target in nx.edge_dfs(graph, start):
        if not nx.has_path(forward, target, source):
            forward.add_edge(source, target)
    main = nx.dag_longest_path(forward)
    edges = []
    branched = set()
    for source, target in forward.edges:
        if source in main and target not in main and forward.in_degree(target) == 1:
            # A side branch begins level with its decision, which saves a row. Graphviz draws a
            # level edge from left to right, so a second branch is reversed to take the other side.
            left, right = (target, source) if source in branched else (source, target)
            edges.append((left, right, {"minlen": 0, "weight": 5}))
            branched.add(source)
        else:
            weight = 50 if (source, target) in pairwise(main) else 1 if target in main else 5
            edges.append((source, target, {"weight": weight}))
    unit = {"width": 1, "height": 1}
    centres, _ = run_dot({"splines": "line"}, {node.id: unit for node in diagram.nodes}, edges)
    rows = sorted({y for _, y in centres.values()})
    cells: dict[str, Spot] = {}
    column, column_x = -1, -float("inf")
    for node_id, (x, y) in sorted(centres.items(), key=lambda item: item[1]):
        # Nodes are 72 points wide, so those closer than that are in different rows.
        if x - column_x >= 72:
            column, column_x = column + 1, x
        cells[node_id] = column, rows.index(y)
    return cells


def _with_equal_widths(
    tiles: Mapping[str, Tile], spots: Mapping[str, Spot], diagram: Diagram
) -> dict[str, Tile]:
    """The boxes of a column, made as wide as each other."""
    boxes = [node.id for node in diagram.nodes if node.shape == "box"]
    return dict(tiles) | {
        box: replace(
            tiles[box], width=max(tiles[o].width for o in boxes if spots[o][0] == spots[box][0])
        )
        for box in boxes
    }


def _positions(
    axis: int,
    spots: Mapping[str, Spot],
    tracks: Sequence[Track],
    tiles: Mapping[str, Tile],
    edges: Sequence[Edge],
    style: Style,
) -> dict[int, float]:
    """The pixel of each lattice line in use, as close to the one before as everything allows.

    The edges' tracks come first, and then any borders.
    """
    reach = {node_id: (tile.width, tile.height)[axis] / 2 for node_id, tile in tiles.items()}
    reach_at = {spots[node_id]: half for node_id, half in reach.items()}
    met = junctions(tracks)
    halves = {spot[axis]: 0.0 for track in tracks for spot in turns(track, met)}
    for spot, half in reach_at.items():
        halves[spot[axis]] = max(halves[spot[axis]], half)
    needs: list[Need] = [
        (
            one,
            other,
            halves[one]
            + halves[other]
            + (_NODE_GAP if halves[one] and halves[other] else _LANE_GAP),
        )
        for one in halves
        for other in halves
        if one < other
    ]
    for edge, track in zip(edges, tracks, strict=False):
        start, turn = turns(track, met)[:2]
        if edge.label and start[axis] != turn[axis]:
            label = text_size([edge.label], style.font, style.font_size)[axis]
            room = reach_at[start] + label + _LABEL_ROOM + reach_at.get(turn, 0)
            needs.append((min(start[axis], turn[axis]), max(start[axis], turn[axis]), room))
    positions: dict[int, float] = {}
    for line in sorted(halves):
        after = [positions[before] + room for before, this, room in needs if this == line]
        positions[line] = round(max(after, default=0))
    return positions
