"""The LightningModule that fine-tunes a LoRA adapter."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import torch
from lightning import LightningModule
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor

from diagrade.data.batches import Batch
from diagrade.errors import require, suggest
from diagrade.evaluation.settings import USUAL_TEMPLATE, template_for
from diagrade.models.adapters import find_adapter, store_template
from diagrade.models.local.backbone import Backbone
from diagrade.models.local.lora import (
    add_adapter,
    parameter_groups,
    save_adapter,
    set_training_mode,
)
from diagrade.models.local.loss import Sample, summed_loss
from diagrade.models.local.model import LocalModel
from diagrade.models.local.spec import resolve
from diagrade.models.protocol import Reply, Request
from diagrade.models.settings import LocalSettings, LoraSettings
from diagrade.plugins import describe
from diagrade.seeds import derive_seed
from diagrade.training.encoder import TargetEncoder
from diagrade.training.objectives import plug_objectives
from diagrade.training.settings import OptimSettings, Schedule, lr_factor
from diagrade.training.zero import passes, shards_weights, uses_deepspeed


class LoraModule(LightningModule):
    """A vision-language model with a LoRA adapter.

    It is also a `Model`, so any method can ask it as it has been trained so far. Its checkpoints
    hold the adapter alone.

    Args:
        model: A Hub id, a folder, or a loaded local model, which gets the adapter in place.
        r: The adapter's rank. None is 16.
        alpha: The update is scaled by alpha / r. None is 32.
        dropout: Dropout on the adapter's input. None is 0.
        parts: Which of language, connector and vision get it, or a mapping to each one's rate.
            None is language.
        vision_blocks: Only this many of the vision tower's last blocks.
        target_modules: Only the layers of these names, as in PEFT.
        use_dora: DoRA, which also learns each weight's magnitude.
        use_rslora: Scale the update by alpha over the root of r.
        adapter: Go on from this adapter, or from that of this training run. Whatever of the above
            is None is then as in that adapter.
        lr: AdamW's peak learning rate.
        warmup: The share of the steps in which the rate rises.
        schedule: How it then falls.
        weight_decay: AdamW's weight decay.
        objective: What is learnt: a name, a mapping with a `class_path`, an object, or several
            with weights, as in `{"transcription": 2, "answer": 1}`. A checkpoint can't hold an
            object, so give that to `load_from_checkpoint` again.
        prompt_template: How questions are worded. None is as `adapter` was trained, or as usual.
        seed: Seeds the adapter's first weights, and dropout.
        device: Where it will be trained. None is this rank's GPU, if there is one.
        local: Any `--local` option, such as `resolution` or `quantization`.
    """

    def __init__(
        self,
        model: str | Path | LocalModel,
        *,
        r: int | None = None,
        alpha: int | None = None,
        dropout: float | None = None,
        parts: list[str] | dict[str, float | None] | str | None = None,
        vision_blocks: int | None = None,
        target_modules: list[str] | str | None = None,
        use_dora: bool | None = None,
        use_rslora: bool | None = None,
        adapter: str | Path | None = None,
        lr: float = OptimSettings.lr,
        warmup: float = OptimSettings.warmup,
        schedule: Schedule = OptimSettings.schedule,
        weight_decay: float = OptimSettings.weight_decay,
        objective: Any = "answer",
        prompt_template: str | None = None,
        seed: int = 0,
        device: torch.device | str | None = None,
        **local: Any,
    ) -> None:
        super().__init__()
        start = find_adapter(Path(adapter), None) if adapter else None
        self._lora = LoraSettings(
            r, alpha, dropout, parts, vision_blocks, target_modules, use_dora, use_rslora
        ).settled(start)
        self.prompt_template = template_for(prompt_template, model, start)
        mixture = plug_objectives(objective)
        objectives = tuple((part.make(), share) for part, share in mixture.parts)
        self._optim = OptimSettings(lr, warmup=warmup, schedule=schedule, weight_decay=weight_decay)
        self._seed = seed
        self.backbone = _backbone(model, device, local)
        spec = self.backbone.spec
        require(
            not spec.settings.thinking, "Training teaches answers without thoughts. Drop thinking."
        )
        # The Hub's main branch may move on, and an adapter fits only the weights that it saw.
        pinned = {} if Path(spec.name).is_dir() else {"revision": spec.revision}
        optim = {"lr": lr, "warmup": warmup, "schedule": schedule, "weight_decay": weight_decay}
        given = {"model": spec.name, **asdict(self._lora), **optim, "seed": seed}
        given |= {"adapter": start and str(start.resolve()), **vars(spec.settings), **pinned}
        # A checkpoint can only name a live object, and then asks for it when it is loaded.
        given["objective"] = mixture.description
        given["family"] = given["family"] and describe(given["family"])
        given["prompt_template"] = self.prompt_template or USUAL_TEMPLATE
        self.save_hyperparameters(given)

        torch.manual_seed(derive_seed(seed, "adapter"))
        self.adapted = add_adapter(self.backbone, self._lora, start)
        # transformers loads a model in eval mode, and Lightning keeps whatever mode it finds.
        self.train()
        set_training_mode(self.backbone)
        self.encoder = TargetEncoder(
            objectives, self.backbone.prompter, spec.packs, self.prompt_template
        )
        self._generator = LocalModel(self.backbone)  # It remembers what didn't fit the GPU.
        self.dummy_samples: list[Sample] = []
        """Run with zero weight, because ZeRO-3 needs as many forward passes on every rank."""
        self.reference: dict[str, Tensor] = {}
        """The trained weights as training found them, for an objective with a KL term."""
        self._step_loss, self._step_rewards = 0.0, list[float]()
        self._epoch_loss, self._epoch_tokens = 0.0, 0

    def forward(self, batch: Batch) -> Tensor:
        """The cross-entropy, summed over the batch's target tokens with their weights."""
        batch.encode(self.encoder)
        if self._trainer is None or not uses_deepspeed(self.trainer):
            return summed_loss(self.backbone, batch.samples)
        losses = [
            summed_loss(self.backbone, samples or self.dummy_samples) * bool(samples)
            for samples in passes(self.trainer, batch.samples, self.encoder.packs)
        ]
        return torch.stack(losses).sum()

    def generate(self, requests: Sequence[Request]) -> Sequence[Reply]:
        return self._generator.generate(requests)

    def identity(self) -> dict[str, Any]:
        """All about the model that decides its replies, with the adapter as it is now."""
        return self._generator.identity()

    def save_adapter(self, folder: Path | str, weights: dict[str, Any] | None = None) -> None:
        """Write a plain PEFT adapter, for `--adapter`. `weights` stand in for sharded ones."""
        store_template(Path(folder), self.prompt_template)
        save_adapter(self.adapted, Path(folder), weights)

    def setup(self, stage: str) -> None:
        require(
            stage != "fit" or self.trainer.precision not in ("bf16-true", "16-true"),
            f"precision={self.trainer.precision} would round the adapter's small updates away. "
            'Give LoraModule dtype="bfloat16", or the Trainer precision="bf16-mixed".',
        )
        require(
            not (stage == "fit" and self.encoder.on_policy and shards_weights(self.trainer)),
            "ZeRO-3 can't generate during training, which this objective needs. Use ZeRO-2 or DDP.",
        )

    def test_dataloader(self) -> Any:
        """For `trainer.test(ckpt_path="best")`, where Lightning forgets the DataModule's."""
        data = getattr(self.trainer, "datamodule", None)
        require(data is not None, "Give `test` a DataModule.")
        assert data
        return data.test_dataloader()

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        if self.reference:
            checkpoint["reference"] = self.reference

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        """A checkpoint holds no gradients, so a step that it interrupts is done again in full."""
        self.reference = checkpoint.get("reference", {})
        batches = checkpoint.get("loops", {}).get("fit_loop", {}).get("epoch_loop.batch_progress")
        if batches and self._trainer and not batches["is_last_batch"]:
            begun = batches["current"]["processed"] % self.trainer.accumulate_grad_batches
            for counts in (batches["current"], batches["total"]):
                counts.update({name: count - begun for name, count in counts.items()})

    def on_train_start(self) -> None:
        has_kl = any(getattr(objective, "beta", 0) for objective, _ in self.encoder.on_policy)
        if has_kl and not (self.reference and self.global_step):
            self.reference = {name: w.detach().cpu().clone() for name, w in self._weights().items()}
        # A checkpoint holds the rate of its own schedule, which ended at 0 if it was shorter, and
        # a second `fit` makes a scheduler that counts from 0.
        for config in self.trainer.lr_scheduler_configs:
            config.scheduler.last_epoch = self.global_step
        for group in self.trainer.optimizers[0].param_groups:
            if "initial_lr" in group:  # A subclass's own optimiser may have no schedule.
                group["lr"] = group["initial_lr"] * self._lr_factor()(self.global_step)

    def training_step(self, batch: Batch, batch_idx: int) -> Tensor:
        ranks, accumulated = self.trainer.world_size, self.trainer.accumulate_grad_batches
        require(
            not batch.to_encode or ranks * accumulated == 1,
            "This loader was made outside the Trainer, so it can't divide a step among devices or "
            "accumulated batches. Give `fit` the DataModule itself.",
        )
        part = batch_idx % accumulated
        # Dropout then depends on the step alone, and a resumed run needs no stored random state.
        torch.manual_seed(derive_seed(self._seed, self.global_step, part, self.global_rank))
        batch.encode(self.encoder)
        seed = derive_seed(self._seed, "rollouts", self.global_step)
        sampled, rewards = self.encoder.rollouts(self, batch, seed)
        batch.samples += sampled
        self._step_rewards = rewards + (self._step_rewards if part else [])
        loss = self.forward(batch) / max(1, batch.step_tokens)
        if not loss.requires_grad:  # Every rank must send gradients, even for an empty micro-batch.
            loss = loss + 0 * torch.stack([w.sum() for w in self._weights().values()]).sum()
        self._step_loss = loss.item() + (self._step_loss if part else 0)
        if part == accumulated - 1:
            self._log_step(len(batch.step))
        # Lightning and DDP average over micro-batches and ranks, where we want their sum.
        # DeepSpeed averages over the micro-batches once more.
        return loss * ranks * accumulated ** (2 if uses_deepspeed(self.trainer) else 1)

    def validation_step(self, batch: Batch) -> None:
        self._epoch_loss += self.forward(batch).item()
        self._epoch_tokens += batch.step_tokens

    def test_step(self, batch: Batch) -> None:
        self.validation_step(batch)

    def on_validation_epoch_start(self) -> None:
        self._epoch_loss, self._epoch_tokens = 0.0, 0

    def on_test_epoch_start(self) -> None:
        self.on_validation_epoch_start()

    def on_validation_epoch_end(self) -> None:
        self._log({"val/loss": self._mean_loss(), "step": float(self.global_step)})

    def on_test_epoch_end(self) -> None:
        self._log({"test/loss": self._mean_loss()})

    def configure_optimizers(self) -> OptimizerLRScheduler:
        groups = parameter_groups(self.backbone, self._lora, self._optim.lr)
        placed = {id(weight) for group in groups for weight in group["params"]}
        # A subclass may have added weights.
        groups[0]["params"] += [w for w in self._weights().values() if id(w) not in placed]
        optimizer = torch.optim.AdamW(groups, self._optim.lr, weight_decay=self._optim.weight_decay)
        scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, self._lr_factor())
        return {
            "optimizer": optimizer,
            "lr_scheduler": {"scheduler": scheduler, "interval": "step"},
        }

    def state_dict(self, *_: Any, **__: Any) -> Any:
        """All but the base model's frozen weights, which would make each checkpoint huge."""
        return {
            name: tensor.detach()
            for name, tensor in (*self.named_parameters(), *self.named_buffers())
            if tensor.requires_grad or ".lora_" in name or not name.startswith("adapted.")
        }

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> Any:
        """Load a checkpoint, which holds the whole adapter and none of the frozen weights."""
        odd = sorted(state_dict.keys() ^ self.state_dict().keys())
        require(
            not odd,
            f"The checkpoint doesn't fit this model: {len(odd)} weights are missing or unknown, "
            f"such as {odd[:1]}. Give --out a new folder.",
        )
        return super().load_state_dict(state_dict, strict=False, assign=assign)

    def _lr_factor(self) -> "partial[float]":
        steps = self.trainer.estimated_stepping_batches
        require(math.isfinite(steps) and steps >= 0, "The schedule needs max_epochs or max_steps.")
        return partial(lr_factor, steps=int(steps), settings=self._optim)

    def _weights(self) -> dict[str, torch.nn.Parameter]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def _mean_loss(self) -> float:
        return self._over_ranks(self._epoch_loss) / max(1, self._over_ranks(self._epoch_tokens))

    def _over_ranks(self, value: float) -> float:
        own = torch.tensor(float(value), device=self.device)
        return float(self.trainer.strategy.reduce(own, reduce_op="sum"))

    def _log(self, figures: dict[str, float]) -> None:
        # Every rank has the same figures already. With these two, Lightning takes them as they are.
        self.log_dict(figures, batch_size=1, sync_dist=True, rank_zero_only=True)

    def _log_step(self, questions: int) -> None:
        loss, step = self._over_ranks(self._step_loss), self.global_step + 1
        require(
            math.isfinite(loss),
            f"The loss is {loss} at step {step}, so training has stopped. Lower --optim.lr, or "
            "use --local.dtype bfloat16 or float32, with a new --out.",
        )
        rate = self.trainer.optimizers[0].param_groups[0]["lr"]
        figures = {"train/loss": loss, "train/lr": rate, "train/questions": float(questions)}
        if self.encoder.on_policy and (replies := self._over_ranks(len(self._step_rewards))):
            figures["train/reward"] = self._over_ranks(sum(self._step_rewards)) / replies
        self._log({**figures, "step": float(step)})


def _backbone(
    model: str | Path | LocalModel, device: torch.device | str | None, local: dict[str, Any]
) -> Backbone:
    if isinstance(model, LocalModel):
        require(not local, f"A loaded model has its settings already. Drop {', '.join(local)}.")
        require(not model.identity()["adapter"], "This model has an adapter. Load it without one.")
        return model.backbone
    for name in local:
        known = vars(LocalSettings())
        require(name in known, f"LoraModule takes no '{name}'. {suggest(name, known)}")
    on_gpu = torch.device(device).type == "cuda" if device else torch.cuda.is_available()
    spec = resolve(str(model), LocalSettings(**local), on_gpu)
    if on_gpu and not device and spec.settings.quantization:  # Such weights can't move later.
        device = f"cuda:{os.environ.get('LOCAL_RANK', os.environ.get('SLURM_LOCALID', 0))}"
    return Backbone(spec, device)
