"""Choosing the option that the model finds likeliest, without having it write a reply."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from string import ascii_uppercase
from typing import Literal

import numpy as np

from diagrade.errors import require
from diagrade.methods.asking import answer_from, billed, request_for
from diagrade.models.protocol import Model, Reply, Request
from diagrade.questions.prompts import prompt_for
from diagrade.questions.types import Answer, Form, Query

SCORED = (Form.CHOICE, Form.YES_NO)
# A model writes "Yes" until it is trained on "yes", so an option has the sum of both.
YES_NO = ("yes", "Yes", "no", "No")


@dataclass(frozen=True)
class LikelihoodSettings:
    """Scoring the options of choices and of yes/no questions.

    Args:
        score: What is scored of a choice: its letter, or its text.
        normalize: length divides a text's log probability by its characters. prior subtracts
            the log probability without the image, in a second call.
    """

    score: Literal["letter", "text"] = "letter"
    normalize: Literal["none", "length", "prior"] = "none"

    def __post_init__(self) -> None:
        require(
            self.normalize != "length" or self.score == "text",
            "Letters are all of one length. Add --likelihood.score text, or don't normalize.",
        )


@dataclass(frozen=True)
class Likelihood:
    """A question of any other form has no options, and is asked as by vanilla."""

    settings: LikelihoodSettings = LikelihoodSettings()

    def answer(self, model: Model, queries: Sequence[Query]) -> list[Answer]:
        asked = [self._requests(query) for query in queries]
        replies = iter(model.generate([request for own in asked for request in own]))
        return [
            self._answer(query, [next(replies) for _ in own])
            for query, own in zip(queries, asked, strict=True)
        ]

    def _requests(self, query: Query) -> list[Request]:
        if query.form not in SCORED:
            return [request_for(query)]
        request = request_for(query := replace(query, json_instruction=""))  # Options are bare.
        options: Sequence[str] = YES_NO
        if query.form is Form.CHOICE and self.settings.score == "letter":
            options = list(ascii_uppercase[: len(query.choices)])
        elif query.form is Form.CHOICE:
            request = replace(request, text=prompt_for(query, "Answer with the choice's text."))
            # No end token is scored, so without a full stop "12" could never beat "1".
            nested = any(long.startswith(short) for short, long in permutations(query.choices, 2))
            options = [choice + "." * nested for choice in query.choices]
        request = replace(request, continuations=options)
        blind = [replace(request, images=())] if self.settings.normalize == "prior" else []
        return [request, *blind]

    def _answer(self, query: Query, replies: Sequence[Reply]) -> Answer:
        if query.form not in SCORED:
            return answer_from(query, replies[0])
        options = query.choices or ("yes", "no")
        scores, *prior = (
            np.logaddexp.reduce(np.reshape(reply.logprobs, (len(options), -1)), axis=1)
            for reply in replies
        )
        if prior:
            scores = scores - prior[0]
        elif self.settings.normalize == "length" and query.choices:
            scores = scores / [len(choice) for choice in options]
        trace = {"scores": scores.tolist()}
        if not np.isfinite(best := scores.max()):  # The model overflowed, and has chosen nothing.
            return replace(billed((), replies, unreadable=1), trace=trace)
        answer = billed((options[scores.argmax()],), replies)
        return replace(answer, confidence=float(1 / np.exp(scores - best).sum()), trace=trace)
