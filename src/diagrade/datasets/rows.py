"""From a record, as people write them, to a checked row."""

import json
import re
from string import ascii_uppercase
from typing import Any, TypeVar

from pydantic import ValidationError

from diagrade.datasets.records import Record
from diagrade.errors import UserError, require
from diagrade.limits import Limits
from diagrade.questions.canonical import as_number
from diagrade.questions.example import Example, Question
from diagrade.questions.types import Form

Row = TypeVar("Row", bound=Question)

_FIX = "Correct the row, or remove it."
_TEXT_FIELDS = ("id", "question", "context", "category", "layout", "domain", "subtopic", "skill")


def to_question(record: Record, place: str, limits: Limits) -> Question:
    return _checked(Question, _tidied(record), place, limits)


def to_example(record: Record, place: str, default_id: str, limits: Limits) -> Example:
    row = _tidied({"id": default_id, **record})
    row["answer"] = _answer(row["answer"], row.get("choices"), row.get("form"))
    if isinstance(row.get("constraints"), str):
        row["constraints"] = _from_json(row["constraints"])
    if isinstance(row.get("level"), str):
        row["level"] = row["level"].upper().removeprefix("L")
    example = _checked(Example, row, place, limits)
    require(all(map(str.strip, example.answer)), f"{place}: 'answer' holds an empty item. {_FIX}")
    if example.form is Form.YES_NO:
        said = tuple(item.lower() for item in example.answer)
        require(
            said in (("yes",), ("no",)), f"{place}: a yes_no row's 'answer' is yes or no. {_FIX}"
        )
    if example.form is Form.NUMBER:
        is_number = len(example.answer) == 1 and as_number(example.answer[0]) is not None
        require(is_number, f"{place}: a number row's 'answer' is one number. {_FIX}")
    return example


def _tidied(record: Record) -> Record:
    row = record | {name: _text(record[name]) for name in _TEXT_FIELDS if name in record}
    row |= {name: _items(row[name]) for name in ("choices", "labels", "views") if name in row}
    return row | {name: _path(row[name]) for name in ("image", "diagram", "views") if name in row}


def _checked(kind: type[Row], row: Record, place: str, limits: Limits) -> Row:
    require("options" not in row or "choices" in row, f"{place}: rename 'options' to 'choices'.")
    try:
        made = kind.model_validate(row)
    except ValidationError as error:
        raise UserError(f"{place}: {first_problem(error)} {_FIX}") from error
    require(all(map(str.strip, made.choices)), f"{place}: 'choices' holds an empty item. {_FIX}")
    length = sum(map(len, (made.question, made.context, *made.choices)))
    limits.check("question_chars", length, f"{place}: the question")
    return made


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    field, message = (
        ".".join(map(str, problem["loc"])),
        problem["msg"].removeprefix("Value error, "),
    )
    if not field:
        return f"{message}."
    found = "" if problem["type"] == "missing" else f" is {problem['input']!r:.60}"
    return f"'{field}'{found}: {message.replace('Input should', 'it should')}."


def _answer(value: Any, choices: Any, form: Any) -> Any:
    if not isinstance(choices, list):
        whole = form == Form.TEXT and isinstance(value, str) and not value.startswith("[")
        return [value] if whole else _items(value, r";|->|→" if form == Form.PATH else ";")
    items = [_text(value)] if _text(value) in choices else _items(value)
    letters = dict(zip(ascii_uppercase, choices, strict=False))
    if isinstance(items, list) and len(items) == 1 and items[0] not in choices:
        return [letters.get(str(items[0]), items[0])]
    return items


def _items(value: Any, separators: str = ";") -> Any:
    """A list of texts, from a list, a JSON list in a cell, or items between semicolons."""
    if isinstance(value, str) and value.startswith("["):
        value = _from_json(value)
    if isinstance(value, str):
        return [item.strip() for item in re.split(separators, value) if item.strip()]
    return [_text(item) for item in value] if isinstance(value, list) else [_text(value)]


def _from_json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def _text(value: Any) -> Any:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value) if isinstance(value, int | float) and value == value else value


def _path(value: Any) -> Any:
    if isinstance(value, list):
        return [_path(item) for item in value]
    return value.replace("\\", "/").removeprefix("./") if isinstance(value, str) else value
