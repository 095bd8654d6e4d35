"""Whether a line ends in an arrowhead, by a small network that `benchmarks/arrowheads.py` trains.

It sees the page itself. In a mask of the lines' ink, a small head is lost in its node's outline.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import expit

from diagrade.images.raster import Image, Points

WEIGHTS = Path(__file__).with_name("heads.npz")
SIDE = 32
PIXELS_PER_UNIT = 11
END = (16, 10)
"""Where a patch shows the line's end. The line runs down from there."""


def head_chances(
    grey: Image, ends: Sequence[Points] | Points, headings: Sequence[Points], unit: float
) -> list[float]:
    """For each end of a line, which sets off along its heading, the chance of a head there."""
    if not len(ends):
        return []
    patches = normalised(
        np.array([_patch(grey, end, way, unit) for end, way in zip(ends, headings, strict=True)])
    )
    return list(map(float, expit((_logits(patches) + _logits(patches[..., ::-1])) / 2)))


def normalised(patches: Image) -> Image:
    levels = patches.astype(np.float32)
    levels -= levels.mean(axis=(1, 2), keepdims=True)
    return np.asarray(levels / (levels.std(axis=(1, 2), keepdims=True) + 8))


def _patch(grey: Image, end: Points, way: Points, unit: float) -> Image:
    """Cut at twice the size and then halved, so that no thin line falls between samples."""
    turn = np.array([(way[1], way[0]), (-way[0], way[1])]) * unit / PIXELS_PER_UNIT / 2
    to_page = np.column_stack([turn, end - turn @ (2 * np.array(END) - 0.5)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    large = cv2.warpAffine(grey, to_page, (2 * SIDE, 2 * SIDE), None, flags, cv2.BORDER_REPLICATE)
    return cv2.resize(large, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def _logits(patches: Image) -> Image:
    """Convolutions with a stride of 2, padded if their kernel is odd, and a ReLU between them."""
    planes = patches[..., None]
    for at, (kernel, bias) in enumerate(_layers()):
        size = kernel.shape[-1]
        pad = (size % 2 * (size // 2),) * 2
        planes = np.pad(np.maximum(planes, 0) if at else planes, ((0, 0), pad, pad, (0, 0)))
        windows = sliding_window_view(planes, (size, size), axis=(1, 2))[:, ::2, ::2]
        planes = np.tensordot(windows, kernel, axes=((3, 4, 5), (1, 2, 3))) + bias
    return planes.ravel()


@cache
def _layers() -> list[tuple[Image, Image]]:
    with np.load(WEIGHTS) as file:
        arrays = [file[name].astype(np.float32) for name in file.files]
    return list(zip(arrays[::2], arrays[1::2], strict=True))
