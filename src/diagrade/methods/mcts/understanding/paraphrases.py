"""Every way to read each run of a question's words: as a word, a node or a condition.

"The sample is sent" may name the node "Send sample". These are only offers. The grammar takes those
that fit the rest of the question.
"""

import unicodedata
from collections.abc import Iterator, Sequence

from diagrade.methods.mcts.graph import Graph
from diagrade.methods.mcts.labels import polarity
from diagrade.methods.mcts.terms import Term
from diagrade.methods.mcts.understanding.chart import Arc, Grammar
from diagrade.methods.mcts.understanding.matching import (
    ACTORS,
    DENIALS,
    DETERMINERS,
    IDLE,
    NEGATIVE_PREFIX,
    Label,
    Word,
    is_decisive,
    is_idle,
    labels_of,
    root_of,
    runs,
    spellings_of,
    split,
    words_in,
)
from diagrade.methods.mcts.understanding.mentions import Mention, quotations
from diagrade.methods.mcts.understanding.statements import conditions
from diagrade.methods.mcts.understanding.words import CARDINALS, ORDINALS, is_chinese, stem

_NOUNS = {"Noun": "all", "WorkNoun": "steps", "DecisionNoun": "decisions"}
_NUMBERS = {w: n for row in (CARDINALS, "零一二三四五六七八九十") for n, w in enumerate(row)}
_NUMBERS["两"] = 2
_BEFORE_A_SUBJECT = "do does did can could will would should must may might"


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
    idle = frozenset(at for at, word in enumerate(said) if is_idle(word, grammar))
    idle -= {
        at + n
        for at in range(len(said))
        if (size := next(words_in(said[at:])).size) > 1
        for n in range(size)
    }
    # A step's name may take in a word or two of the asker's own, but none of another label's.
    roots = set(map(root_of, own))
    strange = frozenset(at for at in idle if _is_strange(said[at], roots, grammar))
    names = [list(_names(said, at, graph, grammar, strange)) for at in range(len(said))]
    idle -= {
        place
        for at, found in enumerate(names)
        for arc in found
        if arc.symbol == "Label" and arc.cost < 2
        for place in range(at, arc.end)
        if said[place] not in IDLE
    }
    arcs = conditions(said, idle, nodes)
    verbs = {label.words[0].root for label in nodes if len(label.words) > 1 and not label.branches}
    for at, words in enumerate(spellings):
        # "Severe" is sooner a branch's word than a form of "sever".
        cost = 2 * any(arc.symbol == "Branch" for arc in names[at] if polarity(said[at]) is None)
        # With a step "Return invoice", an invoice that is "returned" is in no loop.
        cost += 4 * (said[at].endswith("ed") and root_of(said[at]) in verbs)
        plain = (arc for word in words for arc in _plain(word, at + 1, grammar, nodes))
        arcs[at] += [arc._replace(cost=cost * (arc.meaning is None)) for arc in plain]
        arcs[at] += [*names[at], *(_quoted(quoted[at], at + 1, graph) if at in quoted else ())]
        if graph.diagram.category == "flowchart":
            arcs[at] += _parts_of_steps(said, at, nodes, strange)
    return arcs


def _is_strange(word: str, roots: set[str], grammar: Grammar) -> bool:
    """Whether it is neither the grammar's nor the diagram's."""
    known = {stem(word), f"={word}"} & grammar.words
    return word.isascii() and root_of(word) not in roots and not known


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


def _parts_of_steps(
    said: list[str], at: int, nodes: Sequence[Label], strange: frozenset[int]
) -> Iterator[Arc]:
    """What steps act on may stand for the flow, and their verb for them: "what gets sent?"."""
    steps = [label.words for label in nodes if len(label.words) > 1 and not label.branches]
    things = {word.root for words in steps for word in words[1:]}
    things |= {word.root for label in nodes if label.branches for word in label.words[:-1]}
    things |= {label.words[0].root for label in nodes if len(label.words) > 1} | ACTORS
    # Whoever goes through the process may have any name: "what should the nurse do?".
    is_a_subject = at > 1 and said[at - 2] in _BEFORE_A_SUBJECT.split()
    for end in range(at + 1, min(at + 2, len(said)) + 1) if said[at - 1] in DETERMINERS else ():
        if said[end - 1].endswith("ed"):  # "A guest checked in" is an event.
            break
        if things >= set(map(root_of, said[at:end])):
            yield Arc("Thing", end, None, 3)
        if is_a_subject and all(n in strange or root_of(said[n]) in things for n in range(at, end)):
            yield Arc("Actor", end, None, 5)
    if at in strange or root_of(said[at]) in things:
        yield Arc("Subject", at + 1, None, 3)
    verbs = {words[0].text for words in steps if words[0].root == root_of(said[at])}
    if len(verbs) == 1 and (
        said[at].endswith(("d", "t")) or said[at - 1] in ("i", "we", "you", "they")
    ):
        yield Arc("Verb", at + 1, Term("mentioning", (verbs.pop(),)), 3)


def _names(
    said: list[str], at: int, graph: Graph, grammar: Grammar, strange: frozenset[int]
) -> Iterator[Arc]:
    """A label's own words cost nothing, and another order, form or a part of them a little."""
    nodes, branches = labels_of(graph)
    earlier = {word.root for word in words_in(said[:at])}
    inner = strange if graph.diagram.category == "flowchart" else frozenset()
    for label in branches:
        if (own := split(label.text)) and said[at : at + len(own)] == own:
            yield Arc("Branch", at + len(own), label.text)
    for label in nodes:
        own = split(label.text.rstrip("?？.。"))
        if own and said[at : at + len(own)] == own:
            # "End" is the node of that name, rather than any of several ends.
            yield from _as_node(
                label.text, at + len(own), -(own == ["end"] and len(graph.ends) > 1), graph
            )
        for end, met, denies, synonyms in runs(said, at, label.words, idle=inner):
            missing = [word for word in label.words if word not in met]
            # In "weighing the order, or storing it", what the step acts on has been said.
            is_elided = label.words[0] in met and missing and missing[-1].root in earlier
            if missing and not inner.isdisjoint(range(at, end)):
                continue
            if missing and not (is_elided or _is_short_for(label, met, nodes, grammar)):
                if inner is strange and not denies and _is_named_by(label, met, nodes, grammar):
                    yield Arc("Label", end, label.text, 5)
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
    if rivals > 1 or any(map(is_decisive, set(label.words) - set(met))):
        return False
    has_the_first, is_most = label.words[0] in met, 2 * len(met) > len(label.words)
    if is_chinese(label.text):
        is_half = 2 * len(met) >= len(label.words) > 3
        return is_half and has_the_first and "".join(word.text for word in met) in label.text
    if len(met) > 1:
        return bool(label.branches) or has_the_first or is_most
    return bool(label.branches) or (has_the_first and stem(met[0].text) not in grammar.words)


def _is_named_by(label: Label, met: list[Word], nodes: Sequence[Label], grammar: Grammar) -> bool:
    """ "The briefing" is "Hold a briefing", if no other label at all has the word."""
    rivals = sum(set(met) <= set(node.words) for node in nodes)
    is_plain = all(stem(word.text) in grammar.words for word in met) or is_chinese(label.text)
    is_last = met[-1] == label.words[-1] and not any(map(is_decisive, label.words))
    return rivals == 1 and is_last and not (is_plain or label.denies)
