"""Settings of the two back ends, and of LoRA. Importing this loads no heavy library."""

import json
import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from diagrade.errors import UserError, require
from diagrade.models.adapters import stored_config

DEFAULT_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
HTTP_PREFIX = "openai:"
THINKING_CAP = 25_000
"""The most tokens for a served model that thinks, with its reply, by default."""

Dtype = Literal["auto", "float32", "bfloat16", "float16"]
PARTS = ("language", "connector", "vision")
# The settings that an adapter's config holds: our default, its name there, and PEFT's default.
_STORED_IN_ADAPTER = {
    "r": (16, "r", 8),
    "alpha": (32, "lora_alpha", 8),
    "dropout": (0.0, "lora_dropout", 0.0),
    "use_dora": (False, "use_dora", False),
    "use_rslora": (False, "use_rslora", False),
}

_OURS = {
    "model": "--model",
    "max_tokens": "--max_new_tokens",
    "max_completion_tokens": "--max_new_tokens",
    "reasoning_effort": "--http.reasoning_effort",
    "logprobs": "--http.logprobs",
    "messages": None,
    "stream": None,
}
_VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}")
# Not every "key" or "token": prompt_cache_key and stop_token are ordinary parameters.
_SECRET_NAME = re.compile(
    r"(^|api|access|auth|bearer|hf|private|secret|session|subscription)[_-]?(key|token)s?$"
    r"|(secret|password|passwd|credentials?|authorization)$",
    re.IGNORECASE,
)
_SECRET_TEXT = re.compile(r"^(sk-|Bearer )[\w.-]{8,}$|://[^/\s@]+:[^/\s@$]+@")


@dataclass(frozen=True)
class LocalSettings:
    """A model run in this process by transformers.

    Args:
        revision: The Hub branch, tag or commit.
        dtype: The weights' precision. auto is bfloat16 on a GPU that has it, else float32.
        resolution: The long side, in pixels, that the model is shown. null is one tile for
            SmolVLM, and the processor's own choice for other models.
        max_pixels: The most pixels of one image that the model is shown. Qwen2.5-VL spends a token
            on every 784, and later Qwens on every 1,024. null is the processor's own choice.
        reply_start: Words that begin each short reply for the model. null is "Answer:" for
            SmolVLM and InstructBLIP, and nothing for other models.
        system_prompt: null is the one that the model was trained with, if any.
        pad_to_square: Pad each image for a processor that would crop it, as LLaVA-1.5's does.
        thinking: Let a model whose chat template has a thinking mode think before it answers.
        attention: The attention implementation. FlashAttention needs fast_path false.
        fast_path: Compute each shared prefix once, in training and inference, where the model's
            family allows it. false takes one row for each question.
        pack_tokens: On the fast path, the most tokens that join a first prompt in one sequence.
        batch_size: On the plain path, how many prompts are generated together.
        feature_cache_mb: On the fast path, memory for reusing the frozen vision encoder's output.
        quantization: Hold the language model's linear layers in 4 or 8 bits, by bitsandbytes.
        gradient_checkpointing: In training, compute each layer again in place of keeping its
            activations. The gradients are the same.
        trust_remote_code: Run Python code that comes with the model.
        family: Your own Family for the model's architecture, as a class_path or an object. null is
            the built-in one.
        feature_cache_dir: On the fast path, a folder in which jobs share the frozen vision
            encoder's output. null keeps nothing on disk.
        feature_cache_gb: The most that this folder holds. What was used least recently goes first.
    """

    revision: str | None = None
    dtype: Dtype = "auto"
    resolution: int | None = None
    reply_start: str | None = None
    attention: str = "sdpa"
    fast_path: bool = True
    pack_tokens: int = 2048
    batch_size: int = 8
    feature_cache_mb: int = 1024
    max_pixels: int | None = None
    quantization: Literal["4bit", "8bit"] | None = None
    gradient_checkpointing: bool = False
    trust_remote_code: bool = False
    system_prompt: str | None = None
    pad_to_square: bool = True
    thinking: bool = False
    family: Any = None
    feature_cache_dir: str | Path | None = None
    feature_cache_gb: float = 20.0

    def __post_init__(self) -> None:
        for name in ("resolution", "pack_tokens", "batch_size"):
            value = getattr(self, name)
            require(value is None or value >= 1, f"--local.{name} must be 1 or more, not {value}.")
        require(
            self.max_pixels is None or self.max_pixels >= 28 * 28,
            f"--local.max_pixels is an area, such as 1003520, and {self.max_pixels} is less than "
            "one token's 784. For a side, use --local.resolution.",
        )
        require(
            not (self.thinking and self.reply_start),
            "--local.reply_start would begin the model's thought. Drop it, or --local.thinking.",
        )
        require(self.feature_cache_mb >= 0, "--local.feature_cache_mb can't be negative.")
        require(0 < self.feature_cache_gb < math.inf, "--local.feature_cache_gb must be over 0.")
        if self.feature_cache_dir is not None:  # A checkpoint holds the settings, and no Path.
            object.__setattr__(self, "feature_cache_dir", str(self.feature_cache_dir))
        require(
            not self.fast_path or self.attention in ("sdpa", "eager"),
            f"--local.attention {self.attention} would ignore the mask that keeps packed questions "
            "apart. Use sdpa or eager, or set --local.fast_path false.",
        )


@dataclass(frozen=True)
class HttpSettings:
    """A model behind an OpenAI-compatible server.

    Args:
        base_url: The server. null is OPENAI_BASE_URL, or else OpenAI's own.
        key_variable: The environment variable that holds the key.
        concurrency: The most requests in flight.
        timeout: Seconds to wait for one reply.
        retries: How often a failed request is tried again, with back-off.
        logprobs: Ask for token probabilities, for --amcv.stop adaptive. Some servers refuse to.
        reasoning_effort: How long a reasoning model thinks, such as none, low, medium or high.
            null is the server's own choice.
        extra_body: More parameters for each call, as in '{top_k: 1}'. A null leaves one out, and
            ${NAME} stands for an environment variable.
    """

    concurrency: int = 8
    timeout: float = 300.0
    retries: int = 5
    base_url: str | None = None
    key_variable: str = "OPENAI_API_KEY"
    logprobs: bool = False
    reasoning_effort: str | None = None
    extra_body: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Settings are stored and logged, so a key must never be one.
        require(
            re.fullmatch(r"[A-Z_][A-Z\d_]*", self.key_variable) is not None,
            "--http.key_variable takes a variable's name, such as GEMINI_API_KEY, not the key.",
        )
        require(
            re.fullmatch(r"https?://[^@?]+", self.base_url or "http://any") is not None,
            "--http.base_url must start with http:// or https://, and hold no password or query.",
        )
        require(self.concurrency >= 1, "--http.concurrency must be 1 or more.")
        require(self.timeout > 0, "--http.timeout must be over 0.")
        require(self.retries >= 0, "--http.retries can't be negative.")
        _check_extra_body(self.extra_body, os.environ.get(self.key_variable))

    def identity(self) -> dict[str, Any]:
        """Those that decide replies, by their flags' names, where they are set."""
        chosen = {"reasoning_effort": self.reasoning_effort, "extra_body": self.extra_body}
        return {f"http.{name}": value for name, value in chosen.items() if value}


@dataclass(frozen=True)
class LoraSettings:
    """The adapter, and which layers get it. With --adapter, null is as in that adapter.

    Args:
        r: The rank. null is 16.
        alpha: The update is scaled by alpha / r. null is 32.
        dropout: Dropout on the adapter's input. null is 0.
        parts: Which of language, connector and vision get the adapter. null is language. A mapping
            gives each its own peak learning rate, as in '{language: 1e-4, connector: 1e-3}'.
        vision_blocks: Train only so many of the vision tower's last blocks. null is all.
        target_modules: Within those parts, the layers whose paths end in one of these names, or
            match this regular expression, as in PEFT. null is every linear layer.
        use_dora: Also learn the length of each weight's rows (DoRA). null is false.
        use_rslora: Scale the update by alpha / sqrt(r) (rsLoRA). null is false.
    """

    r: int | None = None
    alpha: int | None = None
    dropout: float | None = None
    parts: list[str] | dict[str, float | None] | str | None = None
    vision_blocks: int | None = None
    target_modules: list[str] | str | None = None
    use_dora: bool | None = None
    use_rslora: bool | None = None

    def __post_init__(self) -> None:
        require(
            all(value is None or value >= 1 for value in (self.r, self.alpha)),
            "--lora.r and --lora.alpha must be 1 or more.",
        )
        require(0 <= (self.dropout or 0) < 1, "--lora.dropout must be at least 0 and below 1.")
        if (given := self.parts) is not None:
            names = [given] if isinstance(given, str) else list(given)
            require(
                bool(names) and all(part in PARTS for part in names),
                f"--lora.parts takes a list of one or more of {', '.join(PARTS)}, or a mapping "
                f"from those to rates, not {given!r}.",
            )
            object.__setattr__(self, "parts", dict(given) if isinstance(given, Mapping) else names)
        for part, rate in self.rates.items():
            require(
                rate is None or 0 < rate < math.inf,
                f"The rate of {part} in --lora.parts must be over 0. To freeze it, leave it out.",
            )
        if self.vision_blocks is not None:
            require(self.vision_blocks >= 1, "--lora.vision_blocks must be 1 or more.")
            require("vision" in self.rates, "--lora.vision_blocks needs vision in --lora.parts.")
        if isinstance(self.target_modules, str):
            try:
                re.compile(self.target_modules)
            except re.error as error:
                raise UserError(
                    f"--lora.target_modules is neither a list nor a regular expression ({error})."
                ) from error

    def settled(self, start: Path | None = None) -> "LoraSettings":
        """With the defaults in place of None, or the values of the adapter to go on from."""
        stored, values = stored_config(start) if start else {}, dict[str, Any]()
        for name, (usual, key, pefts) in _STORED_IN_ADAPTER.items():
            given, own = getattr(self, name), stored.get(key, pefts) if start else usual
            require(
                not start or given in (None, own),
                f"--lora.{name} is {given}, but {start} has {own}. Drop it, since training goes "
                "on with the adapter's own.",
            )
            values[name] = own if given is None else given
        return replace(self, parts=self.parts or (None if start else ["language"]), **values)

    def for_peft(self) -> dict[str, Any]:
        """The arguments of a new adapter's `LoraConfig`, apart from its layers."""
        settled = self.settled()
        return {key: getattr(settled, name) for name, (_, key, _) in _STORED_IN_ADAPTER.items()}

    @property
    def rates(self) -> dict[str, float | None]:
        """The chosen parts in a fixed order, each with its own learning rate if it has one."""
        parts = self.parts or ["language"]
        given = parts if isinstance(parts, Mapping) else dict.fromkeys(parts)
        return {part: given[part] for part in PARTS if part in given}

    def identity(self) -> dict[str, Any]:
        """Of settled ones, by their flags' names. What older runs lack is None at its default."""
        rates, targets = self.rates, self.target_modules
        parts = rates if any(rates.values()) else list(rates)
        return {
            "lora.r": self.r,
            "lora.alpha": self.alpha,
            "lora.dropout": self.dropout,
            "lora.parts": None if parts == ["language"] else parts,
            "lora.vision_blocks": self.vision_blocks,
            "lora.target_modules": (
                targets if targets is None or isinstance(targets, str) else sorted(set(targets))
            ),
            "lora.use_dora": self.use_dora or None,
            "lora.use_rslora": self.use_rslora or None,
        }


def _check_extra_body(body: Mapping[str, Any], key: str | None) -> None:
    """Settings are stored, so it may hold no secret. `key` is the server's own."""
    for name, flag in _OURS.items():
        fix = f"Use {flag}." if flag else "Remove it."
        require(name not in body, f"--http.extra_body can't set '{name}'. {fix}")
    try:
        json.dumps(body, allow_nan=False, sort_keys=True)
    except (TypeError, ValueError) as error:
        raise UserError(f"--http.extra_body must be plain JSON: {error}.") from error

    def check(name: str, value: Any) -> None:
        if isinstance(value, Mapping):
            for inner, each in value.items():
                check(str(inner), each)
        elif isinstance(value, list | tuple):
            for each in value:
                check(name, each)
        elif isinstance(value, str):
            named = _SECRET_NAME.search(name) and not _VARIABLE.search(value)
            ours = key and len(key) >= 8 and key in value  # A local server's may be any word.
            require(
                not (named or ours or _SECRET_TEXT.search(value)),
                f"'{name}' in --http.extra_body looks like a secret, and settings are stored and "
                "logged. Put it in an environment variable, and write ${NAME} in its place.",
            )

    check("", body)


def variables_in(body: Mapping[str, Any]) -> dict[str, str]:
    """The environment variables that an `extra_body` names as ${NAME}, with their values."""
    names = _VARIABLE.findall(json.dumps(body))
    for name in names:
        require(bool(os.environ.get(name)), f"--http.extra_body needs ${{{name}}}. Set {name}.")
    return {name: os.environ[name] for name in names}


def filled_in(body: Mapping[str, Any], variables: Mapping[str, str]) -> dict[str, Any]:
    text = _VARIABLE.sub(lambda found: json.dumps(variables[found[1]])[1:-1], json.dumps(body))
    return dict(json.loads(text))
