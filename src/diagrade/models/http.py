"""The back end for any server that speaks OpenAI's chat protocol."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

import openai

from diagrade.errors import UserError, require
from diagrade.images.picture import Picture
from diagrade.models.cache import CallsStoppedError
from diagrade.models.chat import Chat, NoChoiceError, for_all_samples
from diagrade.models.ordering import Sender
from diagrade.models.protocol import CallsFailedError, Reply, Request
from diagrade.models.server import Facts, Server, out_of_credit
from diagrade.models.settings import HTTP_PREFIX, THINKING_CAP, HttpSettings
from diagrade.progress import warn

_REJECTED = (400, 403, 413, 415, 422, 451)
"""Statuses that may be about one call's content, or about every call."""
_NEVER_PASSES = (openai.AuthenticationError, openai.NotFoundError, UserError)
_ALL_REJECTED = (
    "It accepts no other call like this one either, so none is counted as refused. Check that the "
    "model takes images, and the --http settings."
)
_CANNOT_SAMPLE = (
    " This request samples, and not every server takes its temperature, top_p, n or seed. "
    "--http.extra_body '{seed: null}' leaves the seed out."
)

Outcome = Reply | Exception | None
"""None is a call that wasn't begun."""


class HttpModel:
    """A failed call raises, so that it is asked again on resume and never scored as wrong."""

    server_class = Server

    def __init__(
        self,
        name: str,
        settings: HttpSettings,
        thinking_cap: int = THINKING_CAP,
        chat: Chat | None = None,
    ) -> None:
        self.name, self.settings, chat = name, settings, chat or Chat()
        self.server = self.server_class(name, settings, thinking_cap, chat)
        self._sender = Sender(chat.url, settings.concurrency)
        self.controls: Callable[[], Iterable[Request]] = tuple
        """Other questions, to find out whether the server rejects one call or all of them."""
        self._answered: list[Request] = []
        self._weights: Facts = {}
        self._reasons: set[str] = set()

    def identity(self) -> dict[str, Any]:
        """All that decides its replies and is known before a call."""
        place = {"model": HTTP_PREFIX + self.name, "endpoint": self.server.endpoint}
        return place | self.settings.identity()

    def served(self) -> object:
        """All that the server has said of its model, or None before its first reply."""
        return [self.server.seen, self._weights] if self.server.seen and self._weights else None

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        require(
            not any(request.continuations for request in requests),
            "A server can't score continuations, since the chat protocol gives probabilities only "
            "for what the model writes. Use a local --model.",
        )
        started = time.perf_counter()
        self.server.checked.clear()  # Each batch is checked, but not each of its calls.
        if not self._weights:
            self._accept(self.weights())
        outcomes = self._ask_all(requests)
        if any(map(_is_rejection, outcomes)) and not any(map(_is_failure, outcomes)):
            outcomes = self._settle_rejections(requests, outcomes)
        answers = sum(isinstance(outcome, Reply) for outcome in outcomes)
        if answers:
            self._confirm_weights(len(requests))
        share = (time.perf_counter() - started) / max(1, answers)
        replies = [replace(o, seconds=share) if isinstance(o, Reply) else None for o in outcomes]
        errors = [outcome for outcome in outcomes if isinstance(outcome, Exception)]
        if lasting := next(filter(_never_passes, errors), None):
            ours = isinstance(lasting, UserError)
            raise CallsStoppedError(str(lasting) if ours else self.server.explain(lasting), replies)
        if failure := next(filter(_is_failure, errors), None):
            raise CallsFailedError(self.server.explain(failure), replies)
        return [reply for reply in replies if reply]

    def weights(self) -> Facts:
        """What is behind the name, which costs no call. Empty if the server doesn't answer."""
        with suppress(openai.OpenAIError):
            return self.server.weights()
        return {}

    def _confirm_weights(self, asked: int) -> None:
        """A server may be restarted with other weights, and its replies wouldn't show that."""
        if not self._weights:
            self._accept(self.weights() or {"root": None, "base": None})  # Many list no models.
        elif self._weights["root"]:
            try:
                self._accept(self.server.weights(self.settings.retries))
            except openai.OpenAIError as error:
                raise CallsFailedError(self.server.explain(error), [None] * asked) from error

    def _accept(self, weights: Facts) -> None:
        self.server.check(weights, {})
        self._weights = weights

    def _ask_all(self, requests: Sequence[Request]) -> list[Outcome]:
        failed = False

        def ask(request: Request, urls: Mapping[Picture, str]) -> Outcome:
            nonlocal failed
            if failed:  # The batch can't be finished, so no further call is begun.
                return None
            try:
                reply = self.server.ask(request, urls)
            except (openai.OpenAIError, UserError) as error:
                if _is_failure(error):
                    failed = True
                return error
            if not reply.refused:
                self._answered = [request]
            return reply

        return self._sender.send(requests, ask)

    def _settle_rejections(
        self, requests: Sequence[Request], outcomes: Sequence[Outcome]
    ) -> list[Outcome]:
        """A call is refused if it is rejected twice, and one like it is answered in between.

        Providers give the same status for a flagged prompt, a bad parameter and an empty account,
        and no list of their messages would be complete.
        """
        settled = list(outcomes)
        places = [at for at, outcome in enumerate(outcomes) if _is_rejection(outcome)]
        rejected = [requests[at] for at in places]
        kinds = {
            (len(request.images), replace(request, images=(), text="", seed=0, brief=False)): at
            for at, request in zip(places, rejected, strict=True)
        }
        for at in kinds.values():
            control = self._ask_control(requests[at], rejected)
            if isinstance(control, Reply):
                continue
            # With no reply to compare with, only the call's own second try can tell more.
            (settled[at],) = self._ask_all([requests[at]]) if control is None else [control]
            if isinstance(error := settled[at], Exception):
                if _is_rejection(error):
                    fix = _ALL_REJECTED + _CANNOT_SAMPLE * requests[at].is_sampled
                    settled[at] = UserError(self.server.explain(error, fix))
                return settled
        places = [at for at in places if _is_rejection(settled[at])]
        for at, outcome in zip(places, self._ask_all([requests[at] for at in places]), strict=True):
            settled[at] = (
                self._refusal(requests[at], outcome) if _is_rejection(outcome) else outcome
            )
        return settled

    def _ask_control(self, like: Request, rejected: Sequence[Request]) -> Outcome:
        """Ask in the same way about another picture and question. None: all were rejected too."""
        for other in chain(self._answered, self.controls()):
            control = replace(like, images=other.images[:1] * len(like.images), text=other.text)
            if len(control.images) == len(like.images) and control not in rejected:
                (outcome,) = self._ask_all([control])
                declined = isinstance(outcome, Reply) and outcome.refused
                if not (declined or _is_rejection(outcome)):
                    return outcome
        return None

    def _refusal(self, request: Request, error: Outcome) -> Reply:
        assert isinstance(error, Exception)
        reason = f"{getattr(error, 'status_code', 200)} {getattr(error, 'code', None)}"
        if reason not in self._reasons:
            self._reasons.add(reason)
            warn(f"A call is always rejected, so it counts as refused: {self.server.said(error)}")
        return for_all_samples(request, Reply("", refused=True))


def _never_passes(error: Exception) -> bool:
    return isinstance(error, _NEVER_PASSES) or out_of_credit(error)


def _is_rejection(outcome: Outcome) -> bool:
    if not isinstance(outcome, openai.APIStatusError):
        return isinstance(outcome, NoChoiceError)
    return outcome.status_code in _REJECTED and not out_of_credit(outcome)


def _is_failure(outcome: Outcome) -> bool:
    return isinstance(outcome, Exception) and not _is_rejection(outcome)
