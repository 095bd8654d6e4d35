"""AMCV's vote on one query: counting votes, when to stop asking views, and when to ask again."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from diagrade.diagram.overlap import majority
from diagrade.diagram.transcript import read_transcript
from diagrade.methods.amcv.settings import AmcvSettings
from diagrade.methods.asking import billed, graph_items
from diagrade.models.embeddings import Embedder
from diagrade.models.protocol import Reply, Request
from diagrade.questions.canonical import as_number, canonical, comparable
from diagrade.questions.prompts import instruction, question_text, reply_for
from diagrade.questions.types import Answer, Form, Items, Query

# Embeddings barely tell "12 m" from "21 m", "point A" from "point B", or a claim from its denial.
_DECISIVE = re.compile(
    r"-?\d+(?:\.\d+)?|[<>=]+|[不没无非]"
    r"|\b(?:[b-z]|a$|no|not|never|none|cannot|(?:is|are|was|were|do|does|did|ca|wo)nt)\b"
)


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


def _group_of(
    vote: Items, earlier: Sequence[Items], form: Form, embedder: Embedder, similarity: float
) -> Items:
    """The first of the `earlier` groups that `vote` belongs in, or else itself.

    A group is known by its first vote, so no later vote can regroup those already cast.
    """
    if form not in (Form.TEXT, Form.OPEN) or not _is_words(vote):
        return vote
    text = canonical(vote[0])
    for group in dict.fromkeys(filter(_is_words, earlier)):
        other = canonical(group[0])
        if _DECISIVE.findall(text) == _DECISIVE.findall(other):
            ours, theirs = embedder.embed([text, other])
            if ours @ theirs >= similarity:
                return group
    return vote


def _is_words(vote: Items) -> bool:
    return len(vote) == 1 and as_number(vote[0]) is None


def marks(replies: Sequence[Reply]) -> dict[str, list[int]]:
    """Which replies were cut off or refused, if any. Reading them again needs to know."""
    places = {
        mark: [at for at, reply in enumerate(replies) if getattr(reply, mark)]
        for mark in ("cut_off", "refused")
    }
    return {mark: found for mark, found in places.items() if found}


@dataclass
class Poll:
    """One query on its way to an answer."""

    query: Query
    settings: AmcvSettings
    replies: list[Reply] = field(default_factory=list)
    votes: list[Items] = field(default_factory=list)
    groups: list[Items] = field(default_factory=list)
    """What each vote counts for: itself, or an earlier one that means the same."""
    corrections: list[Items] = field(default_factory=list)

    @property
    def tally(self) -> Tally:
        return Tally.of(self.groups, self.query.form, self.settings.n + 1)

    def cast(self, reply: Reply, vote: Items, embedder: Embedder) -> None:
        group = vote
        if (similarity := self.settings.similarity) is not None:
            group = _group_of(vote, self.groups, self.query.form, embedder, similarity)
        self.replies.append(reply)
        self.votes.append(vote)
        self.groups.append(group)

    def correct(self, reply: Reply, correction: Items) -> None:
        self.replies.append(reply)
        self.corrections.append(correction)

    def next_views(self) -> range:
        """The next wave: the fewest views after which the vote might stop."""
        settings, tally = self.settings, self.tally
        asks_all = settings.stop == "all" or (settings.stop == "auto" and self.query.views)
        if asks_all or self.query.form is Form.GRAPH:
            return range(tally.cast, tally.total)
        wave = tally.next_wave(settings.tau)
        if settings.stop == "adaptive":
            if not tally.cast and settings.confidence is not None:
                return range(1)
            if self._sure_at_once():
                return range(0)
            enough = (more for more in range(wave) if tally.certainty(more) >= settings.certainty)
            wave = next(enough, wave)
        return range(tally.cast, tally.cast + wave)

    def needs_correction(self) -> bool:
        if self.query.form is Form.GRAPH:
            return False
        # Views that were never asked are no sign of doubt.
        tally = replace(self.tally, total=len(self.votes))
        if tally.settled(self.settings.tau) or len(self.corrections) >= self.settings.rounds:
            return False
        if not self.corrections:
            return True
        # Another round is due until the model settles on an answer that it has given before.
        *earlier, last = (comparable(v, self.query.form) for v in self.votes + self.corrections)
        return not last or last not in earlier

    def correction_request(self) -> Request:
        # The votes are listed in our format, which the instruction below asks for.
        query, tally = replace(self.query, json_instruction=""), self.tally
        lines = [question_text(query), ""]
        if tally.ranking:
            lines.append(f"You saw {tally.cast} versions of this image, and your answers were:")
            lines += [f"- {reply_for(query, vote)} ({n} of them)" for vote, n in tally.ranking]
        for items in self.corrections:
            said = f"answered {reply_for(query, items)}" if items else "gave no clear answer"
            lines.append(f"On looking again, you {said}.")
        lines.append(
            "Look at the image again, and explain which answer is right. End with a line that "
            f'begins with "Answer:". {instruction(query.form)}'
        )
        return Request((query.image,), "\n".join(lines))

    def answer(self) -> Answer:
        tally = self.tally
        corrected = next((items for items in reversed(self.corrections) if items), ())
        unreadable = sum(not items for items in self.votes + self.corrections)
        counts = ", ".join(f"{n} for {'; '.join(vote)}" for vote, n in tally.ranking)
        outcome = " Self-correction chose the answer." if corrected else ""
        said = f"{tally.cast} of {tally.total} views voted: {counts or 'none readable'}.{outcome}"
        items = corrected or tally.leader
        if self.query.form is Form.GRAPH:  # Whole graphs seldom agree, so their parts are voted on.
            items = graph_items(majority([read_transcript(vote) for vote in self.votes if vote]))
            said = f"{tally.cast} views voted on each node and each edge."
        return replace(
            billed(items, self.replies, unreadable),
            votes=tuple(self.votes),
            trace={
                "consistency": tally.consistency,
                "voters": tally.total,
                "confidence": self.replies[0].confidence,
                "corrections": [list(items) for items in self.corrections],
                "explanation": said,
                **marks(self.replies),
            },
        )

    def _sure_at_once(self) -> bool:
        if len(self.votes) != 1 or not self.votes[0]:
            return False
        given, needed = self.replies[0].confidence, self.settings.confidence
        return given is not None and needed is not None and given >= needed
