"""The AMCV method."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from diagrade.images.perturb import make_view
from diagrade.images.picture import Picture
from diagrade.images.repair import repair, restored_view
from diagrade.methods.amcv.settings import AmcvSettings
from diagrade.methods.amcv.voting import Poll, Tally
from diagrade.methods.asking import read, request_for
from diagrade.models.embeddings import Embedder, MiniLm
from diagrade.models.protocol import Model
from diagrade.questions.types import Answer, Query

EMBEDDER = MiniLm(without="--amcv.similarity null")
_DEFAULTS = AmcvSettings()


class Amcv:
    def __init__(
        self,
        settings: AmcvSettings = _DEFAULTS,
        seed: int = 0,
        long_side: int = 1024,
        embedder: Embedder = EMBEDDER,
    ) -> None:
        """`seed` and `long_side` decide the views that it makes where a query brings too few."""
        self.settings, self.seed, self.long_side = settings, seed, long_side
        self.embedder = embedder
        # Voting over repaired copies of the clean image alone would never meet any damage.
        self.votes_over_views = settings.views == "perturb"

    def answer(self, model: Model, queries: Sequence[Query]) -> list[Answer]:
        if not self.votes_over_views:
            queries = [replace(query, views=()) for query in queries]
        return self._run(model, [Poll(query, self.settings) for query in queries])

    def answer_within(self, model: Model, queries: Sequence[Query]) -> list[Answer]:
        """Vote over exactly the views that each query brings, and make none."""
        polls = [Poll(query, replace(self.settings, n=len(query.views))) for query in queries]
        return self._run(model, polls)

    def calls(self, views: int, slices: int) -> tuple[int, int]:
        """The fewest and most calls for a query that brings `views`, and then their slices."""
        settings = self.settings
        if settings.stop == "all" or (settings.stop == "auto" and views):
            fewest = settings.n + 1
        elif settings.stop == "adaptive":
            fewest = 1
        else:
            fewest = Tally(settings.n + 1, 0, ()).next_wave(settings.tau)
        return fewest, max(settings.n, views) + 1 + settings.rounds * (1 + slices * bool(views))

    def _run(self, model: Model, polls: list[Poll]) -> list[Answer]:
        view = self._views()
        while wave := [(poll, index) for poll in polls for index in poll.next_views()]:
            requests = [request_for(replace(p.query, image=view(p.query, at))) for p, at in wave]
            for (poll, _), reply in zip(wave, model.generate(requests), strict=True):
                poll.cast(reply, read(poll.query, reply), self.embedder)
        while doubtful := [poll for poll in polls if poll.needs_correction()]:
            requests = [poll.correction_request() for poll in doubtful]
            for poll, reply in zip(doubtful, model.generate(requests), strict=True):
                poll.correct(reply, read(poll.query, reply, explained=True))
        return [poll.answer() for poll in polls]

    def _views(self) -> Callable[[Query, int], Picture]:
        """A query's view by its index. Questions on one image share the ones that are made."""
        repaired = cache(repair)

        @cache
        def made(image: Picture, index: int) -> Picture:
            capped = image.capped(self.long_side)
            if self.settings.views == "restore":
                return restored_view(repaired(capped).picture, index)
            return make_view(capped, index, self.seed)

        def view(query: Query, index: int) -> Picture:
            given = (query.image, *query.views)
            return given[index] if index < len(given) else made(query.image, index)

        return view
