"""The model-written wordings of questions, kept in `library/wordings/<language>/`.

The languages list the same wordings in the same order, so that one lot picks a translation.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml

from diagrade.data.rdbench.schema import Language
from diagrade.diagram.graph import Category

Subject = Category | Literal["tree", "hard"]
"""`tree` has wordings that suit a hierarchy and a fishbone alike, and `hard` the hard tier's."""

_FOLDER = Path(__file__).with_name("library") / "wordings"
_FILES: dict[Subject, tuple[str, ...]] = {
    "flowchart": ("any", "kinds", "flowchart"),
    "hierarchy": ("any", "kinds", "tree", "hierarchy"),
    "fishbone": ("any", "kinds", "tree", "fishbone"),
    "tree": ("any", "tree"),
    "hard": ("hard",),
}


@dataclass(frozen=True)
class Wording:
    id: str
    template: str
    held_out: bool


@dataclass(frozen=True)
class ConditionWords:
    given: str
    between: str
    always: str
    in_turn: str
    held_out: bool = False


@dataclass(frozen=True)
class Terms:
    quoted: str
    kinds: Mapping[str, str]
    kind_plurals: Mapping[str, str]
    conditions: tuple[ConditionWords, ...]


@cache
def terms(language: Language) -> Terms:
    found = _load(language, "terms")
    conditions = tuple(ConditionWords(**words) for words in found.pop("conditions"))
    return Terms(**found, conditions=conditions)


@cache
def wordings(language: Language, subject: Subject) -> Mapping[str, tuple[Wording, ...]]:
    """By kind. Those that ask for a list's only member among choices are under `KIND.one_of`."""
    found: dict[str, tuple[Wording, ...]] = {}
    for name in _FILES[subject]:
        for kind, entries in _load(language, name).items():
            listed = (_wording(f"{name}/{kind}/{at}", e) for at, e in enumerate(entries, 1))
            found[kind] = (*found.get(kind, ()), *listed)
    return found


def _wording(name: str, entry: str | dict[str, str]) -> Wording:
    if isinstance(entry, str):
        return Wording(name, entry, held_out=False)
    return Wording(f"{name}/held-out", entry["held_out"], held_out=True)


def _load(language: Language, name: str) -> Any:
    return yaml.safe_load((_FOLDER / language / f"{name}.yaml").read_text(encoding="utf-8"))
