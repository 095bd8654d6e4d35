"""The picture of a drawing, made from its .drawio XML alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from diagrade.diagram.cells import read_cells
from diagrade.diagram.geometry import bounds, grown
from diagrade.diagram.marks import Mark, edge_marks, vertex_marks

_MARGIN = 14
_POINTS_PER_INCH = 72
# Flat colours pack well without row filters, and choosing filters takes longer than painting.
_PNG_SETTINGS = (
    cv2.IMWRITE_PNG_COMPRESSION,
    3,
    cv2.IMWRITE_PNG_FILTER,
    cv2.IMWRITE_PNG_FILTER_NONE,
)


@dataclass(frozen=True)
class Page:
    marks: Sequence[Mark]
    left: int
    top: int
    width: int
    height: int
    smallest_text: float

    def png(self, zoom: float = 1) -> bytes:
        width, height = round(self.width * zoom), round(self.height * zoom)
        canvas = RendererAgg(width, height, _POINTS_PER_INCH)
        np.asarray(canvas.buffer_rgba()).fill(255)
        # Agg's y grows upward.
        place = Affine2D().translate(-self.left, -self.top).scale(zoom, -zoom).translate(0, height)
        pen = canvas.new_gc()
        pen.set_snap(False)
        pen.set_joinstyle("round")
        for mark in self.marks:
            pen.set_foreground(to_rgba(mark.stroke), isRGBA=True)
            pen.set_linewidth(mark.width * zoom)
            path = Path(mark.path.vertices, mark.path.codes)
            path.should_simplify = False  # Otherwise a user's matplotlibrc would decide.
            canvas.draw_path(pen, path, place, None if mark.fill == "none" else to_rgba(mark.fill))
        pixels = cv2.cvtColor(np.asarray(canvas.buffer_rgba()), cv2.COLOR_RGBA2BGR)
        return cv2.imencode(".png", pixels, _PNG_SETTINGS)[1].tobytes()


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
    sizes = [float(cell.style["fontSize"]) for cell in cells.values() if cell.text]
    return Page(marks, left, top, width, height, min(sizes, default=0))
