"""A diagram as a directed graph."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from diagrade.errors import UserError
from diagrade.limits import DEFAULT_LIMITS, Limits

Category = Literal["flowchart", "hierarchy", "fishbone"]
Shape = Literal["box", "terminal", "diamond", "parallelogram", "other"]
Box = tuple[float, float, float, float]
"""Left, top, width and height."""
End = Literal[
    "none",
    "arrow",
    "triangle",
    "diamond",
    "filled diamond",
    "zero or one",
    "exactly one",
    "zero or more",
    "one or more",
    "unknown",
]
"""The mark at a line's end: an arrowhead, a mark of UML, or a crow's foot cardinality."""
CARDINALITIES = frozenset({"zero or one", "exactly one", "zero or more", "one or more"})
Aspect = Literal["nodes", "groups", "edges", "edge labels"]


@dataclass(frozen=True)
class Member:
    """An attribute or method of a class, or a column of a table."""

    name: str
    text: str = ""
    """The whole row, with any type, visibility and keys."""
    kind: Literal["attribute", "method"] = "attribute"


@dataclass(frozen=True)
class Node:
    id: str
    label: str
    shape: Shape = "box"
    box: Box | None = None
    confidence: float = 1.0
    members: tuple[Member, ...] | None = None
    """What its compartments list. None if it has no compartments, or they couldn't be read."""
    settled: bool = False
    """Whether a parser is sure that it followed every line that meets it, whatever its warnings."""
    probability: float = 1.0
    """That it is a node at all, and not a note, a legend or a title."""


@dataclass(frozen=True)
class Edge:
    """Along a flowchart's arrow, to a hierarchy's child, or toward a fishbone's effect."""

    source: str
    target: str
    label: str = ""
    confidence: float = 1.0
    ends: tuple[End, End] | None = None
    """The marks at its source and its target, where the notation has more than plain arrows."""
    dashed: bool = False


@dataclass(frozen=True)
class Group:
    """A frame around nodes: a lane, a package or a cluster. It is no node, and has no edges."""

    id: str
    label: str
    members: tuple[str, ...] = ()
    """The ids of the nodes and groups directly in it."""
    box: Box | None = None
    settled: bool = False
    """Whether a parser is sure that it found every node in it, whatever its warnings."""


@dataclass(frozen=True)
class Diagram:
    """Nodes and edges. In a notebook it draws itself."""

    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()
    category: Category = "flowchart"
    candidates: tuple[Edge, ...] = ()
    """Edges that a parser saw but doubts. A search may adopt them; they aren't in `edges`."""
    warnings: tuple[str, ...] = ()
    """Why a parser doesn't trust this graph, in plain sentences. Empty if it does."""
    groups: tuple[Group, ...] = ()
    complete: tuple[Aspect, ...] = ()
    """What a parser is sure that it found all of, whatever its warnings."""
    alternatives: tuple[tuple[Edge, ...], ...] = ()
    """For each line in the picture, the edges that it may be, of which at most one is right.

    Their confidences are probabilities, given that their ends are nodes. What these leave of 1 is
    the probability that the line is no edge. Empty if a parser gives no probabilities.
    """
    coverage: float = 1.0
    """The share of the picture's edges that a parser expects to be among its alternatives."""

    @cached_property
    def _by_id(self) -> dict[str, Node]:
        return {node.id: node for node in self.nodes}

    def node(self, node_id: str) -> Node:
        return self._by_id[node_id]

    def has_all(self, aspect: Aspect) -> bool:
        """A file or a transcript states no doubts, but says nothing of groups unless it has any."""
        if self.complete or self.warnings:
            return aspect in self.complete
        return aspect != "groups" or bool(self.groups)

    def outgoing(self, node_id: str) -> tuple[Edge, ...]:
        return tuple(edge for edge in self.edges if edge.source == node_id)

    def incoming(self, node_id: str) -> tuple[Edge, ...]:
        return tuple(edge for edge in self.edges if edge.target == node_id)

    def draw(
        self, zoom: float = 1, limits: Limits = DEFAULT_LIMITS, name: str = "The graph"
    ) -> tuple[bytes, dict[str, Box]]:
        """A PNG of the graph, laid out afresh by Graphviz, and where each node is in it."""
        # These modules build on this one.
        from diagrade.diagram.export import to_drawio
        from diagrade.diagram.layout import free_layout
        from diagrade.diagram.legible import with_labels
        from diagrade.diagram.render import page_of
        from diagrade.diagram.styles import PLAIN

        drawing = free_layout(self, replace(PLAIN, font=self.font()))
        drawing = with_labels(drawing) or drawing
        page = page_of(to_drawio(drawing))
        pixels = page.width * page.height * zoom**2
        limits.check("image_megapixels", pixels / 1e6, f"{name}: its picture")
        boxes = {
            node: ((x - page.left) * zoom, (y - page.top) * zoom, width * zoom, height * zoom)
            for node, (x, y, width, height) in drawing.boxes.items()
        }
        return page.png(zoom), boxes

    def font(self) -> str:
        """The bundled font that has the characters of the most labels."""
        from diagrade.diagram.text import CHINESE, font_for  # It loads matplotlib.

        labels = [node.label for node in self.nodes] + [edge.label for edge in self.edges]
        fonts = ("DejaVu Sans", CHINESE)
        return max(fonts, key=lambda font: sum(font_for(text, font) == font for text in labels))

    def _repr_png_(self) -> bytes | None:
        """None, for a graph that is empty or too large, leaves the notebook to print it."""
        try:
            return self.draw()[0] if self.nodes else None
        except UserError:
            return None
