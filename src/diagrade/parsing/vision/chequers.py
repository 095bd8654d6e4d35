"""Wiping off the grey chequers that stand for transparency in a screenshot."""

import cv2
import numpy as np

from diagrade.images.raster import Image, blobs

_DARKEST = 180
_LEAST_SHARE = 0.1
_SHADE = 5
"""Greys that differ by no more than this are one shade."""
_FEWEST_SQUARES = 40


def without_chequers(pixels: Image) -> Image:
    red, green, blue = cv2.split(pixels)
    neutral = cv2.max(cv2.absdiff(red, green), cv2.absdiff(blue, green)) <= _SHADE
    counts = np.bincount(green[::3, ::3][neutral[::3, ::3]], minlength=256)
    counts = np.convolve(counts, np.ones(_SHADE), "same") * (np.arange(256) >= _DARKEST)
    first = int(counts.argmax())
    counts[max(first - 2 * _SHADE, 0) : first + 2 * _SHADE] = 0
    if counts.max() < _LEAST_SHARE * green[::3, ::3].size:
        return pixels
    dark, light = sorted((first, int(counts.argmax())))
    if not _are_squares(neutral & (np.abs(green.astype(int) - dark) <= _SHADE)):
        return pixels
    wiped = pixels.copy()
    wiped[neutral & (green >= dark - _SHADE)] = light
    return wiped


def _are_squares(shade: Image) -> bool:
    apart = cv2.erode(shade.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
    tiles = [blob.rect for blob in blobs(apart, min_area=4)[1]]
    side = np.median([tile.width for tile in tiles] or 0)
    alike = sum(max(abs(tile.width - side), abs(tile.height - side)) <= 2 for tile in tiles)
    return bool(alike >= max(_FEWEST_SQUARES, len(tiles) / 2))
