"""Answering questions that have no gold answer, outside any run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from diagrade.datasets.records import read_records
from diagrade.datasets.rows import to_question
from diagrade.errors import UserError, require
from diagrade.images.load import check_image, load_picture
from diagrade.limits import Limits
from diagrade.methods.protocol import Method, answers_of
from diagrade.models.protocol import Model
from diagrade.questions.example import Question
from diagrade.questions.types import Answer


@dataclass(frozen=True)
class Questions:
    folder: Path
    """What the images' paths are relative to."""
    rows: Sequence[Question]


def read_questions(path: Path, limits: Limits) -> Questions:
    """Every row and its image is checked before the first is asked."""
    rows, checked = [], set()
    for place, record in read_records(path, ("image", "question")):
        rows.append(row := to_question(record, place, limits))
        try:
            if row.image not in checked:
                check_image(path.parent / row.image, limits)
        except UserError as error:
            raise UserError(f"{place}: {error}") from error
        checked.add(row.image)
    require(bool(rows), f"{path} has no rows. Each needs an image and a question.")
    return Questions(path.parent, rows)


def answer_all(
    questions: Questions, method: Method, model: Model, limits: Limits
) -> Iterator[Answer]:
    """The answers in order. Neighbouring questions on one image are asked together."""
    for image, rows in groupby(questions.rows, key=lambda row: row.image):
        picture = load_picture(questions.folder / image, limits)
        yield from answers_of(method, model, [row.query(picture) for row in rows])
