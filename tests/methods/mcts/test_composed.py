"""Questions as people ask them: chained, conditional, comparing, and about loops and routes."""

import random
from dataclasses import replace
from itertools import pairwise, permutations
from pathlib import Path

import pytest

from diagrade.methods.mcts.choosing import goal_of
from diagrade.methods.mcts.evaluator import evaluate, type_of
from diagrade.methods.mcts.flow import Flow, UnsettledError
from diagrade.methods.mcts.graph import Graph
from diagrade.methods.mcts.settings import MctsSettings
from diagrade.methods.mcts.solver import Solver
from diagrade.methods.mcts.terms import read_term
from diagrade.models.embeddings import OptionalEmbedder
from diagrade.questions.no_answer import OFFERS
from diagrade.questions.types import Query
from tests.fakes import ScriptedModel, picture
from tests.methods.mcts.charts import FISH, ORDERS, ask, chart

LISTED = Path(__file__).with_name("natural.txt")
REVIEW = chart(
    """
    Start > Write the draft
    Write the draft > Is the draft approved?
    Is the draft approved? > No > Revise the draft
    Revise the draft > Write the draft
    Is the draft approved? > Yes > Are the images complete?
    Are the images complete? > Yes > Crop images
    Are the images complete? > No > Request images
    Crop images > Lay out pages
    Request images > Lay out pages
    Lay out pages > Is the proof correct?
    Is the proof correct? > No > Fix errors
    Fix errors > Lay out pages
    Is the proof correct? > Yes > Print the book
    Print the book > Ship the book
    Ship the book > End
    """,
    shapes={"Start": "terminal", "End": "terminal"},
)
CLINIC = chart(
    """
    Start > Greet the patient
    Greet the patient > Temperature above 38 °C?
    Temperature above 38 °C? > Yes > Give paracetamol
    Temperature above 38 °C? > No > Heavy bleeding?
    Give paracetamol > Heavy bleeding?
    Heavy bleeding? > Yes > Press the artery
    Heavy bleeding? > No > Clean the wound
    Press the artery > Clean the wound
    Clean the wound > Wound length?
    Wound length? > under 3 cm > Apply a plaster
    Wound length? > at least 3 cm > Stitch the wound
    Apply a plaster > Still dirty?
    Stitch the wound > Still dirty?
    Still dirty? > Yes > Clean the wound
    Still dirty? > No > Urgency?
    Urgency? > Urgent > Call a doctor
    Urgency? > Minor > Write the notes
    Call a doctor > Write the notes
    Write the notes > End
    """,
    shapes={"Start": "terminal", "End": "terminal"},
)
STAFF = chart(
    """
    Board > Finance
    Board > Engineering
    Board > Legal
    Finance > Accounts
    Finance > Audit
    Accounts > Payroll
    Accounts > Billing
    Engineering > Web Team
    Engineering > Data Team
    Engineering > Mobile Team
    """,
    "hierarchy",
)
EXPENSES = chart(
    """
    开始 > 提交申请
    提交申请 > 发票是否完整
    发票是否完整 > 否 > 补充材料
    补充材料 > 提交申请
    发票是否完整 > 是 > 审核金额
    审核金额 > 申请是否通过
    申请是否通过 > 是 > 支付款项
    申请是否通过 > 否 > 通知员工
    支付款项 > 归档记录
    通知员工 > 归档记录
    归档记录 > 结束
    """,
    shapes={"开始": "terminal", "结束": "terminal"},
)
FIRM = chart(
    "总经理 > 研发部\n总经理 > 市场部\n市场部 > 广告组\n"
    "研发部 > 前端组\n研发部 > 后端组\n研发部 > 测试组",
    "hierarchy",
)
CHARTS = {"ORDERS": ORDERS, "REVIEW": REVIEW, "STAFF": STAFF, "FISH": FISH}
CHARTS |= {"CLINIC": CLINIC, "报销": EXPENSES, "公司": FIRM}


def listed(path=LISTED):
    for section in path.read_text(encoding="utf-8").split("\n@ ")[1:]:
        name, *lines = section.strip().splitlines()
        for line in lines:
            question, _, answer = line.rpartition(" = ")
            yield name, question, [] if answer == "?" else answer.split("; ")


@pytest.mark.parametrize(("name", "question", "answer"), list(listed()))
def test_a_question_is_answered_rightly_or_handed_over(name, question, answer):
    found = ask(CHARTS[name], question)
    assert sorted(found.items if found.source != "evidence" else ()) == sorted(answer)


def value(text, diagram):
    goal = read_term(text)
    assert type_of(goal)
    return evaluate(goal, Flow(Graph(diagram)))


@pytest.mark.parametrize("seed", range(20))
def test_routes_loops_and_prerequisites_are_those_that_brute_force_finds(seed):
    rng, names = random.Random(seed), ["Start", "Mix", "Bake", "Cool", "Pack", "End"]
    arrows = {*pairwise(names), *(tuple(rng.sample(names[1:-1], 2)) for _ in range(4))}
    diagram = chart("\n".join(f"{source} > {target}" for source, target in sorted(arrows)))
    runs = [run for size in range(1, 5) for run in permutations(names[1:-1], size)]
    routes = [run for run in runs if arrows >= set(pairwise(("Start", *run, "End")))]
    looping = {name for run in runs if arrows >= set(pairwise((*run, run[0]))) for name in run}
    assert value('paths("Start", "End")', diagram) == len(routes)
    assert value('max_distance("Start", "End")', diagram) == max(map(len, routes)) + 1
    assert {diagram.node(node).label for node in value("looping", diagram)} == looping
    required = {diagram.node(node).label for node in value('required("End")', diagram)}
    assert required == {"Start"} | set.intersection(*map(set, routes))


@pytest.mark.parametrize(
    "text", ["parent()", "count(3)", 'next("A", "B")', "it", 'open("f")', 'when("A", all, all)']
)
def test_an_ill_formed_goal_has_no_type(text):
    assert type_of(read_term(text)) == ""


@pytest.mark.parametrize("text", ["", "next(", "a.b", "next(x=1)", "1 + 1", "(" * 500, "a\0"])
def test_other_syntax_is_no_goal(text):
    with pytest.raises(ValueError, match="No goal"):
        read_term(text)


def test_a_goal_is_understood_once_and_evaluated_on_another_reading():
    query = Query(picture(), "Who is the boss of Payroll's boss?")
    solver = Solver(query, Graph(STAFF), MctsSettings(), OptionalEmbedder(None))
    intent = goal_of(solver)
    assert str(intent.goal.term) == 'parent(parent("Payroll"))'
    other = chart("Board > Legal\nLegal > Accounts\nAccounts > Payroll", "hierarchy")
    assert replace(solver, graph=Graph(other)).solve(intent).items == ("Legal",)


def test_the_papers_version_composes_nothing():
    assert ask(STAFF, "Who is the boss of Payroll's boss?", lookups="model").source != "lookup"


def test_routes_are_counted_however_many_and_listing_them_is_bounded():
    rungs = (f"Q{n} > A{n}\nQ{n} > B{n}\nA{n} > Q{n + 1}\nB{n} > Q{n + 1}" for n in range(30))
    ladder = chart("\n".join(["Start > Q0", *rungs, "Q30 > End", "Q30 > Q0", "Q0 > Stop"]))
    assert ask(ladder, "How many paths are there from Start to End?").items == (str(2**30),)
    assert value("loops", ladder) == 1
    with pytest.raises(UnsettledError):  # Every way up the ladder is a dead end.
        value('longest("Start", "Stop")', ladder)


@pytest.mark.parametrize(
    ("label", "said", "answer"),
    [
        ("In scope?", "out of scope", "Refuse"),
        ("Out of scope?", "in scope", "Refuse"),
        ("Out of scope?", "out of scope", "Sign"),
        ("Out of stock?", "in stock", "Refuse"),
    ],
)
def test_out_of_is_a_denial(label, said, answer):
    diagram = chart(f"Start > {label}\n{label} > Yes > Sign\n{label} > No > Refuse")
    assert ask(diagram, f"If the paper is {said}, what comes next?").items == (answer,)


@pytest.mark.parametrize(
    ("question", "allowed"),
    [
        ("Is the invoice sent before it is returned?", ["yes"]),
        ("Is the invoice returned before it is sent?", ["no"]),
        ("Is the invoice returned after it is sent?", ["yes", "unsure"]),
    ],
)
def test_a_steps_own_verb_is_no_loop(question, allowed):
    arrows = "Start > Send invoice\nSend invoice > Correct?\nCorrect? > Yes > Pay invoice\n"
    (item,) = ask(chart(arrows + "Correct? > No > Return invoice"), question).items
    assert item in allowed


def test_a_repeated_label_needs_its_context():
    twice = chart("Start > Log\nLog > Pack\nPack > Log again\nLog again > Ship\nShip > End")
    nodes = tuple(replace(n, label="Log") if n.label == "Log again" else n for n in twice.nodes)
    twice = replace(twice, nodes=nodes)
    assert ask(twice, "What follows the 'Log' step that comes right after 'Pack'?").items == (
        "Ship",
    )
    assert ask(twice, "What follows the step after 'Log'?").source == "evidence"


@pytest.mark.parametrize(
    "question",
    [
        "What comes right after 'Wrap gift'?",
        "What follows the node right after 'Wrap gift'?",
        "If 'Ship by' is 'Sea', which node comes next?",
        "Where does the 'Air' branch of the node right after 'Pack items' lead?",
        "What is the label on the arrow from 'Start' to 'Delivered'?",
    ],
)
def test_no_answer_is_given_where_it_is_offered_and_the_graph_shows_it(question):
    assert ask(ORDERS, question + OFFERS["en"]).items == ("not shown",)
    assert ask(ORDERS, question).source == "evidence"


def test_no_answer_is_not_given_where_the_parse_may_have_missed_the_node():
    question = "What comes right after 'Wrap gift'?" + OFFERS["en"]
    in_pieces = replace(ORDERS, edges=ORDERS.edges[1:])
    run_together = chart("Start > Wrap gift Weigh it\nWrap gift Weigh it > End")
    assert ask(in_pieces, question).source == ask(run_together, question).source == "evidence"


UNREAD = "Who calls the shots for whoever calls the shots for Payroll?"


def test_the_model_may_write_the_goal_in_one_call_without_the_picture():
    model = ScriptedModel('```\nparent(parent("Payroll"))\n```')
    answer = ask(STAFF, UNREAD, model=model, model_goals=True)
    assert (answer.items, answer.source, answer.calls) == (("Finance",), "lookup", 1)
    assert answer.trace["goal"]["term"] == 'parent(parent("Payroll"))'
    assert model.requests[0].images == ()
    assert ask(STAFF, "Who is Audit's boss?", model=model, model_goals=True).calls == 0


@pytest.mark.parametrize(
    "written",
    [
        "Finance",
        '"Finance"',
        'parent(parent("Billing"))',
        'parent("Treasury")',
        'count(parent("Payroll"))',
        'some(parent("Payroll"))',
        "children(root)",
        '__import__("os")',
    ],
)
def test_a_written_goal_that_fails_a_check_is_billed_and_not_used(written):
    model = ScriptedModel(lambda request: "unsure" if request.images else written)
    answer = ask(STAFF, UNREAD, model=model, model_goals=True)
    assert (answer.items, answer.source, answer.calls) == (("unsure",), "evidence", 2)
