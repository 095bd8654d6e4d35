"""What is asked, and what comes back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from diagrade.images.picture import Picture

Items = tuple[str, ...]
Source = Literal["model", "search", "lookup", "evidence"]


class Form(StrEnum):
    """The form of answer that a question asks for."""

    CHOICE = "choice"  # the text of one of the choices
    YES_NO = "yes_no"  # "yes" or "no", in any language of question
    NUMBER = "number"
    TEXT = "text"  # one word, number, phrase or label
    LIST = "list"  # items in any order
    PATH = "path"  # items in order, with repeats
    OPEN = "open"  # not stated: one item or several


@dataclass(frozen=True)
class Query:
    """All that a method may know of a question. There is no gold answer, graph or level here."""

    image: Picture
    question: str
    form: Form = Form.OPEN
    choices: Items = ()
    context: str = ""
    views: tuple[Picture, ...] = ()
    """The benchmark's perturbed views of the image, where the protocol lets a method see them."""


@dataclass(frozen=True)
class Answer:
    """A method's answer to one query, and what it cost. No items means that none could be read."""

    items: Items
    replies: tuple[str, ...] = ()
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    unreadable: int = 0
    """How many of the replies held no answer."""
    source: Source = "model"
    votes: tuple[Items, ...] = ()
    """For a method that votes: what it read from the image, and then from each view."""
    trace: Mapping[str, Any] = field(default_factory=dict)
    """How the answer was reached, as JSON values. `ask` prints its "explanation"."""
    empty: int = 0
    refused: int = 0
    cut_off: int = 0
    """How many of the replies were empty, were refused, and hit their token cap."""
