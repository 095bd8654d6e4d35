"""Whether two texts are one label, allowing for typing and OCR errors but not for other words."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz.distance import Indel, LCSseq

from diagrade.questions.canonical import fold

WORD = re.compile(r"[\u4e00-\u9fff]|[^\W_\u4e00-\u9fff]+|[<>=+*≤≥≠]|!(?==)|(?<!\S)-(?=[\s\d])")
ARTICLES = frozenset({"the", "an"})  # "a" is often a name, as in "Plan A"
_LOOKALIKES = str.maketrans("01iρ", "ollp")  # what OCR confuses
_LEAST_LIKENESS = 0.75
_CLEAR_LEAD = 0.1
_FEWEST_FOR_A_HAN_SLIP = 6  # In a shorter label, another character makes another word.
_POLARITY = dict.fromkeys(["yes", "y", "true", "是", "是的", "对", "真"], True) | dict.fromkeys(
    ["no", "n", "false", "否", "不是", "不", "错", "假"], False
)
_HAN_RUN = re.compile(r"[\u4e00-\u9fff]+")
# One of these characters is all that parts "approved" from "not approved", or level 1 from level 2.
_DECISIVE = frozenset("不未无非没否一二三四五六七八九十上下前后内外高低大小左右出入")


@lru_cache(maxsize=65_536)
def words(text: str) -> tuple[str, ...]:
    found = WORD.findall(fold(text))
    return tuple(word for word in found if word not in ARTICLES) or tuple(found)


def likeness(first: str, second: str) -> float:
    """1 for the same label, less for a misspelling of it, and 0 for another label."""
    ours, theirs = words(first), words(second)
    if not ours or not theirs:
        return 0.0
    if "".join(ours) == "".join(theirs):
        return 1.0
    if _negates(ours, theirs) or _negates(theirs, ours):
        return 0.0
    left, right = ("".join(side).translate(_LOOKALIKES) for side in (ours, theirs))
    score = Indel.normalized_similarity(left, right)
    if score < _LEAST_LIKENESS:
        return 0.0
    # "Scan purchase order" is close to "Send purchase order", but a whole word differs.
    edits = Indel.editops(left, right)
    dropped = {edit.src_pos for edit in edits if edit.tag == "delete"}
    added = {edit.dest_pos for edit in edits if edit.tag == "insert"}
    return 0.99 * score if _survive(ours, dropped) and _survive(theirs, added) else 0.0


def _negates(ours: tuple[str, ...], theirs: tuple[str, ...]) -> bool:
    opposites = {prefix + word for word in theirs for prefix in ("un", "non", "dis", "in", "im")}
    return any(word in opposites and word not in "".join(theirs) for word in ours)


def _survive(label: tuple[str, ...], changed: set[int]) -> bool:
    """Whether each word keeps most of its letters. Numbers and short words must keep all."""
    if len(changed) == 1 and _HAN_RUN.fullmatch(character := "".join(label)[min(changed)]):
        return character not in _DECISIVE and len(label) >= _FEWEST_FOR_A_HAN_SLIP
    start = 0
    for word in label:
        allowed = 0 if word.isdigit() or word == "not" or len(word) < 3 else max(1, len(word) // 5)
        if len(changed.intersection(range(start, start + len(word)))) > allowed:
            return False
        start += len(word)
    return True


def closest(text: str, labels: Iterable[str]) -> tuple[str, ...]:
    """The spellings of the label that `text` names. None, if two labels fit equally well."""
    scores = {label: likeness(text, label) for label in labels}
    top = max(scores.values(), default=0.0)
    best = tuple(label for label, score in scores.items() if score == top > 0)
    return best if len({words(label) for label in best}) == 1 else ()


def abridged(text: str, labels: Iterable[str]) -> tuple[str, ...]:
    """The only label that holds `text` as most of its words."""
    found = tuple(label for label in labels if _is_most_of(text, label))
    return found if len({words(label) for label in found}) == 1 else ()


def _is_most_of(part: str, whole: str) -> bool:
    size, all_words = len(words(part)), words(whole)
    runs = (" ".join(all_words[at : at + size]) for at in range(len(all_words) - size + 1))
    return 2 * size > len(all_words) and "not" not in all_words and bool(closest(part, runs))


def remnant_of(text: str, labels: Iterable[str]) -> tuple[str, ...]:
    """The one label that may be what OCR made of `text` after a smudge hid some of it."""
    scores = sorted((_kept(label, text), label) for label in set(labels))[::-1]
    (top, label), (second, _) = [*scores, (0.0, ""), (0.0, "")][:2]
    return (label,) if top > second + _CLEAR_LEAD else ()


def _kept(read: str, text: str) -> float:
    """The share of `text` that is left in `read`, or 0 if `read` says something of its own."""
    left, right = ("".join(words(side)).translate(_LOOKALIKES) for side in (read, text))
    kept = LCSseq.similarity(left, right)
    if kept < max(2, 0.7 * len(left), 0.35 * len(right)):
        return 0.0
    own, lost = (set(words(a)) - set(words(b)) for a, b in ((read, text), (text, read)))
    # "Send order" is no remnant of "Scan order", nor "Step 12" of "Step 13".
    swapped = len(own) == len(lost) == 1 and abs(len(left) - len(right)) <= 1
    if swapped and (min(own).isdigit() or Indel.normalized_similarity(min(own), min(lost)) <= 0.5):
        return 0.0
    return (
        0.0
        if {"not", "never"} & (own | lost) or own & _DECISIVE
        else kept / max(len(left), len(right))
    )


def may_be_misread(text: str, read: str) -> bool:
    """Whether OCR could conceivably have made `read` of `text`, or of a text that holds it."""
    left, right = ("".join(words(side)).translate(_LOOKALIKES) for side in (text, read))
    is_a_part = left in right or (right in left and 2 * len(right) >= len(left))
    is_alike = LCSseq.similarity(left, right) >= _LEAST_LIKENESS * max(len(left), len(right))
    return not right or is_a_part or is_alike


def polarity(text: str) -> bool | None:
    """True for a way of writing yes, False for no, and None for anything else."""
    return _POLARITY.get("".join(words(text)))
