"""Weights on disk: fetching from the Hub what a job needs, and merging an adapter."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from diagrade.api.config import EvaluateConfig, RunConfig, TrainConfig
from diagrade.errors import UserError, require
from diagrade.evaluation.settings import NO_MODEL, Choice
from diagrade.models.adapters import (
    ADAPTER_CONFIG,
    base_model,
    find_adapter,
    store_template,
    stored_template,
)
from diagrade.models.download import download_model
from diagrade.models.embeddings import MINILM
from diagrade.models.settings import DEFAULT_MODEL, HTTP_PREFIX, LocalSettings
from diagrade.progress import note, warn

_OF_A_BUILD = ("scienceqa", "chartqa", "extractor", "questions", "images", "texts", "templates")


@dataclass(frozen=True, kw_only=True)
class FetchOptions(TrainConfig, EvaluateConfig):
    """Download what a job needs. Give the options of its train, evaluate or build, or a sweep file.

    Args:
        model: As for train and evaluate. With none, it is theirs, or for a build no model.
        data: Accepted, as are a job's other options, so that its own line can be given.
        out: Accepted likewise.
        scienceqa: ScienceQA's Hub id, as for build scidiagram.
        chartqa: ChartQA's Hub id, as for build scidiagram.
        extractor: The model that reads texts, as for build rdbench.
    """

    model: Choice = ""
    data: Path = Path()
    out: Path = Path()
    scienceqa: str | None = None
    chartqa: str | None = None
    extractor: Choice | None = None
    questions: int | None = None
    export_views: bool = False
    images: int | None = None
    texts: Path | None = None
    templates: Path | None = None


@dataclass(frozen=True)
class HubModel:
    name: str
    revision: str | None = None
    code: bool = False

    def fetch(self) -> str:
        files = download_model(self.name, self.revision, self.code)
        megabytes = sum(file.stat().st_size for file in files) / 1e6
        return f"{self.name}: {len(files)} files, {megabytes:,.0f} MB"


@dataclass(frozen=True)
class HubDataset:
    name: str
    source: str

    def fetch(self) -> str:
        from diagrade.data.scidiagram.sources import chartqa, hub, scienceqa

        layout = scienceqa.LAYOUT if self.source == "scienceqa" else chartqa.LAYOUT
        # Reading it as the build does leaves in the cache just what the build will look for.
        return f"{self.name}: {sum(1 for _ in hub.read_rows(self.name, layout, None)):,} rows"


def needs_of(config: RunConfig) -> Iterator[HubModel | HubDataset]:
    models = [config.model or DEFAULT_MODEL]
    if isinstance(config, FetchOptions) and any(getattr(config, key) for key in _OF_A_BUILD):
        models = [model for model in (config.model, config.extractor) if model]
        for source in ("scienceqa", "chartqa"):
            if (place := getattr(config, source)) and not Path(place).expanduser().is_dir():
                yield HubDataset(place, source)
    for model in models:
        if not isinstance(model, str):
            note(f"{model.get('class_path')} is your own class, so fetch what it needs yourself.")
        elif model.startswith(HTTP_PREFIX):
            note(f"{model} is on a server, which the nodes must be able to reach.")
        elif model != NO_MODEL and not Path(model).is_dir():
            yield HubModel(model, config.local.revision, config.local.trust_remote_code)
    if _embeds(config):
        yield HubModel(MINILM)


def _embeds(config: RunConfig) -> bool:
    methods = [*config.methods] if isinstance(config, EvaluateConfig) else []
    if isinstance(config, TrainConfig) and config.eval.every_n_steps:
        methods += config.eval.methods
    search = config.rd_mcts.prior_similarity > 0 or config.rd_mcts.question_embeddings
    return ("rd_mcts" in methods and search) or (
        "amcv" in methods and config.amcv.similarity is not None
    )


@dataclass(frozen=True, kw_only=True)
class MergeOptions:
    """Fold an adapter into its base model, and write a plain model folder.

    Args:
        adapter: A PEFT adapter's folder, or the training run that holds it.
        out: The folder to write, which must be new or empty.
        model: The base model. null is the one that the adapter names.
    """

    adapter: Path | None = None
    out: Path | None = None
    model: str | None = None
    local: LocalSettings = field(default_factory=LocalSettings)


def merge_adapter(given: MergeOptions) -> None:
    if given.adapter is None or given.out is None:
        raise UserError("Give --adapter, a finished training run, and --out, a new folder.")
    require(
        not given.out.exists() or (given.out.is_dir() and not any(given.out.iterdir())),
        f"{given.out} is in use. Give --out a new folder.",
    )
    adapter = find_adapter(given.adapter, given.model)
    name = given.model or base_model(adapter)
    if not name:
        raise UserError(f"{adapter / ADAPTER_CONFIG} names no base model. Give it as --model.")
    from diagrade.models.local.lora import save_merged
    from diagrade.models.local.spec import resolve

    if given.local.quantization:
        note("The adapter goes into the unquantised weights, so replies may differ a little.")
    spec = resolve(name, replace(given.local, quantization=None), on_gpu=False)
    if spec.dtype != "float32":
        warn(f"{spec.dtype} rounds part of a small update away. Evaluate the merged model again.")
    save_merged(spec, adapter, given.out)
    store_template(given.out, stored_template(adapter))
