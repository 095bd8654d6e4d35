"""Following the lines of a class or ER diagram from box to box.

Arrowheads can't guide this as they do in a flowchart, since either end may have any mark or none.
So each line is followed from its middle outward, as straight as it goes, until a box lies ahead.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

import networkx as nx
import numpy as np

from diagrade.diagram.graph import CARDINALITIES, End
from diagrade.images.raster import Image, Mask, Points, Rect, blobs, unit_vector
from diagrade.parsing.vision.bridges import bridged
from diagrade.parsing.vision.nearby import PointIndex
from diagrade.parsing.vision.strokes import Strokes, with_dots_joined
from diagrade.parsing.vision.wires import Network, Wire, all_wires, find_wires

MARK = 3.5
"""In letter heights: how far from its box a line's mark may reach."""
_LOOK = 2.0
"""In letter heights: the stretch of a line that gives its direction."""
_STRAIGHT = 0.8
_TAKEN = 0.04
"""At a shallow crossing both ways on are straight. One that another line took counts for less."""
_MOST_WAYS = 40
_LINE_HEIGHT = 1.3
_UNDER = 0.95
_AIMED = 0.997
"""Cosines: of a line that passes under a box, and of one that is level or aims at its middle."""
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


@dataclass(frozen=True, eq=False)
class Relation:
    points: Points
    docks: tuple[Dock, Dock]
    ends: tuple[End, End]


def find_connectors(
    ink: Mask, owner: Image, gaps: Image, labels: Sequence[Rect], glyph: float
) -> list[Connector]:
    """With hollow marks filled and gaps closed, each line runs unbroken to its box.

    `owner` has each pixel's box or -1, and `gaps` its distance from a box.
    """
    unit = _LINE_HEIGHT * glyph
    solid = with_dots_joined(ink, owner, unit).copy()
    patches, holes = blobs(~solid, connectivity=4)
    for hole in holes:
        if hole.area < 3 * glyph**2 and max(hole.rect.width, hole.rect.height) < 4 * glyph:
            solid[hole.rect.window] |= patches[hole.rect.window] == hole.label
    broken = find_wires(solid, gaps, unit, spare_broken=True)
    mended = bridged(Strokes(solid, owner, ()), broken, gaps, labels, unit)
    return _followed(find_wires(mended, gaps, unit), owner, gaps, glyph)


def _followed(network: Network, owner: Image, gaps: Image, glyph: float) -> list[Connector]:
    follower = _Follower(network, owner, glyph)
    connectors: list[Connector] = []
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


def joined_under_boxes(
    connectors: Sequence[Connector], marks: dict[Dock, End], boxes: Sequence[Rect]
) -> list[Connector]:
    """A line that slants into a box with no mark, and comes out beyond, only passes under it."""
    line_of = {dock: line for line in connectors for dock in line.ends if dock}
    needs_marks = not CARDINALITIES.isdisjoint(marks.values())
    bare = ("none",) if needs_marks else ("none", "unknown")
    plain = [dock for dock in line_of if marks[dock] in bare]

    def straightness(pair: tuple[Dock, Dock]) -> float:
        one, other = pair
        across = unit_vector(one.place - other.place)
        return float(min(across @ one.outward, -across @ other.outward))

    pairs = [(one, other) for one, other in combinations(plain, 2) if one.box == other.box]
    for one, other in sorted(pairs, key=straightness, reverse=True):
        if straightness((one, other)) < _UNDER or line_of.get(one) in (None, line_of.get(other)):
            continue
        if other not in line_of:
            continue
        first, second = line_of[one].ending_at(one), line_of[other].ending_at(other)
        far = first.ends[0], second.ends[0]
        inward = unit_vector(boxes[one.box].centre - one.place)
        is_aimed = max(*np.abs(one.outward), -inward @ one.outward) > _AIMED
        if needs_marks or (not is_aimed and any(d and marks[d] in bare for d in far)):
            whole = Connector(np.vstack([first.points, second.points[::-1]]), far)
            connectors = [c for c in connectors if c not in (line_of[one], line_of[other])]
            connectors = [*connectors, whole]
            line_of = {dock: line for line in connectors for dock in line.ends if dock}
    return list(connectors)


def relations_of(
    connectors: Sequence[Connector], marks: dict[Dock, End], glyph: float
) -> Iterator[Relation]:
    """Lines that merge share the one end that is unlike the rest, as those of subclasses do."""
    has_feet = not CARDINALITIES.isdisjoint(marks.values())
    nets: nx.Graph[Connector] = nx.Graph()
    nets.add_nodes_from(connectors)
    for line in connectors:
        for dock, end in zip(line.ends, line.points[[0, -1]], strict=True):
            others = [] if dock else [other for other in connectors if other is not line]
            met = (o for o in others if np.abs(o.points - end).max(axis=1).min() < 0.3 * glyph)
            nets.add_edges_from((line, other) for other in met)
    nets.add_edges_from(p for p in permutations(connectors, 2) if _is_bus(*p, marks))
    for net in nx.connected_components(nets):
        lines = [line for line in connectors if line in net]
        line_of = {dock: line for line in lines for dock in line.ends if dock}
        counts = Counter(marks[dock] for dock in line_of)
        lone = [dock for dock in line_of if counts[marks[dock]] == 1]
        if len(line_of) > 2 and len(counts) == 2 and len(lone) == 1:
            pairs = [(dock, lone[0]) for dock in line_of if dock is not lone[0]]
        elif len(line_of) == 2:
            pairs = [(next(iter(line_of)), next(reversed(line_of)))]
        else:
            pairs = [(a, b) for a, b in (line.ends for line in lines) if a and b]
        for one, other in pairs:
            if has_feet and "none" in (marks[one], marks[other]):
                continue  # It goes on somewhere under that box.
            parts = dict.fromkeys([line_of[one], line_of[other]])
            points = np.vstack([part.points for part in parts])
            yield Relation(points, (one, other), (marks[one], marks[other]))


def _is_bus(bar: Connector, stem: Connector, marks: dict[Dock, End]) -> bool:
    """Whether a plain line between two subclasses crosses the line from a third to a triangle."""
    docks = [dock for dock in (*bar.ends, *stem.ends) if dock]
    if len(docks) < 4 or sorted(marks[dock] for dock in docks) != [*["none"] * 3, "triangle"]:
        return False
    ways = [dock.outward for dock in docks if marks[dock] == "none"]
    in_a_row = marks[docks[0]] == marks[docks[1]] and np.ptp(ways, axis=0).max() < 0.2
    return bool(in_a_row and len(PointIndex(bar.points).near(stem.points, 2)))
