"""A benchmark is a function that yields rows. `build_dataset` makes a dataset folder of one."""

import hashlib
import inspect
import io
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from diagrade.data.image_store import ImageStore
from diagrade.data.manifest import BUILT_IN, NAME, Manifest
from diagrade.data.mapping.reading import divided
from diagrade.data.user_files.graphs import with_graph
from diagrade.data.user_files.known_layouts import recognised
from diagrade.data.user_files.records import ALIASES, Mapped, Placed, filled, lower_cased
from diagrade.data.user_files.rows import REQUIRED, to_examples
from diagrade.data.writer import Row, require_room, write_dataset
from diagrade.errors import UserError, require
from diagrade.files import json_line
from diagrade.images.load import picture_from, png_bytes
from diagrade.images.picture import Picture
from diagrade.limits import DEFAULT_LIMITS, Limits
from diagrade.plugins import imported
from diagrade.progress import track

Benchmark = Callable[..., Iterable[Mapping[str, Any]]]

_IMAGE_FIELDS = ("image", *ALIASES["image"], "views")


def build_dataset(
    benchmark: Benchmark | str,
    out: str | os.PathLike[str],
    arguments: Mapping[str, Any] | None = None,
    name: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Manifest:
    """Write the rows that a function yields as a dataset folder, and return its manifest.

    Every row and image is checked before anything is written. The function is always run, so a
    folder that holds its earlier rows is refused if they have changed, and kept if they haven't.

    Args:
        benchmark: The function, or its dotted path. Each row is a dict with the fields of a file
            of questions. `image` and each of `views` is a path, a PIL image, an array or a file's
            bytes. `split` is train, val or test; if no row has one, all are test.
        out: The folder to make, new or empty.
        arguments: Keyword arguments for the function. The manifest records them.
        name: The first part of the metrics' names. The default is the function's name.
        limits: Sizes past which input is refused.
    """
    function = imported(benchmark) if isinstance(benchmark, str) else benchmark
    arguments, out = dict(arguments or {}), Path(out).expanduser()
    name = _checked_name(function, arguments, name)
    require_room(out)
    rows, settings = checked_rows(function(**arguments), name, limits)
    recorded = json.loads(json.dumps(arguments, default=_described), parse_constant=str)
    manifest = Manifest(benchmark=name, settings={"arguments": recorded, **settings})
    return write_dataset(out, manifest, rows)


def checked_rows(given: Any, name: str, limits: Limits) -> tuple[list[Row], dict[str, Any]]:
    """What a benchmark yields, ready to be written, and the settings that tell it from others."""
    images = ImageStore(Path(), limits)
    records = list(_records(given, name, images))
    require(bool(records), f"{name} yields no rows. Each needs {', '.join(REQUIRED)}.")
    rows = list(_stored_rows(records, images))
    # Rows name their files by content, so this covers the images too.
    content = "".join(json_line([row.split, row.example.row()]) for row in rows)
    return rows, {"digest_of_rows": hashlib.sha256(content.encode()).hexdigest()[:16]}


def _checked_name(function: Any, arguments: Mapping[str, Any], name: str | None) -> str:
    require(
        callable(function),
        f"A benchmark is a function that yields rows, and this is a {type(function).__name__}. "
        "Give the function itself, without calling it.",
    )
    name = name or getattr(function, "__name__", type(function).__name__)
    require(
        re.fullmatch(NAME, name) is not None,
        f"'{name}' can't begin a metric's name. Give a `name` of letters, digits, dots and dashes.",
    )
    require(
        name not in BUILT_IN,
        f"Figures on diagrade's own data go by the name '{name}'. Give another `name`.",
    )
    try:
        inspect.signature(function).bind(**arguments)
    except TypeError as error:
        raise UserError(f"{name}: {error}. Correct its `arguments`.") from error
    return name


def _described(argument: Any) -> Any:
    """An object's own text may hold its address, which differs from one build to the next."""
    return os.fspath(argument) if isinstance(argument, os.PathLike) else type(argument).__name__


def _records(rows: Any, name: str, images: ImageStore) -> Iterator[Placed]:
    """Each row as a JSON file would give it. Its images go to disk as they come."""
    require(
        isinstance(rows, Iterable) and not isinstance(rows, Mapping | str),
        f"{name} returns a {type(rows).__name__}. It must yield rows, or return a list of them.",
    )
    names: dict[str, str] = {}  # By pixels, so a picture with many questions is encoded once.

    def plain(value: Any, is_image: bool) -> Any:
        if isinstance(value, Mapping):
            return {str(key): plain(item, is_image) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [plain(item, is_image) for item in value]
        if isinstance(value, bytes | bytearray | io.BytesIO):
            return images.add(value.getvalue() if isinstance(value, io.BytesIO) else bytes(value))
        if isinstance(value, Image.Image | Picture) or (is_image and getattr(value, "ndim", 0) > 1):
            picture = picture_from(value)
            if picture.digest not in names:
                names[picture.digest] = images.add(png_bytes(picture))
            return names[picture.digest]
        if hasattr(value, "__array__"):  # NumPy's and torch's numbers and lists.
            array = np.asarray(value)
            if array.dtype.kind == "f":  # Python would widen a float32's 0.1 to 0.10000000149.
                array = array.astype(str).astype(float)
            return plain(array.tolist(), is_image)
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        require(
            value is None or isinstance(value, str | int | float),
            f"a {type(value).__name__} can't be stored. Give text, a number, a list or a dict, "
            "and an image as a path, a PIL image, an array or bytes.",
        )
        return value

    for number, row in enumerate(rows, start=1):
        place, cells = f"{name}, row {number}", []
        require(isinstance(row, Mapping), f"{place} is a {type(row).__name__}. Yield a dict.")
        for field, value in row.items():
            try:
                cells.append((str(field), plain(value, str(field).lower() in _IMAGE_FIELDS)))
            except UserError as error:
                raise UserError(f"{place}: '{field}': {error}") from error
        record = lower_cased(cells, place)
        if isinstance(record.get("views"), list):
            record["views"] = images.names(record["views"], place)
        yield place, record


def _stored_rows(records: list[Placed], images: ImageStore) -> Iterator[Row]:
    """The rows, read as those of a user's file are, with the names of their files in the folder."""
    records = recognised(records, (), images, Mapped())
    records = [(at, with_graph(record, at, images)) for at, record in records]
    splits = divided([(at, filled(record, at, REQUIRED)) for at, record in records], "test")
    stored: dict[tuple[str, str], str] = {}
    for split, part in splits.items():
        examples = zip(part, to_examples(part, split, images.limits), strict=True)
        for (place, _), example in track(examples, f"Checking {split} rows", len(part)):
            named = [("images", file) for file in (example.image, *example.views)]
            named += [("diagrams", example.diagram)] if example.diagram else []
            files: dict[str, Callable[[], bytes]] = {}
            for folder, file in named:
                if (folder, file) not in stored:
                    stored[folder, file] = _name_by_content(folder, file, images, place)
                    files[stored[folder, file]] = partial(images.read, file)
            moved = {
                "image": stored["images", example.image],
                "views": tuple(stored["images", file] for file in example.views),
                "diagram": example.diagram and stored["diagrams", example.diagram],
            }
            yield Row(split, example.model_copy(update=moved), files)


def _name_by_content(folder: str, file: str, images: ImageStore, place: str) -> str:
    try:
        suffix = f".{images.check(file)}" if folder == "images" else Path(file).suffix
        return f"{folder}/{hashlib.sha256(images.read(file)).hexdigest():.24}{suffix.lower()}"
    except UserError as error:
        raise UserError(f"{place}: {error}") from error
