"""Settling what an evaluation will ask, and counting its calls before any is made."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from diagrade.data.folder import Dataset
from diagrade.data.graph_rows import graph_row, graph_sources
from diagrade.data.manifest import Split, ViewPlan
from diagrade.data.sampling import Where, matched_sample, rows_where, stratified_sample
from diagrade.errors import require, suggest
from diagrade.evaluation.folder import RunManifest
from diagrade.evaluation.lineage import count_trained
from diagrade.evaluation.loop import Evaluation, Protocol
from diagrade.evaluation.methods import build_methods
from diagrade.evaluation.own_metrics import load_metrics
from diagrade.evaluation.predictions import Key
from diagrade.evaluation.settings import AnswerSettings, Choice, Task, is_ours, template_for
from diagrade.evaluation.where import where_in_name
from diagrade.images.perturb import ALL_KINDS, INTENSITIES, KINDS
from diagrade.methods.amcv.method import Amcv
from diagrade.methods.amcv.repairing import AmcvRepair
from diagrade.methods.blind import Blind
from diagrade.methods.likelihood import Likelihood
from diagrade.methods.mcts.method import RdMcts
from diagrade.methods.protocol import votes_over_views
from diagrade.methods.self_consistency import SelfConsistency
from diagrade.parsing.model import ModelParser, NodeByNodeParser
from diagrade.progress import warn
from diagrade.questions.example import Example
from diagrade.questions.types import Form


@dataclass(frozen=True)
class Plan:
    evaluation: Evaluation
    manifest: RunManifest
    """The run's manifest, without what is known only of the model."""


def plan_evaluation(
    dataset: Dataset,
    settings: AnswerSettings,
    *,
    methods: Sequence[Choice],
    split: Split,
    limit: int | None,
    views: int | None,
    protocol: Protocol = "matched",
    batch_size: int | None = 32,  # A training's small sample then still reaches all its ranks.
    where: Where | None = None,
    adapter: Path | None = None,
    metrics: Sequence[Any] = (),
    tasks: Sequence[Task] | None = None,
    perturbations: Sequence[str] | None = None,
) -> Plan:
    template = template_for(settings.prompt_template, settings.model, adapter)
    where, split = dict(sorted((where or {}).items())), dataset.split_to_ask(split)
    rows = rows_where(whole := dataset.need(split, "this evaluation"), where)
    sample = matched_sample if "matched_set" in where else stratified_sample
    tasks = None if tasks is None else sorted(set(tasks))
    counted = rows if tasks is None else _counted(tasks, rows, whole)
    examples = sample(counted, limit, settings.seed)
    limit = limit if len(examples) < len(counted) else None
    if tasks and "graph" in tasks:
        examples = _with_graphs(examples if "questions" in tasks else (), examples, whole, dataset)
    built = build_methods(methods, settings, dataset, examples)

    own = dataset.manifest.views or ViewPlan(
        count=max(len(example.views) for example in rows), seed=settings.seed
    )
    plan = own if views is None else own.model_copy(update={"count": views})
    if perturbations is not None:
        count = (own.count or ViewPlan().count) if views is None else views
        kinds = _kinds(perturbations, count, examples)
        plan = own.model_copy(update={"count": count, "kinds": kinds})
    if not plan.count:  # Without views the protocols are one and the same, so they share a name.
        protocol = "paper"
    if len(brought := {min(len(example.views), plan.count) for example in examples}) > 1:
        warn(
            f"These rows bring from {min(brought)} to {max(brought)} views, and one with none gets "
            f"{plan.count} generated ones. PRS falls as views are added, so give all as many."
        )
    benchmark = dataset.manifest.benchmark + where_in_name(where)
    if plan.count not in (0, own.count or ViewPlan().count):  # PRS falls as views are added.
        benchmark += f"-{plan.count}views"
    if plan.kinds != KINDS:
        benchmark = "-".join([benchmark, *plan.kinds])
    if protocol == "matched":
        benchmark += "-matched"

    manifest = RunManifest(
        kind="evaluate",
        benchmark=benchmark,
        identity={
            "data": dataset.verify(examples),
            "split": split,
            "where": where or None,
            "tasks": tasks,
            "limit": limit,
            "seed": settings.seed,
            "protocol": protocol,
            "views": plan.count,
            "views.seed": plan.seed if plan.count else None,
            "views.long_side": plan.long_side,
            "robustness": bool(plan.count or own.count),
        },
        methods={
            m.label: {**m.identity, "votes_over_views": votes_over_views(m.method)} for m in built
        },
        code={method.label: method.code for method in built if method.code},
    )
    if plan.kinds != KINDS:
        manifest.identity["perturbations"] = list(plan.kinds)
    if template:
        manifest.identity["prompt_template"] = template
    if adapter:
        manifest.questions_trained_on = count_trained(adapter, dataset, examples)
    evaluation = Evaluation(dataset, examples, built, plan, protocol, batch_size, settings.caps)
    evaluation.metrics, evaluation.prompt_template = load_metrics(metrics), template
    return Plan(evaluation, manifest)


def _kinds(wanted: Sequence[str], views: int, examples: Sequence[Example]) -> tuple[str, ...]:
    """In one order, so that the same types give the same views however they are listed."""
    require(bool(wanted), f"No perturbation is given. Choose from: {', '.join(ALL_KINDS)}.")
    for kind in wanted:
        require(
            kind in ALL_KINDS, f"Unknown perturbation '{kind}'. {suggest(str(kind), ALL_KINDS)}"
        )
    kinds = tuple(kind for kind in ALL_KINDS if kind in wanted)
    require(
        views >= len(kinds), f"Each perturbation needs a view. Give --views {len(kinds)} or more."
    )
    require(
        not any(example.views for example in examples),
        "These rows bring their own views, so none is generated. Leave --perturbations out.",
    )
    return kinds


def _counted(
    tasks: Sequence[Task], rows: Sequence[Example], whole: Sequence[Example]
) -> Sequence[Example]:
    """What --limit counts: the questions, or without them a row for each picture."""
    known = get_args(Task)
    require(bool(tasks), f"No task is given. Choose from: {', '.join(known)}.")
    for task in tasks:
        require(task in known, f"Unknown task '{task}'. {suggest(str(task), known)}")
    if "questions" not in tasks:
        return graph_sources(whole, {row.image for row in rows})
    questions = [row for row in rows if row.form is not Form.GRAPH]
    require(bool(questions), "These rows are all graph rows. Leave questions out of the tasks.")
    return questions


def _with_graphs(
    questions: Sequence[Example], on: Sequence[Example], whole: Sequence[Example], dataset: Dataset
) -> list[Example]:
    """The questions, and a graph row for each picture of the rows `on`."""
    graphs = [graph_row(row, dataset) for row in graph_sources(whole, {row.image for row in on})]
    ids = Counter(row.id for row in (*questions, *graphs))
    for row in graphs:
        require(ids[row.id] == 1, f"A graph row needs the id '{row.id}'. Give your row another.")
    return [*questions, *graphs]


@dataclass(frozen=True)
class Estimate:
    method: str
    answers: int
    """How many are still to be given."""
    calls: tuple[int, int] | None
    """The fewest and the most, before any is shared. None where it can't be known."""


def estimate(evaluation: Evaluation, done: Collection[Key] = ()) -> list[Estimate]:
    found = []
    for method in evaluation.methods:
        answers = images = graphs = 0
        for batch in evaluation.batches:
            asks = evaluation.pending(evaluation.rows(batch), method, done)
            answers += len(asks)
            graphs += sum(example.form is Form.GRAPH for example, _ in asks)
            images += len({(example.image, view) for example, view in asks})
        views = evaluation.views.count if evaluation.answers_once(method) else 0
        slices = len(evaluation.views.kinds) + len(INTENSITIES)
        calls = _calls(method.method, answers - graphs, graphs, images, views, slices)
        found.append(Estimate(method.label, answers, calls))
    return found


def _calls(
    method: Any, questions: int, graphs: int, images: int, views: int, slices: int
) -> tuple[int, int] | None:
    if not is_ours(method):
        return None
    match method:
        case Blind():
            return 0, 0
        case SelfConsistency():
            return (method.settings.n * (questions + graphs),) * 2
        case Likelihood() if method.settings.normalize == "prior":
            return questions + graphs, 2 * questions + graphs
        case Amcv():
            fewest, most = method.calls(views, slices)
            voters = method.settings.n + 1  # On a graph, all of them vote.
            return (
                fewest * questions + voters * graphs,
                most * questions + max(voters, views + 1) * graphs,
            )
        case AmcvRepair():
            return questions + graphs, (1 + method.settings.n) * questions + graphs
        case RdMcts(settings=settings, parser=parser):
            if not is_ours(parser) or isinstance(parser, NodeByNodeParser):
                return None
            parses = images if isinstance(parser, ModelParser) else 0
            checks = settings.max_verifications if settings.reward_verification else 1
            most = questions * max(checks, 1 + settings.model_goals) * method.hands_over
            most += questions * settings.checks
            return parses + questions * (settings.solver == "none"), parses + most
    return questions + graphs, questions + graphs
