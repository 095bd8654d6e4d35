"""The plots with which a page begins: scores beside their controls, and the training curves."""

import math
import textwrap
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
from diagrade.reporting.figures import Figure
from diagrade.reporting.headline import Block, Line
from diagrade.reporting.plots import COLOURS, DASHES, QUIET, Plot, span, tidy
from diagrade.reporting.runs import Run
from diagrade.reporting.seeds import seeds_name, training_seeds
from diagrade.reporting.tables import HEADINGS, size_of, variants_among

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Drawing
    from matplotlib.figure import FigureBase

WIDTH = 9.0  # inches
_BARS = {"control": "#c3c9d4", "untuned": "#f0b454", "tuned": "#4a9be0"}
_INK = "#1d2330"
_LINE_HEIGHT = 0.215  # inches
_LONGEST_LABEL = 50
_POINTS_PER_REACH = 50
"""A moving average reaches one point further to each side for so many points of a curve."""
_HISTORY_ROW = TypeAdapter(dict[str, float])
_LOGGED = {
    "train/loss": ("loss", "training"),
    "val/loss": ("loss", "validation"),
    "train/reward": ("reward", "training"),
}
_SHARES = {"accuracy", "gcsr", "gcsr_exact_match", "triple_f1"}
_PERIODIC = ("triple_f1", "accuracy", "ca")

_Curves = dict[tuple[str, str], dict[int, float]]
"""By its panel and its name, each curve's value at each step."""


def featured(headline: Sequence[Block]) -> list[Block]:
    """The blocks of the first group with the most to say of fine-tuning, if any has a control."""

    def worth(block: Block) -> tuple[bool, ...]:
        kinds = {line.kind for line in block.lines}
        return "tuned" in kinds, "untuned" in kinds, bool(block.group.graph_scores)

    def has_contrast(block: Block) -> bool:
        return len({line.kind for line in block.lines} - {"difference"}) > 1

    best = max(filter(has_contrast, headline), key=worth, default=None)
    return [block for block in headline if best and block.group is best.group]


def scores_plot(blocks: Sequence[Block]) -> Plot:
    def draw() -> "Drawing":
        from matplotlib.figure import Figure as Drawing

        drawing = Drawing((WIDTH, scores_height(blocks)), layout="constrained")
        draw_scores(drawing, blocks)
        return drawing

    return Plot("scores", "Scores beside their controls", draw)


def scores_height(blocks: Sequence[Block]) -> float:
    return 0.8 + _LINE_HEIGHT * len(_rows(blocks))


def draw_scores(drawing: "FigureBase", blocks: Sequence[Block]) -> None:
    """A panel for each score, with a bar for each line of the headline table."""
    rows, metrics = _rows(blocks), blocks[0].metrics
    lines = [row for row in rows if isinstance(row, Line)]
    panels = drawing.subplots(1, len(metrics), sharey=True, squeeze=False)[0]
    for at, (axes, metric) in enumerate(zip(panels, metrics, strict=True)):
        for place, line in enumerate(rows):
            if isinstance(line, Line):
                _bar(axes, place, line, at)
        # Shares have one scale, so that a low score looks low.
        alike = [
            n for n, other in enumerate(metrics) if other == metric or {other, metric} <= _SHARES
        ]
        ends = [end for line in lines for n in alike if (f := line.figures[n]) for end in _reach(f)]
        least, most = min([0, *ends]), max([0, *ends])
        axes.set_xlim(least, most + 0.32 * (most - least) or 1)
        axes.set_title(tidy(HEADINGS[metric][0]), loc="left", fontweight="bold", fontsize=10)
        axes.set_xticks([])
        axes.tick_params(length=0)
        axes.grid(visible=False)
        axes.spines["bottom"].set_visible(False)
        axes.spines["left"].set_color(_BARS["control"])
    labels = [row if isinstance(row, str) else _short(row.label) for row in rows]
    panels[0].set_yticks(range(len(rows)), labels)
    panels[0].set_ylim(len(rows) - 0.4, -0.6)
    for label, row in zip(panels[0].get_yticklabels(), rows, strict=True):
        if isinstance(row, str):
            label.set(fontweight="bold")
        else:
            label.set(color=QUIET if row.kind == "control" else _INK)
    figures = [figure for line in lines for figure in line.figures if figure]
    entries = blocks[0].group.entries
    seeds = " or ".join(map(str, sorted({figure.seeds for figure in figures} - {1})))
    models = ", ".join(dict.fromkeys(entry.runs[0].model_name for entry in entries))
    notes = {
        f"{tidy(models)}, {size_of(entries[0].seeds[0].counts)}.": True,
        "Grey bars are controls.": any(line.kind == "control" for line in blocks[0].lines),
        f"Lines are 95% intervals over {blocks[0].group.unit}s.": True,
        "A dotted one may be too narrow.": any(f.frail and f.has_width for f in figures),
        f"Thick ones are ± the standard deviation over {seeds} seeds.": any(
            f.deviation for f in figures
        ),
    }
    note = " ".join(note for note, used in notes.items() if used)
    drawing.supxlabel(textwrap.fill(note, 150), x=0.99, ha="right", fontsize=8, color=QUIET)


def _rows(blocks: Sequence[Block]) -> list[Line | str]:
    """Each block's scores, under its name."""
    rows: list[Line | str] = []
    for block in blocks:
        rows += [block.name] * bool(block.name)
        rows += [line for line in block.lines if line.kind != "difference"]
    return rows


def _reach(figure: Figure) -> tuple[float, ...]:
    return *span(figure), figure.value + (figure.deviation or 0)


def _short(label: str) -> str:
    """Its end is kept, since that names RD-MCTS's parser."""
    half = _LONGEST_LABEL // 2
    return tidy(label if len(label) <= _LONGEST_LABEL else f"{label[:half]}…{label[-half:]}")


def _bar(axes: "Axes", place: int, line: Line, column: int) -> None:
    if (figure := line.figures[column]) is None:
        return
    value, (low, high), spread = figure.value, span(figure), figure.deviation or 0
    axes.barh(place, value, 0.72, color=_BARS[line.kind])
    axes.plot((low, high), (place, place), ":" if figure.frail else "-", color=_INK, lw=0.9)
    if spread:
        axes.plot((value - spread, value + spread), (place, place), color=_INK, lw=5, alpha=0.3)
    axes.annotate(
        format(value, HEADINGS[figure.metric][1]),
        (max(0, *_reach(figure)), place),
        (4, 0),
        textcoords="offset points",
        va="center",
        color=QUIET if line.kind == "control" else _INK,
        fontweight="bold" if line.kind == "tuned" else "normal",
    )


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
