"""Pairing each branch that a question names with its decision."""

import re
from itertools import pairwise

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
_THEN = re.compile(r"( (the|on the|at) first( time| visit| pass)?)?,? (and |but )?(then |later )?")
_LATER = cue(r"(on )?the (second|next) (time|visit|pass)")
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
    """The decisions with their branches, and the question with "~" in place of each branch."""
    marks = list(re.finditer(MARK, masked.text))
    links = [masked.text[left.end() : right.start()] for left, right in pairwise(marks)]
    named = masked.named
    decision_of: dict[int, int] = {}

    def pair(branch: int, decision: int) -> None:
        is_free = branch not in decision_of and decision not in decision_of
        if is_free and branch not in decision_of.values():
            decision_of[branch] = decision

    # The surest wordings go first: in "at A take Yes at B take No", the loose ones would mislead.
    for wording, offset in ((_IS, 1), (_AT, 0), (_IS_LOOSELY, 1)):
        for at, link in enumerate(links):
            branch, decision = at + offset, at + 1 - offset
            fits = _is_branch(named[branch], named[decision], graph, wording is _IS)
            if fits and wording.fullmatch(link) and decision not in decision_of.values():
                pair(branch, decision)
    for at, link in enumerate(links):
        earlier = decision_of.get(at)
        repeats = earlier is not None and "first" in link or "then" in link  # noqa: RUF021
        if earlier is not None and repeats and _THEN.fullmatch(link):
            if _is_branch(named[at + 1], named[earlier], graph, False):
                pair(at + 1, earlier)

    text = masked.text
    for branch, decision in decision_of.items():
        text = text.replace(marks[branch][0], "~")
        # "From A take Yes" also says where to begin, so that mention stays.
        if not cue(rf"(start|begin)\w* (at|from|in|with|on) {THE}{marks[decision][0]}").search(
            text
        ):
            text = text.replace(marks[decision][0], "~")
    conditions = [
        (min(named[decision].nodes), named[branch].text)
        for branch, decision in sorted(decision_of.items())
    ]
    if len(dict(conditions)) < len(conditions):
        text = _LATER.sub("~", text)
    return Masked(text, masked.mentions), conditions


def _is_branch(branch: Mention, decision: Mention, graph: Graph, stated: bool) -> bool:
    """Whether the decision has this branch, or may have it under a label that the parse lost."""
    if len(decision.nodes) != 1:
        return False
    (node,) = decision.nodes
    exits = [edge for edge in (*graph.edges, *graph.candidates) if edge.source == node]
    if labelled(branch.text, exits) or polarity(branch.text) is not None:
        return True
    return not branch.nodes and (stated or graph.is_decision(node))
