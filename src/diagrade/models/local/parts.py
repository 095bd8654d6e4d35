"""Which layers `--lora` chooses, and which part of the model a layer is in."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from peft import LoraConfig
from peft.tuners.tuners_utils import check_target_module_exists
from torch import nn

from diagrade.errors import require
from diagrade.models.local.family import Family, vision_side, within
from diagrade.models.settings import PARTS, LoraSettings


def parts_of(family: Family, network: Any) -> dict[str, str]:
    """The part of each module, by its path."""
    side, connector = vision_side(network), family.connector(network)
    return {
        path: "connector" if within(path, connector) else "vision" if path in side else "language"
        for path, _ in network.named_modules()
    }


def chosen_layers(family: Family, network: Any, settings: LoraSettings) -> list[str]:
    """The full paths of the layers that get the adapter."""
    wanted = None if settings.target_modules == "all-linear" else settings.target_modules
    chosen: list[str] = []
    for part in settings.rates:
        if part == "language":
            paths = _language_layers(family, network, by_name=wanted is not None)
        else:
            paths = _vision_layers(family, network, part, settings.vision_blocks)
        matching = paths if wanted is None else _matching(paths, wanted)
        require(
            bool(matching),
            f"--lora.target_modules matches no layer of the part '{part}'. Leave that out of "
            f"--lora.parts, or give a list with any of [{_names(paths)}].",
        )
        chosen += matching
    for name in () if wanted is None or isinstance(wanted, str) else wanted:
        require(
            bool(_matching(chosen, [name])),
            f"--lora.target_modules names '{name}', which is no layer of "
            f"{' or '.join(settings.rates)}. Correct it, or --lora.parts.",
        )
    return list(dict.fromkeys(chosen))


def check_agreement(
    family: Family, network: Any, settings: LoraSettings, start: Path, targets: list[str]
) -> None:
    """Refuse a choice of other layers than the `targets` of the adapter to go on from."""
    parts, blocks = parts_of(family, network), family.vision_blocks(network)
    own_parts = [part for part in PARTS if part in {parts[path] for path in targets}]
    fix = "Drop it, since training goes on with the adapter's own."
    require(
        settings.parts is None or list(settings.rates) == own_parts,
        f"--lora.parts is {', '.join(settings.rates)}, but {start} has {', '.join(own_parts)}. "
        "Name just those, or drop it.",
    )
    used = [block for block in blocks if any(within(path, [block]) for path in targets)]
    if settings.vision_blocks:
        require(
            len(used) == settings.vision_blocks and used == blocks[-len(used) :],
            f"--lora.vision_blocks is {settings.vision_blocks}, but {start} adapts other blocks, "
            f"{len(used)} in all. {fix}",
        )
    if settings.target_modules is not None:
        skipped = [block for block in blocks if block not in used]
        chosen = chosen_layers(family, network, replace(settings, parts=own_parts))
        require(
            {path for path in chosen if not within(path, skipped)} == set(targets),
            f"--lora.target_modules chooses other layers than {start} has. {fix}",
        )


def _language_layers(family: Family, network: Any, by_name: bool) -> list[str]:
    """The family's own choice. Any other, such as the output layer, can be had by its name."""
    paths, layers = list(family.lora_targets(network)), dict(network.named_modules())
    told = f"{type(family).__name__}.lora_targets names"
    require(bool(paths), f"{told} no layer.")
    for path in paths:
        require(path in layers, f"{told} '{path}', which isn't the full path of a layer.")
    if not by_name:
        return paths
    side, kinds = vision_side(network), (nn.Linear, nn.Embedding)
    return [p for p, layer in layers.items() if isinstance(layer, kinds) and p not in side]


def _vision_layers(family: Family, network: Any, part: str, last: int | None) -> list[str]:
    method = "connector" if part == "connector" else "vision_blocks"
    modules, side = list(getattr(family, method)(network)), vision_side(network)
    if part == "vision" and modules and last:
        require(
            last <= len(modules),
            f"--lora.vision_blocks is {last}, but the model uses only {len(modules)}. Lower it.",
        )
        modules = modules[-last:]
    paths = [p for p, layer in side.items() if isinstance(layer, nn.Linear) and within(p, modules)]
    require(
        bool(paths),
        f"No linear layer of this model is known to be in the part '{part}'. Leave it out of "
        f"--lora.parts, or give --local.family a Family whose `{method}` has the paths.",
    )
    return paths


def _matching(paths: list[str], wanted: list[str] | str) -> list[str]:
    config = LoraConfig(target_modules=wanted if isinstance(wanted, str) else list(wanted))
    return [path for path in paths if check_target_module_exists(config, path)]


def _names(paths: list[str]) -> str:
    return ", ".join(dict.fromkeys(path.rpartition(".")[2] for path in paths))
