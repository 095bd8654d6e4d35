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
    ],
)
def test_a_reply_may_say_that_the_picture_has_no_answer(reply, form):
    assert read_reply(reply, form, question=ASKED["en"] + OFFERS["en"]) == ("not shown",)


@pytest.mark.parametrize(
    "reply", ["图中没有。", "流程图中不存在“付款”这个节点。", "答案：图中没有", "Not shown"]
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


@pytest.mark.parametrize("reply", ["Ship it or not shown", "Not shown, or maybe Ship it"])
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
