"""`rescore`: scoring a run anew from its stored replies. Every file that is replaced is kept."""

import filecmp
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from diagrade.errors import UserError, require
from diagrade.evaluation import model_judge, own_metrics, upgrade
from diagrade.evaluation.folder import LOCK, read_manifest
from diagrade.evaluation.lineage import periodic_evaluations, step_of, training_of
from diagrade.evaluation.metrics import Metrics
from diagrade.evaluation.model_judge import ModelJudge
from diagrade.evaluation.own_metrics import OwnMetric
from diagrade.evaluation.predictions import (
    gather_predictions,
)
from diagrade.evaluation.rereading import Changes, reread_rows
from diagrade.evaluation.results import (
    read_metrics,
    read_outcomes,
    score_run,
    write_metrics,
)
from diagrade.files import atomic, file_digest, locked

SUPERSEDED = "superseded"
_WritePage = Callable[[Sequence[Path], Path], object]


@dataclass(frozen=True)
class Rescored:
    folder: Path
    methods: dict[str, Changes]
    before: Metrics
    after: Metrics | None
    """None for a run that is still to be finished."""
    superseded: list[Path]


def rescore(
    run: Path,
    write_page: _WritePage,
    metrics: Sequence[OwnMetric] = (),
    judge: ModelJudge | None = None,
) -> list[Rescored]:
    """Rescore an evaluation, or a training run's periodic ones. The page is made under the lock."""
    training = run if read_manifest(run).kind == "train" else training_of(run)
    with ExitStack() as stack:
        try:
            stack.enter_context(locked((training or run) / LOCK, run))
        except UserError as error:
            raise UserError(f"Another job is writing to {run}. Rescore it afterwards.") from error
        steps = [run] if training is None else periodic_evaluations(training, "manifest.json")
        named = [step for step in steps if run == training or step.samefile(run)]
        before = _figures(named)
        try:
            done = [_evaluation(step, metrics, judge) for step in named]
        except Exception:
            if _figures(named) != before:  # A judge or a metric failed, after the rules had scored.
                _shown(run, training, write_page)
            raise
        return done + _shown(run, training, write_page)


def _figures(runs: Sequence[Path]) -> list[str]:
    return [file_digest(path) for run in runs for path in run.glob("metrics.json")]


def _shown(run: Path, training: Path | None, write_page: _WritePage) -> list[Rescored]:
    """Bring up to date what repeats evaluations' figures: the page, and a training's metrics."""
    shown = [training, *periodic_evaluations(training)[-1:]] if training else [run]
    done = [_training(*shown)] if training else []
    if (shown[0] / "metrics.json").exists():
        write_page(shown, shown[0] / "report.html")
    return done


def _evaluation(run: Path, metrics: Sequence[OwnMetric], judge: ModelJudge | None) -> Rescored:
    scored = (run / "metrics.json").exists()
    before, after, methods = read_metrics(run) if scored else {}, None, {}
    if any(run.glob("predictions.rank*.jsonl")):
        gather_predictions(run)
    files = "predictions.jsonl", "metrics.json", own_metrics.FILE, model_judge.FILE
    with _superseding(run, *files) as superseded:
        if scored or (run / "predictions.jsonl").exists():
            for name in ("questions.jsonl", "predictions.jsonl"):
                require(
                    (run / name).exists(),
                    f"{run} has lost its {name}. Restore it, or run its command again.",
                )
            methods = reread_rows(run)
            # Having metrics is what marks a run as finished.
            if scored or all(outcome for _, outcome in read_outcomes(run)):
                after = score_run(run, metrics)
                model_judge.drop_outdated(run, after)
                if judge:  # Afterwards, so that a failed call leaves the other figures up to date.
                    after = score_run(run, [judge.metric_for(run)])
    return Rescored(run, methods, before, after, superseded)


def _training(run: Path, last: Path | None = None) -> Rescored:
    """A training run's metrics repeat those of its last evaluation."""
    if not (run / "metrics.json").exists():
        return Rescored(run, {}, {}, None, [])
    before = after = read_metrics(run)
    with _superseding(run, "metrics.json") as superseded:
        if last and before.get("eval/step") == step_of(last):
            benchmark = read_manifest(last).benchmark
            split = upgrade.validation_prefix(before, benchmark)
            after = {k: v for k, v in before.items() if not k.startswith(f"{split}{benchmark}/")}
            after |= {split + name: value for name, value in read_metrics(last).items()}
            write_metrics(run, after)
    return Rescored(run, {}, before, after, superseded)


@contextmanager
def _superseding(run: Path, *names: str) -> Iterator[list[Path]]:
    """Copy these files aside, and afterwards list the copies of those that have changed."""
    folder, kept = run / SUPERSEDED, list[Path]()
    numbers = (path.name.partition(".")[0] for path in folder.glob("*"))
    number = 1 + max((int(text) for text in numbers if text.isdecimal()), default=0)
    copies = {run / name: folder / f"{number}.{name}" for name in names if (run / name).exists()}
    try:
        for path, copy in copies.items():
            with atomic(copy) as draft:
                shutil.copyfile(path, draft)
        yield kept
    finally:
        for path, copy in copies.items():
            if copy.exists() and filecmp.cmp(path, copy, shallow=False):
                copy.unlink()
        kept += filter(Path.exists, copies.values())
        with suppress(OSError):
            folder.rmdir()
