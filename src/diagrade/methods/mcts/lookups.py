"""Goals that one glance at the graph settles."""

from itertools import pairwise

from diagrade.diagram.graph import Edge, Shape
from diagrade.methods.mcts import goals
from diagrade.methods.mcts.findings import Finding, NodeList, Texts
from diagrade.methods.mcts.graph import Graph, Nodes

# A shape's meaning, its look, and other words for either.
_NAMES: dict[Shape, tuple[str, ...]] = {
    "box": ("process", "rectangle", "action", "operation", "box", "处理", "操作", "矩形"),
    "diamond": ("decision", "diamond", "rhombus", "condition", "判断", "决策", "菱形"),
    "terminal": (
        "terminal",
        "oval",
        "terminator",
        "start",
        "end",
        "rounded",
        "起止",
        "开始",
        "结束",
    ),
    "parallelogram": ("input/output", "parallelogram", "input", "output", "data", "输入", "输出"),
}


def look_up(goal: goals.Lookup, graph: Graph) -> Finding | None:
    """None if the graph doesn't have what the question takes for granted."""
    match goal:
        case goals.AllNodes(among):
            return NodeList(graph.ordered(among or graph.labels))
        case goals.EdgeCount():
            return len(graph.edges)
        case goals.KindOf(node, as_shape):
            names = _NAMES.get(graph.diagram.node(min(node)).shape)
            return Texts((names[as_shape],), names) if names else None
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
