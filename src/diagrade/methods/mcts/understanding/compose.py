"""Reading a question as a composed goal, by a grammar that must account for every word.

The grammar writes a few shorthands for what only the whole question settles, such as whether
"after" means directly after. They are spelt out here, so that the evaluator never guesses.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from diagrade.methods.mcts.evaluator import labels_in, type_of
from diagrade.methods.mcts.graph import Graph
from diagrade.methods.mcts.terms import Argument, Term, names_in, parts, replaced
from diagrade.methods.mcts.understanding.chart import Grammar
from diagrade.methods.mcts.understanding.paraphrases import arcs_of
from diagrade.methods.mcts.understanding.words import NO_COUNT, is_chinese, lexicon_entries

_LONGEST_QUESTION = 500  # characters
_ALL, _STEPS, _THAT = Term("all"), Term("steps"), Term("that")
_DECISIONS = Term("decisions")
_NOTHING = Term("?")  # No goal that holds it is well formed.
# Each relation that leaves its reach open, and what it is near and far.
_LOOSE = {
    "following": ("next", "after"),
    "preceding": ("previous", "before"),
    "leading": ("previous", "previous"),
    "led": ("next", "next"),
    "beneath": ("children", "descendants"),
    "atop": ("parent", "ancestors"),
    "lying_on": ("branch", "on_branch"),
    "redone": ("back_to", "loop_of"),
}
_NEAREST = {
    "following": "nth_after",
    "led": "nth_after",
    "preceding": "nth_before",
    "leading": "nth_before",
}
_WIDER = {
    "next": "reachable",
    "previous": "reaching",
    "children": "descendants",
    "parent": "ancestors",
}
_OPPOSITE = "next previous, after before, on back, reachable reaching, parent children, up down, "
_OPPOSITE += "ancestors descendants, following preceding, leading led, beneath atop, "
_OPPOSITE += "returning back_to, neighbours neighbours, siblings siblings, same_level same_level"
_INVERSE = {a: b for pair in _OPPOSITE.split(", ") for a, b in (pair.split(), pair.split()[::-1])}
_MOST_WORSE = 3  # than the likeliest reading, which may turn out to make no sense of the diagram
_WEIGHTS = {"unlikely": 1, "preferred": -1}
_NO_DECISION = 5
# A sentence about the asker or the picture, or on how to reply, that quotes and counts nothing.
_SMALL_TALK = re.compile(
    r"(^|(?<=[.!?。！？]))\s*((hi|hello|hey|sorry|excuse me|good morning)\b[ ,!.]*)?("
    r"((i'?m|i am|we'?re|we are) (a bit |a little |so )?(new|confused|lost|studying|trying to "
    r"(understand|read|follow|learn)|looking at|reading|learning|curious)|i need (some )?help|"
    r"i have a (quick )?question|(can|could) you help|help me|(please )?(have a look|look at|see) "
    r"(the|this) (attached )?(diagram|(flow ?)?chart|picture|image)|(this|here) is (our|my|a|an) "
    r"[\w ]*(diagram|chart|process)|(please )?(answer|reply) (briefly|with|in)|"
    r"just the (name|number)|thanks|thank you|你好|您好|谢谢|麻烦|打扰|我是新|我看不懂|我不太)"
    r"([^\d\W]|[ '’-])*([.!?:,。！？，：]|$))?",
    re.IGNORECASE,
)
_ASKED_LAST = re.compile(
    r"(?P<lead>.*[,.] )?(?P<rest>[^,.]+?) (?P<to>(at|in|to) )?"
    r"(?P<asked>(what|which|how many)( [\w-]+){0,2}|where|whom?)[?.]?",
    re.IGNORECASE,
)


@cache
def grammar_of(language: str) -> Grammar:
    text = (files(__package__) / "grammar" / f"{language}.txt").read_text(encoding="utf-8")
    return Grammar(text, lexicon_entries())


def readings(question: str, graph: Graph) -> dict[int, list[Term]]:
    """The well-formed goals that the question may mean, by their cost, from the likeliest on."""
    if len(question) > _LONGEST_QUESTION or NO_COUNT.search(question):
        return {}
    costs = next(filter(None, (_costs(wording, graph) for wording in _wordings(question))), {})
    groups = defaultdict(list)
    for goal in sorted(costs, key=lambda goal: (costs[goal], len(str(goal)), str(goal))):
        groups[costs[goal]].append(goal)
    return {cost: group for cost, group in groups.items() if cost <= min(groups) + _MOST_WORSE}


def _wordings(question: str) -> Iterator[str]:
    """The question, and then without its small talk, and with a late "which" put first."""
    yield question
    if (plain := _SMALL_TALK.sub("", question.strip())) != question.strip():
        yield plain
    if late := _ASKED_LAST.fullmatch(plain):
        yield late.expand(r"\g<lead> \g<asked> \g<rest> \g<to>")
        if late["to"]:
            yield late.expand(r"\g<lead> \g<to> \g<asked> \g<rest>")


def _costs(question: str, graph: Graph) -> dict[Term, int]:
    costs: dict[Term, int] = {}
    for grammar in map(grammar_of, ("zh", "en") if is_chinese(question) else ("en",)):
        arcs = arcs_of(question, graph, grammar)
        for meaning, of_words in grammar.parse(arcs, "Question").items():
            goal = _with_referent(spelt := _spelt_out(_unweighted(meaning), "top"))
            cost = of_words + sum(_WEIGHTS.get(name, 0) for name in names_in(meaning))
            cost += (goal != spelt) + _NO_DECISION * _gives_a_step_a_branch(goal, graph)
            if isinstance(goal, Term) and type_of(goal) and not _is_circular(goal):
                costs[goal] = min(cost, costs.get(goal, cost))
    return costs


def _is_circular(goal: Term) -> bool:
    """ "The invoice sent before it" doesn't pick out a node by where it stands to itself."""
    narrowed = (p.args for p in parts(goal) if isinstance(p, Term) and p.name == "both")
    return any(
        isinstance(node, str) and isinstance(by, Term) and by.args == (node,)
        for node, by, *_ in narrowed
    )


def _gives_a_step_a_branch(goal: Argument, graph: Graph) -> bool:
    given = (p.args[0] for p in parts(goal) if isinstance(p, Term) and p.name == "when")
    nodes = (graph.named([label]) for label in given if isinstance(label, str))
    return any(found and not any(map(graph.is_decision, found)) for found in nodes)


def _unweighted(term: Argument) -> Argument:
    if not isinstance(term, Term):
        return term
    args = tuple(map(_unweighted, term.args))
    return args[0] if term.name in _WEIGHTS and args else Term(term.name, args)


def _spelt_out(term: Argument, reach: str) -> Argument:
    """`reach` is how far a loose relation goes: near, far, wide (said outright) or top (unsaid)."""
    if not isinstance(term, Term) or not term.args:
        return term
    name, (first, *rest) = term
    match name:
        case "near" | "far" | "wide":
            return _spelt_out(first, reach if (name, reach) == ("far", "wide") else name)
        case "single":
            return _spelt_out(first, reach)
        case "definite":
            kind = _spelt_out(first, reach)  # "The step" alone means none in particular.
            if kind in (_ALL, _STEPS):
                return _NOTHING
            return Term("the_decision") if kind != first and kind == _DECISIONS else kind
        case "nth_after" | "nth_before" if rest[1] == 1 and _spelt_out(rest[0], reach) == _ALL:
            return Term("next" if name == "nth_after" else "previous", (_spelt_out(first, "near"),))
        case "let":
            rest[0] = replaced(rest[0], "found", _THAT)
            if _THAT not in parts(rest[0]):
                return _NOTHING
            return _spelt_out(replaced(rest[0], "that", Term("near", (first,))), reach)
        case "inverse" if isinstance(first, Term):
            return _spelt_out(Term(_INVERSE.get(first.name, "?"), first.args), reach)
        case "subject" if isinstance(first, Term):  # of a condition
            return first.args[0]
        case "others":
            if (found := _spelt_out(first, reach)) in (_ALL, _STEPS):
                return _NOTHING  # "The other nodes" are other than nothing that it names.
            for label in dict.fromkeys(labels_in(found)) if type_of(found) else ():
                found = Term("but", (found, label))
            return found
        case "both" if isinstance(first, Term) and first.name == "others":
            return _spelt_out(Term("others", (Term("both", (*first.args, *rest)),)), reach)
        case "both":
            return _narrowed(first, rest[0], reach)
        case "but" if isinstance(first, Term) and first.name in ("most", "least", "first", "last"):
            among = Term("but", (first.args[0], *rest))  # What doesn't count isn't compared.
            return _spelt_out(Term(first.name, (among, *first.args[1:])), reach)
        case "either" | "but" | "one":
            return Term(name, tuple(_spelt_out(arg, reach) for arg in term.args))
        case "when" | "always" | "without" | "via" | "starting":
            given = (_spelt_out(arg, "near") for arg in term.args[:-1])
            return Term(name, (*given, _spelt_out(term.args[-1], reach)))
    if name in _LOOSE:
        is_far = reach in ("far", "wide") or (
            reach == "top" and name in ("beneath", "atop", "redone")
        )
        name = _LOOSE[name][is_far]
    if reach == "wide":
        name = _WIDER.get(name, name)
    args = (_spelt_out(arg, "near") for arg in term.args)
    return Term(
        name,
        tuple(
            a
            for arg in args
            for a in (arg.args if isinstance(arg, Term) and arg.name == "pair" else (arg,))
        ),
    )


def _narrowed(noun: Argument, predicate: Argument, reach: str) -> Argument:
    """ "The step after X" is the next one, "the decision after X" the nearest, "decisions" all."""
    is_single = isinstance(noun, Term) and noun.name == "single"
    is_narrowed = isinstance(noun, Term) and noun.name == "both"
    kind = _spelt_out(noun, "far" if is_narrowed else reach)
    if (
        isinstance(predicate, Term)
        and predicate.name == "inverse"
        and isinstance(inner := predicate.args[0], Term)
    ):
        predicate = Term(_INVERSE.get(inner.name, "?"), inner.args)
    name = predicate.name if isinstance(predicate, Term) else ""
    if reach in ("top", "near") and isinstance(predicate, Term):
        if kind in (_ALL, _STEPS):
            reach = (
                "near" if is_single else "far" if name in ("beneath", "atop", "lying_on") else reach
            )
            kind = _ALL if reach != "far" and name in _LOOSE else kind
        elif is_single and name in _NEAREST:
            return Term(_NEAREST[name], (_spelt_out(predicate.args[0], "near"), kind, 1))
        else:
            reach = "far"
    if name == "returning" and isinstance(predicate, Term) and kind == _DECISIONS:
        predicate = Term("sends_back", predicate.args)
    found = _spelt_out(predicate, reach)
    return found if kind in (_ALL, found) else Term("both", (kind, found))


def _with_referent(goal: Argument) -> Argument:
    """ "It" is the one node that the question names, or the one decision that it describes."""
    if _THAT not in parts(goal) or not type_of(blank := replaced(goal, "that", _ALL)):
        return goal
    described = (
        p
        for p in parts(goal)
        if isinstance(p, Term) and p.name.startswith("nth") and _DECISIONS in p.args
    )
    named: set[Argument] = set(described) or set(labels_in(blank))
    return replaced(goal, "that", named.pop()) if len(named) == 1 else goal
