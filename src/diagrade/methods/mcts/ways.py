"""Exact algorithms on the ways through a flow: its routes, order, branches and loops."""

from collections import Counter
from collections.abc import Iterable, Sequence
from graphlib import CycleError, TopologicalSorter

import networkx as nx

from diagrade.diagram.graph import Edge
from diagrade.methods.mcts.flow import (
    AbsentError,
    Flow,
    Route,
    UnsettledError,
    UnsuitedError,
    nearest,
    only,
    reach,
    step,
)
from diagrade.methods.mcts.graph import Nodes, distances, turned

_MOST_TRIES = 50_000
"""Of steps in listing routes. Dead ends count too, since a loop can make very many of them."""


def routes(
    flow: Flow, origin: Nodes, target: Nodes, edges: Sequence[Edge] | None = None
) -> list[Route]:
    """Those that visit no node twice. Two branches to one node are two routes."""
    exits = _exits(flow.edges if edges is None else edges, origin, target)
    todo: list[Route] = [(node,) for node in origin - flow.rules.avoid]
    found: list[Route] = []
    for _ in range(_MOST_TRIES):
        if not todo:
            return [route for route in found if all(stop & {*route} for stop in flow.via)]
        if (route := todo.pop())[-1] in target:
            found.append(route)
        todo += [(*route, node) for node in exits.get(route[-1], ()) if node not in route]
    raise UnsettledError


def _exits(edges: Sequence[Edge], origin: Nodes, target: Nodes) -> dict[str, list[str]]:
    """Where each node on a way from the origin to the target leads, on such a way."""
    useful = distances(origin, edges).keys() & distances(target, map(turned, edges)).keys()
    return {n: [e.target for e in edges if e.source == n and e.target in useful] for n in useful}


def count_routes(flow: Flow, origin: Nodes, target: Nodes) -> int:
    """Without loops they needn't be listed, and so may be any number."""
    edges = [edge for edge in flow.edges if not _only_repeats(flow, edge, origin)]
    exits, counts = _exits(edges, origin, target), Counter[str]()
    try:
        for node in TopologicalSorter(exits).static_order():
            counts[node] = (node in target) + sum(counts[other] for other in exits[node])
    except CycleError:
        return len(routes(flow, origin, target))
    if flow.via:
        return len(routes(flow, origin, target))
    return sum(counts[node] for node in origin - flow.rules.avoid)


def _only_repeats(flow: Flow, edge: Edge, origin: Nodes) -> bool:
    """Whether an arrow goes back to a node that every way to it has passed."""
    others = (other for other in flow.edges if other.source != edge.target)
    return (edge.source, edge.target) in flow.back_edges and (
        edge.source == edge.target or edge.source not in distances(origin, others)
    )


def shortest(flow: Flow, origin: Nodes, target: Nodes) -> list[Route]:
    depths = distances(origin, flow.edges)
    direct = [e for e in flow.edges if depths.get(e.target) == depths.get(e.source, -2) + 1]
    return _extreme(routes(flow, origin, target, None if flow.via else direct), -1)


def longest(flow: Flow, origin: Nodes, target: Nodes) -> list[Route]:
    return _extreme(routes(flow, origin, target), 1)


def _extreme(found: list[Route], sign: int) -> list[Route]:
    if not found:
        raise UnsettledError
    best = max(sign * len(route) for route in found)
    return [route for route in found if sign * len(route) == best]


def distance(flow: Flow, origin: Nodes, target: Nodes) -> int:
    """In arrows. Through a tree, a way may go up and then down."""
    if flow.via:
        return len(shortest(flow, origin, target)[0]) - 1
    both_ways = flow.graph.diagram.category != "flowchart"
    depths = distances(origin, [*flow.edges, *map(turned, flow.edges if both_ways else ())])
    if target.isdisjoint(depths):
        raise UnsettledError
    return min(depths[node] for node in target & depths.keys())


def happens(flow: Flow, nodes: Nodes) -> bool:
    """Yes if every run visits one of the nodes, and no if none does."""
    ends = flow.graph.ends
    if flow.unconditional is flow:
        raise UnsuitedError
    if flow.reached.isdisjoint(nodes):
        if flow.reached.isdisjoint(ends) and not nodes <= ends and flow.loops:
            raise UnsettledError  # The flow may leave the loop on a later round.
        return False
    around = distances(flow.origin, (edge for edge in flow.edges if edge.source not in nodes))
    if (ends - nodes).isdisjoint(around):
        return True
    raise UnsettledError


def in_order(flow: Flow, nodes: Nodes, many: int, from_the_end: bool = False) -> Route:
    """The first or last few of some nodes, if every run has the same ones."""
    left = set(nodes - flow.lost)
    left &= flow.reached - flow.starts if flow.starts else left
    picked: list[str] = []
    for _ in range(min(many, len(left) + 1)):
        if not left:
            raise UnsettledError
        after = Nodes().union(*(flow.later[node] for node in left))
        node = only(left - (flow.earlier(Nodes(left)) if from_the_end else after))
        # What only a loop passes through has no fixed place among the other steps.
        if (
            len(left) > 1
            and _is_a_detour(flow, node)
            and not all(_is_a_detour(flow, n) for n in left)
        ):
            raise UnsettledError
        picked.append(node)
        left.remove(node)
    return tuple(picked[::-1] if from_the_end else picked)


def _is_a_detour(flow: Flow, node: str) -> bool:
    ends = flow.graph.ends & flow.reached
    onward = {node, *nx.descendants(flow.first_pass, node)}
    return bool(ends) and ends.isdisjoint(onward) and not flow.graph.is_decision(node)


def merge(flow: Flow, nodes: Nodes) -> Nodes:
    """Where the ways on from several nodes, or from one node's branches, first meet."""
    if len(nodes) == 1:
        nodes = Nodes(flow.forward[only(nodes)])
    if len(nodes) < 2 or flow.graph.diagram.category != "flowchart":
        raise UnsuitedError
    for arrows in (flow.first_pass, flow.forward):
        ahead = (Nodes({node, *nx.descendants(arrows, node)}) for node in nodes)
        if shared := Nodes.intersection(*ahead):
            if arrows is flow.forward:
                raise UnsettledError  # They meet only by going round a loop.
            return shared - Nodes().union(*(flow.later[node] for node in shared))
    return Nodes()


def on_branch(flow: Flow, decision: Nodes, branch: str) -> Nodes:
    taken = Nodes(edge.target for edge in flow.branch(decision, branch))
    others = step(flow.first_pass, decision) - taken
    taken &= step(flow.first_pass, decision)
    return (taken | reach(flow.first_pass, taken)) - others - reach(flow.first_pass, others)


def by_length(sign: int, flow: Flow, decision: Nodes) -> list[str]:
    if not flow.graph.is_decision(only(decision)):
        raise UnsuitedError
    if any(decision & loop for loop in flow.loops):
        raise UnsettledError  # A branch that goes back has no length of its own.
    branches = [edge.label for edge in flow.graph.outgoing[only(decision)] if edge.label]
    lengths = {text: sign * len(on_branch(flow, decision, text)) for text in branches}
    return [only(text for text, length in lengths.items() if length == max(lengths.values()))]


def deciding(flow: Flow, nodes: Nodes) -> Nodes:
    decision = nearest(flow.backward, nodes, flow.graph.of_kind("decision"))
    branches = flow.graph.outgoing[only(decision)]
    if not any(nodes <= on_branch(flow, decision, edge.label) for edge in branches if edge.label):
        raise UnsettledError
    return decision


def between(flow: Flow, first: Nodes, second: Nodes) -> Nodes:
    if not (found := routes(flow, first, second) or routes(flow, second, first)):
        raise UnsettledError
    return Nodes().union(*found) - first - second


def loop_of(flow: Flow, nodes: Nodes) -> Nodes:
    loops = {loop for loop in flow.loops if loop & nodes}
    if len(loops) > 1:
        raise UnsettledError
    return Nodes().union(*loops)


def back_to(flow: Flow, nodes: Nodes) -> Nodes:
    """Where the flow returns to from these nodes, before it meets another decision."""
    decisions = flow.graph.of_kind("decision")
    onward = (e for e in flow.edges if e.source in nodes or e.source not in decisions)
    passed = distances(nodes, (e for e in onward if (e.source, e.target) not in flow.back_edges))
    return Nodes(t for s, t in flow.closing if s in nodes or s in passed.keys() - decisions)


def sends_back(flow: Flow, targets: Nodes) -> Nodes:
    return Nodes(n for n in flow.graph.of_kind("decision") if back_to(flow, Nodes({n})) & targets)


def answer_for(flow: Flow, decisions: Nodes, targets: Nodes) -> list[str]:
    """The branch that reaches the targets without coming to the decision again."""
    decision = only(decisions)
    others = [edge for edge in flow.edges if edge.source != decision]
    exits = flow.graph.outgoing[decision]
    near = [edge.label for edge in exits if edge.target in targets]
    return [
        only(near or (e.label for e in exits if targets & distances([e.target], others).keys()))
    ]


def outcome(flow: Flow) -> Nodes:
    if len(flow.graph.ends) < 2:
        raise UnsettledError  # Nobody asks this to hear "End".
    return Nodes({only(flow.graph.ends & flow.reached)})


def skipped(flow: Flow) -> Nodes:
    if flow.unconditional is flow:
        raise UnsuitedError
    reached = distances(flow.origin, flow.rules.edges(flow.graph))
    return flow.lost - Nodes(reached) - flow.rules.avoid


def avoidable(flow: Flow) -> Nodes:
    ends = flow.graph.ends & flow.reached
    return Nodes(flow.graph.labels) - flow.required(ends) - (ends if len(ends) == 1 else Nodes())


def in_turn(arrows: "nx.DiGraph[str]", nodes: Nodes, wanted: Nodes, many: int) -> list[Nodes]:
    if not 0 < many <= len(arrows):
        raise UnsettledError
    found = [nodes := nearest(arrows, nodes, wanted) for _ in range(many)]
    if not nodes:
        raise UnsettledError
    return found


def the_route(routes: Iterable[Route]) -> Route:
    if len(distinct := set(routes)) != 1:
        raise UnsettledError
    return distinct.pop()


def label(flow: Flow, sources: Nodes, targets: Nodes) -> list[str]:
    found = [e.label for e in flow.graph.edges if e.source in sources and e.target in targets]
    if not found:
        turned = step(flow.forward, targets) & sources
        raise UnsettledError if turned else AbsentError(sources | targets)
    return found
