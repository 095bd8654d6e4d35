"""A run's questions and metrics. Every metric is computed from the run folder alone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from diagrade.errors import require
from diagrade.files import read_json, write_json, write_jsonl
from diagrade.progress import warn
from diagrade.questions.example import Example
from diagrade.runs.evaluation import view_count
from diagrade.runs.folder import read_manifest
from diagrade.runs.predictions import read_predictions
from diagrade.scoring.metrics import Metrics
from diagrade.scoring.outcome import Outcome
from diagrade.scoring.prediction import Prediction
from diagrade.scoring.slices import score

_MOSTLY = 0.5


def write_questions(folder: Path, examples: Sequence[Example]) -> None:
    write_jsonl(folder / "questions.jsonl", (example.row() for example in examples))


def read_questions(folder: Path) -> list[Example]:
    with (folder / "questions.jsonl").open("rb") as file:
        return [Example.model_validate_json(line) for line in file]


def score_run(folder: Path) -> Metrics:
    """Score every method that has answered every question, and write `metrics.json`."""
    manifest, examples = read_manifest(folder), read_questions(folder)
    views, protocol = manifest.identity["views"], manifest.identity["protocol"]
    rows: dict[tuple[str, str], list[Prediction]] = defaultdict(list)
    for row in read_predictions(folder):
        rows[row.method, row.id].append(replace(row, replies=(), trace={}))  # They are bulky.
    metrics: Metrics = {}
    for label, method in manifest.methods.items():
        once = protocol == "paper" and method["votes_over_views"]
        asked = [(e, rows[label, e.id], view_count(e, views)) for e in examples]
        if any(len(found) != (1 if once else 1 + count) for _, found, count in asked):
            warn(f"{label} hasn't answered every question in {folder}, so it has no metrics yet.")
            continue
        outcomes = [Outcome.of(*question) for question in asked]
        scores = score(outcomes, robustness=manifest.identity["robustness"], perturbed=views > 0)
        if scores["unanswered"] > _MOSTLY:
            warn(
                f"No answer could be read for {scores['unanswered']:.0%} of {label}'s questions. "
                "Look at its replies. If they are cut off, raise --short_reply_tokens."
            )
        metrics |= {f"{manifest.benchmark}/{label}/{name}": v for name, v in scores.items()}
    write_metrics(folder, metrics)
    return metrics


def write_metrics(folder: Path, metrics: Metrics) -> None:
    write_json(folder / "metrics.json", metrics)


def read_metrics(folder: Path) -> Metrics:
    path = folder / "metrics.json"
    require(path.exists(), f"{folder} has no metrics yet. Run its command again to finish it.")
    metrics: Metrics = read_json(path)
    return metrics
