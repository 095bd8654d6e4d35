"""Looking up what a class, ER or architecture diagram holds: members, groups and relations.

Trust is by fact. A table's columns may be sure while its lines are not, so each look-up asks for
just the parts of the parse that it uses, and gives no answer if one of them is in doubt.
"""

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import networkx as nx

from diagrade.diagram.graph import CARDINALITIES, Aspect, Diagram, Edge, Group, Member, Node
from diagrade.methods.mcts.labels import closest, likeness
from diagrade.methods.mcts.structure_words import Thing, Wording, read_wording
from diagrade.questions.types import Form, Items, Query

_LEAST_CONFIDENCE = 0.8
_UML_KINDS = {"triangle": "inheritance", "diamond": "aggregation", "filled diamond": "composition"}
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "more than|over": operator.gt,
    "(?:fewer|less) than": operator.lt,
    "at least|or more": operator.ge,
    "at most": operator.le,
    "": operator.eq,
}
_ARROW = " -> "
_PAIR = "(?:[bc]nn|[fc]ntn)"


class _UnsureError(Exception):
    """The parse doesn't settle this."""


def _require(is_sure: object) -> None:
    if not is_sure:
        raise _UnsureError


@dataclass(frozen=True)
class _Facts:
    """A diagram's parts, each given only if the parser is sure of it."""

    diagram: Diagram
    wording: Wording

    def need(self, *aspects: Aspect) -> None:
        _require(all(map(self.diagram.has_all, aspects)))

    def nodes(self, test: Callable[[Node], object] = bool) -> list[str]:
        self.need("nodes")
        return [node.label for node in self.diagram.nodes if test(node)]

    def edges(self, test: Callable[[Edge], object] = bool) -> list[Edge]:
        self.need("edges")
        return [edge for edge in self.diagram.edges if test(edge)]

    def groups(self, test: Callable[[Group], object] = bool) -> list[str]:
        self.need("groups")
        return [group.label for group in self.diagram.groups if test(group)]

    def inside(self, group: Group) -> set[str]:
        """The ids of the nodes and groups in it, at any depth."""
        if self.wording.says("directly"):
            return set(group.members)
        holds = nx.DiGraph((g.id, member) for g in self.diagram.groups for member in g.members)
        return nx.descendants(holds, group.id) if group.members else set()

    def nodes_in(self, group: Group) -> list[str]:
        _require(group.settled or not self.diagram.warnings)
        inside = self.inside(group)
        return [node.label for node in self.diagram.nodes if node.id in inside]

    def around(self, thing: Node | Group) -> list[str]:
        return self.groups(lambda group: thing.id in self.inside(group))

    def members(self, node: Node) -> list[Member]:
        """Those of the kind that the question names."""
        _require(node.members is not None)
        concepts, members = self.wording.concepts, node.members or ()
        if key := {"k": "PK", "j": "FK"}.get(re.sub("[^kj]", "", concepts)):
            _require(keys := [m for m in members if re.search(rf"\b{key}\d?\b", m.text)])
            return keys
        return [m for m in members if m.kind == ("method" if "M" in concepts else "attribute")]

    def has_member(self, node: Node) -> bool:
        """A near miss may be a slip of OCR, or another member: getName is much like setName."""
        best = max((likeness(self.wording.name, m.name) for m in self.members(node)), default=0)
        _require(best in (0, 1))
        return best == 1

    def at(self, node: Node) -> list[Edge]:
        _require(node.settled or not self.diagram.warnings)
        return [edge for edge in self.diagram.edges if node.id in (edge.source, edge.target)]

    def others(self, test: Callable[[Edge], object] = bool) -> list[str]:
        """The far ends of the named node's edges."""
        node = self.wording.nodes[0]
        ends = (e.target if e.source == node.id else e.source for e in self.at(node) if test(e))
        return [self.diagram.node(end).label for end in dict.fromkeys(ends)]

    def along(self, forward: bool, test: Callable[[Edge], object]) -> list[str]:
        own = self.wording.nodes[0].id
        return self.others(lambda e: test(e) and (e.source if forward else e.target) == own)

    def kin(self, upward: bool) -> list[str]:
        """Superclasses or subclasses. "All" of them, or any at all, may be several steps away."""
        node, is_test = self.wording.nodes[0], self.wording.concepts[0] == "?"
        if self.wording.says("directly") or not (is_test or self.wording.says("all|every")):
            return self.along(upward, _inherits)
        tree = nx.DiGraph((edge.source, edge.target) for edge in self.edges(_inherits))
        tree.add_node(node.id)
        found = (nx.descendants if upward else nx.ancestors)(tree, node.id)
        return [other.label for other in self.diagram.nodes if other.id in found]

    def between(self) -> list[Edge]:
        one, other = self.wording.nodes
        first = one if one.settled else other
        return [e for e in self.at(first) if {e.source, e.target} == {one.id, other.id}]

    def only_edge(self) -> Edge:
        _require(len(edges := self.between()) == 1)
        return edges[0]

    def has_label(self, edge: Edge) -> bool:
        return edge.label in closest(self.wording.name, (e.label for e in self.diagram.edges))

    def is_kind(self, edge: Edge) -> bool:
        return _kind(edge)[:5] == self.wording.kind.replace("gener", "inher")[:5]

    def within_bound(self, count: int) -> bool:
        bound = re.sub("multiple|several", "over 1", self.wording.bound)
        compare = next(test for words, test in _COMPARISONS.items() if re.search(words, bound))
        return compare(count, int(re.sub(r"\D", "", bound)))

    def pairs(self, edges: Sequence[Edge]) -> list[str]:
        label = {node.id: node.label for node in self.diagram.nodes}
        return [f"{label[edge.source]}{_ARROW}{label[edge.target]}" for edge in edges]


def _ends(edge: Edge) -> set[str]:
    _require(edge.ends and "unknown" not in edge.ends)
    return set(edge.ends or ())


def _kind(edge: Edge) -> str:
    _require(CARDINALITIES.isdisjoint(ends := _ends(edge)))
    kinds = [kind for end, kind in _UML_KINDS.items() if end in ends]
    _require(len(kinds) < 2)
    if edge.dashed:
        return "realization" if kinds == ["inheritance"] else "dependency"
    return kinds[0] if kinds else "association"


def _inherits(edge: Edge) -> bool:
    return _kind(edge) == "inheritance"


def _is_directed(edge: Edge) -> bool:
    """Tools disagree on which end of a triangle's or a diamond's line is its source."""
    if edge.ends is None:
        return True
    source, target = edge.ends
    one_to_many = source.endswith(" one") and target.endswith(" more")
    _require(one_to_many or edge.ends == ("none", "arrow"))
    return True


def _directionality(edge: Edge) -> str:
    _require(CARDINALITIES.isdisjoint(_ends(edge) if edge.ends else ()))
    return ("double", "single", "none")[(edge.ends or ("none", "arrow")).count("none")]


def _cardinalities(facts: _Facts) -> list[str]:
    _require(_ends(edge := facts.only_edge()) <= CARDINALITIES)
    return list((edge.ends or ())[:: 1 if edge.source == facts.wording.nodes[0].id else -1])


def _label(edge: Edge) -> str:
    _require(edge.label and edge.confidence > _LEAST_CONFIDENCE)
    return edge.label


def _labelled(facts: _Facts, test: Callable[[Edge], object]) -> list[Edge]:
    facts.need("edge labels")
    return facts.edges(test)


def _with_most(things: Iterable[Thing], size: Callable[[Thing], Sequence[object]]) -> list[str]:
    sizes = [(len(size(thing)), thing.label) for thing in things]
    return [label for count, label in sizes if count == max(sizes)[0]]


def _most(facts: _Facts, size: Callable[[Node], Sequence[object]]) -> list[str]:
    facts.need("nodes")
    return _with_most(facts.diagram.nodes, size)


def _found(labels: list[str]) -> list[str]:
    """The question says that there is one, so none means that the parser missed it."""
    _require(labels)
    return labels


def _subgroups(facts: _Facts, group: Group) -> list[str]:
    return facts.groups(lambda other: other.id in facts.inside(group))


_LISTS: dict[str, Callable[[_Facts], list[str]]] = {
    "N": lambda f: f.nodes(),
    "G": lambda f: f.groups(),
    "E": lambda f: f.pairs(f.edges()),
    "KE?|EK": lambda f: f.pairs(f.edges(f.is_kind)),
    "ET|TE": lambda f: list(dict.fromkeys(map(_kind, f.edges()))),
    "Eh?L|LE": lambda f: f.pairs(_labelled(f, lambda edge: edge.label)),
    "Eh?xh?L|xLE": lambda f: f.pairs(_labelled(f, lambda edge: not edge.label)),
    "W": lambda f: [edge.label for edge in _labelled(f, lambda edge: edge.label)],
    "Eh?l": lambda f: _found(f.pairs(_labelled(f, f.has_label))),
    "N[hi]?>E": lambda f: f.nodes(lambda node: f.within_bound(len(f.at(node)))),
    "N(?:h?xh?E|xc(?:tN)?)|xcN": lambda f: f.nodes(lambda node: not f.at(node)),
    "Nh?zE": lambda f: _most(f, f.at),
    "Enh|E(?:ct?)?n": lambda f: f.pairs(f.at(f.wording.nodes[0])),
    "N?(?:ct?|h?E)n|N?n(?:ct?|hEt?)": lambda f: _found(f.others()),
    "N?(?:S(?:i?E)?t|pt?|h?Ec?t)n": lambda f: _found(f.along(False, _is_directed)),
    "N?(?:(?:R(?:i?E)?|h?E)fn|npt?)": lambda f: _found(f.along(True, _is_directed)),
    "N?(?:h?E|S(?:i?E)?)ltn": lambda f: _found(f.along(False, f.has_label)),
    "N?(?:h?E|R(?:i?E)?)lfn": lambda f: _found(f.along(True, f.has_label)),
    "N?(?:Hf?|U)n|Unh": lambda f: f.kin(upward=False),
    "N?(?:nHf?|Pn)|Pnh|nP": lambda f: f.kin(upward=True),
    f"(?:LE|EL){_PAIR}": lambda f: [_label(f.only_edge())],
    f"(?:TE|ET){_PAIR}": lambda f: [_kind(f.only_edge())],
    f"DE?{_PAIR}": lambda f: [_directionality(f.only_edge())],
    f"YE?{_PAIR}": _cardinalities,
    "[AMkj]i?nh?|n[AMkj]": lambda f: [member.name for member in f.members(f.wording.nodes[0])],
    "Nh[AM]m": lambda f: f.nodes(f.has_member),
    "Nh?z[AM]": lambda f: _most(f, f.members),
    "Nh?>[AM]": lambda f: f.nodes(lambda node: f.within_bound(len(f.members(node)))),
    "N?i?g|N?gh": lambda f: f.nodes_in(f.wording.groups[0]),
    "Nxi?G": lambda f: f.nodes(lambda node: not f.around(node)),
    "NiG": lambda f: f.nodes(f.around),
    "Gh?n|Gni": lambda f: _found(f.around(f.wording.nodes[0])),
    "Ghg|Ggi": lambda f: f.around(f.wording.groups[0]),
    "s?Gs?ig|s?Ggh": lambda f: _subgroups(f, f.wording.groups[0]),
    "Ghs?G(?:sG)?": lambda f: f.groups(lambda group: _subgroups(f, group)),
    "Gh>s?G(?:sG)?": lambda f: f.groups(lambda group: f.within_bound(len(_subgroups(f, group)))),
    "sG|Gs|Gs?iG": lambda f: f.groups(f.around),
    "Gh?zN": lambda f: _found(f.groups() and _with_most(f.diagram.groups, f.nodes_in)),
}
"""What each wording lists, or counts. `structure_words.py` says what the letters stand for."""
_ONE_VALUE = re.compile(f"C.*{_PAIR}")

_TESTS: dict[str, Callable[[_Facts], object]] = {
    "nct?n|nnc|Ebnn|nhEn": _Facts.between,
    "n(?:Hf?|U)n": lambda f: f.wording.nodes[1].label in f.kin(upward=True),
    "nh[AM]m": lambda f: f.has_member(f.wording.nodes[0]),
    "nig|ghn": lambda f: f.wording.groups[0].label in f.around(f.wording.nodes[0]),
    "G": lambda f: f.groups(),
}


def look_up_structure(query: Query, diagram: Diagram) -> Items:
    """The answer, or nothing if the question isn't of this kind or the parse can't settle it.

    A trusted flowchart's questions on nodes and edges are left to the search's own goals.
    """
    wording = read_wording(query.question, diagram)
    if wording is None or query.context:
        return ()
    if not diagram.warnings and not re.search("[GgW]|>E|Eh?L$", wording.concepts):
        return ()
    if diagram.category != "flowchart" and not diagram.groups and "group" in query.question.lower():
        return ()  # In a chart of staff, the groups are the nodes.
    try:
        return _fitted(_answer(_Facts(diagram, wording)), query)
    except _UnsureError:
        return ()


def _answer(facts: _Facts) -> Items:
    asked, concepts = facts.wording.concepts[:1], facts.wording.concepts[1:]
    if asked == "?":
        tests = (test for wording, test in _TESTS.items() if re.fullmatch(wording, concepts))
        return next((("yes" if test(facts) else "no",) for test in tests), ())
    if asked == "C" and re.fullmatch(f"E{_PAIR}", concepts):
        return (str(len(facts.between())),)
    lists = [find for wording, find in _LISTS.items() if re.fullmatch(wording, concepts)]
    _require(lists and asked in ("C", "Q") and not _ONE_VALUE.match(facts.wording.concepts))
    items = lists[0](facts)
    if facts.wording.says("different|distinct") or (asked, concepts) == ("Q", "W"):
        items = list(dict.fromkeys(items))
    if asked == "C":
        return (str(len(items)),)
    _require(all(items))  # A frame may have no title.
    return tuple(items) or ("none",)


def _fitted(items: Items, query: Query) -> Items:
    if query.choices:
        return closest(", ".join(items), query.choices)[:1]
    if query.form is Form.PATH:  # It has room for one edge.
        return tuple(items[0].split(_ARROW)) if items and _ARROW in items[0] else ()
    is_yes_no, is_number = items in (("yes",), ("no",)), "".join(items).isdigit()
    fits = {Form.YES_NO: is_yes_no, Form.NUMBER: is_number, Form.TEXT: len(items) == 1}
    return items if fits.get(query.form, True) else ()
