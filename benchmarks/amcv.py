"""Measure AMCV against vanilla with a real model, under both protocols.

python benchmarks/amcv.py --data DIR --out DIR [--matched QUESTIONS] [EVALUATE'S OPTIONS]
python benchmarks/amcv.py --out DIR    prints the figures of the runs that are there
"""

import argparse
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from diagrade.images.picture import Picture
from diagrade.methods.amcv.method import Amcv
from diagrade.methods.amcv.settings import AmcvSettings
from diagrade.models.protocol import Reply, Request
from diagrade.questions.types import Query
from diagrade.runs.results import read_outcomes
from diagrade.scoring.intervals import Term, interval
from diagrade.scoring.metrics import PERCENTAGES, costs, quality

AMCV = ["--methods", "[amcv]"]
PAPER = [
    ["--methods", "[vanilla, amcv]"],
    [*AMCV, "--amcv.rounds", "0"],
    [*AMCV, "--amcv.stop", "decided"],
    [*AMCV, "--amcv.stop", "adaptive"],
]
# Five views, one of each type, so that more questions fit into the time.
MATCHED = [
    ["--methods", "[vanilla, amcv]", "--amcv.n", "5"],
    [*AMCV, "--amcv.n", "5", "--amcv.views", "restore"],
]
SHOWN = ("ca", "prs", "vdc", "view_accuracy", "calls_per_question", "self_corrected")


class Unanimous:
    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        return [Reply("A") for _ in requests]


def terms_of(run: Path) -> dict[str, dict[str, list[Term]]]:
    found: dict[str, dict[str, list[Term]]] = defaultdict(lambda: defaultdict(list))
    for label, outcome in read_outcomes(run):
        if outcome is None:
            sys.exit(f"{label} hasn't finished in {run}. Run this again with --data.")
        terms = quality(outcome, robustness=True, perturbed=True) | costs(outcome)
        for name, (top, bottom) in terms.items():
            scale = 100 if name in PERCENTAGES else 1
            found[label][name].append((outcome.example.image, scale * top, bottom))
    return found


def report(run: Path) -> None:
    methods = terms_of(run)
    questions = len(methods["vanilla"]["ca"])
    print(f"\n{run.name}: {questions} questions, with 95% intervals over images")
    for label, metrics in methods.items():
        print(label)
        for name in (name for name in SHOWN if len(metrics[name]) == questions):
            line = f"  {name:20}{interval(metrics[name]):.2f}"
            for base in ("vanilla", "amcv"):
                other = methods.get(base, {}).get(name, ())
                if name in PERCENTAGES and base != label != "vanilla" and len(other) == questions:
                    line += f"   minus {base}: {interval(metrics[name], minus=other):+.1f}"
            print(line)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--matched", type=int, default=10, help="questions under that protocol")
    given, more = parser.parse_known_args()
    matched = ["--protocol", "matched", "--limit", str(given.matched)]
    for name, protocol, variants in (("paper", [], PAPER), ("matched", matched, MATCHED)):
        for variant in variants if given.data else ():
            line = [
                "evaluate",
                "--data",
                given.data,
                "--out",
                given.out / name,
                *protocol,
                *variant,
            ]
            line += ["--reply_cache", given.out / "replies", "--wandb.mode", "disabled", *more]
            subprocess.run([sys.executable, "-m", "diagrade", *line], check=True, stdout=sys.stderr)
        if (given.out / name).exists():
            report(given.out / name)
    query = Query(Picture.of(np.zeros((8, 8, 3), np.uint8)), "Which?")
    (answer,) = Amcv(AmcvSettings(stop="decided")).answer(Unanimous(), [query])
    print(f"\nWith unanimous replies, decided makes {answer.calls} calls.")


if __name__ == "__main__":
    main()
