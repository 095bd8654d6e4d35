"""Telling look-alike characters apart by the company that they keep."""

import re
from collections.abc import Iterable

CHINESE = r"[\u3000-\u9fff\uff00-\uffef]"
_LEAST_CHINESE_SHARE = 0.03
_MENDS = (
    (re.compile(r"(?<![\w.])0(?=[a-z]{3}|K\b|ff\b|ut\b|ld\b)"), "O"),
    (re.compile(r"(?<=[A-Za-z][a-z])0(?=[a-z])|(?<=[A-Za-z])0(?=[a-z]{2})|(?<=\bN)0\b"), "o"),
    (re.compile(r"(?<=[a-z]{2})I(?=[a-z]*\b)(?![dn]\b|[a-z]{3})"), "l"),
    (re.compile(r"(?<=\b[BCFGPS])I(?=[aeiou][a-z]{2})"), "l"),
    (re.compile(r"\bl(?=[ndmst][a-z]|[snft]\b|[DTP]\b)"), "I"),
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
