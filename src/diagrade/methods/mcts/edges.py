"""Turning, indexing and following edges."""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import replace

from diagrade.diagram.graph import Edge


def turned(edge: Edge) -> Edge:
    return replace(edge, source=edge.target, target=edge.source)


def by_source(edges: Iterable[Edge]) -> defaultdict[str, list[Edge]]:
    index = defaultdict(list)
    for edge in edges:
        index[edge.source].append(edge)
    return index


def distances(origin: Iterable[str], edges: Iterable[Edge]) -> dict[str, int]:
    """The fewest edges from `origin` to each node that it reaches."""
    outgoing = by_source(edges)
    found = dict.fromkeys(origin, 0)
    queue = deque(found)
    while queue:
        node = queue.popleft()
        for edge in outgoing[node]:
            if edge.target not in found:
                found[edge.target] = found[node] + 1
                queue.append(edge.target)
    return found
