"""Copies of a picture on which knowing its topic doesn't help: with other labels or edges."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from diagrade.data.rdbench.figures import Drawn, Material
from diagrade.data.rdbench.library import topics
from diagrade.data.rdbench.pictures import picture_of
from diagrade.data.rdbench.schema import Decision, Language, Schema, Step, items_in
from diagrade.data.rdbench.stages.generation import generate
from diagrade.data.rdbench.stages.verifier import verify
from diagrade.diagram.export import to_drawio
from diagrade.diagram.graph import Diagram, Edge, Node
from diagrade.diagram.legible import IllegibleError
from diagrade.diagram.render import page_of
from diagrade.diagram.rewiring import rewire_flowchart, rewire_tree
from diagrade.questions.canonical import canonical
from diagrade.questions.types import Items
from diagrade.seeds import seeded

COPIES = ("rewired", "relabelled", "relabelled_rewired")

Stock = dict[str, list[tuple[str, Items]]]
"""By role, the labels that may be borrowed, each with its conditions if it is a decision."""

_TRIES = 40


def copies_of(
    drawn: Drawn, name: str, kinds: Sequence[str], material: Material, held_out: bool
) -> Iterator[tuple[str, Drawn | None]]:
    """Each kind with its copy, or with None if there is no legible one. `name` seeds the lots."""

    def lots(kind: str) -> random.Random:
        return seeded("rdbench copy", material.seed, name, kind)

    relabelled = cache(lambda: _relabelled(drawn, material, held_out, lots("relabelled")))
    for kind in kinds:
        copy = relabelled() if kind.startswith("relabelled") else drawn
        yield kind, _rewired(copy, lots(kind)) if copy and kind.endswith("rewired") else copy


def _rewired(drawn: Drawn, rng: random.Random) -> Drawn | None:
    figure, diagram = drawn.figure, drawn.schema.diagram
    if diagram.category == "fishbone":  # A cause belongs to the bone that it is written beside.
        return None
    page = page_of(figure.xml)
    frame = page.left, page.top, page.width, page.height
    try:
        if diagram.category == "flowchart":
            drawing = rewire_flowchart(figure.drawing, frame, rng)
        else:
            drawing = rewire_tree(figure.drawing, frame, figure.layout == "vertical", rng)
    except IllegibleError:
        return None
    labels = {node.id: node.label for node in drawing.diagram.nodes}
    edges = (Edge(labels[e.source], labels[e.target], e.label) for e in drawing.diagram.edges)
    schema = replace(drawn.schema, diagram=replace(diagram, edges=tuple(edges)))
    if verify(xml := to_drawio(drawing), schema):
        return None
    figure = replace(figure, xml=xml, picture=picture_of(xml), drawing=drawing)
    return replace(drawn, schema=schema, figure=figure)


def _relabelled(
    drawn: Drawn, material: Material, held_out: bool, rng: random.Random
) -> Drawn | None:
    templates = material.templates if drawn.figure.template else ()
    with suppress(IllegibleError):
        for _ in range(_TRIES):
            schema = relabel(drawn.schema, held_out, rng)
            if figure := generate(schema, drawn.style, drawn.figure.layout, templates, Counter()):
                return replace(drawn, schema=schema, figure=figure)
    return None


def relabel(schema: Schema, held_out: bool, rng: random.Random) -> Schema:
    """The same graph, with labels from all over the held-out topics, or from all the others."""
    diagram, stock = schema.diagram, _stock(schema.language, held_out)
    used = {canonical(node.label) for node in diagram.nodes}

    def borrow(node: Node) -> tuple[str, Items]:
        role = _role(diagram, node)
        branches = len(diagram.outgoing(node.id)) if role == "decision" else 0
        offers = [offer for offer in stock[role] if len(offer[1]) >= branches]
        if all(canonical(label) in used for label, _ in offers):
            raise IllegibleError("too few labels to borrow")
        label, conditions = rng.choice(offers)
        while canonical(label) in used:
            label, conditions = rng.choice(offers)
        used.add(canonical(label))
        return label, tuple(rng.sample(conditions, branches))

    borrowed = {node.id: borrow(node) for node in diagram.nodes}
    labels = {node_id: label for node_id, (label, _) in borrowed.items()}
    conditions = {node_id: iter(branches) for node_id, (_, branches) in borrowed.items()}
    nodes = tuple(Node(labels[node.id], labels[node.id], node.shape) for node in diagram.nodes)
    edges = tuple(
        Edge(labels[edge.source], labels[edge.target], next(conditions[edge.source], ""))
        for edge in diagram.edges
    )
    # These stand for the nodes whose presence is asked about, so no role gives the answer away.
    absent = tuple(borrow(node)[0] for node in diagram.nodes[1:-1])
    return Schema(Diagram(nodes, edges, diagram.category), schema.language, absent)


def _role(diagram: Diagram, node: Node) -> str:
    if diagram.category != "flowchart":
        return "tree"
    if node == diagram.nodes[0]:
        return "start"
    onward = len(diagram.outgoing(node.id))
    if onward != 1:
        return "decision" if onward else "terminal"
    return "parallelogram" if node.shape == "parallelogram" else "box"


@cache
def _stock(language: Language, held_out: bool) -> Stock:
    stock: Stock = {}
    for topic in topics(language):
        if topic.held_out != held_out:
            continue
        plain = [("start", topic.start), ("terminal", topic.end)]
        plain += [("tree", label) for label in topic.hierarchy.labels() + topic.fishbone.labels()]
        for item in items_in(topic.flow):
            if isinstance(item, Decision):
                stock.setdefault("decision", []).append((item.label, tuple(item.branches)))
            elif isinstance(item, Step):
                plain.append((item.shape, item.label))
        for role, label in plain:
            stock.setdefault(role, []).append((label, ()))
    return stock
