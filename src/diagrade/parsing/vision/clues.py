"""What speaks for and against each node, line and label of a flowchart, as numbers.

`probabilities.py` weighs these clues. None of them says whether the graph as a whole makes sense,
which is for the search to judge.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logit

from diagrade.diagram.graph import Diagram, Edge
from diagrade.parsing.vision import trust
from diagrade.parsing.vision.captions import CONDITIONS, label_costs
from diagrade.parsing.vision.covers import HIDDEN
from diagrade.parsing.vision.links import Link
from diagrade.parsing.vision.patches import Figure
from diagrade.parsing.vision.routes import Port
from diagrade.parsing.vision.scene import Scene
from diagrade.parsing.vision.text import Text

Clues = dict[str, float]
_NEAR = 2.0
"""In text heights: how far from a line a text may be its label."""
_COMPARED = 40
"""A node's fill is compared with that of at most this many others."""
_WARNINGS = {
    "undirected": trust.UNDIRECTED,
    "spare ink": trust.SPARE_INK,
    "spare text": trust.SPARE_TEXT,
    "handwritten": trust.HANDWRITTEN,
    "unlinked": trust.UNLINKED,
}


@dataclass(frozen=True)
class Way:
    """One way that a line may run, and the texts that may be its label then."""

    edge: Edge
    clues: Clues
    labels: dict[str, Clues]


@dataclass(frozen=True)
class Case:
    """All the clues of one picture."""

    nodes: dict[str, Clues]
    lines: list[list[Way]]
    """At most one of a line's ways is right."""
    picture: Clues


def case_of(scene: Scene, diagram: Diagram) -> Case:
    """An edge's rivals are its reverse, and the routes not taken from the port that it leaves."""
    present = {node.id for node in diagram.nodes}
    links = {_ids(link): link for link in scene.links if present.issuperset(_ids(link))}
    labels, taken = _labels(scene), [link for link in scene.links if link.accepted]
    uses = Counter(port for link in taken for port in (link.route.source, link.route.target))
    drawn = {(edge.source, edge.target) for edge in diagram.edges}

    def way(link: Link, is_turned: bool = False) -> Way:
        source, target, ends = link.route.source, link.route.target, _ids(link)
        if is_turned:
            source, target, ends = target, source, ends[::-1]
        clues = _route_clues(scene, link, source, target) | {
            "taken": ends in drawn,
            "turned": is_turned,
            "both ways": ends in drawn and ends[::-1] in drawn,
            "tail in use": uses[source] > link.accepted,
            "head in use": uses[target] > link.accepted,
        }
        return Way(Edge(*ends), clues, labels[link])

    lines: list[list[Way]] = []
    by_tail: dict[Port, list[Way]] = {}
    offered = set(drawn)
    for edge in diagram.edges:
        if link := links.get((edge.source, edge.target)):
            lines.append([way(link)])
            by_tail[link.route.source] = lines[-1]
            if (ends := _ids(link)[::-1]) not in offered:
                offered.add(ends)
                lines[-1].append(way(link, is_turned=True))
        else:
            own = {edge.label: {"under a cover": 1.0}} if edge.label else {}
            lines.append([Way(replace(edge, label=""), {"under a cover": 1.0}, own)])
    for link in (link for ends, link in links.items() if ends not in offered):
        if link.route.source not in by_tail:
            lines.append(by_tail.setdefault(link.route.source, []))
        by_tail[link.route.source].append(way(link))
    return Case(_node_clues(scene, diagram), lines, _picture_clues(scene, diagram))


def _ids(link: Link) -> tuple[str, str]:
    return f"n{link.ends[0]}", f"n{link.ends[1]}"


def _route_clues(scene: Scene, link: Link, source: Port, target: Port) -> Clues:
    return {
        "bias": 1,
        "head": _head(scene, target),
        "head at tail": _head(scene, source),
        "no head": not target.is_head,
        "turns": link.route.penalty,
        "forks at tail": source.at_fork,
        "forks at head": target.at_fork,
        "length": math.log1p(len(link.route.points) / scene.unit) - 2,
        "gaps": _gaps(scene, link),
        "at a cover": any(scene.figures[at].text.words == HIDDEN for at in link.ends),
    }


def _head(scene: Scene, port: Port) -> float:
    is_hidden = scene.figures[port.figure].text.words == HIDDEN
    return 0 if is_hidden else float(logit(np.clip(port.head, 0.001, 0.999))) / 4


def _gaps(scene: Scene, link: Link) -> float:
    """The share of a route that has no ink: dashes, or a guess across blank paper."""
    return 1 - float(scene.page.marks[*link.route.points.T[::-1]].mean())


def _labels(scene: Scene) -> dict[Link, dict[str, Clues]]:
    taken = {text.rect for link, text in scene.labels.items() if link.accepted}
    texts = list(dict.fromkeys([*scene.labels.values(), *scene.captions]))
    costs = label_costs(scene.links, texts, scene.unit)
    least = costs[[link.accepted for link in scene.links]].min(axis=0, initial=_NEAR)
    found: dict[Link, dict[str, Clues]] = defaultdict(dict)
    for link, row in zip(scene.links, costs, strict=True):
        own, points = scene.labels.get(link), link.route.points
        for at in np.argsort(-row, kind="stable"):  # Of two equal texts, the nearer one stays.
            if (text := texts[at]) == own or (row[at] < _NEAR and not _is_same(text, own)):
                to_tail = float(text.rect.distance(points[0])) / scene.unit
                found[link][text.words] = {
                    "bias": 1,
                    "taken": text == own,
                    "another's": text != own and text.rect in taken,
                    "distance": min(row[at], 2 * _NEAR),
                    "further than another": min(max(row[at] - least[at], 0), _NEAR),
                    "from the tail": math.log1p(to_tail),
                    "leaves a diamond": scene.figures[link.ends[0]].shape == "diamond",
                    "condition": text.words.lower() in CONDITIONS,
                    "misread": 10 * (1 - max(text.confidence, 0.7)),
                }
    return found


def _is_same(text: Text, own: Text | None) -> bool:
    return own is not None and (text.words == own.words or bool(text.rect.overlap(own.rect)))


def _node_clues(scene: Scene, diagram: Diagram) -> dict[str, Clues]:
    """Notes, legends, titles and the spaces between lines all pass for nodes."""
    meeting = defaultdict(list)
    for link in (link for link in scene.links if link.accepted):
        for at in set(link.ends):
            meeting[at].append(link)
    arrowed = {at for at, own in meeting.items() if any(e.route.target.is_head for e in own)}
    pointed_at = {e.ends[1] for e in scene.links if e.accepted and e.route.target.is_head}
    fills = np.array([_fill(scene, figure) for figure in scene.figures])
    usual = np.median([figure.rect.area for figure in scene.figures])
    joined = {end for edge in diagram.edges for end in (edge.source, edge.target)}
    # A cover hides arrows, and among plain boxes one without any is as likely a node.
    needs_arrows = any(f.shape == "diamond" for f in scene.figures) and not scene.strokes.covers
    found = {}
    for at, figure in enumerate(scene.figures):
        others = [other for other in sorted(arrowed)[:_COMPARED] if other != at]
        unlike = np.abs(fills[others] - fills[at]).max(axis=1).min(initial=60)
        is_loose = needs_arrows and at not in arrowed
        may_head = needs_arrows and at not in pointed_at
        aside = np.abs(figure.text.rect.centre - figure.rect.centre) / figure.interior.shape[::-1]
        found[f"n{at}"] = {
            "bias": 1,
            "alone": f"n{at}" not in joined,
            "no arrow": is_loose,
            "no arrow, among arrows": is_loose * len(arrowed) / len(scene.figures),
            "no arrow, other fill": is_loose * unlike / 60,
            "no arrow, many rows": is_loose and len(figure.lines) > 3,
            "no arrow, dashed": is_loose * min((_gaps(scene, e) for e in meeting[at]), default=0),
            "other fill": unlike / 60,
            "size": abs(math.log(figure.rect.area / usual)),
            "off centre": 5 * aside.max() * figure.holds(figure.text),
            "heads a lane": may_head and trust.has_compartment(scene, figure),
            "odd shape": figure.shape == "other",
            "diamond": figure.shape == "diamond",
        }
    return {node.id: found[node.id] for node in diagram.nodes if node.label != HIDDEN}


def _fill(scene: Scene, figure: Figure) -> Sequence[float]:
    return list(np.median(scene.page.pixels[figure.rect.window][figure.interior][::7], axis=0))


def _picture_clues(scene: Scene, diagram: Diagram) -> Clues:
    """Signs of what no alternative mends: lost nodes and lines, and misread text."""
    links = [link for link in scene.links if link.accepted]
    used = {port for link in links for port in (link.route.source, link.route.target)}
    labelled = {scene.labels[link] for link in links if link in scene.labels}
    read = np.mean([node.confidence for node in diagram.nodes if node.confidence > 0.5] or [0])
    return {name: warning in diagram.warnings for name, warning in _WARNINGS.items()} | {
        "bias": 1,
        "covered": bool(scene.strokes.covers),
        "misread": min(30 * (1 - read), 3),
        "loose lines": 5 * sum(port not in used for port in scene.ports) / max(len(used), 1),
        "loose texts": min(5 * len(set(scene.captions) - labelled) / len(scene.figures), 3),
        "headless": 3 * sum(not link.route.target.is_head for link in links) / max(len(links), 1),
    }
