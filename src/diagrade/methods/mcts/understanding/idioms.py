"""Turns of phrase that would mislead the cues, and the plain words that replace them."""

from diagrade.methods.mcts.understanding.cues import ARROW, NODE, cue
from diagrade.methods.mcts.understanding.mentions import Masked

_LACKS = r"((that|which) )?((has|have|with) no|without( any)?)"
_IDIOMS = [
    (cue(pattern), plain)
    for pattern, plain in (
        (r"(please )?((answer|reply|say)( with)? )?(yes|true)\W*(or |/)\W*(no|false)[.:?]?", ""),
        (r"or not", ""),
        (rf"(by )?(following|along|using) (the |one or more )?{ARROW}(?! from| labell?ed)", ""),
        (r"(in|of) (this|the) (flow ?chart |process )?(flow ?chart|diagram|chart|picture),", ""),
        (
            rf"(count(ing)? )?(each|every|one) {ARROW} (\w+ )?(as|is) (one|1|a) (step|move)",
            "by_arrows",
        ),
        (rf"(one|1|a|each) (step|move) (is|per|means|being) (one |an |1 )?{ARROW}", "by_arrows"),
        (r"(includ|count)(e|ing)? (both|the first and (the )?last)( (ends|of them))?", "inclusive"),
        (r"both( ends)? included", "inclusive"),
        (r"(not (counting|including)|excluding|other than|apart from|besides) it(self)?", ""),
        (rf"(not counting|excluding|other than|apart from|besides) (that|the removed) {NODE}", ""),
        (r"at (any|all|every) (depth|level)s?|directly or indirectly|direct or indirect", "anyhow"),
        (r"(no matter|regardless of|whatever|whichever) [a-z ]*(?=[,.?])", "always"),
        (rf"{_LACKS} (outgoing {ARROW}|successors?|children)", "end"),
        (rf"{_LACKS} (incoming {ARROW}|predecessors?|parent)", "start"),
        (r"(in|with|by) (a single|just one|only one) (step|move|hop)", "in one step"),
    )
]


def plainly(masked: Masked) -> Masked:
    text = masked.text
    for idiom, plain in _IDIOMS:
        text = idiom.sub(plain, text)
    return Masked(" ".join(text.split()), masked.mentions)
