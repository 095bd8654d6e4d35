"""Holding a vote again from stored ones, in place of asking the model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from diagrade.images.picture import Picture
from diagrade.methods.amcv.poll import Poll
from diagrade.methods.amcv.settings import AmcvSettings
from diagrade.methods.stored import Lack, LackingError
from diagrade.models.embeddings import Embedder
from diagrade.models.protocol import Reply
from diagrade.questions.example import Question
from diagrade.questions.types import Answer, Items, Query

_BLANK = Picture.of(np.zeros((1, 1, 3), np.uint8))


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
    """From a manifest's entry. A setting that came later than the run is at its default."""
    known = {field.name for field in fields(AmcvSettings)}
    return AmcvSettings(**{name: value for name, value in method.items() if name in known})


def replay(query: Query, settings: AmcvSettings, record: Record, embedder: Embedder) -> Answer:
    """What AMCV answers with these settings. Of its costs, only the calls are known."""
    poll = Poll(query, settings)
    while wave := poll.next_views():
        for index in wave:
            if index >= len(record.votes) or (vote := record.votes[index]) is None:
                raise LackingError(Lack.VIEWS)
            poll.cast(Reply("", confidence=record.confidence), vote, embedder)
    while poll.needs_correction():
        if (correction := record.corrections.get(poll.correction_request().text)) is None:
            raise LackingError(Lack.CORRECTION)
        poll.correct(Reply(""), correction)
    return poll.answer()


def correction_prompts(
    query: Query,
    settings: AmcvSettings,
    votes: Sequence[Items],
    corrections: Sequence[Items],
    embedder: Embedder,
) -> list[str]:
    """The prompt that each of a finished poll's corrections answered."""
    poll, prompts = Poll(query, settings), []
    for vote in votes if corrections else ():
        poll.cast(Reply(""), vote, embedder)
    for correction in corrections:
        prompts.append(poll.correction_request().text)
        poll.correct(Reply(""), correction)
    return prompts
