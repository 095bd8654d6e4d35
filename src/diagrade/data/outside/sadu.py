"""SADU: counting and retrieval questions on software architecture diagrams. All are test rows."""

from collections import Counter
from typing import Any

from pydantic import BaseModel

from diagrade.data.manifest import Credit
from diagrade.data.outside.source import Pictures, Rows, Source
from diagrade.data.scidiagram.sources.source import parse_record
from diagrade.errors import require
from diagrade.files import read_json
from diagrade.progress import warn
from diagrade.questions.tagged_json import items_of
from diagrade.questions.types import Form

_KINDS = ("behavior", "structural", "ER")
SOURCE = Source(
    Credit(name="SADU (Ouyang et al.)", licence="no licence stated, so ask before you share it"),
    get_from="https://github.com/ShuyinOuyang/SADU",
    layout="behavior/, structural/ and ER/, each with QA/ and Diagram/",
    markers=tuple(f"{kind}/QA/*_QA.json" for kind in _KINDS),
    inside=("dataset/SAD", "SAD"),
)

_SUFFIX = "_qa.json"
_FORMAT = "\nRequired Output Format"


class _Metadata(BaseModel):
    sub_type: str
    difficulty: str | None = None


class _Question(BaseModel):
    question: str
    answer: list[Any]
    metadata: _Metadata


def sadu(source: str | None, skipped: Counter[str]) -> Rows:
    folder = SOURCE.folder(source)
    for kind in _KINDS:
        listed = sorted((folder / kind).glob("QA/[!.]*"))
        files = {f: f.name[: -len(_SUFFIX)] for f in listed if f.name.lower().endswith(_SUFFIX)}
        if not files:
            warn(f"{folder} has no {kind}/QA, so scores will be of only a part of SADU.")
            continue
        pictures = Pictures(folder / kind / "Diagram", SOURCE, skipped)
        pictures.count_others(f"{name}.png" for name in files.values())
        for file, name in files.items():
            records = read_json(file)
            require(isinstance(records, list), f"{file} isn't a list of questions. Restore it.")
            if image := pictures.find(f"{name}.png", len(records)):
                for number, record in enumerate(records, start=1):
                    row = _row(record, f"{file}, question {number}")
                    yield row | {"id": f"{kind}-{name}-{number}", "image": image, "category": kind}


def _row(record: object, place: str) -> dict[str, Any]:
    given = parse_record(_Question, record, place)
    question, *instruction = given.question.partition(_FORMAT)
    require(any(instruction), f"{place}: it has no '{_FORMAT.strip()}'. Restore the file.")
    counts = bool(given.answer) and all(isinstance(each, int) for each in given.answer)
    form = Form.NUMBER if counts else Form.LIST
    answers = [items_of(given.answer, form)]
    if given.metadata.sub_type == "which_relation_has_certain_label":
        # The authors' scorer looks at one relation, so any that has the label is right.
        form = Form.PATH
        answers = [items_of([pair], form) for pair in given.answer] or answers
    return {
        "question": question,
        "json_instruction": "".join(instruction).removeprefix("\n"),
        "form": form,
        "answer": answers[0],
        "alternatives": answers[1:],
        "answer_type": "counting" if counts else "retrieval",
        "skill": given.metadata.sub_type,
        "difficulty": given.metadata.difficulty,
    }
