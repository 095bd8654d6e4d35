"""One query on its way to an answer: when to stop asking views, and when to ask again."""

from dataclasses import dataclass, field, replace

from diagrade.methods.amcv.grouping import group_of
from diagrade.methods.amcv.settings import AmcvSettings
from diagrade.methods.amcv.tally import Tally
from diagrade.methods.asking import billed
from diagrade.models.embeddings import Embedder
from diagrade.models.protocol import Reply, Request
from diagrade.questions.canonical import comparable
from diagrade.questions.prompts import instruction, question_text, reply_for
from diagrade.questions.types import Answer, Items, Query


@dataclass
class Poll:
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
            group = group_of(vote, self.groups, self.query.form, embedder, similarity)
        self.replies.append(reply)
        self.votes.append(vote)
        self.groups.append(group)

    def correct(self, reply: Reply, correction: Items) -> None:
        self.replies.append(reply)
        self.corrections.append(correction)

    def next_views(self) -> range:
        """The next wave: the fewest views after which the vote might stop."""
        settings, tally = self.settings, self.tally
        if settings.stop == "all" or (settings.stop == "auto" and self.query.views):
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
        query, tally = self.query, self.tally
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
        return replace(
            billed(corrected or tally.leader, self.replies, unreadable),
            votes=tuple(self.votes),
            trace={
                "consistency": tally.consistency,
                "voters": tally.total,
                "confidence": self.replies[0].confidence,
                "corrections": [list(items) for items in self.corrections],
                "explanation": said,
                **self._marks(),
            },
        )

    def _marks(self) -> dict[str, list[int]]:
        """Which replies were cut off or refused, if any. Reading them again needs to know."""
        places = {
            mark: [at for at, reply in enumerate(self.replies) if getattr(reply, mark)]
            for mark in ("cut_off", "refused")
        }
        return {mark: found for mark, found in places.items() if found}

    def _sure_at_once(self) -> bool:
        if len(self.votes) != 1 or not self.votes[0]:
            return False
        given, needed = self.replies[0].confidence, self.settings.confidence
        return given is not None and needed is not None and given >= needed
