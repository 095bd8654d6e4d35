"""Reading a dataset: a folder, a user's one file of rows, or the files that a mapping names."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from diagrade.datasets.doubts import warn_of_doubts
from diagrade.datasets.manifest import SPLITS, Manifest, Split, read_manifest
from diagrade.datasets.mapping.file import SUFFIXES, read_layout
from diagrade.datasets.mapping.reading import read_splits
from diagrade.datasets.mapping.settings import ANY_SPLIT, Layout
from diagrade.datasets.mapping.splits import Splits
from diagrade.datasets.records import Placed, read_records
from diagrade.datasets.rows import REQUIRED, to_example
from diagrade.datasets.stored import StoredRows, subset
from diagrade.errors import UserError, require
from diagrade.files import file_digest, is_file, why_missing
from diagrade.images.load import check_image, load_picture
from diagrade.images.picture import Picture
from diagrade.limits import DEFAULT_LIMITS, Limits
from diagrade.questions.example import Example

_LAYOUT = "image, question and answer"
_OF_A_SPLIT = (".jsonl", ".csv")
SPLIT_FILES = tuple(split + suffix for split in SPLITS for suffix in _OF_A_SPLIT)
_OURS = ("manifest.json", *SPLIT_FILES)
_OF_ROWS = (".jsonl", ".json", ".csv", ".tsv", *SUFFIXES)


class Dataset:
    def __init__(
        self, path: Path, limits: Limits = DEFAULT_LIMITS, unsplit: Split = "test"
    ) -> None:
        """`unsplit` is the split that a file's rows are all in, if nothing divides them."""
        if not path.exists():
            raise UserError(
                f"{path} isn't a folder or a file. {why_missing(path)}Give a folder made by "
                f"`diagrade build`, a CSV or JSONL file of {_LAYOUT}, or a mapping file."
            )
        self.path, self.limits = path, limits
        self._splits: dict[Split, Sequence[Example]] = {}
        self._places: dict[str, str] = {}  # The first row that names each file, for messages.
        self._digests: dict[str, str] = {}
        self._records: Splits | None = None
        self._name_in_hash, self._answers_are_settled = "", False
        if path.is_dir():
            self.root, self.manifest = path, read_manifest(path)
            return
        if path.suffix.lower() in SUFFIXES:
            layout = read_layout(path)
        else:
            layout = Layout(root=path.parent, files={ANY_SPLIT: (path.name,)})
        self.root, self.manifest = layout.root, Manifest(benchmark=layout.benchmark)
        self._records = read_splits(layout, path, unsplit)
        self._answers_are_settled = bool(layout.answers or layout.lettered_choices)
        if layout.benchmark != Manifest().benchmark:  # The rest of a mapping shows in the rows.
            self._name_in_hash = layout.benchmark

    def split(self, name: Split) -> Sequence[Example]:
        """A split's rows, which are none if it has no file."""
        if name not in self._splits:
            self._splits[name] = self._read_split(name)
        return self._splits[name]

    def need(self, name: Split, purpose: str, fix: str = "") -> Sequence[Example]:
        examples = self.split(name)
        if not examples:
            raise UserError(
                f"{self.path} has no {name} rows, and {purpose} needs them. "
                f"{self._how_to_add(name)}{fix}."
            )
        return examples

    def digest(self, file: str) -> str:
        """The hash of an image's file, as `verify` last saw it."""
        return self._digests.get(file) or file_digest(self.root / file)

    def picture(self, file: str) -> Picture:
        """An image as models are given it. A benchmark with perturbed views caps its size."""
        try:
            picture = load_picture(self.root / file, self.limits)
        except UserError as error:
            raise self._at_row(file, error) from error
        return picture.capped(self.manifest.views.long_side) if self.manifest.views else picture

    def verify(self, *parts: Sequence[Example]) -> str:
        """Check these rows' images, and return a hash of the rows and images as they are now."""
        content = hashlib.sha256(self._name_in_hash.encode())
        images, diagrams = dict[str, None](), dict[str | None, None]()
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
            self._digests[file] = file_digest(self.root / file)
            content.update(self._digests[file].encode())
        for diagram in diagrams:
            if diagram and is_file(self.root / diagram):
                content.update(file_digest(self.root / diagram).encode())
        return content.hexdigest()[:32]

    def _at_row(self, file: str, error: UserError) -> UserError:
        return UserError(f"{self._places.get(file, self.path)}: {error}")

    def _how_to_add(self, name: Split) -> str:
        if self._records is not None:
            return f"Mark some as {name} in a `split` column, or divide them in a mapping file"
        files = sorted(path for path in self.root.iterdir() if path.suffix.lower() in _OF_ROWS)
        others = [path for path in files if path.name.lower() not in _OURS]
        one = f", or give one file in the folder's place, such as {others[0]}" if others else ""
        return f"Add a {name}.jsonl or {name}.csv of {_LAYOUT}{one}"

    def _read_split(self, name: Split) -> Sequence[Example]:
        if self._records is not None:
            examples = self._examples(self._records[name], name)
            del self._records[name]
            return examples
        names = [f"{name}{suffix}" for suffix in _OF_A_SPLIT]
        files = [path for path in self.root.iterdir() if path.name.lower() in names]
        require(len(files) < 2, f"{self.root} has both {name}.jsonl and {name}.csv. Remove one.")
        built = self.manifest.row_hashes.get(name)
        if files and built and file_digest(files[0]) == built:
            return StoredRows(files[0], built)
        fix = ", or give --data a mapping file"
        return self._examples(list(read_records(files[0], REQUIRED, fix)) if files else [], name)

    def _examples(self, records: Sequence[Placed], name: Split) -> list[Example]:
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
        warn_of_doubts(records, answers_are_settled=self._answers_are_settled)
        return examples
