"""Routing arrows at right angles on a lattice, where the flow runs toward larger y.

Routes join only on the way to one node, and always in a T. Where they may cross, they do so at
right angles and go straight on. So a reader can always tell a crossing from a join.
"""

import heapq
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from diagrade.diagram.graph import Edge

Spot = tuple[int, int]
Track = tuple[Spot, ...]
_DOWN, _UP = (0, 1), (0, -1)
_HEADINGS = (_DOWN, (1, 0), (-1, 0), _UP)
_BEND_COST, _JOIN_COST, _BACKWARD_PORT_COST, _CROSSING_COST = 4, 7, 9, 2


@dataclass(frozen=True)
class Lattice:
    nodes: Mapping[str, Spot]
    crossings: bool = False
    """Whether a route may cross another, or a border."""
    borders: Sequence[Track] = ()
    """The outlines of lanes and groups, which no route runs along."""
    walls: Collection[Spot] = ()
    """Where titles are written, so that no route passes."""


def turns(track: Track, also: set[Spot] | None = None) -> list[Spot]:
    """A track's ends and bends, and those of its spots that are in `also`."""
    inner = [
        here
        for before, here, after in zip(track, track[1:], track[2:], strict=False)
        if (before[0] != after[0] and before[1] != after[1]) or here in (also or ())
    ]
    return [track[0], *inner, track[-1]]


def route_all(lattice: Lattice, edges: Sequence[Edge]) -> list[Track] | None:
    """Each edge's spots from source to target, or None if some edge finds no way."""
    spots = lattice.nodes

    def span(at: int) -> tuple[bool, int]:
        (x0, y0), (x1, y1) = spots[edges[at].source], spots[edges[at].target]
        return y1 < y0, abs(x1 - x0) + abs(y1 - y0)

    # Short, forward edges go first. One that finds itself walled in starts the next round.
    order = sorted(range(len(edges)), key=span)
    for _ in range(3):
        tracks: dict[int, Track] = {}
        for at in order:
            track = _route(spots[edges[at].source], spots[edges[at].target], lattice, tracks)
            if track is None:
                order = [at, *(other for other in order if other != at)]
                break
            tracks[at] = track
        else:
            return [tracks[at] for at in range(len(edges))]
    return None


def _route(
    source: Spot, target: Spot, lattice: Lattice, tracks: Mapping[int, Track]
) -> Track | None:
    """Dijkstra's search, over a spot and the heading on arrival."""
    neighbours = _neighbours([*tracks.values(), *lattice.borders])
    joins = _joins(target, tracks.values(), neighbours)
    solid = {*lattice.nodes.values(), *lattice.walls}
    right, bottom = (max(spot[axis] for spot in lattice.nodes.values()) + 2 for axis in (0, 1))

    def is_open(spot: Spot, heading: Spot) -> bool:
        if spot in solid or spot in joins:
            return False
        (x, y), (dx, dy) = spot, heading
        athwart = {(x + dy, y + dx), (x - dy, y - dx)}
        return spot not in neighbours or (lattice.crossings and neighbours[spot] == athwart)

    queue: list[tuple[int, Track, Spot]] = []
    for heading in _HEADINGS:
        port = source[0] + heading[0], source[1] + heading[1]
        if is_open(port, heading):
            cost = _BACKWARD_PORT_COST if heading == _UP else 0
            heapq.heappush(queue, (cost, (source, port), heading))
    seen = set()
    while queue:
        cost, track, heading = heapq.heappop(queue)
        here = track[-1]
        if here == target:
            return track
        if (here, heading) in seen:
            continue
        seen.add((here, heading))
        crosses = here in neighbours
        for turn in (heading,) if crosses else _HEADINGS:
            step = here[0] + turn[0], here[1] + turn[1]
            spent = cost + 1 + _BEND_COST * (turn != heading) + _CROSSING_COST * crosses
            if step == target:
                spent += _BACKWARD_PORT_COST if turn == _UP else 0
                heapq.heappush(queue, (spent, (*track, step), turn))
            elif step in joins:
                heapq.heappush(queue, (spent + _JOIN_COST, track + joins[step], turn))
            elif (step, turn) in seen:
                continue
            elif -2 <= step[0] <= right and -2 <= step[1] <= bottom and is_open(step, turn):
                heapq.heappush(queue, (spent, (*track, step), turn))
    return None


def _neighbours(tracks: Sequence[Track]) -> dict[Spot, set[Spot]]:
    """For each spot that a line passes, the spots that lines lead to from it."""
    found = defaultdict(set)
    for track in tracks:
        for one, other in pairwise(track):
            found[one].add(other)
            found[other].add(one)
    return dict(found)


def _joins(
    target: Spot, tracks: Collection[Track], neighbours: Mapping[Spot, set[Spot]]
) -> dict[Spot, Track]:
    """The spots at which a route to `target` may join another, and the rest of the way from each.

    Never where two have met already, since four lines at a point look like a crossing, and never
    next to a source, where the edge's own label needs a stretch of line to itself.
    """
    return {
        track[at]: track[at:]
        for track in tracks
        if track[-1] == target
        for at in range(2, len(track) - 1)
        if len(neighbours[track[at]]) == 2
    }


def junctions(tracks: Sequence[Track]) -> set[Spot]:
    """The spots, other than nodes, that are reached from two sides."""
    came_from: dict[Spot, set[Spot]] = {}
    for track in tracks:
        for at in range(1, len(track) - 1):
            came_from.setdefault(track[at], set()).add(track[at - 1])
    return {spot for spot, sides in came_from.items() if len(sides) > 1}
