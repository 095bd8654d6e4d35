"""Asking the model once, after worked examples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from diagrade.errors import require
from diagrade.images.picture import Picture
from diagrade.methods.asking import answer_from, request_for
from diagrade.models.protocol import Model, Turn
from diagrade.questions.example import Example, by_image
from diagrade.questions.prompts import prompt_for, reply_for
from diagrade.questions.types import Answer, Form, Query
from diagrade.seeds import seeded

_CANDIDATES = 200  # images, which is plenty for covering the answer forms


@dataclass(frozen=True)
class FewShotSettings:
    """Few-shot prompting.

    Args:
        images: How many example images come before the asked one.
        questions_per_image: How many questions are answered on each example image.
        data: A dataset whose training split gives the examples. null is the one being evaluated.
    """

    images: int = 3
    questions_per_image: int = 2
    data: Path | None = None

    def __post_init__(self) -> None:
        require(self.images >= 1, "--few_shot.images must be 1 or more.")
        require(self.questions_per_image >= 1, "--few_shot.questions_per_image must be 1 or more.")


class FewShot:
    """Every image gets the same examples, unless it is one of them."""

    def __init__(
        self,
        pool: Sequence[Example],
        load: Callable[[Example], Picture],
        settings: FewShotSettings,
        seed: int = 0,
        graph_row: Callable[[Example], Example] | None = None,
    ) -> None:
        """`graph_row` makes the graph row of a picture whose rows name its `diagram` file."""
        groups = by_image(pool)
        chance = seeded(seed, "few-shot")
        drawn = chance.sample(groups, min(len(groups), _CANDIDATES))
        self._candidates = [chance.sample(group, len(group)) for group in drawn]
        self._picture = cache(lambda at: load(self._candidates[at][0]))
        self._settings, self._graph_row = settings, graph_row
        self._chosen = cache(self._choose)

    def answer(self, model: Model, queries: Sequence[Query]) -> list[Answer]:
        requests = [request_for(query, self._history_for(query)) for query in queries]
        replies = model.generate(requests)
        return [answer_from(query, reply) for query, reply in zip(queries, replies, strict=True)]

    @property
    def history(self) -> tuple[Turn, ...]:
        return self._chosen(None, False, None)

    @property
    def graph_history(self) -> tuple[Turn, ...]:
        """What comes before a graph row: pictures and their transcripts."""
        return self._chosen(None, True, None)

    def _history_for(self, query: Query) -> tuple[Turn, ...]:
        graphs, asked = query.form is Form.GRAPH, query.image.origin
        usual = self._chosen(None, graphs, query.prompt_template)
        is_shown = any(image.origin == asked for turn in usual for image in turn.images)
        return self._chosen(asked, graphs, query.prompt_template) if is_shown else usual

    def _choose(self, asked: str | None, graphs: bool, template: str | None) -> tuple[Turn, ...]:
        """Take, one image at a time, the questions that show the most new answer forms."""
        left, images = list(range(len(self._candidates))), 0
        covered: set[Form] = set()
        turns: list[Turn] = []
        while left and images < self._settings.images:
            best = max(left, key=lambda at: len(_forms(self._questions(at, covered)) - covered))
            left.remove(best)
            if not (examples := self._graph(best) if graphs else self._questions(best, covered)):
                continue
            picture = self._picture(best)
            if picture.origin == asked:
                continue
            for at, example in enumerate(examples):
                query = example.worded(template).query(picture)
                shown = () if at else (picture,)
                turns.append(Turn(shown, prompt_for(query), reply_for(query, example.answer)))
            covered |= _forms(examples)
            images += 1
        require(
            images > 0,
            "few_shot has no example other than the asked image. Add training rows"
            f"{' that name their `diagram` file' * graphs}, or name another dataset with "
            "--few_shot.data.",
        )
        return tuple(turns)

    def _graph(self, at: int) -> list[Example]:
        rows = self._candidates[at]
        own = [row for row in rows if row.form is Form.GRAPH]
        if own or not self._graph_row:
            return own[:1]
        return [self._graph_row(row) for row in [row for row in rows if row.diagram][:1]]

    def _questions(self, at: int, covered: set[Form]) -> list[Example]:
        seen = set(covered)
        fresh: list[Example] = []
        repeats: list[Example] = []
        for example in (row for row in self._candidates[at] if row.form is not Form.GRAPH):
            (repeats if example.form in seen else fresh).append(example)
            seen.add(example.form)
        return (fresh + repeats)[: self._settings.questions_per_image]


def _forms(examples: Sequence[Example]) -> set[Form]:
    return {example.form for example in examples}
