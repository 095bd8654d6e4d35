"""What is asked, and what comes back."""

import base64
import html
import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from PIL import Image

from diagrade.images.annotate import Canvas, curve
from diagrade.images.picture import Picture

Items = tuple[str, ...]
Source = Literal["model", "search", "lookup", "evidence", "none"]
"""Who answered. "none" is a question that the graph didn't settle, with no model to ask."""

_PATH_COLOUR, _SHOWN_SIDE = "#d1480f", 560


class Form(StrEnum):
    """The form of answer that a question asks for."""

    CHOICE = "choice"  # the text of one of the choices
    YES_NO = "yes_no"  # "yes" or "no", in any language of question
    NUMBER = "number"
    TEXT = "text"  # one word, number, phrase or label
    LIST = "list"  # items in any order
    PATH = "path"  # items in order, with repeats
    OPEN = "open"  # not stated: one item or several
    GRAPH = "graph"  # the lines of the diagram's transcript

    @property
    def joint(self) -> str:
        """What stands between an answer's items, for a person to read."""
        return {Form.PATH: " → ", Form.GRAPH: "\n"}.get(self, "; ")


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
    json_instruction: str = ""
    """The question's own request for `[start] {"answer": ...} [end]`, which replaces ours."""
    prompt_template: str | None = None
    """How `request_for` words it. None is the usual wording."""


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
    query: Query | None = field(default=None, compare=False, repr=False)
    """What was asked, so that a notebook can show it. `ask` sets it, and a method need not."""
    confidence: float | None = None
    """How likely the method thinks it is to be right, from 0 to 1. None: it doesn't say."""

    def _repr_html_(self) -> str:
        """The question, the answer and how it was reached, over the picture with any path."""
        joint = (self.query.form if self.query else Form.OPEN).joint
        said = f"<b>{html.escape(joint.join(self.items))}</b>" if self.items else "<i>No answer</i>"
        how = self.trace.get("explanation") or ("" if self.items else "".join(self.replies[-1:]))
        lines = [
            html.escape(self.query.question) if self.query else "",
            said,
            html.escape(str(how)),
        ]
        parts = [f'<p style="white-space: pre-wrap">{line}</p>' for line in lines if line]
        if self.query:
            image, png = _with_path(self.query.image, self.trace), io.BytesIO()
            image.thumbnail((2 * _SHOWN_SIDE, 2 * _SHOWN_SIDE))  # Twice, for sharp screens.
            image.save(png, "PNG")
            width = round(image.width * min(1, _SHOWN_SIDE / max(image.size)))
            source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
            parts.append(f'<img src="{source}" width="{width}" alt="The picture">')
        # Jupyter would set text between two dollar signs as maths, in any other class.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _with_path(picture: Picture, trace: Mapping[str, Any]) -> Image.Image:
    """The picture with RD-MCTS's steps on it, numbered as in its explanation."""
    if not {"trajectory", "boxes", "hops"} <= trace.keys():
        return picture.to_pil()
    height, width = picture.pixels.shape[:2]
    placed = {
        at: (box[0] * width, box[1] * height, box[2] * width, box[3] * height)
        for at, box in enumerate(trace["boxes"])
        if box
    }
    canvas = Canvas(picture, placed.values())
    boxes = {at: canvas.corners(box) for at, box in placed.items()}
    arrows = [
        (str(number), curve(boxes[source], boxes[target]))
        for number, hops in enumerate(trace["hops"], start=1)
        for source, target in hops
        if source in boxes and target in boxes
    ]
    for box in boxes.values():
        canvas.frame(box, _PATH_COLOUR)
    for _, points in arrows:
        canvas.arrow(points, _PATH_COLOUR, dashed=False)
    for number, points in arrows:
        canvas.tag(number, tuple(points[len(points) // 2]), _PATH_COLOUR, "mm")
    return canvas.image
