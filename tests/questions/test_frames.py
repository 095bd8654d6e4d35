"""The score must depend on the answer that a reply gives, and never on how it is worded."""

import json
import random
from pathlib import Path

import pytest

from diagrade.data.rdbench import build_rdbench
from diagrade.evaluation.judge import judge
from diagrade.questions.example import Example
from diagrade.questions.reader import read_reply
from diagrade.questions.types import Form
from tests.questions.frames import cases


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    out = tmp_path_factory.mktemp("frames") / "data"
    build_rdbench(out, images=8, seed=3, workers=1)
    lines = (out / "train.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [Example.model_validate_json(line) for line in lines]
    # Users' own rows often have neither a form nor the diagram's labels.
    bare = {"form": Form.OPEN, "labels": (), "constraints": None}
    return rows + [r.model_copy(update=bare) for r in rows if r.form in (Form.TEXT, Form.LIST)]


def is_right(example, reply, cut_off=False):
    options = {"question": example.question, "cut_off": cut_off}
    return judge(example, read_reply(reply, example.form, example.choices, **options)).right


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("form", [form for form in Form if form is not Form.GRAPH])
def test_only_the_gold_answer_is_right_in_any_frame(examples, form, language):
    chance = random.Random(f"{form} {language}")
    rows = [row for row in examples if (row.form, row.language) == (form, language)]
    assert rows
    for example in chance.sample(rows, min(5, len(rows))):
        misjudged = [r for _, r, due in cases(example, chance) if is_right(example, r) != due]
        assert not misjudged, example.question


def test_the_ordinary_samples(samples):
    lines = (samples / "ordinary" / "cases.jsonl").read_text(encoding="utf-8").splitlines()
    replies = [case for case in map(json.loads, lines) if case["sort"] == "reply"]
    assert replies
    for case in replies:
        gold = case["answer"] if isinstance(case["answer"], list) else [case["answer"]]
        example = Example.model_validate(case | {"id": "q", "image": "i", "answer": gold})
        cut_off = case.get("finish_reason") == "length"
        assert is_right(example, case["reply"], cut_off) == case["right"], case["name"]


def _written():
    """The cases of replies.txt, whose first lines give its format."""
    text = Path(__file__).with_name("replies.txt").read_text(encoding="utf-8")
    for block in text.split("\nQ ")[1:]:
        head, *lines = block.strip().split("\n")
        form, question, gold, *choices = (part.split(";") for part in head.split(" | "))
        row = {"form": form[0], "question": question[0], "choices": choices[0] if choices else ()}
        yield pytest.param(Example(id="q", image="i", answer=gold, **row), lines, id=question[0])


@pytest.mark.parametrize(("example", "lines"), list(_written()))
def test_replies_as_models_write_them(example, lines):
    for line in lines:
        mark, reply = line[0], line[2:].replace("⏎", "\n")
        if mark == "c":
            options = {"question": example.question, "cut_off": True}
            assert read_reply(reply, example.form, example.choices, **options) == (), line
        else:
            assert is_right(example, reply, cut_off=mark == "C") == (mark != "-"), line
