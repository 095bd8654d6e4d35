from itertools import pairwise

from diagrade.parsing.vision import parse_picture
from diagrade.parsing.vision.covers import HIDDEN
from tests.parsing.sketch import Sketch, triples

STEPS = ("Wash", "Peel", "Slice the onions", "Fry", "Serve")


def column():
    sketch = Sketch(420, 460)
    for at, label in enumerate(STEPS):
        sketch.node(label, 110, 40 + 95 * at)
        if at:
            sketch.line((110, 95 * at - 33), (110, 95 * at + 18))
    sketch.line((180, 325), (340, 325), (340, 40), (180, 40))
    return sketch


def chain(*labels):
    return {(one, "", other) for one, other in pairwise(labels)} | {("Fry", "", "Wash")}


def test_a_covered_node_keeps_its_place_and_its_edges_are_doubted():
    sketch = column()
    sketch.cover(25, 180, 195, 275)
    diagram = parse_picture(sketch.picture())
    assert triples(diagram) == chain("Wash", "Peel", HIDDEN, "Fry", "Serve")
    (hidden,) = (node for node in diagram.nodes if node.label == HIDDEN)
    assert hidden.confidence == 0
    assert all(edge.confidence <= 0.5 for edge in diagram.incoming(hidden.id))


def test_a_covered_line_is_followed_and_no_node_is_invented():
    sketch = column()
    sketch.cover(290, 140, 400, 230)
    assert triples(parse_picture(sketch.picture())) == chain(*STEPS)


def test_a_half_covered_node_keeps_its_edges():
    sketch = column()
    sketch.cover(10, 180, 122, 275)
    assert triples(parse_picture(sketch.picture())) == chain("Wash", "Peel", "onions", *STEPS[3:])


def test_the_children_of_a_covered_node_stay_under_it():
    sketch = Sketch(520, 300)
    sketch.node("Board", 260, 30)
    for label, x, y, above in [
        ("Sales", 170, 150, 260),
        ("Legal", 430, 150, 260),
        ("North", 85, 270, 170),
        ("South", 255, 270, 170),
        ("Patents", 430, 270, 430),
    ]:
        sketch.node(label, x, y)
        sketch.line((above, y - 98), (above, y - 60), (x + 0.01, y - 60), (x, y - 22), head=None)
    sketch.cover(90, 110, 250, 190)
    diagram = parse_picture(sketch.picture())
    assert diagram.category == "hierarchy"
    assert {(HIDDEN, "", "North"), (HIDDEN, "", "South"), ("Board", "", HIDDEN)} < triples(diagram)
