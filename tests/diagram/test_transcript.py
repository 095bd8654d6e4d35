"""The transcript format."""

from hypothesis import given
from hypothesis import strategies as st

from diagrade.diagram.graph import Diagram, Edge, Node
from diagrade.diagram.transcript import read_transcript, reading_order, transcript_lines

PIECES = ["a", "b", " ", "->", "→", ";", "；", "[", "]", '"', "\\", "#2", "none", "-", "`", "是"]
LABELS = st.lists(st.sampled_from([*PIECES, "flowchart"]), max_size=4).map(
    lambda pieces: " ".join("".join(pieces).split())
)


def triples(diagram):
    return sorted(
        (diagram.node(edge.source).label, edge.label, diagram.node(edge.target).label)
        for edge in diagram.edges
    )


@given(st.lists(LABELS, min_size=4, max_size=4), LABELS, LABELS)
def test_any_labels_come_back_as_they_were(labels, first, second):
    nodes = tuple(Node(str(at), label) for at, label in enumerate(labels))
    diagram = Diagram(nodes, (Edge("0", "1", first), Edge("0", "2", second)), "hierarchy")
    back = read_transcript(transcript_lines(diagram))
    assert triples(back) == triples(diagram)
    assert sorted(node.label for node in back.nodes) == sorted(labels)
    assert back.category == "hierarchy"


def test_a_chain_is_read_link_by_link():
    diagram = read_transcript(["A --> B → [Yes] C", "C -> none"])
    assert triples(diagram) == [("A", "", "B"), ("B", "Yes", "C")]
    assert len(diagram.nodes) == 3


def test_reading_order_follows_the_flow():
    places = {"c": (100, 96), "b": (0, 104), "a": (50, 0)}
    edges = (Edge("a", "b"), Edge("a", "c"))
    for turn in (lambda x, y: (x, y), lambda x, y: (y, x)):
        nodes = tuple(Node(n, n, box=(*turn(*place), 30, 30)) for n, place in places.items())
        assert [node.id for node in reading_order(Diagram(nodes, edges))] == ["a", "b", "c"]
