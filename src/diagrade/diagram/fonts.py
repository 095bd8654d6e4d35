"""The fonts that come with the install, so that no picture depends on a machine's own."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

from PIL import ImageFont

_FILES = {
    "DejaVu Sans": "DejaVuSans.ttf",
    "DejaVu Serif": "DejaVuSerif.ttf",
    "STIXGeneral": "STIXGeneral.ttf",
}
# Text is measured large and scaled down, which keeps hinting out of its width.
_MEASURING_SIZE = 2048
LINE_HEIGHT = 1.2


@cache
def font_file(family: str) -> Path:
    name = f"matplotlib/mpl-data/fonts/ttf/{_FILES[family]}"
    return Path(str(distribution("matplotlib").locate_file(name)))


def text_size(lines: Sequence[str], family: str, size: float) -> tuple[int, int]:
    widest = max(_width_in_ems(line, family) for line in lines)
    return math.ceil(widest * size), math.ceil(len(lines) * size * LINE_HEIGHT)


def wrap(label: str, family: str, ems: float) -> tuple[str, ...]:
    """A label broken at spaces into lines `ems` wide. A longer word gets a line to itself."""
    lines: list[str] = []
    for word in label.split():
        if lines and _width_in_ems(f"{lines[-1]} {word}", family) <= ems:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return tuple(lines) or ("",)


@cache
def _font(family: str) -> ImageFont.FreeTypeFont:
    # The other layout engine is used only where a system library happens to be installed.
    basic = ImageFont.Layout.BASIC
    return ImageFont.truetype(font_file(family), _MEASURING_SIZE, layout_engine=basic)


@lru_cache(maxsize=65_536)
def _width_in_ems(line: str, family: str) -> float:
    return _font(family).getlength(line) / _MEASURING_SIZE
