"""Reading runs back."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from pandas import DataFrame

from diagrade.api import jobs
from diagrade.api.display import Report
from diagrade.api.options import AnyPath, from_keywords, several
from diagrade.errors import require
from diagrade.evaluation.folder import FORMAT, read_manifest
from diagrade.evaluation.judge import judge
from diagrade.evaluation.predictions import predictions_by_question
from diagrade.evaluation.results import read_metrics, read_questions
from diagrade.evaluation.scoring import QUESTION_FIELDS
from diagrade.evaluation.settings import JudgeSettings
from diagrade.files import stored_manifest
from diagrade.progress import note
from diagrade.reporting import comparison
from diagrade.reporting.headline import as_one
from diagrade.reporting.report import opening_plots

Runs = AnyPath | Iterable[AnyPath]

_OF_A_ROW = (
    *("perturbation", "intensity", "source", "replies", "votes", "trace"),
    *("calls", "prompt_tokens", "completion_tokens", "seconds", "confidence"),
)
# A question has a `source` too, but in a row of predictions that name is the answer's.
_OF_A_QUESTION = ("image", *(name for name in QUESTION_FIELDS if name != "source"))
_FIRST = ("run", "method", "id", "view", "question", "gold", "answer", "right")


def predictions(runs: Runs) -> DataFrame:
    """A row for each run, question, method and view, with its question and whether it is right."""
    rows = [row for name, run in _named(runs).items() for row in _predictions(name, run)]
    return DataFrame(rows, columns=[*_FIRST, *_OF_A_ROW, *_OF_A_QUESTION])


def metrics(runs: Runs) -> DataFrame:
    """A row for each entry of each run's `metrics.json`, with its name taken apart."""
    named = _named(runs)
    kinds = {name: read_manifest(run).kind for name, run in named.items()}
    rows = [
        (name, *_parts(metric, kinds[name]), value)
        for name, run in named.items()
        for metric, value in read_metrics(run).items()
    ]
    return DataFrame(rows, columns=["run", "benchmark", "method", "metric", "slice", "value"])


def compare(
    runs: Runs, *, baseline: str | None = None, resample: Literal["image", "topic"] = "image"
) -> Report:
    """The tables and plots of `diagrade report`. Its `figures` are the rows of `report.csv`."""
    found = comparison.compare(_folders(runs), resample=resample, baseline=baseline)
    plots = (*opening_plots(found), *found.plots)
    return Report(
        tables=(*as_one(found.headline), *found.tables),
        warnings=(*found.warnings, *found.remarks),
        drawings={plot.name: (plot.title, plot.figure) for plot in plots},
        figures=DataFrame(map(asdict, found.figures)),
    )


def rescore(runs: Runs, *, metrics: Any = (), **options: Any) -> None:
    """Read the stored replies again, as `diagrade rescore` does, and add `metrics` of your own.

    `options` are `judge`, any model that is to judge the free-text answers, `local` and `http`.
    """
    own = [metrics] if isinstance(metrics, Mapping) else several(metrics)
    for done in jobs.rescore(_folders(runs), own, from_keywords(JudgeSettings, options)):
        note(f"Rescored {done.folder}.")


def _folders(runs: Runs) -> list[Path]:
    """A folder that holds runs, as a grid's does, stands for them all."""
    folders = []
    for path in map(Path, several(runs)):
        inside = (manifest.parent for manifest in sorted(path.glob("*/manifest.json")))
        cells = [folder for folder in inside if stored_manifest(folder, FORMAT)]
        folders += cells if cells and not (path / "manifest.json").exists() else [path]
    require(bool(folders), "Name at least one run.")
    for folder in folders:
        read_manifest(folder)
    return folders


def _named(runs: Runs) -> dict[str, Path]:
    return comparison.name_runs(_folders(runs))


def _predictions(name: str, run: Path) -> Iterator[tuple[Any, ...]]:
    require(
        read_manifest(run).kind == "evaluate",
        f"{run} is a training run. Its predictions are in the runs in {run / 'evaluations'}.",
    )
    require((run / "questions.jsonl").exists(), f"{run} has no answers yet. Run its command again.")
    with predictions_by_question(run) as rows_of:
        for example in read_questions(run):
            fields = list(map(example.row().get, _OF_A_QUESTION))
            for row in rows_of(example.id):
                yield (
                    *(name, row.method, row.id, row.view, example.question, example.answer),
                    *(row.answer, judge(example, row.answer).right),
                    *(getattr(row, field) for field in _OF_A_ROW),
                    *fields,
                )


def _parts(name: str, kind: str) -> tuple[str, str, str, str]:
    if name.count("/") < 2:  # Training's own, such as val/loss.
        return "", "", name, ""
    split = "val/" if kind == "train" and name.startswith("val/") else ""
    benchmark, method, metric, *part = name.removeprefix(split).split("/", 3)
    return split + benchmark, method, metric, "".join(part)
