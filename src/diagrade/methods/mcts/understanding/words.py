"""Glossing English and Chinese as one language of concepts, in which every cue is written."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files

import yaml

MARK = "[\ue000-\uf8ff]"
"""A private-use character stands for each label in a question."""
HAN = "[\u4e00-\u9fff]"
UNKNOWN = "?"

_TOKEN = re.compile(rf"{MARK}|{HAN}|'s\b|[a-z]+(?:'t|/[a-z]+)?|\d+|->|[→~、,.;:?!。()]")
_SIGNS = {"->": "TO", "→": "TO", "~": "~"} | dict.fromkeys(",:()", ",")
_PLURAL = re.compile(r"(?<=\w\w[^su])s$")
_SUFFIX = re.compile(r"(?<=\w{3})(ied?|ing|ed|ly|e|y)$")
_LONGEST_PHRASE = 5


def cue(pattern: str) -> re.Pattern[str]:
    """A pattern over a gloss that matches whole concepts only. In it, @ stands for a label."""
    return re.compile(rf"(?<!\S)(?:{pattern.replace('@', MARK)})(?!\S)")


_ABOUT_A_BRANCH = r"CONDITION( TO| OF| AT)?|VISIT_NUMBER|BRANCH|DECISION|AT|\?"
_IN_CONTEXT = [
    (cue(r"(?<!START )(?<!FROM )LEAF(?= (NODE )?@)"), "OUTGOING"),  # "leaves"
    (cue(r"(?<=, )HOLD(?= (START|ROOT|END|IT|@)[^@]*[,.])"), "INCLUDE"),
    (cue(r"FROM FROM"), "FROM"),
    (cue(r"(?<=, )(WHETHER )?DIRECT AND(?! DIRECT| NEXT)[^,.]*(?= [,.])"), "FAR"),
    (cue(r"NONE (\?|PATH OF) REACH"), "LOST"),
    (cue(r"^(AT )?(DIAGRAM )+(AT )?,"), ","),
    (cue(r"NONE (\w+ ){0,2}BETWEEN"), "DIRECT"),
    (cue(r"NONE PATH( CAN)? (VISIT|LEAD|REACH)(?! @)"), "LOST"),
    (cue(r"(LEAD|VISIT) NOT(?= (WHICH|OF))"), "LOST"),
    # What is left of the clauses that gave conditions.
    (cue(rf"(({_ABOUT_A_BRANCH}) )*~( ({_ABOUT_A_BRANCH}|IF \?|IF BACK))*"), "~"),
    (cue(r"~( (,|AND|IF))* ~( (,|AND|IF|~))*(?<=~)"), "~"),
    (cue(r"BOUND(?= (ROOT|END|ALL ROOT))"), "TO"),  # "up to"
    (cue(r"BRANCH( DIRECT| FAR)? TO(?! ROOT)"), r"HOLD\1"),
    (cue(r"NOT (CAN )?AVOID|NONE (PATH )?(CAN )?AVOID(?! @| ALL| NODE| STEP| LEVEL)"), "MUST"),
    (cue(r"(NOT|NONE) ((CAN|NEXT|FROM|START|ROOT|NODE) )*REACH"), r"LOST"),
    (cue(r"NOT INCLUDE|(?<=, )NONE(?= @ \.)"), "EXCLUDE"),
]


@lru_cache(maxsize=4096)
def gloss(text: str) -> str:
    """The concepts in a text, with "?" for unknown words, "," within sentences and "." after."""
    concepts = " ".join(concept for concept in _concepts(tokens(text)) if concept != "FILLER")
    for pattern, meant in _IN_CONTEXT:
        concepts = pattern.sub(meant, concepts)
    return re.sub(r"\?( \?)+", "?", concepts)


def tokens(text: str) -> list[str]:
    """English words, Chinese characters, numbers, labels and punctuation."""
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).lower())


def is_chinese(text: str) -> bool:
    return bool(re.search(HAN, text))


def is_known(text: str) -> bool:
    """Whether questions use each of these words for themselves."""
    return UNKNOWN not in _concepts(tokens(text))


def stem(word: str) -> str:
    return re.sub(r"([bdglmnprt])\1$", r"\1", _SUFFIX.sub("", _PLURAL.sub("", word)))


def _concepts(words: list[str]) -> Iterator[str]:
    at = 0
    while at < len(words):
        sizes = range(min(_LONGEST_PHRASE, len(words) - at), 0, -1)
        phrases = ((size, _concept(words[at : at + size])) for size in sizes)
        size, concept = next((found for found in phrases if found[1]), (1, _literal(words[at])))
        yield concept
        at += size


def _concept(phrase: list[str]) -> str:
    exact, stemmed = _lexicon()
    return exact.get(tuple(phrase)) or stemmed.get(tuple(map(stem, phrase)), "")


def _literal(word: str) -> str:
    if word.isdigit() or re.fullmatch(MARK, word):
        return word
    return UNKNOWN if word[0].isalpha() else _SIGNS.get(word, ".")


@cache
def _lexicon() -> tuple[dict[tuple[str, ...], str], dict[tuple[str, ...], str]]:
    """The concept of each phrase as it is listed, and of its stems."""
    text = (files(__package__) / "lexicon.yaml").read_text(encoding="utf-8")
    exact = {
        tuple(tokens(phrase)): concept
        for concept, phrases in yaml.safe_load(text).items()
        for phrase in phrases.split()
    }
    # Of several forms of a word, the shortest speaks for those that aren't listed.
    longest_first = sorted(exact, key=lambda phrase: -len("".join(phrase)))
    return exact, {tuple(map(stem, phrase)): exact[phrase] for phrase in longest_first}
