"""Reading an answer off the ways that lead up a tree."""

from collections.abc import Sequence

from diagrade.methods.mcts.findings import Finding, NodeList
from diagrade.methods.mcts.goals import Climb, Walk
from diagrade.methods.mcts.graph import Graph, Nodes
from diagrade.methods.mcts.trees import Tree

Way = tuple[str, ...]


def walks_up(climb: Climb, origin: Nodes, tree: Tree) -> tuple[Walk, ...]:
    """The walks to try in turn. Two nodes can meet in a piece that has lost the root."""
    if climb.read == "siblings":
        return (Walk(origin, "path", steps=1),)
    to_root = Walk(origin, "path", tree.root, shortest=True)
    may_meet = len(climb.origins) == 2 and climb.read != "same_bone"
    return (to_root, Walk(origin, "path", tree.upward.ends)) if may_meet else (to_root,)


def read_ways(climb: Climb, ways: Sequence[Way], upward: Graph) -> Finding | None:
    """None if the ways don't have what the question takes for granted."""
    first, last = ways[0], ways[-1]
    if climb.read == "siblings":
        children = {edge.target for edge in upward.incoming[first[-1]]}
        return NodeList(upward.ordered(children - {first[0]}))
    if climb.read in ("bone", "same_bone"):
        if min(map(len, ways)) < 2:
            return None
        return NodeList(first[-2:-1]) if climb.read == "bone" else first[-2] == last[-2]
    path = first if len(ways) == 1 else _joined(first, last)
    if climb.read == "meeting":
        return NodeList(tuple(node for node in first if node in last)[:1]) if path else None
    if not path:
        return None
    return NodeList(path, ordered=True) if climb.read == "path" else len(path) - 1


def _joined(first: Way, second: Way) -> Way:
    """Up the first way as far as they meet, and down the second."""
    for height, node in enumerate(first):
        if node in second:
            return first[:height] + second[: second.index(node) + 1][::-1]
    return ()
