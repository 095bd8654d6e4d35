"""A name that is only like a label must not be answered as if it were that label."""

import pytest

from tests.methods.mcts.charts import COMPANY, ORDERS, ask, chart

BLOOD = chart("血液 > 白细胞\n血液 > 红细胞\n白细胞 > 单核细胞\n红细胞 > 血红蛋白", "hierarchy")
STAFF = chart("Council > City Clerk\nCouncil > Works\nWorks > Senior Plant Operator", "hierarchy")


@pytest.mark.parametrize(
    ("diagram", "question"),
    [
        (STAFF, "Trace the path from 'Council' to 'Junior Plant Operator'."),
        (STAFF, "Who does 'Deputy City Clerk' report to?"),
        (ORDERS, "What comes after 'Card unaccepted?'"),
        (ORDERS, "If 'Card not accepted?' is Yes, what comes next?"),
        (ORDERS, "What comes before 'Pack items 2'?"),
        (ORDERS, "Trace the path from the fuse check to Delivered"),
        (ORDERS, "Trace the path to 'Delivered' via the fuse box."),
        (ORDERS, "Trace the path from 'Start' to the fuse box"),
        (ORDERS, "Where does the flow go when 'In stock?' is Maybe?"),
        (ORDERS, "Which node is 0 steps after 'Pack items'?"),
        (ORDERS, "Which node is -1 steps after 'Pack items'?"),
        (ORDERS, "Which node is 99999999999999999999 steps after 'Book flight'?"),
        (COMPANY, "List everything below marketing."),
        (BLOOD, "“多核细胞”的上级是谁？"),
        (BLOOD, "血小板的直接上级是谁？"),
        (BLOOD, "血小板下面一共有多少个节点？"),
        (BLOOD, "从“血液”到血小板的路径是什么？"),
    ],
)
def test_it_goes_to_the_model_with_no_path_for_an_explanation(diagram, question):
    answer = ask(diagram, question)
    assert answer.source == "evidence"
    assert "->" not in answer.trace["explanation"]


@pytest.mark.parametrize(
    ("diagram", "question"),
    [(BLOOD, "图中有“肌红蛋白”吗？"), (STAFF, "Is there a node called Deputy City Clerk?")],
)
def test_it_is_said_to_be_absent(diagram, question):
    assert ask(diagram, question).items == ("no",)


def test_a_typo_is_forgiven_and_shown():
    answer = ask(ORDERS, "What comes after 'Book flihgt'?")
    assert answer.items == ("Delivered",)
    assert "'Book flihgt' was taken to mean 'Book flight'." in answer.trace["explanation"]


def test_a_count_with_a_thousands_separator_is_read_whole():
    question = "How many nodes can be reached from 'Ship by' within 1,000 steps?"
    assert ask(ORDERS, question).items == ("4",)
