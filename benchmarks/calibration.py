"""Fits the vision parser's probabilities, or measures their calibration on held-back pictures.

python benchmarks/calibration.py HARD RDBENCH CBD FC_B --parses DIR [--fit]

HARD is a build of the hard tier with 340 images, and RDBENCH one of the standard tier with 1,200.
"""

import argparse
import json
import pickle
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from parsing import damaged, outside_cases
from rapidfuzz import fuzz, process
from scipy.optimize import minimize

from diagrade.diagram.drawio import read_drawio
from diagrade.diagram.graph import Diagram, Edge
from diagrade.images.load import load_picture
from diagrade.images.picture import Picture
from diagrade.limits import DEFAULT_LIMITS
from diagrade.parsing.vision.assemble import assemble
from diagrade.parsing.vision.clues import Case, Clues, case_of
from diagrade.parsing.vision.covers import HIDDEN
from diagrade.parsing.vision.probabilities import WEIGHTS, with_probabilities
from diagrade.parsing.vision.scene import detect_scene

Sample = tuple[list[Clues], list[float]]
"""The clues of some options, and how true each is. What these leave of 1 is none of them."""
SAME_LABEL = 75
SHRINKAGE = {"node": 0.1, "line": 0.3, "label": 0.3, "picture": 0.3}
BINS = 10


def bare(label: str) -> str:
    return "".join(filter(str.isalnum, label.lower()))


class Truth:
    """A true graph, met by a parsed one through their labels."""

    def __init__(self, graph: Diagram) -> None:
        self.labels = {node.id: bare(node.label) for node in graph.nodes}
        self.edges: dict[tuple[str | None, str | None], set[str]] = defaultdict(set)
        for edge in graph.edges:
            self.edges[self.labels[edge.source], self.labels[edge.target]].add(bare(edge.label))

    def named(self, label: str) -> str | None:
        known = list(self.labels.values())
        found = process.extractOne(bare(label), known, scorer=fuzz.ratio, score_cutoff=SAME_LABEL)
        return found[0] if found else None

    def has(self, source: str, target: str, label: str | None = None) -> bool:
        found = self.edges.get((self.named(source), self.named(target)), set())
        return any(label is None or fuzz.ratio(bare(label), own) >= SAME_LABEL for own in found)


def parsed(picture: Picture, folder: Path) -> tuple[Diagram, Case | None]:
    """With today's weights. The folder keeps what they don't bear on."""
    if not (path := folder / picture.digest).exists():
        scene = detect_scene(picture.pixels, DEFAULT_LIMITS)
        diagram = scene or Diagram() if isinstance(scene, Diagram | None) else assemble(scene)
        case = case_of(scene, diagram) if diagram.alternatives else None
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps((diagram, case)))
    diagram, case = pickle.loads(path.read_bytes())
    return with_probabilities(diagram, case) if case else diagram, case


def flowcharts(folder: Path, split: str, part: slice) -> list[tuple[Path, Diagram]]:
    rows = map(json.loads, (folder / f"{split}.jsonl").read_text(encoding="utf-8").splitlines())
    files = {r["image"]: r["diagram"] for r in rows if r["category"] == "flowchart"}
    return [(folder / name, read_drawio(folder / files[name])) for name in sorted(files)[part]]


def picture_sets(given: argparse.Namespace) -> dict[str, list[tuple[Path, Diagram]]]:
    cbd = [(case.path, case.truth) for case in outside_cases(given.cbd, "train")]
    if given.fit:
        return {
            "hard": flowcharts(given.hard, "train", slice(32)),
            "standard": flowcharts(given.rdbench, "train", slice(6)),
            "damaged": flowcharts(given.rdbench, "train", slice(6, 20)),
            "CBD": cbd[::3],
            "FC_B": [(case.path, case.truth) for case in outside_cases(given.fc_b, "val")[:16:2]],
        }
    return {
        "hard": flowcharts(given.hard, "test", slice(None)),
        "standard": flowcharts(given.rdbench, "test", slice(8)),
        "damaged": flowcharts(given.rdbench, "test", slice(8, 22)),
        "CBD": cbd[2::3][:30],
    }


def samples(diagram: Diagram, case: Case, truth: Truth) -> Iterator[tuple[str, Sample]]:
    labels = {node.id: node.label for node in diagram.nodes}
    real = {node: truth.named(label) for node, label in labels.items()}
    for node, clues in case.nodes.items():
        # A misread node is still a node, and the sign of one is that it stands between two others.
        before = any(real[edge.source] for edge in diagram.incoming(node))
        if real[node] or not (before and any(real[e.target] for e in diagram.outgoing(node))):
            yield "node", ([clues], [bool(real[node])])
    found = set()
    for line in case.lines:
        ways = [way for way in line if real[way.edge.source] and real[way.edge.target]]
        ends = [(labels[way.edge.source], labels[way.edge.target]) for way in ways]
        if ways and ways[0] is line[0]:
            yield "line", ([way.clues for way in ways], [truth.has(*pair) for pair in ends])
        for way, pair in zip(ways, ends, strict=True):
            right = [truth.has(*pair, label) for label in way.labels]
            if truth.has(*pair) and way.labels:
                yield "label", (list(way.labels.values()), right)
            if any(right) or truth.has(*pair, ""):
                found.add((real[way.edge.source], real[way.edge.target]))
    yield "picture", ([case.picture], [len(found) / len(truth.edges)])


def fit(found: list[Sample], model: str) -> dict[str, float]:
    """A conditional logit, in which "none" scores 0. A sign of trouble never raises coverage."""
    shrinkage = SHRINKAGE[model]
    names = sorted({name for options, _ in found for clues in options for name in clues})
    clues = np.array([[each.get(n, 0) for n in names] for options, _ in found for each in options])
    true = np.concatenate([np.divide(right, max(sum(right), 1)) for _, right in found])
    group = np.repeat(np.arange(len(found)), [len(options) for options, _ in found])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = clues @ weights
        totals = 1 + np.bincount(group, np.exp(scores))
        value = np.log(totals).sum() - true @ scores + shrinkage * weights @ weights / 2
        return value, (np.exp(scores) / totals[group] - true) @ clues + shrinkage * weights

    bounds = [(None, 0 if model == "picture" and name != "bias" else None) for name in names]
    weights = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds).x
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def forecasts(diagram: Diagram, truth: Truth) -> Iterator[tuple[str, float, bool]]:
    """Each alternative between real nodes, by its probability and as the parser's graph has it."""
    labels = {node.id: node.label for node in diagram.nodes}
    drawn = {Edge(edge.source, edge.target, edge.label) for edge in diagram.edges}
    for edge in (edge for line in diagram.alternatives for edge in line):
        ends = labels[edge.source], labels[edge.target]
        if all(map(truth.named, ends)):
            right = truth.has(*ends, edge.label)
            yield "edges", edge.confidence, right
            yield "  as parsed", Edge(edge.source, edge.target, edge.label) in drawn, right
    for node in (node for node in diagram.nodes if node.label != HIDDEN):
        yield "nodes", node.probability, bool(truth.named(node.label))
        yield "  all taken", 1, bool(truth.named(node.label))


def calibration(pairs: list[tuple[float, float]]) -> str:
    said, true = np.array(pairs, float).T
    gaps = np.bincount(np.minimum(said * BINS, BINS - 1).astype(int), said - true)
    error, brier = np.abs(gaps).sum() / len(said), np.mean((said - true) ** 2)
    return f"n {len(said):5}  ECE {error:.3f}  Brier {brier:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("hard", "rdbench", "cbd", "fc_b"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--parses", type=Path, required=True, help="a folder that keeps parses")
    parser.add_argument("--fit", action="store_true", help="write the package's weights")
    given = parser.parse_args()
    found, pairs = defaultdict(list), defaultdict(list)
    for name, pictures in picture_sets(given).items():
        for path, graph in pictures:
            picture = damaged(load_picture(path), "medium" if name == "damaged" else "clean")
            (diagram, case), truth = parsed(picture, given.parses), Truth(graph)
            if case is None:
                continue
            for model, sample in samples(diagram, case, truth):
                found[model].append(sample)
            for what, said, true in forecasts(diagram, truth):
                pairs[name, what].append((said, true))
            pairs[name, "coverage"].append((diagram.coverage, found["picture"][-1][1][0]))
    if given.fit:
        weights = {model: fit(found[model], model) for model in SHRINKAGE}
        WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n")
        return
    for (name, what), own in pairs.items():
        print(f"{name:10}{what:13}{calibration(own)}")


if __name__ == "__main__":
    main()
