import random
from collections import Counter
from itertools import pairwise
from statistics import mean

import numpy as np
import pytest
from PIL import Image

from diagrade.data.folder import Dataset
from diagrade.data.manifest import SPLITS
from diagrade.data.rdbench import build, build_rdbench
from diagrade.data.rdbench.copies import COPIES, copies_of, relabel
from diagrade.data.rdbench.figures import Drawn, Material
from diagrade.data.rdbench.library import topics
from diagrade.data.rdbench.pictures import boxes_in_picture
from diagrade.data.rdbench.plan import Variant
from diagrade.data.rdbench.sampling import sample_schema
from diagrade.data.rdbench.schema import Decision, Schema, items_in
from diagrade.data.rdbench.stages.generation import generate
from diagrade.data.rdbench.stages.soundness import faults_of
from diagrade.diagram.drawio import read_drawio
from diagrade.diagram.geometry import dots_along
from diagrade.diagram.styles import PLAIN, STYLES
from diagrade.diagram.transcript import reading_order
from diagrade.errors import UserError
from diagrade.questions.canonical import canonical
from tests.data.rdbench.examples import BAKING
from tests.data.rdbench.solver import solver_of_file
from tests.data.rdbench.test_answers import check
from tests.data.rdbench.test_templates import templates_of, with_rework
from tests.folders import run


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    out = tmp_path_factory.mktemp("copies") / "data"
    return out, build_rdbench(out, 15, 5, workers=1, copies=COPIES)


@pytest.fixture(scope="module")
def rows(built):
    return rows_in(built[0])


@pytest.fixture(scope="module")
def rewired(built, rows):
    """The files of each rewired picture, and of the picture that it was made from."""
    names = {row.image[len("images/") : -len(".png")] for row in rows}
    return [
        [
            (read_drawio(path), path.read_text("utf-8"), pixels(built[0] / f"images/{each}.png"))
            for each in (name[: -len("-rewired")], name)
            for path in [built[0] / f"diagrams/{each}.drawio"]
        ]
        for name in sorted(names)
        if name.endswith("rewired")
    ]


def rows_in(folder):
    return [row for split in SPLITS for row in Dataset(folder).split(split)]


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image)


def links(diagram):
    return {(edge.source, edge.target) for edge in diagram.edges}


def drawn_in(schema, style, layout, templates=()):
    figure = generate(schema, style, layout, templates, Counter())
    return figure and Drawn(Variant(schema.diagram.category, "en", layout), schema, style, figure)


def test_originals_stay_as_they_are_and_a_copy_ignores_the_other_kinds(tmp_path, built, rows):
    plain = build_rdbench(tmp_path / "plain", 15, 5, workers=1)
    assert "copies" not in plain.settings
    assert [row.row() | {"variant": "original"} for row in rows_in(tmp_path / "plain")] == [
        row.row() for row in rows if row.variant == "original"
    ]
    one = tmp_path / "one"
    run(
        *("build", "rdbench", "--out", one, "--images", 15, "--seed", 5, "--workers", 1),
        *("--copies", "[relabelled_rewired]"),
    )
    assert rows_in(one) == [r for r in rows if r.variant in ("original", "relabelled_rewired")]
    for path in [*tmp_path.glob("*/images/*"), *tmp_path.glob("*/diagrams/*")]:
        assert path.read_bytes() == (built[0] / path.parent.name / path.name).read_bytes()


def test_every_copy_is_in_its_originals_split_or_is_counted_as_skipped(built, rows):
    out, manifest = built
    for split in SPLITS:
        own = Dataset(out).split(split)
        images = {row.image: row for row in own}
        assert manifest.counts[split] == {"questions": len(own), "images": len(images)}
        for row in images.values():
            assert row.variant == "original" or images[row.copy_of].variant == "original"
    made = Counter((row.variant, row.category) for row in {r.image: r for r in rows}.values())
    assert made["original", "fishbone"] > made["rewired", "fishbone"] == 0
    for kind in COPIES:
        for category in ("flowchart", "hierarchy", "fishbone"):
            skipped = manifest.skipped.get(f"no {kind} copy of a {category}", 0)
            assert made[kind, category] + skipped == made["original", category]


def test_a_copy_of_a_matched_picture_is_in_no_set():
    material = Material(0)
    orders = build._orders("test", 18, material, "standard")
    order = next(order for order in orders if order.matched_set == "language")
    pictures = build._pictures(build.Part("test", 0, [order], ["relabelled"]), material, Counter())
    firsts = [next(examples).row() for _, _, examples in pictures]
    assert [(row["variant"], row.get("matched_set"), "match" in row) for row in firsts] == [
        ("original", "language", True),
        ("relabelled", None, False),
    ] * 2


def test_a_copys_answers_are_what_a_solver_finds_in_its_file(built, rows):
    solvers = {
        name: solver_of_file(built[0] / name, row.labels, row.category, row.language)
        for name, row in {row.diagram: row for row in rows if row.labels}.items()
    }
    copies = [row for row in rows if row.variant != "original"]
    assert len({row.id for row in copies}) == len(copies) > 600
    for row in copies:
        check(row, row.question, solvers[row.diagram], row.language, row.category)


def test_a_rewired_copy_has_the_same_pixels_in_its_nodes(rewired):
    for (before, _, old), (after, xml, new) in rewired:
        assert (after.nodes, new.shape) == (before.nodes, old.shape)
        boxes = boxes_in_picture(xml, after, new.shape[1], new.shape[0])
        assert len(boxes) == len(after.nodes)
        for x, y, width, height in boxes.values():
            middle = np.s_[
                round(y + height * 0.3) : round(y + height * 0.7),
                round(x + width * 0.3) : round(x + width * 0.7),
            ]
            assert old[middle].std() > 0
            assert np.array_equal(old[middle], new[middle])


def test_most_edges_change_and_the_reading_order_tells_less(rewired):
    def chained(diagram):
        ids = [node.id for node in reading_order(diagram)]
        return len(links(diagram) & set(pairwise(ids))) / len(diagram.edges)

    pairs = [(before, after) for (before, *_), (after, *_) in rewired]
    assert mean(len(links(a) & links(b)) / len(a.edges) for a, b in pairs) < 0.5
    flows = [pair for pair in pairs if pair[0].category == "flowchart"]
    assert mean(chained(b) for _, b in flows) < mean(chained(a) for a, _ in flows) - 0.2


@pytest.mark.parametrize("layout", ["top-down", "left-right", "vertical", "horizontal"])
def test_in_every_style_a_rewired_diagram_is_sound_and_its_lines_stay_apart(layout):
    category = "flowchart" if "-" in layout else "hierarchy"
    rng, made = random.Random(0), 0
    for topic, style in zip(topics(), STYLES, strict=False):
        drawn = drawn_in(sample_schema(topic, category, rng), style, layout)
        copy = drawn and dict(copies_of(drawn, "x", ["rewired"], Material(0), False))["rewired"]
        if not copy:
            continue
        made += 1
        before, after, drawing = drawn.schema.diagram, copy.schema.diagram, copy.figure.drawing
        assert faults_of(after) == []
        assert links(after) != links(before)
        if category == "flowchart":
            assert [(e.source, e.label) for e in after.edges] == [
                (e.source, e.label) for e in before.edges
            ]
        else:
            along, boxes = int(layout == "vertical"), drawing.boxes
            assert {e.target: boxes[e.source][along] for e in after.edges} == {
                e.target: boxes[e.source][along] for e in before.edges
            }
        lines = [np.array(dots_along(route.points, 3)) for route in drawing.routes]
        left, top, width, height = drawing.page
        for at, (edge, line) in enumerate(zip(after.edges, lines, strict=True)):
            assert ((left, top) <= line.min(0)).all()
            assert ((left + width, top + height) >= line.max(0)).all()
            if category == "hierarchy" and style.tree_lines == "curved":
                continue  # Its bends pull the curve, and aren't on it.
            for other, dots in zip(after.edges[:at], lines, strict=False):
                if category == "flowchart" or edge.source != other.source:
                    assert np.linalg.norm(line[:, None] - dots, axis=2).min() > 10
    assert made >= 7


def test_a_picture_in_a_template_gets_its_copies_in_that_template(tmp_path):
    templates = templates_of(tmp_path, rework=with_rework(-1, sideways=True))
    drawn = drawn_in(Schema(BAKING), PLAIN, "top-down", templates)
    copies = dict(copies_of(drawn, "x", COPIES, Material(0, {}, templates), False))
    for copy in copies.values():
        assert (copy.figure.template, copy.figure.layout) == ("rework.drawio", "left-right")
    assert copies["rewired"].figure.drawing.boxes == drawn.figure.drawing.boxes


@pytest.mark.parametrize("held_out", [False, True])
@pytest.mark.parametrize("language", ["en", "zh"])
def test_borrowed_labels_are_distinct_and_keep_their_role_language_and_split(language, held_out):
    lenders = [topic for topic in topics(language) if topic.held_out == held_out]
    items = [item for topic in lenders for item in items_in(topic.flow)]
    decisions = [item for item in items if isinstance(item, Decision)]
    allowed = {
        "flowchart": {label for topic in lenders for label in topic.process_labels()},
        "hierarchy": {x for t in lenders for x in t.hierarchy.labels() + t.fishbone.labels()},
    }
    rng = random.Random(0)
    for topic in lenders[:8]:
        for category, labels in allowed.items():
            before = sample_schema(topic, category, rng)
            after = relabel(before, held_out, rng)
            old, new = before.diagram, after.diagram
            borrowed = [*(node.label for node in new.nodes), *after.absent]
            assert set(borrowed) <= labels - {node.label for node in old.nodes}
            assert len(set(map(canonical, borrowed))) == len(borrowed) > len(new.nodes)
            twin = {a.id: b.id for a, b in zip(old.nodes, new.nodes, strict=True)}
            assert links(new) == {(twin[a], twin[b]) for a, b in links(old)}
            assert category != "flowchart" or new.nodes[0].label in {t.start for t in lenders}
            for node in new.nodes:
                conditions = {edge.label for edge in new.outgoing(node.id)}
                assert (node.shape == "diamond") == any(
                    d.label == node.label and conditions <= set(d.branches) for d in decisions
                )


def test_a_stopped_build_with_copies_resumes_only_with_the_same_copies(tmp_path, monkeypatch):
    whole = build_rdbench(tmp_path / "whole", 3, workers=1, copies=["rewired", "relabelled"])
    out, build_part = tmp_path / "data", build.build_part

    def stopping(part, **more):
        if part.split == "test":
            raise KeyboardInterrupt
        return build_part(part, **more)

    with monkeypatch.context() as patch:
        patch.setattr(build, "build_part", stopping)
        with pytest.raises(KeyboardInterrupt):
            build_rdbench(out, 3, workers=1, copies=["rewired", "relabelled"])
    with pytest.raises(UserError, match="copies is"):
        build_rdbench(out, 3, workers=1)
    assert build_rdbench(out, 3, workers=1, copies=["relabelled", "rewired"]) == whole


def test_an_unknown_kind_of_copy_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"--copies has no 'relabeled'.*relabelled"):
        build_rdbench(tmp_path / "data", 3, copies=["relabeled"])
    assert not any(tmp_path.iterdir())
