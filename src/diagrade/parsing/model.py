"""The parsers that ask the model: for a transcript, for JSON, or node by node."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import islice

from diagrade.diagram.graph import Diagram, Edge, Node
from diagrade.diagram.mermaid import category_of
from diagrade.diagram.transcript import NO_EDGES, read_transcript
from diagrade.images.picture import Picture
from diagrade.limits import DEFAULT_LIMITS, Limits
from diagrade.models.protocol import Model, Reply, Request
from diagrade.parsing.protocol import Parse
from diagrade.parsing.transcribed import (
    finished_text,
    has_shapes,
    is_prose,
    listed,
    plain_lines,
    read_transcribed,
)
from diagrade.parsing.written import read_graph
from diagrade.questions.canonical import canonical
from diagrade.questions.prompts import LIST_NODES, TRANSCRIBE, edges_prompt

JSON_PROMPT = """\
Write the diagram in this picture as JSON, and nothing else:
{"category": "...", "nodes": [{"id": "...", "label": "...", "shape": "..."}], \
"edges": [{"source": "...", "target": "...", "label": "..."}]}
The category is flowchart, hierarchy or fishbone. A shape is box, terminal, diamond, \
parallelogram or other. Copy each label exactly. An edge's source and target are node ids. \
Edges follow the arrows; in a hierarchy they go from parent to child, and in a fishbone from \
cause to effect. If the picture holds no diagram, leave both lists empty."""

_EDGES_CAP = 256
_NEAR = 0.8
# "Step 1" and "Step 2" are spelt alike, and so are "Plan A" and "Plan B".
_DECISIVE = re.compile(r"\d+|\b[a-z]\b|[<>=]+")


@dataclass(frozen=True)
class ModelParser:
    """Asks the model for the transcript, with the very request of a graph row."""

    limits: Limits = DEFAULT_LIMITS

    def parse(self, model: Model, picture: Picture) -> Parse:
        return self.parse_all(model, [picture])[0]

    def parse_all(self, model: Model, pictures: Sequence[Picture]) -> list[Parse]:
        replies = model.generate([Request((each,), TRANSCRIBE, brief=True) for each in pictures])
        graphs = [self._checked(read_transcribed(reply)) for reply in replies]
        return [Parse(g, (reply,), has_shapes(g)) for g, reply in zip(graphs, replies, strict=True)]

    def _checked(self, diagram: Diagram) -> Diagram:
        self.limits.check("graph_nodes", len(diagram.nodes), "The graph that the model wrote")
        return diagram


class JsonParser(ModelParser):
    """Asks the model for JSON, which is several times longer than a transcript but has shapes."""

    def parse_all(self, model: Model, pictures: Sequence[Picture]) -> list[Parse]:
        replies = model.generate([Request((picture,), JSON_PROMPT) for picture in pictures])
        return [Parse(self._checked(read_graph(reply.text)), (reply,)) for reply in replies]


class NodeByNodeParser(ModelParser):
    """Asks for the labels, and then where each node leads, in requests that share a prefix."""

    def parse_all(self, model: Model, pictures: Sequence[Picture]) -> list[Parse]:
        lists = model.generate([Request((each,), LIST_NODES, brief=True) for each in pictures])
        read = [listed(reply) for reply in lists]
        graphs = [self._checked(read_transcript(["flowchart", *lines])) for _, lines in read]
        requests = [
            Request((picture,), edges_prompt(node.id), _EDGES_CAP, True, (), _is_whole)
            for picture, graph in zip(pictures, graphs, strict=True)
            for node in graph.nodes
        ]
        replies, parses = iter(model.generate(requests) if requests else ()), []
        for first, (category, _), graph in zip(lists, read, graphs, strict=True):
            own = list(islice(replies, len(graph.nodes)))
            joined = self._checked(_with_edges(graph.nodes, own))
            joined = replace(joined, category=category or category_of(joined))
            parses.append(Parse(joined, (first, *own), has_shapes=False))
        return parses


def _is_whole(reply: Reply) -> bool:
    """Edges that a short cap cut off are asked for again, as a list's items are."""
    return not reply.cut_off


def _with_edges(listed_nodes: Sequence[Node], replies: Sequence[Reply]) -> Diagram:
    """A target that is near no listed label is a node that the list left out."""
    nodes, edges = {node.id: node for node in listed_nodes}, dict[Edge, None]()
    for source, reply in zip(listed_nodes, replies, strict=True):
        for label, target in _ends(source, reply):
            if near := _nearest(target, listed_nodes):
                target = near
            elif is_prose(target.label) or canonical(target.label) == NO_EDGES:
                continue
            edges[Edge(source.id, nodes.setdefault(target.id, target).id, label)] = None
    return Diagram(tuple(nodes.values()), tuple(edges))


def _ends(source: Node, reply: Reply) -> list[tuple[str, Node]]:
    """The label and the target of each edge in a reply, which may begin with the source."""
    again = rf"^(?:{re.escape(source.id)}\s*)?(?:-+>|→)"
    lines = (re.sub(again, "", line) for line in plain_lines(finished_text(reply)))
    graph = read_transcript(f'"" -> {line}' for line in lines)
    return [(edge.label, graph.node(edge.target)) for edge in graph.outgoing('""')]


def _nearest(target: Node, nodes: Sequence[Node]) -> Node | None:
    if same := [node for node in nodes if node.id == target.id]:
        return same[0]
    label = canonical(target.label)
    alike = {
        spelt: node
        for node in reversed(nodes)
        if _DECISIVE.findall(spelt := canonical(node.label)) == _DECISIVE.findall(label)
    }
    return next(map(alike.get, get_close_matches(label, alike, n=1, cutoff=_NEAR)), None)
