"""The kinds of a node: by its shape in a flowchart, and by its place in a tree."""

from diagrade.methods.mcts.edges import distances, turned
from diagrade.methods.mcts.graph import Graph, Kind, Nodes
from diagrade.methods.mcts.trees import tree_of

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
