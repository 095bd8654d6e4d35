"""A graph under a question's premises, and the exact algorithms that composed goals need."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import networkx as nx

from diagrade.diagram.graph import Edge
from diagrade.methods.mcts.goals import Rules, labelled
from diagrade.methods.mcts.graph import Graph, Nodes, distances, tree_of, turned

Route = tuple[str, ...]
_MOST_ROUTES = 20_000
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

    @cached_property
    def back_edges(self) -> frozenset[tuple[str, str]]:
        """The arrows that close a loop: they lead to a node on it that is nearer the start."""
        whole = Flow(self.graph).forward
        depths = distances(self.graph.starts or list(self.graph.labels)[:1], self.graph.edges)
        cycles = _bounded(nx.simple_cycles(whole))
        entries = ((c, c.index(min(c, key=lambda n: depths.get(n, len(whole))))) for c in cycles)
        return frozenset((cycle[at - 1], cycle[at]) for cycle, at in entries)

    @cached_property
    def first_pass(self) -> "nx.DiGraph[str]":
        return self._indexed(e for e in self.edges if (e.source, e.target) not in self.back_edges)

    @cached_property
    def loops(self) -> list[Nodes]:
        return [
            Nodes(c) for c in _bounded(nx.simple_cycles(self.forward)) if self.lost.isdisjoint(c)
        ]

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
        """The last of the decisions that are given, or else where the question sets out."""
        decisions = Nodes(dict(self.rules.conditions))
        if not (decisions or self.starts):
            raise UnsuitedError
        if self.starts and decisions - self.starts:
            raise UnsettledError
        return Nodes({only(self.starts or decisions - self.earlier(decisions))})

    def routes(self, origin: Nodes, target: Nodes) -> list[Route]:
        """Those that visit no node twice. Two branches to one node are two routes."""
        useful = distances(target, map(turned, self.edges)).keys()
        arrows: nx.MultiDiGraph[str] = nx.MultiDiGraph()
        arrows.add_nodes_from(origin | target)
        arrows.add_edges_from((e.source, e.target) for e in self.edges if e.target in useful)
        found = (
            tuple(route)
            for node in self.graph.ordered(origin - self.rules.avoid)
            for route in nx.all_simple_paths(arrows, node, target)
        )
        return [r for r in _bounded(found) if all(not stop.isdisjoint(r) for stop in self.via)]

    def shortest(self, origin: Nodes, target: Nodes) -> list[Route]:
        return _extreme(self.routes(origin, target), -1)

    def longest(self, origin: Nodes, target: Nodes) -> list[Route]:
        return _extreme(self.routes(origin, target), 1)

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

    def happens(self, nodes: Nodes) -> bool:
        """Yes if every run visits one of the nodes, and no if none does."""
        ends = self.graph.ends
        if self.unconditional is self:
            raise UnsuitedError
        if self.reached.isdisjoint(nodes):
            if self.reached.isdisjoint(ends) and not nodes <= ends and self.loops:
                raise UnsettledError  # The flow may leave the loop on a later round.
            return False
        around = distances(self.origin, (edge for edge in self.edges if edge.source not in nodes))
        if (ends - nodes).isdisjoint(around):
            return True
        raise UnsettledError

    def in_order(self, nodes: Nodes, many: int, from_the_end: bool = False) -> Route:
        """The first or last few of some nodes, if every run has the same ones."""
        left = set(nodes - self.lost)
        left &= self.reached - self.starts if self.starts else left
        picked: list[str] = []
        for _ in range(min(many, len(left) + 1)):
            if not left:
                raise UnsettledError
            after = Nodes().union(*(self.later[node] for node in left))
            node = only(left - (self.earlier(Nodes(left)) if from_the_end else after))
            # What only a loop passes through has no fixed place among the other steps.
            if len(left) > 1 and self._is_a_detour(node) and not all(map(self._is_a_detour, left)):
                raise UnsettledError
            picked.append(node)
            left.remove(node)
        return tuple(picked[::-1] if from_the_end else picked)

    def _is_a_detour(self, node: str) -> bool:
        ends = self.graph.ends & self.reached
        onward = {node, *nx.descendants(self.first_pass, node)}
        return bool(ends) and ends.isdisjoint(onward) and not self.graph.is_decision(node)

    def merge(self, nodes: Nodes) -> Nodes:
        """Where the ways on from several nodes, or from one node's branches, first meet."""
        if len(nodes) == 1:
            nodes = Nodes(self.forward[only(nodes)])
        if len(nodes) < 2 or self.graph.diagram.category != "flowchart":
            raise UnsuitedError
        for arrows in (self.first_pass, self.forward):
            ahead = (Nodes({node, *nx.descendants(arrows, node)}) for node in nodes)
            if shared := Nodes.intersection(*ahead):
                if arrows is self.forward:
                    raise UnsettledError  # They meet only by going round a loop.
                return shared - Nodes().union(*(self.later[node] for node in shared))
        return Nodes()

    def common_ancestor(self, nodes: Nodes) -> Nodes:
        if len(nodes) < 2:
            raise UnsuitedError
        shared = Nodes.intersection(*(reach(self.upward, Nodes({node})) for node in nodes))
        if any(reach(self.upward, Nodes({node})) & nodes for node in nodes):
            raise UnsettledError  # People differ on whether a node is its own ancestor.
        return shared - step(self.upward, shared)

    def depth(self, node: str) -> int:
        if not (
            heights := [n for n in tree_of(self.graph).root if nx.has_path(self.upward, node, n)]
        ):
            raise UnsettledError
        return int(nx.shortest_path_length(self.upward, node, heights[0]))

    def distance(self, origin: Nodes, target: Nodes) -> int:
        """In arrows. Through a tree, a way may go up and then down."""
        if self.via:
            return len(self.shortest(origin, target)[0]) - 1
        both_ways = self.graph.diagram.category != "flowchart"
        depths = distances(origin, [*self.edges, *map(turned, self.edges if both_ways else ())])
        if target.isdisjoint(depths):
            raise UnsettledError
        return min(depths[node] for node in target & depths.keys())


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


def _extreme(routes: list[Route], sign: int) -> list[Route]:
    if not routes:
        raise UnsettledError
    best = max(sign * len(route) for route in routes)
    return [route for route in routes if sign * len(route) == best]


def _bounded(found: Iterable[list[str] | Route]) -> list[Route]:
    kept = [tuple(each) for each in islice(found, _MOST_ROUTES + 1)]
    if len(kept) > _MOST_ROUTES:
        raise UnsettledError
    return kept
