"""A `Drawing` is a diagram that has been laid out. A `Tile` is the size that a node needs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from diagrade.diagram.geometry import SLANT, Point, bounds, box_around, centre
from diagrade.diagram.graph import Box, Diagram, Node, Shape
from diagrade.diagram.styles import Paint, Style
from diagrade.diagram.text import text_size, wrap

Direction = Literal["top-down", "left-right"]
Layout = Literal["top-down", "left-right", "vertical", "horizontal", "fishbone"]
"""A flowchart's two, a hierarchy's two, and a fishbone's one."""
Side = tuple[int, int]
"""-1, 0 or 1 across and down: (1, 0) is to the right, and (-1, -1) at the top left corner."""
HEADER = 26
"""The depth of the band that holds a lane's or a group's title."""
_PADDING = 9
_MARKERS: dict[Shape, int] = {"diamond": 40, "terminal": 30}
# A row of nodes must be short along the flow: wide and low going down, narrow going across.
_LINE_EMS: dict[Direction, float] = {"top-down": 9.5, "left-right": 5.5}
_DIAMOND_LINE_EMS: dict[Direction, float] = {"top-down": 7.5, "left-right": 4.5}


@dataclass(frozen=True)
class Tile:
    """A node's wrapped text, and the size of a shape that holds it."""

    lines: tuple[str, ...]
    width: float
    height: float


@dataclass(frozen=True)
class Route:
    points: tuple[Point, ...] = ()
    """From the source's outline to the target's. With none, draw.io finds the way."""
    label_at: Point | None = None
    """The centre of the label. With none, it sits on the middle of the line."""
    head: bool = True
    weight: float = 1
    """Its width, as a multiple of the style's."""


@dataclass(frozen=True)
class Frame:
    """The outline of a lane or a group, with its title at the side where the flow begins."""

    title: str
    box: Box
    direction: Direction
    is_lane: bool

    @property
    def header(self) -> Box:
        left, top, width, height = self.box
        down = self.direction == "top-down"
        return left, top, width if down else HEADER, HEADER if down else height


@dataclass(frozen=True)
class Ornament:
    """A part of a note or a legend. It is no node, even where it has a node's shape."""

    look: Shape | Literal["note", "leader", "panel", "text"]
    box: Box
    lines: tuple[str, ...] = ()


@dataclass(frozen=True)
class Drawing:
    diagram: Diagram
    style: Style
    boxes: Mapping[str, Box]
    lines: Mapping[str, tuple[str, ...]]
    routes: tuple[Route, ...]
    """One for each edge, in order."""
    paints: Mapping[str, Paint] = field(default_factory=dict)
    """For the nodes whose paint doesn't follow from their shape."""
    page: Box | None = None
    """What its picture shows. With none, the picture is cropped to what is drawn."""
    zoom: float | None = None
    """Its picture's pixels for each unit, if that doesn't follow from the page's size."""
    captions: Mapping[str, Side] = field(default_factory=dict)
    """For the nodes whose text stands beside their shape."""
    frames: tuple[Frame, ...] = ()
    ornaments: tuple[Ornament, ...] = ()

    @property
    def pieces(self) -> list[Box]:
        """The bounds of the arrows' straight pieces. A level or upright one has no thickness."""
        return [bounds(piece) for route in self.routes for piece in pairwise(route.points)]

    def caption(self, node_id: str, side: Side) -> Box:
        size = text_size(self.lines[node_id], self.style.font, self.style.font_size)
        return box_around(beside(self.boxes[node_id], side, size), *size)


def caption_gap(side: Side) -> int:
    """A diamond or a circle leaves its box's corners empty, so a caption there moves in."""
    return -6 if all(side) else 4


def beside(box: Box, side: Side, size: tuple[int, int]) -> Point:
    """The centre of a caption of this size."""
    x, y = (
        centre(box)[axis] + side[axis] * ((box[axis + 2] + size[axis]) / 2 + caption_gap(side))
        for axis in (0, 1)
    )
    return x, y


def captioned_tiles(node: Node, style: Style, direction: Direction) -> tuple[Tile, Tile]:
    """A decision or terminal as a small marker, and the room that it needs with its caption."""
    text, size = bare_tile(node.label, style, 6), _MARKERS[node.shape]
    width, height = size + 2 * text.width - 20, size + 2 * text.height - 12
    if node.shape == "terminal":  # Its caption needs no corner, since most of its sides are free.
        width = max(text.width, size) if direction == "top-down" else text.width + size
    return Tile(text.lines, size, size), Tile(text.lines, max(width, size), height)


def tile_for(node: Node, style: Style, direction: Direction) -> Tile:
    ems = _DIAMOND_LINE_EMS if node.shape == "diamond" else _LINE_EMS
    lines = wrap(node.label, style.font, ems[direction])
    width, height = text_size(lines, style.font, style.font_size)
    if node.shape == "diamond":
        # Text fits a diamond when its shares of the width and the height add up to 1 or less.
        share = 0.55 if direction == "top-down" else 0.65
        return Tile(lines, _even((width + 8) / share), _even((height + 2) / (1 - share)))
    extra = {"parallelogram": 2 * SLANT - 6, "terminal": height / 3 + 4}.get(node.shape, 0)
    return Tile(lines, _even(max(width + 2 * _PADDING + extra, 70)), _even(height + 2 * _PADDING))


def bare_tile(label: str, style: Style, ems: float) -> Tile:
    """For text with no shape around it."""
    lines = wrap(label, style.font, ems)
    width, height = text_size(lines, style.font, style.font_size)
    return Tile(lines, _even(width + 6), _even(height + 2))


def _even(size: float) -> int:
    """Even sizes keep a shape's sides on whole pixels when its centre is on one."""
    return 2 * math.ceil(size / 2)
