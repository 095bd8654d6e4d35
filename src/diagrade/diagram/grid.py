"""The layout that people make by hand: nodes in rows and columns, arrows at right angles."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import networkx as nx

from diagrade.diagram.drawing import Direction, Drawing, Route, Tile, tile_for
from diagrade.diagram.fonts import text_size
from diagrade.diagram.geometry import Point, box_around, on_outline
from diagrade.diagram.graph import Diagram, Edge
from diagrade.diagram.layout import onto_page, run_dot
from diagrade.diagram.routing import PITCH, Spot, Track, junctions, route_all
from diagrade.diagram.styles import Style

_NODE_GAP, _LANE_GAP, _LABEL_ROOM = 30, 22, 22
Need = tuple[int, int, float]
"""Two lines of the lattice, and how far apart they must be."""


def grid_layout(
    diagram: Diagram, style: Style, direction: Direction, cells: Mapping[str, Spot] | None = None
) -> Drawing | None:
    """None if the arrows can't be drawn without a crossing. The first node is the start.

    `cells` gives each node's column and row, with the flow going down. Without it, Graphviz does.
    """
    spots = {key: (x * PITCH, y * PITCH) for key, (x, y) in (cells or _cells(diagram)).items()}
    tracks = route_all(spots, diagram.edges)
    if tracks is None:
        return None
    if direction == "left-right":
        spots = {node_id: (y, x) for node_id, (x, y) in spots.items()}
        tracks = [tuple((y, x) for x, y in track) for track in tracks]
    tiles = _matched(
        {node.id: tile_for(node, style, direction) for node in diagram.nodes}, spots, diagram
    )
    xs, ys = (_positions(axis, spots, tracks, tiles, diagram.edges, style) for axis in (0, 1))
    boxes = {
        node_id: box_around((xs[x], ys[y]), tiles[node_id].width, tiles[node_id].height)
        for node_id, (x, y) in spots.items()
    }
    routes = []
    for edge, track in zip(diagram.edges, tracks, strict=True):
        points: list[Point] = [(xs[x], ys[y]) for x, y in _turns(track)]
        for end, beside, node_id in ((0, 1, edge.source), (-1, -2, edge.target)):
            points[end] = on_outline(diagram.node(node_id).shape, boxes[node_id], points[beside])
        routes.append(Route(tuple(points)))
    lines = {node_id: tile.lines for node_id, tile in tiles.items()}
    return onto_page(Drawing(diagram, style, boxes, lines, tuple(routes)))


def _cells(diagram: Diagram) -> dict[str, Spot]:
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


def _matched(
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
    """The pixel of each lattice line in use, as close to the one before as everything allows."""
    reach = {node_id: (tile.width, tile.height)[axis] / 2 for node_id, tile in tiles.items()}
    reach_at = {spots[node_id]: half for node_id, half in reach.items()}
    met = junctions(tracks)
    halves = {spot[axis]: 0.0 for track in tracks for spot in _turns(track, met)}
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
    for edge, track in zip(edges, tracks, strict=True):
        start, turn = _turns(track, met)[:2]
        if edge.label and start[axis] != turn[axis]:
            label = text_size([edge.label], style.font, style.font_size)[axis]
            room = reach_at[start] + label + _LABEL_ROOM + reach_at.get(turn, 0)
            needs.append((min(start[axis], turn[axis]), max(start[axis], turn[axis]), room))
    positions: dict[int, float] = {}
    for line in sorted(halves):
        after = [positions[before] + room for before, this, room in needs if this == line]
        positions[line] = round(max(after, default=0))
    return positions


def _turns(track: Track, also: set[Spot] | None = None) -> list[Spot]:
    """A track's ends and bends, and those of its spots that are in `also`."""
    inner = [
        here
        for before, here, after in zip(track, track[1:], track[2:], strict=False)
        if (before[0] != after[0] and before[1] != after[1]) or here in (also or ())
    ]
    return [track[0], *inner, track[-1]]
