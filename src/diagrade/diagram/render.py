"""Painting a drawing as a PNG, from the XML that `to_drawio` wrote and by draw.io's rules."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from diagrade.diagram.cells import Cell, read_cells
from diagrade.diagram.drawing import beside
from diagrade.diagram.geometry import (
    Point,
    between,
    bounds,
    box_around,
    centre,
    corners,
    dots_along,
    grown,
    length,
    point_along,
)
from diagrade.diagram.graph import Box
from diagrade.diagram.styles import ARROW_SIZE
from diagrade.diagram.text import LINE_HEIGHT, font_file, text_size, width_in_ems

_MARGIN = 14
_POINTS_PER_INCH = 72
# Flat colours pack well without row filters, and choosing filters takes longer than painting.
_PNG_SETTINGS = (
    cv2.IMWRITE_PNG_COMPRESSION,
    3,
    cv2.IMWRITE_PNG_FILTER,
    cv2.IMWRITE_PNG_FILTER_NONE,
)

_BEND_RADIUS = 10
_DASHES = (5, 4)
_SIDES = {"left": -1, "top": -1, "right": 1, "bottom": 1}
_WAVES = ((1.3, 173, 0.3), (0.8, 67, 2.1), (0.35, 29, 4.4), (0.25, 17, 1.2))
"""A sketch's unsteadiness: each wave's height, length and heading."""
# From the middle of a line of text down to its baseline, in ems.
_BASELINE = 0.35


@dataclass(frozen=True)
class Mark:
    path: Path
    extent: Sequence[Point]
    """Points that enclose it."""
    fill: str = "none"
    stroke: str = "none"
    width: float = 0
    dashed: bool = False


@dataclass(frozen=True)
class Page:
    marks: Sequence[Mark]
    left: int
    top: int
    width: int
    height: int
    smallest_text: float
    zoom: float | None = None
    """The drawing's own, if it states one."""

    def png(self, zoom: float = 1) -> bytes:
        return cv2.imencode(".png", self.pixels(zoom), _PNG_SETTINGS)[1].tobytes()

    def pixels(self, zoom: float) -> cv2.typing.MatLike:
        """In OpenCV's order: blue, green, red."""
        width, height = round(self.width * zoom), round(self.height * zoom)
        canvas = RendererAgg(width, height, _POINTS_PER_INCH)
        np.asarray(canvas.buffer_rgba()).fill(255)
        # Agg's y grows upward.
        place = Affine2D().translate(-self.left, -self.top).scale(zoom, -zoom).translate(0, height)
        pen = canvas.new_gc()
        pen.set_snap(False)
        pen.set_joinstyle("round")
        for mark in self.marks:
            pen.set_foreground(to_rgba(mark.stroke), isRGBA=True)
            pen.set_linewidth(mark.width * zoom)
            pen.set_dashes(0, [dash * zoom for dash in _DASHES] if mark.dashed else None)
            path = Path(mark.path.vertices, mark.path.codes)
            path.should_simplify = False  # Otherwise a user's matplotlibrc would decide.
            canvas.draw_path(pen, path, place, None if mark.fill == "none" else to_rgba(mark.fill))
        return cv2.cvtColor(np.asarray(canvas.buffer_rgba()), cv2.COLOR_RGBA2BGR)


def page_of(xml: str) -> Page:
    """The page of a laid-out drawing that `to_drawio` wrote: its own, or cropped to fit."""
    cells = read_cells(xml, "the drawing")
    marks: list[Mark] = []
    for cell in cells.values():
        if cell.is_vertex:
            marks += _vertex_marks(cell)
        elif cell.is_edge:
            marks += _edge_marks(cell, cells)
    extent = grown(bounds([point for mark in marks for point in mark.extent]), _MARGIN)
    stated = [float(side) for side in cells["0"].get("page").split()]
    left, top, width, height = map(math.ceil, stated or extent)
    sizes = [float(cell.style["fontSize"]) for cell in cells.values() if cell.text]
    if any("sketch" in cell.style for cell in cells.values()):
        marks = [stroke for mark in marks for stroke in _sketched(mark)]
    zoom = float(cells["0"].get("zoom") or 0) or None
    return Page(marks, left, top, width, height, min(sizes, default=0), zoom)


def _sketched(mark: Mark) -> list[Mark]:
    """The whole page is warped alike, so that lines which met still meet, and no others do."""
    if mark.stroke == "none":
        return [replace(mark, path=_warped(mark.path))]
    (outline,) = mark.path.to_polygons(closed_only=False)
    path = Path(dots_along([(x, y) for x, y in np.asarray(outline)], 4))
    first = replace(mark, path=_warped(path))
    if mark.fill == "none" or mark.dashed:
        return [first]
    # A pen goes round a shape twice.
    return [first, Mark(_warped(path, phase=1.7), (), "none", mark.stroke, mark.width / 2)]


def _warped(path: Path, phase: float = 0) -> Path:
    points = np.asarray(path.vertices, dtype=float)
    moved = points.copy()
    for height, span, heading in _WAVES:
        for axis, angle in enumerate((heading + 1, heading)):
            along = points @ (math.cos(angle), math.sin(angle))
            moved[:, axis] += height * np.sin(2 * math.pi * along / span + phase)
    return Path(moved, path.codes)


def _vertex_marks(cell: Cell) -> list[Mark]:
    if "swimlane" in cell.style:
        return _frame_marks(cell)
    style, (left, top, width, height) = cell.style, cell.box
    right, bottom, (x, y) = left + width, top + height, centre(cell.box)
    inset = float(style.get("size", 0))
    polygons: dict[str, list[Point]] = {
        "rhombus": [(x, top), (right, y), (x, bottom), (left, y)],
        "parallelogram": [
            *((left + inset, top), (right, top)),
            *((right - inset, bottom), (left, bottom)),
        ],
        "hexagon": [
            *((left, y), (left + inset, top), (right - inset, top)),
            *((right, y), (right - inset, bottom), (left + inset, bottom)),
        ],
        "note": [
            *((right - inset, top), (right, top + inset), (right, bottom), (left, bottom)),
            *((left, top), (right - inset, top), (right - inset, top + inset)),
            (right, top + inset),
        ],
    }
    name = "rhombus" if "rhombus" in style else style.get("shape", "")
    arc = float(style.get("arcSize", 0))
    radius = arc / 2 if "absoluteArcSize" in style else min(width, height) * arc / 100
    outline = _polygon(polygons[name]) if name in polygons else _rounded(cell.box, radius)
    if name == "line":
        outline = Path([(x, top), (x, bottom)] if "direction" in style else [(left, y), (right, y)])
    shape = Mark(outline, corners(cell.box), style["fillColor"], *_pen(cell), "dashed" in style)
    if "labelPosition" in style:
        side = _SIDES.get(style["labelPosition"], 0), _SIDES.get(style["verticalLabelPosition"], 0)
        size = text_size(cell.text.split("\n"), style["fontFamily"], float(style["fontSize"]))
        return [shape, *_text(cell, beside(cell.box, side, size), align=-side[0])]
    return [shape, *_text(cell, (x, y))]


def _frame_marks(cell: Cell) -> list[Mark]:
    style, (left, top, width, height) = cell.style, cell.box
    depth, level = float(style["startSize"]), style["horizontal"] == "1"
    header = (left, top, width, depth) if level else (left, top, depth, height)
    turn = Affine2D().rotate_deg_around(*centre(header), 0 if level else -90)
    body, around = style.get("swimlaneFillColor", "none"), corners(cell.box)
    return [
        Mark(_polygon(around), around, body),
        Mark(_polygon(corners(header)), (), style["fillColor"]),
        Mark(_polygon(around), (), "none", *_pen(cell), "dashed" in style),
        *(Mark(m.path.transformed(turn), (), m.fill) for m in _text(cell, centre(header))),
    ]


def _edge_marks(cell: Cell, cells: Mapping[str, Cell]) -> list[Mark]:
    start = _anchor(cell, "exit", cells[cell.get("source")])
    tip = _anchor(cell, "entry", cells[cell.get("target")])
    line = [start, *cell.bends, tip]
    head, neck = _arrowhead(cell, line)
    marks = [Mark(_shaft(cell, [*line[:-1], neck]), line, "none", *_pen(cell)), *head]
    x, y = point_along(line, (cell.box[0] + 1) / 2 * length(line))
    return marks + _text(cell, (x + cell.offset[0], y + cell.offset[1]))


def _anchor(edge: Cell, end: str, shape: Cell) -> Point:
    left, top, width, height = shape.box
    x, y = float(edge.style[f"{end}X"]), float(edge.style[f"{end}Y"])
    return round(left + x * width, 1), round(top + y * height, 1)


def _arrowhead(cell: Cell, line: Sequence[Point]) -> tuple[list[Mark], Point]:
    """The head, if there is one, and the point at which the shaft stops."""
    kind, (colour, width), (x, y) = cell.style["endArrow"], _pen(cell), line[-1]
    if kind == "none":
        return [], (x, y)
    size, span = (
        cell.number("endSize", ARROW_SIZE) + width,
        max(math.dist(line[-2], line[-1]), 1e-6),
    )
    dx, dy = (x - line[-2][0]) / span * size, (y - line[-2][1]) / span * size
    left, right = (x - dx - dy / 2, y - dy + dx / 2), (x - dx + dy / 2, y - dy - dx / 2)
    neck = between((x, y), line[-2], min((width if kind == "open" else size * 0.6) / span, 1))
    if kind == "open":
        return [Mark(Path([left, neck, right]), (), "none", colour, width)], neck
    depth = 0.75 if kind == "classic" else 1
    notch = x - dx * depth, y - dy * depth
    return [Mark(_polygon([(x, y), left, notch, right]), (), colour)], neck


def _shaft(cell: Cell, line: Sequence[Point]) -> Path:
    curved, rounded = cell.style["curved"] == "1", cell.style["rounded"] == "1"
    steps = [(line[0], Path.MOVETO)]
    for at in range(1, len(line) - 1):
        before, bend, after = line[at - 1 : at + 2]
        if curved:
            end = after if at == len(line) - 2 else between(bend, after, 0.5)
            steps += [(bend, Path.CURVE3), (end, Path.CURVE3)]
        elif rounded:
            steps.append((_near(bend, before), Path.LINETO))
            steps += [(bend, Path.CURVE3), (_near(bend, after), Path.CURVE3)]
        else:
            steps.append((bend, Path.LINETO))
    steps.append((line[-1], Path.LINETO))
    return Path([point for point, _ in steps], [code for _, code in steps])


def _near(bend: Point, toward: Point) -> Point:
    return between(bend, toward, min(_BEND_RADIUS / max(math.dist(bend, toward), 1e-6), 0.5))


def _polygon(points: Sequence[Point]) -> Path:
    return Path([*points, points[0]], closed=True)


def _rounded(box: Box, radius: float) -> Path:
    left, top, width, height = box
    inner = corners((left + radius, top + radius, width - 2 * radius, height - 2 * radius))
    points = []
    for quarter, (x, y) in enumerate(inner):
        angles = (math.pi * (1 + (quarter + step / 12) / 2) for step in range(13 if radius else 1))
        points += [(x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles]
    return _polygon(points)


def _text(cell: Cell, middle: Point, align: int = 0) -> list[Mark]:
    """`align` is -1 for lines that begin at the left, and 1 for those that end at the right."""
    if not cell.text:
        return []
    family, size = cell.style["fontFamily"], float(cell.style["fontSize"])
    lines = cell.text.split("\n")
    box = box_around(middle, *text_size(lines, family, size))
    backing = cell.style.get("labelBackgroundColor", "none")
    marks = [Mark(_polygon(corners(box)), corners(box), backing)]
    for at, line in enumerate(lines):
        width = width_in_ems(line, family) * size
        x = middle[0] - width / 2 + align * (box[2] - width) / 2
        y = box[1] + ((at + 0.5) * LINE_HEIGHT + _BASELINE) * size
        glyphs = _glyphs(line, family).transformed(Affine2D().scale(size, -size).translate(x, y))
        marks.append(Mark(glyphs, (), cell.style.get("fontColor", "black")))
    return marks


@lru_cache(maxsize=4_096)
def _glyphs(line: str, family: str) -> Path:
    if not line.strip():
        return Path([(0, 0)])
    font = FontProperties(fname=font_file(family))
    # A pair of dollar signs would otherwise be typeset as mathematics.
    return TextPath((0, 0), line.replace("$", r"\$"), size=1, prop=font, usetex=False)


def _pen(cell: Cell) -> tuple[str, float]:
    return cell.style["strokeColor"], float(cell.style["strokeWidth"])
