"""The solvers that the tree search is measured against, and the search without Φ."""

import pytest

from tests.fakes import ScriptedModel
from tests.methods.mcts.charts import ORDERS, ask, chart

BROKEN = chart("Start > Mix\nMix > Bake @ 0.4\nBake > End")
ROUTE = "What is the path from 'Start' to 'End'?"
SHORTEST = "How many arrows are on the shortest path from 'Start' to 'Delivered'?"
WHICH_END = "If 'In stock?' is Yes and 'Card accepted?' is No, which end is reached?"


@pytest.mark.parametrize("solver", ["mcts", "exact", "mended", "greedy", "random"])
def test_every_solver_is_exact_on_a_graph_without_doubt(solver):
    assert ask(ORDERS, SHORTEST, solver=solver).items == ("7",)
    assert ask(ORDERS, WHICH_END, solver=solver).items == ("Cancelled",)


def test_the_exact_solver_takes_doubtful_edges_only_from_a_graph_mended_beforehand():
    assert ask(BROKEN, ROUTE, solver="exact").source == "evidence"
    mended = ask(BROKEN, ROUTE, solver="mended")
    assert mended.items == ("Start", "Mix", "Bake", "End")
    assert "Adopt" not in mended.trace["explanation"]


def test_without_a_solver_the_model_gets_the_graph_as_text():
    model = ScriptedModel("7")
    assert ask(ORDERS, SHORTEST, model=model, solver="none").source == "evidence"
    assert "Start -> Take order" in model.requests[0].text
    assert "A search" not in model.requests[0].text


def test_without_feasibility_a_random_walk_may_contradict_the_question():
    def branches(**settings):
        questions = (f"If 'In stock?' is No, what is next{'?' * n}" for n in range(1, 13))
        return {ask(ORDERS, text, solver="random", **settings).items for text in questions}

    assert branches() == {("Restock shelf",)}
    assert branches(feasibility=False) > branches()
