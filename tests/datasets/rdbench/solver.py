"""Answers RD-Bench's questions by brute force, from a question's text and the .drawio file alone.

It shares the wordings with the builder, and none of its code: not even the XML reader.
"""

import re
from xml.etree import ElementTree

from diagrade.datasets.rdbench.library import wordings

KIND_NAMES = {
    "rhombus": ("Decision", "decision nodes (diamonds)"),
    "shape=parallelogram": ("Input or output", "input or output nodes (parallelograms)"),
    "rounded=1;arcSize=50": ("Start or end", "start or end nodes"),
    "rounded": ("Process step", "process steps (rectangles)"),
}
SLOTS = {"k": r"(?P<k>\d+)", "shapes": "(?P<shapes>.+)", "given": "(?P<given>(?:, if .+)?)"}
CONDITION = r'"([^"]+)" is "([^"]+)"(?: the first time and "([^"]+)" the second time)?'


def read_question(text):
    """The one kind whose wording fits the text, and what fills its slots."""
    found = []
    for name, templates in wordings().questions.items():
        for template in templates:
            slots = re.split(r"\{(\w+)\}", template)
            slots[::2] = map(re.escape, slots[::2])
            slots[1::2] = [SLOTS.get(slot, f'"(?P<{slot}>[^"]+)"') for slot in slots[1::2]]
            if match := re.fullmatch("".join(slots), text):
                found.append((name.removesuffix(".one_of"), match.groupdict()))
    (only,) = found
    return only


def read_conditions(given):
    return {
        node: (first, second) if second else first
        for node, first, second in re.findall(CONDITION, given)
    }


class Solver:
    """Each kind is a method that returns every item of the right answer."""

    def __init__(self, path):
        cells = list(ElementTree.parse(path).iter("mxCell"))
        shapes = [cell for cell in cells if cell.get("vertex")]
        label = {cell.get("id"): cell.get("value").replace("\n", " ") for cell in shapes}
        self.styles = {label[cell.get("id")]: cell.get("style") for cell in shapes}
        self.edges = [
            (label[cell.get("source")], label[cell.get("target")], cell.get("value"))
            for cell in cells
            if cell.get("edge")
        ]
        (self.first,) = [node for node in self.styles if not self.predecessors(node)]

    def simple_paths(self, path):
        yield path
        for node in self.successors(path[-1]):
            if node not in path:
                yield from self.simple_paths([*path, node])

    def run(self, node, given, moves=100):
        """Follow the arrows, and fail wherever the question leaves the way open."""
        conditions, visited = read_conditions(given), [node]
        while len(visited) <= moves and (ways := self.successors(visited[-1])):
            if len(ways) > 1:
                branch = conditions[visited[-1]]
                if isinstance(branch, tuple):
                    branch = branch[visited.count(visited[-1]) - 1]
                ways = self.branch(visited[-1], branch)
            (following,) = ways
            visited.append(following)
        return visited

    def names_of_kind(self, node):
        return next(names for key, names in KIND_NAMES.items() if self.styles[node].startswith(key))

    def presence(self, node):
        return ["yes" if node in self.styles else "no"]

    def node_count(self):
        return [str(len(self.styles))]

    def kind_count(self, shapes):
        assert shapes in [plural for _, plural in KIND_NAMES.values()]
        return [str(sum(self.names_of_kind(node)[1] == shapes for node in self.styles))]

    def node_kind(self, node):
        return [self.names_of_kind(node)[0]]

    def start(self):
        return [self.first]

    def ends(self):
        return [node for node in self.styles if not self.successors(node)]

    def successors(self, node):
        return [target for source, target, _ in self.edges if source == node]

    def predecessors(self, node):
        return [source for source, target, _ in self.edges if target == node]

    def direction(self, node, other):
        return ["yes" if other in self.successors(node) else "no"]

    def edge_condition(self, node, other):
        return [label for source, target, label in self.edges if (source, target) == (node, other)]

    def branch(self, node, condition):
        return [to for source, to, label in self.edges if (source, label) == (node, condition)]

    def k_steps(self, node, k, given):
        return [self.run(node, given, int(k))[int(k)]]

    def valid_transition(self, node, other, third):
        valid = other in self.successors(node) and third in self.successors(other)
        return ["yes" if valid else "no"]

    def bounded_count(self, node, k):
        near = {path[-1] for path in self.simple_paths([node]) if 1 < len(path) <= int(k) + 1}
        return [str(len(near))]

    def path(self, node, given):
        visited = self.run(node, given)
        assert visited[-1] in self.ends()
        return visited

    def step_count(self, node, given):
        return [str(len(self.path(node, given)) - 1)]

    def end_reached(self, node, given):
        return self.path(node, given)[-1:]

    def prerequisites(self, node):
        routes = [path[:-1] for path in self.simple_paths([self.first]) if path[-1] == node]
        return [other for other in self.styles if all(other in route for route in routes)]

    def unreachable(self, node):
        left = {path[-1] for path in self.simple_paths([self.first]) if node not in path}
        return [other for other in self.styles if other != node and other not in left]

    def descendants(self, node):
        return list({path[-1] for path in self.simple_paths([node])} - {node})
