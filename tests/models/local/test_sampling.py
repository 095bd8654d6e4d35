"""Sampled replies and scored continuations, on the fast paths and the plain ones."""

import math
from ast import literal_eval
from collections import Counter
from dataclasses import replace

import pytest
import torch

from diagrade.errors import UserError
from diagrade.models.local import decoding, pack_decoding
from diagrade.models.protocol import Request
from tests.models.local.cases import ONE, REQUESTS, assert_same_replies, load, written
from tests.tiny import FAMILIES

SHORT = [replace(request, max_new_tokens=6) for request in REQUESTS]
CHOICES = ["red", "rose", "r", " blue; green", "方块 <image>"]
SAMPLED = replace(SHORT[0], temperature=1.0, n=3)
MIXED = [
    SAMPLED,
    replace(SHORT[0], continuations=CHOICES),
    SHORT[0],
    replace(SHORT[5], temperature=0.7, top_p=0.8, seed=5, n=2, system="Be brief."),
    replace(SHORT[3], continuations=CHOICES[:2], system="Be brief."),
    replace(SHORT[6], temperature=2),
    replace(SHORT[6], continuations=["no"]),
]


@pytest.fixture(scope="module")
def backbone(tiny):
    return load(tiny("qwen2_5_vl"))


def texts(reply):
    return [sample.text for sample in reply.samples]


@pytest.mark.parametrize("family", FAMILIES)
def test_the_paths_agree_whatever_is_asked_together(tiny, family):
    fast = load(tiny(family))
    together = written(fast, MIXED)
    assert_same_replies(together, written(load(tiny(family), fast_path=False), MIXED))
    assert_same_replies(together, [written(fast, [request])[0] for request in MIXED])
    assert len(set(texts(together[0]))) == 3


def test_a_sample_depends_on_its_seed_and_number_alone(backbone):
    others = [replace(SAMPLED, n=5), replace(SAMPLED, max_new_tokens=3), replace(SAMPLED, seed=1)]
    three, five, cut, reseeded = map(texts, written(backbone, [SAMPLED, *others]))
    assert five[:3] == three
    assert [literal_eval(text)[:3] for text in three] == [*map(literal_eval, cut)]
    assert not {*reseeded} & {*five}


def test_questions_with_one_seed_do_not_share_their_luck(backbone):
    flat = [Request((), f"{number}?", 1, temperature=1e6) for number in range(20)]
    assert len({reply.text for reply in written(backbone, flat)}) > 15


@pytest.mark.parametrize(
    ("temperature", "top_p", "shares"),
    [(1, 1, [0.5, 0.3, 0.2]), (0.5, 1, [25 / 38, 9 / 38, 4 / 38]), (1, 0.6, [5 / 8, 3 / 8, 0])],
)
def test_tokens_come_as_often_as_they_should(temperature, top_p, shares):
    job = decoding.Job(Request((), "?", temperature=temperature, top_p=top_p))
    logits = torch.tensor([0.3, 0.2, 0.5]).log().expand(2000, -1)
    tokens, logprobs = decoding.choose(logits, [(job, step) for step in range(2000)])
    counts = Counter(tokens.tolist())
    assert [counts[token] / 2000 for token in (2, 0, 1)] == pytest.approx(shares, abs=0.03)
    torch.testing.assert_close(logprobs, logits[0, tokens])


def test_a_draft_never_changes_a_sample(backbone, monkeypatch):
    request = replace(SAMPLED, n=1, max_new_tokens=12)
    monkeypatch.setattr(pack_decoding, "draft", lambda *_: [])
    (expected,) = written(backbone, [request])
    tokens, known, steps = literal_eval(expected.text), len(backbone.prompter.ids(request)) - 1, []

    def foresee(words, most):
        steps.append(1)
        return [*tokens[len(words) - known :][:2], 7][:most]

    monkeypatch.setattr(pack_decoding, "draft", foresee)
    assert_same_replies(written(backbone, [request]), [expected])
    assert 0 < len(steps) < len(tokens) / 2


def test_samples_and_continuations_read_their_prompt_once(backbone):
    def fed(request):
        rows = []
        with backbone.decoder.norm.register_forward_hook(lambda *io: rows.append(io[2].shape[1])):
            (reply,) = written(backbone, [request])
        return reply, sum(rows)

    greedy, prompt = fed(replace(SHORT[0], max_new_tokens=1))
    sampled, rows = fed(replace(SAMPLED, n=8, max_new_tokens=1))
    assert rows == prompt == greedy.prompt_tokens
    for cost, total in (("prompt_tokens", prompt), ("completion_tokens", 8), ("calls", 1)):
        assert (
            sum(getattr(each, cost) for each in sampled.samples) == getattr(sampled, cost) == total
        )
    assert fed(replace(SHORT[0], continuations=["red", "rose", "B"]))[1] == prompt + len("reos")


@pytest.mark.parametrize(
    ("family", "brief", "whole"),
    [("idefics3", True, "Answer: {}"), ("qwen2_5_vl", False, "assistant\n{}")],
)
def test_a_score_is_the_log_probability_that_transformers_gives(tiny, family, brief, whole):
    backbone = load(tiny(family), reply_start="Answer:")
    request = Request((ONE,), "Which?", brief=brief, continuations=["rose", "B"])
    (reply,) = written(backbone, [request])
    prompt, (end, gap, _) = backbone.prompter.text(request), whole.format("").partition(" ")
    assert prompt.endswith(end)
    for text, logprob in zip(request.continuations, reply.logprobs, strict=True):
        inputs, count = backbone.prompter.inputs([prompt + gap + text], [[ONE]]), len(gap + text)
        labels = inputs["input_ids"].clone()
        labels[:, :-count] = -100
        mean = backbone.network(**inputs, labels=labels).loss.item()
        assert logprob == pytest.approx(-count * mean, rel=1e-4)
    assert (reply.text, reply.confidence) == ("B", math.exp(reply.logprobs[1]))


def test_many_samples_are_spread_over_packs(tiny, backbone):
    request = replace(SAMPLED, n=7)
    small = load(tiny("qwen2_5_vl"), pack_tokens=40)
    assert_same_replies(written(small, [request]), written(backbone, [request]))


@pytest.mark.parametrize("fast_path", [True, False])
def test_an_overlong_continuation_is_refused(tiny_model, fast_path):
    request = Request((), "?", continuations=["x" * 5000])
    with pytest.raises(UserError, match="holds 4,096"):
        written(load(tiny_model, fast_path=fast_path), [request])
