"""The KV cache of a pack, whose members each see only a part of it."""

from typing import Any

from torch import Tensor
from transformers import DynamicCache


class PackCache(DynamicCache):
    """Spares attention the tokens that a mask would hide from every row anyway."""

    def __init__(self) -> None:
        super().__init__()
        self._wanted: Tensor | None = None
        self.states: dict[Any, Any] = {}
        """What each recurrent layer keeps in place of keys and values."""

    def update(self, *arguments: Any, **options: Any) -> tuple[Tensor, Tensor]:
        keys, values = super().update(*arguments, **options)
        if self._wanted is None:
            return keys, values
        return keys.index_select(2, self._wanted), values.index_select(2, self._wanted)

    def focus(self, visible: Tensor) -> Tensor:
        """Show the next call only what some row of it sees. Returns the mask for that."""
        self._wanted = _seen(visible)
        return visible if self._wanted is None else visible[:, self._wanted]

    def evict_unseen(self, visible: Tensor) -> Tensor:
        """Drop for good what no row sees. Returns the mask for the rest."""
        self._wanted, kept = None, _seen(visible)
        if kept is None:
            return visible
        layer: Any
        for layer in self.layers:
            if layer.is_initialized:  # A recurrent layer's place stays empty.
                layer.keys, layer.values = layer.keys[:, :, kept], layer.values[:, :, kept]
        return visible[:, kept]


def _seen(visible: Tensor) -> Tensor | None:
    """The columns in use, if they are few enough to pay for a copy."""
    columns = visible.any(dim=0).nonzero().flatten()
    return columns if len(columns) <= 0.75 * visible.shape[1] else None
