"""What tells a node from a label's backing, a lane, or the space that lines enclose."""

from collections.abc import Sequence

import cv2
import numpy as np

from diagrade.images.raster import Image, Points, dilated, disc
from diagrade.parsing.vision.enclosures import Figure
from diagrade.parsing.vision.page import Page
from diagrade.parsing.vision.regions import FAINT_STEP

_TINT = 10
CONVEX = 0.985
"""A patch that fills this much of its convex hull is convex."""
SOLIDITY = {"tinted": 0.72, "plain": 0.88}
_OFF_CENTRE = {"tinted": 0.4, "plain": 0.22}
_MOST_ROOM = 90
"""A node's area is at most this many times its text's."""
_BANNER = 10
"""A mostly empty strip this many times wider than high is a title bar or a lane."""
_SHARED_OUTLINE = 0.1


def is_tinted(page: Page, figure: Figure, papers: Points) -> bool:
    fill = np.median(page.pixels[figure.rect.window][figure.interior][::5], axis=0)
    return bool(np.abs(fill - papers).max(axis=1).min() > _TINT)


def is_outlined(figure: Figure, steps: Image) -> bool:
    """Whether a real line bounds it, and not the faint ruling of squared paper."""
    view = figure.rect.grown(4).clipped(steps)
    inside = figure.placed_in(view)
    boldest = cv2.dilate(steps[view.window], disc(2))
    return bool(np.percentile(boldest[dilated(inside, 1) & ~inside], 40) > 3 * FAINT_STEP)


def is_plate(figure: Figure, unit: float, first_sight: bool) -> bool:
    """Whether this is only the backing of an edge's label, or the halo that JPEG gives one."""
    text = figure.text.rect
    beside, above = figure.rect.width - text.width, figure.rect.height - text.height
    if figure.rect.width > 3 * unit and figure.shape in ("terminal", "diamond"):
        return False
    return beside < (0.6 if first_sight else 0.9) * unit and above < 1.5 * unit


def is_node(figure: Figure, tinted: bool, others: Sequence[Figure], unit: float) -> bool:
    """A patch in the paper's own colour may be just a loop of edges, so it is held to more."""
    rect, text = figure.rect, figure.text.rect
    if figure.interior.sum() > _MOST_ROOM * sum(line.rect.area for line in figure.lines):
        return False
    if rect.width > max(_BANNER * rect.height, 3 * text.width):
        return False
    off_centre = (np.abs(text.centre - rect.centre) / (rect.width, rect.height)).max()
    scattered = text.height > sum(line.rect.height + unit for line in figure.lines)
    if figure.solidity > CONVEX and (tinted or not scattered):
        return bool(off_centre < _OFF_CENTRE["tinted"])
    kind = "tinted" if tinted else "plain"
    compact = figure.solidity > SOLIDITY[kind] and off_centre < _OFF_CENTRE[kind]
    return compact and not scattered and not _abuts(figure, others, unit)


def _abuts(figure: Figure, others: Sequence[Figure], unit: float) -> bool:
    """Whether other nodes' outlines make up much of this one's, as they do around a loop."""
    view = figure.rect.grown(unit)
    inside = figure.placed_in(view)
    ring = dilated(inside, 0.5 * unit) & ~dilated(inside, 0.4 * unit - 1)
    shared = sum((ring & o.placed_in(view)).sum() for o in others if o.rect.overlap(view))
    return bool(shared > _SHARED_OUTLINE * ring.sum())
