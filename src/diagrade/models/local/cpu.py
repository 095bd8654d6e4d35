"""What the fast paths do otherwise on a CPU: the same weights and results, by a quicker route."""

import ctypes
import math
import platform

import torch
from torch import Tensor, nn
from transformers.activations import GELUTanh

_FEW_ROWS = 64
_SLAB = 16  # of a weight's rows
_GELU_SLOPE = 2 * math.sqrt(2 / math.pi)


class SlabLinear(nn.Linear):
    """For a decoding step's few rows, a CPU's BLAS takes longer to pack a weight than to use it.

    It is much quicker with slabs of the weight that fit its cache. That gains as much as
    prepacking the weights, which would need a second copy of them.
    """

    def forward(self, input: Tensor) -> Tensor:
        height, width, bias = self.out_features, self.in_features, self.bias
        if input.numel() > _FEW_ROWS * width or height % _SLAB or not _is_cpu_inference(input):
            return super().forward(input)
        rows = input.reshape(1, -1, width).expand(height // _SLAB, -1, -1)
        parts = torch.bmm(rows, self.weight.view(-1, _SLAB, width).mT)
        output = parts.transpose(0, 1).reshape(*input.shape[:-1], height)
        return output if bias is None else output + bias


class SigmoidGELU(GELUTanh):
    """The same function by a sigmoid, which a CPU computes over twice as fast as a tanh."""

    def forward(self, input: Tensor) -> Tensor:
        if not _is_cpu_inference(input):
            return super().forward(input)
        slope = torch.addcmul(torch.tensor(_GELU_SLOPE), input, input, value=0.044715 * _GELU_SLOPE)
        return slope.mul_(input).sigmoid_().mul_(input)


class PatchEmbedding(nn.Conv2d):
    """Channels last, or the tokens would stay transposed in memory through the whole tower."""

    def forward(self, input: Tensor) -> Tensor:
        if _is_cpu_inference(input) and input.ndim == 4:
            input = input.contiguous(memory_format=torch.channels_last)
        return super().forward(input)


def _is_cpu_inference(input: Tensor) -> bool:
    exact = input.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    return input.is_cpu and exact and not torch.is_grad_enabled()


def keep_freed_memory() -> None:
    """glibc returns a large tensor's memory at once, and the next one then faults on every page.

    This has it keep some for reuse, as PyTorch does on a GPU.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt, trim_threshold, mmap_threshold = ctypes.CDLL(None).mallopt, -1, -3
        mallopt(trim_threshold, 2**30)
        mallopt(mmap_threshold, 2**25)  # The most that it takes.
