"""Building a benchmark. Each builder has its options here, and is imported only when it is used."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from diagrade.data.manifest import Manifest
from diagrade.errors import require, suggest
from diagrade.evaluation.settings import Choice, ModelSettings
from diagrade.limits import Limits
from diagrade.models.settings import HttpSettings, LocalSettings
from diagrade.plugins import describe, in_use

if TYPE_CHECKING:
    from diagrade.data.rdbench.own_files import Texts


@dataclass(frozen=True, kw_only=True)
class RdBenchOptions:
    """Build RD-Bench.

    Args:
        out: The dataset folder.
        tier: standard, or hard for untidy flowcharts, with chained and unanswerable questions.
        images: How many diagrams, over all splits.
        seed: The same seed gives the same dataset.
        workers: How many processes draw. The default is one for each core.
        copies: Copies of each diagram, as in --copies '[rewired, relabelled, relabelled_rewired]'.
        texts: A folder of .txt and .md files, to draw in place of the built-in topics.
        extractor: The model that reads the texts, given as evaluate's --model is.
        templates: A folder of .drawio, .bpmn and .mmd files, to lay diagrams out like.
        max_new_tokens: The most tokens in a reply of the extractor.
    """

    out: Path
    tier: Literal["standard", "hard"] = "standard"
    images: int = 17_000
    seed: int = 0
    workers: int | None = None
    copies: list[str] = field(default_factory=list)
    texts: Path | None = None
    extractor: Choice | None = None
    templates: Path | None = None
    max_new_tokens: int = 2048
    local: LocalSettings = field(default_factory=LocalSettings)
    http: HttpSettings = field(default_factory=HttpSettings)
    limits: Limits = field(default_factory=Limits)


@dataclass(frozen=True, kw_only=True)
class SciDiagramOptions:
    """Build SciDiagram-Robust from ScienceQA and ChartQA, or with neither from generated figures.

    Args:
        out: The dataset folder.
        questions: How many test questions.
        seed: The same seed gives the same dataset and the same perturbed views.
        scienceqa: ScienceQA: a folder in its own layout or of Parquet files, or a Hub id.
        chartqa: ChartQA: a folder in its own layout or of Parquet files, or a Hub id.
        export_views: Write the test images' perturbed views too. Also spelled --export-views.
        workers: Processes that export views. null is one for each core.
    """

    out: Path
    questions: int = 3_500
    seed: int = 0
    scienceqa: str | None = None
    chartqa: str | None = None
    export_views: bool = False
    workers: int | None = None
    limits: Limits = field(default_factory=Limits)


@dataclass(frozen=True, kw_only=True)
class OutsideOptions:
    """Build a benchmark that others made, from its authors' files.

    Args:
        out: The dataset folder.
        source: The download's folder. Leave it out to be told where to get it. For ai2d it may
            be a Hub id, and is lmms-lab/ai2d by default.
    """

    out: Path
    source: str | None = None
    limits: Limits = field(default_factory=Limits)


@dataclass(frozen=True, kw_only=True)
class FunctionOptions:
    """Build a dataset from a function of yours that yields rows.

    Args:
        out: The dataset folder.
        arguments: Keyword arguments for the function, as in --arguments '{count: 500}'.
        name: The first part of the metrics' names. The default is the function's name.
    """

    out: Path
    arguments: dict[str, Any] = field(default_factory=dict)
    name: str | None = None
    limits: Limits = field(default_factory=Limits)


Benchmark = str | Callable[..., Any]
"""A built-in one's name, or a function that yields rows, or that function's dotted path."""
BuildOptions = RdBenchOptions | SciDiagramOptions | OutsideOptions | FunctionOptions
BUILT_IN: dict[str, type[BuildOptions]] = {
    "rdbench": RdBenchOptions,
    "scidiagram": SciDiagramOptions,
    **dict.fromkeys(("flowlearn", "sadu", "cbd", "fc_b", "ai2d"), OutsideOptions),
}


def options_of(benchmark: Benchmark) -> type[BuildOptions]:
    if callable(benchmark) or "." in str(benchmark):
        return FunctionOptions
    require(
        benchmark in BUILT_IN,
        f"Unknown benchmark '{benchmark}'. {suggest(str(benchmark), BUILT_IN)}",
    )
    return BUILT_IN[benchmark]


def build_benchmark(benchmark: Benchmark, given: BuildOptions) -> Manifest:
    if isinstance(given, RdBenchOptions):
        with in_use():
            return _build_rdbench(given)
    if isinstance(given, FunctionOptions):
        from diagrade.data.benchmark import build_dataset

        return build_dataset(benchmark, **vars(given))
    if isinstance(given, OutsideOptions):
        from diagrade.data.outside import build_outside

        return build_outside(str(benchmark), **vars(given))
    from diagrade.data.scidiagram import build_scidiagram

    return build_scidiagram(**vars(given))


def _build_rdbench(given: RdBenchOptions) -> Manifest:
    from diagrade.data.rdbench import build_rdbench
    from diagrade.data.rdbench.own_files import OwnFiles

    own = OwnFiles(_texts(given), given.templates, given.limits)
    return build_rdbench(
        given.out, given.images, given.seed, given.workers, own, given.copies, given.tier
    )


def _texts(given: RdBenchOptions) -> "Texts | None":
    from diagrade.data.rdbench.own_files import Texts
    from diagrade.evaluation.models import model_code, model_on_demand

    if given.texts is None or given.extractor is None:
        require(given.texts is None, "--texts needs a model to read them. Add --extractor MODEL.")
        require(given.extractor is None, "--extractor has nothing to read. Add --texts DIR.")
        return None
    settings = ModelSettings(
        model=given.extractor,
        max_new_tokens=given.max_new_tokens,
        local=given.local,
        http=given.http,
        limits=given.limits,
    )
    identity = {"model": describe(given.extractor), "max_new_tokens": given.max_new_tokens}
    identity |= given.http.identity()
    if code := model_code(settings):  # An edited class, or another object of it, replies otherwise.
        identity["code"] = code
    return Texts(given.texts, model_on_demand(settings), identity)
