"""Answers the hard tier's questions from their text and the file, by brute force."""

import re
from functools import cache
from xml.etree import ElementTree

from diagrade.data.rdbench.wordings import wordings
from tests.data.rdbench.reading import _LABEL, _conditions, _pattern
from tests.data.rdbench.solver import _SHAPES, FlowSolver

_QUOTED = {"en": '"[^"]+"', "zh": "“[^”]+”"}


class NotShownError(Exception):
    pass


def only(found):
    """A description must fit one thing, or else nothing."""
    if not found:
        raise NotShownError
    (one,) = found
    return one


class HardSolver(FlowSolver):
    def __init__(self, path, labels, language):
        spelt = {"".join(label.split()): label for label in labels}
        cells = [cell.attrib for cell in ElementTree.parse(path).iter("mxCell")]
        arrows = [(c["source"], c["target"], c["value"]) for c in cells if c.get("edge")]
        nodes = [c for c in cells if any(c.get("id") in arrow[:2] for arrow in arrows)]
        self.label = {c["id"]: spelt["".join(c["value"].split())] for c in nodes}
        shapes = {
            c["id"]: next((s for key, s in _SHAPES.items() if c["style"].startswith(key)), "box")
            for c in nodes
        }
        self.language = language
        super().__init__(shapes, arrows, language)

    def named(self, label):
        return only([node for node, text in self.label.items() if text == label])

    def hop(self, relation, node, label=None):
        if relation == "next_decision":
            assert self.shapes[node] != "diamond"
            while self.shapes[node := only(self.successors(node))] != "diamond":
                pass
            return node
        if relation == "repeated":
            return only([each for each in self.successors(node) if self.label[each] == label])
        if relation == "branch":
            return only(self.branch(node, label))
        return only(self.successors(node) if relation == "next" else self.predecessors(node))

    def answer(self, text):
        """The items of the answer, or None if the picture has none."""
        kind, slots, hops = _read(text, self.language)
        if kind == "presence":
            return ["yes" if slots["node"] in self.label.values() else "no"]
        try:
            for slot in slots.keys() & {"node", "other", "third"}:
                slots[slot] = self.named(slots[slot])
            for relation, label in hops:
                slots["node"] = self.hop(relation, slots["node"], label)
        except NotShownError:
            return None
        if "given" in slots:
            given = _conditions(slots["given"], self.language)
            slots["given"] = {self.named(label): branch for label, branch in given.items()}
        return [self.label.get(item, item) for item in getattr(self, kind)(**slots)] or None

    def simple_paths(self, path, without=()):
        """One path to each node will do, except for `prerequisites`, and a large chart has many."""
        paths = [path]
        for known in paths:
            for node in self.successors(known[-1]):
                if node not in without and all(node != each[-1] for each in paths):
                    paths.append([*known, node])
        return paths

    def unreachable(self, node):
        left = {path[-1] for path in self.simple_paths([self.first], without=[node])}
        return [each for each in self.shapes if each not in left | {node}]

    def prerequisites(self, node):
        others = (each for each in self.shapes if each != node)
        return [each for each in others if each == self.first or node in self.unreachable(each)]


@cache
def _patterns(language, prefix):
    """With no prefix, those of whole questions."""
    slots = {"k": r"(?P<k>\d+)", "nodes": "(?P<nodes>.+)", "given": "(?P<given>.*)"}
    slots |= {"first": "(?P<first>.+)", "move": "(?P<move>.+)"}
    described = ("successors", "predecessors", "branch")

    def compiled(kind, template):
        free = {"node": "(?P<phrase>.+)"} if kind in described and not prefix else {}
        slot = slots | free
        return re.compile(_pattern(template, lambda n: slot.get(n) or _LABEL[language].format(n)))

    return [
        (kind, compiled(kind, wording.template))
        for key, listed in wordings(language, "hard").items()
        if (key.startswith(prefix) if prefix else not re.match(r"node\.|move\.|three", key))
        for kind in [key.removeprefix(prefix).removesuffix(".one_of")]
        for wording in listed
    ]


def _fitting(text, language, prefix=""):
    found = ((kind, pattern.fullmatch(text)) for kind, pattern in _patterns(language, prefix))
    return [(kind, match.groupdict()) for kind, match in found if match]


def _read(text, language):
    """The one reading of a question: its last relation, its slots, and the hops that lead there."""
    readings = []
    openings = [(None, text)] + [
        (match, text[match.end() :])
        for _, pattern in _patterns(language, "three_relations")
        if (match := pattern.match(text))
    ]
    for opening, question in openings:
        for kind, slots in _fitting(question, language):
            phrase = slots.pop("phrase", None)
            if phrase is None or re.fullmatch(_QUOTED[language], phrase):
                readings += [] if opening else [(kind, slots | _node(phrase), [])]
                continue
            moves = _fitting(opening["move"], language, "move.") if opening else []
            if opening and not (moves and _fitting(phrase, language, "node.reached")):
                continue
            for relation, found in _fitting(
                opening["first"] if opening else phrase, language, "node."
            ):
                hops = [(name, each.get("label")) for name, each in [(relation, found), *moves]]
                readings.append((kind, slots | {"node": found["node"]}, hops))
    (reading,) = readings
    return reading


def _node(phrase):
    return {"node": phrase[1:-1]} if phrase else {}
