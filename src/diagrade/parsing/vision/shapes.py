"""Naming the shape of a node's interior."""

import cv2
import numpy as np

from diagrade.diagram.graph import Shape
from diagrade.images.raster import Mask, Points, as_bytes
from diagrade.parsing.vision.regions import polygon

_GOOD_FIT = 0.88
_FULLEST_DIAMOND = 0.68
"""A diamond fills half of its bounding box, and an ellipse 0.79 of it."""
_LEAST_SLANT = 0.12
_SQUARE_ENOUGH = 0.45
"""Corners rounded by less than this share of a full half-circle's loss still make a box."""


def shape_of(interior: Mask) -> Shape:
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
