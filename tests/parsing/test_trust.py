"""The warnings that say when a parse can't be trusted."""

import pytest

from diagrade.parsing.vision import parse_picture, trust
from diagrade.parsing.vision.relations import RELATIONS
from tests.parsing.sketch import SMOOTHING, Sketch, four_corners, loop


def three_arrows():
    """A sound flowchart, with room for a fourth line from Cat to Dog."""
    sketch = four_corners()
    sketch.line((160, 35), (280, 35))
    sketch.line((90, 57), (90, 203))
    sketch.line((350, 57), (350, 203))
    return sketch


def ellipse(sketch, *sides, fill=None):
    sketch.draw.ellipse([side * SMOOTHING for side in sides], fill, "black", 3)


def compartments():
    sketch = three_arrows()
    for x in (90, 350):
        sketch.polygon((x - 70, 247), (x + 70, 247), (x + 70, 258), (x - 70, 258))
    return sketch


def ending_in(*corners, fill=None):
    sketch = three_arrows()
    sketch.line((160, 225), (280, 225), head=None)
    sketch.polygon(*corners, fill=fill)
    return sketch


def aggregation():
    return ending_in((280, 225), (266, 217), (252, 225), (266, 233))


def inheritance():
    return ending_in((280, 225), (260, 214), (260, 236))


def composition():
    sketch = ending_in((280, 225), (266, 217), (252, 225), (266, 233), fill="black")
    sketch.polygon((90, 57), (82, 71), (90, 85), (98, 71), fill="black")
    return sketch


def crows_feet():
    sketch = four_corners()
    for x in (90, 350):
        sketch.line((x, 57), (x, 203), head=None)
        for y in (66, 72, 184):
            sketch.line((x - 8, y), (x + 8, y), head=None)
        sketch.line((x - 9, 203), (x, 187), (x + 9, 203), head=None)
    sketch.line((160, 35), (280, 35), head=None)
    return sketch


def multiplicities():
    sketch = three_arrows()
    sketch.text("0..1", 120, 170)
    return sketch


def plain_ring():
    sketch = four_corners()
    for ends in [(160, 35, 280, 35), (90, 57, 90, 203), (350, 57, 350, 203), (160, 225, 280, 225)]:
        sketch.line(ends[:2], ends[2:], head=None)
    return sketch


def chen():
    sketch = Sketch(620, 120)
    sketch.node("Author", 90, 60)
    sketch.node("Writes", 310, 60, "diamond")
    sketch.node("Book", 530, 60)
    sketch.line((160, 60), (240, 60), head=None)
    sketch.line((380, 60), (460, 60), head=None)
    return sketch


def lifelines():
    sketch = Sketch(620, 330)
    for label, x in [("Client", 90), ("Server", 310), ("Store", 530)]:
        sketch.node(label, x, 35)
        sketch.line((x, 57), (x, 320), head=None)
    for label, start, end, y in [("ask", 90, 310, 110), ("read", 310, 530, 160)]:
        sketch.line((start, y), (end, y))
        sketch.text(label, (start + end) / 2, y - 16)
    return sketch


def icons():
    sketch = Sketch(440, 160)
    for label, x in [("Gateway", 90), ("Store", 350)]:
        sketch.polygon((x - 60, 20), (x + 60, 20), (x + 60, 140), (x - 60, 140), fill="#dde")
        ellipse(sketch, x - 18, 32, x + 18, 68, fill="navy")
        sketch.text(label, x, 98)
    sketch.line((150, 80), (290, 80))
    return sketch


def notes():
    sketch = Sketch(440, 260)
    sketch.node("Ant", 90, 35)
    sketch.node("Bee", 350, 35)
    sketch.line((160, 35), (280, 35))
    for words, x, y in [("Region", 70, 160), ("Backup", 350, 170), ("Monitor", 210, 230)]:
        sketch.text(words, x, y)
    return sketch


def lone_nodes():
    sketch = four_corners()
    sketch.line((90, 57), (90, 203))
    return sketch


@pytest.mark.parametrize(
    ("draw", "warning"),
    [
        (compartments, trust.COMPARTMENTS),
        (aggregation, RELATIONS),
        (inheritance, RELATIONS),
        (composition, trust.LINE_ENDS),
        (crows_feet, trust.LINE_ENDS),
        (multiplicities, trust.MULTIPLICITIES),
        (plain_ring, trust.UNDIRECTED),
        (chen, trust.UNDIRECTED),
        (lifelines, trust.SPARE_INK),
        (icons, trust.ICONS),
        (notes, trust.SPARE_TEXT),
        (lone_nodes, trust.UNLINKED),
    ],
)
def test_what_the_graph_cannot_hold_is_named(draw, warning):
    assert warning in parse_picture(draw().picture()).warnings


@pytest.mark.parametrize("head", ["filled", "hollow", "open"])
def test_a_flowchart_gets_no_warning(head):
    diagram = parse_picture(loop(head))
    assert len(diagram.edges) == 5
    assert diagram.warnings == ()


def test_a_title_and_a_border_get_no_warning():
    sketch = Sketch(480, 220)
    sketch.polygon((8, 8), (472, 8), (472, 212), (8, 212))
    sketch.text("How to order", 240, 40)
    sketch.node("Choose", 110, 150)
    sketch.node("Pay", 370, 150)
    sketch.line((180, 150), (300, 150))
    diagram = parse_picture(sketch.picture())
    assert len(diagram.edges) == 1
    assert diagram.warnings == ()
