"""Judging one answer against its question's gold answer and constraints."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from diagrade.questions.canonical import as_number, canonical, comparable
from diagrade.questions.constraints import (
    Constraints,
    CountConstraints,
    PathConstraints,
    SetConstraints,
)
from diagrade.questions.example import Example
from diagrade.questions.types import Form, Items

_COMMA = re.compile(r"(\s*(?:,(?!\d{3}\b)|，)\s*(?:and\s+)?|\s+and\s+)")
_YEARS = range(1000, 2101)


@dataclass(frozen=True, slots=True)
class Verdict:
    right: bool
    hits: int
    """How many items the two sets share."""
    predicted: int
    gold: int


def judge(example: Example, answer: Items, *, years_exact: bool = False) -> Verdict:
    if example.form is not Form.CHOICE:
        answer = _regrouped(answer, _known_labels(example), all_known=bool(example.labels))
    given, gold = comparable(answer, example.form), comparable(example.answer, example.form)
    hits = _hits(set(given), set(gold), Decimal(str(example.tolerance)), years_exact)
    if example.constraints is not None and example.form is not Form.CHOICE:
        right = meets(example.constraints, answer)
    elif example.form is Form.PATH:
        right = given == gold
    else:
        right = hits == len(given) == len(gold)
    return Verdict(right, hits, len(set(given)), len(set(gold)))


def meets(constraints: Constraints, answer: Items) -> bool:
    match constraints:
        case CountConstraints():
            return len(answer) == 1 and as_number(answer[0]) == constraints.count
        case SetConstraints():
            return comparable(answer, Form.LIST) == comparable(constraints.items, Form.LIST)
        case PathConstraints():
            return _is_valid_walk(comparable(answer, Form.PATH), constraints)


def _is_valid_walk(walk: Items, rules: PathConstraints) -> bool:
    if not walk or (walk[0], walk[-1]) != (canonical(rules.start), canonical(rules.end)):
        return False
    edges = {tuple(map(canonical, edge)) for edge in rules.edges}
    hops = {edge[:2] for edge in edges}
    conditions = {canonical(node): branch for node, branch in rules.conditions.items()}
    visits: Counter[str] = Counter()
    for here, there in pairwise(walk):
        branch = conditions.get(here)
        if isinstance(branch, tuple):
            if visits[here] == len(branch):
                return False
            branch = branch[visits[here]]
        visits[here] += 1
        if (here, there) not in hops or (branch and (here, there, canonical(branch)) not in edges):
            return False
    return (
        all(visits[node] == len(b) for node, b in conditions.items() if isinstance(b, tuple))
        and all(canonical(node) in walk for node in rules.mandatory)
        and not any(canonical(node) in walk for node in rules.unreachable)
    )


def _hits(given: set[str], gold: set[str], tolerance: Decimal, years_exact: bool) -> int:
    """The overlap, in which each given number may stand for one gold number that it is near."""
    if not tolerance:
        return len(given & gold)
    hits = sum(as_number(item) is None for item in given & gold)
    numbers = sorted(value for item in given if (value := as_number(item)) is not None)
    ranges = []
    for value in (value for item in gold if (value := as_number(item)) is not None):
        is_year = value == int(value) and int(value) in _YEARS
        slack = 0 if years_exact and is_year else tolerance * abs(value)
        ranges.append((value + slack, value - slack))
    for high, low in sorted(ranges):  # Serving the range that ends first matches the most.
        near = next((number for number in numbers if low <= number <= high), None)
        if near is not None:
            numbers.remove(near)
            hits += 1
    return hits


def _known_labels(example: Example) -> set[str]:
    labels = [*example.answer, *example.labels]
    if isinstance(example.constraints, PathConstraints):
        labels += [label for edge in example.constraints.edges for label in edge[:2]]
    return set(map(canonical, labels))


def _regrouped(answer: Items, known: Collection[str], all_known: bool) -> Items:
    """Settle what the reader couldn't without labels: which marks separate, and which are text."""
    if len(answer) > 1:
        whole = [text for mark in ("; ", " -> ") if canonical(text := mark.join(answer)) in known]
        return (whole[0],) if whole and not set(map(canonical, answer)) <= set(known) else answer
    if not answer or canonical(answer[0]) in known:
        return answer
    parts, items, start = _COMMA.split(answer[0]), [], 0  # Pieces alternate with their commas.
    while start < len(parts):
        end = _end_of_label(parts, start, known)
        items.append("".join(parts[start:end]))
        start = end + 1
    # Unless all labels are known, a text with none in it may be one that holds a comma.
    split = all_known or any(canonical(item) in known for item in items)
    return tuple(filter(None, items)) if split else answer


def _end_of_label(parts: list[str], start: int, known: Collection[str]) -> int:
    """Where the longest known label that begins at `start` ends, or else that one piece."""
    found, longest = start + 1, max(map(len, known))
    for end in range(start + 1, len(parts) + 1, 2):
        label = canonical("".join(parts[start:end]))
        if len(label) > longest:  # Trying every end takes minutes on a reply that loops.
            break
        found = end if label in known else found
    return found
