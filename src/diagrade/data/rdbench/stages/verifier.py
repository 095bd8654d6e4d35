"""The third stage: checking generated draw.io XML against its schema.

The verifier reads the XML with its own code, so a fault in our writer or reader can't hide itself.
Its findings name nodes by their text, as a person who sees the picture would.
"""

import difflib
import html
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from diagrade.data.rdbench.schema import Schema
from diagrade.diagram.graph import Diagram

Ends = tuple[str, str]

_NAMED_SHAPES = {"rhombus": "diamond", "parallelogram": "parallelogram", "ellipse": "terminal"}
_STADIUM_ARC = 40
_MISSPELT = 0.75
"""How alike a stray text and a missing label must be to count as one node."""


class Fault(StrEnum):
    NOT_XML = "not a draw.io page"
    REPEATED_ID = "missing or repeated id"
    LOOSE_EDGE = "edge not attached"
    MISSING_NODE = "missing node"
    EXTRA_NODE = "extra node"
    REPEATED_NODE = "repeated node"
    WRONG_LABEL = "wrong label"
    WRONG_SHAPE = "wrong shape"
    MISSING_EDGE = "missing edge"
    EXTRA_EDGE = "extra edge"
    REVERSED_EDGE = "reversed edge"
    UNCLEAR_DIRECTION = "unclear direction"
    MISSING_CONDITION = "missing condition"
    WRONG_CONDITION = "wrong condition"
    MISPLACED_CONDITION = "condition on the wrong edge"


@dataclass(frozen=True)
class Finding:
    fault: Fault
    about: tuple[str, ...] = ()
    """A node's label, an edge's source and target, or the id of a malformed cell."""
    found: str = ""
    """The label, shape or condition that the XML has."""
    wanted: str = ""
    """The one that it should have."""


@dataclass(frozen=True)
class Vertex:
    text: str
    """With its line breaks."""
    shape: str


@dataclass(frozen=True)
class Arrow:
    """Between two cell ids, in the direction in which it points."""

    source: str
    target: str
    text: str
    heads: int


@dataclass
class Sheet:
    vertices: dict[str, Vertex] = field(default_factory=dict)
    arrows: list[Arrow] = field(default_factory=list)
    malformed: list[Finding] = field(default_factory=list)


def verify(xml: str, schema: Schema) -> list[Finding]:
    """Every difference between what the XML draws and what the schema says."""
    sheet = _read_back(xml)
    if any(finding.fault is not Fault.LOOSE_EDGE for finding in sheet.malformed):
        return sheet.malformed
    labels = _identified(sheet, schema.diagram)
    return [
        *sheet.malformed,
        *_node_findings(sheet, labels, schema.diagram),
        *_edge_findings(sheet, labels, schema.diagram),
    ]


def _reads_as(text: str, label: str) -> bool:
    """A line break stands for a space, or for nothing, as it does in Chinese."""
    if _one_line(text) == label:
        return True
    lines = (re.escape(line.strip()) for line in text.split("\n"))
    return re.fullmatch(" ?".join(lines), _one_line(label)) is not None


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _identified(sheet: Sheet, diagram: Diagram) -> dict[str, str]:
    """The schema's label for each cell that stands for one of its nodes."""
    unseen = [node.label for node in diagram.nodes]
    labels = {}
    for cell_id, vertex in sheet.vertices.items():
        text = _one_line(vertex.text)
        same = [text] if text in unseen else [x for x in unseen if _reads_as(vertex.text, x)]
        if same:
            labels[cell_id] = same[0]
            unseen.remove(same[0])
    for cell_id, vertex in sheet.vertices.items():
        if cell_id in labels or any(_reads_as(vertex.text, seen) for seen in labels.values()):
            continue
        if near := difflib.get_close_matches(_one_line(vertex.text), unseen, 1, _MISSPELT):
            labels[cell_id] = near[0]
            unseen.remove(near[0])
    return labels


def _node_findings(sheet: Sheet, labels: Mapping[str, str], diagram: Diagram) -> Iterator[Finding]:
    shapes = {node.label: node.shape for node in diagram.nodes}
    for cell_id, vertex in sheet.vertices.items():
        label, text = labels.get(cell_id), _one_line(vertex.text)
        if label is None:
            twice = next((x for x in labels.values() if _reads_as(vertex.text, x)), None)
            yield Finding(Fault.REPEATED_NODE if twice else Fault.EXTRA_NODE, (twice or text,))
            continue
        if not _reads_as(vertex.text, label):
            yield Finding(Fault.WRONG_LABEL, (label,), text, label)
        # Only in a flowchart does a shape say something.
        if diagram.category == "flowchart" and vertex.shape != shapes[label]:
            yield Finding(Fault.WRONG_SHAPE, (label,), vertex.shape, shapes[label])
    for label, shape in shapes.items():
        if label not in labels.values():
            yield Finding(Fault.MISSING_NODE, (label,), wanted=shape)


def _edge_findings(sheet: Sheet, labels: Mapping[str, str], diagram: Diagram) -> Iterator[Finding]:
    """An edge of an extra node isn't reported, since it goes with its node."""
    wanted = {
        (diagram.node(edge.source).label, diagram.node(edge.target).label): edge.label
        for edge in diagram.edges
    }
    drawn: dict[Ends, Arrow] = {}
    strays: list[tuple[Ends, Arrow]] = []
    for arrow in sheet.arrows:
        if arrow.source in labels and arrow.target in labels:
            ends = labels[arrow.source], labels[arrow.target]
            if ends in wanted and ends not in drawn:
                drawn[ends] = arrow
            else:
                strays.append((ends, arrow))
    for (source, target), arrow in strays:
        if (target, source) in wanted and (target, source) not in drawn:
            drawn[target, source] = arrow
            yield Finding(Fault.REVERSED_EDGE, (target, source))
        else:
            yield Finding(Fault.EXTRA_EDGE, (source, target), _one_line(arrow.text))
    for ends, condition in wanted.items():
        if ends not in drawn:
            yield Finding(Fault.MISSING_EDGE, ends, wanted=condition)
            continue
        arrow = drawn[ends]
        # A tree shows its direction by its layout, so its lines may go without heads.
        if arrow.heads > 1 or (not arrow.heads and diagram.category == "flowchart"):
            yield Finding(Fault.UNCLEAR_DIRECTION, ends)
        if not _reads_as(arrow.text, condition):
            fault = _condition_fault(arrow.text, ends, wanted, drawn)
            yield Finding(fault, ends, _one_line(arrow.text), condition)


def _condition_fault(
    text: str, ends: Ends, wanted: Mapping[Ends, str], drawn: Mapping[Ends, Arrow]
) -> Fault:
    if not text.strip():
        return Fault.MISSING_CONDITION
    lacking = (
        condition
        for other, condition in wanted.items()
        if other != ends and not (other in drawn and _reads_as(drawn[other].text, condition))
    )
    misplaced = any(_reads_as(text, condition) for condition in lacking)
    return Fault.MISPLACED_CONDITION if misplaced else Fault.WRONG_CONDITION


def _read_back(xml: str) -> Sheet:
    try:
        root = fromstring(xml).find("diagram/mxGraphModel/root")
    except (ParseError, ValueError) as error:
        return Sheet(malformed=[Finding(Fault.NOT_XML, found=str(error))])
    if root is None:
        return Sheet(malformed=[Finding(Fault.NOT_XML, found="no mxGraphModel")])
    cells = [_attributes(element) for element in root]
    sheet = Sheet()
    for cell_id, uses in Counter(cell.get("id", "") for cell in cells).items():
        if uses > 1 or not cell_id:
            sheet.malformed.append(Finding(Fault.REPEATED_ID, (cell_id,)))
    # Lanes, groups, and the layer of notes and legends are no part of the graph.
    shown = [
        cell
        for cell in cells
        if cell.get("visible") != "0"
        and cell.get("parent") != "ornaments"
        and "swimlane" not in _style(cell)
    ]
    for cell in shown:
        if cell.get("vertex") == "1":
            sheet.vertices[cell.get("id", "")] = Vertex(_text(cell), _shape(_style(cell)))
    for cell in shown:
        if cell.get("edge") != "1":
            continue
        if cell.get("source") in sheet.vertices and cell.get("target") in sheet.vertices:
            sheet.arrows.append(_arrow(cell))
        else:
            sheet.malformed.append(Finding(Fault.LOOSE_EDGE, (cell.get("id", ""),)))
    return sheet


def _attributes(element: Element) -> dict[str, str]:
    inner = element.find("mxCell")
    return element.attrib if inner is None else inner.attrib | element.attrib


def _style(cell: dict[str, str]) -> dict[str, str]:
    return dict(entry.partition("=")[::2] for entry in cell.get("style", "").split(";"))


def _text(cell: dict[str, str]) -> str:
    """What draw.io shows, which for an HTML label isn't what is stored."""
    text = cell.get("value") or cell.get("label", "")
    if _style(cell).get("html") != "1":
        return text
    return html.unescape(re.sub(r"<[a-zA-Z/][^>]*>?", "", re.sub(r"<br\s*/?>", "\n", text)))


def _shape(style: dict[str, str]) -> str:
    name = style.get("shape") or next((name for name in _NAMED_SHAPES if name in style), "")
    if name:
        return _NAMED_SHAPES.get(name, "other")
    arc = re.match(r"\d+", style.get("arcSize", ""))
    by_share = style.get("rounded") == "1" and style.get("absoluteArcSize") != "1"
    return "terminal" if by_share and arc and int(arc[0]) >= _STADIUM_ARC else "box"


def _arrow(cell: dict[str, str]) -> Arrow:
    style, source, target = _style(cell), cell["source"], cell["target"]
    at_start, at_end = style.get("startArrow", "none") != "none", style.get("endArrow") != "none"
    if at_start and not at_end:
        source, target = target, source
    return Arrow(source, target, _text(cell), at_start + at_end)
