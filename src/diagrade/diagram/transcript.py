"""The transcript: a diagram's graph in few tokens, for a model to learn and to write.

    flowchart
     Order received -> In stock?
     In stock? -> [Yes] Ship it; [No] Reorder

The first line is the category. Each other line is a node and the edges that leave it, and a node
without any edge stands alone. Labels name the nodes, so shapes and places aren't kept.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from statistics import mean
from typing import get_args

from diagrade.diagram.graph import Category, Diagram, Edge, Node

NO_EDGES = "none"
"""Stands for the edges of a node that has none."""

_CATEGORIES: dict[str, Category] = {category: category for category in get_args(Category)}
_QUOTED = r'"(?:[^"\\]|\\.)*"(?: #\d+)?'
_ARROW = r"-+>|→"
_NEEDS_QUOTES = re.compile(rf'{_ARROW}|[;；\[\]]|^["`*•-]|(?:^| )#\d+$')
_TOKEN = re.compile(
    rf"\s*(?:(?P<mark>{_ARROW}|[;；])|\[(?P<edge>{_QUOTED}|[^\]]*)\]"
    rf"|(?P<node>{_QUOTED}(?=\s*(?:{_ARROW}|[;；]|$))|(?:(?!{_ARROW})[^;；])+))"
)
_NUMBERED = re.compile(r"(.+?)(?: #(\d+))?")


def reading_order(diagram: Diagram) -> list[Node]:
    """Row by row, or column by column if it starts at one side. Without boxes, as listed."""
    centres = {
        node.id: (node.box[0] + node.box[2] / 2, node.box[1] + node.box[3] / 2)
        for node in diagram.nodes
        if node.box
    }
    if not centres or len(centres) < len(diagram.nodes):
        return list(diagram.nodes)
    # Where it starts, and not which way the arrows run, so that a rewired copy has the same order.
    inward = diagram.outgoing if diagram.category == "fishbone" else diagram.incoming
    starts = [centre for node_id, centre in centres.items() if not inward(node_id)]
    across, down = (
        abs(mean(c[axis] for c in centres.values()) - mean(c[axis] for c in starts))
        if starts
        else 0
        for axis in (0, 1)
    )
    along = int(down >= across)
    rows: list[list[Node]] = []
    for node in sorted(diagram.nodes, key=lambda node: centres[node.id][along]):
        first = rows[-1][0] if rows else None
        # A node is in the row if its centre is level with some part of the row's first node.
        if first and first.box and centres[node.id][along] < sum(first.box[along::2]):
            rows[-1].append(node)
        else:
            rows.append([node])
    return [node for row in rows for node in sorted(row, key=lambda n: centres[n.id][1 - along])]


def node_names(diagram: Diagram) -> dict[str, str]:
    """By id, in reading order. The second node with a label is "Label #2"."""
    names, seen = {}, Counter[str]()
    for node in reading_order(diagram):
        name = _written(node.label)
        seen[name] += 1
        names[node.id] = name if seen[name] == 1 else f"{name} #{seen[name]}"
    return names


def edges_from(diagram: Diagram, node_id: str, names: dict[str, str]) -> str:
    """What follows the arrow on a node's line. `names` is the diagram's `node_names`."""
    order = list(names)
    edges = sorted(diagram.outgoing(node_id), key=lambda edge: order.index(edge.target))
    ends = (f"[{_written(e.label)}] " * bool(e.label) + names[e.target] for e in edges)
    return "; ".join(ends) or NO_EDGES


def transcript_lines(diagram: Diagram) -> tuple[str, ...]:
    names = node_names(diagram)
    lines = (
        f"{name} -> {edges_from(diagram, node_id, names)}" if diagram.outgoing(node_id) else name
        for node_id, name in names.items()
        if diagram.outgoing(node_id) or not diagram.incoming(node_id)
    )
    return (diagram.category, *lines)


def read_transcript(lines: Iterable[str]) -> Diagram:
    """The graph, with the nodes' names as their ids. "A -> B -> C" is a chain."""
    lines = [line for line in map(str.strip, lines) if line and not line.startswith("```")]
    category = _CATEGORIES.get(lines[0].lower()) if lines else None
    nodes: dict[str, Node] = {}
    edges: dict[Edge, None] = {}  # A model that is stuck in a loop writes an edge many times.
    for line in lines[1:] if category else lines:
        sources: Sequence[str] = ()
        targets, label = list[str](), ""
        for token in _TOKEN.finditer(line):
            name = (token["node"] or "").strip()
            if token["edge"] is not None:
                label = _read(token["edge"])
            elif token["mark"] and token["mark"] not in ";；":
                sources, targets = targets, []
            elif name and name.lower() != NO_EDGES:
                numbered = _NUMBERED.fullmatch(name)
                nodes.setdefault(name, Node(name, _read(numbered[1] if numbered else name)))
                edges |= dict.fromkeys(Edge(source, name, label) for source in sources)
                targets, label = [*targets, name], ""
    return Diagram(tuple(nodes.values()), tuple(edges), category or "flowchart")


def _written(label: str) -> str:
    label = " ".join(label.split())
    plain = label.lower() not in ("", NO_EDGES) and not _NEEDS_QUOTES.search(label)
    return label if plain else json.dumps(label, ensure_ascii=False)


def _read(text: str) -> str:
    with suppress(ValueError):
        if text.startswith('"'):
            return str(json.loads(text)).encode(errors="replace").decode()
    return text.strip()
