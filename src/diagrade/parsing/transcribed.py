"""Reading the reply to a request for a transcript, despite prose, bullets or a cut-off ending."""

import re
from dataclasses import replace

from diagrade.diagram.graph import Category, Diagram
from diagrade.diagram.mermaid import category_of
from diagrade.diagram.transcript import read_transcript
from diagrade.diagram.triples import has_triples, read_triples
from diagrade.models.protocol import Reply
from diagrade.parsing.written import read_graph
from diagrade.questions.reader.statements import without_thoughts

_AS_TRAINED = re.compile(r"(?:flow ?chart|hierarchy|fishbone)(?:\n [^\s`*•-].*)*\s*")
_JSON = re.compile(r"""\b(?:nodes|edges)["']?\s*:\s*\[\s*[{"'\]]|\{\s*"(?:source|from|id)"\s*:""")
_MERMAID_LINK = re.compile(r"-->|\w ?---+ ?\w|==>|\.->")
_MERMAID_ONLY = re.compile(
    r"\w[\[({]|\w@\{|>\||\s--\s|\s&\s|==>|\.->|\w ?--- ?\w"
    r"|\b(?:graph|flowchart) +(?:T[BD]|BT|LR|RL)\b"
)
_SINGLE_ARROW = re.compile(r"(?<![-.])->|→")
_ARROW = re.compile(r"->|→")
_LAST_MARK = re.compile(r".*(?:->|→|[;；])")
_LABEL_IN_THE_ARROW = re.compile(r"(?:(?<!-)-+>?|→)\s*(\[[^\[\]]*\])\s*(?:-+>|→)")
_NO_LABEL = re.compile(r"\[(?:arrow text|no (?:arrow )?(?:text|label)|unlabell?ed)\]", re.I)
_NEXT_SOURCE = re.compile(r"[;；](?=[^;；\[\]]+(?:->|→))")
_FENCED = re.compile(r"^ *```[^\n`]*\n(.*?)(?:^ *```|\Z)", re.DOTALL | re.MULTILINE)
_LEAD = re.compile(r"^(?:answer\s*[:：]\s*|[-*•]\s+|>\s+)+", re.IGNORECASE)
_NUMBER = r"\d{1,3}[.)]\s+"
_MARKUP = re.compile(r"\*\*(?=\S)(.+?)\*\*|`([^`]+)`")
_HEADING = re.compile(r"^#+ |[:：]$|^[-=*_`]{3,}|^Source -> \[arrow text\] Target")
_SENTENCE = re.compile(r"^\S+ \S+ \S.*[.!]$|.{8}[。！]$|^(?:\S+ ){12}|^note\b.*:", re.IGNORECASE)
_NAMED: dict[Category, str] = {
    "fishbone": r"fish-? ?bone|ishikawa|cause.and.effect|鱼骨图?|因果图",
    "hierarchy": r"hierarch\w+|org\w* chart|(?<!decision )tree|层[次级](?:结构)?图?|组织[结架]构图",
    "flowchart": r"flow ?chart|flow diagram|decision tree|流程图",
}
_TYPE_LINE = re.compile(
    rf"(?:.*(?:type|category|类型)\s*[:：].*|(?:an? )?(?:{'|'.join(_NAMED.values())})"
    r"(?: diagram| chart| T[BD]| LR)?(?: \(.*\))?\W*)",
    re.IGNORECASE,
)


def read_transcribed(reply: Reply) -> Diagram:
    """The graph in a transcript, JSON, Mermaid or triples. It is empty if the reply has none."""
    text = _spoken(reply)
    if has_triples(text):
        return read_triples(text.rpartition("<H>")[0] if reply.cut_off else text)[0]
    if not _AS_TRAINED.fullmatch(text) and (_JSON.search(text) or is_mermaid(text)):
        return read_graph(text)
    category, lines = listed(reply)
    graph = read_transcript([category or "flowchart", *lines])
    if not graph.nodes or not (graph.edges or category):  # Then its lines are only prose.
        return Diagram()
    return graph if category else replace(graph, category=category_of(graph))


def has_shapes(diagram: Diagram) -> bool:
    """Whether a model wrote shapes. Without them, all its nodes are boxes."""
    return any(node.shape != "box" for node in diagram.nodes)


def listed(reply: Reply) -> tuple[Category | None, list[str]]:
    """The category that a reply names, and those of its lines that hold nodes."""
    text = finished_text(reply)
    if _AS_TRAINED.fullmatch(text):  # Nothing is prose here, however a label reads.
        first, *lines = text.strip().split("\n ")
        return _category_in(first), lines
    fenced = max(_FENCED.findall(text), key=lambda b: (len(_ARROW.findall(b)), len(b)), default="")
    if _ARROW.search(text) and not _ARROW.search(fenced):
        fenced = ""
    paragraphs = [plain_lines(part) for part in re.split(r"\n\s*\n", fenced or text)]
    if lines := [line for part in paragraphs for line in _with_arrows(part)]:
        lines = [line for line in lines if not _SENTENCE.search(line)] or lines
        # A paragraph of the graph is taken whole, so that it keeps its nodes without edges.
        paragraphs = [part for part in paragraphs if not set(part).isdisjoint(lines)]
    else:
        paragraphs = [max(paragraphs, key=lambda part: len(_labels(part)))]
    kept = [line for part in paragraphs for line in _labels(part)]
    every = plain_lines(text)
    # A label may name a category too, as "Plant a tree" does.
    before = every[: every.index(kept[0])] if kept and kept[0] in every else every
    stated = [*filter(_TYPE_LINE.fullmatch, every), *before]
    category = next(filter(None, map(_category_in, stated)), None)
    return category, [part for line in kept for part in respelt(line)]


def respelt(line: str) -> list[str]:
    """A transcript's lines for "A -> [Yes] -> B", "A -[Yes]-> B" or "A -> B; C -> D"."""
    if '"' in line:  # A quoted label may hold any of these.
        return [line]
    return _NEXT_SOURCE.split(_NO_LABEL.sub("", _LABEL_IN_THE_ARROW.sub(r"-> \1", line)))


def stated_category(line: str) -> Category | None:
    """That of a line which says no more than the diagram's type."""
    return _category_in(line) if _TYPE_LINE.fullmatch(line) and not _ARROW.search(line) else None


def finished_text(reply: Reply) -> str:
    """Without thoughts, and without a last label that the token cap may have torn."""
    text = _spoken(reply)
    if not reply.cut_off:
        return text
    whole, line_break, last = text.rpartition("\n")
    mark = _LAST_MARK.match(last)
    return whole + line_break + mark[0] if mark else whole


def plain_lines(text: str) -> list[str]:
    """Without bullets, numbers and emphasis."""
    lines = [_MARKUP.sub(r"\1\2", line).strip() for line in text.split("\n")]
    lines = [_LEAD.sub("", line) for line in lines if line]
    if re.search(rf"(?:->|→|[;\]])\s*{_NUMBER}", text):  # The numbers are part of the labels.
        return lines
    return [re.sub(f"^{_NUMBER}", "", line) for line in lines]


def is_prose(line: str) -> bool:
    return bool(_HEADING.search(line) or _SENTENCE.search(line))


def _spoken(reply: Reply) -> str:
    text = "" if reply.refused else reply.text.replace("\r\n", "\n").lstrip()
    # An edge's label such as [Think] looks like the start of a thought.
    return text if _AS_TRAINED.fullmatch(text) else without_thoughts(text).lstrip()


def _with_arrows(lines: list[str]) -> list[str]:
    return [line for line in lines if _ARROW.search(line) and not _HEADING.search(line)]


def _labels(lines: list[str]) -> list[str]:
    arrows = _with_arrows(lines)
    return [
        line
        for line in lines
        if line in arrows or not (is_prose(line) or _TYPE_LINE.fullmatch(line))
    ]


def _category_in(line: str) -> Category | None:
    return next((name for name, words in _NAMED.items() if re.search(words, line, re.I)), None)


def is_mermaid(text: str) -> bool:
    """A transcript may have Mermaid's long arrows, but then nothing else of its syntax."""
    links = len(_MERMAID_LINK.findall(text))
    return links > len(_SINGLE_ARROW.findall(text)) and bool(_MERMAID_ONLY.search(text))
