"""`diagrade build scidiagram`."""

from dataclasses import dataclass, field
from pathlib import Path

from diagrade.cli.arguments import parse_options
from diagrade.datasets.manifest import Manifest
from diagrade.limits import Limits


@dataclass(frozen=True, kw_only=True)
class SciDiagramOptions:
    """Build SciDiagram-Robust from ScienceQA and ChartQA, or with neither from generated figures.

    Args:
        out: The dataset folder.
        questions: How many test questions.
        seed: The same seed gives the same dataset and the same perturbed views.
        scienceqa: ScienceQA's folder, in its own layout.
        chartqa: ChartQA's folder, in its own layout.
    """

    out: Path
    questions: int = 3_500
    seed: int = 0
    scienceqa: str | None = None
    chartqa: str | None = None
    limits: Limits = field(default_factory=Limits)


def build(arguments: list[str]) -> Manifest:
    given = parse_options(SciDiagramOptions, "build scidiagram", arguments)
    from diagrade.datasets.scidiagram import build_scidiagram

    return build_scidiagram(**vars(given))
