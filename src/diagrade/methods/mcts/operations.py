"""The operations that composed goals are made of, with their types."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from diagrade.methods.mcts import ways
from diagrade.methods.mcts.flow import (
    Flow,
    UnsuitedError,
    only,
    reach,
    step,
)
from diagrade.methods.mcts.goals import labelled
from diagrade.methods.mcts.graph import Kind, Nodes, of_kind
from diagrade.methods.mcts.labels import words

Measure = Callable[[str], int]


@dataclass(frozen=True)
class Operation:
    """`types` is the arguments' and then the result's, a letter for each.

    S is a set of nodes, and X one that is taken for granted, so that it may not be empty. R is a
    route, N a number, B a truth value, T a branch's text and L a list of such. M is a number to
    work out for each node, which is `it` there. G is any goal, to evaluate under a premise.
    """

    types: str
    means: str
    apply: Callable[..., Any]


def _kind(kind: Kind, flow: Flow) -> Nodes:
    return of_kind(kind, flow.graph) - flow.rules.avoid


def _of_a_tree(kind: Kind, flow: Flow) -> Nodes:
    return of_kind(kind, flow.graph) & Nodes(flow.upward)


def _steps(flow: Flow) -> Nodes:
    graph = flow.graph
    marks = (graph.starts | graph.ends) & graph.of_kind("terminal")
    return _kind("any", flow) - (marks if graph.diagram.category == "flowchart" else Nodes())


def _branches(flow: Flow, nodes: Nodes) -> int:
    if flow.graph.diagram.category != "flowchart":
        return len(step(flow.downward, nodes))
    return sum(edge.source in nodes for edge in flow.edges)


def _order(flow: Flow, first: Nodes, second: Nodes, before: str, after: str) -> list[str]:
    return [before if first >= set(ways.in_order(flow, first | second, 1)) else after]


def _one(_: Flow, nodes: Nodes) -> Nodes:
    return Nodes({only(nodes)})


def _siblings(flow: Flow, nodes: Nodes) -> Nodes:
    return step(flow.downward, step(flow.upward, nodes)) - nodes


def _level(flow: Flow, depth: int) -> Nodes:
    return Nodes(node for node in flow.upward if flow.depth(node) == depth)


def _bone(flow: Flow, nodes: Nodes) -> Nodes:
    return (nodes | reach(flow.upward, nodes)) & _level(flow, 1)


def _best(sign: int, _: Flow, nodes: Nodes, measure: Measure) -> Nodes:
    scores = {node: sign * measure(node) for node in nodes}
    best = max(scores.values(), default=0)
    return Nodes(node for node, score in scores.items() if score == best)


def _having(
    test: Callable[[int, int], bool], _: Flow, nodes: Nodes, measure: Measure, n: int
) -> Nodes:
    return Nodes(node for node in nodes if test(measure(node), n))


def _always(flow: Flow, branch: str) -> Flow:
    if not labelled(branch, flow.graph.edges):
        raise UnsuitedError
    return replace(flow, rules=replace(flow.rules, otherwise=branch))


def _without(flow: Flow, nodes: Nodes) -> Flow:
    return replace(flow, rules=replace(flow.rules, avoid=flow.rules.avoid | nodes))


def _via(flow: Flow, nodes: Nodes) -> Flow:
    if flow.graph.diagram.category != "flowchart":
        raise UnsuitedError
    return replace(flow, via=(*flow.via, nodes))


def _mentioning(flow: Flow, word: str) -> Nodes:
    labels = flow.graph.labels
    return Nodes(n for n, label in labels.items() if word.lower() in words(label))


_OPERATIONS: dict[str, tuple[str, str, Callable[..., Any]]] = {
    "all": ("S", "every node", partial(_kind, "any")),
    "start": ("S", "where the flow begins", lambda f: f.origin),
    "ends": ("S", "where it stops", partial(_kind, "end")),
    "steps": ("S", "all but the start and end symbols", _steps),
    "decisions": ("S", "the decisions", partial(_kind, "decision")),
    "root": ("S", "a tree's root", partial(_of_a_tree, "root")),
    "leaves": ("S", "its leaves", partial(_of_a_tree, "leaf")),
    "level": ("NS", "the nodes at a depth, where the root's is 0", _level),
    "here": ("S", "the last decision that is given", lambda f: f.here),
    "the_decision": (
        "S",
        "that one, or else the only one",
        lambda f: f.here if f.rules.conditions else _one(f, _kind("decision", f)),
    ),
    "reached": ("S", "what the flow can get to", lambda f: f.reached),
    "met": (
        "SXXR",
        "those of S that every route from X to X meets, and no others",
        lambda f, s, a, b: ways.the_route(
            tuple(n for n in r if n in s) for r in ways.routes(f, a, b)
        ),
    ),
    "outcome": ("S", "which of several ends is reached", ways.outcome),
    "skipped": ("S", "what the premises keep the flow from", ways.skipped),
    "avoidable": ("S", "what some way to an end goes round", ways.avoidable),
    "mentioning": ("TS", "the nodes whose label holds a word", _mentioning),
    "next": ("XS", "one arrow on", lambda f, s: step(f.forward, s)),
    "previous": ("XS", "one arrow back", lambda f, s: step(f.backward, s)),
    "neighbours": (
        "XS",
        "one arrow on or back",
        lambda f, s: step(f.forward, s) | step(f.backward, s),
    ),
    "on": ("XNS", "N arrows on", lambda f, s, n: step(f.forward, s, n)),
    "back": ("XNS", "N arrows back", lambda f, s, n: step(f.backward, s, n)),
    "within": ("XNS", "at most N arrows on", lambda f, s, n: reach(f.forward, s, n)),
    "after": ("XS", "later in the flow", lambda f, s: Nodes().union(*(f.later[n] for n in s))),
    "before": ("XS", "earlier in the flow", Flow.earlier),
    "reachable": ("XS", "what they can get to", lambda f, s: reach(f.forward, s)),
    "reaching": ("XS", "what can get to them", lambda f, s: reach(f.backward, s)),
    "onward": (
        "XS",
        "the same, with themselves if they loop",
        lambda f, s: step(f.forward, s) | reach(f.forward, s),
    ),
    "nth_after": (
        "XSNS",
        "the Nth of S after X",
        lambda f, x, s, n: ways.in_turn(f.forward, x, s, n)[-1],
    ),
    "nth_before": (
        "XSNS",
        "the Nth of S before X",
        lambda f, x, s, n: ways.in_turn(f.backward, x, s, n)[-1],
    ),
    "first_after": (
        "XSNR",
        "the first N of S after X",
        lambda f, x, s, n: tuple(map(only, ways.in_turn(f.forward, x, s, n))),
    ),
    "last_before": (
        "XSNR",
        "the last N of S before X",
        lambda f, x, s, n: tuple(map(only, ways.in_turn(f.backward, x, s, n)))[::-1],
    ),
    "on_branch": ("XTS", "what only that branch leads to", ways.on_branch),
    "deciding": ("XS", "the decision that they depend on", ways.deciding),
    "joins": (
        "S",
        "where branches meet",
        lambda f: Nodes(n for n, arrows in f.first_pass.in_degree if arrows > 1),
    ),
    "past": (
        "XS",
        "the nodes, but for a decision that is given, where its branch leads",
        lambda f, s: step(f.forward, s) if s <= dict(f.rules.conditions).keys() else s,
    ),
    "branch": (
        "XTS",
        "where a branch leads",
        lambda f, s, t: Nodes(e.target for e in f.branch(s, t)),
    ),
    "required": ("XS", "on every way to them", Flow.required),
    "between": ("XXS", "on a way from one to the other", ways.between),
    "merge": ("XS", "where their ways, or a node's branches, meet", ways.merge),
    "looping": ("S", "the nodes on a loop", lambda f: Nodes().union(*f.loops)),
    "loop_of": ("XS", "the loop that they are on", ways.loop_of),
    "back_to": ("XS", "where the flow loops back to from them", ways.back_to),
    "sends_back": ("XS", "the decisions that loop back to them", ways.sends_back),
    "returning": (
        "XS",
        "the nodes whose arrow loops back to them",
        lambda f, x: Nodes(s for s, t in f.closing if t in x),
    ),
    "parent": ("XS", "one level up", lambda f, s: step(f.upward, s)),
    "children": ("XS", "one level down", lambda f, s: step(f.downward, s)),
    "up": ("XNS", "N levels up", lambda f, s, n: step(f.upward, s, n)),
    "down": ("XNS", "N levels down", lambda f, s, n: step(f.downward, s, n)),
    "ancestors": ("XS", "all above", lambda f, s: reach(f.upward, s)),
    "descendants": ("XS", "all below", lambda f, s: reach(f.downward, s)),
    "siblings": ("XS", "others with the same parent", _siblings),
    "same_level": ("XS", "others as deep", lambda f, s: _level(f, f.depth(only(s))) - s),
    "bone": ("XS", "their main branch", _bone),
    "common_ancestor": ("XS", "the lowest above them all", Flow.common_ancestor),
    "both": ("SSS", "in both", lambda _, a, b: a & b),
    "either": ("SSS", "in either", lambda _, a, b: a | b),
    "but": ("SSS", "in the first and not the second", lambda _, a, b: a - b),
    "one": ("XS", "the node, which must be just one", _one),
    "first": ("XNR", "the N that come first", ways.in_order),
    "last": ("XNR", "the N that come last", partial(ways.in_order, from_the_end=True)),
    "nth": ("XNR", "the Nth", lambda f, s, n: ways.in_order(f, s, n)[-1:]),
    "nth_last": ("XNR", "the Nth from the end", lambda f, s, n: ways.in_order(f, s, n, True)[:1]),
    "most": ("XMS", "those with the highest M", partial(_best, 1)),
    "least": ("XMS", "those with the lowest M", partial(_best, -1)),
    "exactly": ("SMNS", "those whose M is N", partial(_having, operator.eq)),
    "over": ("SMNS", "those whose M is over N", partial(_having, operator.gt)),
    "under": ("SMNS", "those whose M is under N", partial(_having, operator.lt)),
    "route": ("XXR", "the only route", lambda f, a, b: ways.the_route(ways.routes(f, a, b))),
    "shortest": (
        "XXR",
        "the shortest route",
        lambda f, a, b: ways.the_route(ways.shortest(f, a, b)),
    ),
    "longest": (
        "XXR",
        "the longest without a repeat",
        lambda f, a, b: ways.the_route(ways.longest(f, a, b)),
    ),
    "count": ("SN", "how many", lambda _, s: len(s)),
    "paths": ("XXN", "how many routes without a repeat", ways.count_routes),
    "distance": ("XXN", "the fewest arrows", ways.distance),
    "apart": (
        "XXN",
        "the same, from whichever comes first",
        lambda f, a, b: ways.distance(f, *((b, a) if b & f.earlier(a) else (a, b))),
    ),
    "levels_below": (
        "XN",
        "how many levels lie below",
        lambda f, s: max(map(f.depth, s | reach(f.downward, s))) - f.depth(only(s)),
    ),
    "max_distance": ("XXN", "the most arrows", lambda f, a, b: len(ways.longest(f, a, b)[0]) - 1),
    "depth": ("XN", "levels below the root", lambda f, s: f.depth(only(s))),
    "branches": ("XN", "how many arrows leave them, or children they have in a tree", _branches),
    "loops": ("N", "how many loops", lambda f: len(f.loops)),
    "arrows": (
        "SSN",
        "how many arrows lead from the first to the second",
        lambda f, a, b: sum(e.source in a and e.target in b for e in f.edges),
    ),
    "plus": ("NNN", "the sum", lambda _, a, b: a + b),
    "minus": ("NNN", "the difference", lambda _, a, b: a - b),
    "label": ("XXL", "the text on an arrow", ways.label),
    "answer_for": ("XXL", "the branch of a decision that gets to a node", ways.answer_for),
    "longer_branch": (
        "XL",
        "a decision's branch with the most steps of its own",
        partial(ways.by_length, 1),
    ),
    "shorter_branch": ("XL", "that with the fewest", partial(ways.by_length, -1)),
    "order": ("XXTTL", "the first word if the first node comes first, or else the second", _order),
    "some": ("SB", "whether there is any", lambda _, s: bool(s)),
    "among": ("XSB", "whether all of X are in S", lambda _, a, b: a <= b),
    "happens": ("XB", "whether the flow visits it", ways.happens),
    "more": ("NNB", "whether the first is greater", lambda _, a, b: a > b),
    "equal": ("NNB", "whether they are equal", lambda _, a, b: a == b),
    "no": ("BB", "the opposite", lambda _, a: not a),
    "also": ("BBB", "whether both hold", lambda _, a, b: a and b),
    "when": ("XTGG", "G if a decision takes a branch", Flow.when),
    "always": ("TGG", "G if every other decision takes a branch", _always),
    "without": ("XGG", "G with these nodes left out", _without),
    "via": ("XGG", "G on the ways through a node", _via),
    "starting": ("XGG", "G when setting out from a node", lambda f, s: replace(f, starts=s)),
}
OPERATIONS = {name: Operation(*parts) for name, parts in _OPERATIONS.items()}
