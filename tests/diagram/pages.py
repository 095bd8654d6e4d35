"""Writing small draw.io pages, and reading them back as labels."""

import base64
import zlib
from itertools import count
from urllib.parse import quote
from xml.sax.saxutils import quoteattr

from diagrade.diagram.cells import read_cells
from diagrade.diagram.drawio import diagram_of

_NUMBERS = count()


def shape(key, x, y, style="", *, label=None, size=(100, 40), parent="1"):
    """Its label is its id, unless one is given."""
    value = quoteattr(key if label is None else label)
    return (
        f'<mxCell id="{key}" value={value} style="{style}" vertex="1" parent="{parent}">'
        f'<mxGeometry x="{x}" y="{y}" width="{size[0]}" height="{size[1]}"/></mxCell>'
    )


def text(key, x, y, style="", **more):
    """Bare text, centred on a point."""
    look = f"text;align=center;verticalAlign=middle;{style}"
    return shape(key, x - 20, y - 10, look, size=(40, 20), **more)


def line(source, target, style="", *, label="", key=None, bends=(), parent="1"):
    """Each end is a cell's id, or a point."""
    attached = loose = ""
    for name, end in (("source", source), ("target", target)):
        if isinstance(end, str):
            attached += f' {name}="{end}"'
        else:
            loose += f'<mxPoint x="{end[0]}" y="{end[1]}" as="{name}Point"/>'
    points = "".join(f'<mxPoint x="{x}" y="{y}"/>' for x, y in bends)
    return (
        f'<mxCell id="{key or f"line{next(_NUMBERS)}"}" value={quoteattr(label)} style="{style}" '
        f'edge="1" parent="{parent}"{attached}><mxGeometry relative="1">{loose}'
        f'<Array as="points">{points}</Array></mxGeometry></mxCell>'
    )


def plain(source, target, **more):
    return line(source, target, "endArrow=none", **more)


def model(*cells):
    layers = '<mxCell id="0"/><mxCell id="1" parent="0"/>'
    return f"<mxGraphModel><root>{layers}{''.join(cells)}</root></mxGraphModel>"


def deflated(xml):
    packer = zlib.compressobj(wbits=-zlib.MAX_WBITS)
    return base64.b64encode(packer.compress(quote(xml).encode()) + packer.flush()).decode()


def read_xml(xml):
    return diagram_of(read_cells(xml, "page"), "page")


def read(*cells):
    return read_xml(model(*cells))


def labels(diagram):
    return sorted(node.label for node in diagram.nodes)


def arrows(diagram):
    """Each edge as "source>target", or "source>target:label"."""
    return sorted(
        f"{diagram.node(e.source).label}>{diagram.node(e.target).label}"
        + (f":{e.label}" if e.label else "")
        for e in diagram.edges
    )
