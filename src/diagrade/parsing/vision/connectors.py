"""Following the lines of a class or ER diagram from box to box.

Arrowheads can't guide this as they do in a flowchart, since either end may have any mark or none.
So each line is followed from its middle outward, as straight as it goes, until a box lies ahead.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from diagrade.images.raster import Image, Points, unit_vector
from diagrade.parsing.vision.wires import Network, Wire, all_wires

MARK = 3.5
"""In letter heights: how far from its box a line's mark may reach."""
_LOOK = 2.0
"""In letter heights: the stretch of a line that gives its direction."""
_STRAIGHT = 0.8
_TAKEN = 0.04
"""At a shallow crossing both ways on are straight. One that another line took counts for less."""
_MOST_WAYS = 40
_SQUARE = np.array([(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)])


@dataclass(frozen=True, eq=False)
class Dock:
    """Where a line meets a box."""

    box: int
    place: Points
    outward: Points


@dataclass(frozen=True, eq=False)
class Connector:
    points: Points
    ends: tuple[Dock | None, Dock | None]
    """None where it stops short of any box, or runs into another line."""

    def ending_at(self, dock: Dock) -> "Connector":
        return self if self.ends[1] is dock else Connector(self.points[::-1], self.ends[::-1])


def find_connectors(network: Network, owner: Image, gaps: Image, glyph: float) -> list[Connector]:
    """`owner` has each pixel's box or -1, and `gaps` its distance from a box."""
    follower = _Follower(network, owner, glyph)
    connectors = []
    for wire in sorted(all_wires(network), key=len, reverse=True):
        if wire in follower.taken or len(wire) < 0.5 * glyph:
            continue
        own = {wire}
        points, last = follower.onward(wire.points, own)
        points, first = follower.onward(points[::-1], own)
        fresh = [part.points for part in own - follower.taken]
        clear = sum(int((gaps[p[:, 1], p[:, 0]] > MARK * glyph).sum()) for p in fresh)
        # Prongs and barbs stay near their box, but so does a line between two close boxes.
        spans = first and last and first.box != last.box and not _repeats(connectors, points, glyph)
        if clear > 2 * glyph or spans:
            follower.taken |= own
            connectors.append(Connector(points[::-1], (first, last)))
    return connectors


def _repeats(connectors: Sequence[Connector], points: Points, glyph: float) -> bool:
    """Whether these points only lead from a prong of a known line's mark along that line."""
    middle = points[len(points) // 2]
    return any(np.abs(c.points - middle).max(axis=1).min() < 0.8 * glyph for c in connectors)


class _Follower:
    def __init__(self, network: Network, owner: Image, glyph: float) -> None:
        self.network, self.owner, self.glyph = network, owner, glyph
        self.taken: set[Wire] = set()

    def onward(self, points: Points, own: set[Wire]) -> tuple[Points, Dock | None]:
        """The points with all that carries them on, whose wires are added to `own`."""
        while True:
            behind = points[-min(round(_LOOK * self.glyph), len(points))]
            near = points[-1 - min(round(0.4 * self.glyph), len(points) // 3)]
            heading = unit_vector(near - behind)
            scored = [
                (self._straightness(heading, near, wires, way), wires)
                for wires, way in self._ways(points[-1:], [], own)
            ]
            score, wires = max(scored, key=lambda found: found[0], default=(0, []))
            # A line may turn sharply just before its mark.
            turns = [way for way in _SQUARE if not scored and way @ heading > 0.2]
            docks = (self._dock(near, way, MARK if scored else 2.2) for way in [heading, *turns])
            if dock := next(filter(None, docks), None):
                steps = round(float(np.hypot(*(dock.place - near)))) + 1
                return np.vstack([points, np.linspace(near, dock.place, steps).astype(int)]), dock
            if score < _STRAIGHT:
                return points, None
            own.add(wires[0])
            points = np.vstack([points, wires[0].leaving(tuple(points[-1])).points[1:]])

    def _ways(
        self, points: Points, wires: list[Wire], own: set[Wire]
    ) -> Iterator[tuple[list[Wire], Points]]:
        """Each way on from the last point, for as far as it takes to tell its direction."""
        ways = [(wires, points)]
        for _ in range(_MOST_WAYS):
            if not ways:
                return
            wires, points = ways.pop(0)
            joint = int(points[-1, 0]), int(points[-1, 1])
            free = [w for w in self.network[joint] if w not in own and w not in wires]
            if wires and (len(points) > _LOOK * self.glyph or not free):
                yield wires, points
            else:
                ways += [([*wires, w], np.vstack([points, w.leaving(joint).points])) for w in free]

    def _straightness(self, heading: Points, near: Points, wires: list[Wire], way: Points) -> float:
        far = way[min(round(_LOOK * self.glyph), len(way) - 1)]
        start = way[min(round(0.4 * self.glyph), len(way) // 3)]
        cosine = min(heading @ unit_vector(far - start), heading @ unit_vector(far - near))
        is_stub = len(way) < _LOOK * self.glyph
        return float(cosine) - _TAKEN * (wires[-1] in self.taken) - 0.1 * is_stub

    def _dock(self, start: Points, heading: Points, reach: float) -> Dock | None:
        ray = start + np.outer(np.arange(reach * self.glyph), heading)
        xs, ys = np.clip(np.rint(ray), 0, np.array(self.owner.shape[::-1]) - 1).astype(int).T
        if not (hits := self.owner[ys, xs] >= 0).any():
            return None
        at = hits.argmax()
        return Dock(int(self.owner[ys[at], xs[at]]), ray[at], -heading)
