"""Class and ER diagrams, whose lines are relations with a mark at either end and not a flow."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import cv2
import networkx as nx
import numpy as np
from scipy.optimize import linear_sum_assignment

from diagrade.diagram.graph import CARDINALITIES, Aspect, Diagram, Edge, End, Node
from diagrade.images.raster import (
    Image,
    Mask,
    Points,
    Rect,
    as_bytes,
    blobs,
    dilated,
    distance_to,
    unit_vector,
    unlike,
)
from diagrade.limits import Limits
from diagrade.parsing.vision.bridges import bridged
from diagrade.parsing.vision.captions import paragraphs
from diagrade.parsing.vision.compartments import Stack, find_stacks, read_members, read_name
from diagrade.parsing.vision.connectors import MARK, Connector, Dock, find_connectors
from diagrade.parsing.vision.line_ends import Ink, Tip, crows_foot_end, uml_end
from diagrade.parsing.vision.page import Page, polygon
from diagrade.parsing.vision.strokes import Strokes, with_dots_joined
from diagrade.parsing.vision.text import Text, find_text
from diagrade.parsing.vision.wires import find_wires

RELATIONS = "This is a class or ER diagram, whose lines are relations and not a flow."

_LINE_HEIGHT = 1.3
_FARTHEST_LABEL = 2.5
_CLEAR_LEAD = 0.4
"""In letter heights. A label must be this much nearer its line than any other without a label."""
_FAINT_INK = 30
_DOUBTED = 0.5
_SAMPLE = 16
_UNDER = 0.95
_AIMED = 0.997
"""Cosines: of a line that passes under a box, and of one that is level or aims at its middle."""
_MULTIPLICITY = frozenset("0123456789*.nNmM ")


@dataclass(frozen=True, eq=False)
class _Relation:
    points: Points
    docks: tuple[Dock, Dock]
    ends: tuple[End, End]


def read_relations(page: Page, steps: Image, limits: Limits) -> Diagram | None:
    """None unless boxes have compartments, or their lines have the marks of UML or crow's feet."""
    stacks = find_stacks(page, steps)
    owner = np.full(page.marks.shape, -1, np.int32)
    for at, stack in enumerate(stacks):
        owner[stack.rect.window] = at
    is_divided = sum(bool(stack.rows) for stack in stacks) >= max(2, len(stacks) / 3)
    if len(stacks) < 2 or not (is_divided or _has_hollow_marks(page, stacks)):
        return None
    limits.check("graph_nodes", len(stacks), "The diagram in this picture")
    ink = page.marks & (owner < 0) & (unlike(page.pixels, page.pixels[0, 0]) > _FAINT_INK)
    texts = _loose_texts(page, ink, owner)
    for text in texts:
        ink[text.rect.grown(1).window] = False
    gaps = distance_to(owner >= 0)
    connectors = _connectors(ink, owner, gaps, texts, page.glyph)
    marks = _marks(connectors, ink, owner, page.glyph)
    connectors = _joined_under_boxes(connectors, marks, stacks)
    relations = list(_relations(connectors, marks, page.glyph))
    kinds = {end for relation in relations for end in relation.ends} - {"none", "unknown"}
    # Hollow triangles on all lines are only a style of arrow.
    if not relations or not (is_divided or kinds - {"arrow", "triangle"} or len(kinds) > 1):
        return None

    spare = _spare_ink(ink, [Connector(r.points, r.docks) for r in relations], texts, page.glyph)
    scraps = [blob.rect for blob in blobs(dilated(spare, 2))[1]]
    all_read = all(min(rect.width, rect.height) < 0.7 * page.glyph for rect in scraps)
    strays = [rect for rect in scraps if max(rect.width, rect.height) > 2 * page.glyph]
    # A line that wasn't followed leaves a stray, but so does a shape that is no box, or a frame.
    docked = [connector for connector in connectors if any(connector.ends)]
    held = [*(stack.rect for stack in stacks), *(text.rect for text in texts)]
    all_boxes = not _has_other_shapes(page, _spare_ink(ink, docked, texts, page.glyph), held)
    if not is_divided and not all_boxes:
        return None
    labels, all_placed = _labels(relations, texts, ink, page.glyph)
    all_lines = not strays and all_boxes
    aspects: dict[Aspect, bool] = {
        "nodes": all_boxes,
        "groups": all_boxes,
        "edges": all_lines,
        "edge labels": all_lines and all_placed and all_read,
    }
    lost = spare & (gaps < MARK * page.glyph) if strays else np.zeros_like(spare)
    return Diagram(
        tuple(_node(page, at, stack, lost) for at, stack in enumerate(stacks)),
        tuple(_edge(r, labels.get(r), ink, texts, page.glyph) for r in relations),
        warnings=(RELATIONS,),
        complete=tuple(aspect for aspect, is_complete in aspects.items() if is_complete),
    )


def _has_hollow_marks(page: Page, stacks: Sequence[Stack]) -> bool:
    """A quick test for the inside of a triangle, a diamond or a ring, next to a box."""
    for stack in stacks:
        view = stack.rect.grown(MARK * page.glyph).clipped(page.marks)
        for hole in blobs(~page.marks[view.window], 0.1 * page.glyph**2, connectivity=4)[1]:
            rect = hole.rect.moved(view.left, view.top)
            sides = sorted((rect.width, rect.height))
            if (
                0.4 * page.glyph < sides[0]
                and 0.8 * page.glyph < sides[1] < MARK * page.glyph
                and hole.area < 0.85 * rect.area
                and rect.overlap(view.grown(-1)) == rect.area
                and rect.overlap(stack.rect.grown(page.glyph))
                and not any(rect.overlap(other.rect) for other in stacks)
            ):
                return True
    return False


def _loose_texts(page: Page, ink: Mask, owner: Image) -> list[Text]:
    """The text outside boxes. Most such diagrams have none, which spares the detector."""
    sizes = [(mark.rect.width, mark.rect.height) for mark in blobs(ink)[1]]
    if not any(0.3 * page.glyph < min(size) and size[1] < 2 * page.glyph for size in sizes):
        return []
    pixels = page.pixels.copy()
    pixels[owner >= 0] = pixels[0, 0]
    lines = find_text(replace(page, pixels=pixels, marks=ink))
    labels, marks = blobs(ink)

    def is_text(line: Text) -> bool:
        """A line's mark may read as a letter or two, but is all one with its line."""
        own = [marks[at - 1].rect for at in np.unique(labels[line.rect.window]) if at]
        near = line.rect.grown(0.5 * page.glyph)
        return any(rect.overlap(near) == rect.area for rect in own)

    return [line for line in lines if is_text(line)]


def _connectors(
    ink: Mask, owner: Image, gaps: Image, texts: Sequence[Text], glyph: float
) -> list[Connector]:
    """With hollow marks filled and gaps closed, each line runs unbroken to its box."""
    unit = _LINE_HEIGHT * glyph
    solid = with_dots_joined(ink, owner, unit).copy()
    labels, holes = blobs(~solid, connectivity=4)
    for hole in holes:
        if hole.area < 3 * glyph**2 and max(hole.rect.width, hole.rect.height) < 4 * glyph:
            solid[hole.rect.window] |= labels[hole.rect.window] == hole.label
    broken = find_wires(solid, gaps, unit, spare_broken=True)
    mended = bridged(Strokes(solid, owner, ()), broken, gaps, [t.rect for t in texts], unit)
    return find_connectors(find_wires(mended, gaps, unit), owner, gaps, glyph)


def _marks(
    connectors: Sequence[Connector], ink: Mask, owner: Image, glyph: float
) -> dict[Dock, End]:
    """A diagram has one notation, and crow's feet put a mark at both ends of a line."""
    on_lines = _painted([connector.points for connector in connectors], ink, 1.5 + 0.08 * glyph)
    width = (ink & on_lines).sum() / max(sum(len(c.points) for c in connectors), 1)
    whole = Ink(ink, ink & ~on_lines, owner >= 0, glyph, is_blurred=width > 0.19 * glyph)
    tips = {d: Tip(whole, d.place, d.outward) for c in connectors for d in c.ends if d}
    sample = [line.ends for line in connectors if all(line.ends)][:_SAMPLE]
    marked = sum(
        all(d and crows_foot_end(tips[d]) in CARDINALITIES for d in ends) for ends in sample
    )
    has_feet = marked > len(sample) / 4
    return {dock: (crows_foot_end if has_feet else uml_end)(tip) for dock, tip in tips.items()}


def _painted(lines: Sequence[Points], like: Mask, radius: float) -> Mask:
    canvas = np.zeros(like.shape, bool)
    for points in lines:
        canvas[points[:, 1], points[:, 0]] = True
    return dilated(canvas, radius)


def _joined_under_boxes(
    connectors: Sequence[Connector], marks: dict[Dock, End], stacks: Sequence[Stack]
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
        inward = unit_vector(stacks[one.box].rect.centre - one.place)
        is_aimed = max(*np.abs(one.outward), -inward @ one.outward) > _AIMED
        if needs_marks or (not is_aimed and any(d and marks[d] in bare for d in far)):
            whole = Connector(np.vstack([first.points, second.points[::-1]]), far)
            connectors = [c for c in connectors if c not in (line_of[one], line_of[other])]
            connectors = [*connectors, whole]
            line_of = {dock: line for line in connectors for dock in line.ends if dock}
    return list(connectors)


def _relations(
    connectors: Sequence[Connector], marks: dict[Dock, End], glyph: float
) -> Iterator[_Relation]:
    """Lines that merge share the one end that is unlike the rest, as those of subclasses do."""
    has_feet = not CARDINALITIES.isdisjoint(marks.values())
    nets: nx.Graph[Connector] = nx.Graph()
    nets.add_nodes_from(connectors)
    for line in connectors:
        for dock, end in zip(line.ends, line.points[[0, -1]], strict=True):
            others = [] if dock else [other for other in connectors if other is not line]
            met = (o for o in others if np.abs(o.points - end).max(axis=1).min() < 0.3 * glyph)
            nets.add_edges_from((line, other) for other in met)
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
            yield _Relation(points, (one, other), (marks[one], marks[other]))


def _spare_ink(ink: Mask, lines: Sequence[Connector], texts: Sequence[Text], glyph: float) -> Mask:
    """The ink that is no relation's line, mark or label."""
    known = _painted([line.points for line in lines], ink, 0.4 * glyph).astype(np.uint8)
    for dock in (dock for line in lines for dock in line.ends if dock):
        ends = np.rint([dock.place, dock.place + dock.outward * 0.7 * MARK * glyph]).astype(int)
        cv2.line(known, ends[0].tolist(), ends[1].tolist(), [1], round(2.8 * glyph))
    for text in texts:
        known[text.rect.grown(0.3 * glyph).window] = 1
    return np.asarray(ink & (known == 0))


def _has_other_shapes(page: Page, spare: Mask, rects: Sequence[Rect]) -> bool:
    """Whether stray ink is a picture, or an outline around one of these texts or boxes."""
    if not spare.any():
        return False
    if (distance_to(~spare) > 0.5 * page.glyph).any():
        return True
    held = np.array([rect.centre for rect in rects])
    labels, shapes = blobs(dilated(spare, 0.5 * page.glyph))
    for shape in shapes:
        if min(shape.rect.width, shape.rect.height) < MARK * page.glyph:
            continue
        own = labels[shape.rect.window] == shape.label
        hull = polygon(cv2.convexHull(cv2.findNonZero(as_bytes(own))), own)
        depth = distance_to(~np.pad(hull, 1))[1:-1, 1:-1]
        is_closed = own[np.abs(depth - 0.5 * page.glyph) < 1].mean() > 0.7
        if is_closed and (shape.rect.grown(-page.glyph).distance(held) == 0).any():
            return True
    return False


def _labels(
    relations: Sequence[_Relation], lines: Sequence[Text], ink: Mask, glyph: float
) -> tuple[dict[_Relation, Text], bool]:
    """Each relation's label, and whether every text was placed beyond doubt."""
    words = [line for line in lines if not _MULTIPLICITY.issuperset(line.words)]
    labels, all_placed = _matched(relations, paragraphs(words, ink), glyph)
    if all_placed:
        return labels, True
    # A label of two rows may stand on both sides of its line.
    return _matched(relations, paragraphs(words, np.zeros_like(ink)), glyph)


def _matched(
    relations: Sequence[_Relation], texts: Sequence[Text], glyph: float
) -> tuple[dict[_Relation, Text], bool]:
    if not texts:
        return {}, True
    costs = np.array([[_gap(r.points, text.rect) / glyph for r in relations] for text in texts])
    capped = np.minimum(costs, _FARTHEST_LABEL)
    pairs = [
        p for p in zip(*linear_sum_assignment(capped), strict=True) if costs[p] < _FARTHEST_LABEL
    ]
    labels = {}
    bare = np.setdiff1d(np.arange(len(relations)), [at for _, at in pairs])
    for row, at in pairs:
        is_clear = costs[row, at] + _CLEAR_LEAD < costs[row, bare].min(initial=np.inf)
        labels[relations[at]] = texts[row] if is_clear else replace(texts[row], confidence=_DOUBTED)
    return labels, len(pairs) == len(texts)


def _gap(points: Points, label: Rect) -> float:
    off_centre = np.linalg.norm(points - label.centre, axis=1).min()
    return float(0.85 * label.distance(points).min() + 0.15 * off_centre)


def _node(page: Page, at: int, stack: Stack, lost: Mask) -> Node:
    name = read_name(page, stack)
    return Node(
        f"n{at}",
        name.words,
        "box",
        page.box_in_picture(stack.rect),
        round(name.confidence, 3),
        read_members(page, stack),
        settled=lost[stack.rect.grown(MARK * page.glyph).window].sum() < page.glyph,
    )


def _edge(
    relation: _Relation,
    label: Text | None,
    ink: Mask,
    texts: Sequence[Text],
    glyph: float,
) -> Edge:
    """It runs toward an arrowhead, a triangle or a diamond, and from one to many."""

    def pull(end: End) -> int:
        return {"none": 0, "exactly one": 1, "zero or one": 2, "unknown": 3}.get(end, 4)

    way = 1 if pull(relation.ends[0]) <= pull(relation.ends[1]) else -1
    source, target = (f"n{dock.box}" for dock in relation.docks[::way])
    first, second = relation.ends[::way]
    shown = np.ones(len(relation.points), bool)
    for text in texts:
        shown &= text.rect.distance(relation.points) > glyph
    xs, ys = relation.points[shown].T
    inked = np.any([ink[ys + dy, xs + dx] for dy in (-1, 0, 1) for dx in (-1, 0, 1)], axis=0)
    dashed = bool(np.count_nonzero(np.diff(inked)) >= 8)
    confidence = label.confidence if label else 1.0
    words = label.words if label else ""
    return Edge(source, target, words, round(confidence, 3), (first, second), dashed)
