"""Following lines from node to node, through junctions and along the lines that they end on."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import networkx as nx

from diagrade.diagram.geometry import centre
from diagrade.diagram.graph import Edge
from diagrade.diagram.reading.nearby import foot_on
from diagrade.diagram.reading.sheet import Figure, Line

Stop = tuple[str, int]
"""A line's id with 0 or 1 for one of its ends, or a junction's id with -1."""
_SAME_PLACE = 6


@dataclass(frozen=True)
class Link:
    edge: Edge
    pointed: bool
    """Whether an arrowhead gives the direction. If not, it is only the order of drawing."""


def links_of(figures: Mapping[str, Figure], lines: Sequence[Line]) -> Iterator[Link]:
    ports = {
        (line.id, side): figures[end]
        for line in lines
        for side, end in enumerate(line.ends)
        if end is not None and end in figures and figures[end].kind != "junction"
    }
    headed = {(line.id, side) for line in lines for side in (0, 1) if line.heads[side]}
    ways = _ways(figures, lines)
    order = {stop: at for at, stop in enumerate(ports)}
    for net in nx.weakly_connected_components(ways):
        ends = sorted((stop for stop in net if stop in ports), key=order.__getitem__)
        if len(ends) < 2:
            continue
        tips = [stop for stop in ends if stop in headed]
        routes: nx.Graph[Stop] = ways
        if tips:
            starts = [stop for stop in ends if stop not in headed or len(ends) == len(tips)]
        else:
            routes = ways.subgraph(net).to_undirected(as_view=True)
            starts = [_parent(ends, ports)]
        for start in starts:
            labels = _labels_from(start, routes)
            for stop in tips or ends:
                # Two plain lines from one node to the same bracket don't make a loop.
                doubled = not tips and len(ends) > 2 and ports[stop] is ports[start]
                if stop != start and stop in labels and not doubled:
                    yield Link(Edge(ports[start].id, ports[stop].id, labels[stop]), bool(tips))


def _ways(figures: Mapping[str, Figure], lines: Sequence[Line]) -> "nx.DiGraph[Stop]":
    """Each line, cut where others meet it. A line without arrowheads runs both ways."""
    by_id = {line.id: line for line in lines}
    met = defaultdict(list)
    for line in lines:
        for side, end in enumerate(line.ends):
            if end is not None and end in by_id and end != line.id:
                known = line.path and by_id[end].path
                along = foot_on(by_id[end].path, line.path[-side]).along if known else 0.0
                met[end].append((along, (line.id, side)))
    ways: nx.DiGraph[Stop] = nx.DiGraph()
    for line in lines:
        first, last = (_stop(line, side, figures) for side in (0, 1))
        stops = [(-math.inf, first), *sorted(met[line.id]), (math.inf, last)]
        if line.heads == (True, False):
            stops.reverse()
        for at, ((before, here), (after, there)) in enumerate(pairwise(stops)):
            # The label is on the first piece, so a line that joins later doesn't get it.
            label = "" if at else line.label
            ways.add_edge(here, there, label=label)
            if line.heads[0] == line.heads[1] or abs(after - before) <= _SAME_PLACE:
                ways.add_edge(there, here, label=label)
    return ways


def _stop(line: Line, side: int, figures: Mapping[str, Figure]) -> Stop:
    figure = figures.get(line.ends[side] or "")
    return (figure.id, -1) if figure and figure.kind == "junction" else (line.id, side)


def _labels_from(start: Stop, ways: "nx.Graph[Stop]") -> dict[Stop, str]:
    """Each stop that can be reached, with the last label on the way to it."""
    labels = {start: ""}
    for here, there in nx.bfs_edges(ways, start):
        labels[there] = ways[here][there]["label"] or labels[here]
    return labels


def _parent(ends: list[Stop], ports: Mapping[Stop, Figure]) -> Stop:
    """Of nodes on one bracket, the one that stands before a row of the others."""
    if len(ends) == 2:
        return min(ends, key=lambda stop: stop[1])
    best, least = ends[0], math.inf
    for axis, sign in ((1, 1), (0, 1), (0, -1), (1, -1)):
        (first, stop), *rest = sorted((sign * centre(ports[s].box)[axis], s) for s in ends)
        spread = statistics.pstdev(place for place, _ in rest)
        if rest[0][0] - first > ports[stop].box[axis + 2] / 2 and spread < least - 1:
            best, least = stop, spread
    return best
