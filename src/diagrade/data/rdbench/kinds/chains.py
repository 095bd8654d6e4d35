"""Questions that chain relations: the node that they ask about is described, and not named."""

import random
from collections.abc import Iterator

from diagrade.data.rdbench.kinds.draft import Chart, Draft, Hop, shuffled
from diagrade.questions.types import Form


def two_relations(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    return _chained(chart, 1, rng)


def three_relations(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    return _chained(chart, 2, rng)


def _chained(chart: Chart, count: int, rng: random.Random) -> Iterator[Draft]:
    """Each mixture of relations once before any comes again, since plain arrows are so many."""
    mixtures: dict[str, list[Draft]] = {}
    for node in chart.labels:
        for hops in _ways_from(chart, (node,), count):
            for draft in _last_relations(chart, node, hops):
                mixtures.setdefault(draft.family, []).append(draft)
    waiting = [shuffled(drafts, rng) for drafts in shuffled(mixtures.values(), rng)]
    while waiting := [drafts for drafts in waiting if drafts]:
        yield from (drafts.pop() for drafts in waiting)


def _ways_from(chart: Chart, passed: tuple[str, ...], count: int) -> Iterator[tuple[Hop, ...]]:
    if not count:
        yield ()
        return
    for hop in _hops(chart, passed[-1], first=len(passed) == 1):
        if hop.to not in passed:
            yield from ((hop, *rest) for rest in _ways_from(chart, (*passed, hop.to), count - 1))


def _hops(chart: Chart, node: str, first: bool) -> Iterator[Hop]:
    """Those that lead to exactly one node."""
    diagram = chart.diagram
    before, after = diagram.incoming(node), diagram.outgoing(node)
    if len(before) == 1:
        yield Hop("previous", before[0].source)
    for edge in after:
        label = diagram.node(edge.target).label
        if first and label != edge.target:
            yield Hop("repeated", edge.target, label)
        yield Hop("branch", edge.target, edge.label) if edge.label else Hop("next", edge.target)
    arrows = 0
    while len(after) == 1:
        node, arrows = after[0].target, arrows + 1
        after = diagram.outgoing(node)
    if arrows and after:
        yield Hop("next_decision", node, arrows=arrows)


def _last_relations(chart: Chart, named: str, hops: tuple[Hop, ...]) -> Iterator[Draft]:
    node, passed = hops[-1].to, {named, *(hop.to for hop in hops)}
    asked = [
        ("successors", Form.LIST, chart.in_order(chart.graph.successors(node)), ""),
        ("predecessors", Form.LIST, chart.in_order(chart.graph.predecessors(node)), ""),
        *(
            ("branch", Form.TEXT, (e.target,), e.label)
            for e in chart.diagram.outgoing(node)
            if e.label
        ),
    ]
    for relation, form, answer, condition in asked:
        if not passed.issuperset(answer):  # Going there and back needs no picture.
            yield Draft(
                form,
                answer,
                {"node": named} | ({"condition": condition} if condition else {}),
                family=" ".join([*(hop.relation for hop in hops), relation]),
                steps=1 + sum(hop.arrows for hop in hops),
                hops=hops,
                relation=relation,
            )
