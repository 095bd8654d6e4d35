"""The pages of a draw.io document and their cells, however they are stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from diagrade.diagram.documents import FIX, parse_xml, unpacked
from diagrade.diagram.geometry import Point
from diagrade.diagram.graph import Box
from diagrade.errors import UserError, require
from diagrade.limits import DEFAULT_LIMITS, Limits

DRAWIO_ROOTS = ("mxfile", "diagram", "mxGraphModel")


@dataclass(frozen=True)
class Cell:
    """A shape, an edge, a label or a layer."""

    attributes: Mapping[str, str]
    """The cell's own, with those of the object that wraps it."""
    style: Mapping[str, str]
    """A bare name in the style, such as `rhombus`, is a key with an empty value."""
    box: Box = (0, 0, 0, 0)
    """Relative to the parent. For an edge or its label, x is the label's place along the edge."""
    bends: tuple[Point, ...] = ()
    offset: Point = (0, 0)
    source_point: Point | None = None
    """Where an edge starts if it isn't attached. Relative to the parent, like `target_point`."""
    target_point: Point | None = None
    relative: bool = False
    """Whether a shape's x and y are shares of its parent's width and height."""

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")

    def number(self, key: str, default: float = 0) -> float:
        """A number in the style. Like draw.io, it takes anything else for the default."""
        try:
            value = float(self.style.get(key, default))
        except ValueError:
            return default
        return value if abs(value) < 1e9 else default

    @property
    def text(self) -> str:
        return self.get("label") or self.get("value")

    @property
    def is_edge(self) -> bool:
        return self.get("edge") == "1"

    @property
    def is_vertex(self) -> bool:
        return self.get("vertex") == "1"


def read_cells(xml: bytes | str, name: str, limits: Limits = DEFAULT_LIMITS) -> dict[str, Cell]:
    """The first page's cells. `name` stands for the file in messages."""
    return cells_of(pages_of(parse_xml(xml, name, limits), name)[0], name, limits)


def pages_of(document: Element, name: str) -> list[Element]:
    pages = document.findall("diagram") if document.tag == "mxfile" else [document]
    found = bool(pages) and document.tag in DRAWIO_ROOTS
    require(found, f"{name}: this XML holds no draw.io page. {FIX}")
    return pages


def cells_of(page: Element, name: str, limits: Limits) -> dict[str, Cell]:
    """A page's cells by id, in drawing order."""
    if len(page) == 0 and page.text and page.text.strip():
        page = unpacked(page.text, name, limits)
    cells: dict[str, Cell] = {}
    for at, element in enumerate(page.iterfind(".//root/*")):
        cell = _cell(element, name)
        # Generated files repeat ids now and then, and draw.io draws every such cell.
        unused = cell.get("id") and cell.get("id") not in cells
        cells[cell.get("id") if unused else f"cell-{at}"] = cell
    return cells


def _cell(element: Element, name: str) -> Cell:
    wrapped = element.find("mxCell")
    cell = element if wrapped is None else wrapped
    attributes = {**cell.attrib, **element.attrib}
    entries = (entry.partition("=") for entry in cell.get("style", "").split(";") if entry)
    style = {key.strip(): value.strip() for key, _, value in entries}
    geometry = cell.find("mxGeometry")
    if geometry is None:
        return Cell(attributes, style)
    try:
        points = {point.get("as"): _point(point) for point in geometry.findall("mxPoint")}
        return Cell(
            attributes,
            style,
            (*_point(geometry), _number(geometry, "width"), _number(geometry, "height")),
            tuple(map(_point, geometry.iterfind("Array[@as='points']/mxPoint"))),
            points.get("offset", (0, 0)),
            points.get("sourcePoint"),
            points.get("targetPoint"),
            geometry.get("relative") == "1",
        )
    except ValueError as error:
        where = f"{name}: cell '{attributes.get('id')}'"
        raise UserError(f"{where} has a size or place that isn't a number. {FIX}") from error


def _point(element: Element) -> Point:
    return _number(element, "x"), _number(element, "y")


def _number(element: Element, name: str) -> float:
    # draw.io itself writes NaN and undefined now and then, and reads them as 0.
    text = element.get(name, "")
    value = 0.0 if text in ("", "undefined", "null") else float(text)
    return value if abs(value) < 1e9 else 0.0
