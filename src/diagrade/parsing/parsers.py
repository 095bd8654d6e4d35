"""Choosing a parser, and the one that is told the true graph."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from diagrade.diagram.graph import Box, Diagram
from diagrade.errors import require
from diagrade.images.picture import Picture
from diagrade.limits import DEFAULT_LIMITS, Limits
from diagrade.models.protocol import Model
from diagrade.parsing.fused import FusedParser
from diagrade.parsing.model import JsonParser, ModelParser, NodeByNodeParser
from diagrade.parsing.protocol import Parse
from diagrade.parsing.vision import VisionParser
from diagrade.plugins import Plugin, plug

MODEL_PARSERS = {
    "model": ModelParser,
    "model_json": JsonParser,
    "model_nodes": NodeByNodeParser,
    "fused": FusedParser,
}


def plug_parser(choice: Any, limits: Limits = DEFAULT_LIMITS) -> Plugin:
    """Any parser of pictures. `source` isn't one, since it needs a dataset."""
    classes: dict[str, Any] = {"vision": VisionParser, **MODEL_PARSERS}
    for name, made in classes.items():
        if type(choice) is made:
            return Plugin(name, name, lambda: choice)
    require(
        choice != "source",
        "The source parser needs a dataset whose every row names its `diagram` file, as "
        "RD-Bench's do. Use vision or model.",
    )
    built_in = {name: partial(made, limits) for name, made in classes.items()}
    parser = plug(choice, "parse", built_in, "parser")
    require(
        parser.description in tuple(classes) or parser.label not in (*classes, "source"),
        f"'{parser.label}' is a built-in parser's name. Give your class another `label`.",
    )
    return parser


@dataclass(frozen=True)
class SourceParser:
    """Is told the true graph: an upper bound for any other parser."""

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
