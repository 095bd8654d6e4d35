"""An Earley parser for a grammar whose rules build terms. A parse must cover every word.

In a rule, `a|b` is a choice, `[a]` is optional, `{a}` repeats, and "_" joins a phrase. A word also
stands for its inflections unless it begins with "=", and a name in capitals for a concept of the
lexicon. After "=>" comes the meaning, in which a rule's name stands for what that rule found, and
`Name2` for its second use. `Name(x)` fills the gap `_` in that meaning, or is just x if the rule
was left out. Without "=>", a rule means what its one meaningful part does.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from diagrade.methods.mcts.terms import Argument, Term, read_term, replaced
from diagrade.methods.mcts.understanding.words import stem, tokens

_MOST_ITEMS = 20_000  # at one word
SKIPPED = 10
"""The cost of skipping a word that might matter. Other costs are a few points each."""
_SKIPS = {"Filler": 0, "Slight": SKIPPED}
"""The rules whose words may be skipped, and what that costs."""
_MOST_COST = 4 * SKIPPED - 1


class Choice(NamedTuple):
    options: tuple[tuple["Part", ...], ...]
    repeats: bool = False


Part = str | Choice
Rest = tuple[tuple[Part, ...], Argument | None]
"""What is left of a rule, and its meaning."""
Found = tuple[tuple[str, Argument], ...]


class Arc(NamedTuple):
    """One reading of the words up to `end`: a word itself, a label or a condition."""

    symbol: str
    end: int
    meaning: Argument | None = None
    cost: int = 0


class State:
    """A place in a set of rules. The states that follow are made when first needed."""

    def __init__(self, rests: frozenset[Rest]) -> None:
        self.meanings: set[Argument | None] = set()
        self.onward: defaultdict[str, set[Rest]] = defaultdict(set)
        todo, seen = list(rests), set(rests)
        while todo:
            left, meaning = todo.pop()
            if not left:
                self.meanings.add(meaning)
            elif isinstance(head := left[0], str):
                self.onward[head].add((left[1:], meaning))
            else:
                tails = (o + (left if head.repeats and o else left[1:]) for o in head.options)
                new = {(tail, meaning) for tail in tails} - seen
                seen |= new
                todo += new
        self.rules = [symbol for symbol in self.onward if symbol[0].isupper()]
        self._after: dict[str, State] = {}

    def after(self, symbol: str) -> "State":
        if symbol not in self._after:
            self._after[symbol] = _state(frozenset(self.onward[symbol]))
        return self._after[symbol]


_state = cache(State)
Item = tuple[str, int, State, Found, int]
"""A rule, where it began, how far it has got, what it has found, and the cost of that."""


class Grammar:
    def __init__(self, text: str, concepts: Mapping[str, str]) -> None:
        rules: defaultdict[str, set[Rest]] = defaultdict(set)
        lines = re.sub(r"\n +", " ", re.sub(r"(?m)^#.*\n", "", text)).splitlines()
        for line in filter(None, lines):
            name, _, body = line.partition(": ")
            pattern, _, meaning = body.partition("=>")
            rules[name].add(((_pattern(pattern),), read_term(meaning) if meaning else None))
        for name in set(re.findall(r"\b[A-Z]{2,}\b", " ".join(lines))):
            rules[name].add(((_pattern("|".join(concepts[name].split())),), None))
        self.starts = {name: State(frozenset(rests)) for name, rests in rules.items()}
        self.words = frozenset(
            w for rests in rules.values() for left, _ in rests for w in _words(left)
        )
        self._openers = {name: self._opening(name) for name in self.starts}

    def _opening(self, name: str) -> frozenset[str]:
        """The symbols that a rule can begin with, so that no other is tried."""
        found, todo = {name}, [name]
        while todo:
            new = self.starts[todo.pop()].onward.keys() - found
            found |= new
            todo += new & self.starts.keys()
        return frozenset(found)

    def parse(self, arcs: Sequence[Sequence[Arc]], goal: str) -> dict[Argument, int]:
        """Each meaning of the whole, with its least cost. `arcs` has those from each word."""
        chart: list[dict[tuple[str, int, State, Found], int]] = [{} for _ in range(len(arcs) + 1)]
        waiting: list[defaultdict[str, list[Item]]] = [defaultdict(list) for _ in chart]
        meanings: dict[Argument, int] = {}
        chart[0][goal, 0, self.starts[goal], ()] = 0
        for at, here in enumerate([*arcs, ()]):
            symbols = {arc.symbol for arc in here}
            skips = {
                (end, price)
                for rule, price in _SKIPS.items()
                for end in _ends(self.starts[rule], arcs, at)
            }
            agenda: list[Item] = [(*key, cost) for key, cost in chart[at].items()]
            done: dict[tuple[str, int, Argument | None], int] = {}

            def add(item: Item, end: int, at: int = at, agenda: list[Item] = agenda) -> None:
                if item[-1] < chart[end].get(item[:-1], _MOST_COST + 1):
                    chart[end][item[:-1]] = item[-1]
                    agenda += [item] * (end == at)

            while agenda:
                name, origin, state, found, cost = item = agenda.pop()
                if len(chart[at]) > _MOST_ITEMS:
                    return {}
                for arc in here:
                    if arc.symbol in state.onward:
                        add(_advanced(item, arc.symbol, arc.meaning, arc.cost), arc.end)
                for end, price in skips if (origin < at and state.onward) or name == goal else ():
                    add((name, origin, state, found, cost + price), end)
                for rule in state.rules:
                    if rule in self.starts and not symbols.isdisjoint(self._openers[rule]):
                        waiting[at][rule].append(item)
                        add((rule, at, self.starts[rule], (), 0), at)
                for template in state.meanings if origin < at else ():
                    meaning = _filled(template, found)
                    if (name, origin, at) == (goal, 0, len(arcs)) and meaning is not None:
                        meanings[meaning] = min(cost, meanings.get(meaning, cost))
                    if cost < done.get((name, origin, meaning), _MOST_COST + 1):
                        done[name, origin, meaning] = cost
                        for parent in waiting[origin][name]:
                            add(_advanced(parent, name, meaning, cost), at)
        return meanings


def _ends(state: State, arcs: Sequence[Sequence[Arc]], at: int) -> Iterator[int]:
    """Where each match of a rule ends, if the rule uses no other."""
    for arc in arcs[at] if at < len(arcs) else ():
        if arc.symbol in state.onward:
            yield from [arc.end] * bool(state.after(arc.symbol).meanings)
            yield from _ends(state.after(arc.symbol), arcs, arc.end)


def _advanced(item: Item, symbol: str, meaning: Argument | None, more: int) -> Item:
    name, origin, state, found, cost = item
    found = found if meaning is None else (*found, (symbol, meaning))
    return name, origin, state.after(symbol), found, cost + more


def _filled(template: Argument | None, found: Found) -> Argument | None:
    if template is None:
        return found[0][1] if found else None
    if not isinstance(template, Term):
        return template
    args = tuple(arg for each in template.args if (arg := _filled(each, found)) is not None)
    if not template.name[0].isupper():
        return Term(template.name, args)
    rule = template.name.rstrip("23")
    uses = [meaning for symbol, meaning in found if symbol == rule]
    place = int(template.name[len(rule) :] or 1)
    if len(uses) < place:
        return args[0] if args else None
    meaning = uses[place - 1]
    return replaced(meaning, "_", args[0]) if args else meaning


def _pattern(text: str) -> Choice:
    return _choice(iter(re.findall(r"[()\[\]{}|]|[^\s()\[\]{}|]+", text)), "")


def _choice(pieces: Iterator[str], opener: str) -> Choice:
    options: list[tuple[Part, ...]] = [()]
    for piece in pieces:
        if piece in ")]}":
            break
        if piece == "|":
            options.append(())
        elif piece in "([{":
            options[-1] += (_choice(pieces, piece),)
        elif piece[0].isupper() or piece[0] == "=":
            options[-1] += (piece,)
        else:
            options[-1] += tuple(map(stem, tokens(piece)))
    return Choice((*options, *[()] * (opener in ("[", "{"))), opener == "{")


def _words(parts: tuple[Part, ...]) -> Iterator[str]:
    for part in parts:
        if isinstance(part, str):
            yield part
        else:
            yield from (word for option in part.options for word in _words(option))
