"""A question taken apart: what it lays down, and the words and nodes that are left."""

import re
from dataclasses import dataclass

from diagrade.methods.mcts.graph import Graph, Kind, Nodes
from diagrade.methods.mcts.rules import Rules
from diagrade.methods.mcts.understanding.cues import COUNT, END, KINDS, START, THE, cue
from diagrade.methods.mcts.understanding.mentions import Masked, Mention
from diagrade.questions.types import Form, Query

_FROM = cue(
    rf"(from|after|follows?|following|succeeds?|leav\w+|out of|preceded by|between|"
    rf"(start|begin)\w* (at|in|with|on)|(are|am|currently|now) at|^at) {THE}(?P<mark>@)"
)
_TO = cue(
    rf"(to|into|until|before|reach\w*|(arriv|end|finish|stop)\w* (at|in|with)) {THE}(?P<mark>@)"
)


@dataclass(frozen=True)
class Reading:
    query: Query
    graph: Graph
    masked: Masked
    """What is left of the question, with "~" wherever a premise was."""
    rules: Rules
    via: tuple[Nodes, ...]
    without: Nodes
    steps: int | None
    within: bool
    """Whether `steps` is an upper bound."""

    @property
    def named(self) -> tuple[Mention, ...]:
        return self.masked.named

    @property
    def nodes(self) -> tuple[Nodes, ...]:
        """The distinct nodes that are still mentioned."""
        return tuple(dict.fromkeys(mention.nodes for mention in self.named))

    @property
    def origin(self) -> Nodes:
        return self._after(_FROM)

    @property
    def target(self) -> Nodes:
        return self._after(_TO)

    @property
    def departure(self) -> Nodes:
        """Where to set out if no node is left to say: the one decision given, or the start."""
        decisions = frozenset(dict(self.rules.conditions))
        return decisions if len(decisions) == 1 else self.graph.starts

    @property
    def counting(self) -> bool:
        return self.has(COUNT) or self.query.form is Form.NUMBER

    @property
    def kind(self) -> Kind:
        """The kind of node that the question speaks of, if it is just one."""
        shaped = [kind for kind, words in KINDS.items() if self.has(words)]
        start, end = self.has(START), self.has(END)
        if start != end and shaped in ([], ["terminal"], ["process"]):
            return "start" if start else "end"
        return shaped[0] if len(shaped) == 1 else "any"

    def _after(self, preposition: re.Pattern[str]) -> Nodes:
        match = preposition.search(self.masked.text)
        return self.masked.mentions[match["mark"]].nodes if match else frozenset()

    def has(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.masked.text))
