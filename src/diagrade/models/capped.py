"""The run-wide cap on replies, which holds for any method and any back end."""

from collections.abc import Sequence
from dataclasses import replace

from diagrade.errors import require
from diagrade.models.protocol import Model, Reply, Request


class CappedModel:
    def __init__(self, model: Model, max_new_tokens: int) -> None:
        self._model, self._cap = model, max_new_tokens

    def generate(self, requests: Sequence[Request]) -> Sequence[Reply]:
        capped = [replace(r, max_new_tokens=min(r.max_new_tokens, self._cap)) for r in requests]
        replies = self._model.generate(capped)
        require(
            len(replies) == len(requests),
            f"The model gave {len(replies)} replies to {len(requests)} requests. Its `generate` "
            "must give one for each, in order.",
        )
        return replies
