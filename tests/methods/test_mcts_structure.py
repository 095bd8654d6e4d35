"""Questions on members, groups and relations, and the trust that each one needs."""

from dataclasses import replace

import numpy as np
import pytest

from diagrade.diagram.graph import Diagram, Edge, Group, Member, Node
from diagrade.images.picture import Picture
from diagrade.methods.mcts.method import RdMcts
from diagrade.methods.mcts.settings import MctsSettings
from diagrade.methods.mcts.structure import look_up_structure
from diagrade.parsing.parsers import SourceParser
from diagrade.parsing.protocol import Parse
from diagrade.questions.types import Form, Query

PICTURE = Picture.of(np.zeros((8, 8, 3), np.uint8))
SURE = {"warnings": ("It is no flow.",), "complete": ("nodes", "groups", "edges", "edge labels")}


def box(label, *names):
    members = [Member(n.strip("()"), n, "method" if "(" in n else "attribute") for n in names]
    return Node(label, label, members=tuple(members), settled=True)


CLASSES = Diagram(
    (box("Shop", "name", "city", "open()"), *map(box, ["Kiosk", "Order", "Table", "Till"])),
    (
        Edge("Kiosk", "Shop", ends=("none", "triangle")),
        Edge("Order", "Shop", ends=("none", "filled diamond")),
        Edge("Order", "Table", "goes to", ends=("none", "arrow")),
    ),
    groups=(
        Group("a", "Retail", ("Shop", "b"), settled=True),
        Group("b", "Sales", ("Order", "Table"), settled=True),
    ),
    **SURE,
)
TABLES = Diagram(
    (
        Node("a", "author", members=(Member("id", "int id PK"), Member("name")), settled=True),
        box("book"),
    ),
    (Edge("a", "book", "writes", ends=("exactly one", "zero or more")),),
    **SURE,
)


def ask(question, diagram=CLASSES, **query):
    return "; ".join(look_up_structure(Query(PICTURE, question, **query), diagram))


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How many classes does the diagram have?", "5"),
        ("What is the total number of relationships in this UML diagram?", "3"),
        ("Count the packages.", "2"),
        ('How many entities are there?\nOutput format: [start] {"answer": x} [end]', "5"),
        ("Which classes have at least two connections?", "Shop; Order"),
        ("Which classes are not connected?", "Till"),
        ("How many links are unlabelled?", "2"),
        ("How many kinds of relationship are used?", "3"),
        ("How many compositions are there?", "1"),
        ("List the fields of Shop.", "name; city"),
        ("What are Shop's operations?", "open"),
        ("How many methods does the 'Kiosk' class define?", "0"),
        ("Which class has the attribute 'city'?", "Shop"),
        ("Does Shop have a method called 'close'?", "no"),
        ("Which class has the most attributes?", "Shop"),
        ("What is Order connected to?", "Shop; Table"),
        ("Which classes are related to Table?", "Order"),
        ("Is Kiosk linked to Order?", "no"),
        ("Which classes inherit from Shop?", "Kiosk"),
        ("What is the superclass of Kiosk?", "Shop"),
        ("Does Shop extend Kiosk?", "no"),
        ("What kind of relationship is there between Shop and Order?", "composition"),
        ("What is written on the line from Order to Table?", "goes to"),
        ("Which class points to 'Table'?", "Order"),
        ("Which relation carries the label 'goes to'?", "Order -> Table"),
        ("What does the Retail package contain?", "Shop; Order; Table"),
        ("How many components are inside the group 'Sales'?", "2"),
        ("Which package is Order in?", "Retail; Sales"),
        ("Which classes are outside any package?", "Kiosk; Till"),
        ("Which groups contain other groups?", "Retail"),
        ("Which cluster is nested in another cluster?", "Sales"),
        ("Which group holds the most nodes?", "Retail"),
        ("Which classes are directly in the Retail package?", "Shop"),
        ("What are the labels of the edges?", "goes to"),
        ("List the fields of Shop. Give names only, separated by commas.", "name; city"),
        ("Is Till in Sales?", "no"),
    ],
)
def test_wordings(question, answer):
    assert ask(question) == answer


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Which columns are in the author table?", "id; name"),
        ("What is the primary key of 'author'?", "id"),
        ("What is the cardinality between book and author?", "zero or more; exactly one"),
        ("Which table is the source of the relation to 'book'?", "author"),
        ("What is the type of the relation between 'author' and 'book'?", ""),
    ],
)
def test_tables(question, answer):
    assert ask(question, TABLES) == answer


@pytest.mark.parametrize(
    "question",
    [
        "How many abstract classes are there?",
        "How many classes are there? Ignore those without methods.",
        "List the fields of Shop. Return only the public ones.",
        "Which classes are not connected to all other classes?",
        "What is Shop a superclass of?",
        "Does Shop have the method 'oven'?",
        "How many lanes are there?",
        "How many pools are there?",
        "What is this graph?",
        "How many private attributes does Shop have?",
        "Which attributes does Shop inherit?",
        "What attributes does 'Invoice' have?",
        "What is the type of Shop's name?",
        "Which entity is the source in a relation to 'Shop'?",
    ],
)
def test_what_is_not_understood_or_not_shown_gets_no_answer(question):
    assert ask(question) == ""


def test_each_fact_needs_only_its_own_trust():
    nodes = [replace(node, settled=node.id != "Shop") for node in CLASSES.nodes]
    lossy = replace(CLASSES, nodes=tuple(nodes), complete=("nodes",))
    assert ask("How many classes are there?", lossy) == "5"
    assert ask("Which attributes does Shop have?", lossy) == "name; city"
    assert ask("What is Order connected to?", lossy) == "Shop; Table"
    for question in ["What is Shop connected to?", "Count the edges", "Count the groups"]:
        assert ask(question, lossy) == ""


def test_a_transcript_says_nothing_of_groups():
    plain = Diagram((Node("a", "Ask"), Node("b", "Pay")), (Edge("a", "b"),))
    assert ask("How many clusters are there?", plain) == ""
    seen = replace(plain, complete=("nodes", "groups"))
    assert ask("How many clusters are there?", seen) == "0"
    assert ask("How many lanes are there?", seen) == ""
    assert ask("How many tables are there?", replace(seen, warnings=("Icons.",))) == ""


def test_inheritance_goes_on_through_a_parent():
    chain = [Edge(*pair, ends=("none", "triangle")) for pair in ("AB", "BC")]
    classes = Diagram(tuple(box(name) for name in "ABC"), tuple(chain), **SURE)
    assert ask("Does 'A' inherit from 'C'?", classes) == "yes"
    assert ask("Does 'A' inherit directly from 'C'?", classes) == "no"
    assert ask("List all subclasses of 'C'.", classes) == "A; B"


def test_a_flowchart_s_labels_are_listed_and_counted():
    edges = (Edge("a", "b", "Yes"), Edge("a", "c", "No"), Edge("b", "c", "Yes"))
    chart = Diagram(tuple(Node(key, f"Step {key}") for key in "abc"), edges)
    assert ask("What are the edge labels?", chart) == "Yes; No"
    assert ask("How many different edge labels are there?", chart) == "2"
    assert ask("How many edges have a label?", chart) == "3"


@pytest.mark.parametrize(("complete", "arrows"), [(("nodes", "edges"), ("1",)), (("nodes",), ())])
def test_arrows_are_counted_only_if_every_line_was_explained(complete, arrows):
    chart = Diagram((Node("a", "Ask"), Node("b", "Pay")), (Edge("a", "b"),), complete=complete)
    settings = MctsSettings(prior_similarity=0, question_embeddings=False)
    method = RdMcts(SourceParser(lambda _: chart), settings, hands_over=False)
    questions = [f"How many {things} are in the flowchart?" for things in ("arrows", "nodes")]
    answers = method.answer(None, [Query(PICTURE, question) for question in questions])
    assert [answer.items for answer in answers] == [arrows, ("2",)]


def test_the_answer_takes_the_form_that_is_asked_for():
    assert ask("Which link has the label 'goes to'?", form=Form.PATH) == "Order; Table"
    assert ask("What is the superclass of Kiosk?", choices=("Till", "shop")) == "shop"
    assert ask("List the fields of Shop.", form=Form.NUMBER) == ""


def test_rd_mcts_answers_what_is_sure_despite_a_warning():
    class Given:
        def parse(self, model, picture):
            return Parse(CLASSES)

    queries = [Query(PICTURE, q) for q in ["Count the classes.", "What comes after 'Order'?"]]
    answers = RdMcts(Given(), hands_over=False).answer(None, queries)
    assert [(a.items, a.source) for a in answers] == [(("5",), "lookup"), ((), "none")]
