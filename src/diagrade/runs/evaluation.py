"""The plain loop that asks methods a dataset's questions. It knows nothing of devices or ranks."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Literal

from diagrade.datasets.folder import Dataset
from diagrade.datasets.manifest import ViewPlan
from diagrade.images.picture import Picture
from diagrade.images.views import make_view, view_cell
from diagrade.methods.protocol import answers_of, votes_over_views
from diagrade.models.cache import CachedModel
from diagrade.models.capped import CappedModel, Caps
from diagrade.models.meter import Meter
from diagrade.models.protocol import Model
from diagrade.questions.example import Example, by_image
from diagrade.questions.types import Answer
from diagrade.runs.methods import Labelled
from diagrade.scoring.prediction import Key, Prediction

Protocol = Literal["paper", "matched"]
Ask = tuple[Example, int]
"""A question, and the view that it is asked on."""


@dataclass(frozen=True)
class View:
    picture: Picture
    perturbation: str | None = None
    intensity: str | None = None


@dataclass
class Evaluation:
    dataset: Dataset
    examples: Sequence[Example]
    methods: Sequence[Labelled]
    views: ViewPlan
    protocol: Protocol
    batch_size: int
    caps: Caps
    _encoded: dict[str, set[str]] = field(default_factory=dict)

    @cached_property
    def batches(self) -> list[list[Example]]:
        """Whole images, up to `batch_size` asks. The same for any number of ranks."""
        batches: list[list[Example]] = []
        room = 0
        for group in by_image(self.examples):
            size = sum(1 + view_count(example, self.views.count) for example in group)
            if size > room:
                batches.append([])
                room = self.batch_size
            batches[-1] += group
            room -= size
        return batches

    def pending(
        self, batch: Sequence[Example], method: Labelled, done: Collection[Key]
    ) -> list[Ask]:
        once = self._answers_once(method)
        return [
            (example, view)
            for example in batch
            for view in range(1 if once else 1 + view_count(example, self.views.count))
            if (example.id, method.label, view) not in done
        ]

    def run(
        self, model: Model, batch: Sequence[Example], done: Collection[Key] = ()
    ) -> Iterator[list[Prediction]]:
        """Each method's predictions for one batch, as soon as it has them."""
        shared, views = CachedModel(CappedModel(model, self.caps)), cache(self._views)
        for method in self.methods:
            asks = self.pending(batch, method, done)
            if not asks:
                continue
            shown, queries = [], []
            for example, index in asks:
                available = views(example.image, example.views)
                beside = (
                    tuple(v.picture for v in available[1:]) if self._answers_once(method) else ()
                )
                shown.append(available[index])
                queries.append(example.query(available[index].picture, beside))
            meter = Meter(shared, self._encoded.setdefault(method.label, set()))
            answers = answers_of(method.method, meter, queries)
            seconds = meter.seconds / len(queries)
            yield [
                _prediction(ask, method.label, view, answer, seconds)
                for ask, view, answer in zip(asks, shown, answers, strict=True)
            ]

    def _answers_once(self, method: Labelled) -> bool:
        return self.protocol == "paper" and votes_over_views(method.method)

    def _views(self, image: str, ready_made: tuple[str, ...]) -> list[View]:
        """The clean image, and then its perturbed views."""
        clean, plan = self.dataset.picture(image), self.views
        if not plan.count:
            return [View(clean)]
        if ready_made:
            pictures = (self.dataset.picture(file) for file in ready_made[: plan.count])
            return [View(clean), *(View(Picture.of(p.pixels, clean.origin)) for p in pictures)]
        clean = clean.capped(plan.long_side)
        return [View(clean)] + [
            View(make_view(clean, index, plan.seed), *view_cell(clean, index, plan.seed))
            for index in range(1, plan.count + 1)
        ]


def view_count(example: Example, asked: int) -> int:
    """How many perturbed views a question has. Ready-made ones replace generated ones."""
    return min(len(example.views), asked) if example.views else asked


def _prediction(ask: Ask, label: str, view: View, answer: Answer, seconds: float) -> Prediction:
    example, index = ask
    return Prediction(
        id=example.id,
        method=label,
        view=index,
        answer=answer.items,
        perturbation=view.perturbation,
        intensity=view.intensity,
        source=answer.source,
        calls=answer.calls,
        prompt_tokens=answer.prompt_tokens,
        completion_tokens=answer.completion_tokens,
        seconds=round(seconds, 6),
        unreadable=answer.unreadable,
        votes=answer.votes,
        replies=answer.replies,
        trace=dict(answer.trace),
    )
