"""The vision parser's targets: triple F1 by set, category and language, time and memory.

python benchmarks/parsing.py DATASET --split test --damage clean medium
python benchmarks/parsing.py FOLDER... --half held-out    # NAME.png beside NAME.json
python benchmarks/parsing.py CBD --split train --third     # or FC_B, as their authors lay them out
"""

import argparse
import json
import resource
import statistics
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, astuple, dataclass
from pathlib import Path
from typing import get_args

import numpy as np
from pydantic import TypeAdapter

from diagrade.data.outside.block_diagrams import cbd, fc_b
from diagrade.diagram.drawio import read_drawio
from diagrade.diagram.graph import Category, Diagram, Edge, Node
from diagrade.diagram.overlap import f1, parts
from diagrade.diagram.transcript import read_transcript
from diagrade.errors import UserError, require
from diagrade.images.load import load_picture
from diagrade.images.perturb import KINDS, perturb
from diagrade.images.picture import Picture
from diagrade.parsing.vision import parse_picture
from diagrade.seeds import derive_seed

HALVES = {"all": slice(None), "development": slice(0, None, 2), "held-out": slice(1, None, 2)}
PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".webp"}
DAMAGES = ("clean", "medium", *KINDS)


@dataclass(frozen=True)
class Case:
    path: Path
    truth: Diagram
    language: str


@dataclass(frozen=True)
class Result:
    f1: float
    lenient_f1: float
    right_category: bool
    warned: bool
    seconds: float
    cpu_seconds: float
    triples: tuple[int, int]
    """Twice the lenient matches, and the triples on both sides, for the pooled F1."""


def lenient_triples(parsed: Diagram, truth: Diagram) -> tuple[int, int]:
    """Triples are sets here, and only their letters and digits count."""

    def bare(label: str) -> str:
        return "".join(filter(str.isalnum, label.lower()))

    found, due = (set(parts(graph, "triple", bare)) for graph in (parsed, truth))
    return 2 * len(found & due), len(found) + len(due)


def lenient_f1(parsed: Diagram, truth: Diagram) -> float:
    matches, triples = lenient_triples(parsed, truth)
    return matches / max(triples, 1)


def damage_kind(picture: Picture, damage: str) -> str:
    """`medium` stands for one of the five kinds, which the picture's content chooses."""
    return KINDS[derive_seed("kind", picture.digest) % len(KINDS)] if damage == "medium" else damage


def damaged(picture: Picture, damage: str) -> Picture:
    """The picture with one of DAMAGES at medium intensity, the same on every run."""
    if (kind := damage_kind(picture, damage)) == "clean":
        return picture
    rng = np.random.default_rng(derive_seed("damage", picture.digest, kind))
    return Picture.of(perturb(picture.pixels, kind, "medium", rng), picture.origin)


def read_parses(path: Path) -> dict[str, Diagram]:
    """The parses that `--save` wrote, by picture digest. A later row replaces an earlier one."""
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines() if path.exists() else ())
    as_diagram = TypeAdapter(Diagram).validate_python
    return {row["digest"]: as_diagram(row["diagram"]) for row in rows}


def save_parse(path: Path, picture: Picture, diagram: Diagram) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write(json.dumps({"digest": picture.digest, "diagram": asdict(diagram)}) + "\n")


def dataset_cases(folder: Path, split: str) -> list[Case]:
    lines = (folder / f"{split}.jsonl").read_text(encoding="utf-8").splitlines()
    rows = {row["image"]: row for row in map(json.loads, lines) if "diagram" in row}
    graphs = {image: read_drawio(folder / row["diagram"]) for image, row in sorted(rows.items())}
    return [
        _case(folder / image, Diagram(graph.nodes, graph.edges, rows[image]["category"]))
        for image, graph in graphs.items()
    ]


def folder_cases(folder: Path) -> list[Case]:
    pictures = sorted(path for path in folder.glob("*") if path.suffix in PICTURE_SUFFIXES)
    graphs = {picture: picture.with_suffix(".json") for picture in pictures}
    return [_case(path, _read_json(graph)) for path, graph in graphs.items() if graph.is_file()]


def outside_cases(folder: Path, split: str) -> list[Case]:
    build = fc_b if any(folder.glob("*/writer*")) else cbd
    rows = [row for row in build(str(folder), Counter()) if row["split"] == split]
    rows.sort(key=lambda row: row["image"].name)
    return [_case(row["image"], read_transcript(row["answer"])) for row in rows]


def _case(path: Path, truth: Diagram) -> Case:
    letters = "".join(node.label for node in truth.nodes)
    return Case(path, truth, "zh" if any("\u4e00" <= c <= "\u9fff" for c in letters) else "en")


def _read_json(path: Path) -> Diagram:
    graph = json.loads(path.read_text(encoding="utf-8"))
    return Diagram(
        tuple(Node(node["id"], node["label"]) for node in graph["nodes"]),
        tuple(Edge(edge["source"], edge["target"], edge["label"]) for edge in graph["edges"]),
        graph.get("category") or _category_in(path.stem),
    )


def _category_in(name: str) -> Category:
    return next((known for known in get_args(Category) if name.startswith(known)), "flowchart")


def measure(
    cases: list[Case], damage: str, save: Path | None
) -> Iterator[tuple[Case, str, Result]]:
    """Each case, the kind of damage that it got, and its result."""
    for case in cases:
        clean = load_picture(case.path)
        picture = damaged(clean, damage)
        wall, cpu = time.perf_counter(), time.process_time()
        parsed = parse_picture(picture)
        spent = time.perf_counter() - wall, time.process_time() - cpu
        if save:
            save_parse(save, picture, parsed)
        right_category = bool(parsed.nodes) and parsed.category == case.truth.category
        scores = f1(parsed, case.truth, "triple"), lenient_f1(parsed, case.truth)
        result = Result(
            *scores,
            right_category,
            bool(parsed.warnings),
            *spent,
            lenient_triples(parsed, case.truth),
        )
        yield case, damage_kind(clean, damage), result


def report(title: str, measured: Iterator[tuple[Case, str, Result]], each: bool) -> None:
    slices: dict[str, list[Result]] = defaultdict(list)
    for case, kind, result in measured:
        if each:
            print(f"{result.f1:.3f}  {result.seconds:5.2f} s  {kind}  {case.path.name}", flush=True)
        for name in ("all", f"category={case.truth.category}", f"language={case.language}"):
            slices[name].append(result)
        slices["with a warning" if result.warned else "without a warning"].append(result)
        if kind != "clean":
            slices[f"damage={kind}"].append(result)
    heads = (
        "pictures  triple F1  lenient F1  pooled  all right  category right  median s  median CPU s"
    )
    print(f"{title}\n{'':26}{heads}")
    for name, results in sorted(slices.items()):
        scores, lenient, categories, _, seconds, cpu, triples = zip(
            *map(astuple, results), strict=True
        )
        matches, total = np.sum(triples, axis=0)
        print(
            f"  {name:24}{len(scores):8}{statistics.mean(scores):11.3f}"
            f"{statistics.mean(lenient):12.3f}{matches / total:8.3f}"
            f"{lenient.count(1.0):11}{sum(categories):16}"
            f"{statistics.median(seconds):10.2f}{statistics.median(cpu):14.2f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="+", help="datasets, or pictures beside JSON")
    parser.add_argument("--split", default="test", choices=["train", "val", "test"])
    parser.add_argument("--half", default="all", choices=HALVES, help="every second file by name")
    parser.add_argument("--third", action="store_true", help="every third file by name")
    parser.add_argument("--limit", type=int, help="the most pictures to take from each folder")
    parser.add_argument("--damage", nargs="+", default=["clean"], choices=DAMAGES)
    parser.add_argument("--save", type=Path, help="a JSONL file to append the parses to")
    parser.add_argument("--each", action="store_true", help="print a line for each picture")
    args = parser.parse_args()
    for folder in args.folders:
        if (folder / f"{args.split}.jsonl").is_file():
            cases = dataset_cases(folder, args.split)
        elif any(folder.glob("*_summary.jsonl")):
            cases = outside_cases(folder, args.split)
        else:
            cases = folder_cases(folder)
        cases = cases[slice(2, None, 3) if args.third else HALVES[args.half]][: args.limit]
        require(bool(cases), f"{folder} holds no pictures with graphs. Check the path and split.")
        for damage in args.damage:
            report(f"{folder.name}, {damage}", measure(cases, damage, args.save), args.each)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # Bytes on macOS, otherwise KiB.
    print(f"peak memory {peak / (1e9 if sys.platform == 'darwin' else 1e9 / 1024):.2f} GB")


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        sys.exit(str(error))
