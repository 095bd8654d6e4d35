"""Drawing an order's figures: sample a graph and a style until every variant is legible."""

import random
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import networkx as nx

from diagrade.data.rdbench.library import topics
from diagrade.data.rdbench.pictures import styles_for
from diagrade.data.rdbench.plan import Order, Variant, some_layout
from diagrade.data.rdbench.sampling import as_hierarchy, sample_schema
from diagrade.data.rdbench.schema import Schema
from diagrade.data.rdbench.stages.generation import Figure, generate
from diagrade.data.rdbench.stages.soundness import faults_of, outward
from diagrade.data.rdbench.stages.templates import Template
from diagrade.diagram.graph import Diagram
from diagrade.diagram.styles import Style
from diagrade.seeds import seeded

TRIES = 2_000

_MOST_LEFT_OUT = 0.4
# A style is kept through many failures, so that styles which are hard to fit don't become rare.
TRIES_IN_A_STYLE = 40
_TRIES_FOR_A_TEXT = 4


@dataclass(frozen=True)
class Material:
    """What a build draws from, besides the built-in topics."""

    seed: int
    texts: Mapping[str, Schema] = field(default_factory=dict)
    templates: tuple[Template, ...] = ()


@dataclass(frozen=True)
class Drawn:
    variant: Variant
    schema: Schema
    style: Style
    figure: Figure


def fill_order(
    order: Order,
    name: str,
    material: Material,
    rejects: Counter[str],
    held_out: bool = False,
    tries: int = TRIES,
) -> list[Drawn]:
    """A figure for each variant, or none. `name` seeds the lots, and failures go in `rejects`."""
    lots = seeded("rdbench schema", material.seed, name)
    looks = seeded("rdbench style", material.seed, order.match or name)
    is_text = order.topic in material.texts
    for attempt in range(tries):
        if attempt % (_TRIES_FOR_A_TEXT if is_text else TRIES_IN_A_STYLE) == 0:
            style = looks.choice(styles_for(held_out))
            if attempt and is_text:  # A text's graph varies little, and may not suit a layout.
                order = replace(order, variants=tuple(_relaid(v, looks) for v in order.variants))
        if drawn := _try(order, lots.getrandbits(64), style, material, rejects):
            return drawn
    return []


def _try(
    order: Order, lot: int, style: Style, material: Material, rejects: Counter[str]
) -> list[Drawn]:
    # A template would make a matched group's images differ in more than one way.
    templates = () if order.match else material.templates
    drawn = []
    for variant in order.variants:
        schema = _schema(order, variant, material, random.Random(lot))
        figure = generate(schema, style, variant.layout, templates, rejects)
        if figure is None:
            return []
        drawn.append(Drawn(variant, schema, style, figure))
    return drawn


def _schema(order: Order, variant: Variant, material: Material, rng: random.Random) -> Schema:
    if text := material.texts.get(order.topic):
        return _vary(text, rng) if order.again else text
    topic = next(topic for topic in topics(variant.language) if topic.name == order.topic)
    category = order.variants[0].category
    schema = sample_schema(topic, category, rng, order.nodes)
    return schema if category == variant.category else as_hierarchy(schema)


def _relaid(variant: Variant, rng: random.Random) -> Variant:
    return replace(variant, layout=some_layout(variant.category, rng))


def _vary(schema: Schema, rng: random.Random) -> Schema:
    """A sound part of the schema, or all of it, with its branches in a new order."""
    whole = diagram = schema.diagram
    fewest = len(whole.nodes) - rng.randint(0, int(len(whole.nodes) * _MOST_LEFT_OUT))
    for node in rng.sample(whole.nodes[1:], len(whole.nodes) - 1):
        if node in diagram.nodes and len(diagram.nodes) > fewest:
            smaller = _without(diagram, node.id, rng)
            if len(smaller.nodes) >= fewest and not faults_of(smaller):
                diagram = smaller
    dropped = tuple(node.label for node in whole.nodes if node not in diagram.nodes)
    return replace(schema, diagram=_reordered(diagram, rng), absent=schema.absent + dropped)


def _without(diagram: Diagram, node_id: str, rng: random.Random) -> Diagram:
    """A flowchart's step is bypassed. Anything else goes with all that only it leads to."""
    onward = diagram.outgoing(node_id)
    if diagram.category == "flowchart" and len(onward) == 1 and rng.random() < 0.7:
        edges = [
            replace(edge, target=onward[0].target) if edge.target == node_id else edge
            for edge in diagram.edges
        ]
    else:
        edges = list(diagram.edges)
    edges = [edge for edge in edges if node_id not in (edge.source, edge.target)]
    first = diagram.nodes[0].id
    kept = {first} | nx.descendants(outward(replace(diagram, edges=tuple(edges))), first)
    part = Diagram(
        tuple(node for node in diagram.nodes if node.id in kept),
        tuple(edge for edge in edges if edge.source in kept and edge.target in kept),
        diagram.category,
    )
    # Cutting a flowchart short would make an end of what is only a step.
    cut_short = diagram.category == "flowchart" and any(
        diagram.outgoing(node.id) and not part.outgoing(node.id) for node in part.nodes
    )
    return diagram if cut_short else part


def _reordered(diagram: Diagram, rng: random.Random) -> Diagram:
    """Layouts follow the order of nodes and edges, so this moves branches about on the page."""
    edges = tuple(rng.sample(diagram.edges, len(diagram.edges)))
    order = nx.dfs_preorder_nodes(outward(replace(diagram, edges=edges)), diagram.nodes[0].id)
    return Diagram(tuple(map(diagram.node, order)), edges, diagram.category)
