"""Selective prediction: the accuracy of a method that gives only its surest answers."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from diagrade.evaluation.metrics import Outcome
from diagrade.questions.types import Form

_UNSTATED = -1.0
"""An answer without a confidence is given last."""
_FEWEST = 10
"""The accuracy of fewer answers is noise, so a curve starts later."""
_MOST_POINTS = 200


@dataclass
class Coverage:
    """How many answers on clean images had each confidence, and how many of those were right."""

    questions: int = 0
    given: Counter[float] = field(default_factory=Counter)
    right: Counter[float] = field(default_factory=Counter)

    @classmethod
    def pooled(cls, parts: Iterable["Coverage"]) -> "Coverage":
        whole = cls()
        for part in parts:
            whole.questions += part.questions
            whole.given += part.given
            whole.right += part.right
        return whole

    def add(self, outcome: Outcome) -> None:
        if outcome.example.form is Form.GRAPH:
            return
        self.questions += 1
        if outcome.answer:
            stated = outcome.rows[0].confidence
            # Rounded, so that the memory doesn't grow with the run.
            confidence = _UNSTATED if stated is None else float(f"{stated:.4g}")
            self.given[confidence] += 1
            self.right[confidence] += outcome.right

    @property
    def ranks(self) -> bool:
        """Whether some answers are surer than others, and there are enough to show it."""
        return len(self.curve()) > 1

    def curve(self) -> list[tuple[float, float]]:
        """The share answered and its accuracy, as the threshold falls. Ties are given together."""
        points, given, right, drawn = [], 0, 0, 0
        total, step = self.given.total(), self.questions / _MOST_POINTS
        for confidence in sorted(self.given, reverse=True):
            given, right = given + self.given[confidence], right + self.right[confidence]
            if given == total or (given >= _FEWEST and given - drawn >= step):
                points.append((given / self.questions, right / given))
                drawn = given
        return points
