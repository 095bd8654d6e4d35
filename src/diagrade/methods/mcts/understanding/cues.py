"""English cues that several rules share. In a pattern, @ stands for a mention of a label."""

import re

from diagrade.methods.mcts.graph import Kind

MARK = "[\ue000-\uf8ff]"


def cue(pattern: str) -> re.Pattern[str]:
    """A pattern that matches whole words only."""
    return re.compile(rf"(?<![\w'])(?:{pattern.replace('@', MARK)})(?!\w)")


NODE = r"(?:node|step|box|boxe|block|element|shape|stage|item|state|task|symbol|activit(?:y|ie))s?"
ARROW = r"(?:arrow|edge|link|connection|connector|line|transition)s?"
BRANCH = rf"(?:{ARROW}|branch|path|route|exit|option|outcome|answer|case|side|condition)"
THE = rf"(?:(?:the|a) )?(?:(?:{NODE}|decision|question|diamond) )*(?:(?:labell?ed|called|named) )?"
"""What may come between a preposition and its mention, as in "from the step called @"."""
NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
NUMBER = rf"(?:\d{{1,6}}|{'|'.join(NUMBERS)})"

COUNT = cue(r"how many|(number|count) of|(^|(?<=[.,?] ))count|length of|how (long|far)|distance")
COUNTED_ARROWS = cue(rf"(many|number of|count|total) (\w+ ){{0,3}}?({ARROW}|hops|moves|branches)")

START = cue(r"starts?|starting|begins?|beginning|first|initial|entry|root|top(most)?")
END = cue(
    r"ends?|ending|endings|end ?points?|last|final|finally|finish(es)?|terminates?|stops?|"
    r"possible outcomes|concludes?|leaf|leaves(?! @)|effect|terminal states?"
)
KINDS: dict[Kind, re.Pattern[str]] = {
    "decision": cue(r"decisions?|diamonds?|rhombus(es)?|conditionals?"),
    "input/output": cue(r"inputs?|outputs?|i/o|parallelograms?"),
    "terminal": cue(r"terminators?|terminals?|ovals?|rounded|start ?(/|or|and) ?end"),
    "process": cue(rf"(process|action|operation) {NODE}|rectang(les?|ular)|a process"),
}

AT_ONCE = cue(r"direct(ly)?|immediate(ly)?|straight|next|right (after|before)|just")
ANY_DISTANCE = cue(
    r"reach\w*|eventually|ultimately|downstream|upstream|indirect(ly)?|later|anywhere|some point|"
    r"any_distance"
)
UNREACHABLE = cue(
    r"unreachable|inaccessible|cut off|stranded|disconnected|"
    r"(no longer|never|not|cannot|\w+n't|impossible to) (\w+ ){0,3}?"
    r"(reach\w*|visited|executed|run|accessible|get to)"
)
PREREQUISITE = cue(
    r"prerequisites?|preconditions?|must|always|necessar(y|ily)|unavoidabl[ey]|mandatory|"
    r"(have|has|need|needs|guaranteed|certain) to|required|inevitabl[ey]|dominat\w+|"
    r"(every|each) (possible )?(path|route|way|run)"
)
PATH = cue(r"paths?|routes?|sequence|trace|in order")

PARENT = cue(r"parent|(directly|immediately|right|just) above|@ (reports?|belongs?) (directly )?to")
CHILDREN = cue(
    r"child|children|(direct|immediate) (reports?|sub\w+)|(?<!@ )reports? (directly )?to|"
    r"(directly|immediately|right|just) (below|under|beneath)"
)
DESCENDANTS = cue(r"descendants?|below|under(?! wh)|underneath|beneath")
ANCESTORS = cue(r"ancestors?|above(?= (the )?@)")
