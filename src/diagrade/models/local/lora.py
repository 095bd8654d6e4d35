"""Adding, saving and loading plain PEFT adapters."""

import shutil
import warnings
from pathlib import Path
from typing import Any

from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from safetensors import SafetensorError, safe_open

from diagrade.errors import UserError, require
from diagrade.files import atomic
from diagrade.models.adapters import ADAPTER_CONFIG, ADAPTER_WEIGHTS
from diagrade.models.local.backbone import Backbone
from diagrade.models.local.weights import linear_layers
from diagrade.models.settings import LoraSettings


def add_adapter(backbone: Backbone, settings: LoraSettings) -> PeftModel:
    """Put a new adapter into the language model, in place."""
    targets = linear_layers(backbone.network, in_decoder=True)
    config = LoraConfig(
        r=settings.r,
        lora_alpha=settings.alpha,
        lora_dropout=settings.dropout,
        target_modules=targets,
    )
    adapted = get_peft_model(backbone.network, config)
    assert isinstance(adapted, PeftModel)
    # PEFT shortens a long list to suffixes, and saves it in a random order.
    adapted.peft_config["default"].target_modules = targets  # type: ignore[attr-defined]
    return adapted


def save_adapter(adapted: PeftModel, folder: Path, weights: dict[str, Any] | None = None) -> None:
    """`weights` stand in for the model's own, where those are sharded or rounded."""
    draft = folder.with_name(f".{folder.name}.tmp")
    adapted.save_pretrained(str(draft), save_embedding_layers=False, state_dict=weights)
    # The config goes last, since it is what marks a folder as an adapter.
    for name in (ADAPTER_WEIGHTS, ADAPTER_CONFIG):
        with atomic(folder / name) as path:
            (draft / name).replace(path)
    shutil.rmtree(draft)


def load_adapter(backbone: Backbone, folder: Path) -> None:
    """Put a saved adapter into the model, in place."""
    adapted = adapted_by(folder, backbone.network, backbone.spec.name)
    # In fewer bits, merging would round a small update away.
    if backbone.spec.dtype == "float32" and not backbone.spec.settings.quantization:
        adapted.merge_and_unload()


def adapted_by(folder: Path, network: Any, name: str) -> PeftModel:
    """The network with every one of an adapter's weights. PEFT alone would skip odd ones."""
    misfit = f"{folder}: this adapter doesn't fit {name}"
    fix = f"Give --model the base model that {ADAPTER_CONFIG} names, or restore the adapter."
    try:
        with safe_open(folder / ADAPTER_WEIGHTS, "pt") as file:
            stored = set(file.keys())
        with warnings.catch_warnings(action="ignore"):
            adapted = PeftModel.from_pretrained(network, folder, torch_device="cpu")
    except (RuntimeError, ValueError, TypeError, KeyError, SafetensorError) as error:
        raise UserError(f"{misfit} ({' '.join(str(error).split())[:200]}). {fix}") from error
    expected = set(get_peft_model_state_dict(adapted, save_embedding_layers=False))
    odd = sorted(expected ^ stored)
    require(
        not odd, f"{misfit}: {len(odd)} weights are missing or unknown, such as {odd[:1]}. {fix}"
    )
    return adapted
