"""A user's file as records: JSON, JSON Lines, CSV, and by their own modules Parquet and .xlsx.

A record is one row as the file has it, and comes with its place ("file:line") for messages.
"""

import csv
import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from diagrade.data.image_store import BASE64_IMAGE, ImageStore
from diagrade.data.user_files.cells import is_blank
from diagrade.errors import UserError, require, suggest
from diagrade.files import read_text
from diagrade.limits import DEFAULT_LIMITS

TITLE_LINES = 50
"""How far down a table its header may be."""
_OTHER_NAMES = {
    "image": "images image_bytes image_base64 image_path img_path image_file image_filename "
    "image_name image_local_name img imgname img_name file_name filename picture 图片 image_url",
    "question": "query prompt problem question_text 问题",
    "answer": "answers label ground_truth correct_answer gt_answer gold_answer answerkey "
    "answer_key correct_choice_idx expected_answer expected_output reference_answer ideal 答案",
    "choices": "options answer_choices answer_options multi-choice_options 选项",
    "alternatives": "acceptable_answers accepted_answers valid_answers gold_answers ground_truths "
    "alternative_answers alt_answers answer_aliases aliases",
}
ALIASES = {
    field: tuple(dict.fromkeys(n.replace("_", gap) for n in names.split() for gap in "_ "))
    for field, names in _OTHER_NAMES.items()
}
"""The columns that a field is read from, in this order, in a row that has none of its own name."""
CONVERSATIONS = ("conversations", "conversation", "messages", "texts", "contents")
LETTERED = re.compile(r"(?:option|choice)[\s_]*([a-z]|\d\d?)|([a-z])")
"""A column that holds one choice."""
KEY = "_key"
"""The column that holds a row's key, where rows are the values of one object."""
Record = dict[str, Any]
Placed = tuple[str, Record]
"""A record, after its "file:line"."""
SUFFIXES = (".jsonl", ".json", ".csv", ".tsv", ".parquet", ".xlsx", ".xlsm")
"""Those by which a file in a folder is known to hold rows."""

_DELIMITERS = ",;\t|"
_LONGEST_CELL = 2**31 - 1  # One may hold an image.
_ONE_TO_A_LINE = "Write each row as one JSON object on a line of its own."
_WORKBOOKS = (".xlsx", ".xlsm")
_TABLES = (".csv", ".tsv", ".txt")
_UNREAD = (".xls", ".xlsb", ".ods", ".numbers", ".arrow", ".zip", ".gz")


@dataclass(frozen=True)
class Header:
    needed: Sequence[str]
    fix: str

    def has(self, name: str) -> bool:
        """Whether this column can stand for a needed one."""
        return any(name in _names_for(each) for each in self.needed)

    def missing(self, names: Collection[str]) -> list[str]:
        missing = [each for each in self.needed if _names_for(each).isdisjoint(names)]
        # Rows of the form graph need no question, and with a diagram file no answer.
        optional = ("question", "answer") if "diagram" in names else ("question",)
        return [each for each in missing if not ("form" in names and each in optional)]

    def is_misspelt(self, names: Collection[str]) -> bool:
        """Whether these names lack one column, and have something like it."""
        missing = self.missing(names)
        return len(missing) == 1 and bool(get_close_matches(missing[0], names))

    def not_found(self, path: Path, lines: Iterable[tuple[str, Collection[str]]]) -> UserError:
        """Blames the one of these lines, each after its place, that is most like a header."""
        tried = [(self.missing(names), names, place) for place, names in lines if names]
        if not tried:
            return UserError(f"{path} is empty. Give it a header and some rows.")
        missing, names, place = min(tried, key=lambda each: (len(each[0]), len(each[1]) < 3))
        return UserError(
            f"{place}: the header has no column '{missing[0]}'. "
            f"{suggest(missing[0], [name[:60] for name in names]):.300} {self.fix}"
        )


@dataclass(frozen=True)
class Mapped:
    """What a mapping file settles, and so is left to it."""

    fields: Collection[str] = ()
    columns: Collection[str] = ()

    def is_free(self, field: str, row: Record) -> bool:
        """Whether neither the row nor the mapping gives this field."""
        return field not in row and field not in self.fields


def read_records(path: Path, required: Sequence[str]) -> Iterator[Placed]:
    """Each record's non-blank fields, which include the `required` ones."""
    header = Header(required, f"Name the columns {', '.join(required)}.")
    for place, record in whole_records(path, header, ImageStore(path.parent, DEFAULT_LIMITS)):
        yield place, filled(record, place, required)


def whole_records(
    path: Path, header: Header, images: ImageStore, under: str = ""
) -> Iterator[Placed]:
    """Each record under lower-case names, with its blanks. `under` is a JSON key or a sheet."""
    suffix = path.suffix.lower()
    require(
        suffix not in _UNREAD,
        f"{path}: diagrade reads no {suffix}. Save it as CSV, JSONL, Parquet or .xlsx.",
    )
    if suffix == ".parquet":  # The two libraries take a second to load.
        from diagrade.data.user_files.parquet import parquet_rows

        rows = parquet_rows(path, images)
    elif suffix in _WORKBOOKS:
        from diagrade.data.user_files.xlsx import xlsx_rows

        rows = xlsx_rows(path, header, images, under)
    else:
        text = read_text(path)
        is_json = suffix == ".txt" and text.lstrip().startswith(("{", "["))
        is_table = suffix in _TABLES and not is_json
        rows = _csv_rows(path, text, header) if is_table else _json_rows(path, text, under)
    for place, pairs in rows:
        yield place, lower_cased(pairs, place)


def lower_cased(pairs: Iterable[tuple[str, Any]], place: str) -> Record:
    named = [(name.strip().lower(), value) for name, value in pairs if name.strip()]
    record = {name: v.strip() if isinstance(v, str) else v for name, v in named}
    if len(record) < len(named):
        ((twice, _),) = Counter(name for name, _ in named).most_common(1)
        raise UserError(f"{place}: '{twice}' is given twice. Remove one of them.")
    return record


def filled(record: Record, place: str, required: Collection[str]) -> Record:
    kept = {name: value for name, value in record.items() if not is_blank(value)}
    for name in required:
        if name not in kept:
            has = "" if name in record else f" This one has: {', '.join(record):.200}."
            raise UserError(
                f"{place}: '{name}' is missing or empty. "
                f"Every row needs {', '.join(required)}.{has}"
            )
    return kept


def _names_for(needed: str) -> set[str]:
    # A mapping may name a key inside a cell, as in meta.level.
    others = (*ALIASES[needed], *CONVERSATIONS) if needed in ALIASES else ()
    others += ALIASES["alternatives"] if needed == "answer" else ()
    return {needed, needed.partition(".")[0], *others}


def _csv_rows(path: Path, text: str, wanted: Header) -> Iterator[tuple[str, list[tuple[str, Any]]]]:
    """Each row's place and its cells by name."""
    lines = text.split("\n")
    skipped, delimiter = _find_header(path, lines, wanted)
    # VLMEvalKit's tables are written by pandas, which has no decimal comma.
    by_pandas = delimiter == "\t" and ("image_path" in lines[skipped] or BASE64_IMAGE.search(text))
    csv.field_size_limit(_LONGEST_CELL)
    body = (f"{line}\n" for line in lines[skipped:])
    rows = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        header = next(rows)
        named = max((at for at, name in enumerate(header, start=1) if name.strip()), default=0)
        line = skipped + rows.line_num + 1
        for cells in rows:
            place = f"{path}:{line}"
            require(
                not any(cell.strip() for cell in cells[named:]),
                f"{place}: this row has more cells than the header. "
                f"Put double quotes around any cell that holds {delimiter!r}.",
            )
            if delimiter != "," and not (by_pandas and "index" in header):
                _refuse_decimal_commas(cells, place)
            if any(cell.strip() for cell in cells) and cells != header:
                yield place, list(zip(header, cells + [""] * len(header), strict=False))
            line = skipped + rows.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"{path}:{line}: this row is malformed ({error}). Check its quotes."
        ) from error


def _refuse_decimal_commas(cells: list[str], place: str) -> None:
    """Spreadsheets that don't separate by commas often write 1.2 as "1,200"."""
    for cell in cells:
        require(
            not re.fullmatch(r"[-+]?[\d.]+,\d+ ?%?", cell.strip()),
            f"{place}: the comma in {cell} could mark decimals or thousands. Write the number "
            "with a decimal point and no other separator.",
        )


def _find_header(path: Path, lines: list[str], wanted: Header) -> tuple[int, str]:
    """How many title lines stand above the header, and the delimiter that the header uses."""
    tried = []
    for at, line in enumerate(lines[:TITLE_LINES]):
        for delimiter in _DELIMITERS:
            names = {cell.strip().strip('"').strip().lower() for cell in line.split(delimiter)}
            if not wanted.missing(names) and line.strip():
                return at, delimiter
            tried.append((f"{path}:{at + 1}", names - {""}))
    raise wanted.not_found(path, tried)


def _json_rows(path: Path, text: str, under: str) -> Iterator[tuple[str, list[tuple[str, Any]]]]:
    """Each row's place and its fields. `under` is the dotted key of the rows in a document."""
    is_document = under or text.lstrip().startswith("[") or _is_one_object(path, text)
    for place, row in _in_document(path, text, under) if is_document else _by_line(path, text):
        require(isinstance(row, dict), f"{place}: this isn't a JSON object. {_ONE_TO_A_LINE}")
        yield place, list(row.items())


def _is_one_object(path: Path, text: str) -> bool:
    first, _, rest = text.strip().partition("\n")
    in_lines = first.rstrip().endswith("}") and rest.lstrip().startswith("{")
    return path.suffix.lower() == ".json" and bool(first) and not in_lines


def _by_line(path: Path, text: str) -> Iterator[tuple[str, Any]]:
    # Not splitlines, which also breaks at characters that a JSON string may hold.
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            yield f"{path}:{number}", _parsed(line, path, number, _ONE_TO_A_LINE)


def _in_document(path: Path, text: str, under: str) -> Iterator[tuple[str, Any]]:
    rows = _parsed(text, path, 1, "Mend the file there.")
    for key in under.split(".") if under else ():
        require(isinstance(rows, dict), f"{path} has no key '{key}'. Remove or correct `rows`.")
        require(key in rows, f"{path} has no key '{key}'. {suggest(key, rows):.300}")
        rows = rows[key]
    if isinstance(rows, dict) and all(isinstance(row, dict) for row in rows.values()):
        return ((f"{path}, row '{key}'", row | {KEY: key}) for key, row in rows.items())
    if isinstance(rows, dict) and (lists := _lists_of_rows(rows)):
        require(
            len(lists) == 1,
            f"{path}: the rows may be under '{lists[0]}' or '{lists[-1]}'. Give --data a mapping "
            f"file that says which, as in `rows: {'.'.join(filter(None, (under, lists[0])))}`.",
        )
        rows = rows[lists[0]]  # As in DocVQA's and TextVQA's files.
    listed = rows if isinstance(rows, list) else [rows]
    return ((f"{path}, row {number}", row) for number, row in enumerate(listed, start=1))


def _lists_of_rows(document: dict[str, Any]) -> list[str]:
    if {"image", "question", "prompt", *CONVERSATIONS} & set(
        map(str.lower, document)
    ):  # It is one row.
        return []
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    return [key for key, value in lists.items() if isinstance(value[0], dict)]


def _parsed(text: str, path: Path, line: int, fix: str) -> Any:
    try:
        value = json.loads(text, object_pairs_hook=_object)
        if "\\ud" in text or "\\uD" in text:
            json.dumps(value, ensure_ascii=False).encode()  # Half a surrogate pair isn't text.
    except (ValueError, RecursionError) as error:
        reason, line = getattr(error, "msg", error), line + getattr(error, "lineno", 1) - 1
        if "escape" in str(reason):
            fix = "Write paths with /, or double each backslash."
        raise UserError(f"{path}:{line}: this isn't valid JSON ({reason}). {fix}") from error
    return value


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        for name, value in pairs:
            if value is not found[name] and value != found[name]:
                raise ValueError(f"'{name}' is given twice")
    return found
