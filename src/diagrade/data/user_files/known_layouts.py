"""Reading the layouts that are published widely, with no mapping file.

These are conversations, VLMEvalKit's tables, Hugging Face's datasets, and VQA's lists of answers.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from diagrade.data.image_store import ImageStore, is_embedded
from diagrade.data.user_files.cells import (
    SPLIT_NAMES,
    answers_in,
    is_blank,
    is_nan,
    objects,
    spelling,
    structured,
    text,
    unless_nan,
)
from diagrade.data.user_files.choices import gather_choices, settle_notation
from diagrade.data.user_files.conversations import (
    ANSWER_TAG,
    TURN,
    exchanges,
    turns_of,
    with_turns,
    without_marks,
)
from diagrade.data.user_files.graphs import with_graph
from diagrade.data.user_files.records import (
    ALIASES,
    CONVERSATIONS,
    Header,
    Mapped,
    Placed,
    Record,
    filled,
    whole_records,
)
from diagrade.errors import require
from diagrade.progress import note, warn
from diagrade.questions.example import Example

_FIELDS = (*Example.model_fields, "options")
_TALKS = (*CONVERSATIONS, "prompt", "input")
# A sentence or a box is one answer, and no list, whatever separators it holds.
_IS_ONE_TEXT = re.compile(r"(?s);.*(?:\n|[.!?。]$)|\n.*;|^\[[-\d\s.,\[\]]+\]$")
_END_MARK = re.compile(r"^<image(?: 1)?>\s*|\s*<image(?: 1)?>$")
_BY_BARS_OR_LINES = re.compile(r"[^|;\n\[{]+(?:[|\n][^|;\n]+)+")
_OUR_LEVEL = re.compile(r"(?:(?:level|lvl|lv|l)[\s._-]*)?0*[1-4](?:\.0+)?")
_NAMES_THE_RIGHT_ONE = re.compile(r"(is_?)?correct.*|right_answer|answer_?(idx|index|key|label)")


def read_rows(
    files: Sequence[Path], required: Sequence[str], images: ImageStore, fix: str = ""
) -> list[Placed]:
    """The records of files that have no mapping, each with the `required` fields and no blanks."""
    header = Header(required, f"Name the columns {', '.join(required)}{fix}.")
    records = [placed for file in files for placed in whole_records(file, header, images)]
    rows = []
    for place, record in recognised(records, files, images, Mapped()):
        # A folder's hash has always counted a NaN in a column of the user's own.
        nans = {n: v for n, v in record.items() if is_nan(v) and n not in _FIELDS}
        record = with_graph(record, place, images) if "answer" in required else record
        rows.append((place, filled(record, place, required) | nans))
    return rows


def recognised(
    records: Sequence[Placed], files: Sequence[Path], images: ImageStore, mapped: Mapped
) -> list[Placed]:
    """The records under our names. One that has them already stays as it is."""
    is_kit = _is_vlmevalkit(records, images, mapped)
    is_benchmark = is_kit or any(file.suffix.lower() == ".parquet" for file in files)
    rows, text_only = [], []
    for place, record in _from_vlmevalkit(records, mapped) if is_kit else records:
        column = None
        if "question" not in mapped.fields and is_blank(record.get("question")):
            if "answer" not in mapped.fields:
                record = with_turns(record)
            column = next((name for name in _TALKS if turns_of(record.get(name))), None)
        for at, row in _by_turn(record, column, place, images, mapped):
            row = _renamed(row, at, images, mapped)
            may_lack = (is_benchmark or column) and "image" not in mapped.fields
            if may_lack and is_blank(row.get("image")):
                text_only.append(at)
            else:
                rows.append((at, row))
    if text_only:
        require(bool(rows), f"{text_only[0]}: no row has an image. Give each an 'image'.")
        count = f"{len(text_only):,} of {len(rows) + len(text_only):,}"
        warn(f"{count} questions have no image and are left out. The first is at {text_only[0]}.")
    if any(TURN in row for _, row in rows) and "id" not in mapped.fields:
        _drop_repeated_ids(rows)
    if is_benchmark and "level" not in {*mapped.fields, *mapped.columns}:
        _set_other_levels_aside(rows)
    is_lettered = gather_choices(rows, mapped)
    if is_benchmark or is_lettered:
        for _, row in rows:
            if mapped.is_free("context", row) and "hint" in row.keys() - mapped.columns:
                row["context"] = unless_nan(row.pop("hint"))
    if {"answer", "choices"}.isdisjoint(mapped.fields):
        settle_notation(rows, is_lettered)
    return rows


def _is_vlmevalkit(records: Sequence[Placed], images: ImageStore, mapped: Mapped) -> bool:
    if "image" in mapped.fields or not all("index" in record for _, record in records):
        return False
    return any(
        any(map(is_embedded, images.names(record.get("image"), place)))
        or ("image_path" in record and "image" not in record)
        for place, record in records
    )


def _from_vlmevalkit(records: Sequence[Placed], mapped: Mapped) -> Iterator[Placed]:
    """An image may be the index of the row that holds it, and an answer may list alternatives."""
    by_index = {spelling(record["index"]): record.get("image") for _, record in records}
    splits = {spelling(record["split"]) for _, record in records if "split" in record}
    # Its `split` is often a slice, such as test_human or testmini.
    is_slice = not splits <= SPLIT_NAMES.keys() and not any("train" in each for each in splits)
    for place, record in records:
        row, image = dict(record), record.get("image")
        if isinstance(image, str | int | float) and len(str(image)) <= 64 and not is_blank(image):
            row["image"] = by_index.get(spelling(image), image)
        answers = structured(cell) if isinstance(cell := row.get("answer"), str) else None
        if isinstance(cell, str) and re.search("<OR>|<AND>", cell):  # MM-Vet's notation.
            answers = [each.replace("<AND>", ";") for each in cell.split("<OR>")]
        if isinstance(answers, list) and any(isinstance(each, str) for each in answers):
            row |= {} if "answer" in mapped.fields else {"answer": None, "answers": answers}
        if len(by_index) == len(records) and mapped.is_free("id", row):
            row["id"] = row["index"]
        if is_slice and "split" in row.keys() - {*mapped.fields, *mapped.columns}:
            row.setdefault("subset", row.pop("split"))
        yield place, row


def _by_turn(
    record: Record, column: str | None, place: str, images: ImageStore, mapped: Mapped
) -> Iterator[Placed]:
    """A record for each question of its conversation, if it has one."""
    if column is None:
        yield place, record
        return
    beside = [name for name in ("image", *ALIASES["image"]) if name in record]
    listed = next(filter(None, (images.names(record[name], place) for name in beside)), [])
    turns = turns_of(record[column]) + turns_of(record.get("completion"))
    found = exchanges(turns, listed, images, place)
    used = {column, "completion", "question", *beside}
    rest = {name: v for name, v in record.items() if name not in used or name in mapped.columns}
    require(
        "image" not in mapped.fields or len({str(each.images) for each in found}) < 2,
        f"{place}: these turns have several images. Remove `image` from the mapping.",
    )
    for number, each in enumerate(found, start=1):
        row = rest | {"question": each.question, TURN: number if len(found) > 1 else None}
        row |= {} if "image" in mapped.fields else {"image": each.images}
        if each.answer:  # If the last turn is the user's, a column may hold the answer.
            row.pop("answers", None)
            row["answer"] = [each.answer] if _IS_ONE_TEXT.search(each.answer) else each.answer
        yield f"{place}, question {number}" if len(found) > 1 else place, row


def _set_other_levels_aside(rows: Sequence[Placed]) -> None:
    """Another benchmark's `level`, such as easy or 5, isn't one of RD-Bench's four."""
    levels = ((place, row["level"]) for place, row in rows if not is_blank(row.get("level")))
    if other := next(
        (each for each in levels if not _OUR_LEVEL.fullmatch(spelling(each[1]))), None
    ):
        note(f"{other[0]}: 'level' is {other[1]!r:.60}, so this column is kept as `source_level`.")
        for _, row in rows:
            row["source_level"] = row.pop("level", None)


def _drop_repeated_ids(rows: Sequence[Placed]) -> None:
    """LLaVA's files often give a conversation the id of its image."""
    ids = [(str(row["id"]), row.get(TURN)) for _, row in rows if "id" in row]
    if len(set(ids)) < len(ids):
        for _, row in rows:
            row["conversation_id"] = row.pop("id", None)


def _renamed(record: Record, place: str, images: ImageStore, mapped: Mapped) -> Record:
    row = dict(record)
    if mapped.is_free("answer", row):
        # Hugging Face's ChartQA and OpenAI's evals list acceptable answers under these names.
        for name in ("label", "ideal") if "query" in row else ("ideal",):
            if isinstance(row.get(name), list):
                row.setdefault("answers", row.pop(name))
    row |= _acceptable_answers(row, place, mapped)
    # These two names are too common to trust outside LLaVA's and Inspect's evaluation files.
    more = {"question": ["text"] * ("question_id" in row), "answer": ["target"] * (TURN in row)}
    free = row.keys() - mapped.columns
    for field in ("image", "question", "answer", "choices"):
        column = next((n for n in (*ALIASES[field], *more.get(field, ())) if n in free), None)
        if column and mapped.is_free(field, row):
            row[field] = row.pop(column)
    if mapped.is_free("answer", row) and (gold := _rewarded_answer(row)) is not None:
        row["answer"] = gold
    if "image" not in mapped.fields:
        _find_image(row, place, images, mapped)
    if "question" not in mapped.fields and isinstance(question := row.get("question"), str):
        question = _END_MARK.sub("", question)
        if is_embedded(row.get("image")):  # MMMU writes "In <image 1>, ...".
            question = question.replace("<image 1>", "the image")
            question = without_marks(question) if "<image>" in question else question
        row["question"] = question
    return row


def _rewarded_answer(row: Record) -> Any:
    """Data for reinforcement learning has verl's `reward_model`, or a tagged `solution`."""
    if isinstance(reward := structured(row.get("reward_model")), dict):
        return reward.get("ground_truth")
    tagged = ANSWER_TAG.search(str(row.get("solution")))
    return tagged[1] if tagged else None


def _find_image(row: Record, place: str, images: ImageStore, mapped: Mapped) -> None:
    """An embedded image is the row's under any name. MathVista's `image` only names its file."""
    if "image" in row and "decoded_image" not in row:
        row["image"] = images.name(row["image"], place)
        return
    free = [name for name in row if name not in mapped.columns]
    held = [name for name in free if any(map(is_embedded, images.names(row[name], place)))]
    if held or "image" in row:
        row["image"] = images.name([row.pop(name) for name in held] or row["image"], place)


def _acceptable_answers(row: Record, place: str, mapped: Mapped) -> Record:
    """The fields that a row's `answers` or `alternatives` give."""
    names = ("answers", *ALIASES["alternatives"])
    column = next((name for name in names if not is_blank(row.get(name))), "alternatives")
    given = row.get(column)
    if isinstance(given, str) and _BY_BARS_OR_LINES.fullmatch(given):
        given = re.split(r"[|\n]", given)
    if not (listed := answers_in(given)) or "alternatives" in mapped.fields:
        return {}
    if column in mapped.columns:
        return {}
    answer = text(row.get("answer"))
    named = [*ascii_uppercase[: len(listed)], *map(str, range(len(listed)))]
    keys = [*row, *(key.lower() for each in objects(row[column]) for key in each)]
    are_choices = any(map(_NAMES_THE_RIGHT_ONE.fullmatch, keys)) or (
        column == "alternatives" if answer in listed else answer in named
    )
    require(
        len(listed) < 2 or "choices" in row or column in ALIASES["alternatives"] or not are_choices,
        f"{place}: '{column}' seems to hold choices, and each would be scored as right. Rename "
        "it 'choices', or name it under `columns` in a mapping file, as choices or alternatives.",
    )
    is_first = column == "answers" or row.keys().isdisjoint(("alternatives", *ALIASES["answer"]))
    if is_blank(answer) and "answer" not in mapped.fields and is_first:
        return {"answer": listed[0], "alternatives": listed[1:], column: None}
    return {"alternatives": listed}
