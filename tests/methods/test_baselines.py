"""Self-consistency and likelihood."""

import math
from functools import partial

import pytest

from diagrade import api
from diagrade.errors import UserError
from diagrade.evaluation.methods import build_methods
from diagrade.evaluation.settings import AnswerSettings
from diagrade.methods.cot import cot_prompt
from diagrade.methods.likelihood import Likelihood, LikelihoodSettings
from diagrade.methods.self_consistency import SelfConsistency, SelfConsistencySettings
from diagrade.models.protocol import Reply
from diagrade.models.wrappers import AskingAgain, Caps
from diagrade.questions.prompts import prompt_for
from diagrade.questions.types import Form, Query
from tests.fakes import picture
from tests.folders import metrics, read_rows, refusal, run, scripted, write_rows


class Sampler:
    def __init__(self, *texts):
        self.texts, self.requests = texts, []

    def generate(self, requests):
        self.requests += requests
        samples = [Reply(text, 10, 2, cut_off=text.endswith("…")) for text in self.texts]
        return [Reply.of_samples(samples) for _ in requests]


class Scorer:
    """Gives each continuation its probability, and without an image that in `blind`."""

    def __init__(self, seeing, blind=None):
        self.seeing, self.blind, self.requests = seeing, blind, []

    def generate(self, requests):
        self.requests += requests
        return [
            Reply("7", 10, logprobs=tuple(math.log(odds[text]) for text in request.continuations))
            for request in requests
            for odds in [self.seeing if request.images else self.blind]
        ]


def voted(form, *texts, **settings):
    method = SelfConsistency(SelfConsistencySettings(n=len(texts), **settings), seed=3)
    model, query = Sampler(*texts), Query(picture(), "Which?", form)
    (answer,) = method.answer(AskingAgain(model, Caps()), [query])
    return answer, model.requests, query


def test_samples_vote_on_their_answers_and_each_is_billed():
    steps = "There are 9 boxes.\nAnswer: "
    answer, (request,), query = voted(
        Form.NUMBER, f"{steps}4", f"{steps}3", f"{steps}3.0", "9 and…"
    )
    assert (answer.items, answer.confidence, answer.unreadable) == (("3",), 0.5, 1)
    assert (answer.calls, answer.prompt_tokens, answer.completion_tokens) == (4, 10, 8)
    assert (request.text, request.n, request.temperature) == (cot_prompt(query), 4, 0.7)
    assert request.seed == 3


@pytest.mark.parametrize(
    ("form", "texts", "items", "confidence"),
    [
        (Form.LIST, ("Ship", "Pay; Ship", "ship; pay"), ("Pay", "Ship"), 2 / 3),
        (Form.PATH, ("Ship -> Pay", "Pay -> Ship", "pay → ship"), ("Pay", "Ship"), 2 / 3),
        (Form.TEXT, ("Pay", "Ship"), ("Pay",), 1 / 2),
        (Form.YES_NO, ("", "", "No"), ("no",), 1 / 3),
        (Form.YES_NO, ("", ""), (), None),
    ],
)
def test_votes_are_by_canonical_form(form, texts, items, confidence):
    answer, (request,), query = voted(form, *texts, reasoning=False)
    assert (answer.items, answer.confidence) == (items, confidence)
    assert request.text == prompt_for(query)


def test_a_graph_keeps_the_edges_of_most_samples():
    texts = [f"flowchart\n Pay -> {end}" for end in ("Ship; Bill", "Ship", "Ship; Stop")]
    assert voted(Form.GRAPH, *texts)[0].items[1:] == ("Pay -> Ship",)


def test_samples_that_are_asked_again_are_billed_twice():
    answer, requests, _ = voted(Form.NUMBER, "Let me see…", "3", reasoning=False)
    assert (len(requests), answer.calls, answer.completion_tokens) == (2, 4, 8)


def test_rescore_votes_again(data, tmp_path):
    out, model = tmp_path / "run", Sampler("Answer: 7", "Answer: 8", "Answer: 8", "7 then…")
    api.evaluate(
        data=data, out=out, model=model, methods=["self_consistency"], self_consistency={"n": 4}
    )
    rows, scores = read_rows(out / "predictions.jsonl"), metrics(out)
    assert (rows[2]["answer"], rows[2]["confidence"]) == (["8"], 0.5)
    assert scores["custom/self_consistency-n4/calls_per_question"] == 4
    write_rows(out / "predictions.jsonl", [r | {"answer": ["7"], "confidence": 1} for r in rows])
    run("rescore", out)
    again = read_rows(out / "predictions.jsonl")
    assert [(r["answer"], r["confidence"]) for r in again] == [
        (r["answer"], r["confidence"]) for r in rows
    ]


def test_objects_are_the_methods_of_their_names():
    sampling, text = SelfConsistencySettings(n=4), LikelihoodSettings(score="text")
    given = [SelfConsistency(sampling), SelfConsistency(seed=5), Likelihood(text)]
    built = build_methods(given, AnswerSettings(seed=2))
    labels = ["self_consistency-n4", "self_consistency-seed5", "likelihood-score_text"]
    assert [each.label for each in built] == labels
    assert [each.method.seed for each in built[:2]] == [2, 5]


def chosen(model, form=Form.CHOICE, choices=("red", "dark green"), **settings):
    query = Query(picture(), "Which?", form, choices if form is Form.CHOICE else ())
    return Likelihood(LikelihoodSettings(**settings)).answer(model, [query])[0]


def test_the_likeliest_letter_wins():
    answer = chosen(Scorer({"A": 0.1, "B": 0.3}))
    assert (answer.items, answer.calls, answer.completion_tokens) == (("dark green",), 1, 0)
    assert answer.confidence == pytest.approx(0.75)


def test_yes_and_no_have_the_sum_of_their_spellings():
    answer = chosen(Scorer({"yes": 0.3, "Yes": 0.3, "no": 0.35, "No": 0.05}), Form.YES_NO)
    assert (answer.items, answer.confidence) == (("yes",), pytest.approx(0.6))


def test_normalizing():
    texts = Scorer({"red": 0.2, "dark green": 0.1}, blind={"red": 0.4, "dark green": 0.05})
    assert chosen(texts, score="text").items == ("red",)
    assert "letter" not in texts.requests[0].text
    assert chosen(texts, score="text", normalize="length").items == ("dark green",)
    answer = chosen(texts, score="text", normalize="prior")
    assert (answer.items, answer.calls) == (("dark green",), 2)
    assert answer.confidence == pytest.approx(0.8)
    with pytest.raises(UserError, match="one length"):
        LikelihoodSettings(normalize="length")


def test_a_text_can_beat_its_own_beginning():
    model = Scorer({"1": 0.9, "12": 0.8, "1.": 0.05, "12.": 0.7})
    assert chosen(model, choices=("1", "12"), score="text").items == ("12",)


def test_other_forms_are_asked_as_by_vanilla():
    model = Scorer({})
    assert chosen(model, Form.NUMBER).items == ("7",)
    assert not model.requests[0].continuations


def test_a_model_that_cannot_score_is_refused(data, tmp_path, capsys):
    line = "evaluate", "--data", data, "--out", tmp_path / "run", "--methods", "[likelihood]"
    assert "local --model" in refusal(capsys, *line, "--model", "openai:m", "--dry-run")
    assert "can score" in refusal(capsys, *line, "--model", scripted("B"))


def test_a_local_model_samples_by_the_seed_and_scores(tiny_model):
    model = api.load_model(tiny_model)
    ask = partial(api.ask, picture(), "Is it red?", form="yes_no", model=model, max_new_tokens=4)
    first, again, other = (ask(method="self_consistency", seed=seed) for seed in (0, 0, 1))
    assert first.replies == again.replies != other.replies
    scored = ask(method="likelihood")
    assert (first.calls, scored.calls) == (10, 1)
    yes, no = scored.trace["scores"]
    assert scored.items == ("yes" if yes > no else "no",)
