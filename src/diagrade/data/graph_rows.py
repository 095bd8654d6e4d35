"""Rows of the form `graph`, which ask for a picture's whole graph."""

from collections.abc import Collection, Sequence
from pathlib import Path

from diagrade.data.folder import Dataset
from diagrade.data.stored import numbers_by_image
from diagrade.diagram.files import read_diagram
from diagrade.diagram.graph import Diagram
from diagrade.diagram.transcript import read_transcript, reading_order, transcript_lines
from diagrade.errors import UserError, require
from diagrade.limits import Limits
from diagrade.questions.example import Example
from diagrade.questions.prompts import TRANSCRIBE
from diagrade.questions.types import Form

_OF_THE_QUESTION = {"choices", "context", "alternatives", "constraints", "tolerance"}
_OF_THE_QUESTION |= {"level", "skill", "kind", "wording", "answer_type", "steps", "answerable"}


def true_graph(row: Example, dataset: Dataset) -> Diagram:
    """The graph in a row's picture: that of its `diagram` file, or else a graph row's answer."""
    if row.form is Form.GRAPH and not row.diagram:
        return read_transcript(row.answer)
    require(
        bool(row.diagram),
        f"Row {row.id} names no `diagram` file, so its picture's true graph isn't known.",
    )
    return read_true_graph(dataset.root / str(row.diagram), dataset.limits)


def graph_row(row: Example, dataset: Dataset) -> Example:
    """The graph row of this row's picture. It keeps the fields that describe the picture."""
    if row.form is Form.GRAPH:
        return row
    diagram = true_graph(row, dataset)
    return Example.model_validate(
        row.model_dump(exclude=_OF_THE_QUESTION)
        | {
            "id": f"{row.id}-graph",
            "question": TRANSCRIBE,
            "form": Form.GRAPH,
            "answer": transcript_lines(diagram),
            "labels": [node.label for node in reading_order(diagram)],
        }
    )


def graph_sources(rows: Sequence[Example], images: Collection[str]) -> list[Example]:
    """For each of these pictures, its own graph row, or the row to make one from.

    `rows` is the whole split, so that a picture's graph row is the same whatever else is asked.
    """
    return [
        max(map(rows.__getitem__, numbers), key=lambda r: (r.form is Form.GRAPH, bool(r.diagram)))
        for numbers in numbers_by_image(rows)
        if rows[numbers[0]].image in images
    ]


def read_true_graph(file: Path, limits: Limits) -> Diagram:
    if (diagram := read_diagram(file, limits)) is None:
        raise UserError(f"{file}: it holds no graph. Name a draw.io, BPMN or Mermaid file.")
    return diagram
