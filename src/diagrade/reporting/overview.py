"""The plot with which a page begins: the headline's scores beside their controls."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from diagrade.evaluation.where import where_in_words
from diagrade.reporting.figures import Figure
from diagrade.reporting.headline import Block, Line
from diagrade.reporting.plots import QUIET, Plot, span, tidy
from diagrade.reporting.tables import HEADINGS, size_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Drawing
    from matplotlib.figure import FigureBase

WIDTH = 9.0  # inches
_BARS = {"control": "#c3c9d4", "untuned": "#f0b454", "tuned": "#4a9be0"}
_INK = "#1d2330"
_LINE_HEIGHT = 0.215  # inches
_LONGEST_LABEL = 50
_SHARES = {"accuracy", "gcsr", "gcsr_exact_match", "triple_f1"}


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
    chosen = ", ".join(where_in_words(entries[0].runs[0].manifest.identity.get("where")))
    notes = {
        f"{tidy(models)}, {size_of(entries[0].seeds[0].counts)}.": True,
        f"Only rows with {tidy(chosen)}.": bool(chosen),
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
