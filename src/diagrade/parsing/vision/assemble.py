"""Stage 12: from what was seen to a Diagram, unless it doesn't add up to one."""

from diagrade.diagram.graph import Category, Diagram, Edge, Node
from diagrade.parsing.vision.links import Link, is_headless
from diagrade.parsing.vision.scene import Scene

_UNLINKED_DOUBT = 0.5
_LEAST_LINKED_SHARE = 0.5


def assemble(scene: Scene) -> Diagram:
    accepted = [link for link in scene.links if link.accepted]
    linked = {figure for link in accepted for figure in link.ends}
    if len(linked) < _LEAST_LINKED_SHARE * len(scene.figures):
        return Diagram()
    return Diagram(
        nodes=tuple(_node(scene, at, at in linked) for at in range(len(scene.figures))),
        edges=tuple(_edge(scene, link) for link in accepted),
        category=_category(accepted),
        candidates=tuple(_edge(scene, link) for link in scene.links if not link.accepted),
    )


def _node(scene: Scene, at: int, linked: bool) -> Node:
    figure = scene.figures[at]
    confidence = figure.text.confidence * (1 if linked else _UNLINKED_DOUBT)
    box = scene.page.box_in_picture(figure.rect)
    return Node(f"n{at}", figure.text.words, figure.shape, box, round(confidence, 3))


def _edge(scene: Scene, link: Link) -> Edge:
    source, target = link.ends
    label = scene.labels[link].words if link in scene.labels else ""
    return Edge(f"n{source}", f"n{target}", label, round(link.confidence, 3))


def _category(links: list[Link]) -> Category:
    children = [link.ends[1] for link in links]
    is_tree = len(set(children)) == len(children)
    return "hierarchy" if is_tree and is_headless([link.route for link in links]) else "flowchart"
