"""`evaluate` without a Trainer, and judging each answer only once."""

import signal
import subprocess
import sys

import pytest
import torch

from diagrade import api
from diagrade.evaluation import judge, metrics
from diagrade.evaluation.results import scored
from diagrade.questions.canonical import item_key
from diagrade.questions.reader import read_reply
from diagrade.questions.types import Form
from tests.fakes import ScriptedModel, picture
from tests.folders import read_rows, scripted, write_rows


def test_it_leaves_the_same_run_as_a_trainer(data, tmp_path):
    options = {"data": data, "methods": ["vanilla", "cot"], "views": 1}
    options["model"] = ScriptedModel(lambda _: "unread" if torch.is_grad_enabled() else "B")
    handler = signal.getsignal(signal.SIGTERM)
    runs = [
        api.evaluate(**options, out=tmp_path / name / "run", trainer=trainer)
        for name, trainer in (("plain", {}), ("trainer", {"devices": 1}))
    ]
    assert signal.getsignal(signal.SIGTERM) == handler
    files = [sorted(path.relative_to(run) for path in run.rglob("*")) for run in runs]
    assert files[0] == files[1]
    rows = [[row | {"seconds": 0} for row in read_rows(run / "predictions.jsonl")] for run in runs]
    assert rows[0] == rows[1]
    assert rows[0][0]["answer"] == ["green"]
    plain, trained = (
        api.compare(run).figures.query("~metric.str.contains('seconds')") for run in runs
    )
    assert plain.equals(trained)


def test_it_loads_neither_torch_nor_wandb(data, tmp_path):
    code = "import sys, diagrade.cli as c; c.main(); print({'torch', 'wandb'} & {*sys.modules})"
    line = "evaluate", "--data", data, "--out", tmp_path / "run", "--model", scripted("B")
    said = subprocess.check_output([sys.executable, "-c", code, *line, "--wandb.mode", "disabled"])
    assert said.endswith(b"report.html\nset()\n")


def test_answers_are_judged_once_until_they_change(data, tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(metrics, "judge", lambda *given: calls.append(1) or judge.judge(*given))
    run = api.evaluate(data=data, out=tmp_path / "run", model=ScriptedModel("B"))
    assert len(scored(run).mistakes["vanilla"]) == 6
    assert len(calls) == 9 + 6  # The page judges those that it shows again.
    rows = read_rows(run / "predictions.jsonl")
    write_rows(run / "predictions.jsonl", [row | {"answer": ["red"]} for row in rows])
    assert len(scored(run).mistakes["vanilla"]) == 9


def test_a_picture_that_changes_during_a_run_is_noticed(data, tmp_path):
    def replace_picture(_):
        picture(99).to_pil().save(data / "images/7.png")
        return "B"

    for name, script in (("same", "B"), ("changed", replace_picture)):
        run = api.evaluate(data=data, out=tmp_path / name, model=ScriptedModel(script))
        assert ("has changed since" in (run / "report.html").read_text()) == (name == "changed")


@pytest.mark.parametrize(
    "question", ["Is it on?", "How many are there?", "What is next?", "谁审批预算？"]
)
def test_no_reading_of_a_gold_answer_is_ruled_out(question):
    golds = ["It is off", "Correct", "是的", "three", "It can't be determined", "预算由总监审批"]
    golds += ["The next step, which is round, is **Ｐay**", "about 1,200.50 per cent", "No, it is"]
    readings = [(gold, read_reply(gold, Form.TEXT, question=question)) for gold in golds]
    assert all(judge._may_read_as(gold, item_key(item)) for gold, read in readings for item in read)
    assert not judge._may_read_as("It is off", "on")
