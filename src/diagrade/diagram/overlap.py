"""What graphs have in common: the F1 of their nodes, edges and triples, and a majority's graph."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import mode
from typing import Literal, get_args

from diagrade.diagram.graph import Diagram, Edge, Node
from diagrade.questions.canonical import canonical

Part = Literal["node", "edge", "triple"]
"""A node's label; an edge's source and target; or those with the edge's label between them."""
PARTS: tuple[Part, ...] = get_args(Part)
Spelling = Callable[[str], str]


def parts(diagram: Diagram, part: Part, spelt: Spelling = canonical) -> Counter[tuple[str, ...]]:
    """A multiset, since labels may repeat."""
    return Counter(_keys(diagram, part, spelt))


def matched(found: Diagram, truth: Diagram, part: Part) -> list[bool]:
    """Whether each of `found`'s nodes, or else edges, counts as right. Earlier ones match first."""
    left, marks = parts(truth, part), []
    for key in _keys(found, part, canonical):
        marks.append(left[key] > 0)
        left[key] -= 1
    return marks


def f1(found: Diagram, truth: Diagram, part: Part, spelt: Spelling = canonical) -> float:
    """Where the truth has no edges, a graph without any is right, but no graph at all isn't."""
    given, due = parts(found, part, spelt), parts(truth, part, spelt)
    if not (given or due):
        return float(bool(found.nodes))
    return 2 * (given & due).total() / (given.total() + due.total())


def chained(labels: Sequence[str]) -> Diagram:
    """Each label leading to the next: what reading the text gives, without following any line."""
    nodes = tuple(Node(str(at), label) for at, label in enumerate(labels))
    return Diagram(nodes, tuple(Edge(a.id, b.id) for a, b in pairwise(nodes)))


def majority(graphs: Sequence[Diagram]) -> Diagram:
    """The nodes and edges that over half of these transcripts' graphs have, as first spelt."""
    nodes: dict[str, list[Node]] = defaultdict(list)
    edges: dict[tuple[str, str], list[list[str]]] = defaultdict(list)
    for graph in graphs:
        labels: dict[tuple[str, str], list[str]] = defaultdict(list)
        for edge in graph.edges:
            labels[canonical(edge.source), canonical(edge.target)].append(edge.label)
        for name, node in {canonical(node.id): node for node in reversed(graph.nodes)}.items():
            nodes[name].append(replace(node, id=name))
        for ends, between in labels.items():
            edges[ends].append(between)
    in_order = dict.fromkeys(canonical(node.id) for graph in graphs for node in graph.nodes)
    return Diagram(
        tuple(nodes[name][0] for name in in_order if 2 * len(nodes[name]) > len(graphs)),
        tuple(
            Edge(*ends, label)
            for ends, votes in edges.items()
            if 2 * len(votes) > len(graphs)
            for label in mode(map(tuple, votes))
        ),
        mode(graph.category for graph in graphs) if graphs else "flowchart",
    )


def _keys(diagram: Diagram, part: Part, spelt: Spelling) -> list[tuple[str, ...]]:
    labels = {node.id: spelt(node.label) for node in diagram.nodes}
    if part == "node":
        return [(label,) for label in labels.values()]
    if part == "edge":
        return [(labels[edge.source], labels[edge.target]) for edge in diagram.edges]
    return [(labels[edge.source], spelt(edge.label), labels[edge.target]) for edge in diagram.edges]
