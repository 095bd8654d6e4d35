"""The built-in, model-written topics, kept in both languages in `library/topics/<domain>/`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from diagrade.data.rdbench.schema import (
    AnyOrder,
    Decision,
    Flow,
    Item,
    Jump,
    Language,
    Step,
    Topic,
    Tree,
    labels_in,
)
from diagrade.diagram.graph import Shape
from diagrade.errors import UserError, require
from diagrade.files import read_text
from diagrade.questions.canonical import canonical
from diagrade.questions.types import Items
from diagrade.yaml_files import read_yaml

__all__ = ["Topic", "hard_words", "labels_in", "read_topics", "topics"]

_FOLDER = Path(__file__).with_name("library")
# The base loaders keep Yes and No as text.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# These separate the items of a reply, or close a label in a question.
_RESERVED = (";", "；", "->", "→", '"', "“", "”", "、", "|")
_SHAPES: dict[str, Shape] = {"//": "parallelogram", "()": "terminal"}
_COMMON_CHINESE = {"Yes": "是", "No": "否"}


@dataclass(frozen=True)
class HardWords:
    """What the hard tier adds to the topics. `library/hard.yaml` says what each is for."""

    checks: Mapping[str, Items]
    shortcuts: Mapping[str, Items]
    repeated: Items
    notes: Items
    lanes: Mapping[str, Items]
    group: str
    legend: str
    meanings: Mapping[Shape, str]


@cache
def hard_words(language: Language) -> HardWords:
    def said(entry: Any) -> Any:
        if isinstance(entry, dict):
            return {said(key): said(value) for key, value in entry.items()}
        return tuple(map(said, entry)) if isinstance(entry, list) else _label(entry, language)

    return HardWords(**said(_load(_FOLDER / "hard.yaml")))


@cache
def topics(language: Language = "en") -> tuple[Topic, ...]:
    """Every topic. Their order and structure are the same in both languages."""
    files = sorted((_FOLDER / "topics").glob("*/*.yaml"))
    return tuple(topic for path in files for topic in read_topics(path, language))


def read_topics(path: Path, language: Language = "en") -> list[Topic]:
    """The topics in a file, whose folder names their domain."""
    try:
        return _topics_in(path, language)
    except KeyError as error:
        raise UserError(f"{path}: a topic has no {error}. Add it.") from error
    except (yaml.YAMLError, AttributeError, IndexError, TypeError, ValueError) as error:
        read_yaml(path)  # If the YAML itself is at fault, this names the line.
        raise UserError(f"{path}: this isn't a topic. Follow docs/topics.md.") from error


def _topics_in(path: Path, language: Language) -> list[Topic]:
    found = []
    for name, entry in _load(path).items():
        where = f"{path}: topic '{name}'"
        topic = Topic(
            name=name,
            domain=path.parent.name,
            language=language,
            start=_label(entry["start"], language),
            flow=_flow(entry["flow"], language, {}, where),
            end=_label(entry["end"], language),
            hierarchy=_tree(entry["hierarchy"], language),
            fishbone=_tree(entry["fishbone"], language),
            held_out=entry.get("held_out") == "true",
        )
        _check(topic, where)
        found.append(topic)
    return found


@cache
def _load(path: Path) -> Any:
    return yaml.load(read_text(path).replace("\xa0", " "), Loader=_LOADER)


def _label(text: str, language: Language) -> str:
    """One side of `English | 中文`. A text with one side, such as `DNA`, serves both languages."""
    english, _, chinese = (side.strip() for side in text.partition("|"))
    return english if language == "en" else chinese or _COMMON_CHINESE.get(english, english)


def _flow(entries: list[Any], language: Language, earlier: dict[str, str], where: str) -> Flow:
    """`earlier` gathers the labels of the steps that a jump may name, by their English."""
    return tuple(_item(entry, language, earlier, where) for entry in entries)


def _item(entry: Any, language: Language, earlier: dict[str, str], where: str) -> Item | AnyOrder:
    def inner(entries: Any) -> Flow:
        # A copy, since a step in one branch or part doesn't come before those in another.
        listed = entries if isinstance(entries, list) else [entries]
        return _flow(listed, language, dict(earlier), where)

    if isinstance(entry, dict):
        ((text, body),) = entry.items()
        if text == "any order":
            return AnyOrder(tuple(map(inner, body)))
        _check_labels([_label(condition, language) for condition in body], where)
        branches = {_label(condition, language): inner(flow) for condition, flow in body.items()}
        return Decision(_label(text, language), branches)
    if entry.startswith("^"):
        require(entry[1:] in earlier, f"{where}: '{entry}' goes nowhere. Name an earlier step.")
        return Jump(earlier[entry[1:]])
    shape = _SHAPES.get(entry[0] + entry[-1])
    text = entry[1:-1] if shape else entry
    label = earlier[_label(text, "en")] = _label(text, language)
    return Step(label, shape or "box")


def _tree(entry: Any, language: Language) -> Tree:
    """A leaf's text, or one text with its children: a list, or a mapping if all have children."""
    if isinstance(entry, str):
        return Tree(_label(entry, language))
    ((text, below),) = entry.items()
    children = [{key: part} for key, part in below.items()] if isinstance(below, dict) else below
    return Tree(_label(text, language), tuple(_tree(child, language) for child in children))


def _check(topic: Topic, where: str) -> None:
    for labels in (topic.process_labels(), topic.hierarchy.labels(), topic.fishbone.labels()):
        _check_labels(labels, where)
    for bone in topic.fishbone.children:
        fix = "Give it causes, with at most one level of sub-causes."
        require(bone.levels() in (2, 3), f"{where}: the bone '{bone.label}' can't be drawn. {fix}")


def _check_labels(labels: list[str], where: str) -> None:
    seen: dict[str, str] = {}
    for label in labels:
        key = canonical(label)
        require(bool(key), f"{where}: a label is empty. Give it a text.")
        same = f"{where}: '{seen.get(key)}' and '{label}' would be scored as the same. Reword one."
        require(key not in seen, same)
        reserved = f"{where}: '{label}' holds one of {' '.join(_RESERVED)}. Reword it."
        require(not any(mark in label for mark in _RESERVED), reserved)
        seen[key] = label
