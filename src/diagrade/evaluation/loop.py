"""The plain loop that asks methods a dataset's questions, on each picture and its perturbed views.

It knows nothing of devices or ranks.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from itertools import product, repeat
from typing import Literal

from diagrade.data.folder import Dataset
from diagrade.data.manifest import ViewPlan
from diagrade.data.stored import numbers_by_image
from diagrade.evaluation.methods import Labelled
from diagrade.evaluation.own_metrics import OwnMetric
from diagrade.evaluation.predictions import VIEW_FIELDS, Key, Prediction, SliceAnswer
from diagrade.images.perturb import make_views, view_cell
from diagrade.images.picture import Picture
from diagrade.methods.protocol import answers_of, answers_within, votes_over_views
from diagrade.models.cache import CachedModel, CallsStoppedError, ReplyStore
from diagrade.models.protocol import CallsFailedError, Model
from diagrade.models.wrappers import AskingAgain, CappedModel, Caps, Meter
from diagrade.progress import warn
from diagrade.questions.example import Example
from diagrade.questions.types import Answer, Form

Protocol = Literal["paper", "matched"]
Ask = tuple[Example, int]
"""A question, and the view that it is asked on."""

DEFAULT_BATCH = 128
"""So many asks let a local model decode several pictures' replies together."""
_DEFAULT_PICTURES = 32  # More would fill memory, and put saves far apart.
_FAILED_BATCHES_IN_A_ROW = 3
# A step of decoding mostly waits for the weights, so long replies are best written side by side.
_GRAPHS_TOGETHER = 8


@dataclass(frozen=True)
class View:
    picture: Picture
    perturbation: str | None = None
    intensity: str | None = None


@dataclass
class Evaluation:
    """What is asked, by which methods. `run` answers one batch."""

    dataset: Dataset
    examples: Sequence[Example]
    methods: Sequence[Labelled]
    views: ViewPlan
    protocol: Protocol
    batch_size: int | None
    caps: Caps
    store: ReplyStore | None = None
    metrics: Sequence[OwnMetric] = ()
    """The user's own, which are computed when the run is scored."""
    prompt_template: str | None = None
    incomplete: bool = False
    """Whether a failed call has left some questions for the next run."""
    _failures: int = 0
    _encoded: dict[str, set[str]] = field(default_factory=dict)

    @cached_property
    def _sizes(self) -> list[tuple[int, bool]]:
        """Each row's number of pictures, and whether it is a graph row."""
        return [(1 + view_count(e, self.views.count), e.form is Form.GRAPH) for e in self.examples]

    def answers_in(self, batch: Sequence[int]) -> int:
        views = sum(self._sizes[number][0] for number in batch)
        return sum(len(batch) if self.answers_once(method) else views for method in self.methods)

    @cached_property
    def batches(self) -> list[Sequence[int]]:
        """The numbers of whole images' rows, up to `batch_size` asks, for any number of ranks.

        A batch with graph rows takes further images until it has enough of those.
        """
        rows, most = self._sizes, self.batch_size or DEFAULT_BATCH
        batches: list[array[int]] = []
        room = graphs = 0
        for numbers in numbers_by_image(self.examples):
            size = sum(rows[number][0] for number in numbers)
            if self.batch_size is None:
                pictures = max(rows[number][0] for number in numbers)
                size = max(size, pictures * most // _DEFAULT_PICTURES)
            more = sum(rows[number][0] for number in numbers if rows[number][1])
            wanted = graphs and more and graphs + more <= min(_GRAPHS_TOGETHER, most)
            if size > room and not wanted:
                batches.append(array("l"))
                room, graphs = most, 0
            batches[-1].extend(numbers)
            room, graphs = room - size, graphs + more
        return list(batches)

    def rows(self, batch: Sequence[int]) -> list[Example]:
        return [self.examples[number].worded(self.prompt_template) for number in batch]

    def pending(
        self, examples: Iterable[Example], method: Labelled, done: Collection[Key]
    ) -> list[Ask]:
        once = self.answers_once(method)
        return [
            (example, view)
            for example in examples
            for view in range(1 if once else 1 + view_count(example, self.views.count))
            if (example.id, method.label, view) not in done
        ]

    def answers_once(self, method: Labelled) -> bool:
        return self.protocol == "paper" and votes_over_views(method.method)

    def run(
        self, model: Model, batch: Sequence[int], done: Collection[Key] = ()
    ) -> Iterator[list[Prediction]]:
        """Each method's predictions for one batch, as soon as it has them."""
        shared, examples = CachedModel(CappedModel(model, self.caps), self.store), self.rows(batch)
        views = cache(partial(views_of, self.dataset, self.views))
        failed = False
        # Graph rows are asked apart, so that their time isn't spread over the questions.
        tasks = [
            [e for e in examples if (e.form is Form.GRAPH) == graph] for graph in (False, True)
        ]
        for method, task in product(self.methods, tasks):
            if not (asks := self.pending(task, method, done)):
                continue
            meter = Meter(shared, self._encoded.setdefault(method.label, set()))
            try:
                rows = self._answer(
                    method, meter, asks, lambda row: views(row.image, row.views, row.view_cells)
                )
            except CallsStoppedError:
                raise
            except CallsFailedError as error:
                # One bad call mustn't end a long job, but a server that is down should.
                if not failed:
                    self._failures += 1
                self.incomplete = failed = True
                if self._failures >= _FAILED_BATCHES_IN_A_ROW:
                    raise
                warn(f"Going on without {len(asks)} answers. {error}")
                continue
            yield rows
        if not failed:
            self._failures = 0

    def _answer(
        self,
        method: Labelled,
        meter: Meter,
        asks: Sequence[Ask],
        views: Callable[[Example], list[View]],
    ) -> list[Prediction]:
        once = self.answers_once(method)
        shown = [views(example)[index] for example, index in asks]
        queries = [
            example.query(view.picture, tuple(v.picture for v in views(example)[1:] if once))
            for (example, _), view in zip(asks, shown, strict=True)
        ]
        meter.restart()  # Making the benchmark's views isn't the method's work.
        model = AskingAgain(meter, self.caps)
        answers = answers_of(method.method, model, queries)
        seconds = meter.seconds / len(asks)
        rows = [
            _prediction(ask, method.label, view, answer, seconds)
            for ask, view, answer in zip(asks, shown, answers, strict=True)
        ]
        if not once:
            return rows
        parts = [
            (at, name, replace(queries[at], views=pictures))
            for at, (example, _) in enumerate(asks)
            for name, pictures in sliced(views(example)).items()
        ]
        meter.restart()
        again = answers_within(method.method, model, [query for *_, query in parts])
        for (at, name, query), answer in zip(parts, again, strict=True):
            said = answer.replies[len(answer.votes) :]
            rows[at].slices[name] = SliceAnswer(answer.items, len(query.views), answer.votes, said)
        calls, seconds = meter.calls / len(rows), round(meter.seconds / len(rows), 6)
        return [replace(r, slice_calls=calls, slice_seconds=seconds) if parts else r for r in rows]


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
        empty=answer.empty,
        refused=answer.refused,
        cut_off=answer.cut_off,
        confidence=None if answer.confidence is None else min(float(answer.confidence), 1.0),
    )


def views_of(
    dataset: Dataset,
    plan: ViewPlan,
    image: str,
    ready_made: tuple[str, ...],
    cells: tuple[tuple[str, str], ...] = (),
) -> list[View]:
    """The clean image, and then its perturbed views. `cells` describe the ready-made ones."""
    clean = dataset.picture(image)
    if not plan.count:
        return [View(clean)]
    if ready_made:
        pictures = (dataset.picture(file) for file in ready_made[: plan.count])
        return [View(clean)] + [
            View(Picture.of(picture.pixels, clean.origin), kind or None, intensity or None)
            for picture, (kind, intensity) in zip(pictures, cells or repeat(("", "")), strict=False)
        ]
    clean = clean.capped(plan.long_side)
    made = make_views(clean, plan.count, plan.seed, plan.kinds)
    return [View(clean)] + [
        View(picture, *view_cell(clean, index, plan.seed, plan.kinds))
        for index, picture in enumerate(made, start=1)
    ]


def view_count(example: Example, asked: int) -> int:
    """How many perturbed views a question has. Ready-made ones replace generated ones."""
    return min(len(example.views), asked) if example.views else asked


def sliced(views: Sequence[View]) -> dict[str, tuple[Picture, ...]]:
    """The views of each type and of each intensity, by names such as `intensity=low`."""
    slices: dict[str, tuple[Picture, ...]] = defaultdict(tuple)
    for name in VIEW_FIELDS:
        for view in views:
            if value := getattr(view, name):
                slices[f"{name}={value}"] += (view.picture,)
    return slices
