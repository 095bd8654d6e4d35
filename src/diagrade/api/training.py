"""The `train` job: a LoraModule, a DataModule and a Trainer, with a run folder around them."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from lightning import Callback, Trainer
from lightning.pytorch.callbacks import EarlyStopping

from diagrade.api.config import TrainConfig
from diagrade.api.live import data_module_for
from diagrade.api.resuming import extensions_of, identity_of, prepare_folder, steps_per_epoch
from diagrade.api.trainer import (
    explained_failures,
    make_trainer,
    on_gpu,
    with_precision,
)
from diagrade.data.batches import Batches
from diagrade.data.batching import Steps
from diagrade.data.datamodule import DiagramDataModule
from diagrade.data.folder import Dataset
from diagrade.data.manifest import Split
from diagrade.data.stored import StoredRows
from diagrade.errors import UserError, require
from diagrade.evaluation.callback import EvaluationCallback
from diagrade.evaluation.folder import EXTENDED, RunManifest, has_results, read_manifest
from diagrade.evaluation.lineage import BEST_ADAPTER, periodic_evaluations, record_trained, step_of
from diagrade.evaluation.metrics import Metrics
from diagrade.evaluation.models import local_spec
from diagrade.evaluation.planning import Plan
from diagrade.evaluation.results import read_metrics, with_split, write_metrics
from diagrade.models.local.lora import restored_afterwards
from diagrade.models.local.loss import check_length
from diagrade.models.local.model import LocalModel
from diagrade.models.local.spec import Spec
from diagrade.progress import note
from diagrade.reporting.report import only_the_page_lost, write_page
from diagrade.reporting.summary import summary_table
from diagrade.reporting.text import terminal
from diagrade.tracking.logger import tracked_run
from diagrade.training.checkpoints import BestAdapter, Checkpointer, latest_checkpoint
from diagrade.training.module import LoraModule
from diagrade.training.objectives import Mixture
from diagrade.training.progress import TrainingProgress
from diagrade.training.zero import WholeAdapter, fit_to_deepspeed, shards_weights

_LONGEST = 8  # rows, which are tried against the model's context before training starts


class _PrintedEvaluation(EvaluationCallback):
    def publish(self, trainer: Trainer) -> None:
        super().publish(trainer)
        assert self.folder
        note(terminal(summary_table([self.folder])))


def run_training(
    config: TrainConfig,
    dataset: Dataset,
    mixed: Dataset | None,
    hashes: dict[str, Any],
    periodic: Plan | None,
    objectives: Mixture,
) -> Metrics:
    """Returns the metrics on the first rank, and none on the others."""
    config, data = with_precision(config), data_module_for(config, dataset, mixed)
    epochs = -1 if config.trainer.get("max_steps", -1) != -1 else 3
    trainer = make_trainer(config, {"max_epochs": epochs, "gradient_clip_val": 1.0})
    spec = fit_to_deepspeed(trainer, _base_spec(config, trainer))
    steps = data.steps(objectives.learns_from)
    if not data.rows("val", objectives.learns_from).by_image():
        trainer.limit_val_batches = 0
    _fit_to_steps(trainer, steps, config, spec.packs)
    require(
        spec.dtype != "float16" or trainer.precision == "16-mixed",
        "Gradients underflow in float16 unless they are scaled. Add --trainer.precision 16-mixed.",
    )
    if periodic and shards_weights(trainer):
        periodic = None
        if trainer.is_global_zero:
            note("ZeRO-3 can't generate during training. Evaluate the saved adapter afterwards.")
    progress, whole = TrainingProgress(config.out / "history.jsonl"), WholeAdapter()
    identity = identity_of(config, spec, trainer, objectives) | hashes
    identity[EXTENDED] = extensions_of(config.out, identity, trainer, steps)
    best = _add_callbacks(trainer, config, periodic, progress, whole, identity[EXTENDED])

    benchmark = data.dataset.manifest.benchmark
    manifest = RunManifest(kind="train", benchmark=benchmark, identity=identity)
    with (
        explained_failures(),
        tracked_run(trainer, config, manifest, dataset, mixed) as log,
        _module(config, spec, trainer) as module,
    ):
        _check_rows(module, data)
        resume = latest_checkpoint(config.out / "checkpoints")
        if trainer.is_global_zero:
            prepare_folder(config.out, resume, identity[EXTENDED])
        trainer.fit(module, datamodule=data, ckpt_path=resume, weights_only=True)
        adapter = config.out / "adapter"
        if trainer.is_global_zero:
            record_trained(
                config.out, [(data.dataset, data.where), (data.mixed, {})], config.adapter
            )
            module.save_adapter(adapter, whole.weights)
        # Lightning doesn't validate when --trainer.max_steps ends training within an epoch.
        if trainer.limit_val_batches and progress.losses.get("val/step") != trainer.global_step:
            module.to(trainer.strategy.root_device)  # ZeRO-3 wouldn't bring it back from the CPU.
            trainer.validate(module, datamodule=data, verbose=False)
        if not trainer.is_global_zero:
            return {}
        metrics = {**progress.losses, "train/steps": trainer.global_step, **_latest(config.out)}
        metrics |= best.summary() if best else {}
        write_metrics(config.out, metrics)
        if log:
            log.log_adapter(adapter, replace(spec, adapter=adapter).identity()["adapter"])
        with only_the_page_lost(config.out):
            last = periodic_evaluations(config.out)[-1:]
            write_page([config.out, *last], config.out / "report.html")
        note(f"The adapter is in {adapter}.")
    return metrics


def _base_spec(config: TrainConfig, trainer: Trainer) -> Spec:
    model: object = config.model
    if isinstance(model, str):
        return local_spec(config, None, on_gpu(trainer))
    if not isinstance(model, LocalModel):
        raise UserError(
            f"A {type(model).__name__} has an adapter and a recipe already. Fit it with your own "
            "Lightning Trainer, or give train a model from load_model."
        )
    spec = model.backbone.spec
    require(
        spec.adapter is None and not hasattr(model.backbone.network, "peft_config"),
        "This model has an adapter in it. Load it again without one, to train a new one.",
    )
    require(
        spec.on_gpu == on_gpu(trainer),
        f"This model was loaded for {'a GPU' if spec.on_gpu else 'the CPU'}, where it must be "
        f"trained too. Give trainer.accelerator {'gpu' if spec.on_gpu else 'cpu'}.",
    )
    return spec


@contextmanager
def _module(config: TrainConfig, spec: Spec, trainer: Trainer) -> Iterator[LoraModule]:
    """A live model gets the adapter in place, and is as it was again however training ends."""
    optim = {k: v for k, v in asdict(config.optim).items() if k != "questions_per_step"}
    recipe = {**asdict(config.lora), **optim, "objective": config.objective, "seed": config.seed}
    recipe |= {"adapter": config.adapter, "prompt_template": config.prompt_template}
    model: object = config.model
    if not isinstance(model, LocalModel):
        device = trainer.strategy.root_device
        yield LoraModule(spec.name, **recipe, device=device, **vars(spec.settings))
        return
    with restored_afterwards(model.backbone):
        yield LoraModule(model, **recipe)


def _add_callbacks(
    trainer: Trainer,
    config: TrainConfig,
    periodic: Plan | None,
    progress: TrainingProgress,
    whole: WholeAdapter,
    extensions: list[int] | None,
) -> BestAdapter | None:
    """In the order in which they need each other: scores first, and the checkpoint last."""
    own: list[Callback] = trainer.callbacks  # type: ignore[attr-defined]
    stopping = next((each for each in own if isinstance(each, EarlyStopping)), None)
    # Early stopping ends a run some checks after its best.
    monitor = config.best or (stopping.monitor if stopping else None)
    modes = {c.monitor: c.mode for c in own if isinstance(c, EarlyStopping)}
    best = None
    if monitor:
        best = BestAdapter(config.out / BEST_ADAPTER, monitor, whole, modes.get(monitor))
    first: list[Callback] = [progress]
    scores: tuple[str, ...] = ()
    if periodic:
        evaluation = _PrintedEvaluation.of_plan(
            periodic, config.out / "evaluations", config.eval.every_n_steps
        )
        scores = evaluation.prefixes(trainer, "val")
        first.append(evaluation)
    logged = ("train/loss", *(["val/loss"] if trainer.limit_val_batches else []))
    require(
        not config.best or config.best in logged or config.best.startswith(scores) or bool(own),
        f"--best {config.best} is never logged in this run. Give "
        f"{' or '.join([*logged, *(f'{start}METRIC' for start in scores)])}.",
    )
    keeps = config.trainer.get("enable_checkpointing", True)
    checkpointer = Checkpointer(
        config.out / "checkpoints" if keeps else None,
        config.checkpoint_every_n_steps,
        extensions[-1] if extensions else None,
    )
    trainer.callbacks = [*first, *own, whole, *filter(None, [best]), checkpointer]  # type: ignore[attr-defined]
    return best


def _fit_to_steps(trainer: Trainer, steps: Steps, config: TrainConfig, packed: bool) -> None:
    """Choose the accumulation, and keep Lightning's counts of batches to whole optimiser steps."""
    require(
        trainer.max_epochs != -1 or trainer.max_steps != -1,
        "The schedule needs an end. Give --trainer.max_epochs or --trainer.max_steps.",
    )
    automatic = "accumulate_grad_batches" not in config.trainer
    if automatic:
        fitting = math.ceil(steps.pieces(packed) / trainer.world_size)
        # A checkpoint counts micro-batches, so a run keeps its number even if packing has changed.
        begun = read_manifest(config.out).identity if has_results(config.out) else {}
        trainer.accumulate_grad_batches = begun.get("trainer.accumulate_grad_batches", fitting)
    accumulated = trainer.accumulate_grad_batches
    require(accumulated >= 1, "--trainer.accumulate_grad_batches must be 1 or more.")
    for name in ("limit_train_batches", "val_check_interval"):
        count = getattr(trainer, name)
        if isinstance(count, float) and 0 < count < 1:
            count = max(1, int(count * steps.per_epoch))
        elif not isinstance(count, int):
            continue
        elif not automatic:  # Otherwise the user knows of no batch but the optimiser's.
            count = math.ceil(count / accumulated)
        setattr(trainer, name, min(count, steps.per_epoch) * accumulated)
    # A callback fails if what it monitors was never logged, and by default that takes an epoch.
    monitors = any(getattr(each, "monitor", None) for each in trainer.callbacks)  # type: ignore[attr-defined]
    by_epoch = isinstance(trainer.val_check_interval, float)
    if monitors and by_epoch and 0 < trainer.max_steps < steps_per_epoch(trainer, steps):
        trainer.val_check_interval = trainer.max_steps * accumulated


def _check_rows(module: LoraModule, data: DiagramDataModule) -> None:
    """Refuse an overlong row, or a missing or damaged graph, now and not hours into the job."""
    sources: list[tuple[Dataset, Split, bool]] = [(data.mixed, "train", True)] if data.mixed else []
    sources += [(data.dataset, "train", False), (data.dataset, "val", False)]
    for dataset, split, mixed in sources:
        rows = data.rows(split, module.encoder.learns_from, mixed)
        if not isinstance(dataset.split(split), StoredRows):  # A builder's graphs are sound.
            module.encoder.encode([], [(r, dataset) for r in rows.one_for_each_diagram()], False)
        batch = Batches(dataset, encoder=module.encoder)[rows.longest(_LONGEST), (), None]
        for sample in batch.samples:
            check_length(module.backbone, sample)
        module.dummy_samples = module.dummy_samples or batch.samples[-1:]


def _latest(run: Path) -> Metrics:
    """The last periodic evaluation, and its step, which may be before the adapter's."""
    folders = periodic_evaluations(run)
    if not folders:
        return {}
    scores = {with_split(name, "val"): v for name, v in read_metrics(folders[-1]).items()}
    return {"eval/step": step_of(folders[-1]), **scores}
