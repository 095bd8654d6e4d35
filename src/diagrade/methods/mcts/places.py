"""Where a trajectory's nodes are in the picture, so that a report can draw it there."""

from collections.abc import Sequence
from typing import Any

from diagrade.diagram.graph import Box
from diagrade.images.picture import Picture
from diagrade.methods.mcts.graph import Graph
from diagrade.methods.mcts.search.space import Action


def places_of(actions: Sequence[Action], graph: Graph, picture: Picture) -> dict[str, Any]:
    """A trace's `boxes` and `hops`, or neither if the parser placed none of these nodes.

    A box is left, top, width and height as shares of the picture, or None. Each step's hops are
    its edges as pairs of indices into the boxes, since labels may repeat.
    """
    edges = [edge for action in actions for edge in action.edges]
    nodes = dict.fromkeys(end for edge in edges for end in (edge.source, edge.target))
    index = {node: at for at, node in enumerate(nodes)}
    boxes = [_shares(graph.diagram.node(node).box, picture) for node in nodes]
    if not any(boxes):
        return {}
    hops = [[[index[e.source], index[e.target]] for e in action.edges] for action in actions]
    return {"boxes": boxes, "hops": hops}


def _shares(box: Box | None, picture: Picture) -> list[float] | None:
    if box is None:
        return None
    height, width = picture.pixels.shape[:2]
    sides = (width, height, width, height)
    return [round(float(value) / side, 3) for value, side in zip(box, sides, strict=True)]
