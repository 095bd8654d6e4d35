"""What a kind of question works on (`Chart`), and what it gives before it is worded (`Draft`)."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, zip_longest
from typing import TypeVar

import networkx as nx

from diagrade.data.rdbench.schema import Schema
from diagrade.diagram.graph import Diagram
from diagrade.questions.constraints import PathConstraints
from diagrade.questions.types import Form, Items

NODE_KINDS = {
    "flowchart": ("terminal", "box", "diamond", "parallelogram"),
    "hierarchy": ("root", "inner", "leaf"),
    "fishbone": ("effect", "bone", "cause", "sub-cause"),
}
T = TypeVar("T")
Conditions = Mapping[str, str | tuple[str, ...]]
"""The branch to take at a decision: the same at every visit, or one for each visit in turn."""

_STEM = re.compile(r"\b[a-z]{3,4}|[\u3400-\u9fff]")


@dataclass(frozen=True)
class Chart:
    schema: Schema
    longest_run: int | None = None
    """In a large flowchart, a run to an end begins anywhere, and has at most this many arrows."""

    @property
    def diagram(self) -> Diagram:
        return self.schema.diagram

    @cached_property
    def labels(self) -> Items:
        return tuple(node.id for node in self.diagram.nodes)

    @cached_property
    def graph(self) -> "nx.DiGraph[str]":
        """Its edges lead away from the first node, so a fishbone's are turned round."""
        pairs = [(edge.source, edge.target) for edge in self.diagram.edges]
        turned = [(target, source) for source, target in pairs]
        return nx.DiGraph(turned if self.diagram.category == "fishbone" else pairs)

    @property
    def start(self) -> str:
        """The start, the root or the effect."""
        return self.labels[0]

    @cached_property
    def ends(self) -> Items:
        """The ends or the leaves."""
        return tuple(label for label in self.labels if not self.graph.out_degree(label))

    @cached_property
    def inner(self) -> Items:
        return tuple(label for label in self.labels[1:] if label not in self.ends)

    @cached_property
    def loops(self) -> frozenset[tuple[str, str]]:
        """The arrows that lead back. Every cycle has one."""
        finished = list(nx.dfs_postorder_nodes(self.graph, self.start))
        return frozenset(
            (source, target)
            for source, target in self.graph.edges
            if finished.index(target) >= finished.index(source)
        )

    @cached_property
    def lines(self) -> Mapping[str, Items]:
        """In a tree, the nodes from the root down to each node, with both."""
        paths = nx.single_source_shortest_path(self.graph, self.start)
        return {label: tuple(paths[label]) for label in self.labels}

    def depth(self, label: str) -> int:
        return len(self.lines[label]) - 1

    def kind_of(self, label: str) -> str:
        if self.diagram.category == "flowchart":
            return self.diagram.node(label).shape
        if self.diagram.category == "fishbone":
            return NODE_KINDS["fishbone"][min(self.depth(label), 3)]
        return "root" if label == self.start else "leaf" if label in self.ends else "inner"

    def in_order(self, labels: Iterable[str]) -> Items:
        """A set's own order differs from one process to the next, and a dataset's mustn't."""
        wanted = set(labels)
        return tuple(label for label in self.labels if label in wanted)


@dataclass(frozen=True)
class Hop:
    """A relation that leads from a node to just one other."""

    relation: str
    to: str
    label: str = ""
    """The outcome, or the repeated label, that its wording quotes."""
    arrows: int = 1


@dataclass(frozen=True)
class Draft:
    form: Form
    answer: Items
    labels: Mapping[str, str] = field(default_factory=dict)
    """The labels that the question quotes, by their slots in its wording."""
    k: int = 0
    node_kind: str = ""
    conditions: Conditions = field(default_factory=dict)
    path: PathConstraints | None = None
    family: str = ""
    """Only questions of one family and one `k` lend each other their answers as choices."""
    wrong: Items = ()
    """The wrong choices of a question that has no such relatives."""
    steps: int = 0
    """The arrows of its run or chain."""
    hops: tuple[Hop, ...] = ()
    """In a chain, the way from the node that it names to the one whose `relation` it asks for."""
    relation: str = ""

    @property
    def mentioned(self) -> set[str]:
        return {*self.labels.values(), *self.conditions}


Kind = Callable[[Chart, random.Random], Iterable[Draft]]
"""Gives distinct questions, in random order, each with exactly one right answer."""


def shuffled(items: Iterable[T], rng: random.Random) -> list[T]:
    listed = list(items)
    rng.shuffle(listed)
    return listed


def echoes(one: str, other: str) -> bool:
    """Whether they share a word, as "Clouds" and "Low clouds" do. In a tree, that shows kinship."""
    return not set(_STEM.findall(one.lower())).isdisjoint(_STEM.findall(other.lower()))


def balanced(drafts: Iterable[Draft], rng: random.Random) -> Iterator[Draft]:
    """Each answer once before any comes again, so that the commonest isn't the usual one."""
    by_answer: dict[Items, list[Draft]] = {}
    for draft in shuffled(drafts, rng):
        by_answer.setdefault(draft.answer, []).append(draft)
    rounds = zip_longest(*shuffled(by_answer.values(), rng))
    return filter(None, chain.from_iterable(rounds))


def _yes_and_no(
    true: Sequence[Mapping[str, str]], false: Sequence[Mapping[str, str]], rng: random.Random
) -> Iterator[Draft]:
    """Questions in pairs of one yes and one no, so that any number of them is balanced."""
    for yes, no in zip(shuffled(true, rng), shuffled(false, rng), strict=False):
        yield from shuffled(
            [Draft(Form.YES_NO, ("yes",), yes), Draft(Form.YES_NO, ("no",), no)], rng
        )


def yes_and_no_alike(
    claims: Iterable[tuple[object, bool, Mapping[str, str]]], rng: random.Random
) -> Iterator[Draft]:
    """As `_yes_and_no`, with pairs that look alike. A claim is its look, truth and labels."""
    by_look: dict[object, dict[bool, list[Mapping[str, str]]]] = {}
    for look, truth, labels in claims:
        by_look.setdefault(look, {True: [], False: []})[truth].append(labels)
    drafts = [d for same in by_look.values() for d in _yes_and_no(same[True], same[False], rng)]
    pairs = zip(drafts[::2], drafts[1::2], strict=True)
    return chain.from_iterable(shuffled(pairs, rng))
