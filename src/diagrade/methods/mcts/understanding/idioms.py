"""Turns of phrase that would mislead the cues, and the plain words that replace them."""

from diagrade.methods.mcts.understanding.cues import ARROW, NODE, cue
from diagrade.methods.mcts.understanding.mentions import Masked

_LACKS = r"((that|which) )?((has|have|with) no|without( any)?)"
_LEAVING_OUT = r"(but )?(not( counting| including)?|excluding|other than|apart from|besides)"
_BOTH_ENDS = r"(both( ends)?|the (first|start) and (the )?(last|end))"
_AVOID = r"(avoid|skip|bypass)\w*"
_PLAIN_WORDS = {
    r"what's": "what is",
    r"of the following": "of these",
    # How to answer, and what the goals do anyway.
    r"(please )?((answer|reply|say)( with)? )?(yes|true)\W*(or |/)\W*(no|false)[.:?]?|or not": "",
    rf"{_LEAVING_OUT} (((the|that) (\w+ )?{NODE} )?itself|it|(that|the removed) {NODE})": "",
    r"(taking|along|by|on) any branch(es)?": "",
    r"(no matter|regardless of|whatever|whichever) [a-z ]*(?=[,.?])": "always",
    rf"(?<=[,(] )count(ing)? (an|each|every) {ARROW} (each|every) time( it is \w+)?": "",
    rf"(count(ing)? )?(each|every|one) {ARROW} (\w+ )?(as|is) (one|1|a) (step|move)": "",
    rf"(one|1|a|each) (step|move) (is|per|means|being) (one |an |1 )?{ARROW}": "",
    # How far to look.
    rf"(one|a single) ({ARROW}|step) (at a time|(for each|per) (move|step))": "directly",
    r"(in|with|by) (a single|just one|only one) (step|move|hop)": "in one step",
    r"at (any|all|every) (depth|level)s?|direct(ly)? or indirect(ly)?": "any_distance",
    rf"(any number of|one or more) ({ARROW}|steps|moves)": "any_distance",
    rf"(by )?(following|along|using) (the )?{ARROW}(?! from| labell?ed)": "",
    # Which nodes count.
    rf"(include|including|counting) {_BOTH_ENDS}( {NODE})?": "inclusive",
    r"both( ends)? included": "inclusive",
    rf"includ(e|ing) the start( {NODE})?|the start( {NODE})? included": "with_start",
    r"(counting every|of (all|every|any)) (shape|kind|type)s?": "",
    rf"{_LACKS} (outgoing {ARROW}|successors?|children)": "end",
    rf"{_LACKS} (incoming {ARROW}|predecessors?|parent)": "start",
    # Double negatives.
    rf"no (?:path|route) (?P<where>[^.?]*)can {_AVOID}": r"are on every path \g<where>",
    rf"(cannot|can't|can never|impossible to) (be )?{_AVOID}": "must pass",
}
_IDIOMS = [(cue(pattern), plain) for pattern, plain in _PLAIN_WORDS.items()]


def plainly(masked: Masked) -> Masked:
    text = masked.text
    for idiom, plain in _IDIOMS:
        text = idiom.sub(plain, text)
    return Masked(" ".join(text.split()), masked.mentions)
