"""Stage 4: nodes. A node is a compact patch of even colour with text in its middle."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from diagrade.diagram.graph import Shape
from diagrade.parsing.vision.page import Page
from diagrade.parsing.vision.raster import Image, Mask, Rect, blobs, dilated
from diagrade.parsing.vision.regions import FAINT_STEP, filled, polygon
from diagrade.parsing.vision.shapes import shape_of
from diagrade.parsing.vision.text import Text, joined

_ATTEMPTS = ((FAINT_STEP, 0.0), (3 * FAINT_STEP, 0.0), (FAINT_STEP, 0.2), (FAINT_STEP // 3, 0.0))
"""The colour step that bounds a patch, and the gaps to seal in its outline. Text that one attempt
leaves without a node gets the next: for JPEG ringing, broken outlines, and the palest fills."""
_SOLIDITY = {"plain": 0.9, "tinted": 0.72}
_OFF_CENTRE = {"plain": 0.22, "tinted": 0.4}
"""A patch in the paper's own colour may be just a loop of edges, so it is held to more."""
_TINT = 10
_MOST_ROOM = 90
"""A node's area is at most this many times its text's."""


@dataclass(frozen=True)
class Figure:
    """A node as drawn."""

    rect: Rect
    interior: Mask
    """Within `rect`."""
    lines: tuple[Text, ...]
    solidity: float

    @property
    def text(self) -> Text:
        return joined(self.lines)

    @property
    def shape(self) -> Shape:
        return shape_of(self.interior)

    def holds(self, line: Text) -> bool:
        x, y = line.rect.within(self.rect).centre.astype(int)
        return 0 <= x < self.rect.width and 0 <= y < self.rect.height and bool(self.interior[y, x])


def find_figures(page: Page, steps: Image, lines: Sequence[Text], unit: float) -> list[Figure]:
    """The nodes, from top to bottom."""
    figures: list[Figure] = []
    for step, seal in _ATTEMPTS:
        loose = loose_text(lines, figures)
        if not loose:
            break
        for figure in _enclosures(steps > step, loose, seal * unit):
            alone = all(line in figure.lines for line in lines if figure.holds(line))
            if alone and _looks_like_node(page, figure, unit):
                figures.append(figure)
    return sorted(figures, key=lambda figure: (figure.rect.top, figure.rect.left))


def loose_text(lines: Sequence[Text], figures: Sequence[Figure]) -> list[Text]:
    taken = {line for figure in figures for line in figure.lines}
    return [line for line in lines if line not in taken]


def _enclosures(walls: Mask, lines: Sequence[Text], seal: float) -> Iterator[Figure]:
    """Each closed patch that has text in it."""
    if seal:
        walls = dilated(walls, seal)
    for line in lines:
        # The ends stay: they may touch the outline, and erasing them would breach it.
        ends = min(0.6 * line.rect.height, 0.35 * line.rect.width)
        walls[line.rect.grown(-ends, 2 + seal).window] = False
    labels, patches = blobs(~walls, connectivity=4)
    lines_in = defaultdict(list)
    for line in lines:
        x, y = line.rect.centre.astype(int)
        lines_in[labels[y, x]].append(line)
    for patch in patches:
        if patch.label not in lines_in or patch.rect.area > walls.size / 2:
            continue
        rect = patch.rect.grown(seal + 1).clipped(walls)
        inside = labels[rect.window] == patch.label
        inside, outline = filled(dilated(inside, seal) if seal else inside)
        hull = polygon(cv2.convexHull(outline), inside)
        for line in lines_in[patch.label]:
            inside[line.rect.grown(3).within(rect).window] = True
        inside, _ = filled(inside & hull)
        solidity = float(inside.sum() / hull.sum())
        interior = hull if solidity > 0.96 else inside
        yield Figure(rect, interior, tuple(lines_in[patch.label]), solidity)


def _looks_like_node(page: Page, figure: Figure, unit: float) -> bool:
    rect, text = figure.rect, figure.text.rect
    if rect.width - text.width < 0.7 * unit and rect.height - text.height < 1.5 * unit:
        return False  # The plate behind an edge's label.
    if figure.interior.sum() > _MOST_ROOM * text.area:
        return False
    fill = np.median(page.pixels[rect.window][figure.interior][::5], axis=0)
    paper = np.median(page.pixels[::16, ::16].reshape(-1, 3), axis=0)
    kind = "tinted" if np.abs(fill - paper).max() > _TINT else "plain"
    off_centre = (np.abs(text.centre - rect.centre) / (rect.width, rect.height)).max()
    return bool(figure.solidity >= _SOLIDITY[kind] and off_centre <= _OFF_CENTRE[kind])
