"""Greedy decoding: of a pack with one shared key-value cache, or of plain rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache, LogitsProcessorList

from diagrade.errors import require
from diagrade.models.local.backbone import Backbone
from diagrade.models.local.packing import Pack
from diagrade.models.local.vision import Features
from diagrade.models.protocol import Request

# A prompt is read in slices, each attending only to what precedes it. That halves the attention.
_SLICE = 512
_GPU_SLICE = 2048  # Less would leave a GPU waiting for Python.


@dataclass
class Written:
    tokens: list[int] = field(default_factory=list)
    log_probability: float = 0.0

    def add(self, token: int, score: float) -> None:
        require(
            math.isfinite(score),
            "The model's output overflowed, so its replies would be noise. Use --local.dtype "
            "bfloat16 or float32, and check that the adapter's training didn't diverge.",
        )
        self.tokens.append(token)
        self.log_probability += score

    @property
    def probability(self) -> float:
        return math.exp(self.log_probability)


def decode_pack(
    backbone: Backbone, pack: Pack, features: Features, caps: Sequence[int]
) -> list[Written]:
    """The tokens written for each member. Each step adds one token for each unfinished member."""
    device, cache = backbone.device, DynamicCache()
    embedded, layout = backbone.lay_out(pack, features)
    states, size = [], _SLICE if device.type == "cpu" else _GPU_SLICE
    for start in range(0, len(embedded), size):
        stop = min(start + size, len(embedded))
        positions, visible = layout.positions[..., start:stop], layout.visible(start, stop)
        states.append(backbone.hidden(embedded[start:stop], positions, visible, cache))
    hidden = torch.cat(states)[[path[-1] for path in pack.paths]]
    del states, embedded

    written = [Written() for _ in pack.paths]
    live, sees, positions = list(range(len(pack.paths))), layout.sees, layout.ends
    while True:
        tokens, scores = _greedy(backbone.logits(hidden))
        for member, token, score in zip(live, tokens.tolist(), scores.tolist(), strict=True):
            written[member].add(token, score)
        going = [
            row
            for row, member in enumerate(live)
            if written[member].tokens[-1] not in backbone.prompter.end_ids
            and len(written[member].tokens) < caps[member]
        ]
        if not going:
            return written
        if len(going) < len(live):
            live, rows = [live[row] for row in going], torch.tensor(going, device=device)
            tokens, positions = tokens[rows], positions[rows]
            sees = _forget_unseen(cache, sees[rows])
        sees = torch.cat([sees, torch.eye(len(live), dtype=torch.bool, device=device)], dim=1)
        hidden = backbone.hidden(backbone.embed(tokens), positions, sees, cache)
        positions = positions + 1


def decode_rows(backbone: Backbone, requests: Sequence[Request]) -> list[tuple[int, Written]]:
    """Each request's prompt length and written tokens, by transformers' own `generate`."""
    prompter = backbone.prompter
    inputs = prompter.rows(requests)
    lengths = inputs["attention_mask"].sum(dim=1).tolist()
    caps = [prompter.room(*asked) for asked in zip(lengths, requests, strict=True)]
    inputs = inputs.to(backbone.device, dtype=backbone.network.dtype)
    steps: list[Tensor] = []

    def watch(_: Tensor, logits: Tensor) -> Tensor:
        steps.append(_greedy(logits)[1])
        return logits

    output = backbone.plain(bool(requests[0].pictures)).generate(
        **inputs, max_new_tokens=max(caps), logits_processor=LogitsProcessorList([watch])
    )
    rows, written = output[:, inputs["input_ids"].shape[1] :].tolist(), [Written() for _ in caps]
    for reply, cap, row, scores in zip(
        written, caps, rows, torch.stack(steps, dim=1).tolist(), strict=True
    ):
        for token, score in zip(row[:cap], scores, strict=False):
            reply.add(token, score)
            if token in prompter.end_ids:
                break
    return list(zip(lengths, written, strict=True))


def _greedy(logits: Tensor) -> tuple[Tensor, Tensor]:
    """Each row's likeliest token, and its log probability."""
    best, tokens = logits.max(dim=-1)
    return tokens, best - logits.logsumexp(dim=-1)


def _forget_unseen(cache: Any, sees: Tensor) -> Tensor:
    """Drop what only finished members saw, once that is enough of the cache to pay for a copy."""
    needed = sees.any(dim=0).nonzero().flatten()
    if len(needed) > 0.75 * sees.shape[1]:
        return sees
    for layer in cache.layers:
        layer.keys, layer.values = layer.keys[:, :, needed], layer.values[:, :, needed]
    return sees[:, needed]
