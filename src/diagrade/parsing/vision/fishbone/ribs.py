"""The tree of lines that grows from the bones: ribs, and smaller ribs on those."""

import heapq
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from diagrade.images.raster import Points
from diagrade.parsing.vision.fishbone.segments import Segment

_SHORTEST_RIB = 0.6
_OVERHANG = 0.6
_TOUCH = 1.0
_FARTHEST = 12.0
"""These four are in text heights."""
_BACKWARD = 4
"""A gap counts this many times for a rib that points away from the effect."""
_DEPTH_COST = 0.25


@dataclass(frozen=True, eq=False)
class Rib:
    """A line of the tree, a bone included. Its tip is on its parent."""

    line: Segment
    parent: "Rib | None" = None
    gap: float = 0
    """How far short of its parent it stops, in text heights."""

    @property
    def depth(self) -> int:
        return self.parent.depth + 1 if self.parent else 0

    @property
    def touches(self) -> bool:
        return self.gap < _TOUCH


def grow_ribs(
    bones: Sequence[Rib], segments: Sequence[Segment], forward: Points, unit: float
) -> list[Rib]:
    """Join each segment to the line that it comes nearest to, working outward from the bones."""
    order = itertools.count()
    queue: list[tuple[float, int, Segment, list[Rib]]] = []
    free = set(segments)

    def offer(parent: Rib) -> None:
        for segment in (segment for segment in segments if segment in free):
            if ribs := list(_hung(segment, parent, forward, unit)):
                cost = ribs[0].gap + _DEPTH_COST * parent.depth
                heapq.heappush(queue, (cost, next(order), segment, ribs))

    for bone in bones:
        offer(bone)
    grown: list[Rib] = []
    while queue:
        *_, segment, ribs = heapq.heappop(queue)
        if segment in free:
            free.remove(segment)
            grown += ribs
            for rib in ribs:
                offer(rib)
    return grown


def _hung(segment: Segment, parent: Rib, forward: Points, unit: float) -> Iterator[Rib]:
    """The rib that a segment makes on a parent, or the two if it crosses it."""
    foot = segment.meeting(parent.line)
    if foot is None or parent.line.beyond(foot) > _OVERHANG * unit:
        return
    gap = segment.beyond(foot) / unit
    lines = sorted((Segment(e, foot) for e in (segment.tail, segment.tip)), key=lambda s: -s.length)
    if gap > _TOUCH and not (segment.is_level and parent.parent is None):
        return
    if gap > _TOUCH and np.dot(lines[0].way, forward) < 0:
        gap *= _BACKWARD
    for line in lines[: 1 if gap else 2]:
        if gap < _FARTHEST and line.length > _SHORTEST_RIB * unit:
            yield Rib(line, parent, gap)
