"""Thinning ink to lines one pixel wide, and following those lines."""

import numpy as np

from diagrade.images.raster import Image, Mask, Points

_AROUND = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
"""A pixel's neighbours, clockwise from the north."""
Pixel = tuple[int, int]


def _removable(second_pass: bool) -> Mask:
    """Guo and Hall's rule (1989) for each of the 256 neighbourhoods."""
    n, ne, e, se, s, sw, w, nw = ((np.arange(256) >> bit) & 1 for bit in range(8))
    pieces = (~n & (ne | e)) + (~e & (se | s)) + (~s & (sw | w)) + (~w & (nw | n))
    bulk = np.minimum(
        (nw | n) + (ne | e) + (se | s) + (sw | w), (n | ne) + (e | se) + (s | sw) + (w | nw)
    )
    sheltered = (n | ne | ~se) & e if second_pass else (s | sw | ~nw) & w
    return np.asarray((pieces == 1) & (bulk >= 2) & (bulk <= 3) & (sheltered == 0))


_PASSES = (_removable(False), _removable(True))


def thinned(ink: Mask) -> Mask:
    padded = np.pad(ink, 1)
    cells = padded.ravel()
    offsets = np.array([y * padded.shape[1] + x for x, y in _AROUND])
    alive: Image = np.flatnonzero(cells)  # Ink is sparse, so visit only the ink.
    before = -1
    while len(alive) != before:
        before = len(alive)
        for removable in _PASSES:
            codes = np.packbits(cells[alive[:, None] + offsets], axis=1, bitorder="little")
            doomed = removable[codes[:, 0]]
            cells[alive[doomed]] = False
            alive = alive[~doomed]
    return padded[1:-1, 1:-1]


def traced(skeleton: Mask) -> list[Points]:
    """Every run of pixels from one end or fork to the next. Runs share their forks' pixels."""
    ys, xs = np.nonzero(skeleton)
    pixels = list(zip(xs.tolist(), ys.tolist(), strict=True))
    present = set(pixels)
    links = {pixel: _neighbours(pixel, present) for pixel in pixels}
    walked: set[tuple[Pixel, Pixel]] = set()
    runs = []
    for start in (pixel for pixel in pixels if len(links[pixel]) != 2):
        for step in links[start]:
            if (start, step) in walked:
                continue
            run = [start, step]
            while len(onward := links[run[-1]]) == 2:
                run.append(onward[onward[0] == run[-2]])
            walked.add((run[-1], run[-2]))
            runs.append(np.array(run))
    return runs


def _neighbours(pixel: Pixel, present: set[Pixel]) -> list[Pixel]:
    """A diagonal neighbour counts only if no square step leads to it, or a corner would fork."""
    x, y = pixel
    return [
        (x + dx, y + dy)
        for dx, dy in _AROUND
        if (x + dx, y + dy) in present
        and not (dx and dy and ((x + dx, y) in present or (x, y + dy) in present))
    ]
