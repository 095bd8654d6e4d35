"""Settling which shapes are nodes and which are frames around nodes, and each frame's title."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from diagrade.diagram.graph import Group, Node
from diagrade.diagram.groups import filled_by_place
from diagrade.images.raster import Image, Rect, blobs
from diagrade.parsing.vision import ocr
from diagrade.parsing.vision.captions import paragraphs
from diagrade.parsing.vision.frames import HEADER, find_frames, holds, is_flush
from diagrade.parsing.vision.icons import find_icons
from diagrade.parsing.vision.page import Page
from diagrade.parsing.vision.patches import Figure
from diagrade.parsing.vision.text import Text

_FROM_SIDE = 1.8
"""In text heights: how far a title may be from its frame's top or bottom."""
_CLEAR = 0.85


@dataclass(frozen=True)
class Frame:
    rect: Rect
    title: Text | None


def with_frames(
    page: Page, steps: Image, figures: list[Figure], loose: list[Text], unit: float
) -> tuple[list[Figure], list[Text], list[Frame]]:
    """The nodes with icons and without title bars, the text that is left, and the frames."""
    icons = find_icons(page, steps, figures, loose, unit)
    for figure in list(figures):
        inner = [icon for icon in icons if figure.rect.overlap(icon.rect) > icon.rect.area / 2]
        if any(holds(icon.rect, figure.rect) for icon in icons):
            figures = [f for f in figures if f is not figure]  # A patch of the icon.
        elif len(inner) == 1 and holds(figure.rect, inner[0].rect):
            icons.remove(inner[0])  # A box with one icon in it is the node.
        elif inner:
            figures, loose = [f for f in figures if f is not figure], [*loose, *figure.lines]
    loose = [t for t in loose if not any(i.holds(t) or t in i.lines for i in icons)]
    figures = [*figures, *icons]
    hiding = [*(text.rect for text in loose), *(icon.rect for icon in icons)]
    hiding += [line.rect for figure in figures for line in figure.lines]
    # The space between a lane's side and some edges passes for a node if a label is in it.
    doubtful = [f for f in figures if f not in icons and _is_mostly_empty(f)]
    rects = find_frames(steps, [f.rect for f in figures if f not in doubtful], hiding, unit)
    if not rects:
        return figures, loose, []

    for figure in list(figures):
        grown = figure.rect.grown(0.4 * unit)
        at_side = figure in doubtful and any(0 < r.overlap(grown) < grown.area for r in rects)
        if at_side or any(is_flush(figure.rect, rect, unit) for rect in rects):
            figures, loose = [f for f in figures if f is not figure], [*loose, *figure.lines]
    texts = paragraphs(loose, np.zeros((1, 1), bool))
    badges = {icon.text: icon for icon in icons if any(_straddles(icon, r) for r in rects)}
    costs = [
        (cost, at, text)
        for at, rect in enumerate(rects)
        for text, cost in (
            *((text, _title_cost(rect, text.rect, unit)) for text in texts),
            *((text, 0.5) for text, icon in badges.items() if _straddles(icon, rect)),
        )
        if cost < _FROM_SIDE + 1
    ]
    titles = {at: text for at, r in enumerate(rects) if (text := _upright_title(page, r, unit))}
    for _, at, text in sorted(costs, key=lambda found: found[:2]):
        if at not in titles and text not in titles.values():
            titles[at] = text
    taken = [title.rect for title in titles.values()]
    figures = [figure for figure in figures if not any(map(figure.text.rect.overlap, taken))]
    frames = []
    for at, rect in enumerate(rects):
        inner = [figure for figure in figures if holds(rect, figure.rect)]
        if at in titles or len(inner) > 1:
            frames.append(Frame(rect, titles.get(at)))
        elif inner and inner[0] in icons:
            figures[figures.index(inner[0])] = Figure.of_text(inner[0].text, rect)
    return figures, [text for text in loose if not any(map(text.rect.overlap, taken))], frames


def _is_mostly_empty(figure: Figure) -> bool:
    text = figure.text.rect
    off_centre = np.abs(text.centre - figure.rect.centre) / (figure.rect.width, figure.rect.height)
    return bool(figure.rect.area > 8 * text.area and off_centre.max() > 0.12)


def _straddles(icon: Figure, frame: Rect) -> bool:
    return 0.04 < frame.overlap(icon.rect) / icon.rect.area < 0.7


def _title_cost(frame: Rect, text: Rect, unit: float) -> float:
    """A title is next to the top, or else the bottom, and is centred or in a corner."""
    aside = min(
        abs(text.centre[0] - frame.centre[0]) - 0.08 * frame.width,
        abs(text.left - frame.left) - 2.5 * unit,
        abs(text.right - frame.right) - unit,
    )
    gaps = (
        (max(text.top - frame.top, frame.top - text.bottom, 0), 0 if holds(frame, text) else 0.4),
        (max(text.top - frame.bottom, frame.bottom - text.bottom, 0), 0.8),
    )
    near = [gap / unit + cost for gap, cost in gaps if gap < _FROM_SIDE * unit]
    return min(near, default=np.inf) if aside < 0 else np.inf


def _upright_title(page: Page, frame: Rect, unit: float) -> Text | None:
    """A lane's title reads upward along its left side, where the detector doesn't look."""
    strip = Rect.sized(frame.left, frame.top, round(HEADER * unit), frame.height).grown(-4)
    letters = [
        mark.rect.moved(strip.left, strip.top)
        for mark in blobs(page.marks[strip.window], min_area=4)[1]
        if 0.3 * unit < mark.rect.width < 1.5 * unit and mark.rect.height < 4 * unit
        if mark.rect.left < 1.5 * unit
    ]
    if len(letters) < 2 or not (rect := Rect.around(letters)).width < 1.8 * unit < rect.height:
        return None
    reading = ocr.read_line(np.rot90(page.pixels[rect.grown(3, 0.3 * unit).window], -1).copy())
    is_clear = sum(map(str.isalpha, reading.characters)) > 1 and reading.chances.mean() > _CLEAR
    return Text(ocr.respelled(reading.characters.strip()), rect, 1.0) if is_clear else None


def groups_of(frames: Sequence[Frame], page: Page, nodes: Sequence[Node]) -> tuple[Group, ...]:
    """A frame without a title, around everything, is only the picture's border."""
    groups = filled_by_place(
        [
            Group(
                f"g{at}",
                frame.title.words if frame.title else "",
                (),
                page.box_in_picture(frame.rect),
            )
            for at, frame in enumerate(frames)
        ],
        nodes,
    )
    inner = {member for group in groups for member in group.members}
    outer = [group for group in groups if group.id not in inner]
    if len(outer) == 1 and not outer[0].label and all(node.id in inner for node in nodes):
        return tuple(group for group in groups if group is not outer[0])
    return groups
