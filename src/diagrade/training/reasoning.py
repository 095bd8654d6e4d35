"""The `reasoning` objective: the facts of the true graph that a question needs, then its answer.

RD-MCTS's exact solver finds them. They are taught only where they lead to the gold answer.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from diagrade.data.folder import Dataset
from diagrade.data.graph_rows import true_graph
from diagrade.diagram.graph import Diagram, Edge
from diagrade.diagram.transcript import NO_EDGES, edges_from, node_names
from diagrade.evaluation.judge import judge
from diagrade.images.picture import Picture
from diagrade.methods.cot import ANSWER_MARK, cot_prompt
from diagrade.methods.mcts import goals
from diagrade.methods.mcts.graph import Graph, Nodes, distances, of_kind, tree_of, turned
from diagrade.methods.mcts.settings import MctsSettings
from diagrade.methods.mcts.solver import Solution, Solver
from diagrade.methods.mcts.understanding.interpret import interpret
from diagrade.models.embeddings import OptionalEmbedder
from diagrade.questions.example import Example
from diagrade.questions.prompts import lines_reply, reply_for
from diagrade.questions.types import Form, Items, Query
from diagrade.training.objectives import AnswerObjective, Target

_EXACT = MctsSettings(solver="exact", prior_similarity=0)
_NO_PICTURE = Picture.of(np.zeros((1, 1, 3), np.uint8))  # The exact solver never looks at it.


class ReasoningObjective:
    """The prompt of `cot`, the steps through the true graph, and the gold answer."""

    def targets(self, row: Example, dataset: Dataset) -> list[Target]:
        if row.form is Form.GRAPH:
            return AnswerObjective().targets(row, dataset)
        steps, items = _solved(true_graph(row, dataset), row.query(_NO_PICTURE))
        return [reasoned(row, steps if items and judge(row, items).right else ())]


def reasoned(row: Example, steps: Items = ()) -> Target:
    reply = lines_reply((*steps, f"{ANSWER_MARK} {reply_for(row, row.answer)}"))
    return Target(cot_prompt(row), reply, brief=False)


@lru_cache(maxsize=1024)  # A row's tokens are counted with its step's, and then encoded.
def _solved(diagram: Diagram, query: Query) -> tuple[Items, Items]:
    """The steps, and the answer that they lead to."""
    if not diagram.nodes:
        return (), ()
    # Without embeddings, so that no target depends on whether a download worked.
    solver = Solver(query, Graph(diagram), _EXACT, OptionalEmbedder(None))
    intent = interpret(query, solver.graph, solver.dry_run, solver.embedder)
    if isinstance(intent, str) or not (solution := solver.solve(intent)).items:
        return (), ()
    return tuple(_Steps(solver, solution).lines()), solution.items


class _Steps:
    """A solution's facts, in the transcript's notation."""

    def __init__(self, solver: Solver, solution: Solution) -> None:
        assert solution.intent
        self.solver, self.solution, self.intent = solver, solution, solution.intent
        self.graph, self.names = solver.graph, node_names(solver.graph.diagram)

    def lines(self) -> list[str]:
        goal = self.intent.goal
        if isinstance(goal, goals.EdgeCount):
            edges = [edge for node in self.names for edge in self.graph.outgoing[node]]
            return _numbered([self._line([edge]) for edge in edges])
        if isinstance(goal, goals.Walk | goals.Climb) and goal.read == "edges":
            return _numbered([self._line([edge]) for edge in self._route()])
        if self.intent.say != "count":
            return self._facts()
        counting = replace(self.intent, plus=0)
        nodes = self.graph.named(self._asked(replace(counting, say="items"), Form.LIST))
        facts = [] if isinstance(goal, goals.AllNodes) else self._facts()
        # The solver gives labels, and where those repeat they name too many nodes.
        if self._asked(counting, Form.NUMBER) != (str(len(nodes)),):
            return facts
        return [*facts, *_numbered([self.names[n] for n in self._in_order(nodes)])] or [NO_EDGES]

    def _asked(self, intent: goals.Intent, form: Form) -> Items:
        return replace(self.solver, query=Query(_NO_PICTURE, "", form)).solve(intent).items

    def _facts(self) -> list[str]:
        graph, goal = self.graph, self.intent.goal
        match goal:
            case goals.AllNodes():
                return self._of_kind()
            case goals.KindOf(node) if graph.diagram.category == "flowchart":
                return [f"{self.names[min(node)]}: {graph.diagram.node(min(node)).shape}"]
            case goals.KindOf(node):
                above = distances(node, tree_of(graph).upward.edges)
                ends = [(edge, {edge.source, edge.target}) for edge in graph.edges]
                return self._grouped([e for e, at in ends if at & node or at <= above.keys()])
            case goals.Neighbours(nodes, backward):
                return self._into(nodes) if backward else self._out_of(nodes)
            case goals.EdgeBetween(first, second) | goals.EdgeLabel(first, second):
                joining = [e for e in graph.edges if {e.source, e.target} <= first | second]
                return self._grouped(joining)
            case goals.ValidRoutes(choices):
                return self._out_of(Nodes().union(*(n for _, run in choices for n in run[:-1])))
            case goals.Walk(read="prerequisites"):
                # One route doesn't show which of its nodes another goes round.
                before = distances(goal.target, map(turned, graph.edges))
                return self._grouped([edge for edge in graph.edges if edge.target in before])
            case goals.Sweep(read="cut_off" | "unreached"):
                # That nothing else leads to them is why they aren't reached.
                if lost := graph.named(self._asked(goals.Intent(goal), Form.LIST)):
                    return self._out_of(lost) if goal.backward else self._into(lost)
            case goals.Sweep(origin, through=through) if through:
                # Where the run breaks, the arrows that are there show it.
                facts = self._into if goal.backward else self._out_of
                return [line for nodes in (origin, *through[:-1]) for line in facts(nodes)]
            case goals.Climb(read="siblings"):
                link, up = self._route()[0], tree_of(graph).points_up
                return self._into({link.target}) if up else self._out_of({link.source})
        if isinstance(goal, goals.Sweep):
            levels = (step.action.edges for step in self.solution.trajectory)
            drawn = ([turned(e) if goal.backward else e for e in edges] for edges in levels)
            facts = self._into if goal.backward else self._out_of
            return [line for edges in drawn for line in self._grouped(edges)] or facts(goal.origin)
        return [self._line([edge]) for edge in self._route()]

    def _of_kind(self) -> list[str]:
        """For the starts, ends, root or leaves, their edges. For any others, their labels."""
        nodes = of_kind(self.intent.kind, self.graph)
        if self.intent.kind in ("start", "end", "root", "leaf"):
            return self._grouped([e for e in self.graph.edges if {e.source, e.target} & nodes])
        return ["; ".join(self.names[node] for node in self._in_order(nodes)) or NO_EDGES]

    def _route(self) -> list[Edge]:
        """The edges of a walk or a climb, pointing as they are drawn."""
        goal = self.intent.goal
        legs = [
            [edge for step in outcome.chosen.trajectory for edge in step.action.edges]
            for outcome in self.solution.outcomes
        ]
        if isinstance(goal, goals.Climb) and len(legs) == 2:  # Up to where they meet, and down.
            up, down = legs
            if goal.read != "same_bone":
                legs = [[e for e in up if e not in down], [e for e in down[::-1] if e not in up]]
        against = isinstance(goal, goals.Climb) and not tree_of(self.graph).points_up
        return [turned(edge) if against else edge for leg in legs for edge in leg]

    def _out_of(self, nodes: Collection[str]) -> list[str]:
        diagram = self.graph.diagram
        ends = {node: edges_from(diagram, node, self.names) for node in self._in_order(nodes)}
        return [f"{self.names[node]} -> {targets}" for node, targets in ends.items()]

    def _into(self, nodes: Collection[str]) -> list[str]:
        lines = self._grouped([edge for edge in self.graph.edges if edge.target in nodes])
        unentered = [node for node in self._in_order(nodes) if not self.graph.incoming[node]]
        return [*lines, *(f"{NO_EDGES} -> {self.names[node]}" for node in unentered)]

    def _grouped(self, edges: Sequence[Edge]) -> list[str]:
        sources = self._in_order({edge.source for edge in edges})
        return [self._line([edge for edge in edges if edge.source == node]) for node in sources]

    def _line(self, edges: Sequence[Edge]) -> str:
        """Some of one node's outgoing edges."""
        source, some = edges[0].source, replace(self.graph.diagram, edges=tuple(edges))
        return f"{self.names[source]} -> {edges_from(some, source, self.names)}"

    def _in_order(self, nodes: Collection[str]) -> list[str]:
        return [node for node in self.names if node in nodes]


def _numbered(lines: Sequence[str]) -> list[str]:
    return [f"{number}. {line}" for number, line in enumerate(lines, start=1)]
