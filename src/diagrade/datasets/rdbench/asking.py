"""Choosing a chart's questions, wording them, and giving some of them choices."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count, islice

from diagrade.datasets.rdbench.kinds import KINDS
from diagrade.datasets.rdbench.kinds.draft import Chart, Conditions, Draft, Kind, shuffled
from diagrade.datasets.rdbench.library import wordings
from diagrade.questions.constraints import Constraints, CountConstraints, SetConstraints
from diagrade.questions.types import Form, Items

QUESTIONS_PER_IMAGE = 23
LEVEL_SHARES = {1: 1, 2: 2, 3: 4, 4: 3}
_CHOICE_SHARE = 0.35
_CHOICES = 4
# Every number of choices divides this, so a count that starts anywhere below it favours no place.
_PLACES = 12


@dataclass(frozen=True)
class Question:
    kind: str
    level: int
    text: str
    form: Form
    answer: Items
    choices: Items
    constraints: Constraints | None


def ask_about(chart: Chart, image_number: int, rng: random.Random) -> Iterator[Question]:
    places = count(rng.randrange(_PLACES))
    for level, kinds in KINDS[chart.diagram.category].items():
        for kind, draft in islice(_in_turn(kinds, chart, rng), _quota(level, image_number)):
            wording = kind
            choices: Items = ()
            if draft.form is Form.CHOICE or (
                _suits_choices(draft) and rng.random() < _CHOICE_SHARE
            ):
                wording = f"{kind}.one_of" if draft.form is Form.LIST else kind
                right, wrong = _right_and_wrong(draft, rng)
                place = next(places) % (len(wrong) + 1)
                choices = (*wrong[:place], right, *wrong[place:])
                draft = replace(draft, form=Form.CHOICE, answer=(right,))
            text = _worded(rng.choice(wordings().questions[wording]), draft)
            constraints = _constraints(draft) if level == 4 else None
            yield Question(kind, level, text, draft.form, draft.answer, choices, constraints)


def _quota(level: int, image_number: int) -> int:
    """A level's share of the questions, with the remainder carried on to the next image."""
    each, whole = QUESTIONS_PER_IMAGE * LEVEL_SHARES[level], sum(LEVEL_SHARES.values())
    return each * (image_number + 1) // whole - each * image_number // whole


def _in_turn(
    kinds: Mapping[str, Kind], chart: Chart, rng: random.Random
) -> Iterator[tuple[str, Draft]]:
    """One question of each kind, and round again, until all have run out."""
    waiting = [(name, kind(chart, rng)) for name, kind in shuffled(kinds.items(), rng)]
    while waiting:
        name, drafts = waiting.pop(0)
        draft = next(drafts, None)
        if draft is not None:
            yield name, draft
            waiting.append((name, drafts))


def _suits_choices(draft: Draft) -> bool:
    return draft.form is Form.NUMBER or bool(draft.wrong)


def _right_and_wrong(draft: Draft, rng: random.Random) -> tuple[str, list[str]]:
    right = rng.choice(draft.answer)
    if draft.form is not Form.NUMBER:
        return right, shuffled(draft.wrong[: _CHOICES - 1], rng)
    # A run of numbers in which the right one may be the least, the greatest or any between.
    least = max(int(right) - rng.randrange(_CHOICES), 0)
    return right, shuffled((str(n) for n in range(least, least + _CHOICES) if n != int(right)), rng)


def _worded(wording: str, draft: Draft) -> str:
    quoted = {slot: f'"{label}"' for slot, label in draft.labels.items()}
    shapes = wordings().shape_plurals.get(draft.shape)
    return wording.format(**quoted, k=draft.k, shapes=shapes, given=_given(draft.conditions))


def _given(conditions: Conditions) -> str:
    words = wordings().conditions
    clauses = [
        words["always"].format(node=node, branch=branch)
        if isinstance(branch, str)
        else words["in_turn"].format(node=node, first=branch[0], second=branch[1])
        for node, branch in conditions.items()
    ]
    return words["given"].format(conditions=words["between"].join(clauses)) if clauses else ""


def _constraints(draft: Draft) -> Constraints:
    if draft.form is Form.NUMBER:
        return CountConstraints(count=int(draft.answer[0]))
    return draft.path or SetConstraints(items=draft.answer)
