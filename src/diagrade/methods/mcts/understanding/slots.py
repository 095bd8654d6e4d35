"""The parts of a masked question that need no diagram: its labels' roles and a count of steps."""

import re
from dataclasses import dataclass

from diagrade.methods.mcts.understanding.numbers import with_digits
from diagrade.methods.mcts.understanding.words import MARK, cue, gloss

_A = r"(?:(?:NODE|STEP|DECISION|BRANCH|TEXT) )*@"
_SOME = rf"(?:SHARE )?{_A}(?: (?:, )?(?:AND |, ){_A})*"
_ONE_ARROW = rf"ARROW (FROM {_A} TO|BETWEEN {_A} AND|@ TO) {_A}|(FROM )?@ (TO|LEAD) @ OF ARROW"
_ITS_ARROWS = r"( NODE| STEP)?( ,)?(( AND)?( ALL)? IT ARROW( ,)?)?( SHARE| ALL| BY| HAVE)*"
_CUT = cue(rf"(REMOVE|NONE( VISIT)?) ({_ONE_ARROW})|({_ONE_ARROW}) (BY )?REMOVE")
_AVOID = cue(rf"(REMOVE( OF)?|AVOID|NONE( VISIT| VIA| EXIST)?) {_SOME}|{_SOME}{_ITS_ARROWS} REMOVE")
_EXCEPT = cue(rf"EXCLUDE {_SOME}")
_VIA = cue(rf"(VIA|(?<=@ )VISIT|(?<=PATH )VISIT) {_SOME}")
_STEPS = cue(r"[2-9]|[1-9]\d+")
_ONE_UNIT = re.compile(r"(?<!\d)1[ -]?(level|link|tier|layer|generation|[级层]|个层)")
_CONVENTION = cue(r"ROOT(?! ONE LEVEL)|ZERO|~")
_ONE_AT_MOST = cue(r"DEPTH OF ONE|BOUND (\w+ )?ONE|(ONE|BONE) (\w+ )?BOUND")


@dataclass(frozen=True)
class Slots:
    text: str
    """The question, with a mark for each label and "~" for its conditions."""
    gloss: str
    """Its concepts, less the premises below."""
    marks: str
    """The distinct labels that the question is about, in order."""
    steps: int | None = None
    avoid: str = ""
    cut: str = ""
    """The source and the target of each arrow that is out of use."""
    without: str = ""
    via: str = ""


def slots_of(text: str, whether: bool) -> Slots:
    concepts, cut = _take(_CUT, gloss(with_digits(text)), "REMOVED")
    concepts, avoid = _take(_AVOID, concepts, "REMOVED")
    concepts, without = _take_if_others_stay(_EXCEPT, concepts, "")
    # In a yes/no question, the node in the middle is part of what is asked.
    concepts, via = (concepts, "") if whether else _take_if_others_stay(_VIA, concepts, "VIA")
    marks = "".join(mark for mark in _marks(concepts) if mark not in avoid)
    counted = _STEPS.search(concepts)
    # A 1 more often sets a convention ("the root is level 1") than counts steps.
    plain_one = _ONE_UNIT.search(text) and len(marks) == 1 and not _CONVENTION.search(concepts)
    is_one = plain_one or _ONE_AT_MOST.search(concepts)
    steps = int(counted[0]) if counted else 1 if is_one else None
    if steps == 1:
        concepts = cue("ONE").sub("#", concepts)
    return Slots(text, _STEPS.sub("#", concepts), marks, steps, avoid, cut, without, via)


def _marks(concepts: str) -> str:
    return "".join(dict.fromkeys(re.findall(MARK, concepts)))


def _take(pattern: re.Pattern[str], concepts: str, trace: str) -> tuple[str, str]:
    phrases = "".join(match[0] for match in pattern.finditer(concepts))
    return " ".join(pattern.sub(trace, concepts).split()), "".join(re.findall(MARK, phrases))


def _take_if_others_stay(pattern: re.Pattern[str], concepts: str, trace: str) -> tuple[str, str]:
    """In "Apart from X, what does it reach?", X is still what the question is about."""
    rest, taken = _take(pattern, concepts, trace)
    return (rest, taken) if _marks(rest) or "REMOVED" in rest or "~" in rest else (concepts, "")
