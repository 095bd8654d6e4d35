"""The AMCV method."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from diagrade.images.picture import Picture
from diagrade.images.views import make_view
from diagrade.methods.amcv.settings import AmcvSettings
from diagrade.methods.amcv.tally import Tally
from diagrade.methods.asking import billed, read, request_for
from diagrade.models.protocol import Model, Reply, Request
from diagrade.questions.canonical import comparable
from diagrade.questions.prompts import instruction, question_text, reply_for
from diagrade.questions.types import Answer, Items, Query


@dataclass
class _Poll:
    """One query on its way to an answer."""

    query: Query
    total: int
    replies: list[Reply] = field(default_factory=list)
    votes: list[Items] = field(default_factory=list)
    corrections: list[Items] = field(default_factory=list)

    @property
    def tally(self) -> Tally:
        return Tally.of(self.votes, self.query.form, self.total)


class Amcv:
    votes_over_views = True

    def __init__(self, settings: AmcvSettings, seed: int = 0, long_side: int = 1024) -> None:
        """`seed` and `long_side` decide the views that it makes where a query brings too few."""
        self._settings, self._seed, self._long_side = settings, seed, long_side

    def answer(self, model: Model, queries: Sequence[Query]) -> list[Answer]:
        polls = [_Poll(query, self._settings.n + 1) for query in queries]
        view = cache(self._view)  # Questions on one image share its views.
        while wave := [(poll, index) for poll in polls for index in self._next_views(poll)]:
            requests = [_vote_request(poll.query, index, view) for poll, index in wave]
            for (poll, _), reply in zip(wave, model.generate(requests), strict=True):
                poll.replies.append(reply)
                poll.votes.append(read(poll.query, reply))
        while doubtful := [poll for poll in polls if self._needs_correction(poll)]:
            requests = [_correction_request(poll) for poll in doubtful]
            for poll, reply in zip(doubtful, model.generate(requests), strict=True):
                poll.replies.append(reply)
                poll.corrections.append(read(poll.query, reply, explained=True))
        return [_conclude(poll) for poll in polls]

    def _view(self, image: Picture, index: int) -> Picture:
        return make_view(image.capped(self._long_side), index, self._seed)

    def _next_views(self, poll: _Poll) -> range:
        stop, cast = self._settings.stop, len(poll.votes)
        if stop == "all" or (stop == "auto" and poll.query.views):
            return range(cast, poll.total)
        return range(cast, cast + poll.tally.next_wave(self._settings.tau))

    def _needs_correction(self, poll: _Poll) -> bool:
        if poll.tally.settled(self._settings.tau) or len(poll.corrections) >= self._settings.rounds:
            return False
        if not poll.corrections:
            return True
        # Another round is due until the model settles on an answer that it has given before.
        *earlier, last = (comparable(v, poll.query.form) for v in poll.votes + poll.corrections)
        return not last or last not in earlier


def _vote_request(query: Query, index: int, view: Callable[[Picture, int], Picture]) -> Request:
    given = (query.image, *query.views)
    image = given[index] if index < len(given) else view(query.image, index)
    return request_for(replace(query, image=image))


def _correction_request(poll: _Poll) -> Request:
    query = poll.query
    lines = [question_text(query), ""]
    if poll.tally.ranking:
        lines.append(f"You saw {poll.total} versions of this image, and your answers were:")
        lines += [f"- {reply_for(query, vote)} ({n} of them)" for vote, n in poll.tally.ranking]
    for items in poll.corrections:
        said = f"answered {reply_for(query, items)}" if items else "gave no clear answer"
        lines.append(f"On looking again, you {said}.")
    lines.append(
        "Look at the image again, and explain which answer is right. End with a line that "
        f'begins with "Answer:". {instruction(query.form)}'
    )
    return Request((query.image,), "\n".join(lines))


def _conclude(poll: _Poll) -> Answer:
    tally = poll.tally
    corrected = next((items for items in reversed(poll.corrections) if items), ())
    unreadable = sum(not items for items in poll.votes + poll.corrections)
    counts = ", ".join(f"{n} for {'; '.join(vote)}" for vote, n in tally.ranking) or "none readable"
    outcome = " Self-correction chose the answer." if corrected else ""
    return replace(
        billed(corrected or tally.leader, poll.replies, unreadable),
        votes=tuple(poll.votes),
        trace={
            "consistency": tally.consistency,
            "corrections": [list(items) for items in poll.corrections],
            "explanation": f"{tally.cast} of {tally.total} views voted: {counts}.{outcome}",
        },
    )
