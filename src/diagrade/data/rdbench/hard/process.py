"""A hard flowchart's content: topics' processes in a row, with long jumps and repeated steps."""

import math
import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import networkx as nx

from diagrade.data.rdbench.kinds.draft import Chart, shuffled
from diagrade.data.rdbench.library import hard_words
from diagrade.data.rdbench.sampling import NODES, sample_flowchart
from diagrade.data.rdbench.schema import Decision, Schema, Step, Topic, items_in, labels_in
from diagrade.diagram.graph import Diagram, Edge, Node, Shape
from diagrade.questions.canonical import canonical
from diagrade.questions.types import Items

LONG_JUMP = 4
"""The fewest arrows that a long back edge leads back over."""
_FARTHEST_JUMP = 16
_NODES_TO_A_JUMP = 7
_SHORTCUT_SHARE = 0.35


@dataclass(frozen=True)
class Process:
    schema: Schema
    """A repeated step's id is its label and a number."""
    stages: Mapping[str, int]
    """For each node, the number of the topic that it is part of."""
    shapes: Mapping[str, Shape]
    """For every label that would suit it, drawn or not."""
    outcomes: Mapping[str, Items]
    """For every such decision, all its outcomes, drawn or not."""


def sample_process(
    topics: Sequence[Topic], nodes: int, repeats: bool, rng: random.Random
) -> Process | None:
    """Exactly `nodes` nodes, from the first few topics. None if the lots drawn don't allow it."""
    words = hard_words(topics[0].language)
    copies = (2 + nodes // 25) * repeats
    jumps = min(round(nodes / _NODES_TO_A_JUMP), nodes - copies - NODES[0])
    core = nodes - copies - jumps
    topics = list(islice(_without_clashes(topics), math.ceil(core / NODES[-1])))
    shapes, outcomes = _vocabulary(topics)
    diagram, stages = _in_a_row(topics, core, rng)
    back, ahead = (rng.sample(list(w), len(w)) for w in (words.checks, words.shortcuts))
    for at in range(jumps):
        skips = bool(at and ahead and rng.random() < _SHORTCUT_SHARE) or not back
        label = (ahead if skips else back).pop()
        if not (found := _jump(diagram, skips, rng)):
            return None
        edge, target = found
        away, onward = outcomes[label]
        diagram = _inserted(diagram, edge, Node(label, label, "diamond"), onward)
        diagram = replace(diagram, edges=(*diagram.edges, Edge(label, target, away)))
        stages[label] = stages[edge.source]
    label = rng.choice(words.repeated)
    for at in range(copies):
        # No two share a neighbour, so "the step after X" says which one is meant.
        twins = {node.id for node in diagram.nodes if node.label == label}
        ends = [{edge.source, edge.target} for edge in diagram.edges]
        near = set[str]().union(*(pair for pair in ends if pair & twins))
        if not (free := [e for e in _onward(diagram) if near.isdisjoint((e.source, e.target))]):
            return None
        edge = rng.choice(free)
        diagram = _inserted(diagram, edge, twin := Node(f"{label} #{at + 1}", label))
        stages[twin.id] = stages[edge.source]
    drawn = {node.label for node in diagram.nodes}
    absent = _absent(drawn, topics, shapes, [*back, *ahead], jumps, rng)
    return Process(Schema(diagram, topics[0].language, absent), stages, shapes, outcomes)


def _absent(
    drawn: Collection[str],
    topics: Sequence[Topic],
    shapes: Mapping[str, Shape],
    unused: Sequence[str],
    jumps: int,
    rng: random.Random,
) -> Items:
    """A jump's label is among them as often as a topic's decision, so that neither is a hint."""
    labels = [label for topic in topics for label in labels_in(topic.flow)]
    decisions = [label in drawn for label in labels if shapes[label] == "diamond"]
    count = int(jumps * decisions.count(False) / decisions.count(True) + rng.random())
    return (*(label for label in labels if label not in drawn), *shuffled(unused, rng)[:count])


def _vocabulary(topics: Sequence[Topic]) -> tuple[dict[str, Shape], dict[str, Items]]:
    words = hard_words(topics[0].language)
    outcomes = {**words.checks, **words.shortcuts}
    shaped: list[tuple[str, Shape]] = [(label, "diamond") for label in outcomes]
    for topic in topics:
        shaped += [(topic.start, "terminal"), (topic.end, "terminal")]
        for item in items_in(topic.flow):
            if isinstance(item, Step):
                shaped.append((item.label, item.shape))
            elif isinstance(item, Decision):
                shaped.append((item.label, "diamond"))
                outcomes[item.label] = tuple(item.branches)
    return dict(shaped), outcomes


def _without_clashes(topics: Sequence[Topic]) -> Iterator[Topic]:
    """Those that share no label with an earlier one."""
    seen = set[str]()
    for topic in topics:
        if seen.isdisjoint(labels := set(map(canonical, topic.process_labels()))):
            seen |= labels
            yield topic


def _in_a_row(
    topics: Sequence[Topic], size: int, rng: random.Random
) -> tuple[Diagram, dict[str, int]]:
    """Each process's main end leads to the next one's start, and both become plain steps."""
    nodes, edges, stages = list[Node](), list[Edge](), dict[str, int]()
    for stage, topic in enumerate(topics):
        part = sample_flowchart(topic, rng, (size + stage) // len(topics))
        (start, *others), (first, *rest) = part.nodes, part.edges
        if nodes:
            start, first = Node(topic.start, topic.start), replace(first, source=topic.start)
            nodes[-1] = replace(nodes[-1], shape="box")
            edges.append(Edge(nodes[-1].id, start.id))
        nodes += [start, *others]
        edges += [first, *rest]
        stages |= {node.id: stage for node in (start, *others)}
    return Diagram(tuple(nodes), tuple(edges)), stages


def _jump(diagram: Diagram, ahead: bool, rng: random.Random) -> tuple[Edge, str] | None:
    """An arrow to put a decision on, and the distant step that its other outcome leads to."""
    onward = _onward(diagram)
    graph = nx.DiGraph([(edge.source, edge.target) for edge in onward])
    steps = {n.id for n in diagram.nodes[1:] if n.shape in ("box", "parallelogram")}
    options = [
        (edge, step, arrows)
        for edge in onward
        if edge.source in steps
        for step, arrows in nx.single_source_shortest_path_length(
            graph if ahead else graph.reverse(copy=False), edge.source, _FARTHEST_JUMP
        ).items()
        if step in steps
    ]
    far = [(edge, step) for edge, step, arrows in options if arrows >= LONG_JUMP - 1]
    # The smallest charts have room for a short way back only.
    found = far or [(edge, step) for edge, step, _ in options if not ahead]
    return rng.choice(found) if found else None


def _onward(diagram: Diagram) -> list[Edge]:
    loops = Chart(Schema(diagram)).loops
    return [edge for edge in diagram.edges if (edge.source, edge.target) not in loops]


def _inserted(diagram: Diagram, edge: Edge, node: Node, condition: str = "") -> Diagram:
    at, after = diagram.edges.index(edge), diagram.nodes.index(diagram.node(edge.source)) + 1
    halves = replace(edge, target=node.id), Edge(node.id, edge.target, condition)
    return Diagram(
        (*diagram.nodes[:after], node, *diagram.nodes[after:]),
        (*diagram.edges[:at], *halves, *diagram.edges[at + 1 :]),
    )
