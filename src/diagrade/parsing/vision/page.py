"""Preparing the picture: denoised, level, and scaled so that its text has a known size.

`may_hold_diagram` then stops most photographs and plots before the cost of OCR.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from diagrade.diagram.graph import Box
from diagrade.images.raster import (
    Image,
    Mask,
    Rect,
    as_bytes,
    blobs,
    disc,
    strongest_channel,
    unlike,
)
from diagrade.images.restore import denoised, levelled, marks_on, tilt

_MOST_PIXELS = 8e6
_GLYPH_RANGE = (13, 20)
"""Letters are scaled to between these heights, in pixels."""
_MARGIN = 16
"""Added around the page, to close shapes that the picture's edge cuts."""

FAINT_STEP = 12
"""The smallest step in colour, in grey levels, that bounds a patch."""
_GRAIN_STEPS = 5
_LEAST_FLAT_SHARE = 0.5
_SHORTEST_SPINE = 10
_THIN = 0.15

_DARKEST = 180
_LEAST_SHARE = 0.1
_SHADE = 5
"""Greys that differ by no more than this are one shade."""
_FEWEST_SQUARES = 40


@dataclass(frozen=True)
class Page:
    pixels: Image
    marks: Mask
    """Where it differs from its surroundings: letters, lines and outlines."""
    glyph: float
    """The height of a typical letter."""
    grain: float
    """The standard deviation of the noise that is left, in grey levels."""
    to_picture: Image
    """The affine map back to the picture's coordinates."""

    @property
    def paper(self) -> Image:
        return np.asarray(np.median(self.pixels[::16, ::16], axis=(0, 1)))

    @cached_property
    def grey(self) -> Image:
        """Dark on white, whatever the paper's colour."""
        return ~unlike(self.pixels, max(self.paper, self.pixels[0, 0], key=np.mean))

    def box_in_picture(self, rect: Rect) -> Box:
        x, y = self.to_picture @ (*rect.centre, 1)
        scale = math.hypot(*self.to_picture[0, :2])
        width, height = rect.width * scale, rect.height * scale
        return (round(x - width / 2), round(y - height / 2), round(width), round(height))


def prepare_page(picture: Image, smaller: float = 1) -> Page | None:
    """None if nothing could be a letter. The letters that matter may be `smaller` than most."""
    shrink = min(math.sqrt(_MOST_PIXELS / (picture.shape[0] * picture.shape[1])), 1)
    if min(picture.shape[:2]) * shrink < _MARGIN:
        return None
    pixels, grain = denoised(_scaled(picture, shrink))
    pixels = _without_checkerboard(pixels)
    marks = marks_on(pixels)
    glyph = _glyph_height(marks)
    if glyph is None:
        return None
    glyph *= smaller
    zoom = min(float(np.clip(glyph, *_GLYPH_RANGE)) / glyph, math.sqrt(_MOST_PIXELS / marks.size))
    pixels, turn = levelled(_scaled(pixels, zoom), tilt(marks), _MARGIN)
    to_picture = cv2.invertAffineTransform(turn) / (shrink * zoom)
    return Page(pixels, marks_on(pixels), glyph * zoom, grain, to_picture)


def _scaled(pixels: Image, scale: float) -> Image:
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    return cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=method)


def _glyph_height(marks: Image) -> float | None:
    """The median height of the marks that are shaped like a letter or a run-together word."""
    heights = [
        blob.rect.height
        for blob in blobs(marks, min_area=10)[1]
        if 5 <= blob.rect.height <= 150
        and 0.4 <= blob.rect.width / blob.rect.height <= 8
        and 0.22 <= blob.area / blob.rect.area <= 0.85
    ]
    return float(np.percentile(heights, 60)) if len(heights) >= 2 else None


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


def _without_checkerboard(pixels: Image) -> Image:
    """Without the grey squares that stand for transparency in a screenshot."""
    red, green, blue = cv2.split(pixels)
    neutral = cv2.max(cv2.absdiff(red, green), cv2.absdiff(blue, green)) <= _SHADE
    counts = np.bincount(green[::3, ::3][neutral[::3, ::3]], minlength=256)
    counts = np.convolve(counts, np.ones(_SHADE), "same") * (np.arange(256) >= _DARKEST)
    first = int(counts.argmax())
    counts[max(first - 2 * _SHADE, 0) : first + 2 * _SHADE] = 0
    if counts.max() < _LEAST_SHARE * green[::3, ::3].size:
        return pixels
    dark, light = sorted((first, int(counts.argmax())))
    if not _are_squares(neutral & (np.abs(green.astype(int) - dark) <= _SHADE)):
        return pixels
    wiped = pixels.copy()
    wiped[neutral & (green >= dark - _SHADE)] = light
    return wiped


def _are_squares(shade: Image) -> bool:
    apart = cv2.erode(shade.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
    tiles = [blob.rect for blob in blobs(apart, min_area=4)[1]]
    side = np.median([tile.width for tile in tiles] or 0)
    alike = sum(max(abs(tile.width - side), abs(tile.height - side)) <= 2 for tile in tiles)
    return bool(alike >= max(_FEWEST_SQUARES, len(tiles) / 2))
