"""Naming the mark where a line meets a box, by fitting strokes to the ink there.

Marks often overlap each other and passing lines. A stroke that lies wholly on ink still fits then,
where the outline of a blob would say nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from diagrade.diagram.graph import CARDINALITIES, End
from diagrade.images.raster import Image, Mask, Points, Rect, dilated, distance_to
from diagrade.parsing.vision.connectors import Connector, Dock

_TURNS = np.radians(np.arange(-32, 33, 5.3))
_SHIFTS = np.arange(-0.56, 0.57, 0.07)
"""How far a mark may be turned from its line, and moved aside, in letter heights."""
_ALONG = np.linspace(0.1, 1, 9)
_SIDES = np.array([1, -1])
_SAMPLE = 16
_SLACK = 1.1
"""In pixels: how far from ink a stroke may stray."""


@dataclass(frozen=True)
class Ink:
    mask: Mask
    beside_lines: Mask
    """The part of it that is not on the path of any line. Two lines that converge are no arrow."""
    boxes: Mask
    """A box hides the part of a mark that reaches under it."""
    glyph: float
    is_blurred: bool
    """Whether lines are thick for their letters, as in small print. Bars then run together."""


class Tip:
    """The ink around a line's end, seen in each pose that its mark might have.

    A shape is an array of points, each (along, aside) in letter heights from the end.
    """

    def __init__(self, ink: Ink, place: Points, outward: Points) -> None:
        view = Rect.sized(place[0], place[1], 1, 1).grown(5 * ink.glyph).clipped(ink.mask)
        self.blanks = distance_to(ink.mask[view.window])
        self.is_blurred = ink.is_blurred
        self.hidden = dilated(ink.boxes[view.window], 1)
        self.beside_lines = dilated(ink.beside_lines[view.window], 1)
        turns, shifts = (grid.ravel() for grid in np.meshgrid(_TURNS, _SHIFTS))
        angles = np.arctan2(outward[1], outward[0]) + turns
        along = np.column_stack([np.cos(angles), np.sin(angles)]) * ink.glyph
        aside = along[:, ::-1] * (-1, 1)
        self.axes = np.stack([along, aside], axis=1).astype(np.float32)
        self.origins = (place - (view.left, view.top) + aside * shifts[:, None]).astype(np.float32)

    def _pixels(self, places: Points) -> tuple[Points, Points]:
        whole = np.clip(places + 0.5, 0, np.array(self.blanks.shape[::-1]) - 1).astype(int)
        return whole[..., 1], whole[..., 0]

    def _where(self, shapes: Points, among: Mask) -> tuple[Points, Points]:
        poses, kinds = np.nonzero(among)
        return self._pixels(shapes[kinds] @ self.axes[poses] + self.origins[poses, None])

    def inked(
        self, shapes: Points, among: Mask | None = None, off_line: float = 0.25, exact: bool = False
    ) -> Mask:
        """For each pose and shape, whether it lies on ink, mostly shows, and isn't just lines."""
        slack = 0.5 if exact and self.is_blurred else _SLACK
        fits = np.ones((len(self.axes), len(shapes)), bool) if among is None else among.copy()
        for point in (-1, shapes.shape[1] // 2 - 1):  # Most are ruled out by a point or two.
            at = self._where(shapes[:, [point]], fits)
            fits[fits] = ((self.blanks[at] < slack) | self.hidden[at])[:, 0]
        at = self._where(shapes, fits)
        shown = self.blanks[at] < slack
        fits[fits] = (
            (shown | self.hidden[at]).all(axis=1)
            & (shown.mean(axis=1) > 0.55)
            & (self.beside_lines[at].mean(axis=1) >= off_line)
        )
        return fits

    def blank(self, shapes: Points, among: Mask) -> Mask:
        fits = among.copy()
        fits[among] = (self.blanks[self._where(shapes, among)] > 0).all(axis=1)
        return fits


def name_ends(
    connectors: Sequence[Connector], ink: Mask, owner: Image, glyph: float
) -> dict[Dock, End]:
    """A diagram has one notation, and crow's feet put a mark at both ends of a line."""
    on_lines = painted([connector.points for connector in connectors], ink, 1.5 + 0.08 * glyph)
    width = (ink & on_lines).sum() / max(sum(len(c.points) for c in connectors), 1)
    whole = Ink(ink, ink & ~on_lines, owner >= 0, glyph, is_blurred=width > 0.19 * glyph)
    tips = {d: Tip(whole, d.place, d.outward) for c in connectors for d in c.ends if d}
    sample = [line.ends for line in connectors if all(line.ends)][:_SAMPLE]
    marked = sum(
        all(d and crows_foot_end(tips[d]) in CARDINALITIES for d in ends) for ends in sample
    )
    has_feet = marked > len(sample) / 4
    return {dock: (crows_foot_end if has_feet else uml_end)(tip) for dock, tip in tips.items()}


def painted(lines: Sequence[Points], like: Mask, radius: float) -> Mask:
    canvas = np.zeros(like.shape, bool)
    for points in lines:
        canvas[points[:, 1], points[:, 0]] = True
    return dilated(canvas, radius)


def _points(along: Points, aside: Points) -> Points:
    return np.stack(np.broadcast_arrays(along, aside), axis=-1)


def _mirrored(along: Points, aside: Points) -> Points:
    return np.concatenate([_points(along, aside), _points(along, -aside)], axis=-2)


def _grid(*axes: Points) -> list[Points]:
    return [grid.reshape(-1, 1) for grid in np.meshgrid(*axes)]


def uml_end(tip: Tip) -> End:
    """Each of UML's marks begins with a V. What closes it, and whether it is filled, names it."""
    start, length, slope = _grid(
        np.array([-0.5, -0.3, -0.15, 0, 0.15]),
        np.geomspace(0.5, 2.1, 13),
        np.array([0.36, 0.46, 0.58, 0.72]),
    )
    width, base = length * slope, start + length
    vee = tip.inked(_mirrored(start + length * _ALONG, width * _ALONG)) & (width[:, 0] > 0.3)
    if not vee.any():
        return "none"
    core = _mirrored(start + length * [0.6, 0.75, 0.75], width * [0.1, 0, 0.25])
    hollow, solid = tip.blank(core, vee), tip.inked(core * (1, 1.8), vee, 0)
    diamond = tip.inked(_mirrored(base + length * _ALONG, width * (1 - _ALONG)), vee, 0.15)
    closed = tip.inked(_mirrored(base, width * _ALONG), vee)
    middle = _mirrored(base + length * [0, 0.2], width * [0.2, 0])
    shaft = tip.inked(_points(start + length * _ALONG, np.zeros(1)), vee, 0)
    # A smaller shape of any kind fits inside a filled one, so the largest shape decides.
    size = np.broadcast_to((length * width)[:, 0], vee.shape)
    fits: dict[End, float] = {
        "diamond": 2.5 * size[tip.blank(middle, diamond & hollow)].max(initial=0),
        "triangle": 2 * size[closed & hollow].max(initial=0),
        "filled diamond": 1.4 * size[diamond & solid & closed].max(initial=0),
        "arrow": size[shaft].max(initial=0),
    }
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] else "unknown"


def crows_foot_end(tip: Tip) -> End:
    """A foot or a bar gives the most, and a ring or a further bar the least."""
    length, width, bulge = _grid(
        np.linspace(0.7, 2.3, 9), np.linspace(0.45, 1.15, 8), np.array([1, 2])
    )
    out = _ALONG[::-1] - 0.1
    prongs = _mirrored(length * out, width * (1 - out**bulge))
    feet = tip.inked(prongs)
    feet = tip.inked(_points(length * _ALONG, np.zeros(1)), feet, 0)
    feet = tip.blank(_points(length * 0.3, width * 0.42 * _SIDES), feet)

    places = np.arange(0.2, 3.3, 0.05)[:, None]
    bars = tip.inked(_mirrored(places, np.linspace(0.1, 0.5, 6)), exact=True)
    count = int((np.diff(bars.astype(int), prepend=0) == 1).sum(axis=1).max())
    has_foot = tip.inked(prongs, feet, exact=count > 1).any()
    centre, radius = _grid(
        np.arange(0.9, 3.6, 0.08), np.array([0.28, 0.35, 0.42, 0.5, 0.58, 0.66, 0.75])
    )
    turn = np.linspace(0, np.pi, 9)[[0, 1, 2, 3, 5, 6, 7, 8, 4]]
    rings = tip.inked(_mirrored(centre + radius * np.cos(turn), radius * np.sin(turn)), exact=True)
    if tip.blank(_points(centre, radius * [-0.4, 0, 0.4]), rings).any():
        return "zero or more" if has_foot else "zero or one" if count else "unknown"
    if has_foot:
        return "one or more" if count else "unknown"
    return "exactly one" if count > 1 else "unknown" if count else "none"
