"""Joining the geometry with the model's transcript."""

from dataclasses import replace
from itertools import pairwise

import pytest

from diagrade.diagram.graph import Diagram, Edge, Node
from diagrade.diagram.transcript import read_transcript
from diagrade.parsing.fused import FusedParser, fused
from diagrade.parsing.parsers import plug_parser
from diagrade.parsing.protocol import Parse
from tests.fakes import ScriptedModel, picture

STEPS = ["Start", "Wash", "Peel", "Chop", "Mix", "Bake", "Cool", "Serve"]
CHAIN = [Edge(*pair, "", 0.99) for pair in pairwise(STEPS[:-1])]
UNSURE = (Edge("Serve", "Cool", "", 0.6), Edge("Cool", "Serve", "", 0.3))
SEEN = Diagram(
    tuple(Node(step, step) for step in STEPS),
    (*CHAIN, UNSURE[0]),
    alternatives=(*((edge,) for edge in CHAIN), UNSURE),
)


def written(steps, *more):
    lines = [f"{a} -> {b}" for a, b in pairwise(steps)]
    return Parse(read_transcript(["flowchart", *lines, *more]), has_shapes=False)


def test_a_model_that_mostly_agrees_settles_a_doubt_and_offers_its_own_edges():
    diagram = fused(SEEN, written(STEPS, "Bake -> [again] Mix")).diagram
    assert (diagram.edges[-1].source, diagram.edges[-1].target) == ("Cool", "Serve")
    assert diagram.edges[0].confidence > 0.99
    # 6 of 7 and 8 edges agree, which is a reliability of 12 / 17.
    assert diagram.alternatives[-1] == (Edge("Bake", "Mix", "again", round(0.3 * 7 / 17, 4)),)
    assert all(sum(edge.confidence for edge in line) <= 1 for line in diagram.alternatives)


def test_a_model_that_mostly_disagrees_changes_nothing():
    assert fused(SEEN, written(STEPS[::2] + STEPS[1::2])).diagram == SEEN


@pytest.mark.parametrize("seen", [Diagram(), replace(SEEN, warnings=("Illegible.",), coverage=0.3)])
def test_the_models_graph_stands_in_where_geometry_has_none_that_it_trusts(seen):
    assert fused(seen, written(STEPS)) == written(STEPS)
    assert fused(seen, Parse(Diagram())).diagram == seen


def test_it_makes_one_call_and_bills_it():
    parser, model = plug_parser("fused").make(), ScriptedModel("flowchart\n Mix -> Bake")
    parse = parser.parse(model, picture())
    assert isinstance(parser, FusedParser)
    assert (len(parse.diagram.edges), len(parse.replies), len(model.requests)) == (1, 1, 1)
