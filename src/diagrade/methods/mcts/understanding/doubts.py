"""Signs that a question asks for something other than the goal that its cues suggest."""

from diagrade.methods.mcts.goals import EdgeBetween, EdgeLabel, Intent, Neighbours, Sweep, Walk
from diagrade.methods.mcts.rules import Rules
from diagrade.methods.mcts.understanding.cues import ARROW, NODE, NUMBERS, UNREACHABLE, cue
from diagrade.methods.mcts.understanding.reading import Reading

_RELATIVE = r"(parent|child|children|successor|predecessor|ancestor|descendant)s?"
OUT_OF_SCOPE = cue(
    "|".join(
        [
            # What a graph doesn't hold: reasons, looks, places and the words within labels.
            r"why|who(?!.* reports? )|whose|explain|summari[sz]e|purpose|mean(s|ing)",
            r"describe (?!the (path|route))\w+|cost|minutes|hours|days",
            r"colou?r(s|ed)?|red|green|blue|yellow|dashed|dotted|font|title|(swim)?lanes?",
            r"(left|right)most|(left|right) of|(on|to) the (left|right)|next to",
            r"words?|letters?|mentions?|(start|begin|end)s? with (?!@|the @)\w+",
            # What no goal covers.
            r"longest|most|least|maximum|largest|deepest|closest|nearest|f[au]rthest|than",
            r"only|same|loops?|cycles?|siblings?|common|depth of|levels?|grand\w+|subtree",
            r"(all|many|different|possible|distinct) (the |\w+ )?(paths|routes|ways)",
            r"swapped|reversed|inserted|added|replaced|penultimate|(second|next).to.last|next ~",
            r"(first|last|final) (decision|diamond|input|output)s?|to the (root|top|start)",
            rf"(is|the) (first|last|final) {NODE} (on|in|of) (the|a) (\w+ )?(path|route)",
            rf"{_RELATIVE} of (which|what|the {_RELATIVE}|@ @)|@ as (an?|its|their) {_RELATIVE}",
        ]
    )
)
NEGATION = cue(r"not|never|cannot|\w+n't|invalid|impossible|absent|missing")
# Whatever of these is left, once the goal has taken its share, changes the question's sense.
_UNREAD = cue(
    r"if|when|unless|assum\w+|suppos\w+|provided|no|without|except|exclud\w+|ignor\w+|itself|"
    r"remov\w+|delet\w+|blocked|skip\w*|avoid\w*|twice|again|second|third|"
    rf"\d+(st|nd|rd|th)?|{'|'.join(NUMBERS[2:])}"
)
# An "if" is accounted for when its clause held a premise, or says where to set out.
_PREMISE = cue(
    r"(if|when|assum\w+|suppos\w+|provided)(?=[^,.?]*(~|(from|at|after|follow|leave)\b[^,.?]*@))"
)
_ASKS_FOR_BRANCHES = cue(
    rf"(what|which|list)( is| are| the| all)* (conditions?|answers?|branch(es)?|options|{ARROW})|"
    rf"(labels?|written|text) (on|of) (the|its) (\w+ )?({ARROW}|branch(es)?)"
)


def misses_something(intent: Intent, reading: Reading) -> bool:
    """Whether the intent leaves a premise, a negation, a number or the thing asked for unread."""
    goal = intent.goal
    rest = _PREMISE.sub("", reading.masked.text)
    if isinstance(goal, Sweep) and (goal.read in ("unreached", "cut_off") or intent.negated):
        rest = UNREACHABLE.sub("", rest)
    if intent.negated and intent.say == "items":
        rest = NEGATION.sub("", rest, count=1)
    gives_nodes = isinstance(goal, Neighbours | Walk | Sweep) and intent.say == "items"
    return (
        any(words.search(rest) for words in (_UNREAD, NEGATION, UNREACHABLE))
        or (gives_nodes and reading.has(_ASKS_FOR_BRANCHES))
        or not _heeds_premises(intent, reading)
    )


def _heeds_premises(intent: Intent, reading: Reading) -> bool:
    goal = intent.goal
    if reading.via and not (isinstance(goal, Walk) and goal.via):
        return False
    if isinstance(goal, Walk | Sweep):
        return reading.steps in (None, goal.steps)
    one_step = reading.steps == 1 and isinstance(goal, Neighbours | EdgeBetween | EdgeLabel)
    return reading.rules == Rules() and (reading.steps is None or one_step)
