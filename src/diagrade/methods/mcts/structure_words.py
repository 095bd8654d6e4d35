"""Turning a question about a diagram's structure into a string with one letter for each concept.

"Which fields does the table 'Order' have?" becomes `QAnh`. A word that is neither a concept, a
name nor a filler leaves the question unread, so that no condition in it is passed over.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from diagrade.diagram.graph import Diagram, Group, Node
from diagrade.methods.mcts.labels import closest

Thing = TypeVar("Thing", Node, Group)

_NUMBERS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
_NUMBER = rf"(?:\d+|{'|'.join(_NUMBERS)})"
_PICTURE = r"(?:diagram|picture|image|figure|chart|flowchart|schema|model|graph|drawing)"
_EDGE = r"(?:relation(?:ship)?|connection|connector|link|edge|line)"
_CONCEPTS = {
    " ": rf"(?:in|on|of) (?:the|this) (?:(?:class|uml|er|architecture|whole) )*{_PICTURE}"
    rf"|(?:the|this) (?:(?:class|uml|er|architecture) )*{_PICTURE} (?:have|has|contain|show)s?"
    r"|in (?:total|all)|(?:on|at) (?:both|each|either) (?:side|end)s?|(?:can|could) you",
    "C": r"how many|(?:what(?: is|'s) |give |tell me )?(?:the )?(?:total )?(?:number|count) of"
    r"|count",
    "Q": r"which|what's|what|who|list|name(?= (?:all|the|every))|give|show me|tell me|identify",
    ">": rf"(?:more than|fewer than|less than|at least|at most|exactly|over|only) {_NUMBER}"
    rf"|{_NUMBER} or more|multiple|several|{_NUMBER}",
    "k": r"primary keys?",
    "j": r"foreign keys?",
    "N": r"entit(?:y|ies)|class(?:es)?|tables?|components?|nodes?|box(?:es)?|elements?|steps?",
    "G": r"(?:cluster|group|package|(?:swim ?)?lane|container|frame)s?|boundar(?:y|ies)"
    r"|(?<=sub)graphs?",
    "W": rf"{_EDGE} labels|labels (?:of|on) (?:all )?(?:the )?{_EDGE}s",
    "E": rf"{_EDGE}s?",
    "K": r"(?:association|inheritance|generali[sz]ation|aggregation|composition)s?"
    r"|dependenc(?:y|ies)",
    "A": r"(?:attribute|field|column|variable)s?|propert(?:y|ies)",
    "M": r"(?:method|operation|function)s?",
    "L": r"label(?:l?ed|s)?|text|caption|written",
    "T": r"(?:type|kind|sort)s?",
    "D": r"directionality",
    "Y": r"(?:cardinalit|multiplicit)(?:y|ies)",
    "S": r"(?:source|origin)s?",
    "R": r"(?:target|destination)s?",
    "U": r"(?:sub-?|child |derived )(?:class(?:es)?|types?)",
    "P": r"(?:super-?|parent |base )(?:class(?:es)?|types?)",
    "H": r"(?:inherit|extend|derive)s?|derived",
    "s": r"sub-?|nested",
    "c": r"connect(?:ed|s|ing)?|related|link(?:ed|ing)|associated|attached|join(?:ed|s|ing)",
    "p": r"point(?:s|ing)?",
    "h": r"ha(?:s|ve|ving)|(?:contain|hold|include|declare|define|enclose)s?|carr(?:y|ies)",
    "i": r"(?:(?:contained|included|located|defined|declared|listed) )?(?:in|inside|within)"
    r"|belongs? to|part of|members? of",
    "x": r"not|no|without|outside|un(?=label|connect|link)|n't",
    "z": r"most|(?:largest|greatest|highest) number of",
    "f": r"from",
    "t": r"to|into",
    "b": r"between",
    "_": r"the|an?|is|are|do|does|there|of|on|with|and|by|that|all|any|every|it|its|me|please|total"
    r"|appears?|exists?|shown|drawn|used|present|altogether|different|distinct|another|other"
    r"|directly|called|named|names?|them|'s|[?.,:()]",
}
_TOKEN = re.compile(
    "|".join(
        rf"((?:{words})(?:(?![a-z])|(?<=un)|(?<=sub)|(?<=\W)))" for words in _CONCEPTS.values()
    )
    + r"|(\0)|(\S)"
)
_QUOTED = re.compile(r"""(?<!\w)['"“‘`](.+?)['"”’`](?!\w)""")
_FIRST_SENTENCE = re.compile(rf"(?:{_QUOTED.pattern}|[^?\n.]|\.(?=\S))*")
_SAMPLES = re.compile(rf"{_QUOTED.pattern}|\[[^\]]*\]|\{{[^}}]*\}}|\(e\.g\.[^)]*\)")
_ON_FORMAT = re.compile(
    r"(?:\b(?:answers?|return|reply|respond|give|write|use|output|format|json|required|must|should"
    r"|be|please|only|just|your|the|an?|as|in|of|to|for|with|and|or|one|single|each|list|numbers?"
    r"|integer|digits?|words?|phrase|names?|yes|no|commas?|separated|briefly|represent|certain"
    r"|by|side|relation|function)\b|\W)*+",
    re.I,
)
"""A sentence with any other word, such as "Return only the public ones", may hold a condition."""
_YES_NO = re.compile(r"\s*(?:is|are|do|does)\b", re.I)


@dataclass(frozen=True)
class Wording:
    concepts: str
    """It begins with C for a count, Q for a list, or ? for yes or no. `n`, `g`, `l` and `m` stand
    for the name of a node, a group, an edge and a member."""
    nodes: tuple[Node, ...]
    groups: tuple[Group, ...]
    name: str
    """The edge's label or the member's name, as it was typed."""
    kind: str
    bound: str
    """The words of `K`, and those of `>` with the number in digits."""
    words: str
    """All but the names, in lower case."""

    def says(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", self.words))


def read_wording(question: str, diagram: Diagram) -> Wording | None:
    """None if a word is unknown, or a name fits no one thing in the diagram."""
    first = _FIRST_SENTENCE.match(question.strip())
    sentence, rest = (first[0], question.strip()[first.end() :]) if first else ("", "")
    if not _ON_FORMAT.fullmatch(_SAMPLES.sub(" ", rest)):
        return None
    masked, names = _masked(sentence, diagram)
    letters = [*_CONCEPTS, "\0", "!"]
    tokens = [(letters[(m.lastindex or 0) - 1], m[0]) for m in _TOKEN.finditer(masked.lower())]
    said = dict(tokens)
    concepts = "".join(letter for letter, _ in tokens if letter not in " _")
    nodes: list[Node] = []
    groups: list[Group] = []
    name = ""
    for text in names:
        before, after = concepts.split("\0", 1)
        as_node, as_group = _named(text, diagram.nodes), _named(text, diagram.groups)
        if before.endswith("L") and not before.endswith("QL"):
            letter, before, name = "l", before[:-1], text
        elif re.search("h[AM]$", before):
            letter, name = "m", text
        elif len(as_group) == 1 and (before.endswith("G") or not as_node):
            letter, groups = "g", [*groups, *as_group]
        elif len(as_node) == 1 and (before.endswith("N") or not as_group):
            letter, nodes = "n", [*nodes, *as_node]
        else:
            return None
        concepts = before + letter + after
    # "The class 'Order'" and "the 'Order' class" are 'Order'.
    concepts = re.sub(r"(?<![QC])(?:N(?=n)|G(?=g))|(?<=n)N|(?<=g)G", "", concepts)
    concepts = re.sub(r"^Q+(?=[QC])", "", concepts)
    if _YES_NO.match(sentence):
        concepts = "?" + concepts.replace("Nn", "n")
    bound = re.sub(_NUMBER, _in_digits, said.get(">", ""))
    kind = said.get("K", "")
    wording = Wording(concepts, tuple(nodes), tuple(groups), name, kind, bound, masked.lower())
    return wording if _suits(wording, diagram) else None


def _suits(wording: Wording, diagram: Diagram) -> bool:
    """Whether the words that were taken for others, or passed over, mean no more than that."""
    is_relational = any(edge.ends for edge in diagram.edges)
    is_nested = any(other.id in g.members for g in diagram.groups for other in diagram.groups)
    return not (
        (wording.says("tables?|class(?:es)?") and not is_relational)
        # Lanes without a frame aren't found, and a pool or a cluster in a lane is no lane.
        or (wording.says("(?:swim ?)?lanes?") and (is_nested or not diagram.groups))
        or (wording.says("boxes") and any(node.shape != "box" for node in diagram.nodes))
        or wording.says("(?:to|with) (?:all|every)")
        or ("nP" in wording.concepts and wording.says("of"))  # What is A a superclass of?
    )


def _in_digits(number: re.Match[str]) -> str:
    return str(_NUMBERS.index(number[0])) if number[0] in _NUMBERS else number[0]


def _masked(sentence: str, diagram: Diagram) -> tuple[str, list[str]]:
    """With a NUL for each name. A bare name is spelt as in the diagram, and is no concept."""
    things: list[Node | Group] = [*diagram.nodes, *diagram.groups]
    labels = sorted({thing.label for thing in things if thing.label}, key=len, reverse=True)
    spellings = (
        re.escape(label) if _is_concept(label) else f"(?i:{re.escape(label)})"
        for label in labels
        if not (label.islower() and _is_concept(label))
    )
    name = re.compile("|".join([_QUOTED.pattern, *(rf"(?<!\w){s}(?!\w)" for s in spellings)]))
    sentence = sentence.replace("\0", " ").replace("(s)", "s")
    return name.sub(" \0 ", sentence), [m[1] or m[0] for m in name.finditer(sentence)]


def _is_concept(label: str) -> bool:
    return any(re.fullmatch(words, label.lower()) for words in _CONCEPTS.values())


def _named(text: str, things: Sequence[Thing]) -> list[Thing]:
    spellings = closest(text, (thing.label for thing in things))
    return [thing for thing in things if thing.label in spellings]
