"""Warnings that a parse is incomplete: ink and text left unexplained, or notation that a graph of
labelled nodes and arrows can't hold, such as UML's, ER's and icons.

The thresholds let a title, a logo or one missed arrowhead pass, as ordinary flowcharts have them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from diagrade.diagram.graph import Diagram
from diagrade.images.raster import (
    Image,
    Mask,
    Rect,
    as_bytes,
    blobs,
    dilated,
    disc,
    distance_to,
    unlike,
)
from diagrade.parsing.vision.covers import HIDDEN
from diagrade.parsing.vision.links import FAINT_HEAD, Link, is_headless
from diagrade.parsing.vision.nearby import PointIndex
from diagrade.parsing.vision.page import filled
from diagrade.parsing.vision.patches import Figure
from diagrade.parsing.vision.routes import SURE_HEAD
from diagrade.parsing.vision.scene import FishboneScene, Scene
from diagrade.parsing.vision.wires import thinned

COMPARTMENTS = "Some boxes have compartments, as classes and tables do."
ICONS = "Some nodes are icons or pictures."
LINE_ENDS = "Some lines end in marks other than arrowheads, as in UML and ER diagrams."
MULTIPLICITIES = "Some lines carry UML's multiplicities or stereotypes."
UNDIRECTED = "Some lines have no arrowhead, so their direction is a guess."
SPARE_INK = "Some lines or shapes, such as frames, lifelines or icons, are in no node or edge."
SPARE_TEXT = "Some text belongs to no node or edge."
HANDWRITTEN = "The text is handwritten or hard to read."
UNLINKED = "Some nodes have no edge."

_MOST_SPARE_INK = 0.25
"""The length of the lines in no edge, as a share of the length of the edges."""
_MOST_SPARE_TEXTS = 2
_MOST_SPARE_SHARE = 0.2
"""More texts than `_MOST_SPARE_TEXTS` may be left over if they are at most this share of all."""
_MOST_ODD_SHARE = 0.25
"""Of the edges, those with no arrowhead, or with an odd mark, that may be misreadings."""
_BESIDE_EDGE = 0.9
_DASH_GAP = 0.4
"""In text heights: how near an edge or a node ink is part of it, and the gap between dashes."""
_UML = re.compile(r"(?<![\w.])[01] ?\.{2,3} ?(?:[\d*nNmM]|$)|[«<]<? ?[a-z ]+(?:»|>>)")
_MANY = frozenset("*nNmM")
_LEGIBLE = {"drawn by hand": 0.985, "drawn by a program": 0.92}
"""The least mean confidence of OCR. It is surer of handwriting than it should be."""
_REGULAR = 0.98

_WALL = 4
"""How far an outline may lie from its node's interior, in pixels."""
_COMPARTMENT = 0.5
_ICON = 1.2
"""In text heights: the least height of a compartment, and the least side of an icon."""
_CONTRAST = 50
_HOLLOW_AREAS = (0.06, 2.5)
_SOLID_AREAS = (0.2, 2.5)
"""In square text heights. The shape of a smaller line end is lost in its pixels."""
_CONVEX = 0.85
_SYMMETRIC = 0.88
"""Turned by half a turn, a diamond or a circle covers all of itself, and a triangle two thirds."""


@dataclass(frozen=True)
class LineEnd:
    """A closed shape where a line meets a node."""

    hollow: bool
    triangular: bool


def graph_warnings(scene: Scene, diagram: Diagram) -> tuple[str, ...]:
    links = [link for link in scene.links if link.accepted]
    on_edges = np.zeros(scene.strokes.ink.shape, bool)
    for link in links:
        on_edges[link.route.points[:, 1], link.route.points[:, 0]] = True
    return (*_unmodelled(scene, links, on_edges, diagram), *_unexplained(scene, links, on_edges))


def fishbone_warnings(scene: FishboneScene) -> tuple[str, ...]:
    named = len(scene.fishbone.causes) + 1
    texts = len(scene.figures) + len(scene.captions)
    return (SPARE_TEXT,) if _is_much(texts - named, texts) else ()


def _unmodelled(scene: Scene, links: list[Link], on_edges: Mask, diagram: Diagram) -> Iterator[str]:
    figures = [figure for figure in scene.figures if figure.text.words != HIDDEN]
    if sum(has_compartment(scene, figure) for figure in figures) >= 2:
        yield COMPARTMENTS
    if sum(_holds_icon(scene, figure) for figure in figures) >= 2:
        yield ICONS
    # A cover hides the arrowheads of the lines that end at it.
    seen = [link for link in links if all(scene.figures[at] in figures for at in link.ends)]
    is_tree = diagram.category == "hierarchy"
    if _has_odd_ends(scene, on_edges, seen, is_tree):
        yield LINE_ENDS
    texts = [*scene.captions, *(line for figure in figures for line in figure.lines)]
    words = {text.words for text in scene.captions}
    if any(_UML.search(text.words) for text in texts) or ("1" in words and words & _MANY):
        yield MULTIPLICITIES
    # A hierarchy needs no arrowheads. With diamonds, plain lines are Chen's ER notation.
    plain_tree = is_tree and is_headless([link.route for link in links])
    has_diamond = any(figure.shape == "diamond" for figure in figures)
    plain = sum(link.route.target.head <= FAINT_HEAD for link in seen)
    if (has_diamond or not plain_tree) and plain > max(_MOST_ODD_SHARE * len(seen), 1):
        yield UNDIRECTED


def _has_odd_ends(scene: Scene, on_edges: Mask, links: list[Link], is_tree: bool) -> bool:
    ends = _line_ends(scene, on_edges)
    hollow = [end for end in ends if end.hollow]
    solid = [end for end in ends if not end.hollow]
    # Hollow triangles on all lines are a style of arrow. On only some, they mean inheritance.
    inherits = 0 < len(hollow) < len(links) / 2
    # Bars and crow's feet widen a line as an arrowhead does, but at both of its ends.
    tails = [link.route.source for link in links if link.route.target.is_head]
    marked_twice = sum(tail.is_head and not tail.at_fork for tail in tails) > len(links) / 2
    # A blurred arrowhead is as round as a dot, but the classifier is sure of it.
    unsure = sum(link.route.target.head < SURE_HEAD or link.route.source.is_head for link in links)
    blunt = min(sum(not end.triangular for end in solid), unsure)
    return (
        inherits
        or (marked_twice and not is_tree)
        or _count_crows_feet(scene) > _MOST_ODD_SHARE * len(links)
        or sum(not end.triangular for end in hollow) > _MOST_ODD_SHARE * len(hollow)
        or blunt > max(len(solid) / 3, 1)
    )


def _unexplained(scene: Scene, links: list[Link], on_edges: Mask) -> Iterator[str]:
    if _spare_length(scene, on_edges) > _MOST_SPARE_INK * on_edges.sum():
        yield SPARE_INK
    labels = [scene.labels[link].rect for link in links if link in scene.labels]
    spare = [text for text in scene.captions if not any(map(text.rect.overlap, labels))]
    if _is_much(len(spare), len(scene.figures) + len(scene.captions)):
        yield SPARE_TEXT
    alone = len(scene.figures) - len({figure for link in links for figure in link.ends})
    # A cover cuts lines, which the graph shows with its hidden nodes and candidates.
    if alone > 1 and not scene.strokes.covers:
        yield UNLINKED
    if _is_illegible(scene):
        yield HANDWRITTEN


def _is_illegible(scene: Scene) -> bool:
    """A program draws most shapes symmetric, in a mirror or by half a turn. A hand doesn't."""
    seen = [figure for figure in scene.figures if figure.text.words != HIDDEN]
    symmetries = [
        max(np.flip(figure.interior, axes)[figure.interior].mean() for axes in (1, (0, 1)))
        for figure in seen
    ]
    least = _LEGIBLE["drawn by hand" if np.median(symmetries) < _REGULAR else "drawn by a program"]
    lines = [*scene.captions, *(line for figure in seen for line in figure.lines)]
    return bool(np.mean([line.confidence for line in lines]) < least)


def _spare_length(scene: Scene, on_edges: Mask) -> int:
    """The length of the lines in no edge, without lanes, underlines or a border round the page."""
    unit, nodes = scene.unit, scene.strokes.owner >= 0
    whole = Rect.around(figure.rect for figure in scene.figures)
    rows, columns = whole.window
    ink = dilated(scene.strokes.ink, _DASH_GAP * unit / 2)
    labels, marks = blobs(ink)
    for mark in marks:
        if min(mark.rect.width, mark.rect.height) < unit and not nodes[mark.rect.window].any():
            ink[mark.rect.window] &= labels[mark.rect.window] != mark.label
    lanes = (ink[:, columns].mean(axis=1) > 0.95)[:, None] | (ink[rows].mean(axis=0) > 0.95)
    labels, marks = blobs(ink & (distance_to(on_edges | nodes) > _BESIDE_EDGE * unit))
    spare = [
        mark.label
        for mark in marks
        if max(mark.rect.width, mark.rect.height) > 1.5 * unit
        and mark.rect.overlap(whole) < whole.area
    ]
    return int((thinned(np.isin(labels, spare)) & ~lanes).sum()) if spare else 0


def _is_much(spare: int, texts: int) -> bool:
    return spare > max(_MOST_SPARE_TEXTS, _MOST_SPARE_SHARE * texts)


def has_compartment(scene: Scene, figure: Figure) -> bool:
    """Whether both sides of a box carry on past its top or bottom, as those of a class do."""
    rect, reach = figure.rect, _WALL + round(_COMPARTMENT * scene.unit)

    def carries_on(top: int) -> bool:
        beyond = Rect(rect.left - 1 - _WALL, top, rect.right + 1 + _WALL, top + reach)
        strip = scene.page.marks[beyond.window]
        walls = (strip[:, : 2 * _WALL], strip[:, -2 * _WALL :])
        # Unlike a shadow, a compartment is mostly blank.
        return bool(strip.size and all(w.any(axis=1).all() for w in walls) and strip.mean() < 0.5)

    is_box = figure.interior.mean() > 0.9
    return bool(is_box and (carries_on(rect.bottom) or carries_on(rect.top - reach)))


def _holds_icon(scene: Scene, figure: Figure) -> bool:
    """Whether something compact is drawn in a node, apart from its text."""
    pixels = scene.page.pixels[figure.rect.window]
    inner = _depth(figure.interior) > 0.3 * scene.unit
    for line in figure.lines:
        inner[line.rect.grown(0.4 * scene.unit).within(figure.rect).window] = False
    fill = np.median(pixels[figure.interior][::5], axis=0)
    drawn = inner & (unlike(pixels, fill) > _CONTRAST)
    return any(
        min(mark.rect.width, mark.rect.height) > _ICON * scene.unit
        and mark.area > 0.3 * mark.rect.area
        for mark in blobs(dilated(drawn, 1))[1]
    )


def _count_crows_feet(scene: Scene) -> int:
    """How many lines part into three short prongs just before a node."""
    prongs = [port for port in scene.ports if port.at_fork]
    forks = PointIndex([port.wire.end for port in prongs])
    feet = set()
    for port in prongs:
        foot = forks.near(port.wire.points[-1], 0.3 * scene.unit)
        if sum(prongs[at].figure == port.figure for at in foot) >= 3:
            feet.add(foot[0])
    return len(feet)


def _line_ends(scene: Scene, on_edges: Mask) -> list[LineEnd]:
    """The closed shapes on edges, next to nodes. Open arrowheads are not among them."""
    ink, nodes = scene.strokes.ink, scene.strokes.owner >= 0
    holes = ~scene.page.marks & (unlike(scene.page.pixels, scene.page.paper) < 2 * _CONTRAST)
    for text in scene.captions:
        holes[text.rect.window] = False
    half_width = np.median(distance_to(~ink)[on_edges & ink]) if (on_edges & ink).any() else 1
    bulk = cv2.morphologyEx(as_bytes(ink), cv2.MORPH_OPEN, disc(2 * float(half_width) + 0.5)) > 0
    solid = dilated(bulk, 2) & ink  # Opening rounds a head's corners off.
    return [
        LineEnd(hollow, triangular)
        for hollow, patches, areas in ((True, holes, _HOLLOW_AREAS), (False, solid, _SOLID_AREAS))
        for rect, patch, triangular in _convex_patches(patches, areas, scene.unit)
        if on_edges[rect.grown(0.2 * scene.unit).window].any()
        and nodes[rect.grown(scene.unit).window].any()
        # Where a line slants into a node, it and a barb close off a wedge against the outline.
        and nodes[rect.window][patch].mean() < 0.1
        # The strokes have small hollow heads filled in.
        and (hollow or scene.page.marks[rect.window][patch].mean() > 0.9)
    ]


def _convex_patches(
    mask: Mask, areas: tuple[float, float], unit: float
) -> Iterator[tuple[Rect, Mask, bool]]:
    """Each one's place, its pixels, and whether it is a triangle."""
    labels, patches = blobs(mask, min_area=areas[0] * unit**2, connectivity=4)
    for patch in (patch for patch in patches if patch.area < areas[1] * unit**2):
        own = labels[patch.rect.window] == patch.label
        if max(own.shape) > 6 * _depth(own).max():
            continue  # A thick line, or the gap between two lines.
        if patch.area > _CONVEX * cv2.contourArea(cv2.convexHull(filled(own)[1])):
            yield patch.rect, own, _symmetry(own) < _SYMMETRIC


def _symmetry(patch: Mask) -> float:
    middle = np.argwhere(patch).mean(axis=0)[::-1]
    half_turn = cv2.getRotationMatrix2D(middle.tolist(), 180, 1)
    turned = cv2.warpAffine(patch.astype(np.float32), half_turn, patch.shape[::-1])
    return float(turned[patch].mean())


def _depth(mask: Mask) -> Image:
    return distance_to(~np.pad(mask, 1))[1:-1, 1:-1]
