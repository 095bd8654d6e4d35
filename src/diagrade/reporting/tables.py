"""Runs' headline figures, side by side."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from diagrade.runs.folder import RunManifest, read_manifest
from diagrade.runs.results import read_metrics

# Each metric's heading and format.
_COLUMNS = {
    "rs": ("RS", ".3f"),
    "lss": ("LSS", ".3f"),
    "gcsr": ("GCSR", ".3f"),
    "gcsr_exact_match": ("L4 exact", ".3f"),
    "accuracy": ("accuracy", ".3f"),
    "ca": ("CA", ".1f"),
    "prs": ("PRS", ".1f"),
    "vdc": ("VDC", ".1f"),
    "f1": ("F1", ".3f"),
    "calls_per_question": ("calls", ".2f"),
    "seconds_per_question": ("seconds", ".2f"),
    "unreadable_per_question": ("unreadable", ".2f"),
    "from_model": ("from model", ".0%"),
    "questions": ("n", ",.0f"),
}
_LOSSES = {"train/loss": "last training loss", "val/loss": "validation loss"}


@dataclass(frozen=True)
class Table:
    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    labels: int
    """How many of the first columns name the row. The rest are figures."""


def summary_tables(runs: Sequence[Path]) -> list[Table]:
    """A table of losses, and one for each set of questions. Only like figures share a table."""
    losses, titles = [], dict[tuple[object, ...], str]()
    groups: dict[tuple[object, ...], list[tuple[tuple[str, str], dict[str, float]]]] = defaultdict(
        list
    )
    for run, name in zip(runs, run_names(runs), strict=True):
        manifest, metrics = read_manifest(run), read_metrics(run)
        if manifest.kind == "train":
            losses.append((name, *(_cell(metrics.get(key), ".4f") for key in _LOSSES)))
            continue
        titles[key := comparable_key(manifest)] = title_of(manifest)
        for label, method in manifest.methods.items():
            prefix = f"{manifest.benchmark}/{label}/"
            figures = {m: metrics[prefix + m] for m in _COLUMNS if prefix + m in metrics}
            shown = f"{label} ({method['parser']} parser)" if "parser" in method else label
            if figures:
                groups[key].append(((name, shown), figures))
    tables = [Table("training", ("run", *_LOSSES.values()), tuple(losses), 1)] if losses else []
    return tables + [_table(titles[key], rows) for key, rows in groups.items()]


def run_names(runs: Sequence[Path]) -> list[str]:
    """Folder names, or the paths as given where two folders share a name."""
    names = [run.resolve().name for run in runs]
    return names if len(set(names)) == len(names) else [str(run) for run in runs]


def comparable_key(manifest: RunManifest) -> tuple[object, ...]:
    """What evaluations share if they asked the same questions on the same images."""
    return (manifest.benchmark, *map(manifest.identity.get, ("data", "views", "views.seed")))


def title_of(manifest: RunManifest) -> str:
    identity = manifest.identity
    title = f"{manifest.benchmark}, {identity['split']} split"
    if identity["views"]:
        title += f", {identity['protocol']} protocol with {identity['views']} views"
    return title


def _table(title: str, rows: list[tuple[tuple[str, str], dict[str, float]]]) -> Table:
    present = {metric for _, figures in rows for metric in figures}
    if present & {"rs", "lss", "gcsr", "ca"}:
        present -= {"accuracy", "f1"}
    metrics = [metric for metric in _COLUMNS if metric in present]
    header = ("run", "method", *(_COLUMNS[metric][0] for metric in metrics))
    cells = tuple(
        (*names, *(_cell(figures.get(metric), _COLUMNS[metric][1]) for metric in metrics))
        for names, figures in rows
    )
    return Table(title, header, cells, 2)


def _cell(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)
