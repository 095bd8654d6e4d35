"""The graph and the search's trajectory, written out for the model's prompt and for the trace."""

from collections.abc import Sequence
from dataclasses import fields, replace
from statistics import fmean
from typing import Any

from diagrade.diagram.graph import Box, Edge
from diagrade.images.picture import Picture
from diagrade.methods.asking import request_for
from diagrade.methods.mcts.goals import Climb, Composed, Sweep
from diagrade.methods.mcts.graph import Graph, tree_of, turned
from diagrade.methods.mcts.labels import likeness
from diagrade.methods.mcts.search import Action
from diagrade.methods.mcts.solver import Solution
from diagrade.methods.mcts.understanding.mentions import mask
from diagrade.models.protocol import Request
from diagrade.questions.types import Form, Items, Query

_MOST_LINES = 120  # of a graph in a prompt, which a small model's context must still hold


def evidence_request(query: Query, graph: Graph, solution: Solution) -> Request:
    """The plain request, after the graph and whatever the search found."""
    request = request_for(query)
    parts = [_graph_text(graph)]
    if steps := _steps(solution, graph):
        parts.append("\n".join(["A search of the graph took these steps:", *steps]))
    return replace(request, text="\n\n".join([*parts, request.text]))


def verification_query(query: Query, graph: Graph, items: Items) -> Query:
    answer = (" -> " if query.form is Form.PATH else "; ").join(items)
    question = f"{query.question}\nProposed answer: {answer}\nDoes the picture support this answer?"
    return Query(query.image, question, Form.YES_NO, context=_graph_text(graph))


def trace_of(solution: Solution, graph: Graph, query: Query, summary: str) -> dict[str, Any]:
    # The steps of a search that settled nothing would explain an answer that they didn't give.
    how = (
        [*_inexact_matches(query.question, graph), *_steps(solution, graph)]
        if solution.items
        else []
    )
    if solution.items and solution.intent and isinstance(goal := solution.intent.goal, Composed):
        how.append(f"The question was read as {goal.term}.")
    trace: dict[str, Any] = {"explanation": "\n".join([summary, *how])}
    if solution.intent:
        trace["goal"] = _plain(solution.intent.goal, graph) | {"say": solution.intent.say}
    if solution.outcomes:
        actions = _actions(solution, graph)
        trace["trajectory"] = [
            {
                "action": action.kind,
                "edges": [
                    [graph.labels[edge.source], edge.label, graph.labels[edge.target]]
                    for edge in action.edges
                ],
            }
            for action in actions
        ]
        trace |= _places_of(actions, graph, query.image)
        trace["simulations"] = sum(outcome.simulations for outcome in solution.outcomes)
        trace["reward"] = round(fmean(outcome.chosen.reward for outcome in solution.outcomes), 4)
    return trace


def _inexact_matches(question: str, graph: Graph) -> list[str]:
    return [
        f"'{mention.text}' was taken to mean '{graph.labels[node]}'."
        for mention in mask(question, graph).mentions.values()
        for node in graph.ordered(mention.nodes)
        if likeness(mention.text, graph.labels[node]) < 1
    ]


def _graph_text(graph: Graph) -> str:
    linked = {end for edge in graph.edges for end in (edge.source, edge.target)}
    lines = [arrow_text(edge, graph) for edge in graph.edges]
    lines += [f"{arrow_text(edge, graph)} (doubtful)" for edge in graph.candidates]
    lines += [label for node, label in graph.labels.items() if node not in linked]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"... and {len(lines) - _MOST_LINES} more"]
    return "\n".join(["This graph was read from the picture, and may have mistakes:", *lines])


def _actions(solution: Solution, graph: Graph) -> list[Action]:
    """The trajectory's actions, with every edge pointing as it is drawn."""
    goal = solution.intent.goal if solution.intent else None
    actions = [step.action for step in solution.trajectory if step.action.edges]
    against = isinstance(goal, Climb) and not tree_of(graph).points_up
    if against or (isinstance(goal, Sweep) and goal.backward):
        return [replace(action, edges=tuple(map(turned, action.edges))) for action in actions]
    return actions


def _steps(solution: Solution, graph: Graph) -> list[str]:
    verbs = {
        "traverse": "Follow",
        "resolve": "Take the branch",
        "repair": "Adopt the doubtful edge",
    }
    return [
        f"{number}. {verbs[action.kind]} {'; '.join(arrow_text(e, graph) for e in action.edges)}"
        for number, action in enumerate(_actions(solution, graph), start=1)
    ]


def arrow_text(edge: Edge, graph: Graph) -> str:
    arrow = f"-[{edge.label}]->" if edge.label else "->"
    return f"{graph.labels[edge.source]} {arrow} {graph.labels[edge.target]}"


def _plain(goal: Any, graph: Graph) -> dict[str, Any]:
    """A goal as JSON values, with labels for ids and without the fields that are empty."""
    if isinstance(goal, Composed):
        return {"type": "Composed", "term": str(goal.term)}
    values = {field.name: getattr(goal, field.name) for field in fields(goal)}
    rules = values.pop("rules", None)
    plain: dict[str, Any] = {"type": type(goal).__name__}
    plain |= {name: _labelled(value, graph) for name, value in values.items() if value}
    if rules:
        plain |= {
            "conditions": [[graph.labels[node], branch] for node, branch in rules.conditions],
            "otherwise": rules.otherwise,
            "avoid": _labelled(rules.avoid, graph),
            "cut": [[graph.labels[node] for node in pair] for pair in sorted(rules.cut)],
        }
    return {name: value for name, value in plain.items() if value}


def _labelled(value: Any, graph: Graph) -> Any:
    if isinstance(value, frozenset):
        return [graph.labels[node] for node in graph.ordered(value)]
    return [_labelled(part, graph) for part in value] if isinstance(value, tuple) else value


def _places_of(actions: Sequence[Action], graph: Graph, picture: Picture) -> dict[str, Any]:
    """A trace's `boxes` and `hops`, or neither if the parser placed none of these nodes.

    A box is left, top, width and height as shares of the picture, or None. Each step's hops are
    its edges as pairs of indices into the boxes, since labels may repeat.
    """
    edges = [edge for action in actions for edge in action.edges]
    nodes = dict.fromkeys(end for edge in edges for end in (edge.source, edge.target))
    index = {node: at for at, node in enumerate(nodes)}
    boxes = [_shares(graph.diagram.node(node).box, picture) for node in nodes]
    if not any(boxes):
        return {}
    hops = [[[index[e.source], index[e.target]] for e in action.edges] for action in actions]
    return {"boxes": boxes, "hops": hops}


def _shares(box: Box | None, picture: Picture) -> list[float] | None:
    if box is None:
        return None
    height, width = picture.pixels.shape[:2]
    sides = (width, height, width, height)
    return [round(float(value) / side, 3) for value, side in zip(box, sides, strict=True)]
