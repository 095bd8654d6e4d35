"""Runs side by side: all the tables, figures, plots and warnings that a report holds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from diagrade.errors import require, suggest
from diagrade.evaluation.scoring import Unit
from diagrade.reporting.entries import entries_of, names_of, natural_pairs, pairs_against
from diagrade.reporting.figures import Figure, Group
from diagrade.reporting.headline import Block, blocks_of
from diagrade.reporting.layouts import tables_of
from diagrade.reporting.plots import Plot, plots_of
from diagrade.reporting.runs import Run, has_topics, measure, mismatches, why_apart
from diagrade.reporting.summary import loss_table
from diagrade.reporting.tables import Table, counted, size_of, title_of


@dataclass(frozen=True)
class Comparison:
    runs: dict[str, Path]
    groups: tuple[Group, ...]
    tables: tuple[Table, ...]
    plots: tuple[Plot, ...]
    warnings: tuple[str, ...]
    remarks: tuple[str, ...]
    """Like warnings, but they ask nothing of the reader, and so aren't printed."""

    @cached_property
    def headline(self) -> tuple[Block, ...]:
        return tuple(block for group in self.groups for block in blocks_of(group))

    @cached_property
    def figures(self) -> tuple[Figure, ...]:
        return tuple(figure for group in self.groups for figure in group.figures())


def compare(
    folders: Sequence[Path], *, resample: Unit = "image", baseline: str | None = None
) -> Comparison:
    """`baseline` is a method, a run or RUN:METHOD, to subtract from every other row."""
    require(bool(folders), "Name at least one run.")
    require(resample in ("image", "topic"), f"Resample by image or by topic, not '{resample}'.")
    named = name_runs(folders)
    every = [Run.of(name, folder) for name, folder in named.items()]
    trainings = {run.name: run.folder for run in every if run.manifest.kind == "train"}
    runs = [run for run in every if run.name not in trainings]
    alike = defaultdict(list)
    for run in runs:
        alike[run.questions].append(run)
    warnings = [warning for members in alike.values() for warning in mismatches(members)]
    found = (_group(members, resample, warnings.append) for members in alike.values())
    groups = _numbered([group for group in found if group])
    if baseline is not None:
        groups = _against(groups, baseline.rstrip("/"), warnings.append)
    tables = [loss_table(trainings)] if trainings else []
    tables += [table for group in groups for table in tables_of(group)]
    if len(runs) > 1:
        tables.append(_run_table(groups))
    plots = tuple(plot for group in groups for plot in plots_of(group))
    said, remarks = tuple(dict.fromkeys(warnings)), tuple(why_apart(runs))
    return Comparison(named, tuple(groups), tuple(tables), plots, said, remarks)


def name_runs(runs: Sequence[Path]) -> dict[str, Path]:
    """Each run once, by its folder's name, or by its path as given where two share a name."""
    distinct = {run.resolve(): run for run in runs}
    counts = Counter(folder.name for folder in distinct)
    return {(f.name if counts[f.name] == 1 else str(run)): run for f, run in distinct.items()}


def _group(runs: Sequence[Run], unit: Unit, warn: Callable[[str], None]) -> Group | None:
    manifest = runs[0].manifest
    if unit == "topic" and not any(has_topics(run.folder) for run in runs):
        warn(f"The questions of {manifest.benchmark} have no topics, so its images are resampled.")
        unit = "image"
    measured = measure(runs, unit, warn)
    if not any(measured.values()):
        return None
    entries = entries_of(runs, measured)
    counts = entries[0].seeds[0].counts
    title = f"{title_of(manifest)}, {size_of(counts)} on {counted(counts['images'], 'image')}"
    return Group(title, manifest.benchmark, unit, tuple(entries), tuple(natural_pairs(entries)))


def _numbered(groups: Sequence[Group]) -> list[Group]:
    stems, numbered = [group.stem for group in groups], []
    for at, group in enumerate(groups):
        number = stems[: at + 1].count(group.stem)
        title = f"{group.title} (set {number})" if stems.count(group.stem) > 1 else group.title
        numbered.append(replace(group, title=title, number=number))
    return numbered


def _against(groups: Sequence[Group], baseline: str, warn: Callable[[str], None]) -> list[Group]:
    known = {name for group in groups for entry in group.entries for name in names_of(entry)}
    require(baseline in known, f"--baseline '{baseline}' names no row. {suggest(baseline, known)}")
    paired = []
    for group in groups:
        pairs = pairs_against(group.entries, baseline)
        if pairs is None:
            warn(f"The baseline didn't answer {group.title}, whose rows are paired as usual.")
        paired.append(
            group if pairs is None else replace(group, pairs=tuple(pairs), has_baseline=True)
        )
    return paired


def _run_table(groups: Sequence[Group]) -> Table:
    rows = dict.fromkeys(
        (run.name, entry.model, entry.tuning, group.title)
        for group in groups
        for entry in group.entries
        for run in entry.runs
    )
    return Table("runs", ("run", "model", "fine-tuning", "questions"), tuple(rows), 4)
