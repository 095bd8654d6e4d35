"""Measure amcv_repair on questions that need the picture, with the adapter of `make results`.

python benchmarks/amcv_repair.py           takes those questions from runs/results/data
python benchmarks/amcv_repair.py RUN...    compares methods on the questions that the runs share

Differences are paired, and from the first run's first method.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from diagrade.data.benchmark import build_dataset
from diagrade.data.folder import Dataset
from diagrade.data.manifest import Split
from diagrade.data.sampling import Where, rows_where
from diagrade.evaluation.metrics import Outcome
from diagrade.evaluation.results import read_outcomes, read_questions
from diagrade.evaluation.scoring import Term, interval, unit_of
from diagrade.questions.example import by_image

SOURCE, OUT = Path("runs/results/data"), Path("runs/results/amcv")
# On val, the tuned model answers some of each of these kinds with the picture, and none without.
NEED_THE_PICTURE: Where = {
    "language": "en",
    "nodes": "<=14",
    "category": ["flowchart", "hierarchy"],
    "layout": ["top-down", "vertical", "horizontal"],
    "form": ["text", "list"],
    "kind": [
        *("start", "successors", "branch", "edge_condition", "k_steps"),
        *("root", "parent", "children", "common_ancestor"),
    ],
}
# Val's own topics are trained on, so its relabelled copies stand in.
PARTS: dict[Split, tuple[str, int]] = {"val": ("relabelled", 58), "test": ("original", 200)}
KEPT = {"id", "question", "form", "answer", "labels", "category", "kind"}


def rdbench_labels() -> Iterator[dict[str, Any]]:
    """A picture costs as much as 15 questions, so those with the most questions come first."""
    source = Dataset(SOURCE)
    for split, (variant, wanted) in PARTS.items():
        rows = rows_where(source.split(split), {**NEED_THE_PICTURE, "variant": variant})
        taken = 0
        for rank, group in enumerate(sorted(by_image(rows), key=len, reverse=True), start=1):
            if taken >= wanted:
                break
            taken += len(group)
            for row in group:
                fields = row.model_dump(mode="json", include=KEPT)
                yield fields | {"image": SOURCE / row.image, "split": split, "rank": rank}


def figures(outcome: Outcome) -> Iterator[tuple[str, float]]:
    clean, *damaged = zip(outcome.rows, outcome.verdicts, strict=True)
    yield "clean", 100 * clean[1].right
    yield "PRS", 100 * all(verdict.right for verdict in outcome.verdicts)
    yield "calls on clean", clean[0].calls
    for row, verdict in damaged:
        yield "damaged", 100 * verdict.right
        yield "clean minus damaged", 100 * (clean[1].right - verdict.right)
        yield "calls on damaged", row.calls
        yield str(row.perturbation), 100 * verdict.right


def compare(runs: list[Path]) -> None:
    shared = set.intersection(*({row.id for row in read_questions(run)} for run in runs))
    terms: dict[str, dict[str, list[Term]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        for label, outcome in read_outcomes(run):
            if outcome is None:
                sys.exit(f"{label} hasn't finished in {run}.")
            for name, value in figures(outcome) if outcome.example.id in shared else ():
                terms[name][f"{run.name} {label}"].append((unit_of(outcome.example), value, 1))
    print(f"{len(shared)} questions")
    for name, methods in terms.items():
        first, digits = next(iter(methods.values())), ".2f" if "calls" in name else ".1f"
        print(name)
        for method, own in methods.items():
            gap = "" if own is first else f"{interval(own, minus=first):+{digits}}"
            print(f"  {method:30} {interval(own):{digits}}".ljust(60) + gap)


if __name__ == "__main__":
    if sys.argv[1:]:
        compare([Path(name) for name in sys.argv[1:]])
    else:
        build_dataset(rdbench_labels, OUT / "data")
