"""Stage 3: lines of text."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from diagrade.parsing.vision import ocr
from diagrade.parsing.vision.page import Page
from diagrade.parsing.vision.raster import Image, Rect, blobs, unlike

_DETECTION_GLYPH = 8.0
"""The smallest letters that the detector finds reliably. Its cost goes with the page's area."""
_MOST_DETECTION_PIXELS = 2.5e6
_CORE_CHANCE = 0.25
_LEAST_CONFIDENCE = 0.5
_SURE = 0.97
"""Arrowheads get read as single characters, so one that touches a line must be this clear."""
_ARROW_LOOKALIKES = "个一丨十丁卜人"
_WORD_GAP = 1.1
"""A gap of more line heights than this separates two texts, such as a "Yes" and a "No"."""
_BREAK_IN_CHINESE = re.compile(
    r"(?<=[\u3000-\u9fff\uff00-\uffef]) (?=[\u3000-\u9fff\uff00-\uffef])"
)


@dataclass(frozen=True)
class Text:
    words: str
    rect: Rect
    confidence: float


def find_text(page: Page) -> list[Text]:
    height, width = page.pixels.shape[:2]
    scale = min(_DETECTION_GLYPH / page.glyph, math.sqrt(_MOST_DETECTION_PIXELS / (height * width)))
    _, cores = blobs(ocr.text_likelihood(page.pixels, scale) > _CORE_CHANCE, min_area=page.glyph)
    lines = []
    for core in cores:
        fitted = _fitted(page.pixels, core.rect, page.glyph)
        for rect in fitted or [core.rect.grown(0.2 * page.glyph)]:
            line = read_text(page.pixels, rect)
            if _is_legible(line, stands_free=bool(fitted)):
                lines.append(line)
    return lines


def read_text(pixels: Image, rect: Rect) -> Text:
    crop = pixels[rect.grown(0.25 * rect.height, 0.2 * rect.height).window]
    words, confidence = ocr.read_line(crop)
    return Text(words, rect, confidence)


def joined(lines: Sequence[Text]) -> Text:
    """Several lines as one text, in reading order."""
    rows: list[list[Text]] = []
    for line in sorted(lines, key=lambda line: line.rect.centre[1]):
        if rows and line.rect.centre[1] < rows[-1][0].rect.bottom:
            rows[-1].append(line)
        else:
            rows.append([line])
    words = [line.words for row in rows for line in sorted(row, key=lambda line: line.rect.left)]
    return Text(
        _BREAK_IN_CHINESE.sub("", " ".join(words)),
        Rect.around(line.rect for line in lines),
        min(line.confidence for line in lines),
    )


def _is_legible(line: Text, stands_free: bool) -> bool:
    letters = "".join(filter(str.isalnum, line.words))
    if len(letters) == 1 and (not stands_free or letters in _ARROW_LOOKALIKES):
        return line.confidence >= _SURE and letters not in _ARROW_LOOKALIKES
    return bool(letters) and line.confidence >= _LEAST_CONFIDENCE


def _fitted(pixels: Image, core: Rect, glyph: float) -> list[Rect]:
    """The detector marks only a line's core. Fit it to the letters, and split it at wide gaps."""
    reach = max(min(core.height, core.width), glyph)
    view = core.grown(reach, 0.8 * reach).clipped(pixels)
    paper = np.median(pixels[core.grown(0.3 * reach).window].reshape(-1, 3), axis=0)
    strength = unlike(pixels[view.window], paper)
    ink = strength > 0.45 * np.percentile(strength[core.within(view).window], 97)
    inner = view.grown(-1)
    marks = [blob.rect.moved(view.left, view.top) for blob in blobs(ink, min_area=2)[1]]
    # A mark that leaves the view is a line or an outline, or a letter that touches one.
    near = core.grown(0.3 * reach, 0.1 * reach)
    letters = [mark for mark in marks if mark.overlap(inner) == mark.area and mark.overlap(near)]
    if not letters:
        return []
    whole = Rect.around([*letters, core.grown(-0.1 * reach, -0.15 * core.height)])
    inked = np.flatnonzero(ink[whole.within(view).window].any(axis=0)) + whole.left
    runs = np.split(inked, np.flatnonzero(np.diff(inked) > _WORD_GAP * whole.height) + 1)
    return [Rect(int(run[0]), whole.top, int(run[-1]) + 1, whole.bottom) for run in runs]
