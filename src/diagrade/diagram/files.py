"""Reading the diagram that a file holds, whatever its suffix."""

from collections import Counter
from pathlib import Path
from xml.etree.ElementTree import Element

from diagrade.diagram.bpmn import bpmn_diagram, is_bpmn
from diagrade.diagram.cells import DRAWIO_ROOTS, cells_of, pages_of
from diagrade.diagram.documents import BYTES_PER_MB, looks_like_xml, parse_xml, tag_of
from diagrade.diagram.drawio import diagram_of
from diagrade.diagram.embedded import PNG_SIGNATURE, in_png, in_svg
from diagrade.diagram.graph import Diagram
from diagrade.errors import UserError, require
from diagrade.files import read_bytes
from diagrade.limits import DEFAULT_LIMITS, Limits

_XML_SUFFIXES = (".drawio", ".dio", ".bpmn", ".bpmn2", ".xml", ".svg")
_HEAD_BYTES = 4_096


def read_diagram(
    path: Path, limits: Limits = DEFAULT_LIMITS, page: int | str | None = None
) -> Diagram | None:
    """The file's diagram, or None if it is a picture with no diagram embedded in it.

    `page` is one of `page_names`, or a number counted from 0. With none, it is the first.
    """
    if (document := _document(path, limits)) is None:
        return None
    name = str(path)
    pages = _pages(document, name)
    chosen = _chosen(pages, page, name)
    if is_bpmn(chosen):
        return bpmn_diagram(chosen, name, limits)
    return diagram_of(cells_of(chosen, name, limits), name, limits)


def page_names(path: Path, limits: Limits = DEFAULT_LIMITS) -> list[str]:
    """The names of the file's pages, in order and each different. A plain picture has none."""
    document = _document(path, limits)
    return [] if document is None else list(_pages(document, str(path)))


def is_diagram_xml(path: Path) -> bool:
    """Whether the file is XML, and so has no pixels for a parser of pictures. Nothing is parsed."""
    head = _head(path)
    return not head.startswith(PNG_SIGNATURE) and _is_xml(path, head)


def _document(path: Path, limits: Limits) -> Element | None:
    name, head = str(path), _head(path)
    if head.startswith(PNG_SIGNATURE):
        return in_png(_contents(path, "image_mb", limits), name, limits)
    if not _is_xml(path, head):
        return None
    document = parse_xml(_contents(path, "xml_mb", limits), name, limits)
    if tag_of(document) == "svg":
        return in_svg(document, name, limits)
    require(
        document.tag in DRAWIO_ROOTS or is_bpmn(document),
        f"{name}: this XML is neither draw.io nor BPMN 2.0 (its root is <{tag_of(document)}>). "
        "Export the diagram as .drawio, .bpmn or PNG.",
    )
    return document


def _is_xml(path: Path, head: bytes) -> bool:
    # The suffix only decides whose message an empty or broken file gets.
    return looks_like_xml(head) or path.suffix.lower() in _XML_SUFFIXES


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_HEAD_BYTES)
    except OSError as error:
        raise UserError(f"{path}: can't be read ({error.strerror}). Check the path.") from error


def _contents(path: Path, limit: str, limits: Limits) -> bytes:
    limits.check(limit, path.stat().st_size / BYTES_PER_MB, str(path))
    return read_bytes(path)


def _pages(document: Element, name: str) -> dict[str, Element]:
    pages: dict[str, Element] = {}
    seen: Counter[str] = Counter()
    for at, page in enumerate([document] if is_bpmn(document) else pages_of(document, name)):
        title = unique = page.get("name") or f"Page-{at + 1}"
        while unique in pages:
            seen[title] += 1
            unique = f"{title} ({seen[title] + 1})"
        pages[unique] = page
    return pages


def _chosen(pages: dict[str, Element], page: int | str | None, name: str) -> Element:
    if isinstance(page, str) and page in pages:
        return pages[page]
    numbered = {str(at): element for at, element in enumerate(pages.values())}
    wanted = "0" if page is None else str(page)
    listed = ", ".join(f"{at} '{title}'" for at, title in enumerate(pages))
    require(wanted in numbered, f"{name} has no page {page!r}. Choose by number or name: {listed}.")
    return numbered[wanted]
