"""Finding a diagram's labels in a question, quoted or not, and masking them.

The words inside a label are then never taken for the question's own.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from diagrade.methods.mcts.graph import Graph, Nodes
from diagrade.methods.mcts.labels import (
    ARTICLES,
    WORD,
    abridged,
    closest,
    likeness,
    polarity,
    remnant_of,
    words,
)
from diagrade.methods.mcts.understanding.words import HAN, MARK, cue, gloss, is_chinese, is_known

_FIRST_MARK = 0xE000
_QUOTED = re.compile(
    r"""(?<![a-zA-Z\d])'(.+?)'(?![a-zA-Z\d])|"(.+?)"|“(.+?)”|‘(.+?)’(?![a-zA-Z\d])|`(.+?)`|"""
    r"「(.+?)」|『(.+?)』|【(.+?)】|《(.+?)》|«(.+?)»",
    re.DOTALL,
)
_WIDE = re.compile("[\uff01-\uff5e\u3000]")

Span = tuple[int, int]

_YES_OR_NO = re.compile(r"(yes|true)\W*(or |/)\W*(no|false)|是(或|还是|/)?否", re.IGNORECASE)
_SENTENCE_START = re.compile(r"(^|[.?!]\s)\s*$")
_BEFORE_A_BRANCH = re.compile(
    r"(\b(is|was|are|answer|answered|take|choose|always|then)|[=:为是选择走取答]) ?$"
)
_AFTER_A_BRANCH = re.compile(
    r"\W*$|[,.;)、。时且]|的(话|分支)|分支|"
    r" (and|then|at|to|for|on|in|the|what|which|where|how|branch|arrow|edge|path)\b"
)
_BEFORE_A_NODE = re.compile(r"\b(after|before|from|to|of|under|follows|precedes|and) $")
_AFTER_A_NODE = re.compile(r"\W*$|[,.;?]| (to|and|if|when)\b")
_BEFORE_A_SUBJECT = re.compile(r"(^|\b(does|do|is) )$")
_AFTER_A_SUBJECT = re.compile(
    r" (falls?|belongs?|reports?|under|part of)\b|( in)?\W*$|属于|隶属|归"
)
_ABOUT_THE_DIAGRAM = cue(r"NODE|STEP|ARROW|PATH|DIAGRAM|^\w+$")
_STRAY = re.compile(
    r"(?<=[a-z] )[A-Z][\w-]+( [A-Z\d][\w-]*)*|"
    r"((?<=\bto )|(?<=\bfrom )|(?<=\bcalled )|(?<=\bnamed ))(?!the )[a-z]+( [a-z]+){0,2}?"
    r"(?=[?.,]|$| to\b| if\b)|"
    rf"(?<=[从到至]){HAN}{{2,8}}?(?=的|到|要|需|出发|之间|有|最|怎)"
)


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
    found = quotations(question, graph)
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


def quotations(question: str, graph: Graph) -> dict[Span, Mention]:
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
    for span, label in _bare_labels(question, graph, has_quotes):
        nodes = graph.named(closest(label, graph.labels.values()))
        if not (nodes and _is_part_of_a_name(question, span, graph)):
            yield span, Mention(question[slice(*span)], nodes)
    for span in () if has_quotes else _stray_names(question):
        text = question[slice(*span)]
        labels = remnant_of(text, graph.misread.values()) or abridged(text, graph.labels.values())
        yield span, Mention(text, graph.named(labels), in_full=False)


def _bare_labels(question: str, graph: Graph, has_quotes: bool) -> list[tuple[Span, str]]:
    """Each run of words that reads as a label, with long and exact ones first."""
    question = _YES_OR_NO.sub(lambda match: "_" * len(match[0]), question)
    found = _words_in(question)
    of_nodes = dict.fromkeys(graph.labels.values())
    runs = []
    for label in of_nodes | dict.fromkeys([*graph.branches, "yes", "no", "true", "false", *"是否"]):
        size = len(_words_in(label))
        # Whoever quotes one label would have quoted a misspelt one too.
        exact_only = has_quotes or len(label) < (5 if is_chinese(label) else 6)
        for length in (size,) if exact_only else (size - 1, size, size + 1):
            for first, last in zip(found, found[length - 1 :] if length > 0 else (), strict=False):
                span = (first.start(), last.end())
                score = likeness(question[slice(*span)], label)
                matches = score == 1 if exact_only else score > 0
                if matches and _is_name(question, span, label in of_nodes, has_quotes):
                    merit = len("".join(words(label))) * score**3
                    runs.append((merit, _with_punctuation(span, question, label), label))
    return [(span, label) for _, span, label in sorted(runs, reverse=True)]


def _stray_names(question: str) -> Iterator[Span]:
    """What stands where a label would, though the diagram may have no such label."""
    for match in _STRAY.finditer(question):
        first_word = match[0] if is_chinese(match[0]) else match[0].split()[0]
        is_capitalised = match[0].istitle() and " " in match[0]
        if is_capitalised or not is_known(first_word):
            yield match.span()


def _is_part_of_a_name(question: str, span: Span, graph: Graph) -> bool:
    """Whether a capitalised word of its own leads up to the label, as in "Deputy City Clerk"."""
    lead = re.search(r"(?<=[a-z] )([A-Z][a-z]+) $", question[: span[0]])
    if not lead or not question[span[0]].isupper() or is_known(lead[1]):
        return False
    return not any(lead[1].lower() in words(x) for x in (*graph.labels.values(), *graph.branches))


def _words_in(text: str) -> list[re.Match[str]]:
    return [word for word in WORD.finditer(text) if word[0].lower() not in ARTICLES]


def _with_punctuation(span: Span, question: str, label: str) -> Span:
    """The question mark of "Paid?" is the label's, and doesn't end the sentence."""
    start, end = span
    closes = label[-1] in "?？.!)" and question[end : end + 1] in (label[-1], "?")
    return start, end + closes


def _is_name(question: str, span: Span, of_node: bool, has_quotes: bool) -> bool:
    """Whether words such as "end", "no" or "reached" are a label here."""
    text, before, after = question[slice(*span)], question[: span[0]], question[span[1] :]
    compares = text[0] in "<>≤≥≠" and len(text) > 1
    if compares or (text[0].isupper() and not _SENTENCE_START.search(before)):
        return True
    if is_chinese(text):
        is_short = len(text) <= 2
        if of_node:
            return not has_quotes and len(text) > 1 and not (is_short and is_known(text))
        return bool(_BEFORE_A_BRANCH.search(before) and _AFTER_A_BRANCH.match(after))
    if of_node:
        if _BEFORE_A_SUBJECT.search(before) and _AFTER_A_SUBJECT.match(after) and not has_quotes:
            return True
        if len(words(text)) > 1:
            return not (is_known(text) and _ABOUT_THE_DIAGRAM.search(gloss(text)))
        is_object = _BEFORE_A_NODE.search(before) and _AFTER_A_NODE.match(after)
        return not has_quotes and (bool(is_object) or not is_known(text))
    if polarity(text) is not None:
        return bool(_AFTER_A_BRANCH.match(after)) and not after.startswith(
            (" arrow", " edge", " path")
        )
    stated = bool(_BEFORE_A_BRANCH.search(before) and _AFTER_A_BRANCH.match(after))
    return not has_quotes and (stated or after.startswith(" branch"))
