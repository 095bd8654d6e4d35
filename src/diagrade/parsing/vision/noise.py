"""Removing specks and grain, and leaving a clean picture as it is."""

import cv2
import numpy as np

from diagrade.parsing.vision.raster import Image, strongest_channel

_SPECK_CONTRAST = 100
_SPECKLED_SHARE = 0.002
_VISIBLE_GRAIN = 2.0
_MAD_TO_SIGMA = 1.48


def denoised(pixels: Image) -> tuple[Image, float]:
    """The repaired pixels, and the grain that is left in them."""
    grain = _grain(pixels)
    if grain < _VISIBLE_GRAIN:
        return _despeckled(pixels), grain
    smooth = cv2.bilateralFilter(cv2.GaussianBlur(pixels, (0, 0), 0.8), 7, 3 * grain, 3)
    return smooth, _grain(smooth)


def _grain(pixels: Image) -> float:
    """Diagrams are mostly flat, so the usual difference between nearby pixels is noise."""
    rows = pixels[::4]
    return float(np.median(cv2.absdiff(rows[:, 4:], rows[:, :-4]))) * _MAD_TO_SIGMA / 2**0.5


def _despeckled(pixels: Image) -> Image:
    """Replace only pure black and white outliers: a plain median would erase thin lines."""
    median = cv2.medianBlur(pixels, 3)
    odd = strongest_channel(cv2.absdiff(pixels, median)) > _SPECK_CONTRAST
    neighbours = cv2.boxFilter(odd.view(np.uint8), -1, (3, 3), normalize=False)
    if np.mean(odd & (neighbours == 1)) < _SPECKLED_SHARE:
        return pixels
    extreme = (cv2.inRange(pixels, (0, 0, 0), (0, 0, 0)) > 0) | (  # type: ignore[call-overload]
        cv2.inRange(pixels, (255, 255, 255), (255, 255, 255)) > 0  # type: ignore[call-overload]
    )
    # A black pixel in a long run of outliers is part of a black line.
    _, labels, stats, _ = cv2.connectedComponentsWithStats(odd.view(np.uint8))
    in_line = (stats[:, 2:4].max(axis=1) > 8)[labels] & odd
    return np.where((extreme & ~in_line)[..., None], median, pixels)
