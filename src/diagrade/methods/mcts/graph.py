"""A parsed diagram, indexed for search: as a flow, as a tree, and by the kinds of its nodes."""

import math
import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal

from diagrade.diagram.graph import Diagram, Edge, Shape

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

_BY_CATEGORY: dict[str, tuple[Kind, ...]] = {
    "flowchart": ("decision", "input/output", "terminal", "process", "start", "end"),
    "hierarchy": ("root", "inner", "leaf"),
    "fishbone": ("root", "bone", "cause", "sub-cause"),
}
_IN_A_TREE = {*_BY_CATEGORY["hierarchy"], *_BY_CATEGORY["fishbone"]}
# In English and then in Chinese: what a kind is called, and what its shape is.
_NAMES: dict[Kind, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "decision": (("decision", "diamond"), ("判断", "菱形")),
    "input/output": (("input/output", "parallelogram"), ("输入/输出", "平行四边形")),
    "terminal": (("terminal", "oval"), ("起止", "椭圆")),
    "process": (("process", "rectangle"), ("处理", "矩形")),
    "root": (("root",), ("根节点",)),
    "inner": (("inner node",), ("中间节点",)),
    "leaf": (("leaf",), ("叶子节点",)),
    "bone": (("main bone",), ("大骨",)),
    "cause": (("cause",), ("原因",)),
    "sub-cause": (("sub-cause",), ("子原因",)),
}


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
        """For a flowchart's kinds. The function `of_kind` knows a tree's too."""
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

    def with_inferred_shapes(self) -> "Graph":
        """For a parse without shapes. The structure shows decisions, starts and ends."""
        if self.diagram.category != "flowchart":
            return self
        shapes: dict[str, Shape] = dict.fromkeys(self.starts | self.ends, "terminal")
        shapes |= dict.fromkeys(filter(self.is_decision, self.labels), "diamond")
        nodes = tuple(replace(n, shape=shapes.get(n.id, "box")) for n in self.diagram.nodes)
        return Graph(replace(self.diagram, nodes=nodes))

    @cached_property
    def is_whole(self) -> bool:
        """Whether the parse is in one piece and free of doubt, so that absence means something."""
        links = [*self.edges, *map(turned, self.edges)]
        piece = distances(list(self.labels)[:1], links)
        return len(piece) == len(self.labels) and not any(map(self.fills_gap, self.candidates))


@dataclass(frozen=True)
class Tree:
    is_tree: bool
    """False for a flowchart, of which "parent" and "root" may still be asked."""
    points_up: bool
    """Whether the edges lead toward the root, as a fishbone's do."""
    upward: Graph
    """The graph with every edge leading toward the root."""
    root: Nodes


def turned(edge: Edge) -> Edge:
    return replace(edge, source=edge.target, target=edge.source)


def by_source(edges: Iterable[Edge]) -> defaultdict[str, list[Edge]]:
    index = defaultdict(list)
    for edge in edges:
        index[edge.source].append(edge)
    return index


def distances(origin: Iterable[str], edges: Iterable[Edge]) -> dict[str, int]:
    """The fewest edges from `origin` to each node that it reaches."""
    outgoing = by_source(edges)
    found = dict.fromkeys(origin, 0)
    queue = deque(found)
    while queue:
        node = queue.popleft()
        for edge in outgoing[node]:
            if edge.target not in found:
                found[edge.target] = found[node] + 1
                queue.append(edge.target)
    return found


def gaps_along(run: Iterable[Collection[str]], edges: Collection[Edge]) -> list[float]:
    """The fewest edges from each stop of a run to the next, or infinity if there is no way."""
    return [
        min(distances(before, edges).get(node, math.inf) for node in after)
        for before, after in pairwise(run)
    ]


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


def of_kind(kind: Kind, graph: Graph) -> Nodes:
    if kind not in _IN_A_TREE:
        return graph.of_kind(kind)
    tree = tree_of(graph)
    if kind == "root":
        return tree.root
    if kind in ("inner", "leaf"):
        parents = {edge.target for edge in tree.upward.edges}
        return Nodes(n for n in graph.labels if (n in parents) == (kind == "inner")) - tree.root
    depths = distances(tree.root, map(turned, tree.upward.edges))
    wanted = _BY_CATEGORY["fishbone"].index(kind)
    return Nodes(node for node, depth in depths.items() if min(depth, 3) == wanted)


def kinds_of(node: str, graph: Graph) -> tuple[Kind, ...]:
    """Those of the diagram's own category come first."""
    own = _BY_CATEGORY[graph.diagram.category]
    every = dict.fromkeys([*own, *(kind for kinds in _BY_CATEGORY.values() for kind in kinds)])
    return tuple(kind for kind in every if node in of_kind(kind, graph))


def name_of(kind: Kind, graph: Graph, as_shape: bool, chinese: bool) -> str:
    """Nothing where the kind has no name or no shape."""
    if kind == "root" and graph.diagram.category == "fishbone" and not as_shape:
        return "结果" if chinese else "effect"
    names = _NAMES[kind][chinese] if kind in _NAMES else ()
    return names[as_shape] if as_shape < len(names) else ""
