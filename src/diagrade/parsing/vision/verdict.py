"""Whether what was seen is a diagram: maps, tables and charts have boxed text and lines too."""

import numpy as np

from diagrade.images.raster import Image, blobs, dilated
from diagrade.parsing.vision.scene import Scene

_LEAST_LINKED_SHARE = 0.5
_MOST_TOUCHING_SHARE = 0.5
_LEAST_EXPLAINED_SHARE = 0.4
_LEAST_USED_SHARE = 0.6
_BEYOND_CHANCE = 6
"""This many arrowheads at nodes don't come about by accident, whatever else is on the page."""


def is_diagram(scene: Scene) -> bool:
    accepted = [link for link in scene.links if link.accepted]
    linked = {figure for link in accepted for figure in link.ends}
    if len(linked) < _LEAST_LINKED_SHARE * len(scene.figures):
        return False
    routes = [link.route for link in accepted]
    heads = {route.target for route in routes if route.target.is_head and not route.source.is_head}
    if len(heads) >= _BEYOND_CHANCE:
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
