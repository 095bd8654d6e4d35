"""The optimiser's settings. Importing this loads no heavy library."""

import math
from dataclasses import dataclass
from typing import Literal

from diagrade.errors import require

Schedule = Literal["cosine", "linear", "constant"]


@dataclass(frozen=True)
class OptimSettings:
    """AdamW and its schedule. The length of training is --trainer.max_epochs, 3 by default.

    Args:
        lr: The peak learning rate.
        questions_per_step: The batch, in questions over all devices and accumulation.
        warmup: The share of the steps in which the learning rate rises.
        schedule: How the learning rate falls after the warm-up.
        weight_decay: AdamW's weight decay.
    """

    lr: float = 1e-5
    questions_per_step: int = 32
    warmup: float = 0.03
    schedule: Schedule = "cosine"
    weight_decay: float = 0.0

    def __post_init__(self) -> None:
        require(self.lr > 0, "--optim.lr must be over 0.")
        require(self.questions_per_step >= 1, "--optim.questions_per_step must be 1 or more.")
        require(0 <= self.warmup <= 1, "--optim.warmup is a share of the steps, from 0 to 1.")
        require(self.weight_decay >= 0, "--optim.weight_decay can't be negative.")


def lr_factor(step: int, steps: int, settings: OptimSettings) -> float:
    """The share of the peak rate at a step, counted from 0. No step is wasted at a rate of 0."""
    warmup = math.ceil(settings.warmup * steps)
    if step < warmup:
        return (step + 1) / warmup
    done = min(1.0, (step - warmup) / max(1, steps - warmup))
    shapes = {"cosine": (1 + math.cos(math.pi * done)) / 2, "linear": 1 - done, "constant": 1.0}
    return shapes[settings.schedule]
