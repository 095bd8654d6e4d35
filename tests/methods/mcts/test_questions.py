"""Every kind of question, from its words to its answer, on diagrams worked out on paper."""

import pytest

from diagrade.questions.types import Form
from tests.methods.mcts.charts import COMPANY, ORDERS, ask, chart

TO_CARD = "Start; Take order; In stock?; Pack items; Card accepted?"
LOOKUPS = {
    "Is there a step called 'Pack items'?": "yes",
    "Does the chart contain 'Pick fruit'?": "no",
    "Does 'Send items' appear in the diagram? Answer yes or no.": "no",
    "How many nodes are there?": "12",
    "Count the decisions.": "3",
    "How many arrows does the flowchart have?": "13",
    "How many end nodes does it have?": "2",
    "What kind of node is 'Ship by'?": "decision",
    "What shape is Take order?": "parallelogram",
    "Is 'Pack items' a decision?": "no",
    "Where does the process start?": "Start",
    "Which nodes have no outgoing arrows?": "Cancelled; Delivered",
    "List all the decision nodes.": "In stock?; Card accepted?; Ship by",
    "What comes right after take order?": "In stock?",
    "what follows the start?": "Take order",
    "What happens after Restok shelf?": "In stock?",
    "Which nodes does 'Ship by' point to?": "Book flight; Load truck",
    "Which steps lead directly into 'Delivered'?": "Drive, then unload; Book flight",
    "What precedes “Drive, then unload”?": "Load truck",
    "What is 'Load truck' followed by?": "Drive, then unload",
    "Which step is before 'In stock' except 'take order'?": "Restock shelf",
    "How many arrows go into 'In stock?'?": "2",
    "What is the label on the arrow from 'Ship by' to 'Load truck'?": "Road",
    "Under which condition is 'Cancelled' reached from 'Card accepted?'?": "No",
    "What comes after 'Delivered'?": "none",
    "Which nodes are connected to 'Pack items'?": "In stock?; Card accepted?",
    "“Start”之后是什么？": "Take order",
}
SEARCHES = {
    "Where does the flow go when 'In stock?' is No?": "Restock shelf",
    "If in stock is true, what is the next step?": "Pack items",
    "Which node does the 'Air' branch of 'Ship by' lead to?": "Book flight",
    "At 'Card accepted?', you answer no. What happens next?": "Cancelled",
    "Which node is two steps after 'Start'?": "In stock?",
    "Start at 'Take order'. If 'In stock?' is No, where are you after 5 steps?": "In stock?",
    "What is 2 steps after 'Take order'?": "Pack items; Restock shelf",
    "What is two steps before 'Drive, then unload'?": "Ship by",
    "Can the flow go directly from 'Pack items' to 'Ship by'?": "no",
    "Can 'In stock?' come immediately after 'Restock shelf'?": "yes",
    "If 'In stock?' is Yes, can the next step be 'Restock shelf'?": "no",
    "Is 'Ship by' -> 'Book flight' -> 'Delivered' a valid sequence?": "yes",
    "Is 'Ship by' -> 'Load truck' -> 'Delivered' a valid sequence?": "no",
    "How many steps come before 'Pack items'?": "4",
    "What is the minimum number of steps to finish?": "5",
    "Can 'Cancelled' be reached from 'Restock shelf'?": "yes",
    "Is there a path from 'Ship by' to 'Cancelled'?": "no",
    "Is 'Delivered' still reachable if 'Book flight' is removed?": "yes",
    "How many nodes can be reached from 'Pack items' within 2 steps?": "3",
    "Which nodes can be reached from 'Load truck'?": "Drive, then unload; Delivered",
    "What is the shortest path from Start to Delivered?": (
        f"{TO_CARD}; Ship by; Book flight; Delivered"
    ),
    "Give the route from 'Ship by' to 'Delivered' via 'Load truck'.": (
        "Ship by; Load truck; Drive, then unload; Delivered"
    ),
    "Trace the flow when 'In stock?' = Yes and 'Card accepted?' = No.": f"{TO_CARD}; Cancelled",
    "Take Yes at 'In stock?' and No at 'Card accepted?'. What path is followed?": (
        f"{TO_CARD}; Cancelled"
    ),
    "Trace the path to 'Pack items' if 'In stock?' is No the first time and then Yes.": (
        "Start; Take order; In stock?; Restock shelf; In stock?; Pack items"
    ),
    "How many arrows are on the shortest path from 'Start' to 'Delivered'?": "7",
    "How many nodes are on the shortest path from 'Start' to 'Delivered'?": "8",
    "How many steps does it take from 'Pack items' to 'Delivered' if 'Ship by' is Road?": "5",
    "How many nodes lie between 'Start' and 'Pack items'?": "2",
    "Which nodes must always be visited before 'Delivered'?": f"{TO_CARD}; Ship by",
    "What are the prerequisites of 'Restock shelf'?": "Start; Take order; In stock?",
    "Must 'Load truck' be done before 'Delivered'?": "no",
    "If 'Load truck' is removed, which nodes become unreachable?": "Drive, then unload",
    "What can no longer be reached if 'Ship by' is always 'Road'?": "Book flight",
    "Remove the arrow from 'Card accepted?' to 'Cancelled'. What is cut off?": "Cancelled",
    "If 'In stock?' is Yes and 'Card accepted?' is No, which end is reached?": "Cancelled",
    "If every decision is answered Yes, where does the process end?": "Delivered",
    "If In stock? is Yes and Card accepted? is No, which end is reached?": "Cancelled",
    "If Load truck is removed, can Delivered be reached from Ship by?": "yes",
    "Which ends can be reached from 'Pack items'?": "Cancelled; Delivered",
}
TREE = {
    "What is the parent of 'Laser Lab'?": "Research",
    "List the direct children of Research.": "Optics Lab; Laser Lab",
    "How many children does 'Board' have?": "2",
    "What is directly under the Laser Lab?": "Night Shift",
    "List everything below 'Research', at any depth.": "Optics Lab; Laser Lab; Night Shift",
    "How many descendants does 'Board' have?": "5",
    "What are the ancestors of 'Night Shift'?": "Board; Research; Laser Lab",
    "Is 'Night Shift' a child of 'Research'?": "no",
    "Is 'Night Shift' a descendant of 'Research'?": "yes",
    "Is 'Board' the parent of 'Sales'?": "yes",
    "Who reports to 'Research'?": "Optics Lab; Laser Lab",
    "What is the root?": "Board",
    "Which nodes are leaves?": "Sales; Optics Lab; Night Shift",
}
FOR_THE_MODEL = [
    "Why does 'Pack items' come after 'In stock?'?",
    "What colour is the node after 'Start'?",
    "What comes after 'Send items'?",
    "What is the path from 'Start' to 'Refund'?",
    "What is the path from 'Delivered' to 'Start'?",
    "What comes after 'In stock?' if the shelf is empty?",
    "Where does the flow go when 'Ship by' is 'Sea'?",
    "Where does the flow go when 'In stock?' is not Yes?",
    "If 'In stock?' is No, which end is reached?",
    "If 'In stock?' is Yes, which end is reached?",
    "If 'In stock?' is Yes, what path is followed?",
    "If 'Refund' is removed, which nodes become unreachable?",
    "How many steps mention a truck?",
    "Which branches must be taken to reach 'Cancelled'?",
    "Does 'Take order' lead to 'Ship by'?",
    "Is 'Delivered' the only end?",
    "Which node is below 'Take order'?",
    "What is this diagram about?",
]


@pytest.mark.parametrize(("question", "answer"), LOOKUPS.items())
def test_a_look_up_comes_from_the_graph(question, answer):
    found = ask(ORDERS, question)
    assert (sorted(found.items), found.source) == (sorted(answer.split("; ")), "lookup")


@pytest.mark.parametrize(("question", "answer"), SEARCHES.items())
def test_a_structured_answer_comes_from_the_search(question, answer):
    found = ask(ORDERS, question)
    assert ("; ".join(found.items), found.source, found.calls) == (answer, "search", 0)


@pytest.mark.parametrize(("question", "answer"), TREE.items())
def test_tree_questions(question, answer):
    found = ask(COMPANY, question)
    assert ("; ".join(found.items), found.calls) == (answer, 0)


@pytest.mark.parametrize("question", FOR_THE_MODEL)
def test_what_is_unclear_or_has_no_answer_goes_to_the_model(question):
    found = ask(ORDERS, question)
    assert (found.source, found.items, found.calls) == ("evidence", ("unsure",), 1)


@pytest.mark.parametrize(
    ("question", "choices", "picked"),
    [
        ("What kind of node is 'Ship by'?", ["A process step", "A decision"], 1),
        ("How many decisions are there?", ["2", "three", "13"], 1),
        ("Which of these can follow 'Ship by'?", ["Delivered", "load truck."], 1),
        ("Which does not directly follow 'Ship by'?", ["Load truck", "Start", "Book flight"], 1),
        ("Can 'Start' be reached from 'Ship by'?", ["True", "False"], 1),
        ("Which is a valid transition?", ["Start -> Delivered", "Book flight -> Delivered"], 1),
        (
            "Which way does the arrow between 'Delivered' and 'Book flight' point?",
            ["From Delivered to Book flight", "From Book flight to Delivered"],
            1,
        ),
    ],
)
def test_a_choice_is_answered_with_its_own_text(question, choices, picked):
    found = ask(ORDERS, question, choices=choices)
    assert (found.items, found.calls) == ((choices[picked],), 0)


def test_a_finding_that_fits_no_choice_or_several_goes_to_the_model():
    for choices in (["Start", "Delivered"], ["Load truck", "Book flight"]):
        assert ask(ORDERS, "What follows 'Ship by'?", choices=choices).source == "evidence"


def test_a_finding_of_another_form_goes_to_the_model():
    assert ask(ORDERS, "What follows 'Ship by'?", Form.TEXT).source == "evidence"
    assert ask(ORDERS, "How many nodes are there?", Form.LIST).source == "evidence"


def test_words_inside_a_label_are_not_cues():
    diagram = chart("Why not count? > No > Remove the next step\nWhy not count? > Yes > End")
    assert ask(diagram, "What is before Remove the next step?").items == ("Why not count?",)
    assert ask(diagram, "Where does the flow end?").items == ("Remove the next step", "End")


def test_a_branch_label_that_is_also_an_english_word_is_not_taken_for_one():
    diagram = chart("Limit? > Reached > Stop pump\nLimit? > Below > Fill tank")
    answer = ask(diagram, "Which nodes can be reached from 'Limit?'?")
    assert answer.items == ("Stop pump", "Fill tank")


def test_an_apostrophe_does_not_end_a_quotation():
    diagram = chart("The user's turn? > Yes > Play\nThe user's turn? > No > Wait")
    assert ask(diagram, "If 'The user's turn?' is 'no', what's next?").items == ("Wait",)


def test_a_branch_whose_label_was_lost_is_found_by_elimination():
    one_lost = chart("Paid? > Yes > Ship\nPaid? > Remind")
    both_lost = chart("Paid? > Ship\nPaid? > Remind")
    assert ask(one_lost, "If 'Paid?' is No, what is next?").items == ("Remind",)
    assert ask(both_lost, "If 'Paid?' is No, what is next?").source == "evidence"


def test_a_fishbones_parent_lies_toward_the_effect():
    diagram = chart("Worn belt > Machines\nMachines > Late delivery", "fishbone")
    assert ask(diagram, "What is the parent of 'Machines'?").items == ("Late delivery",)
    assert ask(diagram, "What is under 'Late delivery'?").items == ("Worn belt", "Machines")
