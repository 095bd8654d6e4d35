"""How often a model that judges answers agrees with the rules."""

from collections import Counter
from dataclasses import dataclass, field

from diagrade.evaluation.metrics import Metrics, Terms


@dataclass
class Agreement:
    """Counted whenever a run is scored, since kappa is no ratio of sums."""

    pairs: Counter[tuple[bool, bool]] = field(default_factory=Counter)
    """By the rules' verdict and the judge's."""
    unreadable: int = 0

    def add(self, right: bool, stored: Terms) -> None:
        if term := stored.get("judge_agreement"):
            agrees, readable = term
            self.pairs[right, right == bool(agrees)] += bool(readable)
            self.unreadable += not readable

    def metrics(self) -> Metrics:
        if not self.pairs:
            return {}
        both, neither = self.pairs[True, True], self.pairs[False, False]
        rules, judge = self.pairs[True, False], self.pairs[False, True]
        counts: Metrics = {
            "judge_verdicts": self.pairs.total(),
            "judge_unreadable": self.unreadable,
            "judge_only_right": judge,
            "rules_only_right": rules,
        }
        # Cohen's kappa of a 2 by 2 table. It has no value if both always say one and the same.
        if chance := (both + judge) * (judge + neither) + (both + rules) * (rules + neither):
            counts["judge_kappa"] = 2 * (both * neither - rules * judge) / chance
        return counts
