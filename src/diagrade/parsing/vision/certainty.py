"""What is sure in a parse. Stray ink spoils only the facts that it is near."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np

from diagrade.diagram.graph import Aspect, Diagram
from diagrade.images.raster import Rect, blobs, dilated, distance_to
from diagrade.parsing.vision.frames import holds
from diagrade.parsing.vision.scene import Scene

_BESIDE_EDGE = 0.7
_STRAY = 1.5
_FRAME = 4.0
"""In text heights: the least length of a stray, and the least side of one that may be a frame."""
_SURE_EDGE = 0.9
_SOLID = 0.12


def with_certainties(scene: Scene, diagram: Diagram) -> Diagram:
    if not diagram.warnings:
        lines: tuple[Aspect, ...] = ("edges", "edge labels") if _is_one_to_one(scene) else ()
        return replace(diagram, complete=("nodes", "groups", *lines))
    unit = scene.unit
    links = [link for link in scene.links if link.accepted]
    on_edges = np.zeros(scene.strokes.ink.shape, bool)
    for link in links:
        on_edges[link.route.points[:, 1], link.route.points[:, 0]] = True
    spare = scene.strokes.ink & (distance_to(on_edges) > _BESIDE_EDGE * unit)
    labels, marks = blobs(dilated(spare, 0.4 * unit))
    # A title or a logo stands apart from the diagram.
    whole = Rect.around([f.rect for f in scene.figures] + [f.rect for f in scene.frames])
    whole = whole.grown(unit)
    marks = [m for m in marks if max(m.rect.width, m.rect.height) > (_STRAY + 0.8) * unit]
    strays = [mark for mark in marks if mark.rect.overlap(whole)]
    near_stray = dilated(np.isin(labels, [stray.label for stray in strays]), _BESIDE_EDGE * unit)
    used = [scene.labels[link].rect for link in links if link in scene.labels]
    # An outlined text is a node that was missed, even if an edge took it for its label.
    texts = [
        rect
        for rect in (text.rect for text in scene.captions)
        if (rect.overlap(whole) and rect not in used) or any(holds(m.rect, rect) for m in marks)
    ]

    doubted = {
        at
        for link in scene.links
        if not link.accepted
        or link.confidence < _SURE_EDGE
        or not link.route.target.is_head
        or near_stray[link.route.points[:, 1], link.route.points[:, 0]].any()
        for at in link.ends
    }
    for at, figure in enumerate(scene.figures):
        around = figure.rect.grown(unit / 2)
        if near_stray[around.window].any() or any(map(around.overlap, texts)):
            doubted.add(at)
    held = [*(figure.rect for figure in scene.figures), *(stray.rect for stray in strays)]
    open_frames = [stray.rect for stray in strays if _may_be_frame(stray.rect, held, unit)]
    # A box with an icon on its outline is a frame with a badge, as often as it is a node.
    pairs = combinations((figure.rect for figure in scene.figures), 2)
    open_frames += [one for one, other in pairs if one.overlap(other) > unit**2]
    # A node that was missed leaves its text, or at least its icon.
    solid = [stray.rect for stray in strays if spare[stray.rect.window].mean() > _SOLID]
    missed = [*texts, *open_frames, *(r for r in solid if min(r.width, r.height) > 2 * unit)]
    all_lines = not (doubted or missed or strays)
    aspects: dict[Aspect, bool] = {
        "nodes": not missed,
        "groups": not open_frames,
        "edges": all_lines,
        "edge labels": all_lines,
    }
    whole_frames = {
        f"g{at}"
        for at, frame in enumerate(scene.frames)
        if not any(map(frame.rect.overlap, missed))
    }
    return replace(
        diagram,
        nodes=tuple(replace(n, settled=at not in doubted) for at, n in enumerate(diagram.nodes)),
        groups=tuple(replace(g, settled=g.id in whole_frames) for g in diagram.groups),
        complete=tuple(aspect for aspect, is_complete in aspects.items() if is_complete),
    )


def _is_one_to_one(scene: Scene) -> bool:
    """Whether lines and edges pair off. A slip that spoils few answers always spoils a count."""
    if any(not link.accepted or link.confidence < _SURE_EDGE for link in scene.links):
        return False
    routes = [link.route for link in scene.links]
    uses = Counter(port for route in routes for port in (route.source, route.target))
    # Lines may fork or merge, but those that do both are more likely crossing.
    is_tangled = any(uses[route.source] > 1 and uses[route.target] > 1 for route in routes)
    spare = (port for port in scene.ports if port not in uses)
    return not is_tangled and all(len(port.wire) < _STRAY * scene.unit for port in spare)


def _may_be_frame(stray: Rect, things: list[Rect], unit: float) -> bool:
    """Whether it reaches round something. Part of a frame may have been taken for an edge."""
    inside = (t for t in things if t != stray and stray.overlap(t) > 0.25 * t.area)
    return min(stray.width, stray.height) > _FRAME * unit and any(inside)
