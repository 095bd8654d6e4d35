"""Running the frozen vision encoder once for each picture."""

import time
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor

from diagrade.images.picture import Picture
from diagrade.models.local.families import Family
from diagrade.models.local.packing import Token
from diagrade.models.local.prompter import Prompter
from diagrade.models.local.spec import Spec

_PIXEL_INPUTS = ("pixel_values", "pixel_attention_mask", "image_grid_thw")


@dataclass(frozen=True)
class Encoded:
    key: str
    """What its tokens call it."""
    tokens: tuple[Token, ...]
    """What the picture's placeholder expands to."""
    features: Tensor
    """One row for each image token. The cache keeps them on the CPU."""
    offsets: Tensor | None = None
    """With 3D positions, each row's time, height and width from where the picture starts."""
    seconds: float = 0.0


Features = Mapping[str, Encoded]


class VisionCache:
    """The most recently used pictures' features. LoRA never changes them."""

    def __init__(self, spec: Spec, network: Any, prompter: Prompter) -> None:
        self._spec, self._network, self._prompter = spec, network, prompter
        self._free_bytes = spec.settings.feature_cache_mb * 2**20
        self._kept: OrderedDict[str, Encoded] = OrderedDict()

    def encode(self, picture: Picture) -> Encoded:
        if picture.digest in self._kept:
            self._kept.move_to_end(picture.digest)
            return self._kept[picture.digest]
        started = time.perf_counter()
        with frozen(self._network.device):
            encoded = self._compute(picture)
        encoded = replace(encoded, seconds=time.perf_counter() - started)
        self._kept[picture.digest] = encoded
        self._free_bytes -= encoded.features.nbytes
        while self._free_bytes < 0:
            self._free_bytes += self._kept.popitem(last=False)[1].features.nbytes
        return encoded

    def _compute(self, picture: Picture) -> Encoded:
        network, family, key = self._network, self._spec.family, picture.digest
        placeholder = str(self._spec.processor.image_token)
        inputs = self._prompter.inputs([placeholder], [[picture]])
        pixels = {name: inputs[name].to(network.device) for name in _PIXEL_INPUTS if name in inputs}
        pixels["pixel_values"] = pixels["pixel_values"].to(network.dtype)
        if family is Family.INSTRUCTBLIP:  # Its tokens depend on the question, so they come later.
            return Encoded(key, (), network.vision_model(**pixels).last_hidden_state[0].cpu())
        pooled = network.get_image_features(**pixels, return_dict=True).pooler_output
        features = torch.cat([part.reshape(-1, part.shape[-1]) for part in pooled]).cpu()
        added = len(self._prompter.encode(placeholder)) - 1  # A tokenizer's own first token.
        ids, image_id = inputs["input_ids"][:, added:], network.config.image_token_id
        rows = iter(range(len(features)))
        tokens = tuple((key, next(rows)) if id_ == image_id else id_ for id_ in ids[0].tolist())
        if family is not Family.QWEN:
            return Encoded(key, tokens, features)
        positions, _ = network.model.get_rope_index(
            ids, mm_token_type_ids=torch.ones_like(ids), image_grid_thw=inputs["image_grid_thw"]
        )
        return Encoded(key, tokens, features, positions[:, 0])


@contextmanager
def frozen(device: torch.device) -> Iterator[None]:
    """Training reuses features made during validation, so they can't depend on either's mode."""
    with torch.inference_mode(False), torch.no_grad(), torch.autocast(device.type, enabled=False):
        yield
