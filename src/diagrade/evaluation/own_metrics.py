"""A user's own metrics, and the copy of their terms that a run folder keeps.

A metric's code runs only in a job that names it. Reports, resumed runs and `rescore` work from the
stored terms, so nothing ever imports code because a run folder names it.
"""

import hashlib
import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, FiniteFloat, TypeAdapter, ValidationError

from diagrade.errors import UserError, require
from diagrade.evaluation.metrics import (
    BUILT_IN_NAMES,
    Metric,
    Outcome,
    Terms,
    applies,
    is_over_views,
)
from diagrade.files import atomic, read_bytes
from diagrade.plugins import Description, plug
from diagrade.progress import warn

FILE = "own_metrics.json"
Outcomes = Iterable[tuple[str, Outcome | None]]
"""Each method's label and outcome, question by question. None is one that isn't answered."""


@dataclass(frozen=True)
class OwnMetric:
    metric: Metric
    description: Description
    fingerprint: str
    """A hash of its code and its arguments."""


class _MethodTerms(BaseModel):
    answers: str
    """A hash of the answers that the terms are of."""
    terms: dict[str, dict[str, tuple[FiniteFloat, FiniteFloat]]]
    """By question, and then by slice of the views. "" is the whole."""


class OwnFigure(BaseModel):
    """One name that a user's metric gave, as the run folder keeps it."""

    metric: Description
    fingerprint: str
    over_views: bool
    methods: dict[str, _MethodTerms] = {}

    @property
    def judge(self) -> Any:
        """The model whose verdicts it is of. None for a user's metric, whatever its name."""
        return self.metric.get("judge") if isinstance(self.metric, dict) else None

    @property
    def flag(self) -> str:
        """The option of `rescore` that computes it."""
        return "--judge" if self.judge else "--metrics"


OwnFigures = dict[str, OwnFigure]
_FIGURES = TypeAdapter(OwnFigures)


def load_metrics(choices: Sequence[Any]) -> list[OwnMetric]:
    """Each is a live object, a dotted path, or a mapping with `class_path` and `init_args`."""
    loaded = []
    for choice in choices:
        require(
            not isinstance(choice, str) or "." in choice,
            f"'{choice}' isn't a class_path, such as my_module.MyMetric. The built-in metrics are "
            "always computed, so name only your own.",
        )
        require(
            not (isinstance(choice, dict) and "label" in choice),
            "A metric takes no `label`. Its figures have the names that its `terms` gives them.",
        )
        plugin = plug(choice, "terms", kind="metric")
        code = json.dumps([plugin.description, plugin.fingerprint()], sort_keys=True)
        fingerprint = hashlib.sha256(code.encode()).hexdigest()[:32]
        loaded.append(OwnMetric(plugin.make(), plugin.description, fingerprint))
    return loaded


def record_terms(folder: Path, metrics: Sequence[OwnMetric], outcomes: Outcomes) -> None:
    """Compute these metrics for each finished method. Figures of other names stay as they are."""
    stored, answers = read_figures(folder), _Answers()
    owners: dict[str, OwnMetric] = {}
    terms: dict[tuple[str, str], dict[str, Any]] = defaultdict(lambda: defaultdict(dict))
    for label, outcome in outcomes:
        answers.add(label, outcome)
        if outcome is None:
            continue
        for own in metrics:
            for name, part, pair in _computed(own.metric, outcome):
                require(
                    owners.setdefault(name, own) is own,
                    f"Two metrics give a figure named '{name}'. Give one another name.",
                )
                terms[name, label][outcome.example.id][part] = pair
    for own in metrics:
        if not any(owner is own for owner in owners.values()):
            warn(f"{type(own.metric).__name__} gave no figure for any question in {folder}.")
    for name, own in owners.items():
        stored[name] = OwnFigure(
            metric=own.description,
            fingerprint=own.fingerprint,
            over_views=is_over_views(own.metric),
            methods={
                label: _MethodTerms(answers=digest, terms=terms[name, label])
                for label, digest in answers.hashes().items()
            },
        )
    with atomic(folder / FILE) as draft:
        draft.write_bytes(_FIGURES.dump_json(stored))


def read_figures(folder: Path) -> OwnFigures:
    if not (path := folder / FILE).exists():
        return {}
    try:
        figures = _FIGURES.validate_json(read_bytes(path))
    except ValidationError as error:
        raise UserError(
            f"{path} is damaged. Delete it, and name your metrics to `diagrade rescore --metrics`."
        ) from error
    for name in figures:
        _check_name(name, str(path))
    return figures


def current_figures(folder: Path, outcomes: Outcomes, warn: Callable[[str], None]) -> OwnFigures:
    """The stored figures, each for only the methods whose answers it was computed from."""
    if not (figures := read_figures(folder)):
        return {}
    answers = _Answers()
    for label, outcome in outcomes:
        answers.add(label, outcome)
    for label, digest in answers.hashes().items():
        lacking = defaultdict(list)
        for name, figure in figures.items():
            if label not in figure.methods:
                lacking["it answered later"].append(name)
            elif figure.methods[label].answers != digest:
                lacking["its answers, or how they are judged, have changed since"].append(name)
                del figure.methods[label]
        for reason, names in lacking.items():
            flags = dict.fromkeys(figures[name].flag for name in names)
            warn(
                f"{folder}: {label} has no {', '.join(names)}, because {reason}. Use "
                f"`diagrade rescore {' '.join(flags)}` to compute it."
            )
    return figures


def stored_terms(figures: OwnFigures, label: str, question: str) -> dict[str, Terms]:
    """One method's terms on one question, by slice."""
    found: dict[str, Any] = defaultdict(dict)
    for name, figure in figures.items():
        if method := figure.methods.get(label):
            for part, pair in method.terms.get(question, {}).items():
                found[part][name] = pair
    return found


def _computed(metric: Metric, outcome: Outcome) -> Iterable[tuple[str, str, tuple[float, float]]]:
    """Each figure's name, slice of the views, and terms."""
    owner, question = type(metric).__name__, outcome.example.id
    if not applies(metric, outcome.example):
        return
    if is_over_views(metric):
        parts = {"": outcome} | outcome.by_view()
    else:  # So its differences are fair even where only one of two methods is asked on each view.
        parts = {"": outcome.without_views()}
    for part, shown in parts.items():
        try:
            terms = metric.terms(shown)
        except Exception as error:
            error.add_note(f"{owner} failed on the question {question}. Every answer is saved.")
            raise
        try:
            pairs = {name: (float(top), float(bottom)) for name, (top, bottom) in terms.items()}
        except (AttributeError, TypeError, ValueError) as error:
            raise UserError(
                f"{owner} gave {terms!r:.80} for the question {question}. `terms` must give each "
                "figure a numerator and a denominator, as in {'exact': (1, 1)}."
            ) from error
        for name, (top, bottom) in pairs.items():
            _check_name(name, owner)
            require(
                math.isfinite(top + bottom) and (bottom > 0 or top == bottom == 0),
                f"{owner} gave '{name}' {top} out of {bottom} for the question {question}. Give "
                "finite numbers and a positive denominator, or leave the name out.",
            )
            yield name, part, (top, bottom)


def _check_name(name: object, owner: str) -> None:
    require(
        isinstance(name, str) and re.fullmatch(r"[\w.+-]+", name) is not None,
        f"{owner} can't name a figure {name!r}. Use letters, digits, dots and dashes.",
    )
    require(name not in BUILT_IN_NAMES, f"{owner}: '{name}' is built in. Choose another name.")


class _Answers:
    """Hashes all that each method said, and how it was judged."""

    def __init__(self) -> None:
        self._hashes = defaultdict[str, Any](hashlib.sha256)
        self._unfinished: set[str] = set()

    def add(self, label: str, outcome: Outcome | None) -> None:
        if outcome is None:
            self._unfinished.add(label)
            return
        said = [
            [row.answer, row.votes, row.replies, {k: v.answer for k, v in row.slices.items()}]
            for row in outcome.rows
        ]
        judged = [[v.right, v.hits, v.predicted, v.gold] for v in outcome.verdicts]
        question = [outcome.example.id, outcome.example.answer]
        self._hashes[label].update(json.dumps([question, said, judged]).encode())

    def hashes(self) -> dict[str, str]:
        """Of the methods that have answered every question."""
        finished = (label for label in self._hashes if label not in self._unfinished)
        return {label: self._hashes[label].hexdigest()[:32] for label in finished}
