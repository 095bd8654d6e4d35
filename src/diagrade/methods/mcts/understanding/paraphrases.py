"""Every way to read each run of a question's words: as a word, a node or a condition.

"The sample is sent" may name the node "Send sample", and "the card is declined" the No branch of
"Card accepted?". These are only offers. The grammar takes those that fit the rest of the question.
"""

import unicodedata
from collections.abc import Iterator, Sequence

from diagrade.methods.mcts.graph import Graph
from diagrade.methods.mcts.labels import polarity
from diagrade.methods.mcts.terms import Term
from diagrade.methods.mcts.understanding.chart import Arc, Grammar
from diagrade.methods.mcts.understanding.matching import (
    DENIALS,
    NEGATIVE_PREFIX,
    Label,
    Word,
    label_of,
    labels_of,
    root_of,
    runs,
    spellings_of,
    split,
    words_in,
)
from diagrade.methods.mcts.understanding.mentions import Mention, quotations
from diagrade.methods.mcts.understanding.words import CARDINALS, ORDINALS, is_chinese, stem

_DECISIVE_WORDS = (
    "over under above below than least most all every any only within before after and or"
)
_DECISIVE = frozenset(map(stem, _DECISIVE_WORDS.split()))
_NOUNS = {"Noun": "all", "WorkNoun": "steps", "DecisionNoun": "decisions"}
_NUMBERS = {w: n for row in (CARDINALS, "零一二三四五六七八九十") for n, w in enumerate(row)}
_NUMBERS["两"] = 2
_GAP = Term("_")


def arcs_of(question: str, graph: Graph, grammar: Grammar) -> list[list[Arc]]:
    """For each word, the readings that begin there."""
    question = unicodedata.normalize("NFKC", question)
    said: list[str] = []
    quoted: dict[int, Mention] = {}
    done = 0
    for (start, end), mention in quotations(question, graph).items():
        said += split(question[done:start])
        quoted[len(said)] = mention
        said, done = [*said, '"'], end
    nodes, branches = labels_of(graph)
    own = frozenset(word for label in (*nodes, *branches) for word in split(label.text))
    spellings = [spellings_of(word, own, grammar) for word in (*said, *split(question[done:]))]
    said = [words[0] for words in spellings]
    arcs = []
    for at, words in enumerate(spellings):
        found = [arc for word in words for arc in _plain(word, at + 1, grammar, nodes)]
        found += _quoted(quoted[at], at + 1, graph) if at in quoted else ()
        arcs.append(
            [*found, *_names(said, at, graph, grammar), *_conditions(said, at, graph, grammar)]
        )
    return arcs


def labels_spoken_of(question: str, graph: Graph) -> set[str]:
    """Those of which the question has at least half the words, in any form or as opposites."""
    said = split(question)
    heard = {w.sense for w in words_in([*said, ",", *(NEGATIVE_PREFIX.sub("", w) for w in said)])}
    quoted = {graph.labels[node] for m in quotations(question, graph).values() for node in m.nodes}
    return quoted | {
        label.text
        for label in labels_of(graph)[0]
        if 2 * sum(word.sense in heard for word in label.words) >= max(1, len(label.words))
    }


def _plain(word: str, end: int, grammar: Grammar, nodes: Sequence[Label]) -> Iterator[Arc]:
    yield from (Arc(stem(word), end), Arc(f"={word}", end))
    if word in _NUMBERS:
        yield Arc("Number", end, _NUMBERS[word])
    if word.isdecimal() and len(word) < 5:
        yield Arc("Number", end, int(word))
    if word in ORDINALS:
        yield Arc("Ordinal", end, ORDINALS.index(word))
    if polarity(word) is not None and word not in "不对错真假yn":
        yield Arc("Branch", end, word)
    is_plural = (word.endswith("s") and not word.endswith("ss")) or word in ("people", "staff")
    kinds = [
        Term(kind)
        for rule, kind in _NOUNS.items()
        if rule in grammar.starts and stem(word) in grammar.starts[rule].onward
    ]
    # "Which labs" are those with "Lab" for a last word.
    if (
        not kinds
        and is_plural
        and any(len(n.words) > 1 and n.words[-1].root == root_of(word) for n in nodes)
    ):
        kinds = [Term("mentioning", (word[:-1],))] if stem(word) not in grammar.words else []
    yield from [Arc("Any", end)] * (kinds in ([Term("all")], [Term("steps")]))
    for kind in kinds:
        yield Arc("Kind", end, kind if is_plural else Term("single", (kind,)))


def _quoted(mention: Mention, end: int, graph: Graph) -> Iterator[Arc]:
    is_branch = polarity(mention.text) is not None or mention.text in graph.branches
    yield Arc("Branch", end, mention.text, int(bool(mention.nodes) and not is_branch))
    if mention.nodes or not is_branch:
        label = graph.labels[min(mention.nodes)] if mention.nodes else mention.text
        yield from _as_node(label, end, 0, graph)


def _as_node(label: str, end: int, cost: int, graph: Graph) -> Iterator[Arc]:
    yield Arc("Label", end, label, cost)
    yield Arc("Twin", end, label, cost + 2 * (len(graph.named([label])) < 2))


def _parts_of_steps(said: list[str], at: int, nodes: Sequence[Label]) -> Iterator[Arc]:
    """What steps act on may stand for the flow, and their verb for them: "what gets sent?"."""
    steps = [label.words for label in nodes if len(label.words) > 1 and not label.branches]
    things = {word.root for words in steps for word in words[1:]}
    things |= {word.root for label in nodes if label.branches for word in label.words[:-1]}
    for end in range(at + 1, min(at + 2, len(said)) + 1):
        if said[at - 1] in ("the", "a", "an", "my") and things >= set(map(root_of, said[at:end])):
            yield Arc("Thing", end, None, 3)
    verbs = {words[0].text for words in steps if words[0].root == root_of(said[at])}
    if len(verbs) == 1 and said[at].endswith(("d", "t")):
        yield Arc("Verb", at + 1, Term("mentioning", (verbs.pop(),)), 3)


def _names(said: list[str], at: int, graph: Graph, grammar: Grammar) -> Iterator[Arc]:
    """A label's own words cost nothing, and another order, form or a part of them a little."""
    nodes, branches = labels_of(graph)
    earlier = {word.root for word in words_in(said[:at])}
    if graph.diagram.category == "flowchart":
        yield from _parts_of_steps(said, at, nodes)
    for label in branches:
        if (own := split(label.text)) and said[at : at + len(own)] == own:
            yield Arc("Branch", at + len(own), label.text)
    for label in nodes:
        own = split(label.text.rstrip("?？.。"))
        if own and said[at : at + len(own)] == own:
            yield from _as_node(label.text, at + len(own), 0, graph)
        for end, met, denies, synonyms in runs(said, at, label.words):
            missing = [word for word in label.words if word not in met]
            # In "weighing the order, or storing it", what the step acts on has been said.
            is_elided = label.words[0] in met and missing and missing[-1].root in earlier
            if missing and not (is_elided or _is_short_for(label, met, nodes, grammar)):
                continue
            cost = 1 + synonyms + bool(missing)
            if denies != label.denies:
                if not label.branches and DENIALS.intersection(said[at:end]):
                    yield Arc("Undone", end, label.text, cost + 3)
            # Reworded, a decision's label is a statement about it, and no longer its name.
            elif not label.branches or (tuple(met) == label.words and said[at] == own[0]):
                yield from _as_node(label.text, end, cost, graph)
            if label.branches and denies == label.denies:
                yield Arc("Topic", end, label.text, cost)


def _is_short_for(label: Label, met: list[Word], nodes: Sequence[Label], grammar: Grammar) -> bool:
    """Some of a label's words name it if no other label has them all."""
    roots = {word.root for word in met}
    alike = (node for node in nodes if bool(node.branches) == bool(label.branches))
    rivals = sum(roots <= {word.root for word in node.words} for node in alike)
    if rivals > 1 or any(map(_is_decisive, set(label.words) - set(met))):
        return False
    has_the_first, is_most = label.words[0] in met, 2 * len(met) > len(label.words)
    if is_chinese(label.text):
        is_half = 2 * len(met) >= len(label.words) > 3
        return is_half and has_the_first and "".join(word.text for word in met) in label.text
    if len(met) > 1:
        return bool(label.branches) or has_the_first or is_most
    return bool(label.branches) or (has_the_first and stem(met[0].text) not in grammar.words)


def _is_decisive(word: Word) -> bool:
    return word.root in _DECISIVE or word.root.isdigit()


def _conditions(said: list[str], at: int, graph: Graph, grammar: Grammar) -> Iterator[Arc]:
    decisions = [label for label in labels_of(graph)[0] if label.branches]
    earlier = {word.root for word in words_in(said[:at])}
    taken = {word.root for label in decisions for word in label.words}
    for label in decisions:
        for end, branch, met, cost in _branches_said(said, at, label):
            missing = {word.root for word in label.words if word not in met}
            cost += 0 if not missing else 1 if missing <= earlier else 3
            yield from _as_condition(label, branch, end, cost)
        # "In stock?" doesn't say what is, so "the item is in stock" may.
        for size in (1, 2) if len(label.words) == 1 else ():
            subject = said[at : at + size]
            if all(
                w.isalpha()
                and (stem(w) not in grammar.words or w in ("order", "item", "user", "items"))
                and root_of(w) not in taken
                and w not in DENIALS
                for w in subject
            ):
                rest = (
                    at
                    + size
                    + (said[at + size : at + size + 1] in (["is"], ["are"], ["was"], ["gets"]))
                )
                for end, branch, _, cost in (
                    _branches_said(said, rest, label) if rest > at + size else ()
                ):
                    yield from _as_condition(label, branch, end, cost + 4)


def _branches_said(
    said: list[str], at: int, label: Label
) -> Iterator[tuple[int, str, list[Word], int]]:
    """Where each statement about a decision ends, its branch, its words of the label, its cost."""
    by_polarity = {polarity(branch): branch for branch in label.branches}
    for end, met, denies, synonyms in runs(said, at, label.words, True):
        if (branch := by_polarity.get(denies == label.denies)) and _has_the_point(label, met):
            yield end, branch, met, synonyms
    for branch in (branch for branch in label.branches if polarity(branch) is None):
        own = label_of(branch)
        rest = tuple(word for word in label.words if word.sense not in {w.sense for w in own.words})
        for end, met, denies, synonyms in runs(said, at, (*own.words, *rest), True):
            others = [other for other in label.branches if other != branch]
            if own.words and set(own.words) <= set(met):
                if denies == own.denies:
                    yield end, branch, [*met, *set(label.words) - set(rest)], synonyms
                elif len(others) == 1:
                    yield end, others[0], met, synonyms + 1


def _has_the_point(label: Label, met: list[Word]) -> bool:
    """Whether the words say what a decision asks, and not only what it asks about."""
    missing = [word for word in label.words if word not in met]
    if any(_is_decisive(w) or w.sense.startswith("#") for w in missing):
        return False
    if is_chinese(label.text):
        asked = (
            label_of(label.text.rpartition("是否")[2]).words
            if "是否" in label.text
            else label.words[-2:]
        )
        return set(asked) <= set(met)
    return label.words[-1] in met or any(word.sense.startswith("#") for word in met)


def _as_condition(label: Label, branch: str, end: int, cost: int) -> Iterator[Arc]:
    yield Arc("Condition", end, Term("when", (label.text, branch, _GAP)), cost)
    if len(others := [other for other in label.branches if other != branch]) == 1:
        yield Arc("Contrary", end, Term("when", (label.text, others[0], _GAP)), cost)
