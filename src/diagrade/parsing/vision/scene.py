"""The pipeline from pixels to a `Scene`, which `assemble` turns into a graph.

1. `page`: clean, level and scale the picture, and stop if it can't hold a diagram.
   `relations` reads a class or ER diagram by stages of its own, and stops.
2. `text` and `ocr`: find and read lines of text.
3. `nodes` and `patches`: find the closed shapes around text. `covers` finds what hides others.
4. `strokes`: take nodes and text away, which leaves the ink of the lines.
5. `spine` and `fishbone`: if that ink is a fishbone, read it and stop.
   Otherwise `groups`, `icons` and `frames` add captioned icons, and take frames out of the ink.
   `markers` adds captioned circles and diamonds, and `arrows` takes out short and block arrows.
6. `wires` and `bridges`: thin the ink to a network, and close its gaps.
7. `routes`: follow the network from node to node. `heads` says where the arrowheads are.
8. `links`: choose the routes that are edges, and their directions.
9. `captions`: make the remaining text edges' labels, or nodes without a box.

Lengths are given in `unit`, the height of a line of text, so that nothing depends on scale.
"""

from dataclasses import dataclass, replace
from statistics import median_low

from diagrade.diagram.graph import Diagram
from diagrade.images.raster import Image, distance_to
from diagrade.limits import Limits
from diagrade.parsing.vision.arrows import straight_arrows, with_routes_drawn
from diagrade.parsing.vision.bridges import bridged
from diagrade.parsing.vision.captions import bare_nodes, label_links, paragraphs
from diagrade.parsing.vision.covers import find_covers, placeholder
from diagrade.parsing.vision.fishbone import Fishbone, read_fishbone
from diagrade.parsing.vision.frames import without_frames
from diagrade.parsing.vision.groups import Frame, with_frames
from diagrade.parsing.vision.links import Link, choose_links, self_loops
from diagrade.parsing.vision.markers import captioned_markers, is_gateway, without_names
from diagrade.parsing.vision.nodes import find_figures
from diagrade.parsing.vision.page import Page, colour_steps, may_hold_diagram, prepare_page
from diagrade.parsing.vision.patches import Figure, with_tips
from diagrade.parsing.vision.relations import read_relations
from diagrade.parsing.vision.routes import Port, Route, find_ports, find_routes
from diagrade.parsing.vision.strokes import (
    Strokes,
    find_strokes,
    with_covers_as_nodes,
    with_dots_joined,
    with_figures,
)
from diagrade.parsing.vision.text import Text, find_text, text_height
from diagrade.parsing.vision.wires import find_wires

_DWARFED = 0.7
"""Nodes' text under this share of the usual size is dwarfed by a title, and needs a closer look."""
_MOST_PASSES = 5
"""Each pass over the page finds the bare text that is one more line away from a box."""


@dataclass(frozen=True)
class Scene:
    """What the stages saw, in the page's coordinates."""

    page: Page
    unit: float
    """The height of a line of text."""
    figures: list[Figure]
    captions: list[Text]
    """All text outside nodes."""
    strokes: Strokes
    ports: list[Port]
    links: list[Link]
    labels: dict[Link, Text]
    frames: tuple[Frame, ...] = ()


@dataclass(frozen=True)
class FishboneScene:
    page: Page
    figures: list[Figure]
    captions: list[Text]
    fishbone: Fishbone


def detect_scene(
    pixels: Image, limits: Limits, smaller: float = 1
) -> Scene | FishboneScene | Diagram | None:
    """None as soon as it is clear that the picture holds no diagram."""
    page = prepare_page(pixels, smaller)
    if page is None:
        return None
    steps = colour_steps(page)
    if not may_hold_diagram(page, steps):
        return None
    if smaller == 1 and (relations := read_relations(page, steps, limits)):
        return relations
    if len(lines := find_text(page)) < 2:
        return None
    unit = text_height(page, lines)
    covers = find_covers(page, steps)
    for cover in covers:
        steps[cover.grown(-2).window] = 255  # So that no node leaks into it.
    figures, loose = find_figures(page, steps, lines, unit)
    limits.check("graph_nodes", len(figures), "The diagram in this picture")
    if smaller == 1 and (share := _size_in_nodes(figures, page)) < _DWARFED:
        return detect_scene(pixels, limits, share)
    figures = with_tips([f for f in figures if not is_gateway(f)], page.pixels, steps, unit)
    strokes = find_strokes(page, figures, loose, covers, unit)
    captions = paragraphs(loose, strokes.ink)
    boxed = [replace(figure.text, rect=figure.rect) for figure in figures]
    if fishbone := read_fishbone(strokes, boxed, captions, unit):
        limits.check("graph_nodes", len(fishbone.causes) + 1, "The diagram in this picture")
        return FishboneScene(page, figures, captions, fishbone)
    markers = captioned_markers(page, strokes, captions, unit)
    loose = without_names(loose, markers)
    nodes, unboxed, frames = with_frames(page, steps, figures + markers, loose, unit)
    if frames or nodes != figures:
        titles = [frame.title for frame in frames if frame.title] + [m.text for m in markers]
        figures, strokes = nodes, find_strokes(page, nodes, unboxed + titles, covers, unit)
        ink = without_frames(strokes.ink, [frame.rect for frame in frames], unit)
        strokes, captions = replace(strokes, ink=ink), paragraphs(unboxed, ink)
    if len(figures) < 2:
        return None

    if covers:
        strokes = with_covers_as_nodes(strokes, len(figures), page, unit)
        figures = [*figures, *(Figure.of_text(placeholder(cover), cover) for cover in covers)]
    straight, strokes = straight_arrows(page, figures, [t.rect for t in captions], strokes, unit)
    strokes = replace(strokes, ink=with_dots_joined(strokes.ink, strokes.owner, unit))
    return replace(_traced(page, figures, captions, strokes, straight, unit), frames=tuple(frames))


def _traced(
    page: Page,
    figures: list[Figure],
    captions: list[Text],
    strokes: Strokes,
    straight: list[Route],
    unit: float,
    passes: int = 1,
) -> Scene:
    """Follow the lines, and again if some of them turn out to end at bare text."""
    node_distance = distance_to(strokes.owner >= 0)
    broken = find_wires(strokes.ink, node_distance, unit, spare_broken=True)
    texts = captions + [figure.text for figure in figures if not figure.holds(figure.text)]
    mended = bridged(strokes, broken, node_distance, [text.rect for text in texts], unit)
    network = find_wires(mended, node_distance, unit)
    ports = find_ports(page, strokes, network, unit)
    links = choose_links(find_routes(page, network, ports, unit) + straight, figures, unit)
    # Without one link between boxes, lines that end at text are more likely a picture's callouts.
    if (
        links
        and passes < _MOST_PASSES
        and (bare := bare_nodes(page, captions, strokes, broken, network, node_distance, unit))
    ):
        added = [Figure.of_text(text, text.rect.grown(0.3 * unit).clipped(mended)) for text in bare]
        rest = [text for text in captions if text not in bare]
        strokes = with_figures(strokes, added, len(figures))
        return _traced(page, figures + added, rest, strokes, straight, unit, passes + 1)
    links += self_loops(page, strokes, network, node_distance, unit)
    labels = label_links(links, captions, page.pixels, unit)
    ports += [route.source for route in straight]
    strokes = with_routes_drawn(strokes, straight)
    return Scene(page, unit, figures, captions, strokes, ports, links, labels)


def _size_in_nodes(figures: list[Figure], page: Page) -> float:
    """The height of the nodes' text, as a share of the height that the page was scaled for."""
    heights = [line.rect.height for figure in figures for line in figure.lines]
    return median_low(heights) / page.glyph if heights else 1
