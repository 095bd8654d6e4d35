"""The rows that are trained or validated on: those chosen, and a graph row for each picture."""

from array import array
from collections.abc import Collection, Sequence
from heapq import nlargest

from diagrade.data.folder import Dataset
from diagrade.data.graph_rows import graph_row
from diagrade.data.stored import longest, numbers_by_image
from diagrade.files import is_file
from diagrade.questions.example import Example
from diagrade.questions.types import Form
from diagrade.seeds import seeded


class TrainingRows:
    """Rows by picture. A graph row is made when it is asked for, since that reads a file.

    Args:
        rows: The dataset's own.
        dataset: Where their files are.
        learns_from: "questions", "graphs" or both.
        per_picture: How many of a picture's questions one epoch has. None is all.
    """

    def __init__(
        self,
        rows: Sequence[Example],
        dataset: Dataset | None = None,
        learns_from: Collection[str] = ("questions",),
        per_picture: int | None = None,
    ) -> None:
        self._rows, self._dataset, self._per_picture = rows, dataset, per_picture
        self._questions: list[Sequence[int]] = numbers_by_image(rows)
        self._graphs: list[list[int]] = [[] for _ in self._questions]
        if "graphs" not in learns_from:
            return
        own, drawn = set[int](), set[int]()
        for number, row in enumerate(rows):
            if row.form is Form.GRAPH or row.diagram:
                (own if row.form is Form.GRAPH else drawn).add(number)
        # Number `len(rows) + n` is the graph row of row n's picture.
        self._graphs = [
            [n for n in numbers if n in own] or [len(rows) + n for n in numbers if n in drawn][:1]
            for numbers in self._questions
        ]
        asked = "questions" in learns_from
        self._questions = [
            array("l", (n for n in numbers if asked and n not in own))
            for numbers in self._questions
        ]

    @property
    def has_graphs(self) -> bool:
        return any(self._graphs)

    @property
    def has_questions(self) -> bool:
        return any(self._questions)

    def by_image(self, seed: int = 0, epoch: int = 0) -> list[Sequence[int]]:
        """The numbers of each picture's rows in an epoch. Questions take turns, if not all fit."""
        images = []
        for at, (numbers, graph) in enumerate(zip(self._questions, self._graphs, strict=True)):
            if (size := self._per_picture) and size < len(numbers):
                turns = seeded(seed, "questions", at).sample(numbers, len(numbers))
                numbers = [turns[(epoch * size + n) % len(turns)] for n in range(size)]
            images.append([*numbers, *graph] if graph else numbers)
        return [numbers for numbers in images if numbers]

    def longest(self, count: int) -> list[Example]:
        """The questions with the most text, and the graph rows of the largest diagram files."""
        questions = longest(self._rows, count) if self.has_questions else []
        graphs = nlargest(count, (n for numbers in self._graphs for n in numbers), key=self._size)
        return questions + [self[number] for number in graphs]

    def one_for_each_diagram(self) -> list[Example]:
        """Every graph row, a question on each `diagram` file, and one that names no file."""
        questions = (self[number] for numbers in self._questions for number in numbers)
        by_file = {row.diagram: row for row in questions if row.form is not Form.GRAPH}
        return [*by_file.values(), *(self[n] for numbers in self._graphs for n in numbers)]

    def _size(self, number: int) -> int:
        row = self._rows[number % len(self._rows)]
        assert self._dataset
        file = self._dataset.root / (row.diagram or "")
        return file.stat().st_size if is_file(file) else len("".join(row.answer))

    def __getitem__(self, number: int) -> Example:
        if number < len(self._rows):
            return self._rows[number]
        assert self._dataset
        return graph_row(self._rows[number - len(self._rows)], self._dataset)
