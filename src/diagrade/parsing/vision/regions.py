"""Patches of even colour, and stage 2: whether a page has enough of them to be worth reading."""

import cv2
import numpy as np

from diagrade.images.raster import Image, Mask, as_bytes, blobs, disc, strongest_channel
from diagrade.parsing.vision.page import Page

FAINT_STEP = 12
"""The smallest step in colour, in grey levels, that bounds a patch."""
_GRAIN_STEPS = 5
_LEAST_FLAT_SHARE = 0.5
_SHORTEST_SPINE = 10
_THIN = 0.15


def colour_steps(page: Page) -> Image:
    """How sharply the colour changes at each pixel, beyond what the page's grain explains."""
    steps = cv2.morphologyEx(page.pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    allowance = round(_GRAIN_STEPS * page.grain)
    return np.asarray(
        np.maximum(strongest_channel(steps), min(allowance, 255)) - min(allowance, 255)
    )


def fill_steps(page: Page) -> Image:
    """Steps between fills alone. A median wipes out letters, thin lines and JPEG's ringing."""
    smooth = cv2.medianBlur(page.pixels, round(0.7 * page.glyph) | 1)
    return strongest_channel(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, disc(2)))


def filled(patch: Mask) -> tuple[Mask, Image]:
    """The largest piece of a patch without its holes, and that piece's outline."""
    outlines, _ = cv2.findContours(as_bytes(patch), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    outline = max(outlines, key=cv2.contourArea)
    return polygon(outline, patch), outline


def polygon(corners: Image, like: Image) -> Mask:
    canvas = np.zeros(like.shape[:2], np.uint8)
    return cv2.fillPoly(canvas, [np.rint(corners).astype(np.int32)], [1]) > 0


def may_hold_diagram(page: Page, steps: Image) -> bool:
    """Whether the page is mostly flat and has two patches with marks in them, or a spine."""
    flat = steps <= 2 * FAINT_STEP
    if flat.mean() < _LEAST_FLAT_SHARE:
        return False
    if _marked_patches(page, flat) >= 2 or _has_spine(page):
        return True
    # Pale fills have only faint steps around them, but so has any patch of grain.
    return page.grain < 1 and _marked_patches(page, flat & (fill_steps(page) <= FAINT_STEP)) >= 2


def _marked_patches(page: Page, flat: Mask) -> int:
    labels, patches = blobs(flat, min_area=page.glyph**2, connectivity=4)
    found = 0
    for patch in patches:
        if patch.rect.height < page.glyph or patch.rect.area > flat.size / 2:
            continue
        _, outline = filled(labels[patch.rect.window] == patch.label)
        hull = cv2.contourArea(cv2.convexHull(outline))
        compact = cv2.contourArea(outline) > 0.6 * hull
        found += compact and hull - patch.area > 0.2 * page.glyph**2
    return found


def _has_spine(page: Page) -> bool:
    """A fishbone may have no boxes at all. It does have a level line with ink above and below."""
    labels, marks = blobs(page.marks, min_area=_SHORTEST_SPINE * page.glyph)
    for mark in (mark for mark in marks if mark.area < _THIN * mark.rect.area):
        widths = (labels[mark.rect.window] == mark.label).sum(axis=1)
        row, long = widths.argmax(), max(_SHORTEST_SPINE * page.glyph, 0.6 * mark.rect.width)
        if widths[row] > long and min(row, len(widths) - row) > 2 * page.glyph:
            return True
    return False
