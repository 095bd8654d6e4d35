"""A picture's perturbed views. Each depends on the seed, the pixels and its index alone."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from diagrade.images.perturb import INTENSITIES, KINDS, perturb
from diagrade.images.picture import Picture
from diagrade.seeds import derive_seed, seeded

_THREADS = 4  # NumPy, OpenCV and hashing all work outside Python's lock.


def view_kind(index: int) -> str:
    return KINDS[index % len(KINDS)]


def view_cell(picture: Picture, index: int, seed: int) -> tuple[str, str]:
    """The kind and intensity of view `index`, counting from 1.

    The kinds take turns, as in the paper's equation 1. Each kind goes through the intensities in
    an order drawn for this picture, so 10 views have two of each kind's three and 15 have all.
    """
    if index < 1:
        raise ValueError(f"Views count from 1, so there is no view {index}.")
    kind = view_kind(index)
    order = seeded("intensities", seed, picture.digest, kind).sample(INTENSITIES, len(INTENSITIES))
    turn = (index - 1) // len(KINDS)
    return kind, order[turn % len(order)]


def make_view(picture: Picture, index: int, seed: int) -> Picture:
    """View `index` of a picture whose long side has been capped already."""
    kind, intensity = view_cell(picture, index, seed)
    rng = np.random.default_rng(derive_seed("view", seed, picture.digest, index))
    return Picture.of(perturb(picture.pixels, kind, intensity, rng), picture.origin)


def make_views(picture: Picture, count: int, seed: int) -> list[Picture]:
    """Views 1 to `count`, made side by side."""
    with ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(lambda index: make_view(picture, index, seed), range(1, count + 1)))
