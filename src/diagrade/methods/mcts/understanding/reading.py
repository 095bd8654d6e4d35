"""A question's analysis: its slots, its rules for a route, and the relations that it states.

The classifier can't tell "A heads B" from "A is headed by B" for certain. So where every clause has
a subject, a relation and an object, grammar decides the direction and the classifier doesn't.
"""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from diagrade.diagram.graph import Category
from diagrade.methods.mcts.goals import Rules
from diagrade.methods.mcts.graph import Graph, Nodes, Tree, tree_of
from diagrade.methods.mcts.labels import polarity
from diagrade.methods.mcts.understanding.classifier import RELATIONS, VERBS
from diagrade.methods.mcts.understanding.conditions import take_conditions
from diagrade.methods.mcts.understanding.mentions import Mention, mask
from diagrade.methods.mcts.understanding.words import (
    MARK,
    Slots,
    count_in,
    cue,
    gloss,
    is_chinese,
    slots_of,
)
from diagrade.questions.types import Form, Query

_A = r"((NODE|STEP|DECISION|TEXT|START|END|AT) )*"
_FROM = cue(
    rf"(FROM|AFTER|OUTGOING|BETWEEN|START AT) {_A}(?P<mark>@)|(?P<marked>@) (NODE )?START(?! AT)"
)
_TO = cue(rf"(TO|REACH|BEFORE|LEAD|END AT) {_A}(?P<mark>@)|(?P<marked>@) TO(?= [,.]|$)")
_ASKS_WHICH = cue(r"WHICH|LIST|COUNT|HOW|LENGTH|TRACE|DEPTH|KIND|ELSEWHERE")
_ASKS_WHETHER = re.compile(
    r"(^|[.,:;?] )(is|are|does|do|did|can|could|may|must|will|would|has|have|should)\b"
)
_OPENS_WITH_A_VERB = re.compile(rf"(is|are|does|do|can) (the )?{MARK}[^.?:;]*[.?]?$")
_OPEN_QUESTION = re.compile(r"(^|[.,:;?] )(\w+ )?(what|which|who|whom|where|how|why)\b")
_COUNTS = cue(r"COUNT|LENGTH|WHICH SHORTEST (STEP|ARROW)")
_ASKS_FOR_NODES = cue(r"(WHICH|LIST) (NODE|ANCESTOR)(?! COUNT)|^(?!.*COUNT).*(#|NEAREST|MEET)")

Reach = Literal["near", "far", ""]
ASKED = "*"
"""Stands for the nodes that a question asks for."""

_RELATIONS = {name: sense for name, sense in RELATIONS.items() if not name.startswith("GRAND")}
_RELATIONS["REACH"] = ("flow", True)
_NEAR = cue("DIRECT|PARENT|CHILD|SUCCESSOR|PREDECESSOR|NEXT (AFTER|BEFORE)")
_FAR = cue("FAR|ANCESTOR|DESCENDANT")
# Each clause gets a subject of its own, and each agent a "by".
_SPELT_OUT = [
    (re.compile(pattern.replace("@", MARK)), meant)
    for pattern, meant in (
        (r"^(?:does|is) (@), (?:which|whom?) ([^,]*@[^,]*), ", r"\1 \2, \1 "),
        (r"(@),? ((?:to|by|under|from|of|in) )?(?:which|whom?)\b", r"\1, \2\1"),
        (r"(@) that (?=ha(s|ve) )", r"\1, \1 "),
        # A bare "it" may mean either label.
        (r"(@),? and (?:does |is )?(?:that(?: one| node)?|the latter)\b", r"\1, \1"),
        (r"(@),(?:而|且|并且)?后者", r"\1, \1"),
        (r"(@),? whose\b", r"\1, \1's"),
        (r"\bto by\b", "by"),
        (r"(?<=@ )(both|run(?= before| after))\b|\bthe (team|group|class)(?= @)|既", ""),
        (r"[由受](?=@|谁|什么|哪)|归(?=(@|谁)(直接)?管)", "被"),
        (r"是(?=@(直接)?(造成|导致|引起|触发)的)", "被"),
    )
]
_BETWEEN_CLAUSES = cue(r"[,.]|AND(?: NEXT)?")
_ASKING = cue(r"(WHICH|LIST|COUNT)( WHICH| OF THESE| THESE| ALL| NODE| STEP| \?)*")
_SLIGHT = cue(r"(AT )?DIAGRAM( AT)?|DIRECT|FAR|NODE|SELF|ORDER|WHETHER|VALID|CAN|ALL|NEXT")
_PARTS = {
    "a": rf"(?P<a>{MARK}|\*)",
    "b": rf"(?P<b>{MARK}|\*)",
    "r": rf"(?P<relation>{'|'.join(_RELATIONS)})",
    "noun": rf"(?P<relation>{'|'.join(name for name in _RELATIONS if name not in VERBS)})",
    "p": r"(?P<preposition>BY|FROM|TO|AT|OF|BELOW|BOUND|HAVE)",
}
# Each shape of clause, and whether `a` is its subject.
_CLAUSES = [
    (re.compile(shape.format(**_PARTS)), a_is_subject)
    for shape, a_is_subject in (
        ("{a} {r}( {p})? {b}", True),  # A heads B; A is headed by B
        ("{a}( AT)? {b} OF {noun}", True),  # A is B's parent
        ("{a} AT {b} {noun}", True),  # A在B之下
        ("{a} {b} {r}( {p})?", False),  # whom B heads
        ("{a} OF {noun} {b}", False),  # A's parent is B
        ("{a} HAVE {b} {noun}", False),  # A has B as its parent
        ("{a} HAVE (?P<relation>PARENT|CHILD|SUCCESSOR|PREDECESSOR) {b}", False),  # A has a child B
        ("{p} {a} {b} {r}( TO)?", False),  # by whom B is headed
        ("{a} {p} {b} {r}( OF)?", True),  # A被B领导
    )
]
_ELLIPSIS = re.compile(rf"({MARK}) (BY|FROM|TO|AT|OF) ({MARK})")


class Statement(NamedTuple):
    """`first` is earlier in a flow than `second`, or higher in a tree."""

    axis: str
    first: str
    second: str
    reach: Reach


@dataclass(frozen=True)
class Reading:
    """A question, analysed against one graph. `whether` says that it wants a yes or a no."""

    query: Query
    graph: Graph
    slots: Slots
    mentions: dict[str, Mention]
    rules: Rules
    whether: bool

    @property
    def nodes(self) -> tuple[Nodes, ...]:
        """The distinct nodes that the question is about, in its order."""
        return self.named(self.slots.marks)

    @property
    def tree(self) -> Tree:
        return tree_of(self.graph)

    @property
    def origin(self) -> Nodes:
        return self._marked_by(_FROM)

    @property
    def target(self) -> Nodes:
        return self._marked_by(_TO)

    @property
    def pair(self) -> tuple[Nodes, Nodes]:
        """The first two nodes, turned if the question goes from the second or to the first."""
        first, second = self.nodes[:2]
        turned = self.origin == second or (self.target == first and not self.origin)
        return (second, first) if turned else (first, second)

    @cached_property
    def counting(self) -> bool:
        form, choices = self.query.form, self.query.choices
        if choices:
            are_labels = all(choice in self.graph.labels.values() for choice in choices)
            return not are_labels and all(count_in(choice) is not None for choice in choices)
        if form in (Form.OPEN, Form.TEXT):
            return self.has(_COUNTS) and not self.has(_ASKS_FOR_NODES)
        return form is Form.NUMBER

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        """What the question's clauses state, if they are plain and suit this kind of diagram."""
        found = statements_in(self.slots.text, self.graph.diagram.category)
        return found if self.tree.is_tree or all(each.axis == "flow" for each in found) else ()

    def named(self, marks: str) -> tuple[Nodes, ...]:
        return tuple(self.mentions[mark].nodes for mark in marks)

    def has(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.slots.gloss))

    def _marked_by(self, role: re.Pattern[str]) -> Nodes:
        match = role.search(self.slots.gloss)
        return self.mentions[match["mark"] or match["marked"]].nodes if match else Nodes()


def analyse(query: Query, graph: Graph) -> Reading | None:
    """None if a premise names a node or an arrow that isn't there."""
    masked = mask(query.question, graph)
    text, rules = take_conditions(masked, graph)
    whether = wants_yes_or_no(query, text)
    slots = slots_of(text, whether)
    reading = Reading(query, graph, slots, masked.mentions, rules, whether)
    ends = reading.named(slots.cut)
    arrows = zip(ends[::2], ends[1::2], strict=True)
    cut = {(source, target) for first, second in arrows for source in first for target in second}
    drawn = {(edge.source, edge.target) for edge in (*graph.edges, *graph.candidates)}
    premises = reading.named(slots.cut + slots.avoid + slots.without + slots.via)
    if not all(premises) or (cut and not cut & drawn):
        return None
    avoid = Nodes().union(*reading.named(slots.avoid))
    return replace(reading, rules=replace(rules, avoid=avoid, cut=frozenset(cut)))


def wants_yes_or_no(query: Query, text: str) -> bool:
    if query.choices:
        options = {polarity(choice) for choice in query.choices}
        return options == {True, False} and not _ASKS_WHICH.search(gloss(text))
    if query.form is not Form.OPEN:
        return query.form is Form.YES_NO
    if "WHETHER" in gloss(text):
        return True
    if _OPENS_WITH_A_VERB.match(text):  # A later "which" begins a relative clause.
        return True
    polite = re.match(
        r"(can|could|would) you (please )?(tell|list|name|give|show|count|trace)", text
    )
    return bool(_ASKS_WHETHER.search(text)) and not (polite or _OPEN_QUESTION.search(text))


def statements_in(text: str, category: Category) -> tuple[Statement, ...]:
    """One for each clause of a masked question, or none unless every clause is plain."""
    for pattern, meant in _SPELT_OUT:
        text = pattern.sub(meant, text)
    if category != "fishbone":  # There, it is a cause that is responsible.
        text = text.replace("responsible for", "in charge of")
    concepts = gloss(text)
    found: list[Statement] = []
    last: re.Match[str] | None = None
    for whole in _BETWEEN_CLAUSES.split(concepts):
        clause = " ".join(_SLIGHT.sub("", _ASKING.sub(ASKED, whole)).split())
        if not clause:
            continue
        if last and (short := _ELLIPSIS.fullmatch(clause)):  # "A is headed by B, and B by C"
            clause = f"{short[1]} {last['relation']} {short[2]} {short[3]}"
        elif last and clause.split()[0] in (
            VERBS if is_chinese(text) else _RELATIONS
        ):  # "B reports to A and heads C"
            clause = f"{last['a']} {clause}"
        fits = ((shape.fullmatch(clause), a_is_subject) for shape, a_is_subject in _CLAUSES)
        last, a_is_subject = next((fit for fit in fits if fit[0]), (None, True))
        if last is None or not (sense := _sense(last, text, category)):
            return ()
        axis, subject_first = sense
        first, second = last.group("a", "b")[:: 1 if subject_first == a_is_subject else -1]
        found.append(Statement(axis, first, second, _reach(whole, concepts)))
    return tuple(found)


def _sense(clause: re.Match[str], text: str, category: Category) -> tuple[str, bool] | None:
    """The relation's axis, and whether the clause's subject comes first on it."""
    relation, preposition = clause["relation"], clause.groupdict().get("preposition")
    axis, subject_first = _RELATIONS[relation]
    if relation in ("CAUSE", "CONTRIBUTE") and category == "flowchart":
        axis, subject_first = "flow", True
    # "Leads from" only says where a way begins, and a tree has no fixed before and after.
    if (relation, preposition) == ("LEAD", "FROM") or (
        axis == "flow" and category != "flowchart" and relation not in ("LEAD", "ENTERED")
    ):
        return None
    chinese = is_chinese(text)
    if chinese and clause.re is _CLAUSES[0][0] and relation not in (*VERBS, "REACH"):
        # In "A之后是B" it is B that is after, but in "A高于B" it is A that is above.
        return axis, subject_first == bool(re.search("[高低]于", text))
    is_passive = (
        (preposition == "BY" and not (chinese and relation == "BELONG"))
        or relation == "ENTERED"
        or (relation == "HOLD" and preposition in ("AT", "FROM", "BELOW", "BOUND"))
        or (relation in ("REACH", "CONTRIBUTE") and preposition == "FROM")
    )
    return axis, subject_first != is_passive


def _reach(clause: str, question: str) -> Reach:
    if _FAR.search(question):
        return "far"
    return "near" if _NEAR.search(clause) else "far" if "REACH" in clause else ""
