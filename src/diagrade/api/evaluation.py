"""The `evaluate` job: the evaluation loop, with a run folder around it.

A Trainer runs the loop wherever there are devices to manage. Lightning and torch take longer to
import than a served model's whole run may take, so otherwise the job runs the loop itself.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING

from diagrade.api.config import EvaluateConfig
from diagrade.errors import require
from diagrade.evaluation.folder import RunManifest, open_run
from diagrade.evaluation.lineage import lineage_of
from diagrade.evaluation.metrics import Metrics
from diagrade.evaluation.models import ModelPlan, attach_model, is_local, plan_model
from diagrade.evaluation.planning import Plan
from diagrade.evaluation.ranks import ShardedRun
from diagrade.evaluation.results import with_split
from diagrade.evaluation.settings import loaded_spec
from diagrade.lazy_imports import importing
from diagrade.models.protocol import Model, Reply, Request
from diagrade.models.wrappers import LazyModel
from diagrade.reporting.mistakes import keep_pictures
from diagrade.reporting.report import only_the_page_lost, write_page
from diagrade.stopping import StopRequest, exit_when_stopped

if TYPE_CHECKING:
    from diagrade.tracking.run_log import RunLog


def run_evaluation(config: EvaluateConfig, plan: Plan) -> Metrics:
    """Returns the metrics on the first rank, and none on the others."""
    if config.trainer or is_local(config) or loaded_spec(config.model):
        return _with_trainer(config, plan)
    model, manifest = _attached(config, plan, on_gpu=False)
    loaded, stop = LazyModel(lambda: _WithoutGradients(model.load("cpu"))), StopRequest()
    with exit_when_stopped(), _opened(config, manifest, plan) as log:
        with stop.listening(), _without_gradients():
            run = ShardedRun(plan.evaluation, config.out, None, stop)
            run.start()
            metrics = run.finish(loaded, lambda: log.log_evaluation(config.out, 0) if log else None)
        metrics = {with_split(name, config.split): value for name, value in metrics.items()}
        if log:
            log.log_metrics(metrics, step=0)
        _write_page(config, plan, log)
    return metrics


def _with_trainer(config: EvaluateConfig, plan: Plan) -> Metrics:
    with importing():
        from diagrade.api.trainer import explained_failures, make_trainer, on_gpu, with_precision
        from diagrade.evaluation.callback import EvaluationCallback, EvaluationModule
        from diagrade.tracking.logger import tracked_run
        from diagrade.training.zero import uses_deepspeed

    config = with_precision(config)
    trainer = make_trainer(config, {})
    require(
        not uses_deepspeed(trainer),
        "DeepSpeed is for training. Evaluate with --trainer.strategy ddp, which gives each device "
        "its own images.",
    )
    model, manifest = _attached(config, plan, on_gpu(trainer))
    callback = EvaluationCallback.of_run(plan, config.out)
    trainer.callbacks.append(callback)  # type: ignore[attr-defined]
    dataset = plan.evaluation.dataset
    with explained_failures(), tracked_run(trainer, config, manifest, dataset) as log:
        loaded = LazyModel(lambda: model.load(str(trainer.strategy.root_device)))
        trainer.test(EvaluationModule(loaded), verbose=False)
        if trainer.is_global_zero:
            _write_page(config, plan, log)
    return callback.metrics if trainer.is_global_zero else {}


def _attached(config: EvaluateConfig, plan: Plan, on_gpu: bool) -> tuple[ModelPlan, RunManifest]:
    model = plan_model(config, config.adapter, on_gpu)
    manifest = plan.manifest.model_copy(
        update={
            "identity": model.identity | plan.manifest.identity,
            "server": model.server,
            "trained": lineage_of(adapter) if (adapter := config.applied_adapter) else None,
        }
    )
    attach_model(model, plan.evaluation, config.out, config.reply_cache, config.accept_change)
    return model, manifest


@contextmanager
def _opened(config: EvaluateConfig, wanted: RunManifest, plan: Plan) -> Iterator["RunLog | None"]:
    # A disabled run is of use only to a user's own code, whose calls of W&B it swallows.
    if config.wandb.mode == "disabled" and "wandb" not in sys.modules:
        with open_run(config.out, wanted, config.as_dict()):
            yield None
        return
    with importing():
        from diagrade.tracking.run_log import tracked

    with tracked(config, wanted, plan.evaluation.dataset) as job:
        yield job.log


def _write_page(config: EvaluateConfig, plan: Plan, log: "RunLog | None") -> None:
    with only_the_page_lost(config.out):
        keep_pictures(config.out, plan.evaluation.dataset)
        comparison = write_page([config.out], config.out / "report.html")
        if log:
            log.log_comparison(comparison)


def _without_gradients() -> AbstractContextManager[object]:
    """As under a Trainer, for a user's own code that has imported torch."""
    return torch.inference_mode() if (torch := sys.modules.get("torch")) else nullcontext()


@dataclass(frozen=True)
class _WithoutGradients:
    """A user's model may import torch only when it is made."""

    model: Model

    def generate(self, requests: Sequence[Request]) -> Sequence[Reply]:
        with _without_gradients():
            return self.model.generate(requests)
