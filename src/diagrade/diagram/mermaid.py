"""Mermaid's flowchart grammar, for files and for the replies of models."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import product
from typing import cast, get_args

import yaml

from diagrade.diagram.graph import Category, Diagram, Edge, Group, Node, Shape
from diagrade.diagram.mermaid_text import HEADER, plain_label, without_comments
from diagrade.diagram.reading.edges import Link
from diagrade.diagram.reading.trees import classified
from diagrade.errors import UserError, require
from diagrade.limits import DEFAULT_LIMITS, Limits

# An opening comes before any shorter one that it begins with.
_BRACKETS: tuple[tuple[str, str, Shape], ...] = (
    ("(((", ")))", "terminal"),
    ("((", "))", "terminal"),
    ("([", "])", "terminal"),
    ("(-", "-)", "terminal"),
    ("[/", "/]", "parallelogram"),
    ("[\\", "\\]", "parallelogram"),
    ("[/", "\\]", "other"),
    ("[\\", "/]", "other"),
    ("[(", ")]", "other"),
    ("[[", "]]", "other"),
    ("{{", "}}", "other"),
    (">", "]", "other"),
    ("[", "]", "box"),
    ("(", ")", "box"),
    ("{", "}", "diamond"),
)
_NAMES_OF_SHAPES: dict[Shape, str] = {
    "box": "rect rectangle proc process rounded event",
    "terminal": "stadium terminal pill circle circ dbl-circ double-circle doublecircle "
    "start sm-circ small-circle stop fr-circ framed-circle",
    "diamond": "diam diamond decision question",
    "parallelogram": "lean-r lean-right in-out lean-l lean-left out-in",
}
_NAMED_SHAPES = {name: shape for shape, names in _NAMES_OF_SHAPES.items() for name in names.split()}
_EDGES_PER_NODE = 10
"""`A & B & ... --> C & D & ...` makes an edge for every pair, so edges need a limit too."""

_QUOTED = r'"[^"]*+"'
_END = r"[^\S\n]*+(?:;|(?:%%.*)?(?:\n|\Z))"
_NAME = r"""(?:[^\s\[\](){}<>|";@~`&:=%-]|&(?=\w)|:(?!::)|=(?!=)|%(?!%)|-(?![->.]))++"""
_ID = re.compile(rf"[^\S\n]*+({_NAME})")
# Without this, "A --> B." and "A --> B: then" would name other nodes than B.
_ID_IN_PROSE = re.compile(r"[^\S\n]*+(\w++(?:[-.]\w++)*+)")
_CLASS = re.compile(r"[^\S\n]*+:::\w++(?:[-,]\w++)*+")
_DATA = re.compile(rf'@\{{((?:{_QUOTED}|[^"}}])*+)\}}')
_AND = re.compile(r"[^\S\n]*+&")
_EDGE_ID = rf"(?:(?P<id>{_NAME})@\s*+)?"
_LINK = re.compile(
    rf"\s*+{_EDGE_ID}(?:(?P<hidden>~~~++)|(?P<tail>[<xo])?(?:"
    r"(?P<line>(?:--++|==++)[>xo]|---++|===++|-?\.++-[>xo]?|->)"
    rf'|(?:--|==|-\.)\s*+(?P<text>(?:{_QUOTED})?+(?:(?!--|==[=>]|\.->)[^"\n])*?)'
    r"(?<!\s)\s*+(?P<rest>(?:--++|==++)[>xo]|---++|===++|-?(?<!\.)\.++-(?!-)[>xo]?)))"
    rf'(?:\s*+\|(?P<piped>(?:{_QUOTED}|[^|"])*+)\|)?\s*+'
)
_SUBGRAPH = re.compile(
    rf'subgraph(?:[^\S\n]++(?P<id>{_QUOTED}|(?:#\w+;|(?!-->|%%|:::)[^\["\n;])*+)'
    rf'(?:[^\S\n]*+\[(?P<title>(?:{_QUOTED}|[^"\]\n])*+)\])?)?(?:{_CLASS.pattern})?{_END}'
)
_SUBGRAPH_END = re.compile(rf"end(?:{_END}|[^\S\n]++(?=\w))")
# What only changes how the diagram looks, or what a click on it does.
_DECORATION = re.compile(
    rf"(?:(?:style[^\S\n]++(?P<styled>{_NAME})|classDef|class|linkStyle|click)[^\S\n]++(?=[\w\"])"
    rf'(?:{_QUOTED}|; ?(?:fill|stroke|color|font)[\w-]*:|(?!-->)[^";\n])*+'
    r"|direction[^\S\n]++(?:TB|TD|BT|LR|RL)"
    rf"|acc(?:Title|Descr)[^\S\n]*+:.*|accDescr\s*+\{{[^}}]*+\}}){_END}"
)
_STATEMENT_END = re.compile(_END)
_GAP = re.compile(r"(?:[\s;]|%%.*)*+")
_REST_OF_STATEMENT = re.compile(r'(?:"[^"\n]*+"|\[[^\[\]\n]*+\]|[^;\n])*+')
_STATED_CATEGORY = re.compile(rf"%% category: ({'|'.join(get_args(Category))})\b")


def _bodies(text: str, after: str = "") -> list[tuple[re.Pattern[str], Shape]]:
    """A pattern for each pair of brackets. In `text`, OWN stands for their characters."""
    bodies = []
    for opening, closing, shape in _BRACKETS:
        own = next(pair for pair in ("[]", "()", "{}") if closing[-1] in pair)
        inside = text.replace("OWN", re.escape(own))
        start = rf"[^\S\n]*+{re.escape(opening)}(?:\|\w+:\w+\|)?"  # As in A[|borders:lt|Text].
        bodies.append((re.compile(f"{start}({inside}){re.escape(closing)}{after}"), shape))
    return bodies


# Mermaid wants quotes around any label with brackets, but A[Call f(x)] has only one reading.
_BODIES = _bodies(rf'\s*+(?:{_QUOTED})?+(?:[^\[\](){{}}"]*?|[^OWN"\n]*?)')
_BODIES_IN_PROSE = _bodies(".*?", after=r"(?=[^\S\n]*+(?:[-=.;&<~:%`\n]|\Z))")


def read_mermaid(
    text: str, name: str, limits: Limits = DEFAULT_LIMITS, first_line: int = 1
) -> Diagram:
    """The graph of a flowchart. Anything that can't be read is an error that names its line."""
    reader = _Reader(without_comments(text), name, limits, first_line)
    reader.read_header()
    while reader.has_more():
        reader.read_statement()
    if reader.open_subgraphs:
        raise reader.error(reader.open_subgraphs[-1], "has no `end`. Add one")
    return _with_category(reader.graph(), text)


def skim_mermaid(text: str, limits: Limits = DEFAULT_LIMITS) -> Diagram:
    """The graph in a text with prose, slips and perhaps no ending. The rest is passed over."""
    reader = _Reader(without_comments(text), "The graph", limits, lenient=True)
    has_header = False
    while reader.has_more():
        start = reader.at
        if reader.take(HEADER):
            has_header = True
            continue
        try:
            reader.read_statement()
        except _UnreadableError:
            reader.at = start
            reader.take(_REST_OF_STATEMENT)
    # Without an edge or a header, a match is more likely prose with brackets in it.
    return _with_category(reader.graph(), text) if reader.edges or has_header else Diagram()


def category_of(diagram: Diagram) -> Category:
    """What a flowchart is taken for if it doesn't say: people draw trees with this syntax too."""
    unplaced = tuple(replace(node, box=None) for node in diagram.nodes)
    return classified(unplaced, [Link(edge, pointed=True) for edge in diagram.edges], ()).category


def _with_category(diagram: Diagram, text: str) -> Diagram:
    stated = _STATED_CATEGORY.search(text)
    return replace(diagram, category=cast(Category, stated[1]) if stated else category_of(diagram))


class _UnreadableError(UserError):
    pass


class _Reader:
    """Recursive descent over the statements, from left to right."""

    def __init__(
        self, text: str, name: str, limits: Limits, first_line: int = 1, *, lenient: bool = False
    ) -> None:
        self.text, self.name, self.limits, self.first_line = text, name, limits, first_line
        self.lenient = lenient
        self.at, self.end = 0, len(text.rstrip())
        self.nodes: dict[str, Node] = {}
        self.edges: list[Edge] = []
        self.edge_ids: set[str] = set()
        self.titles: dict[str, str] = {}
        """Each subgraph's, by its id."""
        self.open_subgraphs: list[int] = []
        self.subgraphs: dict[int, str] = {}
        """Each one's title, by where it begins."""
        self.homes: dict[str | int, int] = {}
        """For a node or a subgraph, the first subgraph that it is written in."""

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.at):
            self.at = match.end()
        return match

    def has_more(self) -> bool:
        self.take(_GAP)
        return self.at < self.end

    def error(self, at: int, fault: str = "") -> UserError:
        at = min(at, self.end)  # A link to nothing takes the blank lines after it.
        number = self.first_line + self.text.count("\n", 0, at)
        line = self.text[self.text.rfind("\n", 0, at) + 1 :].partition("\n")[0].strip()
        fault = fault or (
            "isn't Mermaid's flowchart syntax. Check its arrows and brackets, and put a label "
            "with brackets or line breaks in double quotes"
        )
        return _UnreadableError(f"{self.name}:{number}: {line[:80]!r} {fault}.")

    def graph(self) -> Diagram:
        """A subgraph is a node only if a link names it."""
        linked = {end for edge in self.edges for end in (edge.source, edge.target)}
        nodes = tuple(
            Node(key, self.titles[key]) if key in self.titles else node
            for key, node in self.nodes.items()
            if key in linked or not (key in self.titles or key in self.edge_ids)
        )
        self.limits.check("graph_nodes", len(nodes), f"{self.name}: the graph")
        ids = {node.id: node.id for node in nodes if node.id not in self.titles}
        members = defaultdict(list)
        for key, home in self.homes.items():
            if member := ids.get(key) if isinstance(key, str) else f"subgraph {key}":
                members[home].append(member)
        groups = (
            Group(f"subgraph {at}", t, tuple(members[at])) for at, t in self.subgraphs.items()
        )
        return Diagram(nodes, tuple(self.edges), groups=tuple(groups))

    def read_header(self) -> None:
        require(self.has_more(), f"{self.name}: there is no diagram in it. Check the path.")
        if not self.take(HEADER):
            raise self.error(
                self.at,
                "doesn't begin a flowchart, and no other type of Mermaid diagram is read. Begin "
                "with `flowchart TD`, which in Markdown goes in a ```mermaid block",
            )

    def read_statement(self) -> None:
        start = self.at
        if decoration := self.take(_DECORATION):
            if (key := decoration["styled"]) and not self.lenient:  # Mermaid draws such a node.
                self.nodes.setdefault(key, Node(key, key))
        elif subgraph := self.take(_SUBGRAPH):
            self._place(start)
            self.open_subgraphs.append(start)
            key = (subgraph["id"] or "").strip()
            self.titles[key.strip('"')] = plain_label(subgraph["title"] or key)
            self.subgraphs[start] = self.titles[key.strip('"')]
        elif self.take(_SUBGRAPH_END):
            if not self.open_subgraphs:
                raise self.error(start, "ends no subgraph. Remove it")
            self.open_subgraphs.pop()
        else:
            self._read_chain()

    def _place(self, key: str | int) -> None:
        """As in Mermaid, an inner subgraph takes a node from the one around it."""
        if (
            self.open_subgraphs
            and self.homes.get(key, self.open_subgraphs[0]) in self.open_subgraphs
        ):
            self.homes[key] = self.open_subgraphs[-1]

    def _read_chain(self) -> None:
        """A & B --> C --> D. In a reply, the links before a slip are kept."""
        mentioned: dict[str, Node] = {}
        sources = self._read_group(mentioned)
        while link := self._take_link():
            targets = self._read_group(mentioned)
            self.nodes |= mentioned
            mentioned.clear()
            self._connect(link, sources, targets)
            sources = targets
        if not self.take(_STATEMENT_END):
            raise self.error(self.at)
        for key, node in mentioned.items():
            if not (self.lenient and node == Node(key, key)):  # A word of prose, such as "Done".
                self.nodes[key] = node

    def _take_link(self) -> re.Match[str] | None:
        link = _LINK.match(self.text, self.at)
        # Mermaid lets a link run over lines. In a reply, "---" on a new line is Markdown's rule.
        if not link or (self.lenient and "\n" in link[0]):
            return None
        self.at = link.end()
        return link

    def _connect(self, link: re.Match[str], sources: list[str], targets: list[str]) -> None:
        if link["id"]:
            self.edge_ids.add(link["id"])
        if link["hidden"]:
            return
        most = _EDGES_PER_NODE * self.limits.graph_nodes
        require(
            len(self.edges) + len(sources) * len(targets) <= most,
            f"{self.name}: there are over {most:,} edges. Draw fewer, or raise "
            "--limits.graph_nodes.",
        )
        label = plain_label(link["text"] or link["piped"] or "")
        forward = not link["tail"] or (link["line"] or link["rest"])[-1] in ">xo"
        for source, target in product(sources, targets):
            if forward:
                self.edges.append(Edge(source, target, label))
            if link["tail"] and not (forward and source == target):
                self.edges.append(Edge(target, source, label))

    def _read_group(self, mentioned: dict[str, Node]) -> list[str]:
        keys = [self._read_node(mentioned)]
        while self.take(_AND):
            keys.append(self._read_node(mentioned))
        for key in keys:
            self._place(key)
        return list(dict.fromkeys(keys))

    def _read_node(self, mentioned: dict[str, Node]) -> str:
        """The id. A later mention changes only the label or shape that it gives."""
        if not (name := self.take(_ID_IN_PROSE if self.lenient else _ID)):
            raise self.error(self.at)
        key = name[1]
        node = mentioned.get(key) or self.nodes.get(key) or Node(key, key)
        for pattern, shape in _BODIES + _BODIES_IN_PROSE if self.lenient else _BODIES:
            if body := self.take(pattern):
                node = Node(key, plain_label(body[1]), shape)
                break
        self.take(_CLASS)
        if data := self.take(_DATA):
            node = self._with_data(node, data)
            self.take(_CLASS)
        mentioned[key] = node
        return key

    def _with_data(self, node: Node, data: re.Match[str]) -> Node:
        if (fields := _fields(data[1])) is None:
            raise self.error(data.start(), "has no `name: value` pairs in its @{ }. Correct them")
        pictured = "icon" in fields or "img" in fields
        if label := fields.get("label"):
            markdown = fields.get("labelType", "markdown") == "markdown"
            node = replace(node, label=plain_label(label, markdown=markdown))
        elif pictured and node.label == node.id:
            node = replace(node, label="")
        if "shape" in fields or pictured:
            node = replace(node, shape=_NAMED_SHAPES.get(fields.get("shape", ""), "other"))
        return node


def _fields(data: str) -> dict[str, str] | None:
    """What is inside @{ } is YAML: a pair on each line, or pairs between commas."""
    data = re.sub(_QUOTED, lambda quoted: quoted[0].replace("\n", "<br>"), data).expandtabs(4)
    is_block = "\n" in data.strip() and not re.match(r"\s*\w+:.*, *\n", data)
    try:
        # BaseLoader leaves a label such as No or 1.10 as text.
        fields = yaml.load(data if is_block else f"{{{data}}}", yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        return None
    is_flat = isinstance(fields, dict) and all(isinstance(v, str) for v in fields.values())
    return fields if is_flat else None
