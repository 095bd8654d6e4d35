"""Class and ER diagrams, frames and icons."""

import json

import numpy as np
import pytest
from PIL import ImageDraw

from diagrade.diagram.export import export
from diagrade.images.load import load_picture
from diagrade.parsing.vision import parse_picture
from diagrade.parsing.vision.compartments import members_of
from diagrade.parsing.vision.relations import RELATIONS
from tests.parsing.sketch import SMOOTHING, Sketch, four_corners, triples

ALL = {"nodes", "groups", "edges", "edge labels"}


def frame(sketch, left, top, right, bottom, **line):
    corners = (left, top), (right, top), (right, bottom), (left, bottom), (left, top)
    sketch.line(*corners, head=None, **line)


def divided(sketch, left, top, *compartments, column=0):
    """A box 180 wide, with 8 and then 26 a row for each compartment."""
    y = top
    for at, rows in enumerate(compartments):
        frame(sketch, left, y, left + 180, bottom := y + 8 + 26 * len(rows))
        for line, row in enumerate(rows):
            if at and column:
                sketch.line((left + column, y), (left + column, bottom), head=None)
                sketch.text(row[0], left + column / 2, y + 17 + 26 * line)
                sketch.text(row[1], left + 90 + column / 2, y + 17 + 26 * line)
            else:
                sketch.text(row, left + 90, y + 17 + 26 * line)
        y = bottom


def marked(sketch, tip, outward, mark):
    def at(along, aside):
        return tuple(np.add(tip, np.multiply(outward, along)) + np.multiply(outward[::-1], aside))

    if mark == "triangle":
        sketch.polygon(at(0, 0), at(18, 10), at(18, -10), fill="white")
    if mark.endswith("diamond"):
        fill = "black" if mark.startswith("filled") else "white"
        sketch.polygon(at(0, 0), at(14, 8), at(28, 0), at(14, -8), fill=fill)
    if mark == "arrow":
        sketch.line(at(14, 7), at(0, 0), at(14, -7), head=None)
    if mark.endswith("more"):
        sketch.line(at(0, 9), at(16, 0), at(0, -9), head=None)
    for along in {"exactly one": (9, 16), "zero or one": (9,), "one or more": (22,)}.get(mark, ()):
        sketch.line(at(along, 9), at(along, -9), head=None)
    if mark.startswith("zero"):
        sketch.draw.circle(np.multiply(at(25, 0), SMOOTHING).tolist(), 13, "white", "black", 3)


def relations(diagram):
    label = {node.id: node.label for node in diagram.nodes}
    return {(label[e.source], label[e.target], e.label, *e.ends, e.dashed) for e in diagram.edges}


def members(diagram):
    return {node.label: [(m.name, m.kind) for m in node.members] for node in diagram.nodes}


def test_a_class_diagram_has_its_members_and_each_kind_of_relation():
    sketch = Sketch(620, 420)
    divided(sketch, 20, 20, ["Shop"], ["- name: String"], ["+ open(): void", "+ close()"])
    divided(sketch, 420, 20, ["Order"], ["- total: float", "- paid: bool"], [])
    divided(sketch, 20, 290, ["Kiosk"], [], ["+ fold()"])
    divided(sketch, 420, 290, ["Printer"], ["int pages"], [])
    sketch.line((200, 70), (420, 70), head=None)
    marked(sketch, (200, 70), (1, 0), "filled diamond")
    sketch.text("takes", 320, 54)
    sketch.line((110, 148), (110, 290), head=None)
    marked(sketch, (110, 148), (0, 1), "triangle")
    sketch.line((200, 330), (420, 330), head=None)
    marked(sketch, (200, 330), (1, 0), "diamond")
    sketch.line((510, 290), (510, 122), head=None, dashed=True)
    marked(sketch, (510, 290), (0, -1), "arrow")
    diagram = parse_picture(sketch.picture())
    assert members(diagram) == {
        "Shop": [("name", "attribute"), ("open", "method"), ("close", "method")],
        "Order": [("total", "attribute"), ("paid", "attribute")],
        "Kiosk": [("fold", "method")],
        "Printer": [("pages", "attribute")],
    }
    assert relations(diagram) == {
        ("Order", "Shop", "takes", "none", "filled diamond", False),
        ("Kiosk", "Shop", "", "none", "triangle", False),
        ("Printer", "Kiosk", "", "none", "diamond", False),
        ("Order", "Printer", "", "none", "arrow", True),
    }
    assert (diagram.warnings, set(diagram.complete)) == ((RELATIONS,), ALL)


def tables():
    sketch = Sketch(620, 400)
    divided(sketch, 20, 20, ["author"], [("int", "author_id")], [("text", "name")], column=60)
    divided(sketch, 420, 20, ["book"], [("PK", "isbn")], [("FK", "author_id")], column=60)
    divided(sketch, 420, 280, ["cover"], [("int", "width")], column=60)
    sketch.line((200, 70), (420, 70), head=None)
    marked(sketch, (200, 70), (1, 0), "exactly one")
    marked(sketch, (420, 70), (-1, 0), "zero or more")
    sketch.line((510, 122), (510, 280), head=None)
    marked(sketch, (510, 122), (0, 1), "one or more")
    marked(sketch, (510, 280), (0, -1), "zero or one")
    return sketch


def test_tables_have_their_columns_and_cardinalities():
    diagram = parse_picture(tables().picture())
    names = {table: [name for name, _ in rows] for table, rows in members(diagram).items()}
    assert names == {
        "author": ["author_id", "name"],
        "book": ["isbn", "author_id"],
        "cover": ["width"],
    }
    assert relations(diagram) == {
        ("author", "book", "", "exactly one", "zero or more", False),
        ("cover", "book", "", "zero or one", "one or more", False),
    }
    first = json.loads(export(diagram, "json"))["nodes"][0]
    assert first["members"][1] == {"name": "name", "text": "text name", "kind": "attribute"}
    assert set(diagram.complete) == ALL


def test_a_table_whose_last_row_is_not_found_has_no_members():
    sketch = tables()
    ImageDraw.floodfill(sketch.image, (30 * SMOOTHING, 30 * SMOOTHING), (200, 220, 255))
    sketch.text("customer", 196, 105)  # It runs through the wall.
    nodes = parse_picture(sketch.picture()).nodes
    assert {node.label for node in nodes if node.members is None} == {"author"}


def test_a_lost_line_unsettles_only_its_own_table():
    sketch = tables()
    sketch.line((110, 122), (110, 300), head=None)
    diagram = parse_picture(sketch.picture())
    assert {node.label for node in diagram.nodes if not node.settled} == {"author"}
    assert set(diagram.complete) == {"nodes", "groups"}


@pytest.mark.parametrize("other", ["diamond", "package"])
def test_a_shape_that_is_no_table_leaves_the_counts_open(other):
    sketch = tables()
    if other == "diamond":
        sketch.node("Writes", 110, 300, "diamond")
    else:
        frame(sketch, 400, 6, 612, 380)
    assert parse_picture(sketch.picture()).complete == ()


def test_subclasses_share_one_triangle():
    sketch = Sketch(620, 300)
    divided(sketch, 220, 10, ["Shape"], ["area()"])
    for name, left in [("Circle", 10), ("Square", 220), ("Star", 430)]:
        divided(sketch, left, 210, [name], ["draw()"])
    sketch.line((100, 210), (100, 150), (520, 150), (520, 210), head=None)
    sketch.line((310, 78), (310, 210), head=None)
    sketch.line((310, 78), (310, 150), head=None)
    marked(sketch, (310, 78), (0, 1), "triangle")
    found = {edge[:2] for edge in relations(parse_picture(sketch.picture()))}
    assert found == {("Circle", "Shape"), ("Square", "Shape"), ("Star", "Shape")}


def test_stacked_bars_are_no_tables():
    sketch = Sketch(620, 140)
    divided(sketch, 20, 20, ["53%"], ["47%"])
    divided(sketch, 420, 20, ["61%"], ["39%"])
    sketch.line((200, 70), (420, 70), head=None)
    assert RELATIONS not in parse_picture(sketch.picture()).warnings


def test_plain_boxes_with_a_diamond_are_classes():
    sketch = four_corners()
    sketch.line((160, 35), (280, 35), head="open")
    sketch.line((90, 57), (90, 203), head=None)
    marked(sketch, (90, 57), (0, 1), "diamond")
    diagram = parse_picture(sketch.picture())
    assert {edge[:2] + edge[4:5] for edge in relations(diagram)} == {
        ("Ant", "Bee", "arrow"),
        ("Cat", "Ant", "diamond"),
    }
    assert [node.members for node in diagram.nodes] == [None] * 4


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        ([["- Last name: varchar(20)"], ["# items: List<Item>"]], ["Last name", "items"]),
        ([["String title"], ["price decimal(8, 2)"], ["PK id"]], ["title", "price", "id"]),
        ([["varchar(20) city"], ["+ void run(int times)"]], ["city", "run()"]),
        (
            [["date", "date", ""], ["int", "number", "PK"], ["int", "age", ""]],
            ["date", "number", "age"],
        ),
        ([["id", "integer"], ["title", "varchar"]], ["id", "title"]),
    ],
)
def test_a_members_name_is_found_in_any_order_of_type_and_name(rows, names):
    assert [m.name + "()" * (m.kind == "method") for m in members_of(rows)] == names


def contents(diagram):
    labels = {thing.id: thing.label for thing in (*diagram.nodes, *diagram.groups)}
    return {group.label: {labels[member] for member in group.members} for group in diagram.groups}


def test_nested_frames_are_groups_and_lines_cross_them():
    sketch = Sketch(740, 260)
    sketch.draw.rounded_rectangle([400, 40, 1460, 480], 40, "#f3f6fb", "black", 3)
    frame(sketch, 500, 75, 705, 215, dashed=True)
    sketch.text("Cloud", 465, 40)
    sketch.text("Private", 600, 95)
    for label, x in [("Client", 85), ("Gateway", 330), ("Store", 605)]:
        sketch.node(label, x, 160)
    sketch.line((155, 160), (260, 160))
    sketch.line((400, 160), (535, 160))
    diagram = parse_picture(sketch.picture())
    assert triples(diagram) == {("Client", "", "Gateway"), ("Gateway", "", "Store")}
    assert contents(diagram) == {"Cloud": {"Gateway", "Private"}, "Private": {"Store"}}
    assert diagram.warnings == ()


def test_lanes_with_upright_titles_are_groups():
    sketch = Sketch(540, 300)
    for title, top in [("Customer", 10), ("Warehouse", 150)]:
        frame(sketch, 10, top, 530, top + 140)
        words = Sketch(120, 26)
        words.text(title, 60, 13)
        sketch.image.paste(words.image.rotate(90, expand=True), (28, (top + 10) * SMOOTHING))
    sketch.line((44, 10), (44, 290), head=None)
    for label, x, y in [("Order", 160, 80), ("Pack", 160, 220), ("Ship", 420, 220)]:
        sketch.node(label, x, y)
    sketch.line((160, 102), (160, 198))
    sketch.line((230, 220), (350, 220))
    diagram = parse_picture(sketch.picture())
    assert triples(diagram) == {("Order", "", "Pack"), ("Pack", "", "Ship")}
    assert contents(diagram) == {"Customer": {"Order"}, "Warehouse": {"Pack", "Ship"}}


def test_edges_that_pass_on_both_sides_of_a_node_are_no_frame():
    sketch = Sketch(420, 380)
    for label, y in [("Start", 35), ("Aside", 190), ("End", 345)]:
        sketch.node(label, 210, y)
    sketch.line((210, 57), (210, 105), head=None)
    frame(sketch, 60, 105, 360, 270)
    sketch.line((210, 270), (210, 323))
    diagram = parse_picture(sketch.picture())
    assert (triples(diagram), diagram.groups) == ({("Start", "", "End")}, ())


def test_an_icon_takes_the_caption_under_it():
    sketch = Sketch(560, 170)
    for label, x, colour in [
        ("Browser", 70, "teal"),
        ("Queue", 280, "navy"),
        ("Worker", 490, "red"),
    ]:
        sketch.draw.circle((x * SMOOTHING, 120), 56, colour)
        sketch.draw.regular_polygon((x * SMOOTHING, 120, 30), 3, fill="yellow")
        sketch.text(label, x, 106)
    sketch.text("pool", 490, 127)
    sketch.line((100, 60), (248, 60))
    sketch.line((310, 60), (458, 60))
    diagram = parse_picture(sketch.picture())
    assert triples(diagram) == {("Browser", "", "Queue"), ("Queue", "", "Worker pool")}


@pytest.mark.slow
def test_a_real_class_diagram_without_compartments(samples):
    diagram = parse_picture(load_picture(samples / "outside/sadu/structural/Diagram/g12_US.png"))
    assert (len(diagram.nodes), len(diagram.edges)) == (17, 26)
    assert ("Nurse", "User", "", "none", "triangle", False) in relations(diagram)
