"""The graph answers only the question that was asked, and only from a parse without warnings."""

from dataclasses import replace

import pytest

from diagrade.methods.asking import request_for
from diagrade.methods.mcts.graph import Graph
from diagrade.methods.mcts.method import RdMcts
from diagrade.methods.mcts.understanding.meanings.catalogue import intent_of
from diagrade.methods.mcts.understanding.reading import analyse
from diagrade.questions.types import Form, Query
from tests.fakes import ScriptedModel, picture
from tests.methods.mcts.charts import COMPANY, FISH, ORDERS, FixedParser, LetterEmbedder, ask, chart

CAUSES = chart(
    """
    Methods > Late delivery
    People > Late delivery
    Data > Methods
    Process > Methods
    Sick leave > People
    """,
    "fishbone",
)


def test_a_parse_with_a_warning_is_not_answered_from_or_shown_to_the_model():
    model, question = ScriptedModel("7"), "How many nodes are there?"
    answer = ask(replace(ORDERS, warnings=("Some boxes hold others.",)), question, model=model)
    assert (answer.items, answer.source) == (("7",), "model")
    assert model.requests == [request_for(Query(picture(), question))]
    assert answer.trace["explanation"].endswith("Some boxes hold others.")


@pytest.mark.parametrize(
    ("question", "form", "words"),
    [
        ("What is the primary key of 'Research'?", Form.TEXT, "primary key"),
        ("Which class does 'Research' inherit from?", Form.TEXT, "inherit"),
        ("“Research”有哪些属性？", Form.LIST, "属性"),
        ("How many nodes are cylinders?", Form.NUMBER, "cylinders"),
        ("How many nodes are optional?", Form.NUMBER, "optional"),
        ("How many kinds of arrow are there?", Form.NUMBER, "kinds"),
        ("How many arrows have a label?", Form.NUMBER, "have"),
        ("有几种箭头？", Form.NUMBER, "种类"),
        ("Is 'Research' abstract?", Form.YES_NO, "abstract"),
        ("“Research”是抽象的吗？", Form.YES_NO, "抽象"),
        ("Is the arrow from 'Board' to 'Research' curved?", Form.YES_NO, "curved"),
        ("What is the salary of the parent of 'Research'?", Form.OPEN, "salary"),
        ("Which children of 'Research' are profitable?", Form.LIST, "profitable"),
    ],
)
def test_words_that_no_goal_accounts_for_hand_the_question_over(question, form, words):
    answer = ask(COMPANY, question, form)
    assert answer.source == "evidence"
    assert f"'{words}'" in answer.trace["explanation"]


@pytest.mark.parametrize(
    "question",
    [
        "Who is the former boss of the Laser Lab's boss?",
        "Which nodes below 'Board' have two grown children?",
        "What type of arrow connects 'Research' and 'Board'?",
    ],
)
def test_a_question_is_not_answered_in_part(question):
    assert ask(COMPANY, question).source == "evidence"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How many nodes of all kinds are in the given organisational chart?", "6"),
        ("这张组织结构图里一共有几个方框？", "6"),
        ("List everything below 'Laser Lab', and do not include 'Laser Lab'.", "Night Shift"),
        ("列出“Laser Lab”的全部后代，不包括“Laser Lab”。", "Night Shift"),
        ("Which teams report to 'Research'?", "Optics Lab; Laser Lab"),
        ("Which units under Research have nobody below them?", "Optics Lab; Night Shift"),
    ],
)
def test_words_that_change_nothing_are_passed_over(question, answer):
    assert "; ".join(ask(COMPANY, question).items) == answer


def test_a_label_may_be_a_word_for_what_the_graph_lacks():
    assert ask(CAUSES, "What are the direct causes of methods?").items == ("Data", "Process")


WHICH_CATEGORY = ["Which category does {} fall under?", "What category is {}?", "{}属于哪个大类？"]


@pytest.mark.parametrize("wording", WHICH_CATEGORY)
@pytest.mark.parametrize(
    ("name", "answer"), [("sick leave", "People"), ("data", "Methods"), ("process", "Methods")]
)
def test_a_cause_falls_under_one_category(wording, name, answer):
    assert ask(CAUSES, wording.format(name)).items == (answer,)


@pytest.mark.parametrize("wording", WHICH_CATEGORY)
@pytest.mark.parametrize("name", ["bad weather", "servicing", "output", "label"])
def test_a_name_that_is_not_there_falls_under_none(wording, name):
    assert ask(CAUSES, wording.format(name), Form.LIST).source == "evidence"


def test_no_goal_may_ignore_a_node_that_is_named():
    query = Query(picture(), "What is above 'Sales' and 'Night Shift'?")
    reading = analyse(query, Graph(COMPANY))
    assert intent_of("meeting", reading)
    assert intent_of("parent", reading) is intent_of("bones", reading) is None


def test_a_sample_of_the_answers_format_is_not_a_branch():
    forks = chart("Gateway > Billing\nGateway > Search")
    question = """What comes after 'Gateway'? Reply as in ["x1", "x2"]."""
    assert "conditions" not in ask(forks, question).trace.get("goal", {})


@pytest.mark.parametrize(
    "question",
    [
        "To which major cause is No servicing attached?",
        "Where is No servicing categorised?",
        "“No servicing”属于哪个类别？",
        "“No servicing”归在哪一类？",
    ],
)
def test_the_category_of_a_cause_is_its_main_bone(question):
    assert ask(FISH, question).items == ("Machines",)


@pytest.mark.parametrize(
    ("diagram", "question"),
    [
        (FISH, "Does 'Worn belt' stem from 'Machines'?"),
        (FISH, "What type of cause is 'Worn belt'?"),
        (FISH, "Which causes under 'Machines' are confirmed?"),
        (COMPANY, "How many vacant positions are under 'Research'?"),
        (ORDERS, "Does 'Delivered' depend on 'Book flight', which depends on 'Ship by'?"),
        (ORDERS, "How many incoming messages does 'Pack items' get?"),
        (ORDERS, "How many words are in the diagram?"),
        (ORDERS, "Which node is at the top left?"),
    ],
)
def test_a_question_with_two_senses_or_beyond_the_graph_goes_to_the_model(diagram, question):
    assert ask(diagram, question).source == "evidence"


def test_without_a_model_what_the_graph_does_not_settle_is_unanswered():
    model = ScriptedModel("7")
    method = RdMcts(FixedParser(ORDERS), embedder=LetterEmbedder(), hands_over=False)
    queries = [Query(picture(), q) for q in ("What follows 'Start'?", "What colour is 'Start'?")]
    settled, unsettled = method.answer(model, queries)
    assert settled.items == ("Take order",)
    assert (unsettled.items, unsettled.source, model.requests) == ((), "none", [])
