"""Finding how far a page is turned, and turning it back."""

import math

import cv2
import numpy as np

from diagrade.images.raster import Image, Mask, above_half_peak, contrast

_MARK_FLOOR = 40
_STEEPEST = 12
_GAIN = 1.15
"""How much better ink must line up after turning the page, for it to be turned."""
_SAMPLE = 20_000


def marks_on(pixels: Image) -> Mask:
    """Where a picture differs from its surroundings: letters, lines and outlines."""
    return above_half_peak(contrast(pixels, reach=21), _MARK_FLOOR)


def tilt(marks: Image) -> float:
    """The turn, in degrees, that best lines ink up in rows and columns."""
    ys, xs = np.nonzero(marks)
    if not len(xs):
        return 0.0
    sample = np.random.default_rng(0).integers(len(xs), size=_SAMPLE)
    xs, ys = xs[sample], ys[sample]

    def alignment(degrees: float) -> float:
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        axes = (xs * cos + ys * sin, ys * cos - xs * sin)
        return sum(float((np.bincount((at - at.min()).astype(int)) ** 2).sum()) for at in axes)

    best = max(np.arange(-_STEEPEST, _STEEPEST + 0.1, 0.25).tolist(), key=alignment)
    return float(best) if alignment(best) > _GAIN * alignment(0) else 0.0


def levelled(pixels: Image, degrees: float, margin: int = 0) -> tuple[Image, Image]:
    """The turned page, on a canvas that holds it whole, and its affine map."""
    height, width = pixels.shape[:2]
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)
    corners = np.array([(0, 0), (width, 0), (0, height), (width, height)]) @ turn[:, :2].T
    turn[:, 2] = margin - corners.min(axis=0)
    size = (np.ptp(corners, axis=0) + 2 * margin).astype(int).tolist()
    return cv2.warpAffine(pixels, turn, size, borderValue=rim_colour(pixels).tolist()), turn


def rim_colour(pixels: Image) -> Image:
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return np.asarray(np.median(rim, axis=0))
