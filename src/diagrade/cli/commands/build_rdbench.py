"""`diagrade build rdbench`."""

from dataclasses import dataclass
from pathlib import Path

from diagrade.cli.arguments import parse_options
from diagrade.datasets.manifest import Manifest


@dataclass(frozen=True, kw_only=True)
class RdBenchOptions:
    """Build RD-Bench.

    Args:
        out: The dataset folder.
        images: How many diagrams, over all splits.
        seed: The same seed gives the same dataset.
    """

    out: Path
    images: int = 17_000
    seed: int = 0


def build(arguments: list[str]) -> Manifest:
    given = parse_options(RdBenchOptions, "build rdbench", arguments)
    from diagrade.datasets.rdbench import build_rdbench

    return build_rdbench(**vars(given))
