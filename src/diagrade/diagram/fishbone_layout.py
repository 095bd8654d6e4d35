"""Laying out a fishbone: a spine to the effect, slanted bones, level causes and their sub-causes.

Every edge joins two nodes, so that the file holds the graph. It runs to the line that it meets,
and then along that line to its target.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from diagrade.diagram.drawing import Drawing, Route, Tile, bare_tile, tile_for
from diagrade.diagram.geometry import Point, box_around
from diagrade.diagram.graph import Box, Diagram
from diagrade.diagram.layout import onto_page
from diagrade.diagram.styles import Paint, Style

_LEAN = 0.36
"""How far a bone goes back for each pixel away from the spine."""
_TEXT_EMS = 8
_ROW_GAP, _BONE_GAP = 16, 26
_TWIG = 18
"""The height of a sub-cause's line."""
_SHORTEST_CAUSE, _SHORTEST_BONE = 34, 110
_BONE_WEIGHT, _CAUSE_WEIGHT = 1.8, 0.9


@dataclass
class _Bone:
    """Laid out as if it stood above the spine and met it at (0, 0). Here y grows upward."""

    id: str
    boxes: dict[str, Box] = field(default_factory=dict)
    lines: dict[str, list[Point]] = field(default_factory=dict)
    """From each cause to the line that it meets, and for a sub-cause on to its cause."""
    length: float = 10

    @property
    def reach(self) -> float:
        """How far its contents lie behind its own line."""
        return max(-x - (y * _LEAN) for x, y, _, _ in self.boxes.values())


def fishbone_layout(diagram: Diagram, style: Style) -> Drawing:
    """The first node is the effect. Bones take turns above and below, from the head backward."""
    effect = diagram.nodes[0].id
    names = _causes(diagram, effect)
    tiles = {node.id: bare_tile(node.label, style, _TEXT_EMS) for node in diagram.nodes}
    tiles |= {name: tile_for(diagram.node(name), style, "top-down") for name in names}
    tiles[effect] = tile_for(diagram.nodes[0], style, "left-right")
    bones = [_bone(diagram, name, tiles) for name in names]
    for side in (bones[::2], bones[1::2]):
        length = max([_SHORTEST_BONE, *(bone.length for bone in side)])
        for bone in side:
            _finish(bone, length, tiles[bone.id])

    head = tiles[effect]
    boxes: dict[str, Box] = {effect: (0, -head.height / 2, head.width, head.height)}
    routes: dict[str, Route] = {}
    for at, (bone, joint) in enumerate(zip(bones, _joints(bones, tiles), strict=True)):
        up = -1 if at % 2 == 0 else 1
        for node_id, (x, y, width, height) in bone.boxes.items():
            boxes[node_id] = box_around(
                (joint + x + width / 2, up * (y + height / 2)), width, height
            )
        for node_id, line in bone.lines.items():
            points = tuple((round(joint + x, 1), up * y) for x, y in line)
            routes[node_id] = Route(points, head=False, weight=_CAUSE_WEIGHT)
        tail = [(joint - 2 * _BONE_GAP, 0)] if bone is bones[-1] else []
        routes[bone.id] = Route((*routes[bone.id].points, *tail, (0, 0)), weight=_BONE_WEIGHT)

    bare = Paint("none", "none", style.line_colour)
    paints = dict.fromkeys(tiles, bare) | dict.fromkeys(names, style.paint)
    paints[effect] = style.paint_at(0)
    look = replace(style, curved=False, rounded=False)
    lines = {node_id: tile.lines for node_id, tile in tiles.items()}
    in_order = tuple(routes[edge.source] for edge in diagram.edges)
    return onto_page(Drawing(diagram, look, boxes, lines, in_order, paints))


def _causes(diagram: Diagram, node_id: str) -> list[str]:
    return [edge.source for edge in diagram.incoming(node_id)]


def _bone(diagram: Diagram, name: str, tiles: dict[str, Tile]) -> _Bone:
    bone = _Bone(name)
    for cause in _causes(diagram, name):
        subs, tile = _causes(diagram, cause), tiles[cause]
        # Sub-causes take turns on the outer and the inner side of their cause's line.
        rise = max(_TWIG, tile.height / 2 + 11)
        outer, inner = (
            max((rise + tiles[sub].height for sub in part), default=tile.height / 2)
            for part in (subs[::2], subs[1::2])
        )
        y = round(bone.length + _ROW_GAP + inner)
        bone.length = y + outer
        meets = -y * _LEAN
        right, end = meets - 12, meets - _SHORTEST_CAUSE
        for at in range(0, len(subs), 2):
            right, end = _twigs(bone, subs[at : at + 2], tiles, (right, y), rise)
        bone.boxes[cause] = end - tile.width, y - tile.height / 2, tile.width, tile.height
        bone.lines[cause] = [(end, y), (meets, y)]
        for sub in subs:
            bone.lines[sub].append((end, y))
    return bone


def _twigs(
    bone: _Bone, pair: Sequence[str], tiles: dict[str, Tile], place: Point, rise: float
) -> tuple[float, float]:
    """Put sub-causes behind a place on a line. Returns where their text and their joints end."""
    (right, y), lefts, joints = place, [], list[float]()
    for sub, side in zip(pair, (1, -1), strict=False):
        tile = tiles[sub]
        low = y + rise if side > 0 else y - rise - tile.height
        left = right - max(low + tile.height - y, 0) * _LEAN - tile.width
        # The two lines don't meet at one point, where they would look like a single one.
        foot = left + tile.width * (0.5 if side > 0 else 0.7)
        if joints and abs(foot + rise * _LEAN - joints[0]) < 14:
            foot = joints[0] - rise * _LEAN + 14
        joints.append(foot + rise * _LEAN)
        bone.boxes[sub] = left, low, tile.width, tile.height
        bone.lines[sub] = [(foot, y + side * rise), (joints[-1], y)]
        lefts.append(left)
    return min(lefts) - 12, min(joints) - _SHORTEST_CAUSE


def _finish(bone: _Bone, length: float, tile: Tile) -> None:
    """Put the bone's name at its tip, and carry its causes' lines on to it."""
    y = round(length + _ROW_GAP)
    tip = -y * _LEAN, y
    for line in bone.lines.values():
        if len(line) == 2:
            line.append(tip)
    bone.boxes[bone.id] = tip[0] - tile.width / 2, y, tile.width, tile.height
    bone.lines[bone.id] = [tip, (0, 0)]


def _joints(bones: Sequence[_Bone], tiles: dict[str, Tile]) -> list[float]:
    """Where each bone meets the spine. A lower bone is set a little behind the one above it."""
    joints: list[float] = []
    for at, bone in enumerate(bones):
        joint = joints[-1] - 22 if joints else -40.0
        if at >= 2:
            ahead = bones[at - 2]
            names = (tiles[ahead.id].width + tiles[bone.id].width) / 2
            joint = min(joint, joints[at - 2] - max(ahead.reach, names) - _BONE_GAP)
        joints.append(round(joint))
    return joints
