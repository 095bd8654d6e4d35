"""Reading an answer off the graph, and putting it in the form that the question wants.

A finding is nodes, texts, a number or a truth value. It comes from a look-up, from a search, or
from the paths that lead up a tree.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from diagrade.diagram.graph import Edge
from diagrade.methods.mcts import goals
from diagrade.methods.mcts.evaluator import evaluate
from diagrade.methods.mcts.flow import AbsentError, Flow, UnsettledError
from diagrade.methods.mcts.goals import Climb, Intent, Walk
from diagrade.methods.mcts.graph import Graph, Kind, Nodes, Tree, kinds_of, name_of, of_kind
from diagrade.methods.mcts.labels import closest, may_be_misread, polarity, remnant_of
from diagrade.methods.mcts.terms import Term
from diagrade.methods.mcts.understanding.mentions import mask, nodes_in
from diagrade.methods.mcts.understanding.words import count_in, gloss, is_chinese, kind_in
from diagrade.parsing.vision.covers import HIDDEN
from diagrade.questions.no_answer import no_answer
from diagrade.questions.types import Form, Items, Query


@dataclass(frozen=True)
class NodeList:
    nodes: tuple[str, ...]
    ordered: bool = False


@dataclass(frozen=True)
class Texts:
    texts: Items
    kinds: tuple[Kind, ...] = ()
    """For the name of a node's kind: all that it is, by which to know the right choice."""


@dataclass(frozen=True)
class Absent:
    """The picture lacks something that the question takes for granted."""


Finding = NodeList | Texts | Absent | int | bool

NodePath = tuple[str, ...]


def narrowed(found: Finding, intent: Intent, graph: Graph) -> Finding:
    """Narrow the nodes that a goal found, and count or test them, as the question says."""
    if isinstance(found, bool | Texts | Absent):
        return found
    if isinstance(found, int):
        return found + intent.plus
    wanted = of_kind(intent.kind, graph) - intent.without
    nodes = tuple(node for node in found.nodes if node in wanted)
    nodes += graph.ordered(intent.also - set(nodes))
    if intent.say == "whether":
        return intent.sought.isdisjoint(nodes) == intent.negated
    return len(nodes) + intent.plus if intent.say == "count" else NodeList(nodes, found.ordered)


def items_for(found: Finding, query: Query, graph: Graph, negated: bool = False) -> Items:
    """The answer, or nothing if the finding doesn't have the form that the query wants."""
    if isinstance(found, Absent):
        return no_answer(query.question) if query.form is not Form.YES_NO else ()
    if query.choices:
        fits = _fitting(found, query.choices, graph)
        picked = [choice for choice in query.choices if (choice in fits) != negated]
        return tuple(picked) if len(picked) == 1 else ()
    form = query.form
    if isinstance(found, bool):
        return ("yes" if found else "no",) if form in (Form.YES_NO, Form.OPEN) else ()
    if isinstance(found, int):
        return (str(found),) if form in (Form.NUMBER, Form.TEXT, Form.OPEN) else ()
    if form in (Form.YES_NO, Form.NUMBER):
        return ()
    if isinstance(found, Texts):
        items = found.texts
    elif not found.nodes:
        nothing = "无" if is_chinese(mask(query.question, graph).text) else "none"
        return (nothing,) if graph.is_whole and form is not Form.PATH else ()
    elif found.ordered and form is not Form.LIST:
        items = _labels(found.nodes, query, graph)
    else:
        items = tuple(dict.fromkeys(_labels(found.nodes, query, graph)))
    is_path = isinstance(found, NodeList) and found.ordered
    if len(items) > 1 and (form is Form.TEXT or (form is Form.PATH and not is_path)):
        return ()
    # A label that couldn't be read is the model's to read.
    return items if all(items) and HIDDEN not in items else ()


def _fitting(found: NodeList | Texts | int, choices: Items, graph: Graph) -> list[str]:
    if isinstance(found, bool):
        return [choice for choice in choices if polarity(choice) is found]
    if isinstance(found, int):
        return [choice for choice in choices if count_in(choice) == found]
    if isinstance(found, Texts) and found.kinds:
        return [choice for choice in choices if kind_in(gloss(choice)) in found.kinds]
    if isinstance(found, Texts):
        same = [choice for text in found.texts for choice in closest(text, choices)]
        same = [choice for choice in choices if choice in found.texts] or same
        return same or [choice for choice in choices if remnant_of(choice, found.texts)]
    if not found.nodes:
        return [choice for choice in choices if gloss(choice).startswith("NONE")]
    named = {choice: nodes_in(choice, graph) for choice in choices}
    if found.ordered:
        exact = [choice for choice in choices if _is_route(named[choice], found.nodes)]
    else:
        labels = {graph.labels[node] for node in found.nodes}
        exact = [c for c in choices if Nodes().union(*named[c]) == graph.named(labels)]
    if any(len(nodes) > 1 for nodes in named.values()):
        return exact
    return [c for c in choices if named[c] and not named[c][0].isdisjoint(found.nodes)]


def _labels(nodes: tuple[str, ...], query: Query, graph: Graph) -> Items:
    """Where OCR may have erred, a label is spelt as the question quotes it."""
    quoted = {
        node: mention.text
        for mention in mask(query.question, graph).named
        for node in mention.nodes
        if mention.quoted and mention.in_full and node in graph.misread
    }
    return tuple(quoted.get(node, graph.labels[node]) for node in nodes)


def _is_route(named: tuple[Nodes, ...], route: tuple[str, ...]) -> bool:
    return len(named) == len(route) and all(map(Nodes.__contains__, named, route))


def look_up(goal: goals.Lookup, graph: Graph) -> Finding | None:
    """For goals that need no search. None if the graph lacks what the question presupposes."""
    match goal:
        case goals.Composed(term):
            return _evaluated(term, graph)
        case goals.AllNodes():
            return NodeList(tuple(graph.labels))
        case goals.EdgeCount():
            return len(graph.edges) if graph.diagram.has_all("edges") else None
        case goals.KindOf(node, as_shape, chinese):
            kinds = kinds_of(min(node), graph)
            return Texts((name_of(kinds[0], graph, as_shape, chinese),), kinds) if kinds else None
        case goals.Neighbours(nodes, backward):
            edges = graph.incoming if backward else graph.outgoing
            return NodeList(graph.ordered({edge.target for node in nodes for edge in edges[node]}))
        case goals.EdgeBetween(first, second):
            found = _joining(graph, first, second) + _joining(graph, second, first)
            return NodeList((found[0].source, found[0].target), True) if len(found) == 1 else None
        case goals.EdgeLabel(source, target):
            found = _joining(graph, source, target) or _joining(graph, target, source)
            if not found and _is_truly_absent(AbsentError(source | target), graph):
                return Absent()
            return Texts(tuple(dict.fromkeys(edge.label for edge in found))) if found else None
        case goals.ValidRoutes(choices):
            valid = (
                text
                for text, route in choices
                if all(_joining(graph, *hop) for hop in pairwise(route))
            )
            return Texts(tuple(valid))


def _evaluated(term: Term, graph: Graph) -> Finding | None:
    try:
        value = evaluate(term, Flow(graph))
    except AbsentError as absent:
        return Absent() if _is_truly_absent(absent, graph) else None
    except UnsettledError:
        return None
    if isinstance(value, frozenset):
        return NodeList(graph.ordered(value))
    if isinstance(value, tuple):
        return NodeList(value, ordered=len(value) > 1)
    return Texts(tuple(dict.fromkeys(value))) if isinstance(value, list) else value


def _is_truly_absent(absent: AbsentError, graph: Graph) -> bool:
    """Whether the picture lacks it, and not just the parse."""
    doubted = {end for edge in graph.candidates for end in (edge.source, edge.target)}
    if absent.near and not (graph.is_whole and absent.near.isdisjoint(doubted)):
        return False
    if not absent.text:
        return True
    # OCR may have hidden or garbled the text, joined it to another, or taken it for a branch's.
    own = [edge.label for node in absent.near for edge in graph.outgoing[node]]
    texts = own if absent.near else [*graph.labels.values(), *graph.branches]
    return graph.is_whole and not any(
        text == HIDDEN or may_be_misread(absent.text, text) for text in texts
    )


def _joining(graph: Graph, sources: Nodes, targets: Nodes) -> list[Edge]:
    return [edge for edge in graph.edges if edge.source in sources and edge.target in targets]


def walks_up(climb: Climb, origin: Nodes, tree: Tree) -> tuple[Walk, ...]:
    """The walks to try in turn. Two nodes can meet in a piece that has lost the root."""
    if climb.read == "siblings":
        return (Walk(origin, "path", steps=1),)
    to_root = Walk(origin, "path", tree.root, shortest=True)
    may_meet = len(climb.origins) == 2 and climb.read != "same_bone"
    return (to_root, Walk(origin, "path", tree.upward.ends)) if may_meet else (to_root,)


def answer_from_paths(climb: Climb, paths: Sequence[NodePath], upward: Graph) -> Finding | None:
    """None if the paths lack what the question presupposes."""
    first, last = paths[0], paths[-1]
    if climb.read == "siblings":
        children = {edge.target for edge in upward.incoming[first[-1]]}
        return NodeList(upward.ordered(children - {first[0]}))
    if climb.read in ("bone", "same_bone"):
        if min(map(len, paths)) < 2:
            return None
        return NodeList(first[-2:-1]) if climb.read == "bone" else first[-2] == last[-2]
    path = first if len(paths) == 1 else _joined(first, last)
    if climb.read == "meeting":
        return NodeList(tuple(node for node in first if node in last)[:1]) if path else None
    if not path:
        return None
    return NodeList(path, ordered=True) if climb.read == "path" else len(path) - 1


def _joined(first: NodePath, second: NodePath) -> NodePath:
    """Up the first way as far as they meet, and down the second."""
    for height, node in enumerate(first):
        if node in second:
            return first[:height] + second[: second.index(node) + 1][::-1]
    return ()
