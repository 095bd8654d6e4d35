"""What every method implements."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from diagrade.models.protocol import Model
from diagrade.questions.types import Answer, Query


@runtime_checkable
class Method(Protocol):
    def answer(self, model: Model, queries: Sequence[Query]) -> Sequence[Answer]:
        """One answer for each query, in order."""


def votes_over_views(method: Method) -> bool:
    """Whether a method answers once from an image and its views, under the paper protocol.

    A method says so with a true attribute of this name. Any other is asked on each view alone.
    """
    return bool(getattr(method, "votes_over_views", False))
