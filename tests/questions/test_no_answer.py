import pytest

from diagrade.questions.no_answer import OFFERS
from diagrade.questions.reader import read_reply
from diagrade.questions.types import Form

ASKED = {"en": 'What can come right after "Pay"?', "zh": "“付款”的下一步是什么？"}


@pytest.mark.parametrize("form", [Form.TEXT, Form.LIST, Form.PATH, Form.NUMBER])
@pytest.mark.parametrize(
    "reply",
    [
        "not shown",
        "**Not shown.**",
        'Answer: "not shown"',
        'The node "Pay" is not shown in the diagram.',
        'There is no node labelled "Pay" in this flowchart.',
        '"Pay" doesn\'t appear in the diagram, so I cannot say.',
        'The diagram does not contain a "Pay" step.',
        "I looked at all 12 nodes.\n\nNot shown",
        "图中没有",
        "The answer is not shown.",
        "The nodes are Start and Refund.\n\nTherefore, not shown.",
        'Answer: not shown (no "Pay" node, but there is "Refund")',
        '"Pay" is not shown. If you meant "Pay fees", let me know.',
        'I see 12 nodes. No node is labelled "Pay".',
        "There is no **Pay** node.",
        "There isn't a 'Pay' step in the flowchart, but there is a 'Refund'.",
        'I can\'t find "Pay" in the diagram.',
        '"Pay" is not part of this flowchart.',
        '"Pay" is missing from the diagram.',
    ],
)
def test_a_reply_may_say_that_the_picture_has_no_answer(reply, form):
    assert read_reply(reply, form, question=ASKED["en"] + OFFERS["en"]) == ("not shown",)


@pytest.mark.parametrize(
    "reply",
    [
        "图中没有。",
        "流程图中不存在“付款”这个节点。",
        "答案：图中没有",
        "Not shown",
        "未在图中找到“付款”。",
        "“付款”并未出现在流程图中。",
        "图中没有。图中只有“退款”，但没有“付款”。",
    ],
)
def test_in_chinese(reply):
    assert read_reply(reply, Form.TEXT, question=ASKED["zh"] + OFFERS["zh"]) == ("图中没有",)


@pytest.mark.parametrize(
    ("reply", "items"),
    [
        ("Ship it", ("Ship it",)),
        ("File does not exist", ("File does not exist",)),
        ('The next node is "File does not exist".', ("File does not exist",)),
        ("Error not shown", ("Error not shown",)),
        ("The label is not shown clearly.\nAnswer: Ship it", ("Ship it",)),
        ("I don't know.", ()),
    ],
)
def test_other_replies_are_read_as_without_the_offer(reply, items):
    assert read_reply(reply, Form.TEXT, question=ASKED["en"] + OFFERS["en"]) == items


@pytest.mark.parametrize(
    ("reply", "form", "answer"),
    [
        ("The diagram does not have a legend, so there are 12 nodes.", Form.NUMBER, "12"),
        ("The flowchart does not contain any input nodes, so 0.", Form.NUMBER, "0"),
        ('"Pay" has no branch, so it leads to "Ship it".', Form.TEXT, "Ship it"),
        ('There is no arrow from "Pay" to "Refund". The next node is "Go".', Form.TEXT, "Go"),
        ('The process ends at "Done", which has no arrow leading out.', Form.TEXT, "Done"),
        ('There is no "Pay" node on this path, so 3.', Form.NUMBER, "3"),
        ("图中没有图例，共有12个节点。", Form.NUMBER, "12"),
        ("“付款”之后不存在分支，下一步是“发货”。", Form.TEXT, "发货"),
    ],
)
def test_an_answer_may_mention_something_else_that_is_absent(reply, form, answer):
    code = "en" if reply.isascii() else "zh"
    assert read_reply(reply, form, question=ASKED[code] + OFFERS[code]) == (answer,)


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        ('Where does the "No" branch of "Paid?" lead?', '"Paid?" has no "No" branch.'),
        ('Where does the "No" branch of "Paid?" lead?', "There is no Paid decision."),
        ('What is on the arrow from "A" to "B"?', 'There is no direct arrow from "A" to "B".'),
        ('What is on the arrow from "A" to "B"?', 'No arrow leads from "A" directly to "B".'),
    ],
)
def test_a_branch_or_an_arrow_may_be_what_is_absent(asked, reply):
    assert read_reply(reply, Form.TEXT, question=asked + OFFERS["en"]) == ("not shown",)


@pytest.mark.parametrize(
    "reply",
    [
        "Ship it or not shown",
        "Not shown, or maybe Ship it",
        "Ship it; not shown",
        'I don\'t see "Pay". Wait, there it is. Next is "Ship it".',
        OFFERS["en"],
    ],
)
def test_a_hedge_is_not_that_answer(reply):
    assert read_reply(reply, Form.TEXT, question=ASKED["en"] + OFFERS["en"]) != ("not shown",)


def test_it_is_the_last_choice_and_means_no():
    question, choices = ASKED["en"] + OFFERS["en"], ("Ship it", "Refund", "not shown")
    for reply in ("C", "C. not shown", 'There is no "Pay" node in the diagram.'):
        assert read_reply(reply, Form.CHOICE, choices, question=question) == ("not shown",)
    reply = "A. Ship it\nB. Refund\nC. not shown\nAnswer: B"
    assert read_reply(reply, Form.CHOICE, choices, question=question) == ("Refund",)
    assert read_reply("Not shown.", Form.YES_NO, question=question) == ("no",)
    assert read_reply("Yes, there is no step between them.", Form.YES_NO, question=question) == (
        "yes",
    )


def test_without_the_offer_it_is_no_number():
    assert read_reply("not shown", Form.NUMBER, question=ASKED["en"]) == ()


def test_a_path_keeps_a_label_that_the_question_quotes():
    question = 'What is the path from "View" to an end node, if "Tenant has pets?" is "No"?'
    path = ("View", "Tenant has pets?", "Tenant moves in")
    assert read_reply(" -> ".join(path), Form.PATH, question=question + OFFERS["en"]) == path


@pytest.mark.parametrize("first", ["Gel shows?", "是新设备？"])
def test_a_path_keeps_a_first_label_that_reads_like_a_lead_in(first):
    question = f'What is the path from "{first}" to an end node?'
    assert read_reply(f"{first} -> Stop", Form.PATH, question=question) == (first, "Stop")
