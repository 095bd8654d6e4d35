"""A graph seen as a tree, whichever way its edges point."""

from dataclasses import dataclass, replace
from functools import lru_cache

from diagrade.methods.mcts.edges import distances, turned
from diagrade.methods.mcts.graph import Graph, Nodes


@dataclass(frozen=True)
class Tree:
    is_tree: bool
    """False for a flowchart, of which "parent" and "root" may still be asked."""
    points_up: bool
    """Whether the edges lead toward the root, as a fishbone's do."""
    upward: Graph
    """The graph with every edge leading toward the root."""
    root: Nodes


@lru_cache(maxsize=128)
def tree_of(graph: Graph) -> Tree:
    category = graph.diagram.category
    # A parser may take a tree that has arrowheads for a flowchart.
    plain = not any(map(graph.is_decision, graph.labels))
    most_in = max((len(graph.incoming[node]) for node in graph.labels), default=0)
    most_out = max((len(graph.outgoing[node]) for node in graph.labels), default=0)
    gathers, spreads = plain and most_out == 1 < most_in, plain and most_in == 1 < most_out
    points_up = category == "fishbone" or (category == "flowchart" and gathers)
    edges, candidates = graph.edges, graph.candidates
    if not points_up:
        edges, candidates = tuple(map(turned, edges)), tuple(map(turned, candidates))
    upward = Graph(replace(graph.diagram, edges=edges, candidates=candidates, category="fishbone"))
    return Tree(category != "flowchart" or gathers or spreads, points_up, upward, _root(upward))


def _root(upward: Graph) -> Nodes:
    """The top of the largest piece, since a parse may have lost a link."""
    down = [turned(edge) for edge in upward.edges]
    tops = upward.ordered(upward.ends)
    return frozenset(sorted(tops, key=lambda top: -len(distances([top], down)))[:1])
