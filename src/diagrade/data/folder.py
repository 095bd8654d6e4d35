"""Reading a dataset: a folder, a user's one file of rows, or the files that a mapping names."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from diagrade.data.image_store import ImageStore
from diagrade.data.manifest import SPLITS, Manifest, Split, read_manifest
from diagrade.data.mapping.reading import Splits, read_splits
from diagrade.data.mapping.schema import ANY_SPLIT, SUFFIXES, Layout, read_layout
from diagrade.data.stored import StoredRows, subset
from diagrade.data.user_files.known_layouts import read_rows
from diagrade.data.user_files.records import SUFFIXES as ROW_SUFFIXES
from diagrade.data.user_files.records import Placed
from diagrade.data.user_files.rows import REQUIRED, to_examples
from diagrade.data.user_files.split_files import OWN_SUFFIXES, SHARD, split_files, unsplit_shards
from diagrade.errors import UserError
from diagrade.files import file_digest, is_file, why_missing
from diagrade.images.picture import Picture
from diagrade.limits import DEFAULT_LIMITS, Limits
from diagrade.progress import note, warn
from diagrade.questions.example import Example

_LAYOUT = "image, question and answer"
SPLIT_FILES = tuple(split + suffix for split in SPLITS for suffix in OWN_SUFFIXES)
_OURS = ("manifest.json", *SPLIT_FILES)
_LAST_VERIFIED: dict[str, dict[str, str]] = {}
"""The latest hash and its files' digests, which spare a job's report hashing every row again."""


class Dataset:
    def __init__(
        self, path: Path, limits: Limits = DEFAULT_LIMITS, unsplit: Split = "test"
    ) -> None:
        """`unsplit` is the split that a file's rows are all in, if nothing divides them."""
        if not path.exists():
            raise UserError(
                f"{path} isn't a folder or a file. {why_missing(path)}Give a folder made by "
                f"`diagrade build`, a file of {_LAYOUT}, or a mapping file."
            )
        self.path, self.limits = path, limits
        self._splits: dict[Split, Sequence[Example]] = {}
        self._places: dict[str, str] = {}  # The first row that names each file, for messages.
        self._digests: dict[str, str] = {}
        self._records: Splits | None = None
        self._files: list[Path] = []
        self._name_in_hash, self._answers_are_settled = "", False
        if path.is_dir():
            self.root, self.manifest = path, read_manifest(path)
            self._images = ImageStore(path, limits)
            shards = unsplit_shards(path)
            if not shards or any(split_files(path, name) for name in SPLITS):
                return
            layout = Layout(root=path, files={ANY_SPLIT: tuple(file.name for file in shards)})
        elif path.suffix.lower() in SUFFIXES:
            layout = read_layout(path)
        else:
            layout = Layout(root=path.parent, files={ANY_SPLIT: (path.name,)})
            if (shard := SHARD.search(path.stem)) and int(shard[1]) > 1:
                warn(f"{path} is one of {int(shard[1])} files. Give their folder to read them all.")
        self.root, self.manifest = layout.root, Manifest(benchmark=layout.benchmark)
        self._images, self._files = ImageStore(self.root, limits), layout.paths
        self._records = read_splits(layout, path, unsplit, self._images)
        self._answers_are_settled = bool(layout.answers or layout.lettered_choices)
        if layout.benchmark != Manifest().benchmark:  # The rest of a mapping shows in the rows.
            self._name_in_hash = layout.benchmark

    def row_files(self) -> list[Path]:
        """The files that the rows are read from, and the mapping that says how."""
        if self._records is None:
            return [file for name in SPLITS for file in split_files(self.root, name)]
        return list(dict.fromkeys(self._files if self.path.is_dir() else [self.path, *self._files]))

    def split(self, name: Split) -> Sequence[Example]:
        """A split's rows, which are none if it has no file."""
        if name not in self._splits:
            self._splits[name] = self._read_split(name)
        return self._splits[name]

    def need(self, name: Split, purpose: str, fix: str = "") -> Sequence[Example]:
        examples = self.split(name)
        # Benchmarks keep their test answers back, so a published file is often all "dev".
        untested = not examples and name == "test" and self._records is not None
        if untested and not self.split("train") and (examples := self.split("val")):
            note(f"{self.path} has only val rows, so those are asked.")
        if not examples:
            raise UserError(
                f"{self.path} has no {name} rows, and {purpose} needs them. "
                f"{self._how_to_add(name)}{fix}."
            )
        return examples

    def split_to_ask(self, name: Split) -> Split:
        """Val stands for test in a build from a part of a download that has nothing else."""
        held = list(filter(self._built, SPLITS))
        if name == "test" and held == ["val"] and not self.split("test"):
            note(f"{self.path} has only val rows, so those are asked.")
            return "val"
        return name

    def digest(self, file: str) -> str:
        """The hash of an image's file, as `verify` last saw it."""
        return self._digests.get(file) or self._holding(file).digest(file)

    def picture(self, file: str) -> Picture:
        """An image as models are given it. A benchmark with perturbed views caps its size."""
        try:
            picture = self._holding(file).picture(file)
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
                self._holding(file).check(file)
            except UserError as error:
                raise self._at_row(file, error) from error
            self._digests[file] = self._images.digest(file)
            content.update(self._digests[file].encode())
        files = {file: self._digests[file] for file in images}
        for diagram in diagrams:
            if diagram and is_file(self.root / diagram):
                files[diagram] = file_digest(self.root / diagram)
                content.update(files[diagram].encode())
        _LAST_VERIFIED.clear()
        _LAST_VERIFIED[digest := content.hexdigest()[:32]] = files
        return digest

    def still_has(self, digest: str) -> bool:
        """Whether `verify` has just given this hash, and each file in it is here as it was then."""
        files = _LAST_VERIFIED.get(digest, {})
        return bool(files) and all(self._holding(f).digest(f) == was for f, was in files.items())

    def _built(self, name: str) -> int:
        """How many rows the builder gave a split."""
        return self.manifest.counts.get(name, {}).get("questions", 0)

    def _holding(self, file: str) -> ImageStore:
        """A run's stored rows may name an embedded image before its split has been read."""
        for name in reversed(SPLITS):
            if self._images.lacks(file):
                self.split(name)
        return self._images

    def _at_row(self, file: str, error: UserError) -> UserError:
        return UserError(f"{self._places.get(file, self.path)}: {error}")

    def _how_to_add(self, name: Split) -> str:
        if self._records is not None:
            return f"Mark some as {name} in a `split` column, or divide them in a mapping file"
        if held := [each for each in ("val", "train", "test") if self._built(each)]:
            if name == "test":
                return f"It was built without any. To ask others, add --split {held[0]}"
            return f"It was built with only {' and '.join(held)} rows. Give other data"
        suffixes = (*ROW_SUFFIXES, *SUFFIXES)
        files = sorted(path for path in self.root.iterdir() if path.suffix.lower() in suffixes)
        others = [path for path in files if path.name.lower() not in _OURS]
        one = f", or give one file in the folder's place, such as {others[0]}" if others else ""
        return f"Add a {name}.jsonl or {name}.csv of {_LAYOUT}{one}"

    def _read_split(self, name: Split) -> Sequence[Example]:
        if self._records is not None:
            examples = self._examples(self._records[name], name)
            del self._records[name]
            return examples
        files = split_files(self.root, name)
        built = self.manifest.row_hashes.get(name)
        if files and built and file_digest(files[0]) == built:
            return StoredRows(files[0], built)
        fix = ", or give --data a mapping file"
        return self._examples(read_rows(files, REQUIRED, self._images, fix), name)

    def _examples(self, records: Sequence[Placed], name: Split) -> list[Example]:
        examples = to_examples(records, name, self.limits, self._answers_are_settled)
        for (place, _), example in zip(records, examples, strict=True):
            for file in (example.image, *example.views):
                self._places.setdefault(file, place)
        return examples
