"""Which questions each optimiser step trains on, and how devices share them.

A step's questions depend on the seed and the step's number alone. So the recipe is the same with
or without packing, on any number of devices, and across a restart.
"""

import math
from collections.abc import Sequence

from diagrade.datasets.stored import numbers_by_image
from diagrade.questions.example import Example, by_image
from diagrade.seeds import seeded


class Steps:
    def __init__(self, examples: Sequence[Example], size: int, seed: int) -> None:
        self._examples, self._images = examples, numbers_by_image(examples)
        self._size, self._seed = size, seed
        self._per_image = len(examples) / len(self._images)
        self.per_epoch = math.ceil(len(examples) / size)
        self._epoch, self._order = -1, list[int]()

    def __getitem__(self, step: int) -> list[Example]:
        """Images are shuffled, and an image's questions stay together for packing."""
        epoch, at = divmod(step, self.per_epoch)
        if epoch != self._epoch:
            chance = seeded(self._seed, "epoch", epoch)
            images = chance.sample(self._images, len(self._images))
            self._order = [row for rows in images for row in chance.sample(rows, len(rows))]
            self._epoch = epoch
        return [self._examples[row] for row in self._order[at * self._size : (at + 1) * self._size]]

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
