"""Stage 1: a clean, level page, at a scale where text has a known size."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from diagrade.diagram.graph import Box
from diagrade.parsing.vision.chequers import without_chequers
from diagrade.parsing.vision.noise import denoised
from diagrade.parsing.vision.raster import Image, Mask, Rect, above_half_peak, blobs, contrast

_MOST_PIXELS = 8e6
_GLYPH_RANGE = (13, 20)
"""Letters are scaled to between these heights, in pixels."""
_GLYPH_FLOOR = 40
_MARGIN = 16
_STEEPEST_TILT = 12
_TILT_GAIN = 1.15
"""How much better ink must line up after turning the page, for it to be turned."""
_TILT_SAMPLE = 20_000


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
    pixels = without_chequers(pixels)
    marks = _marks(pixels)
    glyph = _glyph_height(marks)
    if glyph is None:
        return None
    glyph *= smaller
    zoom = min(float(np.clip(glyph, *_GLYPH_RANGE)) / glyph, math.sqrt(_MOST_PIXELS / marks.size))
    pixels, turn = _levelled(_scaled(pixels, zoom), _tilt(marks))
    to_picture = cv2.invertAffineTransform(turn) / (shrink * zoom)
    return Page(pixels, _marks(pixels), glyph * zoom, grain, to_picture)


def _marks(pixels: Image) -> Mask:
    return above_half_peak(contrast(pixels, reach=21), _GLYPH_FLOOR)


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


def _tilt(marks: Image) -> float:
    """The turn, in degrees, that best lines ink up in rows and columns."""
    ys, xs = np.nonzero(marks)
    sample = np.random.default_rng(0).integers(len(xs), size=_TILT_SAMPLE)
    xs, ys = xs[sample], ys[sample]

    def alignment(degrees: float) -> float:
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        axes = (xs * cos + ys * sin, ys * cos - xs * sin)
        return sum(float((np.bincount((at - at.min()).astype(int)) ** 2).sum()) for at in axes)

    best = max(np.arange(-_STEEPEST_TILT, _STEEPEST_TILT + 0.1, 0.25).tolist(), key=alignment)
    return float(best) if alignment(best) > _TILT_GAIN * alignment(0) else 0.0


def _levelled(pixels: Image, degrees: float) -> tuple[Image, Image]:
    """The turned page and its affine map. A margin closes shapes that the picture's edge cuts."""
    height, width = pixels.shape[:2]
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)
    corners = np.array([(0, 0), (width, 0), (0, height), (width, height)]) @ turn[:, :2].T
    turn[:, 2] = _MARGIN - corners.min(axis=0)
    size = (np.ptp(corners, axis=0) + 2 * _MARGIN).astype(int).tolist()
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return cv2.warpAffine(pixels, turn, size, borderValue=np.median(rim, axis=0).tolist()), turn
