"""What every method implements."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from diagrade.models.protocol import Model
from diagrade.questions.types import Answer, Query


@runtime_checkable
class Method(Protocol):
    def answer(self, model: Model, queries: Sequence[Query]) -> Sequence[Answer]:
        """One answer for each query, in order."""
