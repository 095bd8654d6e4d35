"""Greedy decoding: of a pack with one shared key-value cache, or of plain rows."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache

from diagrade.errors import require
from diagrade.models.local.backbone import Backbone, Features
from diagrade.models.local.packing import Pack
from diagrade.models.protocol import Request

# A prompt is read in slices, each attending only to what precedes it. That halves the attention.
_SLICE = 512


def decode_pack(
    backbone: Backbone, pack: Pack, features: Features, caps: Sequence[int]
) -> list[list[int]]:
    """The tokens written for each member. Each step adds one token for each unfinished member."""
    device, cache = backbone.device, DynamicCache()
    layout, embedded = pack.layout(device), backbone.embed(pack.tokens, features)
    states = []
    for start in range(0, len(embedded), _SLICE):
        stop = min(start + _SLICE, len(embedded))
        positions, visible = layout.positions[start:stop], layout.visible(start, stop)
        states.append(backbone.hidden(embedded[start:stop], positions, visible, cache))
    hidden = torch.cat(states)[[path[-1] for path in pack.paths]]

    written: list[list[int]] = [[] for _ in pack.paths]
    live, sees = list(range(len(pack.paths))), layout.sees
    while True:
        for member, token in zip(live, _greedy(backbone.logits(hidden)), strict=True):
            written[member].append(token)
        going = [
            row
            for row, member in enumerate(live)
            if written[member][-1] not in backbone.prompter.end_ids
            and len(written[member]) < caps[member]
        ]
        if not going:
            return written
        if len(going) < len(live):
            live, sees = [live[row] for row in going], _forget_unseen(cache, sees[going])
        sees = torch.cat([sees, torch.eye(len(live), dtype=torch.bool, device=device)], dim=1)
        embedded = backbone.embed([written[member][-1] for member in live], features)
        hidden = backbone.hidden(embedded, sees.sum(dim=1) - 1, sees, cache)


def decode_rows(backbone: Backbone, requests: Sequence[Request]) -> list[tuple[int, list[int]]]:
    """Each request's prompt length and written tokens, by transformers' own `generate`."""
    prompter = backbone.prompter
    inputs = prompter.inputs([prompter.text(r) for r in requests], [r.pictures for r in requests])
    lengths = inputs["attention_mask"].sum(dim=1).tolist()
    caps = [prompter.room(*asked) for asked in zip(lengths, requests, strict=True)]
    inputs = inputs.to(backbone.device, dtype=backbone.network.dtype)
    output = backbone.network.generate(**inputs, max_new_tokens=max(caps))
    written = []
    for row, cap in zip(output[:, inputs["input_ids"].shape[1] :].tolist(), caps, strict=True):
        ends = [at + 1 for at, token in enumerate(row) if token in prompter.end_ids]
        written.append(row[: min([cap, *ends])])
    return list(zip(lengths, written, strict=True))


def _greedy(logits: Tensor) -> list[int]:
    best, tokens = logits.max(dim=-1)
    require(
        bool(best.isfinite().all()),
        "The model's output overflowed, so its replies would be noise. Use --local.dtype bfloat16 "
        "or float32, and check that the adapter's training didn't diverge.",
    )
    return tokens.tolist()


def _forget_unseen(cache: Any, sees: Tensor) -> Tensor:
    """Drop what only finished members saw, once that is enough of the cache to pay for a copy."""
    needed = sees.any(dim=0).nonzero().flatten()
    if len(needed) > 0.75 * sees.shape[1]:
        return sees
    for layer in cache.layers:
        layer.keys, layer.values = layer.keys[:, :, needed], layer.values[:, :, needed]
    return sees[:, needed]
