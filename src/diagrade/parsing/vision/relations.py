"""Class and ER diagrams, whose lines are relations with a mark at either end and not a flow."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from diagrade.diagram.graph import Aspect, Diagram, Edge, End, Node
from diagrade.images.raster import (
    Image,
    Mask,
    Points,
    Rect,
    as_bytes,
    blobs,
    dilated,
    distance_to,
    unlike,
)
from diagrade.limits import Limits
from diagrade.parsing.vision.captions import paragraphs
from diagrade.parsing.vision.compartments import Stack, find_stacks, read_members, read_name
from diagrade.parsing.vision.connectors import (
    MARK,
    Connector,
    Relation,
    find_connectors,
    joined_under_boxes,
    relations_of,
)
from diagrade.parsing.vision.line_ends import name_ends, painted
from diagrade.parsing.vision.page import Page, polygon
from diagrade.parsing.vision.text import Text, find_text

RELATIONS = "This is a class or ER diagram, whose lines are relations and not a flow."

_FARTHEST_LABEL = 2.5
_CLEAR_LEAD = 0.4
"""In letter heights. A label must be this much nearer its line than any other without a label."""
_FAINT_INK = 30
_DOUBTED = 0.5
_DASHES = frozenset("1Iil|!/\\-. ")
_MULTIPLICITY = frozenset("0123456789*.nNmM ")


def read_relations(page: Page, steps: Image, limits: Limits) -> Diagram | None:
    """None unless boxes have compartments, or their lines have the marks of UML or crow's feet."""
    stacks = find_stacks(page, steps)
    owner = np.full(page.marks.shape, -1, np.int32)
    for at, stack in enumerate(stacks):
        owner[stack.rect.window] = at
    is_divided = sum(stack.is_divided for stack in stacks) >= max(2, len(stacks) / 3)
    if len(stacks) < 2 or not (is_divided or _has_hollow_marks(page, stacks)):
        return None
    limits.check("graph_nodes", len(stacks), "The diagram in this picture")
    ink = page.marks & (owner < 0) & (unlike(page.pixels, page.pixels[0, 0]) > _FAINT_INK)
    gaps = distance_to(owner >= 0)
    texts, drawn = _loose_texts(page, ink, gaps), ink.copy()
    for text in texts:
        ink[text.rect.grown(1).window] = False
    connectors = find_connectors(ink, owner, gaps, [text.rect for text in texts], page.glyph)
    marks = name_ends(connectors, ink, owner, page.glyph)
    connectors = joined_under_boxes(connectors, marks, [stack.rect for stack in stacks])
    relations = list(relations_of(connectors, marks, page.glyph))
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
    nodes = tuple(_node(page, at, stack, lost) for at, stack in enumerate(stacks))
    if sum(any(map(str.isalpha, node.label)) for node in nodes) < len(nodes) / 2:
        return None  # Stacked bars, with their values in them and grid lines between them.
    # A row of dashes may have been read as "111".
    words = [text for text in texts if not _DASHES.issuperset(text.words)]
    return Diagram(
        nodes,
        tuple(_edge(r, labels.get(r), drawn, words, page.glyph) for r in relations),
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


def _loose_texts(page: Page, ink: Mask, gaps: Image) -> list[Text]:
    """The text outside boxes. Most such diagrams have none, which spares the detector."""
    labels, marks = blobs(ink)
    sizes = [(mark.rect.width, mark.rect.height) for mark in marks]
    if not any(0.3 * page.glyph < min(size) and size[1] < 2 * page.glyph for size in sizes):
        return []
    # The marks at the ends of lines would be read as letters, and hide the labels next to them.
    at_boxes = np.isin(labels, np.unique(labels[ink & (gaps < 3)])) & (gaps < 2 * page.glyph)
    blank = (gaps == 0) | dilated(at_boxes, 2)
    pixels = np.where(blank[..., None], page.pixels[0, 0], page.pixels)
    lines = find_text(replace(page, pixels=pixels, marks=ink & ~blank))

    def is_text(line: Text) -> bool:
        """A line's mark may read as a letter or two, but is all one with its line."""
        own = [marks[at - 1].rect for at in np.unique(labels[line.rect.window]) if at]
        near = line.rect.grown(0.5 * page.glyph)
        at_box = not gaps[near.window].all() and len(line.words) == 1 and line.words.isupper()
        return not at_box and any(rect.overlap(near) == rect.area for rect in own)

    return [line for line in lines if is_text(line)]


def _spare_ink(ink: Mask, lines: Sequence[Connector], texts: Sequence[Text], glyph: float) -> Mask:
    """The ink that is no relation's line, mark or label."""
    known = painted([line.points for line in lines], ink, 0.4 * glyph).astype(np.uint8)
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
    relations: Sequence[Relation], lines: Sequence[Text], ink: Mask, glyph: float
) -> tuple[dict[Relation, Text], bool]:
    """Each relation's label, and whether every text was placed beyond doubt."""
    words = [line for line in lines if not _MULTIPLICITY.issuperset(line.words)]
    labels, all_placed = _matched(relations, paragraphs(words, ink), glyph)
    if all_placed:
        return labels, True
    # A label of two rows may stand on both sides of its line.
    return _matched(relations, paragraphs(words, np.zeros_like(ink)), glyph)


def _matched(
    relations: Sequence[Relation], texts: Sequence[Text], glyph: float
) -> tuple[dict[Relation, Text], bool]:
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
        settled=bool(lost[stack.rect.grown(MARK * page.glyph).window].sum() < page.glyph),
    )


def _edge(
    relation: Relation,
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
    words = label.words.strip("| ") if label else ""
    return Edge(source, target, words, round(confidence, 3), (first, second), dashed)
