"""The stages, in order."""

from dataclasses import dataclass, replace

import numpy as np

from diagrade.limits import Limits
from diagrade.parsing.vision.bridges import bridged
from diagrade.parsing.vision.enclosures import Figure
from diagrade.parsing.vision.figures import find_figures
from diagrade.parsing.vision.fishbone import Fishbone, read_fishbone
from diagrade.parsing.vision.labels import label_links, paragraphs
from diagrade.parsing.vision.links import Link, choose_links
from diagrade.parsing.vision.page import Page, prepare_page
from diagrade.parsing.vision.ports import Port, find_ports
from diagrade.parsing.vision.raster import Image, distance_to
from diagrade.parsing.vision.regions import colour_steps, may_hold_diagram
from diagrade.parsing.vision.routes import find_routes
from diagrade.parsing.vision.strokes import Strokes, find_strokes
from diagrade.parsing.vision.text import Text, find_text
from diagrade.parsing.vision.wires import find_wires


@dataclass(frozen=True)
class Scene:
    """What the stages saw, in the page's coordinates."""

    page: Page
    unit: float
    """The height of a line of text. The stages measure in it, and so don't depend on scale."""
    figures: list[Figure]
    captions: list[Text]
    """All text outside nodes."""
    strokes: Strokes
    ports: list[Port]
    links: list[Link]
    labels: dict[Link, Text]


@dataclass(frozen=True)
class FishboneScene:
    page: Page
    figures: list[Figure]
    fishbone: Fishbone


def see(pixels: Image, limits: Limits) -> Scene | FishboneScene | None:
    """None as soon as it is clear that the picture holds no diagram."""
    page = prepare_page(pixels)
    if page is None:
        return None
    steps = colour_steps(page)
    if not may_hold_diagram(page, steps) or len(lines := find_text(page)) < 2:
        return None
    unit = max(float(np.median([line.rect.height for line in lines])), page.glyph)
    figures, loose = find_figures(page, steps, lines, unit)
    limits.check("graph_nodes", len(figures), "The diagram in this picture")
    strokes = find_strokes(page, figures, loose, unit)
    captions = paragraphs(loose)
    boxed = [replace(figure.text, rect=figure.rect) for figure in figures]
    if fishbone := read_fishbone(strokes.ink, boxed, captions, unit):
        limits.check("graph_nodes", len(fishbone.causes) + 1, "The diagram in this picture")
        return FishboneScene(page, figures, fishbone)
    if len(figures) < 2:
        return None

    node_distance = distance_to(strokes.owner >= 0)
    broken = find_wires(strokes.ink, node_distance, unit)
    mended = bridged(strokes, broken, node_distance, [text.rect for text in captions], unit)
    network = find_wires(mended, node_distance, unit)
    ports = find_ports(strokes, network, unit)
    links = choose_links(find_routes(network, ports, unit), figures, unit)
    labels = label_links(links, captions, page.pixels, unit)
    return Scene(page, unit, figures, captions, strokes, ports, links, labels)
