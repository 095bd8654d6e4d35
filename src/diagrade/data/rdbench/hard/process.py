"""A hard flowchart's content: topics' processes in a row, with long jumps and repeated steps."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import networkx as nx

from diagrade.data.rdbench.kinds.draft import Chart
from diagrade.data.rdbench.library import hard_words
from diagrade.data.rdbench.sampling import NODES, sample_flowchart
from diagrade.data.rdbench.schema import Decision, Schema, Step, Topic, items_in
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

    @cached_property
    def repeated(self) -> frozenset[str]:
        return frozenset(node.label for node in self.schema.diagram.nodes if node.id != node.label)


def sample_process(
    topics: Sequence[Topic], nodes: int, repeats: bool, rng: random.Random
) -> Process | None:
    """Exactly `nodes` nodes, from the first few topics. None if the lots drawn don't allow it."""
    words = hard_words(topics[0].language)
    copies = (2 + nodes // 25) * repeats
    jumps = min(round(nodes / _NODES_TO_A_JUMP), nodes - copies - NODES[0])
    core = nodes - copies - jumps
    topics = topics[: math.ceil(core / NODES[-1])]
    shapes, outcomes = _vocabulary(topics)
    if len({canonical(label) for label in shapes}) < len(shapes) or not shapes:
        return None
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
        twins = {node.id for node in diagram.nodes if node.label == label}
        edge = rng.choice([e for e in _onward(diagram) if twins.isdisjoint((e.source, e.target))])
        diagram = _inserted(diagram, edge, twin := Node(f"{label} #{at + 1}", label))
        stages[twin.id] = stages[edge.source]
    drawn = {node.label for node in diagram.nodes}
    absent = tuple(label for label in shapes if label not in drawn)
    return Process(Schema(diagram, topics[0].language, absent), stages, shapes, outcomes)


def _vocabulary(topics: Sequence[Topic]) -> tuple[dict[str, Shape], dict[str, Items]]:
    """Both are empty if two of the topics share a label."""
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
    labels = [*(label for label, _ in shaped), *words.repeated]
    return (dict(shaped), outcomes) if len(set(labels)) == len(labels) else ({}, {})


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
        (edge, step)
        for edge in onward
        if edge.source in steps
        for step, arrows in nx.single_source_shortest_path_length(
            graph if ahead else graph.reverse(copy=False), edge.source, _FARTHEST_JUMP
        ).items()
        if step in steps and arrows >= LONG_JUMP - 1
    ]
    return rng.choice(options) if options else None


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
