"""Finding a diagram's labels in a question, so that cues never match the words inside one."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from diagrade.methods.mcts.graph import Graph, Nodes
from diagrade.methods.mcts.labels import WORD, abridged, closest, likeness, polarity, words
from diagrade.methods.mcts.understanding import cues

_FIRST_MARK = 0xE000
_QUOTED = re.compile(
    r"""(?<!\w)'(.+?)'(?!\w)|"(.+?)"|“(.+?)”|‘(.+?)’(?!\w)|`(.+?)`|「(.+?)」|«(.+?)»""", re.DOTALL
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
        return tuple(self.mentions[mark] for mark in re.findall(cues.MARK, self.text))


def mask(question: str, graph: Graph) -> Masked:
    question = re.sub(cues.MARK, " ", unicodedata.normalize("NFKC", question))
    found = {
        match.span(): _quoted(match[match.lastindex or 0], graph)
        for match in _QUOTED.finditer(question)
    }
    for _, span, label in sorted(_unquoted(question, graph, bool(found)), reverse=True):
        if all(span[1] <= start or end <= span[0] for start, end in found):
            found[span] = Mention(label, graph.named(closest(label, graph.labels.values())))
    mentions, text, done = {}, "", 0
    for number, (start, end) in enumerate(sorted(found)):
        mark = chr(_FIRST_MARK + number)
        mentions[mark] = found[start, end]
        text += f"{question[done:start]} {mark} "
        done = end
    spaced = " ".join((text + question[done:]).lower().replace("’", "'").split())
    return Masked(re.sub(r" (?=[,.;:?)]|'s)", "", spaced), mentions)


def _quoted(text: str, graph: Graph) -> Mention:
    if labels := closest(text, graph.labels.values()):
        return Mention(text, graph.named(labels))
    return Mention(text, graph.named(abridged(text, graph.labels.values())), in_full=False)


def _unquoted(question: str, graph: Graph, has_quotes: bool) -> Iterator[tuple[float, Span, str]]:
    """Each run of words that reads as a label, with a merit that favours long, exact ones."""
    found = [word for word in WORD.finditer(question) if word[0].lower() not in ("the", "an")]
    branches = (edge.label for edge in (*graph.edges, *graph.candidates))
    for label in dict.fromkeys([*graph.labels.values(), *branches, "yes", "no", "true", "false"]):
        size = len(words(label))
        # Whoever quotes one label would have quoted a misspelt one too.
        for length in (size,) if has_quotes else (size - 1, size, size + 1):
            for first, last in zip(found, found[length - 1 :] if length > 0 else (), strict=False):
                span = (first.start(), last.end())
                score = likeness(question[slice(*span)], label)
                exact_only = has_quotes or len(label) < 6
                if (score == 1 or (score and not exact_only)) and _is_name(question, span):
                    yield len("".join(words(label))) * score**3, span, label


def _is_name(question: str, span: Span) -> bool:
    """Whether words such as "end" or "no" are a label here, and not just English."""
    text, before, after = question[slice(*span)], question[: span[0]], question[span[1] :]
    if polarity(text) is not None:
        return not cues.YES_OR_NO.search(question.lower(), max(0, span[0] - 9), span[1] + 9) and (
            text[0].isupper() or not cues.AFTER_A_PLAIN_NO.match(after.lower())
        )
    if not all(cues.ORDINARY.fullmatch(word) for word in words(text)):
        return True
    return text[0].isupper() and not re.search(r"(^|[.?!]\s)\s*$", before)
