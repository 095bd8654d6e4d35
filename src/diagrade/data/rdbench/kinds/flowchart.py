"""Questions on a flowchart: one arrow (level 2), a few moves (3), and the whole chart (4)."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import networkx as nx

from diagrade.data.rdbench.kinds.draft import (
    Chart,
    Conditions,
    Draft,
    balanced,
    shuffled,
    yes_and_no_alike,
)
from diagrade.diagram.graph import Edge
from diagrade.questions.constraints import PathConstraints
from diagrade.questions.types import Form, Items

_IDLE_CONDITION = 0.5
_STEPS, _BOUNDS = (2, 3, 4), (2, 3)
_SHORTEST_WALK = 3
_RUN_STARTS, _MOST_RUNS = 10, 30


@dataclass(frozen=True)
class Walk:
    edges: tuple[Edge, ...]

    @property
    def nodes(self) -> tuple[str, ...]:
        return self.edges[0].source, *(edge.target for edge in self.edges)

    def draft(self, form: Form, answer: Items, conditions: Conditions, **more: Any) -> Draft:
        labels = {"node": self.nodes[0]}
        return Draft(form, answer, labels, conditions=conditions, steps=len(self.edges), **more)


def successors(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    for node in shuffled((chart.start, *chart.inner), rng):
        yield Draft(Form.LIST, chart.in_order(chart.graph.successors(node)), {"node": node})


def predecessors(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    for node in shuffled((*chart.inner, *chart.ends), rng):
        yield Draft(Form.LIST, chart.in_order(chart.graph.predecessors(node)), {"node": node})


def direction(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    """Of inner nodes only: the way of an arrow at a start or an end is known without looking."""
    inner = [(one, other) for one, other in chart.graph.edges if {one, other} <= set(chart.inner)]
    one_way = shuffled((pair for pair in inner if not chart.graph.has_edge(*pair[::-1])), rng)
    asked = [(at % 2 == 0, pair[::-1] if at % 2 else pair) for at, pair in enumerate(one_way)]
    claims = (
        (decisions_among(chart, one, other), truth, {"node": one, "other": other})
        for truth, (one, other) in asked
    )
    return yes_and_no_alike(claims, rng)


def edge_condition(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    for edge in shuffled((edge for edge in chart.diagram.edges if edge.label), rng):
        labels = {"node": edge.source, "other": edge.target}
        yield Draft(Form.TEXT, (edge.label,), labels, family=edge.source)


def decisions_among(chart: Chart, *labels: str) -> tuple[bool, ...]:
    """What the labels' question marks tell a reader who has no picture."""
    return tuple(chart.kind_of(label) == "diamond" for label in labels)


def walks_from(chart: Chart, node: str, longest: float = math.inf) -> Iterator[Walk]:
    """Every walk of one arrow or more that loops once at most, and so visits no node thrice."""

    def extend(here: str, edges: tuple[Edge, ...], looped: bool) -> Iterator[Walk]:
        for edge in chart.diagram.outgoing(here):
            loops = (here, edge.target) in chart.loops
            if len(edges) < longest and not (loops and looped):
                yield Walk((*edges, edge))
                yield from extend(edge.target, (*edges, edge), looped or loops)

    return extend(node, (), False)


def conditions_for(
    walk: Walk, chart: Chart, rng: random.Random, every_decision: bool = False
) -> Conditions:
    """The walk's own conditions and some that don't matter, shuffled so as not to spell it out."""
    taken: dict[str, list[str]] = {}
    for edge in walk.edges:
        if edge.label:
            taken.setdefault(edge.source, []).append(edge.label)
    idle = [edge for edge in chart.diagram.edges if edge.label and edge.source not in walk.nodes]
    extra = None if every_decision else int(rng.random() < _IDLE_CONDITION)
    taken |= {edge.source: [edge.label] for edge in shuffled(idle, rng)[:extra]}
    return {
        node: branches[0] if len(set(branches)) == 1 else tuple(branches)
        for node, branches in shuffled(taken.items(), rng)
    }


def branch(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    for edge in shuffled((edge for edge in chart.diagram.edges if edge.label), rng):
        labels = {"node": edge.source, "condition": edge.label}
        yield Draft(Form.TEXT, (edge.target,), labels)


def k_steps(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    for node, k in shuffled(product(chart.labels, _STEPS), rng):
        if walks := [walk for walk in walks_from(chart, node, k) if len(walk.edges) == k]:
            walk = rng.choice(walks)
            conditions = conditions_for(walk, chart, rng)
            yield Draft(Form.TEXT, walk.nodes[-1:], {"node": node}, k, conditions=conditions)


def valid_transition(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    """A false sequence is a near miss: one move is right, and the other skips a node."""
    graph = chart.graph
    moves = dict.fromkeys(graph.edges, True)
    for one, other in graph.edges:
        for third in graph.successors(other):
            moves.setdefault((one, third), False)
    claims = (
        (
            (one == chart.start, *decisions_among(chart, one, other, third), third in chart.ends),
            first and second,
            {"node": one, "other": other, "third": third},
        )
        for ((one, other), first), ((middle, third), second) in product(moves.items(), repeat=2)
        if other == middle and len({one, other, third}) == 3 and (first or second)
    )
    return yes_and_no_alike(claims, rng)


def bounded_count(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    def draft(node: str, k: int) -> Draft:
        count = len(nx.single_source_shortest_path_length(chart.graph, node, cutoff=k)) - 1
        # More lies near a decision, which its label shows to be one.
        family = str(decisions_among(chart, node))
        return Draft(Form.NUMBER, (str(count),), {"node": node}, k, family=family)

    return balanced((draft(*pair) for pair in product((chart.start, *chart.inner), _BOUNDS)), rng)


def path(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    for walk in _runs(chart, rng):
        if sorted(walk.nodes) == sorted(chart.labels):
            continue  # Listing every node must not be a right answer.
        conditions, start, end = conditions_for(walk, chart, rng), walk.nodes[0], walk.nodes[-1]
        constraints = PathConstraints(
            start=start,
            end=end,
            edges=tuple((edge.source, edge.target, edge.label) for edge in chart.diagram.edges),
            conditions=dict(conditions),
            mandatory=_unavoidable(chart, start, end),
            unreachable=tuple(label for label in chart.labels if label not in walk.nodes),
        )
        yield walk.draft(Form.PATH, walk.nodes, conditions, path=constraints)


def step_count(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    for walk in _runs(chart, rng):
        conditions = conditions_for(walk, chart, rng)
        count = str(len(walk.edges))
        # The number of conditions hints at a walk's length.
        family = str(sorted(isinstance(branch, str) for branch in conditions.values()))
        yield walk.draft(Form.NUMBER, (count,), conditions, family=family)


def end_reached(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    """Once for each end, so that the end with the most routes isn't the usual answer."""
    if len(chart.ends) < 2:
        return
    by_end = {walk.nodes[-1]: walk for walk in _runs(chart, rng)}
    for end, walk in shuffled(by_end.items(), rng):
        # With every decision named, their number doesn't tell an early end from a late one.
        conditions = conditions_for(walk, chart, rng, every_decision=not chart.longest_run)
        yield walk.draft(Form.TEXT, (end,), conditions)


def prerequisites(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    for node in shuffled(chart.labels[1:], rng):
        needed = _unavoidable(chart, chart.start, node)
        if 2 < len(needed) < len(chart.labels) - 1:
            yield Draft(Form.LIST, needed, {"node": node})


def unreachable(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    for node in shuffled(chart.inner, rng):
        lost = _cut_off(chart, node)
        if 0 < len(lost) < len(chart.labels) - 2:
            yield Draft(Form.LIST, lost, {"node": node})


def descendants(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    for node in shuffled(chart.inner, rng):
        after = chart.in_order(nx.descendants(chart.graph, node))
        if 1 < len(after) < len(chart.labels) - 2:
            yield Draft(Form.LIST, after, {"node": node})


def _runs(chart: Chart, rng: random.Random) -> list[Walk]:
    """The walks from the start to an end, shuffled. A large chart gives a sample of short ones."""
    if chart.longest_run:
        starts = shuffled((chart.start, *chart.inner), rng)[:_RUN_STARTS]
        walks = (walk for node in starts for walk in walks_from(chart, node, chart.longest_run))
    else:
        walks = (walk for walk in walks_from(chart, chart.start))
    finished = (walk for walk in walks if walk.edges[-1].target in chart.ends)
    runs = shuffled((walk for walk in finished if len(walk.edges) >= _SHORTEST_WALK), rng)
    return runs[:_MOST_RUNS] if chart.longest_run else runs


def _unavoidable(chart: Chart, start: str, node: str) -> Items:
    """The other nodes that lie on every path from `start` to this one."""
    nearest = nx.immediate_dominators(chart.graph, start)
    chain = []
    while node != start:
        node = nearest[node]
        chain.append(node)
    return tuple(reversed(chain))


def _cut_off(chart: Chart, removed: str) -> Items:
    rest = nx.restricted_view(chart.graph, [removed], [])
    return chart.in_order(set(rest) - nx.descendants(rest, chart.start) - {chart.start})
