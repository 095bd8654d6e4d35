"""The picture of a drawing, made from its .drawio XML alone."""

import math
from dataclasses import dataclass

import resvg_py

from diagrade.diagram.cells import read_cells
from diagrade.diagram.fonts import font_file
from diagrade.diagram.geometry import bounds, grown
from diagrade.diagram.svg import Mark, edge_marks, vertex_marks

_MARGIN = 14


@dataclass(frozen=True)
class Page:
    svg: str
    width: int
    height: int
    fonts: tuple[str, ...]
    smallest_text: float

    def png(self, zoom: float = 1) -> bytes:
        return resvg_py.svg_to_bytes(
            svg_string=self.svg,
            background="#ffffff",
            zoom=zoom,
            skip_system_fonts=True,
            font_files=[str(font_file(family)) for family in self.fonts],
        )


def page_of(xml: str) -> Page:
    """The page of a laid-out drawing that `to_drawio` wrote, cropped to what is on it."""
    cells = read_cells(xml, "the drawing")
    marks: list[Mark] = []
    for cell in cells.values():
        if cell.is_vertex:
            marks += vertex_marks(cell)
        elif cell.is_edge:
            marks += edge_marks(cell, cells)
    extent = grown(bounds([point for mark in marks for point in mark.extent]), _MARGIN)
    left, top, width, height = map(math.ceil, extent)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="{left} {top} {width} {height}">{"".join(mark.svg for mark in marks)}</svg>'
    )
    fonts = {cell.style["fontFamily"] for cell in cells.values() if "fontFamily" in cell.style}
    sizes = [float(cell.style["fontSize"]) for cell in cells.values() if cell.text]
    return Page(svg, width, height, tuple(sorted(fonts)), min(sizes, default=0))
