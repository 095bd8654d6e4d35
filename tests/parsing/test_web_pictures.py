"""What small, cropped and much-copied pictures from the web do to a flowchart."""

import io

import numpy as np
import pytest
from PIL import Image

from diagrade.images.load import load_picture
from diagrade.images.picture import Picture
from diagrade.parsing.vision import parse_picture, trust
from diagrade.parsing.vision.heads import head_chances
from tests.parsing.sketch import LOOP, SMOOTHING, Sketch, four_corners, loop, triples


def read(sketch):
    return triples(parse_picture(sketch.picture()))


def thumbnail(picture, scale):
    file = io.BytesIO()
    image = picture.to_pil()
    image.resize([round(side * scale) for side in image.size], Image.LANCZOS).save(file, "JPEG")
    return Picture.of(np.asarray(Image.open(file)))


def column(*labels, step, **look):
    sketch = Sketch(260, step * len(labels) + 20, **look)
    for at, label in enumerate(labels):
        sketch.node(label, 130, 40 + step * at)
    return sketch


def circle(sketch, x, y, fill=None):
    sides = (x - 18, y - 18, x + 18, y + 18)
    sketch.draw.ellipse([side * SMOOTHING for side in sides], fill, "black", 4)


@pytest.mark.parametrize("head", ["filled", "open", "hollow"])
@pytest.mark.parametrize("way", [(1, 0), (0, -1), (-0.6, 0.8)])
def test_the_classifier_tells_a_head_from_a_tail(head, way):
    sketch, way = Sketch(160, 160), np.array(way)
    tail, tip = 80 - 40 * way, 80 + 40 * way
    sketch.line(tuple(tail), tuple(tip), head=head)
    grey = sketch.picture().pixels[..., 1].copy()
    assert np.round(head_chances(grey, [tail, tip], [way, -way], unit=16)).tolist() == [0, 1]


def test_short_arrows_in_a_thumbnail_keep_their_direction():
    sketch = column("Wash", "Rinse", "Spin", "Hang", step=64)
    sketch.line((130, 62), (130, 82))
    sketch.line((130, 146), (130, 126))
    sketch.line((130, 190), (130, 210))
    expected = {("Wash", "", "Rinse"), ("Spin", "", "Rinse"), ("Spin", "", "Hang")}
    assert triples(parse_picture(thumbnail(sketch.picture(), 0.6))) == expected


def test_close_nodes_without_a_line_have_no_edge():
    sketch = column("Wash", "Rinse", "Spin", step=64)
    sketch.line((130, 62), (130, 82))
    assert read(sketch) == {("Wash", "", "Rinse")}


def test_a_head_that_joins_a_line_makes_its_branch_one_way():
    sketch = Sketch(300, 480)
    for label, y in [("Start", 35), ("Work", 190), ("Check", 280), ("End", 445)]:
        sketch.node(label, 200, y)
    for start, end in [(57, 168), (212, 258), (302, 423)]:
        sketch.line((200, start), (200, end))
    sketch.line((200, 360), (40, 360), (40, 110), (200, 110))
    pairs = [("Start", "Work"), ("Work", "Check"), ("Check", "Work"), ("Check", "End")]
    assert read(sketch) == {(source, "", target) for source, target in pairs}


def test_pale_lines_with_bold_heads():
    sketch = four_corners()
    for x in (90, 350):
        sketch.ink = "#e0e0e0"
        sketch.line((x, 57), (x, 195), head=None)
        sketch.ink = "black"
        sketch.line((x, 192), (x, 203))
    sketch.line((160, 35), (280, 35))
    assert read(sketch) == {("Ant", "", "Cat"), ("Bee", "", "Dog"), ("Ant", "", "Bee")}


def test_dark_lines_on_a_dark_ground():
    sketch = column("Wash", "Rinse", "Spin", step=110, paper="#464646", fill="#ececff")
    sketch.ink = "#323232"
    sketch.line((130, 62), (130, 128))
    sketch.line((130, 238), (130, 172))
    assert read(sketch) == {("Wash", "", "Rinse"), ("Spin", "", "Rinse")}


def test_a_line_that_leads_nowhere_leaves_the_count_of_edges_open():
    sketch = four_corners()
    for x in (90, 350):
        sketch.line((x, 57), (x, 203))
    sketch.line((160, 35), (280, 35))
    assert parse_picture(sketch.picture()).has_all("edges")
    sketch.line((160, 225), (205, 225), head=None)
    diagram = parse_picture(sketch.picture())
    assert (diagram.warnings, diagram.complete) == ((), ("nodes", "groups"))


def test_a_pool_with_a_turned_title_a_large_gateway_and_long_dashes():
    sketch = Sketch(760, 420)
    sketch.line((10, 10), (750, 10), (750, 410), (10, 410), (10, 10), head=None)
    sketch.line((50, 10), (50, 410), head=None)
    title = Sketch(150, 30)
    title.text("Company name", 75, 15)
    sketch.image.paste(title.image.rotate(90, expand=True), (15 * SMOOTHING, 130 * SMOOTHING))
    for label, x, y in [("Check", 150, 120), ("Ship", 640, 120), ("Tell", 640, 360)]:
        sketch.node(label, x, y)
    sketch.polygon((345, 120), (400, 65), (455, 120), (400, 175))
    sketch.text("In stock?", 400, 45)
    sketch.line((220, 120), (345, 120))
    sketch.line((455, 120), (570, 120))
    for top in range(142, 260, 35):
        sketch.line((640, top), (640, top + 14), head=None)
    sketch.line((640, 282), (640, 338))
    diagram = parse_picture(sketch.picture())
    pairs = [("Check", "In stock?"), ("In stock?", "Ship"), ("Ship", "Tell")]
    assert triples(diagram) == {(source, "", target) for source, target in pairs}
    assert len(diagram.nodes) == 4


def test_an_outlined_box_that_its_text_fills_is_a_node():
    sketch = column("Begin", "Search the index", "Finish", step=100)
    sketch.line((130, 62), (130, 118))
    sketch.line((130, 162), (130, 218))
    assert read(sketch) == {("Begin", "", "Search the index"), ("Search the index", "", "Finish")}


def test_nodes_that_a_crop_cut_open():
    pixels = np.pad(loop().pixels[:, :452], ((0, 0), (0, 40), (0, 0)), constant_values=255)
    assert triples(parse_picture(Picture.of(pixels))) == LOOP


def test_a_label_may_run_down_its_line():
    sketch = four_corners()
    sketch.line((90, 57), (90, 203))
    sketch.line((350, 57), (350, 203))
    word = Sketch(50, 24)
    word.text("Yes", 25, 12)
    sketch.image.paste(word.image.rotate(-90, expand=True), (96 * SMOOTHING, 100 * SMOOTHING))
    assert read(sketch) == {("Ant", "Yes", "Cat"), ("Bee", "", "Dog")}


def test_a_label_before_a_fork_is_on_both_branches():
    sketch = four_corners()
    sketch.line((160, 35), (280, 35))
    sketch.line((90, 57), (90, 203))
    sketch.line((90, 140), (350, 140), (350, 203))
    sketch.text("Yes", 64, 85)
    assert read(sketch) == {("Ant", "", "Bee"), ("Ant", "Yes", "Cat"), ("Ant", "Yes", "Dog")}


@pytest.mark.parametrize(
    ("caption", "gateway"), [("In stock?", "In stock?"), ("", "Exclusive gateway")]
)
def test_events_and_gateways_take_the_captions_beside_them(caption, gateway):
    sketch = Sketch(760, 260)
    circle(sketch, 60, 70)
    sketch.text("Order in", 60, 106)
    sketch.node("Check", 200, 70)
    sketch.polygon((325, 70), (350, 45), (375, 70), (350, 95))
    for side in (-8, 8):
        sketch.line((342, 70 - side), (358, 70 + side), head=None)
    sketch.text(caption, 350, 26)
    sketch.node("Ship", 540, 70)
    circle(sketch, 700, 70, fill="black")
    sketch.text("Sent", 700, 106)
    circle(sketch, 350, 200)
    sketch.text("Refused", 350, 236)
    for start, end in [(78, 130), (270, 325), (375, 470), (610, 682)]:
        sketch.line((start, 70), (end, 70))
    sketch.line((350, 95), (350, 182))
    sketch.text("Yes", 410, 56)
    sketch.text("No", 370, 130)
    diagram = parse_picture(sketch.picture())
    assert triples(diagram) == {
        ("Order in", "", "Check"),
        ("Check", "", gateway),
        (gateway, "Yes", "Ship"),
        (gateway, "No", "Refused"),
        ("Ship", "", "Sent"),
    }
    assert {node.label: node.shape for node in diagram.nodes}[gateway] == "diamond"
    assert diagram.warnings == ()


@pytest.mark.slow
def test_handwriting_is_not_trusted(samples):
    picture = load_picture(samples / "outside/fc_b/val/writer010_fc_001.png")
    assert trust.HANDWRITTEN in parse_picture(picture).warnings


def test_dark_arrows_on_paper_of_middling_brightness():
    assert triples(parse_picture(loop(paper="#8870e8", ink="#333333", fill="#ececff"))) == LOOP
