"""Checking a composed goal's type, and evaluating it exactly on a graph."""

from collections.abc import Iterator
from typing import Any

from diagrade.methods.mcts.flow import AbsentError, Flow, Route, UnsettledError, UnsuitedError
from diagrade.methods.mcts.graph import Graph, Nodes
from diagrade.methods.mcts.labels import closest, remnant_of
from diagrade.methods.mcts.operations import OPERATIONS
from diagrade.methods.mcts.terms import Argument, Term

Value = Nodes | Route | list[str] | int | bool
"""Nodes, nodes in order, the texts of branches, a number or a truth value."""
IT = Term("it")
_ACCEPTS = {"S": "SR", "X": "SR", "N": "N", "M": "N", "B": "B", "G": "SRNBL"}


def type_of(term: Argument, has_it: bool = False) -> str:
    """The letter of a goal's type, or "" if it is ill formed. A text is a label."""
    if not isinstance(term, Term):
        return "N" if isinstance(term, int) else "S"
    if term.name not in OPERATIONS:
        return "S" if term == IT and has_it else ""
    *wanted, result = list(OPERATIONS[term.name].types)
    if len(wanted) != len(term.args):
        return ""
    given = ""
    for letter, arg in zip(wanted, term.args, strict=True):
        given = type_of(arg, has_it or letter == "M")
        if not (isinstance(arg, str) if letter == "T" else given and given in _ACCEPTS[letter]):
            return ""
    return given if result == "G" else result


def labels_in(term: Argument) -> Iterator[str]:
    """The nodes' labels in a well-formed goal, without the branches' texts."""
    if isinstance(term, str):
        yield term
    elif isinstance(term, Term) and term.args:
        for letter, arg in zip(OPERATIONS[term.name].types, term.args, strict=False):
            yield from labels_in(arg) if letter != "T" else ()


def nodes_called(label: str, graph: Graph) -> Nodes:
    found = graph.named([label]) or graph.named(closest(label, graph.labels.values()))
    return found or graph.named(remnant_of(label, graph.misread.values()))


def evaluate(term: Argument, flow: Flow, it: Nodes = frozenset()) -> Value:
    """The value of a well-formed goal. Raises UnsettledError where the graph gives none."""
    if isinstance(term, int):
        return term
    if isinstance(term, str):
        if not (nodes := nodes_called(term, flow.graph)):
            raise AbsentError(text=term)
        return nodes
    if term == IT:
        return it
    operation = OPERATIONS[term.name]

    def value(letter: str, arg: Argument) -> Any:
        if letter == "T":
            return arg
        if letter == "M":
            return lambda node: evaluate(arg, flow, Nodes({node}))
        # A premise is about the diagram as it is drawn, whatever the other premises.
        found = evaluate(arg, flow.unconditional if "G" in operation.types else flow, it)
        if letter == "X" and not found:
            raise AbsentError(flow.graph.labels)
        if letter == "X" and isinstance(arg, str) and term.name != "when":
            if term.name != "without" and nodes_called(arg, flow.graph) <= flow.rules.avoid:
                raise UnsuitedError
            _refuse_if_repeated(arg, flow.graph)
        return Nodes(found) if isinstance(found, tuple) else found

    args = [
        value(*pair) for pair in zip(operation.types, term.args, strict=False) if pair[0] != "G"
    ]
    result: Any = operation.apply(flow, *args)
    return evaluate(term.args[-1], result, it) if isinstance(result, Flow) else result


def _refuse_if_repeated(label: str, graph: Graph) -> None:
    """A label that several nodes have doesn't say which is meant, unless they all end the flow."""
    if len(nodes := nodes_called(label, graph)) > 1 and not nodes <= graph.ends:
        raise UnsettledError
