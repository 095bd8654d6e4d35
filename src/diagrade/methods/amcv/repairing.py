"""AMCV that repairs the picture, asks once, and asks again only in doubt."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from diagrade.images.picture import Picture
from diagrade.images.repair import repair, restored_view
from diagrade.methods.amcv.settings import RepairSettings
from diagrade.methods.amcv.voting import marks
from diagrade.methods.asking import billed, read, request_for
from diagrade.models.protocol import Model, Reply
from diagrade.questions.canonical import comparable
from diagrade.questions.types import Answer, Form, Items, Query

_LONG_SIDE = 1024
"""Damage is measured and repaired at this size, at most."""


@dataclass
class WeightedPoll:
    """One query's votes, each worth the probability of its reply."""

    form: Form
    settings: RepairSettings
    damage: Sequence[str]
    leftover: Sequence[str]
    """The damage that can still be measured after the repairs."""
    replies: list[Reply] = field(default_factory=list)
    votes: list[Items] = field(default_factory=list)

    def cast(self, reply: Reply, vote: Items) -> None:
        self.replies.append(reply)
        self.votes.append(vote)

    def in_doubt(self) -> bool:
        """Whether another view is due."""
        if not self.votes:
            return True
        # Whole graphs seldom agree, and their probabilities say more of length than of doubt.
        if not self.damage or self.form is Form.GRAPH or len(self.votes) > self.settings.n:
            return False
        return bool(self.leftover) or self._leader()[1] < self.settings.confidence

    def answer(self) -> Answer:
        (items, weight), cast = self._leader(), len(self.votes)
        probabilities = [reply.confidence for reply in self.replies]
        said = f"Repaired: {', '.join(self.damage)}." if self.damage else "No damage was found."
        return replace(
            billed(items, self.replies, sum(not vote for vote in self.votes)),
            confidence=weight / cast if items and None not in probabilities else None,
            trace={
                "damage": list(self.damage),
                "leftover": list(self.leftover),
                "probabilities": probabilities,
                "explanation": said + f" {cast} views voted." * (cast > 1),
                **marks(self.replies),
            },
        )

    def _leader(self) -> tuple[Items, float]:
        """The answer with the most weight. Of equals, the one that was given first."""
        known = [reply.confidence for reply in self.replies if reply.confidence is not None]
        weights = known if len(known) == len(self.votes) else [1.0] * len(self.votes)
        groups = defaultdict(list)
        for vote, weight in zip(self.votes, weights, strict=True):
            if vote:
                groups[comparable(vote, self.form)].append((vote, weight))
        totals = [(group[0][0], sum(weight for _, weight in group)) for group in groups.values()]
        return max(totals, key=lambda total: total[1], default=((), 0.0))


@dataclass(frozen=True)
class AmcvRepair:
    settings: RepairSettings = field(default_factory=RepairSettings)

    def answer(self, model: Model, queries: Sequence[Query]) -> list[Answer]:
        repaired = cache(lambda image: repair(image.capped(_LONG_SIDE)))

        @cache
        def view(image: Picture, index: int) -> Picture:
            if index == 1 or not repaired(image).damage:  # A repair may have been a mistake.
                return image
            return (
                restored_view(repaired(image).picture, index) if index else repaired(image).picture
            )

        def poll_for(query: Query) -> WeightedPoll:
            found = repaired(query.image)
            leftover = repaired(found.picture).damage if found.damage else ()
            return WeightedPoll(query.form, self.settings, found.damage, leftover)

        polls = [(query, poll_for(query)) for query in queries]
        while wave := [(query, poll) for query, poll in polls if poll.in_doubt()]:
            asked = [replace(q, image=view(q.image, len(poll.votes))) for q, poll in wave]
            replies = model.generate([request_for(query) for query in asked])
            for (query, poll), reply in zip(wave, replies, strict=True):
                poll.cast(reply, read(query, reply))
        return [poll.answer() for _, poll in polls]
