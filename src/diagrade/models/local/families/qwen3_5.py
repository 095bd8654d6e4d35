"""Qwen3.5, in which three layers of four are recurrent (Gated DeltaNet).

It takes pictures as Qwen2.5-VL does. Its thinking mode needs no code here, since `ChatFormat` finds
the template's switch.
"""

from functools import partial
from inspect import getmodule
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import conv1d, silu, softplus

from diagrade.models.local.families.qwen2_5_vl import Qwen25VL
from diagrade.models.local.packing import Step
from diagrade.models.local.recurrence import Recurrence, State


class Qwen35(Qwen25VL):
    layer_types = frozenset({"full_attention", "linear_attention"})

    def decoder_inputs(self, network: Any, step: Step) -> dict[str, Any]:
        # Each time, since transformers resets these layers' `forward` when the mode changes.
        for block in network.get_decoder().layers:
            layer = getattr(block, "linear_attn", None)
            if layer and getattr(layer.forward, "func", None) is not _forward:
                layer.forward = partial(_forward, layer, layer.forward)
        # As a mask, it reaches a layer again when gradient checkpointing repeats the call.
        inputs = super().decoder_inputs(network, step)
        masks = {"full_attention": inputs["attention_mask"], "linear_attention": Recurrence(step)}
        return inputs | {"attention_mask": masks}


def _forward(layer: Any, own: Any, hidden_states: Tensor, *others: Any, **named: Any) -> Any:
    """A Gated DeltaNet layer over a pack. Any other call goes to its `own` code."""
    recurrence = named.get("attention_mask")
    if not isinstance(recurrence, Recurrence):
        return own(hidden_states, *others, **named)
    projections = (layer.in_proj_qkv, layer.in_proj_b, layer.in_proj_a)
    inputs = torch.cat([projection(hidden_states)[0] for projection in projections], dim=-1)
    empty = (
        inputs.new_zeros(layer.conv_kernel_size - 1, layer.conv_dim),
        inputs.new_zeros(layer.num_v_heads, layer.head_k_dim, layer.head_v_dim).float(),
    )
    outputs = recurrence.scan(layer.layer_idx, inputs, empty, partial(_advance, layer))
    gates = layer.in_proj_z(hidden_states).reshape(-1, layer.head_v_dim)
    gated = layer.norm(outputs.reshape(gates.shape), gates)
    return layer.out_proj(gated.reshape(*hidden_states.shape[:2], -1))


def _advance(layer: Any, inputs: Tensor, lengths: Tensor, state: State) -> tuple[Tensor, State]:
    """A state is the convolution's last inputs, and the delta rule's matrix for each head."""
    (recent, matrices), heads, device = state, layer.num_v_heads, inputs.device
    mixed, writing, forgetting = inputs.split([layer.conv_dim, heads, heads], dim=-1)
    window = torch.cat([recent, mixed], dim=1)
    latest = lengths[:, None] + torch.arange(recent.shape[1], device=device)
    recent = window.take_along_dim(latest[..., None], dim=1)
    weight = layer.conv1d.weight
    mixed = silu(conv1d(window.mT.to(weight.dtype), weight, groups=layer.conv_dim)).mT.to(window)
    *addresses, values = mixed.split([layer.key_dim, layer.key_dim, layer.value_dim], dim=-1)
    queries, keys = (
        each.unflatten(-1, (layer.num_k_heads, -1)).repeat_interleave(heads // layer.num_k_heads, 2)
        for each in addresses
    )
    # Padding neither forgets nor writes.
    is_real = (torch.arange(inputs.shape[1], device=device) < lengths[:, None])[..., None]
    decay = -layer.A_log.float().exp() * softplus(forgetting.float() + layer.dt_bias)
    # Both are flash-linear-attention's if that is installed, where the first has no backward pass.
    kernels: Any = getmodule(type(layer))
    is_decoding = inputs.shape[1] == 1 and not torch.is_grad_enabled()
    rule = (
        kernels.torch_recurrent_gated_delta_rule
        if is_decoding
        else kernels.torch_chunk_gated_delta_rule
    )
    outputs, matrices = rule(
        queries,
        keys,
        values.unflatten(-1, (heads, -1)),
        g=decay * is_real,
        beta=writing.sigmoid() * is_real,
        initial_state=matrices,
        output_final_state=True,
        use_qk_l2norm_in_kernel=True,
    )
    return outputs, (recent, matrices)
