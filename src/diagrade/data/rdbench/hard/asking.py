"""Choosing and wording a hard flowchart's questions. A level follows from the arrows to follow."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

import networkx as nx

from diagrade.data.rdbench.asking import (
    HELD_OUT_SHARE,
    Question,
    constraints_of,
    filled,
    given_in,
    in_turn,
    one_of,
    quota,
)
from diagrade.data.rdbench.hard.process import Process
from diagrade.data.rdbench.kinds import FLOWCHART_KINDS, chains
from diagrade.data.rdbench.kinds.draft import Chart, Draft, Kind, shuffled
from diagrade.data.rdbench.schema import Language
from diagrade.data.rdbench.wordings import terms, wordings
from diagrade.questions.no_answer import NOT_SHOWN, OFFERS
from diagrade.questions.types import Form

KINDS: Mapping[str, Kind] = {
    **{name: kind for kinds in FLOWCHART_KINDS.values() for name, kind in kinds.items()},
    "two_relations": chains.two_relations,
    "three_relations": chains.three_relations,
}
LONGEST_ANSWER = 12
"""In nodes. A longer one wouldn't fit a reply's tokens."""
_MOST_CONDITIONS = 5
_ARROWS = dict.fromkeys(("successors", "predecessors", "direction", "edge_condition", "branch"), 1)
# With choices, these would be settled by one arrow, or by what a label sounds like.
_NO_CHOICES = ("start", "ends", "prerequisites", "unreachable", "descendants")
_UNANSWERABLE = 0.14
"""Of the questions that name a node and aren't yes or no, which makes a tenth of all."""
_OTHER_THAN_A_NODE = 0.5


def level_of(steps: int) -> int:
    return 1 + (steps >= 1) + (steps >= 2) + (steps >= 4)


def ask_hard(
    process: Process, image_number: int, rng: random.Random, held_out: bool = False
) -> Iterator[Question]:
    """With `held_out`, half the wordings are those kept for testing."""
    chart, language = Chart(process.schema, LONGEST_ANSWER - 1), process.schema.language
    by_level: dict[int, dict[str, list[Draft]]] = {level: {} for level in FLOWCHART_KINDS}
    for name, kind in KINDS.items():
        for draft in kind(chart, rng):
            draft = replace(draft, steps=_steps(name, draft, chart))
            if fair := _fair(name, draft, process):
                by_level[level_of(draft.steps)].setdefault(name, []).append(fair)
    asked = set()
    for level, kinds in by_level.items():
        posed = in_turn(shuffled(kinds.items(), rng), rng)
        for name, draft, answer, choices in islice(posed, quota(level, image_number)):
            spoilt = _spoilt(name, draft, process, rng) if rng.random() < _UNANSWERABLE else None
            draft, answer = (spoilt, (NOT_SHOWN[language],)) if spoilt else (draft, answer)
            unseen = rng.random() < HELD_OUT_SHARE and held_out
            text, wording = _worded(name, draft, bool(choices), language, unseen, rng)
            if text in asked:
                continue
            asked.add(text)
            if choices:
                draft, choices = replace(draft, form=Form.CHOICE), (*choices, NOT_SHOWN[language])
            at = level_of(draft.steps)
            rules = constraints_of(replace(draft, answer=answer)) if at == 4 else None
            more: dict[str, Any] = {"steps": draft.steps, "answerable": not spoilt}
            if draft.form is Form.YES_NO and answer == ("no",):  # What is asked about isn't there.
                more["alternatives"] = ((NOT_SHOWN[language],),)
            yield Question(name, at, text, wording, draft.form, answer, choices, rules, more)


def _steps(kind: str, draft: Draft, chart: Chart) -> int:
    """The fewest arrows that a reader must follow. Walks and chains have counted their own."""
    match kind:
        case "valid_transition":
            return 2
        case "k_steps" | "bounded_count":
            return draft.k
        case "prerequisites":
            return int(nx.shortest_path_length(chart.graph, chart.start, draft.labels["node"]))
        case "unreachable" | "descendants":
            onward = sum(map(chart.graph.out_degree, (draft.labels["node"], *draft.answer)))
            return max(onward, 2)
    return draft.steps or _ARROWS.get(kind, 0)


def _fair(kind: str, draft: Draft, process: Process) -> Draft | None:
    """The draft in labels, or None if it is too long or a repeated label would make it unclear."""
    diagram = process.schema.diagram
    twins = {node.id: node.label for node in diagram.nodes if node.id != node.label}
    too_long = len(draft.answer) > LONGEST_ANSWER or len(draft.conditions) > _MOST_CONDITIONS
    if too_long or not twins.keys().isdisjoint(draft.labels.values()):
        return None
    among = twins.keys() & set(draft.answer)
    if draft.path and twins:
        # A walk is judged by labels, so the step's other copies must be no way round.
        if len(among) > 1:
            return None
        others = twins.keys() - among
        path = draft.path.model_copy(
            update={
                "edges": tuple(
                    (twins.get(source, source), twins.get(target, target), condition)
                    for source, target, condition in draft.path.edges
                    if others.isdisjoint((source, target))
                ),
                "mandatory": tuple(twins.get(node, node) for node in draft.path.mandatory),
                "unreachable": tuple(n for n in draft.path.unreachable if n not in twins),
            }
        )
        draft = replace(draft, path=path)
    labels = tuple(twins.get(item, item) for item in draft.answer)
    draft = replace(draft, answer=labels if draft.path else tuple(dict.fromkeys(labels)))
    if among or kind in _NO_CHOICES:  # In a family of its own, it neither gets nor lends choices.
        return replace(draft, wrong=(), family=repr(draft))
    return draft


def _spoilt(kind: str, draft: Draft, process: Process, rng: random.Random) -> Draft | None:
    """A question that reads just like this one, about a node, branch or arrow that isn't there."""
    diagram, labels = process.schema.diagram, draft.labels
    if draft.form is Form.YES_NO or "node" not in labels:
        return None
    node = labels["node"]
    if rng.random() < _OTHER_THAN_A_NODE:
        if "condition" in labels:
            decision = draft.hops[-1].to if draft.hops else node
            drawn = {edge.label for edge in diagram.outgoing(decision)}
            if left_out := [each for each in process.outcomes[decision] if each not in drawn]:
                return replace(draft, labels={**labels, "condition": rng.choice(left_out)})
        elif kind == "edge_condition":
            linked = {node, *(edge.target for edge in diagram.outgoing(node))}
            # Like the arrow's true end, the false one is the end of some branch.
            ends = [e.target for e in diagram.edges if e.label and e.target not in linked]
            if ends := [end for end in ends if diagram.node(end).label == end]:
                return replace(draft, labels={**labels, "other": rng.choice(ends)})
    # An end's label won't do for the start, and the start is never missing.
    shape = diagram.node(node).shape if diagram.incoming(node) else None
    alike = [label for label in process.schema.absent if process.shapes[label] == shape]
    if kind == "edge_condition":  # Its choices are outcomes, which must suit the new decision.
        outcomes = {edge.label for edge in diagram.outgoing(node)}
        alike = [label for label in alike if outcomes <= set(process.outcomes[label])]
    return _asked_of(rng.choice(alike), draft, process, rng) if alike else None


def _asked_of(absent: str, draft: Draft, process: Process, rng: random.Random) -> Draft:
    """The question with another node in its first one's place, and with that node's outcomes."""
    labels, hops, node = {**draft.labels, "node": absent}, list(draft.hops), draft.labels["node"]
    own = tuple(shuffled(process.outcomes.get(absent, ()), rng))
    if hops and hops[0].relation == "branch":
        hops[0] = replace(hops[0], label=own[0])
    elif not hops and "condition" in labels:
        labels["condition"] = own[0]
    conditions = dict(
        (absent, own[0] if isinstance(branch, str) else own[:2]) if at == node else (at, branch)
        for at, branch in draft.conditions.items()
    )
    return replace(draft, labels=labels, hops=tuple(hops), conditions=conditions, steps=0)


def _worded(
    kind: str, draft: Draft, choices: bool, language: Language, unseen: bool, rng: random.Random
) -> tuple[str, str]:
    """The question, and the id of its wording."""
    pool, words = wordings(language, "hard"), terms(language)
    key = (draft.relation or kind) + ".one_of" * (choices and draft.form is Form.LIST)
    wording = one_of(pool[key], unseen, rng)
    template = wording.template
    if draft.hops:
        first, *moves = (
            one_of(pool[f"{part}.{hop.relation}"], unseen, rng).template.replace(
                "{label}", words.quoted.format(hop.label).replace("{", "{{").replace("}", "}}")
            )
            for part, hop in zip(("node", "move"), draft.hops, strict=False)
        )
        reached = one_of(pool["node.reached"], False, rng).template
        template = template.replace("{node}", reached if moves else first)
        for move in moves:
            template = (
                one_of(pool[kind], unseen, rng).template.format(first=first, move=move) + template
            )
    given = given_in(draft.conditions, one_of(words.conditions, unseen, rng))
    return filled(template, draft, words, given) + OFFERS[language], wording.id
