"""What a question asks of the graph, as types, and the rules that it sets for a route.

Nodes are named by id, in sets, since several nodes may have the same label.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from diagrade.diagram.graph import Edge
from diagrade.methods.mcts.graph import Graph, Kind, Nodes
from diagrade.methods.mcts.labels import closest, polarity
from diagrade.methods.mcts.terms import Term

NONE: Nodes = frozenset()
SweepRead = Literal["reached", "last", "unreached", "cut_off", "deepest", "levels"]
ClimbRead = Literal["path", "edges", "bone", "siblings", "meeting", "same_bone"]


@dataclass(frozen=True)
class AllNodes:
    """Every node. The intent narrows them to a kind, counts them or looks for one."""


@dataclass(frozen=True)
class EdgeCount:
    pass


@dataclass(frozen=True)
class KindOf:
    node: Nodes
    as_shape: bool = False
    """Whether "diamond" is wanted rather than "decision"."""
    chinese: bool = False


@dataclass(frozen=True)
class Neighbours:
    nodes: Nodes
    backward: bool = False


@dataclass(frozen=True)
class EdgeBetween:
    """The edge that joins two nodes, whichever way it points."""

    first: Nodes
    second: Nodes


@dataclass(frozen=True)
class EdgeLabel:
    source: Nodes
    target: Nodes


@dataclass(frozen=True)
class ValidRoutes:
    """Which of the choices, each a run of nodes, follow the arrows."""

    choices: tuple[tuple[str, tuple[Nodes, ...]], ...]


@dataclass(frozen=True)
class Composed:
    """A term over the `operations`, which is evaluated exactly and needs no search."""

    term: Term


Lookup = (
    AllNodes | EdgeCount | KindOf | Neighbours | EdgeBetween | EdgeLabel | ValidRoutes | Composed
)


@dataclass(frozen=True)
class Rules:
    """What a question lays down about the route: branches to take, nodes and edges to avoid."""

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


@dataclass(frozen=True)
class Walk:
    """One route: to `target`, for `steps` edges, or with neither, until the flow ends."""

    origin: Nodes
    read: Literal["path", "edges", "last", "prerequisites"]
    target: Nodes = NONE
    steps: int | None = None
    via: tuple[Nodes, ...] = ()
    rules: Rules = Rules()
    shortest: bool = False


@dataclass(frozen=True)
class Sweep:
    """All routes at once, for at most `steps` edges."""

    origin: Nodes
    read: SweepRead = "reached"
    """`cut_off` is what it would have reached but for the rules. `levels` is a node of each."""
    steps: int | None = None
    rules: Rules = Rules()
    backward: bool = False
    through: tuple[Nodes, ...] = ()
    """If given, the only nodes that each step in turn may enter."""


@dataclass(frozen=True)
class Climb:
    """The paths toward a tree's root from one node or two. Two paths end where they meet."""

    origins: tuple[Nodes, ...]
    read: ClimbRead
    """A path leads from the first origin to the second, or else to the root."""


Goal = Lookup | Walk | Sweep | Climb


@dataclass(frozen=True)
class Intent:
    """A goal, and what to say of the nodes that it finds."""

    goal: Goal
    say: Literal["items", "count", "whether"] = "items"
    kind: Kind = "any"
    without: Nodes = NONE
    also: Nodes = NONE
    plus: int = 0
    """What to add to a count, as when the root is on level 1."""
    sought: Nodes = NONE
    """For "whether": yes means that one of these was found."""
    negated: bool = False
    """Whether the choice that wasn't found is wanted, or the opposite of yes or no."""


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
