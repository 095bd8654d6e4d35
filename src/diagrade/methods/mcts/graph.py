"""A parsed diagram, indexed for the questions that RD-MCTS asks of it."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Literal

from diagrade.diagram.graph import Diagram, Edge, Shape
from diagrade.methods.mcts.edges import by_source, distances, turned

Nodes = frozenset[str]
Kind = Literal[
    "any",
    "start",
    "end",
    "decision",
    "process",
    "terminal",
    "input/output",
    "root",
    "inner",
    "leaf",
    "bone",
    "cause",
    "sub-cause",
]

_SHAPES: dict[Kind, Shape] = {
    "decision": "diamond",
    "process": "box",
    "terminal": "terminal",
    "input/output": "parallelogram",
}
_WELL_READ = 0.97
_START = re.compile(r"\W*(start|begin|开始)\W*", re.IGNORECASE)
_END = re.compile(r"\W*(end|stop|finish|done|exit|结束|完成)\W*", re.IGNORECASE)


class Graph:
    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.labels = {node.id: node.label for node in diagram.nodes}
        self.edges = self._between_nodes(diagram.edges)
        joined = {(edge.source, edge.target) for edge in self.edges}
        self.candidates = tuple(
            edge
            for edge in self._between_nodes(diagram.candidates)
            if (edge.source, edge.target) not in joined
        )
        self.outgoing = by_source(self.edges)
        self.offered = by_source(self.candidates)
        self.incoming = by_source(map(turned, self.edges))
        """Each node's incoming edges, turned to lead away from it."""

    def _between_nodes(self, edges: Iterable[Edge]) -> tuple[Edge, ...]:
        known = self.labels.keys()
        return tuple(dict.fromkeys(edge for edge in edges if {edge.source, edge.target} <= known))

    def ordered(self, nodes: Collection[str]) -> tuple[str, ...]:
        """In the diagram's order, since a set's differs from one process to the next."""
        return tuple(node for node in self.labels if node in nodes)

    def named(self, labels: Collection[str]) -> Nodes:
        return frozenset(node for node, label in self.labels.items() if label in labels)

    @cached_property
    def misread(self) -> dict[str, str]:
        """The labels that OCR may have garbled, by node."""
        return {node.id: node.label for node in self.diagram.nodes if node.confidence < _WELL_READ}

    @cached_property
    def branches(self) -> tuple[str, ...]:
        labels = (edge.label for edge in (*self.edges, *self.candidates))
        return tuple(dict.fromkeys(filter(None, labels)))

    @cached_property
    def starts(self) -> Nodes:
        """Where the flow begins. A node that only lost its arrow in the parse doesn't count."""
        sources = [node for node in self.labels if self.outgoing[node] and not self.incoming[node]]
        if self.diagram.category != "flowchart":
            return frozenset(sources)
        called_start = [node for node, label in self.labels.items() if _START.fullmatch(label)]
        terminals = [node for node in sources if self.diagram.node(node).shape == "terminal"]
        return frozenset(called_start or terminals or sources)

    @cached_property
    def ends(self) -> Nodes:
        """Where the flow stops. Beside marked ends, a node with a doubtful exit isn't one."""
        sinks = [node for node in self.labels if self.incoming[node] and not self.outgoing[node]]
        if self.diagram.category != "flowchart":
            return frozenset(sinks)
        doubted = {edge.source for edge in self.candidates}
        marked = {
            node
            for node in self.labels
            if not self.outgoing[node] and node not in self.starts and self._looks_final(node)
        }
        return frozenset(marked | {node for node in sinks if not (marked and node in doubted)})

    def _looks_final(self, node: str) -> bool:
        offered = any(edge.target == node for edge in self.candidates)
        rounded = self.diagram.node(node).shape == "terminal"
        linked = offered or bool(self.incoming[node])
        return linked and (rounded or bool(_END.fullmatch(self.labels[node])))

    def of_kind(self, kind: Kind) -> Nodes:
        """For a flowchart's kinds. `kinds.of_kind` knows a tree's too."""
        if kind == "any":
            return frozenset(self.labels)
        if kind in ("start", "end"):
            return self.starts if kind == "start" else self.ends
        shaped = frozenset(node.id for node in self.diagram.nodes if node.shape == _SHAPES[kind])
        if kind == "decision" and not shaped:
            return frozenset(filter(self.is_decision, self.labels))
        return shaped

    def is_decision(self, node: str) -> bool:
        branches = sum(bool(edge.label) for edge in self.outgoing[node])
        return branches > 1 or self.diagram.node(node).shape == "diamond"

    def fills_gap(self, candidate: Edge, adopted: Collection[Edge] = ()) -> bool:
        """Whether a doubtful edge joins a loose end: the local evidence that a repair needs."""
        source, target = candidate.source, candidate.target
        exits = len(self.outgoing[source]) + sum(edge.source == source for edge in adopted)
        entered = self.incoming[target] or any(edge.target == target for edge in adopted)
        if self.diagram.category == "hierarchy":
            return not entered and sum(not self.incoming[node] for node in self.labels) > 1
        if self.diagram.category == "fishbone":
            return not exits and sum(not self.outgoing[node] for node in self.labels) > 1
        needed = 2 if self.is_decision(source) else int(source not in self.ends)
        return exits < needed or not (entered or self.starts == {target})

    @cached_property
    def mended(self) -> "Graph":
        """With the likeliest doubtful edge adopted at each loose end, whatever the question."""
        adopted: list[Edge] = []
        for edge in sorted(self.candidates, key=lambda edge: -edge.confidence):
            if self.fills_gap(edge, adopted) and turned(edge) not in adopted:
                adopted.append(edge)
        return Graph(replace(self.diagram, edges=(*self.edges, *adopted))) if adopted else self

    @cached_property
    def is_whole(self) -> bool:
        """Whether the parse is in one piece and free of doubt, so that absence means something."""
        links = [*self.edges, *map(turned, self.edges)]
        piece = distances(list(self.labels)[:1], links)
        return len(piece) == len(self.labels) and not any(map(self.fills_gap, self.candidates))
