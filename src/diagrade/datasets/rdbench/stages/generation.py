"""Making a schema's figure: proposed by the generator, passed by the verifier, then rendered."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from diagrade.datasets.rdbench.pictures import picture_of
from diagrade.datasets.rdbench.schema import Schema
from diagrade.datasets.rdbench.stages.revising import UnverifiedError, until_verified
from diagrade.datasets.rdbench.stages.templates import Template
from diagrade.diagram.drawing import Layout
from diagrade.diagram.drawio_writer import to_drawio
from diagrade.diagram.graph import Diagram
from diagrade.diagram.legible import IllegibleError, draw_legibly
from diagrade.diagram.styles import Style


@dataclass(frozen=True)
class Figure:
    xml: str
    png: bytes
    template: str | None
    """The name of the template that shaped it. None: the built-in layout."""


def generate(
    schema: Schema,
    style: Style,
    layout: Layout,
    templates: Sequence[Template],
    rejects: Counter[str],
) -> Figure | None:
    """A legible, verified figure, or None once the reason is counted in `rejects`."""

    def write(candidate: Diagram) -> str:
        return to_drawio(draw_legibly(candidate, style, layout))

    try:
        xml = until_verified(schema.diagram, write, schema).xml
        return Figure(xml, picture_of(xml), None)
    except (IllegibleError, UnverifiedError) as reason:
        rejects[str(reason)] += 1
        return None
