"""The plot of training runs' losses, rewards and periodic scores."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import TypeAdapter, ValidationError

from diagrade.evaluation.folder import read_manifest
from diagrade.evaluation.lineage import periodic_evaluations, step_of
from diagrade.evaluation.results import read_metrics
from diagrade.files import read_bytes
from diagrade.reporting.overview import WIDTH
from diagrade.reporting.plots import COLOURS, DASHES, QUIET, Plot, tidy
from diagrade.reporting.runs import Run
from diagrade.reporting.seeds import seeds_name, training_seeds
from diagrade.reporting.tables import HEADINGS, variants_among

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Drawing

_POINTS_PER_REACH = 50
"""A moving average reaches one point further to each side for so many points of a curve."""
_HISTORY_ROW = TypeAdapter(dict[str, float])
_LOGGED = {
    "train/loss": ("loss", "training"),
    "val/loss": ("loss", "validation"),
    "train/reward": ("reward", "training"),
}
_PERIODIC = ("triple_f1", "accuracy", "ca")

_Curves = dict[tuple[str, str], dict[int, float]]
"""By its panel and its name, each curve's value at each step."""


def training_plot(runs: Mapping[str, Path]) -> Plot | None:
    """None if no training run among these has a curve of two points."""
    every = (Run.of(name, folder) for name, folder in runs.items())
    recipes = [
        (seeds_name([run.name for run in seeds]), [_curves(run.folder) for run in seeds])
        for seeds in training_seeds([run for run in every if run.manifest.kind == "train"])
    ]
    if all(len(curve) < 2 for _, seeds in recipes for each in seeds for curve in each.values()):
        return None
    return Plot("training", "Training", partial(_training_figure, recipes))


def _curves(run: Path) -> _Curves:
    """A step that was trained again after a restart has its later values."""
    curves: _Curves = defaultdict(dict)
    history = run / "history.jsonl"
    for line in read_bytes(history).splitlines() if history.exists() else ():
        with suppress(ValidationError):  # A killed job may tear a line.
            row = _HISTORY_ROW.validate_json(line)
            for name in (name for name in _LOGGED if name in row):
                if math.isfinite(step := row.get("step", math.nan)):
                    curves[_LOGGED[name]][int(step)] = row[name]
    for folder in periodic_evaluations(run):
        manifest, metrics = read_manifest(folder), read_metrics(folder)
        for label in manifest.methods:
            prefix = f"{manifest.benchmark}/{label}/"
            own = {k.removeprefix(prefix): v for k, v in metrics.items() if k.startswith(prefix)}
            parts = {f", {v}": f"/variant={v}" for v in variants_among(own)} or {"": ""}
            for metric, (variant, part) in product(_PERIODIC, parts.items()):
                if (value := own.get(metric + part)) is not None:
                    panel = f"validation {HEADINGS[metric][0]}"
                    curves[panel, label + variant][step_of(folder)] = value
    return curves


def _training_figure(recipes: Sequence[tuple[str, Sequence[_Curves]]]) -> "Drawing":
    """Colours tell recipes apart, or a panel's curves if there is only one recipe."""
    from matplotlib.figure import Figure as Drawing
    from matplotlib.ticker import MaxNLocator

    keys = dict.fromkeys(key for _, seeds in recipes for curves in seeds for key in curves)
    titles = list(dict.fromkeys(title for title, _ in keys))
    drawing = Drawing((WIDTH, 2.8), layout="constrained")
    for axes, title in zip(drawing.subplots(1, len(titles), squeeze=False)[0], titles, strict=True):
        own = [key for key in keys if key[0] == title]
        for (at, (recipe, seeds)), (number, key) in product(enumerate(recipes), enumerate(own)):
            several = len(recipes) > 1
            label = f"{recipe}: {key[1]}" if several or len(seeds) > 1 else key[1]
            look = {"color": COLOURS[(at if several else number) % len(COLOURS)]}
            look |= {"linestyle": DASHES[number * several % len(DASHES)], "label": tidy(label)}
            _curve(axes, [curves.get(key, {}) for curves in seeds], look)
        axes.set_title(title, loc="left", fontweight="bold", fontsize=10)
        axes.set(xlabel="step", xlim=(0, None), ylim=(min(axes.dataLim.y0, 0), None))
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        if lines := [line for line in axes.lines if line.get_alpha() is None]:
            axes.legend(lines, [line.get_label() for line in lines], frameon=False, fontsize=8)
    if any(len(seeds) > 1 for _, seeds in recipes):
        note = "A band is ± the standard deviation over seeds."
        drawing.supxlabel(note, x=0.99, ha="right", fontsize=8, color=QUIET)
    return drawing


def _curve(axes: "Axes", seeds: Sequence[Mapping[int, float]], look: dict[str, Any]) -> None:
    """The mean over the seeds. A long curve is a moving average, over its faint raw values."""
    if not (steps := sorted(set.intersection(*map(set, seeds)))):
        return
    values = np.array([[seed[step] for step in steps] for seed in seeds])
    if reach := len(steps) // _POINTS_PER_REACH:
        axes.plot(steps, values.mean(axis=0), color=look["color"], lw=0.6, alpha=0.25)
        window = np.ones(2 * reach + 1)
        counts = np.convolve(np.ones(len(steps)), window, "same")
        values = np.array([np.convolve(seed, window, "same") / counts for seed in values])
    mean = values.mean(axis=0)
    axes.plot(steps, mean, marker="" if reach else "o", markersize=3, lw=1.4, **look)
    if len(seeds) > 1:
        spread = values.std(axis=0, ddof=1)
        axes.fill_between(steps, mean - spread, mean + spread, color=look["color"], alpha=0.2, lw=0)
