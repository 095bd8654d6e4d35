"""Choosing a question's goal, and refusing one that leaves part of the question unread."""

from dataclasses import replace

from diagrade.methods.mcts.goals import Intent
from diagrade.methods.mcts.graph import Graph
from diagrade.methods.mcts.labels import polarity
from diagrade.methods.mcts.understanding import cues, relations, routes, whether
from diagrade.methods.mcts.understanding.doubts import NEGATION, OUT_OF_SCOPE, misses_something
from diagrade.methods.mcts.understanding.premises import take_apart
from diagrade.methods.mcts.understanding.reading import Reading
from diagrade.questions.types import Form, Query

_LONGEST_QUESTION = 1_500  # characters; anything longer says more than cues can take in
_ASKS_WHICH = cues.cue(r"what|which|where|how|list|name|give|identify|trace")
_ASKS_WHETHER = cues.cue(r"(^|(?<=[.,:;] ))(is|are|does|do|can|could|must|will|would|has)|whether")
_RULES = (
    routes.unreachable,
    relations.valid_choice,
    relations.one_edge,
    routes.counted_steps,
    routes.prerequisites,
    relations.kin,
    routes.which_end,
    routes.path,
    routes.length,
    routes.reachable,
    relations.one_node,
    relations.whole_diagram,
)
"""From the most telling cues to the least."""


def interpret(query: Query, graph: Graph) -> Intent | None:
    """What the question asks of the graph, or None when unsure."""
    if len(query.question) > _LONGEST_QUESTION:
        return None
    reading = take_apart(query, graph)
    if reading is None or reading.has(OUT_OF_SCOPE):
        return None
    if _wants_yes_or_no(query, reading):
        intent = whether.intent_of(reading)
    elif all(reading.nodes):
        intent = _first_that_fits(reading)
    else:
        return None
    if intent is None or misses_something(intent, reading):
        return None
    return replace(intent, without=intent.without | reading.without)


def _first_that_fits(reading: Reading) -> Intent | None:
    intent = next(filter(None, (rule(reading) for rule in _RULES)), None)
    if intent is None:
        return None
    if reading.counting:
        return replace(intent, say="count")
    # "Which of these doesn't follow" wants the one choice that the goal doesn't find.
    inverted = NEGATION.search(cues.UNREACHABLE.sub("", reading.masked.text))
    return replace(intent, negated=bool(inverted and reading.query.choices))


def _wants_yes_or_no(query: Query, reading: Reading) -> bool:
    if query.choices:
        options = {polarity(choice) for choice in query.choices}
        return options == {True, False} and not reading.has(_ASKS_WHICH)
    if query.form is Form.OPEN:
        return reading.has(_ASKS_WHETHER) and not reading.has(_ASKS_WHICH)
    return query.form is Form.YES_NO
