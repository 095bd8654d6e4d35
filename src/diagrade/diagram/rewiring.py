"""Giving a drawing other edges, while its nodes stay where they are. No lines cross or join."""

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations_with_replacement, groupby, pairwise

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from diagrade.diagram.drawing import Drawing, Route
from diagrade.diagram.geometry import Point, between, centre, corners, length
from diagrade.diagram.graph import Box, Edge
from diagrade.diagram.layout import flatten
from diagrade.diagram.legible import IllegibleError, finished, lines_touch
from diagrade.diagram.rerouting import Line, Room, dots_on
from diagrade.diagram.text import text_size
from diagrade.diagram.tree_layout import TURN

Flags = NDArray[np.bool_]

_APART = 14
_SHORTEST_LINE, _LAST_LEG = 26, 15
# What a route costs, in pixels of length.
_BEND_COST, _KEPT_COST, _REVERSED_COST, _NOISE = 25, 400, 60, 120
_TRIES = (*((0.35, 1),) * 2, *((0.5, 1), (0.5, 0.3)) * 3, *((0.67, 0.3), (0.67, 0.1)) * 4)
"""The share of a flowchart's arrows that may stay as they were, and how hard those are avoided."""
_STEPS_IN_A_TRY = 60

_STAGGERED_TURNS = 0.27, 0.66
_BESIDE, _MOST_CHILDREN = 26, 6
_REACH = {"elbow": 6.5, "straight": 3.2, "curved": 3.2}
"""How far sideways a tree's new line may go, in gaps between levels."""


@dataclass(frozen=True)
class _Arrow:
    edge: Edge
    strokes: tuple[Line, ...]
    """Its line, and the rim of its label if it has one."""
    label_at: Point | None = None


def rewire_flowchart(drawing: Drawing, page: Box, rng: random.Random) -> Drawing:
    """Each node keeps its number of outgoing arrows and their conditions, with other targets.

    The first node, the start, leads to all the others, and each of those leads to an end.
    """
    search = _Search(drawing, Room(drawing, page))
    for share, avoidance in _TRIES:
        if arrows := search.wiring(int(share * len(drawing.diagram.edges)), avoidance, rng):
            diagram = replace(drawing.diagram, edges=tuple(arrow.edge for arrow in arrows))
            routes = tuple(Route(arrow.strokes[0], arrow.label_at) for arrow in arrows)
            rewired = replace(drawing, diagram=diagram, routes=routes, page=page)
            with suppress(IllegibleError):
                if not lines_touch(rewired):
                    return finished(rewired)
    raise IllegibleError("no room for other arrows")


def _arrows(drawing: Drawing, room: Room) -> Iterator[_Arrow]:
    """Every arrow that could be drawn if it were the only one."""
    diagram, style = drawing.diagram, drawing.style
    lines = [
        (e.source, e.target, r.points) for e, r in zip(diagram.edges, drawing.routes, strict=True)
    ]
    for one, other, line in room.routes():
        for source, target, way in ((one, other, line), (other, one, line[::-1])):
            has_room_for_head = style.curved or math.dist(*way[-2:]) >= _LAST_LEG
            if has_room_for_head and length(way) >= _SHORTEST_LINE:
                lines.append((source.id, target.id, way))
    for source_id, target_id, line in dict.fromkeys(lines):
        for old in diagram.outgoing(source_id) if target_id != diagram.nodes[0].id else ():
            edge = replace(old, target=target_id)
            if not edge.label:
                yield _Arrow(edge, (line,))
                continue
            if box := room.label_box(line, text_size([edge.label], style.font, style.font_size)):
                yield _Arrow(edge, (line, (*corners(box), box[:2])), centre(box))


class _Search:
    """Backtracking over the possible arrows, always at the node that has the fewest left."""

    def __init__(self, drawing: Drawing, room: Room) -> None:
        diagram = drawing.diagram
        self._room, self._arrows = room, list(_arrows(drawing, room))
        ids = [node.id for node in diagram.nodes]
        exits = [(edge.source, edge.label) for edge in diagram.edges]
        old = {(edge.source, edge.target) for edge in diagram.edges}
        edges = [arrow.edge for arrow in self._arrows]
        self._nodes, self._exits = len(ids), len(exits)
        self._ends = np.array([not diagram.outgoing(node_id) for node_id in ids])
        self._exit = np.array([exits.index((edge.source, edge.label)) for edge in edges])
        self._source = np.array([ids.index(edge.source) for edge in edges])
        self._target = np.array([ids.index(edge.target) for edge in edges])
        self._kept = np.array([(edge.source, edge.target) in old for edge in edges])
        turned = np.array([(edge.target, edge.source) in old for edge in edges])
        lines = [arrow.strokes[0] for arrow in self._arrows]
        self._cost = np.array([length(line) + _BEND_COST * min(len(line), 4) for line in lines])
        self._cost += _REVERSED_COST * turned
        dots = [np.concatenate([dots_on(s) for s in arrow.strokes]) for arrow in self._arrows]
        self._pixels = room.pixels(np.concatenate(dots))
        self._first_pixel = np.cumsum([0, *map(len, dots[:-1])])
        self._allowed_with = cache(self._compatible)

    def wiring(self, most_kept: int, avoidance: float, rng: random.Random) -> list[_Arrow] | None:
        """The first that a limited number of steps finds, in the order of the original's edges."""
        noise = np.array([rng.random() for _ in self._arrows])
        cost = self._cost + _NOISE * noise + _KEPT_COST * avoidance * self._kept
        steps = 0

        def extend(chosen: list[int], live: Flags) -> Iterator[list[_Arrow]]:
            nonlocal steps
            steps += 1
            entered = np.bincount([0, *self._target[chosen]], minlength=self._nodes) > 0
            if self._exits - len(chosen) == (~entered).sum():
                live = live & ~entered[self._target]
            if self._kept[chosen].sum() == most_kept:
                live = live & ~self._kept
            if not self._is_connected([*chosen, *np.flatnonzero(live).tolist()]):
                return
            if len(chosen) == self._exits:
                yield [self._arrows[at] for at in sorted(chosen, key=self._exit.__getitem__)]
                return
            leaving = np.bincount(self._exit[live], minlength=self._exits)
            leaving[self._exit[chosen]] = len(live)
            entering = np.bincount(self._target[live], minlength=self._nodes)
            entering[entered] = len(live)
            if leaving.min() <= entering.min():
                options = np.flatnonzero(live & (self._exit == leaving.argmin()))
            else:
                options = np.flatnonzero(live & (self._target == entering.argmin()))
            # Other routes for the same edge mostly fail for the same reason as its best.
            dearest_first = sorted(options, key=cost.__getitem__, reverse=True)
            best = {(self._source[at], self._target[at]): at for at in dearest_first}
            for at in sorted(best.values(), key=cost.__getitem__):
                if steps < _STEPS_IN_A_TRY:
                    yield from extend([*chosen, int(at)], live & self._allowed_with(at))

        return next(extend([], np.ones(len(self._arrows), bool)), None)

    def _compatible(self, at: int) -> Flags:
        near = self._room.around(self._arrows[at].strokes, _APART).take(self._pixels)
        touching = np.maximum.reduceat(near, self._first_pixel) > 0
        doubled = (self._source == self._source[at]) & (self._target == self._target[at])
        return np.asarray(~(touching | doubled | (self._exit == self._exit[at])))

    def _is_connected(self, arrows: Sequence[int]) -> bool:
        """Whether these arrows lead from the start to every node, and from each to an end."""
        leads = np.eye(self._nodes)
        leads[self._source[arrows], self._target[arrows]] = 1
        reached = np.linalg.matrix_power(leads, self._nodes) > 0
        return bool(reached[0].all() and reached[:, self._ends].any(axis=1).all())


def rewire_tree(drawing: Drawing, page: Box, vertical: bool, rng: random.Random) -> Drawing:
    """Nodes get other parents in the level above, since the level shows which way a line runs."""
    diagram, across = drawing.diagram, 0 if vertical else 1
    graph = nx.DiGraph([(edge.source, edge.target) for edge in diagram.edges])
    levels = [
        sorted(level, key=lambda node_id: centre(drawing.boxes[node_id])[across])
        for level in nx.bfs_layers(graph, diagram.nodes[0].id)
    ]
    lines: dict[Edge, Line] = {}
    for parents, children in pairwise(levels):
        lines |= _rewired_level(drawing, parents, children, across, rng)
    if set(lines) == set(diagram.edges):
        raise IllegibleError("no room for other lines")
    routes = tuple(Route(line, head=drawing.style.tree_arrows) for line in lines.values())
    diagram = replace(diagram, edges=tuple(lines))
    return finished(replace(drawing, diagram=diagram, routes=routes, page=page))


def _rewired_level(
    drawing: Drawing, parents: list[str], children: list[str], across: int, rng: random.Random
) -> dict[Edge, Line]:
    """The lines between two levels. Parents take their children in order, so that none cross."""
    boxes, along, manner = drawing.boxes, 1 - across, drawing.style.tree_lines
    side = {node_id: centre(boxes[node_id])[across] for node_id in parents + children}
    top, bottom = sum(boxes[parents[0]][along::2]), boxes[children[0]][along]
    old = {(edge.source, edge.target) for edge in drawing.diagram.edges}

    @cache
    def cost(parent: str, child: str) -> float:
        sideways = abs(side[parent] - side[child])
        if (parent, child) in old:
            return sideways + _KEPT_COST
        fits = sideways <= _REACH[manner] * (bottom - top)
        return sideways + _NOISE * rng.random() if fits else math.inf

    def line(parent: str, child: str, turn: float) -> Line:
        start, end, at = side[parent], side[child], round(top + (bottom - top) * turn)
        bends = [] if manner == "straight" or start == end else [(start, at), (end, at)]
        return tuple((y, x) if across else (x, y) for x, y in [(start, top), *bends, (end, bottom)])

    choices = combinations_with_replacement(parents, len(children))
    for total, choice in sorted((sum(map(cost, each, children)), each) for each in choices):
        if total == math.inf:
            break
        links = groupby(zip(choice, children, strict=True), key=lambda link: link[0])
        fans = [list(fan) for _, fan in links]
        if max(map(len, fans)) > _MOST_CHILDREN:
            continue
        turns = _turns([(side[f[0][0]], side[f[0][1]], side[f[-1][1]]) for f in fans])
        drawn = [
            {Edge(*link): line(*link, turn) for link in fan}
            for fan, turn in zip(fans, turns, strict=True)
        ]
        dots = (
            np.concatenate([dots_on(_as_drawn(each, manner)) for each in fan.values()])
            for fan in drawn
        )
        if all(np.linalg.norm(a[:, None] - b, axis=2).min() >= _APART for a, b in pairwise(dots)):
            return {edge: each for fan in drawn for edge, each in fan.items()}
    raise IllegibleError("no room for other lines")


def _turns(fans: Sequence[tuple[float, float, float]]) -> list[float]:
    """How far down each parent's lines turn, given its place and its outer children's.

    Lines that reach under the next parent turn late, and that parent's turn early.
    """
    early, late = _STAGGERED_TURNS
    turns = [TURN] * len(fans)
    for at, ((parent, _, last), (next_parent, first, _)) in enumerate(pairwise(fans)):
        if last + _BESIDE > next_parent:
            turns[at : at + 2] = late, early
        elif first - _BESIDE < parent:
            turns[at : at + 2] = early, late
    return turns


def _as_drawn(line: Line, manner: str) -> Sequence[Point]:
    """A curved line is two parabolas, which meet midway between its bends."""
    if manner != "curved" or len(line) == 2:
        return line
    start, first, second, end = line
    middle = between(first, second, 0.5)
    pulls = [between(*pair, 2 / 3) for pair in ((start, first), (middle, first))]
    onward = [between(*pair, 2 / 3) for pair in ((middle, second), (end, second))]
    return flatten([start, *pulls, middle, *onward, end])
