"""Choosing a question's goal, and refusing one that leaves part of the question unread."""

from dataclasses import replace

from diagrade.methods.mcts.goals import Intent, Neighbours, Sweep, Walk
from diagrade.methods.mcts.graph import Graph
from diagrade.methods.mcts.labels import polarity
from diagrade.methods.mcts.rules import Rules
from diagrade.methods.mcts.understanding import cues, relations, routes, whether
from diagrade.methods.mcts.understanding.premises import take_apart
from diagrade.methods.mcts.understanding.reading import Reading
from diagrade.questions.types import Form, Query

_LONGEST_QUESTION = 1_500  # characters; anything longer says more than cues can take in
_ASKS_WHICH = cues.cue(r"what|which|where|how|list|name|give|identify|trace")
_ASKS_WHETHER = cues.cue(r"(^|(?<=[.,:;] ))(is|are|does|do|can|could|must|will|would|has)|whether")
# An "if" is accounted for when its clause held a premise, or says where to set out.
_PREMISE = cues.cue(
    r"(if|when|assum\w+|suppos\w+|provided)(?=[^,.?]*(~|(from|at|after|follow|leave)\b[^,.?]*@))"
)
_RULES = (
    routes.unreachable,
    relations.valid_choice,
    relations.one_edge,
    routes.counted_steps,
    routes.prerequisites,
    relations.kin,
    routes.which_end,
    routes.route,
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
    if reading is None or reading.has(cues.OUT_OF_SCOPE):
        return None
    if _wants_yes_or_no(query, reading):
        intent = whether.intent_of(reading)
    elif all(reading.nodes):
        intent = _first_that_fits(reading)
    else:
        return None
    if intent is None or not _heeds_premises(intent, reading):
        return None

    rest = _PREMISE.sub("", cues.UNREACHABLE.sub("", reading.masked.text))
    if intent.say == "items" and query.choices and cues.NEGATION.search(rest):
        intent, rest = replace(intent, negated=True), cues.NEGATION.sub("", rest, count=1)
    if cues.UNREAD.search(rest) or cues.NEGATION.search(rest):
        return None
    return replace(intent, without=intent.without | reading.without)


def _first_that_fits(reading: Reading) -> Intent | None:
    intent = next(filter(None, (rule(reading) for rule in _RULES)), None)
    return replace(intent, say="count") if intent and reading.counting else intent


def _wants_yes_or_no(query: Query, reading: Reading) -> bool:
    if query.choices:
        options = {polarity(choice) for choice in query.choices}
        return options == {True, False} and not reading.has(_ASKS_WHICH)
    if query.form is Form.OPEN:
        return reading.has(_ASKS_WHETHER) and not reading.has(_ASKS_WHICH)
    return query.form is Form.YES_NO


def _heeds_premises(intent: Intent, reading: Reading) -> bool:
    goal = intent.goal
    if reading.via and not (isinstance(goal, Walk) and goal.via):
        return False
    if isinstance(goal, Walk | Sweep):
        return reading.steps in (None, goal.steps)
    one_step = reading.steps == 1 and isinstance(goal, Neighbours)
    return reading.rules == Rules() and (reading.steps is None or one_step)
