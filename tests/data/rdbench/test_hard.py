import hashlib
import json
import math
import random
from itertools import combinations, pairwise, product

import pytest
from PIL import Image

from diagrade.data.folder import Dataset
from diagrade.data.manifest import SPLITS
from diagrade.data.rdbench import build_rdbench
from diagrade.data.rdbench.hard.asking import KINDS, ask_hard
from diagrade.data.rdbench.hard.figures import DIFFICULTIES
from diagrade.data.rdbench.hard.process import Process, sample_process
from diagrade.data.rdbench.library import hard_words, topics
from diagrade.data.rdbench.pictures import boxes_in_picture
from diagrade.data.rdbench.schema import Schema
from diagrade.data.rdbench.wordings import wordings
from diagrade.data.sampling import rows_where
from diagrade.diagram.cells import read_cells
from diagrade.diagram.drawio import read_drawio
from diagrade.diagram.geometry import box_around, crossing, foot_on, gap_to_path
from diagrade.diagram.graph import Diagram, Edge, Node
from diagrade.diagram.render import page_of
from diagrade.diagram.text import text_size
from diagrade.errors import UserError
from diagrade.evaluation.judge import judge
from diagrade.evaluation.metrics import Outcome, built_in_metrics
from diagrade.evaluation.predictions import Prediction
from diagrade.evaluation.scoring import Scorer
from diagrade.questions.canonical import canonical
from diagrade.questions.example import Example
from diagrade.questions.no_answer import no_answer, without_offer
from diagrade.questions.prompts import reply_for
from diagrade.questions.reader import read_reply
from diagrade.questions.types import Form
from tests.data.rdbench.hard_solver import HardSolver


@pytest.fixture(scope="module")
def hard(tmp_path_factory):
    out = tmp_path_factory.mktemp("hard") / "data"
    build_rdbench(out, images=17, workers=1, tier="hard")
    return Dataset(out)


@pytest.fixture(scope="module")
def rows(hard):
    return [row for split in SPLITS for row in hard.split(split)]


@pytest.fixture(scope="module")
def pictures(rows):
    return list({row.image: row for row in rows if row.labels}.values())


def test_it_is_a_benchmark_of_its_own_with_every_difficulty_and_kind(hard, rows):
    assert hard.manifest.benchmark == "rdbench_hard"
    assert {name for row in rows for name in row.difficulties} == set(DIFFICULTIES)
    assert {row.kind for row in rows} == set(KINDS)
    assert min(row.nodes for row in rows) <= 14 < 40 < max(row.nodes for row in rows) <= 60
    assert 0.05 < sum(not row.answerable for row in rows) / len(rows) < 0.15


def test_every_answer_is_what_a_solver_finds_in_the_file(hard, rows, pictures):
    solvers = {r.image: HardSolver(hard.root / r.diagram, r.labels, r.language) for r in pictures}
    for row in rows:
        found = solvers[row.image].answer(without_offer(row.question))
        assert row.answerable == (found is not None), row.question
        if found is None:
            assert row.answer == no_answer(row.question) != ()
        elif row.form is Form.CHOICE:
            assert [choice for choice in row.choices if choice in found] == [*row.answer]
        elif row.form is Form.LIST:
            assert sorted(set(found)) == sorted(row.answer), row.question
        else:
            assert found == [*row.answer], row.question


def test_every_question_offers_no_answer_and_the_gold_reply_scores(rows):
    for row in rows:
        absent = no_answer(row.question)
        assert len(absent) == 1
        assert not row.choices or row.choices[-1:] == absent
        for items, right in ((row.answer, True), (absent, row.answer in (absent, ("no",)))):
            said = read_reply(reply_for(row, items), row.form, row.choices, question=row.question)
            assert judge(row, said).right == right, row.question


def test_the_level_follows_the_arrows_to_follow(rows):
    for row in rows:
        assert row.level == {0: 1, 1: 2, 2: 3, 3: 3}.get(row.steps, 4)
        assert bool(row.constraints) == (row.level == 4)
        if row.answerable and row.kind == "path":
            assert row.steps == len(row.answer) - 1
        if row.answerable and row.kind in ("branch", "successors", "edge_condition"):
            assert row.level == 2


def _lines(cells):
    def end(edge, name, node):
        left, top, width, height = cells[edge.get(node)].box
        x, y = float(edge.style[f"{name}X"]), float(edge.style[f"{name}Y"])
        return left + x * width, top + y * height

    edges = (cell for cell in cells.values() if cell.is_edge)
    return [(e, [end(e, "exit", "source"), *e.bends, end(e, "entry", "target")]) for e in edges]


def test_lines_can_be_followed(hard, pictures):
    """Lines to different arrowheads keep apart or cross outright, and none runs under a shape."""
    for row in pictures:
        cells = read_cells((hard.root / row.diagram).read_text(encoding="utf-8"), "")
        lines, crossed = _lines(cells), False
        for (_, one), (_, other) in combinations(lines, 2):
            if math.dist(one[-1], other[-1]) > 1:
                assert min(foot_on(one, point).distance for point in other) > 10
                assert min(foot_on(other, point).distance for point in one) > 10
                crossed |= any(crossing(*pair) for pair in product(pairwise(one), pairwise(other)))
        assert not crossed or "crossings" in row.difficulties
        shapes = [c for c in cells.values() if c.is_vertex and "swimlane" not in c.style]
        for (edge, line), shape in product(lines, shapes):
            if shape.get("id") not in (edge.get("source"), edge.get("target")):
                assert gap_to_path(shape.box, line) > 5


def test_an_arrows_label_is_much_nearer_to_it_than_to_any_other(hard, pictures):
    for row in pictures:
        lines = _lines(read_cells((hard.root / row.diagram).read_text(encoding="utf-8"), ""))
        for edge, line in lines:
            if edge.text:
                size = text_size([edge.text], edge.style["fontFamily"], edge.number("fontSize"))
                middle = line[0][0] + edge.offset[0], line[0][1] + edge.offset[1]
                box = box_around(middle, *size)
                assert gap_to_path(box, line) < 6.5
                assert all(gap_to_path(box, other) > 13 for e, other in lines if e is not edge)


def test_the_file_gives_the_graph_and_its_place_in_a_legible_picture(hard, pictures):
    for row in pictures:
        xml = (hard.root / row.diagram).read_text(encoding="utf-8")
        graph, page = read_drawio(hard.root / row.diagram), page_of(xml)
        assert (len(graph.nodes), len(graph.edges)) == (row.nodes, row.edges)
        assert {node.label for node in graph.nodes} == set(row.labels)
        assert (len(row.labels) < row.nodes) == ("repeated_labels" in row.difficulties)
        with Image.open(hard.root / row.image) as image:
            assert (image.format == "JPEG") == ("screenshot" in row.difficulties)
            assert len(boxes_in_picture(xml, graph, *image.size)) == row.nodes
        assert page.smallest_text * page.zoom >= 11


def test_no_stage_of_a_test_picture_is_a_training_topic(hard):
    for split in SPLITS:
        for row in hard.split(split):
            own, other = (
                {
                    label
                    for t in topics(row.language)
                    if t.held_out == held
                    for label in t.process_labels()
                }
                for held in (split == "test", split != "test")
            )
            assert (other - own).isdisjoint(row.labels)


def test_runs_are_sliced_and_chosen_by_difficulty(rows):
    in_lanes = [row for row in rows if "lanes" in row.difficulties]
    assert list(rows_where(rows, {"difficulties": "lanes"})) == in_lanes
    scorer = Scorer(built_in_metrics(robustness=False, perturbed=False))
    for row in rows:
        answer = row.answer if "lanes" in row.difficulties else ()
        scorer.add(Outcome.of(row, [Prediction(id=row.id, method="m", view=0, answer=answer)], 0))
    metrics = scorer.metrics()
    assert metrics["gcsr/difficulties=lanes"] == 1 > metrics["gcsr"]
    assert metrics["questions/difficulties=lanes"] == len(in_lanes)


def test_a_repeated_label_opens_no_way_round_on_a_path():
    ids = ["Go", "Log #1", "A", "B", "C", "Log #2", "D", "E", "F", "End"]
    nodes = tuple(Node(name, name.partition(" #")[0]) for name in ids)
    diagram = Diagram(nodes, tuple(Edge(*pair) for pair in pairwise(ids)))
    process = Process(Schema(diagram), {}, {}, {})
    asked = [q for seed in range(8) for q in ask_hard(process, 0, random.Random(seed))]
    paths = [question for question in asked if question.form is Form.PATH]
    assert any("Log" in question.answer for question in paths)
    for question in paths:
        row = Example(
            id="1",
            image="x",
            question=question.text,
            answer=question.answer,
            form=Form.PATH,
            constraints=question.constraints,
        )
        assert judge(row, question.answer).right
        again = [
            x for item in row.answer for x in [item, *["A", "B", "C", "Log"] * (item == "Log")]
        ]
        assert judge(row, tuple(again)).right == ("Log" not in row.answer)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_topic_can_begin_a_chart_of_any_size(language):
    words, rng = hard_words(language), random.Random(0)
    added = set(map(canonical, [*words.checks, *words.shortcuts, *words.repeated, *words.notes]))
    for at, topic in enumerate(topics(language)):
        assert added.isdisjoint(map(canonical, topic.process_labels()))
        size = (10, 60, 17, 12)[at % 4]
        tried = (sample_process([topic, *topics(language)], size, True, rng) for _ in range(50))
        assert len(next(filter(None, tried)).schema.diagram.nodes) == size


def test_the_languages_have_the_same_wordings():
    en, zh = ({k: [w.id for w in v] for k, v in wordings(x, "hard").items()} for x in ("en", "zh"))
    assert en == zh


@pytest.mark.parametrize("given", [{"tier": "harder"}, {"tier": "hard", "copies": ["rewired"]}])
def test_what_the_tier_lacks_is_refused(tmp_path, given):
    with pytest.raises(UserError, match="tier"):
        build_rdbench(tmp_path / "data", images=3, **given)
    assert not (tmp_path / "data").exists()


def test_the_datamodule_builds_and_opens_either_tier(hard, tmp_path):
    from diagrade.data import RDBenchDataModule

    assert RDBenchDataModule(hard).dataset is hard
    with pytest.raises(UserError, match="not the standard tier"):
        RDBenchDataModule(hard, tier="standard").setup()
    module = RDBenchDataModule(tmp_path / "data", images=3, tier="hard")
    module.prepare_data()
    assert module.dataset.manifest.benchmark == "rdbench_hard"
    assert next(iter(module.train_dataloader()))


def test_the_standard_tier_keeps_its_questions_and_drawings(tmp_path):
    """Pixels are left out, since they follow the libraries' versions."""
    manifest = build_rdbench(tmp_path / "data", images=12, workers=1)
    files = sorted((tmp_path / "data").rglob("*.drawio"))
    content = json.dumps([manifest.settings, manifest.row_hashes]).encode()
    digest = hashlib.sha256(content + b"".join(file.read_bytes() for file in files))
    assert digest.hexdigest()[:16] == "9e79aab0ebf5dcc1"
