"""How the benchmark's pictures look: the styles of each split, and their size."""

from diagrade.diagram.graph import Box, Diagram
from diagrade.diagram.legible import IllegibleError
from diagrade.diagram.render import Page, page_of
from diagrade.diagram.styles import STYLES, Style

LONG_SIDE = range(512, 1025)
SMALLEST_TEXT = 12
"""In pixels, at the picture's own size."""
HELD_OUT_STYLES = frozenset({"clinic", "poster", "notebook"})
_USUAL_ZOOM = 1.4


def styles_for(held_out: bool) -> tuple[Style, ...]:
    """The test split has every style, and the others lack three."""
    return tuple(style for style in STYLES if held_out or style.name not in HELD_OUT_STYLES)


def picture_of(xml: str) -> bytes:
    page = page_of(xml)
    zoom = _zoom(page)
    if page.smallest_text * zoom < SMALLEST_TEXT:
        raise IllegibleError("text too small")
    return page.png(zoom)


def boxes_in_picture(xml: str, diagram: Diagram, width: int, height: int) -> dict[str, Box]:
    """Each node's box in `picture_of(xml)`. A picture of another size, a turned one, has none."""
    page = page_of(xml)
    zoom = _zoom(page)
    if (width, height) != (round(page.width * zoom), round(page.height * zoom)):
        return {}
    boxes = ((node.id, node.box) for node in diagram.nodes if node.box)
    return {
        node: ((left - page.left) * zoom, (top - page.top) * zoom, wide * zoom, high * zoom)
        for node, (left, top, wide, high) in boxes
    }


def _zoom(page: Page) -> float:
    side = max(page.width, page.height)
    return page.zoom or min(max(_USUAL_ZOOM, (LONG_SIDE[0] + 1) / side), (LONG_SIDE[-1] - 1) / side)
