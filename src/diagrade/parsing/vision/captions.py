"""The text outside nodes: grouped into captions, which become edges' labels or unboxed nodes."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

import networkx as nx
import numpy as np
from scipy.optimize import linear_sum_assignment

from diagrade.images.raster import Image, Mask, Rect, blobs
from diagrade.parsing.vision.links import Link
from diagrade.parsing.vision.nearby import PointIndex
from diagrade.parsing.vision.ocr import has_chinese
from diagrade.parsing.vision.page import Page
from diagrade.parsing.vision.routes import SURE_HEAD, heads_at
from diagrade.parsing.vision.strokes import Strokes
from diagrade.parsing.vision.text import Text, joined, pieces
from diagrade.parsing.vision.wires import Network, Wire, loose_ends

_LINE_SPACING = 0.6
_NARROW_MARK = 0.3
_WORD_SPACING = 1.1
"""In text heights. A typewriter's space is nearly as wide as its letters are high."""
_LEADING = 1.45
_X_HEIGHT, _ASCENT, _DESCENT = 0.55, 0.75, 0.2
"""In ems."""

_FARTHEST = 4.0
_NOT_A_BRANCH = 1.0
"""In text heights. Most labels are on edges that leave a fork, so others count as further."""
_SIDE_BY_SIDE = 2.0

_REACH = 2.0
_SHORTEST_LINE = 1.0
_CLEAR_OF_NODES = 1.0
"""These three are in text heights."""
CONDITIONS = frozenset({"yes", "no", "true", "false", "else"})


def paragraphs(lines: Sequence[Text], ink: Mask) -> list[Text]:
    """Join words in a row, and then rows in a stack, unless a drawn line parts them."""
    level = [line for line in lines if not line.is_turned]
    turned = [line for line in lines if line.is_turned]
    return _grouped(_grouped(level, _word_gap, ink), _line_gap, ink) + turned


def _grouped(
    texts: Sequence[Text], gap_between: Callable[[Text, Text], Rect | None], ink: Mask
) -> list[Text]:
    graph: nx.Graph[Text] = nx.Graph()
    graph.add_nodes_from(texts)
    for one, other in _neighbours(texts):
        gap = gap_between(one, other)
        if gap is not None and ink[gap.window].sum() < max(gap.width, gap.height) / 2:
            graph.add_edge(one, other)
    return [joined(list(group)) for group in nx.connected_components(graph)]


def _neighbours(texts: Sequence[Text]) -> Iterator[tuple[Text, Text]]:
    """The pairs, both ways round, in which a corner of one is within a few lines of the other."""
    rects = [text.rect for text in texts]
    corners = PointIndex(
        [(x, y) for r in rects for x in (r.left, r.right) for y in (r.top, r.bottom)]
    )
    for text in texts:
        for at in set(corners.around(text.rect, 4 * text.rect.height) // 4):
            if texts[at] is not text:
                yield from ((text, texts[at]), (texts[at], text))


def _word_gap(one: Text, other: Text) -> Rect | None:
    first, second = one.rect, other.rect
    height = max(first.height, second.height)
    gap = Rect(
        first.right, max(first.top, second.top), second.left, min(first.bottom, second.bottom)
    )
    level = gap.height > 0.8 * min(first.height, second.height)
    widest = _WORD_SPACING + _NARROW_MARK * one.words.endswith(tuple("'’,.:"))
    return gap if level and 0 <= gap.width < widest * height else None


def _line_gap(one: Text, other: Text) -> Rect | None:
    upper, lower = one.rect, other.rect
    height = max(upper.height, lower.height)
    gap = Rect(max(upper.left, lower.left), upper.bottom, min(upper.right, lower.right), lower.top)
    left, right = upper.left - lower.left, upper.right - lower.right
    aligned = min(abs(left), abs(right), abs(left + right) / 2) < height / 2
    (above, em), (below, other_em) = _baseline_and_em(one), _baseline_and_em(other)
    close = gap.height < _LINE_SPACING * height or below - above < _LEADING * (em + other_em) / 2
    return gap if aligned and upper.top < lower.top and close else None


def _baseline_and_em(line: Text) -> tuple[float, float]:
    """How much of its em a line's ink fills depends on its letters: compare "ace" and "Rig"."""
    if has_chinese(line.words):
        return line.rect.bottom, line.rect.height
    ascent = _X_HEIGHT if re.fullmatch(r"[acegm-su-z ,.-]*", line.words) else _ASCENT
    descent = _DESCENT if re.search(r"[gjpqy(),]", line.words) else 0
    em = line.rect.height / (ascent + descent)
    return line.rect.bottom - descent * em, em


def label_links(
    links: Sequence[Link], labels: Sequence[Text], pixels: Image, unit: float
) -> dict[Link, Text]:
    """Each link's label. Labels that stand side by side are read as one, and are parted here."""
    chosen = _match_labels(links, labels, unit)
    leaving = defaultdict(list)
    for link in (link for link in links if link.accepted):
        leaving[link.ends[0]].append(link)
    for link, label in list(chosen.items()):
        exits = leaving[link.ends[0]]
        bare = [e for e in exits if e not in chosen and _label_cost(e, label, unit) < _SIDE_BY_SIDE]
        if link.accepted and bare:
            parts = pieces(pixels, label)
            parted = _match_labels([link, *bare], parts, unit)
            if link in parted and len(parted) == len(parts) > 1:
                chosen |= parted
    for link, label in list(chosen.items()):  # A label before a fork is on every branch.
        for other in (e for e in leaving[link.ends[0]] if link.accepted and e not in chosen):
            alike = _label_cost(other, label, unit) <= _label_cost(link, label, unit)
            if alike and other.route.source is link.route.source:
                chosen[other] = label
    return chosen


def _match_labels(links: Sequence[Link], labels: Sequence[Text], unit: float) -> dict[Link, Text]:
    """Match labels to accepted edges one to one. A doubted edge takes a label that lies on it."""
    accepted = [link for link in links if link.accepted]
    if not accepted or not labels:
        return {}
    exits = Counter(link.ends[0] for link in accepted)
    costs = label_costs(accepted, labels, unit)
    costs += _NOT_A_BRANCH * np.array([[exits[link.ends[0]] < 2] for link in accepted])
    matches = zip(*linear_sum_assignment(np.minimum(costs, _FARTHEST)), strict=True)
    chosen = {accepted[row]: labels[at] for row, at in matches if costs[row, at] < _FARTHEST}
    doubted = [link for link in links if not link.accepted]
    for link, row in zip(doubted, label_costs(doubted, labels, unit), strict=True):
        if row.min() < 1:
            chosen[link] = labels[row.argmin()]
    return chosen


def label_costs(links: Sequence[Link], labels: Sequence[Text], unit: float) -> Image:
    """A row for each link and a column for each label. Those far apart are not measured."""
    costs = np.full((len(links), len(labels)), np.inf)
    if links:
        points = PointIndex(np.vstack([link.route.points for link in links]))
        row_of = np.repeat(np.arange(len(links)), [len(link.route.points) for link in links])
        for at, label in enumerate(labels):
            for row in np.unique(row_of[points.around(label.rect, _FARTHEST * unit)]):
                costs[row, at] = _label_cost(links[row], label, unit)
    return costs


def _label_cost(link: Link, label: Text, unit: float) -> float:
    points = link.route.points
    gap = label.rect.distance(points).min()
    # Among lines that all touch the label, the one through its middle owns it.
    off_centre = np.linalg.norm(points - label.rect.centre, axis=1).min()
    return float(0.8 * gap + 0.2 * off_centre) / unit


def bare_nodes(
    page: Page,
    captions: Sequence[Text],
    strokes: Strokes,
    broken: Network,
    mended: Network,
    node_distance: Image,
    unit: float,
) -> list[Text]:
    """Text that an arrowhead points at, or at which a line from a node stops for good."""

    def free_ends(network: Network) -> list[Wire]:
        ends = [
            end
            for end in loose_ends(network)
            if len(end) > _SHORTEST_LINE * unit
            and node_distance[end.start[::-1]] > _CLEAR_OF_NODES * unit
        ]
        return [end for end, _ in _pointing(ends, captions, unit)]

    stopping, gaps = free_ends(mended), free_ends(broken)
    if stopping:
        labels, _ = blobs(strokes.ink)
        from_nodes = set(labels[strokes.ink & (node_distance < unit)].tolist())
        stopping = [end for end in stopping if labels[end.start[::-1]] in from_nodes]
    heads = heads_at(page, strokes, gaps, unit)
    stopping += [end for end, head in zip(gaps, heads, strict=True) if head > SURE_HEAD]
    reached = {text for _, text in _pointing(stopping, captions, unit)}
    return [
        text
        for text in captions
        if text in reached
        and sum(map(str.isalpha, text.words)) > 1
        and text.words.lower() not in CONDITIONS
    ]


def _pointing(ends: list[Wire], texts: Sequence[Text], unit: float) -> list[tuple[Wire, Text]]:
    tips = PointIndex([end.start for end in ends])
    return [
        (ends[at], text)
        for text in texts
        for at in tips.around(text.rect, (_REACH + 1) * unit)
        if _points_at(ends[at], text, unit)
    ]


def _points_at(end: Wire, text: Text, unit: float) -> bool:
    ray = end.points[0] - np.outer(np.linspace(0, _REACH * unit, 8), end.heading(unit))
    return bool(text.rect.distance(ray).min() < 0.2 * unit)
