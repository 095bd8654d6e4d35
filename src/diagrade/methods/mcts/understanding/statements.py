"""Finding where a question says, in its own words, which branch a decision takes.

"The card is declined" is the No branch of "Card accepted?", and "the pads measure 2 mm" the
"< 3 mm" branch of "Brake pads?". Words that can't bear on the branch, like "measure", are passed.
"""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from diagrade.methods.mcts.labels import polarity
from diagrade.methods.mcts.terms import Term
from diagrade.methods.mcts.understanding.chart import Arc
from diagrade.methods.mcts.understanding.matching import (
    ACTORS,
    DETERMINERS,
    IDLE,
    Label,
    Word,
    is_decisive,
    label_of,
    root_of,
    runs,
    split,
)
from diagrade.methods.mcts.understanding.words import is_chinese

_COPULAS = frozenset(["is", "are", "was", "were", "has", "have", "had", "gets", "got"])
_LOOSE = 4
"""The cost of a condition that has idle words around it."""
_RELATIONS = {
    "greater than|more than|higher than|longer than|older than|above|over|exceeds?|exceeding"
    "|大 于|高 于|超 过|多 于": ">",
    "less than|fewer than|lower than|shorter than|younger than|below|under|小 于|低 于|少 于": "<",
    "at least|至 少": "≥",
    "at most|up to|within|至 多": "≤",
}
_AFTER = {"or (more|over|above|higher)": "≥", "or (less|fewer|under|below|lower)": "≤"}
_QUANTITY = re.compile(
    rf"(?:(?P<before>{'|'.join(_RELATIONS)}) )?(?P<number>(minus )?\d+( point \d+)?) "
    rf"(?:(?P<after>{'|'.join(_AFTER)}) )?"
)


class Range(NamedTuple):
    low: float
    high: float
    size: int
    """In words."""


class Said(NamedTuple):
    """A statement about a decision: where it ends, and which of the label's words it has."""

    end: int
    branch: str
    met: Sequence[Word]
    cost: int


def conditions(said: list[str], idle: frozenset[int], nodes: Sequence[Label]) -> list[list[Arc]]:
    """For each word, the conditions that begin there. `idle` is where the idle words are."""
    found: list[dict[tuple[int, Label, str], int]] = [{} for _ in said]
    roots, decisions = list(map(root_of, said)), [label for label in nodes if label.branches]
    steps = [label for label in nodes if not label.branches]
    topics = ACTORS | {word.root for label in steps for word in label.words}
    # The words of a branch or of another decision may be the ones that say what is meant.
    taken = {w.root for label in decisions for b in label.branches for w in label_of(b).words}
    taken |= {
        label.words[-1].root for label in decisions if label.words and label.text.isascii()
    } - ACTORS
    taken |= {word.root for label in decisions for word in label.words} - topics
    for label in decisions:
        own = {word.root for word in label.words}
        free = frozenset(at for at in idle if roots[at] not in taken - own or said[at] in IDLE)
        for at in range(len(said)):
            for each in _statements(said, at, label, free):
                missing = own - {word.root for word in each.met}
                is_yes_or_no = polarity(each.branch) is not None
                if is_yes_or_no and missing and not _has_the_point(label, each.met, steps):
                    continue
                cost = each.cost + (0 if not missing else 1 if missing <= {*roots[:at]} else 3)
                # What is missing may have been put otherwise: "light bleeding" isn't heavy.
                is_vague = missing and (is_yes_or_no or missing == own)
                subjects = (ACTORS if is_yes_or_no else topics) if is_vague else None
                for start, end in _spans(said, at, each.end, free, subjects):
                    key, loose = (end, label, each.branch), (start, end) != (at, each.end)
                    total = cost + _LOOSE * loose
                    found[start][key] = min(total, found[start].get(key, total))
    return [[arc for key, cost in here.items() for arc in _arcs(*key, cost)] for here in found]


def _arcs(end: int, label: Label, branch: str, cost: int) -> Iterator[Arc]:
    yield Arc("Condition", end, Term("when", (label.text, branch, Term("_"))), cost)
    if len(others := [other for other in label.branches if other != branch]) == 1:
        yield Arc("Contrary", end, Term("when", (label.text, others[0], Term("_"))), cost)


def _spans(
    said: list[str], at: int, end: int, free: frozenset[int], subjects: frozenset[str] | None
) -> Iterator[tuple[int, int]]:
    """A statement with any of the idle words around it, and no other subject than those given."""
    starts, ends = [at], [end]
    while (start := starts[-1] - 1) in free:
        is_a_verb = said[start].endswith("ing") and said[start - 1] in _COPULAS
        is_allowed = subjects is None or root_of(said[start]) in subjects
        if not (is_allowed or is_a_verb or said[start] in IDLE):
            break
        starts.append(start)
    while ends[-1] in free and said[ends[-1]] not in _COPULAS:  # "The valid parcel is lost."
        ends.append(ends[-1] + 1)
    return product(starts, ends)


def _statements(said: list[str], at: int, label: Label, free: frozenset[int]) -> Iterator[Said]:
    yield from _of_a_quantity(said, at, label, free)
    by_polarity = {polarity(branch): branch for branch in label.branches}
    for end, met, denies, cost in runs(said, at, label.words, True, free):
        if branch := by_polarity.get(denies == label.denies):
            yield Said(end, branch, met, cost)
    for branch in (branch for branch in label.branches if polarity(branch) is None):
        own = label_of(branch)
        rest = tuple(word for word in label.words if word.sense not in {w.sense for w in own.words})
        others = [other for other in label.branches if other != branch]
        for end, met, denies, cost in runs(said, at, (*own.words, *rest), True, free):
            if own.words and set(own.words) <= set(met):
                if denies == own.denies:
                    yield Said(end, branch, [*met, *set(label.words) - set(rest)], cost)
                elif len(others) == 1:
                    yield Said(end, others[0], met, cost + 1)


def _has_the_point(label: Label, met: Sequence[Word], steps: Sequence[Label]) -> bool:
    """Whether the words say what a decision asks, and not only what it asks about."""
    missing = [word for word in label.words if word not in met]
    if any(is_decisive(w) or w.sense.startswith("#") for w in missing):
        return False
    if "是否" in label.text:
        return set(label_of(label.text.rpartition("是否")[2]).words) <= set(met)
    point = label.words[-2:] if is_chinese(label.text) else label.words[-1:]
    # "Strong event?" isn't answered by "the event", which the steps speak of too.
    is_a_topic = len(met) == len(point) and any(set(point) <= set(s.words) for s in steps)
    return (set(point) <= set(met) and not is_a_topic) or any(w.sense[0] == "#" for w in met)


def _of_a_quantity(said: list[str], at: int, label: Label, free: frozenset[int]) -> Iterator[Said]:
    """Its subject and then a value, which must lie within the range of just one branch."""
    subject, unit, ranges = _ranges(label)
    for end, met, denies, cost in runs(said, at, subject, True, free) if ranges else ():
        while not (value := _range_at(said, end)) and (end in free or said[end:][:1] == ["equals"]):
            end += 1
        if not value or denies or label.denies:
            continue
        end += value.size
        end += len(unit) * (list(map(root_of, said[end : end + len(unit)])) == unit)
        has_another_unit = unit and end in free and root_of(said[end - 1]) != unit[-1]
        fitting = [b for b, r in ranges if r.low <= value.low and value.high <= r.high]
        if len(fitting) == 1 and not (has_another_unit and said[end] not in _COPULAS | DETERMINERS):
            yield Said(end, fitting[0], label.words if len(met) == len(subject) else met, cost + 1)


def _ranges(label: Label) -> tuple[tuple[Word, ...], list[str], list[tuple[str, Range]]]:
    """What a decision measures, in which unit, and the values for which each branch is taken."""
    by_polarity = {polarity(branch): branch for branch in label.branches}
    words = split(label.text.rstrip("?？"))
    for at in range(len(words)) if by_polarity.keys() == {True, False} else ():
        if (yes := _range_at(words, at)) and math.isinf(yes.high - yes.low):
            below = -math.inf, math.nextafter(yes.low, -math.inf)
            above = math.nextafter(yes.high, math.inf), math.inf
            no = Range(*(below if yes.high == math.inf else above), 0)
            unit = list(map(root_of, words[at + yes.size :]))
            subject = label_of(" ".join(words[:at])).words
            return subject, unit, [(by_polarity[True], yes), (by_polarity[False], no)]
    found = [(b, r) for b in label.branches if (r := _range_at(split(b), 0))]
    units = {tuple(map(root_of, split(branch)[r.size :])) for branch, r in found}
    return (label.words, list(units.pop()), found) if len(units) == 1 else ((), [], [])


def _range_at(said: list[str], at: int) -> Range | None:
    if not (match := _QUANTITY.match(" ".join([*said[at : at + 8], ""]))):
        return None
    value = float(match["number"].replace("minus ", "-").replace(" point ", "."))
    words = match["before"] or match["after"] or ""
    sign = next((s for p, s in (_RELATIONS | _AFTER).items() if re.fullmatch(p, words)), "=")
    low = {">": math.nextafter(value, math.inf), "<": -math.inf, "≤": -math.inf}.get(sign, value)
    high = {"<": math.nextafter(value, -math.inf), ">": math.inf, "≥": math.inf}.get(sign, value)
    return Range(low, high, match[0].count(" "))
