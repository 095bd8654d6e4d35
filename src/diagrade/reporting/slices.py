"""The robustness paper's detailed tables: by view, by kind of question, and by kind of error."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from diagrade.images.perturb import INTENSITIES
from diagrade.reporting.tables import Table, comparable_key, run_names, title_of
from diagrade.runs.folder import read_manifest
from diagrade.runs.results import read_metrics
from diagrade.scoring.errors import ERRORS
from diagrade.scoring.metrics import Metrics

_Rows = dict[tuple[str, str], Metrics]
"""The metrics of each run and method, without their prefix."""

_FIELDS = ("perturbation", "intensity", "domain", "skill", "answer_type")
_ERROR_HEADINGS = ("unreadable", "wrong number", "wrong relation or choice", "only when perturbed")


def robustness_tables(runs: Sequence[Path]) -> list[Table]:
    groups: dict[tuple[object, ...], _Rows] = defaultdict(dict)
    titles = {}
    for run, name in zip(runs, run_names(runs), strict=True):
        manifest, metrics = read_manifest(run), read_metrics(run)
        if manifest.kind == "train" or not manifest.identity["views"]:
            continue
        titles[key := comparable_key(manifest)] = title_of(manifest)
        for label in manifest.methods:
            prefix = f"{manifest.benchmark}/{label}/"
            own = {k.removeprefix(prefix): v for k, v in metrics.items() if k.startswith(prefix)}
            groups[key][name, label] = own
    return [table for key, rows in groups.items() for table in _tables(titles[key], rows)]


def _tables(title: str, rows: _Rows) -> list[Table]:
    wanted = {}
    for field in _FIELDS:
        prefix = f"prs/{field}="
        values = {
            name.removeprefix(prefix)
            for row in rows.values()
            for name in row
            if name.startswith(prefix)
        }
        ordered = [level for level in INTENSITIES if level in values]
        ordered += sorted(values - set(ordered))
        wanted[f"PRS by {field.replace('_', ' ')}"] = {prefix + value: value for value in ordered}
    wanted["errors in % of questions"] = dict(zip(ERRORS, _ERROR_HEADINGS, strict=True))
    tables = []
    for subject, columns in wanted.items():
        cells = tuple(
            (*names, *(f"{row[name]:.1f}" if name in row else "-" for name in columns))
            for names, row in rows.items()
            if row.keys() & columns.keys()
        )
        if cells:
            header = ("run", "method", *columns.values())
            tables.append(Table(f"{title}: {subject}", header, cells, 2))
    return tables
