"""FlowLearn's simulated flowcharts: four statements about arrows, and two counts, for each."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from diagrade.data.manifest import Credit
from diagrade.data.outside.source import Pictures, Rows, Source
from diagrade.data.scidiagram.sources.source import parse_record
from diagrade.errors import require
from diagrade.files import read_json

SOURCE = Source(
    Credit(name="FlowLearn (Pan et al.)", licence="CC BY-NC-SA 4.0"),
    get_from="https://huggingface.co/datasets/jopan/FlowLearn, or the test questions that "
    "published work uses from https://github.com/JunyiYe/TextFlow",
    layout="SimFlowchart/, or test.json and images/",
    markers=("*/VQA/test.json", "*/VQA/train.json", "test.json"),
    inside=("SimFlowchart", "data/flowlearn", "flowlearn"),
)

_PICTURES = {"word": "images/mermaid_word/jpeg", "char": "images/mermaid_char_v2/jpeg"}
# Worded as in TextFlow's copy, slip and all, so that both downloads ask the same.
_IS_IT_SO = "Does the following statement correct? Arrow "


class _Question(BaseModel, coerce_numbers_to_str=True):
    Q: str
    A1: str | bool
    type: str


class _Listed(BaseModel):
    """A flowchart in TextFlow's copy."""

    qa: dict[str, _Question]


class _Ends(BaseModel, coerce_numbers_to_str=True):
    a: str
    b: str


class _Facts(BaseModel):
    """A flowchart in the authors' own files, which their code makes questions of."""

    Arrow_AtoB: dict[Literal["true", "false"], _Ends]
    Arrow_betweenAB: dict[Literal["true", "false"], _Ends]
    Num_Nodes: int
    Num_Arrows: int


def flowlearn(source: str | None, skipped: Counter[str]) -> Rows:
    folder = SOURCE.folder(source)
    for split in ("train", "test"):
        files = [(folder / f"{split}.json", "images", "word")]
        files += [(folder / kind / f"VQA/{split}.json", at, kind) for kind, at in _PICTURES.items()]
        for file, at, kind in files:
            if file.is_file():
                for row in _rows(file, Pictures(folder / at, SOURCE, skipped)):
                    yield row | {"id": f"{kind}-{row['id']}", "split": split, "domain": kind}


def _rows(file: Path, pictures: Pictures) -> Rows:
    records = read_json(file)
    require(isinstance(records, dict), f"{file} isn't a JSON object of flowcharts. Restore it.")
    for name, record in records.items():
        questions = list(_questions(record, f"{file}, '{name}'"))
        if image := pictures.find(name, len(questions)):
            for number, each in enumerate(questions, start=1):
                is_count = each.type.startswith("Num_")
                yield {
                    "id": f"{image.stem}-{number}",
                    "image": image,
                    "question": each.Q,
                    "answer": each.A1,
                    "form": "number" if is_count else "yes_no",
                    "category": each.type,
                }


def _questions(record: object, place: str) -> Iterator[_Question]:
    if isinstance(record, dict) and "qa" in record:
        yield from parse_record(_Listed, record, place).qa.values()
        return
    facts = parse_record(_Facts, record, place)
    for task, statements, words in (
        ("AtoB", facts.Arrow_AtoB, "points from node '{}' to node '{}'."),
        ("betweenAB", facts.Arrow_betweenAB, "exists between node '{}' and node '{}'."),
    ):
        for truth, ends in statements.items():
            said = _IS_IT_SO + words.format(ends.a, ends.b)
            yield _Question(Q=said, A1=truth, type=f"Flowchart-is{truth.title()}-{task}")
    for things, count in (("arrows", facts.Num_Arrows), ("nodes", facts.Num_Nodes)):
        asked = f"How many {things} are in the flowchart?"
        yield _Question(Q=asked, A1=str(count), type=f"Num_{things.title()}")
