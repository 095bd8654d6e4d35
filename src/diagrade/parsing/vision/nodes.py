"""Choosing the patches that are nodes: compact ones, with text in their middle.

Others are the background of a label, a lane, or just the space that a loop of edges encloses.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from diagrade.images.raster import (
    Image,
    Mask,
    Points,
    Rect,
    above_half_peak,
    as_bytes,
    dilated,
    disc,
    unlike,
)
from diagrade.parsing.vision.nearby import PointIndex
from diagrade.parsing.vision.page import FAINT_STEP, Page, fill_steps
from diagrade.parsing.vision.patches import Boundary, Figure, enclosures
from diagrade.parsing.vision.text import Text

_SMOOTH = 0.95
"""A patch that fills this much of its convex hull isn't ragged."""
_WALLED = {"least": 0.55, "closed": 0.75, "settled": 0.9}
_CUT_TEXT = 0.3
_SIZE_GAIN = 0.2
"""What a patch's merit loses if its text sticks out, and gains by being e times larger."""

_TINT = 10
_BOLD_OUTLINE = 30
_CONVEX = 0.985
"""A patch that fills this much of its convex hull is convex."""
_SOLIDITY = {"tinted": 0.72, "plain": 0.88}
_OFF_CENTRE = {"tinted": 0.4, "plain": 0.22}
_MOST_ROOM = {"regular": 90, "irregular": 8}
"""A node's area is at most this many times its text's."""
_BANNER = 10
"""A mostly empty strip this many times wider than high is a title bar or a lane."""
_SHARED_OUTLINE = 0.1
_TRUE_LETTER = 0.99


def find_figures(
    page: Page, steps: Image, lines: Sequence[Text], unit: float
) -> tuple[list[Figure], list[Text]]:
    """The nodes from top to bottom, and the lines of text outside them."""
    # The commonest colour is a fill's if nodes are crowded, and the margin's may be a frame's.
    papers = np.array([page.paper, page.pixels[0, 0]])
    figures: list[Figure] = []
    backgrounds: list[Figure] = []
    level = [line for line in lines if not line.is_turned]  # The others name edges and lanes.
    centres = PointIndex([line.rect.centre for line in level])
    fills = fill_steps(page)
    walls = _walls(steps, fills, lines, unit)
    for edges, boundary in _attempts(page, steps, fills):
        unsettled = _outside(level, [figure for figure in figures if _is_settled(figure)])
        found = enclosures(edges, walls, unsettled, boundary, unit)
        # The space inside a loop may be more convex than the diamonds beside it.
        for figure in sorted(found, key=lambda figure: (_is_lopsided(figure), -figure.solidity)):
            near = [level[at] for at in centres.around(figure.rect, 2)]
            near = [line for line in near if not _is_badge(line, figure)]
            holds_others = any(map(figure.holds, _outside(near, [figure])))
            if figure.rect.area < figure.text.rect.area or holds_others:
                continue
            rivals, others = _rivals_and_others(figure, figures)
            if not _improves_on(figure, rivals):
                continue
            tinted = _is_tinted(page, figure, papers)
            if not tinted and figure.walled < _WALLED["least"]:
                continue
            if _is_tight(figure, unit, boundary.spared > 0) and not _is_outlined(page, figure):
                if tinted and figure.solidity > _SMOOTH and _outside(figure.lines, backgrounds):
                    backgrounds.append(figure)
            elif not _is_banner(figure, page) and _is_node(figure, tinted, others, unit):
                figures = [*others, figure]
    backgrounds = [background for background in backgrounds if _outside(background.lines, figures)]
    labels = [replace(background.text, rect=background.rect.grown(2)) for background in backgrounds]
    figures.sort(key=lambda figure: (figure.rect.top, figure.rect.left))
    badges = {line for line in level if any(_is_badge(line, figure) for figure in figures)}
    loose = [line for line in _outside(lines, figures + backgrounds) if line not in badges] + labels
    figures = [
        replace(figure, lines=own)
        for figure in figures
        if (own := tuple(line for line in figure.lines if line not in badges))
    ]
    return figures, [line for line in loose if not _is_arrowhead(line, figures, unit)]


def _walls(steps: Image, fills: Image, lines: Sequence[Text], unit: float) -> Mask:
    """Outlines and changes of fill, without letters or a texture beside a bolder outline."""
    bare = np.ones(steps.shape, np.uint8)
    for line in lines:
        bare[line.rect.grown(2).window] = 0
    outlines = above_half_peak(steps * bare, 3 * FAINT_STEP, unit / 2)
    return dilated(outlines | above_half_peak(fills * bare, FAINT_STEP, unit / 2), 2)


def _attempts(page: Page, steps: Image, fills: Image) -> Iterator[tuple[Mask, Boundary]]:
    """What may bound a patch. Text that one attempt leaves without a sure node gets the next."""
    faint, touching = steps > FAINT_STEP, Boundary(spared=0.6)
    yield faint, Boundary()
    yield faint, touching
    yield steps > 3 * FAINT_STEP, touching  # JPEG's ringing, and shaded fills.
    yield faint, Boundary(spared=0.6, seal=0.2)  # Broken and dashed outlines.
    yield faint, Boundary(spared=3, margin=-2)  # Text that took in a piece of the outline.
    yield steps > FAINT_STEP // 3, touching  # The palest fills.
    yield fills > FAINT_STEP, touching  # Ringing or underlined text broke the patch up.
    yield page.marks, Boundary(spared=0.3, margin=1)  # There is no even colour in a tight node.
    yield steps > 8 * FAINT_STEP, touching  # Textured fills.
    cropped = as_bytes(steps > 3 * FAINT_STEP)  # Shapes that the picture's edge cuts open.
    drawn = Rect.sized(*cv2.boundingRect(as_bytes(page.marks))).grown(-3)
    cv2.rectangle(cropped, (drawn.left, drawn.top), (drawn.right, drawn.bottom), [1])
    yield cropped > 0, touching


def _is_lopsided(figure: Figure) -> bool:
    """Whether it is mostly empty, with text to one side, as a branch's label is beside its line."""
    rect = figure.rect
    aside = [abs(line.rect.centre[0] - rect.centre[0]) / rect.width for line in figure.lines]
    aside.append(abs(figure.text.rect.centre[1] - rect.centre[1]) / rect.height)
    is_empty = figure.interior.sum() > 5 * sum(line.rect.area for line in figure.lines)
    return bool(is_empty and max(aside) > 0.15)


def _is_badge(line: Text, figure: Figure) -> bool:
    """Whether it is an icon in a box's corner that was read as a letter, as a BPMN task's is."""
    if len(line.words) > 1 or line.confidence > _TRUE_LETTER or not figure.holds(line):
        return False
    corner = line.rect.within(figure.rect).centre / (figure.rect.width, figure.rect.height)
    below = [other.rect.top > line.rect.bottom for other in figure.lines if other != line]
    return bool(below and all(below) and corner.max() < 0.3)


def _is_settled(figure: Figure) -> bool:
    return figure.solidity > _SMOOTH and _is_closed(figure, _WALLED["settled"])


def _is_closed(figure: Figure, least: float) -> bool:
    roomy = figure.rect.height > figure.text.rect.height + 8  # Erased letters alone leave 4 px.
    return roomy and figure.walled > least


def _rivals_and_others(figure: Figure, figures: list[Figure]) -> tuple[list[Figure], list[Figure]]:
    """The figures that claim some of the same text, and the rest."""
    near = (other for other in figures if other.rect.overlap(figure.rect))
    rivals = [other for other in near if set(other.lines) & set(figure.lines)]
    return rivals, [other for other in figures if other not in rivals]


def _outside(lines: Sequence[Text], figures: Sequence[Figure]) -> list[Text]:
    taken = {line for figure in figures for line in figure.lines}
    return [line for line in lines if line not in taken]


def _is_arrowhead(line: Text, figures: Sequence[Figure], unit: float) -> bool:
    near = line.rect.grown(unit)
    touched = (figure for figure in figures if figure.rect.overlap(near))
    return line.may_be_arrowhead and any(figure.placed_in(near).any() for figure in touched)


def _improves_on(figure: Figure, rivals: Sequence[Figure]) -> bool:
    return all(
        _merit(figure) > _merit(rival) + 0.01
        and set(rival.lines) <= set(figure.lines)
        # What is far larger than a closed shape is the space around it.
        and not (_is_closed(rival, _WALLED["closed"]) and figure.rect.area > 4 * rival.rect.area)
        for rival in rivals
    )


def _merit(figure: Figure) -> float:
    """Noise around letters closes off small patches, and a gap in an outline makes ragged ones."""
    cut = figure.rect.width < figure.text.rect.width
    size = math.log(figure.interior.sum())
    return figure.walled + 2 * figure.solidity + _SIZE_GAIN * size - _CUT_TEXT * cut


def _surroundings(page: Page, figure: Figure) -> tuple[Image, Mask, Points, Points]:
    """A crop around a patch, the patch in it, its colour, and the colour beyond its outline."""
    view = figure.rect.grown(9).clipped(page.pixels)
    crop, inside = page.pixels[view.window], figure.placed_in(view)
    beyond = crop[~dilated(inside, 7)]
    fill = np.median(crop[inside][::5], axis=0)
    return crop, inside, fill, np.median(beyond[::3], axis=0) if len(beyond) else fill


def _is_tinted(page: Page, figure: Figure, papers: Points) -> bool:
    crop, inside, fill, _ = _surroundings(page, figure)
    around = unlike(crop, fill)[dilated(inside, 8) & ~dilated(inside, 6)]
    stands_out = len(around) and (around > _TINT).mean() > 0.95
    return bool(stands_out or np.abs(fill - papers).max(axis=1).min() > _TINT)


def _is_outlined(page: Page, figure: Figure) -> bool:
    """Whether a line runs round it that is darker, or lighter, than what is on either side."""
    crop, inside, fill, beyond = _surroundings(page, figure)
    line = np.maximum(np.minimum(fill, beyond) - crop, crop - np.maximum(fill, beyond)).max(axis=2)
    near = cv2.dilate(as_bytes((line > _BOLD_OUTLINE) & ~inside), disc(3)) > 0
    return figure.walled > _WALLED["least"] and near[dilated(inside, 1) & ~inside].mean() > 0.85


def _is_tight(figure: Figure, unit: float, roughly: bool) -> bool:
    """Whether it may be only the backing of an edge's label, or the halo that JPEG gives one."""
    text = figure.text.rect
    beside, above = figure.rect.width - text.width, figure.rect.height - text.height
    is_round = figure.shape == "terminal" and not roughly  # Rough attempts round corners off.
    if figure.rect.width > 3 * unit and (is_round or figure.shape == "diamond"):
        return False
    return beside < (0.9 if roughly else 0.6) * unit and above < 1.5 * unit


def _is_banner(figure: Figure, page: Page) -> bool:
    least = (_BANNER * figure.rect.height, 3 * figure.text.rect.width, 0.6 * page.marks.shape[1])
    return bool(figure.rect.width > max(least))


def _is_node(figure: Figure, tinted: bool, others: Sequence[Figure], unit: float) -> bool:
    """A patch in the paper's own colour may be just a loop of edges, so its tests are stricter."""
    rect, text = figure.rect, figure.text.rect
    irregular = not tinted and figure.solidity < _CONVEX and figure.shape == "other"
    room = _MOST_ROOM["irregular" if irregular else "regular"]
    if figure.interior.sum() > room * sum(line.rect.area for line in figure.lines):
        return False
    off_centre = (np.abs(text.centre - rect.centre) / (rect.width, rect.height)).max()
    scattered = text.height > sum(line.rect.height + unit for line in figure.lines)
    whole = figure.walled > _WALLED["closed"] and (not scattered or off_centre < 0.1)
    if figure.solidity > _CONVEX and (tinted or whole):
        centred = off_centre < _OFF_CENTRE["plain"] and not _is_lopsided(figure)
        apart = tinted or centred or not _abuts(figure, others, unit)
        return bool(apart and off_centre < _OFF_CENTRE["tinted"])
    if not tinted and figure.walled < _WALLED["closed"] and figure.solidity < _CONVEX:
        return False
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
