"""What every model back end implements."""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from numbers import Integral
from typing import Protocol, runtime_checkable

from diagrade.errors import UserError, require
from diagrade.images.picture import Picture
from diagrade.seeds import derive_seed

MAX_NEW_TOKENS = 1024


@dataclass(frozen=True)
class Turn:
    """An earlier exchange, such as a few-shot example."""

    images: tuple[Picture, ...]
    text: str
    reply: str


@dataclass(frozen=True)
class Request:
    """One prompt, and what is wanted of it: the greedy reply, sampled replies, or scores.

    Args:
        images: The pictures of the last turn.
        text: The text of the last turn.
        max_new_tokens: The most tokens of one reply.
        brief: Only an answer is wanted, so a back end may start the reply with "Answer:".
        history: The turns before it.
        is_answered_by: Whether a reply that was cut off already holds its answer. None never asks
            again.
        system: The system prompt. None is the model's own, and "" adds none.
        temperature: 0 decodes greedily. Above 0, `n` replies are sampled into `Reply.samples`.
        top_p: Sample only from the likeliest tokens that together have this probability.
        seed: The same request with the same seed gets the same samples.
        n: How many replies are sampled.
        continuations: Write nothing, and score these beginnings of a reply into `Reply.logprobs`.
    """

    images: tuple[Picture, ...]
    text: str
    max_new_tokens: int = MAX_NEW_TOKENS
    brief: bool = False
    history: tuple[Turn, ...] = ()
    is_answered_by: Callable[["Reply"], bool] | None = field(
        default=None, compare=False, repr=False
    )
    _: KW_ONLY
    system: str | None = None
    temperature: float = 0.0
    top_p: float = 1.0
    seed: int = 0
    n: int = 1
    continuations: Sequence[str] = ()

    def __post_init__(self) -> None:
        require(0 <= self.temperature < math.inf, "A request's temperature must be 0 or more.")
        require(0 < self.top_p <= 1, "A request's top_p must be over 0, and at most 1.")
        require(
            isinstance(self.n, Integral) and isinstance(self.seed, Integral) and self.n >= 1,
            "A request's seed and n must be whole numbers, and n must be 1 or more.",
        )
        require(
            self.n == 1 or self.is_sampled,
            "Greedy replies would all be the same. For n samples, set a temperature above 0.",
        )
        given = self.continuations
        object.__setattr__(self, "continuations", tuple(given))  # A list can't be hashed.
        require(
            not isinstance(given, str)
            and all(isinstance(text, str) and text.strip() for text in self.continuations),
            "A request's continuations must be a list of texts, none of them empty.",
        )
        require(
            not (self.continuations and self.is_sampled),
            "A request either samples or scores continuations. Make one request for each.",
        )

    @property
    def pictures(self) -> tuple[Picture, ...]:
        """Every picture in the prompt, in order."""
        return (*(image for turn in self.history for image in turn.images), *self.images)

    @property
    def is_sampled(self) -> bool:
        return self.temperature > 0

    def sample_seed(self, number: int) -> int:
        """The seed of one sample. It includes the prompt, so that questions don't share luck."""
        return derive_seed(self.seed, number, self.text, *(each.digest for each in self.pictures))


@dataclass(frozen=True)
class Reply:
    """What a model gave for one request, and what all of that cost."""

    text: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cut_off: bool = False
    """Whether the token cap, or being stuck in a loop, ended the reply."""
    seconds: float | None = None
    """This reply's share of the back end's time, apart from `image_seconds`. None: not measured."""
    image_seconds: tuple[float, ...] = ()
    """What encoding each of the request's pictures took, if the back end reuses that work."""
    confidence: float | None = None
    """The probability that the model gave the whole reply. None: the back end doesn't say."""
    refused: bool = False
    """Whether the model or its provider's filter declined to answer."""
    calls: int = 1
    """2 if a first reply was cut off before its answer. The tokens are then those of both."""
    samples: tuple["Reply", ...] = ()
    """A sampled request's `n` replies. Their tokens and calls add up to this reply's."""
    logprobs: tuple[float, ...] = ()
    """Each continuation's natural log probability, without an end token. `text` is the best."""
    looped: bool = False
    """Whether it was cut off because it was stuck in a loop. `text` is without the repeats."""
    tokens: tuple[int, ...] = field(default=(), compare=False, repr=False)
    """The ids that a local model wrote, for training on them. The reply cache doesn't keep them."""

    @classmethod
    def of_samples(cls, samples: Sequence["Reply"]) -> "Reply":
        """The reply to a sampled request. It reads as the first sample, and costs as all do.

        They share one prompt and one call, which only the first is charged.
        """
        first, *others = samples
        return replace(
            first,
            completion_tokens=sum(sample.completion_tokens for sample in samples),
            samples=(first, *(replace(other, prompt_tokens=0, calls=0) for other in others)),
        )

    def with_cost_of(self, earlier: "Reply") -> "Reply":
        """This reply, also charged for an earlier one that it replaces."""
        charged = [sample.with_cost_of(earlier) for sample in self.samples[:1]]
        return replace(
            self,
            prompt_tokens=self.prompt_tokens + earlier.prompt_tokens,
            completion_tokens=self.completion_tokens + earlier.completion_tokens,
            calls=self.calls + earlier.calls,
            samples=(*charged, *self.samples[1:]),
        )


class CallsFailedError(UserError):
    """Some calls failed in a way that may pass. `replies` has None for each of those."""

    def __init__(self, message: str, replies: Sequence[Reply | None]) -> None:
        super().__init__(message)
        self.replies = replies


@runtime_checkable
class Model(Protocol):
    def generate(self, requests: Sequence[Request]) -> Sequence[Reply]:
        """One reply for each request, in order."""
