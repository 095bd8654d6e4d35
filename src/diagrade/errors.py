"""The error that a user can fix, and help with wording it."""

import difflib
from collections.abc import Iterable


class UserError(Exception):
    """A mistake in the input. The message names the cause and the fix; no traceback is shown."""


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or all of them if none is near."""
    names = sorted(known)
    near = difflib.get_close_matches(name, names, n=1)
    return f"Did you mean '{near[0]}'?" if near else f"Choose from: {', '.join(names)}."


def require(condition: bool, message: str) -> None:
    if not condition:
        raise UserError(message)
