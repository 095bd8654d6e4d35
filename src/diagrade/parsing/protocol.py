"""What every parser implements."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from diagrade.diagram.graph import Diagram
from diagrade.images.picture import Picture
from diagrade.models.protocol import Model, Reply


@dataclass(frozen=True)
class Parse:
    """A picture's graph, which is empty if it holds none, and any model replies that it took."""

    diagram: Diagram
    replies: tuple[Reply, ...] = ()
    has_shapes: bool = True
    """False if the parser didn't look at shapes, so that its boxes may be of any shape."""


class Parser(Protocol):
    def parse(self, model: Model, picture: Picture) -> Parse:
        """The graph in a picture. A parser may ask the run's model, or ignore it."""


def parses_of(parser: Parser, model: Model, pictures: Sequence[Picture]) -> Sequence[Parse]:
    """A parser with a `parse_all` gets the pictures together, and so can batch its requests."""
    if pictures and (together := getattr(parser, "parse_all", None)):
        return list(together(model, pictures))
    return [parser.parse(model, picture) for picture in pictures]
