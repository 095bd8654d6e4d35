"""Reading a fishbone that is drawn with loose lines and text, where no edge joins two nodes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from diagrade.diagram.geometry import bounds, box_around, centre, distance_to_box
from diagrade.diagram.graph import Diagram, Edge, Node
from diagrade.diagram.reading.captions import read_together
from diagrade.diagram.reading.naming import matched
from diagrade.diagram.reading.nearby import Nearby, by_path, foot_on, gap_to_path
from diagrade.diagram.reading.sheet import Figure, Line, line_of
from diagrade.diagram.reading.skeleton import Rib, ribs_of, spine_of

_TO_EFFECT = 80
_LARGEST_JOINT = 30
_TO_BONE = 25
"""How near a cause that has no line of its own is written to its bone."""


def fishbone_in(figures: Mapping[str, Figure], lines: Sequence[Line]) -> Diagram | None:
    drawn = {key: line for key, figure in figures.items() if (line := line_of(figure))}
    every = [*lines, *drawn.values()]
    straight = [replace(x, path=(x.path[0], x.path[-1])) for x in every if _is_straight(x)]
    if not (pieces := spine_of(straight)):
        return None
    spine, in_spine = _as_one(pieces), {piece.id for piece in pieces}
    free = {k: f for k, f in figures.items() if k not in drawn and f.kind in ("shape", "text")}
    shapes = Nearby((f, f.box) for f in free.values() if f.kind == "shape" and not _is_joint(f))
    loose = [x for x in straight if x.id not in in_spine and not _joins_shapes(x, shapes)]
    ribs = ribs_of(spine, loose)
    if not _is_fish(ribs, len(every) - len(pieces)):
        return None
    if (effect := _effect(spine, free)) is None:
        return None
    texts = {key: f for key, f in free.items() if f.label and not _is_on(effect, f)}
    names = _names(ribs, texts)
    # A line without a name is passed over: its causes belong to the next one that has a name.
    leads_to = {spine.id: effect.id}
    causes = []
    for rib in ribs:
        name = names.get(rib.line.id)
        leads_to[rib.line.id] = name.id if name else leads_to[rib.parent]
        causes += [(name, leads_to[rib.parent])] if name else []
    named, wires = (
        {node.id for node in names.values()},
        by_path((r.line, r.line.path) for r in ribs),
    )
    for text in (text for text in texts.values() if text.id not in named):
        gaps = [(gap_to_path(text.ink, x.path), x.id) for x in wires.around(text.ink, _TO_BONE)]
        if gaps and min(gaps)[0] <= _TO_BONE:
            causes.append((text.as_node(), leads_to[min(gaps)[1]]))
    nodes = {node.id: node for node in (effect, *(node for node, _ in causes))}
    edges = dict.fromkeys(Edge(node.id, to) for node, to in causes if node.id != to)
    return Diagram(tuple(nodes.values()), tuple(edges), "fishbone") if edges else None


def _is_straight(line: Line) -> bool:
    ends = line.path[:1] + line.path[-1:]
    long = bool(ends) and math.dist(*ends) >= 5
    return long and all(foot_on(ends, point).distance <= 5 for point in line.path)


def _as_one(pieces: Sequence[Line]) -> Line:
    left, right = pieces[0], max(pieces, key=lambda piece: piece.path[1])
    label = " ".join(piece.label for piece in pieces if piece.label)
    ends, heads = (left.ends[0], right.ends[1]), (left.heads[0], right.heads[1])
    return Line(right.id, label, ends, heads, (left.path[0], right.path[1]))


def _is_joint(figure: Figure) -> bool:
    return not figure.label and max(figure.box[2:]) <= _LARGEST_JOINT


def _joins_shapes(line: Line, shapes: Nearby[Figure]) -> bool:
    """Whether it is an ordinary edge. A panel that only lies behind the line doesn't count."""
    first, last = (
        {shape.id for shape in shapes.around(point, 2) if shape.label or shape.id == end}
        for end, point in zip(line.ends, line.path, strict=True)
    )
    return bool(first - last and last - first)


def _is_fish(ribs: Sequence[Rib], other_lines: int) -> bool:
    """Whether this is more than a few arrows of a flowchart that merge on their way."""
    joints = [rib.line.path[1] for rib in ribs if rib.depth == 1]
    if len(joints) < 2 or len(ribs) < other_lines / 2:
        return False
    return bounds(joints)[2] > _LARGEST_JOINT if len(joints) > 2 else len(ribs) > 2


def _effect(spine: Line, figures: Mapping[str, Figure]) -> Node | None:
    """What stands at the head of the spine. Its tail may have a blank shape."""
    found = []
    for side in (1, 0):
        near = [(distance_to_box(f.ink, spine.path[side]), f.id) for f in figures.values()]
        level = [
            (0 if key == spine.ends[side] else gap, key)
            for gap, key in near
            if gap <= _TO_EFFECT
            and abs(centre(figures[key].ink)[1] - spine.path[side][1])
            <= max(figures[key].ink[3] / 2, 20)
        ]
        if level:
            head = figures[min(level)[1]].as_node()
            label = head.label or read_together(f for f in figures.values() if _is_on(head, f))
            found.append(((bool(label), spine.heads[side], side), replace(head, label=label)))
    best = max(found, key=lambda pair: pair[0])[1] if found else None
    return _named_by(spine) if spine.label and not (best and best.label) else best


def _is_on(node: Node, figure: Figure) -> bool:
    covered = node.box is not None and distance_to_box(node.box, centre(figure.ink)) == 0
    return covered or figure.id == node.id


def _named_by(line: Line) -> Node:
    return Node(line.id, line.label, box=box_around(centre(bounds(line.path)), 80, 20))


def _names(ribs: Sequence[Rib], texts: Mapping[str, Figure]) -> dict[str, Node]:
    """Each line's name: the shape at its tip, its own label, or else the text that fits best."""
    names = {}
    for line in (rib.line for rib in ribs):
        if tip := texts.get(line.ends[0] or ""):
            names[line.id] = tip.as_node()
        elif line.label:
            names[line.id] = _named_by(line)
    taken = {node.id for node in names.values()}
    unnamed = [rib.line for rib in ribs if rib.line.id not in names]
    spare = [text for text in texts.values() if text.id not in taken]
    for row, column in matched(unnamed, [text.ink for text in spare]):
        names[unnamed[row].id] = spare[column].as_node()
    return names
