"""One row of a run's predictions."""

from dataclasses import field
from typing import Any

from pydantic.dataclasses import dataclass

from diagrade.questions.types import Items

Key = tuple[str, str, int]


@dataclass(frozen=True, slots=True)
class Prediction:
    """A method's answer to a question on one view. View 0 is the clean image."""

    id: str
    method: str
    view: int
    answer: Items
    perturbation: str | None = None
    intensity: str | None = None
    source: str = "model"
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0
    unreadable: int = 0
    votes: tuple[Items, ...] = ()
    replies: tuple[str, ...] = ()
    trace: dict[str, Any] = field(default_factory=dict)

    @property
    def key(self) -> Key:
        return self.id, self.method, self.view
