"""Finding a diagram's labels in a question, so that cues never match the words inside one."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from diagrade.methods.mcts.graph import Graph, Nodes
from diagrade.methods.mcts.labels import abridged, closest, polarity, remnant_of, words
from diagrade.methods.mcts.understanding.bare import (
    Span,
    bare_labels,
    is_part_of_a_name,
    stray_names,
)
from diagrade.methods.mcts.understanding.words import MARK

_FIRST_MARK = 0xE000
_QUOTED = re.compile(
    r"""(?<![a-zA-Z\d])'(.+?)'(?![a-zA-Z\d])|"(.+?)"|“(.+?)”|‘(.+?)’(?![a-zA-Z\d])|`(.+?)`|"""
    r"「(.+?)」|『(.+?)』|【(.+?)】|《(.+?)》|«(.+?)»",
    re.DOTALL,
)
_WIDE = re.compile("[\uff01-\uff5e\u3000]")


@dataclass(frozen=True)
class Mention:
    """A label, or a name that may be none."""

    text: str
    nodes: Nodes
    quoted: bool = False
    in_full: bool = True
    """False if it only abridges the nodes' label."""


@dataclass(frozen=True)
class Masked:
    """A lower-case question in which a private-use character stands for each label."""

    text: str
    mentions: dict[str, Mention]

    @property
    def named(self) -> tuple[Mention, ...]:
        return tuple(self.mentions[mark] for mark in re.findall(MARK, self.text))


@lru_cache(maxsize=256)
def mask(question: str, graph: Graph) -> Masked:
    question = re.sub(MARK, " ", question)
    found = _quotations(question, graph)
    # Each of these has one narrow character for it, so that the spans stay as they are.
    question = _WIDE.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), question)
    for span, mention in _unquoted(question, graph, bool(found)):
        if all(span[1] <= start or end <= span[0] for start, end in found):
            found[span] = mention
    marks: dict[tuple[Nodes, tuple[str, ...]], str] = {}
    mentions, text, done = {}, "", 0
    for (start, end), mention in sorted(found.items()):
        name = (mention.nodes, () if mention.nodes else words(mention.text))
        mark = marks.setdefault(name, chr(_FIRST_MARK + len(marks)))
        mentions[mark] = mention
        text += question[done:start] + mark
        done = end
    return Masked(" ".join((text + question[done:]).lower().replace("’", "'").split()), mentions)


def nodes_in(choice: str, graph: Graph) -> tuple[Nodes, ...]:
    """The nodes that an answer choice names, in its order."""
    if labels := closest(choice, graph.labels.values()):
        return (graph.named(labels),)
    # A choice is no sentence, so a capital at its start marks a label.
    named = tuple(m.nodes for m in mask(f": {choice}", graph).named if m.nodes or m.quoted)
    if len(named) < 2 and (labels := remnant_of(choice, graph.misread.values())):
        return (graph.named(labels),)
    return named


def _quotations(question: str, graph: Graph) -> dict[Span, Mention]:
    texts = {match.span(): match[match.lastindex or 0] for match in _QUOTED.finditer(question)}
    labels = {text: closest(text, graph.labels.values()) for text in texts.values()}
    taken = {label for found in labels.values() for label in found}
    free = [label for label in graph.misread.values() if label not in taken]

    def mention(text: str) -> Mention:
        is_branch = polarity(text) is not None or closest(text, graph.branches)
        # "Valid" is the branch, though it would do as a name for the decision "Valid?".
        if (is_branch and not labels[text]) or (
            text in graph.branches and text not in labels[text]
        ):
            return Mention(text, Nodes(), quoted=True)
        if found := labels[text] or remnant_of(text, free):
            return Mention(text, graph.named(found), quoted=True)
        nodes = graph.named(abridged(text, graph.labels.values()))
        return Mention(text, nodes, quoted=True, in_full=False)

    return {span: mention(text) for span, text in texts.items()}


def _unquoted(question: str, graph: Graph, has_quotes: bool) -> Iterator[tuple[Span, Mention]]:
    """The likeliest first. Some overlap."""
    for span, label in bare_labels(question, graph, has_quotes):
        nodes = graph.named(closest(label, graph.labels.values()))
        if not (nodes and is_part_of_a_name(question, span, graph)):
            yield span, Mention(question[slice(*span)], nodes)
    for span in () if has_quotes else stray_names(question):
        text = question[slice(*span)]
        labels = remnant_of(text, graph.misread.values()) or abridged(text, graph.labels.values())
        yield span, Mention(text, graph.named(labels), in_full=False)
