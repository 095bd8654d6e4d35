"""Stage 3: lines of text."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from diagrade.images.raster import Image, Mask, Rect, as_bytes, blobs
from diagrade.parsing.vision import ocr
from diagrade.parsing.vision.letters import cut_at_wide_spaces, fitted, mended
from diagrade.parsing.vision.page import Page
from diagrade.parsing.vision.spelling import CHINESE, has_chinese, is_latin, respelled
from diagrade.parsing.vision.strays import stray_words

_DETECTION_GLYPH = 8.0
"""The smallest letters that the detector finds reliably. Its cost goes with the page's area."""
_MOST_DETECTION_PIXELS = 2.5e6
_CORE_CHANCE = 0.25
_LEAST_CONFIDENCE = 0.5
_CLEAR = 0.85
_SURE = 0.99
"""Arrowheads get read as single characters, though seldom as clearly as this."""
_BEYOND_LETTERS = 1.2
"""In text heights: how far a line's ink may reach beyond the middle of its outermost letter."""
_WITHOUT_LINES = re.compile(r"(?:-(?=\d)|[^-\s—_←→◄►◀▶])(?:.*[^-\s—_←→◄►◀▶])?(?:(?<=\w)-$)?")
_CERTAIN = 0.998
_SOLID = 0.9
_ON_LINE = 0.9
_LIKE_HEADS = frozenset("ADV4Δ")
_LIKE_LINES = frozenset("个一丨十丁卜口人入")
_BREAK_IN_CHINESE = re.compile(rf"(?<={CHINESE}) (?={CHINESE})")


@dataclass(frozen=True)
class Text:
    words: str
    rect: Rect
    confidence: float

    @property
    def may_be_arrowhead(self) -> bool:
        letters = self.words.strip(" .,-—_|'")
        sure = _CLEAR if has_chinese(letters) else _SURE
        return len(letters) == 1 and (self.confidence < sure or letters in _LIKE_HEADS)


def find_text(page: Page) -> list[Text]:
    height, width = page.pixels.shape[:2]
    scale = min(_DETECTION_GLYPH / page.glyph, math.sqrt(_MOST_DETECTION_PIXELS / (height * width)))
    _, cores = blobs(ocr.text_likelihood(page.pixels, scale) > _CORE_CHANCE, min_area=page.glyph)
    lines: list[Text] = []
    for core in mended([core.rect for core in cores]):
        rects, stands_free = fitted(page.pixels, core, page.glyph)
        found = [_read(page.pixels, rect) for rect in rects]
        lines += [line for line in found if _is_legible(line, stands_free)]
    lines = _without_repeats(lines)
    strays = stray_words(page, [line.rect for line in lines], text_height(page, lines))
    lines += [line for rect in strays if _is_clear(line := _read(page.pixels, rect))]
    lines = _without_arrowheads(page, lines)
    if is_latin(line.words for line in lines):
        again = [_read(page.pixels, t.rect, True) if has_chinese(t.words) else t for t in lines]
        lines = [line for line in again if _is_legible(line, stands_free=True)]
    return lines


def text_height(page: Page, lines: Sequence[Text]) -> float:
    return max(float(np.median([line.rect.height for line in lines] or 0)), page.glyph)


def pieces(pixels: Image, text: Text) -> list[Text]:
    """A line cut at each gap that is wider than a usual space, and read again."""
    rects = cut_at_wide_spaces(pixels, text.rect)
    return [_read(pixels, rect) for rect in rects] if len(rects) > 1 else [text]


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


def _read(pixels: Image, rect: Rect, latin: bool = False) -> Text:
    view = rect.grown(0.25 * rect.height, 0.2 * rect.height).clipped(pixels)
    reading = ocr.read_line(pixels[view.window], latin)
    found = _WITHOUT_LINES.search(reading.characters)
    if found is None:
        return Text("", rect, 0.0)
    span = slice(*found.span())
    # The detector can take in the line and arrowhead that a label sits on.
    first, last = reading.places[span][[0, -1]] + view.left
    slack, half = _BEYOND_LETTERS * rect.height, 0.6 * rect.height
    left = round(first - half) if first - rect.left > slack else rect.left
    right = round(last + half) if rect.right - last > slack else rect.right
    fit = replace(rect, left=left, right=right)
    return Text(respelled(found[0]), fit, float(reading.chances[span].mean()))


def _is_legible(line: Text, stands_free: bool) -> bool:
    letters = "".join(filter(str.isalnum, line.words))
    if not letters or letters in _LIKE_LINES:
        return False
    return line.confidence >= _LEAST_CONFIDENCE and (stands_free or not line.may_be_arrowhead)


def _is_clear(line: Text) -> bool:
    return line.confidence > _CLEAR and _is_legible(line, stands_free=False)


def _without_arrowheads(page: Page, lines: Sequence[Text]) -> list[Text]:
    """A head on its line reads as 中 or 4. Unlike a letter, it is one mark with that line."""
    labels, marks = blobs(page.marks)
    unit = text_height(page, lines)

    def is_head(line: Text) -> bool:
        if len(line.words) == 1 and line.rect.height > 2 * unit and line.confidence < _SURE:
            return True  # A block arrow.
        if len(line.words) == 1 and _is_bar(page.marks[line.rect.window]):
            return True  # A dash of a line.
        if len(line.words) > 2 or line.confidence > _CERTAIN or line.rect.width > 2 * page.glyph:
            return False
        near = line.rect.grown(0.4 * page.glyph)
        inked = [marks[label - 1].rect for label in labels[line.rect.window].flat if label]
        return sum(rect.overlap(near) < rect.area for rect in inked) > _ON_LINE * len(inked)

    return [line for line in lines if not is_head(line)]


def _is_bar(ink: Mask) -> bool:
    tight = ink[Rect.sized(*cv2.boundingRect(as_bytes(ink))).window]
    return bool(tight.sum() > _SOLID * tight.size and min(tight.shape) > 2)


def _without_repeats(lines: Sequence[Text]) -> list[Text]:
    """Two cores can grow into the same letters. Keep the wider reading."""
    kept: list[Text] = []
    for line in sorted(lines, key=lambda line: -line.rect.width):
        if all(line.rect.overlap(other.rect) < 0.6 * line.rect.area for other in kept):
            kept.append(line)
    return kept
