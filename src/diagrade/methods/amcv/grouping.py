"""Letting free-text answers that mean the same vote together."""

import re
from collections.abc import Sequence

from diagrade.models.embeddings import Embedder
from diagrade.questions.canonical import as_number, canonical
from diagrade.questions.types import Form, Items

# Embeddings barely tell "12 m" from "21 m", "point A" from "point B", or a claim from its denial.
_DECISIVE = re.compile(
    r"-?\d+(?:\.\d+)?|[<>=]+|[不没无非]"
    r"|\b(?:[b-z]|a$|no|not|never|none|cannot|(?:is|are|was|were|do|does|did|ca|wo)nt)\b"
)


def group_of(
    vote: Items, earlier: Sequence[Items], form: Form, embedder: Embedder, similarity: float
) -> Items:
    """The first of the `earlier` groups that `vote` belongs in, or else itself.

    A group is known by its first vote, so no later vote can regroup those already cast.
    """
    if form not in (Form.TEXT, Form.OPEN) or not _is_words(vote):
        return vote
    text = canonical(vote[0])
    for group in dict.fromkeys(filter(_is_words, earlier)):
        other = canonical(group[0])
        if _DECISIVE.findall(text) == _DECISIVE.findall(other):
            ours, theirs = embedder.embed([text, other])
            if ours @ theirs >= similarity:
                return group
    return vote


def _is_words(vote: Items) -> bool:
    return len(vote) == 1 and as_number(vote[0]) is None
