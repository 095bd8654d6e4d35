"""A user's rows of the form `graph`, whose answer is a transcript, Mermaid or a `diagram` file."""

from dataclasses import replace
from typing import Any

from diagrade.data.image_store import ImageStore
from diagrade.data.user_files.cells import file_path, is_blank, spelling, structured
from diagrade.data.user_files.records import Record
from diagrade.diagram.files import read_diagram
from diagrade.diagram.graph import Diagram
from diagrade.diagram.mermaid import category_of, read_mermaid
from diagrade.diagram.mermaid_text import blocks_in
from diagrade.diagram.transcript import read_transcript, reading_order, transcript_lines
from diagrade.errors import UserError, require
from diagrade.limits import Limits
from diagrade.parsing.transcribed import is_mermaid, respelt, stated_category
from diagrade.questions.prompts import TRANSCRIBE
from diagrade.questions.types import Form


def is_graph(record: Record) -> bool:
    return spelling(record.get("form")) == Form.GRAPH


def with_graph(record: Record, place: str, images: ImageStore) -> Record:
    """A graph row with the question that is asked, and its transcript. Any other stays as it is."""
    if not is_graph(record):
        return record
    for name in ("choices", "alternatives", "constraints"):
        require(is_blank(record.get(name) or None), f"{place}: a graph row takes no '{name}'.")
    try:
        graph = _graph_of(record, images)
        require(bool(graph.nodes), "this graph has no nodes. Correct the row, or remove it.")
    except UserError as error:
        raise UserError(f"{place}: {error}") from error
    labels = [node.label for node in reading_order(graph)]
    given = {} if is_blank(record.get("labels")) else {"labels": record["labels"]}
    row = {"question": TRANSCRIBE, "answer": list(transcript_lines(graph)), "labels": labels}
    return record | row | given


def _graph_of(record: Record, images: ImageStore) -> Diagram:
    if not is_blank(record.get("answer")):
        return _written(structured(record["answer"]), images.limits)
    require(
        not is_blank(file := record.get("diagram")),
        "a graph row needs a `diagram` file, or an `answer` that is a transcript or Mermaid.",
    )
    return read_diagram(images.root / str(file_path(file)), images.limits) or Diagram()


def _written(answer: Any, limits: Limits) -> Diagram:
    """A gold answer has no prose around it, so no line of it is passed over."""
    lines = answer if isinstance(answer, list) else [answer]
    require(
        all(isinstance(line, str) for line in lines),
        "a graph row's `answer` is a transcript or Mermaid, as one text or a list of lines.",
    )
    text = "\n".join(lines).strip()
    if is_mermaid(text):
        return read_mermaid(blocks_in(text)[0].text, "the answer", limits)
    first, *rest = [line for line in text.splitlines() if not line.startswith("```")] or [""]
    category = stated_category(first.strip())
    lines = [part for line in (rest if category else [first, *rest]) for part in respelt(line)]
    graph = read_transcript([category or "flowchart", *lines])
    limits.check("graph_nodes", len(graph.nodes), "the answer")
    return graph if category else replace(graph, category=category_of(graph))
