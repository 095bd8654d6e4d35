"""Replies as a run stored them, and what can be known from those without the model."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

from diagrade.methods.asking import read
from diagrade.models.protocol import Reply
from diagrade.questions.types import Items, Query

Marked = int | Collection[int] | None
"""Which of some replies have a mark: their places, or only how many, or None for no record."""


class Lack(StrEnum):
    """Why an answer can't be worked out from what is stored."""

    CORRECTION = "needs a self-correction that was never asked for"
    VIEWS = "needs views that were never asked"
    GROUPING = "needs embeddings to group its votes"
    RECORD = "depends on what the run didn't record, such as which reply was cut off"


class LackingError(Exception):
    def __init__(self, lack: Lack) -> None:
        super().__init__(lack)
        self.lack = lack


@dataclass(frozen=True)
class StoredReply:
    text: str
    cut_off: bool | None = None
    refused: bool | None = None
    """Either is None where the run doesn't say."""

    def readings(self, query: Query, explained: bool = False) -> set[Items]:
        """All that today's reader might have made of it."""
        return {
            read(query, Reply(self.text, cut_off=cut_off, refused=refused), explained)
            for cut_off in _possible(self.cut_off)
            for refused in _possible(self.refused)
        }

    def reading(self, query: Query) -> Items:
        items, *others = self.readings(query)
        if others:
            raise LackingError(Lack.RECORD)
        return items


def stored_replies(texts: Sequence[str], cut_off: Marked, refused: Marked) -> list[StoredReply]:
    return [
        StoredReply(text, _has(cut_off, at, len(texts)), _has(refused, at, len(texts)))
        for at, text in enumerate(texts)
    ]


def _has(marked: Marked, place: int, total: int) -> bool | None:
    if isinstance(marked, int):
        return bool(marked) if marked in (0, total) else None
    return None if marked is None else place in marked


def _possible(mark: bool | None) -> tuple[bool, ...]:
    return (False, True) if mark is None else (mark,)
