"""Choosing a font for a label, measuring it, and wrapping it into lines.

The fonts come with the install, so that no picture depends on a machine's own.
"""

import math
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

from matplotlib.ft2font import FT2Font
from PIL import ImageFont

CHINESE, HANDWRITING = "Noto Sans CJK SC", "Comic Neue"
_BUNDLED = {CHINESE: "NotoSansCJKsc-GB2312.otf", HANDWRITING: "ComicNeue-Bold.otf"}
_MATPLOTLIBS = {
    "DejaVu Sans": "DejaVuSans.ttf",
    "DejaVu Sans Mono": "DejaVuSansMono.ttf",
    "DejaVu Serif": "DejaVuSerif.ttf",
    "STIXGeneral": "STIXGeneral.ttf",
}
# Text is measured large and scaled down, which keeps hinting out of its width.
_MEASURING_SIZE = 2048
LINE_HEIGHT = 1.2

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_CLOSING = re.escape("，。、；：？！）】》」』〉〕”’％…·℃°,.;:?!)]}%/")
_OPENING = re.escape("（【《「『〈〔“‘([{")
# A line ends only where `unwrap` can tell whether a space was there.
_BREAK = re.compile(
    f"(?:(?<=[^{_WIDE}] )(?![{_WIDE}])|(?<=[{_WIDE}])(?=[^ ])|(?<=[^ ])(?=[{_WIDE}]))"
    f"(?<![{_OPENING}])(?![{_CLOSING}])"
)
_SEAM = re.compile(f"(?<=[{_WIDE}])\n|\n(?=[{_WIDE}])")
_TYPED_SEAM = re.compile(f"(?<=[{_WIDE}])\v+(?=[{_WIDE}])")


@cache
def font_file(family: str) -> Path:
    if family in _BUNDLED:
        return Path(__file__).with_name("typefaces") / _BUNDLED[family]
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


@lru_cache(maxsize=65_536)
def wrap(label: str, family: str, ems: float) -> tuple[str, ...]:
    """The fewest lines at most `ems` wide, about equally long. A longer word isn't broken."""
    pieces = [piece for piece in _BREAK.split(" ".join(label.split())) if piece]
    lines = _filled(pieces, family, ems)
    # Narrow the lines for as long as that adds none, so that the last isn't one stray character.
    while len(lines) > 1 and ems > 1:
        ems -= 0.5
        narrower = _filled(pieces, family, ems)
        if len(narrower) > len(lines):
            break
        lines = narrower
    return lines or ("",)


def unwrap(text: str) -> str:
    """Lines as one label. A break stands for a space, except beside a Chinese character.

    A vertical tab is a break that someone typed, as <br>. It is a space except between two of them.
    """
    return " ".join(_SEAM.sub("", _TYPED_SEAM.sub("", text)).split())


def _filled(pieces: Sequence[str], family: str, ems: float) -> tuple[str, ...]:
    lines: list[str] = []
    for piece in pieces:
        if lines and width_in_ems((lines[-1] + piece).rstrip(), family) <= ems:
            lines[-1] += piece
        else:
            lines.append(piece)
    return tuple(line.rstrip() for line in lines)
