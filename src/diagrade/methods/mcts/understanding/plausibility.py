"""How well a meaning suits the diagram and the form of answer, as factors on its odds."""

import math
from itertools import pairwise

from diagrade.methods.mcts.edges import distances
from diagrade.methods.mcts.goals import Intent, Sweep
from diagrade.methods.mcts.rules import Rules
from diagrade.methods.mcts.understanding.meanings.catalogue import MEANINGS
from diagrade.methods.mcts.understanding.meanings.meaning import Gives
from diagrade.methods.mcts.understanding.numbers import NO_COUNT
from diagrade.methods.mcts.understanding.reading import Reading
from diagrade.methods.mcts.understanding.words import cue
from diagrade.questions.types import Form, Items

_ELSEWHERE = cue("ELSEWHERE")
_KIN = r"(PARENT|CHILD|SUCCESSOR|PREDECESSOR|SIBLING)"
_TWICE_REMOVED = cue(
    rf"{_KIN} OF {_KIN} OF @|@ OF {_KIN} OF {_KIN}|"
    r"(AFTER|BEFORE) (STEP|NODE) (AFTER|BEFORE|FOLLOW) @"
)
_VAGUE_PREMISE = cue(r"IF (NOT |@ )?\?( \w+)?(?= [,.]|$)")
# Unknown words where a label belongs. To skip them would be to answer another question.
_NAMES_NO_NODE = cue(
    r"FROM \?( \w+)? TO|VIA \?|(TO|BELOW|ABOVE|AFTER|BEFORE) \?( NODE| OF PATH WHICH)?(?= \.|$)|"
    rf"{_KIN} OF \?(?= \.|$)|^\? (OF( DIRECT)? {_KIN}|BELOW|ABOVE)"
)
_OFF_TOPIC = 0.02
_UNANSWERABLE = 0.1
_UNANSWERABLE_IF_OPEN = 0.5
# A question with a set form comes from a test, which seldom asks what the diagram doesn't show.
_OTHER_IN_A_TEST = 0.15
_FOR_A_NUMBER: dict[Gives, float] = {"node": 0.01, "text": 0.01}
_FOR_A_FORM: dict[Form, dict[Gives, float]] = {
    Form.PATH: {"nodes": 1e-3, "node": 1e-4, "text": 1e-4, "number": 1e-4},
    Form.LIST: {"node": 0.1, "text": 0.1, "route": 0.3, "number": 0.001},
    Form.TEXT: {"route": 0.1, "number": 0.1},
    Form.CHOICE: {"number": 0.01},
}


def is_out_of_scope(reading: Reading) -> bool:
    """It asks what no graph holds, or supposes what names nothing: "if the shelf is empty"."""
    graph, names_none = reading.graph, reading.rules == Rules()
    at_a_fork = any(len(graph.outgoing[node]) > 1 for nodes in reading.nodes for node in nodes)
    is_open = reading.query.form is Form.OPEN
    vague = names_none and reading.has(_VAGUE_PREMISE) and (is_open or at_a_fork)
    if NO_COUNT.search(reading.slots.text):
        return True
    if is_open and (reading.has(_TWICE_REMOVED) or reading.has(_NAMES_NO_NODE)):
        return True
    return reading.has(_ELSEWHERE) or (vague and not reading.tree.is_tree)


def of_meaning(meaning: str, topic: str, reading: Reading) -> float:
    form = reading.query.form
    if meaning not in MEANINGS:
        return 1.0 if form is Form.OPEN else _OTHER_IN_A_TEST
    fits = _FOR_A_NUMBER if reading.counting else _FOR_A_FORM.get(form, {})
    return fits.get(MEANINGS[meaning].gives, 1.0) * _of_topic(topic, reading)


def of_answer(meaning: str, intent: Intent | None, items: Items, reading: Reading) -> float:
    """People mostly ask what has an answer, and check a run that is at least nearly one."""
    if meaning not in MEANINGS or intent is None:
        return 1.0 if reading.query.form is Form.OPEN or meaning not in MEANINGS else _UNANSWERABLE
    if items in ((), ("none",), ("无",), ("0",)):
        return _UNANSWERABLE_IF_OPEN if reading.query.form is Form.OPEN else _UNANSWERABLE
    if isinstance(intent.goal, Sweep) and intent.goal.through:
        edges, run = reading.graph.mended.edges, (intent.goal.origin, *intent.goal.through)
        length = sum(
            min(distances(before, edges).get(node, math.inf) for node in after)
            for before, after in pairwise(run)
        )
        return 1.0 if length <= len(run) else _UNANSWERABLE * (1 if length < math.inf else 0.5)
    return 1.0


def _of_topic(topic: str, reading: Reading) -> float:
    """A parser may take a tree for a flowchart, but seldom one with decisions."""
    graph = reading.graph
    if graph.diagram.category != "flowchart":
        return _OFF_TOPIC if topic == "flowcharts" else 1.0
    if topic != "trees" or reading.tree.is_tree:
        return 1.0
    return _OFF_TOPIC if graph.of_kind("decision") else 0.2
