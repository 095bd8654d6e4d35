"""Reading any image file as the RGB picture that a person sees on a white page."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from diagrade.errors import UserError, require
from diagrade.files import is_file, why_missing
from diagrade.images.picture import Picture
from diagrade.limits import DEFAULT_LIMITS, Limits

_BROKEN = (OSError, ValueError, SyntaxError, EOFError, struct.error, TypeError, RuntimeError)
_DIAGRAM_FILES = (".mmd", ".mermaid", ".drawio", ".bpmn", ".svg")
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def load_picture(source: Path | bytes, limits: Limits = DEFAULT_LIMITS) -> Picture:
    with _opened(source, limits) as image:
        return picture_from(image)


def picture_from(image: Picture | Image.Image | ArrayLike) -> Picture:
    """A PIL image, or an array of grey, RGB or RGBA from 0 to 255, or of floats from 0 to 1."""
    if isinstance(image, Picture):
        return image
    if not isinstance(image, Image.Image):
        image = _from_array(np.asarray(image))
    return Picture.of(np.asarray(_on_white(_eight_bit(_upright(image)))))


def check_image(source: Path | bytes, limits: Limits = DEFAULT_LIMITS) -> str:
    """Refuse a missing, oversized or corrupt file, faster than loading it. Returns its format."""
    with _opened(source, limits) as image:
        if image.format == "PNG":
            image.verify()  # Checks every chunk's CRC.
        else:
            image.draft(None, (8, 8))
            image.load()
        return str(image.format)


def png_bytes(picture: Picture) -> bytes:
    buffer = io.BytesIO()
    picture.to_pil().save(buffer, format="PNG", compress_level=3)
    return buffer.getvalue()


@contextmanager
def _opened(source: Path | bytes, limits: Limits) -> Iterator[Image.Image]:
    file: Path | io.BytesIO
    if isinstance(source, bytes):
        file, name, size = io.BytesIO(source), "embedded", len(source)
    elif is_file(source):
        file, name, size = source, str(source), source.stat().st_size
    else:
        fix = f"{why_missing(source)}Restore the file or correct the path."
        raise UserError(f"{source!s:.300}: there is no such image. {fix}")
    limits.check("image_mb", size / 1e6, name)
    # Pillow's own size guard would speak before ours, and isn't one of our settings.
    theirs, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file) as image:
            limits.check("image_megapixels", image.width * image.height / 1e6, name)
            yield image
    except _BROKEN as error:
        if name.lower().endswith(_DIAGRAM_FILES):
            raise UserError(
                f"{name}: this is a diagram file, and a picture is needed here. Export it as a PNG."
            ) from error
        why = "" if isinstance(error, UnidentifiedImageError) else f" ({error})"
        raise UserError(
            f"{name}: this image is corrupt or in an unknown format{why}. "
            "Replace it with a PNG, JPEG or WebP file."
        ) from error
    finally:
        Image.MAX_IMAGE_PIXELS = theirs


def _from_array(array: NDArray[Any]) -> Image.Image:
    require(
        array.size > 0 and (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (1, 3, 4))),
        f"this array has the shape {array.shape}, and an image's is (height, width), or that "
        "and then 1, 3 or 4 channels. Reshape it.",
    )
    fix = "Give whole numbers from 0 to 255, or floats from 0 to 1."
    require(array.dtype.kind in "buif", f"this array holds {array.dtype}. {fix}")
    low, high = float(array.min()), float(array.max())
    require(0 <= low <= high <= 255, f"this array goes from {low:g} to {high:g}. {fix}")
    if array.dtype.kind in "bf":
        # A float of 1.02 is an overshoot, and would leave a black page if white were 255.
        array = np.rint(np.minimum(array, 1) * 255 if high < 2 else array)
    pixels = array.astype(np.uint8)
    return Image.fromarray(pixels[..., 0] if pixels.shape[2:] == (1,) else pixels)


def _upright(image: Image.Image) -> Image.Image:
    """Pillow's `exif_transpose` fails on any damaged tag, though viewers show such a picture."""
    image.load()
    with suppress(KeyError, *_BROKEN):
        return image.transpose(_TURNS[image.getexif()[ExifTags.Base.Orientation]])
    return image


def _eight_bit(image: Image.Image) -> Image.Image:
    """Scale deep grey images down. Pillow's `convert` clips them, which leaves a white page."""
    if image.mode != "F" and not image.mode.startswith("I"):
        return image
    values = np.asarray(image).astype(np.float64)
    blank = ~np.isfinite(values)  # Plots and maps mark "no data" so.
    values[blank] = 0
    if image.mode.startswith("I;16") or values.max() > 255:
        white = max(65535.0, values.max())
    else:
        white = 1.0 if image.mode == "F" and values.max() <= 1 else 255.0
    values[blank] = white
    if "transparency" in image.info:
        values[values == image.info["transparency"]] = white
    return Image.fromarray(np.rint(np.clip(values / white, 0, 1) * 255).astype(np.uint8))


def _on_white(image: Image.Image) -> Image.Image:
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    page = Image.new("RGBA", image.size, "white")
    return Image.alpha_composite(page, image.convert("RGBA")).convert("RGB")
