"""Benchmarks that other people made. Each is a function that yields rows from their files."""

import os
from collections import Counter
from pathlib import Path

from diagrade.data.benchmark import checked_rows
from diagrade.data.manifest import Manifest
from diagrade.data.outside import ai2d, block_diagrams, flowlearn, sadu
from diagrade.data.writer import require_room, write_dataset
from diagrade.limits import DEFAULT_LIMITS, Limits
from diagrade.progress import note, warn

BENCHMARKS = {
    "flowlearn": (flowlearn.SOURCE, flowlearn.flowlearn),
    "sadu": (sadu.SOURCE, sadu.sadu),
    "cbd": (block_diagrams.CBD, block_diagrams.cbd),
    "fc_b": (block_diagrams.FC_B, block_diagrams.fc_b),
    "ai2d": (ai2d.SOURCE, ai2d.ai2d),
}


def build_outside(
    name: str, out: Path, source: str | os.PathLike[str] | None, limits: Limits = DEFAULT_LIMITS
) -> Manifest:
    """Write one of `BENCHMARKS` as a dataset folder, from the download at `source`."""
    about, function = BENCHMARKS[name]
    skipped, out = Counter[str](), out.expanduser()
    require_room(out)
    given = function(None if source is None else os.fspath(source), skipped)
    rows, settings = checked_rows(given, name, limits)
    manifest = Manifest(benchmark=name, settings=settings, sources=[about.credit], skipped=skipped)
    built = write_dataset(out, manifest, rows)
    for reason, count in skipped.items():
        warn(f"left out {count:,} {reason}.")
    note(f"{about.credit.name}. Terms: {about.credit.licence}. They cover this folder too.")
    return built
