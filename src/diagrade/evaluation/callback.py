"""Evaluation under a Trainer: the callback that runs methods, and a module for any model."""

import shutil
from collections.abc import Sequence
from dataclasses import is_dataclass, replace
from pathlib import Path
from typing import Any, Self

import torch
from lightning import Callback, LightningModule, Trainer
from lightning.pytorch.trainer.states import TrainerFn
from torch.utils.data import DataLoader

from diagrade.data.batching import own_share
from diagrade.data.datamodule import DiagramDataModule, RankSampler, Source
from diagrade.data.manifest import Split
from diagrade.data.sampling import Where
from diagrade.errors import require, suggest
from diagrade.evaluation.folder import provenance, write_manifest
from diagrade.evaluation.loop import Protocol
from diagrade.evaluation.metrics import Metric, Metrics
from diagrade.evaluation.planning import Plan, plan_evaluation
from diagrade.evaluation.predictions import Prediction
from diagrade.evaluation.ranks import ShardedRun
from diagrade.evaluation.results import with_split
from diagrade.evaluation.settings import (
    AnswerSettings,
    Choice,
    Task,
    describe_model,
    loaded_spec,
    template_for,
)
from diagrade.models.protocol import Model, Reply, Request
from diagrade.stopping import StopRequest, step_just_ended


class EvaluationCallback(Callback):
    """Runs methods on the LightningModule, which must be a `Model`, and logs their metrics.

    `fit` and `validate` ask the val split, and log names such as `val/rdbench/vanilla/accuracy`.
    `test` asks the test split, and logs `rdbench/vanilla/accuracy`. Other callbacks can monitor
    any of them. Each evaluation is kept as a run folder, which `diagrade report` takes.

    Args:
        methods: As for `evaluate`.
        limit: How many questions, as a seeded, stratified sample. None is all.
        metrics: Metrics of your own, as objects or by class_path. They are logged like the others.
        tasks: As for `evaluate`. With "graph", `val/rdbench/vanilla/triple_f1` is logged.
        every_n_steps: Evaluate after so many optimiser steps, in place of at each validation.
            A score that another callback monitors is still computed at each validation too.
        name: Logged in place of the benchmark's name, to tell two of these callbacks apart.
        data: The dataset. None is that of the Trainer's DataModule.
        dirpath: Where the run folders go. None is `evaluations` in the Trainer's log folder.
        views: As for `evaluate`.
        perturbations: As for `evaluate`.
        protocol: As for `evaluate`.
        where: As for `evaluate`.
        settings: `seed`, `max_new_tokens`, `prompt_template`, or a method's settings, as in
            `amcv={"n": 4}`.
    """

    def __init__(
        self,
        methods: Sequence[Choice] = ("vanilla",),
        limit: int | None = None,
        *,
        metrics: Sequence[Metric | Choice] = (),
        tasks: Sequence[Task] | None = None,
        every_n_steps: int | None = None,
        name: str | None = None,
        data: Source | None = None,
        dirpath: Path | str | None = None,
        views: int | None = None,
        perturbations: Sequence[str] | None = None,
        protocol: Protocol = "matched",
        where: Where | None = None,
        **settings: Any,
    ) -> None:
        require(limit is None or limit >= 1, "limit must be 1 or more, or None for all questions.")
        self.every_n_steps, self.name = every_n_steps, name
        self.dirpath = Path(dirpath) if dirpath else None
        self.folder: Path | None = None
        """The latest evaluation's run folder."""
        self.metrics: Metrics = {}
        """Its metrics, under the names that were logged."""
        self._data = DiagramDataModule(data) if data else None
        self._asked: dict[str, Any] = {"limit": limit, "views": views, "protocol": protocol}
        self._asked |= {
            "methods": methods if isinstance(methods, list | tuple) else [methods],
            "metrics": metrics if isinstance(metrics, list | tuple) else [metrics],
            "tasks": [tasks] if isinstance(tasks, str) else tasks,
            "where": where,
            "perturbations": [perturbations] if isinstance(perturbations, str) else perturbations,
        }
        self._settings = _answer_settings(settings)
        self._template = self._settings.prompt_template
        self._plans: dict[Split, Plan] = {}
        self._run: ShardedRun | None = None
        self._stop: StopRequest | None = None
        self._given_plan = self._given_run = self._monitored = False
        self._evaluated_step: int | None = None

    @classmethod
    def of_plan(cls, plan: Plan, dirpath: Path, every_n_steps: int | None = None) -> Self:
        """For a job that has settled what it asks, before it loads anything."""
        callback = cls(every_n_steps=every_n_steps, dirpath=dirpath)
        callback._plans, callback._given_plan = {"val": plan, "test": plan}, True
        return callback

    @classmethod
    def of_run(cls, plan: Plan, run: Path) -> Self:
        """For a job that has opened `run`. It resumes there, and stops safely on a signal."""
        callback = cls.of_plan(plan, run)
        callback._given_run, callback._stop = True, StopRequest()
        return callback

    def plan(self, trainer: Trainer, split: Split) -> Plan:
        data = self._data or getattr(trainer, "datamodule", None)
        plan = self._plans.get(split)
        if plan and self._given_plan:
            return plan
        require(
            isinstance(data, DiagramDataModule),
            "EvaluationCallback needs a dataset. Give it `data`, or the Trainer our DataModule.",
        )
        assert data
        data.setup(split)
        if not plan or plan.evaluation.dataset is not data.dataset:
            plan = plan_evaluation(data.dataset, self._settings, split=split, **self._asked)
        self._plans[split] = plan
        return plan

    def prefixes(self, trainer: Trainer, split: Split) -> tuple[str, ...]:
        """How the names of each method's scores begin."""
        manifest = self.plan(trainer, split).manifest
        start = with_split(self.name or manifest.benchmark, manifest.identity["split"])
        return tuple(f"{start}/{label}/" for label in manifest.methods)

    def setup(self, trainer: Trainer, pl_module: LightningModule, stage: str) -> None:
        """Refuse a mistake now, and not at the first evaluation."""
        require(
            isinstance(pl_module, Model),
            f"EvaluationCallback asks the LightningModule, so {type(pl_module).__name__} needs "
            "`generate`. Wrap any other model in an EvaluationModule.",
        )
        require(
            not getattr(trainer.strategy, "zero_stage_3", False),
            "Under ZeRO-3 all ranks must keep step, which generation can't. Remove the "
            "EvaluationCallback and evaluate the saved adapter, or use deepspeed_stage_2 or ddp.",
        )
        spec = loaded_spec(_asked_model(pl_module))
        if spec and spec.settings != self._settings.local and not self._given_plan:
            # They can change the caps on replies, as thinking does.
            self._settings, self._plans = replace(self._settings, local=spec.settings), {}
        if not self._given_plan:
            template = template_for(self._template, _asked_model(pl_module), None)
            if template != self._settings.prompt_template:
                self._settings, self._plans = replace(self._settings, prompt_template=template), {}
        if stage != TrainerFn.PREDICTING:
            self._meet_others(trainer, "test" if stage == TrainerFn.TESTING else "val")
        if not self._given_plan:
            self._evaluated_step = None

    def _meet_others(self, trainer: Trainer, split: Split) -> None:
        own, callbacks = self.prefixes(trainer, split), trainer.callbacks  # type: ignore[attr-defined]
        for other in callbacks[: callbacks.index(self)]:
            theirs = other.prefixes(trainer, split) if isinstance(other, EvaluationCallback) else ()
            for prefix in own:  # Lightning would log the mean of the two.
                require(
                    prefix not in theirs,
                    f"Two evaluations would both log {prefix}METRIC. Give your EvaluationCallback "
                    'a name of its own, as in name="held_out".',
                )
        # Callbacks look at what they monitor when a validation ends, so it must be fresh then.
        self._monitored = any(str(getattr(c, "monitor", None)).startswith(own) for c in callbacks)

    def on_train_batch_end(
        self, trainer: Trainer, pl_module: LightningModule, *_: Any, **__: Any
    ) -> None:
        every = self.every_n_steps
        if every and step_just_ended(trainer) and trainer.global_step % every == 0:
            self._validate(trainer, pl_module)
            self._log_directly(trainer, self.metrics)

    def on_validation_epoch_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        alone = trainer.state.fn == TrainerFn.VALIDATING and not self._given_plan
        due = not self.every_n_steps or self._monitored or alone
        if due and self._evaluated_step != trainer.global_step and not trainer.sanity_checking:
            self._validate(trainer, pl_module)
            self._log(trainer, pl_module)

    def on_test_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._start(trainer, pl_module, "test")

    def answer(self, model: Model, number: int) -> list[Prediction]:
        """Ask one of this rank's batches of the test that has begun."""
        assert self._run
        return self._run.answer(model, number)

    def on_test_epoch_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._finish(trainer, pl_module, "test")
        self._log(trainer, pl_module)

    def on_exception(
        self, trainer: Trainer, pl_module: LightningModule, exception: BaseException
    ) -> None:
        if self._run:
            self._run.leave()

    def _validate(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self._start(trainer, pl_module, "val")
        self._finish(trainer, pl_module, "val")
        self._evaluated_step = trainer.global_step

    def _start(self, trainer: Trainer, pl_module: LightningModule, split: Split) -> None:
        plan, self.folder = self.plan(trainer, split), self._next_folder(trainer, split)
        if trainer.is_global_zero and not self._given_run:
            if self._given_plan:  # What a killed job left is of weights that no checkpoint holds.
                shutil.rmtree(self.folder, ignore_errors=True)
            caps = plan.evaluation.caps
            identity = {"max_new_tokens": caps.longest, "short_reply_tokens": caps.short}
            identity |= _identity(_asked_model(pl_module)) | plan.manifest.identity
            manifest = plan.manifest.model_copy(update={"identity": identity, **provenance()})
            write_manifest(self.folder, manifest)
        self._run = ShardedRun(plan.evaluation, self.folder, trainer, self._stop)
        self._run.start()

    def _finish(self, trainer: Trainer, pl_module: LightningModule, split: Split) -> None:
        assert self._run
        assert isinstance(pl_module, Model)
        asked = self.plan(trainer, split).manifest.identity["split"]
        metrics = self._run.finish(pl_module, lambda: self.publish(trainer))
        if self.name:
            metrics = {f"{self.name}/{k.partition('/')[2]}": v for k, v in metrics.items()}
        self.metrics = {with_split(name, asked): value for name, value in metrics.items()}
        self._run = None

    def publish(self, trainer: Trainer) -> None:
        """On the first rank, offer the scored run folder to loggers that take more than numbers."""
        for logger in trainer.loggers:
            if log_evaluation := getattr(logger, "log_evaluation", None):
                log_evaluation(self.folder, trainer.global_step)

    def _next_folder(self, trainer: Trainer, split: Split) -> Path:
        root = self.dirpath or Path(trainer.log_dir or trainer.default_root_dir, "evaluations")
        if self._given_run:
            return root
        step = f"step-{trainer.global_step:07}"
        if self._given_plan:
            return root / step
        wanted = (
            root / (self.name or "") / (step if trainer.state.fn == TrainerFn.FITTING else split)
        )
        return Path(
            trainer.strategy.broadcast(_new_folder(wanted) if trainer.is_global_zero else "")
        )

    def _log(self, trainer: Trainer, pl_module: LightningModule) -> None:
        """Slices go past `log`, or Lightning would print thousands of them in its closing table."""
        whole = {name: value for name, value in self.metrics.items() if "=" not in name}
        # Every rank has the same figures already. With these two, Lightning takes them as they are.
        pl_module.log_dict(_exact(whole), batch_size=1, sync_dist=True, rank_zero_only=True)
        self._log_directly(trainer, {k: v for k, v in self.metrics.items() if k not in whole})

    def _log_directly(self, trainer: Trainer, metrics: Metrics) -> None:
        """Within an epoch `log` would drop a figure, except at every `log_every_n_steps`."""
        trainer.callback_metrics.update(_exact(metrics))
        for logger in trainer.loggers if metrics else ():
            logger.log_metrics(metrics, step=trainer.global_step)
            logger.save()


class EvaluationModule(LightningModule):
    """Lets a Trainer test any `Model`, with an `EvaluationCallback` that has the questions."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.asked = (model,)  # In a tuple, or Lightning would move a torch module about.

    def generate(self, requests: Sequence[Request]) -> Sequence[Reply]:
        return self.asked[0].generate(requests)

    def test_dataloader(self) -> DataLoader[Any]:
        """The numbers of this rank's batches."""
        batches = self._callback().plan(self.trainer, "test").evaluation.batches
        numbers: Any = range(len(own_share(batches, self.trainer)))
        sampler = RankSampler(lambda _: iter(numbers), len(numbers))
        return DataLoader(numbers, batch_size=None, sampler=sampler)

    def test_step(self, batch: Any) -> dict[str, Any] | None:
        if not isinstance(batch, int):  # A DataModule's, which is for a loss.
            return None
        return {"predictions": self._callback().answer(self, batch)}

    def _callback(self) -> EvaluationCallback:
        found = [c for c in self.trainer.callbacks if isinstance(c, EvaluationCallback)]  # type: ignore[attr-defined]
        require(bool(found), "Give the Trainer an EvaluationCallback, which has the questions.")
        return found[-1]


def _new_folder(wanted: Path) -> Path:
    """Under most loggers, all experiments have the same log folder, and they may run at once."""
    folder, number = wanted, 1
    while True:
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            number += 1
            folder = wanted.with_name(f"{wanted.name}-{number}")
        else:
            return folder


def _exact(metrics: Metrics) -> dict[str, torch.Tensor]:
    return {name: torch.tensor(value, dtype=torch.float64) for name, value in metrics.items()}


def _asked_model(module: LightningModule) -> Any:
    return module.asked[0] if isinstance(module, EvaluationModule) else module


def _identity(model: Any) -> dict[str, Any]:
    return dict(model.identity()) if loaded_spec(model) else {"model": describe_model(model)}


def _answer_settings(given: dict[str, Any]) -> AnswerSettings:
    """A group may be given as a mapping."""
    defaults, settings = vars(AnswerSettings()), {}
    for name, value in given.items():
        require(
            name in defaults, f"EvaluationCallback takes no '{name}'. {suggest(name, defaults)}"
        )
        is_group = is_dataclass(defaults[name]) and isinstance(value, dict)
        settings[name] = type(defaults[name])(**value) if is_group else value
    return AnswerSettings(**settings)
