"""Giving a node back the corners that its own text cuts off, as it does in a tight diamond."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from diagrade.images.raster import Image, Rect, as_bytes, blobs, dilated
from diagrade.parsing.vision.enclosures import Figure
from diagrade.parsing.vision.regions import FAINT_STEP, polygon

_CONVEX_ENOUGH = 0.9
_SAME_FILL = 12


def with_tips(figures: Sequence[Figure], pixels: Image, steps: Image, unit: float) -> list[Figure]:
    return [_completed(figure, pixels, steps, unit) for figure in figures]


def _completed(figure: Figure, pixels: Image, steps: Image, unit: float) -> Figure:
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
