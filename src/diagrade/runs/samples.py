"""A few of a run's predictions with their pictures, kept so that it can be shown by itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from diagrade.datasets.folder import Dataset
from diagrade.datasets.sampling import stratified_sample
from diagrade.files import atomic, read_json, write_json
from diagrade.images.load import png_bytes
from diagrade.questions.example import Example, by_image
from diagrade.runs.predictions import read_predictions
from diagrade.runs.results import read_questions
from diagrade.scoring.judge import judge
from diagrade.scoring.prediction import Prediction

_QUESTIONS = 24
_LONG_SIDE = 768


@dataclass(frozen=True)
class Sample:
    example: Example
    image: Path
    predictions: tuple[tuple[Prediction, bool], ...]
    """Each method's prediction on the clean image, and whether it is right."""


def write_samples(folder: Path, dataset: Dataset, examples: Sequence[Example]) -> None:
    index: dict[str, str] = {}
    for number, group in enumerate(by_image(stratified_sample(examples, _QUESTIONS, seed=0))):
        with atomic(folder / "samples" / f"{number}.png") as draft:
            draft.write_bytes(png_bytes(dataset.picture(group[0].image).capped(_LONG_SIDE)))
        index |= {example.id: f"{number}.png" for example in group}
    write_json(folder / "samples" / "index.json", index)


def read_samples(folder: Path) -> list[Sample]:
    path = folder / "samples" / "index.json"
    if not path.exists():
        return []
    index = read_json(path)
    rows = [row for row in read_predictions(folder) if row.id in index and row.view == 0]
    return [
        Sample(
            example,
            path.parent / index[example.id],
            tuple((row, judge(example, row.answer).right) for row in rows if row.id == example.id),
        )
        for example in read_questions(folder)
        if example.id in index
    ]
