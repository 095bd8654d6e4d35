"""Stage 3: lines of text."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from diagrade.parsing.vision import ocr
from diagrade.parsing.vision.page import Page
from diagrade.parsing.vision.raster import Blob, Image, Mask, Rect, blobs, unlike

_DETECTION_GLYPH = 8.0
"""The smallest letters that the detector finds reliably. Its cost goes with the page's area."""
_MOST_DETECTION_PIXELS = 2.5e6
_CORE_CHANCE = 0.25
_LEAST_CONFIDENCE = 0.5
_SURE = 0.97
"""Arrowheads get read as single characters, so one that touches a line must be this clear."""
_ARROW_LOOKALIKES = "个一丨十丁卜人"
_WIDE_SPACE = 0.5
_TEXT_GAP = 1.1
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
        rects, stands_free = _fitted(page.pixels, core.rect, page.glyph)
        found = [read_text(page.pixels, rect) for rect in rects]
        lines += [line for line in found if _is_legible(line, stands_free)]
    return lines


def pieces(pixels: Image, text: Text) -> list[Text]:
    """A line cut at each gap that is wider than a usual space, and read again."""
    runs = _runs(_ink(pixels, text.rect, text.rect.grown(2)), text.rect, _WIDE_SPACE)
    return [read_text(pixels, rect) for rect in runs] if len(runs) > 1 else [text]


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


def _fitted(pixels: Image, core: Rect, glyph: float) -> tuple[list[Rect], bool]:
    """The detector marks only a line's core. Fit it to the letters, and split it at wide gaps.

    Also says whether the letters stand free of lines.
    """
    reach = max(min(core.height, core.width), glyph)
    view = core.grown(reach, 0.8 * reach).clipped(pixels)
    ink = _ink(pixels, view, core.grown(0.3 * reach))
    marks = [replace(b, rect=b.rect.moved(view.left, view.top)) for b in blobs(ink, min_area=2)[1]]
    letters = [mark.rect for mark in marks if _is_letter(mark, core, view, reach)]
    if not letters:
        return [core.grown(0.2 * reach)], False
    whole = Rect.around([*letters, core.grown(-0.1 * reach, -0.15 * core.height)])
    runs = _runs(ink[whole.within(view).window], whole, _TEXT_GAP)
    return runs, Rect.around(letters).overlap(core) > core.area / 2


def _is_letter(mark: Blob, core: Rect, view: Rect, reach: float) -> bool:
    """A mark that leaves the view is a line, or touches one. A big thin one is an outline."""
    rect = mark.rect
    if rect.overlap(view.grown(-1)) < rect.area:
        return False
    if max(rect.width, rect.height) < reach:
        return rect.overlap(core.grown(0.3 * reach, 0.1 * reach)) > 0
    return mark.area > 0.15 * rect.area and rect.overlap(core.grown(0.3 * reach)) > rect.area / 2


def _ink(pixels: Image, view: Rect, sample: Rect) -> Mask:
    """The ink in `view`, going by the paper and the letters in `sample`."""
    colours = pixels[sample.window]
    paper = np.median(colours.reshape(-1, 3), axis=0)
    return unlike(pixels[view.window], paper) > 0.45 * np.percentile(unlike(colours, paper), 98)


def _runs(ink: Mask, rect: Rect, gap: float) -> list[Rect]:
    """The pieces of a line between gaps of more than `gap` times its height."""
    inked = np.flatnonzero(ink.any(axis=0)) + max(rect.left, 0)
    runs = np.split(inked, np.flatnonzero(np.diff(inked) > gap * rect.height) + 1)
    return [Rect(int(run[0]), rect.top, int(run[-1]) + 1, rect.bottom) for run in runs if len(run)]
