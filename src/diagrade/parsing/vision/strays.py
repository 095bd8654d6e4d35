"""Letters that the detector passed over. It often misses one that stands alone, such as 是."""

from collections.abc import Sequence

import cv2
import numpy as np

from diagrade.images.raster import Rect, as_bytes, blobs
from diagrade.parsing.vision.page import Page

_HEIGHTS = (0.6, 1.6)
_LEAST_WIDTH = 0.45
_LETTER_GAP = 0.4
"""These three are in text heights."""
_INK_SHARES = (0.15, 0.75)
_MOST_STRAYS = 24
"""More than this are a texture or a map, and not worth reading."""


def stray_words(page: Page, found: Sequence[Rect], unit: float) -> list[Rect]:
    """Clusters of small marks, of the size of a word, that no text that was found explains."""
    labels, marks = blobs(page.marks, min_area=4)
    small = np.zeros(labels.max() + 1, bool)
    small[[m.label for m in marks if m.rect.height < _HEIGHTS[1] * unit > m.rect.width / 3]] = True
    ink = small[labels]
    for rect in found:
        ink[rect.grown(0.2 * unit).window] = False
    gap = np.ones((round(_LETTER_GAP * unit / 2) | 1, round(_LETTER_GAP * unit) | 1), np.uint8)
    words = [
        word.rect
        for word in blobs(cv2.morphologyEx(as_bytes(ink), cv2.MORPH_CLOSE, gap) > 0)[1]
        if _HEIGHTS[0] * unit < word.rect.height < _HEIGHTS[1] * unit
        and word.rect.width > _LEAST_WIDTH * unit
        and _INK_SHARES[0] < ink[word.rect.window].mean() < _INK_SHARES[1]
        and not any(word.rect.overlap(rect.grown(0.2 * unit + 2)) for rect in found)
    ]
    return words if len(words) <= _MOST_STRAYS else []
