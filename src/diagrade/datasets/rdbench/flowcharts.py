"""Drawing lots for a flowchart: a part of a topic's process that makes sense by itself."""

import random
from dataclasses import replace

import networkx as nx

from diagrade.datasets.rdbench.library import Decision, Flow, Jump, Step, Topic, items_in
from diagrade.diagram.graph import Diagram, Edge, Node, Shape

NODES = range(7, 15)
_FEWEST_DECISIONS = 2
_KEEP_DECISION, _KEEP_STEP, _KEEP_THIRD_BRANCH = 0.7, 0.55, 0.55
_PLAIN_START = 0.25
_TRIES = 1_000

Loose = list[tuple[str, str]]
"""Arrows that still need a target: the label of the source, and the condition."""


def sample_flowchart(topic: Topic, rng: random.Random) -> Diagram:
    """A flowchart whose nodes have their labels as ids. The first node is the start."""
    for _ in range(_TRIES):
        flow = _some_decisions(topic.flow, rng, nested=False)
        needed = {item.label for item in items_in(flow) if isinstance(item, Jump)}
        flow = _some_steps(flow, needed, rng)
        start = "Start" if rng.random() < _PLAIN_START else topic.start
        diagram = _wire((Step(start, "terminal"), *flow, Step(topic.end, "terminal")))
        if _is_sound(diagram):
            return diagram
    raise ValueError(f"The topic '{topic.name}' gives no flowchart of {NODES[0]} nodes or more.")


def _some_decisions(flow: Flow, rng: random.Random, nested: bool) -> Flow:
    kept: list[Step | Jump | Decision] = []
    for item in flow:
        if not isinstance(item, Decision):
            kept.append(item)
            continue
        conditions = rng.sample(list(item.branches), len(item.branches))
        if rng.random() >= _KEEP_THIRD_BRANCH:
            conditions = conditions[:2]
        branches = {key: _some_decisions(item.branches[key], rng, True) for key in conditions}
        if rng.random() < _KEEP_DECISION:
            kept.append(Decision(item.label, branches))
        elif nested:
            # The branch that holds this decision still needs one of its outcomes.
            kept += branches[conditions[0]]
    return tuple(kept)


def _some_steps(flow: Flow, needed: set[str], rng: random.Random) -> Flow:
    kept: list[Step | Jump | Decision] = []
    for item in flow:
        if isinstance(item, Decision):
            branches = {key: _branch(part, needed, rng) for key, part in item.branches.items()}
            kept.append(replace(item, branches=branches))
        elif not _is_optional(item, needed) or rng.random() < _KEEP_STEP:
            kept.append(item)
    return tuple(kept)


def _branch(flow: Flow, needed: set[str], rng: random.Random) -> Flow:
    """Some of a branch's steps, and at least one: an emptied branch would say "do nothing"."""
    return _some_steps(flow, needed, rng) or flow[-1:]


def _is_optional(item: Step | Jump, needed: set[str]) -> bool:
    return isinstance(item, Step) and item.shape != "terminal" and item.label not in needed


def _wire(flow: Flow) -> Diagram:
    nodes: list[Node] = []
    edges: list[Edge] = []

    def follow(part: Flow, loose: Loose) -> Loose:
        for item in part:
            edges.extend(Edge(source, item.label, condition) for source, condition in loose)
            if isinstance(item, Jump):
                return []
            shape: Shape = item.shape if isinstance(item, Step) else "diamond"
            nodes.append(Node(item.label, item.label, shape))
            if isinstance(item, Decision):
                branches = item.branches.items()
                loose = [end for key, arm in branches for end in follow(arm, [(item.label, key)])]
            else:
                loose = [] if shape == "terminal" and len(nodes) > 1 else [(item.label, "")]
        return loose

    follow(flow, [])
    return Diagram(tuple(nodes), tuple(edges))


def _is_sound(diagram: Diagram) -> bool:
    """Whether it has the right size, no stranded node, and no two arrows with the same ends."""
    graph = nx.DiGraph([(edge.source, edge.target) for edge in diagram.edges])
    decisions = sum(node.shape == "diamond" for node in diagram.nodes)
    return (
        len(diagram.nodes) in NODES
        and decisions >= _FEWEST_DECISIONS
        and diagram.nodes[1].shape != "diamond"
        and graph.number_of_edges() == len(diagram.edges)
        and len(nx.descendants(graph, diagram.nodes[0].id)) == len(diagram.nodes) - 1
    )
