"""Right-angled routes on a lattice, which never cross and join only on the way to one node.

The flow runs toward larger y. Nodes sit on every third line, which leaves two lanes between them.
"""

import heapq
from collections.abc import Mapping, Sequence

from diagrade.diagram.graph import Edge

Spot = tuple[int, int]
Track = tuple[Spot, ...]
PITCH = 3
_DOWN, _UP = (0, 1), (0, -1)
_HEADINGS = (_DOWN, (1, 0), (-1, 0), _UP)
_BEND_COST, _JOIN_COST, _BACKWARD_PORT_COST = 4, 7, 9


def route_all(spots: Mapping[str, Spot], edges: Sequence[Edge]) -> list[Track] | None:
    """Each edge's spots from source to target, or None if some edge would have to cross another."""

    def span(at: int) -> tuple[bool, int]:
        (x0, y0), (x1, y1) = spots[edges[at].source], spots[edges[at].target]
        return y1 < y0, abs(x1 - x0) + abs(y1 - y0)

    # Short, forward edges go first. One that finds itself walled in starts the next round.
    order = sorted(range(len(edges)), key=span)
    for _ in range(3):
        tracks: dict[int, Track] = {}
        for at in order:
            track = _route(spots[edges[at].source], spots[edges[at].target], spots, tracks)
            if track is None:
                order = [at, *(other for other in order if other != at)]
                break
            tracks[at] = track
        else:
            return [tracks[at] for at in range(len(edges))]
    return None


def _route(
    source: Spot, target: Spot, spots: Mapping[str, Spot], tracks: Mapping[int, Track]
) -> Track | None:
    """Dijkstra's search, over a spot and the heading on arrival."""
    joins = _joins(target, list(tracks.values()))
    taken = {*spots.values(), *(spot for track in tracks.values() for spot in track)}
    right, bottom = (max(spot[axis] for spot in spots.values()) + 2 for axis in (0, 1))
    queue: list[tuple[int, Track, Spot]] = []
    for dx, dy in _HEADINGS:
        port = source[0] + dx, source[1] + dy
        if port not in taken:
            cost = _BACKWARD_PORT_COST if (dx, dy) == _UP else 0
            heapq.heappush(queue, (cost, (source, port), (dx, dy)))
    seen = set()
    while queue:
        cost, track, heading = heapq.heappop(queue)
        here = track[-1]
        if here == target:
            return track
        if (here, heading) in seen:
            continue
        seen.add((here, heading))
        for turn in _HEADINGS:
            step = here[0] + turn[0], here[1] + turn[1]
            spent = cost + 1 + (_BEND_COST if turn != heading else 0)
            if step == target:
                spent += _BACKWARD_PORT_COST if turn == _UP else 0
                heapq.heappush(queue, (spent, (*track, step), turn))
            elif step in joins:
                heapq.heappush(queue, (spent + _JOIN_COST, track + joins[step], turn))
            elif step not in taken and -2 <= step[0] <= right and -2 <= step[1] <= bottom:
                heapq.heappush(queue, (spent, (*track, step), turn))
    return None


def _joins(target: Spot, tracks: Sequence[Track]) -> dict[Spot, Track]:
    """The spots at which a route to `target` may join another, and the rest of the way from each.

    Never where two have met already, since four lines at a point look like a crossing, and never
    next to a source, where the edge's own label needs a stretch of line to itself.
    """
    arriving = [track for track in tracks if track[-1] == target]
    met = junctions(arriving)
    return {
        track[at]: track[at:]
        for track in arriving
        for at in range(2, len(track) - 1)
        if track[at] not in met
    }


def junctions(tracks: Sequence[Track]) -> set[Spot]:
    """The spots, other than nodes, that are reached from two sides."""
    came_from: dict[Spot, set[Spot]] = {}
    for track in tracks:
        for at in range(1, len(track) - 1):
            came_from.setdefault(track[at], set()).add(track[at - 1])
    return {spot for spot, sides in came_from.items() if len(sides) > 1}
