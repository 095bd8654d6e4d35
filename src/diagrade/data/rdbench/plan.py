"""Which images a split holds: balanced over categories and languages, with the matched sets."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Literal

from diagrade.data.manifest import Split
from diagrade.data.rdbench.schema import Language, Schema
from diagrade.diagram.drawing import Layout
from diagrade.diagram.graph import Category
from diagrade.seeds import seeded

MatchedSet = Literal["language", "size", "layout"]
Tier = Literal["standard", "hard"]
Cell = tuple[Category, Language]

SIZES = range(9, 14)
"""The node counts of the paper's Figure 4."""
_LANGUAGES: tuple[Language, ...] = ("en", "zh")
_CATEGORIES: tuple[Category, ...] = ("flowchart", "hierarchy", "fishbone")
CELLS: tuple[Cell, ...] = tuple((_CATEGORIES[at % 3], _LANGUAGES[at % 2]) for at in range(6))
"""In an order that varies both, so that even a small split is balanced."""
# A matched group comes once in so many test images, which leaves room for unmatched ones.
_ONE_IN: dict[MatchedSet, int] = {"language": 24, "size": 30, "layout": 20}
_FEWEST_FOR_SETS = 18
_LEFT_RIGHT_SHARE = 0.35
HARD_SIZES = (range(10, 15), range(15, 25), range(25, 41), range(41, 61))
_HARD_TURNS = (0, 1, 2, 0, 3, 1, 0)
"""The order in which sizes come. Its length is odd, so each size comes in both languages."""


@dataclass(frozen=True)
class Variant:
    category: Category
    language: Language
    layout: Layout


@dataclass(frozen=True)
class Order:
    """One graph with its questions, to be drawn once for each variant."""

    topic: str
    variants: tuple[Variant, ...]
    nodes: int | None = None
    matched_set: MatchedSet | None = None
    match: str | None = None
    """The group whose images are to be compared. They share a topic and a style."""
    again: bool = False
    """Whether this is a text that has been drawn before."""


def split_sizes(images: int) -> dict[Split, int]:
    """The paper's 14 to 3, with one in 14 of the training images kept for validation."""
    test, val = max(1, round(images * 3 / 17)), max(1, round(images / 17))
    return {"train": images - test - val, "val": val, "test": test}


def plan_topics(split: Split, images: int, topics: Sequence[str], seed: int) -> list[Order]:
    """Each category and language equally often, and each topic within them."""
    rng = seeded("rdbench plan", seed, split)
    groups = list(_matched(images, topics, rng)) if split == "test" else []
    drawn = Counter((v.category, v.language) for order in groups for v in order.variants)
    turns = {cell: _in_turn(topics, rng) for cell in CELLS}
    singles = []
    while drawn.total() < images:
        cell = min(turns, key=drawn.__getitem__)
        drawn[cell] += 1
        singles.append(Order(next(turns[cell]), (Variant(*cell, some_layout(cell[0], rng)),)))
    return singles + groups


def plan_hard(split: Split, images: int, topics: Sequence[str], seed: int) -> list[Order]:
    """Flowcharts in each language, size and topic in turn. An order's topic is its first stage."""
    rng = seeded("rdbench hard plan", seed, split)
    turns = zip(range(images), _in_turn(topics, rng), cycle(_LANGUAGES), cycle(_HARD_TURNS))
    return [
        Order(
            topic,
            (Variant("flowchart", language, some_layout("flowchart", rng)),),
            rng.choice(HARD_SIZES[size]),
        )
        for _, topic, language, size in turns
    ]


def split_texts(texts: Mapping[str, Schema], seed: int) -> dict[Split, dict[str, Schema]]:
    """As with topics, test has texts of its own, and val shares those of train."""
    names = seeded("rdbench texts", seed).sample(sorted(texts), len(texts))
    kept = split_sizes(len(names))["test"] if len(names) > 1 else 0
    shares: dict[Split, list[str]] = {"train": names[kept:], "test": names[:kept]}
    shares["val"] = shares["train"]
    return {split: {name: texts[name] for name in share} for split, share in shares.items()}


def plan_texts(split: Split, images: int, texts: Mapping[str, Schema], seed: int) -> list[Order]:
    """Each text in turn, first as it was extracted and then varied."""
    rng, orders = seeded("rdbench plan", seed, split), []
    for number, name in zip(range(images), _in_turn(sorted(texts), rng), strict=False):
        category = texts[name].diagram.category
        variant = Variant(category, texts[name].language, some_layout(category, rng))
        orders.append(Order(name, (variant,), again=number >= len(texts) or split == "val"))
    return orders


def _matched(images: int, topics: Sequence[str], rng: random.Random) -> Iterator[Order]:
    if images < _FEWEST_FOR_SETS:
        return
    for name, one_in in _ONE_IN.items():
        turns = _in_turn(topics, rng)
        # Each topic comes in both languages before the next, so language doesn't follow topic.
        pairs = ((topic, language) for topic in turns for language in _LANGUAGES)
        for number in range(max(1, images // one_in)):
            match = f"{name}-{number:04}"
            if name == "language":
                layout = some_layout("flowchart", rng)
                both = tuple(Variant("flowchart", language, layout) for language in _LANGUAGES)
                yield Order(next(turns), both, None, name, match)
                continue
            topic, language = next(pairs)
            if name == "size":
                one = (Variant("flowchart", language, "top-down"),)
                yield from (Order(topic, one, nodes, name, match) for nodes in SIZES)
            else:
                forms = (
                    Variant("fishbone", language, "fishbone"),
                    Variant("hierarchy", language, "vertical"),
                    Variant("hierarchy", language, "horizontal"),
                )
                yield Order(topic, forms, None, name, match)


def _in_turn(names: Sequence[str], rng: random.Random) -> Iterator[str]:
    return cycle(rng.sample(names, len(names)))


def some_layout(category: Category, rng: random.Random) -> Layout:
    if category == "flowchart":
        return "left-right" if rng.random() < _LEFT_RIGHT_SHARE else "top-down"
    return rng.choice(("vertical", "horizontal")) if category == "hierarchy" else "fishbone"
