"""Making a damaged picture look as it did, for a model that learnt from clean ones.

`restore` measures the damage, and cleans a picture only as far as a parser needs. Here the grain
and the ringing must go too, and a levelled page must get its own frame back.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from scipy import fft, special

from diagrade.images import restore
from diagrade.images.picture import Picture
from diagrade.images.raster import (
    Image,
    Points,
    Rect,
    rim_colour,
    rounded,
    strongest_channel,
    unlike,
)

_SMALLEST_SIDE = 16  # Below this there is too little to tell damage from content.
_SPECKLED_SHARE = 0.002
_VISIBLE_NOISE = 7  # grey levels
_TEXTURE = 0.9
"""Halving a picture halves its noise. A photograph's texture keeps more than this share."""
_NOISE_UNDERCOUNT = 1.09
"""A pixel pulls the median around it towards itself, so it seems this much less noisy."""
_BLOTCH = 0.25
"""A blotch's contrast, as a share of the noise's deviation."""
_SEARCH_STEPS = (0.8, 0.5, 0.25, 0.12)
_LAST_STEPS = (0.4, 0.2, 0.1)
_NEIGHBOURS = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])
_ONE_WAY = 0.77
_CLEARLY_SHARPER = 0.8
_EDGE_STEPS = (40, 25, 16, 10, 6, 4)
"""The smallest step that counts as an edge, in grey levels, in each round of deblurring."""
_FLATNESS = 0.2
_VISIBLE_TILT = 1.0  # degrees
_BESIDE = 6
"""A peak of alignment is compared with the turns this many places away."""
_CLEAR_PEAK = 1.1
_THICKEST_LINE = 5
_LEAST_GAIN = 1.04
_INK_CONTRAST = 32
_SCALES = (0.7, 1.0)
_MOST_SHARPENING = 1.2


@dataclass(frozen=True)
class Repaired:
    picture: Picture
    damage: tuple[str, ...] = ()
    """What was found and repaired. If nothing was, `picture` is the very one that was given."""


def repair(picture: Picture) -> Repaired:
    """Undo the specks, grain, motion blur and tilt that can be measured in the pixels."""
    pixels, damage = picture.pixels, list[str]()
    if min(pixels.shape[:2]) < _SMALLEST_SIDE:
        return Repaired(picture)
    for name, undo in _REPAIRS.items():
        if name == "blur" and "grain" in damage:  # Smoothing leaves no trace of the streak.
            continue
        if (better := undo(pixels)) is not None:
            pixels = better
            damage.append(name)
    return Repaired(Picture.of(pixels, picture.origin) if damage else picture, tuple(damage))


def restored_view(repaired: Picture, index: int) -> Picture:
    """Copy `index`, counting from 1, with a scale and a sharpening of its own.

    Every copy has all the repairs, or the one with the right repair would be outvoted.
    """
    # Steps of irrational length never repeat, and cover both ranges evenly for any count.
    scale = _SCALES[1] - (_SCALES[1] - _SCALES[0]) * ((index - 1) * (math.sqrt(5) - 1) / 2 % 1)
    amount = _MOST_SHARPENING * (index * math.sqrt(2) % 1)
    pixels = repaired.capped(round(scale * max(repaired.pixels.shape[:2]))).pixels
    sharp = cv2.addWeighted(pixels, 1 + amount, cv2.GaussianBlur(pixels, (0, 0), 1.2), -amount, 0)
    return Picture.of(np.asarray(sharp, np.uint8), repaired.origin)


def _without_specks(pixels: Image) -> Image | None:
    """Small print and dotted lines have outliers too, but not all over the picture."""
    odd = strongest_channel(cv2.absdiff(pixels, cv2.medianBlur(pixels, 3))) > restore.SPECK_CONTRAST
    pure = (strongest_channel(pixels) == 0) | (strongest_channel(~pixels) == 0)
    shares = cv2.resize((odd & pure).astype(np.float32), (8, 8), interpolation=cv2.INTER_AREA)
    if np.percentile(shares, 10) < _SPECKLED_SHARE:
        return None
    cleaned = restore.despeckled(pixels)
    return None if cleaned is pixels else cleaned


def _without_grain(pixels: Image) -> Image | None:
    """Non-local means on the brightness, which then guides the smoothing of the colours."""
    rough, halved = _roughness(pixels), cv2.blur(pixels, (2, 2))[1::2, 1::2]
    if rough <= _VISIBLE_NOISE or _roughness(halved) > _TEXTURE * rough:
        return None
    sigma, grey = _noise(pixels), pixels.mean(axis=2, dtype=np.float32)
    colour = pixels - grey[..., None]
    grey = cv2.fastNlMeansDenoising(rounded(grey), None, 0.6 * sigma, 3, 13).astype(np.float32)
    smooth = rounded(grey[..., None] + _guided(colour, grey, 0.25 * sigma**2))
    # Blotches are left, too wide for those filters and too faint to be content.
    around = cv2.medianBlur(smooth, 25)
    distance = cv2.blur(strongest_channel(cv2.absdiff(smooth, around)).astype(np.float32), (3, 3))
    blotch = np.exp(-((distance / (_BLOTCH * sigma)) ** 4))
    return cv2.LUT(cv2.blendLinear(around, smooth, blotch, 1 - blotch), _unclipping(sigma))


def _roughness(pixels: Image) -> float:
    """The usual response of a filter that is blind to slopes and to straight edges."""
    curvature = np.outer((1, -2, 1), (1, -2, 1)) / 6
    return 1.48 * float(np.median(np.abs(cv2.filter2D(pixels, cv2.CV_32F, curvature)[::2, ::2])))


def _noise(pixels: Image) -> float:
    """The noise's deviation in the flatter half of the picture, on the side that isn't clipped."""
    soft = cv2.GaussianBlur(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), (0, 0), 2)
    slope = cv2.morphologyEx(soft, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))[::2, ::2]
    flat = slope <= np.median(slope)
    usual = cv2.medianBlur(pixels, 5)[::2, ::2][flat].astype(int)
    inwards = (pixels[::2, ::2][flat] - usual) * np.where(usual > 127, -1, 1)
    return max(_NOISE_UNDERCOUNT * math.sqrt(2 * np.mean(np.maximum(inwards, 0) ** 2)), 1.0)


def _guided(colour: Image, grey: Image, noise_variance: float) -> Image:
    """He, Sun and Tang's guided filter: nearby, colour is a linear function of brightness."""

    def mean(values: Image) -> Image:
        return cv2.blur(values, (7, 7)).reshape(values.shape)

    guide = grey[..., None]
    usual_guide, usual_colour = mean(guide), mean(colour)
    variance = mean(guide * guide) - usual_guide**2
    slope = (mean(colour * guide) - usual_colour * usual_guide) / (variance + noise_variance)
    return np.asarray(mean(slope) * guide + mean(usual_colour - slope * usual_guide))


def _unclipping(sigma: float) -> Image:
    """Noise can't make white whiter, so a smoothed white page is grey. This table undoes that."""
    levels = np.arange(256.0)

    def mean_above_zero(level: Points) -> Points:
        z = level / sigma
        return np.asarray(level * special.ndtr(z) + sigma * np.exp(-z * z / 2) / math.tau**0.5)

    seen = mean_above_zero(levels) - mean_above_zero(levels - 255)
    return rounded(np.interp(levels, seen, levels))


def _without_blur(pixels: Image) -> Image | None:
    sample = restore.busiest_part(pixels)
    if (guess := restore.streak_in(sample)) is None:
        return None
    # An enlarged picture has that dip too, but is as soft across the streak as along it.
    across = guess[::-1] * (1, -1)
    if restore.steepness(sample, guess) > _ONE_WAY * restore.steepness(sample, across):
        return None
    # A streak also leaves a dip at twice its length.
    whole, half = (restore.smear(restore.deconvolved(sample, way)) for way in (guess, guess / 2))
    guess = guess / 2 if half < _CLEARLY_SHARPER * whole else guess
    streak = restore.fitted(sample, guess, _SEARCH_STEPS)

    def misfit(streak: Points) -> float:
        return _unexplained(sample, np.clip(_sharpened(sample, streak), 0, 255), streak)

    # Sharpness alone may settle on a near miss, such as the streak's mirror image.
    streak = min((streak, streak * (1, -1), guess), key=misfit)
    for step in _LAST_STEPS:
        streak = min(streak + step * _NEIGHBOURS, key=misfit)
    return rounded(np.dstack([_sharpened(channel, streak) for channel in cv2.split(pixels)]))


def _sharpened(channel: Image, streak: Points) -> Image:
    """Deconvolve towards a picture that is flat between its edges (Xu et al.'s L0 smoothing)."""
    padded, level, window = restore.faded(channel, streak)
    response = restore.streak_response(streak, padded.shape)
    seen = fft.rfft2(padded)
    sharp = fft.irfft2(seen * response / (response**2 + restore.NOISE_TO_SIGNAL), padded.shape)
    # The more noise there is, the more flatness counts.
    flatness = _FLATNESS * max(_unexplained(channel, sharp[window] + level, streak), 0.1)
    down, across = fft.fftfreq(padded.shape[0])[:, None], fft.rfftfreq(padded.shape[1])
    laplacian = (4 * np.sin(np.pi * down) ** 2 + 4 * np.sin(np.pi * across) ** 2).astype(np.float32)
    for least in _EDGE_STEPS:
        slopes = _slopes(np.clip(sharp, -level, 255 - level))
        dy, dx = slopes * ((slopes**2).sum(axis=0) > least**2)
        edges = fft.rfft2(np.roll(dy, 1, 0) - dy + np.roll(dx, 1, 1) - dx)
        weight = flatness / least
        spectrum = (seen * response + weight * edges) / (response**2 + weight * laplacian)
        sharp = fft.irfft2(spectrum, padded.shape)
    return np.asarray(sharp[window] + level)


def _unexplained(blurred: Image, sharp: Image, streak: Points) -> float:
    """The variance of what blurring the sharp picture again fails to match, away from the rim."""
    again = fft.irfft2(fft.rfft2(sharp) * restore.streak_response(streak, sharp.shape), sharp.shape)
    down, across = (side // 8 for side in sharp.shape)
    return float((again - blurred)[down:-down, across:-across].var())


def _slopes(grey: Image) -> Image:
    return np.stack([np.roll(grey, -1, axis) - grey for axis in (0, 1)])


def _page_tilt(pixels: Image) -> float:
    """A chart's trends and a figure's sides slope too, and levelling those changes its meaning."""
    marks = restore.marks_on(pixels)
    if not marks.any():
        return 0
    lined_up = restore.alignments(ink := restore.ink_sample(marks))
    if abs(degrees := restore.best_turn(lined_up)) < _VISIBLE_TILT:
        return 0
    # Trends line up in rows alone, and a chart's axes in both rows and columns.
    beside = np.maximum(lined_up[: -2 * _BESIDE], lined_up[2 * _BESIDE :])
    peaks, turns = lined_up[_BESIDE:-_BESIDE] / beside, restore.TURNS[_BESIDE:-_BESIDE]
    if peaks[turns == 0].max() > _CLEAR_PEAK:  # One level axis is proof enough.
        return 0
    square = peaks.min(axis=1)
    axes = float(turns[square.argmax()])
    if square.max() > _CLEAR_PEAK and abs(axes - degrees) >= _VISIBLE_TILT:
        return axes
    # One line alone may be drawn at any angle.
    places = max(restore.columns_and_rows(ink, degrees), key=lambda at: np.bincount(at).max())
    rest = ink[:, np.abs(places - np.bincount(places).argmax()) > _THICKEST_LINE]
    if not rest.size:
        return 0
    gain = dict(zip(restore.TURNS, restore.alignments(rest).sum(axis=1), strict=True))
    return degrees if gain[degrees] > _LEAST_GAIN * gain[0] else 0


def _without_tilt(pixels: Image) -> Image | None:
    degrees = _page_tilt(pixels)
    if abs(degrees) < _VISIBLE_TILT:
        return None
    height, width = pixels.shape[:2]
    side = 2 * math.ceil(math.hypot(height, width) / 2)
    cos, sin = math.cos(math.radians(degrees)), abs(math.sin(math.radians(degrees)))
    # The page whose corners touch the picture's four sides, and any ink that lies outside it.
    page = np.linalg.solve([[cos, sin], [sin, cos]], [width - 0.5, height - 0.5]).round()
    frame = Rect.sized(*((side - page) // 2), *np.maximum(page, 1))
    turn = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), degrees, 1)
    turn[:, 2] += frame.centre - (width / 2, height / 2)
    paper = rim_colour(pixels)
    level = cv2.warpAffine(
        pixels, turn, (side, side), flags=cv2.INTER_CUBIC, borderValue=paper.tolist()
    )
    ink = Rect.sized(*cv2.boundingRect((unlike(level, paper) > _INK_CONTRAST).astype(np.uint8)))
    return np.asarray(level[Rect.around([frame, ink] if ink.area else [frame]).window])


_REPAIRS = {
    "specks": _without_specks,
    "grain": _without_grain,
    "blur": _without_blur,
    "tilt": _without_tilt,
}
