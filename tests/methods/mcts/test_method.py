"""What RD-MCTS asks of the parser, the model and the embedder, and what it bills."""

import json

from diagrade.diagram.graph import Diagram
from diagrade.methods.asking import request_for
from diagrade.methods.mcts.method import RdMcts
from diagrade.methods.mcts.settings import MctsSettings
from diagrade.methods.protocol import Method
from diagrade.models.protocol import Reply
from diagrade.questions.types import Query
from tests.fakes import ScriptedModel, picture
from tests.methods.mcts.charts import ORDERS, FixedParser, LetterEmbedder, ask, chart

COUNT, WHY = "How many nodes are there?", "Why is 'Pack items' needed?"
ROUTE = "Give a path from 'Start' to 'End'."
TWO_WAYS = chart("Start > Bake\nStart > Fry\nBake > End\nFry > End")


class CountingModel(ScriptedModel):
    def __init__(self, script="unsure"):
        super().__init__(script)
        self.batches = []

    def generate(self, requests):
        self.batches.append(len(requests))
        return super().generate(requests)


def method_on(diagram, replies=(), seed=0, **settings):
    return RdMcts(FixedParser(diagram, replies), MctsSettings(**settings), seed, LetterEmbedder())


def test_the_model_is_not_called_when_the_graph_answers():
    method, model = method_on(ORDERS), CountingModel()
    assert isinstance(method, Method)
    assert method.answer(model, []) == []
    assert method.answer(model, [Query(picture(), COUNT)])[0].items == ("12",)
    assert model.batches == []


def test_a_batch_makes_one_call_and_keeps_its_order():
    model = CountingModel(lambda request: "first" if WHY in request.text else "second")
    queries = [Query(picture(), text) for text in (WHY, COUNT, "Who drew this?")]
    answers = method_on(ORDERS).answer(model, queries)
    assert [answer.items for answer in answers] == [("first",), ("12",), ("second",)]
    assert [answer.calls for answer in answers] == [1, 0, 1]
    assert model.batches == [2]


def test_each_picture_is_parsed_once_and_billed_once():
    method = method_on(ORDERS, replies=(Reply("{}", 100, 50),))
    queries = [Query(picture(seed), COUNT) for seed in (0, 1, 0)]
    answers = method.answer(CountingModel(), queries) + method.answer(CountingModel(), queries)
    assert method.parser.parsed == [picture(0), picture(1)]
    assert [answer.prompt_tokens for answer in answers] == [100, 100, 0, 0, 0, 0]
    assert (answers[0].calls, answers[0].replies, answers[0].unreadable) == (1, ("{}",), 0)


def test_a_batch_larger_than_the_cache_still_parses_each_picture_once():
    method, queries = method_on(ORDERS), [Query(picture(seed), COUNT) for seed in range(70)]
    method.answer(CountingModel(), queries + queries)
    assert len(method.parser.parsed) == 70
    method.answer(CountingModel(), [queries[-1], queries[0]])
    assert method.parser.parsed[70:] == [picture(0)]


def test_an_empty_graph_sends_the_plain_request():
    model = CountingModel("7")
    answer = ask(Diagram(), COUNT, model=model)
    assert model.requests == [request_for(Query(picture(), COUNT))]
    assert (answer.items, answer.source) == (("7",), "model")
    assert "No diagram" in answer.trace["explanation"]


def test_look_ups_can_be_left_to_the_model():
    model = CountingModel("7")
    assert ask(ORDERS, COUNT, model=model, lookups="model").source == "model"
    assert ask(TWO_WAYS, ROUTE, model=model, lookups="model").source == "search"
    assert model.requests == [request_for(Query(picture(), COUNT))]


def test_evidence_holds_the_picture_the_graph_the_trajectory_and_the_question():
    model, question = CountingModel(""), "If 'In stock?' is Yes, which end is reached?"
    answer = ask(ORDERS, question, model=model)
    (request,) = model.requests
    assert request.images == (picture(),)
    assert "\nShip by -[Road]-> Load truck\n" in request.text
    assert "3. Take the branch In stock? -[Yes]-> Pack items" in request.text
    assert request.text.endswith(request_for(Query(picture(), question)).text)
    assert (answer.source, answer.items, answer.unreadable) == ("evidence", (), 1)


def test_the_trace_is_json_with_the_goal_and_the_trajectory():
    trace = ask(ORDERS, "Where does the flow go when 'In stock?' is No?").trace
    assert json.loads(json.dumps(trace)) == trace
    assert trace["goal"] == {
        "type": "Walk",
        "origin": ["In stock?"],
        "read": "last",
        "steps": 1,
        "conditions": [["In stock?", "No"]],
        "say": "items",
    }
    assert trace["trajectory"] == [
        {"action": "resolve", "edges": [["In stock?", "No", "Restock shelf"]]}
    ]


def test_an_answer_depends_on_the_seed_but_not_on_its_batch():
    def answers(queries, seed=0):
        return method_on(TWO_WAYS, seed=seed, simulations=1).answer(CountingModel(), queries)

    queries = [Query(picture(seed), ROUTE) for seed in range(12)]
    together = answers(queries)
    assert together == [answers([query])[0] for query in queries] == answers(queries[::-1])[::-1]
    assert together != answers(queries, seed=1)


def test_the_embedder_is_used_only_where_there_is_a_choice_and_its_prior_has_weight():
    embedder = LetterEmbedder()
    ask(ORDERS, "If 'In stock?' is No, what is next?", embedder=embedder)
    ask(ORDERS, "What can be reached from 'Start'?", embedder=embedder)
    ask(TWO_WAYS, ROUTE, embedder=embedder, prior_similarity=0)
    assert embedder.texts == []
    ask(TWO_WAYS, ROUTE, embedder=embedder)
    assert set(embedder.texts) == {ROUTE, "Bake", "Fry"}


def test_verification_lets_the_model_choose_between_answers():
    for liked in ("Bake", "Fry"):
        proposal = f"Proposed answer: Start; {liked}; End"
        model = CountingModel(
            lambda request, text=proposal: "yes" if text in request.text else "no"
        )
        answer = ask(TWO_WAYS, ROUTE, model=model, reward_verification=1)
        assert (answer.items[1], answer.source, answer.calls) == (liked, "search", 2)
        assert model.batches == [2]


def test_verification_is_bounded_and_skips_an_answer_with_no_rival():
    assert ask(TWO_WAYS, ROUTE, reward_verification=1, max_verifications=1).calls == 1
    assert ask(chart("Start > End"), ROUTE, reward_verification=1).calls == 0
