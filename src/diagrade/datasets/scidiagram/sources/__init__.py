"""The benchmark drawn from published datasets."""

import hashlib
import shutil
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from diagrade.datasets.manifest import Manifest, Split, ViewPlan
from diagrade.datasets.scidiagram.plan import SCIENCE_DOMAINS, split_sizes
from diagrade.datasets.scidiagram.sources import chartqa, scienceqa
from diagrade.datasets.scidiagram.sources.sample import stratified
from diagrade.datasets.scidiagram.sources.source import Candidate, Source
from diagrade.datasets.writer import Rows, write_dataset
from diagrade.errors import UserError, require
from diagrade.files import file_digest, json_line
from diagrade.images.load import check_image
from diagrade.limits import Limits
from diagrade.progress import note, track, warn
from diagrade.questions.example import Example

_READERS: dict[str, Callable[[str], Source]] = {
    "scienceqa": scienceqa.read_scienceqa,
    "chartqa": chartqa.read_chartqa,
}
_LAYOUTS = {"scienceqa": scienceqa.LAYOUT, "chartqa": chartqa.LAYOUT}


def build_from_sources(
    out: Path, questions: int, seed: int, places: Mapping[str, str | None], limits: Limits
) -> Manifest:
    """Draw the benchmark from the sources that `places` locates, by name."""
    sources = [_read(name, place) for name, place in places.items() if place is not None]
    drawn = {
        split: stratified((one for each in sources for one in each.candidates[split]), size, seed)
        for split, size in split_sizes(questions).items()
    }
    names = _check_and_name_images([one for split in drawn.values() for one in split], limits)
    rows = {split: _examples(candidates, names) for split, candidates in drawn.items()}
    skipped = sum((source.skipped for source in sources), Counter[str]())
    manifest = Manifest(
        benchmark="scidiagram",
        # The digest stands in for the paths: a source may move, but not change.
        settings={"questions": questions, "seed": seed, "digest_of_sources": _digest(rows)},
        views=ViewPlan(seed=seed),
        sources=[source.credit for source in sources],
        skipped=dict(sorted(skipped.items())),
    )

    def fill(folder: Path) -> Rows:
        files = {name: file for file, name in names.items()}
        for name, file in track(files.items(), "Copying images", len(files)):
            shutil.copyfile(file, folder / name)
        _report(rows, questions, manifest.skipped)
        return rows

    return write_dataset(out, manifest, fill)


def _read(name: str, place: str) -> Source:
    source = _READERS[name](place)
    require(
        bool(source.candidates["test"]),
        f"--{name}: {place} holds 0 test questions that have an image and are on charts, "
        f"{', '.join(SCIENCE_DOMAINS)}. Give a copy that has its test split.",
    )
    return source


def _check_and_name_images(candidates: Sequence[Candidate], limits: Limits) -> dict[Path, str]:
    """Each image's path in the dataset. It is named by its content, so equal files become one."""
    names: dict[Path, str] = {}
    for candidate in track(candidates, "Checking questions", len(candidates)):
        example, image = candidate.example, candidate.image
        length = len(example.question) + len(example.context) + sum(map(len, example.choices))
        limits.check("question_chars", length, f"{candidate.place}: the question")
        if image in names:
            continue
        require(
            image.is_file(),
            f"{candidate.place}: its image {image} is missing. "
            f"Restore it, and give {_LAYOUTS[str(example.source)]}.",
        )
        try:
            check_image(image, limits)
        except UserError as error:
            raise UserError(f"{candidate.place}: {error}") from error
        names[image] = f"images/{file_digest(image)[:24]}{image.suffix.lower()}"
    return names


def _examples(candidates: Sequence[Candidate], names: Mapping[Path, str]) -> list[Example]:
    return [one.example.model_copy(update={"image": names[one.image]}) for one in candidates]


def _digest(rows: Rows) -> str:
    """Covers the images too, since rows name them by their content."""
    content = {split: [example.row() for example in examples] for split, examples in rows.items()}
    return hashlib.sha256(json_line(content).encode()).hexdigest()[:16]


def _report(rows: Rows, questions: int, skipped: Mapping[str, int]) -> None:
    for reason, count in skipped.items():
        note(f"Source rows skipped ({reason}): {count:,}")
    if len(rows["test"]) < questions:
        warn(
            f"the sources hold only {len(rows['test']):,} usable test questions, not the "
            f"{questions:,} asked for. All of them are in the dataset."
        )
    others: tuple[Split, ...] = ("train", "val")
    tested = {example.image for example in rows["test"]}
    for split in others:
        if not rows[split]:
            note(f"The sources have no {split} questions, so that split is empty.")
        if shared := tested & {example.image for example in rows[split]}:
            warn(f"the sources' {split} split repeats {len(shared):,} of the test images.")
