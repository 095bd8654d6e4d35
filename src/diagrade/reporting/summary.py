"""The one compact table with which a command ends. Its report has all the others."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from diagrade.evaluation.folder import read_manifest
from diagrade.evaluation.metrics import PUBLISHED
from diagrade.evaluation.results import read_metrics
from diagrade.reporting.runs import Run
from diagrade.reporting.seeds import seeds_name, training_seeds
from diagrade.reporting.tables import (
    ABOUT_CHAINED,
    GRAPH_SCORES,
    HEADINGS,
    UNEVEN,
    Cell,
    Table,
    method_name,
    scores_among,
    size_of,
    title_of,
    variants_among,
)
from diagrade.reporting.text import fits_whole, sentences

_LOSSES = {"train/loss": "last training loss", "val/loss": "validation loss"}
_CALLS = "calls_per_question"
# These are shown only where a method's figure isn't the usual one.
_USUAL = {"unreadable_per_question": 0, "from_model": 1, "cut_off_per_graph": 0}
_HEADINGS = {"chained_triple_f1": "chained", "cut_off_per_graph": "graphs cut off"}
_LAST = [_HEADINGS.get(metric) or HEADINGS[metric][0] for metric in (_CALLS, *_USUAL)]
_NOTE = "Calls and unreadable replies are per question."


def summary_table(runs: Sequence[Path]) -> Table:
    """Finished runs' headline figures, straight from their metrics."""
    names = [run.resolve().name for run in runs]
    named = dict(zip(names if len(set(names)) == len(runs) else map(str, runs), runs, strict=True))
    evaluations = {name: run for name, run in named.items() if read_manifest(run).kind != "train"}
    if not evaluations:
        return loss_table(named)
    tables = [_scores_of(name, run) for name, run in evaluations.items()]
    return _compact(_joined(tables), always=len(tables) == 1)


def loss_table(runs: Mapping[str, Path]) -> Table:
    """A row for each training run, and one for the mean of each recipe's seeds."""
    losses = {name: list(map(read_metrics(run).get, _LOSSES)) for name, run in runs.items()}
    rows: list[tuple[str | Cell, ...]] = [
        (name, *(_cell(loss, ".4f") for loss in its)) for name, its in losses.items()
    ]
    for seeds in training_seeds([Run.of(name, run) for name, run in runs.items()]):
        if len(names := [run.name for run in seeds]) > 1:
            columns = zip(*(losses[name] for name in names), strict=True)
            rows.append((seeds_name(names), *map(_spread, columns)))
    note = "± is the standard deviation over seeds." * (len(rows) > len(runs))
    return Table("training", ("run", *_LOSSES.values()), tuple(rows), 1, note=note)


def _spread(losses: Sequence[float | None]) -> Cell | str:
    if len(known := [loss for loss in losses if loss is not None]) < len(losses):
        return "-"
    return Cell(f"{np.mean(known):.4f}", f"{np.std(known, ddof=1):.4f}")


def _scores_of(name: str, run: Path) -> Table:
    manifest, metrics = read_manifest(run), read_metrics(run)
    methods = {}
    for label, method in manifest.methods.items():
        prefix = f"{manifest.benchmark}/{label}/"
        if figures := {
            k.removeprefix(prefix): v for k, v in metrics.items() if k.startswith(prefix)
        }:
            methods[method_name(label, method)] = figures
    known = {metric for row in methods.values() for metric in row}
    scores = scores_among(known)
    graphs = ("triple_f1",) if scores else GRAPH_SCORES
    beside = ("lenient_accuracy", *graphs, *PUBLISHED)
    scores += [metric for metric in (*beside, "chained_triple_f1") if metric in known]
    costs = [_CALLS] * (_CALLS in known)
    costs += [m for m, v in _USUAL.items() if any(row.get(m, v) != v for row in methods.values())]
    rows: list[tuple[str, ...]] = []
    for variant in variants_among(known) or [""]:
        shown = [*(m + f"/variant={variant}" * bool(variant) for m in scores), *costs]
        styles = [HEADINGS[metric][1] for metric in (*scores, *costs)]
        if variant:
            rows.append((name, f"{variant}:", *[""] * len(shown)))
        rows += [
            (name, "  " * bool(variant) + method, *map(_cell, map(figures.get, shown), styles))
            for method, figures in methods.items()
        ]
    headings = (_HEADINGS.get(metric) or HEADINGS[metric][0] for metric in (*scores, *costs))
    header = ("run", "method", *headings)
    title = f"{title_of(manifest)}, {size_of(next(iter(methods.values()), {}))}"
    uneven = "prs" in scores and any(map(manifest.answers_once, manifest.methods))
    notes = {_NOTE: _CALLS in costs, UNEVEN: uneven, ABOUT_CHAINED: "chained_triple_f1" in known}
    note = " ".join(note for note, used in notes.items() if used)
    return Table(
        title, header, tuple(rows), 2, note=note, questions=title + manifest.identity["data"]
    )


def _joined(tables: Sequence[Table]) -> Table:
    """Rows on different questions can't be compared, so each then says which group it is in."""
    titles, labels = {table.questions: table.title for table in tables}, tables[0].labels
    numbers = {questions: str(number) for number, questions in enumerate(titles, start=1)}
    # Benchmarks with other scores share the columns, each under its own row of headings.
    alike: dict[tuple[str, ...], list[Table]] = {}
    for table in sorted(tables, key=lambda table: int(numbers[table.questions])):
        alike.setdefault(table.header[labels : labels + 1], []).append(table)
    rows: list[tuple[str | Cell, ...]] = []
    for members in alike.values():
        names = dict.fromkeys(name for table in members for name in table.header)
        shown = sorted(names, key=_LAST.__contains__)
        rows.append(("group", *shown))
        for table in members:
            cells = (dict(zip(table.header, row, strict=True)) for row in table.rows)
            rows += [(numbers[table.questions], *(c.get(n, "-") for n in shown)) for c in cells]
    notes = list(dict.fromkeys(note for table in tables for note in sentences(table.note)))
    title, start, width = tables[0].title, 1, max(map(len, rows))
    if len(titles) > 1:
        title, start = f"{len(titles)} groups, each on its own questions", 0
        notes[:0] = [f"Group {numbers[questions]} is {its}." for questions, its in titles.items()]
    header, *body = ((*row, *[""] * width)[start:width] for row in rows)
    headings = tuple(map(str, header))
    return Table(title, headings, tuple(body), labels + 1 - start, note=" ".join(notes))


def _compact(table: Table, always: bool = False) -> Table:
    """Make room, by moving the labels that all rows share into the title."""
    if always or not fits_whole(table):
        shared = [at for at in range(table.labels - 1) if len({row[at] for row in table.rows}) == 1]
        said = ", ".join(f"{table.header[at]} {table.rows[0][at]}" for at in shared)
        kept = [at for at in range(len(table.header)) if at not in shared]
        return replace(
            table,
            title=f"{table.title} ({said})" if said else table.title,
            header=tuple(table.header[at] for at in kept),
            rows=tuple(tuple(row[at] for at in kept) for row in table.rows),
            labels=table.labels - len(shared),
        )
    return table


def _cell(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)
