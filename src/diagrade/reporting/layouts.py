"""The papers' tables, for a group of rows on the same questions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from diagrade.evaluation.metrics import AGREEMENT, ERRORS
from diagrade.evaluation.predictions import VIEW_FIELDS
from diagrade.evaluation.scoring import FEW_UNITS
from diagrade.reporting.entries import Entry, Pair, rival_name
from diagrade.reporting.figures import TWINS, Figure, Group
from diagrade.reporting.runs import short_name
from diagrade.reporting.tables import (
    ABOUT_CHAINED,
    GRAPH_SCORES,
    HEADINGS,
    NO_DIFFERENCE,
    UNEVEN,
    Cell,
    Table,
)

_LABELS = ("model", "fine-tuning", "method")
_COSTS = tuple(name for name in HEADINGS if name.endswith("_per_question"))
_GRAPH_COSTS = tuple(name for name in HEADINGS if name.endswith("_per_graph"))
_VIEW_GRAPH_SCORES = tuple(f"view_{name}" for name in GRAPH_SCORES)
_CHAINED = ("chained_edge_f1", "chained_triple_f1")
_BESIDE_SCORES = ("view_accuracy", "ca_strict", "prs_strict", "lenient_accuracy")
_VIEW_FIELDS = {field: field for field in VIEW_FIELDS}
QUESTION_FIELDS = {
    "variant": "variant",
    "category": "category",
    "language": "language",
    "layout": "layout",
    "difficulties": "difficulty",
    "answerable": "whether the picture has the answer",
    "nodes": "node count",
    "edges": "edge count",
    "domain": "domain",
    "skill": "skill",
    "answer_type": "answer type",
    "source": "source",
    "form": "form of answer",
}
_POOLED = "Originals and their copies are counted together here."
_MOST_COLUMNS = 10
_CLEAR, _FRAIL = "*", "†"


def tables_of(group: Group) -> list[Table]:
    tables = [*_question_tables(group), *_graph_tables(group)]
    return sorted(tables, key=lambda table: table.detail)


def _question_tables(group: Group) -> Iterator[Table]:
    if not (scores := group.scores):
        return
    whole = [*scores, *group.present(*_BESIDE_SCORES)]
    if {"rs", "lss", "gcsr"} & set(scores):
        whole += group.present("accuracy")
    yield _table(group, "", _headed(whole))
    by_view = [*group.present("prs"), *group.own_scores]
    yield from _slices(group, "", [metric for metric in scores if metric != "vdc"], by_view)
    yield from _contrasts(group, "", scores)
    if group.pairs:
        yield _differences(group, "", whole)
    if any(AGREEMENT[0] in seed.counts for entry in group.entries for seed in entry.seeds):
        yield _agreement(group)
    if errors := group.present(*ERRORS):
        yield replace(_table(group, "errors in percent of questions", _headed(errors)), detail=True)
    if costs := group.present(*_COSTS):
        yield _table(group, "cost per question", _headed(costs))


def _agreement(group: Group) -> Table:
    """A row for each judged run, since counts and kappas of several seeds can't be averaged."""
    rows = tuple(
        (
            *_names(entry),
            run.name,
            short_name(run.own_figures["judge_agreement"].judge),
            *(f"{seed.counts[name]:,}" for name in AGREEMENT),
            format(seed.counts["judge_kappa"], ".3f") if "judge_kappa" in seed.counts else "-",
        )
        for entry in group.entries
        for run, seed in zip(entry.runs, entry.seeds, strict=True)
        if AGREEMENT[0] in seed.counts and "judge_agreement" in run.own_figures
    )
    counts = "verdicts read", "unreadable", "right for the judge only", "for the rules only"
    title, names = f"{group.title}: the judge and the rules", (*_LABELS, "run", "judge")
    return Table(title, (*names, *counts, "kappa"), rows, len(names), questions=group.title)


def _graph_tables(group: Group) -> Iterator[Table]:
    if not (scores := group.graph_scores):
        return
    by_view = group.present(*_VIEW_GRAPH_SCORES)
    yield _table(group, "graphs", _headed([*scores, *group.present(*_CHAINED), *by_view]))
    yield from _slices(group, "graphs ", [*scores, *group.present("chained_triple_f1")], by_view)
    yield from _contrasts(group, "graphs, ", scores)
    if group.pairs:
        yield _differences(group, "graphs, ", [*scores, *by_view])
    yield replace(
        _table(group, "cost per graph", _headed(group.present(*_GRAPH_COSTS))), detail=True
    )


def _slices(
    group: Group, subject: str, metrics: Sequence[str], by_view: Sequence[str]
) -> Iterator[Table]:
    for field, name in (_VIEW_FIELDS | QUESTION_FIELDS).items():
        shown = by_view if field in _VIEW_FIELDS else metrics
        detail = field not in ("variant", "category", *_VIEW_FIELDS)
        for table in _sliced(group, field, f"{subject}by {name}", shown):
            yield replace(table, detail=detail)


def _sliced(group: Group, field: str, name: str, metrics: Sequence[str]) -> Iterator[Table]:
    values, metrics = _values(group, field, metrics), group.sliced(metrics, field)
    if len(values) < 2 or not metrics:
        return
    step = max(1, _MOST_COLUMNS // len(metrics))
    for start in range(0, len(values), step):
        shown, more = values[start : start + step], ", continued" if start else ""
        columns = [(f"{m}/{field}={v}", HEADINGS[m][0]) for v in shown for m in metrics]
        if len(metrics) == 1:
            columns = [(f"{metrics[0]}/{field}={value}", value) for value in shown]
            yield _table(group, f"{HEADINGS[metrics[0]][0]} {name}{more}", columns)
        else:
            yield replace(_table(group, f"{name}{more}", columns), spans=tuple(shown))


def _values(group: Group, field: str, metrics: Sequence[str]) -> list[str]:
    """Questions and graphs needn't have the same slices."""
    return [v for v in group.values(field) if group.present(*(f"{m}/{field}={v}" for m in metrics))]


def _table(group: Group, subject: str, columns: Sequence[tuple[str, str]]) -> Table:
    """`columns` are metrics' names, each with its heading."""
    rows = tuple(
        (*_names(entry), *(cell_of(group.figure(entry, name)) for name, _ in columns))
        for entry in group.entries
    )
    title = f"{group.title}: {subject}" if subject else group.title
    header = (*_LABELS, *(heading for _, heading in columns))
    pooled = not all("/variant=" in name for name, _ in columns)
    return explained(Table(title, header, rows, len(_LABELS)), group, pooled=pooled)


def _differences(group: Group, subject: str, metrics: Sequence[str]) -> Table:
    rows = tuple(
        (
            *_names(entry),
            rival_name((entry, rival)),
            *(cell_of(group.figure(entry, name, rival)) for name in metrics),
        )
        for entry, rival in group.pairs
    )
    header = (*_LABELS, "minus", *(HEADINGS[name][0] for name in metrics))
    title = f"{group.title}: {subject}paired differences"
    return explained(Table(title, header, rows, 4), group, group.pairs)


def _contrasts(group: Group, subject: str, scores: Sequence[str]) -> Iterator[Table]:
    for field in TWINS:
        values, metrics = group.values(field), group.sliced(scores, field)
        if len(values) < 2 or not metrics:
            continue
        rows = tuple(
            (
                *_names(entry),
                value,
                *(cell_of(group.contrast(entry, m, field, value)) for m in metrics),
            )
            for entry in group.entries
            for value in values[1:]
        )
        title = f"{group.title}: {subject}each {field} minus {values[0]}"
        header = (*_LABELS, field, *(HEADINGS[name][0] for name in metrics))
        yield explained(
            Table(title, header, rows, 4, detail=True), group, pooled=field != "variant"
        )


def _headed(metrics: Sequence[str]) -> list[tuple[str, str]]:
    return [(name, HEADINGS[name][0]) for name in metrics]


def _names(entry: Entry) -> tuple[str, str, str]:
    return entry.model, entry.tuning, entry.method_in_full


def cell_of(figure: Figure | None) -> Cell | str:
    if figure is None:
        return "-"
    plain = HEADINGS[figure.metric][1]
    style = f"+z{plain}" if figure.minus else plain
    value = format(figure.value, style)
    deviation = "" if figure.deviation is None else format(figure.deviation, plain)
    if figure.low is None or figure.high is None:
        return Cell(value, deviation)
    if figure.metric in (*_COSTS, *_GRAPH_COSTS) and not figure.has_width:
        return Cell(value, deviation)
    if figure.frail:
        mark = _FRAIL
    else:
        mark = _CLEAR if figure.minus and (figure.low > 1e-9 or figure.high < -1e-9) else ""
    return Cell(value, deviation, (format(figure.low, style), format(figure.high, style)), mark)


def explained(table: Table, group: Group, pairs: Sequence[Pair] = (), pooled: bool = True) -> Table:
    """With a note on each notation that the table uses, so that it can be copied alone.

    `pairs` are the rows that it subtracts. It is `pooled` unless it keeps the variants apart.
    """
    cells = [cell for row in table.rows for cell in row if isinstance(cell, Cell)]
    notes = {
        f"95% intervals are from a bootstrap over {group.unit}s.": any(c.interval for c in cells),
        "± is the standard deviation over seeds, which intervals leave out.": any(
            c.deviation for c in cells
        ),
        f"{_CLEAR} excludes 0.": any(cell.marks == _CLEAR for cell in cells),
        f"{_FRAIL} may be too narrow: it rests on fewer than {FEW_UNITS} {group.unit}s, or on "
        "ones that all score alike.": any(cell.marks == _FRAIL for cell in cells),
    }
    withheld = any(entry.answers_once != rival.answers_once for entry, rival in pairs)
    notes[ABOUT_CHAINED] = HEADINGS["chained_triple_f1"][0] in table.header
    notes[_POOLED] = pooled and len(group.variants) > 1
    # Without the group's title, since a benchmark may have any name.
    if any("PRS" in text for text in (table.title.removeprefix(group.title), *table.header)):
        notes[UNEVEN] = any(entry.answers_once for entry in group.entries)
        notes[NO_DIFFERENCE] = withheld
    for name in filter(group.needs_every_view, group.own_scores):
        said = f"No difference in {name} is given between a method that votes and one that doesn't."
        notes[said] = withheld
    note = " ".join(note for note, used in notes.items() if used)
    return replace(table, note=note, questions=group.title)
