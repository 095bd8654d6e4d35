"""The fast paths' own layers equal those of PyTorch, transformers and PEFT."""

import copy

import pytest
import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import nn
from transformers.activations import GELUTanh

from diagrade.models.local.comparison import variant
from diagrade.models.local.cpu import PatchEmbedding, SigmoidGELU, SlabLinear
from diagrade.models.local.fused_lora import FusedLora
from tests.models.local.cases import adapt, load, trained


def recast(layer, kind):
    twin = copy.deepcopy(layer)
    twin.__class__ = kind
    return twin


@pytest.mark.parametrize(
    ("layer", "kind", "shape"),
    [
        *((nn.Linear(8, 96), SlabLinear, shape) for shape in [(8,), (0, 8), (2, 3, 8), (70, 8)]),
        (nn.Linear(8, 32, bias=False), SlabLinear, (1, 5, 8)),
        (nn.Linear(8, 33), SlabLinear, (5, 8)),
        (GELUTanh(), SigmoidGELU, (50, 50)),
        (nn.Conv2d(3, 8, 4, 4), PatchEmbedding, (2, 3, 8, 12)),
    ],
)
def test_a_cpu_layer_gives_the_originals_output(layer, kind, shape):
    states = 5 * torch.randn(shape)
    kept = states.clone()
    with torch.no_grad():
        torch.testing.assert_close(recast(layer, kind)(states), layer(kept))
    assert torch.equal(states, kept)


def lora_layer(dtype=torch.float32, **options):
    torch.manual_seed(0)
    config = LoraConfig(target_modules=["0"], r=4, lora_alpha=12, **options)
    layer = inject_adapter_in_model(config, nn.Sequential(nn.Linear(16, 32)))[0]
    for weight in trained(layer):
        nn.init.normal_(weight, std=0.2)
    layer.base_layer.to(dtype)
    return layer


def output_and_gradients(layer):
    torch.manual_seed(1)
    states = torch.randn(2, 5, 16).to(layer.base_layer.weight).requires_grad_()
    output = layer(states).mul_(2)  # Some models change a projection in place.
    return output, *torch.autograd.grad(output, [states, *trained(layer)], torch.randn_like(output))


def saved_by(layer):
    saved, states = [], torch.randn(7, 16).to(layer.base_layer.weight).requires_grad_()
    with torch.autograd.graph.saved_tensors_hooks(lambda t: saved.append(t) or t, lambda t: t):
        layer(states)
    return [tensor.dtype for tensor in saved if tensor.shape == states.shape]


@pytest.mark.parametrize(
    "options",
    [{}, {"use_rslora": True}, {"use_dora": True}, {"lora_dropout": 0.5}, {"lora_bias": True}],
    ids=str,
)
def test_fused_lora_gives_pefts_output_and_gradients(options):
    layer = lora_layer(**options)
    fused = recast(layer, FusedLora)
    torch.testing.assert_close(output_and_gradients(fused), output_and_gradients(layer))
    for each in (layer, fused):
        each.base_layer.bias.requires_grad_()
    torch.testing.assert_close(output_and_gradients(fused), output_and_gradients(layer))


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_beside_16_bits_it_computes_in_float32_and_keeps_no_copy_of_its_input(dtype):
    layer = lora_layer(dtype)
    fused = recast(layer, FusedLora)
    (output, on_input, *on_weights), expected = map(output_and_gradients, (fused, layer))
    assert torch.equal(output, expected[0])
    torch.testing.assert_close(on_input, expected[1], atol=0.05, rtol=0.01)  # PEFT rounds twice.
    torch.testing.assert_close(on_weights, list(expected[2:]), atol=1e-4, rtol=1e-5)
    assert (saved_by(fused), saved_by(layer)) == ([dtype], [torch.float32])


@pytest.mark.parametrize("switch", [lambda it: it.enable_adapters(False), lambda it: it.merge()])
def test_a_disabled_or_merged_adapter_isnt_added(switch):
    layer, states = lora_layer(), torch.randn(3, 16)
    fused = recast(layer, FusedLora)
    for each in (layer, fused):
        switch(each)
    assert torch.equal(fused(states), layer(states))


def test_a_hook_on_an_adapters_layer_is_called():
    fused, calls = recast(lora_layer(), FusedLora), []
    fused.lora_B["default"].register_forward_hook(lambda *_: calls.append(1))
    fused(torch.randn(3, 16))
    assert calls == [1]


def test_only_the_fast_paths_have_them(tiny_model):
    backbone, ours = load(tiny_model), {FusedLora, SlabLinear, SigmoidGELU, PatchEmbedding}
    adapt(backbone)
    assert ours <= {*map(type, backbone.network.modules())}
    assert not ours & {*map(type, variant(backbone, fast_path=False).network.modules())}
