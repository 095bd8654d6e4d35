"""Level 3: a few moves through a flowchart."""

import random
from collections.abc import Iterator
from itertools import permutations, product

import networkx as nx

from diagrade.datasets.rdbench.kinds.draft import Chart, Draft, Kind, shuffled, yes_and_no
from diagrade.datasets.rdbench.kinds.walks import conditions_for, walks_from
from diagrade.questions.types import Form

_STEPS, _BOUNDS = (2, 3, 4), (2, 3)


def branch(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    for edge in shuffled((edge for edge in chart.diagram.edges if edge.label), rng):
        beside = chart.graph.successors(edge.source)
        wrong = chart.others(rng, edge.source, edge.target, tempting=beside)
        yield Draft(
            Form.TEXT, (edge.target,), {"node": edge.source, "condition": edge.label}, wrong
        )


def k_steps(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    for node, k in shuffled(product(chart.labels, _STEPS), rng):
        walks = [walk for walk in walks_from(chart, node) if len(walk.edges) == k]
        if walks:
            walk = rng.choice(walks)
            tempting = [*(other.nodes[-1] for other in walks), walk.nodes[-2]]
            wrong = chart.others(rng, walk.nodes[-1], tempting=tempting)
            conditions = conditions_for(walk, chart, rng)
            yield Draft(Form.TEXT, walk.nodes[-1:], {"node": node}, wrong, k, conditions=conditions)


def valid_transition(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    """A false sequence is a near miss: one move is right, and the other skips a node."""
    graph = chart.graph
    skips = {(one, third) for one, other in graph.edges for third in graph.successors(other)}
    valid, missed = [], []
    for one, other, third in permutations(chart.labels, 3):
        first, second = graph.has_edge(one, other), graph.has_edge(other, third)
        if first and second:
            valid.append({"node": one, "other": other, "third": third})
        elif (first and (other, third) in skips) or (second and (one, other) in skips):
            missed.append({"node": one, "other": other, "third": third})
    return yes_and_no(valid, missed, rng)


def bounded_count(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    for node, k in shuffled(product((chart.start, *chart.inner), _BOUNDS), rng):
        within = nx.single_source_shortest_path_length(chart.graph, node, cutoff=k)
        yield Draft(Form.NUMBER, (str(len(within) - 1),), {"node": node}, k=k)


KINDS: dict[str, Kind] = {
    kind.__name__: kind for kind in (branch, k_steps, valid_transition, bounded_count)
}
