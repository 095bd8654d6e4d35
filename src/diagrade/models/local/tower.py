"""Running the vision side in two halves, so that the frozen half's output can be kept."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import Module

from diagrade.errors import require
from diagrade.models.local.family import Family, vision_side, within


class _Reached(Exception):  # noqa: N818
    """Ends a forward pass at the cut, and carries the state there."""


@dataclass(frozen=True)
class Cut:
    """The input of one of the tower's blocks, or of the connector.

    Both halves go through the model's own code, which knows its masks, windows and positions.
    """

    family: Family
    network: Any
    above: Sequence[str]
    """The blocks and the connector from the cut on."""
    blocks: Sequence[str]
    taps: Sequence[str]
    """The connector's modules that read a block below the cut. Their inputs join the state."""

    @classmethod
    def below(cls, changed: Sequence[str], family: Family, network: Any) -> "Cut | None":
        """The highest cut with all these layers above it. None if no cut would save a block."""
        blocks, connector = family.vision_blocks(network), family.connector(network)
        for depth in range(len(blocks), 0, -1):
            above = [*blocks[depth:], *connector]
            if above and all(within(path, above) for path in changed):
                taps = [path for path, at in family.connector_taps(network).items() if at < depth]
                return cls(family, network, above, blocks, taps)
        return None

    def weights_below(self) -> list[Tensor]:
        return [
            weight
            for path, module in vision_side(self.network).items()
            if not within(path, self.above)
            for weight in module.parameters(recurse=False)
        ]

    def run_below(self, pixels: dict[str, Tensor]) -> tuple[Tensor, bool]:
        """The state at the cut, and whether `vision_features` ends there, as InstructBLIP's do."""

        def stop(_: Module, arguments: tuple[Any, ...]) -> None:
            self._check(bool(arguments))
            raise _Reached(arguments[0])

        tapped: dict[str, Tensor] = {}
        with ExitStack() as stack:
            first = self.network.get_submodule(self.above[0])
            stack.enter_context(first.register_forward_pre_hook(stop))
            for path in self.taps:  # Each only notes its input, since it may be being trained.
                note = partial(tapped.setdefault, path)
                stack.enter_context(_running(self.network.get_submodule(path), note))
            try:
                return self.family.vision_features(self.network, pixels), True
            except _Reached as reached:
                states = [reached.args[0], *(tapped[path] for path in self.taps)]
                return torch.stack(states) if self.taps else states[0], False

    def run_above(self, state: Tensor, pixels: dict[str, Tensor]) -> Tensor:
        """The family's `vision_features`, from the state at the cut. The pixels may be blank."""
        in_tower = self.above[0] in self.blocks
        run = {self.network.get_submodule(path) for path in self.above}
        state, *tapped = state if self.taps else [state]
        calls: list[Tensor] = []

        def skip(hidden_states: Tensor, *_: Any, **__: Any) -> Tensor:
            return state if in_tower else hidden_states

        def enter(kept: Tensor, _: Module, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
            calls.append(kept)
            return (kept, *arguments[1:])

        with ExitStack() as stack:
            for path, kept in zip([self.above[0], *self.taps], [state, *tapped], strict=True):
                module = self.network.get_submodule(path)
                stack.enter_context(module.register_forward_pre_hook(partial(enter, kept)))
            # The whole stack, since it may end in blocks whose output the model throws away.
            for block in self.network.get_submodule(self.blocks[0].rpartition(".")[0]).children():
                if block not in run:
                    stack.enter_context(_running(block, skip))
            features = self.family.vision_features(self.network, pixels)
        self._check(len(calls) == 1 + len(tapped))
        return features

    def _check(self, holds: bool) -> None:
        require(
            holds,
            f"'{self.above[0]}' must be called once for a picture, with its state first. Correct "
            f"{type(self.family).__name__}'s `connector` or `vision_blocks`, or set "
            "--local.fast_path false.",
        )


@contextmanager
def _running(module: Module, forward: Callable[..., Tensor]) -> Iterator[None]:
    own = vars(module).get("forward")
    vars(module)["forward"] = forward
    try:
        yield
    finally:
        del vars(module)["forward"]
        if own:
            vars(module)["forward"] = own
