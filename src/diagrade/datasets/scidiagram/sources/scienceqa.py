"""Reading ScienceQA from its own folder layout."""

from pathlib import Path
from string import ascii_uppercase
from typing import Self

from pydantic import BaseModel, Field, StrictInt, model_validator

from diagrade.datasets.manifest import Credit, Split
from diagrade.datasets.scidiagram.plan import SCIENCE_DOMAINS, AnswerType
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

CREDIT = Credit(name="ScienceQA (Lu et al.)", licence="CC BY-NC-SA 4.0")
LAYOUT = "a folder in ScienceQA's layout: problems.json and images/SPLIT/ID/image.png"


class Problem(BaseModel):
    """The fields that are used. `lecture` and `solution` give the answer away, so they are not."""

    question: Text
    choices: tuple[Text, ...] = Field(min_length=2, max_length=len(ascii_uppercase))
    answer: StrictInt
    hint: str | None = None
    image: FileName | None
    topic: str
    category: str | None = None
    split: Split

    @model_validator(mode="after")
    def _answer_is_a_choice(self) -> Self:
        if not 0 <= self.answer < len(self.choices):
            raise ValueError(f"'answer' should be from 0 to {len(self.choices) - 1}")
        return self


def read_scienceqa(place: str) -> Source:
    root = find_root("--scienceqa", place, ["data/scienceqa"], "problems.json", LAYOUT)
    file = root / "problems.json"
    problems = read_json(file)
    require(
        isinstance(problems, dict),
        f"{file}: this should be a JSON object of problems by id. Give {LAYOUT}.",
    )
    source = Source(CREDIT)
    for key, record in problems.items():
        where = f"{file}, problem {key}"
        problem = parse_record(Problem, record, where)
        images = root / "images" / problem.split
        if reason := _reason_to_skip(problem, images):
            source.skipped[reason] += 1
            continue
        image = images / key / str(problem.image)
        source.candidates[problem.split].append(Candidate(_example(key, problem), image, where))
    return source


def _reason_to_skip(problem: Problem, images: Path) -> str | None:
    if not problem.image:
        return "no image"
    if problem.topic not in SCIENCE_DOMAINS:
        return "outside the domains"
    # One file lists every split's problems, but each split's images are a download of their own.
    if problem.split != "test" and not images.is_dir():
        return f"no images/{problem.split} folder"
    return None


def _example(key: str, problem: Problem) -> Example:
    return Example.model_validate(
        {
            "id": f"scienceqa-{key}",
            "image": problem.image,
            "question": problem.question,
            "answer": [problem.choices[problem.answer]],
            "choices": problem.choices,
            "context": (problem.hint or "").strip(),
            "domain": problem.topic,
            "subtopic": problem.category,
            "source": "scienceqa",
            "answer_type": AnswerType.MULTIPLE_CHOICE,
        }
    )
