"""When the search adopts an edge that the parser doubts."""

import pytest

from tests.methods.mcts.charts import ask, chart

BROKEN = chart("Start > Mix\nMix > Bake @ 0.4\nBake > Cool\nCool > End")
PATH = ("Start", "Mix", "Bake", "Cool", "End")


def test_a_missing_link_is_adopted_and_shown():
    answer = ask(BROKEN, "What is the path from 'Start' to 'End'?")
    assert answer.items == PATH
    assert answer.trace["trajectory"][1] == {"action": "repair", "edges": [["Mix", "", "Bake"]]}
    assert "2. Adopt the doubtful edge Mix -> Bake" in answer.trace["explanation"]


@pytest.mark.parametrize(
    ("question", "items"),
    [
        ("Which nodes can be reached from 'Start'?", PATH[1:]),
        ("Which nodes are upstream of 'End'?", PATH[:-1]),
        ("What must be done before 'Cool'?", PATH[:3]),
        ("What is 2 steps after 'Start'?", ("Bake",)),
        ("From 'Start', which end is reached?", ("End",)),
        ("What becomes unreachable if 'Bake' is removed?", ("Cool", "End")),
    ],
)
def test_every_kind_of_search_can_mend_a_loose_end(question, items):
    assert ask(BROKEN, question).items == items


def test_without_repair_no_path_is_invented():
    assert ask(BROKEN, "Give the path from 'Start' to 'End'.", max_repairs=0).source == "evidence"


def test_repairs_are_limited():
    twice = chart("Start > Mix @ 0.4\nMix > End @ 0.4")
    assert ask(twice, "Give the path from 'Start' to 'End'.", max_repairs=1).source == "evidence"
    assert ask(twice, "Give the path from 'Start' to 'End'.", max_repairs=2).source == "search"


def test_a_doubtful_shortcut_in_a_whole_graph_is_left_alone():
    diagram = chart("Start > Mix\nMix > Bake\nBake > End\nStart > End @ 0.9\nEnd > Mix @ 0.9")
    assert ask(diagram, "How many arrows are on the shortest path to 'End'?").items == ("3",)
    assert ask(diagram, "Can 'Mix' be reached from 'Bake'?").items == ("no",)


@pytest.mark.parametrize(("left", "right", "taken"), [(0.45, 0.2, "Bake"), (0.2, 0.45, "Fry")])
def test_the_likelier_of_two_repairs_wins(left, right, taken):
    diagram = chart(f"Start > Mix\nMix > Bake @ {left}\nMix > Fry @ {right}\nBake > End\nFry > End")
    assert ask(diagram, "Give the path from 'Start' to 'End'.").items[2] == taken


def test_a_mended_route_is_still_the_shortest():
    diagram = chart("Start > A @ 0.4\nA > B\nB > C\nC > End\nA > End")
    question = "How many arrows are on the shortest path from 'Start' to 'End'?"
    assert ask(diagram, question, prior_proximity=0, simulations=1).items == ("2",)


def test_an_orphan_gets_one_parent():
    tree = chart("Board > Sales\nBoard > Labs\nSales > Shop @ 0.4\nShop > Till", "hierarchy")
    assert ask(tree, "List all descendants of 'Sales'.").items == ("Shop", "Till")
