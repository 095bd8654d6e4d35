"""The built-in, model-written topics and wordings, kept as YAML under `library/<language>/`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from diagrade.diagram.graph import Shape
from diagrade.errors import require
from diagrade.files import read_text
from diagrade.questions.canonical import canonical

_FOLDER = Path(__file__).with_name("library")
# These separate the items of a reply, or close a label in a question.
_RESERVED = (";", "->", '"')


@dataclass(frozen=True)
class Step:
    """`Label` is a process step, `/Label/` is input or output, and `(Label)` is an end."""

    label: str
    shape: Shape


@dataclass(frozen=True)
class Jump:
    """`^Label` goes back to an earlier step."""

    label: str


@dataclass(frozen=True)
class Decision:
    """A branch that neither ends nor jumps goes on with what follows the decision."""

    label: str
    branches: Mapping[str, "Flow"]


Flow = tuple[Step | Jump | Decision, ...]


@dataclass(frozen=True)
class Topic:
    """A process in full. Each flowchart on the topic shows a part of it."""

    name: str
    domain: str
    start: str
    flow: Flow
    end: str
    held_out: bool = False
    """Whether it is for the test split, and so for no other."""


@dataclass(frozen=True)
class Wordings:
    conditions: Mapping[str, str]
    shapes: Mapping[str, str]
    shape_plurals: Mapping[str, str]
    questions: Mapping[str, list[str]]


@cache
def topics(language: str = "en") -> tuple[Topic, ...]:
    files = sorted((_FOLDER / language / "topics").glob("*.yaml"))
    return tuple(topic for path in files for topic in read_topics(path))


@cache
def wordings(language: str = "en") -> Wordings:
    return Wordings(**_load(_FOLDER / language / "wordings.yaml"))


def read_topics(path: Path) -> list[Topic]:
    """The topics of the domain that the file is named after."""
    found = []
    for name, entry in _load(path).items():
        held_out = entry.get("held_out") == "true"
        topic = Topic(name, path.stem, entry["start"], _flow(entry["flow"]), entry["end"], held_out)
        _check(topic, f"{path}: topic '{name}'")
        found.append(topic)
    return found


def items_in(flow: Flow) -> Iterator[Step | Jump | Decision]:
    for item in flow:
        yield item
        if isinstance(item, Decision):
            for branch in item.branches.values():
                yield from items_in(branch)


def labels_in(flow: Flow) -> list[str]:
    return [item.label for item in items_in(flow) if not isinstance(item, Jump)]


def _load(path: Path) -> Any:
    # The base loader keeps Yes and No as text.
    return yaml.load(read_text(path), Loader=yaml.BaseLoader)


def _flow(entries: list[Any]) -> Flow:
    return tuple(map(_item, entries))


def _item(entry: Any) -> Step | Jump | Decision:
    if isinstance(entry, dict):
        ((label, branches),) = entry.items()
        return Decision(label, {condition: _flow(flow) for condition, flow in branches.items()})
    if entry.startswith("^"):
        return Jump(entry[1:])
    marked: dict[str, Shape] = {"//": "parallelogram", "()": "terminal"}
    shape = marked.get(entry[0] + entry[-1])
    return Step(entry[1:-1], shape) if shape else Step(entry, "box")


def _check(topic: Topic, where: str) -> None:
    _check_labels([topic.start, *labels_in(topic.flow), topic.end], where)
    steps = set()
    for item in items_in(topic.flow):
        if isinstance(item, Decision):
            _check_labels(list(item.branches), where)
        elif isinstance(item, Step):
            steps.add(item.label)
        else:
            fix = "Name an earlier step."
            require(item.label in steps, f"{where}: '^{item.label}' goes nowhere. {fix}")


def _check_labels(labels: list[str], where: str) -> None:
    seen: dict[str, str] = {}
    for label in labels:
        key = canonical(label)
        same = f"{where}: '{seen.get(key)}' and '{label}' would be scored as the same. Reword one."
        require(key not in seen, same)
        reserved = f"{where}: '{label}' holds one of {' '.join(_RESERVED)}. Reword it."
        require(not any(mark in label for mark in _RESERVED), reserved)
        seen[key] = label
