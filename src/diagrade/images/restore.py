"""Repaired copies of a picture, made from its pixels alone."""

import math

import cv2
import numpy as np

from diagrade.images.blur import unblurred
from diagrade.images.noise import despeckled
from diagrade.images.picture import Picture
from diagrade.images.raster import Image, unlike
from diagrade.images.tilt import levelled, marks_on, rim_colour, tilt

_SMALLEST_SIDE = 16  # Below this there is too little to tell damage from content.
_VISIBLE_NOISE = 7  # grey levels, which a photograph's own texture stays under
_SCALES = (0.7, 1.0)
_MOST_SHARPENING = 1.2
_INK_CONTRAST = 32
_MARGIN = 8


def repair(picture: Picture) -> Picture:
    """Undo the specks, grain, motion blur and tilt that can be measured. A clean picture stays."""
    if min(picture.pixels.shape[:2]) < _SMALLEST_SIDE:
        return picture
    pixels = despeckled(picture.pixels)
    if (sigma := _noise(pixels)) > _VISIBLE_NOISE:
        pixels = cv2.bilateralFilter(pixels, 7, 6 * sigma, 2)
    else:
        pixels = unblurred(pixels)
    if degrees := tilt(marks_on(pixels)):
        pixels = _trimmed(levelled(pixels, degrees)[0])
    return Picture.of(np.asarray(pixels, np.uint8), picture.origin)


def restored_view(repaired: Picture, index: int) -> Picture:
    """Copy `index`, counting from 1, with a scale and a sharpening of its own.

    Every copy has all the repairs, or the one with the right repair would be outvoted.
    """
    # Steps of irrational length never repeat, and cover both ranges evenly for any count.
    scale = _SCALES[1] - (_SCALES[1] - _SCALES[0]) * ((index - 1) * (math.sqrt(5) - 1) / 2 % 1)
    amount = _MOST_SHARPENING * (index * math.sqrt(2) % 1)
    pixels = repaired.capped(round(scale * max(repaired.pixels.shape[:2]))).pixels
    sharp = cv2.addWeighted(pixels, 1 + amount, cv2.GaussianBlur(pixels, (0, 0), 1.2), -amount, 0)
    return Picture.of(np.asarray(sharp, np.uint8), repaired.origin)


def _noise(pixels: Image) -> float:
    """The noise's deviation, from a filter that is blind to slopes and to straight edges."""
    curvature = np.outer((1, -2, 1), (1, -2, 1)) / 6
    return 1.48 * float(np.median(np.abs(cv2.filter2D(pixels, cv2.CV_32F, curvature)[::2, ::2])))


def _trimmed(pixels: Image) -> Image:
    """Cut off the empty canvas that turning added, which would shrink the content for a model."""
    ink = (unlike(pixels, rim_colour(pixels)) > _INK_CONTRAST).astype(np.uint8)
    left, top, width, height = cv2.boundingRect(ink)
    if not width:
        return pixels
    rows = slice(max(top - _MARGIN, 0), top + height + _MARGIN)
    return pixels[rows, max(left - _MARGIN, 0) : left + width + _MARGIN]
