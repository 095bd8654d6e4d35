"""Finding a fishbone among straight lines: a spine, bones that slant to it, and their twigs."""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from diagrade.diagram.geometry import Point, bounds
from diagrade.diagram.reading.nearby import by_path, crossing, foot_on
from diagrade.diagram.reading.sheet import Line

_TOUCH = 16
_LEVEL = 4
"""How far apart the heights of the spine's pieces may be."""
_FLAT, _PARALLEL = 3, 10
_SLANTS = 15, 85
"""The least and the greatest angle of a bone to the spine, in degrees."""


@dataclass(frozen=True)
class Rib:
    line: Line
    """It runs from its free tip to the line that it meets."""
    parent: str
    depth: int


def spine_of(lines: Sequence[Line]) -> list[Line]:
    """The pieces of the longest level line, from left to right."""
    level = [line for line in lines if _slant(line) < _FLAT]
    pieces = [line if line.path[0][0] < line.path[1][0] else _turned(line) for line in level]
    rows: list[list[Line]] = []
    for piece in sorted(pieces, key=lambda line: line.path[0][1]):
        if not rows or piece.path[0][1] - rows[-1][0].path[0][1] > _LEVEL:
            rows.append([])
        rows[-1].append(piece)
    runs: list[list[Line]] = []
    for row in rows:
        right = -math.inf
        for piece in sorted(row, key=lambda line: line.path[0][0]):
            if piece.path[0][0] > right + 2 * _TOUCH:
                runs.append([])
            runs[-1].append(piece)
            right = max(right, piece.path[1][0])
    return max(runs, key=lambda run: bounds([p for line in run for p in line.path])[2], default=[])


def ribs_of(spine: Line, lines: Sequence[Line]) -> list[Rib]:
    """The lines that lead to the spine, each after the one that it meets."""
    # Copying and pasting leaves lines on top of each other.
    by_place = {
        frozenset((round(x), round(y)) for x, y in line.path): line
        for line in sorted(lines, key=lambda line: bool(line.label))
    }
    lines = list(by_place.values())
    ribs = _grown(spine, lines)
    for _ in range(2):  # One line may serve both sides of the spine, and another of a bone.
        found = {rib.line.id for rib in ribs}
        hosts = by_path((host, host.path) for host in [spine, *(rib.line for rib in ribs)])
        lines = [
            half
            for line in lines
            for half in (
                [line] if line.id in found else _halves(line, hosts.around(bounds(line.path)))
            )
        ]
        ribs = _grown(spine, lines)
    return ribs


def has_bent_bones(lines: Sequence[Line], effect: str) -> bool:
    """Whether the lines into a node each slant to a level spine, and then run along it."""
    bones = [line for line in lines if line.ends[1] == effect]
    return len(bones) > 1 and all(
        len(bone.path) > 2
        and _SLANTS[0] <= _slant(replace(bone, path=bone.path[:2])) <= _SLANTS[1]
        and _slant(replace(bone, path=bone.path[-2:])) < _FLAT
        for bone in bones
    )


def _grown(spine: Line, lines: Sequence[Line]) -> list[Rib]:
    """The closest touch is taken first: a twig may be near a bone, but it is on its cause."""
    hosts = by_path((line, line.path) for line in lines)
    touching = defaultdict(list)
    for line in (*lines, *map(_turned, lines)):
        for host in (spine, *hosts.around(line.path[1], _TOUCH)):
            gap = foot_on(host.path, line.path[1]).distance
            slanted = host is not spine or _SLANTS[0] <= _slant(line) <= _SLANTS[1]
            if gap <= _TOUCH and slanted and _angle(line, host) > _PARALLEL:
                touching[host.id].append((gap, line))
    ribs: dict[str, Rib] = {}
    waiting = [Rib(spine, "", 0)]
    queue = [(0.0, 0)]
    while queue:
        rib = waiting[heapq.heappop(queue)[1]]
        if ribs.setdefault(rib.line.id, rib) is rib:
            for gap, line in touching[rib.line.id]:
                heapq.heappush(queue, (gap + rib.depth, len(waiting)))
                waiting.append(Rib(line, rib.line.id, rib.depth + 1))
    return list(ribs.values())[1:]


def _halves(line: Line, hosts: Sequence[Line]) -> list[Line]:
    for host in hosts:
        if _angle(line, host) > _PARALLEL and (middle := crossing(line.path, host.path)):
            return [_half(line, side, middle) for side in (0, 1)]
    return [line]


def _half(line: Line, side: int, middle: Point) -> Line:
    label = "" if side else line.label
    path = line.path[side], middle
    return Line(f"{line.id}/{side}", label, (line.ends[side], None), (False, False), path)


def _turned(line: Line) -> Line:
    return replace(line, ends=line.ends[::-1], heads=line.heads[::-1], path=line.path[::-1])


def _bearing(line: Line) -> float:
    (x, y), (to_x, to_y) = line.path
    return math.degrees(math.atan2(to_y - y, to_x - x)) % 180


def _slant(line: Line) -> float:
    return min(_bearing(line), 180 - _bearing(line))


def _angle(one: Line, other: Line) -> float:
    turn = abs(_bearing(one) - _bearing(other))
    return min(turn, 180 - turn)
