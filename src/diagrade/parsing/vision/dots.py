"""Joining dotted lines. A dot, unlike a dash, is too short to point at the next one."""

import cv2
import networkx as nx
import numpy as np
from scipy.spatial import KDTree

from diagrade.images.raster import Image, Mask, Points, blobs, unit_vector

_LARGEST_DOT = 0.5
_WIDEST_STEP = 0.9
"""These two are in text heights."""
_FEWEST_DOTS = 3
_EVEN = 1.35
"""How many times longer than the step before it a step may be."""
_STRAIGHT_COSINE = 0.9


def with_dots_joined(ink: Mask, owner: Image, unit: float) -> Mask:
    marks = blobs(ink)[1]
    small = [m.rect for m in marks if max(m.rect.width, m.rect.height) < _LARGEST_DOT * unit]
    if len(small) < _FEWEST_DOTS:
        return ink
    dots = np.array([rect.centre - 0.5 for rect in small])
    canvas = ink.astype(np.uint8)
    chains = _chains(dots, unit)
    for one, other in chains.edges:
        _draw(canvas, dots[one], dots[other])
    # Each chain goes on to the arrowhead, line or node that is about a step beyond it.
    for end in (dot for dot in chains if chains.degree(dot) == 1):
        (before,) = chains[end]
        ray = np.rint(dots[end] + np.outer(np.linspace(0.6, 2, 15), dots[end] - dots[before]))
        xs, ys = np.clip(ray, 0, np.array(ink.shape[::-1]) - 1).astype(int).T
        if (hits := ink[ys, xs] | (owner[ys, xs] >= 0)).any():
            _draw(canvas, dots[end], ray[hits.argmax()])
    return np.asarray((canvas > 0) & (owner < 0))


def _chains(dots: Points, unit: float) -> "nx.Graph[int]":
    """Each dot that lies evenly between its two nearest is tied to them. Specks seldom do."""
    gaps, nearest = KDTree(dots).query(dots, k=3)
    chains: nx.Graph[int] = nx.Graph()
    for dot, ((_, near, far), (_, one, other)) in enumerate(zip(gaps, nearest, strict=True)):
        bend = unit_vector(dots[dot] - dots[one]) @ unit_vector(dots[other] - dots[dot])
        if far < min(_WIDEST_STEP * unit, _EVEN * near + 1) and bend > _STRAIGHT_COSINE:
            chains.add_edges_from([(dot, int(one)), (dot, int(other))])
    return chains


def _draw(canvas: Image, start: Points, end: Points) -> None:
    cv2.line(canvas, np.rint(start).astype(int).tolist(), np.rint(end).astype(int).tolist(), [1])
