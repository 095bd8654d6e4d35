"""Fishbones. Their lines end on other lines, not on nodes, and most of their text has no box."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from diagrade.images.raster import Rect
from diagrade.parsing.vision.covers import stand_in, under
from diagrade.parsing.vision.fishbone.frame import Frame, find_frames
from diagrade.parsing.vision.fishbone.naming import head_cost, name_lines, rib_cost, sideways_gap
from diagrade.parsing.vision.fishbone.ribs import Rib, grow_ribs
from diagrade.parsing.vision.fishbone.segments import Segment, find_segments
from diagrade.parsing.vision.strokes import Strokes
from diagrade.parsing.vision.text import Text

_GUESSED = 0.6
_RUNNER_UP = 0.3
_FARTHEST_UNRIBBED = 12
_LEAST_EXPLAINED_SHARE = 0.6
_LEAST_WORDED_SHARE = 0.6
_LEAST_BARE_SHARE = 0.25
_BEYOND_DOUBT = 0.85


@dataclass(frozen=True)
class Cause:
    text: Text
    leads_to: Text
    confidence: float = 1.0


@dataclass(frozen=True)
class Fishbone:
    effect: Text
    causes: list[Cause]
    doubts: list[Cause]
    """Other things that a cause may lead to."""


def read_fishbone(
    strokes: Strokes, boxed: Sequence[Text], bare: Sequence[Text], unit: float
) -> Fishbone | None:
    """None unless a spine with bones accounts for most of the text."""
    texts = [*boxed, *bare]
    for frame in find_frames(find_segments(strokes.ink, unit), strokes.covers, unit):
        inner = frame.spine.at(np.arange(unit, frame.spine.length - unit, unit / 2))
        if any(not text.rect.distance(inner).all() for text in boxed):
            continue  # This is a row of nodes, each joined to the next.
        fishbone = _read_frame(frame, texts, strokes.covers, unit)
        if fishbone and _is_convincing(fishbone, boxed, bare):
            return fishbone
    return None


def _read_frame(
    frame: Frame, texts: Sequence[Text], covers: Sequence[Rect], unit: float
) -> Fishbone | None:
    ends = [Rib(frame.spine.reversed()), Rib(frame.spine)]
    at_ends = name_lines(ends, texts, partial(head_cost, unit=unit))
    hidden = _stand_ins([end for end in ends[:1] if end not in at_ends], covers, unit)
    effect = at_ends.get(ends[0]) or hidden.get(ends[0]) or at_ends.get(ends[1])
    others = [text for text in texts if text is not effect]
    unnamed = [Rib(bone) for bone in frame.bones]
    heads = name_lines(unnamed, others, partial(head_cost, unit=unit))
    heads |= _stand_ins([bone for bone in unnamed if bone not in heads], covers, unit)
    if effect is None or len(heads) < 2:
        return None
    names = {_reaching(bone, head): head for bone, head in heads.items()}
    bones = list(names) + [Rib(b) for b in frame.bones if all(b is not h.line for h in heads)]
    ribs = grow_ribs(bones, frame.rest, frame.spine.way, unit)
    others = [text for text in others if text not in names.values()]
    names |= name_lines(ribs, others, partial(rib_cost, unit=unit))
    long = [rib for rib in ribs if rib not in names and rib.line.length > unit and rib.touches]
    names |= _stand_ins(long, covers, unit)

    causes, doubts = [], []
    for rib, text in names.items():
        above = [names[line] for line in _ancestors(rib) if line in names] + [effect]
        sure = rib.touches and (rib.parent is None or rib.parent in names)
        causes.append(Cause(text, above[0], 1.0 if sure else _GUESSED))
    for text in (text for text in others if text not in names.values()):
        gaps = {bone: sideways_gap(bone.line, text.rect, unit) for bone in bones if bone in names}
        near = sorted((b for b in gaps if gaps[b] < _FARTHEST_UNRIBBED), key=gaps.__getitem__)
        causes += [Cause(text, names[bone], _GUESSED) for bone in near[:1]]
        doubts += [Cause(text, names[bone], _RUNNER_UP) for bone in near[1:2]]
    return Fishbone(effect, causes, doubts)


def _stand_ins(lines: Sequence[Rib], covers: Sequence[Rect], unit: float) -> dict[Rib, Text]:
    """A name for each line that ends at a cover. Each has a place of its own, to tell it apart."""
    return {
        rib: stand_in(Rect.sized(rib.line.tail[0], rib.line.tail[1], 0, 0).grown(unit / 2))
        for rib in lines
        if under(covers, rib.line.tail[None], margin=unit).any()
    }


def _reaching(bone: Rib, head: Text) -> Rib:
    """The bone carried on to its name, since ribs may join it where it is hidden."""
    short = float(head.rect.distance(bone.line.tail))
    return Rib(Segment(bone.line.at(-short), bone.line.tip))


def _ancestors(rib: Rib) -> Iterator[Rib]:
    while rib.parent:
        rib = rib.parent
        yield rib


def _is_convincing(fishbone: Fishbone, boxed: Sequence[Text], bare: Sequence[Text]) -> bool:
    count = len(boxed) + len(bare)
    if len(bare) < _LEAST_BARE_SHARE * count:  # It looks like a flowchart or a hierarchy.
        sure = [cause for cause in fishbone.causes if cause.confidence > _GUESSED]
        return len(sure) + 1 >= max(_BEYOND_DOUBT * count, 4)
    # A line chart has slanting lines on a level axis too, but its text is mostly numbers.
    named = [fishbone.effect, *(cause.text for cause in fishbone.causes)]
    worded = sum(any(map(str.isalpha, text.words)) for text in named)
    return len(named) >= _LEAST_EXPLAINED_SHARE * count and worded >= _LEAST_WORDED_SHARE * len(
        named
    )
