"""The example phrasings of each meaning, on shelves by the slots that they fill."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import yaml

from diagrade.methods.mcts.understanding.slots import Slots, slots_of

TOPICS = ("any", "flowcharts", "trees")
_PLACEHOLDER = re.compile(r"(?<![A-Za-z])[XYZ](?![A-Za-z])")


class Shelf(NamedTuple):
    """A question is only compared with phrasings that have the same slots."""

    whether: bool
    labels: int
    counts_steps: bool


@dataclass(frozen=True)
class Phrasing:
    slots: Slots
    meaning: str
    topic: str


def shelf_for(slots: Slots, whether: bool) -> Shelf:
    labels = min(len(slots.marks), 3)
    return Shelf(whether, labels, slots.steps is not None and labels < 2 and not whether)


@cache
def shelves() -> dict[Shelf, tuple[Phrasing, ...]]:
    found = defaultdict(list)
    for topic in TOPICS:
        text = (files(__package__) / "phrasings" / f"{topic}.yaml").read_text(encoding="utf-8")
        for meaning, lines in yaml.safe_load(text).items():
            whether = meaning.startswith("is_")
            for line in lines.splitlines():
                slots = slots_of(_masked(line), whether)
                found[shelf_for(slots, whether)].append(Phrasing(slots, meaning, topic))
    return {shelf: tuple(phrasings) for shelf, phrasings in found.items()}


def _masked(line: str) -> str:
    return _PLACEHOLDER.sub(lambda match: chr(0xE000 + ord(match[0])), line).lower()
