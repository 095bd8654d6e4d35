import base64
import json
import zlib
from urllib.parse import quote

import pytest

from diagrade.diagram.drawio import read_drawio
from diagrade.diagram.graph import Edge, Node
from diagrade.errors import UserError
from diagrade.limits import Limits

CELLS = """
<mxCell id="0"/><mxCell id="1" parent="0"/>
<mxCell id="title" value="A title" style="text;html=1;" vertex="1" parent="1"/>
<mxCell id="group" style="group" vertex="1" parent="1">
  <mxGeometry x="100" y="200" width="300" height="300" as="geometry"/></mxCell>
<mxCell id="a" value="&lt;b&gt;Is&lt;/b&gt;&amp;nbsp;x &amp;lt; 5,&lt;br&gt;真的?" vertex="1"
  style="rhombus;html=1;" parent="group">
  <mxGeometry x="10" y="20" width="80" height="60" as="geometry"/></mxCell>
<UserObject id="b" label="Ask %who%" who="Ann" placeholders="1">
  <mxCell style="shape=mxgraph.flowchart.terminator" vertex="1" parent="1"/></UserObject>
<mxCell id="c" value="a &lt;b&gt; c" vertex="1" parent="1"/>
<mxCell id="ab" edge="1" source="a" target="b" parent="1"/>
<mxCell id="yes" value="Yes" style="edgeLabel;html=1;" vertex="1" parent="ab"/>
<object id="ca" label="No">
  <mxCell style="startArrow=classic;endArrow=none" edge="1" source="c" target="a" parent="1"/>
</object>
<mxCell id="loose" edge="1" source="c" parent="1"/>
"""
MODEL = f"<mxGraphModel><root>{CELLS}</root></mxGraphModel>"
SECOND_PAGE = f"<diagram>{MODEL.replace('Ann', 'Bob')}</diagram>"


def compressed(model):
    packer = zlib.compressobj(wbits=-zlib.MAX_WBITS)
    packed = base64.b64encode(packer.compress(quote(model).encode()) + packer.flush()).decode()
    return f"<mxfile><diagram>{packed}</diagram>{SECOND_PAGE}</mxfile>"


def read(tmp_path, xml, **limits):
    path = tmp_path / "chart.drawio"
    path.write_bytes(xml if isinstance(xml, bytes) else xml.encode())
    return read_drawio(path, Limits(**limits))


@pytest.mark.parametrize(
    "xml",
    [
        MODEL,
        f"<mxfile><diagram>{MODEL}</diagram>{SECOND_PAGE}</mxfile>",
        compressed(MODEL),
        MODEL.encode("utf-16"),
    ],
    ids=["bare", "plain", "compressed", "utf-16"],
)
def test_the_first_page_is_read_however_it_is_stored(tmp_path, xml):
    diagram = read(tmp_path, xml)
    assert diagram.nodes == (
        Node("a", "Is x < 5, 真的?", "diamond", (110, 220, 80, 60)),
        Node("b", "Ask Ann", "terminal", (0, 0, 0, 0)),
        Node("c", "a <b> c", "box", (0, 0, 0, 0)),
    )
    assert diagram.edges == (Edge("a", "b", "Yes"), Edge("a", "c", "No"))
    assert diagram.category == "flowchart"


@pytest.mark.parametrize(
    ("pairs", "category"),
    [("ab ac cd", "hierarchy"), ("ab bc cd", "flowchart"), ("ab ac bd cd", "flowchart")],
)
def test_a_tree_without_conditions_is_a_hierarchy(tmp_path, pairs, category):
    cells = [f'<mxCell id="{name}" value="{name}" vertex="1"/>' for name in "abcd"]
    cells += [f'<mxCell id="{a}{b}" edge="1" source="{a}" target="{b}"/>' for a, b in pairs.split()]
    xml = f"<mxGraphModel><root>{''.join(cells)}</root></mxGraphModel>"
    assert read(tmp_path, xml).category == category


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        ("", "isn't valid XML"),
        (MODEL[:200], "isn't valid XML"),
        (b"\x89PNG\r\n", "isn't valid XML"),
        ("<svg/>", "holds no draw.io page"),
        ("<mxfile/>", "holds no draw.io page"),
        ("<mxfile><diagram>bm90IHBhY2tlZA==</diagram></mxfile>", "compressed page is damaged"),
        (f'<!DOCTYPE a [<!ENTITY x "y">]>{MODEL}', "entities is refused"),
        (compressed(f'<!DOCTYPE a [<!ENTITY x "y">]>{MODEL}'), "entities is refused"),
        (MODEL.replace('x="10"', 'x="left"'), "cell 'a' has a size or place that isn't a number"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_named_with_its_fault_and_a_fix(tmp_path, xml, message):
    with pytest.raises(UserError, match=f"chart.drawio: .*{message}.*save it again"):
        read(tmp_path, xml)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UserError, match=r"gone\.drawio: can't be read"):
        read_drawio(tmp_path / "gone.drawio")


def test_the_limits_hold(tmp_path):
    with pytest.raises(UserError, match="graph_nodes: 3 against 2"):
        read(tmp_path, MODEL, graph_nodes=2)
    with pytest.raises(UserError, match=r"chart\.drawio is over the limit \(xml_mb"):
        read(tmp_path, MODEL, xml_mb=0.0005)
    with pytest.raises(UserError, match=r"the inflated page is over the limit \(xml_mb"):
        read(tmp_path, compressed(MODEL + " " * 100_000), xml_mb=0.1)


@pytest.mark.parametrize("name", ["lamp", "work_order", "customer_service_lanes", "org_city"])
def test_real_files_give_their_known_edges(samples, name):
    truth = json.loads((samples / "drawio" / f"{name}.json").read_text(encoding="utf-8"))
    label = {node["id"]: " ".join(node["label"].split()) for node in truth["nodes"]}
    diagram = read_drawio(samples / "drawio" / f"{name}.drawio")
    assert {
        (diagram.node(edge.source).label, edge.label, diagram.node(edge.target).label)
        for edge in diagram.edges
    } == {(label[e["source"]], e.get("label", ""), label[e["target"]]) for e in truth["edges"]}
