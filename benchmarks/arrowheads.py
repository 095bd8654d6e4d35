"""Train the vision parser's arrowhead classifier on drawn line ends, and print its accuracy.

python benchmarks/arrowheads.py    # rewrites parsing/vision/heads.npz, in about four CPU minutes

Places are complex numbers in text heights. The line ends at 0 and runs down, towards 1j.
"""

import argparse
import cmath
import math
import random
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from diagrade.images.raster import Image
from diagrade.parsing.vision.heads import END, PIXELS_PER_UNIT, SIDE, WEIGHTS, normalised

FINE = 4
"""A patch is drawn this many times larger."""
ARROWHEADS = ("filled",) * 5 + ("open", "open", "notched", "hollow")
OTHER_MARKS = ("diamond", "dot", "foot", "bar")
MARK_CHANCE = 0.65
"""The target for other marks: they count as a head, but lose to an arrow at the far end."""
WORDS = ("Yes", "No", "YES", "NO", "True", "false", "Y", "N", "A", "1", "x > 4", "Valid", "review")
BATCH = 256


class Drawing:
    """One patch, in one random style."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.paper = 255 if self.odds(0.6) else rng.randint(110, 255)
        self.ink = rng.randint(0, 50) if self.odds(0.6) else rng.randint(0, self.paper - 50)
        self.line_ink = rng.randint(self.ink, self.paper - 30) if self.odds(0.15) else self.ink
        self.width = self.spread(0.04, 0.18) if self.odds(0.8) else self.spread(0.15, 0.5)
        self.head = rng.choice(ARROWHEADS)
        self.length = max(self.spread(0.3, 1.6), 2.2 * self.width)
        self.flare = max(self.length * rng.uniform(0.25, 0.7), 1.1 * self.width, 0.12)
        self.dash = self.spread(0.12, 0.6) if self.odds(0.12) else 0
        self.fill = self.paper if self.odds(0.4) else rng.randint(40, 255)
        plain = abs(self.fill - self.paper) > 25 and self.odds(0.3)
        self.outline = self.fill if plain else rng.choice([self.ink, rng.randint(0, 170)])
        self.border = self.spread(0.04, 0.28)
        self.canvas = np.full((FINE * SIDE,) * 2, self.paper, np.uint8)
        # The parser knows a line's end and heading only roughly.
        self.origin = complex(rng.gauss(0, 0.09), rng.uniform(-0.1, 0.5))
        self.turn = cmath.rect(1, rng.gauss(0, 0.3 if self.odds(0.3) else 0.06))

    def odds(self, chance: float) -> bool:
        return self.rng.random() < chance

    def spread(self, least: float, most: float) -> float:
        return least * (most / least) ** self.rng.random()

    def pixels(self, points: Sequence[complex]) -> Image:
        """In sixteenths of a pixel."""
        at = [(p - self.origin) * self.turn * PIXELS_PER_UNIT + complex(*END) for p in points]
        return np.array([(16 * FINE * p.real, 16 * FINE * p.imag) for p in at], np.int32)

    def stroke(self, points: Sequence[complex], ink: int, width: float) -> None:
        thickness = max(round(width * FINE * PIXELS_PER_UNIT) - 1, 1)
        cv2.polylines(self.canvas, [self.pixels(points)], False, [ink], thickness, cv2.LINE_8, 4)

    def solid(self, points: Sequence[complex], ink: int) -> None:
        cv2.fillPoly(self.canvas, [self.pixels(points)], [ink], cv2.LINE_8, 4)

    def words(self, at: complex, backed: bool = False) -> None:
        word, scale = self.rng.choice(WORDS), self.rng.uniform(1, 1.7)
        (width, height), _ = cv2.getTextSize(word, cv2.FONT_HERSHEY_SIMPLEX, scale, 3)
        sheet = np.zeros_like(self.canvas)
        quarters = self.rng.randrange(4)
        x, y = self.pixels([at])[0] // 16
        for _ in range(quarters):
            x, y = len(sheet) - y, x
        corner = (int(x - width // 2), int(y + height // 2))
        if backed:
            cv2.rectangle(sheet, corner, (corner[0] + width, corner[1] - height), [1], -1)
        cv2.putText(sheet, word, corner, cv2.FONT_HERSHEY_SIMPLEX, scale, [255], 3)
        sheet = np.rot90(sheet, quarters)
        self.canvas[sheet > 0] = self.paper
        self.canvas[sheet > 127] = self.rng.randint(0, 60)

    def node(self, at: complex, inward: complex) -> None:
        """A shape whose outline passes through `at`."""
        kind, rng = self.rng.random(), self.rng
        if kind < 0.6:
            left = self.spread(0.1, 9) if self.odds(0.3) else 5
            corners = [-left + 0j, 5 + 0j, 5 + 5j, -left + 5j]
        elif kind < 0.85:
            slope = self.spread(0.25, 3)
            corners = [0j, 4 + 4j * slope, -4 + 4j * slope]
        else:
            wide, high = self.spread(0.8, 4), self.spread(0.8, 3)
            angles = [step * math.pi / 12 for step in range(24)]
            corners = [complex(wide * math.sin(a), high * (1 - math.cos(a))) for a in angles]
        tilt = rng.uniform(-1.2, 1.2) if self.odds(0.25) and not 0.6 <= kind < 0.85 else 0
        corners = [at + corner * inward * -1j * cmath.rect(1, tilt) for corner in corners]
        if self.odds(0.15):
            offset = cmath.rect(rng.uniform(0.1, 0.45), rng.uniform(0, 7))
            self.solid([c + offset for c in corners], self.paper - rng.randint(20, 100))
        self.solid(corners, self.fill)
        self.stroke([*corners, corners[0]], self.outline, self.border)
        if self.odds(0.4):
            self.words(at + inward * rng.uniform(0.9, 1.6) + rng.uniform(-0.5, 0.5))

    def line(self, points: Sequence[complex], marks: tuple[str, str] = ("", "")) -> None:
        ends = list(points)
        ways = [_way(points[0], points[1]), _way(points[-1], points[-2])]
        for at, mark in zip((0, -1), marks, strict=True):
            if mark in ("filled", "notched", "hollow"):  # A thick line would blunt the tip.
                ends[at] += ways[at] * min(self.length / 2, 2 * self.width)
        for start, end in pairwise(ends):
            steps = max(round(abs(end - start) / self.dash), 1) if self.dash else 1
            for step in range(0, steps, 2):
                piece = [start + (end - start) * share / steps for share in (step, step + 1)]
                self.stroke(piece, self.line_ink, min(self.width, 0.6 * self.dash or 1))
        for at, mark in zip((0, -1), marks, strict=True):
            if mark:
                self.mark(points[at], ways[at], mark)

    def mark(self, tip: complex, way: complex, kind: str) -> None:
        back, side = way * self.length, way * 1j * self.flare
        corners = {
            "notched": [back + side, 0j, back - side, 0.7 * back],
            "diamond": [0j, 0.7 * back + side, 1.4 * back, 0.7 * back - side],
            "dot": [self.flare * way * (1 + cmath.rect(1, a * math.pi / 5)) for a in range(10)],
            "foot": [side, back, -side],
            "bar": [0.6 * back + side, 0.6 * back - side],
        }.get(kind, [back + side, 0j, back - side])
        corners = [tip + corner for corner in corners]
        if kind in ("open", "foot", "bar"):
            self.stroke(corners, self.ink, min(self.width, self.flare / 1.5))
        elif kind == "hollow" or (kind in OTHER_MARKS and self.odds(0.5)):
            self.solid(corners, self.paper)
            self.stroke([*corners, corners[0]], self.ink, min(self.width, self.flare / 2))
        else:
            self.solid(corners, self.ink)

    def block_arrow(self, tip: complex, tail: complex) -> None:
        way = _way(tip, tail)
        shaft, neck = self.spread(0.12, 0.5), min(self.spread(0.4, 1.3), 0.7 * abs(tail - tip))
        side, neck_at = way * 1j * shaft, tip + way * neck
        barb = side * self.rng.uniform(1.6, 2.4)
        half = [(neck_at, barb), (neck_at, side), (tail, side)]
        corners = [tip, *(p + s for p, s in half), *(p - s for p, s in half[::-1]), tip]
        self.solid(corners, self.rng.choice([self.paper, self.fill, self.ink]))
        self.stroke(corners, self.ink, min(self.width, 0.1))

    def degraded(self) -> Image:
        """As a picture whose text is 6 to 22 pixels high would show it."""
        side = round(SIDE * self.spread(6, 22) / PIXELS_PER_UNIT)
        small = cv2.resize(self.canvas, (side, side), interpolation=cv2.INTER_AREA)
        if self.odds(0.4):
            small = cv2.GaussianBlur(small, (0, 0), self.rng.uniform(0.3, 0.9))
        if self.odds(0.15):
            noise = np.random.default_rng(self.rng.getrandbits(32)).normal(0, 1, small.shape)
            small = np.clip(small + noise * self.spread(2, 14), 0, 255).astype(np.uint8)
        if self.odds(0.5):
            quality = [cv2.IMWRITE_JPEG_QUALITY, self.rng.randint(35, 95)]
            small = np.asarray(cv2.imdecode(cv2.imencode(".jpg", small, quality)[1], 0))
        method = cv2.INTER_AREA if side > SIDE else cv2.INTER_LINEAR
        patch = cv2.resize(small, (SIDE, SIDE), interpolation=method)
        return 255 - patch if self.odds(0.1) else patch


def _way(start: complex, end: complex) -> complex:
    return (end - start) / abs(end - start)


def example(rng: random.Random) -> tuple[Image, float]:
    """A line's end at a node or at another line, among what else lies there, and its target."""
    drawing = Drawing(rng)
    odds, side = drawing.odds, rng.choice((-1, 1))
    near = drawing.head if odds(0.42) else rng.choice(OTHER_MARKS) if odds(0.05) else ""
    gap = rng.uniform(0, 0.5) if odds(0.25) else drawing.border * rng.uniform(-0.8, 0.6)
    if short := odds(0.4):
        reach = max(drawing.spread(0.5, 2.6), (0.9 + 0.1 * rng.random()) * drawing.length)
        points = [0j, 1j * reach]
        both = near and reach > 2.4 * drawing.length and odds(0.15)
        far = drawing.head if both or (not near and odds(0.85)) else ""
        drawing.origin = complex(drawing.origin.real, min(drawing.origin.imag, reach / 2.5))
        drawing.node(1j * (reach + gap * rng.random()), 1j)
    else:
        bend = 1j * (rng.uniform(0.2, 2) + (drawing.length if near else 0))
        angle = rng.choice([0, 0, 0, math.pi / 2, rng.uniform(0, 1.2)])
        points, far = [0j, bend, bend + 5j * cmath.rect(1, side * angle)], ""
    if odds(0.78):
        drawing.node(-1j * gap, -1j)
    elif odds(0.85):  # A junction, whose other arms may have heads of their own.
        drawing.origin = complex(drawing.origin.real, rng.gauss(0, 0.15))
        for arm in rng.sample([4, -4, -4j], rng.choice((2, 2, 2, 3))):
            drawing.line([0j, arm], (drawing.head if not near and odds(0.2) else "", ""))
    if odds(0.15):  # A line that joins, leaves or crosses this one.
        joint = 1j * rng.uniform(0.2 + (drawing.length if near else 0), 2.2)
        if joint.imag < points[1].imag:
            joins = drawing.head if odds(0.4) else ""
            drawing.line(
                [joint - (0 if joins or odds(0.5) else 4 * side), joint + 4 * side], (joins, "")
            )
    if odds(0.15):  # Lines that fan out from this end, or into it.
        for way in (side, -side)[: rng.randint(1, 2)]:
            drawing.line([0j, 4j * cmath.rect(1, way * rng.uniform(0.3, 1.4))], (near, ""))
    if odds(0.15):  # A neighbour.
        start = complex(side * (drawing.flare + rng.uniform(0.35, 1.2)))
        end = start + 4j + side * rng.uniform(0, 3)
        drawing.line([start, end], (drawing.head if odds(0.6) else "", ""))
    if odds(0.07) and (near in ARROWHEADS) != bool(far or not (near or short)):
        ends = [0j, points[1] if short else 4j]
        drawing.block_arrow(*(ends if near else ends[::-1]))
    else:
        drawing.line(points, (near, far))
    if odds(0.2):
        drawing.words(complex(side * rng.uniform(0.8, 1.8), rng.uniform(0.4, 2)))
    elif odds(0.15) and not short:
        drawing.words(1j * ((drawing.length if near else 0) + rng.uniform(0.8, 1.8)), backed=True)
    return drawing.degraded(), MARK_CHANCE if near in OTHER_MARKS else float(bool(near))


def examples(count: int, seed: int) -> tuple[torch.Tensor, torch.Tensor]:
    rng = random.Random(seed)
    patches, targets = zip(*(example(rng) for _ in range(count)), strict=True)
    return torch.from_numpy(normalised(np.array(patches)))[:, None], torch.tensor(targets)


def trained(patches: torch.Tensor, targets: torch.Tensor, epochs: int) -> nn.Sequential:
    """The network of `heads.py`, with batch normalisation, which saving folds in."""
    network = nn.Sequential()
    for before, after, size in [(1, 16, 5), (16, 32, 3), (32, 40, 3), (40, 48, 4)]:
        convolution = nn.Conv2d(before, after, size, 2, size % 2 * (size // 2))
        network.extend([convolution, nn.BatchNorm2d(after), nn.ReLU()])
    network.append(nn.Conv2d(48, 1, 1)).to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    steps = epochs * math.ceil(len(targets) / BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, steps, pct_start=0.15)
    for epoch in range(epochs):
        for batch in torch.randperm(len(targets)).split(BATCH):
            seen = patches[batch].flip(-1) if epoch % 2 else patches[batch]
            logits = network(seen).flatten()
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(logits, targets[batch]).backward()
            optimiser.step()
            schedule.step()
    return network.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--examples", type=int, default=150_000)
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    torch.manual_seed(0)
    network = trained(*examples(args.examples, seed=0), args.epochs)
    layers = list(network)
    fused = [*map(nn.utils.fuse_conv_bn_eval, layers[:-1:3], layers[1::3]), layers[-1]]
    np.savez(args.out, *(p.detach().half().numpy() for layer in fused for p in layer.parameters()))
    patches, targets = examples(4000, seed=1)
    with torch.no_grad():
        right = (network(patches).flatten() > 0) == (targets > 0.5)
    print(f"{right.float().mean():.3f} of {len(right)} new line ends are right")


if __name__ == "__main__":
    main()
