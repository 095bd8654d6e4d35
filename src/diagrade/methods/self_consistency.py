"""Self-consistency (Wang et al., 2023): sampling several replies, and voting on their answers."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from diagrade.diagram.overlap import majority
from diagrade.diagram.transcript import read_transcript
from diagrade.errors import require
from diagrade.methods.asking import billed, graph_items, read, request_for
from diagrade.methods.cot import cot_request, read_after_steps
from diagrade.models.protocol import Model, Reply
from diagrade.questions.canonical import comparable
from diagrade.questions.types import Answer, Form, Items, Query


@dataclass(frozen=True)
class SelfConsistencySettings:
    """Self-consistency.

    Args:
        n: How many replies are sampled.
        temperature: Their temperature.
        top_p: Sample only from the likeliest tokens that together have this probability.
        reasoning: Sample from cot's prompt. false samples from vanilla's.
    """

    n: int = 10
    temperature: float = 0.7
    top_p: float = 1.0
    reasoning: bool = True

    def __post_init__(self) -> None:
        require(self.n >= 1, "--self_consistency.n must be 1 or more.")
        require(0 < self.temperature < math.inf, "--self_consistency.temperature must be over 0.")
        require(0 < self.top_p <= 1, "--self_consistency.top_p must be over 0, and at most 1.")


@dataclass(frozen=True)
class SelfConsistency:
    settings: SelfConsistencySettings = SelfConsistencySettings()
    seed: int = 0

    def answer(self, model: Model, queries: Sequence[Query]) -> list[Answer]:
        own = self.settings
        requests = [
            replace(request, n=own.n, temperature=own.temperature, top_p=own.top_p, seed=self.seed)
            for request in map(cot_request if own.reasoning else request_for, queries)
        ]
        return [self._voted(*pair) for pair in zip(queries, model.generate(requests), strict=True)]

    def _voted(self, query: Query, reply: Reply) -> Answer:
        samples, reader = reply.samples, read_after_steps if self.settings.reasoning else read
        votes = tuple(reader(query, sample) for sample in samples)
        items, share = vote(votes, query.form)
        # Reading the replies again needs to know which were cut off or refused.
        marks = {
            mark: [at for at, sample in enumerate(samples) if getattr(sample, mark)]
            for mark in ("cut_off", "refused")
        }
        return replace(
            billed(items, samples, unreadable=votes.count(())),
            # A back end writes all the samples for one request, but each is a reply of the model.
            calls=reply.calls * len(samples),
            confidence=share,
            trace=marks | {"explanation": f"{len(votes)} sampled replies voted."},
        )


def vote(votes: Sequence[Items], form: Form) -> tuple[Items, float | None]:
    """The commonest answer, or the first of equals, and its share of all the votes."""
    if not (readable := [items for items in votes if items]):
        return (), None
    if form is Form.GRAPH:  # Whole graphs seldom agree, so their parts are voted on.
        return graph_items(majority([*map(read_transcript, readable)])), None
    keys = [comparable(items, form) for items in readable]
    ((key, count),) = Counter(keys).most_common(1)
    return readable[keys.index(key)], count / len(votes)
