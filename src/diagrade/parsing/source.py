"""The parser that is told the true graph: an upper bound for the other two."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from diagrade.diagram.graph import Box, Diagram
from diagrade.images.picture import Picture
from diagrade.models.protocol import Model
from diagrade.parsing.protocol import Parse


@dataclass(frozen=True)
class SourceParser:
    graph_of: Callable[[str], Diagram]
    """From a picture's `origin`, which its resized and perturbed views share, to its graph."""
    boxes_in: Callable[[Picture], Mapping[str, Box]] | None = None
    """Where the nodes are in this very picture, by id. A file's own boxes are on its page."""

    def parse(self, model: Model, picture: Picture) -> Parse:
        graph = self.graph_of(picture.origin)
        if self.boxes_in is None:
            return Parse(graph)
        boxes = self.boxes_in(picture)
        nodes = tuple(replace(node, box=boxes.get(node.id)) for node in graph.nodes)
        return Parse(replace(graph, nodes=nodes))
