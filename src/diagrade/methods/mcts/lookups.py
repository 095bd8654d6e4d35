"""Goals that one glance at the graph settles."""

from itertools import pairwise

from diagrade.diagram.graph import Edge
from diagrade.methods.mcts import goals
from diagrade.methods.mcts.findings import Finding, NodeList, Texts
from diagrade.methods.mcts.graph import Graph, Nodes
from diagrade.methods.mcts.kinds import kinds_of, name_of


def look_up(goal: goals.Lookup, graph: Graph) -> Finding | None:
    """None if the graph doesn't have what the question takes for granted."""
    match goal:
        case goals.AllNodes():
            return NodeList(tuple(graph.labels))
        case goals.EdgeCount():
            return len(graph.edges)
        case goals.KindOf(node, as_shape, chinese):
            kinds = kinds_of(min(node), graph)
            return Texts((name_of(kinds[0], graph, as_shape, chinese),), kinds) if kinds else None
        case goals.Neighbours(nodes, backward):
            edges = graph.incoming if backward else graph.outgoing
            return NodeList(graph.ordered({edge.target for node in nodes for edge in edges[node]}))
        case goals.EdgeBetween(first, second):
            found = _joining(graph, first, second) + _joining(graph, second, first)
            return NodeList((found[0].source, found[0].target), True) if len(found) == 1 else None
        case goals.EdgeLabel(source, target):
            found = _joining(graph, source, target) or _joining(graph, target, source)
            return Texts(tuple(dict.fromkeys(edge.label for edge in found))) if found else None
        case goals.ValidRoutes(choices):
            valid = (
                text
                for text, route in choices
                if all(_joining(graph, *hop) for hop in pairwise(route))
            )
            return Texts(tuple(valid))


def _joining(graph: Graph, sources: Nodes, targets: Nodes) -> list[Edge]:
    return [edge for edge in graph.edges if edge.source in sources and edge.target in targets]
