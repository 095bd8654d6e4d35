"""Which nodes and groups are in which group, and the order in which to write them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from diagrade.diagram.geometry import Nearby, centre
from diagrade.diagram.graph import Box, Diagram, Group, Node

_MOSTLY = 0.85


def filled_by_place(frames: Sequence[Group], nodes: Sequence[Node]) -> tuple[Group, ...]:
    """Each node and frame is a member of the innermost frames around it. Empty frames go."""
    near = Nearby((frame, frame.box) for frame in frames if frame.box)
    things: list[Node | Group] = [*nodes, *frames]
    around = {
        thing.id: {f.id for f in near.around(centre(box)) if f.box and _holds(f.box, box)}
        for thing in things
        if (box := thing.box)
    }
    used = set[str]().union(*(around.get(node.id, ()) for node in nodes))
    members: dict[str, list[str]] = {frame.id: [] for frame in frames if frame.id in used}
    for key in [*(node.id for node in nodes if node.box), *members]:
        for holder in (around[key] & used).difference(*(around[each] for each in around[key])):
            members[holder].append(key)
    return tuple(replace(f, members=tuple(members[f.id])) for f in frames if f.id in used)


def _holds(outer: Box, inner: Box) -> bool:
    width, height = (
        min(outer[at] + outer[at + 2], inner[at] + inner[at + 2]) - max(outer[at], inner[at])
        for at in (0, 1)
    )
    area = inner[2] * inner[3]
    return area < outer[2] * outer[3] and max(width, 0) * max(height, 0) >= _MOSTLY * area


def outline(diagram: Diagram) -> Iterator[tuple[int, Group | str | None]]:
    """With their depths: each group, then its nodes' ids and its groups, then None to close it.

    Formats with blocks can't say that a node is in two groups, so it goes in the first.
    """
    groups = {group.id: group for group in diagram.groups}
    inner = {member for group in diagram.groups for member in group.members}
    waiting: list[tuple[int, str | None]] = [(0, g) for g in reversed(groups) if g not in inner]
    seen = set()
    while waiting:
        depth, key = waiting.pop()
        if key is None:
            yield depth, None
        elif key not in seen:
            seen.add(key)
            yield depth, groups.get(key, key)
            if key in groups:
                waiting += [(depth, None), *((depth + 1, m) for m in groups[key].members[::-1])]
