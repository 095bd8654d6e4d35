"""The likeliest readings of a picture: whole graphs, chosen among the parser's alternatives.

A reading weighs the product of its choices' probabilities, and less for each way in which it makes
no sense as a flowchart. The search is best first, and changes one choice at a time.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from diagrade.diagram.graph import Diagram, Edge, Node
from diagrade.methods.mcts.graph import Graph, Nodes, by_source, distances
from diagrade.methods.mcts.settings import MctsSettings

_SENSE = {
    "a decision without two branches": 0.03,
    "branches that can't be told apart": 0.1,
    "a dead end": 0.1,
    "another start": 0.1,
    "a step that forks": 0.3,
    "a label on a step's arrow": 0.5,
    "a way on from an end": 0.3,
}
"""What a reading's weight is multiplied by for a fault. Each repeat of one costs less, since a
fault that is common in a chart is more likely its author's habit."""
_NEGLIGIBLE = 0.001
_MOST_CHANGES = 48
_AT_A_FAULT = 30
"""A change at a faulty node is tried as soon as one elsewhere that is this much likelier."""


@dataclass(frozen=True)
class Reading:
    graph: Graph
    probability: float


@dataclass(frozen=True)
class _Choices:
    dropped: Nodes
    edges: tuple[Edge | None, ...]
    """What each line is taken for."""


@dataclass(frozen=True)
class _Judged:
    choices: _Choices
    edges: tuple[Edge, ...]
    faulty: Nodes
    score: float


def trusted_readings(diagram: Diagram, settings: MctsSettings) -> tuple[Reading, ...]:
    """None of a parse with warnings, unless it is plainly a flowchart and little of it is lost."""
    if not (diagram.alternatives and settings.weighs_readings) or _is_edited(diagram):
        return ()
    if diagram.warnings and (diagram.coverage < settings.least_coverage or not _branches(diagram)):
        return ()
    readings = likeliest_readings(diagram, settings.readings)
    return readings if readings[0].graph.edges else ()


def _is_edited(diagram: Diagram) -> bool:
    """Whether a user's parser has corrected a graph, which its old alternatives would undo."""
    nodes, lines = {node.id for node in diagram.nodes}, diagram.alternatives
    offered = {(edge.source, edge.target, edge.label) for line in lines for edge in line}
    joined = {frozenset((e.source, e.target)) for e in (*diagram.edges, *diagram.candidates)}
    likely = (line for line in lines if sum(edge.confidence for edge in line) > 0.5)
    return not (
        all(nodes >= {source, target} for source, target, _ in offered)
        and all((edge.source, edge.target, edge.label) in offered for edge in diagram.edges)
        and all(any({e.source, e.target} in joined for e in line) for line in likely)
    )


def _branches(diagram: Diagram) -> bool:
    """Whether a diamond has differently labelled arrows, as no architecture diagram's has."""
    outgoing = by_source(diagram.edges)
    diamonds = (node.id for node in diagram.nodes if node.shape == "diamond")
    return any(len({edge.label for edge in outgoing[node]} - {""}) > 1 for node in diamonds)


def likeliest_readings(diagram: Diagram, most: int) -> tuple[Reading, ...]:
    """Best first. Their probabilities add up to 1."""
    start = _Choices(
        Nodes(node.id for node in diagram.nodes if node.probability < 0.5),
        tuple(max(_options(line), key=lambda pair: pair[1])[0] for line in diagram.alternatives),
    )
    waiting, tried = [_judged(diagram, start)], {start}
    found: dict[tuple[Nodes, frozenset[Edge]], _Judged] = {}
    best = -math.inf
    for _ in range(2 * most):  # Those on the way up to the best one may count for nothing.
        waiting.sort(key=lambda each: each.score)
        if not waiting or waiting[-1].score < best + math.log(_NEGLIGIBLE):
            break
        one = waiting.pop()
        best = max(best, one.score)
        if found.setdefault((one.choices.dropped, frozenset(one.edges)), one) is one:
            least = _NEGLIGIBLE * math.exp(best - one.score)
            changes = sorted(_changes(diagram, one, least), key=lambda change: -change[0])
            new = [choices for _, choices in changes[:_MOST_CHANGES] if choices not in tried]
            tried.update(new)
            waiting += [_judged(diagram, choices) for choices in new]
    kept = sorted(found.values(), key=lambda each: -each.score)[:most]
    weights = [math.exp(each.score - best) for each in kept]
    return tuple(
        Reading(_graph(diagram, each), weight / sum(weights))
        for each, weight in zip(kept, weights, strict=True)
    )


def _options(
    line: tuple[Edge, ...], dropped: Nodes = frozenset()
) -> list[tuple[Edge | None, float]]:
    edges = [(e, e.confidence) for e in line if e.source not in dropped and e.target not in dropped]
    return [*edges, (None, max(1 - sum(chance for _, chance in edges), _NEGLIGIBLE / 10))]


def _chance(node: Node, is_dropped: bool) -> float:
    return max(1 - node.probability if is_dropped else node.probability, _NEGLIGIBLE / 10)


def _judged(diagram: Diagram, choices: _Choices) -> _Judged:
    dropped, edges = choices.dropped, []
    score = sum(math.log(_chance(node, node.id in dropped)) for node in diagram.nodes)
    for line, edge in zip(diagram.alternatives, choices.edges, strict=True):
        if edge and edge.source not in dropped and edge.target not in dropped:
            edges.append(edge)
            score += math.log(edge.confidence)
        else:
            score += math.log(_options(line, dropped)[-1][1])
    faults = _faults([node for node in diagram.nodes if node.id not in dropped], edges)
    score += sum(math.log(_SENSE[kind]) * math.log2(1 + len(at)) for kind, at in faults.items())
    return _Judged(choices, tuple(edges), Nodes().union(*faults.values()), score)


def _changes(diagram: Diagram, one: _Judged, least: float) -> Iterator[tuple[float, _Choices]]:
    """The choices that differ in one node or line, each with how promising it is."""
    dropped, edges = one.choices.dropped, one.choices.edges
    for node in diagram.nodes:
        odds = _chance(node, node.id not in dropped) / _chance(node, node.id in dropped)
        odds *= _AT_A_FAULT if node.id in one.faulty or (one.faulty and node.id in dropped) else 1
        if odds > least:
            yield odds, _Choices(dropped ^ {node.id}, edges)
    for at, line in enumerate(diagram.alternatives):
        options = dict(_options(line, dropped))
        now = edges[at] if edges[at] in options else None
        for edge, chance in options.items():
            ends = {end for e in (edge, now) if e for end in (e.source, e.target)}
            odds = chance / options[now] * (_AT_A_FAULT if ends & one.faulty else 1)
            if edge != now and odds > least:
                yield odds, _Choices(dropped, (*edges[:at], edge, *edges[at + 1 :]))


def _faults(nodes: list[Node], edges: list[Edge]) -> dict[str, list[str]]:
    """The nodes with each fault. A chart of plain boxes follows no convention, and has none."""
    shapes, faults = {node.shape for node in nodes}, defaultdict[str, list[str]](list)
    if "diamond" not in shapes:
        return faults
    outgoing, entered = by_source(edges), {edge.target for edge in edges}
    for node in nodes:
        labels = [edge.label for edge in outgoing[node.id]]
        is_decision, is_terminal = node.shape == "diamond", node.shape == "terminal"
        broken = {
            "a decision without two branches": is_decision and len(labels) < 2,
            "branches that can't be told apart": is_decision
            and (len(set(labels)) < len(labels) or "" in labels),
            "a dead end": not labels and not is_terminal and "terminal" in shapes,
            "a step that forks": not is_decision and len(labels) > 1,
            "a label on a step's arrow": not is_decision and any(labels),
            "a way on from an end": is_terminal and labels and node.id in entered,
        }
        for kind in filter(broken.get, broken):
            faults[kind].append(node.id)
    reached: set[str] = set()
    for node in sorted(nodes, key=lambda node: (node.id in entered, node.shape != "terminal")):
        if node.id not in reached:
            faults["another start"] += [node.id] if reached else []
            reached.update(distances([node.id], edges))
    return faults


def _graph(diagram: Diagram, one: _Judged) -> Graph:
    dropped = one.choices.dropped
    return Graph(
        replace(
            diagram,
            nodes=tuple(node for node in diagram.nodes if node.id not in dropped),
            edges=one.edges,
            candidates=(),
            alternatives=(),
            groups=tuple(
                replace(group, members=tuple(m for m in group.members if m not in dropped))
                for group in diagram.groups
            ),
        )
    )
