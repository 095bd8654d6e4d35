"""The second stage: write a schema's XML, revise it until the verifier passes it, and render it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import cast

from diagrade.data.rdbench.pictures import picture_of
from diagrade.data.rdbench.schema import Schema
from diagrade.data.rdbench.stages.templates import (
    Arrangement,
    Match,
    Template,
    arranged,
    filled,
    matches,
)
from diagrade.data.rdbench.stages.verifier import Fault, Finding, verify
from diagrade.diagram.drawing import Drawing, Layout
from diagrade.diagram.export import export, to_drawio
from diagrade.diagram.graph import Diagram, Edge, Node, Shape
from diagrade.diagram.legible import IllegibleError, draw_legibly
from diagrade.diagram.styles import Style

MOST_REVISIONS = 3

_TEMPLATES_TRIED = 3


class UnverifiedError(Exception):
    """The candidate still had a fault after its last revision. The message is the reason."""


@dataclass(frozen=True)
class Verified:
    diagram: Diagram
    xml: str
    revisions: int


@dataclass(frozen=True)
class Figure:
    xml: str
    picture: bytes
    layout: Layout
    drawing: Drawing
    template: str | None = None
    """The name of the template that shaped it. None: the built-in layout."""
    suffix: str = "png"


def generate(
    schema: Schema,
    style: Style,
    layout: Layout,
    templates: Sequence[Template],
    rejects: Counter[str],
) -> Figure | None:
    """A legible, verified figure, or None. Each failure is counted in `rejects` by its reason.

    The likest templates are tried first, and then the built-in `layout`.
    """
    for match in matches(schema.diagram, templates)[:_TEMPLATES_TRIED] if templates else ():
        try:
            return _in_template(schema, style, match)
        except (IllegibleError, UnverifiedError) as reason:
            rejects[f"in a template: {reason}"] += 1
    try:
        return _figure(Arrangement(schema.diagram, layout), schema, style)
    except (IllegibleError, UnverifiedError) as reason:
        rejects[str(reason)] += 1
        return None


def _in_template(schema: Schema, style: Style, match: Match) -> Figure:
    # A skeleton is only like the schema. The verifier's findings add, drop and turn the rest.
    draft = until_verified(filled(schema.diagram, match), lambda d: export(d, "drawio"), schema)
    plan = arranged(draft.diagram, match)
    return _figure(plan, schema, style, match.template.name, draft.revisions)


def _figure(
    plan: Arrangement, schema: Schema, style: Style, template: str | None = None, revisions: int = 0
) -> Figure:
    @cache
    def draw(candidate: Diagram) -> Drawing:
        return draw_legibly(candidate, style, plan.layout, plan.cells)

    verified = until_verified(plan.diagram, lambda d: to_drawio(draw(d)), schema, revisions)
    xml = verified.xml
    return Figure(xml, picture_of(xml), plan.layout, draw(verified.diagram), template)


def until_verified(
    candidate: Diagram, write: Callable[[Diagram], str], schema: Schema, revisions: int = 0
) -> Verified:
    """Write, verify and revise in turn. `revisions` is how many the figure has had already."""
    while findings := verify(xml := write(candidate), schema):
        mended = _revised(candidate, findings)
        # Writing the same candidate again would only repeat its faults.
        if revisions >= MOST_REVISIONS or mended == candidate:
            raise UnverifiedError(f"failed verification: {findings[0].fault}")
        candidate, revisions = mended, revisions + 1
    return Verified(candidate, xml, revisions)


def _revised(candidate: Diagram, findings: Sequence[Finding]) -> Diagram:
    """The findings come in the verifier's order, which puts nodes before their edges."""
    nodes, edges = list(candidate.nodes), list(candidate.edges)
    for finding in findings:
        if len(finding.about) == 1:
            nodes = _mended_nodes(nodes, finding)
        elif finding.about:
            ids = {node.label: node.id for node in nodes}
            if all(label in ids for label in finding.about):
                source, target = (ids[label] for label in finding.about)
                edges = _mended_edges(edges, Edge(source, target, finding.wanted), finding)
    kept = {node.id for node in nodes}
    edges = [edge for edge in edges if edge.source in kept and edge.target in kept]
    return replace(candidate, nodes=tuple(nodes), edges=tuple(edges))


def _mended_nodes(nodes: list[Node], finding: Finding) -> list[Node]:
    (label,), shape = finding.about, cast(Shape, finding.wanted)
    named = [node for node in nodes if node.label == label]
    match finding.fault:
        case Fault.MISSING_NODE if not named:
            return [*nodes, Node(label, label, shape)]
        case Fault.EXTRA_NODE:
            return [node for node in nodes if node not in named]
        case Fault.REPEATED_NODE:
            return [node for node in nodes if node not in named[1:]]
        case Fault.WRONG_LABEL:
            return [replace(n, label=label) if n.label == finding.found else n for n in nodes]
        case Fault.WRONG_SHAPE:
            return [replace(node, shape=shape) if node in named else node for node in nodes]
    return nodes


def _mended_edges(edges: list[Edge], right: Edge, finding: Finding) -> list[Edge]:
    ends = right.source, right.target
    along = [at for at, edge in enumerate(edges) if (edge.source, edge.target) == ends]
    against = [at for at, edge in enumerate(edges) if (edge.target, edge.source) == ends]
    edges = edges.copy()
    match finding.fault:
        case Fault.MISSING_EDGE if not along:
            edges.append(right)
        case Fault.EXTRA_EDGE if along:
            del edges[along[-1]]
        case Fault.REVERSED_EDGE if against:
            edges[against[-1]] = replace(right, label=edges[against[-1]].label)
        case Fault.MISSING_CONDITION | Fault.WRONG_CONDITION | Fault.MISPLACED_CONDITION if along:
            edges[along[0]] = right
    return edges
