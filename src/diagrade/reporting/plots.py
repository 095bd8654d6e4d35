"""A report's plots, each point with its interval. Nothing is drawn until one is asked for."""

import io
import math
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any
from warnings import catch_warnings, filterwarnings

from diagrade.diagram.text import CHINESE, font_file
from diagrade.evaluation.coverage import Coverage
from diagrade.evaluation.predictions import VIEW_FIELDS
from diagrade.reporting.entries import Entry
from diagrade.reporting.figures import Figure, Group
from diagrade.reporting.layouts import QUESTION_FIELDS
from diagrade.reporting.runs import SIZES
from diagrade.reporting.tables import HEADINGS, UNEVEN

if TYPE_CHECKING:  # matplotlib is slow to import, so it waits for the first plot.
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Drawing

_FIELDS = {
    **{field: QUESTION_FIELDS[field] for field in ("nodes", "edges", "language", "layout")},
    "perturbation": "perturbation type",
    "intensity": "perturbation intensity",
}
# No dates, so that the same runs make the same files.
_METADATA = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}, "png": {}}
# Okabe and Ito's palette, which survives colour blindness.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#555555", "#b5a900")
QUIET = "#5c6575"
_MARKERS, DASHES = "os^DvP*X", ("-", "--", ":", "-.")
_COST_AXES = {
    "calls_per_question": "calls per question",
    "seconds_per_question": "seconds per question",
}
_WIDTH, _HEIGHT, _LEGEND_LINE = 9.5, 3.2, 0.19  # inches
_LONGEST_LABEL = 130
_SLANTED: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
_FRAIL = "Bars are 95% intervals. That of a hollow point may be too narrow."
_SEEDS = "Thick bars are ± the standard deviation over seeds."
_PANELS_IN_A_ROW = 4


@dataclass(frozen=True)
class Plot:
    name: str
    """Fit for a file's name."""
    title: str
    draw: Callable[[], "Drawing"]
    group: Group | None = None
    """On a page, it is in this group's section."""

    def figure(self) -> "Drawing":
        with style():
            return self.draw()

    @cached_property
    def svg(self) -> bytes:
        """Kept, since a report needs it both as a file and in its page."""
        return saved(self.figure, "svg")

    @cached_property
    def png(self) -> bytes:
        return saved(self.figure, "png", dpi=200)


def saved(draw: Callable[[], "Drawing"], kind: str, dpi: int = 130) -> bytes:
    """What `draw` makes, as a file of svg, pdf or png."""
    with style(), io.BytesIO() as file:
        from matplotlib.backends.backend_svg import FigureCanvasSVG

        drawing = draw()
        if kind == "svg" and (layout := drawing.get_layout_engine()):
            # Every run's page has these, and `savefig` would draw each twice to lay it out.
            FigureCanvasSVG(drawing).figure.set_dpi(72)
            layout.execute(drawing)
            drawing.set_layout_engine(None)
        drawing.savefig(file, format=kind, dpi=dpi, metadata=_METADATA[kind])
        return file.getvalue()


def _plotted(group: Group, field: str) -> list[str]:
    by_view = ("prs", "view_accuracy", "view_triple_f1", *group.own_scores)
    graphs = ["triple_f1"] if group.scores else group.graph_scores
    return group.sliced(by_view if field in VIEW_FIELDS else [*group.scores, *graphs], field)


def plots_of(group: Group) -> Iterator[Plot]:
    for field, name in _FIELDS.items():
        if len(group.values(field)) > 1 and (metrics := _plotted(group, field)):
            draw = partial(_slice_figure, group, field, name, metrics)
            yield Plot(f"{group.stem}-{field}", f"{group.title}: by {name}", draw, group)
    if len(group.entries) > 1 and group.present("ca", "accuracy"):
        title = f"{group.title}: accuracy against cost"
        yield Plot(f"{group.stem}-cost", title, partial(_cost_figure, group), group)
    if any(_coverage(entry).ranks for entry in group.entries):
        title = f"{group.title}: accuracy against the share answered"
        yield Plot(f"{group.stem}-coverage", title, partial(_coverage_figure, group), group)


@contextmanager
def style() -> Iterator[None]:
    from matplotlib import style as styles

    settings = {
        "font.family": _fonts(),
        "font.size": 9,
        "text.parse_math": False,  # A name with dollars in it is no formula.
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "axes.grid.axis": "y",
        "grid.color": "#e4e7ec",
        "svg.hashsalt": "diagrade",
    }
    with styles.context(["default", settings]), catch_warnings():
        filterwarnings("ignore", "Glyph .* missing from font")
        yield


def _slice_figure(group: Group, field: str, name: str, metrics: Sequence[str]) -> "Drawing":
    """A panel for each score, with a point for each row and value of the field."""
    values, ordered = group.values(field), field in (*SIZES, "intensity")
    drawing, panels = _frame(group, len(metrics))
    for axes, metric in zip(panels, metrics, strict=True):
        for at, entry in enumerate(group.entries):
            # Side by side, so that no interval hides another.
            shift = (at - (len(group.entries) - 1) / 2) * 0.6 / max(len(group.entries), 4)
            figures = (group.figure(entry, f"{metric}/{field}={value}") for value in values)
            points = {x + shift: figure for x, figure in enumerate(figures) if figure}
            look = _look(group, entry)
            if not ordered:
                look["linestyle"] = "none"
            axes.plot(list(points), [figure.value for figure in points.values()], **look)
            _hollow(axes, points, look)
            spans = [span(figure) for figure in points.values()]
            lows, highs = [low for low, _ in spans], [high for _, high in spans]
            axes.vlines(list(points), lows, highs, colors=look["color"], lw=0.9, alpha=0.6)
            _spread(axes, points, look)
        names = [textwrap.fill(tidy(value).replace("_", " "), 10) or " " for value in values]
        crowded = (
            min(len(metrics), _PANELS_IN_A_ROW)
            * sum(max(map(len, n.split("\n"))) + 2 for n in names)
            > 120
        )
        axes.set_xticks(range(len(values)), names, **(_SLANTED if crowded else {}))
        axes.set(xlabel=name, title=HEADINGS[metric][0], xlim=(-0.5, len(values) - 0.5))
        if metric == "prs" and any(entry.answers_once for entry in group.entries):
            width = 48 if len(metrics) < _PANELS_IN_A_ROW else 28
            axes.set_xlabel(f"{name}\n{textwrap.fill(UNEVEN, width)}")
        _not_below_zero(axes)
    return drawing


def _cost_figure(group: Group) -> "Drawing":
    """The share of wholly right answers against each cost: on damaged views, if all were asked."""
    # Not PRS, which under the paper protocol would flatter a method that votes.
    evenly = all("view_accuracy" in entry for entry in group.entries)
    score = "view_accuracy" if evenly else group.present("ca", "accuracy")[0]
    drawing, panels = _frame(group, len(_COST_AXES))
    for axes, (cost, name) in zip(panels, _COST_AXES.items(), strict=True):
        for entry in group.entries:
            x, y, look = group.figure(entry, cost), group.figure(entry, score), _look(group, entry)
            if x and y:
                axes.plot([x.value], [y.value], **look, clip_on=False)
                _hollow(axes, {x.value: y}, look)
                _spread(axes, {x.value: y}, look)
                for line in (([x.value] * 2, span(y)), (span(x), [y.value] * 2)):
                    axes.plot(*line, color=look["color"], lw=0.9, alpha=0.6)
        most = max(axes.get_xlim()[1], 0.01)
        axes.set(xlabel=name, ylabel=HEADINGS[score][0], xlim=(-0.02 * most, 1.04 * most))
        _not_below_zero(axes)
    return drawing


def _coverage(entry: Entry) -> Coverage:
    return Coverage.pooled(seed.coverage for seed in entry.seeds if seed.coverage)


def _coverage_figure(group: Group) -> "Drawing":
    """Each row answers its surest questions first. One without confidences is a point."""
    drawing, (axes,) = _frame(group, 1)
    for entry in group.entries:
        if curve := _coverage(entry).curve():
            look = _look(group, entry)
            axes.plot(*zip(*curve, strict=True), **look, markevery=[-1], clip_on=False)
    axes.set(xlabel="share of the questions answered, surest first", xlim=(0, 1))
    axes.set(ylabel="accuracy of those answers", ylim=(0, 1))
    return drawing


def _frame(group: Group, count: int) -> tuple["Drawing", Sequence["Axes"]]:
    """Panels in rows, above a legend."""
    from matplotlib.figure import Figure as Drawing
    from matplotlib.lines import Line2D

    one_model = len({entry.model for entry in group.entries}) == 1
    tuned = any(entry.tuned for entry in group.entries)
    labels = []
    for entry in group.entries:
        tuning = entry.tuning if entry.tuned else "untuned"
        parts = [entry.model] * (not one_model) + [tuning] * tuned + [entry.method_in_full]
        labels.append(tidy(" · ".join(parts)))
    columns = max(1, min(len(labels), 5, _LONGEST_LABEL // (max(map(len, labels)) + 6)))
    said = [tidy(group.entries[0].model)] * one_model
    said += [_SEEDS] * any(entry.seed_count > 1 for entry in group.entries)
    rows = math.ceil(count / _PANELS_IN_A_ROW)
    height = rows * _HEIGHT + _LEGEND_LINE * (math.ceil(len(labels) / columns) + bool(said))
    drawing = Drawing((_WIDTH, height), layout="constrained")
    drawing.legend(
        [Line2D([], [], **_look(group, entry)) for entry in group.entries],
        labels,
        title=". ".join(said) or None,
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        fontsize=8,
    )
    across = math.ceil(count / rows)
    return drawing, [drawing.add_subplot(rows, across, at + 1) for at in range(count)]


def _look(group: Group, entry: Entry) -> dict[str, Any]:
    """Colours tell methods apart and shapes models, unless there is only one method."""
    methods = list(dict.fromkeys(other.method_in_short for other in group.entries))
    models = list(dict.fromkeys((other.model, other.tuning) for other in group.entries))
    method, model = methods.index(entry.method_in_short), models.index((entry.model, entry.tuning))
    colour = method if len(methods) > 1 else model
    shape = model + len(models) * (method // len(COLOURS))
    return {
        "color": COLOURS[colour % len(COLOURS)],
        "marker": _MARKERS[shape % len(_MARKERS)],
        "linestyle": DASHES[shape % len(DASHES)],
        "markersize": 4.5,
        "linewidth": 1.1,
    }


def _hollow(axes: "Axes", points: dict[float, Figure], look: dict[str, Any]) -> None:
    """Blank the middle of each point whose interval may be too narrow, and say so once."""
    frail = {x: figure.value for x, figure in points.items() if figure.frail}
    if frail:
        blank: dict[str, Any] = look | {"linestyle": "none", "markerfacecolor": "white"}
        axes.plot(list(frail), list(frail.values()), **blank, clip_on=False)
        axes.figure.suptitle(_FRAIL, x=0.99, ha="right", fontsize=7, color=QUIET)


def _spread(axes: "Axes", points: dict[float, Figure], look: dict[str, Any]) -> None:
    for x, figure in points.items():
        if figure.deviation:
            ends = figure.value - figure.deviation, figure.value + figure.deviation
            axes.vlines(x, *ends, colors=look["color"], lw=4, alpha=0.35)


def span(figure: Figure) -> tuple[float, float]:
    if figure.low is None or figure.high is None:
        return figure.value, figure.value
    return figure.low, figure.high


def _not_below_zero(axes: "Axes") -> None:
    bottom, top = axes.get_ylim()
    if axes.dataLim.y0 >= 0:  # A user's own metric may be negative.
        axes.set_ylim(max(bottom, -0.04 * top), top)


def tidy(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text)[:_LONGEST_LABEL]


@cache
def _fonts() -> list[str]:
    from matplotlib import font_manager

    fonts = font_manager.fontManager
    fonts.addfont(font_file(CHINESE))
    # It has no bold face, of which matplotlib would warn at every heading.
    fonts.ttflist.append(replace(fonts.ttflist[-1], weight=700))
    return ["DejaVu Sans", CHINESE]
