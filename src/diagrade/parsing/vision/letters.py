"""Fitting a rectangle to the letters of a line, of which the detector marks only the core."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from diagrade.images.raster import Blob, Image, Mask, Rect, blobs, unlike

_SPECK = 0.025
_INKED = 0.45
_BOLD = 0.65
"""A mark that is nowhere this strong is a scrap of a pale outline."""
_TEXT_GAP = 1.1
"""A gap of more line heights than this separates two texts, such as a "Yes" and a "No"."""
_WIDE_SPACE = 0.5
_LETTER_GAP = 0.25


def mended(cores: Sequence[Rect]) -> list[Rect]:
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


def fitted(pixels: Image, core: Rect, glyph: float) -> tuple[list[Rect], bool]:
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
        return rows, True
    solid = [mark.rect for mark in marks if mark.rect in shaped and mark.area > mark.rect.area / 4]
    whole = _with_missed_letters(Rect.around(letters), solid)
    stands_free = whole.overlap(core) > core.area / 2
    rest = core.grown(-0.1 * reach, -0.15 * core.height)  # For letters that touch a line.
    if stands_free:
        rest = replace(rest, top=whole.top, bottom=whole.bottom)
    whole = Rect.around([whole, rest])
    return _runs(ink[whole.within(view).window], whole, _TEXT_GAP), stands_free


def cut_at_wide_spaces(pixels: Image, line: Rect) -> list[Rect]:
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
