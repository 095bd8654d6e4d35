"""Rectangles, masks and the few pixel operations that repairing and parsing share."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]
"""8-bit pixels, in one channel or three. OpenCV's own types say no more than this."""
Mask = NDArray[np.bool_]
Points = NDArray[Any]
"""One (x, y), or an array of them."""


@dataclass(frozen=True)
class Rect:
    """Whole pixels. `right` and `bottom` are just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def sized(cls, left: int, top: int, width: int, height: int) -> "Rect":
        return cls(int(left), int(top), int(left + width), int(top + height))

    @classmethod
    def around(cls, rects: Iterable["Rect"]) -> "Rect":
        sides = [(rect.left, rect.top, rect.right, rect.bottom) for rect in rects]
        lefts, tops, rights, bottoms = zip(*sides, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def centre(self) -> Points:
        return np.array([(self.left + self.right) / 2, (self.top + self.bottom) / 2])

    @property
    def window(self) -> tuple[slice, slice]:
        """The index that cuts this rectangle out of an image."""
        rows = slice(max(self.top, 0), max(self.bottom, 0))
        return rows, slice(max(self.left, 0), max(self.right, 0))

    def grown(self, sideways: float, upright: float | None = None) -> "Rect":
        x, y = round(sideways), round(sideways if upright is None else upright)
        return Rect(self.left - x, self.top - y, self.right + x, self.bottom + y)

    def moved(self, x: int, y: int) -> "Rect":
        return Rect(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def within(self, other: "Rect") -> "Rect":
        """This rectangle in the coordinates of a crop to `other`."""
        return self.moved(-other.left, -other.top)

    def clipped(self, image: Image) -> "Rect":
        height, width = image.shape[:2]
        return Rect(
            max(self.left, 0), max(self.top, 0), min(self.right, width), min(self.bottom, height)
        )

    def overlap(self, other: "Rect") -> int:
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(width, 0) * max(height, 0)

    def distance(self, points: Points) -> Points:
        """How far each point is from this rectangle; 0 inside it."""
        outside = np.abs(points - self.centre) - (self.width / 2, self.height / 2)
        return np.asarray(np.linalg.norm(np.maximum(outside, 0), axis=-1))


@dataclass(frozen=True)
class Blob:
    """A connected component."""

    label: int
    rect: Rect
    area: int


def blobs(mask: Mask, min_area: float = 1, connectivity: int = 8) -> tuple[Image, list[Blob]]:
    """Each pixel's component label (0 outside the mask), and the components that are big enough."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        as_bytes(mask), connectivity=connectivity
    )
    kept = np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] >= min_area) + 1
    return labels, [Blob(int(at), Rect.sized(*stats[at, :4]), int(stats[at, 4])) for at in kept]


def rounded(values: Image) -> Image:
    """The nearest 8-bit pixels."""
    return np.asarray(np.clip(np.rint(values), 0, 255), np.uint8)


def as_bytes(mask: Mask) -> Image:
    return np.ascontiguousarray(mask).view(np.uint8)


def disc(radius: float) -> Image:
    size = 2 * max(round(radius), 1) + 1
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (size, size))


def dilated(mask: Mask, radius: float) -> Mask:
    return cv2.dilate(as_bytes(mask), disc(radius)) > 0


def distance_to(mask: Mask) -> Image:
    return cv2.distanceTransform(as_bytes(~mask), cv2.DIST_L2, cv2.DIST_MASK_5)


def strongest_channel(image: Image) -> Image:
    red, green, blue = cv2.split(image)
    return cv2.max(cv2.max(red, green), blue)


def unlike(image: Image, colour: Points) -> Image:
    """How much each pixel differs from a colour."""
    return strongest_channel(cv2.absdiff(image, (*map(float, colour), 0.0)))  # type: ignore[call-overload]


def contrast(image: Image, reach: float) -> Image:
    """How much each pixel differs from the usual colour within `reach` of it."""
    height, width = image.shape[:2]
    step = max(round(reach / 7), 1)  # A median over a sample is as good, and far quicker.
    usual = cv2.medianBlur(np.ascontiguousarray(image[::step, ::step]), 15)
    full = cv2.resize(usual, None, fx=step, fy=step, interpolation=cv2.INTER_NEAREST)
    return strongest_channel(cv2.absdiff(image, full[:height, :width]))


def above_half_peak(strength: Image, floor: float, reach: float = 3) -> Mask:
    """Marks at their true width, be they faint or bold: each is cut at about half its own peak."""
    size = 2 * round(reach) + 1
    peak = cv2.dilate(strength, np.ones((size, size), np.uint8))
    return np.asarray((strength > floor) & (strength > cv2.convertScaleAbs(peak, alpha=0.4)))


def unit_vector(vector: Points) -> Points:
    return np.asarray(vector / max(float(np.hypot(*vector)), 1e-9))


def rim_colour(pixels: Image) -> Image:
    """The median colour of the border, which is taken for the page's."""
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return np.asarray(np.median(rim, axis=0))
