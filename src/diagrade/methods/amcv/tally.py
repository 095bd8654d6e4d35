"""Counting votes."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from diagrade.questions.canonical import comparable
from diagrade.questions.types import Form, Items


@dataclass(frozen=True)
class Tally:
    """The votes cast so far, out of `total`. An unreadable vote is cast, but for nothing."""

    total: int
    cast: int
    ranking: tuple[tuple[Items, int], ...]
    """Each answer and its votes, most first. Of equals, the one given first leads."""

    @classmethod
    def of(cls, votes: Sequence[Items], form: Form, total: int) -> "Tally":
        counts = Counter(comparable(vote, form) for vote in votes if vote)
        spelling = {comparable(vote, form): vote for vote in reversed(votes)}
        return cls(total, len(votes), tuple((spelling[key], n) for key, n in counts.most_common()))

    @property
    def leader(self) -> Items:
        return self.ranking[0][0] if self.ranking else ()

    @property
    def consistency(self) -> float:
        """The paper's equation 3. It is a lower bound while votes are outstanding."""
        return self._count(0) / self.total

    def settled(self, tau: float, more: int = 0) -> bool:
        """Whether the leader, given `more` further votes, is sure to win alone and to reach τ."""
        lead, outstanding = self._count(0) + more, self.total - self.cast - more
        return lead > self._count(1) + outstanding and lead / self.total >= tau

    def next_wave(self, tau: float) -> int:
        """The fewest further votes that could settle it; or all, as self-correction lists them."""
        outstanding = self.total - self.cast
        return next((more for more in range(outstanding) if self.settled(tau, more)), outstanding)

    def certainty(self, more: int = 0) -> float:
        """The chance that the leader, given `more` votes, is commoner than the runner-up.

        This is P(p > 1/2) for p ~ Beta(lead + 1, second + 1), which is a binomial sum.
        """
        lead = self._count(0) + more
        trials = lead + self._count(1) + 1
        return sum(math.comb(trials, wins) for wins in range(lead + 1)) / (1 << trials)

    def _count(self, place: int) -> int:
        return self.ranking[place][1] if place < len(self.ranking) else 0
