"""A loaded vision-language model, in the parts that the fast paths drive one by one."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForImageTextToText, GenerationConfig

from diagrade.errors import UserError, require
from diagrade.models.local.packing import Token
from diagrade.models.local.prompter import Prompter
from diagrade.models.local.spec import Spec
from diagrade.models.local.vision import Encoded, VisionCache
from diagrade.models.protocol import Request
from diagrade.progress import note

Features = Mapping[str, Encoded]


class Backbone:
    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.network = network = _load(spec)
        ends = network.generation_config.eos_token_id
        self.prompter = Prompter(spec, ends if isinstance(ends, list) else [ends])
        # `generate` fills in whatever a call leaves unset from here, such as a repetition penalty.
        network.generation_config = GenerationConfig(
            do_sample=False,
            eos_token_id=sorted(self.prompter.end_ids),
            pad_token_id=self.prompter.pad_id,
        )
        self.decoder = network.get_decoder()
        # transformers renamed this argument within the range of versions that we support.
        arguments = inspect.signature(self.decoder.forward).parameters
        self._cache_argument = "cache" if "cache" in arguments else "past_key_values"
        placeholder = str(getattr(spec.processor, "image_token", ""))
        self._vision = VisionCache(
            network, self.prompter, placeholder, spec.settings.feature_cache_mb
        )

    @property
    def device(self) -> torch.device:
        return torch.device(self.network.device)

    def encode_pictures(self, requests: Sequence[Request]) -> Features:
        pictures = dict.fromkeys(picture for request in requests for picture in request.pictures)
        return {picture.digest: self._vision.encode(picture) for picture in pictures}

    def tokens(self, request: Request, features: Features) -> list[Token]:
        """The same tokens as the processor gives, without preparing the pictures again."""
        pictures, placeholder = iter(request.pictures), self.spec.config.image_token_id
        tokens: list[Token] = []
        for token in self.prompter.encode(self.prompter.text(request)):
            tokens += features[next(pictures).digest].tokens if token == placeholder else (token,)
        return tokens

    def embed(self, tokens: Sequence[Token], features: Features) -> Tensor:
        ids = torch.tensor([t if isinstance(t, int) else 0 for t in tokens], device=self.device)
        embedded: Tensor = self.network.get_input_embeddings()(ids)
        seen = {at: token for at, token in enumerate(tokens) if isinstance(token, tuple)}
        if not seen:
            return embedded
        rows = torch.stack([features[digest].features[row] for digest, row in seen.values()])
        return embedded.index_copy(0, torch.tensor([*seen], device=self.device), rows.to(embedded))

    def hidden(self, embedded: Tensor, positions: Tensor, visible: Tensor, cache: Any) -> Tensor:
        """The language model's last states for one sequence, extending `cache` if there is one."""
        # Additive, because eager attention would add a boolean mask as ones and zeros.
        mask = torch.zeros(visible.shape, dtype=embedded.dtype, device=embedded.device)
        mask.masked_fill_(~visible, float("-inf"))
        states: Tensor = self.decoder(
            inputs_embeds=embedded[None],
            position_ids=positions[None],
            attention_mask=mask[None, None],
            use_cache=cache is not None,
            **{self._cache_argument: cache},
        ).last_hidden_state
        return states[0]

    def logits(self, hidden: Tensor) -> Tensor:
        logits: Tensor = self.network.get_output_embeddings()(hidden)
        return logits.float()


def _load(spec: Spec) -> Any:
    note(f"Loading {spec.name} in {spec.dtype}, for the {'GPU' if spec.on_gpu else 'CPU'}.")
    try:
        loaded: Any = AutoModelForImageTextToText.from_pretrained(
            spec.name,
            revision=spec.settings.revision,
            dtype=getattr(torch, spec.dtype),
            attn_implementation=spec.settings.attention,
            trust_remote_code=False,
            output_loading_info=True,
        )
    except Exception as error:  # safetensors, the Hub and transformers each raise their own kinds.
        reason = (str(error).strip() or repr(error)).splitlines()[0]
        raise UserError(
            f"The weights of '{spec.name}' can't be loaded: {reason} Check --model and --local."
        ) from error
    network, report = loaded
    missing = sorted(report["missing_keys"])
    require(
        not missing,
        f"'{spec.name}' lacks {len(missing)} of its weights, such as {missing[:1]}, which would be "
        "random. Download or save it again.",
    )
    return network
