"""Pairing each branch that a question names with its decision."""

import re

from diagrade.methods.mcts.graph import Graph
from diagrade.methods.mcts.labels import polarity
from diagrade.methods.mcts.rules import labelled
from diagrade.methods.mcts.understanding.cues import BRANCH, MARK, THE, cue
from diagrade.methods.mcts.understanding.mentions import Masked, Mention

# What may stand between a decision and the branch after it, or a branch and the decision after it.
_IS = re.compile(
    r"[?,]? ?(\w+ )?(is|was|were|are|be|=+|:|-+>|→|\(|equals|gives|gets|returns|yields|"
    r"answered|evaluates|comes out|turns out|results in)( (answered|to be|with|as|to|always))* ?"
)
_IS_LOOSELY = re.compile(r"[?,]? ?((?!not|never)[a-z']+,? ){0,7}")
_AT = re.compile(rf" ({BRANCH} )?(\w+ )?(at|to|for|of|from|on|in|leaving|after) {THE}")
_NTH_TIME = r"the (first|second|third|fourth|next) (time|visit|pass)"
_THEN = re.compile(rf" (on )?{_NTH_TIME},? (and |but )?(then )?|( at first)?,? (and |but )?then ")
_IN_TURN = cue(rf"(on )?{_NTH_TIME}")
_EVERY_DECISION = r"(every|each|all|any) (the )?(other |remaining )?(decision|question|diamond)s?"
_DEFAULT = cue(
    rf"{_EVERY_DECISION}[a-z ,]{{0,24}}? (?P<a>@)|(?P<b>@) ({BRANCH} )?\w+ {_EVERY_DECISION}|"
    r"(always|only) (\w+ ){1,2}(?P<c>@)(?! (\w+ )?(at|to|for|of|from) )"
)


def take_default(masked: Masked, graph: Graph) -> tuple[Masked, str]:
    """The branch that the question gives for all decisions at once, or ""."""
    for match in _DEFAULT.finditer(masked.text):
        branch = masked.mentions[match["a"] or match["b"] or match["c"]]
        if not branch.nodes and labelled(branch.text, graph.edges):
            return Masked(masked.text.replace(match[0], "~"), masked.mentions), branch.text
    return masked, ""


def take_conditions(masked: Masked, graph: Graph) -> tuple[Masked, list[tuple[str, str]]]:
    """The decisions with their branches, and the question with "~" in their place."""
    text, named, marks = masked.text, masked.named, re.findall(MARK, masked.text)
    conditions = []
    for branch, decision in sorted(_pair_up(masked, graph).items()):
        conditions.append((min(named[decision].nodes), named[branch].text))
        text = text.replace(marks[branch], "~")
        # "Start at A and take Yes" also says where to begin, so that mention stays.
        if not re.search(rf"(start|begin)\w* (at|from|in|with|on) {THE}{marks[decision]}", text):
            text = text.replace(marks[decision], "~")
    if len(dict(conditions)) < len(conditions):
        text = _IN_TURN.sub("~", text)
    return Masked(text, masked.mentions), conditions


def _pair_up(masked: Masked, graph: Graph) -> dict[int, int]:
    """For each mention that is a branch, the place of its decision among the mentions."""
    named, links = masked.named, re.split(MARK, masked.text)[1:-1]
    decision_of: dict[int, int] = {}
    # The surest wordings go first: in "at A take Yes at B take No", the loose ones would mislead.
    for wording, offset in ((_IS, 1), (_AT, 0), (_IS_LOOSELY, 1)):
        for at, link in enumerate(links):
            branch, decision = at + offset, at + 1 - offset
            unused = {branch, decision}.isdisjoint([*decision_of, *decision_of.values()])
            fits = _is_branch(named[branch], named[decision], graph, stated=wording is _IS)
            if unused and fits and wording.fullmatch(link):
                decision_of[branch] = decision
    for at, link in enumerate(links):
        unused = at + 1 not in (*decision_of, *decision_of.values())
        again = unused and at in decision_of and _THEN.fullmatch(link)
        if again and _is_branch(named[at + 1], named[decision_of[at]], graph, stated=False):
            decision_of[at + 1] = decision_of[at]
    return decision_of


def _is_branch(branch: Mention, decision: Mention, graph: Graph, stated: bool) -> bool:
    """Whether the decision has this branch, or may have it under a label that the parse lost."""
    if len(decision.nodes) != 1:
        return False
    (node,) = decision.nodes
    exits = [edge for edge in (*graph.edges, *graph.candidates) if edge.source == node]
    if labelled(branch.text, exits) or polarity(branch.text) is not None:
        return True
    return not branch.nodes and (stated or graph.is_decision(node))
