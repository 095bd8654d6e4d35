"""RD-MCTS as a method: parse each picture once, solve what its graph can, and ask the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from cachetools import LRUCache

from diagrade.images.picture import Picture
from diagrade.methods.asking import billed, graph_items, read, request_for
from diagrade.methods.mcts.choosing import goal_of
from diagrade.methods.mcts.evidence import evidence_request, trace_of, verification_query
from diagrade.methods.mcts.goals import Composed, Intent, KindOf, Lookup
from diagrade.methods.mcts.graph import Graph
from diagrade.methods.mcts.settings import MctsSettings
from diagrade.methods.mcts.solver import Solution, Solver
from diagrade.methods.mcts.structure import look_up_structure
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
    goal_replies: tuple[Reply, ...] = ()
    """What the model replied when asked to write the goal."""


class RdMcts:
    """Answers from a picture's parsed graph, and hands the model what the graph doesn't settle.

    `parser` None is the one that `settings` names. Without `hands_over`, a question that the graph
    doesn't settle is left unanswered.
    """

    def __init__(
        self,
        parser: Parser | None = None,
        settings: MctsSettings = MctsSettings(),  # noqa: B008 (it is frozen)
        seed: int = 0,
        embedder: Embedder | None = None,
        needs_embedder: bool = False,
        hands_over: bool = True,
    ) -> None:
        self.parser, self.settings, self.seed = parser, settings, seed
        self.embedder = OptionalEmbedder(embedder or MiniLm(), needs_embedder)
        self.hands_over = hands_over
        self._parses: LRUCache[str, tuple[Parse, Graph]] = LRUCache(_KEPT_GRAPHS)

    def answer(self, model: Model, queries: Sequence[Query]) -> list[Answer]:
        pictures = {query.image.digest: query.image for query in queries}
        unbilled = pictures.keys() - self._parses.keys()
        parsed = self._parse(model, pictures)
        plans = {
            at: self._plan(query, *parsed[query.image.digest])
            for at, query in enumerate(queries)
            if query.form is not Form.GRAPH
        }
        if self.settings.model_goals and self.hands_over:
            plans |= _with_written_goals(model, plans)
        requests = [request for plan in plans.values() for request in plan.requests]
        replies, answers = iter(model.generate(requests) if requests else ()), []
        for at, digest in enumerate(query.image.digest for query in queries):
            parse, pays = parsed[digest][0], digest in unbilled
            unbilled.discard(digest)
            if plan := plans.get(at):
                own = list(islice(replies, len(plan.requests)))
                answers.append(_finish(plan, own, parse.replies if pays else ()))
            else:
                answers.append(_whole_graph(parse, pays))
        return answers

    def _parse(
        self, model: Model, pictures: Mapping[str, Picture]
    ) -> dict[str, tuple[Parse, Graph]]:
        """By digest, each picture's parse and the graph to search. New ones are parsed together."""
        parsed = {digest: self._parses[digest] for digest in pictures if digest in self._parses}
        new = [picture for digest, picture in pictures.items() if digest not in parsed]
        self.parser = self.parser or plug_parser(self.settings.parser).make()
        for picture, parse in zip(new, parses_of(self.parser, model, new), strict=True):
            graph = Graph(parse.diagram)
            graph = graph if parse.has_shapes else graph.with_inferred_shapes()
            if self.settings.solver == "mended":
                graph = graph.mended
            parsed[picture.digest] = self._parses[picture.digest] = parse, graph
        return parsed

    def _plan(self, query: Query, parse: Parse, graph: Graph) -> _Plan:
        solver = Solver(query, graph, self.settings, self.embedder, self.seed)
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
        if isinstance(intent, str):
            return replace(self._with_evidence(solver, Solution(), intent), is_understood=False)
        is_lookup = isinstance(intent.goal, Lookup)
        if is_lookup and self.settings.lookups == "model":
            summary = "Look-ups are left to the model."
            return _Plan(solver, Solution(intent), "model", summary, (request_for(query),))
        if lacks_shapes(intent):
            return self._with_evidence(solver, Solution(), "The parse has no shapes")
        solution = solver.solve(intent)
        if not solution.items:
            return self._with_evidence(solver, solution, "The graph doesn't settle the question")
        if is_lookup:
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
        revised[at] = replace(plan, goal_replies=(reply,))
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


def _finish(plan: _Plan, replies: list[Reply], parse_replies: Sequence[Reply]) -> Answer:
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
    answer = billed(items, [*parse_replies, *plan.goal_replies, *replies], readings.count(()))
    return replace(answer, source=plan.source, trace=trace_of(solution, graph, query, plan.summary))
