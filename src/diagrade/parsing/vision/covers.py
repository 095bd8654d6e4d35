"""Blank blocks that hide part of the diagram, such as a redaction or a sticker."""

from collections.abc import Sequence

import numpy as np

from diagrade.images.raster import Image, Mask, Points, Rect, blobs, unlike
from diagrade.parsing.vision.page import Page
from diagrade.parsing.vision.regions import FAINT_STEP
from diagrade.parsing.vision.text import Text

HIDDEN = "(hidden)"
"""The label of a node that is taken to be under a cover."""
_MOST_COVERS = 2
"""More blank blocks than this are part of the design, as a chart's bars are."""
_LEAST_SIDE = 3.0
"""In letter heights."""
_FULL = 0.995
_UNLIKE_PAPER = 40


def find_covers(page: Page, steps: Image) -> list[Rect]:
    """Rectangles of one strong colour, with nothing in them and no outline."""
    side = _LEAST_SIDE * page.glyph
    covers = []
    for patch in blobs(steps <= FAINT_STEP, min_area=side**2, connectivity=4)[1]:
        if min(patch.rect.width, patch.rect.height) < side or patch.area < 0.97 * patch.rect.area:
            continue
        colour = np.median(page.pixels[patch.rect.window][::4, ::4], axis=(0, 1))
        same = unlike(page.pixels[patch.rect.grown(-2).window], colour) <= FAINT_STEP
        if same.mean() > _FULL and np.abs(colour - page.paper).max() > _UNLIKE_PAPER:
            covers.append(patch.rect.grown(3).clipped(steps))
    return covers if len(covers) <= _MOST_COVERS else []


def stand_in(cover: Rect) -> Text:
    return Text(HIDDEN, cover, 0.0)


def under(rects: Sequence[Rect], points: Points, margin: float = 0) -> Mask:
    """Which of the points lie in one of the rectangles, or within `margin` of it."""
    hidden = np.zeros(len(points), bool)
    for rect in rects:
        hidden |= rect.distance(points) <= margin
    return hidden
