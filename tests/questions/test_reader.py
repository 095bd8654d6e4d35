import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from diagrade.questions.prompts import reply_for
from diagrade.questions.reader import read_reply
from diagrade.questions.types import Form, Query
from tests.fakes import picture

STEPS = ("Open the valve", "Check the gauge", "Drain the tank", "Sign the log")


@pytest.mark.parametrize(
    ("reply", "letter"),
    [
        ("C", "C"),
        (" b.", "B"),
        ("[D]", "D"),
        ("*B*", "B"),
        ("Ｂ", "B"),
        ("Option C", "C"),
        ("B) Check the gauge", "B"),
        ("b) check the gauge", "B"),
        ("B - the gauge comes first", "B"),
        ("D, because the log is last", "D"),
        ("A because the valve is first", "A"),
        ("A. A valve opens.", "A"),
        ("**Answer:** (b)", "B"),
        ("**Final Answer**\n\nC", "C"),
        ("The answer is: **D**", "D"),
        ("The answer is a.", "A"),
        ("The answer is B as the arrow shows", "B"),
        ("The answer is B given the arrow", "B"),
        ("The correct option is (A) Open the valve.", "A"),
        ("Because the tank is full, I would choose C.", "C"),
        ("Based on the arrows, it must be D.", "D"),
        ("B is correct.", "B"),
        ("Answer: A\nWait, that is wrong. Final answer: C", "C"),
        ("Answer: B. This answer is based on the arrows.", "B"),
        ("The answer is not A. The answer is B.", "B"),
        ("A is wrong, so C.", "C"),
        ("Option A is incorrect. Option D fits.", "D"),
        ("It's B, not C.", "B"),
        ("A. Open the valve: no\nB. Check the gauge: yes\nSo the answer is B", "B"),
        ("Follow the arrow from the pump.\n\nD", "D"),
        ("Follow the arrow from the pump.\nD. Sign the log", "D"),
        ("drain the tank.", "C"),
        ("A worker should drain the tank next.", "C"),
        ("The answer is to drain the tank.", "C"),
        ("Don't open the valve; check the gauge.", "B"),
        ('```json\n{"answer": "C", "why": "A is first"}\n```', "C"),
        ("<answer>D</answer>", "D"),
        (r"$\boxed{\text{B}}$", "B"),
        ("The answer is A?</think>C", "C"),
        ("答案：C", "C"),
        ("根据图示，应选D。", "D"),
        ("正确答案为 A", "A"),
        ("Ans: D", "D"),
        ("Answer - C", "C"),
        ("答案为 A 选项", "A"),
        ("The answer is A and the valve opens.", "A"),
        ("the answer is c because it drains", "C"),
        ("According to the chart, B.", "B"),
        ("Probably D.", "D"),
        ("Not A. B.", "B"),
        ("The answer is A. Actually, it's B.", "B"),
        ("B. No wait, C.", "C"),
        ("Answer: B\n\nCorrection: C", "C"),
        ("Answer: B. Wait, let me check. Yes.", "B"),
        ("The answer is C. If it were full, the answer would be B.", "C"),
        ("I can't be sure, but the answer is B.", "B"),
    ],
)
def test_a_choice_is_read(reply, letter):
    assert read_reply(reply, Form.CHOICE, STEPS) == (STEPS["ABCD".index(letter)],)


@pytest.mark.parametrize(
    "reply",
    [
        " \n",
        "F",
        "Based on the picture",
        "A pump is shown.",
        "I see a pump.",
        "Vitamin C is shown.",
        "A or B",
        "A, C",
        "B/D",
        "Both B and C.",
        "It is A or C.",
        "The answer is B or C.",
        "The answer is either A or D",
        "Answer: A. No, the answer is E.",
        "Not B.",
        "Answer: (a) or (b)",
        "Answer: A (or C)",
        "A. Open the valve or B. Check the gauge",
        "The answer is B, but it could also be C.",
        "There is no way to know whether to sign the log.",
        "Do not open the valve or drain the tank.",
        "It was made in the U.S.A.",
        "The answer is not C.",
        "None of the above.",
        "B. Drain the tank",
        "A. Open the valve\nB. Check the gauge\nC. Drain the tank",
        "Open the valve or drain the tank.",
        "I can't tell whether to open the valve.",
        "<think>The answer is B",
    ],
)
def test_no_choice_is_guessed(reply):
    assert read_reply(reply, Form.CHOICE, STEPS) == ()


@pytest.mark.parametrize(
    ("reply", "choices", "expected"),
    [
        ("aa", ("AA", "Aa", "aa"), "aa"),
        ("It is Aa.", ("AA", "Aa", "aa"), "Aa"),
        ("It is South America.", ("America", "South America"), "South America"),
        ("Solution A", ("Solution B", "Solution A"), "Solution A"),
        ("The answer is Solution A.", ("Solution B", "Solution A"), "Solution A"),
        ("A. Solution B", ("Solution B", "Solution A"), "Solution B"),
        ("A", ("B", "A"), "B"),
        ("Yes, there is no gap.", ("no", "yes"), "yes"),
        ("The statement is false.", ("True", "False"), "False"),
        ("Y", ("X", "Y"), "Y"),
        ("C. elegans", ("C. elegans", "E. coli", "yeast"), "C. elegans"),
        ("It is 2.5 metres.", ("2", "5", "2.5"), "2.5"),
        ("The value is -5", ("5", "-5"), "-5"),
        ("1/4", ("1:4", "1/4", "14"), "1/4"),
    ],
)
def test_choices_that_look_alike_stay_apart(reply, choices, expected):
    assert read_reply(reply, Form.CHOICE, choices) == (expected,)


@pytest.mark.parametrize(
    ("form", "reply", "items"),
    [
        (Form.YES_NO, "Yes.", ["yes"]),
        (Form.YES_NO, "**No**, it goes to the pump.", ["no"]),
        (Form.YES_NO, "是的。", ["yes"]),
        (Form.YES_NO, "不是", ["no"]),
        (Form.YES_NO, "There is an arrow, so yes.", ["yes"]),
        (Form.YES_NO, "Yes or no", []),
        (Form.YES_NO, "No idea.", []),
        (Form.YES_NO, "Nodes are drawn in blue.", []),
        (Form.YES_NO, "No, I cannot tell.", []),
        (Form.YES_NO, "Yes. Wait, no.", ["no"]),
        (Form.YES_NO, "Looking at the diagram, yes.", ["yes"]),
        (Form.NUMBER, "4. Wait, no, 5.", ["5"]),
        (Form.NUMBER, "10²", []),
        (Form.NUMBER, "No one can tell.", []),
        (Form.OPEN, "Approximately 42 percent.", ["42"]),
        (Form.LIST, "Pay\nWait, then ship", ["Pay", "Wait, then ship"]),
        (Form.PATH, "Path: Start => End", ["Start", "End"]),
        (Form.NUMBER, "42.", ["42"]),
        (Form.NUMBER, "-3.50 V", ["-3.5"]),
        (Form.NUMBER, "About 1,200 people.", ["1200"]),
        (Form.NUMBER, "9.8 m/s^2", ["9.8"]),
        (Form.NUMBER, "There are seven steps.", ["7"]),
        (Form.NUMBER, "共有3个节点。", ["3"]),
        (Form.NUMBER, "There are 2 ends:\n1. Ship\n2. Refund", ["2"]),
        (Form.NUMBER, 'From "Step 1" it takes 4 arrows.', ["4"]),
        (Form.NUMBER, "3 + 4 = 7", ["7"]),
        (Form.NUMBER, "I count 3 boxes and 2 diamonds. So there are 5.", ["5"]),
        (Form.NUMBER, "5. There are 3 boxes and 2 diamonds.", ["5"]),
        (Form.NUMBER, "The answer is 5 because 3 are boxes.", ["5"]),
        (Form.NUMBER, "3 or 4", []),
        (Form.NUMBER, "10-12", []),
        (Form.NUMBER, "twenty-one", []),
        (Form.NUMBER, "1. Ship\n2. Refund", []),
        (Form.NUMBER, "I cannot read figure 2.", []),
        (Form.TEXT, " Brazil.", ["Brazil"]),
        (Form.TEXT, "Brazil. It has the tallest bar.", ["Brazil"]),
        (Form.TEXT, "St. Louis", ["St. Louis"]),
        (Form.TEXT, 'The step after "It is late" is "Pay, then ship".', ["Pay, then ship"]),
        (Form.TEXT, "The next step is Ship order.", ["Ship order"]),
        (Form.TEXT, "The seal is broken", ["The seal is broken"]),
        (Form.TEXT, "Sorry, I can't see the image.", []),
        (Form.OPEN, "The value is 42.5%.", ["42.5%"]),
        (Form.OPEN, "Yes, it is higher.", ["Yes"]),
        (Form.OPEN, "9.9. In 2019, sales of tea rose to a new high.", ["9.9"]),
        (Form.OPEN, "10. The chain had 19 shops.\nIt grew.", ["10"]),
        (Form.OPEN, "Chile. Exports from there were the highest of all.", ["Chile"]),
        (Form.OPEN, "1,200", ["1,200"]),
        (Form.OPEN, "- 5\n- 6", ["5", "6"]),
        (Form.OPEN, "[Austria, Chile]", ["Austria", "Chile"]),
        (Form.OPEN, "We compare the two bars and find that one is taller.\n\nChile", ["Chile"]),
        (Form.LIST, "Pay, then ship; Is it paid?", ["Pay, then ship", "Is it paid?"]),
        (Form.LIST, "They are:\n\n1. Pay\n2. **Ship**\n\nBoth follow the start.", ["Pay", "Ship"]),
        (Form.LIST, '"Pay", "Ship" and "Close".', ["Pay", "Ship", "Close"]),
        (Form.LIST, '{"answer": ["Pay", "Ship"]}', ["Pay", "Ship"]),
        (Form.LIST, "付款、发货。", ["付款", "发货"]),
        (Form.PATH, "Start -> Fix → Test --No--> Fix", ["Start", "Fix", "Test", "Fix"]),
        (Form.PATH, "Start -> Paid? -> (Yes) -> End", ["Start", "Paid?", "End"]),
    ],
)
def test_other_forms(form, reply, items):
    assert list(read_reply(reply, form, question="What is the next step?")) == items


def test_an_open_question_that_counts_is_read_as_a_number():
    assert read_reply("There are two bars.", question="How many bars are there?") == ("2",)


@pytest.mark.parametrize(
    ("form", "reply", "items"),
    [
        (Form.CHOICE, "B. The gauge is the first thing that", ["Check the gauge"]),
        (Form.CHOICE, "One could open the valve, but then", []),
        (Form.NUMBER, "The first row has 3 boxes and the", []),
        (Form.TEXT, "This diagram shows a", []),
        (Form.TEXT, "Chile\nThe diagram shows a", ["Chile"]),
        (Form.LIST, "Pay; Ship; Clo", ["Pay", "Ship"]),
    ],
)
def test_the_end_of_a_cut_off_reply_is_not_trusted(form, reply, items):
    choices = STEPS if form is Form.CHOICE else ()
    assert list(read_reply(reply, form, choices, cut_off=True)) == items


@pytest.mark.parametrize(
    ("form", "items"),
    [
        (Form.CHOICE, ("Drain the tank",)),
        (Form.LIST, ("Pay, then ship", "Is x >= 5?")),
        (Form.PATH, ("Fix", "Test", "Fix")),
        (Form.NUMBER, ("-0.5",)),
    ],
)
def test_a_training_target_reads_back(form, items):
    query = Query(picture(), "Which?", form, STEPS if form is Form.CHOICE else ())
    assert read_reply(reply_for(query, items), form, query.choices) == items


PIECES = [
    "Answer:",
    "A",
    "b",
    " ",
    "\n",
    ".",
    ";",
    '"',
    "**",
    "1",
    "-",
    "\\boxed{",
    "}",
    "是",
    "[",
    "]",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join),
    st.sampled_from([form for form in Form if form is not Form.GRAPH]),
    st.booleans(),
)
def test_any_text_gives_items_of_the_form(reply, form, cut_off):
    items = read_reply(reply, form, STEPS if form is Form.CHOICE else (), cut_off=cut_off)
    assert all(items)
    assert len(items) <= 1 or form in (Form.LIST, Form.PATH, Form.OPEN)
    assert form is not Form.CHOICE or set(items) <= set(STEPS)


def test_the_sample_replies(samples):
    rows = [json.loads(line) for line in (samples / "replies.jsonl").read_text().splitlines()]
    read = [list(read_reply(row["reply"], Form.CHOICE, tuple(row["choices"]))) for row in rows]
    assert read == [row["answer"] for row in rows]
