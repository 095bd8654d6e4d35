"""Running the frozen vision encoder once for each picture."""

import time
from collections import OrderedDict
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from diagrade.images.picture import Picture
from diagrade.models.local.packing import Token
from diagrade.models.local.prompter import Prompter


@dataclass(frozen=True)
class Encoded:
    tokens: tuple[Token, ...]
    """What the picture's placeholder expands to."""
    features: Tensor
    """One row for each image token, kept on the CPU."""
    seconds: float


class VisionCache:
    """The most recently used pictures' features. LoRA never changes them."""

    def __init__(self, network: Any, prompter: Prompter, placeholder: str, megabytes: int) -> None:
        self._network, self._prompter, self._placeholder = network, prompter, placeholder
        self._free_bytes = megabytes * 2**20
        self._kept: OrderedDict[str, Encoded] = OrderedDict()

    def encode(self, picture: Picture) -> Encoded:
        if picture.digest in self._kept:
            self._kept.move_to_end(picture.digest)
            return self._kept[picture.digest]
        encoded = self._kept[picture.digest] = self._compute(picture)
        self._free_bytes -= encoded.features.nbytes
        while self._free_bytes < 0:
            self._free_bytes += self._kept.popitem(last=False)[1].features.nbytes
        return encoded

    def _compute(self, picture: Picture) -> Encoded:
        started, network = time.perf_counter(), self._network
        inputs = self._prompter.inputs([self._placeholder], [[picture]]).to(network.device)
        # Training reuses features made during validation, so they can't depend on either's mode.
        unmixed = torch.autocast(network.device.type, enabled=False)
        with torch.inference_mode(False), torch.no_grad(), unmixed:
            pooled = network.get_image_features(
                inputs["pixel_values"], inputs.get("pixel_attention_mask"), return_dict=True
            ).pooler_output
            features = torch.cat([part.reshape(-1, part.shape[-1]) for part in pooled]).cpu()
        added = len(self._prompter.encode(self._placeholder)) - 1  # A tokenizer's own first token.
        rows = iter(range(len(features)))
        tokens = tuple(
            (picture.digest, next(rows)) if token == network.config.image_token_id else token
            for token in inputs["input_ids"][0, added:].tolist()
        )
        return Encoded(tokens, features, time.perf_counter() - started)
