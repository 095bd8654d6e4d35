"""The frozen vision layers' output on disk, which any number of jobs may share."""

import hashlib
import json
import os
import re
import time
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load, save
from torch import Tensor

from diagrade.errors import UserError
from diagrade.files import atomic
from diagrade.images.picture import Picture
from diagrade.models.local.spec import Spec
from diagrade.models.local.tower import Cut
from diagrade.progress import warn

_VERSION = 1  # Raise it with any change to an entry, or to how a picture is prepared.
# An entry, or the draft of one that a killed job left. No other file is ever removed.
_OURS = re.compile(r"\.?[0-9a-f]{64}\.features(\.[0-9a-f]{8}\.tmp)?")
_SLACK = 0.02  # The share of the bound that a job writes between two looks at the whole folder.


@dataclass(frozen=True)
class Frozen:
    """A picture at the cut, with all that the layers above need, so that no processor runs."""

    state: Tensor
    is_final: bool
    ids: list[int]
    inputs: dict[str, Tensor]
    """The processor's tensors. One value stands for pixels, or for a mask that is all alike."""
    shapes: dict[str, list[int]]
    seconds: float

    @classmethod
    def of(
        cls,
        state: Tensor,
        is_final: bool,
        ids: list[int],
        pixels: dict[str, Tensor],
        started: float,
    ) -> "Frozen":
        inputs = {}
        for name, tensor in pixels.items():
            # Ones, since Idefics3 takes a tile of zeros for padding.
            is_blank = name == "pixel_values" or bool((tensor == 1).all())
            inputs[name] = (tensor.new_ones(()) if is_blank else tensor).cpu().contiguous()
        shapes = {name: list(tensor.shape) for name, tensor in pixels.items()}
        state = state.cpu().contiguous()
        return cls(state, is_final, ids, inputs, shapes, time.perf_counter() - started)

    def pixels(self, device: torch.device) -> dict[str, Tensor]:
        return {
            name: tensor.to(device).expand(self.shapes[name]).contiguous()
            for name, tensor in self.inputs.items()
        }


class FeatureCache:
    """One file for each picture: a checksum, a line of JSON, and the tensors."""

    def __init__(self, spec: Spec, network: Any, cut: Cut) -> None:
        self._spec, self._network, self._cut = spec, network, cut
        self._folder = Path(spec.settings.feature_cache_dir or "").expanduser()
        self._bound = spec.settings.feature_cache_gb * 2**30
        self._room = 0.0
        self._has_warned = False
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except (OSError, ValueError) as error:
            raise UserError(
                f"--local.feature_cache_dir {self._folder} can't be a folder ({error}). Correct it."
            ) from error

    def get(self, picture: Picture) -> Frozen | None:
        path = self.path(picture)
        try:
            checksum, _, content = path.read_bytes().partition(b"\n")
        except OSError:
            return None
        if checksum != _checksum(path, content):
            return None
        with suppress(OSError):  # Another job has removed it, or the folder is read-only.
            os.utime(path)
        facts, _, tensors = content.partition(b"\n")
        inputs = load(tensors)
        return Frozen(inputs.pop("state"), inputs=inputs, **json.loads(facts))

    def put(self, picture: Picture, frozen: Frozen) -> None:
        path, facts = self.path(picture), dict(vars(frozen))
        tensors = save({"state": facts.pop("state"), **facts.pop("inputs")})
        content = json.dumps(facts).encode() + b"\n" + tensors
        entry = _checksum(path, content) + b"\n" + content
        if len(entry) > self._bound:
            return
        try:
            if len(entry) > self._room:
                self._make_room(len(entry))
            self._room -= len(entry)
            with atomic(path) as draft:
                draft.write_bytes(entry)
        except OSError as error:  # A full disk mustn't end a job that can do without it.
            if not self._has_warned:
                self._has_warned = True
                warn(f"Features can't be kept in {self._folder} ({error.strerror}). Going on.")

    def path(self, picture: Picture) -> Path:
        network = self._network  # A Trainer may move it, or cast it, after it is loaded.
        key = f"{self._model} {network.device.type} {network.dtype} {picture.digest}"
        return self._folder / f"{hashlib.sha256(key.encode()).hexdigest()}.features"

    @cached_property
    def _model(self) -> str:
        """All else that decides an entry."""
        spec = self._spec
        deciding = [
            *(_VERSION, spec.revision, spec.settings.attention, self._cut.above[0]),
            *(spec.resolution, spec.settings.max_pixels, spec.pads),
            *(spec.own_family, spec.family.processor_options(spec)),
            type(spec.processor.image_processor).__name__,
            spec.processor.image_processor.to_json_string(),
            spec.config.to_dict() | {"_name_or_path": None},  # It has transformers' version too.
            # An adapter may replace weights, such as biases, without adding any layer.
            _digest(self._cut.weights_below()),
        ]
        return json.dumps(deciding, default=str)

    def _make_room(self, size: int) -> None:
        entries = []
        for path in self._folder.glob("*"):
            if _OURS.fullmatch(path.name):
                with suppress(FileNotFoundError):
                    status = path.stat()
                    entries.append((status.st_mtime_ns, status.st_size, path))
        self._room = max(size, _SLACK * self._bound)
        excess = sum(size for _, size, _ in entries) + self._room - self._bound
        for _, freed, path in sorted(entries):
            if excess <= 0:
                break
            path.unlink(missing_ok=True)
            excess -= freed


def _checksum(path: Path, content: bytes) -> bytes:
    return f"{path.name} {zlib.crc32(content)}".encode()


def _digest(weights: Iterable[Tensor]) -> str:
    digest = hashlib.sha256()
    for weight in weights:
        digest.update(weight.detach().cpu().flatten().view(torch.uint8).numpy().data)
    return digest.hexdigest()
