"""Packing token sequences into one, in which every shared prefix stands once.

A pack is a prefix tree laid out flat. Each token keeps the position that it has in its own
sequence, and a mask lets it see only its ancestors. So the model computes exactly what it would
for each sequence alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch import Tensor

from diagrade.models.local.attention import sparse

Token = int | tuple[str, int]
"""A text token's id; or a picture's key, and the row of its features that stands at this place."""
NO_TOKEN = -1
"""The parent of a sequence's first token."""


@dataclass(frozen=True)
class Pack:
    """Some sequences as one, with each shared prefix in it once."""

    members: tuple[int, ...]
    """Which of the given sequences are in this pack."""
    tokens: tuple[Token, ...]
    paths: tuple[tuple[int, ...], ...]
    """For each member, the places of its tokens in the pack."""

    def layout(
        self, device: torch.device, steps: Tensor | None = None, two_way_images: bool = False
    ) -> "Layout":
        """`steps` says how far each token moves the position on. By default, each does by one."""
        steps = torch.ones(len(self.tokens), dtype=torch.long) if steps is None else steps
        sees = torch.zeros(len(self.paths), len(self.tokens), dtype=torch.bool)
        owners, positions = torch.zeros(2, len(self.tokens), dtype=torch.long)
        parents, lasts = torch.full_like(owners, NO_TOKEN), [path[-1] for path in self.paths]
        for member, path in enumerate(self.paths):
            places = torch.from_numpy(np.array(path))  # Several times faster than torch.tensor.
            sees[member, places] = True
            owners[places] = member
            positions[places] = steps[places].cumsum(0) - steps[places]
            parents[places[1:]] = places[:-1]
        return Layout(
            sees.to(device),
            owners.to(device),
            positions.to(device),
            (positions + steps)[lasts].to(device),
            parents.tolist(),
            lasts,
            self._image_ends() if two_way_images else None,
        )

    def _image_ends(self) -> list[int]:
        """An image's tokens stand together, since sequences that share the first share them all."""
        ends: list[int] = []
        for is_image, run in groupby(isinstance(token, tuple) for token in self.tokens):
            places = range(len(ends), len(ends) + len(list(run)))
            ends += [places[-1]] * len(places) if is_image else places
        return ends


@dataclass(frozen=True)
class Layout:
    """A pack's positions, and what its attention mask is made from."""

    sees: Tensor
    """Member by place: whether that token is in the member's sequence."""
    owners: Tensor
    """For each place, a member whose sequence passes through it."""
    positions: Tensor
    """One for each place; with 3D positions, three rows of them."""
    ends: Tensor
    """The position of each member's next token."""
    parents: list[int]
    """For each place, that of the token before it in its sequence."""
    lasts: list[int]
    """The place of each member's last token."""
    reach: list[int] | None
    """If an image's tokens all see each other: for each place, the last one that it sees."""

    def visible(self, start: int, stop: int) -> Tensor:
        """Which of the first `stop` tokens each token from `start` to `stop` may attend to."""
        own = self.sees[self.owners[start:stop], :stop]
        if self.reach is None:
            return own.tril(start)
        reach = torch.tensor(self.reach[start:stop], device=own.device)
        return own & (torch.arange(stop, device=own.device) <= reach[:, None])

    def step(self, embedded: Tensor, start: int, stop: int, cache: Any) -> "Step":
        """The tokens from `start` to `stop`, and any later ones that they see."""
        stop = min(stop, len(embedded))
        stop = stop if self.reach is None else self.reach[stop - 1] + 1
        return Step(
            embedded[start:stop],
            self.positions[..., start:stop],
            self.visible(start, stop),
            cache,
            start,
            self.parents[start:stop],
            self.parents[stop:] + self.lasts,
        )


@dataclass(frozen=True)
class Step:
    """What the language model gets in one call: some of a pack, or its members' next tokens.

    Tokens are numbered by their places in the pack, and then in the order in which they are fed.
    """

    embedded: Tensor
    positions: Tensor
    visible: Tensor
    """Token by key: which of the cache's tokens, and then of this step's, each may attend to."""
    cache: Any
    """What this step extends, or None."""
    first: int
    """The number of its first token."""
    parents: Sequence[int]
    """For each token, the number of the one before it in its sequence."""
    continued: Sequence[int]
    """The tokens that a later step may go on from."""

    def mask(self, allowed: Tensor | None = None) -> Tensor:
        """The attention mask for what is visible, and also `allowed` if that is given."""
        visible = self.visible if allowed is None else self.visible & allowed
        # Additive, because eager attention would add a boolean mask as ones and zeros.
        mask = self.embedded.new_zeros(visible.shape).masked_fill_(~visible, float("-inf"))
        return sparse(mask[None, None])


def pack(
    sequences: Sequence[Sequence[Token]], budget: int, extra: Sequence[int] = ()
) -> Iterator[Pack]:
    """Packs in which at most `budget` tokens join the first sequence.

    Sequences about the same pictures stay together where they fit, and none is ever cut. A
    negative budget keeps even equal sequences apart. `extra` charges each sequence more tokens.
    """
    tree = _Tree(sequences, budget, extra or [0] * len(sequences))
    for members in by_pictures(sequences):
        if tree.paths and tree.add(members):
            continue
        yield from tree.flush()
        for member in members:
            if not tree.add([member]):
                yield from tree.flush()
                tree.add([member])
    yield from tree.flush()


def by_pictures(sequences: Sequence[Sequence[Token]]) -> list[list[int]]:
    """The numbers of the sequences, grouped by the pictures in them."""
    pictures = [_pictures(sequence) for sequence in sequences]
    order = sorted(range(len(sequences)), key=pictures.__getitem__)
    return [list(group) for _, group in groupby(order, pictures.__getitem__)]


class _Tree:
    """The prefix tree of the pack that is being filled."""

    def __init__(
        self, sequences: Sequence[Sequence[Token]], budget: int, extra: Sequence[int]
    ) -> None:
        self._sequences, self._budget, self._extra = sequences, budget, extra
        self._places: dict[tuple[int, Token], int] = {}
        self.paths: dict[int, tuple[int, ...]] = {}

    def add(self, members: list[int]) -> bool:
        """Add all of these sequences; or none of them, if they don't fit."""
        size = len(self._places)
        paths = self.paths | {member: self._grow(self._sequences[member]) for member in members}
        joined = len(self._places) - len(next(iter(paths.values())))
        joined += sum(self._extra[member] for member in paths)
        if len(paths) == 1 or joined <= self._budget:
            self.paths = paths
            return True
        while len(self._places) > size:
            self._places.popitem()
        return False

    def flush(self) -> Iterator[Pack]:
        if self.paths:
            tokens = tuple(token for _, token in self._places)
            yield Pack(tuple(self.paths), tokens, tuple(self.paths.values()))
        self._places, self.paths = {}, {}

    def _grow(self, sequence: Sequence[Token]) -> tuple[int, ...]:
        path = [-1]
        for token in sequence:
            path.append(self._places.setdefault((path[-1], token), len(self._places)))
        return tuple(path[1:])


def _pictures(sequence: Sequence[Token]) -> tuple[str, ...]:
    return tuple(token[0] for token in sequence if isinstance(token, tuple) and token[1] == 0)
