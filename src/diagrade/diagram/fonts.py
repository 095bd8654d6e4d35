"""The fonts that come with the install, so that no picture depends on a machine's own."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

from matplotlib.ft2font import FT2Font
from PIL import ImageFont

CHINESE = "Noto Sans CJK SC"
_MATPLOTLIBS = {
    "DejaVu Sans": "DejaVuSans.ttf",
    "DejaVu Sans Mono": "DejaVuSansMono.ttf",
    "DejaVu Serif": "DejaVuSerif.ttf",
    "STIXGeneral": "STIXGeneral.ttf",
}
# Text is measured large and scaled down, which keeps hinting out of its width.
_MEASURING_SIZE = 2048
LINE_HEIGHT = 1.2


@cache
def font_file(family: str) -> Path:
    if family == CHINESE:
        return Path(__file__).with_name("typefaces") / "NotoSansCJKsc-GB2312.otf"
    name = f"matplotlib/mpl-data/fonts/ttf/{_MATPLOTLIBS[family]}"
    return Path(str(distribution("matplotlib").locate_file(name)))


def font_for(text: str, preferred: str) -> str | None:
    """The preferred family, or else another that has all the characters. None if none has."""
    needed = {ord(char) for char in text if not char.isspace()}
    families = (preferred, "DejaVu Sans", CHINESE)
    return next((family for family in families if needed <= _characters(family)), None)


def text_size(lines: Sequence[str], family: str, size: float) -> tuple[int, int]:
    widest = max(width_in_ems(line, family) for line in lines)
    return math.ceil(widest * size), math.ceil(len(lines) * size * LINE_HEIGHT)


@lru_cache(maxsize=65_536)
def width_in_ems(line: str, family: str) -> float:
    return _font(family).getlength(line) / _MEASURING_SIZE


@cache
def _characters(family: str) -> frozenset[int]:
    return frozenset(FT2Font(str(font_file(family))).get_charmap())


@cache
def _font(family: str) -> ImageFont.FreeTypeFont:
    # The other layout engine is used only where a system library happens to be installed.
    basic = ImageFont.Layout.BASIC
    return ImageFont.truetype(font_file(family), _MEASURING_SIZE, layout_engine=basic)
