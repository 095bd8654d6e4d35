"""What every method implements."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from diagrade.errors import require
from diagrade.models.protocol import Model
from diagrade.questions.types import Answer, Query

_ROUNDING = 1e-4
"""A sum of probabilities may pass 1 by this much."""


@runtime_checkable
class Method(Protocol):
    def answer(self, model: Model, queries: Sequence[Query]) -> Sequence[Answer]:
        """One answer for each query, in order."""


def answers_of(method: Method, model: Model, queries: Sequence[Query]) -> Sequence[Answer]:
    return _checked(method, method.answer(model, queries), queries)


def answers_within(method: Method, model: Model, queries: Sequence[Query]) -> Sequence[Answer]:
    """A voting method's answers from some of the views. One that makes its own views must not."""
    answer = getattr(method, "answer_within", method.answer)
    return _checked(method, answer(model, queries), queries) if queries else ()


def _checked(
    method: Method, answers: Sequence[Answer], queries: Sequence[Query]
) -> Sequence[Answer]:
    require(
        len(answers) == len(queries),
        f"{type(method).__name__} gave {len(answers)} answers to {len(queries)} queries. "
        "It must give one for each, in order.",
    )
    for answer in answers:
        require(
            answer.confidence is None or 0 <= answer.confidence <= 1 + _ROUNDING,
            f"{type(method).__name__} gave an answer the confidence {answer.confidence}. "
            "It must be from 0 to 1, or None.",
        )
    return answers


def votes_over_views(method: Method) -> bool:
    """Whether a method answers once from an image and its views, under the paper protocol.

    A method says so with a true attribute of this name. Any other is asked on each view alone.
    """
    return bool(getattr(method, "votes_over_views", False))
