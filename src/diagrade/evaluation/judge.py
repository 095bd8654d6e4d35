"""Judging one answer against its question's gold answer and constraints."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import chain, pairwise

from diagrade.diagram.overlap import parts
from diagrade.diagram.transcript import read_transcript
from diagrade.questions.canonical import JOINER, UNIT, as_number, fold, item_key
from diagrade.questions.constraints import (
    Constraints,
    CountConstraints,
    PathConstraints,
    SetConstraints,
)
from diagrade.questions.example import Example
from diagrade.questions.no_answer import NOT_SHOWN
from diagrade.questions.reader import read_reply
from diagrade.questions.types import Form, Items

_YEARS = range(1000, 2101)
_KIND_ASKED = re.compile(r"\b(?:which|what) ([a-z]+)")
_WITH_UNIT = re.compile(rf"(.*\d) ?(?:{UNIT})")


@dataclass(frozen=True, slots=True)
class Verdict:
    right: bool
    hits: int
    """How many items the two sets share."""
    predicted: int
    gold: int


def judge(example: Example, answer: Items, *, years_exact: bool = False) -> Verdict:
    """The verdict against whichever acceptable answer matches best."""
    if example.form is Form.GRAPH:
        return _of_graph(example.answer, answer)
    golds = (example.answer, *example.alternatives)
    if example.json_instruction:
        verdicts = [_verbatim(gold, answer, example.form) for gold in golds]
    else:
        answer = answer if example.form is Form.CHOICE else _regrouped(answer, example)
        verdicts = [_against(gold, answer, example, years_exact) for gold in golds]
    return max(verdicts, key=lambda v: (v.right, v.hits / (v.predicted + v.gold)))


def _of_graph(gold: Items, answer: Items) -> Verdict:
    """It counts triples, and is right if those and the nodes all are."""
    found, truth = read_transcript(answer), read_transcript(gold)
    given, due = parts(found, "triple"), parts(truth, "triple")
    right = given == due and parts(found, "node") == parts(truth, "node")
    return Verdict(right, (given & due).total(), given.total(), due.total())


def _verbatim(gold: Items, answer: Items, form: Form) -> Verdict:
    """SADU's rule: case and repeats count. Only a method's name may gain its "()"."""
    given, due = ([item.replace("()", "") for item in items] for items in (answer, gold))
    right = given == due if form is Form.PATH else sorted(given) == sorted(due)
    return Verdict(right, (Counter(given) & Counter(due)).total(), len(given), len(due))


def _against(gold: Items, answer: Items, example: Example, years_exact: bool) -> Verdict:
    # Choices such as "Aa" and "aa" differ, and come back verbatim.
    given, due = (answer, gold) if example.form is Form.CHOICE else (_keys(answer), _keys(gold))
    hits = _hits(set(given), set(due), Decimal(str(example.tolerance)), years_exact)
    # The constraints describe the first gold answer.
    if example.constraints and example.form is not Form.CHOICE and gold == example.answer:
        right = meets(example.constraints, answer)
    elif example.form is Form.PATH:
        right = given == due
    else:
        right = hits == len(set(given)) == len(set(due))
    return Verdict(right, hits, len(set(given)), len(set(due)))


def _keys(items: Items) -> Items:
    return tuple(map(item_key, items))


def meets(constraints: Constraints, answer: Items) -> bool:
    match constraints:
        case CountConstraints():
            return len(answer) == 1 and as_number(answer[0]) == constraints.count
        case SetConstraints():
            return set(_keys(answer)) == set(_keys(constraints.items))
        case PathConstraints():
            return _is_valid_walk(_keys(answer), constraints)


def _is_valid_walk(walk: Items, rules: PathConstraints) -> bool:
    if not walk or (walk[0], walk[-1]) != (item_key(rules.start), item_key(rules.end)):
        return False
    edges = {tuple(map(item_key, edge)) for edge in rules.edges}
    hops = {edge[:2] for edge in edges}
    conditions = {item_key(node): branch for node, branch in rules.conditions.items()}
    visits: Counter[str] = Counter()
    for here, there in pairwise(walk):
        branch = conditions.get(here)
        if isinstance(branch, tuple):
            if visits[here] == len(branch):
                return False
            branch = branch[visits[here]]
        visits[here] += 1
        if (here, there) not in hops or (branch and (here, there, item_key(branch)) not in edges):
            return False
    return (
        all(visits[node] == len(b) for node, b in conditions.items() if isinstance(b, tuple))
        and all(item_key(node) in walk for node in rules.mandatory)
        and not any(item_key(node) in walk for node in rules.unreachable)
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
    labels = [*example.answer, *example.labels, *chain(*example.alternatives)]
    if isinstance(example.constraints, PathConstraints):
        labels += [label for edge in example.constraints.edges for label in edge[:2]]
    return set(map(item_key, labels))


def _regrouped(answer: Items, example: Example) -> Items:
    """Settle what the reader couldn't without labels: which marks separate, and which are text."""
    known = _known_labels(example)
    if known.issuperset(_keys(answer)):
        return answer
    pieces = [piece for item in answer for piece in (*JOINER.split(item), None)]
    # The reader split at marks that a label may hold after all. They compare as a space or arrow.
    for mark in ("; ", " -> "):
        items = _labels_in([mark if piece is None else piece for piece in pieces[:-1]], known)
        if known.issuperset(_keys(items)):
            return items
    found: list[str] = []
    for item in answer:
        items = _labels_in(JOINER.split(item), known)
        # Unless all labels are known, a text with none in it may be one that holds a comma.
        split = example.labels or not known.isdisjoint(_keys(items))
        found += items if split else [item]
    return tuple(item if item_key(item) in known else _as_gold(item, example) for item in found)


def _labels_in(parts: list[str], known: Collection[str]) -> Items:
    """Pieces, which alternate with what joins them, grouped into the longest known labels."""
    items, start = [], 0
    while start < len(parts):
        end = _end_of_label(parts, start, known)
        items.append("".join(parts[start:end]))
        start = end + 1
    return tuple(filter(None, items))


def _as_gold(item: str, example: Example) -> str:
    """The reader may take "It is off" for "off". A gold answer is then read the same way."""
    golds, key = [*example.answer, *chain(*example.alternatives)], item_key(item)
    for gold in golds:
        if _may_read_as(gold, key) and _reading(gold, example.question) == (key,):
            return gold
    # To "Which region ...?", "the West region" and "the line for West" both say West.
    for kind in _KIND_ASKED.findall(example.question.lower()):
        name = re.sub(rf"^{kind} for | {kind}$", "", key)
        if name in map(item_key, golds):
            return name
    # A gold number without a unit leaves the unit to the question: "37 mm" is then 37.
    measured = _WITH_UNIT.fullmatch(fold(item))
    if measured and all(as_number(text) is not None for text in (measured[1], *golds)):
        return measured[1]
    return item


def _may_read_as(gold: str, key: str) -> bool:
    """Reading is slow. It gives a text's own words, or else a number, a yes, a no or no answer."""
    if (
        key in ("yes", "no", "cannot be determined", *NOT_SHOWN.values())
        or as_number(key) is not None
    ):
        return True
    return set(filter(str.isalpha, key)) <= set(fold(gold))


@lru_cache(maxsize=1024)
def _reading(gold: str, question: str) -> Items:
    return _keys(read_reply(gold, Form.TEXT, question=question))


def _end_of_label(parts: list[str], start: int, known: Collection[str]) -> int:
    """Where the longest known label that begins at `start` ends, or else that one piece."""
    found, longest = start + 1, max(map(len, known))
    for end in range(start + 1, len(parts) + 1, 2):
        label = item_key("".join(parts[start:end]))
        if len(label) > longest:  # Trying every end takes minutes on a reply that loops.
            break
        found = end if label in known else found
    return found
