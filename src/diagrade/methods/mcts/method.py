"""RD-MCTS as a method: parse each picture once, solve what its graph can, and ask the rest."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from statistics import fmean

from cachetools import LRUCache

from diagrade.images.picture import Picture
from diagrade.methods.asking import UNREAD_PROBABILITY, billed, graph_items, read, request_for
from diagrade.methods.mcts.checks import Claim, Inquiry, check
from diagrade.methods.mcts.choosing import goal_of
from diagrade.methods.mcts.evidence import evidence_request, trace_of, verification_query
from diagrade.methods.mcts.goals import Composed, Intent, KindOf, Lookup
from diagrade.methods.mcts.graph import Graph
from diagrade.methods.mcts.readings import Reading, trusted_readings
from diagrade.methods.mcts.settings import MctsSettings
from diagrade.methods.mcts.solver import Solution, Solver
from diagrade.methods.mcts.structure import look_up_structure
from diagrade.methods.mcts.weighing import differences, votes_on, winner
from diagrade.methods.mcts.written import goal_request, written_goal
from diagrade.models.embeddings import Embedder, MiniLm, OptionalEmbedder
from diagrade.models.protocol import Model, Reply, Request
from diagrade.parsing.parsers import plug_parser
from diagrade.parsing.protocol import Parse, Parser, parses_of
from diagrade.questions.types import Answer, Form, Items, Query, Source

_KEPT_GRAPHS = 64
_NO_MODEL = "and there is no model to ask."


@dataclass(frozen=True)
class _Plan:
    """A question as far as the graph takes it, and what is left to ask the model."""

    solver: Solver
    solution: Solution
    source: Source
    summary: str
    requests: tuple[Request, ...] = ()
    checks: tuple[Items, ...] = ()
    """For a search: the answer that each request verifies."""
    is_understood: bool = True
    earlier_replies: tuple[Reply, ...] = ()
    """What the model replied when asked to check edges, or to write the goal."""
    share: float = 1.0
    """Of the weight of all readings, that of those which give this answer."""


@dataclass(frozen=True)
class _Parsed:
    """All that is kept of a picture."""

    parse: Parse
    graph: Graph
    readings: tuple[Reading, ...]
    """Empty if the graph is taken as it is."""
    verdicts: dict[Claim, float] = field(default_factory=dict)


class RdMcts:
    """Answers from a picture's parsed graph, and hands the model what the graph doesn't settle.

    `parser` None is the one that `settings` names. Without `hands_over`, a question that the graph
    doesn't settle is left unanswered. With `can_score`, a check scores yes and no, where otherwise
    the model writes one of them.
    """

    def __init__(
        self,
        parser: Parser | None = None,
        settings: MctsSettings = MctsSettings(),  # noqa: B008 (it is frozen)
        seed: int = 0,
        embedder: Embedder | None = None,
        needs_embedder: bool = False,
        hands_over: bool = True,
        can_score: bool = False,
    ) -> None:
        self.parser, self.settings, self.seed = parser, settings, seed
        self.embedder = OptionalEmbedder(embedder or MiniLm(), needs_embedder)
        self.hands_over, self.can_score = hands_over, can_score
        self._parses: LRUCache[str, _Parsed] = LRUCache(_KEPT_GRAPHS)

    def answer(self, model: Model, queries: Sequence[Query]) -> list[Answer]:
        pictures = {query.image.digest: query.image for query in queries}
        unbilled = pictures.keys() - self._parses.keys()
        parsed = self._parse(model, pictures)
        plans = self._plans(model, queries, parsed)
        if self.settings.model_goals and self.hands_over:
            plans |= _with_written_goals(model, plans)
        requests = [request for plan in plans.values() for request in plan.requests]
        replies, answers = iter(model.generate(requests) if requests else ()), []
        for at, digest in enumerate(query.image.digest for query in queries):
            parse, pays = parsed[digest].parse, digest in unbilled
            unbilled.discard(digest)
            if plan := plans.get(at):
                own = list(islice(replies, len(plan.requests)))
                answers.append(_finish(plan, own, parse, pays))
            else:
                answers.append(_whole_graph(parse, pays))
        return answers

    def _parse(self, model: Model, pictures: Mapping[str, Picture]) -> dict[str, _Parsed]:
        """By digest. New pictures are parsed together."""
        parsed = {digest: self._parses[digest] for digest in pictures if digest in self._parses}
        new = [picture for digest, picture in pictures.items() if digest not in parsed]
        self.parser = self.parser or plug_parser(self.settings.parser).make()
        for picture, parse in zip(new, parses_of(self.parser, model, new), strict=True):
            graph = Graph(parse.diagram)
            graph = graph if parse.has_shapes else graph.with_inferred_shapes()
            if self.settings.solver == "mended":
                graph = graph.mended
            readings = trusted_readings(graph.diagram, self.settings) if parse.has_shapes else ()
            kept = _Parsed(parse, graph, readings)
            parsed[picture.digest] = self._parses[picture.digest] = kept
        return parsed

    def _plans(
        self, model: Model, queries: Sequence[Query], parsed: Mapping[str, _Parsed]
    ) -> dict[int, _Plan]:
        """By their place, for all but the queries for a whole graph."""
        plans, weighed = {}, {}
        for at, query in enumerate(queries):
            if query.form is Form.GRAPH:
                continue
            kept = parsed[query.image.digest]
            graph = kept.readings[0].graph if kept.readings else kept.graph
            solver = Solver(query, graph, self.settings, self.embedder, self.seed)
            if kept.readings and not look_up_structure(query, graph.diagram):
                votes = votes_on(solver, kept.readings)
                weighed[at] = solver, kept, Inquiry(query.image, votes, kept.verdicts)
            else:
                diagram = graph.diagram if kept.readings else kept.parse.diagram
                plans[at] = self._plan(solver, replace(kept.parse, diagram=diagram))
        check(model, [inquiry for *_, inquiry in weighed.values()], self.settings, self.can_score)
        plans |= {at: self._weighed_plan(*each) for at, each in weighed.items()}
        return dict(sorted(plans.items()))

    def _weighed_plan(self, solver: Solver, kept: _Parsed, inquiry: Inquiry) -> _Plan:
        vote, share = winner(inquiry.votes)
        plan = self._solved(replace(solver, graph=vote.graph), vote.intent)
        notes = [*differences(vote.graph, kept.graph), *inquiry.notes()] if vote.items else []
        summary = "\n".join([plan.summary, *notes])
        return replace(plan, summary=summary, earlier_replies=tuple(inquiry.replies), share=share)

    def _plan(self, solver: Solver, parse: Parse) -> _Plan:
        query, graph = solver.query, solver.graph
        if not graph.labels:
            return self._without_graph(solver, "No diagram was found in the picture")
        if self.settings.solver == "none":
            summary = "The model answered with the graph as evidence, and there was no search."
            request = evidence_request(query, graph, Solution())
            return _Plan(solver, Solution(), "evidence", summary, (request,))
        if self.settings.lookups == "graph" and (items := look_up_structure(query, parse.diagram)):
            return _Plan(solver, Solution(items=items), "lookup", "Looked up in the graph.")
        if warnings := graph.diagram.warnings:
            # As evidence, a graph of part of the picture would only mislead.
            return self._without_graph(solver, "The parse isn't trusted", *warnings)

        def lacks_shapes(intent: Intent) -> bool:
            return not parse.has_shapes and _needs_shapes(intent, graph)

        def dry_run(intent: Intent) -> Items:
            """Shapes would give an answer, so their lack mustn't favour another meaning."""
            return ("?",) if lacks_shapes(intent) else solver.dry_run(intent)

        intent = goal_of(solver, dry_run)
        if isinstance(intent, Intent) and lacks_shapes(intent) and not self._is_left(intent):
            return self._with_evidence(solver, Solution(), "The parse has no shapes")
        return self._solved(solver, intent)

    def _is_left(self, intent: Intent) -> bool:
        return isinstance(intent.goal, Lookup) and self.settings.lookups == "model"

    def _solved(self, solver: Solver, intent: Intent | str) -> _Plan:
        query, graph = solver.query, solver.graph
        if isinstance(intent, str):
            return replace(self._with_evidence(solver, Solution(), intent), is_understood=False)
        if self._is_left(intent):
            summary = "Look-ups are left to the model."
            return _Plan(solver, Solution(intent), "model", summary, (request_for(query),))
        solution = solver.solve(intent)
        if not solution.items:
            return self._with_evidence(solver, solution, "The graph doesn't settle the question")
        if isinstance(intent.goal, Lookup):
            return _Plan(solver, solution, "lookup", "Looked up in the graph.")
        rivals = tuple(dict.fromkeys(filter(None, [solution.items, *solution.rivals.values()])))
        # With one answer in the running, no check could change the choice.
        checks = rivals[: self.settings.max_verifications] if len(rivals) > 1 else ()
        requests = tuple(request_for(verification_query(query, graph, items)) for items in checks)
        return _Plan(solver, solution, "search", "Found by searching the graph.", requests, checks)

    def _without_graph(self, solver: Solver, why: str, *details: str) -> _Plan:
        if not self.hands_over:
            return _Plan(solver, Solution(), "none", " ".join([f"{why}, {_NO_MODEL}", *details]))
        summary = " ".join([f"{why}, so the model answered alone.", *details])
        return _Plan(solver, Solution(), "model", summary, (request_for(solver.query),))

    def _with_evidence(self, solver: Solver, solution: Solution, why: str) -> _Plan:
        if not self.hands_over:
            return _Plan(solver, solution, "none", f"{why}, {_NO_MODEL}")
        summary = f"{why}, so the model answered with the graph as evidence."
        request = evidence_request(solver.query, solver.graph, solution)
        return _Plan(solver, solution, "evidence", summary, (request,))


def _with_written_goals(model: Model, plans: Mapping[int, _Plan]) -> dict[int, _Plan]:
    """New plans for the questions that weren't understood, once the model has written goals."""
    requests = {
        at: request
        for at, plan in plans.items()
        if not plan.is_understood
        and (request := goal_request(plan.solver.query, plan.solver.graph))
    }
    replies, revised = model.generate(list(requests.values())) if requests else (), {}
    for at, reply in zip(requests, replies, strict=True):
        plan, solver = plans[at], plans[at].solver
        goal = written_goal(reply, solver.query, solver.graph)
        if goal and (solution := solver.solve(Intent(Composed(goal)))).items:
            plan = _Plan(solver, solution, "lookup", "The model wrote the goal.")
        revised[at] = replace(plan, earlier_replies=(*plans[at].earlier_replies, reply))
    return revised


def _needs_shapes(intent: Intent, graph: Graph) -> bool:
    """Only its shape tells a process from an input or output."""
    if not isinstance(goal := intent.goal, KindOf):
        return intent.kind in ("process", "input/output")
    is_step = graph.diagram.node(min(goal.node)).shape == "box"
    return goal.as_shape or (is_step and graph.diagram.category == "flowchart")


def _whole_graph(parse: Parse, pays: bool) -> Answer:
    """A parse is paid for once, by the first query on its picture."""
    items = graph_items(replace(parse.diagram, edges=Graph(parse.diagram).edges))
    answer = billed(items, parse.replies, int(bool(parse.replies) and not items))
    answer = answer if pays else replace(answer, calls=0, prompt_tokens=0, completion_tokens=0)
    explanation = " ".join(["This is the parser's graph.", *parse.diagram.warnings])
    return replace(answer, source="lookup", trace={"explanation": explanation})


def _finish(plan: _Plan, replies: list[Reply], parse: Parse, pays: bool) -> Answer:
    query, graph, solution = plan.solver.query, plan.solver.graph, plan.solution
    if plan.checks and solution.intent:
        readings = [
            read(verification_query(query, graph, items), reply)
            for items, reply in zip(plan.checks, replies, strict=True)
        ]
        upheld = {
            items for items, said in zip(plan.checks, readings, strict=True) if said == ("yes",)
        }
        checked = {nodes: items in upheld for nodes, items in solution.rivals.items()}
        verified = plan.solver.solve(solution.intent, checked)
        solution = verified if verified.items else solution
    else:
        readings = [read(query, reply) for reply in replies]
    items = solution.items or (readings[0] if readings else ())
    paid = [*(parse.replies if pays else ()), *plan.earlier_replies, *replies]
    trace = trace_of(solution, graph, query, plan.summary)
    confidence = replies[0].confidence if replies else None
    if solution.items:
        confidence = round(plan.share * _trust_in(parse, solution), 4)
    elif not items and confidence is not None:
        trace[UNREAD_PROBABILITY], confidence = confidence, None
    answer = billed(items, paid, readings.count(()))
    return replace(answer, source=plan.source, trace=trace, confidence=confidence)


def _trust_in(parse: Parse, solution: Solution) -> float:
    """How likely an answer is to be right, if no other reading of the picture disputes it."""
    diagram = parse.diagram
    if diagram.alternatives:
        return diagram.coverage
    # Without probabilities there are the parser's confidences, and the model's in what it wrote.
    used = (edge.confidence for step in solution.trajectory for edge in step.action.edges)
    read = fmean(node.confidence for node in diagram.nodes)
    written = math.prod(r.confidence for r in parse.replies if r.confidence is not None)
    per_edge = math.pow(written, 1 / max(len(diagram.edges), 1))
    return min(max(min(used, default=1) * read * per_edge, 0), 1)
