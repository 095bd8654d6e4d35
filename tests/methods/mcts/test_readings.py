"""Weighing a picture's readings, checking them with the model, and the confidence that results."""

import math
from dataclasses import replace

import numpy as np
import pytest

from diagrade.diagram.graph import Edge
from diagrade.errors import UserError
from diagrade.images.picture import Picture
from diagrade.methods.asking import UNREAD_PROBABILITY
from diagrade.methods.mcts.method import RdMcts
from diagrade.methods.mcts.readings import likeliest_readings
from diagrade.methods.mcts.settings import MctsSettings
from diagrade.models.protocol import Reply
from diagrade.questions.types import Query
from tests.fakes import ScriptedModel
from tests.methods.mcts.charts import ORDERS, FixedParser, LetterEmbedder, ask, chart

PAGE = Picture.of(np.full((900, 400, 3), 255, np.uint8))
AFTER_MIX, AFTER_WASH = "What comes directly after 'Mix'?", "What comes directly after 'Wash'?"


def doubted(sure, *lines, nodes=None, **fields):
    """Each line maps "source > [branch >] target" to its probability. The first is as parsed."""
    everything = "\n".join([sure, *(arrow for line in lines for arrow in line)])
    diagram = chart(everything, shapes=dict.fromkeys(["Start", "End"], "terminal"))
    edges, count = iter(diagram.edges), len(sure.splitlines())
    alternatives = [(next(edges),) for _ in range(count)]
    alternatives += [tuple(replace(next(edges), confidence=p) for p in e.values()) for e in lines]
    placed = tuple(
        replace(node, box=(150, 100 * at, 100, 40), probability=(nodes or {}).get(node.label, 1))
        for at, node in enumerate(diagram.nodes)
    )
    first = tuple(line[0] for line in alternatives)
    return replace(diagram, nodes=placed, edges=first, alternatives=tuple(alternatives), **fields)


CROSSING = doubted(
    "Start > Wash\nWash > Mix\nBake > End\nFry > End", {"Mix > Bake": 0.6, "Mix > Fry": 0.4}
)
TESTED = "Start > Mix\nMix > Smooth?\nSmooth? > Yes > Bake\nBake > End"


def method_on(diagram, can_score=False, **settings):
    chosen = MctsSettings(**settings)
    return RdMcts(FixedParser(diagram), chosen, 0, LetterEmbedder(), can_score=can_score)


def knows_fry(request):
    return "yes" if '"Fry"' in request.text else "no"


def test_readings_come_best_first_with_their_probabilities():
    readings = likeliest_readings(CROSSING, 2)
    assert [reading.probability for reading in readings] == pytest.approx([0.6, 0.4])
    assert [r.graph.labels[r.graph.edges[-1].target] for r in readings] == ["Bake", "Fry"]


def test_confidence_is_the_share_of_the_readings_that_agree():
    assert ask(CROSSING, AFTER_MIX).confidence == pytest.approx(0.6, abs=0.001)
    assert ask(CROSSING, AFTER_WASH).confidence == pytest.approx(1, abs=0.001)
    assert ask(replace(CROSSING, coverage=0.9), AFTER_WASH).confidence == pytest.approx(0.9)


def test_readings_that_give_one_answer_pool_their_weight():
    ways = {"Mix > End": 0.4, "Mix > Bake": 0.3, "Mix > Fry": 0.3}
    diagram = doubted("Start > Mix\nBake > End\nFry > End", ways)
    answer = ask(diagram, "How many arrows are on the shortest path from 'Start' to 'End'?")
    assert (answer.items, answer.confidence) == (("3",), pytest.approx(0.6, abs=0.001))


@pytest.mark.parametrize(
    "line",
    [
        {"Mix > No > Smooth?": 0.8, "Smooth? > No > Mix": 0.2},
        {"Smooth? > Yes > Mix": 0.8, "Smooth? > No > Mix": 0.2},
    ],
)
def test_a_decision_has_two_branches_with_different_labels(line):
    (best, *_) = likeliest_readings(doubted(TESTED, line), 8)
    assert best.graph.edges[-1] == Edge("n2", "n1", "No", 0.2)


def test_a_question_is_taken_to_have_an_answer():
    question = "Give the path from 'Start' to 'Fry'."
    answer = ask(CROSSING, question)
    assert answer.items == ("Start", "Wash", "Mix", "Fry")
    assert answer.confidence == pytest.approx(0.4 / 0.46, abs=0.001)
    assert "Taken for edges: Mix -> Fry" in answer.trace["explanation"]
    assert ask(CROSSING, question, solver="exact").source == "evidence"
    assert ask(CROSSING, question, readings=0).source == "evidence"


def test_a_note_is_no_node():
    diagram = doubted("Start > Mix\nMix > End\nMix > Weekdays only", nodes={"Weekdays only": 0.05})
    answer = ask(diagram, AFTER_MIX)
    assert (answer.items, answer.confidence) == (("End",), pytest.approx(0.95, abs=0.001))
    assert "Not taken for nodes: Weekdays only" in answer.trace["explanation"]
    assert ask(diagram, "How many nodes are there?").items == ("3",)


def test_a_users_correction_of_a_parse_is_not_undone_by_its_alternatives():
    *others, _ = CROSSING.edges
    ids = {node.label: node.id for node in CROSSING.nodes}
    added = replace(CROSSING, edges=(*others, Edge(ids["Mix"], ids["End"])))
    assert ask(added, AFTER_MIX).items == ("End",)
    removed = replace(CROSSING, edges=tuple(others))
    assert ask(removed, "Is there an arrow from 'Mix' to 'Bake'?").items == ("no",)
    fewer = replace(
        CROSSING,
        nodes=tuple(node for node in CROSSING.nodes if node.label != "Fry"),
        edges=tuple(edge for edge in CROSSING.edges if edge.source != ids["Fry"]),
    )
    assert ask(fewer, "What comes directly before 'End'?").items == ("Bake",)


def test_a_flowchart_is_answered_despite_a_warning_if_little_is_lost():
    warned = doubted(f"{TESTED}\nSmooth? > No > Mix", warnings=("Some ink is spare.",))
    assert ask(replace(warned, coverage=0.9), AFTER_MIX).items == ("Smooth?",)
    assert ask(replace(warned, coverage=0.7), AFTER_MIX).source == "model"
    assert ask(warned, AFTER_MIX, solver="exact").source == "model"
    assert ask(replace(CROSSING, warnings=warned.warnings), AFTER_WASH).source == "model"


def test_only_an_edge_that_could_change_the_answer_is_checked_on_a_marked_crop():
    model, method = ScriptedModel(knows_fry), method_on(CROSSING, check_reliability=0.9)
    wash, mix = method.answer(model, [Query(PAGE, AFTER_WASH), Query(PAGE, AFTER_MIX)])
    assert (wash.items, wash.calls, mix.items) == (("Mix",), 0, ("Fry",))
    assert mix.calls == len(model.requests) == 2
    assert mix.confidence == pytest.approx(0.4 * 0.81 / (0.4 * 0.81 + 0.6 * 0.01), abs=0.001)
    crop = model.requests[0].images[0].pixels
    assert crop.shape[0] < 900
    assert {(255, 0, 0), (0, 0, 255)} <= set(map(tuple, crop.reshape(-1, 3).tolist()))


@pytest.mark.parametrize("reliability", [0.5, 0.55])
def test_a_verifier_too_weak_to_change_the_answer_is_not_asked(reliability):
    answer = ask(CROSSING, AFTER_MIX, model=ScriptedModel(knows_fry), check_reliability=reliability)
    assert (answer.items, answer.calls) == (("Bake",), 0)


def test_a_verdict_is_paid_for_once_and_no_answer_depends_on_the_order():
    questions = [AFTER_MIX, "What is 2 steps after 'Wash'?", "What comes directly before 'Fry'?"]
    queries = [Query(PAGE, question) for question in questions]

    def answers(*batches):
        method, model = method_on(CROSSING, check_reliability=0.9), ScriptedModel(knows_fry)
        found = [answer for batch in batches for answer in method.answer(model, batch)]
        assert sum(a.calls for a in found) == len(model.requests) == len(set(model.requests))
        return [(answer.items, answer.confidence, answer.trace) for answer in found]

    alone = [answers([query])[0] for query in queries]
    assert answers(queries) == answers(*([query] for query in queries)) == alone
    assert answers(queries[::-1]) == alone[::-1]


def test_a_scored_verdict_counts_for_as_much_as_the_model_is_sure():
    class Unsure:
        def generate(self, requests):
            scores = tuple(map(math.log, (0.1, 0.1, 0.2, 0.1)))
            return [Reply("no", logprobs=scores[: len(r.continuations)]) for r in requests]

    method = method_on(CROSSING, can_score=True, check_reliability=0.9, max_checks=1)
    (answer,) = method.answer(Unsure(), [Query(PAGE, AFTER_MIX)])
    assert "Yes: 0.40" in answer.trace["explanation"]
    assert answer.confidence == pytest.approx(0.6 * 0.42 / (0.6 * 0.42 + 0.4 * 0.58), abs=0.001)


def test_a_graph_without_alternatives_and_a_model_both_give_a_confidence():
    class Sure:
        def generate(self, requests):
            return [Reply("Ann", confidence=0.25) for _ in requests]

    assert ask(ORDERS, "How many nodes are there?").confidence == 1
    assert ask(ORDERS, "Who drew this?", model=Sure()).confidence == 0.25
    assert ask(chart("Start > End @ 0.4"), "Give the path from 'Start' to 'End'.").confidence == 0.4


def test_an_unreadable_hand_over_keeps_its_probability_for_rescoring():
    class Mute:
        def generate(self, requests):
            return [Reply("", confidence=0.25) for _ in requests]

    answer = ask(ORDERS, "Who drew this?", model=Mute())
    assert (answer.confidence, answer.trace[UNREAD_PROBABILITY]) == (None, 0.25)


@pytest.mark.parametrize("wrong", [0.4, 1])
def test_a_reliability_is_between_chance_and_certainty(wrong):
    with pytest.raises(UserError, match="check_reliability"):
        MctsSettings(check_reliability=wrong)
