"""Rules for questions about the nodes as a whole, one node's relations, or one edge."""

from diagrade.methods.mcts.goals import (
    AllNodes,
    EdgeBetween,
    EdgeCount,
    EdgeLabel,
    Intent,
    KindOf,
    Neighbours,
    Sweep,
    ValidRoutes,
    Walk,
)
from diagrade.methods.mcts.rules import Rules
from diagrade.methods.mcts.understanding import cues
from diagrade.methods.mcts.understanding.mentions import mask
from diagrade.methods.mcts.understanding.reading import Reading

_FROM_WHICH = cues.cue(r"from (which|what|where)|where .* come from")
_LEAVES_IT = cues.cue(rf"(followed by|preceded by|precedes?) {cues.THE}@|@ (\w+ly )?precedes?")
_POINTED_AT = cues.cue(rf"followed by {cues.THE}@|(?<!@ )precedes? {cues.THE}@")
_ASKS_FOR_NODES = cues.cue(
    rf"(what|which|list|name|many|number of|count)( (is|are|of|the|all|every|these|total|"
    rf"following|distinct))* (\w+ )?({cues.NODE}|labels?|decisions?|diamonds?|points?|leaves|root|"
    r"effect|terminators?|outcomes?|endings?|ends?)|^where|(what|which) (is|are) the (start|end)"
)
_JUST_NODES = cues.cue(
    rf"(many|number of|count|list|name)( (the|all|every|total|distinct|of))* {cues.NODE}"
    rf"( (of (any|all|every) \w+|are|is|there|in|total|all|altogether|does|do|this|the|it|have|"
    r"has|contains?|appear|shown?|drawn|make up|of|can|you|see|flow ?chart|diagram|chart|"
    r"picture|image|tree|hierarchy|graph|process|figure|whole))*(?=[?.,]|$| inclu)"
)


def valid_choice(reading: Reading) -> Intent | None:
    choices = reading.query.choices
    if reading.nodes or not choices or not reading.has(cues.VALID):
        return None
    routes = [tuple(named.nodes for named in mask(text, reading.graph).named) for text in choices]
    if not all(len(route) > 1 and all(route) for route in routes):
        return None
    return Intent(ValidRoutes(tuple(zip(choices, routes, strict=True))))


def one_edge(reading: Reading) -> Intent | None:
    if len(reading.nodes) != 2 or reading.counting or reading.has(cues.PATH_NOT_WAY):
        return None
    first, second = reading.nodes
    if reading.has(cues.DIRECTION):
        return Intent(EdgeBetween(first, second))
    if reading.has(cues.LABEL) and not reading.has(cues.END):
        swap = reading.origin == second or reading.target == first
        return Intent(EdgeLabel(*((second, first) if swap else (first, second))))
    return None


def kin(reading: Reading) -> Intent | None:
    if len(reading.nodes) != 1:
        return None
    (nodes,) = reading.nodes
    upward = reading.graph.diagram.category != "fishbone"  # whether parents lie against the arrows
    if reading.has(cues.PARENT):
        return Intent(Neighbours(nodes, backward=upward))
    if reading.has(cues.CHILDREN) and not reading.has(cues.ANY_DEPTH):
        return Intent(Neighbours(nodes, backward=not upward))
    if reading.has(cues.DESCENDANTS):
        leaves = reading.has(cues.LEAVES)
        kind = ("end" if upward else "start") if leaves else "any"
        return Intent(Sweep(nodes, rules=reading.rules, backward=not upward), kind=kind)
    if reading.has(cues.ANCESTORS) and not reading.has(cues.PATH):
        return Intent(Sweep(nodes, rules=reading.rules, backward=upward))
    return None


def one_node(reading: Reading) -> Intent | None:
    conditions = reading.rules.conditions
    if len(reading.nodes) > 1 or not (reading.nodes or len(conditions) == 1):
        return None
    nodes = reading.nodes[0] if reading.nodes else reading.departure
    if reading.has(cues.WHAT_KIND) and len(nodes) == 1 and not reading.has(cues.NEXT):
        return Intent(KindOf(nodes, reading.has(cues.SHAPE)))
    if reading.has(cues.WHAT_KIND) or reading.has(cues.LABEL_ASKED) or reading.has(cues.END):
        return None
    if reading.has(_LEAVES_IT):
        backward = reading.has(_POINTED_AT)
    else:
        backward = reading.has(cues.PREVIOUS) or reading.has(_FROM_WHICH)
    if not (backward or reading.has(cues.NEXT) or reading.has(_LEAVES_IT) or conditions):
        return None
    if reading.has(cues.KIND_ASKED):
        return None  # "The next decision" may be many steps away.
    if reading.rules == Rules():
        return Intent(Neighbours(nodes, backward))
    if backward or len(nodes) > 1:
        return None
    return Intent(Walk(nodes, "last", steps=1, rules=reading.rules))


def whole_diagram(reading: Reading) -> Intent | None:
    if reading.nodes:
        return None
    if reading.counting and reading.has(cues.COUNTED_ARROWS):
        return Intent(EdgeCount()) if reading.has(cues.JUST_ARROWS) else None
    if reading.has(_JUST_NODES):
        return Intent(AllNodes())
    if reading.kind != "any" and reading.has(_ASKS_FOR_NODES) and not reading.has(cues.ELSEWHERE):
        kind = reading.kind
        if reading.graph.diagram.category == "fishbone":
            # Its arrows end at the effect, and "root" and "first" causes mean other things.
            return Intent(AllNodes(), kind="end") if reading.has(cues.EFFECT) else None
        return Intent(AllNodes(), kind=kind)
    return None
