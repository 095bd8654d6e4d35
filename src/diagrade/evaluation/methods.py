"""From `--methods` to labelled methods, each handed what it can't reach by itself."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from diagrade.data.folder import Dataset
from diagrade.data.graph_rows import graph_row, read_true_graph
from diagrade.data.manifest import RDBENCH, ViewPlan
from diagrade.data.stored import some_images
from diagrade.diagram.graph import Box, Diagram
from diagrade.errors import UserError, require, suggest
from diagrade.evaluation.settings import NO_MODEL, AnswerSettings, loaded_server, loaded_spec
from diagrade.files import read_text
from diagrade.images.picture import Picture
from diagrade.methods.amcv.method import Amcv
from diagrade.methods.amcv.repairing import AmcvRepair
from diagrade.methods.amcv.settings import RepairSettings
from diagrade.methods.blind import Blind
from diagrade.methods.cot import ChainOfThought
from diagrade.methods.few_shot import FewShot
from diagrade.methods.likelihood import SCORED, Likelihood
from diagrade.methods.mcts.method import RdMcts
from diagrade.methods.no_image import NoImage
from diagrade.methods.protocol import Method
from diagrade.methods.self_consistency import SelfConsistency
from diagrade.methods.vanilla import Vanilla
from diagrade.models.settings import HTTP_PREFIX
from diagrade.parsing.model import ModelParser
from diagrade.parsing.parsers import SourceParser, plug_parser
from diagrade.plugins import Plugin, live_object, plug
from diagrade.progress import note
from diagrade.questions.example import Example
from diagrade.questions.types import Form

_NAMES: dict[type, str] = {
    Vanilla: "vanilla",
    FewShot: "few_shot",
    Amcv: "amcv",
    AmcvRepair: "amcv_repair",
    RdMcts: "rd_mcts",
    ChainOfThought: "cot",
    SelfConsistency: "self_consistency",
    Likelihood: "likelihood",
    NoImage: "no_image",
    Blind: "blind",
}
BUILT_IN = tuple(_NAMES.values())
_BLIND_IMAGES = 2_000
_FEW_SHOT_IMAGES = 200


@dataclass(frozen=True)
class Labelled:
    label: str
    """The method's name in metrics. Each changed setting adds to it."""
    method: Method
    identity: dict[str, Any]
    """All about the method that decides its answers."""
    code: dict[str, str] | None = None
    """The fingerprint of a user's own class."""


def build_methods(
    choices: Sequence[Any],
    settings: AnswerSettings,
    dataset: Dataset | None = None,
    examples: Sequence[Example] = (),
) -> list[Labelled]:
    require(bool(choices), f"No method is given. Choose from: {', '.join(BUILT_IN)}.")
    built = [_build(choice, settings, dataset, examples) for choice in choices]
    labels = [method.label for method in built]
    for label in labels:
        require(
            labels.count(label) == 1,
            f"The method '{label}' is given twice. Remove one, or give each its own `label`: "
            'beside its class_path, or for an object as {"object": method, "label": "first"}.',
        )
    if settings.model == NO_MODEL:
        for method in built:
            _do_without_model(method)
    return built


def _build(
    choice: Any, settings: AnswerSettings, dataset: Dataset | None, examples: Sequence[Example]
) -> Labelled:
    if isinstance(choice, str) and "." not in choice:
        return _built_in(choice, settings, dataset, examples)
    own, given = plug(choice, "answer", kind="method"), live_object(choice)
    require(
        own.label not in BUILT_IN or (own.label == _NAMES.get(type(given))),
        f"'{own.label}' is a built-in method's name. Give your class another `label`.",
    )
    assert isinstance(own.description, dict)
    if type(given) not in _NAMES or isinstance(given, FewShot | Blind):
        code = own.fingerprint()  # Before it is made, which may change a notebook's variables.
        return Labelled(own.label, own.make(), own.description, code)
    built = _like(given, settings, dataset, examples)
    if "label" not in own.description:
        return built
    # Scoring knows a built-in method by its label, so under another it counts as the user's own.
    return replace(built, label=own.label, identity=built.identity | own.description)


def _built_in(
    name: str, settings: AnswerSettings, dataset: Dataset | None, examples: Sequence[Example]
) -> Labelled:
    match name:
        case "vanilla":
            return Labelled("vanilla", Vanilla(), {})
        case "few_shot":
            return _few_shot(settings, dataset, examples)
        case "amcv":
            return _amcv(settings, dataset)
        case "amcv_repair":
            return _amcv_repair(settings.amcv_repair, settings)
        case "rd_mcts":
            return _rd_mcts(settings, dataset, examples)
        case "cot":
            return Labelled("cot", ChainOfThought(), {})
        case "self_consistency":
            sampling = settings.self_consistency
            return _labelled(name, SelfConsistency(sampling, settings.seed), sampling)
        case "likelihood":
            return _likelihood(settings, examples)
        case "no_image":
            return Labelled("no_image", NoImage(), {})
        case "blind":
            return _blind(settings, dataset, examples)
    raise UserError(f"Unknown method '{name}'. {suggest(name, BUILT_IN)}")


def _like(
    given: Method, settings: AnswerSettings, dataset: Dataset | None, examples: Sequence[Example]
) -> Labelled:
    """A built-in method's instance, made again from its settings as its name would be.

    So it shares that name's answers, follows the run's seed unless it was given its own, and brings
    no parsed graphs from another run.
    """
    if isinstance(given, AmcvRepair):
        return _amcv_repair(given.settings, settings)
    if isinstance(given, Likelihood):
        return _likelihood(replace(settings, likelihood=given.settings), examples)
    if isinstance(given, SelfConsistency):
        sampling = replace(settings, self_consistency=given.settings)
        built = _built_in("self_consistency", sampling, dataset, examples)
    elif isinstance(given, Amcv):
        built = _amcv(replace(settings, amcv=given.settings), dataset)
    elif isinstance(given, RdMcts):
        parser: Any = given.parser or given.settings.parser
        wanted = replace(given.settings, parser=parser)
        built = _rd_mcts(replace(settings, rd_mcts=wanted), dataset, examples)
    else:
        return _built_in(_NAMES[type(given)], settings, dataset, examples)
    default, usual = _arguments(type(given)()), _arguments(built.method)
    own = {k: v for k, v in _arguments(given).items() if v not in (default[k], usual[k])}
    if not own:
        return built
    vars(built.method).update({name: getattr(given, name) for name in own})
    code = dict(built.code or {})
    if embedder := own.pop("embedder", None):
        code |= plug(embedder, "embed", kind="embedder").fingerprint()
    label = "-".join([built.label, *(f"{name}{value}" for name, value in own.items())])
    # It counts as the user's own, since reports make a built-in method's views from the run's seed.
    own["class_path"] = f"{type(given).__module__}.{type(given).__name__}"
    return Labelled(label, built.method, built.identity | own, code)


def _arguments(method: Any) -> dict[str, Any]:
    """What a built-in method's instance was given, beside its settings and parser."""
    if isinstance(method, SelfConsistency):
        return {"seed": method.seed}
    if isinstance(method, Amcv):
        return {"seed": method.seed, "long_side": method.long_side, "embedder": method.embedder}
    embedder = method.embedder.embedder
    return {"seed": method.seed, "hands_over": method.hands_over, "embedder": embedder}


def _do_without_model(labelled: Labelled) -> None:
    """Refuse a built-in method that needs a model, and keep RD-MCTS from handing over to one."""
    method = labelled.method
    require(
        type(method) not in _NAMES or type(method) in (RdMcts, Blind),
        f"{labelled.label} needs a model, and --model is none. Name a model, or use rd_mcts, which "
        "can answer from the graph alone.",
    )
    if type(method) is RdMcts:
        asking = {
            "parser": isinstance(method.parser, ModelParser),
            "lookups": method.settings.lookups == "model",
            "solver": method.settings.solver == "none",
            "reward_verification": method.settings.reward_verification > 0,
            "check_reliability": method.settings.checks > 0,
        }
        for name in filter(asking.get, asking):
            raise UserError(
                f"--rd_mcts.{name} {labelled.identity[name]} needs a model, and --model is none. "
                "Name a model, or leave that setting out."
            )
        method.hands_over = False


def _labelled(name: str, method: Method, settings: Any, **more: object) -> Labelled:
    """Label a variant by what differs from the defaults: rd_mcts-source, or amcv-n4-tau0.5."""
    parts, identity = [name], dict(more)
    for field in fields(settings):
        value: Any = more.get(field.name, getattr(settings, field.name))
        if isinstance(value, Path):  # A folder may move, so `more` stands for its content.
            parts.append(f"{field.name}_{value.resolve().name}")
            continue
        identity[field.name] = value
        if value != field.default:
            gap = "_" if isinstance(value, str) else ""
            parts.append(value if field.name == "parser" else f"{field.name}{gap}{value}")
    return Labelled("-".join(parts), method, identity)


def _few_shot(
    settings: AnswerSettings, dataset: Dataset | None, examples: Sequence[Example]
) -> Labelled:
    wanted = settings.few_shot
    source = Dataset(wanted.data, settings.limits, "train") if wanted.data else dataset
    if source is None:
        raise UserError("few_shot needs examples. Name a dataset with --few_shot.data.")
    pool = source.need("train", "few_shot", ", or name another dataset with --few_shot.data")
    pool = some_images(pool, _FEW_SHOT_IMAGES, settings.seed)
    # A copy makes no sense by design, and has the graph or the labels of its original.
    pool = [row for row in pool if not getattr(row, "copy_of", None)] or pool
    graph_of = partial(graph_row, dataset=source)
    method = FewShot(pool, lambda row: source.picture(row.image), wanted, settings.seed, graph_of)
    forms = {example.form for example in examples}
    turns = method.history if forms != {Form.GRAPH} else ()
    turns += method.graph_history if Form.GRAPH in forms else ()
    shown = [[[image.digest for image in turn.images], turn.text, turn.reply] for turn in turns]
    return _labelled("few_shot", method, wanted, examples=shown)


def _is_served(settings: AnswerSettings) -> bool:
    is_hosted = isinstance(settings.model, str) and settings.model.startswith(HTTP_PREFIX)
    return bool(is_hosted or loaded_server(settings.model) or settings.through_vllm)


def _likelihood(settings: AnswerSettings, examples: Sequence[Example]) -> Labelled:
    require(
        not _is_served(settings),
        "likelihood scores given texts, and a server gives probabilities only for what it writes. "
        "Use a local --model, or leave likelihood out.",
    )
    if others := sum(example.form not in SCORED for example in examples):
        note(
            f"likelihood scores choices and yes/no. It asks the other {others:,} of these "
            f"{len(examples):,} rows as vanilla does."
        )
    return _labelled("likelihood", Likelihood(settings.likelihood), settings.likelihood)


def _amcv(settings: AnswerSettings, dataset: Dataset | None) -> Labelled:
    views = (dataset and dataset.manifest.views) or ViewPlan(seed=settings.seed)
    amcv = Amcv(settings.amcv, views.seed, views.long_side)
    # A server that gives probabilities lets adaptive stop sooner.
    told = settings.amcv.stop == "adaptive" and settings.http.logprobs
    return _labelled("amcv", amcv, settings.amcv, **({"logprobs": True} if told else {}))


def _amcv_repair(own: RepairSettings, settings: AnswerSettings) -> Labelled:
    told = {"logprobs": True} if settings.http.logprobs else {}  # They decide what is asked again.
    return _labelled("amcv_repair", AmcvRepair(own), own, **told)


def _rd_mcts(
    settings: AnswerSettings, dataset: Dataset | None, examples: Sequence[Example]
) -> Labelled:
    wanted = settings.rd_mcts
    if wanted.parser == "source" and dataset and all(example.diagram for example in examples):
        parser = Plugin("source", "source", partial(_source_parser, dataset, examples))
    else:
        parser = plug_parser(wanted.parser, settings.limits)
    code = parser.fingerprint()
    # A score mustn't depend on whether a download worked.
    scored = dataset is not None and wanted.prior_similarity > 0
    search = RdMcts(parser.make(), wanted, settings.seed, needs_embedder=scored)
    search.can_score = not _is_served(settings) and (
        isinstance(settings.model, str) or bool(loaded_spec(settings.model))
    )
    built = _labelled("rd_mcts", search, wanted, parser=parser.label)
    own = {"parser.class": parser.description} if code else {}
    if parser.label == "model":  # See `upgrade.manifest`.
        own["parser.format"] = "transcript"
    return replace(built, identity=built.identity | own, code=code)


def _blind(
    settings: AnswerSettings, dataset: Dataset | None, examples: Sequence[Example]
) -> Labelled:
    if dataset is None:
        raise UserError("blind learns from a dataset's training rows. Use it with `evaluate`.")
    pool = list(some_images(dataset.need("train", "blind"), _BLIND_IMAGES, settings.seed))
    if any(example.form is Form.GRAPH for example in examples):
        # Every graph row has the same text, so one training graph is as good a guess as another.
        pool += [graph_row(row, dataset) for row in [row for row in pool if row.diagram][:1]]
    learnt = json.dumps([[row.question, row.choices, row.answer] for row in pool]).encode()
    identity = {"examples": hashlib.sha256(learnt).hexdigest()[:32]}
    return Labelled("blind", Blind(pool, settings.seed), identity)


def _source_parser(dataset: Dataset, examples: Sequence[Example]) -> SourceParser:
    named = {example.image: dataset.root / str(example.diagram) for example in examples}
    files = {dataset.picture(image).origin: file for image, file in named.items()}
    graphs = {origin: read_true_graph(file, dataset.limits) for origin, file in files.items()}

    def boxes_in(picture: Picture) -> dict[str, Box]:
        # Only of our own pictures is it known how they were made from their files.
        if dataset.manifest.benchmark not in RDBENCH.values() or picture.origin not in files:
            return {}
        from diagrade.data.rdbench.pictures import boxes_in_picture  # Loads the whole builder.

        height, width = picture.pixels.shape[:2]
        try:
            xml = read_text(files[picture.origin])
            return boxes_in_picture(xml, graphs[picture.origin], width, height)
        except (UserError, LookupError, ValueError):  # It was edited into what we can't draw.
            return {}

    return SourceParser(lambda origin: graphs.get(origin, Diagram()), boxes_in)
