"""Perturbations at three intensities, and a picture's perturbed views.

A view depends only on the seed, the pixels, the kinds that take turns, and its index.
"""

import io
import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from statistics import NormalDist

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image

from diagrade.images.picture import Picture, Pixels
from diagrade.images.raster import rim_colour
from diagrade.seeds import derive_seed, seeded

KINDS = ("gaussian_noise", "salt_and_pepper", "motion_blur", "occlusion", "rotation")
"""SciDiagram-Robust's five, which every benchmark uses unless others are asked for."""
ALL_KINDS = (*KINDS, "jpeg", "shadow", "perspective")
INTENSITIES = ("low", "medium", "high")
OCCLUDER_GREY = 128

_SHORTEST_BLUR = 3
_INK_CONTRAST = 32
_JPEG_BLOCK = 16
_PENUMBRA = 0.03  # of the long side
_QUANTILES = 1 << 16
_BAND = 16  # rows, whose working arrays stay in the processor's cache
_THREADS = 4  # NumPy, OpenCV and hashing all work outside Python's lock.


def perturb(pixels: Pixels, kind: str, intensity: str, rng: Generator) -> Pixels:
    """A damaged copy. All chance comes from `rng`: OpenCV's own generator is shared state."""
    damage, strengths = _DAMAGE[kind]
    return damage(pixels, strengths[INTENSITIES.index(intensity)], rng)


def gaussian_noise(pixels: Pixels, sigma: float, rng: Generator) -> Pixels:
    """Add noise to each channel, with `sigma` on a scale where white is 1, and clip."""
    # Looking up quantiles is several times faster than drawing normal numbers.
    draws = rng.integers(_QUANTILES, size=pixels.shape, dtype=np.uint16)
    quantiles, noisy = _noise_quantiles(sigma), np.empty(pixels.shape, np.uint8)
    for top in range(0, len(pixels), _BAND):
        rows = slice(top, top + _BAND)
        band = quantiles.take(draws[rows])
        band += pixels[rows]
        noisy[rows] = np.clip(band, 0, 255, out=band)
    return noisy


def salt_and_pepper(pixels: Pixels, share: float, rng: Generator) -> Pixels:
    """Turn this share of the pixels black or white, half each."""
    height, width = pixels.shape[:2]
    hit = rng.choice(height * width, size=round(share * height * width), replace=False)
    speckled = pixels.reshape(-1, 3).copy()
    whole = speckled.view("V3")[:, 0]  # One store for a pixel's three channels is much faster.
    whole[hit[0::2]] = np.void(b"\x00" * 3)
    whole[hit[1::2]] = np.void(b"\xff" * 3)
    return speckled.reshape(pixels.shape)


def motion_blur(pixels: Pixels, share: float, rng: Generator) -> Pixels:
    """Smear in a random direction, over this share of the long side."""
    length = max(_SHORTEST_BLUR, share * max(pixels.shape[:2]))
    kernel = _streak(length, angle=rng.uniform(0, math.pi))
    return np.asarray(cv2.filter2D(pixels, -1, kernel, borderType=cv2.BORDER_REPLICATE), np.uint8)


def occlusion(pixels: Pixels, share: float, rng: Generator) -> Pixels:
    """Cover this share of the area with a grey box, centred on ink so that it hides something."""
    height, width = pixels.shape[:2]
    box_height, box_width = _box(height, width, share, aspect=2 ** rng.uniform(-1, 1))
    ink = _ink(pixels)
    # Where a box centred on the pixel stays inside the picture, indexed by the box's corner.
    centres = ink[box_height // 2 :, box_width // 2 :]
    centres = centres[: height - box_height + 1, : width - box_width + 1]
    if centres.any():
        top, left = _random_true(centres, rng)
    else:
        row, column = _random_true(ink if ink.any() else ~ink, rng)
        top = min(max(row - box_height // 2, 0), height - box_height)
        left = min(max(column - box_width // 2, 0), width - box_width)
    covered = pixels.copy()
    covered[top : top + box_height, left : left + box_width] = OCCLUDER_GREY
    return covered


def rotation(pixels: Pixels, degrees: float, rng: Generator) -> Pixels:
    """Turn either way, on a canvas of the border's colour that is grown so that nothing is cut."""
    height, width = pixels.shape[:2]
    angle = degrees if rng.random() < 0.5 else -degrees
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), angle, 1.0)
    cos, sin = abs(matrix[0, 0]), abs(matrix[0, 1])
    size = math.ceil(width * cos + height * sin), math.ceil(width * sin + height * cos)
    matrix[:, 2] += (size[0] - width) / 2, (size[1] - height) / 2
    page = rim_colour(pixels).tolist()
    return np.asarray(cv2.warpAffine(pixels, matrix, size, borderValue=page), np.uint8)


def jpeg(pixels: Pixels, quality: float, rng: Generator) -> Pixels:
    """Compress at this quality. The grid of blocks is shifted, as cropping would shift it."""
    top, left = rng.integers(_JPEG_BLOCK, size=2)
    file = io.BytesIO()
    shifted = np.pad(pixels, ((top, 0), (left, 0), (0, 0)), mode="edge")
    Image.fromarray(shifted).save(file, "JPEG", quality=round(quality))
    return np.asarray(Image.open(file))[top:, left:]


def shadow(pixels: Pixels, share: float, rng: Generator) -> Pixels:
    """Take this share of the light from one side of a soft, straight edge near the middle."""
    height, width = pixels.shape[:2]
    angle, (x, y) = rng.uniform(0, math.tau), rng.uniform(0.3, 0.7, 2) * (width, height)
    ys, xs = np.ogrid[:height, :width]
    depth = (xs - x) * math.cos(angle) + (ys - y) * math.sin(angle)
    shade = (1 + np.tanh(depth / (_PENUMBRA * max(height, width)))) / 2
    return np.asarray(np.rint(pixels * (1 - share * shade)[..., None]), np.uint8)


def perspective(pixels: Pixels, share: float, rng: Generator) -> Pixels:
    """Shorten one side by this share, as in a photograph from an angle. Nothing is cut."""
    height, width = pixels.shape[:2]
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    side, part = rng.integers(4), rng.uniform(0.25, 0.75)
    ends = [side, (side + 1) % 4]
    moved = corners.copy()
    moved[ends] += np.outer((part, part - 1), share * (corners[ends[1]] - corners[ends[0]]))
    matrix, page = cv2.getPerspectiveTransform(corners, moved), rim_colour(pixels).tolist()
    warped = cv2.warpPerspective(pixels, matrix, (width, height), borderValue=page)
    return np.asarray(warped, np.uint8)


@cache
def _noise_quantiles(sigma: float) -> NDArray[np.int16]:
    normal = NormalDist(0, 255 * sigma)
    quantiles = [round(normal.inv_cdf((at + 0.5) / _QUANTILES)) for at in range(_QUANTILES)]
    return np.array(quantiles, np.int16)


def _streak(length: float, angle: float) -> NDArray[np.float32]:
    """A kernel that gives each pixel the share of a centred line that falls in it."""
    points = 64 * math.ceil(length)
    along = ((np.arange(points) + 0.5) / points - 0.5) * length
    rows = np.rint(along * math.sin(angle)).astype(int)
    columns = np.rint(along * math.cos(angle)).astype(int)
    # No empty margin: OpenCV filters several times slower once a kernel has 130 cells.
    down, across = abs(rows).max(), abs(columns).max()
    kernel = np.zeros((2 * down + 1, 2 * across + 1))
    np.add.at(kernel, (down + rows, across + columns), 1 / points)
    return kernel.astype(np.float32)


def _box(height: int, width: int, share: float, aspect: float) -> tuple[int, int]:
    """The height and width of a box with this share of the area, that fits however thin it is."""
    if height > width:
        return _box(width, height, share, aspect)[::-1]
    area = share * height * width
    box_height = min(max(round(math.sqrt(area / aspect)), 1), height)
    return box_height, min(max(round(area / box_height), 1), width)


def _ink(pixels: Pixels) -> NDArray[np.bool_]:
    """Where the picture differs from its commonest shade, on a light or a dark page."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    page = int(cv2.calcHist([grey], [0], None, [256], [0, 256]).argmax())
    return np.asarray((grey < page - _INK_CONTRAST) | (grey > page + _INK_CONTRAST))


def _random_true(mask: NDArray[np.bool_], rng: Generator) -> tuple[int, int]:
    """One true cell, each as likely. Row first: listing every cell of a huge picture is slow."""
    per_row = mask.view(np.uint8).sum(axis=1, dtype=np.uint32)
    row = int(rng.choice(len(per_row), p=per_row / per_row.sum()))
    return row, int(rng.choice(np.flatnonzero(mask[row])))


def view_kind(index: int, kinds: Sequence[str] = KINDS) -> str:
    return kinds[index % len(kinds)]


def view_cell(
    picture: Picture, index: int, seed: int, kinds: Sequence[str] = KINDS
) -> tuple[str, str]:
    """The kind and intensity of view `index`, counting from 1.

    The kinds take turns, as in the paper's equation 1. Each kind goes through the intensities in
    an order drawn for this picture, so 10 views have two of each kind's three and 15 have all.
    """
    if index < 1:
        raise ValueError(f"Views count from 1, so there is no view {index}.")
    kind = view_kind(index, kinds)
    order = seeded("intensities", seed, picture.digest, kind).sample(INTENSITIES, len(INTENSITIES))
    turn = (index - 1) // len(kinds)
    return kind, order[turn % len(order)]


def make_view(picture: Picture, index: int, seed: int, kinds: Sequence[str] = KINDS) -> Picture:
    """View `index` of a picture whose long side has been capped already."""
    kind, intensity = view_cell(picture, index, seed, kinds)
    rng = np.random.default_rng(derive_seed("view", seed, picture.digest, index))
    return Picture.of(perturb(picture.pixels, kind, intensity, rng), picture.origin)


def make_views(
    picture: Picture, count: int, seed: int, kinds: Sequence[str] = KINDS
) -> list[Picture]:
    """Views 1 to `count`, made side by side."""
    with ThreadPoolExecutor(_THREADS) as pool:
        return list(
            pool.map(partial(make_view, picture, seed=seed, kinds=kinds), range(1, count + 1))
        )


_DAMAGE: dict[str, tuple[Callable[[Pixels, float, Generator], Pixels], tuple[float, ...]]] = {
    "gaussian_noise": (gaussian_noise, (0.08, 0.12, 0.18)),
    "salt_and_pepper": (salt_and_pepper, (0.03, 0.06, 0.09)),
    "motion_blur": (motion_blur, (0.005, 0.009, 0.014)),
    "occlusion": (occlusion, (0.02, 0.05, 0.10)),
    "rotation": (rotation, (2, 5, 10)),
    "jpeg": (jpeg, (25, 15, 7)),
    "shadow": (shadow, (0.3, 0.5, 0.7)),
    "perspective": (perspective, (0.1, 0.2, 0.3)),
}
