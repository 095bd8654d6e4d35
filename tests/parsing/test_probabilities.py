"""The vision parser's probabilities for nodes and lines."""

from diagrade.parsing.vision import parse_picture
from tests.parsing.sketch import LOOP, Sketch, loop, triples


def test_each_line_of_a_clear_chart_has_its_true_edge_as_the_likeliest():
    diagram = parse_picture(loop())
    likely = [line[0] for line in diagram.alternatives if line[0].confidence > 0.9]
    assert triples(diagram, likely) == LOOP
    assert all(sum(edge.confidence for edge in line) < 1.001 for line in diagram.alternatives)
    assert min(diagram.coverage, *(node.probability for node in diagram.nodes)) > 0.9


def test_a_note_is_unlikely_to_be_a_node_and_the_space_in_a_loop_is_none():
    sketch = Sketch(520, 480, fill="#dae8fc")
    sketch.node("Mix", 100, 40)
    sketch.node("Lumps?", 100, 160, "diamond")
    sketch.node("Dry?", 100, 290, "diamond")
    sketch.node("Bake", 100, 420)
    for top, bottom in ((62, 120), (200, 250), (330, 398)):
        sketch.line((100, top), (100, bottom))
    sketch.line((170, 160), (300, 160), head=None)
    sketch.line((170, 290), (300, 290), (300, 40), (170, 40))
    for words, x, y in (("Yes", 195, 143), ("No", 124, 222), ("Yes", 195, 273), ("No", 124, 355)):
        sketch.text(words, x, y)
    sketch.fill = "#fff2a0"
    sketch.node("Weekdays only", 400, 420)
    sketch.line((170, 420), (330, 420), head=None, dashed=True)
    diagram = parse_picture(sketch.picture())
    likely = {node.label for node in diagram.nodes if node.probability > 0.5}
    assert likely == {"Mix", "Lumps?", "Dry?", "Bake"}
    assert "Weekdays only" in {node.label for node in diagram.nodes}
