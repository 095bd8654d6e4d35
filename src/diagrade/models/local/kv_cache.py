"""The KV cache of a pack, whose members each see only a part of it."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from torch import Tensor
from transformers import DynamicCache, DynamicLayer

_SPARE = 256  # tokens of room, so that a layer is copied once in many steps and not in each


class PackCache(DynamicCache):
    """Preallocated for so many `tokens`, and written in place. No gradient can flow through it."""

    def __init__(self, tokens: int = 0) -> None:
        super().__init__()
        self.layer_class_to_replicate: Any = partial(_Layer, tokens)
        self.states: dict[Any, Any] = {}
        """What each recurrent layer keeps in place of keys and values."""

    def extend(self, other: "PackCache", first: int) -> None:
        """Add another's tokens, which are then numbered from `first`."""
        for at, layer in other._filled():
            self.update(layer.keys, layer.values, at)
        for name, states in other.states.items():
            self.states[name] |= {first + number: state for number, state in states.items()}

    def keep_states(self, tokens: Sequence[int]) -> None:
        self.states = {name: {at: own[at] for at in tokens} for name, own in self.states.items()}

    def evict_unseen(self, visible: Tensor) -> Tensor:
        """Drop for good what no row sees, if that pays for a copy. Returns the rest's mask."""
        kept = visible.any(dim=0).nonzero().flatten()
        if len(kept) > 0.75 * visible.shape[1]:
            return visible
        for at, layer in self._filled():
            self.layers[at] = _Layer(0)
            self.update(layer.keys.index_select(2, kept), layer.values.index_select(2, kept), at)
        return visible[:, kept]

    def _filled(self) -> Iterator[tuple[int, Any]]:
        """A recurrent layer's place stays empty."""
        layers: list[Any] = self.layers
        return ((at, layer) for at, layer in enumerate(layers) if layer.is_initialized)


class _Layer(DynamicLayer):
    """Its buffers are token by head by feature, from which attention takes whole tokens."""

    def __init__(self, tokens: int) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._buffers: list[Tensor] = []
        self._expected = tokens

    def update(self, key_states: Tensor, value_states: Tensor, *_: Any, **__: Any) -> Any:
        states = [each[0].transpose(0, 1) for each in (key_states, value_states)]
        start = self.get_seq_length()
        stop = start + len(states[0])
        if not self._buffers or stop > len(self._buffers[0]):
            room = max(stop, self._expected) + _SPARE
            larger = [each.new_empty(room, *each.shape[1:]) for each in states]
            for new, old in zip(larger, self._buffers, strict=False):
                new[:start] = old[:start]
            self._buffers, self.is_initialized = larger, True
        for buffer, each in zip(self._buffers, states, strict=True):
            buffer[start:stop] = each
        self.keys, self.values = (each[None, :stop].transpose(1, 2) for each in self._buffers)
        return self.keys, self.values
