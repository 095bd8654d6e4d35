"""Groups in diagram files, and in what is exported."""

import pytest

from diagrade.diagram.export import export
from diagrade.diagram.files import read_diagram
from diagrade.diagram.graph import Diagram, Edge, Group, Node

NESTED = Diagram(
    tuple(
        Node(label, label, box=(x, 90, 80, 40)) for label, x in [("A", 0), ("B", 150), ("C", 320)]
    ),
    (Edge("A", "B"), Edge("B", "C")),
    groups=(
        Group("inner", 'The "end"', ("C",), (300, 50, 120, 100)),
        Group("outer", "Cloud", ("B", "inner"), (120, 0, 320, 170)),
    ),
)


def contents(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    diagram = read_diagram(tmp_path / name)
    labels = {thing.id: thing.label for thing in (*diagram.nodes, *diagram.groups)}
    return {group.label: {labels[member] for member in group.members} for group in diagram.groups}


@pytest.mark.parametrize("format", ["mermaid", "drawio"])
def test_nested_groups_are_read_back(tmp_path, format):
    found = contents(tmp_path, f"out.{format}", export(NESTED, format))
    assert found == {"Cloud": {"B", 'The "end"'}, 'The "end"': {"C"}}


def test_dot_has_nested_clusters():
    assert export(NESTED, "dot").splitlines()[-7:-1] == [
        '    subgraph cluster_0 { label="Cloud";',
        "        n1;",
        '        subgraph cluster_2 { label="The \\"end\\"";',
        "            n2;",
        "        }",
        "    }",
    ]


def test_an_inner_subgraph_takes_a_node_from_the_outer_one(tmp_path):
    text = "flowchart TD\nsubgraph Out\nA --> B\nsubgraph In\nB --> C\nend\nC --> D\nend\nD --> E"
    assert contents(tmp_path, "in.mmd", text) == {"Out": {"A", "In", "D"}, "In": {"B", "C"}}


def test_bpmn_lanes_nest(tmp_path):
    text = """<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process><laneSet>
    <lane name="Firm"><flowNodeRef>a</flowNodeRef><flowNodeRef>b</flowNodeRef><childLaneSet>
    <lane name="Sales"><flowNodeRef>b</flowNodeRef></lane></childLaneSet></lane></laneSet>
    <task id="a" name="Plan"/><task id="b" name="Sell"/></process></definitions>"""
    assert contents(tmp_path, "in.bpmn", text) == {"Firm": {"Plan", "Sales"}, "Sales": {"Sell"}}
