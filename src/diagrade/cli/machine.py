"""`diagrade fetch`, `merge` and `doctor`, which get a machine ready for jobs."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from diagrade.api.config import RunConfig
from diagrade.api.weights import (
    FetchOptions,
    HubDataset,
    HubModel,
    MergeOptions,
    merge_adapter,
    needs_of,
)
from diagrade.cli.arguments import cell_configs, parse_options, take_flags
from diagrade.cli.sweep_files import is_sweep, read_sweep
from diagrade.errors import UserError, require, suggest
from diagrade.models.adapters import ADAPTER_CONFIG, base_model, find_adapter
from diagrade.models.settings import HTTP_PREFIX, LocalSettings, LoraSettings
from diagrade.progress import note

if TYPE_CHECKING:
    from diagrade.cli.diagnosis import Finding

_CHECKS = ("cuda", "bitsandbytes", "deepspeed", "fonts", "wandb")


def fetch(arguments: list[str]) -> None:
    wanted, failed = needs(arguments), []
    if not wanted:
        note("This needs nothing from the Hub.")
    for need in wanted:
        note(f"Fetching {need.name}.")
        try:
            print(need.fetch(), flush=True)
        except UserError as error:  # One gated model shouldn't hold up the rest.
            failed.append(str(error))
    require(not failed, "\n".join(dict.fromkeys(failed)))


def needs(arguments: Sequence[str]) -> list[HubModel | HubDataset]:
    return list(dict.fromkeys(need for config in _configs(arguments) for need in needs_of(config)))


def _configs(arguments: Sequence[str]) -> Sequence[RunConfig]:
    taken, flags = take_flags(arguments, "config")
    if sweeps := [file for file in taken["config"] if is_sweep(Path(file))]:
        flags = [*(f"--config={file}" for file in taken["config"] if file not in sweeps), *flags]
        return [one.config() for file in sweeps for one in read_sweep(Path(file)).sample(flags)]
    return list(cell_configs(FetchOptions, "fetch", arguments).values())


def merge(arguments: list[str]) -> None:
    given = parse_options(MergeOptions, "merge", arguments)
    merge_adapter(given)
    print(f"Merged model: {given.out}")


@dataclass(frozen=True, kw_only=True)
class DoctorOptions:
    """Check CUDA, bitsandbytes, DeepSpeed, fonts and W&B on this machine, or a model's fast paths.

    Args:
        need: The checks whose absence is a failure too, as in '[cuda, deepspeed]'.
        online: Try the login on W&B's server. Otherwise nothing is sent anywhere.
        model: Check this model's fast paths against the plain ones, and of the machine only what
            --need lists. null is the model that --adapter names, if that is given.
        adapter: A PEFT adapter's folder, or the training run that holds it.
        questions: How many questions the model is asked about one picture.
    """

    need: list[str] = field(default_factory=list)
    online: bool = False
    model: str | None = None
    adapter: Path | None = None
    questions: int = 23
    local: LocalSettings = field(default_factory=LocalSettings)
    lora: LoraSettings = field(default_factory=LoraSettings)

    def __post_init__(self) -> None:
        require(self.questions >= 1, "--questions must be 1 or more.")
        require(
            bool(self.model or self.adapter)
            or (self.local, self.lora) == (LocalSettings(), LoraSettings()),
            "--local and --lora are settings of a model to check. Give --model too.",
        )
        require(
            not (self.model or "").startswith(HTTP_PREFIX),
            f"{self.model} is on a server, and has no fast paths. Give a Hub id or a folder.",
        )
        for name in self.need:
            require(name in _CHECKS, f"--need has no check '{name}'. {suggest(name, _CHECKS)}")


def doctor(arguments: list[str]) -> None:
    given = parse_options(DoctorOptions, "doctor", arguments)
    failed = []
    for name, found in _findings(given):
        print(f"{found.state:<8}{name:<14}{found.text}", flush=True)
        if found.state == "broken" or (found.state == "absent" and name in given.need):
            failed.append(name)
    require(not failed, f"These checks failed: {', '.join(failed)}. Their lines give the fixes.")


def _findings(given: DoctorOptions) -> Iterator[tuple[str, "Finding"]]:
    adapter = find_adapter(given.adapter, given.model) if given.adapter else None
    model = given.model or (base_model(adapter) if adapter else None)
    if adapter and not model:
        raise UserError(f"{adapter / ADAPTER_CONFIG} names no base model. Give it as --model.")
    import torch

    from diagrade.cli.diagnosis import examine, examine_model
    from diagrade.models.local.spec import resolve

    for name in _CHECKS:
        if not model or name in given.need:
            with redirect_stdout(sys.stderr):  # DeepSpeed prints as it loads.
                found = examine(name, given.online)
            yield name, found
    if model:
        spec = resolve(model, given.local, torch.cuda.is_available(), adapter)
        yield from examine_model(spec, given.lora, given.questions)
