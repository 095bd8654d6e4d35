"""Laying out the two kinds of tree.

A hierarchy has a row for each level, and each parent midway between its children.

A fishbone has a spine to the effect, slanted bones, level causes and their sub-causes. Each of its
edges joins two nodes, so that the file holds the graph: it runs to the line that it meets, and then
along that line to its target.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from diagrade.diagram.drawing import Direction, Drawing, Route, Tile, bare_tile, tile_for
from diagrade.diagram.geometry import Point, box_around
from diagrade.diagram.graph import Box, Diagram
from diagrade.diagram.layout import onto_page
from diagrade.diagram.styles import Paint, Style

TURN = 0.45
"""How far from a parent to its children their lines turn."""
_SIBLING_GAP, _COUSIN_GAP = 14, 26
_LEVEL_GAP = {"elbow": 52, "straight": 76, "curved": 72}

Outline = list[tuple[float, float]]
"""How far a subtree reaches to each side of its root, at each of its levels."""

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


def tree_layout(diagram: Diagram, style: Style, vertical: bool) -> Drawing:
    """The first node is the root. Children come in the order of their edges."""
    # Leaves stand side by side going down, so they are wrapped as narrowly as a row of steps.
    wrapping: Direction = "left-right" if vertical else "top-down"
    across, along = (0, 1) if vertical else (1, 0)
    root = diagram.nodes[0].id
    depths = _depths(diagram, root)
    tiles = _evened({n.id: tile_for(n, style, wrapping) for n in diagram.nodes}, depths, vertical)
    sizes = {node_id: (tile.width, tile.height) for node_id, tile in tiles.items()}
    offsets, _ = _spread(diagram, root, {key: size[across] for key, size in sizes.items()})
    thickness = {depths[node_id]: size[along] for node_id, size in sizes.items()}
    tops = [0.0]
    for depth in range(len(thickness)):
        tops.append(tops[-1] + thickness[depth] + _LEVEL_GAP[style.tree_lines])

    def at(side: float, onward: float) -> Point:
        return (side, onward) if vertical else (onward, side)

    boxes = {
        node_id: box_around(
            at(offsets[node_id], tops[depth] + thickness[depth] / 2), *sizes[node_id]
        )
        for node_id, depth in depths.items()
    }
    routes = []
    for edge in diagram.edges:
        depth, start, end = depths[edge.source], offsets[edge.source], offsets[edge.target]
        leaves, arrives = tops[depth] + thickness[depth], tops[depth + 1]
        turn = round(leaves + (arrives - leaves) * TURN)
        straight = style.tree_lines == "straight" or start == end
        bends = [] if straight else [at(start, turn), at(end, turn)]
        routes.append(Route((at(start, leaves), *bends, at(end, arrives)), head=style.tree_arrows))
    look = replace(style, curved=style.tree_lines == "curved")
    lines = {node_id: tile.lines for node_id, tile in tiles.items()}
    paints = {node_id: style.paint_at(depth) for node_id, depth in depths.items()}
    return onto_page(Drawing(diagram, look, boxes, lines, tuple(routes), paints))


def _depths(diagram: Diagram, node_id: str, depth: int = 0) -> dict[str, int]:
    depths = {node_id: depth}
    for edge in diagram.outgoing(node_id):
        depths |= _depths(diagram, edge.target, depth + 1)
    return depths


def _evened(tiles: dict[str, Tile], depths: Mapping[str, int], vertical: bool) -> dict[str, Tile]:
    """The boxes of a row made as high as each other, or those of a column as wide."""
    evened = {}
    for node_id, tile in tiles.items():
        level = [other for key, other in tiles.items() if depths[key] == depths[node_id]]
        height, width = max(other.height for other in level), max(other.width for other in level)
        evened[node_id] = replace(tile, height=height) if vertical else replace(tile, width=width)
    return evened


def _spread(
    diagram: Diagram, node_id: str, widths: Mapping[str, float]
) -> tuple[dict[str, float], Outline]:
    """Each node's offset from this one, with subtrees packed as Reingold and Tilford do."""
    offsets: dict[str, float] = {}
    outline: Outline = []
    places = []
    for edge in diagram.outgoing(node_id):
        below, reach = _spread(diagram, edge.target, widths)
        needed = (
            taken[1] - own[0] + (_COUSIN_GAP if level else _SIBLING_GAP)
            for level, (taken, own) in enumerate(zip(outline, reach, strict=False))
        )
        places.append(shift := max(needed, default=0))
        offsets |= {key: offset + shift for key, offset in below.items()}
        reach = [(left + shift, right + shift) for left, right in reach]
        shared = [(old[0], new[1]) for old, new in zip(outline, reach, strict=False)]
        outline = [*shared, *outline[len(shared) :], *reach[len(shared) :]]
    middle = _middle(places)
    offsets = {node_id: 0} | {key: offset - middle for key, offset in offsets.items()}
    half = widths[node_id] / 2
    return offsets, [(-half, half), *((left - middle, right - middle) for left, right in outline)]


def _middle(places: list[float]) -> float:
    """Midway, or in line with a child that is near there, which spares its line a small jog."""
    middle = round((places[0] + places[-1]) / 2) if places else 0
    return next((place for place in places if abs(place - middle) < _COUSIN_GAP), middle)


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
