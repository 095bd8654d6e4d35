"""What DeepSpeed's ZeRO needs, so that it trains the same adapter as one device does."""

from dataclasses import replace
from typing import Any

from lightning import Callback, LightningModule, Trainer
from lightning.pytorch.plugins.precision import DeepSpeedPrecision
from lightning.pytorch.strategies import DeepSpeedStrategy
from torch import Tensor

from diagrade.errors import require
from diagrade.models.local.loss import Sample
from diagrade.models.local.spec import Spec
from diagrade.stopping import highest

_PRECISIONS: dict[str, Any] = {
    "float32": "32-true",
    # "-true" would also round the rotary frequencies. "-mixed" keeps float32 master weights.
    "bfloat16": "bf16-mixed",
    "float16": "16-mixed",
}
_UNLIMITED = 1 << 30


def uses_deepspeed(trainer: Trainer) -> bool:
    return isinstance(trainer.strategy, DeepSpeedStrategy)


def shards_weights(trainer: Trainer) -> bool:
    return isinstance(trainer.strategy, DeepSpeedStrategy) and trainer.strategy.zero_stage_3


def zero_stage(trainer: Trainer) -> str | None:
    """The strategy's name, if it is one whose checkpoints no other can read."""
    if not isinstance(trainer.strategy, DeepSpeedStrategy) or trainer.strategy.config is None:
        return None
    return f"deepspeed_stage_{trainer.strategy.config.get('zero_optimization', {}).get('stage', 0)}"


def fit_to_deepspeed(trainer: Trainer, spec: Spec) -> Spec:
    """Set the strategy up for this model, and return the model's settings under it."""
    strategy = trainer.strategy
    if not isinstance(strategy, DeepSpeedStrategy):
        return spec
    precision = _PRECISIONS[spec.dtype]
    require(
        trainer.precision in ("32-true", precision),
        f"DeepSpeed has one precision, but --trainer.precision is {trainer.precision} and "
        f"--local.dtype is {spec.dtype}. Give only one of them.",
    )
    strategy.precision_plugin = DeepSpeedPrecision(precision)
    strategy.exclude_frozen_parameters = True
    assert strategy.config is not None
    strategy.config.setdefault("train_micro_batch_size_per_gpu", 1)
    if not strategy.zero_stage_3:
        return spec
    require(
        not spec.settings.quantization,
        "ZeRO-3 can't shard quantised weights. Use deepspeed_stage_2 or ddp, or remove "
        "--local.quantization.",
    )
    # Each call of a layer gathers it from all ranks, so none may skip or repeat a call.
    settings = replace(
        spec.settings,
        feature_cache_mb=0,
        feature_cache_dir=None,
        pack_tokens=_UNLIMITED,
        fast_path=spec.settings.fast_path and spec.family.shares != "vision",
    )
    return replace(spec, settings=settings)


def passes(trainer: Trainer, samples: list[Sample], packed: bool) -> list[list[Sample]]:
    """A micro-batch's forward passes, as many on each rank. An empty one takes dummy samples."""
    if not shards_weights(trainer):
        return [samples]
    groups: dict[object, list[Sample]] = {}
    for at, sample in enumerate(samples):
        groups.setdefault(sample.request.images if packed else at, []).append(sample)
    count = max(1, highest(trainer, len(groups)))
    return [*groups.values(), *[[]] * (count - len(groups))]


class WholeAdapter(Callback):
    """Gathers the adapter's float32 master weights, while DeepSpeed's engine still stands."""

    weights: dict[str, Tensor] | None = None

    def on_load_checkpoint(self, trainer: Trainer, pl_module: LightningModule, *_: Any) -> None:
        self.gather(trainer, pl_module)  # A finished run takes no further step.

    def on_train_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self.gather(trainer, pl_module)

    def gather(self, trainer: Trainer, module: Any) -> None:
        """Every rank must call this."""
        if uses_deepspeed(trainer):
            from deepspeed.utils import safe_get_full_fp32_param

            self.weights = {
                name: safe_get_full_fp32_param(weight).detach().cpu().clone()
                for name, weight in module.adapted.named_parameters()
                if weight.requires_grad
            }
