"""Choosing a diagram's questions and their choices, and wording them.

Invented wrong choices can be told from the right one without the picture: answers are often
decisions, or small numbers. So the choices are the answers to several questions of one kind, and
which of those questions is asked is decided afterwards, at random.
"""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, TypeVar

from diagrade.data.rdbench.kinds import FLOWCHART_KINDS, IN_A_FISHBONE, TREE_KINDS
from diagrade.data.rdbench.kinds.draft import Chart, Conditions, Draft, echoes, shuffled
from diagrade.data.rdbench.schema import Schema
from diagrade.data.rdbench.wordings import ConditionWords, Terms, Wording, terms, wordings
from diagrade.questions.constraints import Constraints, CountConstraints, SetConstraints
from diagrade.questions.types import Form, Items

Member = tuple[Draft, str]
"""A question, and the choice that is right for it and for none of its relatives."""
QUESTIONS_PER_IMAGE = 23
LEVEL_SHARES = {1: 1, 2: 2, 3: 4, 4: 3}
Words = TypeVar("Words", Wording, ConditionWords)

_MOST = 4
_CHOICE_SHARE = 0.35
HELD_OUT_SHARE = 0.5


@dataclass(frozen=True)
class Question:
    kind: str
    level: int
    text: str
    wording: str
    form: Form
    answer: Items
    choices: Items
    constraints: Constraints | None
    more: Mapping[str, Any] = field(default_factory=dict)
    """Further fields of its row."""


def ask_about(
    schema: Schema,
    image_number: int,
    rng: random.Random,
    *,
    held_out: bool = False,
    any_tree: bool = False,
) -> Iterator[Question]:
    """Equal states of `rng` ask the same of a flowchart in each language.

    With `held_out`, half the wordings are those kept for testing. With `any_tree`, the questions
    are the same whether the tree is a hierarchy or a fishbone.
    """
    chart, words = Chart(schema), terms(schema.language)
    subject = "tree" if any_tree else schema.diagram.category
    pool = wordings(schema.language, subject)
    names = IN_A_FISHBONE if subject == "fishbone" else {}
    for level, kinds in (FLOWCHART_KINDS if subject == "flowchart" else TREE_KINDS).items():
        worded = shuffled(((name, kind) for name, kind in kinds.items() if name in pool), rng)
        drafts = [(name, list(kind(chart, rng))) for name, kind in worded]
        posed = in_turn(drafts, rng, in_a_tree=subject != "flowchart")
        for kind, draft, right, choices in islice(posed, quota(level, image_number)):
            unseen = rng.random() < HELD_OUT_SHARE and held_out
            key = f"{kind}.one_of" if choices and draft.form is Form.LIST else kind
            wording = one_of(pool[key], unseen, rng)
            given = given_in(draft.conditions, one_of(words.conditions, unseen, rng))
            text = filled(wording.template, draft, words, given)
            if choices:
                draft = replace(draft, form=Form.CHOICE, answer=right)
            constraints = constraints_of(draft) if level == 4 else None
            name = names.get(kind, kind)
            yield Question(name, level, text, wording.id, draft.form, right, choices, constraints)


def quota(level: int, image_number: int) -> int:
    """A level's share of the questions, with the remainder carried on to the next image."""
    each, whole = QUESTIONS_PER_IMAGE * LEVEL_SHARES[level], sum(LEVEL_SHARES.values())
    return each * (image_number + 1) // whole - each * image_number // whole


def in_turn(
    waiting: Sequence[tuple[str, list[Draft]]], rng: random.Random, in_a_tree: bool = False
) -> Iterator[tuple[str, Draft, Items, Items]]:
    """One of each kind, and round again until all run out, with its answer and any choices."""
    while waiting := [(name, drafts) for name, drafts in waiting if drafts]:
        for name, drafts in waiting:
            draft = drafts[0]
            wanted = draft.form is Form.CHOICE or rng.random() < _CHOICE_SHARE
            if wanted and (offer := with_choices(draft, drafts[1:], rng, no_echoes=in_a_tree)):
                draft, right, choices = offer
                yield name, draft, (right,), choices
            else:
                yield name, draft, draft.answer, ()
            drafts.remove(draft)


def one_of(options: Sequence[Words], held_out: bool, rng: random.Random) -> Words:
    return rng.choice([option for option in options if option.held_out == held_out])


def filled(template: str, draft: Draft, words: Terms, given: str) -> str:
    quoted = {slot: words.quoted.format(label) for slot, label in draft.labels.items()}
    plural = words.kind_plurals.get(draft.node_kind)
    return template.format(**quoted, k=draft.k, nodes=plural, given=given)


def given_in(conditions: Conditions, words: ConditionWords) -> str:
    clauses = [
        words.always.format(node=node, branch=branch)
        if isinstance(branch, str)
        else words.in_turn.format(node=node, first=branch[0], second=branch[1])
        for node, branch in conditions.items()
    ]
    return words.given.format(conditions=words.between.join(clauses)) if clauses else ""


def constraints_of(draft: Draft) -> Constraints:
    if draft.form is Form.NUMBER and draft.answer[0].isdecimal():
        return CountConstraints(count=int(draft.answer[0]))
    return draft.path or SetConstraints(items=draft.answer)


def with_choices(
    first: Draft, others: Sequence[Draft], rng: random.Random, *, no_echoes: bool = False
) -> tuple[Draft, str, Items] | None:
    """The question to ask, its right choice and all its choices. None if it must stay open.

    With `no_echoes`, no choice shares a word with the question.
    """
    if first.form in (Form.YES_NO, Form.PATH):
        return None
    if first.wrong:
        right = rng.choice(first.answer)
        return first, right, tuple(shuffled((right, *first.wrong[: _MOST - 1]), rng))
    items = shuffled(first.answer, rng)
    families = (_family((first, item), others, rng, no_echoes) for item in items)
    family = max(families, key=len)
    if len(family) < 2:
        return None
    asked, right = rng.choice(family)
    return asked, right, tuple(shuffled((item for _, item in family), rng))


def _family(
    first: Member, others: Sequence[Draft], rng: random.Random, no_echoes: bool
) -> list[Member]:
    family = [first]
    for draft in others:
        if len(family) < _MOST and (draft.family, draft.k) == (first[0].family, first[0].k):
            members = [(draft, item) for item in draft.answer]
            fitting = [new for new in members if all(_are_apart(new, old) for old in family)]
            if no_echoes:
                fitting = [new for new in fitting if not _has_an_echo([*family, new])]
            if fitting:
                family.append(rng.choice(fitting))
    return family


def _has_an_echo(family: Sequence[Member]) -> bool:
    named = " ".join(label for draft, _ in family for label in draft.mentioned)
    offered = " ".join(item for _, item in family)
    return echoes(named, offered)


def _are_apart(one: Member, other: Member) -> bool:
    """Neither choice is right for the other's question, or ruled out by being named in it."""
    return not any(
        item in draft.answer or item in draft.mentioned
        for draft, item in ((one[0], other[1]), (other[0], one[1]))
    )
