"""What a parser saw, drawn over the picture that it saw it in."""

from PIL import Image

from diagrade.diagram.graph import Diagram, Edge
from diagrade.diagram.text import font_file
from diagrade.images.annotate import Canvas, curve
from diagrade.images.picture import Picture

NODE, EDGE, CANDIDATE, GROUP = "#1a7f37", "#0550ae", "#d1480f", "#8250df"
_SURE = 0.9
"""A confidence below this is written out."""


def draw_overlay(picture: Picture, diagram: Diagram) -> Image.Image:
    """The faded picture with nodes green, edges blue, groups purple and candidates orange.

    Nodes without a box, such as those that a model wrote, can't be placed and are left out.
    """
    placed = {node.id: node.box for node in diagram.nodes if node.box}
    # Text is sized by a table's row, and not by the whole table.
    rows = [
        (*box[:3], box[3] / (1 + len(diagram.node(k).members or ()))) for k, box in placed.items()
    ]
    canvas = Canvas(picture, rows, font_file(diagram.font()))
    boxes = {key: canvas.corners(box) for key, box in placed.items()}

    for group in diagram.groups:
        if group.box:
            box = canvas.corners(group.box)
            canvas.frame(box, GROUP)
            canvas.tag(group.label or "(no title)", (box[0, 0] + 2, box[0, 1]), GROUP, "ld")

    edges = [(edge, CANDIDATE) for edge in diagram.candidates] + [(e, EDGE) for e in diagram.edges]
    curves = [
        (edge, colour, curve(boxes[edge.source], boxes[edge.target]))
        for edge, colour in edges
        if edge.source in boxes and edge.target in boxes
    ]
    for _, colour, points in curves:
        canvas.arrow(points, colour, dashed=colour == CANDIDATE)
    for node in (node for node in diagram.nodes if node.id in boxes):
        box = boxes[node.id]
        canvas.frame(box, NODE)
        doubt = f" {node.confidence:.2f}" if node.confidence < _SURE else ""
        canvas.tag(node.label + doubt, (box[0, 0] + 2, box[0, 1]), NODE, "ld")
    for edge, colour, points in curves:
        if words := _caption(edge, doubted=colour == CANDIDATE):
            canvas.tag(words, tuple(points[len(points) // 2]), colour, "mm")
    return canvas.image


def _caption(edge: Edge, doubted: bool) -> str:
    doubt = f"{edge.confidence:.2f}" if doubted or edge.confidence < _SURE else ""
    marks = " / ".join(end for end in edge.ends or () if end not in ("none", "arrow"))
    return " ".join(filter(None, [edge.label, marks and f"[{marks}]", doubt]))
