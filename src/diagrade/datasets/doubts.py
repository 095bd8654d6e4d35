"""Warnings about a user's rows that are valid, but may not mean what they are read as."""

import difflib
import re
from collections.abc import Sequence

from diagrade.datasets.choices import keyed, readings
from diagrade.datasets.records import Placed
from diagrade.progress import warn

_CHANGE_RESULTS = ("choices", "context", "level", "split", "tolerance", "views")
_NEAR = 0.8
_FIRST_CHOICE = re.compile(r"(?:(?:option|choice)[\s_]*[a01]|a)")
_SECOND_CHOICE = re.compile(r"(?:(?:option|choice)[\s_]*[b2]|b)")


def warn_of_doubts(records: Sequence[Placed]) -> None:
    _unread_columns(records)
    _letters_among_choices(records)


def _unread_columns(records: Sequence[Placed]) -> None:
    places = {name: place for place, record in reversed(records) for name in record}
    absent = [name for name in _CHANGE_RESULTS if name not in places]
    for name, place in places.items():
        if near := difflib.get_close_matches(name, absent, n=1, cutoff=_NEAR):
            warn(f"{place}: the column '{name}' has no effect. Did you mean '{near[0]}'?")
    first = next(filter(_FIRST_CHOICE.fullmatch, places), None)
    if first and "choices" in absent and any(map(_SECOND_CHOICE.fullmatch, places)):
        warn(
            f"{places[first]}: '{first}' looks like a choice, but these rows are asked without "
            "choices. List such columns under `columns: {choices: [...]}` in a mapping file."
        )


def _letters_among_choices(records: Sequence[Placed]) -> None:
    """Where other answers are letters, B may not mean the choice whose text is B."""
    lettered, doubtful = False, []
    for place, record in records:
        if "choices" in record:
            as_text, as_letter = readings(record["answer"], keyed(record["choices"], place))
            lettered |= as_text is None and as_letter is not None
            if as_text and as_letter and as_text != as_letter:
                doubtful.append(place)
    if lettered and doubtful:
        warn(
            f"{doubtful[0]}: this answer is one choice's text and another's letter (rows like it: "
            f"{len(doubtful)}). It is read as the text, though other rows give letters. For "
            "letters, give a mapping file `answers: letter`."
        )
