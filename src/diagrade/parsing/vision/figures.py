"""Stage 4: nodes. A node is a compact patch of even colour with text in its middle."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from diagrade.parsing.vision.enclosures import Figure, Walls, enclosures
from diagrade.parsing.vision.page import Page
from diagrade.parsing.vision.raster import Image, Points, dilated, disc
from diagrade.parsing.vision.regions import FAINT_STEP
from diagrade.parsing.vision.text import Text

_ATTEMPTS = (
    Walls(FAINT_STEP),
    Walls(FAINT_STEP, spared=0.6),  # Text that touches the outline.
    Walls(3 * FAINT_STEP, spared=0.6),  # JPEG ringing.
    Walls(FAINT_STEP, spared=0.6, seal=0.2),  # Broken and dashed outlines.
    Walls(FAINT_STEP, spared=3, margin=-2),  # Text that took in a piece of the outline.
    Walls(FAINT_STEP // 3, spared=0.6),  # The palest fills.
)
"""Text that one attempt leaves without a node, or with a ragged one, gets the next."""
_TINT = 10
_CONVEX = 0.985
_SMOOTH = 0.95
"""Solidities: above the first a patch is convex, and above the second it isn't ragged."""
_SOLIDITY = {"tinted": 0.72, "plain": 0.88}
_OFF_CENTRE = {"tinted": 0.4, "plain": 0.22}
_MOST_ROOM = 90
"""A node's area is at most this many times its text's."""
_BANNER = 10
"""A mostly empty strip this many times wider than high is a title bar or a lane."""
_SHARED_OUTLINE = 0.1


def find_figures(
    page: Page, steps: Image, lines: Sequence[Text], unit: float
) -> tuple[list[Figure], list[Text]]:
    """The nodes from top to bottom, and the lines of text outside them."""
    # The commonest colour is a fill's if nodes are crowded, and the margin's may be a frame's.
    papers = np.array([page.paper, page.pixels[0, 0]])
    figures: list[Figure] = []
    plates: list[Figure] = []
    for walls in _ATTEMPTS:
        unsettled = _outside(lines, [figure for figure in figures if figure.solidity > _SMOOTH])
        found = enclosures(steps, _outside(unsettled, plates), walls, unit)
        for figure in sorted(found, key=lambda figure: -figure.solidity):
            strangers = (line for line in lines if line not in figure.lines)
            if figure.rect.area < figure.text.rect.area or any(map(figure.holds, strangers)):
                continue
            rivals = [other for other in figures if set(other.lines) & set(figure.lines)]
            others = [other for other in figures if other not in rivals]
            tinted = _is_tinted(page, figure, papers)
            if not tinted and not _is_outlined(figure, steps):
                continue
            if _is_plate(figure, unit, first_sight=walls is _ATTEMPTS[0]):
                plates += [figure] if tinted and figure.solidity > _SMOOTH and not rivals else []
            elif _is_node(figure, tinted, others, unit) and _improves_on(figure, rivals):
                figures = [*others, figure]
    plated = [replace(plate.text, rect=plate.rect.grown(2)) for plate in plates]
    figures.sort(key=lambda figure: (figure.rect.top, figure.rect.left))
    loose = _outside(lines, figures + plates) + plated
    return figures, [line for line in loose if not _is_arrowhead(line, figures, unit)]


def _outside(lines: Sequence[Text], figures: Sequence[Figure]) -> list[Text]:
    taken = {line for figure in figures for line in figure.lines}
    return [line for line in lines if line not in taken]


def _is_arrowhead(line: Text, figures: Sequence[Figure], unit: float) -> bool:
    near = line.rect.grown(unit)
    touched = (figure for figure in figures if figure.rect.overlap(near))
    return line.may_be_arrowhead and any(figure.placed_in(near).any() for figure in touched)


def _improves_on(figure: Figure, rivals: Sequence[Figure]) -> bool:
    return all(
        figure.solidity > rival.solidity and set(rival.lines) <= set(figure.lines)
        for rival in rivals
    )


def _is_tinted(page: Page, figure: Figure, papers: Points) -> bool:
    fill = np.median(page.pixels[figure.rect.window][figure.interior][::5], axis=0)
    return bool(np.abs(fill - papers).max(axis=1).min() > _TINT)


def _is_outlined(figure: Figure, steps: Image) -> bool:
    """Whether a real line bounds it, and not the faint ruling of squared paper."""
    view = figure.rect.grown(4).clipped(steps)
    inside = figure.placed_in(view)
    boldest = cv2.dilate(steps[view.window], disc(2))
    return bool(np.percentile(boldest[dilated(inside, 1) & ~inside], 40) > 3 * FAINT_STEP)


def _is_plate(figure: Figure, unit: float, first_sight: bool) -> bool:
    """Whether this is only the backing of an edge's label, or the halo that JPEG gives one."""
    text = figure.text.rect
    beside, above = figure.rect.width - text.width, figure.rect.height - text.height
    if figure.rect.width > 3 * unit and figure.shape in ("terminal", "diamond"):
        return False
    return beside < (0.6 if first_sight else 0.9) * unit and above < 1.5 * unit


def _is_node(figure: Figure, tinted: bool, others: Sequence[Figure], unit: float) -> bool:
    """A patch in the paper's own colour may be just a loop of edges, so it is held to more."""
    rect, text = figure.rect, figure.text.rect
    if figure.interior.sum() > _MOST_ROOM * sum(line.rect.area for line in figure.lines):
        return False
    if rect.width > max(_BANNER * rect.height, 3 * text.width):
        return False
    off_centre = (np.abs(text.centre - rect.centre) / (rect.width, rect.height)).max()
    scattered = text.height > sum(line.rect.height + unit for line in figure.lines)
    if figure.solidity > _CONVEX and (tinted or not scattered):
        return bool(off_centre < _OFF_CENTRE["tinted"])
    kind = "tinted" if tinted else "plain"
    compact = figure.solidity > _SOLIDITY[kind] and off_centre < _OFF_CENTRE[kind]
    return compact and not scattered and not _abuts(figure, others, unit)


def _abuts(figure: Figure, others: Sequence[Figure], unit: float) -> bool:
    """Whether other nodes' outlines make up much of this one's, as they do around a loop."""
    view = figure.rect.grown(unit)
    inside = figure.placed_in(view)
    ring = dilated(inside, 0.5 * unit) & ~dilated(inside, 0.4 * unit - 1)
    shared = sum((ring & o.placed_in(view)).sum() for o in others if o.rect.overlap(view))
    return bool(shared > _SHARED_OUTLINE * ring.sum())
