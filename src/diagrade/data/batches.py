"""A micro-batch, and loading one: its pictures, and its targets as tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from diagrade.data.batching import MIXED
from diagrade.data.folder import Dataset
from diagrade.data.manifest import ViewPlan
from diagrade.errors import require
from diagrade.images.perturb import INTENSITIES, KINDS, make_view
from diagrade.images.picture import Picture
from diagrade.models.local.loss import Sample
from diagrade.questions.example import Example, by_image
from diagrade.questions.types import Form
from diagrade.seeds import derive_seed, seeded

Key = tuple[Sequence[Example], Sequence[Example], int | None]
"""A micro-batch's rows, those of its whole step, and its epoch if it is trained on."""


class Encoder(Protocol):
    """Turns rows into tokens. A LightningModule offers its own as its `encoder`."""

    @property
    def packs(self) -> bool:
        """Whether the questions on one picture share a forward pass."""

    @property
    def learns_from(self) -> frozenset[str]:
        """Which rows it needs: "questions", "graphs" or both."""

    def encode(
        self,
        rows: Sequence[tuple[Example, Dataset, Picture]],
        step: Sequence[tuple[Example, Dataset]],
        training: bool,
    ) -> tuple[list[Sample], int]:
        """The samples of some of a step's rows, and the count of the step's target tokens."""


class Batch:
    """A micro-batch. It isn't a dataclass, which Lightning would take apart to move its tensors."""

    def __init__(self) -> None:
        self.rows: list[Example] = []
        self.pictures: list[Picture] = []
        """Each row's picture."""
        self.samples: list[Sample] = []
        """The tokenised prompts and targets, if the LightningModule has an `encoder`."""
        self.step: Sequence[Example] = ()
        """The rows of the whole optimiser step, over all ranks."""
        self.step_tokens = 0
        """How many target tokens those have."""
        self.is_trained_on = False
        self.to_encode: list[Dataset] = []
        """Each row's dataset, if the loader was made outside a Trainer and so had no encoder."""

    def encode(self, encoder: Encoder) -> None:
        """Do what such a loader couldn't. Its batches are whole steps."""
        if not self.to_encode:
            return
        require(
            "graphs" not in encoder.learns_from or any(r.form is Form.GRAPH for r in self.rows),
            "This loader was made outside the Trainer, so it has no graph rows for this "
            "objective. Give `fit` the DataModule itself.",
        )
        rows = [*zip(self.rows, self.to_encode, self.pictures, strict=True)]
        step = [(row, dataset) for row, dataset, _ in rows]
        self.samples, self.step_tokens = encoder.encode(rows, step, self.is_trained_on)
        self.to_encode = []


@dataclass(frozen=True)
class Batches:
    """Loads and tokenises the micro-batch that a sampler names, perhaps in a worker process."""

    dataset: Dataset
    mixed: Dataset | None = None
    encoder: Encoder | None = None
    perturb: float = 0.0
    seed: int = 0
    alone: bool = False
    """Whether the loader was made outside a Trainer."""

    def __getitem__(self, key: Key) -> Batch:
        rows, step, epoch = key
        batch, shown = Batch(), []
        for group in by_image(rows):
            picture = self._picture(*self._origin(group[0]), epoch)
            shown += [(*self._origin(row), picture) for row in group]
        batch.rows, batch.pictures = [each[0] for each in shown], [each[2] for each in shown]
        batch.to_encode = [each[1] for each in shown] if self.alone else []
        batch.step, batch.is_trained_on = step, epoch is not None
        if self.encoder:
            whole = [*map(self._origin, step)]
            batch.samples, batch.step_tokens = self.encoder.encode(shown, whole, epoch is not None)
        return batch

    def _origin(self, row: Example) -> tuple[Example, Dataset]:
        if self.mixed and row.image.startswith(MIXED):
            return row.model_copy(update={"image": row.image.removeprefix(MIXED)}), self.mixed
        return row, self.dataset

    def _picture(self, row: Example, dataset: Dataset, epoch: int | None) -> Picture:
        """Only a picture that is trained on, and so has an epoch, may be perturbed."""
        picture = dataset.picture(row.image)
        chance = seeded(self.seed, "perturb", epoch, picture.digest)
        if epoch is None or chance.random() >= self.perturb:
            return picture
        capped = picture.capped((dataset.manifest.views or ViewPlan()).long_side)
        cell = chance.randint(1, len(KINDS) * len(INTENSITIES))
        return make_view(capped, cell, derive_seed(self.seed, "training views", epoch))
