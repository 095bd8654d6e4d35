"""Finding a benchmark's download, and saying where to get it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from diagrade.data.manifest import Credit
from diagrade.errors import UserError
from diagrade.files import why_missing
from diagrade.progress import note, warn

Rows = Iterator[dict[str, Any]]

_PICTURES = (".png", ".jpg", ".jpeg")


@dataclass(frozen=True)
class Source:
    credit: Credit
    get_from: str
    layout: str
    """What the folder holds, in words."""
    markers: tuple[str, ...] = ()
    """Patterns for files, one of which every copy has."""
    inside: tuple[str, ...] = ()
    """The folders under which a download keeps that layout."""

    def folder(self, place: str | None) -> Path:
        """The folder that is in this layout: `place`, or the one inside it."""
        if not place:
            raise self.refusal("--source is missing.")
        given = Path(place).expanduser()
        if not given.is_dir():
            raise self.refusal(f"--source: {given} isn't a folder. {why_missing(given)}".strip())
        held = [path for path in given.glob("[!.]*") if path.name != "__MACOSX"]
        roots = [given, *held] if len(held) == 1 else [given]  # An archive unpacks as one folder.
        for folder in (root / name for root in roots for name in (*self.inside, "")):
            if any(any(folder.glob(marker)) for marker in self.markers):
                return folder
        raise self.refusal(f"--source: {given} doesn't hold this benchmark.")

    def refusal(self, problem: str) -> UserError:
        return UserError(
            f"{problem} Get {self.credit.name} from {self.get_from}, and give --source its folder, "
            f"which has {self.layout}. Terms: {self.credit.licence}."
        )


class Pictures:
    """A folder's pictures, by names whose case or suffix may be off, as Windows lets pass."""

    def __init__(self, folder: Path, source: Source, skipped: Counter[str]) -> None:
        files = sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in _PICTURES)
        if not files:
            raise source.refusal(f"--source: there are no pictures in {folder}.")
        self._folder, self._skipped = folder, skipped
        self._files = {_stem(path.name): path for path in files} | {p.name: p for p in files}

    def find(self, name: str, rows: int = 1) -> Path | None:
        """None if it is missing. Its `rows` are then counted as left out."""
        if (path := self._files.get(name) or self._files.get(_stem(name))) is None:
            warn(f"{self._folder} has no picture '{name}', so its rows are left out.")
            self._skipped["rows whose picture is missing"] += rows
        return path

    def count_others(self, names: Iterable[str]) -> None:
        """Count as left out the pictures that none of these names finds."""
        named = set(map(_stem, names))
        if others := sorted({p.name for p in self._files.values() if _stem(p.name) not in named}):
            note(f"{self._folder} has pictures without any gold: {', '.join(others):.200}.")
            self._skipped["pictures without any gold"] += len(others)


def _stem(name: str) -> str:
    path = Path(name.strip().lower())
    return path.stem if path.suffix in _PICTURES else path.name
