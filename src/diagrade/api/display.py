"""Datasets and results to look at: HTML in a notebook, and Markdown anywhere else."""

import base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from diagrade.api.options import AnyPath
from diagrade.data.folder import Dataset
from diagrade.data.manifest import SPLITS, Split, ViewPlan
from diagrade.data.sampling import rows_where, stratified_sample
from diagrade.data.stored import numbers_by_image
from diagrade.errors import require, suggest
from diagrade.evaluation.loop import views_of
from diagrade.images.load import png_bytes
from diagrade.images.picture import Picture
from diagrade.questions.example import Example
from diagrade.reporting.formats import tables_html, templates
from diagrade.reporting.inspection import statistics, survey
from diagrade.reporting.plots import saved
from diagrade.reporting.tables import Table
from diagrade.reporting.text import markdown
from diagrade.seeds import seeded

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

Drawings = Mapping[str, tuple[str, Callable[[], "Figure"]]]
"""By each plot's name, its title and what draws it."""


@dataclass(frozen=True)
class Captioned:
    picture: Picture
    caption: str
    questions: Sequence[tuple[Example, str]] = ()
    """Each with its answer."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Display:
    tables: Sequence[Table] = ()
    warnings: Sequence[str] = ()
    pictures: Sequence[Captioned] = ()
    drawings: Drawings = field(default_factory=dict)

    def __repr__(self) -> str:
        blocks = [f"warning: {warning}" for warning in self.warnings]
        if tables := [table for table in self.tables if not table.detail]:
            blocks.append(markdown(tables).rstrip())
        for shown in self.pictures:
            lines = (f"  {row.question} {answer}" for row, answer in shown.questions)
            blocks.append("\n".join([shown.caption, *lines]))
        return "\n\n".join(blocks)

    def _repr_html_(self) -> str:
        page = templates("diagrade.api").get_template("display.html")
        return page.render(
            warnings=self.warnings,
            tables=tables_html(self.tables),
            pictures=[(_inline(png_bytes(shown.picture)), shown) for shown in self.pictures],
            plots=[(_inline(saved(draw, "png")), title) for title, draw in self.drawings.values()],
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Report(Display):
    figures: "DataFrame"

    @cached_property
    def plots(self) -> dict[str, "Figure"]:
        return {name: draw() for name, (_, draw) in self.drawings.items()}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Replay(Report):
    pending: list[dict[str, Any]]
    """The settings that need the model, each as `evaluate` takes it under `amcv`."""


def _inline(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


Where = Mapping[str, str | int] | None

_CAPTION = ("image", "variant", "category", "language", "layout", "topic", "domain", "subtopic")
_LONG_SIDE = 1024


def show_statistics(data: AnyPath) -> Display:
    """The tables on the page that `diagrade inspect` writes."""
    dataset = Dataset(Path(data))
    return Display(tables=statistics(survey(dataset), dataset))


def show_samples(
    data: AnyPath,
    *,
    images: int = 3,
    questions: int = 5,
    split: Split = "test",
    where: Where = None,
    seed: int = 0,
) -> Display:
    """Some pictures, each with some of its questions and their answers."""
    require(min(images, questions) >= 1, "images and questions must each be 1 or more.")
    dataset, pictures = Dataset(Path(data)), []
    for rows in _drawn(dataset, images, split, where, seed):
        caption = " · ".join(str(part) for part in map(rows[0].row().get, _CAPTION) if part)
        asked = [(row, row.spelt_gold()) for row in stratified_sample(rows, questions, seed)]
        pictures.append(
            Captioned(dataset.picture(rows[0].image).capped(_LONG_SIDE), caption, asked)
        )
    return Display(pictures=pictures)


def show_views(
    data: AnyPath, *, split: Split = "test", where: Where = None, seed: int = 0
) -> Display:
    """One picture, and the perturbed views that an evaluation asks its questions on."""
    dataset, pictures = Dataset(Path(data)), []
    ((row, *_),) = _drawn(dataset, 1, split, where, seed)
    plan = dataset.manifest.views or ViewPlan(count=len(row.views) or ViewPlan().count)
    for index, view in enumerate(views_of(dataset, plan, row.image, row.views, row.view_cells)):
        damage = filter(None, (view.perturbation, view.intensity))
        caption = " · ".join([f"view {index}", *damage]) if index else row.image
        pictures.append(Captioned(view.picture.capped(_LONG_SIDE), caption))
    return Display(pictures=pictures)


def _drawn(
    dataset: Dataset, images: int, split: Split, where: Where, seed: int
) -> list[list[Example]]:
    require(split in SPLITS, f"Unknown split '{split}'. {suggest(str(split), SPLITS)}")
    rows = rows_where(dataset.need(split, "showing them"), where or {})
    groups = numbers_by_image(rows)
    drawn = seeded("show", seed).sample(groups, min(images, len(groups)))
    return [[rows[number] for number in numbers] for numbers in drawn]
