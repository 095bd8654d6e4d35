"""From a `Scene` to a `Diagram`, which is empty if the picture is a map, a table or a chart."""

from collections import Counter
from dataclasses import replace

import networkx as nx
import numpy as np

from diagrade.diagram.graph import Diagram, Edge, Node
from diagrade.images.raster import Image, Rect, blobs, dilated
from diagrade.parsing.vision.certainty import with_certainties
from diagrade.parsing.vision.clues import case_of
from diagrade.parsing.vision.covers import HIDDEN, with_covers_explained
from diagrade.parsing.vision.fishbone import Cause
from diagrade.parsing.vision.groups import groups_of
from diagrade.parsing.vision.links import Link, is_headless
from diagrade.parsing.vision.probabilities import with_probabilities
from diagrade.parsing.vision.scene import FishboneScene, Scene
from diagrade.parsing.vision.trust import (
    ICONS,
    LINE_ENDS,
    MULTIPLICITIES,
    fishbone_warnings,
    graph_warnings,
)

_OTHER_NOTATIONS = frozenset({ICONS, LINE_ENDS, MULTIPLICITIES})
_UNLINKED_DOUBT = 0.5
_HIDDEN_DOUBT = 0.5

_LEAST_LINKED_SHARE = 0.5
_MOST_TOUCHING_SHARE = 0.5
_LEAST_EXPLAINED_SHARE = 0.4
_LEAST_USED_SHARE = 0.6
_BEYOND_CHANCE = 6
"""This many arrowheads at nodes don't come about by accident, whatever else is on the page.

Half as many will do if half of the lines have one.
"""


def assemble(scene: Scene | FishboneScene) -> Diagram:
    if isinstance(scene, FishboneScene):
        return replace(_fishbone(scene), warnings=fishbone_warnings(scene))
    if not _is_diagram(scene):
        return Diagram()
    diagram = _graph(scene)
    warnings = graph_warnings(scene, diagram)
    if covers := scene.strokes.covers:
        cut_short = {
            f"n{at}"
            for at, figure in enumerate(scene.figures)
            if figure.text.words != HIDDEN
            and any(figure.text.rect.grown(scene.unit / 2, 2).overlap(cover) for cover in covers)
        }
        unit = scene.page.box_in_picture(Rect.sized(0, 0, round(scene.unit), 0))[2]
        diagram = with_covers_explained(diagram, cut_short, unit)
    groups = groups_of(scene.frames, scene.page, diagram.nodes)
    diagram = replace(diagram, warnings=warnings, groups=groups)
    diagram = diagram if covers else with_certainties(scene, diagram)
    if diagram.category != "flowchart" or _OTHER_NOTATIONS.intersection(warnings):
        return diagram
    return with_probabilities(diagram, case_of(scene, diagram))


def _graph(scene: Scene) -> Diagram:
    accepted = [link for link in scene.links if link.accepted]
    linked = {figure for link in accepted for figure in link.ends}
    diagram = Diagram(
        nodes=tuple(_node(scene, at, at in linked) for at in range(len(scene.figures))),
        edges=tuple(_edge(scene, link) for link in accepted),
        candidates=tuple(_edge(scene, link) for link in scene.links if not link.accepted),
    )
    if is_headless([link.route for link in accepted]):
        return replace(diagram, category="hierarchy") if _is_forest(diagram) else diagram
    if _is_arrowed_hierarchy(diagram):
        return replace(diagram, category="hierarchy")
    # In class diagrams and some charts of staff, arrows point up, from child to parent.
    turned = _turned(diagram)
    if _is_arrowed_hierarchy(turned) and not turned.incoming(turned.nodes[0].id):
        return replace(turned, category="hierarchy")
    return diagram


def _fishbone(scene: FishboneScene) -> Diagram:
    fishbone = scene.fishbone
    shapes = {figure.rect: figure.shape for figure in scene.figures}
    nodes = {
        text: Node(
            f"n{at}",
            text.words,
            shapes.get(text.rect, "other"),
            scene.page.box_in_picture(text.rect),
            round(text.confidence, 3),
        )
        for at, text in enumerate([fishbone.effect, *(cause.text for cause in fishbone.causes)])
    }

    def edges(causes: list[Cause]) -> tuple[Edge, ...]:
        return tuple(Edge(nodes[c.text].id, nodes[c.leads_to].id, "", c.confidence) for c in causes)

    return Diagram(
        tuple(nodes.values()), edges(fishbone.causes), "fishbone", edges(fishbone.candidates)
    )


def _node(scene: Scene, at: int, linked: bool) -> Node:
    figure = scene.figures[at]
    confidence = figure.text.confidence * (1 if linked else _UNLINKED_DOUBT)
    box = scene.page.box_in_picture(figure.rect)
    return Node(f"n{at}", figure.text.words, figure.shape, box, round(confidence, 3))


def _edge(scene: Scene, link: Link) -> Edge:
    source, target = link.ends
    label = scene.labels[link].words if link in scene.labels else ""
    hidden = any(scene.figures[end].text.words == HIDDEN for end in link.ends)
    confidence = link.confidence * (_HIDDEN_DOUBT if hidden else 1)
    return Edge(f"n{source}", f"n{target}", label, round(confidence, 3))


def _is_forest(diagram: Diagram) -> bool:
    return bool(nx.is_branching(nx.DiGraph((edge.source, edge.target) for edge in diagram.edges)))


def _is_arrowed_hierarchy(diagram: Diagram) -> bool:
    """A tree that forks more than once, with none of a flowchart's decisions or conditions."""
    children = Counter(edge.source for edge in diagram.edges)
    return (
        sum(count > 1 for count in children.values()) > 1
        and _is_forest(diagram)
        and not any(edge.label for edge in diagram.edges)
        and not any(node.shape == "diamond" for node in diagram.nodes)
    )


def _turned(diagram: Diagram) -> Diagram:
    def turn(edges: tuple[Edge, ...]) -> tuple[Edge, ...]:
        return tuple(replace(edge, source=edge.target, target=edge.source) for edge in edges)

    return replace(diagram, edges=turn(diagram.edges), candidates=turn(diagram.candidates))


def _is_diagram(scene: Scene) -> bool:
    """Maps, tables and charts have boxed text and lines too."""
    accepted = [link for link in scene.links if link.accepted]
    linked = {figure for link in accepted for figure in link.ends}
    if len(scene.frames) > 1 and any(link.route.target.is_head for link in accepted):
        return True  # In an architecture diagram many nodes have no line, or share their frame's.
    if len(linked) < _LEAST_LINKED_SHARE * len(scene.figures):
        return False
    routes = [link.route for link in accepted]
    heads = {route.target for route in routes if route.target.is_head and not route.source.is_head}
    if len(heads) >= min(_BEYOND_CHANCE, max(len(routes) / 2, _BEYOND_CHANCE / 2)):
        return True
    # Grid lines meet a chart's bars at many more places than there are pairs of bars.
    used = {port for route in routes for port in (route.source, route.target)}
    if not heads and len(used) < _LEAST_USED_SHARE * len(scene.ports):
        return False
    return (
        len(_touching(scene.strokes.owner)) <= _MOST_TOUCHING_SHARE * len(scene.figures)
        and _explained_share(scene, np.vstack([r.points for r in routes])) > _LEAST_EXPLAINED_SHARE
    )


def _touching(owner: Image) -> set[int]:
    """The figures that lie against another, as cells and stacked bars do."""
    found: set[int] = set()
    for one, other in ((owner[1:], owner[:-1]), (owner[:, 1:], owner[:, :-1])):
        meet = (one != other) & (one >= 0) & (other >= 0)
        found |= {*one[meet].tolist(), *other[meet].tolist()}
    return found


def _explained_share(scene: Scene, points: Image) -> float:
    """Of the ink that the edges run through, how much is theirs. A map's borders mostly aren't."""
    labels, _ = blobs(scene.strokes.ink)
    on_edge = np.zeros(labels.shape, bool)
    on_edge[points[:, 1], points[:, 0]] = True
    involved = np.isin(labels, np.unique(labels[on_edge])) & scene.strokes.ink
    return float((involved & dilated(on_edge, 0.4 * scene.unit)).sum() / max(involved.sum(), 1))
