"""The ink of the connecting lines, which is what is left without nodes and text.

Dotted lines are redrawn as the thin, solid lines that later stages follow.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import networkx as nx
import numpy as np
from scipy.spatial import KDTree

from diagrade.images.raster import (
    Image,
    Mask,
    Points,
    Rect,
    above_half_peak,
    as_bytes,
    blobs,
    contrast,
    dilated,
    disc,
    distance_to,
    unit_vector,
    unlike,
)
from diagrade.parsing.vision.page import Page, polygon
from diagrade.parsing.vision.patches import Figure, diamond_corners
from diagrade.parsing.vision.text import Text

_FAINT_INK = 24
_TONED_PAPER = 160
_COLOUR_SHARE = 0.5
_RULING = 0.16
"""Ink fainter than this share of the boldest lines is the ruling of the paper."""
_FAINT_GAP = 0.25
_GRAIN_STEPS = 4
_BORDER_SHARE = 0.3
_SHADOW_SHARE = 0.6
"""A ring around a node with more ink than this is its outline; one side of a ring, its shadow."""
_HOLLOW_HEAD = 0.5
"""Holes of up to this many square text heights are the insides of arrowheads."""

_LARGEST_DOT = 0.5
_WIDEST_STEP = 0.9
"""These two are in text heights."""
_FEWEST_DOTS = 3
_EVEN = 1.35
"""How many times longer than the step before it a step may be."""
_STRAIGHT_COSINE = 0.9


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
    if page.paper.min() < _TONED_PAPER:
        # JPEG smears a coloured ground, and a dark one leaves dark lines little contrast.
        greys = cv2.cvtColor(cv2.cvtColor(bare, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
        bare = cv2.addWeighted(bare, _COLOUR_SHARE, greys, 1 - _COLOUR_SHARE, 0)
        floor -= _FAINT_INK * (1 - np.clip(np.median(greys[::16, ::16]) / _TONED_PAPER, 0.5, 1))
    strength = contrast(bare, reach=1.5 * unit)
    ink = above_half_peak(strength, floor) & (owner < 0)
    faint = above_half_peak(strength, floor / 2) & (owner < 0)
    for label in labels:
        ink[label.rect.grown(1).window] = faint[label.rect.grown(0.4 * unit).window] = False
    if ink.any():
        ink &= strength > _RULING * np.percentile(strength[ink], 98)
        ink |= _faint_lines(faint, ink, owner >= 0, unit)
    fill_holes(ink, _HOLLOW_HEAD * unit**2)
    return Strokes(ink, owner, covers)


def _faint_lines(faint: Mask, ink: Mask, nodes: Mask, unit: float) -> Mask:
    """Thin and pale lines that carry on from bolder ink, such as their own arrowhead."""
    to_ink, to_node = distance_to(ink), distance_to(nodes)
    faint = faint & (to_ink > 2)
    labels, marks = blobs(dilated(faint, _FAINT_GAP * unit))
    lines = np.zeros_like(ink)
    for mark in marks:
        window = mark.rect.window
        own = faint[window] & (labels[window] == mark.label)
        span = np.hypot(mark.rect.width, mark.rect.height)
        # Ringing runs along ink and shadows along nodes, and the paper's ruling is a mesh.
        free = np.minimum(to_ink[window], to_node[window])[own] > 0.5 * unit
        is_line = span > 1.5 * unit and mark.area < 1.3 * span * unit and free.mean() > 0.4
        if is_line and to_ink[window][own].min() < 0.5 * unit:
            lines[window] |= own
    return lines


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


def fill_holes(ink: Mask, largest: float) -> None:
    labels, gaps = blobs(~ink, connectivity=4)
    for gap in gaps:
        if gap.rect.area <= 2 * largest and gap.area <= largest:
            ink[gap.rect.window] |= labels[gap.rect.window] == gap.label


def with_dots_joined(ink: Mask, owner: Image, unit: float) -> Mask:
    """A dot, unlike a dash, is too short to point at the next, so `bridges` can't join them."""
    marks = blobs(ink)[1]
    small = [m.rect for m in marks if max(m.rect.width, m.rect.height) < _LARGEST_DOT * unit]
    if len(small) < _FEWEST_DOTS:
        return ink
    dots = np.array([rect.centre - 0.5 for rect in small])
    canvas = ink.astype(np.uint8)
    chains = _dot_chains(dots, unit)
    for one, other in chains.edges:
        _draw_line(canvas, dots[one], dots[other])
    # Each chain goes on to the arrowhead, line or node that is about a step beyond it.
    for end in (dot for dot in chains if chains.degree(dot) == 1):
        (before,) = chains[end]
        ray = np.rint(dots[end] + np.outer(np.linspace(0.6, 2, 15), dots[end] - dots[before]))
        xs, ys = np.clip(ray, 0, np.array(ink.shape[::-1]) - 1).astype(int).T
        if (hits := ink[ys, xs] | (owner[ys, xs] >= 0)).any():
            _draw_line(canvas, dots[end], ray[hits.argmax()])
    return np.asarray((canvas > 0) & (owner < 0))


def _dot_chains(dots: Points, unit: float) -> "nx.Graph[int]":
    """Each dot that lies evenly between its two nearest is tied to them. Specks seldom do."""
    gaps, nearest = KDTree(dots).query(dots, k=3)
    chains: nx.Graph[int] = nx.Graph()
    for dot, ((_, near, far), (_, one, other)) in enumerate(zip(gaps, nearest, strict=True)):
        bend = unit_vector(dots[dot] - dots[one]) @ unit_vector(dots[other] - dots[dot])
        if far < min(_WIDEST_STEP * unit, _EVEN * near + 1) and bend > _STRAIGHT_COSINE:
            chains.add_edges_from([(dot, int(one)), (dot, int(other))])
    return chains


def _draw_line(canvas: Image, start: Points, end: Points) -> None:
    cv2.line(canvas, np.rint(start).astype(int).tolist(), np.rint(end).astype(int).tolist(), [1])
