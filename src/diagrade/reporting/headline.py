"""A report's first table: each score beside its controls, with the paired differences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from diagrade.reporting.entries import Entry, Pair
from diagrade.reporting.figures import CONTROLS, Figure, Group
from diagrade.reporting.layouts import cell_of, explained
from diagrade.reporting.tables import (
    ABOUT_CHAINED,
    CHAINED,
    HEADINGS,
    ORIGINAL,
    Cell,
    Table,
    method_name,
)
from diagrade.reporting.text import fits_whole, sentences

Kind = Literal["control", "untuned", "tuned", "difference"]

_TRIPLES = "triple_f1"


@dataclass(frozen=True)
class Line:
    label: str
    kind: Kind
    figures: tuple[Figure | None, ...]
    """One for each of its block's metrics."""
    pair: Pair | None = None


@dataclass(frozen=True)
class Block:
    """A group's lines on its original images, or on one kind of copy."""

    group: Group
    variant: str
    """Empty if the group has no copies."""
    metrics: tuple[str, ...]
    lines: tuple[Line, ...]

    @property
    def name(self) -> str:
        kind = self.variant.replace("_", " and ")
        return kind and f"{kind} {'images' if kind == ORIGINAL else 'copies'}"

    @property
    def title(self) -> str:
        """It names the model and the adapter where the lines don't."""
        entries = self.group.entries
        models, tunings = {e.model for e in entries}, {e.tuning for e in entries if e.tuned}
        who = [*models] * (len(models) == 1)
        who += [f"adapter {tuning}" for tuning in tunings] * (len(tunings) == 1)
        return ": ".join(filter(None, (", ".join(who), self.group.title)))

    def table(self, brief: bool = False) -> Table:
        """A `brief` one has intervals only for its differences, and rounds them more."""
        rows = tuple(
            (line.label, *(_brief(f) if brief else cell_of(f) for f in line.figures))
            for line in self.lines
        )
        header = (self.name, *(HEADINGS[metric][0] for metric in self.metrics))
        pairs = [line.pair for line in self.lines if line.pair]
        table = explained(Table("", header, rows, 1), self.group, pairs, pooled=False)
        notes = [table.note, ABOUT_CHAINED * (_TRIPLES in self.metrics)]
        return replace(table, title=self.title, note=" ".join(filter(None, notes)))


def blocks_of(group: Group) -> Iterator[Block]:
    metrics = group.present("accuracy", "ca", "prs", "vdc")
    metrics += group.present("gcsr", "gcsr_exact_match")[:1] + group.present(_TRIPLES)
    metrics += group.own_scores
    for variant in group.variants or [""]:
        names = [f"{metric}/variant={variant}" if variant else metric for metric in metrics]
        lines = (line for line in _lines(group, names) if any(line.figures))
        yield Block(group, variant, tuple(metrics), tuple(lines))


def as_one(blocks: Sequence[Block], brief: bool = False) -> list[Table]:
    """Tables that read as one: a group's title and missing controls come once, and notes last."""
    tables = [block.table(brief) for block in blocks]
    notes = dict.fromkeys(note for table in tables for note in sentences(table.note))
    groups = [None, *(block.group for block in blocks), None]
    for at, block in enumerate(blocks):
        said = [_missing(block.group)] if groups[at + 2] is not block.group else []
        said += notes if block is blocks[-1] else ()
        title = "" if groups[at] is block.group else block.title
        tables[at] = replace(tables[at], title=title, note=" ".join(filter(None, said)))
    return tables


def for_terminal(blocks: Sequence[Block]) -> list[Table]:
    whole = as_one(blocks)
    return whole if fits_whole(*whole) else as_one(blocks, brief=True)


def _label(group: Group, entry: Entry) -> str:
    tunings = {other.tuning for other in group.entries if other.tuned}
    tuning = "untuned" if not entry.tuned else "tuned" if len(tunings) == 1 else f"{entry.tuning}:"
    model = f"{entry.model}," * (len({other.model for other in group.entries}) > 1)
    method = entry.method_in_short
    if entry.built_in == "rd_mcts" and entry.method == f"rd_mcts-{entry.settings['parser']}":
        method = method.replace(entry.method, "rd_mcts", 1)  # The parser is named after it.
    parts = (model, tuning * bool(tunings), method_name(method, entry.settings))
    return " ".join(filter(None, parts))


def _lines(group: Group, names: Sequence[str]) -> Iterator[Line]:
    def line(label: str, kind: Kind, entry: Entry, rival: Entry | None = None) -> Line:
        figures = tuple(group.figure(entry, name, rival) for name in names)
        return Line(label, kind, figures, (entry, rival) if rival else None)

    # blind asks no model, so its rows are mostly copies of each other.
    blind = {
        tuple(entry.draws(name)[0] for name in names if name in entry): entry
        for entry in reversed(group.entries)
        if entry.built_in == "blind"
    }
    for entry in reversed(blind.values()):
        label = _label(group, entry) if len(blind) > 1 else entry.method_in_short
        yield line(label, "control", entry)
    triples = [name if name.partition("/")[0] == _TRIPLES else None for name in names]
    chained = (group.figure(group.entries[0], f"chained_{n}") if n else None for n in triples)
    # No seed has a part in it.
    yield Line(CHAINED, "control", tuple(f and replace(f, deviation=None) for f in chained))
    any_tuned = any(entry.tuned for entry in group.entries)
    for entry in _in_order(group):
        kind: Kind = "tuned" if entry.tuned else "untuned"
        yield line(_label(group, entry), "control" if entry.built_in in CONTROLS else kind, entry)
        chosen = [rival for own, rival in group.pairs if own is entry]
        for rival in chosen if group.has_baseline else group.controls_of(entry):
            yield line(f"  minus {_contrast(group, entry, rival)}", "difference", entry, rival)
        # The other methods are compared with vanilla.
        is_first = entry.built_in not in CONTROLS and group.sibling(entry, "vanilla") in (
            entry,
            None,
        )
        if is_first and entry.tuned == any_tuned:
            gains = tuple(group.over_chained(entry, name) if name else None for name in triples)
            yield Line(f"  minus {CHAINED}", "difference", gains)


def _in_order(group: Group) -> list[Entry]:
    """Each model's no_image comes just before its vanilla."""
    models = [(entry.model, entry.tuning) for entry in group.entries]
    return sorted(
        (entry for entry in group.entries if entry.built_in != "blind"),
        key=lambda entry: (models.index((entry.model, entry.tuning)), entry.built_in != "no_image"),
    )


def _contrast(group: Group, entry: Entry, rival: Entry) -> str:
    if (entry.model, entry.tuning) == (rival.model, rival.tuning):
        return rival.method_in_short
    same = (entry.model, entry.method) == (rival.model, rival.method)
    return "untuned" if same and not (rival.tuned or rival.repeat) else _label(group, rival)


def _missing(group: Group) -> str:
    """How to get the controls that some tuned row lacks, in one line."""
    tuned = [entry for entry in group.entries if entry.tuned and entry.built_in not in CONTROLS]
    methods = ["no_image"] * (not all(group.sibling(entry, "no_image") for entry in tuned))
    methods += ["blind"] * (bool(tuned) and all(e.built_in != "blind" for e in group.entries))
    steps = [f"add {' and '.join(methods)} to the adapter's --methods"] * bool(methods)
    compared = {(entry.model, entry.tuning) for entry in tuned if group.untuned(entry)}
    if any((entry.model, entry.tuning) not in compared for entry in tuned):
        steps.append("evaluate without --adapter")
    return f"Missing controls: {', and '.join(steps)}." if steps else ""


def _brief(figure: Figure | None) -> Cell | str:
    cell = cell_of(figure)
    if isinstance(cell, str) or figure is None:
        return cell
    if not figure.minus or cell.interval is None:
        return Cell(cell.value, cell.deviation)
    digits = "z.2f" if HEADINGS[figure.metric][1] == ".3f" else "z.1f"
    bounds = format(figure.low, digits), format(figure.high, digits)
    return replace(cell, interval=bounds, joint=",")
