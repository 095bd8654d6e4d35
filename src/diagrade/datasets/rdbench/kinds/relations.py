"""Level 2: one arrow, or the arrows at one node."""

import random
from collections.abc import Iterator

from diagrade.datasets.rdbench.kinds.draft import Chart, Draft, Kind, shuffled, yes_and_no
from diagrade.questions.types import Form


def successors(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    for node in shuffled((chart.start, *chart.inner), rng):
        after = chart.in_order(chart.graph.successors(node))
        wrong = chart.others(rng, node, *after, tempting=chart.graph.predecessors(node))
        yield Draft(Form.LIST, after, {"node": node}, wrong)


def predecessors(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    for node in shuffled((*chart.inner, *chart.ends), rng):
        before = chart.in_order(chart.graph.predecessors(node))
        wrong = chart.others(rng, node, *before, tempting=chart.graph.successors(node))
        yield Draft(Form.LIST, before, {"node": node}, wrong)


def direction(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    """Of inner nodes only: the way of an arrow at a start or an end is known without looking."""
    inner = [(one, other) for one, other in chart.graph.edges if {one, other} <= set(chart.inner)]
    one_way = shuffled((pair for pair in inner if not chart.graph.has_edge(*pair[::-1])), rng)
    forward = [{"node": source, "other": target} for source, target in one_way[::2]]
    backward = [{"node": target, "other": source} for source, target in one_way[1::2]]
    return yes_and_no(forward, backward, rng)


def edge_condition(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    for edge in shuffled((edge for edge in chart.diagram.edges if edge.label), rng):
        # Only the decision's own conditions are offered: another's wouldn't fit its question.
        beside = [other.label for other in chart.diagram.outgoing(edge.source)]
        wrong = shuffled((text for text in beside if text != edge.label), rng)
        labels = {"node": edge.source, "other": edge.target}
        yield Draft(Form.TEXT, (edge.label,), labels, tuple(wrong))


KINDS: dict[str, Kind] = {
    kind.__name__: kind for kind in (successors, predecessors, direction, edge_condition)
}
