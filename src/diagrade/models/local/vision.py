"""The vision features of the fast paths: frozen layers run once for each picture."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import Any

import torch
from cachetools import LRUCache
from torch import Tensor
from transformers import BatchFeature

from diagrade.errors import require
from diagrade.images.picture import Picture
from diagrade.models.local.feature_cache import FeatureCache, Frozen
from diagrade.models.local.packing import Token
from diagrade.models.local.prompter import Prompter
from diagrade.models.local.spec import Spec
from diagrade.models.local.tower import Cut
from diagrade.models.protocol import Request


@dataclass(frozen=True)
class Encoded:
    """One picture, as the language model gets it."""

    key: str
    """What its tokens call it."""
    tokens: tuple[Token, ...]
    """What the picture's placeholder expands to."""
    features: Tensor
    """One row for each image token. They are on the CPU, unless gradients flow through them."""
    offsets: Tensor | None = None
    """With 3D positions, each row's time, height and width from where the picture starts."""
    seconds: float = 0.0
    """What the picture cost, also if it came from a cache."""


Features = Mapping[str, Encoded]


class VisionEncoder:
    """Encodes pictures, and keeps what training can't change of the most recently used ones."""

    def __init__(self, spec: Spec, network: Any, prompter: Prompter) -> None:
        self._spec, self._network, self._prompter = spec, network, prompter
        self.adapt([], trains=False)

    def adapt(self, changed: Sequence[str], trains: bool) -> None:
        """Forget all pictures, and from here on keep only what lies below these paths."""
        spec, size = self._spec, self._spec.settings.feature_cache_mb * 2**20
        self._trains = trains
        self._kept = LRUCache[str, Encoded](size, _bytes_of)
        self._kept_frozen = LRUCache[str, Frozen](size, _bytes_of)
        stores = spec.settings.feature_cache_dir is not None
        splits = spec.packs and (stores or (trains and size))
        self._cut = cut = Cut.below(changed, spec.family, self._network) if splits else None
        self._disk = FeatureCache(spec, self._network, cut) if cut and stores else None

    def encode(self, picture: Picture) -> Encoded:
        """With the adapter as it is now, and with gradients for it if they are being recorded."""
        if picture.digest in self._kept:
            return self._kept[picture.digest]
        with self._mode():
            encoded = self._compute(picture)
        if not self._trains:
            with suppress(ValueError):  # It is larger than the whole cache.
                self._kept[picture.digest] = encoded
        return encoded

    def for_each(self, requests: Sequence[Request], pictures: Features) -> Sequence[Features]:
        """Each request's pictures, with the image tokens that its own prompt gets."""
        network, family = self._network, self._spec.family
        if family.shares == "prefixes":
            return [pictures] * len(requests)
        asking: dict[str, list[int]] = {}
        for at, request in enumerate(requests):
            for picture in self._prompter.pictures(request):
                asking.setdefault(picture.digest, []).append(at)
        own: list[dict[str, Encoded]] = [{} for _ in requests]
        for digest, members in asking.items():
            asked, shared = [requests[at] for at in members], pictures[digest].features
            with self._mode():
                made = family.question_features(
                    network, self._prompter, asked, shared.to(network.device)
                )
            for at, features in zip(members, made, strict=True):
                key = f"{digest}/{at}"
                tokens = tuple((key, row) for row in range(len(features)))
                own[at][digest] = Encoded(key, tokens, features)
        return own

    def _mode(self) -> AbstractContextManager[None]:
        return nullcontext() if self._trains else _frozen(self._network.device)

    def _inputs(self, picture: Picture) -> tuple[list[int], dict[str, Tensor]]:
        """What the processor makes of a picture: its tokens, and the tower's tensors."""
        ids, pixels = self._prompter.picture_inputs(picture)
        return ids, dict(BatchFeature(pixels).to(self._network.device, dtype=self._network.dtype))

    def _up_to(self, cut: Cut, picture: Picture) -> Frozen:
        """The frozen layers' output, from memory, from disk, or else from the layers."""
        if picture.digest in self._kept_frozen:
            return self._kept_frozen[picture.digest]
        with _frozen(self._network.device):
            frozen = self._disk.get(picture) if self._disk else None
            if frozen is None:
                started = time.perf_counter()
                ids, pixels = self._inputs(picture)
                state, is_final = cut.run_below(pixels)
                frozen = Frozen.of(state, is_final, ids, pixels, started)
                if self._disk:
                    self._disk.put(picture, frozen)
        if self._trains:
            with suppress(ValueError):
                self._kept_frozen[picture.digest] = frozen
        return frozen

    def _compute(self, picture: Picture) -> Encoded:
        network, family, key = self._network, self._spec.family, picture.digest
        if self._cut:
            frozen = self._up_to(self._cut, picture)
            started = time.perf_counter() - frozen.seconds
            ids, pixels = frozen.ids, frozen.pixels(network.device)
            features = frozen.state
            if not frozen.is_final:
                features = self._cut.run_above(features.to(network.device), pixels)
        else:
            started = time.perf_counter()
            ids, pixels = self._inputs(picture)
            features = family.vision_features(network, pixels)
        if not features.requires_grad:
            features = features.cpu()
        seconds, image_id = time.perf_counter() - started, network.config.image_token_id
        if family.shares == "vision":  # Its tokens depend on the question, so they come later.
            return Encoded(key, (), features, seconds=seconds)
        require(
            len(features) == ids.count(image_id),
            f"{type(family).__name__}.vision_features gave {len(features)} rows for a picture of "
            f"{ids.count(image_id)} image tokens. It must give one for each.",
        )
        rows = iter(range(len(features)))
        tokens = tuple((key, next(rows)) if id_ == image_id else id_ for id_ in ids)
        image_ids = torch.full((1, len(features)), image_id, device=network.device)
        offsets = family.positions(network, pixels, image_ids)
        return Encoded(key, tokens, features, None if offsets is None else offsets.cpu(), seconds)


def _bytes_of(kept: Encoded | Frozen) -> int:
    if isinstance(kept, Encoded):
        return kept.features.nbytes
    return sum(tensor.nbytes for tensor in (kept.state, *kept.inputs.values()))


@contextmanager
def _frozen(device: torch.device) -> Iterator[None]:
    """Training reuses features made during validation, so they can't depend on either's mode."""
    with torch.inference_mode(False), torch.no_grad(), torch.autocast(device.type, enabled=False):
        yield
