"""Writing a drawing as the XML that draw.io opens."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from diagrade.diagram.drawing import Drawing, Route
from diagrade.diagram.geometry import SLANT, Point
from diagrade.diagram.graph import Box, Edge, Node, Shape
from diagrade.diagram.styles import Style

_SHAPES: dict[Shape, str] = {
    "terminal": "rounded=1;arcSize=50;",
    "diamond": "rhombus;",
    "parallelogram": (
        f"shape=parallelogram;perimeter=parallelogramPerimeter;fixedSize=1;size={SLANT};"
    ),
    "other": "shape=hexagon;perimeter=hexagonPerimeter2;fixedSize=1;size=8;",
}
_ROUNDED_BOX = "rounded=1;absoluteArcSize=1;arcSize=10;"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_drawio(drawing: Drawing) -> str:
    """One uncompressed page. Labels are plain text (`html=0`), so no character is markup."""
    file = Element("mxfile", host="diagrade")
    page = SubElement(file, "diagram", id="page-1", name="Page-1")
    root = SubElement(SubElement(page, "mxGraphModel", grid="0", page="0"), "root")
    SubElement(SubElement(root, "object", id="0", category=drawing.diagram.category), "mxCell")
    SubElement(root, "mxCell", {"id": "1", "parent": "0"})
    ids = {node.id: f"n{at}" for at, node in enumerate(drawing.diagram.nodes)}
    for node in drawing.diagram.nodes:
        root.append(_vertex(ids[node.id], node, drawing))
    for at, (edge, route) in enumerate(zip(drawing.diagram.edges, drawing.routes, strict=True)):
        cell = Element("mxCell", id=f"e{at}", value=edge.label, edge="1", parent="1")
        cell.attrib.update(source=ids[edge.source], target=ids[edge.target])
        cell.set("style", _edge_style(edge, route, drawing))
        cell.append(_edge_geometry(route))
        root.append(cell)
    indent(file)
    return _NOT_IN_XML.sub(" ", tostring(file, encoding="unicode"))


def _vertex(cell_id: str, node: Node, drawing: Drawing) -> Element:
    style = drawing.style
    paint = drawing.paints.get(node.id) or style.paint_for(node.shape)
    look = _SHAPES.get(node.shape, _ROUNDED_BOX if style.rounded else "rounded=0;")
    look += f"fillColor={paint.fill};strokeColor={paint.stroke};fontColor={paint.text};"
    look += _pen_and_font(style, 1)
    if node.id in drawing.lines:
        text = "\n".join(drawing.lines[node.id])
    else:
        text, look = node.label, f"{look}whiteSpace=wrap;"
    cell = Element("mxCell", id=cell_id, value=text, style=look, vertex="1", parent="1")
    box = zip(("x", "y", "width", "height"), drawing.boxes[node.id], strict=True)
    SubElement(cell, "mxGeometry", {name: _number(size) for name, size in box} | {"as": "geometry"})
    return cell


def _edge_style(edge: Edge, route: Route, drawing: Drawing) -> str:
    style = drawing.style
    look = f"edgeStyle=none;rounded={style.rounded:d};curved={style.curved:d};"
    look += f"endArrow={style.arrow if route.head else 'none'};endFill=1;"
    look += f"strokeColor={style.line_colour};"
    look += f"labelBackgroundColor={'none' if route.label_at else '#ffffff'};"
    if route.points:
        look += _anchor("exit", route.points[0], drawing.boxes[edge.source])
        look += _anchor("entry", route.points[-1], drawing.boxes[edge.target])
    return look + _pen_and_font(style, route.weight)


def _anchor(end: str, point: Point, box: Box) -> str:
    x, y = (point[0] - box[0]) / box[2], (point[1] - box[1]) / box[3]
    return f"{end}X={_number(x, 4)};{end}Y={_number(y, 4)};{end}Perimeter=0;"


def _pen_and_font(style: Style, weight: float) -> str:
    font = f"fontFamily={style.font};fontSize={style.font_size};"
    return f"strokeWidth={_number(style.line_width * weight)};{font}html=0;"


def _edge_geometry(route: Route) -> Element:
    geometry = Element("mxGeometry", {"relative": "1", "as": "geometry"})
    if len(route.points) > 2:
        bends = SubElement(geometry, "Array", {"as": "points"})
        for x, y in route.points[1:-1]:
            SubElement(bends, "mxPoint", x=_number(x), y=_number(y))
    if route.label_at:
        # x runs from -1 at the source to 1 at the target, and the offset is from there.
        geometry.set("x", "-1")
        (x, y), (start_x, start_y) = route.label_at, route.points[0]
        offset = {"x": _number(x - start_x), "y": _number(y - start_y), "as": "offset"}
        SubElement(geometry, "mxPoint", offset)
    return geometry


def _number(value: float, places: int = 1) -> str:
    return f"{value:z.{places}f}".rstrip("0").rstrip(".")
