"""The table and the plot of every method's accuracy against its calls, from `make methods`.

python benchmarks/methods.py BEFORE AFTER PLOT.png
"""

import sys
from collections import defaultdict
from pathlib import Path

from matplotlib.figure import Figure

from diagrade.evaluation.results import read_outcomes
from diagrade.evaluation.scoring import Term, interval, unit_of
from diagrade.reporting.plots import COLOURS, saved

Terms = dict[str, list[Term]]


def terms_of(run: Path) -> tuple[Terms, Terms]:
    """By method, whether each answer is right, and its calls."""
    right: Terms = defaultdict(list)
    calls: Terms = defaultdict(list)
    for label, outcome in read_outcomes(run):
        if outcome is None:
            sys.exit(f"{label} hasn't finished in {run}.")
        right[label].append((unit_of(outcome.example), outcome.right, 1))
        calls[label].append((unit_of(outcome.example), outcome.rows[0].calls, 1))
    return right, calls


def plot(runs: dict[str, tuple[Terms, Terms]]) -> Figure:
    """Most methods cost one call, so in a scatter plot their points would hide each other."""
    figure = Figure((9, 4.2), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True, width_ratios=(2, 1))
    labels = list(runs["tuned"][0])
    for at, (name, measures) in enumerate(runs.items()):
        places = [place + 0.38 * (at - 0.5) for place in range(len(labels))]
        for axes, terms in zip(panels, measures, strict=True):
            found = [interval(terms[label]) for label in labels]
            axes.barh(places, [f.value for f in found], 0.36, color=COLOURS[1 - at], label=name)
            axes.hlines(places, [f.low for f in found], [f.high for f in found], "black", lw=0.8)
    for axes, title in zip(panels, ("Accuracy", "Calls per question"), strict=True):
        axes.set_title(title, loc="left", fontweight="bold")
        axes.grid(visible=False, axis="y")
    panels[0].set_yticks(range(len(labels)), labels)
    panels[0].invert_yaxis()
    panels[0].legend(frameon=False)
    panels[0].set_xlabel("Lines are 95% intervals over pictures.")
    return figure


def main(before: Path, after: Path, picture: Path) -> None:
    runs = {"untuned": terms_of(before), "tuned": terms_of(after)}
    for label in runs["tuned"][0]:
        cells = [f"`{label}`"]
        for right, calls in runs.values():
            gain = interval(right[label], minus=right["vanilla"])
            cells += [f"{interval(calls[label]).value:.2f}", f"{interval(right[label]).value:.3f}"]
            cells.append(f"{gain:+z.2f}" if gain.low or gain.high else "0")
        print(f"| {' | '.join(cells)} |")
    picture.write_bytes(saved(lambda: plot(runs), "png"))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
