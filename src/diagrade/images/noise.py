"""Removing specks and grain, and leaving a clean picture as it is."""

import cv2
import numpy as np

from diagrade.images.blur import unblurred
from diagrade.images.raster import Image, Mask, as_bytes, strongest_channel

_SPECK_CONTRAST = 100
_THIN_LINE_CONTRAST = 25
_LONGEST_CLUMP = 8
_SPECKLED_SHARE = 0.002
_VISIBLE_GRAIN = 2.0
_MAD_TO_SIGMA = 1.48


def denoised(pixels: Image) -> tuple[Image, float]:
    """The repaired pixels, and the grain that is left in them."""
    grain = _grain(pixels)
    if grain < _VISIBLE_GRAIN:
        return unblurred(despeckled(pixels)), grain
    smooth = cv2.bilateralFilter(cv2.GaussianBlur(pixels, (0, 0), 0.8), 7, 3 * grain, 3)
    return smooth, _grain(smooth)


def _grain(pixels: Image) -> float:
    """Diagrams are mostly flat, so the usual difference between nearby pixels is noise."""
    rows = pixels[::4]
    return float(np.median(cv2.absdiff(rows[:, 4:], rows[:, :-4]))) * _MAD_TO_SIGMA / 2**0.5


def despeckled(pixels: Image) -> Image:
    """Replace only pure black and white outliers: a plain median would erase thin lines."""
    median = cv2.medianBlur(pixels, 3)
    change = strongest_channel(cv2.absdiff(pixels, median))
    odd = change > _SPECK_CONTRAST
    if np.mean(odd & (_count_around(odd) == 1)) < _SPECKLED_SHARE:
        return pixels
    black, white = strongest_channel(pixels) == 0, strongest_channel(~pixels) == 0
    # A black pixel in a long run of outliers is part of a black line.
    _, labels, stats, _ = cv2.connectedComponentsWithStats(as_bytes(odd))
    pepper = black & ~((stats[:, 2:4].max(axis=1) > _LONGEST_CLUMP)[labels] & odd)
    # White among soft edges and other white is more likely the inside of a letter.
    thin = (change > _THIN_LINE_CONTRAST) & ~pepper & ~white
    salt = white & ((_count_around(thin) < 2) | (_count_around(white) < 2))
    repaired = np.where((salt | pepper)[..., None], median, pixels)
    _continue_lines(repaired, thin, holes=white | pepper)
    return repaired


def _continue_lines(pixels: Image, line: Mask, holes: Mask) -> None:
    """The median leaves a hole where a speck fell on a thin line, so carry the line across it."""
    for step in np.array([(0, 1), (1, 0), (1, 1), (1, -1)]):
        along = [np.roll(line, far * step, (0, 1)) for far in (-2, -1, 1, 2)]
        ys, xs = np.nonzero(np.logical_and.reduce([holes, *along]))
        pixels[ys, xs] = pixels[ys - step[0], (xs - step[1]) % pixels.shape[1]]


def _count_around(mask: Mask) -> Image:
    return cv2.boxFilter(as_bytes(mask), -1, (3, 3), normalize=False)
