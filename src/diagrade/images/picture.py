"""A picture in memory, known by its content alone."""

import hashlib
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint8]


@dataclass(frozen=True)
class Picture:
    """Read-only RGB pixels. It has no file name, so a method can't look anything up by one."""

    pixels: Pixels = field(repr=False, compare=False)
    digest: str
    origin: str = field(compare=False)
    """The digest of the picture that this one was resized or perturbed from, or its own."""

    @classmethod
    def of(cls, pixels: Pixels, origin: str | None = None) -> "Picture":
        """Wrap an array of shape (height, width, 3), which must not be changed afterwards."""
        pixels = np.ascontiguousarray(pixels, dtype=np.uint8).view()
        pixels.flags.writeable = False
        content = hashlib.sha256(repr(pixels.shape).encode())
        content.update(pixels.data)
        digest = content.hexdigest()[:32]
        return cls(pixels, digest, origin or digest)

    def to_pil(self) -> Image.Image:
        return Image.fromarray(self.pixels)

    def capped(self, long_side: int) -> "Picture":
        """This picture, shrunk if its long side is over the cap."""
        height, width = self.pixels.shape[:2]
        scale = long_side / max(height, width)
        if scale >= 1:
            return self
        size = (max(1, round(width * scale)), max(1, round(height * scale)))
        small = cv2.resize(self.pixels, size, interpolation=cv2.INTER_AREA)
        return Picture.of(np.asarray(small, dtype=np.uint8), self.origin)
