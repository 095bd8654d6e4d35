"""OCR by the two PaddleOCR networks in rapidocr's wheel, and correction of look-alike characters.

One network detects lines of text and one recognises them. They are run directly, since rapidocr's
own pipeline logs, pads every crop to 320 px and may download.
"""

import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from diagrade.errors import UserError
from diagrade.images.raster import Image

_STRIDE = 32
_LINE_HEIGHT = 48
_LINE_WIDTHS = (48, 2400)
_MOST_THREADS = 4  # These networks are too small to gain from more.
_ERRORS_ONLY = 3
_RARE = 0.05
_SURE_ACCENT = 0.98
_IN_FORMULAS = frozenset("αβγδλμπσΔΣΩ°±×÷²³£€¥")

CHINESE = r"[\u3000-\u9fff\uff00-\uffef]"
_LEAST_CHINESE_SHARE = 0.03
_MENDS = (
    (re.compile(r"(?<=[a-z]A)l\b|(?<=\b[A-Z]{2})l\b"), "I"),
    (re.compile(r"(?<![\w.])0(?=[a-z]{3}|K\b|ff\b|ut\b|ld\b)"), "O"),
    (re.compile(r"(?<=[A-Za-z][a-z])0(?=[a-z])|(?<=[A-Za-z])0(?=[a-z]{2})|(?<=\bN)0\b"), "o"),
    (re.compile(r"(?<=[a-z]{2})I(?=[a-z]*\b)(?![dn]\b|[a-z]{3})"), "l"),
    (re.compile(r"(?<=\b[BCFGPS])I(?=[aeiou][a-z]{2})"), "l"),
    (re.compile(r"\bl(?=[ndmst][a-z]|[snft]\b|[DTP]\b)"), "I"),
)


@dataclass(frozen=True)
class Reading:
    characters: str
    chances: Image
    places: Image
    """About where each character is, in pixels from the crop's left."""


def text_likelihood(image: Image, scale: float) -> Image:
    """For each pixel, the chance that it is in the core of a line of text, as seen at `scale`."""
    height, width = image.shape[:2]
    size = [max(round(side * scale / _STRIDE), 1) * _STRIDE for side in (width, height)]
    chances = _run("det", cv2.resize(image, size, interpolation=cv2.INTER_AREA))[0]
    return np.asarray(cv2.resize(chances, (width, height)))


def read_line(crop: Image, latin: bool = False) -> Reading:
    """The text in a crop of one line. With `latin`, no character is taken for a Chinese one."""
    width = int(np.clip(crop.shape[1] * _LINE_HEIGHT / crop.shape[0], *_LINE_WIDTHS))
    steps = _run("rec", cv2.resize(crop, (width, _LINE_HEIGHT), interpolation=cv2.INTER_CUBIC))
    best = (steps * _character_priors(latin)).argmax(axis=1)
    # CTC: class 0 is a blank, and a run of one class is one character.
    kept = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
    chances = steps[kept, best[kept]]
    text = "".join(map(_character, best[kept], chances))
    return Reading(text, chances, (kept + 0.5) * crop.shape[1] / len(steps))


def _character(index: int, chance: float) -> str:
    """A doubtful accent is more likely a bit of a line that passes by."""
    character = _alphabet()[index]
    plain = unicodedata.normalize("NFD", character)[0]
    return plain if chance < _SURE_ACCENT and plain.isalpha() and plain.isascii() else character


@cache
def _character_priors(latin: bool) -> Image:
    """A speck or a passing line makes o an ö, and 侧 a 側, so rare characters must be clearer."""
    usual = [
        letter.isascii()
        or letter in _IN_FORMULAS
        or (letter >= "\u2000" and bool(letter.encode("gb2312", "ignore")))
        for letter in _alphabet()
    ]
    barred = [latin and has_chinese(letter) for letter in _alphabet()]
    return np.select([barred, usual], [0, 1], _RARE).astype(np.float32)


def _run(task: str, image: Image) -> Image:
    planes = image[..., ::-1].transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1
    session = _session(task)
    return np.asarray(session.run(None, {session.get_inputs()[0].name: planes})[0][0])


@cache
def _alphabet() -> list[str]:
    characters = _session("rec").get_modelmeta().custom_metadata_map["character"]
    return ["", *characters.splitlines(), " "]


@cache
def _session(task: str) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Left alone, onnxruntime takes every core of the node, whatever the scheduler granted.
    options.intra_op_num_threads = min(_granted_cores(), _MOST_THREADS)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False
    options.log_severity_level = _ERRORS_ONLY
    return onnxruntime.InferenceSession(_network(task), options, ["CPUExecutionProvider"])


def _granted_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _network(task: str) -> Path:
    package = find_spec("rapidocr")
    if package and package.origin:
        bundled = sorted(Path(package.origin).parent.glob(f"models/*_{task}_*.onnx"))
        if bundled:
            return bundled[0]
    raise UserError(
        "The vision parser can't find the OCR models that come with rapidocr. "
        "Run: pip install --force-reinstall --no-deps rapidocr"
    )


def respelled(words: str) -> str:
    """Many fonts draw 0 like O and I like l, and only the rest of the word tells which it is."""
    for pattern, letter in _MENDS:
        words = pattern.sub(letter, words)
    return words


def has_chinese(words: str) -> bool:
    return re.search(CHINESE, words) is not None


def is_latin(lines: Iterable[str]) -> bool:
    """Whether any Chinese on a page is only the odd character, as 二 is for an equals sign."""
    text = " ".join(lines)
    in_words = re.search(r"[\u4e00-\u9fff]{2}", text)
    return not in_words and len(re.findall(CHINESE, text)) <= _LEAST_CHINESE_SHARE * len(text)
