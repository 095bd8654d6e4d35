"""The closed patch of even colour around each line of text, and the name of its shape."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from diagrade.diagram.graph import Shape
from diagrade.images.raster import Image, Mask, Points, Rect, as_bytes, blobs, dilated, disc
from diagrade.parsing.vision.page import FAINT_STEP, filled, polygon
from diagrade.parsing.vision.text import Text, joined

_THICKEST_LINE = 0.35
_DENTED = 0.96
"""A patch that fills this much of its convex hull is taken to be the hull, dented by noise."""
_RAGGED = 0.75
_ALL_ROUND = 0.85
"""So is a more ragged one, if this much of the hull's rim is walled."""

_GOOD_FIT = 0.88
_FULLEST_DIAMOND = 0.68
"""A diamond fills half of its bounding box, and an ellipse 0.79 of it."""
_LEAST_SLANT = 0.12
_SQUARE_ENOUGH = 0.45
"""Corners rounded by less than this share of a full half-circle's loss still make a box."""

_CONVEX_ENOUGH = 0.9
_SAME_FILL = 12


@dataclass(frozen=True)
class Boundary:
    """How the edges of a patch are mended before it is flooded."""

    spared: float = 0
    """Text is erased, but for this many heights at each end: erasing may breach an outline."""
    margin: int = 2
    """How many pixels above and below the text are erased with it."""
    seal: float = 0
    """The radius of the gaps to close, in text heights."""


@dataclass(frozen=True, eq=False)
class Figure:
    """A patch with text in it: a node, if it passes the tests in `nodes.py`."""

    rect: Rect
    interior: Mask
    """Within `rect`."""
    lines: tuple[Text, ...]
    solidity: float
    """The share of its convex hull that it fills."""
    walled: float = 1.0
    """The share of its rim that runs along an outline or a change of fill."""

    @classmethod
    def of_text(cls, text: Text, rect: Rect) -> "Figure":
        """A box for a node that shows none."""
        return cls(rect, np.ones((rect.height, rect.width), bool), (text,), 1.0)

    @cached_property
    def text(self) -> Text:
        return joined(self.lines)

    @cached_property
    def shape(self) -> Shape:
        return _shape_of(self.interior)

    def holds(self, line: Text) -> bool:
        if not self.rect.overlap(line.rect):
            return False
        x, y = line.rect.within(self.rect).centre.astype(int)
        return 0 <= x < self.rect.width and 0 <= y < self.rect.height and bool(self.interior[y, x])

    def placed_in(self, view: Rect) -> Mask:
        """The interior as a mask of the size of `view`."""
        mask = np.zeros((view.height, view.width), bool)
        mask[self.rect.within(view).window] = self.interior[view.within(self.rect).window]
        return mask


def enclosures(
    edges: Mask, walls: Mask, lines: Sequence[Text], boundary: Boundary, unit: float
) -> Iterator[Figure]:
    if not lines:
        return
    seal = boundary.seal * unit
    blocked = dilated(edges, seal) if seal else edges.copy()
    for line in lines:
        ends = min(boundary.spared * line.rect.height, 0.35 * line.rect.width) or -1
        blocked[line.rect.grown(-ends, boundary.margin + seal).window] = False
    labels, patches = blobs(~blocked, min_area=unit, connectivity=4)
    lines_in = defaultdict(list)
    for line in lines:
        x, y = line.rect.centre.astype(int)
        lines_in[int(labels[y, x])].append(line)
    for patch in patches:
        if patch.label in lines_in and patch.rect.area < edges.size / 2:
            rect = patch.rect.grown(seal + 1).clipped(edges)
            inside = labels[rect.window] == patch.label
            inside = dilated(inside, seal) if seal else inside
            yield _figure(rect, inside, walls[rect.window], lines_in[patch.label], unit)


def _figure(rect: Rect, patch: Mask, walls: Mask, lines: Sequence[Text], unit: float) -> Figure:
    inside, outline = filled(patch)
    # A thick line in the node's own colour is part of the patch, but not of the node.
    bulk = cv2.erode(as_bytes(inside), disc(_THICKEST_LINE * unit / 2), borderValue=[0]) > 0
    if bulk.any():
        inside, outline = filled(inside & dilated(bulk, _THICKEST_LINE * unit))
    hull = polygon(cv2.convexHull(outline), inside)
    for line in lines:
        inside[line.rect.grown(3).within(rect).window] = True
    inside, _ = filled(inside & hull)
    solidity = float(inside.sum() / hull.sum())
    if solidity > _RAGGED and _walled(hull, walls) > max(_walled(inside, walls), _ALL_ROUND):
        solidity = max(solidity, _DENTED)
    interior = hull if solidity >= _DENTED else inside
    tight = Rect.sized(*cv2.boundingRect(as_bytes(interior)))
    place, walled = tight.moved(rect.left, rect.top), _walled(interior, walls)
    return Figure(place, interior[tight.window], tuple(lines), solidity, walled)


def _walled(interior: Mask, walls: Mask) -> float:
    rim = interior & (cv2.erode(as_bytes(interior), disc(1), borderValue=[0]) == 0)
    return float(walls[rim].mean())


def _shape_of(interior: Mask) -> Shape:
    pointed = (
        interior.sum() < _FULLEST_DIAMOND * interior.any(axis=0).sum() * interior.any(axis=1).sum()
    )
    if pointed and _fit(interior, polygon(diamond_corners(interior), interior)) > _GOOD_FIT:
        return "diamond"
    rows = np.flatnonzero(interior.any(axis=1))
    body = interior[rows[0] : rows[-1] + 1]
    lefts = body.argmax(axis=1)
    rights = body.shape[1] - body[:, ::-1].argmax(axis=1)
    height, width = len(body), rights.max() - lefts.min()
    upper, lower = height // 4, height - 1 - height // 4
    slants = np.array([side[upper] - side[lower] for side in (lefts, rights)]) / (lower - upper + 1)
    if slants.min() > _LEAST_SLANT or slants.max() < -_LEAST_SLANT:
        return "parallelogram"
    if _fit(body, body[::-1]) < _GOOD_FIT + 0.05:
        return "other"
    half_circles_loss = (1 - np.pi / 4) * min(height, width) ** 2
    if height * width - body.sum() < _SQUARE_ENOUGH * half_circles_loss:
        return "box"
    # Round ends are still nearly full width a quarter of the way down; pointed ones aren't.
    inset = width - (rights[upper] - lefts[upper])
    edge = height // 12
    rounded = inset < 0.42 * (width - (rights[edge] - lefts[edge]))
    return "terminal" if rounded else "other"


def diamond_corners(interior: Mask, border: float = 0) -> Points:
    """The diamond with this interior's centre and spread, pushed out by `border` on each side."""
    moments = cv2.moments(as_bytes(interior), binaryImage=True)
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    across, down = (np.sqrt(6 * moments[key] / moments["m00"]) for key in ("mu20", "mu02"))
    # Sharp tips are worn off, which shortens the long axis but hardly changes the area.
    if across > down:
        across = max(across, moments["m00"] / (2 * down))
    else:
        down = max(down, moments["m00"] / (2 * across))
    stretch = 1 + border * np.hypot(across, down) / (across * down)
    corners = np.array([(-across, 0), (0, -down), (across, 0), (0, down)])
    return np.asarray(centre + stretch * corners)


def _fit(one: Mask, other: Mask) -> float:
    return float((one & other).sum() / (one | other).sum())


def with_tips(figures: Sequence[Figure], pixels: Image, steps: Image, unit: float) -> list[Figure]:
    """With the corners that a node's own text cuts off its patch, as in a tight diamond."""
    return [_with_own_tips(figure, pixels, steps, unit) for figure in figures]


def _with_own_tips(figure: Figure, pixels: Image, steps: Image, unit: float) -> Figure:
    if figure.rect.width - figure.text.rect.width > unit:
        return figure
    view = figure.rect.grown(figure.rect.width / 2, unit).clipped(steps)
    whole = figure.placed_in(view)
    crop = pixels[view.window]
    fill = np.median(crop[whole], axis=0)
    labels, patches = blobs((steps[view.window] <= 3 * FAINT_STEP) & ~whole, unit / 2, 4)
    text = figure.text.rect.within(view)
    inner = Rect(0, 0, view.width, view.height).grown(-1)
    tips = [
        patch.label
        for patch in patches
        if patch.rect.overlap(inner) == patch.rect.area
        and patch.rect.overlap(text.grown(0.4 * unit, 0))
        and not patch.rect.overlap(text.grown(-0.6 * unit, unit))
        and np.abs(np.median(crop[labels == patch.label], axis=0) - fill).max() < _SAME_FILL
    ]
    if not tips:
        return figure
    whole |= np.isin(labels, tips)
    hull = polygon(cv2.convexHull(cv2.findNonZero(as_bytes(whole))), whole)
    if (dilated(whole, 0.2 * unit) & hull).sum() < _CONVEX_ENOUGH * hull.sum():
        return figure
    tight = Rect.sized(*cv2.boundingRect(as_bytes(hull)))
    return replace(figure, rect=tight.moved(view.left, view.top), interior=hull[tight.window])
