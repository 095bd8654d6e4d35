"""Asking the model to write a question's goal, and checking what it writes."""

import re

from diagrade.methods.mcts.choosing import fits
from diagrade.methods.mcts.evaluator import labels_in, nodes_called, type_of
from diagrade.methods.mcts.graph import Graph, tree_of
from diagrade.methods.mcts.operations import OPERATIONS
from diagrade.methods.mcts.terms import Term, read_term
from diagrade.methods.mcts.understanding.coverage import beyond_a_graph
from diagrade.methods.mcts.understanding.interpret import as_asked
from diagrade.methods.mcts.understanding.mentions import mask
from diagrade.methods.mcts.understanding.paraphrases import labels_spoken_of
from diagrade.methods.mcts.understanding.reading import wants_yes_or_no
from diagrade.methods.mcts.understanding.words import gloss
from diagrade.models.protocol import Reply, Request
from diagrade.questions.types import Form, Query

_MOST_TOKENS = 96
_MOST_LABELS = 120
_LANGUAGE = """\
Write the question as a goal over a diagram's graph. Reply with the goal alone, or with "none" if \
no goal says all that the question does. S and X are nodes, named by a label in quotes. N is a \
number, B a truth value, T a branch's label, M a number about each node `it`, and G a goal."""
_EXAMPLES = """\
Question: Who is the boss of Ann's boss?
Goal: parent(parent("Ann"))
Question: If the bill is unpaid, what is next?
Goal: when("Bill paid?", "No", next(here))
Question: Who has more reports, Ann or Bo?
Goal: most(either("Ann", "Bo"), count(children(it)))
Question: Can Mix be done twice?
Goal: among("Mix", looping)"""


def goal_request(query: Query, graph: Graph) -> Request | None:
    """Text alone, since the goal doesn't depend on the picture. None if no goal could do."""
    question = as_asked(query).question
    if beyond_a_graph(mask(question, graph).text) or len(graph.labels) > _MOST_LABELS:
        return None
    lines = (
        f"{name}({', '.join(operation.types[:-1])}): {operation.means}".replace("()", "")
        for name, operation in OPERATIONS.items()
    )
    names = (
        f"{title}: {'; '.join(dict.fromkeys(labels))}"
        for title, labels in (("Nodes", graph.labels.values()), ("Branches", graph.branches))
        if labels
    )
    text = "\n".join(
        [_LANGUAGE, *lines, "", _EXAMPLES, "", *names, f"Question: {question}", "Goal:"]
    )
    return Request((), text, _MOST_TOKENS)


def written_goal(reply: Reply, query: Query, graph: Graph) -> Term | None:
    """The goal, if it parses, suits the question's form, and names just the nodes that it does."""
    query = as_asked(query)
    lines = re.sub(r"```\w*|`|^\s*Goal:", "", reply.text).strip().splitlines()
    try:
        goal = read_term(lines[0].removesuffix(".") if lines else "")
    except ValueError:
        return None
    if not isinstance(goal, Term) or not goal.args or not fits(goal, query, graph):
        return None
    masked = mask(query.question, graph)
    if query.form is Form.OPEN:
        counts = not {"COUNT", "LENGTH", "DEPTH"}.isdisjoint(gloss(masked.text).split())
        is_a_truth, is_a_number = type_of(goal) == "B", type_of(goal) == "N"
        if is_a_truth != wants_yes_or_no(query, masked.text) or (is_a_number and not counts):
            return None
    used = [nodes_called(label, graph) for label in labels_in(goal)]
    spoken_of = labels_spoken_of(query.question, graph)
    if not all(nodes and {graph.labels[node] for node in nodes} <= spoken_of for nodes in used):
        return None
    # A goal may call these `start`, `ends` and `root`.
    terminals = (
        graph.starts | graph.ends if graph.diagram.category == "flowchart" else tree_of(graph).root
    )
    named = (mention.nodes for mention in masked.named if not mention.nodes <= terminals)
    return goal if all(nodes in used for nodes in named) else None
