"""Block-sparse attention over a pack, whose tokens each see only a small part of it.

The queries are cut into blocks, and each block is given only the keys that some query of it sees:
the shared prefix and a few questions. All the blocks are one batch of PyTorch's own attention, so
this needs no compiler and no kernel of its own, and its cost grows in step with the pack's length.
"""

import math
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import embedding, pad, scaled_dot_product_attention
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward

NAME = "diagrade_sdpa"

# Copying a key for a block takes about as long as attending to it from so many queries.
_COPY_COST = 8
_GPU_COPY_COST = 128
_WORTHWHILE = 0.75  # of the cost of one block with all the keys
_ALIGNMENT = 16  # A GPU's kernel needs a mask's rows to start at multiples of this.
_LARGEST_MASK = 2**28  # entries. One this large is mostly prefix, which no block can leave out.


@dataclass(frozen=True)
class Blocks:
    """How one mask is cut. Every layer that has the mask uses them."""

    keys: Tensor | None
    """Block by place: the numbers of its keys, in order. None is one block with all of them."""
    mask: Tensor
    """For each block, a row for each query and head of a group, and a column for each key."""

    @classmethod
    def of(cls, mask: Tensor, group: int) -> "Blocks | None":
        """From an additive mask of queries by keys. `group` heads share each key-value head."""
        seen = _cheapest((mask != -math.inf).view(torch.uint8))
        count, width = (1, mask.shape[1]) if seen is None else (len(seen), _width(seen))
        if len(mask) * group * width > _LARGEST_MASK:
            return None
        mask, keys = _in_blocks(mask, count), None
        if seen is not None:
            # Keys that a block doesn't see fill it up to the width, and its mask hides them.
            keys = seen.argsort(dim=1, descending=True, stable=True)[:, :width].contiguous()
            mask = mask.gather(2, keys[:, None].expand(-1, mask.shape[1], -1))
        # Or else each layer would cast or align it, and keep its copy for the backward pass.
        if torch.is_autocast_enabled(mask.device.type):
            mask = mask.to(torch.get_autocast_dtype(mask.device.type))
        aligned = pad(mask, (0, -width % _ALIGNMENT)).repeat_interleave(group, dim=1)
        return cls(keys, aligned[:, None, :, :width])

    def attend(self, query: Tensor, key: Tensor, value: Tensor, **options: Any) -> Tensor:
        """Each is token by head by feature.

        The heads of a group go in as further queries of their one key-value head, which spares
        a copy of the keys and values for each of them.
        """
        (length, heads, _), groups = query.shape, key.shape[1]
        queries = _in_blocks(query, len(self.mask)).unflatten(2, (groups, -1)).transpose(1, 2)
        output = scaled_dot_product_attention(
            queries.flatten(2, 3), self._taken(key), self._taken(value), self.mask, **options
        )
        by_token: Tensor = output.unflatten(2, queries.shape[2:4]).transpose(1, 2)
        return by_token.reshape(-1, heads, value.shape[2])[:length]

    def _taken(self, states: Tensor) -> Tensor:
        if self.keys is None:
            return states[None].transpose(1, 2)
        # Unlike indexing, this adds up a shared key's gradients in a fixed order.
        taken = embedding(self.keys, states.flatten(1))
        return taken.view(*self.keys.shape, *states.shape[1:]).transpose(1, 2)


def sparse(mask: Tensor) -> Tensor:
    """Mark a pack's mask. Any other one, or a model's own change of this one, gets plain `sdpa`."""
    vars(mask)["blocks"] = {}
    return mask


def use_sparse_attention(decoder: Any, wanted: bool) -> None:
    old, new = ("sdpa", NAME) if wanted else (NAME, "sdpa")
    if decoder.config._attn_implementation == old:
        decoder.set_attn_implementation(new)


def _attention(
    module: Any, query: Tensor, key: Tensor, value: Tensor, attention_mask: Any, **options: Any
) -> tuple[Tensor, None]:
    made, group = getattr(attention_mask, "blocks", None), query.shape[1] // key.shape[1]
    if made is not None and all(options.get(name) is None for name in ("softcap", "position_bias")):
        if group not in made:
            made[group] = Blocks.of(attention_mask[0, 0], group)
        if blocks := made[group]:
            states = (each[0].transpose(0, 1) for each in (query, key, value))
            scale, dropout = options.get("scaling"), options.get("dropout", 0.0)
            return blocks.attend(*states, scale=scale, dropout_p=dropout)[None], None
    return sdpa_attention_forward(module, query, key, value, attention_mask, **options)


def _cheapest(visible: Tensor) -> Tensor | None:
    """Which keys each block sees, for the best number of blocks. None if blocks don't pay."""
    (length, keys), best = visible.shape, None
    copy_cost = _COPY_COST if visible.device.type == "cpu" else _GPU_COPY_COST
    least, count = _WORTHWHILE * length * keys, 1
    while count * copy_cost < 2 * length and count <= length:
        seen = _in_blocks(visible, count).amax(dim=1)
        cost = count * _width(seen) * (math.ceil(length / count) + copy_cost)
        if cost < least:
            least, best = cost, seen
        elif best is not None:
            break
        count *= 2
    return best


def _width(seen: Tensor) -> int:
    return int(seen.sum(dim=1).max())


def _in_blocks(rows: Tensor, count: int) -> Tensor:
    """The last row fills up the last blocks, since a query that saw nothing would give NaN."""
    if missing := -len(rows) % count:
        rows = torch.cat([rows, rows[-1:].expand(missing, *rows.shape[1:])])
    return torch.unflatten(rows, 0, (count, -1))


AttentionInterface.register(NAME, _attention)
AttentionMaskInterface.register(NAME, AttentionMaskInterface()["sdpa"])
