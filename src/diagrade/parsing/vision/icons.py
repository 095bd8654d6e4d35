"""Nodes that are drawn as an icon with a caption under it, as in architecture diagrams."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from diagrade.images.raster import Image, Mask, Rect, as_bytes, blobs, disc, unlike
from diagrade.parsing.vision.page import FAINT_STEP, Page
from diagrade.parsing.vision.patches import Figure
from diagrade.parsing.vision.text import Text

_SIDES = (1.25, 7.0)
_ABOVE = 2.1
"""In text heights: how small and how large an icon is, and how far above its caption."""
_STRONG = 70
_LEAST_DETAIL = 0.04
"""The share of an icon's inside that is edges. A block arrow or a plain shape has less."""
_COLOURFUL = 40


def find_icons(
    page: Page, steps: Image, figures: Sequence[Figure], loose: Sequence[Text], unit: float
) -> list[Figure]:
    """Each captioned icon, in a box or not. A lone one is more likely a logo, and is left out."""
    named = [figure for figure in figures if _is_word(figure.text)]
    roomy = [f for f in named if f.rect.height > f.text.rect.height + 2 * unit]
    lines = [*filter(_is_word, loose), *(line for figure in roomy for line in figure.lines)]
    others = [
        *(f.rect.grown(0.3 * unit) for f in named if f not in roomy),
        *(t.rect for t in lines),
    ]
    icons: list[Figure] = []
    detailed = 0
    for line in sorted(lines, key=lambda line: line.rect.top):
        if any(line in icon.lines for icon in icons):
            continue
        found = _icon_above(page, steps, line.rect, others, unit)
        if found is None:
            continue
        rect, detail = found
        # An arrowhead above a box is outside its text's box, and a diamond's tip is in another.
        holders = [f for f in (*named, *icons) if f.rect.overlap(rect) > rect.area / 2]
        if holders == [figure for figure in roomy if line in figure.lines]:
            icons.append(_captioned(rect, _caption_from(line, lines, unit)))
            detailed += detail > _LEAST_DETAIL
    # A marker has its exact outline, where an icon's box would take in the arrowheads at it.
    markers = [figure for figure in figures if not figure.holds(figure.text)]
    icons = [icon for icon in icons if not any(m.text in icon.lines for m in markers)]
    return icons if detailed > 1 else []


def _is_word(text: Text) -> bool:
    return sum(map(str.isalpha, text.words)) > 1 and text.words.lower() not in ("yes", "no")


def _caption_from(first: Text, lines: Sequence[Text], unit: float) -> list[Text]:
    caption = [first]
    for line in sorted(lines, key=lambda line: line.rect.top):
        above, rect = caption[-1].rect, line.rect
        is_under = abs(rect.centre[0] - first.rect.centre[0]) < 0.3 * max(rect.width, above.width)
        if is_under and above.centre[1] < rect.top < above.bottom + 0.85 * unit:
            caption.append(line)
    return caption


def _captioned(icon: Rect, caption: Sequence[Text]) -> Figure:
    text = Rect.around(line.rect for line in caption).grown(2)
    whole = Rect.around([icon, text])
    interior = np.zeros((whole.height, whole.width), bool)
    for part in (replace(icon, bottom=text.bottom), text):
        interior[part.within(whole).window] = True
    return Figure(whole, interior, tuple(caption), 1.0)


def _icon_above(
    page: Page, steps: Image, caption: Rect, others: Sequence[Rect], unit: float
) -> tuple[Rect, float] | None:
    """Its place, and the share of it that is edges."""
    middle = round(caption.centre[0])
    reach = (_SIDES[1] + _ABOVE) * unit
    view = Rect(middle, round(caption.top - reach), middle, caption.top).grown(0.6 * reach, 0)
    view = view.clipped(steps)
    if view.height < _SIDES[0] * unit:
        return None
    pixels, edges = page.pixels[view.window], steps[view.window] > 2 * FAINT_STEP
    ground = np.median(page.pixels[caption.grown(3).window], axis=(0, 1))
    drawn = _without_lines(edges | (unlike(pixels, ground) > _STRONG), unit)
    for other in others:
        drawn[other.grown(2).within(view).window] = False
    solid = cv2.morphologyEx(as_bytes(drawn), cv2.MORPH_CLOSE, disc(0.25 * unit)) > 0
    labels, holes = blobs(~solid, connectivity=4)
    inner = Rect(0, 0, view.width, view.height).grown(-1)
    small = [h for h in holes if h.area < 5 * unit**2 and h.rect.overlap(inner) == h.rect.area]
    solid |= np.isin(labels, [hole.label for hole in small])
    labels, found = blobs(cv2.morphologyEx(as_bytes(solid), cv2.MORPH_OPEN, disc(0.25 * unit)) > 0)
    for blob in sorted(found, key=lambda blob: -blob.rect.bottom):
        rect = blob.rect.moved(view.left, view.top)
        narrow, wide = sorted((rect.width, rect.height))
        if (
            _SIDES[0] * unit < narrow <= wide < min(_SIDES[1] * unit, 2.2 * narrow)
            and caption.top - rect.bottom < _ABOVE * unit
            and abs(rect.centre[0] - middle) < 0.3 * max(rect.width, caption.width)
            and blob.area > 0.35 * rect.area
        ):
            own = labels == blob.label
            core = cv2.erode(as_bytes(own), disc(0.25 * unit)) > 0
            # A black arrowhead that touches a coloured icon is no part of it.
            coloured = own & (np.ptp(pixels, axis=2) > _COLOURFUL + np.ptp(ground))
            tight = Rect.sized(*cv2.boundingRect(as_bytes(coloured))).moved(view.left, view.top)
            return tight if tight.area > 0.6 * rect.area else rect, edges[core].sum() / blob.area
    return None


def _without_lines(drawn: Mask, unit: float) -> Mask:
    """Without the lines of edges and frames, which would tie an icon to its neighbours."""
    thick = cv2.morphologyEx(as_bytes(drawn), cv2.MORPH_OPEN, disc(0.25 * unit)) > 0
    length = round(4 * unit)
    for shape in ((1, length), (length, 1)):
        line = cv2.morphologyEx(as_bytes(drawn), cv2.MORPH_OPEN, np.ones(shape, np.uint8)) > 0
        drawn = drawn & (thick | ~line)
    return drawn
