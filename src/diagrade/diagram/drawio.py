"""Reading the graph that a .drawio file draws."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import cast, get_args

from diagrade.diagram.cells import Cell, read_cells
from diagrade.diagram.documents import BYTES_PER_MB
from diagrade.diagram.graph import Box, Category, Diagram, Edge, Node, Shape
from diagrade.diagram.wrapping import unwrap
from diagrade.files import read_bytes
from diagrade.limits import DEFAULT_LIMITS, Limits

_SHAPES: dict[str, Shape] = {
    "rectangle": "box",
    "rect": "box",
    "process": "box",
    "label": "box",
    "rhombus": "diamond",
    "decision": "diamond",
    "parallelogram": "parallelogram",
    "data": "parallelogram",
    "ellipse": "terminal",
    "terminator": "terminal",
    "start_1": "terminal",
    "start_2": "terminal",
}
_DECORATION = frozenset({"text", "group", "swimlane", "edgeLabel"})
_BREAKING_TAG = re.compile(r"</?(?:br|div|p|li|tr|td|hr|h\d)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<[a-zA-Z/!][^<>]*>")
_PLACEHOLDER = re.compile(r"%([^%\s]+)%")
_MOST_PLACEHOLDERS = 10
_DEEPEST_NESTING = 100


def read_drawio(path: Path, limits: Limits = DEFAULT_LIMITS) -> Diagram:
    """The first page's graph. An edge counts only if both its ends are attached to shapes."""
    if path.is_file():
        limits.check("xml_mb", path.stat().st_size / BYTES_PER_MB, str(path))
    return diagram_of(read_cells(read_bytes(path), str(path), limits), str(path), limits)


def diagram_of(cells: Mapping[str, Cell], name: str, limits: Limits = DEFAULT_LIMITS) -> Diagram:
    edge_labels: dict[str, list[str]] = defaultdict(list)
    shapes = {}
    for cell_id, cell in cells.items():
        parent = cells.get(cell.get("parent"))
        if cell.is_vertex and parent and parent.is_edge:
            edge_labels[cell.get("parent")].append(_label(cell))
        elif cell.is_vertex:
            shapes[cell_id] = cell
    edges = tuple(
        _edge(cell, edge_labels[cell_id])
        for cell_id, cell in cells.items()
        if cell.is_edge and cell.get("source") in shapes and cell.get("target") in shapes
    )
    linked = {end for edge in edges for end in (edge.source, edge.target)}
    nodes = tuple(
        Node(cell_id, _label(cell), shape_of(cell), _box(cell, cells))
        for cell_id, cell in shapes.items()
        if cell_id in linked or (_label(cell) and not _DECORATION & cell.style.keys())
    )
    limits.check("graph_nodes", len(nodes), f"{name}: the graph")
    declared = next((cell.get("category") for cell in cells.values()), "")
    if declared in get_args(Category):
        return Diagram(nodes, edges, cast(Category, declared))
    return Diagram(nodes, edges, "hierarchy" if _is_plain_tree(nodes, edges) else "flowchart")


def shape_of(cell: Cell) -> Shape:
    style = cell.style
    if "shape" in style:
        return _SHAPES.get(style["shape"].rpartition(".")[2], "other")
    for name, value in style.items():
        if not value and name in _SHAPES:
            return _SHAPES[name]
    arc = style.get("arcSize", "")
    rounded = style.get("rounded") == "1" and style.get("absoluteArcSize") != "1"
    return "terminal" if rounded and re.fullmatch(r"([4-9]\d|\d{3})(\.\d*)?", arc) else "box"


def _edge(cell: Cell, child_labels: list[str]) -> Edge:
    source, target = cell.get("source"), cell.get("target")
    if cell.style.get("endArrow") == "none" and cell.style.get("startArrow", "none") != "none":
        source, target = target, source
    return Edge(source, target, " ".join(filter(None, [_label(cell), *child_labels])))


def _label(cell: Cell) -> str:
    text = cell.text
    if cell.get("placeholders") == "1":
        # Filling in a long value without end would get round the limit on a file's size.
        text = _PLACEHOLDER.sub(lambda m: cell.attributes.get(m[1], m[0]), text, _MOST_PLACEHOLDERS)
    if cell.style.get("html") == "1":
        text = html.unescape(_TAG.sub("", _BREAKING_TAG.sub(" ", text)))
    return unwrap(text)


def _box(cell: Cell, cells: Mapping[str, Cell]) -> Box:
    """A cell's place on the page: a child's own is measured from its group or lane."""
    x, y, width, height = cell.box
    for _ in range(_DEEPEST_NESTING):
        parent = cells.get(cell.get("parent"))
        if parent is None or not parent.is_vertex:
            break
        x, y, cell = x + parent.box[0], y + parent.box[1], parent
    return x, y, width, height


def _is_plain_tree(nodes: tuple[Node, ...], edges: tuple[Edge, ...]) -> bool:
    """Whether edges fan out and never merge, with no decision or condition to choose among them."""
    if any(edge.label for edge in edges) or any(node.shape == "diamond" for node in nodes):
        return False
    parents, children = Counter(e.target for e in edges), Counter(e.source for e in edges)
    has_root = bool(children.keys() - parents.keys())
    return has_root and max(parents.values()) == 1 and max(children.values()) > 1
