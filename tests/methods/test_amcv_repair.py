from pathlib import Path

import numpy as np
import pytest

from diagrade.evaluation.methods import build_methods
from diagrade.evaluation.settings import AnswerSettings
from diagrade.images.perturb import perturb
from diagrade.images.picture import Picture
from diagrade.images.repair import Repaired, repair
from diagrade.methods.amcv.repairing import AmcvRepair
from diagrade.methods.amcv.settings import RepairSettings
from diagrade.methods.asking import request_for
from diagrade.models.protocol import Reply
from diagrade.questions.types import Form, Query
from tests.fakes import picture
from tests.folders import make_dataset, metrics, read_rows, refusal, run, scripted, write_rows

CONFIG = Path(__file__).resolve().parents[2] / "configs/method/amcv_repair.yaml"
CLEAN = picture(0, 120, 160)
SPECKLED = Picture.of(perturb(CLEAN.pixels, "salt_and_pepper", "high", np.random.default_rng(0)))


class InTurn:
    """Gives these texts with these probabilities, one for each wave."""

    def __init__(self, *said):
        self.said, self.requests = list(said), []

    def generate(self, requests):
        self.requests += requests
        text, probability = self.said.pop(0)
        return [Reply(text, confidence=probability)] * len(requests)


def ask(model, image=SPECKLED, form=Form.TEXT, **settings):
    method = AmcvRepair(RepairSettings(**{"n": 2, "confidence": 0.6} | settings))
    return method.answer(model, [Query(image, "Which?", form)])[0]


@pytest.mark.parametrize("image", [CLEAN, picture(0, 300, 1500)])
def test_a_clean_picture_gets_vanillas_one_request_however_unsure_the_reply(image):
    answer = ask(model := InTurn(("oak", 0.01)), image)
    assert model.requests == [request_for(Query(image, "Which?", Form.TEXT))]
    assert (answer.items, answer.calls, answer.confidence) == (("oak",), 1, 0.01)


def test_the_repaired_picture_is_asked_first_and_then_the_one_that_was_given():
    ask(model := InTurn(("oak", 0.1), ("elm", 0.1), ("ash", 0.1)))
    first, second, third = (request.images[0] for request in model.requests)
    assert (first, second) == (repair(SPECKLED).picture, SPECKLED)
    assert third not in (first, second)


@pytest.mark.parametrize(
    ("said", "item", "confidence"),
    [
        ([("oak", 0.6)], "oak", 0.6),
        ([("oak", 0.4), ("Oak.", 0.3)], "oak", 0.35),
        ([("oak", 0.4), ("elm", 0.7)], "elm", 0.35),
        ([("oak", 0.1), ("elm", 0.45), ("oak", 0.2)], "elm", 0.15),
        ([("oak", 0.3), ("elm", 0.45), ("oak", 0.3)], "oak", 0.2),
        ([("", 0.9), ("elm", 0.8)], "elm", 0.4),
        ([("oak", None)], "oak", None),
        ([("", None), ("elm", None)], "elm", None),
    ],
)
def test_views_are_added_until_an_answer_has_enough_probability(said, item, confidence):
    answer = ask(InTurn(*said))
    assert (answer.items, answer.calls) == ((item,), len(said))
    assert answer.confidence == pytest.approx(confidence)


def test_leftover_damage_calls_for_every_view_even_without_probabilities(monkeypatch):
    monkeypatch.setattr(
        "diagrade.methods.amcv.repairing.repair", lambda given: Repaired(given, ("blur",))
    )
    answer = ask(InTurn(("oak", None), ("elm", None), ("elm", None)))
    assert (answer.items, answer.calls, answer.trace["leftover"]) == (("elm",), 3, ["blur"])


def test_a_graph_is_asked_once_and_so_is_everything_with_no_further_views():
    assert ask(InTurn(("A -> B", 0.01)), form=Form.GRAPH).calls == 1
    assert ask(InTurn(("oak", 0.01)), n=0).calls == 1


def test_a_run_is_asked_on_each_view_and_can_be_rescored(tmp_path):
    data, out = make_dataset(tmp_path / "data", 0, 0, 1), tmp_path / "run"
    job = ["--data", data, "--out", out, "--model", scripted("B"), "--protocol", "paper"]
    run("evaluate", "--config", CONFIG, *job, "--views", 1)
    rows = read_rows(out / "predictions.jsonl")
    assert [row["trace"]["damage"] for row in rows[:2]] == [[], ["specks"]]
    assert metrics(out)["custom-1views/amcv_repair/prs"] == pytest.approx(100 / 3)
    write_rows(out / "predictions.jsonl", [row | {"answer": ["red"]} for row in rows])
    run("rescore", out)
    assert [r["answer"] for r in read_rows(out / "predictions.jsonl")] == [
        r["answer"] for r in rows
    ]


def test_an_object_gets_the_usual_label():
    (built,) = build_methods([AmcvRepair(RepairSettings(n=0))], AnswerSettings())
    assert built.label == "amcv_repair-n0"


def test_other_perturbations_give_a_run_and_its_metrics_other_names(tmp_path, capsys):
    data, out = make_dataset(tmp_path / "data", 0, 0, 1), tmp_path / "run"
    job = ["evaluate", "--data", data, "--out", out, "--model", scripted("B"), "--views", 2]
    run(*job, "--perturbations", "[shadow, jpeg]")
    rows = read_rows(out / "predictions.jsonl")
    assert [row.get("perturbation") for row in rows[:3]] == [None, "shadow", "jpeg"]
    assert "custom-2views-jpeg-shadow-matched/vanilla/prs" in metrics(out)
    assert '["shadow",' in (out / "report.html").read_text()
    assert "other settings: perturbations" in refusal(capsys, *job)
    assert "'jpeg'" in refusal(capsys, *job, "--perturbations", "[jpg]")
    assert "--views 3" in refusal(capsys, *job, "--perturbations", "[jpeg, shadow, rotation]")
