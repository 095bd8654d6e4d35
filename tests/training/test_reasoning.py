"""The steps that `reasoning` teaches are true, and `cot` asks for them and reads them."""

import re

import pytest

from diagrade.data.folder import Dataset
from diagrade.data.graph_rows import graph_row, true_graph
from diagrade.data.rdbench import build_rdbench
from diagrade.diagram.transcript import read_transcript, transcript_lines
from diagrade.errors import UserError
from diagrade.evaluation.judge import judge
from diagrade.methods.cot import ChainOfThought
from diagrade.models.protocol import Reply
from diagrade.questions.example import Example
from diagrade.questions.prompts import TRANSCRIBE, reply_for
from diagrade.questions.types import Form, Query
from diagrade.training.reasoning import ReasoningObjective
from tests.fakes import ScriptedModel, picture

ORDER = """flowchart TD
 S([Order placed]) --> A[Pay] --> B{Paid?}
 B -->|Yes| C[Ship]
 B -->|No| D[Remind] --> A
 C --> E([Delivered])
"""
TWINS = """flowchart TD
 S([Order placed]) --> A[Check] --> B[Pack] --> C[Check] --> E([Delivered])
"""


def target(data, question, form, *answer, chart=ORDER):
    (data / "chart.mmd").write_text(chart)
    fields = {"question": question, "form": form, "answer": answer, "diagram": "chart.mmd"}
    (made,) = ReasoningObjective().targets(Example(id="a", image="a", **fields), Dataset(data))
    return made


@pytest.mark.parametrize(
    ("question", "form", "answer", "steps"),
    [
        (
            'List every direct predecessor of "Pay".',
            *("list", "Order placed; Remind", ["Order placed -> Pay", "Remind -> Pay"]),
        ),
        ('Is there an arrow from "Pay" to "Ship"?', "yes_no", "no", ["Pay -> Paid?"]),
        ("How many decisions are there?", "number", "1", ["1. Paid?"]),
        ("图中有多少个判断节点？", "number", "1", ["1. Paid?"]),
        (
            'Which end is reached from "Pay", if "Paid?" is "Yes"?',
            *("text", "Delivered", ["Pay -> Paid?", "Paid? -> [Yes] Ship", "Ship -> Delivered"]),
        ),
        (
            'How many nodes can be reached from "Paid?" by following at most 1 arrow?',
            *("number", "2", ["Paid? -> [Yes] Ship; [No] Remind", "1. Ship", "2. Remind"]),
        ),
        ("How many decisions are there?", "number", "2", []),  # The graph says otherwise.
        ("Who pays for the postage?", "text", "The buyer", []),
    ],
)
def test_the_steps_are_the_facts_that_the_question_needs(data, question, form, answer, steps):
    made = target(data, question, form, *answer.split("; "))
    assert made.reply.split("\n ") == [*steps, f"Answer: {answer}"]


def test_a_label_that_repeats_isnt_counted_twice(data):
    question = 'How many nodes can be reached from "Pack" by following at most 2 arrows?'
    made = target(data, question, "number", "2", chart=TWINS)
    assert made.reply == "Pack -> Check #2\n Check #2 -> Delivered\n Answer: 2"


def test_a_row_needs_its_diagram(data):
    dataset = Dataset(data)
    with pytest.raises(UserError, match="names no `diagram` file"):
        ReasoningObjective().targets(dataset.split("train")[0], dataset)


@pytest.mark.slow
def test_every_question_of_a_build_gets_true_steps_that_cot_reads_right(tmp_path):
    build_rdbench(tmp_path / "data", images=16, seed=0)
    dataset = Dataset(tmp_path / "data")
    rows = [row for split in ("train", "val", "test") for row in dataset.split(split)]
    assert len({(row.category, row.language) for row in rows}) == 6
    without_steps = 0
    for row in [*rows, graph_row(rows[0], dataset)]:
        (made,) = ReasoningObjective().targets(row, dataset)
        model = ScriptedModel(made.reply)
        (answer,) = ChainOfThought().answer(model, [row.query(picture(0))])
        assert judge(row, answer.items).right
        assert (model.requests[0].text, model.requests[0].brief) == (made.prompt, made.brief)
        if row.form is Form.GRAPH:
            assert made.prompt == TRANSCRIBE
            continue
        *steps, last = made.reply.split("\n ")
        without_steps += not steps
        assert last == f"Answer: {reply_for(row, row.answer)}"
        if numbered := [step for step in steps if re.match(r"\d+\. ", step)]:
            assert (str(len(numbered)),) == row.answer
        told = read_transcript(re.sub(r"^\d+\. |: \w+$", "", step) for step in steps)
        truth = read_transcript(transcript_lines(true_graph(row, dataset)))
        assert set(told.edges) <= set(truth.edges)
        assert set(told.nodes) <= set(truth.nodes)
    assert without_steps <= len(rows) // 100


@pytest.mark.parametrize(
    ("text", "items"), [("1. Pay\n 2. Ship\n 3", ()), ("1. Pay\n Answer: 1\nThat is", ("1",))]
)
def test_steps_that_are_cut_off_are_no_answer(text, items):
    class CutOff:
        def generate(self, requests):
            return [Reply(text, cut_off=True)]

    (answer,) = ChainOfThought().answer(CutOff(), [Query(picture(0), "How many?", Form.NUMBER)])
    assert (answer.items, answer.unreadable) == (items, not items)
