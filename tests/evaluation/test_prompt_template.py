"""A prompt template, from its text to runs, adapters and merged models."""

import shutil
from dataclasses import replace

import pytest
from lightning import Trainer

from diagrade import api
from diagrade.data import Dataset, DiagramDataModule
from diagrade.evaluation import EvaluationCallback
from diagrade.evaluation.folder import read_manifest
from diagrade.methods.cot import cot_prompt
from diagrade.questions.example import Example
from diagrade.questions.prompts import TRANSCRIBE, prompt_for
from diagrade.questions.types import Form, Query
from diagrade.training import LoraModule
from tests.fakes import ScriptedModel, picture
from tests.folders import read_rows, refusal, run, scripted

OWN = "Look closely.\nQ: {question}\n{instruction}"
CHOICE = Query(picture(), "Is {x} set?", Form.CHOICE, ("{0}", "no"), "A {context}.")
NUMBER = Query(picture(), "How many?", Form.NUMBER)


def test_the_usual_wording():
    assert prompt_for(NUMBER) == "Question: How many?\nAnswer with a number."
    assert prompt_for(CHOICE) == (
        "Context: A {context}.\nQuestion: Is {x} set?\nChoices:\nA. {0}\nB. no\n"
        "Answer with the letter."
    )


@pytest.mark.parametrize(
    ("template", "query", "prompt"),
    [
        ("{question}", CHOICE, "Context: A {context}.\nIs {x} set?\nChoices:\nA. {0}\nB. no"),
        (
            "Hint: {context}\n{question}\nOptions:\n{choices}\n\nSay {{it}}.\n",
            CHOICE,
            "Hint: A {context}.\nIs {x} set?\nOptions:\nA. {0}\nB. no\n\nSay {it}.",
        ),
        (
            "Hint: {context}\n{question}\nOptions:\n{choices}\n\n{instruction}\n",
            NUMBER,
            "How many?\n\nAnswer with a number.",
        ),
        (OWN, replace(NUMBER, form=Form.GRAPH), TRANSCRIBE),
    ],
)
def test_wording(template, query, prompt):
    assert prompt_for(replace(query, prompt_template=template)) == prompt


def test_cot_asks_for_its_steps_in_any_template():
    asked = cot_prompt(replace(NUMBER, prompt_template="Q: {question}"))
    assert asked == cot_prompt(NUMBER).replace("Question:", "Q:")


def test_a_template_is_no_part_of_a_row():
    row = Example(id="a", image="a.png", question="Q?", answer=("1",), prompt_template="{x}")
    assert prompt_for(row).startswith("Question: Q?")
    assert row.worded(OWN).row() == row.row()
    assert prompt_for(row.worded(OWN)).startswith("Look closely.")


@pytest.mark.parametrize(
    ("template", "said"),
    [
        ("{questoin}", "Did you mean 'question'?"),
        ("{question} {answer}", "unknown placeholder {answer}"),
        ("{question.upper}", "unknown placeholder"),
        ("{question!r:>9}", "unknown placeholder {question!r:>9}"),
        ('{question} {"a": 1}', "twice"),
        ("{question} {", "lone brace"),
        ("Answer.", "needs {question}"),
    ],
)
def test_a_bad_template_is_refused_first(template, said, capsys):
    line = "--data", "nowhere", "--out", "nowhere", "--prompt_template", template
    assert said in refusal(capsys, "evaluate", *line)


def test_every_method_is_asked_in_it_and_the_run_keeps_to_it(data, tmp_path, capsys):
    model, methods = ScriptedModel("B"), ["vanilla", "few_shot", "cot", "amcv", "no_image"]
    api.evaluate(data=data, out=tmp_path / "a", model=model, methods=methods, prompt_template=OWN)
    turns = [turn for request in model.requests for turn in (*request.history, request)]
    assert len(turns) > len(model.requests)
    assert all(turn.text.startswith("Look closely.\nQ: ") for turn in turns)

    line = "evaluate", "--data", data, "--out", tmp_path / "b", "--model", scripted("B")
    run(*line, "--prompt_template", "{question}")
    assert read_manifest(tmp_path / "b").identity["prompt_template"] == "{question}"
    assert "prompt_template was" in refusal(capsys, *line)


def test_a_report_says_that_runs_differ_in_it(data, tmp_path, capsys):
    line = "evaluate", "--data", data, "--model", scripted("B"), "--out"
    run(*line, tmp_path / "a")
    run(*line, tmp_path / "b", "--prompt_template", "Q: {question}")
    run("report", tmp_path / "a", tmp_path / "b", "--out", tmp_path / "report")
    said = 'differ in prompt template: the usual one in a; "Q: {question}" in b.'
    assert said in capsys.readouterr().err


def test_an_adapter_brings_its_template(data, tmp_path, tiny_model, capsys):
    trained, given = tmp_path / "train", {"model": tiny_model, "data": data, "max_new_tokens": 2}
    options = {"trainer": {"max_steps": 1}, "eval": {"every_n_steps": 1, "limit": 1}}
    api.train(**given, **options, out=trained, prompt_template=OWN)
    for folder in (trained, trained / "evaluations/step-0000001"):
        assert read_manifest(folder).identity["prompt_template"] == OWN
    adapter = shutil.copytree(trained / "adapter", tmp_path / "moved")
    run("merge", "--adapter", adapter, "--out", tmp_path / "merged")

    module, dataset = LoraModule(tiny_model, adapter=adapter), Dataset(data)
    row = dataset.split("train")[2]
    (sample,), _ = module.encoder.encode([(row, dataset, picture())], [(row, dataset)], True)
    assert sample.request.text == "Look closely.\nQ: Width?\nAnswer with a number."

    callback = EvaluationCallback(limit=1, dirpath=tmp_path, max_new_tokens=2)
    Trainer(callbacks=[callback], logger=False).test(module, DiagramDataModule(data), verbose=False)
    assert read_manifest(callback.folder).identity["prompt_template"] == OWN

    def evaluated(name, **options):
        out = api.evaluate(**given | options, out=tmp_path / name, limit=1)
        tokens = read_rows(out / "predictions.jsonl")[0]["prompt_tokens"]
        return read_manifest(out).identity.get("prompt_template", "left out"), tokens

    own = evaluated("own", adapter=adapter)
    assert own[0] == OWN
    assert evaluated("whole", model=tmp_path / "merged") == own
    assert "trained with another" not in capsys.readouterr().err
    usual = evaluated("usual", adapter=trained, prompt_template="default")
    assert usual[0] == "left out"
    assert usual[1] < own[1]
    assert "trained with another --prompt_template" in capsys.readouterr().err
