"""SADU's reply format, `[start] {"answer": ...} [end]`, which its questions ask for themselves."""

import json
import re
from typing import Any

from diagrade.questions.types import Form, Items

_TAGGED = re.compile(r"\[start\](.*?)\[end\]", re.DOTALL)
# The slips that SADU's scorer forgives too: the prompt's own "x2", ..., and "}]" for "]}".
_PLACEHOLDERS = re.compile(r'(?:, "x1")?(?:, "x2")?, \.\.\.')
_SWAPPED_END = re.compile(r"\}\]$")
_PAIR = re.compile(r"""\[\s*(["'])(.*?)\1\s*,\s*(["'])(.*?)\3\s*\]""")
_BLANKS: dict[str, Any] = {"[]": [], '""': [""]}
"""The items for an empty list and an empty text. No items would mean that no answer was given."""


def read_tagged(text: str, form: Form) -> Items:
    """The first tagged answer's items. There are none if the reply isn't in the format."""
    if not (tagged := _TAGGED.search(text)):
        return ()
    written = _SWAPPED_END.sub("]}", _PLACEHOLDERS.sub("", tagged[1].strip()))
    try:
        value = json.loads(written)["answer"]
        json.dumps(value, ensure_ascii=False).encode()  # Half a character can't be stored.
    except (ValueError, KeyError, TypeError, RecursionError):
        return ()
    return items_of(value, form)


def items_of(value: Any, form: Form) -> Items:
    """A JSON answer as items. A path is one relation's two ends, and the first listed counts."""
    listed = value if isinstance(value, list) else [value]
    if form is Form.PATH and (pairs := [pair for each in listed if (pair := _pair(each))]):
        listed = min(pairs, key=str)
    elif len(listed) == 1 and isinstance(listed[0], list):
        listed = listed[0]
    return tuple(map(_item, listed)) or ("[]",)


def tagged_reply(items: Items, form: Form) -> str:
    texts = [text for item in items for text in _BLANKS.get(item, [item])]
    value = json.dumps([texts] if form is Form.PATH else texts, ensure_ascii=False)
    return f'[start]\n{{"answer": {items[0] if form is Form.NUMBER else value}}}\n[end]'


def _pair(value: Any) -> list[Any]:
    """The format asks for strings, so models also write a pair inside one."""
    if isinstance(value, str) and (pair := _PAIR.fullmatch(value)):
        return [pair[2], pair[4]]
    return value if isinstance(value, list) else []


def _item(value: Any) -> str:
    if isinstance(value, str):
        return value if value.strip() else '""'
    is_whole = isinstance(value, float) and value.is_integer()
    return json.dumps(int(value) if is_whole else value, ensure_ascii=False)
