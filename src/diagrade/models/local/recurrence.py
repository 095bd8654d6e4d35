"""Running a recurrent layer over a pack, whose mask it would ignore.

Such a layer carries a state from each token to the next. So a pack is cut into runs of tokens
without a fork, and each run starts from its own copy of the state at the token before it.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from itertools import groupby

import torch
from torch import Tensor

from diagrade.models.local.packing import NO_TOKEN, Step

State = tuple[Tensor, ...]
Advance = Callable[[Tensor, Tensor, State], tuple[Tensor, State]]
"""From a batch of runs padded on the right, their lengths and their first states, to their outputs
and last states. Padding must leave a state as it is."""

_SHORT = 64  # tokens. The kernels work in chunks of this size, so padding up to it is free.


class Recurrence:
    """A step's runs in batches, each of which needs only the states of earlier ones."""

    def __init__(self, step: Step) -> None:
        self._memory = None if step.cache is None else step.cache.states
        self._continued = set(() if step.cache is None else step.continued)
        children = Counter(step.parents)
        ending: dict[int, tuple[int, int, list[int]]] = {}  # Each run, by its last token.
        for row, parent in enumerate(step.parents):
            if parent in ending and children[parent] == 1 and parent not in self._continued:
                depth, start, rows = ending.pop(parent)
            else:
                depth, start, rows = ending[parent][0] + 1 if parent in ending else 0, parent, []
            rows.append(row)
            ending[step.first + row] = depth, start, rows

        def batch_of(last: int) -> tuple[int, int]:
            """Runs of one depth go together, unless that would more than double one's length."""
            depth, _, rows = ending[last]
            return depth, ((len(rows) - 1) // _SHORT).bit_length()

        device, padded, real = step.embedded.device, list[int](), list[int]()
        self._batches, self._sizes = [], []
        for _, group in groupby(sorted(ending, key=batch_of), batch_of):
            lasts = list(group)
            _, starts, runs = zip(*(ending[last] for last in lasts), strict=True)
            width = max(map(len, runs))
            for rows in runs:
                real += range(len(padded), len(padded) + len(rows))
                padded += rows + rows[-1:] * (width - len(rows))
            self._batches.append((starts, lasts, torch.tensor([*map(len, runs)], device=device)))
            self._sizes.append(len(runs) * width)
        self._padded = torch.tensor(padded, device=device)
        self._unpadded = torch.tensor(sorted(real, key=padded.__getitem__), device=device)

    def scan(self, layer: Hashable, inputs: Tensor, empty: State, advance: Advance) -> Tensor:
        """The output for each row of `inputs`. `empty` is the state before any token."""
        states: dict[int, State] = {NO_TOKEN: empty, **(self._memory or {}).get(layer, {})}
        outputs = []
        for (starts, lasts, lengths), rows in zip(
            self._batches, inputs[self._padded].split(self._sizes), strict=True
        ):
            before = tuple(map(torch.stack, zip(*(states[at] for at in starts), strict=True)))
            output, after = advance(rows.unflatten(0, (len(starts), -1)), lengths, before)
            states.update(zip(lasts, zip(*after, strict=True), strict=True))
            outputs.append(output.flatten(0, 1))
        if self._memory is not None:  # A rejected draft's state is dropped by the next step.
            self._memory[layer] = {at: states[at] for at in self._continued & states.keys()}
        return torch.cat(outputs)[self._unpadded]
