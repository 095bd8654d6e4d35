"""Pictures beside the graphs that a model wrote of them, with right and wrong edges marked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from diagrade.diagram.overlap import f1
from diagrade.diagram.transcript import read_transcript
from diagrade.evaluation.metrics import Outcome
from diagrade.evaluation.results import read_outcomes
from diagrade.images.picture import Picture
from diagrade.questions.types import Form
from diagrade.reporting.entries import Entry
from diagrade.reporting.figures import CONTROLS
from diagrade.reporting.headline import Block
from diagrade.reporting.marked_graph import EDGE_LOOKS, POINTS_PER_INCH, draw_marked
from diagrade.reporting.mistakes.pictures import find_sources
from diagrade.reporting.overview import WIDTH, draw_scores, scores_height
from diagrade.reporting.plots import QUIET, Plot
from diagrade.reporting.runs import has_answers
from diagrade.reporting.tables import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Drawing
    from matplotlib.figure import FigureBase

RESULT = "result"
"""The name of the plot that holds a picture, its graph and the scores, to be shown by itself."""
_QUARTILES = {"lower quartile": 0.25, "median": 0.5, "upper quartile": 0.75}
_KEY_STYLE: dict[str, Any] = {"ncols": 2, "frameon": False, "labelcolor": QUIET}
_KEY_STYLE |= {"borderpad": 0, "borderaxespad": 0, "columnspacing": 1, "handletextpad": 0.4}
_HEIGHT = 4.3  # inches, of a picture or a graph


@dataclass(frozen=True)
class _Written:
    """The graph that one model wrote of a picture."""

    heading: str
    outcome: Outcome


def picture_plots(blocks: Sequence[Block]) -> Iterator[Plot]:
    """The pictures at the quartiles of a model's triple F1, so none is picked to flatter it."""
    if not blocks:
        return
    block = blocks[0]
    entries = [
        entry
        for entry in block.group.entries
        if "triple_f1" in entry and entry.built_in not in CONTROLS
        if has_answers(entry.runs[0].folder)
    ]
    if not entries:
        return
    entry = min(entries, key=lambda entry: (not entry.tuned, entry.built_in != "vanilla"))
    base = block.group.untuned(entry)
    after, before = _graphs(entry, block), _graphs(base, block) if base in entries and base else {}
    (source,) = find_sources([each.runs[0] for each in entries]).values()
    ranked = sorted((o for o in after.values() if source.has(o.example.image)), key=_triple_f1)
    among = counted(len(ranked), "picture")
    if len(ranked) < len(after):
        among = f"the {among} kept in the run"
    places = {round(share * (len(ranked) - 1)): name for name, share in _QUARTILES.items()}
    places |= {round((len(ranked) - 1) / 2): "median"}
    for number, (place, rank) in enumerate(places.items() if ranked else (), start=1):
        outcome = ranked[place]
        if (picture := source.picture(outcome.example.image)) is None:
            continue
        graphs = [_Written("After fine-tuning" if entry.tuned else "The model's graph", outcome)]
        caption = f"the {rank} of {among}, by triple F1"
        if rank == "median":
            written = replace(graphs[0], heading=f"What the {'tuned ' * entry.tuned}model read")
            draw = partial(_result_figure, picture, caption, written, blocks)
            yield Plot(RESULT, f"A picture, its graph and the scores. {block.title}", draw)
        if outcome.example.id in before:
            graphs.insert(0, _Written("Before fine-tuning", before[outcome.example.id]))
        title = f"{outcome.example.image} (run {entry.runs[0].name}, method {entry.method})"
        yield Plot(f"graphs-{number}", title, partial(_graphs_figure, picture, caption, graphs))


def _graphs(entry: Entry, block: Block) -> dict[str, Outcome]:
    return {
        outcome.example.id: outcome
        for label, outcome in read_outcomes(entry.runs[0].folder)
        if outcome and label == entry.method and outcome.example.form is Form.GRAPH
        if block.variant in ("", getattr(outcome.example, "variant", None))
    }


def _triple_f1(outcome: Outcome) -> float:
    return f1(read_transcript(outcome.answer), read_transcript(outcome.example.answer), "triple")


def _graphs_figure(picture: Picture, caption: str, graphs: Sequence[_Written]) -> "Drawing":
    from matplotlib.figure import Figure as Drawing

    inches = 1.25 * WIDTH, _HEIGHT + 0.5
    drawing = Drawing(inches)
    _draw_row(drawing, picture, caption, graphs, inches)
    return drawing


def _result_figure(
    picture: Picture, caption: str, written: _Written, blocks: Sequence[Block]
) -> "Drawing":
    from matplotlib.figure import Figure as Drawing

    heights = _HEIGHT + 0.5, scores_height(blocks)
    drawing = Drawing((WIDTH, sum(heights)), layout="constrained")
    grid = drawing.add_gridspec(2, 1, height_ratios=heights)
    top, bottom = map(drawing.add_subfigure, (grid[0], grid[1]))
    _draw_row(top, picture, caption, [written], (WIDTH, heights[0]))
    draw_scores(bottom, blocks)
    return drawing


def _draw_row(
    drawing: "FigureBase",
    picture: Picture,
    caption: str,
    graphs: Sequence[_Written],
    inches: tuple[float, float],
) -> None:
    """Panels are placed by hand, since a graph's text must be sized to its panel."""
    from matplotlib.lines import Line2D

    width, height = 1 / (1 + len(graphs)), _HEIGHT / inches[1]
    room = (POINTS_PER_INCH * inches[0] * (width - 0.02), POINTS_PER_INCH * (_HEIGHT - 0.1))

    def panel(at: int, heading: str, remark: str) -> "Axes":
        left = at * width + 0.01
        drawing.text(left, 1 - 0.2 / inches[1], heading, fontweight="bold", fontsize=11)
        drawing.text(left, 1 - 0.38 / inches[1], remark, color=QUIET)
        axes = drawing.add_axes((left, 0.1 / inches[1], width - 0.02, height - 0.1 / inches[1]))
        axes.set_axis_off()
        return axes

    panel(0, "The picture", caption).imshow(picture.capped(1400).to_pil())
    for at, written in enumerate(graphs, start=1):
        verdict, score = written.outcome.verdicts[0], _triple_f1(written.outcome)
        axes = panel(at, f"{written.heading}: triple F1 {score:.2f}", "")
        wrong, missed = verdict.predicted - verdict.hits, verdict.gold - verdict.hits
        key = {
            f"{counted(verdict.hits, 'edge')} right": EDGE_LOOKS[True],
            f"{wrong} wrong, and {missed} missed": EDGE_LOOKS[False],
        }
        axes.legend(
            [Line2D([], [], **look) for look in key.values()],
            list(key),
            loc="lower left",
            bbox_to_anchor=(0, 1 + 0.08 / _HEIGHT),
            **_KEY_STYLE,
        ).set_in_layout(False)
        draw_marked(axes, written.outcome, room)
