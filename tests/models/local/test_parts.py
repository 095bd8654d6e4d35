"""Training the connector and the tower: the fast paths must give what the model's own pass does."""

import json
from collections import Counter
from itertools import product

import pytest
import torch
from peft import PeftModel

from diagrade.errors import UserError
from diagrade.models.local.lora import (
    add_adapter,
    load_adapter,
    parameter_groups,
    restored_afterwards,
    save_adapter,
    save_merged,
    set_training_mode,
)
from diagrade.models.local.loss import summed_loss
from diagrade.models.settings import LoraSettings
from tests.models.local.cases import (
    REQUESTS,
    SAMPLES,
    adapt,
    assert_same_replies,
    load,
    trainable,
    trained,
    written,
)
from tests.models.local.test_own_family import LlavaNext
from tests.tiny import FAMILIES, MIXTURES

ALL = ["language", "connector", "vision"]
CONNECTOR, TOP = {"parts": ["connector"]}, {"parts": ALL, "vision_blocks": 1}
FEW, ASKED = [SAMPLES[at] for at in (0, 2, 5, 6)], [REQUESTS[2]]


def gradients(backbone, adapted, samples=FEW):
    adapted.zero_grad()
    summed_loss(backbone, samples).backward()
    return {name: w.grad for name, w in adapted.named_parameters() if w.requires_grad}


def assert_same(found, expected):
    assert found.keys() == expected.keys()
    largest = max(gradient.norm() for gradient in expected.values())
    for name, gradient in expected.items():  # One by one, so that no part hides behind another.
        assert (found[name] - gradient).norm() <= 1e-3 * gradient.norm() + 1e-6 * largest, name


def count_runs(backbone):
    """How often each block, by its number, and the connector really compute."""
    network, family, runs = backbone.network, backbone.spec.family, Counter()
    paths = dict(enumerate(family.vision_blocks(network)))
    for name, path in (paths | {"connector": family.connector(network)[0]}).items():
        inner = next(network.get_submodule(path).children())
        inner.register_forward_hook(lambda *_, name=name: runs.update([name]))
    return runs


@pytest.mark.parametrize(
    ("family", "lora"),
    [
        *(pair for pair in product(FAMILIES, [CONNECTOR, TOP]) if pair != ("gemma3", CONNECTOR)),
        ("qwen2_5_vl", {"parts": ["vision"]}),
    ],
    ids=str,
)
def test_gradients_are_those_of_the_plain_path(tiny, family, lora):
    plain, lora = load(tiny(family), fast_path=False), trainable(family, lora)
    expected = gradients(plain, adapt(plain, **lora))
    assert sum(bool(gradient.any()) for gradient in expected.values()) > 0.9 * len(expected)
    for settings in ({"pack_tokens": 8}, {"gradient_checkpointing": True}):  # Streamed, and not.
        backbone = load(tiny(family), **settings)
        adapted = adapt(backbone, **lora)
        assert_same(gradients(backbone, adapted), expected)
    assert_same(gradients(backbone, adapted), expected)  # From the cache.


@pytest.mark.parametrize(
    ("family", "settings"),
    [
        ("idefics3", {"resolution": 64}),
        ("llava_next", {"family": LlavaNext()}),
        ("qwen2_vl", {}),
    ],
)
def test_tiles_and_models_without_a_built_in_family(tiny, family, settings):
    backbones = [load(tiny(family), fast_path=fast, **settings) for fast in (True, False)]
    found, expected = (gradients(each, adapt(each, **TOP), FEW[:1]) for each in backbones)
    assert_same(found, expected)
    assert all(gradient.any() for gradient in found.values())
    groups = parameter_groups(backbones[0], LoraSettings(**TOP), 0.1)
    assert [group["name"] for group in groups] == ALL


@pytest.mark.parametrize(("lora", "again"), [(CONNECTOR, {}), (TOP, {1: 1})], ids=str)
@pytest.mark.parametrize("family", ["idefics3", "qwen2_5_vl"])
def test_only_trained_layers_run_again_and_once_for_a_picture(tiny, family, lora, again):
    backbone = load(tiny(family), pack_tokens=8)
    adapted, runs, backward = adapt(backbone, **lora), count_runs(backbone), []
    backbone.vision_weights[0].register_hook(backward.append)
    samples = [SAMPLES[at] for at in (0, 2, 4)]
    loss = summed_loss(backbone, samples)
    assert (runs, len(backward)) == ({0: 1, 1: 1, "connector": 1}, 1)
    loss.backward()
    for work in (
        lambda: gradients(backbone, adapted, samples),
        lambda: written(backbone, ASKED * 2),
    ):
        runs.clear()
        work()
        assert runs == {"connector": 1, **again}


@pytest.mark.parametrize("family", FAMILIES)
def test_replies_follow_the_adapter_as_it_changes(tiny, family):
    replies = []
    for fast_path in (True, False):
        backbone = load(tiny(family), fast_path=fast_path)
        base = written(backbone, ASKED)
        adapt(backbone, **trainable(family, TOP))
        with torch.inference_mode():
            first = written(backbone, ASKED)
        summed_loss(backbone, FEW[1:2]).backward()
        for weight in backbone.vision_weights:
            weight.data *= 4
        replies.append([*base, *first, *written(backbone, ASKED)])
    assert_same_replies(*replies)
    assert len({f"{reply.confidence:.4e}" for reply in replies[0]}) == 3


def test_every_weight_gets_a_gradient_without_a_picture(tiny_model):
    for settings in ({}, {"gradient_checkpointing": True}, {"fast_path": False}):
        backbone = load(tiny_model, **settings)
        found = gradients(backbone, adapt(backbone, **CONNECTOR), [SAMPLES[6]])
        assert [float(gradient.norm()) for gradient in found.values()] == [0, 0]
        assert not summed_loss(backbone, []).requires_grad  # The module then covers every weight.


def test_features_kept_under_autocast_stay_exact(tiny_model):
    backbone, plain = load(tiny_model), load(tiny_model, fast_path=False)
    adapted = adapt(backbone, **TOP)
    with torch.autocast("cpu", torch.bfloat16):
        loss = summed_loss(backbone, FEW)
    loss.backward()
    assert all(weight.grad.any() for weight in backbone.vision_weights)
    assert_same(gradients(backbone, adapted), gradients(plain, adapt(plain, **TOP)))


@pytest.mark.parametrize("use_dora", [False, True])
def test_dropout_reaches_the_vision_side(tiny_model, use_dora):
    backbone = load(tiny_model)
    adapt(backbone, **CONNECTOR, dropout=0.5, use_dora=use_dora)
    set_training_mode(backbone)
    assert summed_loss(backbone, FEW[:1]) != summed_loss(backbone, FEW[:1])
    assert_same_replies(written(backbone, ASKED), written(backbone, ASKED))


@pytest.mark.parametrize(
    ("family", "lora"),
    [
        ("idefics3", {**TOP, "use_dora": True}),
        ("qwen2_5_vl", {"parts": ALL, "use_rslora": True}),
        ("llava", {"parts": ALL, "target_modules": ["q_proj", "linear_2", "lm_head"]}),
        ("instructblip", TOP),
        *((family, trainable(family, TOP)) for family in ("qwen3_vl", "gemma3", *MIXTURES)),
    ],
)
def test_the_adapter_is_plain_peft(tiny, family, lora, tmp_path):
    name, folder, backbone = tiny(family), tmp_path / "adapter", load(tiny(family))
    save_adapter(adapt(backbone, **lora), folder)
    logits, replies = backbone.row_logits(ASKED[0], [5, 6])[1], written(backbone, ASKED)
    alone, loaded, resumed = load(name), load(name), load(name)
    PeftModel.from_pretrained(alone.network, folder)
    torch.testing.assert_close(alone.row_logits(ASKED[0], [5, 6])[1], logits)
    assert written(loaded, ASKED)[0].confidence != replies[0].confidence
    load_adapter(loaded, folder)
    save_merged(alone.spec, folder, tmp_path / "merged")
    continued = add_adapter(resumed, LoraSettings(), folder)
    for other in (loaded, resumed, load(str(tmp_path / "merged"))):
        assert_same_replies(written(other, ASKED), replies)
    assert len(trained(continued)) == len(trained(backbone.network))
    assert len(resumed.vision_weights) == len(backbone.vision_weights) > 0
    save_adapter(continued, tmp_path / "again")
    one, two = (
        json.loads((f / "adapter_config.json").read_text()) for f in (folder, tmp_path / "again")
    )
    assert set(one.pop("target_modules")) == set(two.pop("target_modules"))
    assert one == two


def test_a_quantised_model_trains_and_loads_every_part(tiny_model, tmp_path):
    pytest.importorskip("bitsandbytes")
    backbone, loaded = (load(tiny_model, quantization="4bit") for _ in range(2))
    adapted = adapt(backbone, **TOP)
    assert all(gradient.any() for gradient in gradients(backbone, adapted, FEW[:1]).values())
    save_adapter(adapted, tmp_path)
    load_adapter(loaded, tmp_path)
    assert_same_replies(written(loaded, ASKED), written(backbone, ASKED))


def test_each_part_has_its_layers_and_rate(tiny_model):
    rates = {"vision": 0.5, "language": None, "connector": 0.25}
    backbone = load(tiny_model)
    settings = LoraSettings(parts=rates, vision_blocks=1, target_modules=["q_proj", "proj"])
    assert add_adapter(backbone, settings).peft_config["default"].target_modules == [
        "model.text_model.layers.0.self_attn.q_proj",
        "model.text_model.layers.1.self_attn.q_proj",
        "model.connector.modality_projection.proj",
        "model.vision_model.encoder.layers.1.self_attn.q_proj",
    ]
    groups = parameter_groups(backbone, settings, 0.1)
    assert [(group["name"], len(group["params"]), group["lr"]) for group in groups] == [
        ("language", 4, 0.1),
        ("connector", 2, 0.25),
        ("vision", 2, 0.5),
    ]


def test_the_default_is_one_group_and_adds_nothing_to_an_identity(tiny_model):
    backbone = load(tiny_model)
    adapted = adapt(backbone)
    (group,) = parameter_groups(backbone, LoraSettings(), 0.1)
    assert [*map(id, group["params"])] == [*map(id, trained(adapted))]
    identity = LoraSettings(parts={"language": None}).settled().identity()
    kept = {name: value for name, value in identity.items() if value is not None}
    assert kept == {"lora.r": 16, "lora.alpha": 32, "lora.dropout": 0}
    assert LoraSettings(parts=ALL[::-1]).identity()["lora.parts"] == ALL


@pytest.mark.parametrize(
    ("lora", "message"),
    [
        ({"parts": []}, "one or more of"),
        ({"parts": ["tower"]}, "one or more of"),
        ({"parts": "tower"}, "takes a list"),
        ({"parts": {"vision": 0}}, "must be over 0"),
        ({"vision_blocks": 1}, "needs vision"),
        ({"parts": ALL, "vision_blocks": 3}, "uses only 2"),
        ({"target_modules": "("}, "regular expression"),
        ({"target_modules": ["q_proj", "fc1"]}, "names 'fc1'"),
        ({"parts": ALL, "target_modules": ".*q_proj"}, "no layer of the part 'connector'"),
    ],
)
def test_bad_choices_are_refused(tiny_model, lora, message):
    with pytest.raises(UserError, match=message):
        add_adapter(load(tiny_model), LoraSettings(**lora))


def test_going_on_from_an_adapter_refuses_what_contradicts_it(tiny_model, tmp_path):
    own = {**TOP, "r": 4, "target_modules": ["q_proj", "proj"]}
    save_adapter(adapt(load(tiny_model), **own), tmp_path)
    backbone = load(tiny_model)
    wrong = {"r": 16, "alpha": 4, "dropout": 0.1, "use_dora": True, "use_rslora": True}
    wrong |= {"parts": ["vision"], "vision_blocks": 2, "target_modules": ["v_proj", "proj"]}
    for name, value in wrong.items():
        with pytest.raises(UserError, match=f"--lora.{name} "):
            add_adapter(backbone, LoraSettings(**own | {name: value}), tmp_path)
    with pytest.raises(UserError, match="parts is language, but"):
        add_adapter(backbone, LoraSettings(parts="language"), tmp_path)
    assert LoraSettings().settled(tmp_path).r == 4
    settings = LoraSettings(**own | {"parts": dict.fromkeys(ALL) | {"vision": 0.5}})
    add_adapter(backbone, settings, tmp_path)
    assert [group["lr"] for group in parameter_groups(backbone, settings, 0.1)] == [0.1, 0.1, 0.5]


def test_a_model_is_restored_after_training_and_after_an_adapter_that_failed(tiny_model, tmp_path):
    backbone = load(tiny_model, gradient_checkpointing=True)
    network = backbone.network

    def state():
        layers = [(path, type(m), "forward" in vars(m)) for path, m in network.named_modules()]
        return layers, hasattr(network, "peft_config"), summed_loss(backbone, FEW).item()

    before = state()
    with restored_afterwards(backbone):
        save_adapter(adapt(backbone, **TOP), tmp_path)
        next(w for name, w in network.named_parameters() if name.endswith(".bias")).data.normal_()
    assert state() == before
    first, again = (backbone.encode_pictures(ASKED) for _ in range(2))
    assert first
    assert all(first[key] is again[key] for key in first)

    config = tmp_path / "adapter_config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"r": 3}))
    with pytest.raises(UserError, match="doesn't fit"), restored_afterwards(backbone):
        add_adapter(backbone, LoraSettings(), tmp_path)
    assert state() == before
