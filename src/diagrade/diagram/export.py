"""Writing a diagram as JSON, Mermaid, Graphviz's DOT or draw.io's XML."""

import json
import re
from collections.abc import Callable
from dataclasses import asdict
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from diagrade.diagram.cells import ORNAMENTS
from diagrade.diagram.drawing import (
    HEADER,
    Direction,
    Drawing,
    Frame,
    Ornament,
    Route,
    Side,
    caption_gap,
)
from diagrade.diagram.geometry import SLANT, Point
from diagrade.diagram.graph import Box, Diagram, Edge, Group, Node, Shape
from diagrade.diagram.groups import outline
from diagrade.diagram.layout import free_layout
from diagrade.diagram.mermaid import category_of
from diagrade.diagram.styles import ARROW_SIZE, PLAIN, Paint, Style
from diagrade.errors import require, suggest

Format = Literal["json", "mermaid", "dot", "drawio"]

_UNSTATED = [
    *(("members", None), ("settled", False), ("ends", None), ("dashed", False)),
    *(("groups", ()), ("complete", ()), ("probability", 1), ("alternatives", ()), ("coverage", 1)),
]
_MERMAID_SHAPES: dict[Shape, tuple[str, str]] = {
    "box": ("[", "]"),
    "terminal": ("([", "])"),
    "diamond": ("{", "}"),
    "parallelogram": ("[/", "/]"),
    "other": ("{{", "}}"),
}
# Mermaid's own syntax, HTML, Markdown and maths; then the marks that open a Markdown list; then the
# space in "direction LR", which Mermaid takes for a statement wherever it stands.
_MERMAID_MARKUP = re.compile(
    r"""["#$%&*:;<>\[\\\]_`{|}~]|^[-+]|(?<=\d)[.)](?= |$)|(?<=direction) (?=[TBLR])"""
)
_DOT_SHAPES: dict[Shape, str] = {
    "box": "shape=box",
    "terminal": "shape=box, style=rounded",
    "diamond": "shape=diamond",
    "parallelogram": "shape=parallelogram",
    "other": "shape=hexagon",
}
_DOT_PIECE = 2_000  # Graphviz refuses a quoted string of over 16,384 bytes.
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n", "\0": " "})

_SHAPES: dict[Shape, str] = {
    "terminal": "rounded=1;arcSize=50;",
    "diamond": "rhombus;",
    "parallelogram": (
        f"shape=parallelogram;perimeter=parallelogramPerimeter;fixedSize=1;size={SLANT};"
    ),
    "other": "shape=hexagon;perimeter=hexagonPerimeter2;fixedSize=1;size=8;",
}
_ROUNDED_BOX = "rounded=1;absoluteArcSize=1;arcSize=10;"
_ORNAMENTS = {
    "note": "shape=note;size=9;fillColor=#fff9c4;strokeColor=#b8a94a;",
    "leader": "shape=line;dashed=1;fillColor=none;strokeColor=#777777;",
    "panel": "rounded=0;fillColor=#ffffff;strokeColor=#777777;",
    "text": "text;align=center;verticalAlign=middle;fillColor=none;strokeColor=none;",
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def export(diagram: Diagram, format: Format) -> str:
    """The diagram as text, with no newline at the end. Only JSON holds all that was parsed."""
    require(format in _WRITERS, f"There is no format '{format}'. {suggest(format, _WRITERS)}")
    return _WRITERS[format](diagram)


def _json(diagram: Diagram) -> str:
    line = json.dumps(asdict(diagram, dict_factory=_stated), ensure_ascii=False)
    # JSON allows these three in a string, but `splitlines` would end the line at them.
    return re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line)


def _stated(fields: list[tuple[str, object]]) -> dict[str, object]:
    """Without the fields that a plain flowchart has no use for."""
    return {name: value for name, value in fields if (name, value) not in _UNSTATED}


def _mermaid(diagram: Diagram) -> str:
    ids = _plain_ids(diagram)
    lines = [f"flowchart {'LR' if diagram.category == 'fishbone' else 'TD'}"]
    if diagram.category != category_of(diagram):  # Mermaid has no syntax for it.
        lines.append(f"    %% category: {diagram.category}")
    for node in diagram.nodes:
        opening, closing = _MERMAID_SHAPES[node.shape]
        lines.append(f"    {ids[node.id]}{opening}{_mermaid_text(node.label)}{closing}")
    for edge in diagram.edges:
        label = f"|{_mermaid_text(edge.label)}|" if edge.label else ""
        lines.append(f"    {ids[edge.source]} -->{label} {ids[edge.target]}")
    for at, (depth, part) in enumerate(outline(diagram)):
        if isinstance(part, Group):
            line = f"subgraph g{at} [{_mermaid_text(part.label)}]"
        else:
            line = ids[part] if part else "end"
        lines.append("    " * (depth + 1) + line)
    return "\n".join(lines)


def _mermaid_text(label: str) -> str:
    text = _MERMAID_MARKUP.sub(lambda match: f"#{ord(match[0])};", " ".join(label.split()))
    return f'"{text or " "}"'


def _dot(diagram: Diagram) -> str:
    ids = _plain_ids(diagram)
    lines = ["digraph {", f"    rankdir={'LR' if diagram.category == 'fishbone' else 'TB'};"]
    for node in diagram.nodes:
        lines.append(f"    {ids[node.id]} [{_dot_label(node.label)}, {_DOT_SHAPES[node.shape]}];")
    for edge in diagram.edges:
        label = f" [{_dot_label(edge.label)}]" if edge.label else ""
        lines.append(f"    {ids[edge.source]} -> {ids[edge.target]}{label};")
    for at, (depth, part) in enumerate(outline(diagram)):
        if isinstance(part, Group):
            line = f"subgraph cluster_{at} {{ {_dot_label(part.label)};"
        else:
            line = f"{ids[part]};" if part else "}"
        lines.append("    " * (depth + 1) + line)
    return "\n".join([*lines, "}"])


def _dot_label(label: str) -> str:
    pieces = (label[at : at + _DOT_PIECE] for at in range(0, len(label) or 1, _DOT_PIECE))
    return "label=" + " + ".join(f'"{piece.translate(_DOT_ESCAPES)}"' for piece in pieces)


def _drawio(diagram: Diagram) -> str:
    boxes = {node.id: node.box for node in diagram.nodes if node.box}
    if len(boxes) < len(diagram.nodes):
        direction: Direction = "left-right" if diagram.category == "fishbone" else "top-down"
        return to_drawio(free_layout(diagram, PLAIN, direction))
    frames = [Frame(g.label, g.box, "top-down", is_lane=False) for g in diagram.groups if g.box]
    frames.sort(key=lambda frame: -frame.box[2] * frame.box[3])  # An inner one is drawn on top.
    routes = (Route(),) * len(diagram.edges)
    return to_drawio(Drawing(diagram, PLAIN, boxes, {}, routes, frames=tuple(frames)))


def _plain_ids(diagram: Diagram) -> dict[str, str]:
    """Ids that no format takes for a keyword or for syntax."""
    return {node.id: f"n{at}" for at, node in enumerate(diagram.nodes)}


_WRITERS: dict[str, Callable[[Diagram], str]] = {
    "json": _json,
    "mermaid": _mermaid,
    "dot": _dot,
    "drawio": _drawio,
}


def to_drawio(drawing: Drawing) -> str:
    """One uncompressed page. Labels are plain text (`html=0`), so no character is markup."""
    file = Element("mxfile", host="diagrade")
    page = SubElement(file, "diagram", id="page-1", name="Page-1")
    root = SubElement(SubElement(page, "mxGraphModel", grid="0", page="0"), "root")
    facts = {"id": "0", "category": drawing.diagram.category}
    facts |= {"page": " ".join(map(_number, drawing.page))} if drawing.page else {}
    facts |= {"zoom": _number(drawing.zoom, 3)} if drawing.zoom else {}
    SubElement(SubElement(root, "object", facts), "mxCell")
    SubElement(root, "mxCell", {"id": "1", "parent": "0"})
    ids = {node.id: f"n{at}" for at, node in enumerate(drawing.diagram.nodes)}
    root.extend(_frame(f"g{at}", frame, drawing.style) for at, frame in enumerate(drawing.frames))
    for node in drawing.diagram.nodes:
        root.append(_vertex(ids[node.id], node, drawing))
    for at, (edge, route) in enumerate(zip(drawing.diagram.edges, drawing.routes, strict=True)):
        cell = Element("mxCell", id=f"e{at}", value=edge.label, edge="1", parent="1")
        cell.attrib.update(source=ids[edge.source], target=ids[edge.target])
        cell.set("style", _edge_style(edge, route, drawing))
        cell.append(_edge_geometry(route))
        root.append(cell)
    if drawing.ornaments:
        SubElement(root, "mxCell", {"id": ORNAMENTS, "parent": "0"})
    root.extend(_ornament(f"o{at}", o, drawing.style) for at, o in enumerate(drawing.ornaments))
    indent(file)
    return _NOT_IN_XML.sub(" ", tostring(file, encoding="unicode"))


def _vertex(cell_id: str, node: Node, drawing: Drawing) -> Element:
    style, side = drawing.style, drawing.captions.get(node.id)
    paint = drawing.paints.get(node.id) or style.paint_for(node.shape)
    look = _shape_style(node.shape, paint, style)
    look += _caption_style(side) if side else f"fontColor={paint.text};"
    look += _pen_and_font(style, 1)
    if node.id in drawing.lines:
        text = "\n".join(drawing.lines[node.id])
    else:
        text, look = node.label, f"{look}whiteSpace=wrap;"
    return _placed(cell_id, text, look, drawing.boxes[node.id])


def _shape_style(shape: Shape, paint: Paint, style: Style) -> str:
    look = _SHAPES.get(shape, _ROUNDED_BOX if style.rounded else "rounded=0;")
    return f"{look}fillColor={paint.fill};strokeColor={paint.stroke};"


def _caption_style(side: Side) -> str:
    across, down = ("left", "center", "right"), ("top", "middle", "bottom")
    look = f"labelPosition={across[1 + side[0]]};align={across[1 - side[0]]};"
    look += f"verticalLabelPosition={down[1 + side[1]]};verticalAlign={down[1 - side[1]]};"
    return f"{look}spacing={caption_gap(side)};"


def _frame(cell_id: str, frame: Frame, style: Style) -> Element:
    look = f"swimlane;startSize={HEADER};horizontal={frame.direction == 'top-down':d};fontStyle=0;"
    if frame.is_lane:
        look += "fillColor=#eeeeee;strokeColor=#a6a6a6;"
    else:
        look += "fillColor=#e8edf3;swimlaneFillColor=#f7f9fb;strokeColor=#90a0b3;dashed=1;"
    return _placed(cell_id, frame.title, look + _pen_and_font(style, 0.8), frame.box)


def _ornament(cell_id: str, ornament: Ornament, style: Style) -> Element:
    match ornament.look:
        case "note" | "leader" | "panel" | "text":
            look = _ORNAMENTS[ornament.look]
        case shape:
            look = _shape_style(shape, style.paint_for(shape), style)
    look += "direction=south;" * (ornament.look == "leader" and ornament.box[3] > ornament.box[2])
    text = "\n".join(ornament.lines)
    return _placed(cell_id, text, look + _pen_and_font(style, 0.8), ornament.box, ORNAMENTS)


def _placed(cell_id: str, text: str, look: str, box: Box, layer: str = "1") -> Element:
    cell = Element("mxCell", id=cell_id, value=text, style=look, vertex="1", parent=layer)
    sizes = dict(zip(("x", "y", "width", "height"), map(_number, box), strict=True))
    SubElement(cell, "mxGeometry", sizes | {"as": "geometry"})
    return cell


def _edge_style(edge: Edge, route: Route, drawing: Drawing) -> str:
    style = drawing.style
    look = f"edgeStyle=none;rounded={style.rounded:d};curved={style.curved:d};"
    look += f"endArrow={style.arrow if route.head else 'none'};endFill=1;"
    look += f"endSize={_number(style.arrow_size)};" * (style.arrow_size != ARROW_SIZE)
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
    return (
        f"strokeWidth={_number(style.line_width * weight)};{font}html=0;"
        + "sketch=1;" * style.sketch
    )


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
