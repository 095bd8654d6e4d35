"""A few of a run's predictions with their pictures, kept so that it can be shown by itself."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PIL import Image
from pydantic import BaseModel

from diagrade.data.folder import Dataset
from diagrade.data.sampling import stratified_sample
from diagrade.evaluation.folder import read_checked
from diagrade.evaluation.judge import judge
from diagrade.evaluation.predictions import Prediction, read_predictions
from diagrade.evaluation.results import read_questions
from diagrade.files import atomic, is_file, write_json
from diagrade.images.load import png_bytes
from diagrade.images.picture import Picture
from diagrade.questions.example import Example, by_image

_QUESTIONS = 24
_LONG_SIDE = 768
_THREADS = 2
_MISTAKES = Path("samples", "mistakes")


@dataclass(frozen=True)
class Sample:
    example: Example
    image: Path
    predictions: tuple[tuple[Prediction, bool], ...]
    """Each method's prediction on the clean image, and whether it is right."""


@dataclass(frozen=True)
class Kept:
    """A run's copy of one of its dataset's pictures."""

    path: Path
    exact: bool
    """Whether it has the pixels that views were made from, so that they can be made again."""
    seed: int | None = None
    """What seeded those views."""


class _MistakesIndex(BaseModel):
    seed: int | None
    images: dict[str, str]


def write_samples(folder: Path, dataset: Dataset, examples: Sequence[Example]) -> None:
    groups = by_image(stratified_sample(examples, _QUESTIONS, seed=0))
    _store(
        (folder / "samples" / f"{number}.png", dataset.picture(group[0].image).capped(_LONG_SIDE))
        for number, group in enumerate(groups)
    )
    index = {row.id: f"{number}.png" for number, group in enumerate(groups) for row in group}
    write_json(folder / "samples" / "index.json", index)


def read_samples(folder: Path) -> list[Sample]:
    path = folder / "samples" / "index.json"
    if not path.exists():
        return []
    index = read_checked(path, dict[str, str])
    rows = [row for row in read_predictions(folder) if row.id in index and row.view == 0]
    return [
        Sample(
            example,
            path.parent / index[example.id],
            tuple((row, judge(example, row.answer).right) for row in rows if row.id == example.id),
        )
        for example in read_questions(folder, index)
    ]


def keep_mistakes(
    folder: Path, dataset: Dataset, images: Iterable[str], long_side: int, seed: int | None
) -> None:
    """Store these pictures at the size that views are made from, in place of any earlier ones."""
    # Named by content, so that an index never points at another picture, even after a crash.
    files = {}

    def named(image: str) -> tuple[Path, Picture]:
        picture = dataset.picture(image).capped(long_side)
        files[image] = f"{picture.digest}.png"
        return folder / _MISTAKES / files[image], picture

    _store(map(named, dict.fromkeys(images)))
    write_json(folder / _MISTAKES / "index.json", {"seed": seed, "images": files})
    for path in (folder / _MISTAKES).glob("*.png"):
        if path.name not in files.values():
            path.unlink()


def _store(pictures: Iterable[tuple[Path, Picture]]) -> None:
    """Each is compressed while the next is read."""

    def write(path: Path, picture: Picture) -> None:
        with atomic(path) as draft:
            draft.write_bytes(png_bytes(picture))

    with ThreadPoolExecutor(_THREADS) as pool:
        for written in [pool.submit(write, *pair) for pair in pictures]:
            written.result()


def kept_pictures(folder: Path) -> dict[str, Kept]:
    """All that a run has of its dataset's pictures, by their names there."""
    kept = {}
    if (path := folder / "samples" / "index.json").exists():
        index = read_checked(path, dict[str, str])
        for example in read_questions(folder, index):
            file = path.parent / index[example.id]
            with suppress(OSError, ValueError), Image.open(file) as image:
                kept[example.image] = Kept(file, exact=max(image.size) < _LONG_SIDE)
    if (path := folder / _MISTAKES / "index.json").exists():
        index = read_checked(path, _MistakesIndex)
        for name, file in index["images"].items():
            if is_file(path.parent / file):
                kept[name] = Kept(path.parent / file, exact=True, seed=index["seed"])
    return kept
