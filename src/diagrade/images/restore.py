"""Measuring specks, grain, motion blur and tilt in pixels alone, and removing them for a parser.

A clean picture is left as it is.
"""

import itertools
import math
from collections.abc import Sequence

import cv2
import numpy as np
from scipy import fft

from diagrade.images.raster import (
    Image,
    Mask,
    Points,
    Rect,
    above_half_peak,
    as_bytes,
    contrast,
    rim_colour,
    rounded,
    strongest_channel,
    unit_vector,
)

_BLUR_WINDOW = 384
_STREAKS = (2.5, 40)
"""The shortest and longest streak to look for, in pixels."""
_CLEAR_DIP = -0.075
NOISE_TO_SIGNAL = 0.002
_RIPPLE = 10
"""The ringing that deconvolution leaves, in grey levels."""
_STEEPEST_CHANGE = 2.5
"""Along a streak, a change takes the streak's length. Allow it to be this many times quicker."""
_SHARP_STEP = 0.55
"""The shortest streak leaves no step between pixels of this share of the picture's contrast."""
_SEARCH_STEPS = (0.6, 0.3, 0.15)
_MARK_FLOOR = 40
TURNS = np.arange(-12, 12.1, 0.25)
"""The tilts that are looked for, in degrees."""
_ALIGNMENT_GAIN = 1.15
"""How much better ink must line up after turning the page, for it to be turned."""
_INK_SAMPLE = 20_000
SPECK_CONTRAST = 100
_THIN_LINE_CONTRAST = 25
_LONGEST_CLUMP = 8
_SPECKLED_SHARE = 0.002
_VISIBLE_GRAIN = 2.0
_MAD_TO_SIGMA = 1.48


def denoised(pixels: Image) -> tuple[Image, float]:
    """The repaired pixels, and the grain that is left in them."""
    grain = _grain(pixels)
    if grain < _VISIBLE_GRAIN:
        return _unblurred(despeckled(pixels)), grain
    smooth = cv2.bilateralFilter(cv2.GaussianBlur(pixels, (0, 0), 0.8), 7, 3 * grain, 3)
    return smooth, _grain(smooth)


def _grain(pixels: Image) -> float:
    """Diagrams are mostly flat, so the usual difference between nearby pixels is noise."""
    rows = pixels[::4]
    return float(np.median(cv2.absdiff(rows[:, 4:], rows[:, :-4]))) * _MAD_TO_SIGMA / 2**0.5


def despeckled(pixels: Image) -> Image:
    """Replace only pure black and white outliers: a plain median would erase thin lines."""
    median = cv2.medianBlur(pixels, 3)
    change = strongest_channel(cv2.absdiff(pixels, median))
    odd = change > SPECK_CONTRAST
    if np.mean(odd & (_count_around(odd) == 1)) < _SPECKLED_SHARE:
        return pixels
    black, white = strongest_channel(pixels) == 0, strongest_channel(~pixels) == 0
    # A black pixel in a long run of outliers is part of a black line.
    _, labels, stats, _ = cv2.connectedComponentsWithStats(as_bytes(odd))
    pepper = black & ~((stats[:, 2:4].max(axis=1) > _LONGEST_CLUMP)[labels] & odd)
    # White among soft edges and other white is more likely the inside of a letter.
    thin = (change > _THIN_LINE_CONTRAST) & ~pepper & ~white
    salt = white & ((_count_around(thin) < 2) | (_count_around(white) < 2))
    repaired = np.where((salt | pepper)[..., None], median, pixels)
    _continue_lines(repaired, thin, holes=white | pepper)
    return repaired


def _continue_lines(pixels: Image, line: Mask, holes: Mask) -> None:
    """The median leaves a hole where a speck fell on a thin line, so carry the line across it."""
    for step in np.array([(0, 1), (1, 0), (1, 1), (1, -1)]):
        along = [np.roll(line, far * step, (0, 1)) for far in (-2, -1, 1, 2)]
        ys, xs = np.nonzero(np.logical_and.reduce([holes, *along]))
        pixels[ys, xs] = pixels[ys - step[0], (xs - step[1]) % pixels.shape[1]]


def _count_around(mask: Mask) -> Image:
    return cv2.boxFilter(as_bytes(mask), -1, (3, 3), normalize=False)


def _unblurred(pixels: Image) -> Image:
    sample = busiest_part(pixels)
    if (streak := streak_in(sample)) is None:
        return pixels
    streak = fitted(sample, streak, _SEARCH_STEPS)
    channels = [deconvolved(channel, streak) for channel in cv2.split(pixels)]
    sharp = rounded(np.dstack(channels))
    return np.asarray(cv2.bilateralFilter(sharp, 7, 6 * _RIPPLE, 3))


def busiest_part(pixels: Image) -> Image:
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    edges = cv2.morphologyEx(grey[::4, ::4], cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    busy = cv2.blur(
        edges.astype(np.float32), (_BLUR_WINDOW // 4,) * 2, borderType=cv2.BORDER_CONSTANT
    )
    middle = 4 * np.array(np.unravel_index(busy.argmax(), busy.shape))
    top, left = np.maximum(np.minimum(middle + _BLUR_WINDOW // 2, grey.shape) - _BLUR_WINDOW, 0)
    return grey[top : top + _BLUR_WINDOW, left : left + _BLUR_WINDOW].astype(np.float32)


def streak_in(sample: Image) -> Points | None:
    """A streak puts evenly spaced zeros in the spectrum, and so a dip in the cepstrum."""
    height, width = sample.shape
    faded = (sample - sample.mean()) * np.outer(np.hanning(height), np.hanning(width))
    cepstrum = fft.ifft2(np.log1p(np.abs(fft.fft2(faded)))).real
    ys, xs = np.meshgrid(*(fft.fftfreq(side, 1 / side) for side in sample.shape), indexing="ij")
    lengths = np.hypot(xs, ys)
    dips = np.where((lengths >= _STREAKS[0]) & (lengths <= _STREAKS[1]), cepstrum, 0)
    # Sharp pictures have shallow dips near the origin too, so favour the distant ones.
    at = np.unravel_index((dips * np.sqrt(lengths)).argmin(), dips.shape)
    streak = np.array([xs[at], ys[at]])
    return streak if dips[at] < _CLEAR_DIP and not _is_sharp_along(sample, streak) else None


def fitted(sample: Image, streak: Points, steps: Sequence[float]) -> Points:
    """The streak near this one whose removal leaves the sharpest picture."""
    for step in steps:
        nearby = [streak + step * np.array(way) for way in itertools.product((-1, 0, 1), repeat=2)]
        streak = min(nearby, key=lambda near: smear(deconvolved(sample, near)))
    return streak


def _is_sharp_along(sample: Image, streak: Points) -> bool:
    """Lines of one width also put a dip in the cepstrum, as if they were streaks that long."""
    return bool(
        steepness(cv2.GaussianBlur(sample, (0, 0), 0.6), streak) > _STEEPEST_CHANGE * 255
        or steepness(sample, unit_vector(streak)) > _SHARP_STEP * np.ptp(sample)
    )


def steepness(grey: Image, way: Points) -> float:
    along = np.diff(grey, axis=1)[:-1] * way[0] + np.diff(grey, axis=0)[:, :-1] * way[1]
    return float(np.percentile(np.abs(along), 99.9))


def deconvolved(channel: Image, streak: Points) -> Image:
    """Wiener's filter."""
    padded, level, window = faded(channel, streak)
    response, size = streak_response(streak, padded.shape), padded.shape
    sharp = fft.irfft2(fft.rfft2(padded) * response / (response**2 + NOISE_TO_SIGNAL), size)
    return np.asarray(sharp[window] + level)


def faded(channel: Image, streak: Points) -> tuple[Image, float, tuple[slice, slice]]:
    """The channel less its usual level, in a margin that fades so that it wraps without a step.

    With it come that level and its place.
    """
    margin = round(3 * float(np.hypot(*streak))) + 1
    level = float(np.median(channel[::8, ::8]))
    padded = np.pad(channel.astype(np.float32) - level, margin, mode="linear_ramp")
    more = [(0, fft.next_fast_len(side, real=True) - side) for side in padded.shape]
    return np.pad(padded, more), level, Rect.sized(margin, margin, *channel.shape[::-1]).window


def streak_response(streak: Points, size: tuple[int, ...]) -> Image:
    kernel = np.zeros(size, np.float32)
    xs, ys = np.rint(np.linspace(-streak / 2, streak / 2, 400)).astype(int).T
    np.add.at(kernel, (ys, xs), 1 / len(xs))
    return np.asarray(fft.rfft2(kernel).real)


def smear(grey: Image) -> float:
    """Low where changes are few and sharp. Blur spreads them out, and ringing adds more."""
    steps = np.abs(np.concatenate([np.diff(grey, axis=0).ravel(), np.diff(grey, axis=1).ravel()]))
    steps = np.maximum(steps - _RIPPLE, 0)
    return float(steps.mean() / max(np.sqrt(np.mean(steps**2)), 1e-6))


def marks_on(pixels: Image) -> Mask:
    """Where a picture differs from its surroundings: letters, lines and outlines."""
    return above_half_peak(contrast(pixels, reach=21), _MARK_FLOOR)


def tilt(marks: Image) -> float:
    """The turn, in degrees, that best lines ink up in rows and columns."""
    return best_turn(alignments(ink_sample(marks))) if marks.any() else 0.0


def best_turn(aligned: Points) -> float:
    """From `alignments`. It is 0 unless a turn clearly gains."""
    lined_up = aligned.sum(axis=1)
    gains = lined_up.max() > _ALIGNMENT_GAIN * lined_up[TURNS == 0].item()
    return float(TURNS[lined_up.argmax()]) if gains else 0.0


def ink_sample(marks: Image) -> Points:
    """The xs and ys of some of the marks."""
    ys, xs = np.nonzero(marks)
    sample = np.random.default_rng(0).integers(len(xs), size=_INK_SAMPLE)
    return np.stack([xs[sample], ys[sample]])


def alignments(ink: Points) -> Points:
    """For each of `TURNS`, how well the ink then lines up in columns, and in rows."""
    return np.array(
        [[(np.bincount(at) ** 2).sum() for at in columns_and_rows(ink, turn)] for turn in TURNS]
    )


def columns_and_rows(ink: Points, degrees: float) -> list[Image]:
    """Those that the ink is in, on the turned page."""
    (xs, ys), cos, sin = ink, math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return [(at - at.min()).astype(int) for at in (xs * cos + ys * sin, ys * cos - xs * sin)]


def levelled(pixels: Image, degrees: float, margin: int = 0) -> tuple[Image, Image]:
    """The turned page, on a canvas that holds it whole, and its affine map."""
    height, width = pixels.shape[:2]
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)
    corners = np.array([(0, 0), (width, 0), (0, height), (width, height)]) @ turn[:, :2].T
    turn[:, 2] = margin - corners.min(axis=0)
    size = (np.ptp(corners, axis=0) + 2 * margin).astype(int).tolist()
    return cv2.warpAffine(pixels, turn, size, borderValue=rim_colour(pixels).tolist()), turn
