"""The closed patch of even colour around each line of text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from diagrade.diagram.graph import Shape
from diagrade.images.raster import Image, Mask, Rect, as_bytes, blobs, dilated, disc
from diagrade.parsing.vision.regions import filled, polygon
from diagrade.parsing.vision.shapes import shape_of
from diagrade.parsing.vision.text import Text, joined

_THICKEST_LINE = 0.35
_DENTED = 0.96
"""A patch that fills this much of its convex hull is taken to be the hull, dented by noise."""


@dataclass(frozen=True)
class Walls:
    """What bounds a patch."""

    step: int
    """The least change of colour, in grey levels."""
    spared: float = 0
    """Text is erased, but for this many heights at each end: erasing may breach an outline."""
    margin: int = 2
    """How many pixels above and below the text are erased with it."""
    seal: float = 0
    """The radius of the gaps to close, in text heights."""


@dataclass(frozen=True, eq=False)
class Figure:
    """A patch with text in it: a node, if it passes the tests in `figures.py`."""

    rect: Rect
    interior: Mask
    """Within `rect`."""
    lines: tuple[Text, ...]
    solidity: float
    """The share of its convex hull that it fills."""

    @classmethod
    def of_text(cls, text: Text, rect: Rect) -> "Figure":
        """A box for a node that shows none."""
        return cls(rect, np.ones((rect.height, rect.width), bool), (text,), 1.0)

    @cached_property
    def text(self) -> Text:
        return joined(self.lines)

    @cached_property
    def shape(self) -> Shape:
        return shape_of(self.interior)

    def holds(self, line: Text) -> bool:
        if not self.rect.overlap(line.rect):
            return False
        x, y = line.rect.within(self.rect).centre.astype(int)
        return 0 <= x < self.rect.width and 0 <= y < self.rect.height and bool(self.interior[y, x])

    def placed_in(self, view: Rect) -> Mask:
        """The interior as a mask of the size of `view`."""
        mask = np.zeros((view.height, view.width), bool)
        mask[self.rect.within(view).window] = self.interior[view.within(self.rect).window]
        return mask


def enclosures(steps: Image, lines: Sequence[Text], walls: Walls, unit: float) -> Iterator[Figure]:
    if not lines:
        return
    seal = walls.seal * unit
    blocked = dilated(steps > walls.step, seal) if seal else steps > walls.step
    for line in lines:
        ends = min(walls.spared * line.rect.height, 0.35 * line.rect.width) or -1
        blocked[line.rect.grown(-ends, walls.margin + seal).window] = False
    labels, patches = blobs(~blocked, min_area=unit, connectivity=4)
    lines_in = defaultdict(list)
    for line in lines:
        x, y = line.rect.centre.astype(int)
        lines_in[int(labels[y, x])].append(line)
    for patch in patches:
        if patch.label in lines_in and patch.rect.area < steps.size / 2:
            rect = patch.rect.grown(seal + 1).clipped(steps)
            inside = labels[rect.window] == patch.label
            inside = dilated(inside, seal) if seal else inside
            yield _figure(rect, inside, lines_in[patch.label], unit)


def _figure(rect: Rect, patch: Mask, lines: Sequence[Text], unit: float) -> Figure:
    inside, outline = filled(patch)
    # A thick line in the node's own colour is part of the patch, but not of the node.
    bulk = cv2.erode(as_bytes(inside), disc(_THICKEST_LINE * unit / 2), borderValue=[0]) > 0
    if bulk.any():
        inside, outline = filled(inside & dilated(bulk, _THICKEST_LINE * unit))
    hull = polygon(cv2.convexHull(outline), inside)
    for line in lines:
        inside[line.rect.grown(3).within(rect).window] = True
    inside, _ = filled(inside & hull)
    solidity = float(inside.sum() / hull.sum())
    interior = hull if solidity > _DENTED else inside
    tight = Rect.sized(*cv2.boundingRect(as_bytes(interior)))
    return Figure(tight.moved(rect.left, rect.top), interior[tight.window], tuple(lines), solidity)
