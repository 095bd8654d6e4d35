"""Fine-tuning with LoRA: the LightningModule, what it learns, and its checkpoints."""

from typing import TYPE_CHECKING

from diagrade.lazy_imports import exported

if TYPE_CHECKING:
    from diagrade.training.grpo import GrpoObjective
    from diagrade.training.module import LoraModule
    from diagrade.training.objectives import (
        AnswerObjective,
        EdgesObjective,
        Objective,
        Target,
        TranscriptionObjective,
    )
    from diagrade.training.reasoning import ReasoningObjective

__all__ = [
    "AnswerObjective",
    "EdgesObjective",
    "GrpoObjective",
    "LoraModule",
    "Objective",
    "ReasoningObjective",
    "Target",
    "TranscriptionObjective",
]
__getattr__ = exported(
    __name__,
    {
        ".grpo": ["GrpoObjective"],
        ".module": ["LoraModule"],
        ".objectives": [
            "AnswerObjective",
            "EdgesObjective",
            "Objective",
            "Target",
            "TranscriptionObjective",
        ],
        ".reasoning": ["ReasoningObjective"],
    },
)
