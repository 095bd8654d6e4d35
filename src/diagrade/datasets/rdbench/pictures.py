"""One picture of the benchmark: a flowchart on a topic, its .drawio XML and its PNG."""

import random
from collections import Counter
from dataclasses import dataclass

from diagrade.datasets.rdbench.flowcharts import sample_flowchart
from diagrade.datasets.rdbench.library import Topic
from diagrade.diagram.drawing import Direction
from diagrade.diagram.drawio_writer import to_drawio
from diagrade.diagram.graph import Diagram
from diagrade.diagram.legible import IllegibleError, draw_legibly
from diagrade.diagram.render import page_of
from diagrade.diagram.styles import STYLES

LONG_SIDE = 1024
SMALLEST_TEXT = 12
"""In pixels, at the picture's own size."""
_LARGEST_ZOOM = 1.4
_LEFT_RIGHT_SHARE = 0.35
_TRIES = 500


@dataclass(frozen=True)
class Figure:
    diagram: Diagram
    layout: Direction
    xml: str
    png: bytes


def draw_figure(topic: Topic, rng: random.Random, rejects: Counter[str]) -> Figure:
    """Sample flowcharts until one can be drawn legibly, counting the others in `rejects`."""
    layout: Direction = "left-right" if rng.random() < _LEFT_RIGHT_SHARE else "top-down"
    for _ in range(_TRIES):
        diagram, style = sample_flowchart(topic, rng), rng.choice(STYLES)
        try:
            xml = to_drawio(draw_legibly(diagram, style, layout))
        except IllegibleError as reason:
            rejects[str(reason)] += 1
            continue
        page = page_of(xml)
        zoom = min(_LARGEST_ZOOM, (LONG_SIDE - 1) / max(page.width, page.height))
        if style.font_size * zoom >= SMALLEST_TEXT:
            return Figure(diagram, layout, xml, page.png(zoom))
        rejects["text too small"] += 1
    raise ValueError(f"The topic '{topic.name}' gives no legible {layout} flowchart.")
