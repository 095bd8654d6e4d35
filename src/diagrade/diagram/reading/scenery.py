"""Telling the figures that may be nodes from lanes, panels, titles and notes."""

import statistics
from collections.abc import Collection, Mapping
from dataclasses import replace

from diagrade.diagram.geometry import centre, distance_to_box
from diagrade.diagram.reading import looks
from diagrade.diagram.reading.nearby import Nearby, encloses
from diagrade.diagram.reading.sheet import Figure, line_of

_NOTES = ("note", "note2", "callout", "annotation", "annotation_1", "annotation_2", "curlyBracket")
_TITLE_FONT = 1.3
_BANNER = 8
"""A banner is at least this many times as long as it is wide."""


def with_frames(figures: Mapping[str, Figure], attached: Collection[str]) -> dict[str, Figure]:
    """The figures, where each plain shape that is drawn behind others is a frame."""
    shapes = [f for f in figures.values() if f.kind == "shape" and not line_of(f)]
    free = Nearby((figure, figure.box) for figure in shapes if figure.id not in attached)
    held: dict[str, list[Figure]] = {}
    for inner in figures.values():
        if inner.id in attached or inner.label:
            for outer in free.around(centre(inner.box)):
                if encloses(outer.box, inner.box):
                    held.setdefault(outer.id, []).append(inner)
    frames = {outer for outer, inside in held.items() if _are_separate(inside, attached)}
    return {
        key: replace(figure, kind="frame") if key in frames else figure
        for key, figure in figures.items()
    }


def lone_nodes(figures: Mapping[str, Figure], linked: Collection[str]) -> set[str]:
    """The labelled shapes that no line meets, and that are nodes all the same."""
    lone = [f for f in figures.values() if f.kind == "shape" and f.label and f.id not in linked]
    nodes = [figures[key] for key in linked]
    if not nodes:
        return {figure.id for figure in lone}
    font = statistics.median(looks.font_size(node.cell) for node in nodes)
    top = min(node.box[1] for node in nodes)
    frames = Nearby((f, f.box) for f in figures.values() if f.kind == "frame")
    return {
        figure.id
        for figure in lone
        if not looks.is_a(figure.cell, *_NOTES)
        and not (centre(figure.box)[1] < top and looks.font_size(figure.cell) >= _TITLE_FONT * font)
        and not _is_heading(figure, frames)
    }


def _are_separate(inside: list[Figure], attached: Collection[str]) -> bool:
    """Whether these are a diagram's parts, not the name and the picture on one card."""
    named = sum(figure.kind == "shape" and bool(figure.label) for figure in inside)
    ends = [figure for figure in inside if figure.id in attached]
    return named > 1 or len(ends) > 1 or any(figure.kind == "shape" for figure in ends)


def _is_heading(figure: Figure, frames: Nearby[Figure]) -> bool:
    """Whether it is a banner, or the head of a lane that is drawn with plain rectangles."""
    short, long = sorted(figure.box[2:])
    if figure.cell.style.get("horizontal") == "0" or 0 < short * _BANNER <= long:
        return True
    return any(
        distance_to_box(frame.box, centre(figure.box)) > 0
        or any(abs(frame.box[side] - figure.box[side]) <= 2 for side in (2, 3))
        for frame in frames.around(figure.box, 2)
        if not looks.is_a(frame.cell, "group")
    )
