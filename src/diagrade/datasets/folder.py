"""Reading a dataset folder: one that a builder wrote, or a user's own."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from diagrade.datasets.manifest import FORMAT, VERSION, WORK, Manifest, Split
from diagrade.datasets.records import read_records
from diagrade.datasets.rows import first_problem, to_example
from diagrade.datasets.stored import StoredRows, subset
from diagrade.errors import UserError, require
from diagrade.files import file_digest, stored_manifest
from diagrade.images.load import check_image, load_picture
from diagrade.images.picture import Picture
from diagrade.limits import DEFAULT_LIMITS, Limits
from diagrade.questions.example import Example

_LAYOUT = "a test.jsonl or test.csv of image, question and answer"


class Dataset:
    def __init__(self, root: Path, limits: Limits = DEFAULT_LIMITS) -> None:
        require(
            root.is_dir(),
            f"{root} isn't a folder. Give one made by `diagrade build`, or one with {_LAYOUT}.",
        )
        self.root, self.limits = root, limits
        self.manifest = _read_manifest(root)
        self._splits: dict[Split, Sequence[Example]] = {}
        self._places: dict[str, str] = {}  # The first row that names each file, for messages.

    def split(self, name: Split) -> Sequence[Example]:
        """A split's rows, which are none if it has no file."""
        if name not in self._splits:
            self._splits[name] = self._read_split(name)
        return self._splits[name]

    def need(self, name: Split, purpose: str, fix: str = "") -> Sequence[Example]:
        examples = self.split(name)
        require(
            bool(examples),
            f"{self.root} has no {name} rows, and {purpose} needs them. "
            f"Add a {name}.jsonl or {name}.csv of image, question and answer{fix}.",
        )
        return examples

    def picture(self, file: str) -> Picture:
        """An image as models are given it. A benchmark with perturbed views caps its size."""
        try:
            picture = load_picture(self.root / file, self.limits)
        except UserError as error:
            raise self._at_row(file, error) from error
        return picture.capped(self.manifest.views.long_side) if self.manifest.views else picture

    def verify(self, *parts: Sequence[Example]) -> str:
        """Check these rows' images, and return a hash of the rows and images as they are now."""
        content, images, diagrams = hashlib.sha256(), dict[str, None](), dict[str | None, None]()
        for part in parts:
            # Other splits are hashed by row, as a sample of them would be.
            by_row = True
            if isinstance(part, StoredRows) and part.path.stem == "train":
                content.update(part.digest.encode())
                part, by_row = subset(part, (numbers[0] for numbers in part.images)), False
            for example in part:
                if by_row:
                    content.update(json.dumps(example.row(), sort_keys=True).encode())
                images |= dict.fromkeys((example.image, *example.views))
                diagrams[example.diagram] = None
        for file in images:
            try:
                check_image(self.root / file, self.limits)
            except UserError as error:
                raise self._at_row(file, error) from error
            content.update(file_digest(self.root / file).encode())
        for diagram in diagrams:
            if diagram and (self.root / diagram).is_file():
                content.update(file_digest(self.root / diagram).encode())
        return content.hexdigest()[:32]

    def _at_row(self, file: str, error: UserError) -> UserError:
        return UserError(f"{self._places.get(file, self.root)}: {error}")

    def _read_split(self, name: Split) -> Sequence[Example]:
        names = (f"{name}.jsonl", f"{name}.csv")
        files = [path for path in self.root.iterdir() if path.name.lower() in names]
        require(len(files) < 2, f"{self.root} has both {name}.jsonl and {name}.csv. Remove one.")
        built = self.manifest.row_hashes.get(name)
        if files and built and file_digest(files[0]) == built:
            return StoredRows(files[0], built)
        records = read_records(files[0], ("image", "question", "answer")) if files else ()
        examples, seen = [], dict[str, str]()
        for number, (place, record) in enumerate(records, start=1):
            example = to_example(record, place, f"{name}-{number}", self.limits)
            first = seen.setdefault(example.id, place)
            require(
                first == place, f"{place}: the id '{example.id}' is also at {first}. Change one."
            )
            for file in (example.image, *example.views):
                self._places.setdefault(file, place)
            examples.append(example)
        return examples


def _read_manifest(root: Path) -> Manifest:
    path, stored = root / "manifest.json", stored_manifest(root, FORMAT)
    if stored is None:
        require(
            not (root / WORK).exists(),
            f"The build of {root} isn't finished. Wait for it, or run its command again.",
        )
        return Manifest()
    version = stored.get("version")
    require(
        version == VERSION,
        f"{path}: this dataset has format version {version}, and this diagrade reads {VERSION}. "
        "Upgrade diagrade.",
    )
    try:
        return Manifest.model_validate(stored)
    except ValidationError as error:
        raise UserError(f"{path}: {first_problem(error)} Mend it, or build it again.") from error
