"""The parser that is told the true graph: an upper bound for the other two."""

from collections.abc import Callable
from dataclasses import dataclass

from diagrade.diagram.graph import Diagram
from diagrade.images.picture import Picture
from diagrade.models.protocol import Model
from diagrade.parsing.protocol import Parse


@dataclass(frozen=True)
class SourceParser:
    graph_of: Callable[[str], Diagram]
    """From a picture's `origin`, which its resized and perturbed views share, to its graph."""

    def parse(self, model: Model, picture: Picture) -> Parse:
        return Parse(self.graph_of(picture.origin))
