import pytest
import torch
from peft import PeftModel
from safetensors.torch import load_file, save_file
from transformers import AutoModelForImageTextToText

from diagrade.errors import UserError
from diagrade.models.local.backbone import Backbone
from diagrade.models.local.lora import add_adapter, load_adapter, save_adapter
from diagrade.models.local.spec import resolve
from diagrade.models.settings import LocalSettings, LoraSettings

IDS = torch.tensor([[5, 6, 7]])


def load(name):
    return Backbone(resolve(name, LocalSettings(), on_gpu=False))


@pytest.fixture
def saved(tiny_model, tmp_path):
    adapted = add_adapter(load(tiny_model), LoraSettings())
    for weight in adapted.parameters():
        if weight.requires_grad:
            torch.nn.init.normal_(weight, std=0.05)
    save_adapter(adapted, tmp_path / "adapter")
    return tmp_path / "adapter", adapted(input_ids=IDS).logits


@pytest.mark.parametrize("name", ["tiny_model", "tiny_llava"])
def test_only_the_language_models_linear_layers_are_adapted(name, request):
    adapted = add_adapter(load(request.getfixturevalue(name)), LoraSettings())
    trained = [path for path, weight in adapted.named_parameters() if weight.requires_grad]
    assert len(trained) == 2 * 7 * 2  # layers, linears in each, and A and B
    assert not [path for path in trained if "vision" in path or "lm_head" in path]


def test_a_saved_adapter_loads_here_and_in_plain_peft(saved, tiny_model):
    folder, logits = saved
    backbone = load(tiny_model)
    assert not torch.allclose(backbone.network(input_ids=IDS).logits, logits, atol=0.1)
    load_adapter(backbone, folder)
    plain = PeftModel.from_pretrained(
        AutoModelForImageTextToText.from_pretrained(tiny_model), folder
    )
    for model in (backbone.network, plain):
        assert torch.allclose(model(input_ids=IDS).logits, logits, atol=1e-4)


def test_an_adapter_with_a_missing_weight_is_refused(saved, tiny_model):
    path = saved[0] / "adapter_model.safetensors"
    save_file(dict(list(load_file(path).items())[1:]), path)
    with pytest.raises(UserError, match="1 weights are missing"):
        load_adapter(load(tiny_model), saved[0])


def test_another_models_adapter_is_refused(saved, tiny_llava):
    with pytest.raises(UserError, match="doesn't fit"):
        load_adapter(load(tiny_llava), saved[0])
