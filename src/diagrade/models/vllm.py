"""A local model behind vLLM: the server's flags, and calls that show it just what it sees locally.

Flags, parameters and the names of layers are those of vLLM 0.36.0.
"""

import copy
import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import openai
import torch
from safetensors import SafetensorError, safe_open
from transformers import AutoModelForImageTextToText

from diagrade.errors import UserError, require
from diagrade.images.picture import Picture
from diagrade.models.adapters import ADAPTER_WEIGHTS, stored_config
from diagrade.models.chat import Chat, data_url, image_part
from diagrade.models.http import HttpModel, Outcome
from diagrade.models.local.loops import before_repeats
from diagrade.models.local.lora import adapted_by
from diagrade.models.local.spec import Spec
from diagrade.models.protocol import Reply, Request
from diagrade.models.server import TOO_SLOW, Server
from diagrade.models.settings import HttpSettings

_RANKS = (8, 16, 32, 64, 128, 256, 320, 512)  # The only values of --max-lora-rank.
_MOST_LORAS = 8  # On the GPU at once. Each takes memory for the highest rank.
# vLLM may skip a LoRA weight without an error, so only what it is known to apply is left to it.
_TAKE_LORA = (
    *("idefics3", "smolvlm", "qwen2_5_vl", "qwen3_vl", "qwen3_5"),
    *("llava", "gemma3", "internvl"),
)
_APPLIED = re.compile(
    r"base_model\.model\.model\.(language|text)_model\.layers\.\d+\.(self_attn\.[qkvo]_proj"
    r"|mlp\.(gate|up|down)_proj|linear_attn\.(in_proj_(qkv|z|a|b)|out_proj))\.lora_[AB]\.weight"
)
_NOT_PLAIN = (
    *("use_dora", "lora_bias", "modules_to_save", "rank_pattern", "alpha_pattern"),
    *("alora_invocation_tokens", "layer_replication", "use_qalora", "use_bdlora"),
)


@dataclass(frozen=True)
class Serving:
    """How one run's model is served."""

    spec: Spec
    merges: bool
    """Whether its adapter is merged into a copy of the model, which needs a server of its own."""
    identity: dict[str, Any]

    @classmethod
    def of(cls, spec: Spec) -> "Serving":
        require(
            spec.family.shares != "vision" and hasattr(spec.processor, "image_token"),
            f"{spec.name}'s prompts can't be sent to vLLM. Use evaluate.",
        )
        dtype: str = spec.settings.dtype
        # vLLM's LoRA kernels take only 16 bits.
        merges = spec.adapter is not None and (dtype == "float32" or not _vllm_applies(spec))
        if dtype == "auto":
            dtype = "float32" if merges else "bfloat16"
        otherwise = (
            "Or accept the rounding, and serve what `diagrade merge --local.dtype bfloat16` makes "
            "of the adapter."
        )
        require(
            not merges or dtype == "float32",
            f"vLLM can't apply all of {spec.adapter}, and merging it in {dtype} would round small "
            f"updates away. Drop --local.dtype. {otherwise}",
        )
        require(
            dtype != "float32" or "linear_attention" not in spec.layer_types,
            f"vLLM can't run {spec.name}'s recurrent layers in float32, which an adapter beyond "
            f"plain LoRA on the language model needs. Use evaluate. {otherwise}",
        )
        spec = replace(spec, dtype=dtype)
        return cls(spec, merges, spec.identity() | {"engine": "vllm"})

    @property
    def server(self) -> str:
        """The name of the server's model, which runs that can share a server have in common."""
        keys = ["local.revision", "local.dtype", *["adapter"] * self.merges]
        options = self.spec.family.processor_options(self.spec)
        shared = json.dumps([[self.identity[key] for key in keys], options])
        return hashlib.sha256(shared.encode()).hexdigest()[:16]

    @property
    def name(self) -> str:
        """By content, so the server has no model for a run whose adapter has changed meanwhile."""
        is_lora = self.spec.adapter and not self.merges
        return f"{self.server}-{self.identity['adapter']}" if is_lora else self.server


def server_arguments(servings: Sequence[Serving], merged: Path, scratch: Path) -> list[str]:
    """What follows `vllm serve`, for runs that share a server."""
    first, spec = servings[0], servings[0].spec
    # The calls hold whole prompts, so this template adds nothing.
    (template := scratch / "template.jinja").write_text(
        "{% for message in messages %}{% for part in message['content'] %}"
        "{% if part['type'] == 'text' %}{{ part['text'] }}{% else %}"
        f"{{{{ {json.dumps(str(spec.processor.image_token))} }}}}"
        "{% endif %}{% endfor %}{% endfor %}"
    )
    line = [
        str(merged) if first.merges else spec.name,
        f"--served-model-name={first.server}",
        f"--dtype={spec.dtype}",
        f"--chat-template={template}",
        "--chat-template-content-format=openai",
        f"--mm-processor-kwargs={json.dumps(spec.family.processor_options(spec))}",
        '--limit-mm-per-prompt={"image": 999, "video": 0}',  # A method may show any number.
        "--generation-config=vllm",  # Or the model's own top_k and repetition penalty would apply.
        "--max-model-len=auto",
        "--enable-prefix-caching",
    ]
    if not (first.merges or Path(spec.name).is_dir()):
        line += [f"--{flag}revision={spec.revision}" for flag in ("", "tokenizer-", "code-")]
    if spec.settings.trust_remote_code:
        line.append("--trust-remote-code")
    if loras := {s.name: s.spec.adapter for s in servings if s.spec.adapter and not s.merges}:
        highest = max(stored_config(folder)["r"] for folder in loras.values())
        line += [
            "--enable-lora",
            f"--max-lora-rank={min(rank for rank in _RANKS if rank >= highest)}",
            f"--max-loras={min(len(loras), _MOST_LORAS)}",
            f"--max-cpu-loras={len(loras)}",
            "--lora-modules",
            *(json.dumps({"name": name, "path": str(at.resolve())}) for name, at in loras.items()),
        ]
    return line


def _vllm_applies(spec: Spec) -> bool:
    """Whether the adapter is plain LoRA on the language model's layers alone."""
    assert spec.adapter
    config = stored_config(spec.adapter)
    try:
        with safe_open(spec.adapter / ADAPTER_WEIGHTS, "pt") as file:
            keys = file.keys()
    except (OSError, SafetensorError):  # Merging reads other formats, and explains a damaged file.
        return False
    if not (
        spec.config.model_type in _TAKE_LORA
        and all(map(_APPLIED.fullmatch, keys))
        and config.get("init_lora_weights", True) in (True, False, "gaussian")
        and not any(map(config.get, _NOT_PLAIN))
        and config.get("r") in range(1, _RANKS[-1] + 1)
    ):
        return False
    with torch.device("meta"):
        outline = AutoModelForImageTextToText.from_config(
            copy.deepcopy(spec.config), trust_remote_code=spec.settings.trust_remote_code
        )
    adapted_by(spec.adapter, outline, spec.name)  # vLLM would pad a smaller model's adapter.
    return True


class _WholePrompts(Chat):
    """The local back end's own text and pixels, which are those that an adapter was trained on."""

    def __init__(self, spec: Spec) -> None:
        self._spec, self._prompter = spec, spec.family.prompter(spec, ())

    def url(self, picture: Picture) -> str:
        return data_url(self._prompter.fitted(picture))

    def body(self, request: Request, urls: Mapping[Picture, str]) -> dict[str, Any]:
        text = self._prompter.text(request)
        pieces = text.split(str(self._spec.processor.image_token))
        require(
            len(pieces) == len(request.pictures) + 1,
            f"{self._spec.name}'s chat template doesn't mark each picture once. Use evaluate.",
        )
        parts: list[Any] = [{"type": "text", "text": pieces[0]}]
        for picture, piece in zip(request.pictures, pieces[1:], strict=True):
            parts += [image_part(urls[picture]), {"type": "text", "text": piece}]
        return {
            "messages": [{"role": "user", "content": parts}],
            "add_special_tokens": self._prompter.needs_bos(text),
            "stop": list(self._spec.chat.stop_words),
            "stop_token_ids": sorted(self._prompter.end_ids),
            "skip_special_tokens": False,  # Some mark a thought. `read` drops the others.
            "spaces_between_special_tokens": False,
        }

    def read(self, reply: Reply) -> Reply:
        """A reply that got stuck in a loop ends where the local back end would have ended it."""
        prompter = self._prompter
        tokens = self._spec.processor.tokenizer.encode(reply.text, add_special_tokens=False)
        for length in range(len(tokens) + 1):
            if (kept := before_repeats(tokens[:length], prompter)) is not None:
                text = f"{prompter.decode(tokens[:kept])}\n"
                return replace(reply, text=text, cut_off=True, looped=True)
        return replace(reply, text=prompter.decode(tokens))


class _OwnServer(Server):
    """The job chose its address, key and names, so the user has none of those to check."""

    def explain(self, error: Exception, fix: str | None = None) -> str:
        if isinstance(error, openai.APITimeoutError):
            fix = TOO_SLOW
        elif isinstance(error, openai.NotFoundError):
            fix = "The model or its adapter has changed since the job began. Run it again."
        return f"vLLM failed: {self.said(error)} {fix or 'See its own messages, above.'}"


class ServedModel(HttpModel):
    server_class = _OwnServer

    def __init__(self, serving: Serving, settings: HttpSettings) -> None:
        # With no cap for thinking, a reply's cap is its request's, as it is locally.
        super().__init__(serving.name, settings, 0, _WholePrompts(serving.spec))

    def _settle_rejections(
        self, requests: Sequence[Request], outcomes: Sequence[Outcome]
    ) -> list[Outcome]:
        """This server has no filter, so a call that it rejects must not count as refused."""
        fix = "If the prompt is too long, lower --local.resolution or --few_shot.images."
        return [
            UserError(self.server.explain(each, fix)) if isinstance(each, Exception) else each
            for each in outcomes
        ]
