"""The local back end."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import torch

from diagrade.models.local.backbone import Backbone
from diagrade.models.local.decoding import Written, decode_pack, decode_rows
from diagrade.models.local.lora import load_adapter
from diagrade.models.local.packing import pack
from diagrade.models.local.spec import Spec
from diagrade.models.protocol import Reply, Request


class LocalModel:
    def __init__(self, backbone: Backbone) -> None:
        self._backbone = backbone

    @classmethod
    def load(cls, spec: Spec, device: torch.device | str) -> "LocalModel":
        backbone = Backbone(spec)
        if spec.adapter:
            load_adapter(backbone, spec.adapter)
        backbone.network.to(device)
        return cls(backbone)

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        path = self._packed if self._backbone.spec.packs else self._plain
        with torch.no_grad(), _evaluating(self._backbone.network):
            replies = dict(path(requests))
        return [replies[at] for at in range(len(requests))]

    def _packed(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        backbone = self._backbone
        features = backbone.encode_pictures(requests)
        started = time.perf_counter()
        prompts = [backbone.tokens(request, features) for request in requests]
        caps = [backbone.prompter.room(len(p), r) for p, r in zip(prompts, requests, strict=True)]
        for packed in pack(prompts, backbone.spec.settings.pack_tokens):
            written = decode_pack(backbone, packed, features, [caps[at] for at in packed.members])
            share = (time.perf_counter() - started) / len(written)
            for at, tokens in zip(packed.members, written, strict=True):
                seconds = tuple(
                    features[picture.digest].seconds for picture in requests[at].pictures
                )
                yield (
                    at,
                    replace(self._reply(len(prompts[at]), tokens, share), image_seconds=seconds),
                )
            started = time.perf_counter()

    def _plain(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        size = self._backbone.spec.settings.batch_size
        # A batch runs to its longest cap, and some processors can't mix numbers of pictures.
        alike: dict[tuple[int, int], list[int]] = {}
        for at, request in enumerate(requests):
            alike.setdefault((len(request.pictures), request.max_new_tokens), []).append(at)
        for group in alike.values():
            for first in range(0, len(group), size):
                members, started = group[first : first + size], time.perf_counter()
                rows = decode_rows(self._backbone, [requests[at] for at in members])
                share = (time.perf_counter() - started) / len(rows)
                for at, (length, tokens) in zip(members, rows, strict=True):
                    yield at, self._reply(length, tokens, share)

    def _reply(self, prompt_length: int, written: Written, seconds: float) -> Reply:
        prompter, tokens = self._backbone.prompter, written.tokens
        cut_off = tokens[-1] not in prompter.end_ids
        return Reply(
            prompter.decode(tokens),
            prompt_length,
            len(tokens),
            cut_off,
            seconds,
            confidence=written.probability,
        )


@contextmanager
def _evaluating(network: torch.nn.Module) -> Iterator[None]:
    """Turn dropout off, and give a model in training each module's mode back afterwards."""
    modes = [(module, module.training) for module in network.modules()]
    network.eval()
    try:
        yield
    finally:
        for module, mode in modes:
            module.training = mode
