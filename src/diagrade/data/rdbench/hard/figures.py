"""Drawing a hard flowchart: its difficulties are drawn by lot, and then read off the drawing."""

import random
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import cv2
import networkx as nx

from diagrade.data.rdbench.figures import TRIES, TRIES_IN_A_STYLE, Drawn
from diagrade.data.rdbench.hard.process import LONG_JUMP, Process, sample_process
from diagrade.data.rdbench.kinds.draft import Chart, shuffled
from diagrade.data.rdbench.library import hard_words, topics
from diagrade.data.rdbench.pictures import LONG_SIDE, styles_for
from diagrade.data.rdbench.plan import Order
from diagrade.data.rdbench.schema import Topic
from diagrade.data.rdbench.stages.generation import Figure
from diagrade.data.rdbench.stages.verifier import verify
from diagrade.diagram.drawing import Direction, Drawing
from diagrade.diagram.export import to_drawio
from diagrade.diagram.geometry import bounds, corners
from diagrade.diagram.graph import Diagram, Group
from diagrade.diagram.grid_layout import Habits, cells_of, grid_layout
from diagrade.diagram.grid_routing import Spot
from diagrade.diagram.legible import IllegibleError, finished, with_font_for
from diagrade.diagram.ornaments import with_captions, with_legend, with_note
from diagrade.diagram.render import page_of
from diagrade.diagram.styles import Style
from diagrade.diagram.text import CHINESE, HANDWRITING
from diagrade.errors import UserError
from diagrade.seeds import seeded

_SHARES = {
    "lanes": 0.35,
    "groups": 0.55,
    "notes": 0.35,
    "legend": 0.25,
    "repeated_labels": 0.3,
    "captions": 0.25,
    "small_arrowheads": 0.35,
    "hand_drawn": 0.25,
    "screenshot": 0.4,
}
DIFFICULTIES = ("crossings", "merges", "long_back_edges", *_SHARES)
LONGEST_SIDE = 2_600
SMALLEST_TEXT, SMALLEST_CHINESE, SMALLEST_ARROWHEAD = 11, 13, 6
"""In pixels, in a screenshot. Other pictures' text is 2 px larger."""
_LARGEST_ZOOM = 1.4
_JPEG_QUALITY = (35, 75)
_MOST_IN_LANES = 30
_SAME_LANE = 0.55


@dataclass(frozen=True)
class HardDrawn(Drawn):
    process: Process
    difficulties: tuple[str, ...]


def fill_hard_order(
    order: Order, name: str, seed: int, rejects: Counter[str], held_out: bool
) -> HardDrawn:
    """`name` seeds the lots, and failures go in `rejects`."""
    rng, (variant,), nodes = seeded("rdbench hard", seed, name), order.variants, order.nodes or 0
    pool = [topic for topic in topics(variant.language) if topic.held_out == held_out]
    direction: Direction = "left-right" if variant.layout == "left-right" else "top-down"
    for attempt in range(TRIES):
        # These are kept through many failures, so that those which are hard to fit stay common.
        if attempt % TRIES_IN_A_STYLE == 0:
            wanted = {name for name, share in _SHARES.items() if rng.random() < share}
            wanted -= {"lanes"} if nodes > _MOST_IN_LANES else set()
            style = _styled(rng.choice(styles_for(held_out)), wanted)
        chosen = _topics_for(order.topic, pool, rng)
        if process := sample_process(chosen, nodes, "repeated_labels" in wanted, rng):
            try:
                drawing = _drawing(process, chosen[0].domain, style, direction, wanted, rng)
                figure = _figure(drawing, process, direction, "screenshot" in wanted, rng)
            except IllegibleError as reason:
                rejects[str(reason)] += 1
                continue
            found = wanted - {"lanes", "groups"} | set(_seen_in(drawing, process))
            difficulties = tuple(name for name in DIFFICULTIES if name in found)
            return HardDrawn(variant, process.schema, style, figure, process, difficulties)
    raise UserError(f"'{order.topic}' gave no legible diagram in {TRIES:,} tries.")


def _topics_for(name: str, pool: Sequence[Topic], rng: random.Random) -> list[Topic]:
    """The named one first, and then the others of its domain."""
    domain = next(topic.domain for topic in pool if topic.name == name)
    return sorted(shuffled(pool, rng), key=lambda t: (t.name != name, t.domain != domain))


def _styled(style: Style, wanted: Collection[str]) -> Style:
    style = replace(style, curved=False)
    if "small_arrowheads" in wanted:
        size = 6.5 if "hand_drawn" in wanted else 5  # A second stroke of the pen hides the tip.
        style = replace(style, arrow_size=size, line_width=min(style.line_width, 1.2))
    if "hand_drawn" in wanted:
        style = replace(style, sketch=True, font=HANDWRITING, font_size=17)
    return style


def _drawing(
    process: Process,
    domain: str,
    style: Style,
    direction: Direction,
    wanted: Collection[str],
    rng: random.Random,
) -> Drawing:
    diagram, language = process.schema.diagram, process.schema.language
    words, in_lanes = hard_words(language), "lanes" in wanted
    if in_lanes:
        titles = rng.sample(words.lanes[domain], rng.randint(3, 4))
        cells = _in_lanes(Chart(process.schema), len(titles), rng)
        homes = {node: titles[column] for node, (column, _) in cells.items()}
    else:
        cells = _side_by_side(process)
        framed = "groups" in wanted and any(process.stages.values())
        homes = {node: words.group.format(at + 1) for node, at in process.stages.items() if framed}
    groups = (
        Group(title, title, tuple(node for node in homes if homes[node] == title))
        for title in dict.fromkeys(homes.values())
    )
    markers = ("diamond", "terminal") if "captions" in wanted else ()
    captioned = [node.id for node in diagram.nodes if node.shape in markers]
    style = with_font_for(diagram, replace(style, font=CHINESE) if language == "zh" else style)
    drawing = grid_layout(
        replace(diagram, groups=tuple(groups)),
        replace(style, font_size=max(style.font_size, 16)) if language == "zh" else style,
        direction,
        cells,
        Habits(crossings=True, lanes=in_lanes, captioned=captioned),
    )
    if drawing is None:
        raise IllegibleError("no way for an arrow")
    drawing = finished(with_captions(drawing, captioned))
    if "notes" in wanted:
        for note in rng.sample(words.notes, 1 + rng.randint(0, 1 + len(diagram.nodes) // 30)):
            drawing = with_note(drawing, note, rng)
    return (
        with_legend(drawing, words.legend, words.meanings, rng) if "legend" in wanted else drawing
    )


def _side_by_side(process: Process) -> dict[str, Spot]:
    """Each stage is laid out by itself, a column apart from the last, as on a wide page."""
    diagram, stages, cells, first = process.schema.diagram, process.stages, dict[str, Spot](), 0
    for stage in sorted(set(stages.values())):
        part = Diagram(
            tuple(node for node in diagram.nodes if stages[node.id] == stage),
            tuple(e for e in diagram.edges if stages[e.source] == stages[e.target] == stage),
        )
        cells |= {node: (first + column, row) for node, (column, row) in cells_of(part).items()}
        first = max(column for column, _ in cells.values()) + 2
    return cells


def _in_lanes(chart: Chart, lanes: int, rng: random.Random) -> dict[str, Spot]:
    """Work mostly stays in a lane. Where it is handed over, it may stay in the same row."""
    onward = chart.graph.copy()
    onward.remove_edges_from(chart.loops)
    cells: dict[str, Spot] = {chart.start: (rng.randrange(lanes), 0)}
    for node in list(nx.lexicographical_topological_sort(onward, key=chart.labels.index))[1:]:
        before = [cells[other] for other in onward.predecessors(node)]
        lane, row = max(before, key=lambda cell: cell[1])
        taken = set(cells.values())
        beside = [at for at in (lane - 1, lane + 1) if 0 <= at < lanes]
        if (lane, row + 1) in taken or rng.random() > _SAME_LANE:
            lane = min(shuffled(beside, rng), key=lambda at: (at, row) in taken)
        row += len(before) > 1
        while (lane, row) in taken:
            row += 1
        cells[node] = lane, row
    if len({lane for lane, _ in cells.values()}) < lanes:
        raise IllegibleError("an empty lane")
    return cells


def _figure(
    drawing: Drawing, process: Process, layout: Direction, screenshot: bool, rng: random.Random
) -> Figure:
    style = drawing.style
    text = SMALLEST_CHINESE if process.schema.language == "zh" else SMALLEST_TEXT
    least = max(
        (text + (rng.uniform(0, 1.5) if screenshot else 2)) / style.font_size,
        (SMALLEST_ARROWHEAD + style.sketch) / (style.arrow_size + style.line_width),
    )
    side = max(bounds([corner for box in drawing.boxes.values() for corner in corners(box)])[2:])
    usual = min(_LARGEST_ZOOM, 0.9 * LONG_SIDE[-1] / side)
    zoom = round(0.0005 + (least if screenshot else max(least, usual)), 3)
    xml = to_drawio(drawing := replace(drawing, zoom=zoom))
    if findings := verify(xml, process.schema):
        raise IllegibleError(f"failed verification: {findings[0].fault}")
    page = page_of(xml)
    if max(page.width, page.height) * zoom > LONGEST_SIDE:
        raise IllegibleError("too large a picture")
    if not screenshot:
        return Figure(xml, page.png(zoom), layout, drawing)
    # It was shown at one size, and then scaled and compressed on its way into a document.
    shown = page.pixels(zoom * rng.uniform(1.1, 1.5))
    size = round(page.width * zoom), round(page.height * zoom)
    scaled = cv2.resize(shown, size, interpolation=cv2.INTER_AREA)
    quality = cv2.IMWRITE_JPEG_QUALITY, rng.randint(*_JPEG_QUALITY)
    return Figure(
        xml, cv2.imencode(".jpg", scaled, quality)[1].tobytes(), layout, drawing, suffix="jpg"
    )


def _seen_in(drawing: Drawing, process: Process) -> Iterator[str]:
    """The difficulties that the layout decides."""
    yield from ("lanes" if frame.is_lane else "groups" for frame in drawing.frames)
    if any(
        left < x < left + width and top < y < top + height
        for (left, y, width, _), (x, top, _, height) in product(drawing.pieces, repeat=2)
    ):
        yield "crossings"
    if len({route.points[-1] for route in drawing.routes}) < len(drawing.routes):
        yield "merges"
    chart = Chart(process.schema)
    if any(nx.shortest_path_length(chart.graph, to, at) >= LONG_JUMP for at, to in chart.loops):
        yield "long_back_edges"
