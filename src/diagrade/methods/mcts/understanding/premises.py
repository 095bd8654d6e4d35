"""Taking out of a question what it lays down: conditions, removals, waypoints and step counts."""

import re

from diagrade.methods.mcts.graph import Graph, Nodes
from diagrade.methods.mcts.rules import Rules
from diagrade.methods.mcts.understanding.conditions import take_conditions, take_default
from diagrade.methods.mcts.understanding.cues import (
    ARROW,
    MARK,
    NODE,
    NUMBER,
    NUMBERS,
    ORDINALS,
    THE,
    cue,
)
from diagrade.methods.mcts.understanding.idioms import plainly
from diagrade.methods.mcts.understanding.mentions import Masked, Mention, mask
from diagrade.methods.mcts.understanding.reading import Reading
from diagrade.questions.types import Query

_LIST = rf"{THE}@(?:(?:,| and| or|, and|, or) {THE}@)*"
_GONE = (
    r"(is|are|was|were|gets?|becomes?|has been|had been) (\w+ly )?(removed|deleted|blocked|cut|"
    r"disabled|closed|unavailable|broken|taken (out|away)|gone|dropped)|fails|failed|"
    r"(cannot|can't|could not) be (used|passed|performed|completed|entered)"
)
_REMOVE = (
    r"(remov|delet|block|disabl|cutt?|dropp?)(e|es|ed|s|ing)?|removal of|tak(e|ing) (out|away)"
)
_ONE_ARROW = rf"(the )?{ARROW} (from {THE}@ to|between {THE}@ and|@ ?(->|→)) {THE}@"
_CUT = cue(rf"({_REMOVE}|without( using)?) {_ONE_ARROW}|{_ONE_ARROW} ({_GONE})")
_AVOID = cue(
    rf"({_REMOVE}|avoid(s|ing)?|bypassing|without( \w+ing)?( through| by| via)?) {_LIST}|"
    rf"{_LIST}( {NODE})?( \(?(and|with) (all )?its {ARROW}\)?)? ({_GONE})|with {_LIST} removed"
)
_EXCEPT = cue(rf"(except( for)?|other than|besides|apart from|excluding|not counting) {_LIST}")
_VIA = cue(rf"(via|by way of|(?<=@ )through|(passing|going|that \w+) through) {_LIST}")
_UNIT = rf"(?:{ARROW}|steps?|hops?|moves?|levels?)"
_ORDINAL = rf"\d{{1,6}}(st|nd|rd|th)|{'|'.join(ORDINALS[2:])}"
_WITHIN = cue(
    rf"(within|at most|up to|no more than|a maximum of) (?P<a>{NUMBER}) {_UNIT}|"
    rf"((one|1) (to|or) )(?P<b>{NUMBER}) {_UNIT}|"
    rf"(?P<c>{NUMBER})( or (fewer|less) {_UNIT}| {_UNIT} or (fewer|less))"
)
_EXACTLY = cue(
    rf"(?P<a>{NUMBER}) (more |further )?{_UNIT}|(?P<b>{_ORDINAL}) {NODE}(?= (after|before|from))"
)
_START_BY_NAME = cue(
    rf"(?:(?<=from )|(?<=after )|(?<=follows ))(the )?(start|beginning)( {NODE})?(?! {THE}@)"
)
_END_BY_NAME = cue(
    rf"(?:(?<=to )|(?<=before )|(?<=precedes ))(the end|end|finish)( {NODE})?(?! ({THE}@|up|at|in))"
)


def take_apart(query: Query, graph: Graph) -> Reading | None:
    """None if a premise names a node that isn't there."""
    masked, otherwise = take_default(plainly(mask(query.question, graph)), graph)
    masked, conditions = take_conditions(masked, graph)
    masked, arrows = _take(_CUT, masked)
    masked, avoid = _take(_AVOID, masked)
    masked, without = _take(_EXCEPT, masked)
    masked, via = _take(_VIA, masked)
    pairs = zip(arrows[::2], arrows[1::2], strict=True)
    cut = {(source, target) for first, second in pairs for source in first for target in second}
    drawn = {(edge.source, edge.target) for edge in (*graph.edges, *graph.candidates)}
    if not all((*arrows, *avoid, *without, *via)) or (cut and not cut & drawn):
        return None
    bound = _WITHIN.search(masked.text)
    counted = bound or _EXACTLY.search(masked.text)
    if counted:
        masked = Masked(masked.text.replace(counted[0], "~", 1), masked.mentions)
    return Reading(
        query,
        graph,
        _name_start_and_end(masked, graph),
        Rules(tuple(conditions), otherwise, frozenset().union(*avoid), frozenset(cut)),
        tuple(via),
        frozenset().union(*without),
        _number(counted) if counted else None,
        bool(bound),
    )


def _take(pattern: re.Pattern[str], masked: Masked) -> tuple[Masked, list[Nodes]]:
    phrases = "".join(match[0] for match in pattern.finditer(masked.text))
    nodes = [masked.mentions[mark].nodes for mark in re.findall(MARK, phrases)]
    return Masked(pattern.sub("~", masked.text), masked.mentions), nodes


def _number(match: re.Match[str]) -> int:
    word = next(filter(None, match.groupdict().values()))
    if word[0].isdigit():
        return int(word.rstrip("stndrh"))
    return (NUMBERS if word in NUMBERS else ORDINALS).index(word)


def _name_start_and_end(masked: Masked, graph: Graph) -> Masked:
    """Read "from the start" and "to the end" as mentions, whatever those nodes are called."""
    start, end = "\uf8fe", "\uf8ff"
    text = _END_BY_NAME.sub(end, _START_BY_NAME.sub(start, masked.text))
    implied = {start: Mention("start", graph.starts), end: Mention("end", graph.ends)}
    return Masked(text, masked.mentions | implied)
