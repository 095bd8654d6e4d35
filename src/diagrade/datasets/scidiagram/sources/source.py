"""What a reader makes of a source, and the checks that readers share."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, StringConstraints, ValidationError

from diagrade.datasets.manifest import SPLITS, Credit, Split
from diagrade.errors import UserError
from diagrade.questions.example import Example

Record = TypeVar("Record", bound=BaseModel)


@dataclass(frozen=True)
class Candidate:
    """A question that may be drawn. Its image is renamed if it is."""

    example: Example
    image: Path
    place: str
    """The file and record that it came from, for messages."""


@dataclass(frozen=True)
class Source:
    """A source's usable questions, and how many were left out for each reason."""

    credit: Credit
    candidates: dict[Split, list[Candidate]] = field(
        default_factory=lambda: {split: [] for split in SPLITS}
    )
    skipped: Counter[str] = field(default_factory=Counter)


def find_root(flag: str, place: str, inside: Sequence[str], marker: str, layout: str) -> Path:
    """The folder that has a file matching `marker`: `place`, or one of the folders `inside` it."""
    folder = Path(place).expanduser()
    if not place or not folder.is_dir():
        raise UserError(f"{flag}: '{place}' isn't a folder. Download the data, and give {layout}.")
    for root in (folder, *(folder / name for name in inside)):
        if any(root.glob(marker)):
            return root
    raise UserError(f"{flag}: {folder} has no {marker}. Give {layout}.")


def parse_record(schema: type[Record], record: object, place: str) -> Record:
    if not isinstance(record, dict):
        raise UserError(f"{place}: this isn't a JSON object. Mend or remove the record.")
    try:
        return schema.model_validate(record)
    except ValidationError as error:
        fault = error.errors()[0]
        name = f"'{fault['loc'][0]}': " if fault["loc"] else ""
        reason = fault["msg"].removeprefix("Value error, ")
        raise UserError(f"{place}: {name}{reason}. Mend or remove the record.") from error


def _bare_name(name: str) -> str:
    if Path(name).name != name:
        raise ValueError("Input should be a file's name, without a folder")
    return name


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
FileName = Annotated[str, AfterValidator(_bare_name)]
