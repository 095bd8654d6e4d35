"""Training on a CPU, a few questions at a time, with the prefix still computed once.

A CPU's attention pays for every masked pair of tokens, and fresh memory is slow to get. So each
part of an image's questions goes backward as soon as it has gone forward, and the prefix goes
backward last, with the gradients that all the parts left on its keys and values.
"""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache

from diagrade.models.local.backbone import Backbone
from diagrade.models.local.packing import Pack, Token, by_pictures, pack
from diagrade.models.local.vision import Features

_PART = 192  # tokens, which is about where matrix products reach their full speed

PartLoss = Callable[[Pack, Sequence[int], int, Any], Tensor]
"""The loss of a pack of these sequences, whose first so many tokens are already in this cache."""


def streams(backbone: Backbone) -> bool:
    """Ranks, mixed precision and checkpointing each need the backward pass to be their own."""
    return (
        backbone.device.type == "cpu"
        and torch.is_grad_enabled()
        and backbone.spec.dtype == "float32"
        and not torch.is_autocast_enabled("cpu")
        and not backbone.spec.settings.gradient_checkpointing
        and not (torch.distributed.is_available() and torch.distributed.is_initialized())
        and hasattr(backbone.network, "peft_config")
    )


def streamed_loss(
    backbone: Backbone,
    sequences: Sequence[Sequence[Token]],
    unlabelled: int,
    features: Features,
    loss_of: PartLoss,
) -> Tensor:
    """The summed loss. No sequence has a label within its first `unlabelled` tokens."""
    weights = [weight for weight in backbone.network.parameters() if weight.requires_grad]
    total, sums = torch.zeros(()), [torch.zeros_like(weight) for weight in weights]
    for group in by_pictures(sequences):
        # Questions that begin alike then fall into the same part, and share that beginning.
        group.sort(key=lambda at: [token for token in sequences[at] if isinstance(token, int)])
        own = [sequences[at] for at in group]
        parts = list(pack(own, min(_PART, backbone.spec.settings.pack_tokens)))
        shared = min(unlabelled, _common_length(own)) if len(parts) > 1 else 0
        states = _prefix_states(backbone, parts[0], shared, features) if shared else []
        leaves = [state.detach().requires_grad_() for state in states]
        left = [torch.zeros_like(leaf) for leaf in leaves]
        for part in parts:
            cache = DynamicCache(list(zip(leaves[::2], leaves[1::2], strict=True)))
            loss = loss_of(part, [group[at] for at in part.members], shared, cache)
            _add(sums + left, torch.autograd.grad(loss, weights + leaves))
            total += loss.detach()
        if states:
            _add(sums, torch.autograd.grad(states, weights, left, materialize_grads=True))
    # This term is zero, and hands the gradients to whoever calls `backward` on the loss.
    linear = torch.stack([(w * gradient).sum() for w, gradient in zip(weights, sums, strict=True)])
    return total + (linear - linear.detach()).sum()


def _prefix_states(backbone: Backbone, part: Pack, length: int, features: Features) -> list[Tensor]:
    """Each layer's keys and values for the first tokens of a pack."""
    cache: Any = DynamicCache()
    embedded, layout = backbone.lay_out(part, features)
    positions, visible = layout.positions[..., :length], layout.visible(0, length)
    backbone.hidden(embedded[:length], positions, visible, cache)
    return [state for layer in cache.layers for state in (layer.keys, layer.values)]


def _common_length(sequences: Sequence[Sequence[Token]]) -> int:
    columns = zip(*sequences, strict=False)
    return len([*takewhile(lambda column: len(set(column)) == 1, columns)])


def _add(sums: Sequence[Tensor], terms: Sequence[Tensor]) -> None:
    for kept, term in zip(sums, terms, strict=True):
        kept += term
