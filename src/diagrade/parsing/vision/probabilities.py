"""Calibrated probabilities for a flowchart's nodes and lines, by logistic models of their clues.

`benchmarks/calibration.py` fits the weights.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from scipy.special import softmax

from diagrade.diagram.graph import Diagram, Edge
from diagrade.parsing.vision.clues import Case, Clues, Way

WEIGHTS = Path(__file__).with_name("probabilities.json")
Weights = Mapping[str, Mapping[str, float]]
"""By model, which is node, line, label or picture, the weight of each clue."""
_NEGLIGIBLE = 0.002


def with_probabilities(diagram: Diagram, case: Case, weights: Weights | None = None) -> Diagram:
    weights = weights or _fitted()
    chances = {node: shares([clues], weights["node"])[0] for node, clues in case.nodes.items()}
    drawn = {(edge.source, edge.target, edge.label) for edge in diagram.edges}
    lines = (_alternatives(ways, weights, drawn) for ways in case.lines)
    return replace(
        diagram,
        nodes=tuple(replace(n, probability=round(chances.get(n.id, 1), 4)) for n in diagram.nodes),
        alternatives=tuple(filter(None, lines)),
        coverage=round(shares([case.picture], weights["picture"])[0], 4),
    )


def shares(options: Sequence[Clues], weights: Mapping[str, float]) -> list[float]:
    """The probability of each option, and last that of none of them."""
    scores = [sum(weights.get(name, 0) * value for name, value in each.items()) for each in options]
    return list(map(float, softmax([*scores, 0])))


def _alternatives(
    ways: Sequence[Way], weights: Weights, drawn: set[tuple[str, str, str]]
) -> tuple[Edge, ...]:
    *chances, _ = shares([way.clues for way in ways], weights["line"])
    edges = [
        replace(way.edge, label=label, confidence=round(chance * share, 4))
        for way, chance in zip(ways, chances, strict=True)
        for label, share in zip(
            [*way.labels, ""], shares(list(way.labels.values()), weights["label"]), strict=True
        )
        if chance * share > _NEGLIGIBLE or (way.edge.source, way.edge.target, label) in drawn
    ]
    return tuple(sorted(edges, key=lambda edge: -edge.confidence))


@cache
def _fitted() -> Weights:
    return dict(json.loads(WEIGHTS.read_text(encoding="utf-8")))
