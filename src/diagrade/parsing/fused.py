"""The parser that joins the picture's geometry with the model's transcript of it."""

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz, process

from diagrade.diagram.graph import Diagram, Edge
from diagrade.images.picture import Picture
from diagrade.models.protocol import Model
from diagrade.parsing.model import ModelParser
from diagrade.parsing.protocol import Parse
from diagrade.parsing.vision import parse_picture
from diagrade.questions.canonical import canonical

_SAME_LABEL = 80
_LEAST_COVERAGE = 0.6
_MOST_RELIABLE = 0.95
_UNSEEN = 0.3
"""The probability of an edge that only the model saw, if it is right about all the others."""


class FusedParser(ModelParser):
    """Makes the one call that the `model` parser makes."""

    def parse_all(self, model: Model, pictures: Sequence[Picture]) -> list[Parse]:
        written = super().parse_all(model, pictures)
        seen = (parse_picture(picture, self.limits) for picture in pictures)
        return list(map(fused, seen, written))


def fused(seen: Diagram, written: Parse) -> Parse:
    """The model's graph where geometry has none that it trusts, and otherwise their union."""
    is_doubted = bool(seen.warnings) and seen.coverage < _LEAST_COVERAGE
    if written.diagram.edges and (is_doubted or not seen.nodes):
        return written
    if not seen.alternatives:
        return Parse(seen, written.replies)
    return Parse(_with_second_opinion(seen, written.diagram), written.replies)


def _with_second_opinion(seen: Diagram, written: Diagram) -> Diagram:
    """The model counts for as much as it agrees with the geometry on this picture."""
    ids = _matched_nodes(seen, written)
    said = {
        (ids[edge.source], ids[edge.target]): edge.label
        for edge in written.edges
        if edge.source in ids and edge.target in ids
    }
    known = set(ids.values())
    drawn = {(e.source, e.target) for e in seen.edges if known.issuperset((e.source, e.target))}
    # One more on each side, so that agreement on a few edges counts for little.
    agreement = 2 * len(drawn & said.keys()) / (len(drawn) + len(said) + 2)
    if (reliability := min(agreement, _MOST_RELIABLE)) <= 0.5:
        return seen
    odds = reliability / (1 - reliability)

    def support(edge: Edge) -> float:
        if (label := said.get((edge.source, edge.target))) is None:
            return 1 / odds if edge.source in known and edge.target in known else 1
        return odds * (odds if canonical(label) == canonical(edge.label) else 1)

    lines = [_reweighed(line, list(map(support, line))) for line in seen.alternatives]
    offered = {(edge.source, edge.target) for line in lines for edge in line}
    chance = round(_UNSEEN * (2 * reliability - 1), 4)
    new = [Edge(*ends, label, chance) for ends, label in said.items() if ends not in offered]
    edges = tuple(line[0] for line in lines if line[0].confidence > 1 - _total(line))
    taken = {(edge.source, edge.target) for edge in edges}
    others = (*seen.edges, *seen.candidates, *new)
    return replace(
        seen,
        edges=edges,
        candidates=tuple(edge for edge in others if (edge.source, edge.target) not in taken),
        alternatives=(*lines, *((edge,) for edge in new)),
    )


def _matched_nodes(seen: Diagram, written: Diagram) -> dict[str, str]:
    """From the model's ids to the geometry's. A label that either has twice matches nothing."""
    labels = {node.id: canonical(node.label) for node in seen.nodes}
    found = {}
    for node in written.nodes:
        near = process.extract(
            canonical(node.label), labels, scorer=fuzz.ratio, limit=2, score_cutoff=_SAME_LABEL
        )
        if len(near) == 1 or (near and near[0][1] > near[1][1]):
            found[node.id] = near[0][2]
    matches = list(found.values())
    return {ours: theirs for ours, theirs in found.items() if matches.count(theirs) == 1}


def _reweighed(line: tuple[Edge, ...], supports: list[float]) -> tuple[Edge, ...]:
    weights = [edge.confidence * support for edge, support in zip(line, supports, strict=True)]
    total = sum(weights) + max(1 - _total(line), 0)
    edges = (replace(e, confidence=w / total) for e, w in zip(line, weights, strict=True))
    return tuple(sorted(edges, key=lambda edge: -edge.confidence))


def _total(line: tuple[Edge, ...]) -> float:
    return sum(edge.confidence for edge in line)
