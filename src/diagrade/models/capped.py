"""The run-wide caps on replies, which hold for any method and any back end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from diagrade.errors import require
from diagrade.models.protocol import MAX_NEW_TOKENS, Model, Reply, Request


@dataclass(frozen=True)
class Caps:
    longest: int = MAX_NEW_TOKENS
    short: int | None = None
    """The cap on every brief reply. None leaves each its own."""

    def of(self, request: Request) -> int:
        if request.brief and self.short:
            return self.short
        if request.max_new_tokens == MAX_NEW_TOKENS:  # It asks for the full length.
            return self.longest
        return min(request.max_new_tokens, self.longest)


class CappedModel:
    def __init__(self, model: Model, caps: Caps) -> None:
        self._model, self._caps = model, caps

    def generate(self, requests: Sequence[Request]) -> Sequence[Reply]:
        capped = [replace(request, max_new_tokens=self._caps.of(request)) for request in requests]
        replies = self._model.generate(capped)
        require(
            len(replies) == len(requests),
            f"The model gave {len(replies)} replies to {len(requests)} requests. Its `generate` "
            "must give one for each, in order.",
        )
        return replies
