"""Finding and reading a page's lines of text.

The detector marks only the core of a line, so a rectangle is fitted to its letters before it is
read. It often misses a lone character, such as 是, so those are looked for separately.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from diagrade.images.raster import Blob, Image, Mask, Rect, as_bytes, blobs, unlike
from diagrade.parsing.vision import ocr
from diagrade.parsing.vision.ocr import CHINESE, has_chinese, is_latin, respelled
from diagrade.parsing.vision.page import Page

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
_TURNED = 1.2
_CERTAIN = 0.998
_SOLID = 0.9
_ON_LINE = 0.9
_LIKE_HEADS = frozenset("ADV4Δ")
_LIKE_LINES = frozenset("个一丨十丁卜口人入")
_BREAK_IN_CHINESE = re.compile(rf"(?<={CHINESE}) (?={CHINESE})")

_SPECK = 0.025
_INKED = 0.45
_BOLD = 0.65
"""A mark that is nowhere this strong is a scrap of a pale outline."""
_TEXT_GAP = 1.1
"""A gap of more line heights than this separates two texts, such as a "Yes" and a "No"."""
_WIDE_SPACE = 0.5
_LETTER_GAP = 0.25

_STRAY_HEIGHTS = (0.6, 1.6)
_LEAST_STRAY_WIDTH = 0.45
_STRAY_LETTER_GAP = 0.4
"""These three are in text heights."""
_STRAY_INK_SHARES = (0.15, 0.75)
_MOST_STRAYS = 24
"""More than this are a texture or a map, and not worth reading."""


@dataclass(frozen=True)
class Text:
    words: str
    rect: Rect
    confidence: float

    @property
    def is_turned(self) -> bool:
        """Whether a line runs up or down the page."""
        return len(self.words) > 1 and self.rect.height > _TURNED * self.rect.width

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
    for core in _merge_broken_lines([core.rect for core in cores]):
        rects, stands_free = _fit_to_letters(page.pixels, core, page.glyph)
        found = [_read_any_way(page.pixels, rect) for rect in rects]
        lines += [line for line in found if _is_legible(line, stands_free)]
    lines = _without_repeats(lines)
    strays = _stray_words(page, [line.rect for line in lines], text_height(page, lines))
    lines += [line for rect in strays if _is_clear(line := _read_any_way(page.pixels, rect))]
    lines = _without_arrowheads(page, lines)
    if is_latin(line.words for line in lines):
        again = [_read(page.pixels, t.rect, True) if has_chinese(t.words) else t for t in lines]
        lines = [line for line in again if _is_legible(line, stands_free=True)]
    return lines


def text_height(page: Page, lines: Sequence[Text]) -> float:
    return max(float(np.median([line.rect.height for line in lines] or 0)), page.glyph)


def pieces(pixels: Image, text: Text) -> list[Text]:
    """A line cut at each gap that is wider than a usual space, and read again."""
    rects = _cut_at_wide_spaces(pixels, text.rect)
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


def _read_any_way(pixels: Image, rect: Rect) -> Text:
    """Level, or else running up or down the page."""
    level = _read(pixels, rect)
    if rect.height <= _TURNED * rect.width or level.confidence > _SURE:
        return level
    view = rect.grown(0.25 * rect.width).clipped(pixels)
    whole = Rect(0, 0, view.height, view.width)
    turns = [_read(np.rot90(pixels[view.window], way).copy(), whole) for way in (1, -1)]
    # "No" is "ON" upside down, which is far rarer.
    best = max(turns, key=lambda turned: turned.confidence * (turned.words.lower() != "on"))
    is_word = sum(map(str.isalpha, best.words)) > 1 and best.confidence > _CLEAR
    return replace(best, rect=rect) if is_word and best.confidence > level.confidence else level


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


def _merge_broken_lines(cores: Sequence[Rect]) -> list[Rect]:
    """The detector sometimes breaks a line in the middle of a word."""
    whole: list[Rect] = []
    for core in sorted(cores, key=lambda core: core.left):
        for at, other in enumerate(whole):
            height = min(core.height, other.height)
            level = min(core.bottom, other.bottom) - max(core.top, other.top) > height / 3
            if level and core.left - other.right < height / 3:
                whole[at] = Rect.around([other, core])
                break
        else:
            whole.append(core)
    return whole


def _fit_to_letters(pixels: Image, core: Rect, glyph: float) -> tuple[list[Rect], bool]:
    """The texts around a core, and whether their letters stand free of lines."""
    reach = max(min(core.height, core.width), glyph)
    view = core.grown(2 * reach, 0.8 * reach).clipped(pixels)
    strength = _strength(pixels, view, core.grown(0.3 * reach))
    ink = strength > _INKED
    labels, found = blobs(ink, min_area=_SPECK * glyph**2)
    bold = set(np.unique(labels[strength > _BOLD]).tolist())
    marks = [replace(b, rect=b.rect.moved(view.left, view.top)) for b in found if b.label in bold]
    shaped = [m.rect for m in marks if _could_be_letter(m, view, reach) and not _rings(m, marks)]
    letters = [rect for rect in shaped if _lies_on(rect, core, reach)]
    if not letters:
        return [core.grown(0.2 * reach)], False
    if len(rows := _rows(letters, glyph)) > 1:
        # Each letter of a word that runs up the page is wider than high, as a row is.
        is_turned = core.height > 2 * core.width and Rect.around(letters).width < 1.8 * glyph
        return [Rect.around(letters)] if is_turned else rows, True
    solid = [mark.rect for mark in marks if mark.rect in shaped and mark.area > mark.rect.area / 4]
    whole = _with_missed_letters(Rect.around(letters), solid)
    stands_free = whole.overlap(core) > core.area / 2
    rest = core.grown(-0.1 * reach, -0.15 * core.height)  # For letters that touch a line.
    if stands_free:
        rest = replace(rest, top=whole.top, bottom=whole.bottom)
    whole = Rect.around([whole, rest])
    return _runs(ink[whole.within(view).window], whole, _TEXT_GAP), stands_free


def _cut_at_wide_spaces(pixels: Image, line: Rect) -> list[Rect]:
    return _runs(_strength(pixels, line, line.grown(2)) > _INKED, line, _WIDE_SPACE)


def _could_be_letter(mark: Blob, view: Rect, reach: float) -> bool:
    """A mark that leaves the view is a line, or touches one. A big thin one is an outline."""
    rect = mark.rect
    small = max(rect.width, rect.height) < reach
    return rect.overlap(view.grown(-1)) == rect.area and (small or mark.area > 0.15 * rect.area)


def _rings(mark: Blob, marks: Sequence[Blob]) -> bool:
    """Whether this is an outline around letters. A character such as 回 is no wider than high."""
    inner = mark.rect.grown(-2)
    held = (other for other in marks if other.rect.overlap(inner) == other.rect.area)
    return mark.rect.width > 1.4 * mark.rect.height and any(
        other.rect.height > mark.rect.height / 4 and mark.area < mark.rect.area / 4
        for other in held
    )


def _lies_on(letter: Rect, core: Rect, reach: float) -> bool:
    if max(letter.width, letter.height) < reach:
        return letter.overlap(core.grown(0.3 * reach, 0.1 * reach)) > 0
    return letter.overlap(core.grown(0.3 * reach)) > letter.area / 2


def _rows(letters: Sequence[Rect], glyph: float) -> list[Rect]:
    """The rows of text among these letters, since the detector sometimes takes two as one."""
    rows: list[Rect] = []
    for letter in sorted(letters, key=lambda letter: letter.top):
        if rows and letter.top < rows[-1].bottom - 1:
            rows[-1] = Rect.around([rows[-1], letter])
        else:
            rows.append(letter)
    return [row for row in rows if row.height > 0.7 * glyph and row.width > 1.2 * row.height]


def _with_missed_letters(line: Rect, marks: Sequence[Rect]) -> Rect:
    """Take in, one after another, the letters that carry the line on at either end."""
    middle = line.centre[0]
    for mark in sorted(marks, key=lambda mark: abs(mark.centre[0] - middle)):
        in_row = (
            mark.top >= line.top - line.height / 2 and mark.bottom <= line.bottom + line.height / 2
        )
        if in_row and mark.overlap(line.grown(_LETTER_GAP * line.height + 1, -line.height / 3)):
            line = Rect.around([line, mark])
    return line


def _strength(pixels: Image, view: Rect, sample: Rect) -> Image:
    """The ink in `view`, from 0 for the paper in `sample` to about 1 for its letters."""
    colours = pixels[sample.window]
    paper = np.median(colours.reshape(-1, 3), axis=0)
    strongest = np.percentile(unlike(colours, paper), 98)
    return np.asarray(unlike(pixels[view.window], paper) / max(strongest, 1))


def _runs(ink: Mask, rect: Rect, gap: float) -> list[Rect]:
    """The pieces of a line between gaps of more than `gap` times its height."""
    inked = np.flatnonzero(ink.any(axis=0)) + max(rect.left, 0)
    runs = np.split(inked, np.flatnonzero(np.diff(inked) > gap * rect.height) + 1)
    return [Rect(int(run[0]), rect.top, int(run[-1]) + 1, rect.bottom) for run in runs if len(run)]


def _stray_words(page: Page, found: Sequence[Rect], unit: float) -> list[Rect]:
    """Clusters of small marks, of the size of a word, that no text that was found explains."""
    labels, marks = blobs(page.marks, min_area=4)
    small = np.zeros(labels.max() + 1, bool)
    small[
        [m.label for m in marks if m.rect.height < _STRAY_HEIGHTS[1] * unit > m.rect.width / 3]
    ] = True
    ink = small[labels]
    for rect in found:
        ink[rect.grown(0.2 * unit).window] = False
    gap = np.ones(
        (round(_STRAY_LETTER_GAP * unit / 2) | 1, round(_STRAY_LETTER_GAP * unit) | 1), np.uint8
    )
    words = [
        word.rect
        for word in blobs(cv2.morphologyEx(as_bytes(ink), cv2.MORPH_CLOSE, gap) > 0)[1]
        if _STRAY_HEIGHTS[0] * unit < word.rect.height < _STRAY_HEIGHTS[1] * unit
        and word.rect.width > _LEAST_STRAY_WIDTH * unit
        and _STRAY_INK_SHARES[0] < ink[word.rect.window].mean() < _STRAY_INK_SHARES[1]
        and not any(word.rect.overlap(rect.grown(0.2 * unit + 2)) for rect in found)
    ]
    return words if len(words) <= _MOST_STRAYS else []
