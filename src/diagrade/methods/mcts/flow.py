"""A graph under a question's premises: the arrows that are left, and their loops and order."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import networkx as nx

from diagrade.diagram.graph import Edge
from diagrade.methods.mcts.goals import Rules, labelled
from diagrade.methods.mcts.graph import Graph, Nodes, distances, tree_of, turned

Route = tuple[str, ...]
_MOST_STEPS = 1_000


class UnsettledError(Exception):
    """The graph leaves the answer open, as when it depends on a branch that isn't given."""


class AbsentError(UnsettledError):
    """The graph lacks a node, a branch or an arrow that the goal takes for granted."""

    def __init__(self, near: Iterable[str] = (), text: str = "") -> None:
        self.text = text
        self.near = Nodes(near)
        """The nodes at which it should have been."""


class UnsuitedError(UnsettledError):
    """The goal makes no sense on this diagram, like a parent in a flowchart with decisions."""


def only(nodes: Iterable[str]) -> str:
    found = list(nodes)
    if len(found) != 1:
        raise UnsettledError
    return found[0]


@dataclass(frozen=True)
class Flow:
    graph: Graph
    rules: Rules = Rules()  # noqa: RUF009 (it is frozen)
    starts: Nodes = frozenset()
    """Where the question sets out from, if not from the diagram's start."""
    via: tuple[Nodes, ...] = ()

    @cached_property
    def origin(self) -> Nodes:
        tree = tree_of(self.graph)
        is_tree = self.graph.diagram.category == "hierarchy"
        return self.starts or (tree.root if is_tree else self.graph.starts)

    @cached_property
    def unconditional(self) -> "Flow":
        return (
            self if self.rules == Rules() and not self.via else Flow(self.graph, starts=self.starts)
        )

    @cached_property
    def edges(self) -> list[Edge]:
        """Those that the premises leave. A decision that is given is also taken to be met."""
        if self.rules == Rules() and not self.via:
            return list(self.graph.edges)
        drawn = set(self.graph.edges)
        edges = [edge for edge in self.rules.edges(self.graph) if edge in drawn]
        reached = distances(self.origin, edges).keys()
        met = [Nodes({node}) for node, _ in self.rules.conditions if node in reached]
        for stop in (*met, *self.via):
            before, after = distances(stop, map(turned, edges)), distances(stop, edges)
            edges = [
                e
                for e in edges
                if e.target in before or e.source in after or e.source not in reached
            ]
        return edges

    @cached_property
    def forward(self) -> "nx.DiGraph[str]":
        return self._indexed(self.edges)

    @cached_property
    def backward(self) -> "nx.DiGraph[str]":
        """Turned round. Given conditions, it is the way that the flow came under them."""
        edges = [edge for edge in self.edges if edge.source not in self.lost]
        if self.rules.conditions or self.rules.otherwise:
            given = Nodes().union(
                *(c for c in self.loops if c & dict(self.rules.conditions).keys())
            )
            unasked = {pair for pair in self.back_edges if not given.issuperset(pair)}
            edges = [edge for edge in edges if (edge.source, edge.target) not in unasked]
        return self._indexed(map(turned, edges))

    @cached_property
    def upward(self) -> "nx.DiGraph[str]":
        tree = tree_of(self.graph)
        if not tree.is_tree:
            raise UnsuitedError
        return self._indexed(
            e for e in tree.upward.edges if not {e.source, e.target} & self.rules.avoid
        )

    @cached_property
    def downward(self) -> "nx.DiGraph[str]":
        return self.upward.reverse()

    def _indexed(self, edges: Iterable[Edge]) -> "nx.DiGraph[str]":
        indexed: nx.DiGraph[str] = nx.DiGraph()
        indexed.add_nodes_from(self.graph.labels)
        indexed.add_edges_from((edge.source, edge.target) for edge in edges)
        return indexed

    @cached_property
    def reached(self) -> Nodes:
        return Nodes(distances(self.origin, self.edges)) - self.rules.avoid

    @cached_property
    def lost(self) -> Nodes:
        """What the flow would reach but for the premises."""
        return self.unconditional.reached - self.reached

    @property
    def back_edges(self) -> frozenset[tuple[str, str]]:
        return _back_edges(self.graph)

    @cached_property
    def first_pass(self) -> "nx.DiGraph[str]":
        return self._indexed(e for e in self.edges if (e.source, e.target) not in self.back_edges)

    @cached_property
    def closing(self) -> list[tuple[str, str]]:
        """The arrows that close a loop, of those that the flow can take."""
        return [p for p in self.back_edges if self.forward.has_edge(*p) and p[0] not in self.lost]

    @cached_property
    def loops(self) -> list[Nodes]:
        """One for each arrow that closes it, however its steps branch on the way round."""
        rounds = (
            self._between(self.first_pass, head, tail) or self._between(self.forward, head, tail)
            for tail, head in self.closing
        )
        return [nodes for nodes in rounds if nodes]

    @staticmethod
    def _between(arrows: "nx.DiGraph[str]", first: str, last: str) -> Nodes:
        return Nodes({first, *nx.descendants(arrows, first)} & {last, *nx.ancestors(arrows, last)})

    @cached_property
    def later(self) -> dict[str, Nodes]:
        """What comes after each node. Within a loop, the first time round decides."""
        reach = {node: nx.descendants(self.forward, node) for node in self.forward}
        return {
            node: Nodes(nx.descendants(self.first_pass, node)).union(
                other for other in found if node not in reach[other]
            )
            for node, found in reach.items()
        }

    def earlier(self, nodes: Nodes) -> Nodes:
        return Nodes(node for node, later in self.later.items() if later & nodes) - self.lost

    def when(self, decisions: Nodes, branch: str) -> "Flow":
        decision = only(Nodes(edge.source for edge in self.branch(decisions, branch)))
        if self.rules.script(decision) not in ((), (branch,)):
            raise UnsettledError  # The branch changes from one visit to the next.
        conditions = tuple(dict.fromkeys([*self.rules.conditions, (decision, branch)]))
        return replace(self, rules=replace(self.rules, conditions=conditions))

    def branch(self, decisions: Nodes, branch: str) -> list[Edge]:
        found = [e for node in decisions for e in labelled(branch, self.graph.outgoing[node])]
        if found:
            return found
        exits = [edge for node in decisions for edge in self.graph.outgoing[node]]
        if len(exits) > 1 and not all(edge.label for edge in exits):
            raise UnsettledError  # The parse may have lost the label.
        raise AbsentError(decisions, branch)

    @property
    def here(self) -> Nodes:
        """The last of the decisions that are given and of where the question sets out."""
        stops = Nodes(dict(self.rules.conditions)) | self.starts
        if not stops:
            raise UnsuitedError
        return Nodes({only(stops - self.earlier(stops))})

    def required(self, target: Nodes) -> Nodes:
        """The nodes on every way to the target, without the target itself."""
        if self.reached.isdisjoint(target):
            raise UnsettledError
        return Nodes(
            node
            for node in self.reached - target
            if target.isdisjoint(
                distances(self.origin, (e for e in self.edges if e.source != node))
            )
        )

    def common_ancestor(self, nodes: Nodes) -> Nodes:
        if len(nodes) < 2:
            raise UnsuitedError
        shared = Nodes.intersection(*(reach(self.upward, Nodes({node})) for node in nodes))
        if any(reach(self.upward, Nodes({node})) & nodes for node in nodes):
            raise UnsettledError  # People differ on whether a node is its own ancestor.
        return shared - step(self.upward, shared)

    def depth(self, node: str) -> int:
        heights = nx.single_source_shortest_path_length(self.upward, node)
        return int(heights[only(tree_of(self.graph).root & heights.keys())])


def step(arrows: "nx.DiGraph[str]", nodes: Nodes, times: int = 1) -> Nodes:
    if not 0 < times <= _MOST_STEPS:
        raise UnsettledError
    for _ in range(times):
        nodes = Nodes(other for node in nodes for other in arrows[node])
    return nodes


def reach(arrows: "nx.DiGraph[str]", nodes: Nodes, most: int | None = None) -> Nodes:
    """What lies one or more arrows from one of the nodes, other than that node itself."""
    return Nodes(
        other
        for node in nodes
        for other in nx.single_source_shortest_path_length(arrows, node, most)
        if other != node
    )


def nearest(arrows: "nx.DiGraph[str]", nodes: Nodes, wanted: Nodes) -> Nodes:
    """The first wanted node on each way on."""
    met, frontier = Nodes(), nodes
    while frontier := step(arrows, frontier) - met:
        met, frontier = met | frontier, frontier - wanted
    return met & wanted


@lru_cache(maxsize=64)
def _back_edges(graph: Graph) -> frozenset[tuple[str, str]]:
    """The arrows that close a loop: they lead to its node that is nearest the start."""
    depths = distances(graph.starts or list(graph.labels)[:1], graph.edges)
    left, found = Flow(graph).forward.copy(), set()
    for node in sorted(graph.labels, key=lambda node: depths.get(node, len(graph.labels))):
        onward = {node, *nx.descendants(left, node)}
        found |= {(source, node) for source in left.predecessors(node) if source in onward}
        left.remove_node(node)
    return frozenset(found)
