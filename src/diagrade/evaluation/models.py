"""From `--model` to a checked model that loads on first use, and tying that model to its run."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from diagrade.errors import UserError, require
from diagrade.evaluation.folder import has_results, read_manifest, with_changes, write_manifest
from diagrade.evaluation.loop import Evaluation
from diagrade.evaluation.settings import (
    NO_MODEL,
    ModelSettings,
    is_ours,
    loaded_server,
    loaded_spec,
)
from diagrade.methods.asking import request_for
from diagrade.models.adapters import find_adapter
from diagrade.models.cache import ReplyStore
from diagrade.models.protocol import MAX_NEW_TOKENS, Model, Reply, Request
from diagrade.models.settings import HTTP_PREFIX, THINKING_CAP
from diagrade.models.wrappers import AskingAgain, CappedModel, LazyModel
from diagrade.plugins import plug
from diagrade.progress import warn

if TYPE_CHECKING:
    from diagrade.models.http import HttpModel
    from diagrade.models.local.spec import Spec
    from diagrade.models.server import Facts

_CONTROLS = 5
_SEEN_IN_TRAINING = (
    "family",
    "resolution",
    "reply_start",
    "max_pixels",
    "quantization",
    "system_prompt",
    "pad_to_square",
)


@dataclass(frozen=True)
class ModelPlan:
    identity: dict[str, Any]
    """All about the model that decides its replies."""
    load: Callable[[str], Model]
    """Makes the model, given the name of its device."""
    server: str | None = None
    cache_key: dict[str, Any] = field(default_factory=dict)
    """What else decides its replies. That may change within a run, but not within a cache."""
    http: "HttpModel | None" = None


class NoModel:
    """`--model none`. Built-in methods are refused sooner, so only a user's own code gets here."""

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        require(
            not requests,
            "Your method or parser asked the model, and --model is none. Name a model.",
        )
        return []


def is_local(settings: ModelSettings) -> bool:
    """Whether the model is named by a Hub id or a folder, and this process loads it."""
    model = settings.model
    named = isinstance(model, str) and model != NO_MODEL and not model.startswith(HTTP_PREFIX)
    return named and not settings.through_vllm


def model_code(settings: ModelSettings) -> dict[str, str]:
    """The fingerprint of a user's own model, which is checked too. Empty for any other."""
    model = settings.model
    if isinstance(model, str) or loaded_server(model) or (loaded_spec(model) and is_ours(model)):
        return {}
    return plug(model, "generate", kind="model").fingerprint()


def plan_model(settings: ModelSettings, adapter: Path | None, on_gpu: bool) -> ModelPlan:
    # Each back end is imported only when it is chosen, since torch and openai are slow to load.
    model: Any = settings.model
    caps = {
        "max_new_tokens": settings.max_new_tokens,
        "short_reply_tokens": settings.short_reply_tokens,
    }
    if is_local(settings):
        from diagrade.models.local.model import LocalModel

        spec = local_spec(settings, adapter, on_gpu)
        return ModelPlan(spec.identity() | caps, lambda device: LocalModel.load(spec, device))
    if settings.through_vllm:
        from diagrade.models.vllm import ServedModel, Serving

        # Known by its weights and not by its address, which differs in each job.
        serving = Serving.of(local_spec(settings, adapter, on_gpu=False))
        identity = serving.identity | caps | settings.http.identity()
        return ModelPlan(identity, lambda _: ServedModel(serving, settings.http))
    _refuse_adapter(settings, adapter)
    if model == NO_MODEL:
        return ModelPlan({"model": model} | caps, lambda _: NoModel())
    if served := loaded_server(model):  # Made again, since each run checks the server afresh.
        model = f"{HTTP_PREFIX}{served.name}"
    if isinstance(model, str):
        from diagrade.models.http import HttpModel

        cap = THINKING_CAP if settings.max_new_tokens == MAX_NEW_TOKENS else settings.max_new_tokens
        http = HttpModel(model.removeprefix(HTTP_PREFIX), settings.http, cap)
        source = {"endpoint": http.server.endpoint, "logprobs": settings.http.logprobs}
        identity = {"model": model} | caps | settings.http.identity()
        return ModelPlan(identity, lambda _: http, http.server.address, source, http)
    own, code = plug(model, "generate", kind="model"), model_code(settings)
    identity = model.identity() if loaded_spec(model) else {}
    identity = {"model": own.description} | identity | caps
    return ModelPlan(identity, lambda _: own.make(), cache_key={"code": code} if code else {})


def _refuse_adapter(settings: ModelSettings, adapter: Path | None) -> None:
    if loaded_spec(settings.model):
        require(adapter is None, "This model is loaded already. Give the adapter to load_model.")
    require(
        adapter is None,
        "--adapter needs a local --model. For a server, load the adapter there instead.",
    )


def plan_now(
    settings: ModelSettings, adapter: Path | None = None
) -> tuple[ModelPlan, Callable[[], Model]]:
    """A model for use outside a Trainer, and what loads it: onto the GPU, if there is one."""
    on_gpu = False
    if is_local(settings):
        import torch

        on_gpu = torch.cuda.is_available()
    plan = plan_model(settings, adapter, on_gpu)
    return plan, partial(plan.load, "cuda" if on_gpu else "cpu")


def load_now(settings: ModelSettings, adapter: Path | None = None) -> Model:
    _, load = plan_now(settings, adapter)
    return load()


def model_on_demand(settings: ModelSettings, adapter: Path | None = None) -> Model:
    """The model under its caps. A local one costs nothing until it is first asked."""
    load = partial(load_now, settings, adapter)
    model = LazyModel(load) if is_local(settings) else load()
    return AskingAgain(CappedModel(model, settings.caps), settings.caps)


def local_spec(settings: ModelSettings, adapter: Path | None, on_gpu: bool) -> "Spec":
    from diagrade.models.local.spec import resolve

    name = str(settings.model)
    spec = resolve(name, settings.local, on_gpu, adapter and find_adapter(adapter, name))
    if spec.adapter:
        _warn_if_trained_otherwise(spec, spec.adapter.parent)
    return spec


def _warn_if_trained_otherwise(spec: "Spec", run: Path) -> None:
    try:
        trained, now = read_manifest(run).identity, spec.identity()
    except UserError:  # The adapter isn't in a run of ours.
        return
    for key in (f"local.{name}" for name in _SEEN_IN_TRAINING):
        if (was := trained.get(key)) != now[key]:
            name = f"--{key}" if hasattr(spec.settings, key.removeprefix("local.")) else key
            warn(f"The adapter was trained with {name} {was!r}, but it is now {now[key]!r}.")


def attach_model(
    model: ModelPlan, evaluation: Evaluation, out: Path, cache: Path | None, accept: str | None
) -> None:
    """Call this before the run is opened. `accept` is the id of a change that the user allows."""
    http = model.http
    key = model.identity | model.cache_key
    evaluation.store = ReplyStore.of(cache or out / "replies", key, http.served if http else None)
    if http is None:
        return
    http.controls = partial(_controls, evaluation)
    if has_results(out) and (stored := read_manifest(out)).server:
        if not stored.served:
            warn(f"{out} has no record of the server's model. It is taken to be unchanged.")
        elif stored.served.get("root") and stored.identity["model"] == model.identity["model"]:
            # Even a finished run, which makes no call, mustn't pass for that of other weights.
            with_changes(stored, _changes(stored.served, http.weights()), accept, _refusal(out))
    http.server.check = partial(_record, out, accept)


def _record(out: Path, accept: str | None, served: "Facts", sent: "Facts") -> None:
    """The manifest is read each time, because another rank may have had the first reply."""
    stored = read_manifest(out)
    now = with_changes(stored, _changes(stored.served, served), accept, _refusal(out))
    said = {name: value for name, value in served.items() if value is not None}
    now = now.model_copy(update={"served": said | stored.served, "sent": {**stored.sent, **sent}})
    if now != stored:
        write_manifest(out, now)


def _changes(before: "Facts", now: "Facts") -> list[str]:
    return [
        f"The server's {name} was {json.dumps(before[name])} and is now {json.dumps(value)}"
        for name, value in now.items()
        if before.get(name, value) != value
    ]


def _refusal(out: Path) -> str:
    return (
        f"Its replies can't be mixed with those in {out}. Serve or name the earlier model, or give "
        "--out a new folder."
    )


def _controls(evaluation: Evaluation) -> Iterator[Request]:
    """Plain requests from all over the run, since neighbouring rows share a picture."""
    last = len(evaluation.examples) - 1
    for at in sorted({last * step // (_CONTROLS - 1) for step in range(_CONTROLS)}, reverse=True):
        example = evaluation.examples[at]
        yield request_for(example.query(evaluation.dataset.picture(example.image)))
