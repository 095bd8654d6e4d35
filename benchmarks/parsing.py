"""Triple F1 and time of the vision parser.

python benchmarks/parsing.py DATASET --split test
python benchmarks/parsing.py FOLDER --half held-out    # NAME.png beside NAME.json
"""

import argparse
import json
import statistics
import sys
import time
from pathlib import Path

import numpy as np

from diagrade.diagram.drawio import read_drawio
from diagrade.diagram.graph import Diagram, Edge, Node
from diagrade.errors import UserError, require
from diagrade.images.load import load_picture
from diagrade.images.perturb import KINDS, perturb
from diagrade.images.picture import Picture
from diagrade.parsing.vision import parse_picture

HALVES = {"all": slice(None), "development": slice(0, None, 2), "held-out": slice(1, None, 2)}
PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".webp"}

Case = tuple[Path, Diagram]


def triples(diagram: Diagram) -> set[tuple[str, ...]]:
    labels = {node.id: node.label for node in diagram.nodes}
    edges = [(labels[edge.source], edge.label, labels[edge.target]) for edge in diagram.edges]
    return {tuple("".join(filter(str.isalnum, part.lower())) for part in edge) for edge in edges}


def triple_f1(parsed: Diagram, truth: Diagram) -> float:
    found, wanted = triples(parsed), triples(truth)
    return 2 * len(found & wanted) / (len(found) + len(wanted)) if found or wanted else 1.0


def dataset_cases(folder: Path, split: str) -> list[Case]:
    lines = (folder / f"{split}.jsonl").read_text(encoding="utf-8").splitlines()
    graphs = {row["image"]: row["diagram"] for row in map(json.loads, lines) if "diagram" in row}
    return [(folder / image, read_drawio(folder / graphs[image])) for image in sorted(graphs)]


def folder_cases(folder: Path) -> list[Case]:
    pictures = sorted(path for path in folder.glob("*") if path.suffix in PICTURE_SUFFIXES)
    graphs = {picture: picture.with_suffix(".json") for picture in pictures}
    return [(picture, read_json(graph)) for picture, graph in graphs.items() if graph.is_file()]


def read_json(path: Path) -> Diagram:
    graph = json.loads(path.read_text(encoding="utf-8"))
    return Diagram(
        tuple(Node(node["id"], node["label"]) for node in graph["nodes"]),
        tuple(Edge(edge["source"], edge["target"], edge["label"]) for edge in graph["edges"]),
    )


def measure(cases: list[Case], damage: str | None, each: bool) -> None:
    scores, seconds = [], []
    for seed, (path, truth) in enumerate(cases):
        picture = load_picture(path)
        if damage:
            rng = np.random.default_rng(seed)
            picture = Picture.of(perturb(picture.pixels, damage, "medium", rng))
        started = time.perf_counter()
        parsed = parse_picture(picture)
        seconds.append(time.perf_counter() - started)
        scores.append(triple_f1(parsed, truth))
        if each:
            print(f"{scores[-1]:.3f}  {seconds[-1]:5.2f} s  {path.name}")
    print(
        f"images {len(scores)}  triple F1 {statistics.mean(scores):.3f}  "
        f"exact {scores.count(1.0)}  median seconds {statistics.median(seconds):.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Triple F1 and time of the vision parser.")
    parser.add_argument("folder", type=Path, help="a dataset, or pictures beside JSON graphs")
    parser.add_argument("--split", default="test", choices=["train", "val", "test"])
    parser.add_argument("--half", default="all", choices=HALVES, help="every second file by name")
    parser.add_argument("--damage", choices=KINDS, help="perturb first, at medium intensity")
    parser.add_argument("--each", action="store_true", help="print a line for each picture")
    args = parser.parse_args()
    is_dataset = (args.folder / f"{args.split}.jsonl").is_file()
    cases = dataset_cases(args.folder, args.split) if is_dataset else folder_cases(args.folder)
    cases = cases[HALVES[args.half]]
    require(bool(cases), f"{args.folder} holds no pictures with graphs. Check the path and split.")
    measure(cases, args.damage, args.each)


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        sys.exit(str(error))
