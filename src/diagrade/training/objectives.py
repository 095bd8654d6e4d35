"""What is learnt from a training row, by one objective or by several with weights."""

import math
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

from diagrade.data.folder import Dataset
from diagrade.data.graph_rows import true_graph
from diagrade.diagram.transcript import edges_from, node_names
from diagrade.errors import require
from diagrade.plugins import Description, Plugin, plug
from diagrade.questions.example import Example
from diagrade.questions.prompts import (
    LIST_NODES,
    arrow_prompt,
    edges_prompt,
    lines_reply,
    prompt_for,
    reply_for,
)
from diagrade.seeds import seeded


class Target(NamedTuple):
    """A prompt about a row's picture, and the reply that the loss falls on."""

    prompt: str
    reply: str
    brief: bool = True
    """As in a `Request`: whether the reply follows the model's `reply_start`, as in "Answer:"."""


class Objective(Protocol):
    """One that sets `learns_from = "graphs"` gets each picture's graph row, not its questions."""

    def targets(self, row: Example, dataset: Dataset) -> Sequence[Target]:
        """Any number of them, and always the same for a row: each rank counts the whole step's."""


class AnswerObjective:
    """The prompt of `vanilla`, and the gold answer."""

    def targets(self, row: Example, dataset: Dataset) -> list[Target]:
        return [Target(prompt_for(row), reply_for(row, row.answer), not row.json_instruction)]


class TranscriptionObjective(AnswerObjective):
    """The prompt of the `model` parser, and the picture's whole transcript."""

    learns_from = "graphs"


@dataclass(frozen=True)
class EdgesObjective:
    """The prompts of the `model_nodes` parser: the nodes, and where each of them leads.

    Args:
        arrows: Also ask of this many pairs of nodes whether an edge joins them. Half do.
    """

    arrows: int = 4
    learns_from = "graphs"

    def __post_init__(self) -> None:
        require(self.arrows >= 0, "The edges objective's `arrows` can't be negative.")

    def targets(self, row: Example, dataset: Dataset) -> list[Target]:
        diagram = true_graph(row, dataset)
        names = node_names(diagram)
        targets = [Target(LIST_NODES, lines_reply((diagram.category, *names.values())))]
        targets += (Target(edges_prompt(names[n]), edges_from(diagram, n, names)) for n in names)
        joined = [*dict.fromkeys((edge.source, edge.target) for edge in diagram.edges)]
        # The hard "no": an edge turned round, or neighbours in reading order that aren't joined.
        near = [(b, a) for a, b in joined] + [*pairwise(names)]
        apart = [pair for pair in dict.fromkeys(near) if pair not in joined]
        chance = seeded("arrows", row.id)
        for reply, pairs, count in (
            ("yes", joined, (self.arrows + 1) // 2),
            ("no", apart, self.arrows // 2),
        ):
            drawn = chance.sample(pairs, min(count, len(pairs)))
            targets += (Target(arrow_prompt(names[a], names[b]), reply) for a, b in drawn)
        return targets


def learnt_from(*objectives: Objective) -> frozenset[str]:
    """Which rows they need: "questions", "graphs" or both."""
    return frozenset(getattr(objective, "learns_from", "questions") for objective in objectives)


def _made(path: str) -> Any:
    return pkgutil.resolve_name(f"diagrade.training.{path}")()


OBJECTIVES: dict[str, Callable[[], Any]] = {
    "answer": AnswerObjective,
    "transcription": TranscriptionObjective,
    "edges": EdgesObjective,
    # These modules build on this one.
    "reasoning": partial(_made, "reasoning.ReasoningObjective"),
    "grpo": partial(_made, "grpo.GrpoObjective"),
}


@dataclass(frozen=True)
class Mixture:
    """The checked value of `--objective`: each objective, with its share of the loss."""

    parts: tuple[tuple[Plugin, float], ...]
    description: Description | list[Description]

    @property
    def learns_from(self) -> frozenset[str]:
        return learnt_from(*(part.make() for part, _ in self.parts))

    def fingerprint(self) -> dict[str, str]:
        """Hashes of the user's own code among them, which includes a reward function."""
        hashes = [
            part.fingerprint() | getattr(part.make(), "fingerprint", dict)()
            for part, _ in self.parts
        ]
        if len(hashes) == 1:
            return hashes[0]
        return {f"{at}: {name}": own[name] for at, own in enumerate(hashes) for name in own}


def plug_objectives(choice: Any) -> Mixture:
    """One objective, a mapping from names to weights, or a list.

    An item of a list is any one objective. A mapping in it may have a `weight`, and in place of a
    `class_path` the `name` of a built-in one.
    """
    if isinstance(choice, Mapping) and not {"class_path", "object", "name"} & choice.keys():
        choice = [{"name": name, "weight": weight} for name, weight in choice.items()]
    items = list(choice) if isinstance(choice, list | tuple) else [choice]
    require(bool(items), f"--objective is empty. Give some of: {', '.join(OBJECTIVES)}.")
    weighted = [*map(_weighted, items)]
    total = sum(weight for _, weight in weighted)
    described = [_described(part, weight) for part, weight in weighted]
    return Mixture(
        tuple((part, weight / total) for part, weight in weighted),
        weighted[0][0].description if len(items) == 1 else [*described],
    )


def _weighted(item: Any) -> tuple[Plugin, float]:
    weight = 1.0
    if isinstance(item, Mapping):
        item = dict(item)
        weight = item.pop("weight", weight)
        if name := item.pop("name", None):
            known = OBJECTIVES.get(name)
            item = {"class_path": _path_of(known()) if known else name, **item} if item else name
    part = plug(item, "targets", OBJECTIVES, "objective")
    require(
        isinstance(weight, int | float) and 0 < weight < math.inf,
        f"The weight of the objective {part.label} must be a number over 0, not {weight!r}.",
    )
    return part, float(weight)


def _path_of(made: object) -> str:
    return f"{type(made).__module__}.{type(made).__qualname__}"


def _described(part: Plugin, weight: float) -> dict[str, Any]:
    given = part.description
    return ({"name": given} if isinstance(given, str) else given) | {"weight": weight}
