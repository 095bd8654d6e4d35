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
from diagrade.methods.mcts.graph import Kind
from diagrade.methods.mcts.rules import Rules
from diagrade.methods.mcts.understanding import cues
from diagrade.methods.mcts.understanding.cues import ARROW, NODE, THE, cue
from diagrade.methods.mcts.understanding.mentions import nodes_in
from diagrade.methods.mcts.understanding.reading import Reading

_VALID = cue(r"valid|invalid|allowed|possible|permitted|legal|exists?|appears?")
_DIRECTION = cue(r"direction|which way|points? to the other")
_LABEL = cue(r"label|labell?ed|condition|written|text|answer|outcome|branch|case|says?")
_WHAT_KIND = cue(r"(what|which) (is the |node )?(kind|type|sort|shape|symbol)|(kind|type|shape) of")
_WHAT_SHAPE = cue(r"(what|which) (is the |(kind|type) of )?shape")
_NEXT = cue(
    r"next|after(wards)?|follow(s|ed|ing)?|successors?|succeeds?|outgoing|go(es)?|leads?|"
    r"points?|proceeds?|continues?|moves?|out of|leav(e|es|ing)"
)
_PREVIOUS = cue(
    rf"before|previous|prior|preced\w+|predecessors?|incoming|(to|into|enters?|entering) {THE}@|"
    rf"points? (\w+ )?at {THE}@|@ (\w+ly )?(comes? (\w+ly |right )?(from|after)|follows?)|"
    rf"from (which|what|where)|followed by {THE}@"
)
_NEXT_ALL_THE_SAME = cue(rf"preceded by {THE}@|@ (\w+ly )?(precedes?|comes? (\w+ )?before)")
_NOT_NEIGHBOURS = cue(
    r"(what|which|list)( is| are| the)* (labels? (on|of the (arrow|edge))|conditions?|answers?)|"
    r"(next|previous|first|many|which|what) (decision|diamond|input|output)s?(?! @)|"
    r"connected|adjacent|linked|neighbou?rs?|touch\w*|must|always|between|"
    r"(before|to) (and|or) (after|from)|(after|from) (and|or) (before|to)"
)
_WHOLE = (
    r"(are|is|there|in|total|all|altogether|does|do|this|the|it|have|has|contains?|appear|shown?|"
    r"drawn|make up|of|can|you|see|flow ?chart|diagram|chart|picture|image|tree|hierarchy|graph|"
    r"process|figure|whole|inclusive)"
)
_EVERY = r"(many|number of|count|list|name)( (the|all|every|total|distinct|of))*"
_ALL_NODES = cue(rf"{_EVERY} {NODE}(,? {_WHOLE})*(?=[?.]|$)")
_ALL_ARROWS = cue(rf"{_EVERY} {ARROW}(,? {_WHOLE})*(?=[?.]|$)")
_ASKS_FOR_NODES = cue(
    rf"(what|which|list|name|many|number of|count) ([\w/]+ ){{0,5}}({NODE}|labels?|decisions?|"
    r"diamonds?|points?|leaves|root|effect|terminators?|outcomes|start|end|ends|endings)|where"
)
_ON_THE_PAGE = cue(r"above|below|under|underneath|beneath")
_ELSEWHERE = cue(r"before|after|follows?|next|preced\w+|leads?|reach\w*|children|from|branch\w*")


def valid_choice(reading: Reading) -> Intent | None:
    choices = reading.query.choices
    if reading.nodes or not choices or not reading.has(_VALID):
        return None
    routes = [nodes_in(text, reading.graph) for text in choices]
    if not all(len(route) > 1 and all(route) for route in routes):
        return None
    return Intent(ValidRoutes(tuple(zip(choices, routes, strict=True))))


def one_edge(reading: Reading) -> Intent | None:
    if len(reading.nodes) != 2 or reading.counting or reading.has(cues.PATH):
        return None
    first, second = reading.nodes
    if reading.has(_DIRECTION):
        return Intent(EdgeBetween(first, second))
    if reading.has(_LABEL) and not reading.has(cues.END):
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
    if reading.has(cues.CHILDREN) and not reading.has(cues.ANY_DISTANCE):
        return Intent(Neighbours(nodes, backward=not upward))
    if reading.has(_ON_THE_PAGE) and reading.graph.of_kind("decision"):
        return None  # In a flowchart, "below" is a place and not a relation.
    if reading.has(cues.DESCENDANTS):
        leaves: Kind = "end" if upward else "start"
        kind = leaves if reading.kind == "end" else "any"
        return Intent(Sweep(nodes, rules=reading.rules, backward=not upward), kind=kind)
    if reading.has(cues.ANCESTORS) and not reading.has(cues.PATH):
        return Intent(Sweep(nodes, rules=reading.rules, backward=upward))
    return None


def one_node(reading: Reading) -> Intent | None:
    conditions = reading.rules.conditions
    if len(reading.nodes) > 1 or not (reading.nodes or len(conditions) == 1):
        return None
    nodes = reading.nodes[0] if reading.nodes else reading.departure
    backward = reading.has(_PREVIOUS) and not reading.has(_NEXT_ALL_THE_SAME)
    relates = reading.has(_PREVIOUS) or reading.has(_NEXT) or bool(conditions)
    if reading.has(_WHAT_KIND):
        itself = len(nodes) == 1 and not relates
        return Intent(KindOf(nodes, reading.has(_WHAT_SHAPE))) if itself else None
    if not relates or reading.has(_NOT_NEIGHBOURS) or reading.has(cues.END):
        return None
    if reading.rules == Rules():
        return Intent(Neighbours(nodes, backward))
    if backward or len(nodes) > 1:
        return None
    return Intent(Walk(nodes, "last", steps=1, rules=reading.rules))


def whole_diagram(reading: Reading) -> Intent | None:
    if reading.nodes:
        return None
    if reading.has(cues.COUNTED_ARROWS):
        return Intent(EdgeCount()) if reading.has(_ALL_ARROWS) else None
    if reading.has(_ALL_NODES):
        return Intent(AllNodes())
    if reading.kind == "any" or reading.has(_ELSEWHERE) or not reading.has(_ASKS_FOR_NODES):
        return None
    if reading.graph.diagram.category == "fishbone" and "effect" not in reading.masked.text:
        return None  # Its "root" and "first" causes aren't where its arrows start.
    return Intent(AllNodes(), kind=reading.kind)
