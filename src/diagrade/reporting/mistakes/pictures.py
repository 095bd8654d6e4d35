"""The pictures on the page of mistakes: where they are found, and making their views again.

They come from a run's dataset, or else from the few that its folder keeps.
"""

import base64
import io
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, cast

from diagrade import __version__
from diagrade.data.folder import Dataset
from diagrade.errors import UserError
from diagrade.evaluation.lineage import training_of
from diagrade.evaluation.results import read_questions
from diagrade.evaluation.samples import Kept, kept_pictures
from diagrade.images.load import load_picture
from diagrade.images.perturb import KINDS, make_view, view_cell
from diagrade.images.picture import Picture
from diagrade.images.repair import repair, restored_view
from diagrade.limits import Limits
from diagrade.questions.example import Example
from diagrade.reporting.runs import Run
from diagrade.yaml_files import read_yaml

_THREADS = 4
_MOST_VIEWS = 2_400
_MOST_WITH_SPARES = 400
_PIXELS_PER_BYTE = 70  # Of a square around the picture. Only a plain diagram packs so well.


@dataclass(frozen=True)
class PictureSource:
    """The pictures of the runs on one set of questions."""

    dataset: Dataset | None
    kept: Mapping[str, Kept] = field(default_factory=dict)
    why: str = ""
    """Why there is no dataset."""

    def has(self, file: str) -> bool:
        return self.dataset is not None or file in self.kept

    def picture(self, file: str) -> Picture | None:
        with suppress(UserError):
            if self.dataset:
                return self.dataset.picture(file)
            if file in self.kept:
                return load_picture(self.kept[file].path)
        return None

    def is_exact(self, file: str) -> bool:
        """Whether these are the pixels that views were made from."""
        return self.dataset is not None or self.kept[file].exact

    def seed_for(self, run: Run) -> int | None:
        """What seeded its views, if that can be told. A benchmark's own seed comes first."""
        identity = run.manifest.identity
        if identity.get("views.seed") is not None:
            return int(identity["views.seed"])
        if self.dataset and self.dataset.manifest.views:
            return self.dataset.manifest.views.seed
        if self.dataset or not identity["robustness"]:
            return int(identity["seed"])
        return next((kept.seed for kept in self.kept.values() if kept.seed is not None), None)


def find_sources(runs: Sequence[Run]) -> dict[str, PictureSource]:
    hashes = dict.fromkeys(run.data for run in runs)
    return {data: _source([run for run in runs if run.data == data]) for data in hashes}


def notes_on(
    runs: Sequence[Run], sources: Mapping[str, PictureSource], with_views: bool
) -> list[str]:
    notes = [
        f"The dataset of {', '.join(run.name for run in runs if run.data == data)} {source.why}. "
        "Only pictures that were kept in the run folders are shown, and their questions come "
        "first. For the others, set `data` in the run's config.yaml to where the dataset is."
        for data, source in sources.items()
        if source.dataset is None
    ]
    others = {run.manifest.versions.get("diagrade", __version__) for run in runs} - {__version__}
    if with_views and others:
        notes.append(
            f"Views are made again for this page, by diagrade {__version__}. Those that diagrade "
            f"{' or '.join(sorted(others))} showed the model may have differed."
        )
    return notes


def _source(runs: Sequence[Run]) -> PictureSource:
    places = {root: (run, limits) for run in runs for root, limits in _places(run)}
    for root, (run, limits) in places.items():
        with suppress(UserError, OSError):
            if _holds(dataset := Dataset(root, limits), run):
                return PictureSource(dataset)
    found = [pair for run in runs for pair in kept_pictures(run.folder).items()]
    kept = dict(sorted(found, key=lambda pair: pair[1].exact))
    return PictureSource(None, kept, "has changed since" if places else "wasn't found")


def _places(run: Run) -> Iterator[tuple[Path, Limits]]:
    """`data` is relative to where the run was started: here, or likely a folder above the run."""
    try:
        config = read_yaml((training_of(run.folder) or run.folder) / "config.yaml")
        data, limits = Path(config["data"]).expanduser(), Limits(**config.get("limits", {}))
    except (UserError, LookupError, TypeError):
        return
    for start in (Path.cwd(), *run.folder.resolve().parents):
        with suppress(OSError):  # A folder that may not be looked into.
            if (start / data).exists():
                yield (start / data).resolve(), limits


def _holds(dataset: Dataset, run: Run) -> bool:
    """Whether its files, with the run's own rows, give the hash that the run recorded."""
    rows = cast(Sequence[Example], read_questions(run.folder))  # They are only gone through once.
    if dataset.still_has(run.data) or dataset.verify(rows) == run.data:
        return True
    # A whole training split is hashed by its file.
    on_train = run.manifest.identity["split"] == "train"
    return on_train and dataset.verify(dataset.split("train")) == run.data


Step = tuple[Literal["perturb", "restore"], int]


@dataclass(frozen=True)
class PictureSpec:
    """A dataset's file, and the steps by which a view was made from it."""

    data: str
    file: str
    steps: tuple[Step, ...] = ()
    seed: int | None = None
    long_side: int = 0
    ready_made: bool = False
    kinds: tuple[str, ...] = KINDS
    """Those of the first step. A second is AMCV's, which always takes the paper's."""

    @property
    def is_view(self) -> bool:
        return self.ready_made or bool(self.steps)


@dataclass(frozen=True)
class _Size:
    """Pictures share a number of bytes, so a page with few shows them larger."""

    total_bytes: int
    sides: tuple[int, int]
    quality: int

    def encode(self, picture: Picture, among: int) -> tuple[str, int, int]:
        share, (least, side) = self.total_bytes / among, self.sides
        side = max(least, min(side, round(math.sqrt(share * _PIXELS_PER_BYTE))))
        while True:
            image, buffer = picture.capped(side).to_pil(), io.BytesIO()
            image.save(buffer, "WEBP", quality=self.quality, method=2)
            if buffer.tell() <= share or max(image.size) <= least:
                return base64.b64encode(buffer.getvalue()).decode(), *image.size
            side = max(least, round(0.9 * max(image.size) * math.sqrt(share / buffer.tell())))


_CLEAN = _Size(2_600_000, (512, 1024), 60)
_VIEW = _Size(1_500_000, (112, 512), 45)


class Gallery:
    """The page's pictures: asked for by how they were made, and then made again, once each."""

    def __init__(self, sources: Mapping[str, PictureSource]) -> None:
        self.sources = sources
        self._numbers: dict[PictureSpec, int] = {}
        self._needed: set[PictureSpec] = set()

    @property
    def remakes_views(self) -> bool:
        return any(spec.steps for spec in self._numbers)

    def number(self, spec: PictureSpec, spare: bool = False) -> int:
        """Its place in `made`. A `spare` one is made only if the page has few views."""
        if not spare:
            self._needed.add(spec)
        return self._numbers.setdefault(spec, len(self._numbers))

    def made(self) -> dict[str, Any]:
        """`pictures`: each one's size, damage and place in `webp`, or else why it is missing."""
        clean = [spec for spec in self._numbers if not spec.is_view]
        views = [spec for spec in self._numbers if spec.is_view and spec in self._needed]
        spares = [spec for spec in self._numbers if spec not in self._needed]
        views = views[:_MOST_VIEWS] + spares[: max(0, _MOST_WITH_SPARES - len(views))]
        pictures: dict[PictureSpec, dict[str, Any]] = {
            spec: {"missing": "room"} for spec in self._numbers
        }
        webp: dict[str, int] = {}

        def finish(base: Picture, spec: PictureSpec) -> tuple[PictureSpec, str, dict[str, Any]]:
            picture, cell = _last_step(base, spec)
            size, among = (_VIEW, len(views)) if spec.is_view else (_CLEAN, len(clean))
            encoded, width, height = size.encode(picture, among)
            return spec, encoded, {"size": [width, height]} | ({"cell": cell} if cell else {})

        def started(pool: Executor) -> Iterator[Iterable[tuple[PictureSpec, str, dict[str, Any]]]]:
            for base, specs in self._bases([*clean, *views]):
                if base is None:
                    pictures.update({spec: {"missing": "dataset"} for spec in specs})
                else:
                    yield pool.map(partial(finish, base), specs)
            yield ()

        with ThreadPoolExecutor(_THREADS) as pool:
            for finished, _ in pairwise(started(pool)):  # The next one is read meanwhile.
                for spec, encoded, entry in finished:
                    pictures[spec] = entry | {"webp": webp.setdefault(encoded, len(webp))}
        return {"pictures": list(pictures.values()), "webp": list(webp)}

    def _bases(
        self, specs: list[PictureSpec]
    ) -> Iterator[tuple[Picture | None, list[PictureSpec]]]:
        """Pictures that differ only in their last step's index, with what that step starts from."""
        files: dict[tuple[str, str], dict[PictureSpec, list[PictureSpec]]] = defaultdict(dict)
        for spec in specs:
            steps = (*spec.steps[:-1], *((how, 0) for how, _ in spec.steps[-1:]))
            files[spec.data, spec.file].setdefault(replace(spec, steps=steps), []).append(spec)
        for (data, file), families in files.items():
            source = self.sources[data]
            picture = source.picture(file)
            for spec, family in families.items():
                if picture is None or not spec.steps:
                    yield picture, family
                elif spec.seed is None or not source.is_exact(file):
                    yield None, family  # Other pixels would get other damage.
                else:
                    yield _before_last_step(picture, spec, spec.seed), family


def _before_last_step(picture: Picture, spec: PictureSpec, seed: int) -> Picture:
    picture = picture.capped(spec.long_side)
    for _, index in spec.steps[:-1]:  # The benchmark's own view, which AMCV was given.
        picture = make_view(picture, index, seed, spec.kinds).capped(spec.long_side)
    return repair(picture).picture if spec.steps[-1][0] == "restore" else picture


def _last_step(base: Picture, spec: PictureSpec) -> tuple[Picture, tuple[str, str] | None]:
    if not spec.steps or spec.seed is None:
        return base, None
    how, index = spec.steps[-1]
    if how == "restore":
        return restored_view(base, index), None
    kinds = spec.kinds if len(spec.steps) == 1 else KINDS
    return make_view(base, index, spec.seed, kinds), view_cell(base, index, spec.seed, kinds)
