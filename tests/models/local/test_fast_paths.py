from ast import literal_eval
from dataclasses import replace

import pytest
import torch

from diagrade.errors import UserError
from diagrade.models.local import loss, pack_decoding
from diagrade.models.local.loss import Sample, summed_loss
from diagrade.models.local.model import LocalModel
from diagrade.models.local.packing import pack
from diagrade.models.local.speculative import draft
from diagrade.models.protocol import Request
from diagrade.models.settings import DEFAULT_MODEL, LocalSettings
from tests.models.local.cases import (
    ONE,
    REQUESTS,
    SAMPLES,
    adapt,
    assert_same_replies,
    assert_same_training,
    load,
    loss_and_gradients,
    trained,
    written,
)
from tests.tiny import FAMILIES, MIXTURES, NEWER_FAMILIES

VARIANTS = [
    *((family, settings) for family in FAMILIES for settings in ({}, {"attention": "eager"})),
    *((family, {}) for family in MIXTURES),
    ("idefics3", {"pack_tokens": 30}),
    ("idefics3", {"resolution": 64}),
    ("idefics3", {"reply_start": ""}),
    ("qwen2_5_vl", {"pack_tokens": 30, "max_pixels": 1600}),
    ("llava", {"reply_start": "Answer:", "max_pixels": 1600}),
    ("instructblip", {"pack_tokens": 30, "reply_start": ""}),
]


@pytest.mark.parametrize(("family", "settings"), VARIANTS, ids=str)
def test_packing_gives_the_plain_loss_and_gradients(tiny, family, settings, monkeypatch):
    monkeypatch.setattr(loss, "_streams", lambda _: False)  # As on a GPU.
    fast = load(tiny(family), **settings)
    assert fast.spec.packs
    assert_same_training(fast, load(tiny(family), fast_path=False, **settings))


@pytest.mark.parametrize("family", FAMILIES)
def test_training_in_parts_gives_the_plain_loss_and_gradients(tiny, family, monkeypatch):
    monkeypatch.setattr(loss, "_PART", 20)
    fast = load(tiny(family))
    assert_same_training(fast, load(tiny(family), fast_path=False))
    assert loss._streams(fast) == (family != "qwen3_5")


@pytest.mark.parametrize(("family", "settings"), VARIANTS, ids=str)
def test_a_shared_prefix_gives_the_plain_replies(tiny, family, settings, monkeypatch):
    monkeypatch.setattr(pack_decoding, "_CHUNK", 50)  # Some chunks then end within a picture.
    fast = written(load(tiny(family), **settings))
    for size in (8, 1):
        plain = load(tiny(family), fast_path=False, batch_size=size, **settings)
        assert_same_replies(fast, written(plain))
    assert fast[0].confidence != pytest.approx(fast[1].confidence, rel=0.02, abs=0), (
        "the picture must matter"
    )
    assert {reply.cut_off for reply in fast} == {True, False}


@pytest.mark.parametrize(
    ("family", "right"), [*(("qwen2_5_vl", n) for n in (0, 2, 24)), ("qwen3_5", 2), ("gemma3", 2)]
)
def test_drafts_save_steps_and_never_change_a_reply(tiny, family, right, monkeypatch):
    backbone, steps = load(tiny(family)), []
    backbone.decoder.register_forward_hook(lambda *_: steps.append(1))
    monkeypatch.setattr(pack_decoding, "draft", lambda *_: [])
    expected, unguessed = written(backbone), len(steps)
    wholes = [
        [t for t in prompt if isinstance(t, int)] + literal_eval(reply.text)
        for prompt, reply in zip(
            backbone.prompts(REQUESTS, backbone.encode_pictures(REQUESTS))[0], expected, strict=True
        )
    ]

    def foresee(words, most):
        whole = next(whole for whole in wholes if whole[: len(words)] == words)
        return [*whole[len(words) :][:right], 7, 7, 7][:most]

    monkeypatch.setattr(pack_decoding, "draft", foresee)
    monkeypatch.setattr(pack_decoding, "_CHEAP_ROWS", 100)
    steps.clear()
    assert_same_replies(written(backbone), expected)
    assert len(steps) <= (unguessed / 2 if right else unguessed)


def test_a_draft_continues_a_quote_or_a_loop():
    assert draft([1, 2, 3, 4, 5, 6, 9, 1, 2, 3], most=8) == [4, 5, 6]
    assert draft([9, 1, 2, 1, 2, 1, 2, 1], most=4) == [2, 1, 2, 1]
    assert draft([1, 2, 3, 9, 2], most=8) == []


@pytest.mark.parametrize(
    ("family", "text", "end"),
    [
        ("idefics3", " red", "<end_of_utterance>"),
        *((family, "red", "<|im_end|>") for family in NEWER_FAMILIES if family != "gemma3"),
        ("gemma3", "red", "<end_of_turn>"),
    ],
)
def test_only_the_answer_and_its_end_are_trained_on(tiny, family, text, end):
    backbone, count = load(tiny(family)), len(text) + 1
    weights = trained(adapt(backbone))
    samples, expected = [replace(SAMPLES[at], reply="red") for at in (0, 2, 5)], 0
    for request in (sample.request for sample in samples):
        prompt = backbone.prompter.text(request)
        inputs = backbone.prompter.inputs([prompt + text + end], [request.pictures])
        labels = inputs["input_ids"].clone()
        labels[:, :-count] = -100
        expected += count * backbone.network(**inputs, labels=labels).loss
    found = summed_loss(backbone, samples)
    assert found.item() == pytest.approx(expected.item(), rel=1e-5)
    ours, theirs = (
        torch.cat([each.flatten() for each in torch.autograd.grad(total, weights)])
        for total in (found, expected)
    )
    assert (ours - theirs).norm() < 1e-4 * theirs.norm()


def test_each_picture_is_encoded_once_until_it_leaves_the_cache(tiny_model):
    for megabytes, expected in ((1, 3), (0, 6)):
        backbone, passes = load(tiny_model, feature_cache_mb=megabytes), []
        tower = backbone.network.model.vision_model
        tower.register_forward_hook(lambda *_, passes=passes: passes.append(1))
        for _ in range(2):
            LocalModel(backbone).generate(REQUESTS)
        assert len(passes) == expected


def test_a_pack_holds_each_prefix_once_and_hides_other_branches():
    (packed,) = pack([[1, 2, 3], [1, 2, 4, 5], [1, 6]], budget=10)
    layout = packed.layout(torch.device("cpu"))
    assert packed.tokens == (1, 2, 3, 4, 5, 6)
    assert layout.positions.tolist() == [0, 1, 2, 2, 3, 1]
    assert layout.visible(3, 6).int().tolist() == [
        [1, 1, 0, 1, 0, 0],
        [1, 1, 0, 1, 1, 0],
        [1, 0, 0, 0, 0, 1],
    ]


def test_a_step_never_ends_within_an_image_whose_tokens_see_each_other():
    (packed,) = pack([[1, ("a", 0), ("a", 1), ("a", 2), 2]], budget=0)
    layout = packed.layout(torch.device("cpu"), two_way_images=True)
    step = layout.step(torch.zeros(5, 1), 0, 2, None)
    assert step.visible.int().tolist() == [[1, 0, 0, 0], *[[1, 1, 1, 1]] * 3]


def test_a_full_pack_is_split_between_pictures_and_never_inside_a_sequence():
    rows = [[(name, 0), (name, 1), word] for word in (7, 8) for name in "ab"]
    assert [packed.members for packed in pack(rows, budget=4)] == [(0, 2), (1, 3)]
    assert [len(packed.tokens) for packed in pack(rows, budget=0)] == [3, 3, 3, 3]


@pytest.mark.parametrize("fast_path", [True, False])
def test_an_overlong_sample_is_refused(tiny_model, fast_path):
    backbone, request = load(tiny_model, fast_path=fast_path), Request((ONE,), "x" * 5000)
    with pytest.raises(UserError, match="holds 4,096"):
        LocalModel(backbone).generate([request])
    with pytest.raises(UserError, match="holds 4,096"):
        summed_loss(backbone, [Sample(request, "x")])


def test_flash_attention_is_refused_when_packing():
    with pytest.raises(UserError, match="fast_path false"):
        LocalSettings(attention="flash_attention_2")


def test_another_family_takes_the_plain_path(tiny):
    backbone = load(tiny("llava_next"))
    assert not backbone.spec.packs
    assert_same_replies(written(backbone), written(load(tiny("llava_next"), batch_size=1)))
    assert loss_and_gradients(backbone)[1].norm() > 0


@pytest.mark.slow
@pytest.mark.real_model
def test_the_real_model_trains_the_same_on_both_paths():
    samples = [SAMPLES[0], SAMPLES[2], SAMPLES[4]]
    assert_same_training(load(DEFAULT_MODEL), load(DEFAULT_MODEL, fast_path=False), samples)


@pytest.mark.slow
@pytest.mark.real_model
def test_the_real_model_writes_the_same_on_both_paths():
    requests = [replace(REQUESTS[at], max_new_tokens=12) for at in (0, 2, 3)]
    fast = written(load(DEFAULT_MODEL), requests)
    assert_same_replies(fast, written(load(DEFAULT_MODEL, fast_path=False), requests))
