"""The jobs. Each checks its input first, so that a mistake is refused before torch loads."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from diagrade.api.config import EvaluateConfig, RunConfig, TrainConfig
from diagrade.api.live import open_dataset
from diagrade.data.folder import Dataset
from diagrade.data.sampling import present, rows_where
from diagrade.data.stored import numbers_by_image
from diagrade.errors import require
from diagrade.evaluation.folder import (
    MODEL_CODE,
    check_continues,
    check_out,
    has_results,
    read_manifest,
)
from diagrade.evaluation.metrics import Metrics
from diagrade.evaluation.models import is_local, model_code
from diagrade.evaluation.planning import Estimate, Plan, estimate, plan_evaluation
from diagrade.evaluation.predictions import Key, answered, read_predictions
from diagrade.evaluation.settings import (
    USUAL_TEMPLATE,
    JudgeSettings,
    Task,
    loaded_spec,
    template_for,
)
from diagrade.lazy_imports import importing
from diagrade.models.adapters import find_adapter
from diagrade.plugins import in_use
from diagrade.progress import note, warn
from diagrade.questions.example import Example
from diagrade.questions.types import Form
from diagrade.training.objectives import Mixture, plug_objectives

if TYPE_CHECKING:
    from diagrade.evaluation.rescoring import Rescored


def run(config: RunConfig) -> Metrics:
    """Do the job that `config` describes, or resume it. Only the first rank returns metrics."""
    with in_use():
        if isinstance(config, TrainConfig):
            return _train(config)
        assert isinstance(config, EvaluateConfig)
        return _evaluate(config)


def _train(config: TrainConfig) -> Metrics:
    require(
        is_local(config) or loaded_spec(config.model) is not None,
        "train needs weights to change. Give --model a Hub id or a folder, or from Python what "
        "load_model made of one.",
    )
    require(
        not config.local.thinking, "train teaches answers without thoughts. Drop --local.thinking."
    )
    check_out(config.out)
    objectives = plug_objectives(config.objective)
    start = config.adapter and find_adapter(config.adapter, None)
    require(
        not start or config.out.resolve() not in start.resolve().parents,
        "--adapter is inside --out, where training would replace it. Give --out a new folder.",
    )
    template = template_for(config.prompt_template, config.model, start)
    config = replace(
        config, lora=config.lora.settled(start), prompt_template=template or USUAL_TEMPLATE
    )
    dataset = open_dataset(config.data, config.limits, "train")
    mixed = open_dataset(config.mix, config.limits, "train") if config.mix else None
    hashes = {
        "data": dataset.verify(dataset.need("train", "training"), dataset.split("val")),
        "mix": mixed and mixed.verify(mixed.need("train", "--mix")),
    }
    periodic = _periodic_plan(config, dataset, objectives)

    with importing():
        from diagrade.api.training import run_training

    return run_training(config, dataset, mixed, hashes, periodic, objectives)


def _periodic_plan(config: TrainConfig, dataset: Dataset, objectives: Mixture) -> Plan | None:
    rows, wanted = rows_where(dataset.split("val"), config.where, may_be_empty=True), config.eval
    if not rows:
        lacks = "val rows that fit --where" if dataset.split("val") else "val rows"
        warn(f"{dataset.path} has no {lacks}, so there is no validation loss or evaluation.")
    if not rows or not wanted.every_n_steps:
        return None
    adds_graphs = wanted.tasks is None and "graphs" in objectives.learns_from
    return plan_evaluation(
        dataset,
        config,
        methods=wanted.methods,
        metrics=wanted.metrics,
        tasks=_with_graphs(rows) if adds_graphs else wanted.tasks,
        split="val",
        limit=wanted.limit,
        views=wanted.views,
        where=present(config.where, rows),  # The small val split may lack a value that train has.
    )


def _with_graphs(rows: Sequence[Example]) -> list[Task] | None:
    """Both tasks, if these rows have questions and every picture's graph is known."""
    known = all(
        any(rows[n].diagram or rows[n].form is Form.GRAPH for n in numbers)
        for numbers in numbers_by_image(rows)
    )
    return ["questions", "graph"] if known and any(r.form is not Form.GRAPH for r in rows) else None


def _evaluate(config: EvaluateConfig) -> Metrics:
    plan = _plan(config)

    with importing():
        from diagrade.api.evaluation import run_evaluation

    if (metrics := run_evaluation(config, plan)) and not is_local(config):
        _say_refusals(config.out, metrics)
    if metrics:
        _say_sources(config.out)
    return metrics


def count_calls(config: EvaluateConfig) -> list[Estimate]:
    """What `evaluate` would still ask. Nothing is loaded, asked or written."""
    plan, done = _plan(config), set[Key]()
    if has_results(config.out):
        check_continues(config.out, plan.manifest, config.accept_change)
        done = answered(config.out)
    return estimate(plan.evaluation, done)


def rescore(
    runs: Sequence[Path], metrics: Sequence[Any], judging: JudgeSettings
) -> Iterator["Rescored"]:
    from diagrade.evaluation import rescoring
    from diagrade.evaluation.model_judge import ModelJudge
    from diagrade.evaluation.own_metrics import load_metrics
    from diagrade.reporting.report import write_page

    for folder in runs:  # A mistyped name is refused before any run is changed.
        read_manifest(folder)
    with in_use():
        own, judge = load_metrics(metrics), None if judging.judge is None else ModelJudge(judging)
        for folder in runs:
            yield from rescoring.rescore(folder, write_page, own, judge)


def _plan(config: EvaluateConfig) -> Plan:
    check_out(config.out)
    plan = plan_evaluation(
        open_dataset(config.data, config.limits),
        config,
        methods=config.methods,
        metrics=config.metrics,
        tasks=config.tasks,
        split=config.split,
        limit=config.limit,
        views=config.views,
        perturbations=config.perturbations,
        protocol=config.protocol,
        batch_size=config.batch_size,
        where=config.where,
        adapter=config.applied_adapter,
    )
    if code := model_code(config):
        plan.manifest.code[MODEL_CODE] = code
    return plan


def _say_refusals(folder: Path, metrics: Metrics) -> None:
    if not any(value for name, value in metrics.items() if "/refused_per_" in name):
        return
    refused, calls = Counter[str](), Counter[str]()
    for row in read_predictions(folder):
        refused[row.method] += row.refused
        calls[row.method] += row.calls
    for method, count in (+refused).items():
        warn(f"{count} of {method}'s {calls[method]} calls were refused, and gave no answer.")


def _say_sources(folder: Path) -> None:
    manifest = read_manifest(folder)
    if model := manifest.served.get("model"):
        note(f"The server named its model {model} when it gave the answers in {folder}.")
    if changes := manifest.accepted_changes:
        warn(f"{folder} keeps answers from before a change: {'; '.join(changes)}.")
