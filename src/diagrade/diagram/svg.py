"""SVG for the cells that `to_drawio` writes, following draw.io's own rules for each style key."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from xml.sax.saxutils import escape

from diagrade.diagram.cells import Cell
from diagrade.diagram.fonts import LINE_HEIGHT, text_size
from diagrade.diagram.geometry import (
    Point,
    between,
    box_around,
    centre,
    corners,
    length,
    point_along,
)

_BEND_RADIUS = 10
_ARROW_SIZE = 8
# From the middle of a line of text down to its baseline, in ems.
_BASELINE = 0.35


@dataclass(frozen=True)
class Mark:
    """Some SVG, and points that enclose it."""

    svg: str
    extent: Sequence[Point]


def vertex_marks(cell: Cell) -> list[Mark]:
    style, (left, top, width, height) = cell.style, cell.box
    right, bottom, (x, y) = left + width, top + height, centre(cell.box)
    paint = f'fill="{style["fillColor"]}" {_pen(cell)}'
    inset = float(style.get("size", 0))
    polygons: dict[str, list[Point]] = {
        "rhombus": [(x, top), (right, y), (x, bottom), (left, y)],
        "parallelogram": [
            (left + inset, top),
            (right, top),
            (right - inset, bottom),
            (left, bottom),
        ],
        "hexagon": [
            *((left, y), (left + inset, top), (right - inset, top)),
            *((right, y), (right - inset, bottom), (left + inset, bottom)),
        ],
    }
    name = "rhombus" if "rhombus" in style else style.get("shape", "")
    if name in polygons:
        outline = f'<polygon points="{_xy(*polygons[name])}" {paint}/>'
    else:
        arc = float(style.get("arcSize", 0))
        radius = arc / 2 if "absoluteArcSize" in style else min(width, height) * arc / 100
        place = f'x="{left}" y="{top}" width="{width}" height="{height}" rx="{radius}"'
        outline = f"<rect {place} {paint}/>"
    return [Mark(outline, corners(cell.box)), _text(cell, (x, y))]


def edge_marks(cell: Cell, cells: Mapping[str, Cell]) -> list[Mark]:
    start = _anchor(cell, "exit", cells[cell.get("source")])
    tip = _anchor(cell, "entry", cells[cell.get("target")])
    line = [start, *cell.bends, tip]
    head, neck = _arrowhead(cell, line)
    shaft = f'<path d="{_path(cell, [*line[:-1], neck])}" fill="none" {_pen(cell)}/>'
    marks = [Mark(shaft + head, line)]
    if cell.text:
        x, y = point_along(line, (cell.box[0] + 1) / 2 * length(line))
        marks.append(_text(cell, (x + cell.offset[0], y + cell.offset[1])))
    return marks


def _anchor(edge: Cell, end: str, shape: Cell) -> Point:
    left, top, width, height = shape.box
    x, y = float(edge.style[f"{end}X"]), float(edge.style[f"{end}Y"])
    return round(left + x * width, 1), round(top + y * height, 1)


def _arrowhead(cell: Cell, line: Sequence[Point]) -> tuple[str, Point]:
    """The head, and the point inside it at which the shaft stops."""
    if cell.style["endArrow"] == "none":
        return "", line[-1]
    size, (x, y) = _ARROW_SIZE + float(cell.style["strokeWidth"]), line[-1]
    span = max(math.dist(line[-2], line[-1]), 1e-6)
    dx, dy = (x - line[-2][0]) / span * size, (y - line[-2][1]) / span * size
    left, right = (x - dx - dy / 2, y - dy + dx / 2), (x - dx + dy / 2, y - dy - dx / 2)
    if cell.style["endArrow"] == "open":
        tip = between((x, y), line[-2], min(float(cell.style["strokeWidth"]) / span, 1))
        return f'<polyline points="{_xy(left, tip, right)}" fill="none" {_pen(cell)}/>', tip
    depth = 0.75 if cell.style["endArrow"] == "classic" else 1
    points = _xy((x, y), left, (x - dx * depth, y - dy * depth), right)
    head = f'<polygon points="{points}" fill="{cell.style["strokeColor"]}"/>'
    return head, between((x, y), line[-2], min(size * 0.6 / span, 1))


def _path(cell: Cell, line: Sequence[Point]) -> str:
    curved, rounded = cell.style["curved"] == "1", cell.style["rounded"] == "1"
    steps = [f"M {_xy(line[0])}"]
    for at in range(1, len(line) - 1):
        before, bend, after = line[at - 1 : at + 2]
        if curved:
            end = after if at == len(line) - 2 else between(bend, after, 0.5)
            steps.append(f"Q {_xy(bend, end)}")
        elif rounded:
            steps.append(f"L {_xy(_near(bend, before))} Q {_xy(bend, _near(bend, after))}")
        else:
            steps.append(f"L {_xy(bend)}")
    return " ".join([*steps, f"L {_xy(line[-1])}"])


def _near(bend: Point, toward: Point) -> Point:
    return between(bend, toward, min(_BEND_RADIUS / max(math.dist(bend, toward), 1e-6), 0.5))


def _text(cell: Cell, middle: Point) -> Mark:
    family, size = cell.style["fontFamily"], float(cell.style["fontSize"])
    lines = cell.text.split("\n")
    box = box_around(middle, *text_size(lines, family, size))
    backing = cell.style.get("labelBackgroundColor", "none")
    svg = f'<polygon points="{_xy(*corners(box))}" fill="{backing}"/>'
    look = (
        f'font-family="{family}" font-size="{size}" fill="{cell.style.get("fontColor", "black")}"'
    )
    for at, line in enumerate(lines):
        y = box[1] + ((at + 0.5) * LINE_HEIGHT + _BASELINE) * size
        svg += (
            f'<text x="{middle[0]}" y="{y:.2f}" text-anchor="middle" {look}>{escape(line)}</text>'
        )
    return Mark(svg, corners(box))


def _pen(cell: Cell) -> str:
    return f'stroke="{cell.style["strokeColor"]}" stroke-width="{cell.style["strokeWidth"]}"'


def _xy(*points: Point) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in points)
