"""A run's questions and metrics. Every metric is computed from the run folder alone."""

import re
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from pydantic import ValidationError

from diagrade.errors import UserError, require
from diagrade.evaluation import own_metrics, upgrade
from diagrade.evaluation.agreement import Agreement
from diagrade.evaluation.folder import RUN_AGAIN, RunManifest, read_checked, read_manifest
from diagrade.evaluation.loop import view_count
from diagrade.evaluation.metrics import Metrics, Outcome, built_in_metrics
from diagrade.evaluation.own_metrics import OwnMetric, current_figures, record_terms, stored_terms
from diagrade.evaluation.predictions import predictions_by_question
from diagrade.evaluation.scoring import Scorer, Unit
from diagrade.files import file_digest, write_json, write_jsonl
from diagrade.progress import warn
from diagrade.questions.example import Example

_MOSTLY = 0.5
_ID = re.compile(rb'\{"id": "([^"\\]*)"')


def write_questions(folder: Path, examples: Sequence[Example]) -> None:
    write_jsonl(folder / "questions.jsonl", (example.row() for example in examples))


def read_questions(folder: Path, only: Collection[str] | None = None) -> Iterator[Example]:
    """`only` are the ids of a few, and then most other lines aren't parsed."""
    versions = read_manifest(folder).versions
    with (path := folder / "questions.jsonl").open("rb") as file:
        for number, line in enumerate(file, start=1):
            try:
                if line.strip() and (only is None or _may_have(line, only)):
                    row = Example.model_validate_json(upgrade.question(line, versions))
                    if only is None or row.id in only:
                        yield row
            except ValidationError as error:
                raise UserError(f"{path}:{number}: this row is damaged. {RUN_AGAIN}") from error


def _may_have(line: bytes, ids: Collection[str]) -> bool:
    named = _ID.match(line)
    return not named or named[1].decode(errors="replace") in ids


def read_outcomes(folder: Path) -> Iterator[tuple[str, Outcome | None]]:
    """Each method's label and outcome, question by question. None is one that isn't answered."""
    manifest = read_manifest(folder)
    views = manifest.identity["views"]
    with predictions_by_question(folder) as rows_of:
        for example in read_questions(folder):
            rows, count = rows_of(example.id), view_count(example, views)
            for label in manifest.methods:
                own = [row for row in rows if row.method == label]
                due = 1 if manifest.answers_once(label) else 1 + count
                yield label, Outcome.of(example, own, count) if len(own) == due else None


def scorer_for(manifest: RunManifest, unit: Unit | None = None) -> Scorer:
    robustness, views = manifest.identity["robustness"], manifest.identity["views"]
    return Scorer(built_in_metrics(robustness=robustness, perturbed=views > 0), unit)


@dataclass
class Scored:
    """All that metrics and reports take from a run's answers, so that they are judged only once."""

    scorers: dict[str, Scorer]
    """The sums of each method that has answered every question, a user's stored metrics too."""
    mistakes: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """By method, the id and the image of each question that it got wrong on some view."""
    answered: bool = False
    warnings: list[str] = field(default_factory=list)


def scored(folder: Path, unit: Unit = "image") -> Scored:
    """The last few are remembered by the content of their files. Don't change one."""
    files = [folder / name for name in ("manifest.json", "questions.jsonl", own_metrics.FILE)]
    files += sorted(folder.glob("predictions*.jsonl"))
    return _score(folder, unit, tuple(file.is_file() and file_digest(file) for file in files))


@lru_cache(maxsize=8)
def _score(folder: Path, unit: Unit, _content: object) -> Scored:
    manifest = read_manifest(folder)
    found = Scored({label: scorer_for(manifest, unit) for label in manifest.methods})
    own = current_figures(folder, read_outcomes(folder), found.warnings.append)
    if (judged := own.get("judge_agreement")) and judged.judge:
        for scorer in found.scorers.values():
            scorer.agreement = Agreement()
    for label, outcome in read_outcomes(folder):
        if outcome is None:
            found.scorers.pop(label, None)
            continue
        found.answered, example = True, outcome.example
        if not all(verdict.right for verdict in outcome.verdicts):
            found.mistakes.setdefault(label, []).append((example.id, sys.intern(example.image)))
        if label in found.scorers:
            found.scorers[label].add(outcome, stored_terms(own, label, example.id))
    return found


def score_methods(
    folder: Path, unit: Unit = "image", warn: Callable[[str], None] = warn
) -> dict[str, Scorer]:
    found = scored(folder, unit)
    for warning in found.warnings:
        warn(warning)
    return found.scorers


def score_run(folder: Path, own: Sequence[OwnMetric] = ()) -> Metrics:
    """Score every finished method, and write `metrics.json`. `own` are computed afresh."""
    _score.cache_clear()  # Training scores run after run, and reports on none but the last.
    try:
        if own:
            record_terms(folder, own, read_outcomes(folder))
    finally:  # A fault in a user's metric mustn't leave the built-in ones missing or out of date.
        metrics = _metrics(folder)
        write_metrics(folder, metrics)
    return metrics


def _metrics(folder: Path) -> Metrics:
    manifest, scorers = read_manifest(folder), score_methods(folder)
    for label in (label for label in manifest.methods if label not in scorers):
        warn(f"{label} hasn't answered every question in {folder}, so it has no metrics yet.")
    metrics: Metrics = {}
    for label, scorer in scorers.items():
        scores = scorer.metrics()
        if scores.get("unanswered", 0) > _MOSTLY:
            warn(
                f"No answer could be read for {scores['unanswered']:.0%} of {label}'s questions. "
                "Look at its replies. If they are cut off, raise --max_new_tokens."
            )
        metrics |= {f"{manifest.benchmark}/{label}/{name}": v for name, v in scores.items()}
    return metrics


def with_split(name: str, split: str) -> str:
    """Where splits meet, in W&B and in a training run, only test keeps a score's plain name."""
    return name if split == "test" else f"{split}/{name}"


def write_metrics(folder: Path, metrics: Metrics) -> None:
    write_json(folder / "metrics.json", metrics)


def read_metrics(folder: Path) -> Metrics:
    path = folder / "metrics.json"
    require(path.exists(), f"{folder} has no metrics yet. Run its command again to finish it.")
    metrics: Metrics = read_checked(path, dict[str, float])
    return metrics
