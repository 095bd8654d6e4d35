"""Asking the model once."""

from collections.abc import Sequence

from diagrade.methods.asking import answer_from, request_for
from diagrade.models.protocol import Model
from diagrade.questions.types import Answer, Query


class Vanilla:
    def answer(self, model: Model, queries: Sequence[Query]) -> list[Answer]:
        replies = model.generate([request_for(query) for query in queries])
        return [answer_from(query, reply) for query, reply in zip(queries, replies, strict=True)]
