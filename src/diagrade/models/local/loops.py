"""Noticing that a reply is stuck in a loop, and finding the part of it before the repeats."""

import re
from collections.abc import Sequence

from diagrade.models.local.prompter import Prompter
from diagrade.questions.reader.statements import without_thoughts

_REPEATS = 6
_PATH_REPEATS = 12  # A path may rightly go round a cycle several times.
_LEAST_TOKENS = 64
_CHECK_EVERY = 8
_SEPARATORS = ("\n", ";", "；", "->", "→", ",", "，", "、", ".", "。")
_LETTER = re.compile(r"[^\W\d_]")
_ARROW = re.compile(r"->|→|=>")
_TABLE = re.compile(r"(?:^|\s)\|\s|\|\||\|\n|\t|\\\\|</t[dr]>")


def before_repeats(tokens: Sequence[int], prompter: Prompter) -> int | None:
    """How many tokens come before the repeats, or None unless the reply is stuck.

    It is stuck if it ends in the same words many times over. This depends on the tokens alone, so
    no pack, batch or draft changes it.
    """
    if len(tokens) < _LEAST_TOKENS or len(tokens) % _CHECK_EVERY:
        return None
    for period in range(1, len(tokens) // _REPEATS + 1):
        start = len(tokens) - period
        while start and tokens[start - 1] == tokens[start - 1 + period]:
            start -= 1
        if len(tokens) - start >= max(_REPEATS * period, _LEAST_TOKENS):
            break
    else:
        return None
    rounds = prompter.spoken(tokens[start : start + 2 * period])
    # Digits, rules and tables repeat for good reason, and a thought may yet leave its loop.
    if not _LETTER.search(rounds) or _TABLE.search(rounds):
        return None
    if (
        "\n" not in rounds
        and _ARROW.search(rounds)
        and len(tokens) - start < _PATH_REPEATS * period
    ):
        return None
    if not without_thoughts(prompter.decode(tokens)).strip():
        return None
    # The rounds may begin within an item, so the one in which the first round ends is finished.
    separator = next((mark for mark in _SEPARATORS if mark in rounds), "")
    for end in range(start + period, start + 2 * period):
        if prompter.spoken(tokens[start:end]).rstrip(" ").endswith(separator):
            return end
    return start + period
