"""Small circles and diamonds whose label stands beside them, as BPMN's events and gateways do."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from diagrade.images.raster import Image, Mask, Rect, as_bytes, blobs, dilated, distance_to
from diagrade.parsing.vision.captions import CONDITIONS
from diagrade.parsing.vision.page import Page
from diagrade.parsing.vision.patches import Figure
from diagrade.parsing.vision.strokes import Strokes, fill_holes
from diagrade.parsing.vision.text import Text

_RADII = (0.55, 4.0)
_FARTHEST = 1.8
_ON_A_LINE = 0.6
_BY_A_LINE = 0.8
"""In text heights. Text by a line is more likely its label, and counts as this much further."""
_ASIDE = 0.3
_QUESTION = 0.4
_SYMMETRIC = 0.8
_FULLEST = 0.87
"""Of its bounding box. Lines that cross close off rectangles, which fill more."""
_SYMBOLS = frozenset("Xx×+＋十")


def is_gateway(figure: Figure) -> bool:
    """Whether its text is only the cross of a gateway."""
    return figure.text.words in _SYMBOLS and figure.shape == "diamond"


def captioned_markers(
    page: Page, strokes: Strokes, captions: Sequence[Text], unit: float
) -> list[Figure]:
    """The markers that are nodes. Their text lies outside their interior."""
    ink = strokes.ink | (page.marks & (strokes.owner < 0))  # Erasing a caption may cut an outline.
    markers = [marker for marker in _markers(ink, unit) if not _is_icon(page, marker)]
    markers = [m for m in markers if not any(len(t.words) > 1 and m.holds(t) for t in captions)]
    if not markers:
        return []
    names = [
        text for text in captions if len(text.words) > 1 and text.words.lower() not in CONDITIONS
    ]
    lines = strokes.ink.copy()
    for marker in markers:
        lines[marker.rect.grown(2).window] = False
    to_line = distance_to(lines)
    costs = np.array([[_cost(m, text, to_line, unit) for text in names] for m in markers])
    matches = zip(*linear_sum_assignment(np.minimum(costs, _FARTHEST)), strict=True)
    chosen = {row: names[at] for row, at in matches if costs[row, at] < _FARTHEST}
    return [
        replace(marker, lines=(name,))
        for at, marker in enumerate(markers)
        if (name := chosen.get(at) or _gateway_name(page, marker))
    ]


def without_names(texts: Sequence[Text], markers: Sequence[Figure]) -> list[Text]:
    """The texts that neither name a marker nor are a symbol in one."""
    return [t for t in texts if not any(m.holds(t) or m.text.rect.overlap(t.rect) for m in markers)]


def _is_icon(page: Page, marker: Figure) -> bool:
    """Whether it is a picture in strong colours, which is for `icons.py`."""
    middle = distance_to(~np.pad(marker.interior, 1))[1:-1, 1:-1] > 0.15 * marker.rect.width
    colours = page.pixels[marker.rect.window][middle]
    return bool(np.ptp(colours, axis=1).mean() > 50 and colours.std(axis=0).max() > 25)


def _markers(ink: Mask, unit: float) -> Iterator[Figure]:
    """The round and the diamond-shaped parts of the ink that a line leads up to."""
    solid = ink.copy()
    fill_holes(solid, np.pi * (_RADII[1] * unit) ** 2)
    depth = distance_to(~solid)
    labels, cores = blobs(depth > _RADII[0] * unit)
    for core in cores:
        view = core.rect.grown(2 * unit).clipped(ink)
        body = dilated(labels[view.window] == core.label, _RADII[0] * unit) & solid[view.window]
        tight = Rect.sized(*cv2.boundingRect(as_bytes(body)))
        shape = body[tight.window]
        mirrored = min((shape & np.flip(shape, axis)).sum() for axis in (0, 1))
        beyond = ink[view.window] & dilated(body, unit) & ~dilated(body, 0.6 * unit)
        if (
            max(shape.shape) < min(1.4 * min(shape.shape), 2 * _RADII[1] * unit)
            and mirrored > _SYMMETRIC * shape.sum()
            and (shape.mean() < _FULLEST or tight.width < 2 * unit)
            and beyond.any()
        ):
            body = dilated(body, 0.2 * unit) & solid[view.window]  # With a diamond's tips.
            tight = Rect.sized(*cv2.boundingRect(as_bytes(body)))
            yield Figure(tight.moved(view.left, view.top), body[tight.window], (), 1.0)


def _cost(marker: Figure, text: Text, to_line: Image, unit: float) -> float:
    """A caption is near its marker and centred on it, and a gateway's mostly asks something."""
    rect = marker.rect
    gap = max(float(text.rect.distance(rect.centre)) - min(rect.width, rect.height) / 2, 0) / unit
    aside = min(np.abs(text.rect.centre - rect.centre).min() / unit, 2)
    if marker.shape == "diamond" and text.words.endswith(("?", "？")):
        return float(_QUESTION * (gap + _ASIDE * aside))
    by_a_line = to_line[text.rect.window].min() < _ON_A_LINE * unit
    return float(gap + _ASIDE * aside + _BY_A_LINE * by_a_line)


def _gateway_name(page: Page, marker: Figure) -> Text | None:
    """What a BPMN file's reader calls a gateway without a name. Lines pass through empty ones."""
    middle = page.grey[marker.rect.grown(-0.36 * marker.rect.width).window].astype(int)
    if marker.shape != "diamond" or not middle.size or np.ptp(middle) < 80:
        return None
    row, column = np.array(middle.shape) // 2
    arm, corner = (abs(middle[row, column] - level) for level in (middle[row, 0], middle[0, 0]))
    return Text("Parallel gateway" if arm < corner else "Exclusive gateway", marker.rect, 1.0)
