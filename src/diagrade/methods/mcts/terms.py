"""The syntax of composed goals, such as `count(children(parent("Sales")))`.

A term names nodes by label and not by id, so it can be evaluated on any reading of a picture.
"""

import ast
import json
from collections.abc import Iterator
from typing import NamedTuple


class Term(NamedTuple):
    name: str
    args: tuple["Argument", ...] = ()

    def __str__(self) -> str:
        args = (
            json.dumps(a, ensure_ascii=False) if isinstance(a, str) else str(a) for a in self.args
        )
        return f"{self.name}({', '.join(args)})" if self.args else self.name


Argument = Term | str | int


def read_term(text: str) -> Argument:
    """Python's parser reads it, and nothing is run. Raises ValueError for any other syntax."""
    try:
        return _argument(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise ValueError(f"No goal: {text}") from error


def _argument(node: ast.expr) -> Argument:
    match node:
        case ast.Constant(value=str() | int() as value) if not isinstance(value, bool):
            return value
        case ast.Name(id=name):
            return Term(name)
        case ast.Call(func=ast.Name(id=name), args=args, keywords=[]):
            return Term(name, tuple(map(_argument, args)))
    raise SyntaxError


def parts(term: Argument) -> Iterator[Argument]:
    """The term and everything in it, outermost first."""
    yield term
    for arg in term.args if isinstance(term, Term) else ():
        yield from parts(arg)


def names_in(term: Argument) -> list[str]:
    return [part.name for part in parts(term) if isinstance(part, Term)]


def replaced(term: Argument, name: str, value: Argument) -> Argument:
    if not isinstance(term, Term):
        return term
    if term == Term(name):
        return value
    return Term(term.name, tuple(replaced(arg, name, value) for arg in term.args))
