"""Greedy decoding: of a pack with one shared key-value cache, or of plain rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache, LogitsProcessorList

from diagrade.errors import require
from diagrade.models.local.backbone import Backbone, Features
from diagrade.models.local.packing import Pack
from diagrade.models.protocol import Request

# A prompt is read in slices, each attending only to what precedes it. That halves the attention.
_SLICE = 512


@dataclass
class Written:
    tokens: list[int] = field(default_factory=list)
    log_probability: float = 0.0

    @property
    def probability(self) -> float:
        return math.exp(self.log_probability)


def decode_pack(
    backbone: Backbone, pack: Pack, features: Features, caps: Sequence[int]
) -> list[Written]:
    """The tokens written for each member. Each step adds one token for each unfinished member."""
    device, cache = backbone.device, DynamicCache()
    layout, embedded = pack.layout(device), backbone.embed(pack.tokens, features)
    states = []
    for start in range(0, len(embedded), _SLICE):
        stop = min(start + _SLICE, len(embedded))
        positions, visible = layout.positions[start:stop], layout.visible(start, stop)
        states.append(backbone.hidden(embedded[start:stop], positions, visible, cache))
    hidden = torch.cat(states)[[path[-1] for path in pack.paths]]

    written = [Written() for _ in pack.paths]
    live, sees = list(range(len(pack.paths))), layout.sees
    while True:
        for member, token, score in zip(live, *_greedy(backbone.logits(hidden)), strict=True):
            written[member].tokens.append(token)
            written[member].log_probability += score
        going = [
            row
            for row, member in enumerate(live)
            if written[member].tokens[-1] not in backbone.prompter.end_ids
            and len(written[member].tokens) < caps[member]
        ]
        if not going:
            return written
        if len(going) < len(live):
            live, sees = [live[row] for row in going], _forget_unseen(cache, sees[going])
        sees = torch.cat([sees, torch.eye(len(live), dtype=torch.bool, device=device)], dim=1)
        embedded = backbone.embed([written[member].tokens[-1] for member in live], features)
        hidden = backbone.hidden(embedded, sees.sum(dim=1) - 1, sees, cache)


def decode_rows(backbone: Backbone, requests: Sequence[Request]) -> list[tuple[int, Written]]:
    """Each request's prompt length and written tokens, by transformers' own `generate`."""
    prompter = backbone.prompter
    inputs = prompter.inputs([prompter.text(r) for r in requests], [r.pictures for r in requests])
    lengths = inputs["attention_mask"].sum(dim=1).tolist()
    caps = [prompter.room(*asked) for asked in zip(lengths, requests, strict=True)]
    inputs = inputs.to(backbone.device, dtype=backbone.network.dtype)
    scores: list[list[float]] = []

    def watch(_: Tensor, logits: Tensor) -> Tensor:
        scores.append(_greedy(logits)[1])
        return logits

    output = backbone.network.generate(
        **inputs, max_new_tokens=max(caps), logits_processor=LogitsProcessorList([watch])
    )
    rows, written = output[:, inputs["input_ids"].shape[1] :].tolist(), []
    for row, cap, row_scores in zip(rows, caps, zip(*scores, strict=True), strict=True):
        ends = [at + 1 for at, token in enumerate(row) if token in prompter.end_ids]
        length = min([cap, *ends])
        written.append(Written(row[:length], sum(row_scores[:length])))
    return list(zip(lengths, written, strict=True))


def _greedy(logits: Tensor) -> tuple[list[int], list[float]]:
    """Each row's likeliest token, and its log probability."""
    best, tokens = logits.max(dim=-1)
    require(
        bool(best.isfinite().all()),
        "The model's output overflowed, so its replies would be noise. Use --local.dtype bfloat16 "
        "or float32, and check that the adapter's training didn't diverge.",
    )
    return tokens.tolist(), (best - logits.logsumexp(dim=-1)).tolist()


def _forget_unseen(cache: Any, sees: Tensor) -> Tensor:
    """Drop what only finished members saw, once that is enough of the cache to pay for a copy."""
    needed = sees.any(dim=0).nonzero().flatten()
    if len(needed) > 0.75 * sees.shape[1]:
        return sees
    for layer in cache.layers:
        layer.keys, layer.values = layer.keys[:, :, needed], layer.values[:, :, needed]
    return sees[:, needed]
