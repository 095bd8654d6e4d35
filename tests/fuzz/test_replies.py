"""A model may write anything, and no reply may stop a job."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagrade.diagram.export import export
from diagrade.diagram.transcript import read_transcript, transcript_lines
from diagrade.evaluation.judge import judge
from diagrade.models.protocol import Reply
from diagrade.parsing.transcribed import read_transcribed
from diagrade.parsing.written import read_graph
from diagrade.questions.example import Example
from diagrade.questions.reader import read_reply
from diagrade.questions.types import Form
from tests.fuzz.damage import damaged, fuzz, without_hanging

REPLIES = (
    "Based on the chart, it's not (A). The answer is **B**, because 1,200.5 is larger. Wait, C.",
    '<think>No.</think>```json\n{"answer": ["Pay", 2]}\n```',
    'The steps are:\n1. "Start" -> Pay\n2. Ship; \\boxed{\\text{4%}}\n答案是：三个',
)
WORDS = ("answer is ", "A", "or ", "not ", "1,", "e99", "<think>", "wait, ", "\\boxed{", "the ")
GRAPHS = (
    '{"category": "fishbone", "nodes": [{"id": "a", "label": "Go \\"on\\""}, "b"],\n'
    '"edges": [{"source": "a", "target": \'b\', "label": null}]}',
    'flowchart TD\n A(["Go #quot;"]) -->|Yes| B{Hot?} & C[/In/];'
    " B -- No --> A:::x\n C -.-> D((&#9;))",
)
CHOICES = ("Pay", "A.", "1,200.5")


@pytest.mark.parametrize("form", [form for form in Form if form is not Form.GRAPH])
@fuzz
@given(st.one_of(damaged(reply, *WORDS) for reply in REPLIES), st.booleans(), st.booleans())
def test_replies(form, reply, cut_off, explained):
    choices = CHOICES if form is Form.CHOICE else ()
    gold = Example(
        id="a", image="a", question="How many?", form=form, choices=choices, answer=CHOICES[2:]
    )
    with without_hanging():
        items = read_reply(
            reply, form, choices, question=gold.question, cut_off=cut_off, explained=explained
        )
        assert all(item.encode() for item in items)
        assert not choices or set(items) < set(choices)
        assert judge(gold.model_copy(update={"tolerance": 0.05}), items).gold == 1


@pytest.mark.parametrize("sample", GRAPHS, ids=["json", "mermaid"])
@fuzz
@given(st.data())
def test_written_graphs(sample, data):
    reply = data.draw(damaged(sample, "-->", "-- ", "& A", "A[", "#1", "&#1", '{"id": ', "nodes:["))
    with without_hanging():
        diagram = read_graph(reply)
        ids = {node.id for node in diagram.nodes}
        assert all({edge.source, edge.target} <= ids for edge in diagram.edges)
        assert export(diagram, "json").encode()


@fuzz
@given(st.data(), st.booleans())
def test_a_transcribed_graph_is_stored_whole(data, cut_off):
    sample = 'flowchart\n Go -> Paid?\n Paid? -> [Yes] Ship; [No] "a; b"\n Ship -> Go #2'
    reply = data.draw(damaged(sample, " -> ", "; ", "[", '"', "\n- ", "**", "```\n", " #2"))
    with without_hanging():
        diagram = read_transcribed(Reply(reply, cut_off=cut_off))
        stored = read_transcript(transcript_lines(diagram))
        assert len(stored.nodes) == len(diagram.nodes)
        assert "".join(transcript_lines(diagram)).encode()


@pytest.mark.slow
@pytest.mark.parametrize("form", [Form.CHOICE, Form.NUMBER, Form.LIST])
def test_a_reply_that_loops_is_read(form):
    choices = CHOICES if form is Form.CHOICE else ()
    for loop in ("Pay ", "Wait, it's B. ", "<|begin_of_box|>", "**a ", "- a\n", "下一步是"):
        with without_hanging():
            assert len(read_reply(f"It is {loop * 5_000}", form, choices)) <= 5_000


def test_a_reply_that_loops_is_judged():
    gold = Example(id="a", image="a", question="Which?", answer=("Pay, then ship", "End"))
    reply = "".join(f"step {number}, " for number in range(1_000)) + "Pay, then ship"
    with without_hanging():
        verdict = judge(gold, (reply,))
    assert (verdict.hits, verdict.predicted) == (1, 1_001)
