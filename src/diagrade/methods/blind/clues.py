"""All that the text of a question gives away about each of its possible answers."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

CLUES = 1 << 20
"""Clues are hashed to this many places."""

_QUOTED = re.compile(r'"([^"]*)"|“([^”]*)”')
_WORD = re.compile(r"[a-z]+|\d+|[\u4e00-\u9fff]")
_LABELS_COMPARED = 3


def quoted(question: str) -> tuple[str, ...]:
    return tuple(straight or curly for straight, curly in _QUOTED.findall(question))


def frame(question: str) -> str:
    """The wording, without the labels that it quotes."""
    return _QUOTED.sub("_", question)


def clues_for(question: str, options: Sequence[str]) -> list[NDArray[np.int64]]:
    """For each option: its own traits, and each paired with each trait of the question."""
    labels = quoted(question)
    setting = _hashed(["", *_words(frame(question)), *_label_traits(labels)])
    found = []
    for at, option in enumerate(options):
        traits = _hashed(_option_traits(option, at, options, labels))
        own = _hashed([option, *_words(option), *(f"{option}|{label}" for label in labels)])
        found.append(np.concatenate([own, (traits[:, None] * 1_000_003 + setting).ravel()]) % CLUES)
    return found


def _label_traits(labels: Sequence[str]) -> Iterator[str]:
    yield f"labels {len(labels)}"
    for at, label in enumerate(labels[:_LABELS_COMPARED]):
        yield from (f"label {at} {trait}" for trait in (*_looks(label), *_words(label)))
    for (i, one), (j, other) in combinations(enumerate(labels[:_LABELS_COMPARED]), 2):
        yield f"labels {i} {j} share {_shared(one, other)}"
        yield f"labels {i} {j} longer {len(one) > len(other)}"


def _option_traits(
    option: str, at: int, options: Sequence[str], labels: Sequence[str]
) -> Iterator[str]:
    if option.isdecimal():
        less = sum(other.isdecimal() and int(other) < int(option) for other in options)
        yield from (f"is {option}", f"rank {less} of {len(options)}")
    else:
        yield from _looks(option)
        yield f"longer than {sum(len(other) < len(option) for other in options)} of {len(options)}"
        yield f"quoted {option in labels}"
        yield f"shares {_shared(option, ' '.join(labels[:_LABELS_COMPARED]))}"
    yield f"place {at} of {len(options)}"


def _looks(label: str) -> tuple[str, ...]:
    return f"asks {label.endswith(('?', '？'))}", f"ends {label[-2:]}", f"size {len(label) // 4}"


def _shared(one: str, other: str) -> int:
    return min(len(set(_words(one)) & set(_words(other))), 2)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _hashed(texts: Iterable[str]) -> NDArray[np.int64]:
    return np.array([zlib.crc32(text.encode()) for text in dict.fromkeys(texts)], dtype=np.int64)
