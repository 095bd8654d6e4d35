"""Settling exactly which model will run, and how, without loading its weights."""

import hashlib
import json
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

import torch
from transformers import MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING, AutoConfig, AutoProcessor
from transformers.utils import logging
from transformers.utils.hub import cached_file

from diagrade.errors import UserError, require
from diagrade.files import file_digest
from diagrade.models.local.chat_format import ChatFormat
from diagrade.models.local.families import family_of
from diagrade.models.local.family import Family, Shares
from diagrade.models.settings import LocalSettings
from diagrade.plugins import plug

_MODEL_FILES = (".json", ".safetensors", ".bin", ".jinja", ".model", ".txt")
_WHAT_IS_A_MODEL = "Give --model a Hub id, a folder, or openai:NAME."


@dataclass(frozen=True)
class Spec:
    """A model's settings, with every automatic choice made."""

    name: str
    settings: LocalSettings
    config: Any
    processor: Any
    revision: str
    """The Hub commit, or a digest of a folder's files."""
    dtype: str
    resolution: int | None
    reply_start: str
    on_gpu: bool
    family: Family
    own_family: dict[str, Any] | None
    """What a run records of a user's family. None for a built-in one."""
    adapter: Path | None = None

    @property
    def packs(self) -> bool:
        """Whether the fast paths are taken."""
        known = self.layer_types <= self.family.layer_types
        return self.settings.fast_path and self.family.shares != "nothing" and known

    @property
    def layer_types(self) -> set[str]:
        """The kinds of the language model's layers, in transformers' words."""
        text = self.config.get_text_config()
        usual = "sliding_attention" if getattr(text, "sliding_window", None) else "full_attention"
        return set(getattr(text, "layer_types", None) or [usual])

    @cached_property
    def chat(self) -> ChatFormat:
        return self.family.chat_format(self.processor, self.settings)

    @property
    def pads(self) -> bool:
        """Whether images are padded. A processor that cuts them into tiles loses nothing."""
        images = self.processor.image_processor
        crops = getattr(images, "do_center_crop", False)
        tiles = getattr(images, "image_grid_pinpoints", None)
        return self.settings.pad_to_square and bool(crops) and not tiles

    def identity(self) -> dict[str, Any]:
        """All about the model that decides its replies."""
        return {
            # A folder may move, or be spelt another way. Its revision is its content.
            "model": Path(self.name).resolve().name if Path(self.name).is_dir() else self.name,
            "local.revision": self.revision,
            "local.dtype": self.dtype,
            "local.resolution": self.resolution,
            "local.reply_start": self.reply_start,
            # None at their defaults, as in the runs that were made before they existed.
            "local.max_pixels": self.settings.max_pixels,
            "local.quantization": self.settings.quantization,
            "local.trust_remote_code": self.settings.trust_remote_code or None,
            "local.system_prompt": self.chat.system_prompt or None,
            "local.pad_to_square": self.pads or None,
            "local.thinking": self.settings.thinking if self.chat.can_think else None,
            "local.family": self.own_family,
            "adapter": _folder_digest(self.adapter, "adapter_*") if self.adapter else None,
        }


def resolve(name: str, settings: LocalSettings, on_gpu: bool, adapter: Path | None = None) -> Spec:
    if not sys.stderr.isatty():  # Its bars would fill a job's log with carriage returns.
        logging.disable_progress_bar()
    config, processor, revision = _read(name, settings)
    family, own_family = _family(settings.family, config)
    reply_start = settings.reply_start
    if reply_start is None:
        reply_start = "" if settings.thinking else family.reply_start
    dtype: str = settings.dtype
    if dtype == "auto":
        native = on_gpu and torch.cuda.is_bf16_supported(including_emulation=False)
        dtype = "bfloat16" if native else "float32"
    resolution = settings.resolution or family.default_resolution(processor)
    spec = Spec(
        name,
        settings,
        config,
        processor,
        revision,
        dtype,
        resolution,
        reply_start,
        on_gpu,
        family,
        own_family,
        adapter,
    )
    family.check(spec)
    return spec


def _family(choice: Any, config: Any) -> tuple[Family, dict[str, Any] | None]:
    """The model's family and, if it is a user's own, what identifies it."""
    if choice is None:
        return family_of(config), None
    given = plug(choice, "vision_features", kind="family")
    family = given.make()
    name, kinds = type(family).__name__, get_args(Shares)
    require(isinstance(family, Family), f"{name} must be a subclass of {Family.__module__}.Family.")
    require(family.shares in kinds, f"{name}.shares must be one of {', '.join(kinds)}.")
    code = hashlib.sha256(json.dumps(given.fingerprint(), sort_keys=True).encode()).hexdigest()
    return family, {"choice": given.description, "code": code[:16]}


def _read(name: str, settings: LocalSettings) -> tuple[Any, Any, str]:
    """The model's config, processor and revision."""
    trusted = settings.trust_remote_code
    try:
        config = AutoConfig.from_pretrained(
            name, revision=settings.revision, trust_remote_code=trusted
        )
        remote = trusted and "AutoModelForImageTextToText" in getattr(config, "auto_map", {})
        require(
            remote or type(config) in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING,
            f"'{name}' is a {config.model_type} model, which takes no images. {_WHAT_IS_A_MODEL}",
        )
        processor = AutoProcessor.from_pretrained(
            name, revision=settings.revision, trust_remote_code=trusted
        )
        return config, processor, _revision(name, settings)
    except (OSError, ValueError) as error:
        require(
            "trust_remote_code" not in str(error),
            f"'{name}' needs Python code of its own. If you trust its authors, add "
            "--local.trust_remote_code true.",
        )
        reason = str(error).strip().splitlines()[0]
        raise UserError(
            f"The model '{name}' can't be loaded: {reason} {_WHAT_IS_A_MODEL}"
        ) from error


def _revision(name: str, settings: LocalSettings) -> str:
    if Path(name).is_dir():
        return _folder_digest(Path(name), "*", with_code=settings.trust_remote_code)
    return Path(str(cached_file(name, "config.json", revision=settings.revision))).parent.name


def _folder_digest(folder: Path, pattern: str, with_code: bool = False) -> str:
    suffixes = (*_MODEL_FILES, ".py") if with_code else _MODEL_FILES
    files = sorted(p for p in folder.glob(pattern) if p.suffix in suffixes)
    return hashlib.sha256(" ".join(map(file_digest, files)).encode()).hexdigest()[:16]
