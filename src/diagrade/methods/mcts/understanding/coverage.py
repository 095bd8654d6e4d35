"""Checking that a goal accounts for all that a question says, so that it answers no other."""

import re
from functools import cache
from itertools import groupby, pairwise

from diagrade.methods.mcts.goals import (
    AllNodes,
    EdgeCount,
    Intent,
    KindOf,
    Neighbours,
    Rules,
    Sweep,
    Walk,
)
from diagrade.methods.mcts.understanding.classifier import RELATIONS, phrasings_by_signature
from diagrade.methods.mcts.understanding.compose import grammar_of
from diagrade.methods.mcts.understanding.meanings.catalogue import MEANINGS
from diagrade.methods.mcts.understanding.reading import Reading
from diagrade.methods.mcts.understanding.words import (
    MARK,
    UNKNOWN,
    count_in,
    cue,
    glossed_words,
    is_chinese,
    stem,
    tokens,
)
from diagrade.questions.types import Form

Words = list[tuple[str, str]]
"""Each word or phrase, with its concept."""

# What other notations draw, and looks. Labels are masked, so a node called "Methods" is safe.
_NOT_IN_A_GRAPH = re.compile(
    r"\b(attributes?|propert(y|ies)|methods?|fields?|columns?|(primary|foreign|unique) keys?|"
    r"data ?types?|multiplicit\w+|cardinalit\w+|\w+-to-(one|many)|inherit\w*|implements?|"
    r"interfaces?|stereotypes?|aggregation|composition|associations?|generali[sz]ation|"
    r"(bi|uni)directional|clusters?|packages?|subnets?|subgraphs?|boundar(y|ies)|icons?|"
    r"legend|bold|italics?|thick|shaded|highlighted|purple|orange|grey|gray|circled|"
    r"messages?|percent(age)?|(top|bottom|upper|lower)[ -](left|right)|"
    r"how many (words|letters|characters)|what (data|information|tools?) (is|are|does|do))\b|"
    r"属性|方法|字段|[主外]键|数据类型|基数|多重性|[一多]对[一多]|继承|接口|(聚合|组合|关联)关系|"
    r"双向|集群|子网|图标|图例|加粗|高亮"
)
# Concepts that ask, point or fill, and so say nothing of which relation is meant.
_EMPTY = {"WHICH", "LIST", "COUNT", "WHETHER", "THESE", "NODE", "DIAGRAM", "HAVE", "DIRECT", "ALL"}
_EMPTY |= {"OF", "AT", "BY", "AND", "CAN", "IT", "SELF", "ORDER", "OTHER", ",", "."}
_IN_ANY_COUNT = _EMPTY | {"EXIST", "HOLD", "INCLUDE", "VISIT", "TEXT", "STEP", "FROM", "EXACTLY"}
_KIN = "(PARENT|CHILD|ANCESTOR|DESCENDANT|SIBLING|SUCCESSOR|PREDECESSOR)"
_OF_A_PROPERTY = cue(
    # "What is the salary of X's parent?", in English and in Chinese.
    rf"WHICH( \w+)? \? (OF|BETWEEN)( {_KIN} OF| ARROW BETWEEN| @ AND)* @( OF {_KIN})? \.$|"
    r"^@( AND @ BETWEEN)? OF( \w+ OF)? \? (WHICH|COUNT) \.$|"
    # "Which children of X are optional?" "Is the arrow from X to Y curved?"
    rf"^(WHICH|COUNT)( \w+)? ({_KIN} OF|BELOW|AFTER|BEFORE) @( AT)? \? \.$|"
    # "How many vacant positions are under X?"
    r"^COUNT( \w+)? \? NODE (BELOW|BELONG|AFTER|BEFORE) @ \.$|"
    r"^ARROW (FROM|BETWEEN) @ (TO|AND) @ \? \.$"
)
_HAVING = cue(  # "Which nodes below X have two children?"
    rf"^(WHICH|COUNT)( \S+)? ({_KIN} OF|BELOW|ABOVE|AFTER|BEFORE) @ (?P<what>HAVE [^,.]+ \.)$"
)
_UNCLEAR_RELATION = cue(r"@( DIRECT| AT)* (ROOT|\?)( DIRECT| OF| TO| BY)* @")  # "Does X top Y?"
_OF_A_KIND = cue(r"WHICH KIND( OF)? (ARROW|\?)")
_ONE_BONE = re.compile(
    r"\b(which|what) (\w+ )?(category|bone|branch|rib)\b|哪一?[个根条]\w{0,4}[类骨支]"
)
# An effect stems from its cause, but a cause's line from its bone. A type may be a category.
_UNCLEAR_ON_A_FISHBONE = re.compile(
    r"\b(stem|arise|derive|originate|spring)s? from\b|源[自于]|\b(type|kind|sort) of cause\b"
)
_ONLY_SOME = cue(r"COUNT( \w+)* (NODE|STEP|ARROW) HAVE (NODE|TEXT|CONDITION)")
# What sort of diagram it is ("in the given org chart"), and "of all kinds".
_NARROWS_NOTHING = re.compile(
    r"\b(the|this) (?!(of|in)\b)(\w+ (?!(of|in|the|this)\b)){0,2}"
    r"(diagram|(flow ?)?chart|graph|tree|image|picture|map|process(?! (step|node|box)))\b"
    r"( above| below)?|(这[张幅个棵]|该)\w{1,5}?图|"
    r"\b(of |at |on |across )?(all|any|every) (kind|type|level|shape)s?\b"
)
_WEIGHTY = {*RELATIONS, "LOOP", "MOST", "BACK", "MEET", "NOT", "NONE", "AVOID", "REMOVE", "MUST"}
_WEIGHTY |= {"NEAREST", "DEEPEST", "SHARE", "START", "END", "BETWEEN", "ONLY", "PATH", "SIBLING"}
_WEIGHTY |= {"SHORTEST"}
_A_OR_B = re.compile(rf"{MARK}( or | or the |还是){MARK}")
_COMPARES = re.compile(
    r"(?<!\bno )(?<!\bor )(?<!any )\b(longer|shorter|bigger|larger|smaller)\b|(更|较)[多少长短大小]"
)
_A_RELATION = cue("({0})( ({0}))*".format("|".join([*RELATIONS, "SIBLING"])))
_NEIGHBOUR = r"(NODE|STEP|DECISION)( DIRECT)? (BEFORE|AFTER) @"
_DESCRIBED = cue(
    rf"(?<!WHICH )(?<!COUNT )(?<!ALL )(?<!OTHER )(?<!THESE )(?<!LIST ){_NEIGHBOUR}|"
    rf"{_NEIGHBOUR}(?= , (AND|NEXT))|@ (BEFORE|AFTER) OF( START| ONE)? (NODE|DECISION)|"
    r"FROM @ OF (SUCCESSOR|PREDECESSOR)"
)
# Words for a second hop, or for a node between the one that is named and those that are asked for.
_TO_A_NODE = r"(after|before|follows?|precedes?|from|into|to|of|at|by)"
_GOES_FURTHER = re.compile(
    rf"\b(once|one) more\b|\b(again|in turn|the latter|that one)\b|又|再|(?<=,)(该|那个?|此)节点|"
    rf"\b{_TO_A_NODE} the (\w+ )?(one|node|step|box|decision|diamond) (that|which|you|this|it)\b|"
    rf"\b{_TO_A_NODE} the (target|destination|source|successor|predecessor) of\b"
)
_WHATEVER = re.compile(rf"\b(whatever|whoever|whichever \w+)( \w+ly)? \w+s( to| into)? {MARK}")
_A_HOP = cue("~|({0})( ({0}))*".format("|".join([*RELATIONS, "REACH", "BACK"])))
_NAMED_OR_ASKED = cue(
    r"(WHICH|COUNT|ALL|THESE|NEXT)( OF| THESE| OTHER)* NODE|"
    r"(NODE|DECISION)( TEXT)? @|@ (NODE|DECISION)"
)
_HOW_MANY_PATHS = cue(r"COUNT( OF| OTHER| CAN| VALID)? PATH(?! AT| OF| LENGTH)")
_PLURAL = re.compile(r"(s|men)$")
_DEFINED_IN_MANY_WAYS = {"start", "end", "root", "leaf"}


def beyond_a_graph(masked: str) -> str:
    """The words for a thing that no graph holds, or ""."""
    found = _NOT_IN_A_GRAPH.search(masked)
    return found[0] if found else ""


def left_over(meaning: str, intent: Intent, reading: Reading) -> str:
    """The words that the answer may depend on, though the goal doesn't, or ""."""
    if not reading.nodes and isinstance(intent.goal, AllNodes | EdgeCount):
        return _narrowing(meaning, intent, reading)
    if reading.graph.diagram.category == "fishbone" and not reading.query.choices:
        unclear = _UNCLEAR_ON_A_FISHBONE.search(reading.slots.text)
        if unclear and (reading.whether or isinstance(intent.goal, KindOf)):
            return unclear[0]
    # A choice of labels or a route that the graph has is itself a sign of a right reading.
    form = reading.query.form
    if form is Form.PATH or (form is Form.CHOICE and not (reading.counting or reading.whether)):
        return ""
    words = _content_words(reading.slots.text)
    concepts = re.sub(r"\?( \?)+", UNKNOWN, " ".join(concept for _, concept in words))
    if _OF_A_KIND.search(concepts) and not isinstance(intent.goal, KindOf):
        return _text(words, "KIND", "ARROW", UNKNOWN)
    if (having := _HAVING.search(concepts)) and intent.kind != "leaf":
        return _text(words[-len(having["what"].split()) : -1])
    said = {concept for _, concept in words if not re.match(MARK, concept)} - _EMPTY - {UNKNOWN}
    # Along arrows, "to" gives a direction. In a tree it doesn't: "answerable to", "senior to".
    if reading.tree.is_tree and said <= {"TO", "NEXT", "ROOT"} and reading.has(_UNCLEAR_RELATION):
        return _text(glossed_words(reading.slots.text), "ROOT", UNKNOWN)
    return _text(words, UNKNOWN) if not said or _OF_A_PROPERTY.search(concepts) else ""


def _is_one_hop(intent: Intent) -> bool:
    goal = intent.goal
    return isinstance(goal, Neighbours) or (isinstance(goal, Walk | Sweep) and goal.steps == 1)


def _is_chained(concepts: str) -> bool:
    """Whether it describes a node by its relation to another, and then goes on from there."""
    described = _DESCRIBED.search(concepts)
    return bool(described and _A_RELATION.search(_DESCRIBED.sub("", concepts, count=1)))


def _has_two_hops(concepts: str) -> bool:
    """Two relations, and a noun for the node between them."""
    has_a_third_node = "NODE" in _NAMED_OR_ASKED.sub("", concepts).replace("DECISION", "NODE")
    # "If ~, the node that follows is what?" has one hop, and its only noun is the one asked for.
    hops = _A_HOP.findall(concepts if "WHICH NODE" in concepts else concepts.replace("~", ""))
    return has_a_third_node and len(hops) > 1


def unheeded(meaning: str, intent: Intent, reading: Reading) -> str:
    """Signs of a question that only a composed goal could answer, had the grammar read it."""
    words = _content_words(_NARROWS_NOTHING.sub(" ", reading.slots.text))
    unknown = [
        word for word in words if word[1] == UNKNOWN and not _is_a_name_for_nodes(word[0], reading)
    ]
    # "How many women report to X?" isn't a count of all who do.
    asked = [b for a, b in pairwise(words) if a[1] in ("WHICH", "COUNT") and b in unknown]
    if asked and (reading.query.form is Form.OPEN or _PLURAL.search(asked[0][0])):
        return _text(asked)
    if reading.has(_HOW_MANY_PATHS):
        return _text(words, "COUNT", "PATH")
    if _is_one_hop(intent) and (further := _GOES_FURTHER.search(reading.slots.text)):
        return re.sub(MARK, "", further[0]).strip()
    given = [node for node, _ in reading.rules.conditions]
    if _is_one_hop(intent) and len(given) > len(set(given)):  # One is of a node that isn't named.
        return reading.rules.conditions[-1][1]
    if whatever := _WHATEVER.search(reading.slots.text):
        return whatever[1]
    is_one_hop = meaning in ("next", "previous") and _has_two_hops(reading.slots.gloss)
    if (is_one_hop or _is_chained(reading.slots.gloss)) and len(reading.nodes) < 2:
        return _text(words, *RELATIONS, "REACH", "BACK", "NODE")
    if reading.query.form is not Form.OPEN or (reading.whether and reading.statements):
        return ""
    if _A_OR_B.search(reading.slots.text) and reading.rules == Rules():
        return "还是" if is_chinese(reading.slots.text) else "or"
    if compares := _COMPARES.search(reading.slots.text):
        return compares[0]
    strange = _WEIGHTY.intersection(reading.slots.gloss.split()) - _concepts_of(meaning)
    if reading.rules == Rules() and not reading.tree.is_tree:
        strange |= {"IF"}
    if len(reading.nodes) == 1 and len(_A_RELATION.findall(reading.slots.gloss)) > 1:
        strange |= set(RELATIONS)
    strange &= set(reading.slots.gloss.split())
    return _text([word for word in words if word in unknown or word[1] in strange])


def _is_a_name_for_nodes(word: str, reading: Reading) -> bool:
    """ "Teams" is one anywhere, and "cells" in a tree of "Blood cells"."""
    tops = reading.tree.root.union(*reading.nodes) if reading.tree.is_tree else ()
    own = {stem(each) for node in tops for each in tokens(reading.graph.labels[node])}
    return (
        count_in(word) is not None
        or stem(word) in own
        or word in _plain_words()
        or stem(word) in _plain_words()
    )


@cache
def _plain_words() -> frozenset[str]:
    starts = grammar_of("en").starts
    return frozenset(
        w.lstrip("=")
        for rule in ("Noun", "WorkNoun", "Filler", "Slight")
        for w in starts[rule].onward
    )


@cache
def _concepts_of(meaning: str) -> frozenset[str]:
    phrasings = (each for shelf in phrasings_by_signature().values() for each in shelf)
    return frozenset(
        c for each in phrasings if each.meaning == meaning for c in each.slots.gloss.split()
    )


def _narrowing(meaning: str, intent: Intent, reading: Reading) -> str:
    """A goal that takes every node of a kind is wrong if the question wants only some of them."""
    # "Which category does X fall under?" isn't a call for all, though X was not recognised.
    asks_for_one = _ONE_BONE.search(reading.slots.text)
    if asks_for_one and not reading.query.choices:
        return asks_for_one[0]
    clause = _asking_clause(reading.slots.text)
    if intent.kind in _DEFINED_IN_MANY_WAYS and not reading.counting:
        known = {concept for _, concept in clause} - {UNKNOWN}
    else:
        known = _IN_ANY_COUNT | _concepts_that_ask(meaning)
        if reading.graph.diagram.category == "flowchart":
            known |= {"FLOW"}
    if _ONLY_SOME.search(" ".join(concept for _, concept in clause)):
        known -= {"HAVE", "TEXT", "CONDITION"}
    return _text([word for word in clause if word[1] not in known])


def _content_words(text: str) -> Words:
    """Without fillers, and without the unknown words that the phrasings of goals use too."""
    words: Words = []
    for is_han, run in groupby(glossed_words(text), lambda w: w[1] == UNKNOWN and is_chinese(w[0])):
        if not is_han:
            words += [w for w in run if w[1] != UNKNOWN or stem(w[0]) not in _familiar()]
        # A lone character is mostly what the lexicon left of a word that it knows.
        elif len(word := "".join(each for each, _ in run)) > 1 and not set(word) <= _familiar():
            words.append((word, UNKNOWN))
    return words


def _asking_clause(text: str) -> Words:
    clauses: list[Words] = [[]]
    for word, concept in _content_words(_NARROWS_NOTHING.sub(" ", text)):
        if concept in (",", ".") or (concept == "INCLUDE" and not word.startswith("include")):
            clauses.append([])
        else:
            clauses[-1].append((word, concept))
    asking = (c for c in clauses if any(concept in ("WHICH", "LIST", "COUNT") for _, concept in c))
    return next(asking, None) or [word for clause in clauses for word in clause]


def _text(words: Words, *concepts: str) -> str:
    """The words as they are written, or only those with one of these concepts."""
    chosen = (word for word, concept in words if concept in concepts or not concepts)
    return re.sub(r"(?<![a-z\d]) (?![a-z\d])", "", " ".join(chosen))


@cache
def _familiar() -> frozenset[str]:
    return frozenset(
        stem(word)
        for phrasings in phrasings_by_signature().values()
        for phrasing in phrasings
        if phrasing.meaning in MEANINGS
        for word, concept in glossed_words(phrasing.slots.text)
        if concept == UNKNOWN and count_in(word) is None
    )


@cache
def _concepts_that_ask(meaning: str) -> frozenset[str]:
    return frozenset(
        concept
        for phrasings in phrasings_by_signature().values()
        for phrasing in phrasings
        if phrasing.meaning == meaning
        for _, concept in _asking_clause(phrasing.slots.text)
    )
