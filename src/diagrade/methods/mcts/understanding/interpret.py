"""Choosing a question's goal: by cues, then with sentence embeddings, or else not at all.

The classifier's probabilities are weighted by how well each meaning suits the diagram and the form
of answer, and by whether it has an answer at all.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from diagrade.methods.mcts.goals import Intent, Rules, Sweep
from diagrade.methods.mcts.graph import Graph, gaps_along
from diagrade.methods.mcts.understanding.classifier import (
    Classifier,
    classifier_for,
    phrasings_by_signature,
    signature_of,
)
from diagrade.methods.mcts.understanding.coverage import beyond_a_graph, left_over, unheeded
from diagrade.methods.mcts.understanding.meanings import Gives
from diagrade.methods.mcts.understanding.meanings.catalogue import MEANINGS, intent_of
from diagrade.methods.mcts.understanding.reading import ASKED, Reading, analyse
from diagrade.methods.mcts.understanding.words import NO_COUNT, UNKNOWN, cue
from diagrade.models.embeddings import OptionalEmbedder
from diagrade.questions.no_answer import NOT_SHOWN, no_answer, without_offer
from diagrade.questions.types import Form, Items, Query

DryRun = Callable[[Intent], Items]
"""A quick answer to an intent, or nothing if the graph and the choices have none."""

_LONGEST_QUESTION = 1_500  # characters; anything longer says more than cues can take in
_SURE_BY_CUES = 0.9
_SURE_ENOUGH = 0.6
_NEGLIGIBLE = 0.003
_UNMATCHED = "The graph couldn't be matched to the question"

_NOTE = r"(any |the |an? )?(notes?|legends?|lanes?|frames?|titles?|annotations?|captions?)"
_NOTES = rf"((those|any|anything|ones|shapes|symbols) in )?{_NOTE}(,? (and |or |nor )?{_NOTE})*"
_HAN_NOTES = r"((备注|注释|图例|外框|泳道|标题|分组框)[里中]?的?[、和与或及]?)+"
_IGNORE = r"leav(e|ing) out|ignor(e|ing)|exclud(e|ing)|(do not|don't|not) count(ing)?|apart from"
_NOT_THE_NOTES = re.compile(
    rf"\(?({_IGNORE}) {_NOTES}([),.]|(?=\?))|"
    rf"{_NOTES} (do|does|are)( not|n't) (count|nodes)( as nodes)?\.|"
    rf"(不算|不计|不含|不包括|忽略){_HAN_NOTES}[，。]?|"
    rf"{_HAN_NOTES}都?(不算|不计|除外)(节点|在内|入)?[，。]?",
    re.IGNORECASE,
)
_WHICH_BONE = cue("WHICH BONE")
_CATEGORY = re.compile(r"哪一?[个种]?(类别|分类|类\W*$)")
_ELSEWHERE = cue("ELSEWHERE")
_KIN = r"(PARENT|CHILD|SUCCESSOR|PREDECESSOR|SIBLING)"
_TWICE_REMOVED = cue(
    rf"{_KIN} OF {_KIN} OF @|@ OF {_KIN} OF {_KIN}|{_KIN} OF @ OF {_KIN}|"
    r"(AFTER|BEFORE) (STEP|NODE) (AFTER|BEFORE|FOLLOW) @"
)
_BARE_RUN = cue(r"@( (TO|AND|NEXT|DIRECT|VIA|,))* @( (TO|AND|NEXT|DIRECT|VIA|,))* @")
_VAGUE_PREMISE = cue(r"IF (NOT |@ )?\?( \w+)?(?= [,.]|$)")
# Unknown words where a label belongs. To skip them would be to answer another question.
_NAMES_NO_NODE = cue(
    r"FROM \?( \w+)? TO|VIA \?|(TO|BELOW|ABOVE|AFTER|BEFORE) \?( NODE| OF PATH WHICH)?(?= \.|$)|"
    rf"{_KIN} OF \?(?= \.|$)|^\? (OF( DIRECT)? {_KIN}|BELOW|ABOVE)"
)
# The meanings of one relation, near and far: with the first label first on its axis, and turned.
_WHETHER = {
    "flow": (("is_next", "is_previous"), ("is_upstream", "is_downstream")),
    "tree": (("is_parent", "is_child"), ("is_ancestor", "is_descendant")),
}
_WHICH = {
    "flow": (("next", "previous"), ("downstream", "upstream")),
    "tree": (("children", "parent"), ("descendants", "ancestors")),
}
_NEAR_UNLESS_SAID = 0.05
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


@dataclass(frozen=True)
class Guess:
    meaning: str
    intent: Intent | None
    confidence: float


def as_asked(query: Query) -> Query:
    """Without how to reply if the picture has no answer, or that notes and legends don't count."""
    question = _NOT_THE_NOTES.sub("", without_offer(query.question))
    choices = tuple(choice for choice in query.choices if (choice,) != no_answer(query.question))
    return replace(query, question=question, choices=choices)


def interpret(
    query: Query, graph: Graph, dry_run: DryRun, embedder: OptionalEmbedder, is_wary: bool = True
) -> Intent | str:
    """What the question asks of the graph or, when unsure, the reason why.

    If it `is_wary`, it refuses what looks like a question for a composed goal.
    """
    query = as_asked(query)
    reading = analyse(query, graph) if len(query.question) <= _LONGEST_QUESTION else None
    if reading is None or _is_out_of_scope(reading):
        return _UNMATCHED
    if words := beyond_a_graph(reading.slots.text):
        return f"The question speaks of '{words}', which the graph doesn't hold"
    if (signature := signature_of(reading.slots, reading.whether)) not in phrasings_by_signature():
        return _UNMATCHED
    dry_run = cache(dry_run)
    guess = _best_guess(reading, classifier_for(signature, None), dry_run)
    if guess.confidence < _SURE_BY_CUES and (loaded := embedder.get()):
        guess = _best_guess(reading, classifier_for(signature, loaded), dry_run)
    if guess.intent is None or guess.confidence < _SURE_ENOUGH:
        return _UNMATCHED
    checks = (unheeded, left_over) if is_wary else (left_over,)
    if words := next(
        filter(None, (each(guess.meaning, guess.intent, reading) for each in checks)), ""
    ):
        return f"No goal accounts for '{words}' in the question"
    return guess.intent


def _best_guess(reading: Reading, classifier: Classifier, dry_run: DryRun) -> Guess:
    """Meanings that come to the same answer on this diagram pool their odds."""
    odds = {
        meaning: chance * _meaning_weight(meaning, classifier.topics[meaning], reading)
        for meaning, chance in _as_stated(classifier.odds(reading.slots), reading).items()
    }
    if _asks_for_category(reading) and "bone" in odds:
        odds["bone"] += odds.pop("kind", 0.0) + odds.pop("parent", 0.0)
    least = _NEGLIGIBLE * sum(odds.values())
    by_answer: dict[Items | str, list[Guess]] = defaultdict(list)
    for meaning in (meaning for meaning, chance in odds.items() if chance >= least):
        intent = intent_of(meaning, reading)
        items = dry_run(intent) if intent else ()
        weight = odds[meaning] * _answer_weight(meaning, intent, items, reading)
        weight *= _chain_weight(intent, odds[meaning] == max(odds.values()), reading)
        by_answer[meaning if set(items) <= set(NOT_SHOWN.values()) else items].append(
            Guess(meaning, intent, weight)
        )
    pooled = [sum(guess.confidence for guess in agreed) for agreed in by_answer.values()]
    agreed = list(by_answer.values())[pooled.index(max(pooled))]
    best = max(agreed, key=lambda guess: guess.confidence)
    return Guess(best.meaning, best.intent, max(pooled) / (sum(pooled) or 1))


def _is_out_of_scope(reading: Reading) -> bool:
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


def _asks_for_category(reading: Reading) -> bool:
    """On a fishbone, a cause's category is its main bone, not its parent or its kind of node."""
    if reading.graph.diagram.category != "fishbone" or reading.query.choices:
        return False
    return reading.has(_WHICH_BONE) or bool(_CATEGORY.search(reading.slots.text))


def _as_stated(odds: dict[str, float], reading: Reading) -> dict[str, float]:
    """Where grammar says which way a relation runs, the odds only choose how far it reaches."""
    if len(reading.statements) > 1 and reading.whether and len(reading.nodes) > 2:
        return {"is_run": 1.0}
    if len(reading.statements) != 1 or reading.query.form is Form.PATH:
        return odds
    axis, first, second, reach = reading.statements[0]
    if {first, second} != set(reading.slots.marks + ASKED * (not reading.whether)):
        return odds
    if reading.whether:
        pairs, turned = _WHETHER[axis], first != reading.slots.marks[0]
    else:
        pairs, turned = _WHICH[axis], first == ASKED
    near, far = (sum(odds.get(meaning, 0.0) for meaning in pair) for pair in pairs)
    if reach:
        near, far = float(reach == "near"), float(reach == "far")
    stated = {pairs[0][turned]: near + _NEAR_UNLESS_SAID * (not reach), pairs[1][turned]: far}
    if UNKNOWN in reading.slots.gloss:  # "Which budget covers X?" may still ask for no node.
        stated["other"] = odds.get("other", 0.0)
    return {meaning: chance for meaning, chance in stated.items() if meaning in odds} or odds


def _meaning_weight(meaning: str, topic: str, reading: Reading) -> float:
    form = reading.query.form
    if meaning not in MEANINGS:
        return 1.0 if form is Form.OPEN else _OTHER_IN_A_TEST
    fits = _FOR_A_NUMBER if reading.counting else _FOR_A_FORM.get(form, {})
    return fits.get(MEANINGS[meaning].gives, 1.0) * _topic_weight(topic, reading)


def _answer_weight(meaning: str, intent: Intent | None, items: Items, reading: Reading) -> float:
    """People mostly ask what has an answer."""
    if meaning not in MEANINGS or intent is None:
        return 1.0 if reading.query.form is Form.OPEN or meaning not in MEANINGS else _UNANSWERABLE
    if not items or (len(items) == 1 and items[0] in ("none", "无", "0", *NOT_SHOWN.values())):
        return _UNANSWERABLE_IF_OPEN if reading.query.form is Form.OPEN else _UNANSWERABLE
    return 1.0


def _chain_weight(intent: Intent | None, is_likeliest: bool, reading: Reading) -> float:
    """People mostly check a run that is at least nearly one.

    That may settle which way "X, Y, Z" runs. Where clauses relate the nodes it may only confirm
    what their words suggest, or it would turn a false chain round and call it true.
    """
    if not (intent and isinstance(intent.goal, Sweep) and intent.goal.through):
        return 1.0
    if is_likeliest and not reading.has(_BARE_RUN):
        return 1.0
    gaps = gaps_along((intent.goal.origin, *intent.goal.through), reading.graph.mended.edges)
    if sum(gaps) <= len(gaps) + 1:
        return 1.0
    return _UNANSWERABLE * (1 if sum(gaps) < math.inf else 0.5)


def _topic_weight(topic: str, reading: Reading) -> float:
    """A parser may take a tree for a flowchart, but seldom one with decisions."""
    graph = reading.graph
    if graph.diagram.category != "flowchart":
        return _OFF_TOPIC if topic == "flowcharts" else 1.0
    if topic != "trees" or reading.tree.is_tree:
        return 1.0
    return _OFF_TOPIC if graph.of_kind("decision") else 0.2
