"""Reading ChartQA from its own folder layout."""

import re
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from diagrade.datasets.manifest import SPLITS, Credit, Split
from diagrade.datasets.scidiagram.plan import AnswerType
from diagrade.datasets.scidiagram.sources.source import (
    Candidate,
    FileName,
    Source,
    Text,
    find_root,
    parse_record,
)
from diagrade.errors import require
from diagrade.files import read_json
from diagrade.questions.example import Example
from diagrade.questions.types import Form, Items

CREDIT = Credit(name="ChartQA (Masry et al.)", licence="GPL-3.0")
LAYOUT = (
    "a folder in ChartQA's layout: SPLIT/SPLIT_human.json, SPLIT/SPLIT_augmented.json and "
    "SPLIT/png/, either directly in it or under 'ChartQA Dataset'"
)
TOLERANCE = 0.05

_PARTS = ("human", "augmented")
_COMMA_BUT_NOT_OF_THOUSANDS = re.compile(r"(?<!\d),|,(?!\d{3}(?!\d))")


class Entry(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    imgname: FileName | None
    query: Text
    label: Text


def read_chartqa(place: str) -> Source:
    root = find_root("--chartqa", place, ["ChartQA Dataset"], "test/test_*.json", LAYOUT)
    source = Source(CREDIT)
    for split in SPLITS:
        for part in _PARTS:
            file = root / split / f"{split}_{part}.json"
            if file.exists():
                _read_part(file, split, part, source)
    return source


def label_items(label: str) -> Items:
    """The items of a label: "[Austria, Chile]" has two, and one without brackets has one."""
    if not (label.startswith("[") and label.endswith("]")):
        return (label,)
    inner = label[1:-1]
    # Only beside ", " can a bare comma be told to belong to a number, as in "[1,200, 300]".
    parts = _COMMA_BUT_NOT_OF_THOUSANDS.split(inner) if ", " in inner else inner.split(",")
    return tuple(item for part in parts if (item := part.strip(" '\""))) or (label,)


def _read_part(file: Path, split: Split, part: str, source: Source) -> None:
    records = read_json(file)
    require(
        isinstance(records, list),
        f"{file}: this should be a JSON list of records with imgname, query and label. "
        "Restore the file.",
    )
    for number, record in enumerate(records, start=1):
        where = f"{file}, record {number}"
        entry = parse_record(Entry, record, where)
        if not entry.imgname:
            source.skipped["no image"] += 1
            continue
        example = _example(f"chartqa-{split}-{part}-{number}", part, entry)
        image = file.parent / "png" / entry.imgname
        source.candidates[split].append(Candidate(example, image, where))


def _example(key: str, part: str, entry: Entry) -> Example:
    return Example.model_validate(
        {
            "id": key,
            "image": entry.imgname,
            "question": entry.query,
            "answer": label_items(entry.label),
            # A form worked out from the label would tell the model something of the answer.
            "form": Form.OPEN,
            "tolerance": TOLERANCE,
            "domain": "charts",
            "subtopic": part,
            "source": "chartqa",
            "answer_type": AnswerType.SHORT_ANSWER,
        }
    )
