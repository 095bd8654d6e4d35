"""One question put to each reading of a picture, and the answer that has the most weight."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from diagrade.methods.mcts.choosing import EXACT, comparable, goal_of
from diagrade.methods.mcts.evidence import arrow_text
from diagrade.methods.mcts.goals import Intent
from diagrade.methods.mcts.graph import Graph, Nodes
from diagrade.methods.mcts.readings import Reading
from diagrade.methods.mcts.solver import Solver
from diagrade.questions.no_answer import no_answer
from diagrade.questions.types import Items

_FAILED_PREMISE = 0.1
"""People mostly ask what has an answer, so a reading that gives none keeps only this much."""
_NEGLIGIBLE = 0.02
_MOST_GOALS = 4
"""Understanding a question takes far longer than solving it, so few readings get their own goal."""


@dataclass(frozen=True)
class Vote:
    graph: Graph
    weight: float
    intent: Intent | str
    """The question's goal on this reading, or why it has none."""
    items: Items


def votes_on(solver: Solver, readings: Sequence[Reading]) -> list[Vote]:
    votes: list[Vote] = []
    goals: dict[tuple[Nodes, ...], Intent] = {}
    tries = 0
    for reading in readings:
        graph, query = reading.graph, solver.query
        known = (Nodes(graph.labels), graph.starts, graph.ends)  # A goal may hold any of these.
        tries += known not in goals
        if tries > _MOST_GOALS or reading.probability < _NEGLIGIBLE * sum(v.weight for v in votes):
            break
        intent = goals.get(known) or goal_of(replace(solver, graph=graph))
        items, weight = Items(), _FAILED_PREMISE * reading.probability
        if isinstance(intent, Intent):
            items = replace(solver, graph=graph, settings=EXACT).solve(intent).items
            if items and items != no_answer(query.question):
                goals[known], weight = intent, reading.probability
        votes.append(Vote(graph, weight, intent, comparable(items, query)))
    return votes


def totals(votes: Sequence[Vote]) -> dict[Items, float]:
    found = defaultdict[Items, float](float)
    for vote in votes:
        found[vote.items] += vote.weight
    return found


def winner(votes: Sequence[Vote]) -> tuple[Vote, float]:
    """The likeliest of the readings that give the likeliest answer, and that answer's share."""
    weights = totals(votes)
    best = max(votes, key=lambda vote: (weights[vote.items], vote.weight))
    return best, weights[best.items] / sum(weights.values())


def differences(reading: Graph, parsed: Graph) -> list[str]:
    """Where a reading departs from the parser's own graph, in sentences."""

    def arrows(graph: Graph) -> list[str]:
        kept = (e for e in graph.edges if {e.source, e.target} <= reading.labels.keys())
        return [arrow_text(edge, graph) for edge in kept]

    ours, theirs = arrows(reading), arrows(parsed)
    changes = {
        "Not taken for nodes": [t for n, t in parsed.labels.items() if n not in reading.labels],
        "Not taken for edges": [arrow for arrow in theirs if arrow not in ours],
        "Taken for edges": [arrow for arrow in ours if arrow not in theirs],
    }
    return [f"{what}: {'; '.join(texts)}" for what, texts in changes.items() if texts]
