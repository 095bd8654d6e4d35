"""Twice the ink takes about twice the work, counted in calls. Quadratic stages take four times."""

import cProfile
import pstats

import numpy as np
import pytest

from diagrade.images.raster import Rect, distance_to
from diagrade.parsing.vision.bridges import bridged
from diagrade.parsing.vision.captions import bare_nodes, label_links, paragraphs
from diagrade.parsing.vision.links import choose_links
from diagrade.parsing.vision.page import Page
from diagrade.parsing.vision.patches import Figure
from diagrade.parsing.vision.routes import find_ports, find_routes
from diagrade.parsing.vision.strokes import Strokes
from diagrade.parsing.vision.text import Text
from diagrade.parsing.vision.wires import find_wires

UNIT = 12
PITCH = 30


def calls(work, *arguments):
    profile = cProfile.Profile()
    profile.runcall(work, *arguments)
    return pstats.Stats(profile).total_calls


def row_of_nodes(count):
    """Nodes side by side, each with a line that drops from it to y = 40."""
    ink = np.zeros((100, PITCH * count), bool)
    owner = np.full(ink.shape, -1)
    rects = [Rect.sized(PITCH * at + 5, 5, 20, 15) for at in range(count)]
    for at, rect in enumerate(rects):
        owner[rect.window] = at
        ink[20:41, PITCH * at + 15] = True
    figures = [Figure.of_text(Text("node", rect, 1.0), rect) for rect in rects]
    return Strokes(ink, owner, []), figures


def page_of(strokes):
    pixels = np.dstack([np.where(strokes.ink, 0, 255).astype(np.uint8)] * 3)
    return Page(pixels, strokes.ink, UNIT, 0, np.eye(2, 3))


def routes_in(strokes):
    network = find_wires(strokes.ink, distance_to(strokes.owner >= 0), UNIT)
    page = page_of(strokes)
    return find_routes(page, network, find_ports(page, strokes, network, UNIT), UNIT)


@pytest.mark.parametrize(("spacing", "count"), [(15, 30), (4, 6)], ids=["coarse", "fine"])
def test_routes_through_a_mesh(spacing, count):
    def work(count):
        strokes, _ = row_of_nodes(count)
        strokes.ink[40:81:spacing] = strokes.ink[40:81, ::spacing] = True
        return calls(routes_in, strokes)

    assert work(2 * count) < 2.5 * work(count)


def test_a_long_bus_is_followed_to_its_end():
    strokes, _ = row_of_nodes(100)
    strokes.ink[40, 15:-14] = True
    reached = {route.target.figure for route in routes_in(strokes) if route.source.figure == 0}
    assert reached == set(range(1, 100))


def test_a_chain_among_dashes_and_captions():
    def trace(strokes, figures, texts):
        away = distance_to(strokes.owner >= 0)
        captions = paragraphs(texts, strokes.ink)
        broken = find_wires(strokes.ink, away, UNIT, spare_broken=True)
        mended = bridged(strokes, broken, away, [text.rect for text in captions], UNIT)
        network = find_wires(mended, away, UNIT)
        page = page_of(strokes)
        routes = find_routes(page, network, find_ports(page, strokes, network, UNIT), UNIT)
        links = choose_links(routes, figures, UNIT)
        assert len(links) == len(figures) - 1
        bare_nodes(page, captions, strokes, broken, network, away, UNIT)
        label_links(links, captions, np.zeros((*mended.shape, 3), np.uint8), UNIT)

    def work(count):
        strokes, figures = row_of_nodes(count)
        strokes.ink[:] = False
        strokes.ink[12, 15:-15] = strokes.ink[70:90, ::PITCH] = True
        strokes.ink[strokes.owner >= 0] = False
        texts = [Text("to", Rect.sized(PITCH * at + 9, 30, 12, 10), 1.0) for at in range(count)]
        return calls(trace, strokes, figures, texts)

    assert work(120) < 2.2 * work(60)
