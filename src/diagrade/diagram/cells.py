"""The pages of a draw.io document and their cells, however they are stored."""

import json
import re
from collections import ChainMap
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from xml.etree.ElementTree import Element

from diagrade.diagram.documents import BYTES_PER_MB, FIX, parse_xml, unpacked
from diagrade.diagram.geometry import Point
from diagrade.diagram.graph import Box
from diagrade.errors import UserError, require
from diagrade.limits import DEFAULT_LIMITS, Limits

DRAWIO_ROOTS = ("mxfile", "diagram", "mxGraphModel")
ORNAMENTS = "ornaments"
"""In a file that diagrade wrote, the layer of the notes and the legend, which aren't nodes."""
_DEEPEST_NESTING = 100
# No name has a space, so "50% to 60%" holds none. %%name% is how to write %name% itself.
_PLACEHOLDER = re.compile(r"""(%?)%([^%\s{}"'=;]+)%""")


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
    data: dict[str, str] = field(default_factory=dict)
    """The attributes of the wrapping object alone, which placeholders are filled from."""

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
    document = parse_xml(xml, name, limits)
    page = pages_of(document, name)[0]
    return cells_of(page, variables_of(document, page, name), name, limits)


def pages_of(document: Element, name: str) -> list[Element]:
    pages = document.findall("diagram") if document.tag == "mxfile" else [document]
    found = bool(pages) and document.tag in DRAWIO_ROOTS
    require(found, f"{name}: this XML holds no draw.io page. {FIX}")
    return pages


def variables_of(document: Element, page: Element, name: str) -> dict[str, str]:
    """What a placeholder stands for if no cell has an attribute of its name."""
    pages = pages_of(document, name)
    number = pages.index(page) + 1
    variables = {}
    # Like draw.io, this ignores a file's variables if they aren't a JSON object.
    with suppress(ValueError, AttributeError, RecursionError):
        stored = json.loads(document.get("vars", "{}"))
        variables = {key: str(value) for key, value in stored.items()}
    return variables | {
        "page": page.get("name") or f"Page-{number}",
        "pagenumber": str(number),
        "pagecount": str(len(pages)),
        "filename": PurePath(name).name,
    }


def cells_of(
    page: Element, variables: Mapping[str, str], name: str, limits: Limits
) -> dict[str, Cell]:
    """A page's cells by id, in drawing order, with the placeholders in their labels filled in."""
    if len(page) == 0 and page.text and page.text.strip():
        page = unpacked(page.text, name, limits)
    cells: dict[str, Cell] = {}
    for at, element in enumerate(page.iterfind(".//root/*")):
        cell = _cell(element, name)
        # Generated files repeat ids now and then, and draw.io draws every such cell.
        unused = cell.get("id") and cell.get("id") not in cells
        cells[cell.get("id") if unused else f"cell-{at}"] = cell
    size = 0
    for key, cell in cells.items():
        if cell.data.get("placeholders") == "1":
            pieces = _label_pieces(cell, ancestors_of(cell, cells), variables)
            # A long value that is filled in many times would get round the limit on a file's size.
            size += sum(map(len, pieces))
            limits.check("xml_mb", size / BYTES_PER_MB, f"{name}: the text of its placeholders")
            cells[key] = replace(cell, attributes={**cell.attributes, "label": "".join(pieces)})
    return cells


def ancestors_of(cell: Cell, cells: Mapping[str, Cell]) -> list[Cell]:
    """From its parent up to the page's root."""
    found: list[Cell] = []
    while (parent := cells.get(cell.get("parent"))) and len(found) < _DEEPEST_NESTING:
        found.append(cell := parent)
    return found


def _label_pieces(cell: Cell, ancestors: list[Cell], variables: Mapping[str, str]) -> list[str]:
    """By draw.io's rules: the nearest cell with the attribute decides, even if it is empty."""
    inherited = ChainMap(*(each.data for each in (cell, *ancestors)))
    if "placeholder" in cell.data:  # It names the attribute that is the whole label.
        return [inherited.get(cell.data["placeholder"], "")]
    pieces, at = [], 0
    for match in _PLACEHOLDER.finditer(cell.text):
        escaped, key = match.groups()
        value = None if key in ("label", "tooltip") else inherited.get(key, variables.get(key))
        pieces += [cell.text[at : match.start()], f"%{key}%" if escaped or value is None else value]
        at = match.end()
    return [*pieces, cell.text[at:]]


def _cell(element: Element, name: str) -> Cell:
    wrapped = element.find("mxCell")
    cell = element if wrapped is None else wrapped
    attributes = {**cell.attrib, **element.attrib}
    data = {} if wrapped is None else element.attrib
    entries = (entry.partition("=") for entry in cell.get("style", "").split(";") if entry)
    style = {key.strip(): value.strip() for key, _, value in entries}
    geometry = cell.find("mxGeometry")
    if geometry is None:
        return Cell(attributes, style, data=data)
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
            data,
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
