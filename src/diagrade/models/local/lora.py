"""Adding, saving, loading and merging plain PEFT adapters."""

import pickle
import re
import shutil
import uuid
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import torch
from peft import (
    LoraConfig,
    PeftConfig,
    PeftModel,
    get_peft_model,
    get_peft_model_state_dict,
    load_peft_weights,
    set_peft_model_state_dict,
)
from peft.tuners.lora import LoraLayer
from peft.tuners.tuners_utils import BaseTunerLayer
from peft.utils.other import AuxiliaryTrainingWrapper, get_pattern_key
from safetensors import SafetensorError
from torch.utils.checkpoint import checkpoint
from transformers.conversion_mapping import get_model_conversion_mapping
from transformers.core_model_loading import WeightRenaming

from diagrade.errors import UserError, require
from diagrade.files import atomic
from diagrade.models.adapters import ADAPTER_CONFIG, ADAPTER_WEIGHTS
from diagrade.models.local.backbone import Backbone
from diagrade.models.local.family import vision_side
from diagrade.models.local.parts import check_agreement, chosen_layers, parts_of
from diagrade.models.local.spec import Spec
from diagrade.models.local.weights import load_network
from diagrade.models.settings import LoraSettings

_PREFIX = "base_model.model."  # PEFT puts it before the path of each weight.
_UNREADABLE = (SafetensorError, pickle.UnpicklingError, EOFError, OSError)
_REFIT = f"Give --model the base model that {ADAPTER_CONFIG} names, or restore the adapter."


def add_adapter(backbone: Backbone, settings: LoraSettings, start: Path | None = None) -> PeftModel:
    """Put an adapter to train on the model, in place: a new one, or the one saved in `start`."""
    network, family = backbone.network, backbone.spec.family
    if start:
        targets = _targets_of(start, backbone, settings.settled(start))
        adapted = adapted_by(start, network, backbone.spec.name, trainable=True)
    else:
        targets = chosen_layers(family, network, settings)
        made = get_peft_model(network, LoraConfig(target_modules=targets, **settings.for_peft()))
        assert isinstance(made, PeftModel)
        adapted = made
    # PEFT shortens a long list to suffixes, and saves it in a random order.
    adapted.peft_config["default"].target_modules = targets  # type: ignore[attr-defined]
    trained = {
        f"{path}.{name}": weight
        for path, layer in vision_side(network).items()
        for name, weight in layer.named_parameters(recurse=False)
        if weight.requires_grad
    }
    backbone.adapt_vision([*_adapted_vision(network), *trained], list(trained.values()))
    backbone.choose_layers()
    if backbone.spec.settings.gradient_checkpointing and trained:
        # transformers checkpoints only in training mode, which would turn the tower's dropout on.
        for path in family.vision_blocks(network):
            block = network.get_submodule(path)
            if any(weight.requires_grad for weight in block.parameters()):
                block.forward = partial(checkpoint, block.forward, use_reentrant=False)
    return adapted


@contextmanager
def restored_afterwards(backbone: Backbone) -> Iterator[None]:
    """Take off again an adapter that is added meanwhile, even one that failed to load."""
    network, device = backbone.network, backbone.device
    layers = [
        (layer, layer.training, dict(layer.named_children()), vars(layer).get("forward"))
        for layer in network.modules()
    ]
    weights = [(weight, weight.requires_grad) for weight in network.parameters()]
    # Another tool's adapter may replace biases in place.
    biases = [(w, w.detach().clone()) for n, w in network.named_parameters() if n.endswith(".bias")]
    try:
        yield
    finally:
        vars(network).pop("peft_config", None)
        for layer, mode, children, forward in layers:
            layer.training = mode
            for name, child in children.items():
                layer.add_module(name, child)
            vars(layer).pop("forward", None)  # Gradient checkpointing may have wrapped it.
            if forward:
                layer.forward = forward
        for weight, was in weights:
            weight.requires_grad_(was)
        torch.nn.Module.to(network, device)  # Lightning leaves a model on the CPU.
        for bias, was_before in biases:
            bias.data.copy_(was_before)
        backbone.adapt_vision([])


def parameter_groups(backbone: Backbone, settings: LoraSettings, lr: float) -> list[dict[str, Any]]:
    """The optimiser's groups: each chosen part's name, weights and peak learning rate."""
    network, rates = backbone.network, settings.rates
    parts = parts_of(backbone.spec.family, network)
    groups: dict[str, list[torch.nn.Parameter]] = {part: [] for part in rates}
    # A family's own targets, or those of an adapter that it goes on from, may lie in any part.
    others = next(iter(groups.values()))
    for name, weight in network.named_parameters():
        if weight.requires_grad:
            groups.get(parts[name.rpartition(".")[0]], others).append(weight)
    return [{"name": p, "params": own, "lr": rates[p] or lr} for p, own in groups.items() if own]


def set_training_mode(backbone: Backbone) -> None:
    """Dropout in the language model and in all of the adapter, but none in the vision side."""
    backbone.network.eval()
    backbone.decoder.train()
    layers: list[Any] = [one for one in backbone.network.modules() if isinstance(one, LoraLayer)]
    for layer in layers:
        layer.train()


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
    backbone.adapt_vision(_adapted_vision(backbone.network))
    # In fewer bits, merging would round a small update away.
    exact = backbone.spec.dtype == "float32" and not backbone.spec.settings.quantization
    if exact and _can_merge(adapted):
        _merged(adapted)
    backbone.choose_layers()


def save_merged(spec: Spec, adapter: Path, out: Path) -> None:
    """Write the model and its processor to `out`, which appears only once it is whole."""
    adapted = adapted_by(adapter, load_network(spec, None), spec.name)
    require(
        _can_merge(adapted),
        f"{adapter} adds a bias to layers that have none, so it can't be merged. Use --adapter.",
    )
    network = _merged(adapted)
    draft = out.resolve().with_name(f".{out.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        network.save_pretrained(draft)
        spec.processor.save_pretrained(draft)
        draft.replace(out.resolve())
    except SafetensorError as error:
        raise UserError(f"{out} can't be written ({error}). Check the free space.") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def adapted_by(folder: Path, network: Any, name: str, trainable: bool = False) -> PeftModel:
    """The network with every one of an adapter's weights. PEFT alone would skip odd ones."""
    with _fitting(folder, name), warnings.catch_warnings(action="ignore"):
        config, weights = _read(folder, network)
        config.inference_mode = not trainable
        adapted = get_peft_model(network, config).eval()
        assert isinstance(adapted, PeftModel)
        expected = get_peft_model_state_dict(adapted, save_embedding_layers=False)
        odd = sorted(expected.keys() - weights.keys())
        if not odd:
            report: Any = set_peft_model_state_dict(adapted, weights)
            odd = report.unexpected_keys
    require(
        not odd,
        f"{folder}: this adapter doesn't fit {name}: {len(odd)} weights are missing or unknown, "
        f"such as {odd[:1]}. {_REFIT}",
    )
    return adapted


@contextmanager
def _fitting(folder: Path, name: str) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ValueError, TypeError, KeyError, *_UNREADABLE) as error:
        why = " ".join(str(error).split())[:200]
        raise UserError(f"{folder}: this adapter doesn't fit {name} ({why}). {_REFIT}") from error


def _read(folder: Path, network: Any) -> tuple[Any, dict[str, Any]]:
    """An adapter's config and weights, in this network's names."""
    config = PeftConfig.from_pretrained(str(folder))
    require(
        not config.is_prompt_learning,
        f"{folder} holds a learnt prompt, which diagrade can't apply. Use a LoRA adapter.",
    )
    require(
        not getattr(config, "alora_invocation_tokens", None),
        f"{folder} holds an aLoRA adapter, which diagrade can't switch on. Use a LoRA adapter.",
    )
    stored = load_peft_weights(str(folder), device="cpu")
    names = _current_names(stored, network)
    _retarget(config, names)
    return config, {names[key]: weight for key, weight in stored.items()}


def _targets_of(start: Path, backbone: Backbone, settings: LoraSettings) -> list[str]:
    """The layers of an adapter to go on from."""
    network, family = backbone.network, backbone.spec.family
    with _fitting(start, backbone.spec.name):
        config, weights = _read(start, network)
    require(isinstance(config, LoraConfig), f"Training can't go on from {start}: it isn't LoRA.")
    adapted = {_layer_of(key) for key in weights if ".lora_" in key}
    targets = [path for path, _ in network.named_modules() if path in adapted]
    check_agreement(family, network, settings, start, targets)
    return targets


def _adapted_vision(network: Any) -> list[str]:
    kinds = (BaseTunerLayer, AuxiliaryTrainingWrapper)
    return [path for path, layer in vision_side(network).items() if isinstance(layer, kinds)]


def _can_merge(adapted: PeftModel) -> bool:
    """An adapter's own bias has nowhere to go in a layer without one."""
    layers: list[Any] = [layer for layer in adapted.modules() if isinstance(layer, LoraLayer)]
    return not any(
        any(layer.lora_bias.values()) and layer.base_layer.bias is None for layer in layers
    )


def _merged(adapted: PeftModel) -> Any:
    """The base network with the adapter folded into it, in place."""
    network: Any = adapted.get_base_model()
    head, embeddings = network.get_output_embeddings(), network.get_input_embeddings()
    if any(hasattr(layer, "active_adapters") for layer in (head, embeddings)):
        # Many small models share these two's weight, and a change to one must not reach the other.
        plain = getattr(head, "base_layer", getattr(head, "original_module", head))
        plain.weight = torch.nn.Parameter(plain.weight.clone(), requires_grad=False)
        for config in (network.config, network.config.get_text_config()):
            config.tie_word_embeddings = False
    with warnings.catch_warnings(action="ignore"):  # They are about the sharing that has ended.
        return adapted.merge_and_unload()


def _current_names(keys: Collection[str], network: Any) -> dict[str, str]:
    """Each weight's name in this network. transformers 4 nested many models' parts otherwise."""
    rules = [r for r in get_model_conversion_mapping(network) if isinstance(r, WeightRenaming)]
    modules = dict(network.named_modules())
    names = {}
    for key in keys:
        path = key.removeprefix(_PREFIX)
        if _layer_of(key) not in modules:
            for rule in rules:
                path = rule.rename_source_key(path)[0]
        names[key] = _PREFIX + path
    return names


def _layer_of(key: str) -> str:
    """The path of the layer that a stored weight adapts or replaces."""
    return re.split(r"\.(?:lora_|base_layer\.|[^.]*$)", key.removeprefix(_PREFIX))[0]


def _retarget(config: Any, names: Mapping[str, str]) -> None:
    """Point a config at the renamed layers, since its patterns were written for the old names."""
    if not isinstance(config, LoraConfig) or all(old == new for old, new in names.items()):
        return
    adapted = {_layer_of(old): _layer_of(new) for old, new in names.items() if ".lora_" in old}
    config.target_modules = sorted(set(adapted.values()))
    config.exclude_modules = config.layers_to_transform = config.layers_pattern = None
    for patterns in (config.rank_pattern, config.alpha_pattern):
        assert patterns is not None
        found = {new: get_pattern_key(list(patterns), old) for old, new in adapted.items()}
        renamed = {new: patterns[key] for new, key in found.items() if key in patterns}
        patterns.clear()
        patterns.update(renamed)
    copied = set()
    for module in config.modules_to_save or ():
        for old, new in names.items():
            _, found_in, inside = old.partition(f".{module}.")
            if found_in and ".lora_" not in old:
                copied.add(new.removeprefix(_PREFIX).removesuffix(f".{inside}"))
    config.modules_to_save = sorted(copied) or None
