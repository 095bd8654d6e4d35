"""A folder that compares runs."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from diagrade.files import write_json, write_text
from diagrade.reporting.output import require_own_folder
from diagrade.reporting.page import write_page
from diagrade.reporting.slices import robustness_tables
from diagrade.reporting.tables import run_names, summary_tables
from diagrade.reporting.text import markdown
from diagrade.runs.results import read_metrics

_MARKER = ".diagrade-report.json"


def write_report(runs: Sequence[Path], out: Path) -> str:
    """Write `report.html`, `report.md` and `metrics.csv`, and return the Markdown."""
    require_own_folder(out, _MARKER)
    text = markdown(summary_tables(runs) + robustness_tables(runs))
    sheet = io.StringIO()
    rows = csv.writer(sheet, lineterminator="\n")
    rows.writerow(["run", "metric", "value"])
    for run, name in zip(runs, run_names(runs), strict=True):
        rows.writerows([name, *metric] for metric in read_metrics(run).items())
    write_json(out / _MARKER, {"runs": [str(run) for run in runs]})
    write_text(out / "report.md", text)
    write_text(out / "metrics.csv", sheet.getvalue())
    write_page(runs, out / "report.html")
    return text
