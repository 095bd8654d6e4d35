"""Stage 5: the ink of the connecting lines, which is what is left without nodes and text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from diagrade.images.raster import (
    Image,
    Mask,
    Rect,
    above_half_peak,
    as_bytes,
    blobs,
    contrast,
    dilated,
    disc,
    distance_to,
    unlike,
)
from diagrade.parsing.vision.enclosures import Figure
from diagrade.parsing.vision.page import Page
from diagrade.parsing.vision.regions import polygon
from diagrade.parsing.vision.shapes import diamond_corners
from diagrade.parsing.vision.text import Text

_FAINT_INK = 24
_RULING = 0.16
"""Ink fainter than this share of the boldest lines is the ruling of the paper."""
_GRAIN_STEPS = 4
_BORDER_SHARE = 0.3
_SHADOW_SHARE = 0.6
"""A ring around a node with more ink than this is its outline; one side of a ring, its shadow."""
_HOLLOW_HEAD = 0.5
"""Holes of up to this many square text heights are the insides of arrowheads."""


@dataclass(frozen=True)
class Strokes:
    ink: Mask
    owner: Image
    """For each pixel, the index of the figure that covers it, or -1."""
    covers: Sequence[Rect]
    """Where lines can't be seen."""


def find_strokes(
    page: Page,
    figures: Sequence[Figure],
    labels: Sequence[Text],
    covers: Sequence[Rect],
    unit: float,
) -> Strokes:
    uncovered = page.pixels.copy()
    for cover in covers:
        uncovered[cover.window] = page.paper
    bare = uncovered.copy()
    owner = np.full(bare.shape[:2], -1, np.int32)
    floor = _FAINT_INK + _GRAIN_STEPS * page.grain
    for index, figure in enumerate(figures):
        view = figure.rect.grown(2 * unit).clipped(bare)
        body, paper = _body(uncovered[view.window], figure, view, unit, floor)
        bare[view.window][body] = paper
        owner[view.window][body] = index
    strength = contrast(bare, reach=1.5 * unit)
    ink = above_half_peak(strength, floor) & (owner < 0)
    for label in labels:
        ink[label.rect.grown(1).window] = False
    if ink.any():
        ink &= strength > _RULING * np.percentile(strength[ink], 98)
    _fill_holes(ink, _HOLLOW_HEAD * unit**2)
    return Strokes(ink, owner, covers)


def with_figures(strokes: Strokes, boxes: Sequence[Figure], first_index: int) -> Strokes:
    owner = strokes.owner.copy()
    for index, box in enumerate(boxes, first_index):
        place = owner[box.rect.window]
        place[place < 0] = index
    return replace(strokes, ink=strokes.ink & (owner < 0), owner=owner)


def with_covers_as_nodes(strokes: Strokes, first_index: int, page: Page, unit: float) -> Strokes:
    """Each cover owns its place, and the remains of nodes without text that stick out of it."""
    owner = strokes.owner.copy()
    tinted = unlike(page.pixels, page.paper) > _FAINT_INK / 3
    for index, cover in enumerate(strokes.covers, first_index):
        block = np.zeros(owner.shape, bool)
        block[cover.window] = True
        solid = as_bytes((tinted | block) & (owner < 0))
        labels, _ = blobs(cv2.morphologyEx(solid, cv2.MORPH_OPEN, disc(0.4 * unit)) > 0)
        x, y = cover.centre.astype(int)
        if labels[y, x]:
            block |= dilated(labels == labels[y, x], 2)
        owner[block & (owner < 0)] = index
    return replace(strokes, ink=strokes.ink & (owner < 0), owner=owner)


def _body(crop: Image, figure: Figure, view: Rect, unit: float, floor: float) -> tuple[Mask, Image]:
    """A node with its outline and shadow, and the colour of the paper around it."""
    interior = figure.placed_in(view)
    away = distance_to(interior)
    paper = np.median(crop[away > min(0.8 * unit, away.max() - 1)][::3], axis=0)
    ink = unlike(crop, paper) > floor
    rings = np.ceil(away).astype(int)
    shares = _ink_shares(rings, ink, round(unit))
    # The last ring that is ink all round takes in a double outline.
    border = _last_inked(shares, max([2, *np.flatnonzero(shares > 0.8)]), _BORDER_SHARE)
    body = rings <= border + 1
    for side in _sides(away, slanted=figure.shape == "diamond"):
        shadow = _last_inked(
            _ink_shares(rings[side], ink[side], round(unit)), border, _SHADOW_SHARE
        )
        body |= side & (rings <= shadow + 1)
    if figure.shape == "diamond":  # Its tips reach further than an even border does.
        tips = polygon(diamond_corners(interior, border), interior)
        body |= tips & (away < 2 * unit)
    return body, paper


def _ink_shares(rings: Image, ink: Mask, count: int) -> Image:
    inked = np.bincount(rings.ravel(), ink.ravel(), minlength=count)[:count]
    return inked / np.maximum(np.bincount(rings.ravel(), minlength=count)[:count], 1)


def _last_inked(shares: Image, ring: int, least: float) -> int:
    while ring + 1 < len(shares) and shares[ring + 1] > least:
        ring += 1
    return ring


def _sides(away: Image, slanted: bool) -> list[Mask]:
    """The paper that faces each of a node's four sides."""
    down, across = np.gradient(away)
    if not slanted:
        down, across = down + across, down - across
    return [(one * down > 0) & (other * across > 0) for one in (1, -1) for other in (1, -1)]


def _fill_holes(ink: Mask, largest: float) -> None:
    labels, gaps = blobs(~ink, connectivity=4)
    for gap in gaps:
        if gap.rect.area <= 2 * largest and gap.area <= largest:
            ink[gap.rect.window] |= labels[gap.rect.window] == gap.label
