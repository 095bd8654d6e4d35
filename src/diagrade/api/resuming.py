"""Going on in a training run's folder: what must be the same, and making the run longer."""

import shutil
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from lightning import Trainer

from diagrade.api.config import TrainConfig
from diagrade.api.live import is_own_class
from diagrade.data.batching import Steps
from diagrade.evaluation.folder import EXTENDED, LENGTH, has_results, read_manifest
from diagrade.evaluation.lineage import BEST_ADAPTER, recipe_hash
from diagrade.evaluation.results import read_metrics
from diagrade.evaluation.settings import USUAL_TEMPLATE
from diagrade.models.adapters import find_adapter
from diagrade.models.local.spec import Spec
from diagrade.plugins.fingerprint import class_fingerprint
from diagrade.progress import note
from diagrade.training.checkpoints import latest_checkpoint
from diagrade.training.objectives import Mixture
from diagrade.training.zero import zero_stage

# The Trainer's settings that change the weights, or the place that a checkpoint marks in an epoch.
_RECIPE = (
    "max_epochs",
    "max_steps",
    "limit_train_batches",
    "gradient_clip_val",
    "gradient_clip_algorithm",
    "precision",
    "accumulate_grad_batches",
    "world_size",
)


def steps_per_epoch(trainer: Trainer, steps: Steps) -> int:
    limit, whole = trainer.limit_train_batches, steps.per_epoch
    return limit // trainer.accumulate_grad_batches if isinstance(limit, int) else whole


def identity_of(
    config: TrainConfig, spec: Spec, trainer: Trainer, objectives: Mixture
) -> dict[str, Any]:
    """The settings that decide the adapter, which must stay the same when the run is resumed."""
    objective, data = objectives.description, type(config.data)
    start = config.adapter and replace(spec, adapter=find_adapter(config.adapter, spec.name))
    data_code = (
        class_fingerprint(data, f"{data.__module__}.{data.__qualname__}")
        if is_own_class(config.data)
        else None
    )
    template = config.prompt_template
    return {
        **spec.identity(),
        **({} if template == USUAL_TEMPLATE else {"prompt_template": template}),
        "seed": config.seed,
        # None at their defaults: in an identity, None is the same as a key left out.
        "perturb": config.perturb or None,
        "mix_share": config.mix_share,
        "objective": None if objective == TrainConfig.objective else objective,
        "objective.code": objectives.fingerprint() or None,
        "where": config.where or None,
        "questions_per_picture": config.questions_per_picture,
        "start_adapter": start and start.identity()["adapter"],
        "start_recipe": config.adapter and recipe_hash(config.adapter),
        "data.code": data_code,
        "trainer.strategy": zero_stage(trainer),
        **config.lora.identity(),
        **{f"optim.{name}": value for name, value in asdict(config.optim).items()},
        **{f"trainer.{name}": getattr(trainer, name) for name in _RECIPE},
    }


def extensions_of(
    run: Path, identity: dict[str, Any], trainer: Trainer, steps: Steps
) -> list[int] | None:
    """The steps at which the run had finished and was made longer, this time included."""
    if not has_results(run):
        return None
    stored = read_manifest(run).identity
    earlier: list[int] | None = stored.get(EXTENDED)
    can_go_on = (run / "metrics.json").exists() and latest_checkpoint(run / "checkpoints")
    if not can_go_on or all(stored.get(key) == identity[key] for key in LENGTH):
        return earlier
    done, epoch = int(read_metrics(run).get("train/steps", 0)), steps_per_epoch(trainer, steps)
    ends = [end for end in (trainer.max_steps, (trainer.max_epochs or -1) * epoch) if end > 0]
    return [*(earlier or ()), done] if 0 < done < min(ends, default=0) else earlier


def prepare_folder(run: Path, resume: Path | None, extensions: list[int] | None) -> None:
    if not resume:  # Anything here is of weights that were never saved.
        for name in ("evaluations", BEST_ADAPTER):
            shutil.rmtree(run / name, ignore_errors=True)
        return
    note(f"Resuming from {resume}.")
    stored = run / "metrics.json"
    if extensions and stored.exists() and read_metrics(run)["train/steps"] == extensions[-1]:
        # The finished adapter may have been evaluated, and its figures published.
        kept = run / f"adapter-step-{extensions[-1]}"
        shutil.copytree(run / "adapter", kept, dirs_exist_ok=True)
        stored.replace(kept / stored.name)
        note(f"Training goes on, on the longer run's schedule. The adapter so far is in {kept}.")
