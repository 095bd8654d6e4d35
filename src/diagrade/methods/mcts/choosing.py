"""Choosing a question's goal, from what the grammar and the classifier each make of it.

The grammar accounts for every word, so it has the last say. The classifier copes with looser
wordings, and its goals can be searched for, so its goal is kept wherever the two agree.
"""

import re
from dataclasses import replace
from itertools import pairwise

from diagrade.methods.mcts.evaluator import evaluate, type_of
from diagrade.methods.mcts.flow import AbsentError, Flow, UnsettledError, UnsuitedError
from diagrade.methods.mcts.goals import AllNodes, Composed, Intent, Rules, Sweep, Walk, labelled
from diagrade.methods.mcts.graph import Graph, Nodes
from diagrade.methods.mcts.labels import closest, polarity
from diagrade.methods.mcts.settings import MctsSettings
from diagrade.methods.mcts.solver import Solver
from diagrade.methods.mcts.terms import Term, names_in, parts
from diagrade.methods.mcts.understanding.chart import SKIPPED
from diagrade.methods.mcts.understanding.compose import readings
from diagrade.methods.mcts.understanding.interpret import DryRun, as_asked, interpret
from diagrade.methods.mcts.understanding.mentions import mask
from diagrade.methods.mcts.understanding.reading import analyse, wants_yes_or_no
from diagrade.methods.mcts.understanding.words import MARK, cue, gloss
from diagrade.models.embeddings import OptionalEmbedder
from diagrade.questions.no_answer import no_answer
from diagrade.questions.types import Form, Items, Query

EXACT = MctsSettings(solver="exact", prior_similarity=0)
_ASKS_WHICH = cue("WHICH|LIST|COUNT|HOW|LENGTH|DEPTH")
_SEVERAL_SENSES = "The question has several senses"
_AND_THAT = cue("@ , (AND|WHICH) .*@")
_TYPES = {Form.YES_NO: "B", Form.NUMBER: "N", Form.PATH: "R", Form.LIST: "SRL", Form.TEXT: "SRLN"}
_IS = re.compile(r"((OF|AT|BY|CONDITION|ROOT|VISIT|VISIT_NUMBER|\?) ?){0,3}")
_BESIDE = cue("(AFTER|BEFORE|FOLLOW|PRECEDE|BRANCH OF|(SUCCESSOR|PREDECESSOR) OF)$")
# The classifier has goals for any one of these relations, among any of the other operations.
_RELATIONS = """next previous neighbours on back within after before reachable reaching onward
    branch required between parent children up down ancestors descendants siblings bone label
    common_ancestor route shortest distance apart depth skipped level happens nth last"""
_OTHERS = """all steps start ends decisions the_decision root leaves here reached met outcome both
    either but one count some among when always without via starting arrows branches"""


def goal_of(solver: Solver, dry_run: DryRun | None = None) -> Intent | str:
    """What the solver's question asks of its graph or, when unsure, the reason why."""
    query, graph, settings = as_asked(solver.query), solver.graph, solver.settings
    composes = settings.lookups == "graph"  # A composed goal is a look-up.

    def classified(embeddings: bool) -> Intent | str:
        embedder = solver.embedder if embeddings else OptionalEmbedder(None)
        return interpret(query, graph, dry_run or solver.dry_run, embedder, composes)

    if not composes:
        return classified(settings.question_embeddings)
    exact = replace(solver, graph=graph.mended, settings=EXACT)

    def items_of(intent: Intent) -> Items:
        return comparable(exact.solve(intent).items, query)

    cost, answers = _answers(query, exact)
    if not answers and no_answer(solver.query.question) and (absent := _absent(query, graph)):
        return Intent(Composed(absent))
    distinct = {comparable(items, query) for items in answers.values()}
    is_settled = len(distinct) == 1 and all(answers.values())
    if answers and _is_a_run(query, graph) and isinstance(run := classified(False), Intent):
        return run
    if answers and not all(map(_is_simple, answers)):
        # A set form is a check of its own, so it is enough that the classifier picks one sense.
        picked = classified(False) if len(distinct) > 1 and query.form is not Form.OPEN else ""
        if isinstance(picked, Intent) and (found := items_of(picked)) and found in distinct:
            return picked
        if cost < 2 * SKIPPED or query.form is Form.OPEN:
            return Intent(Composed(next(iter(answers)))) if len(distinct) == 1 else _SEVERAL_SENSES
    intent = classified(settings.question_embeddings and not is_settled)
    if not answers:
        return intent
    composed = Intent(Composed(next(iter(answers))))
    if isinstance(intent, str):
        return composed if is_settled else intent
    items = items_of(intent)
    if items and (
        items in distinct
        or (isinstance(intent.goal, AllNodes) and not is_settled and intent.say == "whether")
    ):
        return intent
    if _conditions(intent) < min(map(_whens, answers)):
        return composed if len(distinct) == 1 else _SEVERAL_SENSES
    if items and not all(map(_is_simple, answers)):
        return _SEVERAL_SENSES  # The classifier may have read just one link of a chain.
    return composed if is_settled and (cost < SKIPPED or not items) else intent


def fits(goal: Term, query: Query, graph: Graph) -> bool:
    """Whether a goal is well formed, and of the type that the question's form calls for."""
    found = type_of(goal)
    if not found or query.form is not Form.OPEN:
        return bool(found) and found in _TYPES.get(query.form, found)
    text = mask(query.question, graph).text
    whether, asks_which = wants_yes_or_no(query, text), bool(_ASKS_WHICH.search(gloss(text)))
    if found == "B":
        return whether or not asks_which
    return asks_which or not whether or " or " in text or "还是" in text


def _answers(query: Query, exact: Solver) -> tuple[int, dict[Term, Items]]:
    """The cost of the likeliest readings that suit the diagram, and any answer that each has."""
    flow = Flow(exact.graph)
    for cost, group in readings(query.question, exact.graph).items():
        found, absent = {}, {}
        for goal in (goal for goal in group if fits(goal, query, exact.graph)):
            goal = _past_what_is_given(goal) if query.form is Form.OPEN else goal
            try:
                is_empty = evaluate(goal, flow) == Nodes()
                # People seldom ask at length for what isn't there, so that suggests a misreading.
                doubts = names_in(goal).count("both") + (
                    len(group) > 1 and "both" in names_in(goal)
                )
                if not (is_empty and (cost > SKIPPED - 3 or doubts > 1)):
                    found[goal] = exact.solve(Intent(Composed(goal))).items
            except AbsentError:
                absent[goal] = exact.solve(Intent(Composed(goal))).items
            except UnsuitedError:
                continue
            except UnsettledError:
                found[goal] = ()
        if found or absent:
            return cost, found or absent
    return 0, {}


def _past_what_is_given(goal: Term, is_given: bool = False) -> Term:
    """ "After X, what is next if the card is declined?" isn't answered by "Card accepted?"."""
    *given, inner = goal.args or (goal,)
    if goal.name in ("when", "starting") and isinstance(inner, Term):
        inner = _past_what_is_given(inner, is_given or goal.name == "when")
        return Term(goal.name, (*given, inner))
    return (
        Term("past", (goal,))
        if is_given and goal.name == "next" and isinstance(inner, str)
        else goal
    )


def _is_a_run(query: Query, graph: Graph) -> bool:
    """ "Does A head B, which heads C?" asks about both clauses, and takes neither for granted."""
    reading = analyse(query, graph)
    return (
        reading is not None
        and reading.whether
        and len(reading.nodes) > 2
        and reading.rules == Rules()
        and (len(reading.statements) > 1 or reading.has(_AND_THAT))
    )


def comparable(items: Items, query: Query) -> Items:
    """The same for two answers that differ only in an order that doesn't count."""
    return items if query.form is Form.PATH else tuple(sorted(items))


def _is_simple(goal: Term) -> bool:
    others = _OTHERS.split()
    relations = [name for name in names_in(goal) if name not in others]
    return len(relations) < 2 and set(relations) <= set(_RELATIONS.split())


def _whens(goal: Term) -> int:
    return len({p.args[0] for p in parts(goal) if isinstance(p, Term) and p.name == "when"})


def _conditions(intent: Intent) -> int:
    return len(intent.goal.rules.conditions) if isinstance(intent.goal, Walk | Sweep) else 0


def _absent(query: Query, graph: Graph) -> Term | None:
    """A goal that asks for a quoted node or branch which the graph lacks."""
    masked = mask(query.question, graph)
    if wants_yes_or_no(query, masked.text):
        return None
    for mention in masked.named:
        is_branch = polarity(mention.text) is not None or closest(mention.text, graph.branches)
        if mention.quoted and not (is_branch or (mention.nodes and mention.in_full)):
            return Term("one", (mention.text,))
    links = re.split(MARK, masked.text)
    for at, (decision, branch) in enumerate(pairwise(masked.named)):
        # In a chain, the branch may be that of a decision which is described and not named.
        is_stated = _IS.fullmatch(gloss(links[at + 1])) and not _BESIDE.search(gloss(links[at]))
        exits = [edge for node in decision.nodes for edge in graph.outgoing[node]]
        if is_stated and decision.nodes and not branch.nodes and not labelled(branch.text, exits):
            return Term("branch", (decision.text, branch.text))
    return None
