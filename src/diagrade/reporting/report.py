"""Writing a comparison of runs: one self-contained HTML page, or a folder of every format."""

import base64
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path

from diagrade.evaluation.folder import read_manifest
from diagrade.evaluation.results import read_metrics
from diagrade.files import atomic, read_json, spreadsheet_text, write_json
from diagrade.progress import warn
from diagrade.reporting.comparison import Comparison, compare
from diagrade.reporting.curves import training_plot
from diagrade.reporting.figures import Figure
from diagrade.reporting.formats import latex_document, latex_table, require_own_folder, write_html
from diagrade.reporting.headline import as_one
from diagrade.reporting.mistakes import mistakes_html
from diagrade.reporting.overview import featured, scores_plot
from diagrade.reporting.plots import Plot, saved
from diagrade.reporting.runs import has_answers
from diagrade.reporting.showcase import RESULT, picture_plots
from diagrade.reporting.text import markdown, markdown_text

_MISTAKES_OF_A_RUN = 24
_MARKER = ".diagrade-report.json"


def write_page(runs: Sequence[Path], path: Path) -> Comparison:
    """The page that a job leaves in its own folder."""
    comparison = compare(runs)
    _write_comparison(comparison, opening_plots(comparison), path, _MISTAKES_OF_A_RUN)
    return comparison


@contextmanager
def only_the_page_lost(run: Path) -> Iterator[None]:
    """A job whose results are saved has succeeded, and the jobs that wait for it may start."""
    try:
        yield
    except Exception as error:
        warn(f"The results are in {run}, but its report.html couldn't be made ({error!r:.200}).")


def opening_plots(comparison: Comparison) -> list[Plot]:
    """Those that are about the runs as a whole. Some show the dataset's pictures."""
    blocks = featured(comparison.headline)
    plots = [scores_plot(blocks) if blocks else None, training_plot(comparison.runs)]
    return [*filter(None, plots), *picture_plots(blocks)]


def _write_comparison(
    comparison: Comparison, opening: Sequence[Plot], path: Path, mistakes: int
) -> None:
    sections = [
        {
            "title": group.title,
            "tables": [t for t in comparison.tables if t.questions == group.title],
            "plots": [
                (plot, base64.b64encode(plot.svg).decode())
                for plot in comparison.plots
                if plot.group is group
            ],
        }
        for group in comparison.groups
    ]
    details = [
        {"name": name, "settings": read_manifest(run).identity, "metrics": read_metrics(run)}
        for name, run in comparison.runs.items()
    ]
    answered = {
        name: run
        for name, run in comparison.runs.items()
        if read_manifest(run).kind == "evaluate" and has_answers(run)
    }
    write_html(
        path,
        "page.html",
        warnings=comparison.warnings,
        remarks=comparison.remarks,
        headline=as_one(comparison.headline),
        opening=[(p, base64.b64encode(p.png).decode()) for p in opening if p.name != RESULT],
        sections=sections,
        mistakes=mistakes_html(answered, mistakes) if answered and mistakes else "",
        tables=[table for table in comparison.tables if not table.questions],
        runs=details,
    )


def check_report_folder(out: Path) -> None:
    require_own_folder(out, _MARKER)


def write_report(comparison: Comparison, out: Path, mistakes: int) -> None:
    check_report_folder(out)
    opening = opening_plots(comparison)
    files = dict(_files(comparison, opening))
    # A table left from an earlier report could end up in a paper.
    earlier = read_json(out / _MARKER).get("files", ()) if (out / _MARKER).exists() else ()
    for path in (path for folder in ("plots", "tables") for path in out.glob(f"{folder}/*")):
        if path.relative_to(out).as_posix() in set(earlier) - files.keys():
            path.unlink()
    runs = [str(run) for run in comparison.runs.values()]
    write_json(out / _MARKER, {"runs": runs, "files": list(files)})
    for name, content in files.items():
        with atomic(out / name) as draft:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
    _write_comparison(comparison, opening, out / "report.html", mistakes)


def _files(comparison: Comparison, opening: Sequence[Plot]) -> Iterator[tuple[str, str | bytes]]:
    yield "report.md", _markdown(comparison, opening)
    headline = [block.table() for block in comparison.headline]
    warnings = (*comparison.warnings, *comparison.remarks)
    yield "report.tex", latex_document([*headline, *comparison.tables], warnings)
    for block, table in zip(comparison.headline, headline, strict=True):
        name = "-".join(filter(None, (block.group.stem, "headline", block.variant)))
        yield f"tables/{name}.tex", latex_table(table)
    names = [field.name for field in fields(Figure)]
    figures = ([getattr(figure, name) for name in names] for figure in comparison.figures)
    yield "report.csv", _sheet(names, figures)
    stored = (
        (name, *metric)
        for name, run in comparison.runs.items()
        for metric in read_metrics(run).items()
    )
    yield "metrics.csv", _sheet(("run", "metric", "value"), stored)
    stems, taken = {group.title: group.stem for group in comparison.groups}, Counter[str]()
    for table in comparison.tables:
        subject = table.title.removeprefix(table.questions)
        name = re.sub(r"\W+", "-", f"{stems.get(table.questions, '')} {subject}").strip("-").lower()
        taken[name] += 1
        yield f"tables/{name}{f'-{taken[name]}' * (taken[name] > 1)}.tex", latex_table(table)
    for plot in opening:
        yield f"plots/{plot.name}.png", plot.png
    for plot in comparison.plots:
        yield f"plots/{plot.name}.svg", plot.svg
        yield f"plots/{plot.name}.pdf", saved(plot.figure, "pdf")


def _markdown(comparison: Comparison, opening: Sequence[Plot]) -> str:
    def shown(plots: Sequence[Plot], kind: str) -> Iterator[str]:
        for plot in plots:
            yield f"{markdown_text(plot.title)}\n\n![{plot.name}](plots/{plot.name}.{kind})\n"

    blocks = [f"**Warning.** {markdown_text(warning)}\n" for warning in comparison.warnings]
    blocks += [markdown(as_one(comparison.headline))] * bool(comparison.headline)
    blocks += shown([plot for plot in opening if plot.name != RESULT], "png")
    blocks += [f"{markdown_text(remark)}\n" for remark in comparison.remarks]
    return "\n".join([*blocks, markdown(comparison.tables), *shown(comparison.plots, "svg")])


def _sheet(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    sheet = io.StringIO()
    csv.writer(sheet, lineterminator="\n").writerows(
        [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row]
        for row in (header, *rows)
    )
    return sheet.getvalue()
