"""English words that signal what a question wants. In a pattern, @ stands for a mention."""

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

# Words that a label may consist of, but that questions use for themselves too.
ORDINARY = re.compile(
    rf"{NODE}|{ARROW}|start|begin|end|stop|finish|exit|done|process|decision|input|output|flow|"
    r"flowchart|diagram|chart|next|first|last|path|route|branch|result|outcome|answer|question|"
    r"root|parent|child|count|list|number|order|return|continue|follow|go|if|then|else|otherwise|"
    r"a|i|is|in|on|to|of|and|or|all|other|valid|complete|completed|true|false|\d+|[<>=+*-]"
)
YES_OR_NO = re.compile(r"(yes|true)\W*(or |/)\W*(no|false)")
AFTER_A_PLAIN_NO = re.compile(
    r" (?!(and|then|at|to|for|on|in|from|the|what|which|where|how|branch|arrow|edge|path)\b)[a-z]"
)

# Questions that the graph can't answer, or that no goal covers.
OUT_OF_SCOPE = cue(
    r"why|who|whose|explain|describe (?!the (path|route))\w+|summari[sz]e|purpose|mean(s|ing)|"
    r"colou?r(s|ed)?|red|green|blue|yellow|dashed|dotted|font|title|(left|right)most|"
    r"(left|right) of|(on|to) the (left|right)|(swim)?lanes?|cost|minutes|hours|days|"
    r"longest|most|least|maximum|largest|deepest|loops?|cycles?|words?|letters?|"
    r"(all|many|different|possible|distinct) (the |possible |different )*(paths|routes|ways)|"
    r"swapped|reversed|inserted|added|replaced|penultimate|(second|next).to.last|"
    r"siblings?|common|depth of|levels?|grand\w+|than"
)
# Whatever of these is left, once the goal has taken its share, changes the question's sense.
UNREAD = cue(
    rf"if|when|unless|assum\w+|suppos\w+|provided|not|never|no|cannot|\w+n't|without|except|"
    rf"exclud\w+|remov\w+|delet\w+|skip\w*|avoid\w*|twice|again|second|third|\d+|{'|'.join(NUMBERS[2:])}"
)

COUNT = cue(r"how many|number of|(^|(?<=[.,?] ))count|length of|how (long|far)|distance")
COUNTED_ARROWS = cue(rf"(many|of|count|the) (\w+ ){{0,2}}?({ARROW}|hops|moves|branches)")
COUNTED_NODES = cue(r"(many|number of|count) (\w+ ){0,2}?(nodes|boxes|blocks|shapes|elements)")
ASKS_WHICH = cue(r"what|which|where|how|list|name|give|identify|trace")
ASKS_WHETHER = re.compile(
    r"(^|[.,:;] )(is|are|does|do|can|could|must|will|would|has|have)\b[^.]*$|\bwhether\b"
)
NEGATION = cue(r"not|never|cannot|\w+n't|invalid|impossible|absent|missing")

PRESENCE = cue(
    r"(is|are) there|exists?|contains?|appears?|present|includes?d?|has|have|shows?|shown|"
    r"find|found|part of|one of|occurs?|in (the|this)"
)
WHAT_KIND = cue(r"(what|which) (is the |node )?(kind|type|sort|shape|symbol)|(kind|type|shape) of")
SHAPE = cue(r"(what|which) (is the |(kind|type) of )?shape")
KINDS: dict[Kind, re.Pattern[str]] = {
    "decision": cue(r"decisions?|diamonds?|rhombus(es)?|conditionals?"),
    "input/output": cue(r"inputs?|outputs?|i/o|parallelograms?"),
    "terminal": cue(r"terminators?|terminals?|ovals?|rounded|start ?(/|or|and) ?end"),
    "process": cue(rf"(process|action|operation) {NODE}|rectang(les?|ular)|a process|^process"),
}
START = cue(r"starts?|starting|begins?|beginning|first|initial|entry|root|top(most)?")
END = cue(
    r"ends?|ending|endings|end ?points?|last|final|finally|finish(es)?|terminates?|stops?|"
    r"outcomes?|concludes?|leaf|leaves|effect|terminal"
)

DIRECTLY = cue(rf"direct(ly)?|immediate(ly)?|straight|next|right|just|{ARROW}|points?|adjacent")
NEXT = cue(
    r"next|after(wards)?|follow(s|ed|ing)?|success(ors?)|succeeds?|then|outgoing|go(es)?|leads?|"
    r"points?|proceeds?|continues?|moves?|happens?|out of|leav(e|es|ing)|takes?|taken|from"
)
PREVIOUS = cue(
    rf"before|previous|prior|preced\w+|predecessors?|incoming|(to|into|at|enters?|entering) {THE}@|"
    rf"@ (directly )?(comes? (directly )?(from|after)|follows?|(be |is )?reached (directly )?from)"
)
REACH = cue(r"reach\w*|eventually|ultimately|get (to|from)|downstream|upstream|indirectly|later")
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
PATH = cue(r"paths?|routes?|sequence|trace|in order|walk|way|visit(s|ed)")
SHORTEST = cue(r"shortest|fewest|quickest|fastest|minimum|minimal|smallest")
DIRECTION = cue(r"direction|which way|comes first|points? to the other")
LABEL = cue(r"label|labell?ed|condition|written|text|answer|outcome|branch|case|when|says?")
VALID = cue(r"valid|invalid|allowed|possible|permitted|legal|exists?|correct|appears?|real")

PARENT = cue(
    rf"parent|(directly|immediately|right|just) above|@ (reports?|belongs?) (directly )?to"
)
CHILDREN = cue(
    r"child|children|(direct|immediate) (reports?|sub\w+)|reports? directly to|"
    r"(directly|immediately|right|just) (below|under|beneath)"
)
DESCENDANTS = cue(r"descendants?|subtree|below|under|underneath|beneath")
ANCESTORS = cue(r"ancestors?|above")
ANY_DEPTH = cue(r"anyhow|descendants?|indirect(ly)?|recursively")
LEAVES = cue(r"leaf|leaves")
EFFECT = cue(r"effect|problem")
PATH_NOT_WAY = cue(r"paths?|routes?|sequence|trace|in order")
PATH_ASKED = cue(
    r"(what|which|give|list|show|write|describe|find|name)( is| me| out| the| a| one)*"
    r"( (?!end|node|step)\w+){0,2} (path|route|sequence)(?! (is taken|does))|trace|in order|"
    rf"{NODE} (\w+ ){{0,3}}(visited|on the (\w+ )?(path|route))"
)
LABEL_ASKED = cue(
    r"(what|which|list)( is| are| the)* (labels? (on|of the (arrow|edge))|conditions?|answers?)"
)
KIND_ASKED = cue(r"(next|previous|first|many|which|what) (decision|diamond|input|output)s?(?! @)")
JUST_ARROWS = cue(
    rf"(many|number of|count)( the| all)* {ARROW}(?! (\w+ )?(label|marked|go|lead|point|carr|have))"
)
ELSEWHERE = cue(r"before|after|follows?|next|preced\w+|leads?|reach\w*|children|from")
AT_ONCE = cue(r"direct(ly)?|immediate(ly)?|straight|next|right (after|before)|just")
COUNTED_STEPS = cue(rf"(many|number of|count)( the)? (steps|hops|moves|{ARROW})")
TAKES = cue(r"takes?|taken|travers\w+|executed|passe[sd]|followed|needed|required|away")
INCLUSIVE = cue(r"inclusive|including")
ANY_DISTANCE = cue(r"reach\w*|eventually|ultimately|downstream|upstream|anyhow|anywhere|some point")
ENDS_ASKED = cue(r"(which|what|many|list)( the| all)* (ends?|endings|final|terminal|outcomes)")
