"""A stored poll, held again with today's readings of its replies."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product

from diagrade.methods.amcv.replay import Record, correction_prompts, replay
from diagrade.methods.amcv.settings import AmcvSettings
from diagrade.methods.stored import Lack, LackingError
from diagrade.models.embeddings import Vectors
from diagrade.questions.types import Answer, Items, Query

Readings = Sequence[Collection[Items]]
"""For each reply, all that it might be read as. There is none for a reply that wasn't stored."""

_MOST_CASES = 256


class _NoEmbedder:
    def embed(self, texts: Sequence[str]) -> Vectors:
        raise LackingError(Lack.GROUPING)

    embed_corpus = embed


@dataclass(frozen=True)
class StoredPoll:
    query: Query
    settings: AmcvSettings
    votes: Sequence[Items]
    corrections: Sequence[Items] | None
    """Both as they were read when the model was asked. A slice doesn't record its corrections'."""
    confidence: float | None

    def reread(self, votes: Readings, corrections: Readings) -> Answer | None:
        """The answer that every possible reading gives. None says that the stored one stands."""
        if not all(votes[: len(self.votes)]):
            raise LackingError(Lack.RECORD)
        try:
            return self._agreed(votes, corrections)
        except LackingError as error:
            now = [*votes[: len(self.votes)], *corrections]
            before = [{items} for items in (*self.votes, *(self.corrections or ()))]
            if error.lack is Lack.GROUPING and list(map(set, now)) == before:
                return None
            if error.lack is Lack.CORRECTION and self.corrections is None and len(corrections) > 1:
                raise LackingError(Lack.RECORD) from error  # A later round's prompt isn't known.
            raise

    def _agreed(self, votes: Readings, corrections: Readings) -> Answer:
        choices = [*_stored_first(votes, self.votes), *_stored_first(corrections, self.corrections)]
        if math.prod(map(len, choices)) > _MOST_CASES:
            raise LackingError(Lack.RECORD)
        rounds = [()] * bool(corrections) if self.corrections is None else self.corrections
        prompts = correction_prompts(self.query, self.settings, self.votes, rounds, _NoEmbedder())
        first, *others = (self._case(case, len(votes), prompts) for case in product(*choices))
        if any(_verdict(other) != _verdict(first) for other in others):
            raise LackingError(Lack.RECORD)
        if isinstance(first, Lack):
            raise LackingError(first)
        # A reading that is in doubt may stay as it is stored, but no other may take its place.
        written = [(first.votes, votes, self.votes)]
        if self.corrections is not None:
            written += [(tuple(first.trace["corrections"]), corrections, self.corrections)]
        for used, readings, stored in written:
            for at in range(len(used)):
                if len(readings[at]) > 1 and not (at < len(stored) and stored[at] in readings[at]):
                    raise LackingError(Lack.RECORD)
        return first

    def _case(self, case: Sequence[Items | None], views: int, prompts: list[str]) -> Answer | Lack:
        said = zip(prompts, case[views:], strict=False)
        corrections = {prompt: items for prompt, items in said if items is not None}
        record = Record(case[:views], corrections, self.confidence)
        try:
            return replay(self.query, self.settings, record, _NoEmbedder())
        except LackingError as error:
            return error.lack


def _stored_first(readings: Readings, stored: Sequence[Items] | None) -> list[list[Items | None]]:
    before = dict(enumerate(stored or ()))
    return [
        [*sorted(possible, key=lambda items: (items != before.get(at), items))] or [None]
        for at, possible in enumerate(readings)
    ]


def _verdict(result: Answer | Lack) -> Items | Lack:
    return result if isinstance(result, Lack) else result.items
