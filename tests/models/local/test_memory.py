"""Quantised weights, gradient checkpointing, and running out of memory."""

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import PreTrainedModel

from diagrade.errors import UserError
from diagrade.models.local import loss
from diagrade.models.local import model as local
from diagrade.models.local.family import linear_layers
from diagrade.models.local.lora import load_adapter, save_adapter
from diagrade.models.local.loss import summed_loss
from diagrade.models.local.model import LocalModel
from diagrade.training.module import LoraModule
from tests.fakes import picture
from tests.folders import refusal
from tests.models.local.cases import (
    REQUESTS,
    SAMPLES,
    adapt,
    assert_same_replies,
    assert_same_training,
    load,
    trained,
    written,
)
from tests.tiny import FAMILIES


@pytest.mark.slow
@pytest.mark.parametrize("fast_path", [True, False])
@pytest.mark.parametrize("family", FAMILIES)
def test_checkpointing_computes_layers_twice_for_the_same_gradients(
    tiny, family, fast_path, monkeypatch
):
    monkeypatch.setattr(loss, "_streams", lambda _: False)  # As on a GPU.
    backbones = [
        load(tiny(family), fast_path=fast_path, gradient_checkpointing=on) for on in (True, False)
    ]
    calls = [], []
    for backbone, seen in zip(backbones, calls, strict=True):
        layer = backbone.decoder.layers[0].mlp.up_proj
        layer.register_forward_pre_hook(lambda *_, seen=seen: seen.append(1))
    assert_same_training(*backbones, SAMPLES[4:7])
    assert len(calls[0]) == 2 * len(calls[1])
    assert_same_replies(*(written(backbone, REQUESTS[1:3]) for backbone in backbones))


@pytest.mark.parametrize("bits", ["4bit", "8bit"])
@pytest.mark.parametrize("family", FAMILIES)
def test_only_the_language_model_is_quantised_and_it_learns(tiny, family, bits):
    backbone = load(tiny(family), quantization=bits)
    quantised = {m for m in backbone.network.modules() if "bitsandbytes" in type(m).__module__}
    assert len(quantised) == len(linear_layers(backbone.network, in_decoder=True)) >= 2 * 7
    assert quantised <= set(backbone.decoder.modules())
    optimizer = torch.optim.AdamW(trained(adapt(backbone)), lr=1e-2)
    assert written(backbone, REQUESTS[2:3])[0].completion_tokens > 0  # As validation would.
    before = summed_loss(backbone, SAMPLES[:2])
    before.backward()
    optimizer.step()
    assert summed_loss(backbone, SAMPLES[:2]) < before


def test_the_paths_agree_in_4_bits(tiny):
    fast, plain = (load(tiny("qwen2_5_vl"), quantization="4bit", fast_path=on) for on in (1, 0))
    assert_same_replies(written(fast, REQUESTS[:3]), written(plain, REQUESTS[:3]))
    assert_same_training(fast, plain)


@pytest.mark.parametrize("bits", ["4bit", "8bit"])
def test_an_adapter_loads_whole_onto_a_quantised_model_or_not_at_all(tiny_model, tmp_path, bits):
    first, second = (load(tiny_model, quantization=bits) for _ in range(2))
    save_adapter(adapt(first), tmp_path / "adapter")
    load_adapter(second, tmp_path / "adapter")
    assert_same_replies(written(second, REQUESTS[2:3]), written(first, REQUESTS[2:3]))
    path = tmp_path / "adapter" / "adapter_model.safetensors"
    save_file(dict(list(load_file(path).items())[1:]), path)
    with pytest.raises(UserError, match="1 weights are missing"):
        load_adapter(load(tiny_model, quantization=bits), tmp_path / "adapter")


def limit_memory(monkeypatch, most):
    """Let at most `most` requests be decoded together. Returns the sizes that are tried."""
    tried = []

    def limited(decode):
        def call(*arguments):
            tried.append(len(arguments[-1]))
            if tried[-1] > most:
                raise torch.OutOfMemoryError
            return decode(*arguments)

        return call

    for owner, name in ((local.Decoder, "decode"), (local, "decode_rows")):
        monkeypatch.setattr(owner, name, limited(getattr(owner, name)))
    return tried


@pytest.mark.slow
@pytest.mark.parametrize("fast_path", [True, False])
@pytest.mark.parametrize("most", [1, 2])
def test_a_full_gpu_gets_less_at_once_from_then_on(tiny_model, monkeypatch, fast_path, most):
    backbone = load(tiny_model, fast_path=fast_path)
    expected, model = written(backbone), LocalModel(backbone)
    tried = limit_memory(monkeypatch, most)
    assert_same_replies(model.generate(REQUESTS), expected)
    assert max(tried) > most
    tried.clear()
    assert_same_replies(model.generate(REQUESTS), expected)
    assert max(tried) <= most


@pytest.mark.parametrize("fast_path", [True, False])
def test_a_request_too_big_for_the_gpu_is_explained(tiny_model, monkeypatch, fast_path):
    limit_memory(monkeypatch, 0)
    with pytest.raises(UserError, match="on a single request"):
        written(load(tiny_model, fast_path=fast_path))


def test_evaluation_during_training_remembers_what_did_not_fit(tiny_model, monkeypatch):
    module = LoraModule(tiny_model)
    tried = limit_memory(monkeypatch, 1)
    module.generate([REQUESTS[2]] * 2)
    module.generate([REQUESTS[2]] * 2)
    assert tried == [2, 1, 1, 1, 1]


def test_weights_too_big_for_the_gpu_are_explained(tiny_model, tmp_path, monkeypatch, capsys):
    def full(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(PreTrainedModel, "to", full)
    picture().to_pil().save(image := tmp_path / "image.png")
    assert "don't fit the GPU" in refusal(capsys, "ask", image, "What?", "--model", tiny_model)
