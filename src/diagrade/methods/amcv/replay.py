"""Holding AMCV's vote again from what a run stored, in place of asking the model.

`replay` does so with other settings, for an ablation. `StoredPoll` does so with the same settings
and with its replies read again, for `rescore`.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from itertools import product
from typing import Any

import numpy as np

from diagrade.images.picture import Picture
from diagrade.methods.amcv.repairing import WeightedPoll
from diagrade.methods.amcv.settings import AmcvSettings, RepairSettings
from diagrade.methods.amcv.voting import Poll
from diagrade.models.embeddings import Embedder, Vectors
from diagrade.models.protocol import Reply
from diagrade.questions.example import Question
from diagrade.questions.types import Answer, Form, Items, Query

Readings = Sequence[Collection[Items]]
"""All that each reply might be read as. It may be unknown whether a reply was cut off."""

_BLANK = Picture.of(np.zeros((1, 1, 3), np.uint8))
_MOST_CASES = 256


class Missing(StrEnum):
    """Why an answer can't be worked out from what is stored."""

    CORRECTION = "needs a self-correction that was never asked for"
    VIEWS = "needs views that were never asked"
    GROUPING = "needs embeddings to group its votes"
    RECORD = "depends on what the run didn't record, such as which reply was cut off"


class MissingError(Exception):
    def __init__(self, what: Missing) -> None:
        super().__init__(what)
        self.what = what


@dataclass(frozen=True)
class Record:
    """What the model is known to say to one question on one image."""

    votes: Sequence[Items | None]
    """By view. None is one that wasn't stored."""
    corrections: Mapping[str, Items]
    """By prompt, since a correction answers the very votes that were listed to it."""
    confidence: float | None = None


def blank_query(question: Question, views: int = 0) -> Query:
    """A query without its pixels. A poll needs to know only whether it brings views."""
    return question.query(_BLANK, (_BLANK,) * views)


def stored_settings(method: Mapping[str, Any]) -> AmcvSettings:
    """From a method's entry in a manifest, which holds more than its settings."""
    return AmcvSettings(**{field.name: method[field.name] for field in fields(AmcvSettings)})


def replay(query: Query, settings: AmcvSettings, record: Record, embedder: Embedder) -> Answer:
    """What AMCV answers with these settings. Of its costs, only the calls are known."""
    poll = Poll(query, settings)
    while wave := poll.next_views():
        for index in wave:
            if index >= len(record.votes) or (vote := record.votes[index]) is None:
                raise MissingError(Missing.VIEWS)
            poll.cast(Reply("", confidence=record.confidence), vote, embedder)
    while poll.needs_correction():
        if (correction := record.corrections.get(poll.correction_request().text)) is None:
            raise MissingError(Missing.CORRECTION)
        poll.correct(Reply(""), correction)
    return poll.answer()


def replay_weighted(
    form: Form, method: Mapping[str, Any], trace: Mapping[str, Any], votes: Sequence[Items]
) -> Answer:
    """What `amcv_repair` answers if its stored replies are read as `votes`."""
    settings = RepairSettings(method["n"], method["confidence"])
    poll = WeightedPoll(form, settings, trace["damage"], trace["leftover"])
    while poll.in_doubt():
        if (at := len(poll.votes)) == len(votes):
            raise MissingError(Missing.VIEWS)
        poll.cast(Reply("", confidence=trace["probabilities"][at]), votes[at])
    return poll.answer()


@dataclass(frozen=True)
class StoredPoll:
    """A finished vote, with its replies as they were read when the model was asked."""

    query: Query
    settings: AmcvSettings
    votes: Sequence[Items]
    corrections: Sequence[Items] | None
    """None for a slice, which doesn't record how its corrections were read."""
    confidence: float | None = None

    def prompts(self, corrections: Sequence[Items], embedder: Embedder) -> list[str]:
        """The prompt that each of these corrections answered."""
        poll, prompts = Poll(self.query, self.settings), []
        for vote in self.votes if corrections else ():
            poll.cast(Reply(""), vote, embedder)
        for correction in corrections:
            prompts.append(poll.correction_request().text)
            poll.correct(Reply(""), correction)
        return prompts

    def reread(self, votes: Readings, corrections: Readings) -> Answer | None:
        """The answer that every possible reading gives. None says that the stored one stands."""
        if not all(votes[: len(self.votes)]):
            raise MissingError(Missing.RECORD)
        try:
            return self._agreed(votes, corrections)
        except MissingError as error:
            now = [*votes[: len(self.votes)], *corrections]
            before = [{items} for items in (*self.votes, *(self.corrections or ()))]
            if error.what is Missing.GROUPING and list(map(set, now)) == before:
                return None
            later_prompts_unknown = self.corrections is None and len(corrections) > 1
            if error.what is Missing.CORRECTION and later_prompts_unknown:
                raise MissingError(Missing.RECORD) from error
            raise

    def _agreed(self, votes: Readings, corrections: Readings) -> Answer:
        choices = [*_stored_first(votes, self.votes), *_stored_first(corrections, self.corrections)]
        if math.prod(map(len, choices)) > _MOST_CASES:
            raise MissingError(Missing.RECORD)
        rounds = [()] * bool(corrections) if self.corrections is None else self.corrections
        prompts = self.prompts(rounds, _NoEmbedder())
        cases = [self._case(case, len(votes), prompts) for case in product(*choices)]
        if len({case if isinstance(case, Missing) else case.items for case in cases}) > 1:
            raise MissingError(Missing.RECORD)
        if isinstance(first := cases[0], Missing):
            raise MissingError(first)
        # A reading that is in doubt may stay as it is stored, but no other may take its place.
        written = [(first.votes, votes, self.votes)]
        if self.corrections is not None:
            written += [(tuple(first.trace["corrections"]), corrections, self.corrections)]
        for used, readings, stored in written:
            for at in range(len(used)):
                if len(readings[at]) > 1 and not (at < len(stored) and stored[at] in readings[at]):
                    raise MissingError(Missing.RECORD)
        return first

    def _case(
        self, case: Sequence[Items | None], views: int, prompts: list[str]
    ) -> Answer | Missing:
        """The vote under one reading of each reply: those on the views, then the corrections."""
        said = zip(prompts, case[views:], strict=False)
        corrections = {prompt: items for prompt, items in said if items is not None}
        record = Record(case[:views], corrections, self.confidence)
        try:
            return replay(self.query, self.settings, record, _NoEmbedder())
        except MissingError as error:
            return error.what


class _NoEmbedder:
    """`rescore` loads no model, so votes that need grouping are kept as they are."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        raise MissingError(Missing.GROUPING)

    embed_corpus = embed


def _stored_first(readings: Readings, stored: Sequence[Items] | None) -> list[list[Items | None]]:
    before = dict(enumerate(stored or ()))
    return [
        [*sorted(possible, key=lambda items: (items != before.get(at), items))] or [None]
        for at, possible in enumerate(readings)
    ]
