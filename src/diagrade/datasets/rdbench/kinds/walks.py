"""Walks through a flowchart, with the conditions that make each the only one possible."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from diagrade.datasets.rdbench.kinds.draft import Chart, Conditions, shuffled
from diagrade.diagram.graph import Edge

_IDLE_CONDITION = 0.5


@dataclass(frozen=True)
class Walk:
    edges: tuple[Edge, ...]

    @property
    def nodes(self) -> tuple[str, ...]:
        return self.edges[0].source, *(edge.target for edge in self.edges)


def walks_from(chart: Chart, node: str) -> Iterator[Walk]:
    """Every walk of one arrow or more that loops once at most, and so visits no node thrice."""

    def extend(here: str, edges: tuple[Edge, ...], looped: bool) -> Iterator[Walk]:
        for edge in chart.diagram.outgoing(here):
            # Nodes are listed along the flow, so only a loop's arrow leads to an earlier one.
            loops = chart.labels.index(edge.target) < chart.labels.index(here)
            if not (loops and looped):
                yield Walk((*edges, edge))
                yield from extend(edge.target, (*edges, edge), looped or loops)

    return extend(node, (), False)


def conditions_for(walk: Walk, chart: Chart, rng: random.Random) -> Conditions:
    """The walk's own conditions and some that don't matter, shuffled so as not to spell it out."""
    taken: dict[str, list[str]] = {}
    for edge in walk.edges:
        if edge.label:
            taken.setdefault(edge.source, []).append(edge.label)
    idle = [edge for edge in chart.diagram.edges if edge.label and edge.source not in walk.nodes]
    if idle and rng.random() < _IDLE_CONDITION:
        edge = rng.choice(idle)
        taken[edge.source] = [edge.label]
    return {
        node: branches[0] if len(set(branches)) == 1 else tuple(branches)
        for node, branches in shuffled(taken.items(), rng)
    }
