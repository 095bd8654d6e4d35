"""A LoRA layer as one step of autograd, which adds its update in place in both directions.

PEFT's layer goes over its whole output four more times. Beside 16-bit weights, it also keeps a
float32 copy of each layer's input for the backward pass.
"""

from typing import Any

import torch
from peft.tuners import lora
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

from diagrade.models.local.cpu import SlabLinear


class FusedLora(lora.Linear):
    """Anything but one plain adapter on a frozen layer goes to PEFT's own code."""

    def forward(self, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        layers = None if args or kwargs else self._fusable(x)
        if layers is None:
            return super().forward(x, *args, **kwargs)
        base, down, up, scale = layers
        rows = x.reshape(-1, x.shape[-1])
        output: Tensor = _Adapted.apply(rows, down.weight, up.weight, base, scale)
        return output.view(*x.shape[:-1], output.shape[-1])

    def _fusable(self, x: Tensor) -> tuple[Any, Any, Any, float] | None:
        names = self.active_adapters
        if len(names) != 1 or names[0] not in self.lora_A or self.merged or self.disable_adapters:
            return None
        name = names[0]
        base, down, up = self.base_layer, self.lora_A[name], self.lora_B[name]
        dropout = self.lora_dropout[name]
        if (
            not all(map(_is_bare, (base, down, up)))
            or name in self.lora_variant  # Such as DoRA.
            or up.bias is not None
            or any(each is not None and each.requires_grad for each in (base.weight, base.bias))
            or (dropout.training and not isinstance(dropout, nn.Identity))
            or torch.is_autocast_enabled(x.device.type)
        ):
            return None
        return base, down, up, self.scaling[name]


def _is_bare(layer: nn.Module) -> bool:
    """Hooks, such as those by which ZeRO-3 gathers a weight, need the layer to be called."""
    hooks = (layer._forward_pre_hooks, layer._forward_hooks, layer._backward_hooks)
    return type(layer) in (nn.Linear, SlabLinear) and not any(hooks)


class _Adapted(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, down: Tensor, up: Tensor, base: Any, scale: float) -> Tensor:
        low = (x.to(down.dtype) @ down.T).mul_(scale)
        ctx.save_for_backward(x, down, up, base.weight, low)
        ctx.scale = scale
        return _add_product(base(x).detach(), low, up.T)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, on_output: Tensor) -> tuple[Tensor | None, ...]:
        x, down, up, weight, low = ctx.saved_tensors
        exact = on_output.to(up.dtype)
        on_low = (exact @ up).mul_(ctx.scale)
        on_x = _add_product(on_output @ weight, on_low, down) if ctx.needs_input_grad[0] else None
        return on_x, on_low.T @ x.to(down.dtype), (low.T @ exact).T, None, None


def _add_product(total: Tensor, left: Tensor, right: Tensor) -> Tensor:
    return total.addmm_(left, right) if total.dtype == left.dtype else total.add_(left @ right)
