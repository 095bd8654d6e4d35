"""A graph from Mermaid's flowchart syntax. Lines that aren't nodes or edges are passed over."""

import html
import itertools
import re

from diagrade.diagram.graph import Diagram, Shape
from diagrade.parsing.written.draft import Draft

_BRACKETS: tuple[tuple[str, str, Shape], ...] = (
    ("([", "])", "terminal"),
    ("((", "))", "terminal"),
    ("[/", "/]", "parallelogram"),
    ("[\\", "\\]", "parallelogram"),
    ("[(", ")]", "other"),
    ("[[", "]]", "other"),
    ("{{", "}}", "other"),
    ("[", "]", "box"),
    ("(", ")", "box"),
    ("{", "}", "diamond"),
)
_BODY = "|".join(
    rf'{re.escape(opening)}("[^"]*"|.*?){re.escape(closing)}' for opening, closing, _ in _BRACKETS
)
_NODE = re.compile(rf"\s*(\w+)(?: ?(?:{_BODY}))?(?::::\w+)?\s*")
_ARROW = re.compile(
    r"(?:(?:--|==|-\.)\s*([^-=.>|\s][^>|]*?)\s*(?:--+|==+|\.-)>?"  # A -- label --> B
    r"|[-=.]{2,}>|->|[-=.]{3,})"
    r"(?:\s*\|([^|]*)\|)?"  # A -->|label| B
)
_HEADER = re.compile(r"^\s*(?:flowchart|graph)\s+(?:TD|TB|BT|LR|RL)\b", re.MULTILINE)
_STATEMENT = re.compile(r'(?:"[^"\n]*"|\[[^\]\n]*\]|\|[^|\n]*\||[^;\n])+')


def read_mermaid(text: str) -> Diagram:
    draft = Draft()
    for statement in _STATEMENT.findall(_HEADER.sub("", text)):
        _read_statement(statement, draft)
    # Without an edge or a header, a match is more likely prose with brackets in it.
    return draft.finish() if draft.edges or _HEADER.search(text) else Diagram()


def _read_statement(statement: str, draft: Draft) -> None:
    sources, at = _read_nodes(statement, 0, draft)
    while sources and (arrow := _ARROW.match(statement, at)):
        targets, at = _read_nodes(statement, arrow.end(), draft)
        for source, target in itertools.product(sources, targets):
            draft.connect(source, target, _plain(arrow[1] or arrow[2] or ""))
        sources = targets


def _read_nodes(statement: str, at: int, draft: Draft) -> tuple[list[str], int]:
    """The ids in "A[label] & B", and where that ends."""
    ids = []
    while node := _NODE.match(statement, at):
        ids.append(node[1])
        for label, (_, _, shape) in zip(node.groups()[1:], _BRACKETS, strict=True):
            if label is not None:
                draft.declare(node[1], _plain(label), shape)
        if not statement.startswith("&", node.end()):
            return ids, node.end()
        at = node.end() + 1
    return ids, at


def _plain(label: str) -> str:
    unbroken = re.sub(r"<br\s*/?>|\\n", " ", label.strip().strip('"'))
    # Mermaid writes HTML's character codes with # for &.
    coded = re.sub(r"(?<!&)#(\d+;)", r"&#\1", unbroken)
    return html.unescape(re.sub(r"#(quot|amp|lt|gt|apos|nbsp);", r"&\1;", coded))
