"""The cells on the first page of a draw.io document, however the page is stored."""

import base64
import math
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from diagrade.diagram.geometry import Point
from diagrade.diagram.graph import Box
from diagrade.errors import UserError
from diagrade.limits import DEFAULT_LIMITS, Limits

BYTES_PER_MB = 1_000_000
_FIX = "Open it in draw.io and save it again as a .drawio file."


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

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")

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
    """The first page's cells by id, in drawing order. `name` stands for the file in messages."""
    document = _parse(xml, name)
    page = document.find("diagram") if document.tag == "mxfile" else document
    if page is None or page.tag not in ("diagram", "mxGraphModel"):
        raise UserError(f"{name}: this XML holds no draw.io page. {_FIX}")
    if len(page) == 0 and page.text and page.text.strip():
        page = _parse(_inflate(page.text, name, limits), name)
    cells = [_cell(element, name) for element in page.iterfind(".//root/*")]
    return {cell.get("id") or f"cell-{at}": cell for at, cell in enumerate(cells)}


def _parse(xml: bytes | str, name: str) -> Element:
    try:
        return fromstring(xml)
    except DefusedXmlException as error:
        raise UserError(f"{name}: XML with entities is refused. {_FIX}") from error
    except (ParseError, LookupError, ValueError) as error:
        raise UserError(f"{name}: this isn't valid XML ({error}). {_FIX}") from error


def _inflate(packed: str, name: str, limits: Limits) -> str:
    most = int(min(limits.xml_mb * BYTES_PER_MB, 2**40))
    try:
        # Inflating stops soon after the limit, so a small file can't fill the memory.
        quoted = zlib.decompressobj(-zlib.MAX_WBITS).decompress(
            base64.b64decode(packed), most + most // 100 + 1
        )
        limits.check("xml_mb", len(quoted) / BYTES_PER_MB, f"{name}: the inflated page")
        return unquote(quoted.decode())
    except (ValueError, zlib.error) as error:
        raise UserError(f"{name}: its compressed page is damaged ({error}). {_FIX}") from error


def _cell(element: Element, name: str) -> Cell:
    wrapped = element.find("mxCell")
    cell = element if wrapped is None else wrapped
    attributes = {**element.attrib, **cell.attrib}
    entries = (entry.partition("=") for entry in cell.get("style", "").split(";") if entry)
    style = {key: value for key, _, value in entries}
    geometry = cell.find("mxGeometry")
    if geometry is None:
        return Cell(attributes, style)
    offset = geometry.find("mxPoint[@as='offset']")
    try:
        return Cell(
            attributes,
            style,
            (*_point(geometry), _number(geometry, "width"), _number(geometry, "height")),
            tuple(map(_point, geometry.iterfind("Array[@as='points']/mxPoint"))),
            (0, 0) if offset is None else _point(offset),
        )
    except ValueError as error:
        where = f"{name}: cell '{attributes.get('id')}'"
        raise UserError(f"{where} has a size or place that isn't a number. {_FIX}") from error


def _point(element: Element) -> Point:
    return _number(element, "x"), _number(element, "y")


def _number(element: Element, name: str) -> float:
    # draw.io itself writes NaN now and then, and reads it as 0.
    value = float(element.get(name) or 0)
    return value if math.isfinite(value) else 0.0
