"""A question before it is worded, and the chart that it is asked of."""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import networkx as nx

from diagrade.diagram.graph import Diagram
from diagrade.questions.constraints import PathConstraints
from diagrade.questions.types import Form, Items

T = TypeVar("T")
Conditions = Mapping[str, str | tuple[str, ...]]
"""The branch to take at a decision: the same at every visit, or one for each visit in turn."""


@dataclass(frozen=True)
class Draft:
    form: Form
    answer: Items
    labels: Mapping[str, str] = field(default_factory=dict)
    """The labels that the question quotes, by their slots in its wording."""
    wrong: Items = ()
    """Answers that are surely wrong, the most tempting first, to offer as choices."""
    k: int = 0
    shape: str = ""
    conditions: Conditions = field(default_factory=dict)
    path: PathConstraints | None = None


@dataclass(frozen=True)
class Chart:
    """A diagram whose node ids are its labels, with the start first."""

    diagram: Diagram
    absent: Items = ()
    """Labels that would suit it, but that it doesn't have."""

    @cached_property
    def graph(self) -> "nx.DiGraph[str]":
        return nx.DiGraph([(edge.source, edge.target) for edge in self.diagram.edges])

    @cached_property
    def labels(self) -> Items:
        return tuple(node.id for node in self.diagram.nodes)

    @property
    def start(self) -> str:
        return self.labels[0]

    @cached_property
    def ends(self) -> Items:
        return tuple(label for label in self.labels if not self.diagram.outgoing(label))

    @cached_property
    def inner(self) -> Items:
        return tuple(label for label in self.labels[1:] if label not in self.ends)

    def in_order(self, labels: Iterable[str]) -> Items:
        """A set's own order differs from one process to the next, and a dataset's mustn't."""
        wanted = set(labels)
        return tuple(label for label in self.labels if label in wanted)

    def others(self, rng: random.Random, *right: str, tempting: Iterable[str] = ()) -> Items:
        """Every label but the given ones, shuffled, with the tempting ones first."""
        first = set(tempting)
        rest = [label for label in shuffled(self.labels, rng) if label not in right]
        return tuple(sorted(rest, key=lambda label: label not in first))


Kind = Callable[[Chart, random.Random], Iterator[Draft]]
"""Yields distinct questions, in random order, each with exactly one right answer."""


def shuffled(items: Iterable[T], rng: random.Random) -> list[T]:
    listed = list(items)
    rng.shuffle(listed)
    return listed


def yes_and_no(
    true: Sequence[Mapping[str, str]], false: Sequence[Mapping[str, str]], rng: random.Random
) -> Iterator[Draft]:
    """Questions in pairs of one yes and one no, so that any number of them is balanced."""
    for yes, no in zip(shuffled(true, rng), shuffled(false, rng), strict=False):
        yield from shuffled(
            [Draft(Form.YES_NO, ("yes",), yes), Draft(Form.YES_NO, ("no",), no)], rng
        )
