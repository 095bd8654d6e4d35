"""Replies that go on in a later pack's steps."""

import itertools
from dataclasses import replace

import pytest
import torch

from diagrade.models.local import kv_cache, pack_decoding
from diagrade.models.local import model as local
from diagrade.models.local.model import LocalModel
from diagrade.models.local.pack_decoding import Decoder
from diagrade.models.local.packing import pack
from diagrade.models.protocol import Request
from tests.models.local.cases import REQUESTS, assert_same_replies, load, written
from tests.tiny import FAMILIES


@pytest.fixture
def carried(monkeypatch):
    """How many replies were under way as each pack began."""
    counts, decode = [], Decoder.decode

    def counted(decoder, *arguments):
        counts.append(len(decoder._replies))
        return decode(decoder, *arguments)

    monkeypatch.setattr(Decoder, "decode", counted)
    return counts


@pytest.mark.parametrize("family", FAMILIES)
def test_replies_that_outlast_their_pack_are_the_plain_ones(tiny, family, monkeypatch):
    monkeypatch.setattr(kv_cache, "_SPARE", 3)  # The cache then grows as well.
    backbone, joined, decode = load(tiny(family), pack_tokens=30), [], Decoder.decode

    def overlapping(decoder, pack, features, leave, jobs):
        """Two steps, so that the replies in a step are at different places."""
        joined.append(len(decoder._replies))
        done = decode(decoder, pack, features, leave and 10**6, jobs)
        for _ in range(2):
            done |= decoder._step() if decoder._replies else {}
        return done

    monkeypatch.setattr(Decoder, "decode", overlapping)
    requests = [*REQUESTS, replace(REQUESTS[0], temperature=1.0, n=2)]
    expected = written(load(tiny(family), fast_path=False), requests)
    assert_same_replies(written(backbone, requests), expected)
    assert max(joined) > 1


def unlike(count):
    """Prompts of over 40 tokens with little in common, and replies of 6."""
    return [Request((), letter * 40, 6) for letter in "abcdefgh"[:count]]


def steps_of(backbone, requests):
    calls = []
    with backbone.decoder.register_forward_hook(lambda *_: calls.append(1)):
        replies = written(backbone, requests)
    assert {reply.completion_tokens for reply in replies} == {6}
    return len(calls)


def test_packs_share_their_steps_while_the_cache_is_within_a_packs_size(
    tiny_model, carried, monkeypatch
):
    monkeypatch.setattr(pack_decoding, "draft", lambda *_: [])
    monkeypatch.setattr(pack_decoding, "has_ended", lambda *_: False)
    (first,) = written(load(tiny_model), unlike(1))
    monkeypatch.setattr(local, "pack", lambda sequences, *_: pack(sequences, budget=-1))
    carried.clear()
    assert steps_of(load(tiny_model, pack_tokens=first.prompt_tokens), unlike(4)) == 4 + 2 * 5
    assert carried == [0, 1, 0, 1]
    assert steps_of(load(tiny_model, pack_tokens=first.prompt_tokens - 1), unlike(4)) == 4 + 4 * 5


def test_a_step_has_at_most_two_packs_of_samples(tiny_model, monkeypatch):
    monkeypatch.setattr(pack_decoding, "draft", lambda *_: [])
    rows, step = [], Decoder._step
    monkeypatch.setattr(Decoder, "_step", lambda it: rows.append(len(it._replies)) or step(it))
    written(load(tiny_model, pack_tokens=320), [Request((), "?", 3, temperature=1.0, n=200)])
    assert 20 < max(rows) <= 2 * 21


def test_the_recurrent_states_of_ended_replies_are_dropped(tiny, monkeypatch):
    held, decode = [], Decoder.decode

    def noted(decoder, *arguments):
        done = decode(decoder, *arguments)
        held.extend(map(len, decoder._cache.states.values()))
        return done

    monkeypatch.setattr(Decoder, "decode", noted)
    written(load(tiny("qwen3_5"), pack_tokens=1), [replace(r, max_new_tokens=1) for r in unlike(3)])
    assert set(held) == {0}


def test_a_reply_is_charged_for_the_steps_that_it_took_part_in(tiny_model, monkeypatch):
    monkeypatch.setattr(pack_decoding, "draft", lambda *_: [])
    monkeypatch.setattr(pack_decoding, "has_ended", lambda *_: False)
    backbone, clock = load(tiny_model), []
    backbone.decoder.register_forward_hook(lambda *_: clock.append(1))  # A second for each call.
    monkeypatch.setattr("time.perf_counter", lambda: float(len(clock)))
    replies = written(backbone, [Request((), "a", 2), Request((), "b", 6)])
    assert [reply.seconds for reply in replies] == [1, 5]


def test_replies_under_way_start_again_when_memory_runs_out(tiny_model, carried, monkeypatch):
    backbone = load(tiny_model, pack_tokens=200)
    expected, prefill, calls = written(backbone), pack_decoding._prefill, itertools.count()

    def full_once(*arguments):
        if carried[-1] and not next(calls):
            raise torch.OutOfMemoryError
        return prefill(*arguments)

    monkeypatch.setattr(pack_decoding, "_prefill", full_once)
    model = LocalModel(backbone)
    assert_same_replies(model.generate(REQUESTS), expected)
    assert model._pack_tokens < 100
