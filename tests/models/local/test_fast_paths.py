from dataclasses import replace

import pytest
import torch

from diagrade.errors import UserError
from diagrade.models.local import decoding
from diagrade.models.local.backbone import Backbone
from diagrade.models.local.lora import add_adapter
from diagrade.models.local.loss import Lesson, summed_loss
from diagrade.models.local.model import LocalModel
from diagrade.models.local.packing import pack
from diagrade.models.local.spec import resolve
from diagrade.models.protocol import Request, Turn
from diagrade.models.settings import DEFAULT_MODEL, LocalSettings, LoraSettings
from tests.fakes import picture

ONE, TWO = picture(1), picture(2, 90, 40)
SHOT = Turn((picture(3),), "What is this?", "A block")
REQUESTS = [
    Request((ONE,), "What colour is the block?", 24, brief=True),
    Request((TWO,), "What colour is the block?", 24, brief=True),
    Request((ONE,), "What shape is it? Spell <image> too.", 3, brief=True),
    Request((ONE,), "What colour is the block?", 24),
    Request((ONE,), "What colour is the block?", 24, brief=True),
    Request((TWO,), "And this?", 24, brief=True, history=(SHOT,)),
    Request((), "No picture here.", 24),
]
LESSONS = [
    Lesson(replace(request, brief=True), reply)
    for request, reply in zip(
        REQUESTS, ["red", "blue; green", "B", "red", "rose", "方块"], strict=False
    )
]
VARIANTS = [
    {},
    {"attention": "eager"},
    {"pack_tokens": 30},
    {"resolution": 64},
    {"reply_start": ""},
]


def load(name, **settings):
    return Backbone(resolve(name, LocalSettings(**settings), on_gpu=False))


def written(backbone, requests, monkeypatch):
    """Replies with their token ids as the text, since random bytes decode to look-alikes."""
    monkeypatch.setattr(backbone.prompter, "decode", str)
    replies = LocalModel(backbone).generate(requests)
    return [(r.text, r.prompt_tokens, r.completion_tokens, r.cut_off) for r in replies]


def loss_and_gradients(backbone, lessons):
    torch.manual_seed(0)
    adapted = add_adapter(backbone, LoraSettings())
    weights = [weight for weight in adapted.parameters() if weight.requires_grad]
    for weight in weights:  # B starts at zero, which would leave A without a gradient.
        torch.nn.init.normal_(weight, std=0.02)
    loss = summed_loss(backbone, lessons)
    loss.backward()
    return loss.item(), torch.cat([weight.grad.flatten() for weight in weights])


def assert_same_training(name, lessons, **settings):
    loss, gradients = loss_and_gradients(load(name, **settings), lessons)
    plain_loss, plain = loss_and_gradients(load(name, fast_path=False, **settings), lessons)
    assert loss == pytest.approx(plain_loss, rel=1e-5)
    assert plain.norm() > 0
    assert (gradients - plain).norm() / plain.norm() < 1e-4


@pytest.mark.parametrize("settings", VARIANTS, ids=str)
def test_packing_gives_the_plain_loss_and_gradients(tiny_model, settings):
    assert_same_training(tiny_model, LESSONS, **settings)


@pytest.mark.parametrize("settings", VARIANTS, ids=str)
def test_a_shared_prefix_gives_the_plain_tokens(tiny_model, settings, monkeypatch):
    monkeypatch.setattr(decoding, "_SLICE", 50)
    fast = written(load(tiny_model, **settings), REQUESTS, monkeypatch)
    batched = written(load(tiny_model, fast_path=False, **settings), REQUESTS, monkeypatch)
    single = load(tiny_model, fast_path=False, batch_size=1, **settings)
    assert fast == batched == written(single, REQUESTS, monkeypatch)
    assert fast[0] != fast[1], "the picture must matter"
    assert {cut_off for *_, cut_off in fast} == {True, False}


def test_only_the_answer_and_its_end_are_trained_on(tiny_model):
    backbone, lesson = load(tiny_model), LESSONS[0]
    prompt = backbone.prompter.text(lesson.request)
    assert prompt.endswith("block?<end_of_utterance>\nassistant: Answer:")
    inputs = backbone.prompter.inputs([prompt + " red<end_of_utterance>"], [[ONE]])
    labels = inputs["input_ids"].clone()
    labels[:, :-5] = -100  # A space, three letters and the end token.
    mean = backbone.network(**inputs, labels=labels).loss
    assert summed_loss(backbone, [lesson]).item() == pytest.approx(5 * mean.item(), rel=1e-5)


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
        summed_loss(backbone, [Lesson(request, "x")])


def test_flash_attention_is_refused_when_packing():
    with pytest.raises(UserError, match="fast_path false"):
        LocalSettings(attention="flash_attention_2")


def test_another_family_takes_the_plain_path(tiny_llava, monkeypatch):
    backbone = load(tiny_llava)
    assert not backbone.spec.packs
    single = written(load(tiny_llava, batch_size=1), REQUESTS, monkeypatch)
    assert written(backbone, REQUESTS, monkeypatch) == single
    assert loss_and_gradients(backbone, LESSONS)[1].norm() > 0


@pytest.mark.real_model
def test_the_real_model_trains_the_same_on_both_paths():
    assert_same_training(DEFAULT_MODEL, [LESSONS[0], LESSONS[2], LESSONS[4]])


@pytest.mark.real_model
def test_the_real_model_writes_the_same_on_both_paths(monkeypatch):
    requests = [replace(REQUESTS[at], max_new_tokens=12) for at in (0, 2, 3)]
    fast = written(load(DEFAULT_MODEL), requests, monkeypatch)
    assert fast == written(load(DEFAULT_MODEL, fast_path=False), requests, monkeypatch)
