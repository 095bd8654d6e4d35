"""One value of a user's file, as spreadsheets, pandas and people write it."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

TRUTHS = {"true": "yes", "false": "no"}

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_NUMPY_LIST = re.compile(rf"\[(?:\s*(?:{_QUOTED}))++\s*\]")
_UNREADABLE = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)


def is_blank(value: Any) -> bool:
    return value in (None, "", []) or is_nan(value)


def is_nan(value: Any) -> bool:
    """NaN is how pandas writes a blank."""
    return bool(value != value)


def text(value: Any) -> Any:
    """A number or a truth value as text. Anything else is left for the row's checks."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value) if isinstance(value, int | float) and not is_nan(value) else value


def spelling(value: Any) -> str:
    """What names are compared by. A column with blanks in it turns 3 into 3.0."""
    return re.sub(r"^(\d+)\.0$", r"\1", str(value).strip().lower())


def items(value: Any, separators: str = ";") -> list[Any]:
    """A list of texts, from a list, a list written in a cell, or items between semicolons."""
    if isinstance(value, str) and value.startswith("["):
        value = _written_list(value)
    if isinstance(value, str):
        return [item.strip() for item in re.split(separators, value) if item.strip()]
    return [text(item) for item in value] if isinstance(value, list) else [text(value)]


def structured(value: Any) -> Any:
    """The list or dict that a cell holds, as JSON or as Python prints it. Otherwise the value."""
    if not isinstance(value, str) or not value.startswith(("[", "{")):
        return value
    # Python would join NumPy's ['a' 'b'] into one item.
    numpy = _NUMPY_LIST.fullmatch(value)
    written = f"[{','.join(re.findall(_QUOTED, value))}]" if numpy else value
    for read in (json.loads, ast.literal_eval):
        with suppress(*_UNREADABLE), warnings.catch_warnings(action="ignore"):
            # Through JSON, which refuses sets and bytes, and UTF-8, which refuses half a character.
            found = json.loads(json.dumps(read(written), ensure_ascii=False).encode().decode())
            return found if isinstance(found, list if value[0] == "[" else dict) else value
    return value


def _written_list(cell: str) -> Any:
    """Python's notation counts only for texts, since [.5, 1] or [(1,2)] may be one answer."""
    found = structured(cell)
    if isinstance(found, list) and not all(isinstance(item, str) for item in found):
        try:
            json.loads(cell)
        except _UNREADABLE:
            return cell
    return found


def file_path(value: Any) -> Any:
    return value.replace("\\", "/").removeprefix("./") if isinstance(value, str) else value
