"""The boxes of class and ER diagrams, and the members that their compartments list.

A box is a header with any rows of cells stacked under it. The cells are found before any OCR, and
each is read by itself, so that no row of a dense table is skipped or run into its neighbour.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from diagrade.diagram.graph import Member
from diagrade.images.raster import Image, Mask, Rect, blobs, unlike
from diagrade.parsing.vision import ocr
from diagrade.parsing.vision.page import FAINT_STEP, Page, filled
from diagrade.parsing.vision.text import Text, joined

_RECTANGULAR = 0.96
_UNDENTED = 0.8
"""A cell's convex hull fills this much of its bounding box, and it fills this much of that."""
_WALL = 0.7
_FLUSH = 0.35
"""In letter heights: the thickest wall between cells, and how far their sides may be apart."""
_CONTRAST = 60
_TINT = 10
_LEAST_CONFIDENCE = 0.8

_KEYS = re.compile(r"(?:(?:PK|FK|UK|AK|UQ|NN|PF)\d?[ ,/]*)+")
_TYPE = re.compile(
    r"(?:(?:big|small|tiny|medium|long|u)?(?:int(?:eger)?|serial|text|blob)\d*|n?(?:var)?char2?"
    r"|str(?:ing)?|bool(?:ean)?|bit|byte|short|long|float\d*|double|real|decimal|numeric|number"
    r"|money|date(?:time2?)?|time(?:stamp(?:tz)?)?|uuid|uniqueidentifier|jsonb?|enum|void"
    r"|(?:var)?binary) ?(?:\(.*\)|\[\])?|\S+ ?<.*>|\S+\[\]",
    re.IGNORECASE,
)
_CAPITAL_I = re.compile(
    r"(?<=[a-z])l(?=Ds?\b|n(?:fo|dex|put|t|v|st))|(?<=[b-gkmnpstxy])(?<!ie)(?<!he)l(?=ds?\b)"
    r"|(?<=er)l(?=ds?\b)"
)
"""Many fonts draw I like l, and names in camel case have it in the middle: userID, orderInfo."""
_STEREOTYPE = re.compile(r"(?:«|<<).*?(?:»|>>)|^[«<].*[»>]$")


@dataclass(frozen=True)
class Cell:
    rect: Rect
    lines: tuple[Rect, ...]
    """Its rows of text."""


@dataclass(frozen=True)
class Stack:
    """A box: its header's cell, and each row of cells under that."""

    rect: Rect
    """With its outline."""
    header: Cell
    rows: tuple[tuple[Cell, ...], ...]

    @property
    def is_divided(self) -> bool:
        """One blank strip under a box is a shadow or a double outline. An empty class has two."""
        return len(self.rows) > 1 or any(cell.lines for row in self.rows for cell in row)


def find_stacks(page: Page, steps: Image) -> list[Stack]:
    """The rectangular boxes with text at their top and no other box in them."""
    cells = _cells(page, steps)
    stacks: list[Stack] = []
    taken: set[Cell] = set()
    for header in sorted(cells, key=lambda cell: cell.rect.top):
        if header in taken or not header.lines:
            continue
        rows = tuple(_rows_under(header.rect, cells, page.glyph))
        own = [header, *(cell for row in rows for cell in row)]
        rect = Rect.around(cell.rect for cell in own)
        if _is_tinted(page, header.rect) or _open_corners(page, rect) < 2:
            taken.update(own)
            stacks.append(Stack(_with_outline(page.marks, rect, page.glyph), header, rows))
    # The space that a line encloses against some boxes reaches into their outlines.
    return [
        stack
        for stack in stacks
        if not any(s.rect.area < stack.rect.area and s.rect.overlap(stack.rect) for s in stacks)
        or stack.rows
        or _is_tinted(page, stack.header.rect)
    ]


def _cells(page: Page, steps: Image) -> list[Cell]:
    labels, patches = blobs(steps <= 2 * FAINT_STEP, page.glyph**2 / 2, connectivity=4)
    rects = []
    for patch in patches:
        rect = patch.rect
        if min(rect.width, 4 * rect.height) < page.glyph or rect.area > steps.size / 2:
            continue
        inside, outline = filled(labels[rect.window] == patch.label)
        hull = cv2.contourArea(cv2.convexHull(outline))
        if hull > _RECTANGULAR * (rect.width - 1) * (rect.height - 1):
            rects += [rect] if inside.sum() > _UNDENTED * hull else []
    large = [rect for rect in rects if rect.width > 3 * page.glyph]
    return [
        Cell(rect, _lines_in(page, rect))
        for rect in rects
        if not any(other != rect and other.overlap(rect) == other.area for other in large)
    ]


def _ink_in(page: Page, rect: Rect) -> Mask:
    pixels = page.pixels[rect.window]
    return np.asarray(unlike(pixels, np.median(pixels[::2, ::2], axis=(0, 1))) > _CONTRAST)


def _lines_in(page: Page, cell: Rect) -> tuple[Rect, ...]:
    """A cell's text is level, so its rows of pixels part it into lines."""
    _, marks = blobs(_ink_in(page, cell), min_area=2)
    inner = Rect(0, 0, cell.width, cell.height).grown(-1)
    # What touches a wall is an arrowhead that pokes in, unless it is a letter of tight text.
    letters = [
        mark.rect
        for mark in marks
        if mark.rect.overlap(inner.grown(1, 0)) == mark.rect.area
        and mark.rect.height < 3 * page.glyph
    ]
    lines: list[Rect] = []
    for letter in sorted(letters, key=lambda letter: letter.top):
        flat = letter.height < 0.3 * page.glyph  # An underscore hangs below its line.
        if lines and letter.top < lines[-1].bottom + (0.4 * page.glyph if flat else 0):
            lines[-1] = Rect.around([lines[-1], letter])
        elif lines and lines[-1].height < 0.3 * page.glyph > letter.top - lines[-1].bottom:
            lines[-1] = Rect.around([lines[-1], letter])  # The dot of an i stands above it.
        else:
            lines.append(letter)
    tall = (line for line in lines if line.height > 0.4 * page.glyph)
    return tuple(line.moved(cell.left, cell.top) for line in tall)


def _rows_under(above: Rect, cells: Sequence[Cell], glyph: float) -> Iterator[tuple[Cell, ...]]:
    """Each row of cells that fills the header's width."""
    span = above.grown(_FLUSH * glyph)
    near = [cell for cell in cells if span.left <= cell.rect.left and cell.rect.right <= span.right]
    while True:
        row = [cell for cell in near if 0 <= cell.rect.top - above.bottom < _WALL * glyph]
        width = sum(cell.rect.width + _WALL * glyph for cell in row)
        if width < above.width:
            return
        yield tuple(sorted(row, key=lambda cell: cell.rect.left))
        above = Rect(above.left, above.top, above.right, max(cell.rect.bottom for cell in row))


def _is_tinted(page: Page, rect: Rect) -> bool:
    fill = np.median(page.pixels[rect.window][::3, ::3], axis=(0, 1))
    return bool(np.abs(fill - page.pixels[0, 0]).max() > _TINT)


def _open_corners(page: Page, rect: Rect) -> int:
    """At how many corners a side carries on, as it does where lines merely enclose a label."""
    reach, wall = round(page.glyph), round(_WALL * page.glyph / 2)
    count = 0
    for x, left in ((rect.left - wall, rect.left - reach), (rect.right, rect.right)):
        for y, top in ((rect.top - wall, rect.top - reach), (rect.bottom, rect.bottom)):
            across = page.marks[Rect.sized(left, y, reach, wall).window].any(axis=0)
            down = page.marks[Rect.sized(x, top, wall, reach).window].any(axis=1)
            count += max(across.sum(), down.sum()) > 0.8 * reach
    return count


def _with_outline(marks: Mask, rect: Rect, glyph: float) -> Rect:
    """Each side is moved out past its wall, and past any shadow."""

    def depth(strip: Mask) -> int:
        return int(np.flatnonzero(strip.mean(axis=1) > 0.7).max(initial=0)) + 2

    reach = round(_WALL * glyph)
    left, top, right, bottom = rect.left, rect.top, rect.right, rect.bottom
    return Rect(
        left - depth(marks[Rect(left - reach, top, left, bottom).window].T[::-1]),
        top - depth(marks[Rect(left, top - reach, right, top).window][::-1]),
        right + depth(marks[Rect(right, top, right + reach, bottom).window].T),
        bottom + depth(marks[Rect(left, bottom, right, bottom + reach).window]),
    )


def read_name(page: Page, stack: Stack) -> Text:
    """The header's text, without a stereotype such as «interface»."""
    lines = [_read(page, stack.header, line) for line in stack.header.lines]
    named = [Text(_STEREOTYPE.sub("", t.words).strip(), t.rect, t.confidence) for t in lines]
    return joined([line for line in named if line.words] or lines)


def read_members(page: Page, stack: Stack) -> tuple[Member, ...] | None:
    """None for a box without compartments, or with a row that can't be found or read."""
    if _carries_on(page, stack.rect):
        return None
    rows = [texts for cells in stack.rows for texts in _level_texts(page, cells)]
    texts = [text for row in rows for text in row if text]
    if not stack.rows or any(text.confidence < _LEAST_CONFIDENCE for text in texts):
        return None
    members = members_of([[text.words if text else "" for text in row] for row in rows])
    return members if all(member.name for member in members) else None


def _carries_on(page: Page, box: Rect) -> bool:
    """Whether both sides run on below it. Text that touches a wall breaks up its row's cell."""
    wall, reach = round(_WALL * page.glyph), round(page.glyph)
    sides = (Rect.sized(x, box.bottom, wall, reach) for x in (box.left, box.right - wall))
    return all(page.marks[side.window].any(axis=1).mean() > 0.8 for side in sides)


def _level_texts(page: Page, cells: Sequence[Cell]) -> Iterator[list[Text | None]]:
    """Each line of a row of cells, with a text or None for each cell."""
    for line in max((cell.lines for cell in cells), key=len):
        band = Rect(0, line.top, page.pixels.shape[1], line.bottom)
        yield [
            next((_read(page, cell, own) for own in cell.lines if own.overlap(band)), None)
            for cell in cells
        ]


def _read(page: Page, cell: Cell, line: Rect) -> Text:
    margin = max(0.2 * line.height, (1.7 * page.glyph - line.height) / 2)
    view = line.grown(0.5 * page.glyph, margin)
    # The margin is painted, since the cell's walls and its other lines would be read too.
    fill = np.median(page.pixels[cell.rect.window][::2, ::2], axis=(0, 1))
    crop = np.full((view.height, view.width, 3), fill, np.uint8)
    crop[line.grown(1).within(view).window] = page.pixels[line.grown(1).window]
    reading = ocr.read_line(crop)
    words = _CAPITAL_I.sub("I", ocr.respelled(reading.characters.strip()))
    return Text(words, line, float(reading.chances.mean()) if words else 0.0)


def members_of(rows: Sequence[Sequence[str]]) -> tuple[Member, ...]:
    """From each row's cells. The names are in the column with the fewest keys and types."""

    def other_things(column: int, width: int) -> int:
        texts = [row[column] for row in rows if len(row) == width]
        return sum(not t or bool(_KEYS.fullmatch(t) or _TYPE.fullmatch(t)) for t in texts)

    members = []
    for row in rows:
        text = " ".join(filter(None, row))
        if len(row) == 1:
            members.append(_member(text))
        else:
            _, column = min((other_things(at, len(row)), at) for at in range(len(row)))
            members.append(Member(_member(row[column]).name, text))
    return tuple(members)


def _member(text: str) -> Member:
    """From `- name: Type`, `Type name`, `name TYPE` or `+ name(argument): Type`."""
    bare = re.sub(r"^\W+", "", _STEREOTYPE.sub("", text))
    name = re.split(r"[(:=]", bare)[0]
    after = bare[len(name) :]
    words = [word for word in name.split() if not _KEYS.fullmatch(word)] or name.split()
    is_sized_type = len(words) > 1 and re.match(r"\(\d", after)
    if len(words) > 1 and ":" not in after:
        if _TYPE.fullmatch(words[0]):
            words = words[1:]
        elif is_sized_type or (not after and _TYPE.fullmatch(words[-1])):
            words = words[:-1]
    elif sized := re.fullmatch(r"\([\d, ]+\) *(\w+).*", after):
        return Member(sized[1], text)
    is_method = after.startswith("(") and not is_sized_type
    return Member(" ".join(words), text, "method" if is_method else "attribute")
