"""A job's Lightning Trainer: made from `--trainer.KEY VALUE`, with its failures explained."""

import inspect
import logging
import signal
import warnings
from argparse import ArgumentError
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import torch
from jsonargparse import ArgumentParser
from lightning import Trainer
from lightning.fabric.plugins.environments.slurm import SLURMEnvironment
from lightning.fabric.utilities.exceptions import MisconfigurationException
from lightning.pytorch.callbacks import ModelCheckpoint
from lightning.pytorch.utilities.exceptions import SIGTERMException

from diagrade.api.config import Config, RunConfig
from diagrade.errors import UserError, require, suggest
from diagrade.evaluation.settings import loaded_spec
from diagrade.models.settings import Dtype
from diagrade.progress import note
from diagrade.stopping import exit_when_stopped
from diagrade.training.checkpoints import AtomicCheckpointIO

_KEYS = inspect.signature(Trainer.__init__).parameters.keys() - {"self"}
_DEFAULTS = {"devices": 1, "log_every_n_steps": 1, "num_sanity_val_steps": 0, "logger": False}
# The jobs show their own progress, and log the whole config in place of the module's arguments.
_FIXED = {
    "enable_progress_bar": False,
    "enable_model_summary": False,
    "enable_autolog_hparams": False,
}
_DTYPES: dict[str, Dtype] = {"32": "float32", "bf16": "bfloat16", "16": "float16"}
# Lightning's advice on set-ups that are deliberate here.
_ADVICE = (
    ".*does not have many workers.*",
    ".*module\\(s\\) in eval mode at the start of training.*",
    ".*Checkpoint directory .* exists and is not empty.*",
    ".*You're resuming from a checkpoint that ended before the epoch ended.*",
    ".*When saving the DeepSpeed Stage 3 checkpoint.*",
    ".*The `srun` command is available on your system but is not used.*",
    ".*isinstance\\(treespec, LeafSpec\\).*",
)


def with_precision(config: Config) -> Config:
    """Let `--trainer.precision` choose the frozen weights' precision. An adapter stays float32."""
    if config.trainer.get("precision") is None:
        return config
    precision = str(config.trainer["precision"])
    bits, _, style = precision.partition("-")
    require(
        bits in _DTYPES and style in ("", "true", "mixed"),
        f"--trainer.precision can't be {precision}. Use 32-true, bf16-mixed or 16-mixed.",
    )
    loaded = loaded_spec(config.model)
    given = loaded.dtype if loaded else config.local.dtype
    require(
        given in ("auto", _DTYPES[bits]) or style == "mixed",
        f"--trainer.precision {precision} conflicts with --local.dtype {given}. "
        "Give only one of them.",
    )
    if given != "auto":
        return config
    return replace(config, local=replace(config.local, dtype=_DTYPES[bits]))


def make_trainer(config: RunConfig, defaults: Mapping[str, Any]) -> Trainer:
    logging.getLogger("lightning.pytorch").setLevel(logging.WARNING)
    for advice in _ADVICE:
        warnings.filterwarnings("ignore", message=advice)
    arguments = {**_DEFAULTS, **defaults, **checked_arguments(config.trainer), **_FIXED}
    if str(arguments.get("precision")).endswith("-true"):
        del arguments["precision"]  # It would round the adapter's small updates away.
    callbacks = arguments.get("callbacks") or []
    callbacks = callbacks if isinstance(callbacks, list) else [callbacks]
    savers = [each for each in callbacks if isinstance(each, ModelCheckpoint)]
    arguments["enable_checkpointing"] = bool(savers)  # Otherwise Lightning would add one.
    for saver in savers:  # By default it would write over the checkpoint that the job resumes from.
        saver.dirpath = saver.dirpath or str(config.out.resolve() / "checkpoints" / "kept")
    given = arguments.pop("plugins", None) or []
    plugins = [AtomicCheckpointIO(), *(given if isinstance(given, list) else [given])]
    if SLURMEnvironment.detect() and not any(isinstance(p, SLURMEnvironment) for p in plugins):
        # Lightning's requeue handler can save in the middle of an optimiser step.
        plugins.append(SLURMEnvironment(auto_requeue=False))
    try:
        trainer = Trainer(**{"default_root_dir": config.out, **arguments}, plugins=plugins)
    except (MisconfigurationException, ValueError, RuntimeError, ImportError) as error:
        raise UserError(
            f"{' '.join(str(error).split())} Correct the --trainer settings."
        ) from error
    require(
        not any(
            name in str(config.trainer.get("strategy")) for name in ("spawn", "fork", "notebook")
        ),
        "--trainer.strategy can't fork or spawn its ranks. Use ddp, from a script.",
    )
    return trainer


def on_gpu(trainer: Trainer) -> bool:
    return trainer.strategy.root_device.type == "cuda"


def require_known(key: str, place: str) -> None:
    """Refuse a key that the Trainer doesn't take. `place` names the config file's line, if any."""
    hint = suggest(key, _KEYS).replace("mean '", "mean 'trainer.")
    require(key in _KEYS, f"{place or '--trainer'}: unknown key 'trainer.{key}'. {hint}")


def checked_arguments(given: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments with their types checked, and each class_path made into its object."""
    for key, value in given.items():
        require_known(key, "")
        for each in value if isinstance(value, list) else [value]:
            require(
                not (isinstance(each, dict) and each.get("live")),
                f"trainer.{key} held a live object, which a file can't make again. Pass it from "
                "Python again, or write its `init_args` in place of `live` and `attributes`.",
            )
    if not given:
        return {}
    parser = ArgumentParser(exit_on_error=False)
    parser.add_class_arguments(
        Trainer, "trainer", skip=set(_KEYS - given.keys()), instantiate=False
    )
    try:
        made = parser.instantiate(parser.parse_object({"trainer": dict(given)}))
    except ArgumentError as error:
        cause = " ".join(str(error).split())[:300]
        raise UserError(f"{cause}. Give a value that Lightning's Trainer takes.") from error
    # To Lightning 1 is one batch and 1.0 is all of them, so a number keeps the type it came with.
    return {k: v if isinstance(v, int | float) else made["trainer"][k] for k, v in given.items()}


@contextmanager
def explained_failures() -> Iterator[None]:
    """Turn the ways in which a running job can stop into one message and a non-zero exit."""
    try:
        with exit_when_stopped():
            yield
    except SIGTERMException:  # Lightning would exit with status 0, as if the job were done.
        note("Stopped by SIGTERM. The same command resumes this run.")
        raise SystemExit(128 + signal.SIGTERM) from None
    except torch.OutOfMemoryError as error:
        raise UserError(
            "The GPU ran out of memory. In training, add --local.gradient_checkpointing true and "
            "run the same command again. Otherwise set --local.quantization 4bit, or lower "
            "--local.max_pixels or --local.resolution, with a new --out."
        ) from error
    except (MisconfigurationException, ValueError) as error:
        if isinstance(error, ValueError) and "val_check_interval" not in str(error):
            raise
        raise UserError(f"{str(error).strip()} Correct the --trainer settings.") from error
