"""Finding a diagram's labels in a question, so that cues never match the words inside one."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from diagrade.methods.mcts.graph import Graph, Nodes
from diagrade.methods.mcts.labels import (
    ARTICLES,
    WORD,
    abridged,
    closest,
    likeness,
    polarity,
    words,
)
from diagrade.methods.mcts.understanding.cues import ARROW, MARK, NODE

_FIRST_MARK = 0xE000
_QUOTED = re.compile(
    r"""(?<!\w)'(.+?)'(?!\w)|"(.+?)"|“(.+?)”|‘(.+?)’(?!\w)|`(.+?)`|「(.+?)」|«(.+?)»""", re.DOTALL
)
# Words that a label may consist of, but that questions use for themselves too.
_ORDINARY = re.compile(
    rf"{NODE}|{ARROW}|start|begin|end|stop|finish|exit|done|process|decision|input|output|flow|"
    r"flowchart|diagram|chart|next|first|last|path|route|branch|result|outcome|answer|question|"
    r"root|parent|child|count|list|number|order|return|continue|follow|go|if|then|else|trace|"
    r"a|i|is|in|on|to|of|and|or|all|other|valid|complete|completed|\d+|[<>=+*-]"
)
_YES_OR_NO = re.compile(r"(yes|true)\W*(or |/)\W*(no|false)", re.IGNORECASE)
_SENTENCE_START = re.compile(r"(^|[.?!]\s)\s*$")
_BEFORE_A_BRANCH = re.compile(r"(\b(is|was|are|answer|answered|take|choose|always|then)|[=:]) ?$")
_AFTER_A_BRANCH = re.compile(
    r"\W*$|[,.;)]| (and|then|at|to|for|on|in|the|what|which|where|how|branch|arrow|edge|path)\b"
)
Span = tuple[int, int]


@dataclass(frozen=True)
class Mention:
    """A label, or quoted text that may be none."""

    text: str
    nodes: Nodes
    in_full: bool = True
    """False if it only abridges the nodes' label."""


@dataclass(frozen=True)
class Masked:
    """A lower-case question in which one private-use character stands for each mention."""

    text: str
    mentions: dict[str, Mention]

    @property
    def named(self) -> tuple[Mention, ...]:
        return tuple(self.mentions[mark] for mark in re.findall(MARK, self.text))


def mask(question: str, graph: Graph) -> Masked:
    question = re.sub(MARK, " ", unicodedata.normalize("NFKC", question))
    found = {
        match.span(): _quoted(match[match.lastindex or 0], graph)
        for match in _QUOTED.finditer(question)
    }
    for _, span, label in sorted(_unquoted(question, graph, bool(found)), reverse=True):
        if all(span[1] <= start or end <= span[0] for start, end in found):
            nodes = graph.named(closest(label, graph.labels.values()))
            found[span] = Mention(question[slice(*span)], nodes)
    mentions, text, done = {}, "", 0
    for number, (start, end) in enumerate(sorted(found)):
        mark = chr(_FIRST_MARK + number)
        mentions[mark] = found[start, end]
        text += f"{question[done:start]} {mark} "
        done = end
    spaced = " ".join((text + question[done:]).lower().replace("’", "'").split())
    return Masked(re.sub(r" (?=[,.;:?)]|'s)", "", spaced), mentions)


def nodes_in(choice: str, graph: Graph) -> tuple[Nodes, ...]:
    """The nodes that an answer choice names, in its order."""
    if labels := closest(choice, graph.labels.values()):
        return (graph.named(labels),)
    # A choice is no sentence, so a capital at its start marks a label.
    return tuple(mention.nodes for mention in mask(f": {choice}", graph).named)


def _quoted(text: str, graph: Graph) -> Mention:
    if labels := closest(text, graph.labels.values()):
        return Mention(text, graph.named(labels))
    return Mention(text, graph.named(abridged(text, graph.labels.values())), in_full=False)


def _unquoted(question: str, graph: Graph, has_quotes: bool) -> Iterator[tuple[float, Span, str]]:
    """Each run of words that reads as a label, with a merit that favours long, exact ones."""
    question = _YES_OR_NO.sub(lambda match: "_" * len(match[0]), question)
    found = _words_in(question)
    node_labels = dict.fromkeys(graph.labels.values())
    branches = (edge.label for edge in (*graph.edges, *graph.candidates))
    for label in node_labels | dict.fromkeys([*branches, "yes", "no", "true", "false"]):
        size = len(_words_in(label))
        # Whoever quotes one label would have quoted a misspelt one too.
        exact_only = has_quotes or len(label) < 6
        for length in (size,) if exact_only else (size - 1, size, size + 1):
            for first, last in zip(found, found[length - 1 :] if length > 0 else (), strict=False):
                span = (first.start(), last.end())
                score = likeness(question[slice(*span)], label)
                matches = score == 1 if exact_only else score > 0
                if matches and _is_name(question, span, label in node_labels, has_quotes):
                    merit = len("".join(words(label))) * score**3
                    yield merit, _with_punctuation(span, question, label), label


def _words_in(text: str) -> list[re.Match[str]]:
    return [word for word in WORD.finditer(text) if word[0].lower() not in ARTICLES]


def _with_punctuation(span: Span, question: str, label: str) -> Span:
    """The question mark of "Paid?" is the label's, and doesn't end the sentence."""
    start, end = span
    closes = label[-1] in "?.!)" and question[end : end + 1] == label[-1]
    return start, end + closes


def _is_name(question: str, span: Span, of_node: bool, has_quotes: bool) -> bool:
    """Whether words such as "end", "no" or "reached" are a label here, and not just English."""
    text, before, after = question[slice(*span)], question[: span[0]], question[span[1] :]
    compares = text[0] in "<>≤≥≠" and len(text) > 1
    if compares or (text[0].isupper() and not _SENTENCE_START.search(before)):
        return True
    if of_node:
        ordinary = all(_ORDINARY.fullmatch(word) for word in words(text))
        return not ordinary and not (has_quotes and len(words(text)) == 1)
    if polarity(text) is not None:
        return bool(_AFTER_A_BRANCH.match(after))
    stated = bool(_BEFORE_A_BRANCH.search(before) and _AFTER_A_BRANCH.match(after))
    return not has_quotes and (stated or after.startswith(" branch"))
