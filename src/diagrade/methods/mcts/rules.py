"""What a question lays down about the way through a diagram, and the edges that obey it."""

from collections.abc import Sequence
from dataclasses import dataclass

from diagrade.diagram.graph import Edge
from diagrade.methods.mcts.graph import Graph, Nodes
from diagrade.methods.mcts.labels import closest, polarity


@dataclass(frozen=True)
class Rules:
    conditions: tuple[tuple[str, str], ...] = ()
    """A decision and its branch. One that is listed again has a branch for each visit in turn."""
    otherwise: str = ""
    """The branch to take at every other decision that has it."""
    avoid: Nodes = frozenset()
    cut: frozenset[tuple[str, str]] = frozenset()
    """Edges that are out of use, as source and target."""

    def script(self, node: str) -> tuple[str, ...]:
        return tuple(branch for decision, branch in self.conditions if decision == node)

    def exits(self, graph: Graph, node: str, visit: int | None = None) -> list[Edge]:
        """The edges and candidates that may be taken from a node on one visit, or on any."""
        edges = [*graph.outgoing[node], *graph.offered[node]]
        if script := self.script(node):
            branches = script if visit is None else [script[min(visit, len(script) - 1)]]
            taken = {edge for branch in branches for edge in _or_by_elimination(branch, edges)}
            edges = [edge for edge in edges if edge in taken]
        elif self.otherwise:
            edges = labelled(self.otherwise, edges) or edges
        return [
            edge
            for edge in edges
            if not {node, edge.target} & self.avoid and (node, edge.target) not in self.cut
        ]

    def edges(self, graph: Graph) -> list[Edge]:
        return [edge for node in graph.labels for edge in self.exits(graph, node)]


def labelled(branch: str, edges: Sequence[Edge]) -> list[Edge]:
    """The edges that carry this branch's label. "True" and "Y" both mean "Yes"."""
    labels = closest(branch, (edge.label for edge in edges))
    if not labels and (wanted := polarity(branch)) is not None:
        return [edge for edge in edges if polarity(edge.label) is wanted]
    return [edge for edge in edges if edge.label in labels]


def _or_by_elimination(branch: str, edges: Sequence[Edge]) -> list[Edge]:
    """Where the parse lost or garbled a label, the branch is among those that can't be others."""
    if found := labelled(branch, edges):
        return found
    if polarity(branch) is not None and any(polarity(edge.label) is not None for edge in edges):
        return [edge for edge in edges if polarity(edge.label) is None]
    return [edge for edge in edges if not edge.label] if len(edges) > 1 else []
