"""Which questions each optimiser step trains on, and how devices share them.

A step's questions depend on the seed and the step's number alone. So the recipe is the same with
or without packing, on any number of devices, and across a restart.
"""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from diagrade.data.training_rows import TrainingRows
from diagrade.questions.example import Example, by_image
from diagrade.seeds import seeded

if TYPE_CHECKING:
    from lightning import Trainer

T = TypeVar("T")

MIXED = "\0"
"""Begins the image's name in a mixed-in row, since both datasets may have a file of one name."""


class Steps:
    def __init__(
        self,
        examples: TrainingRows,
        size: int,
        seed: int,
        mixed: TrainingRows | None = None,
        mixed_share: float | None = None,
    ) -> None:
        """An epoch has all `examples`, and all of `mixed` or as many as make up their share."""
        self._examples, self._mixed = examples, mixed or TrainingRows(())
        self._size, self._seed = size, seed
        images, mixed_images = examples.by_image(), self._mixed.by_image()
        count, self._mixed_total = sum(map(len, images)), sum(map(len, mixed_images))
        self._mixed_count = self._mixed_total
        if mixed_images and mixed_share is not None:
            self._mixed_count = max(1, round(count * mixed_share / (1 - mixed_share)))
        count += self._mixed_count
        drawn = len(mixed_images) * self._mixed_count / max(self._mixed_total, 1)
        self._per_image = count / (len(images) + drawn)
        self.per_epoch = math.ceil(count / size)
        self._epoch, self._order = -1, list[int]()

    def __getitem__(self, step: int) -> list[Example]:
        """Images are shuffled, and an image's questions stay together for packing."""
        epoch, at = divmod(step, self.per_epoch)
        if epoch != self._epoch:
            chance = seeded(self._seed, "epoch", epoch)
            images = self._examples.by_image(self._seed, epoch) + self._drawn(epoch)
            images = chance.sample(images, len(images))
            self._order = [row for rows in images for row in chance.sample(rows, len(rows))]
            self._epoch = epoch
        return [self._row(row) for row in self._order[at * self._size : (at + 1) * self._size]]

    def _drawn(self, epoch: int) -> list[Sequence[int]]:
        """The epoch's mixed-in rows, by image, as ~number. None comes again before all have."""
        images: list[Sequence[int]] = []
        start, stop = epoch * self._mixed_count, (epoch + 1) * self._mixed_count
        turn, at = start // max(self._mixed_total, 1), start - start % max(self._mixed_total, 1)
        while at < stop:
            mixed = self._mixed.by_image(self._seed, turn)
            for rows in seeded(self._seed, "mixed", turn).sample(mixed, len(mixed)):
                if kept := rows[max(start - at, 0) : max(stop - at, 0)]:
                    images.append([~row for row in kept])
                at += len(rows)
            turn += 1
        return images

    def _row(self, number: int) -> Example:
        if number >= 0:
            return self._examples[number]
        row = self._mixed[~number]
        return row.model_copy(update={"image": MIXED + row.image})

    def pieces(self, packed: bool) -> int:
        """About how many forward passes a step takes: one for each image, or for each question."""
        return (
            min(self._size, math.ceil(self._size / self._per_image) + 1) if packed else self._size
        )


def share(step: Sequence[Example], ranks: int, parts: int, packed: bool) -> list[list[Example]]:
    """Deal a step into `parts` micro-batches, of which some may be empty."""
    pieces = by_image(step) if packed else [[example] for example in step]
    # An image is cut only to give an idle rank some work.
    while len(pieces) < min(ranks, len(step)):
        pieces.sort(key=len)
        largest = pieces.pop()
        pieces += [largest[: len(largest) // 2], largest[len(largest) // 2 :]]
    return [[row for piece in pieces[at::parts] for row in piece] for at in range(parts)]


def own_share(batches: Sequence[Sequence[T]], trainer: "Trainer | None") -> list[Sequence[T]]:
    """This rank's batches. Empty ones even the ranks out, so that no question is counted twice."""
    rank, ranks = (trainer.global_rank, trainer.world_size) if trainer else (0, 1)
    own = list(batches[rank::ranks])
    return own + [[]] * (math.ceil(len(batches) / ranks) - len(own))
