"""One self-contained HTML page for one or more runs."""

import base64
from collections.abc import Sequence
from pathlib import Path

from diagrade.reporting.output import write_html
from diagrade.reporting.slices import robustness_tables
from diagrade.reporting.tables import run_names, summary_tables
from diagrade.reporting.text import COST_NOTE
from diagrade.runs.folder import read_manifest
from diagrade.runs.results import read_metrics
from diagrade.runs.samples import Sample, read_samples


def write_page(runs: Sequence[Path], path: Path) -> None:
    details = [
        {
            "name": name,
            "settings": read_manifest(run).identity,
            "metrics": read_metrics(run),
            "pictures": _by_picture(read_samples(run)),
        }
        for run, name in zip(runs, run_names(runs), strict=True)
    ]
    tables = summary_tables(runs) + robustness_tables(runs)
    write_html(path, "page.html", tables=tables, runs=details, cost_note=COST_NOTE)


def _by_picture(samples: Sequence[Sample]) -> list[tuple[str, list[Sample]]]:
    return [
        (base64.b64encode(image.read_bytes()).decode(), [s for s in samples if s.image == image])
        for image in dict.fromkeys(sample.image for sample in samples)
    ]
