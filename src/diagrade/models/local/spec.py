"""Settling exactly which model will run, and how, without loading its weights."""

import hashlib
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING, AutoConfig, AutoProcessor
from transformers.utils import logging
from transformers.utils.hub import cached_file

from diagrade.errors import UserError, require
from diagrade.files import file_digest
from diagrade.models.settings import LocalSettings

_SMOLVLM_TYPES = ("idefics3", "smolvlm")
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
    adapter: Path | None = None

    @property
    def is_smolvlm(self) -> bool:
        return self.config.model_type in _SMOLVLM_TYPES

    @property
    def packs(self) -> bool:
        """Whether the fast paths are taken. Only families that are tested on them qualify."""
        return self.settings.fast_path and self.is_smolvlm

    def identity(self) -> dict[str, Any]:
        """All about the model that decides its replies."""
        return {
            # A folder may move, or be spelt another way. Its revision is its content.
            "model": Path(self.name).resolve().name if Path(self.name).is_dir() else self.name,
            "local.revision": self.revision,
            "local.dtype": self.dtype,
            "local.resolution": self.resolution,
            "local.reply_start": self.reply_start,
            "adapter": _folder_digest(self.adapter, "adapter_*") if self.adapter else None,
        }


def resolve(name: str, settings: LocalSettings, on_gpu: bool, adapter: Path | None = None) -> Spec:
    if not sys.stderr.isatty():  # Its bars would fill a job's log with carriage returns.
        logging.disable_progress_bar()
    try:
        config = AutoConfig.from_pretrained(
            name, revision=settings.revision, trust_remote_code=False
        )
        require(
            type(config) in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING,
            f"'{name}' is a {config.model_type} model, which takes no images. {_WHAT_IS_A_MODEL}",
        )
        processor = AutoProcessor.from_pretrained(
            name, revision=settings.revision, trust_remote_code=False
        )
        revision = _revision(name, settings.revision)
    except (OSError, ValueError) as error:
        reason = str(error).strip().splitlines()[0]
        raise UserError(
            f"The model '{name}' can't be loaded: {reason} {_WHAT_IS_A_MODEL}"
        ) from error
    require(
        bool(getattr(processor, "chat_template", None)),
        f"'{name}' has no chat template. Use an instruction-tuned model.",
    )
    resolution, reply_start = settings.resolution, settings.reply_start
    if config.model_type in _SMOLVLM_TYPES:
        resolution = resolution or processor.image_processor.max_image_size["longest_edge"]
        reply_start = "Answer:" if reply_start is None else reply_start
    dtype: str = settings.dtype
    if dtype == "auto":
        native = on_gpu and torch.cuda.is_bf16_supported(including_emulation=False)
        dtype = "bfloat16" if native else "float32"
    return Spec(
        name,
        settings,
        config,
        processor,
        revision,
        dtype,
        resolution,
        reply_start or "",
        on_gpu,
        adapter,
    )


def _revision(name: str, wanted: str | None) -> str:
    if Path(name).is_dir():
        return _folder_digest(Path(name), "*")
    return Path(str(cached_file(name, "config.json", revision=wanted))).parent.name


def _folder_digest(folder: Path, pattern: str) -> str:
    files = sorted(p for p in folder.glob(pattern) if p.suffix in _MODEL_FILES)
    return hashlib.sha256(" ".join(map(file_digest, files)).encode()).hexdigest()[:16]
