"""Stage 3: lines of text."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from diagrade.parsing.vision import ocr
from diagrade.parsing.vision.letters import cut_at_wide_spaces, fitted, mended
from diagrade.parsing.vision.page import Page
from diagrade.parsing.vision.raster import Image, Rect, blobs

_DETECTION_GLYPH = 8.0
"""The smallest letters that the detector finds reliably. Its cost goes with the page's area."""
_MOST_DETECTION_PIXELS = 2.5e6
_CORE_CHANCE = 0.25
_LEAST_CONFIDENCE = 0.5
_SURE = 0.99
"""Arrowheads get read as single characters, though seldom as clearly as this."""
_LIKE_HEADS = frozenset("ADV4Δ")
_LIKE_LINES = frozenset("个一丨十丁卜")
_CHINESE = r"[\u3000-\u9fff\uff00-\uffef]"
_BREAK_IN_CHINESE = re.compile(rf"(?<={_CHINESE}) (?={_CHINESE})")


@dataclass(frozen=True)
class Text:
    words: str
    rect: Rect
    confidence: float

    @property
    def may_be_arrowhead(self) -> bool:
        letters = self.words.strip(" .,-—_|'")
        return len(letters) == 1 and (self.confidence < _SURE or letters in _LIKE_HEADS)


def find_text(page: Page) -> list[Text]:
    height, width = page.pixels.shape[:2]
    scale = min(_DETECTION_GLYPH / page.glyph, math.sqrt(_MOST_DETECTION_PIXELS / (height * width)))
    _, cores = blobs(ocr.text_likelihood(page.pixels, scale) > _CORE_CHANCE, min_area=page.glyph)
    lines: list[Text] = []
    for core in mended([core.rect for core in cores]):
        rects, stands_free = fitted(page.pixels, core, page.glyph)
        found = [_read(page.pixels, rect) for rect in rects]
        lines += [line for line in found if _is_legible(line, stands_free)]
    return _without_repeats(lines)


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


def _read(pixels: Image, rect: Rect) -> Text:
    crop = pixels[rect.grown(0.25 * rect.height, 0.2 * rect.height).window]
    words, confidence = ocr.read_line(crop)
    return Text(words, rect, confidence)


def _is_legible(line: Text, stands_free: bool) -> bool:
    letters = "".join(filter(str.isalnum, line.words))
    if not letters or letters in _LIKE_LINES:
        return False
    return line.confidence >= _LEAST_CONFIDENCE and (stands_free or not line.may_be_arrowhead)


def _without_repeats(lines: Sequence[Text]) -> list[Text]:
    """Two cores can grow into the same letters. Keep the wider reading."""
    kept: list[Text] = []
    for line in sorted(lines, key=lambda line: -line.rect.width):
        if all(line.rect.overlap(other.rect) < 0.6 * line.rect.area for other in kept):
            kept.append(line)
    return kept
