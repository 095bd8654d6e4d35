import pytest

from benchmarks.parsing import HALVES, damaged, folder_cases, lenient_f1, read_parses, save_parse
from diagrade.diagram.graph import Diagram, Edge, Node
from diagrade.images.load import load_picture
from diagrade.parsing.vision import parse_picture
from tests.parsing.sketch import loop


def test_lenient_f1_ignores_ids_case_and_punctuation_but_not_direction():
    truth = Diagram(
        (Node("a", "Is it OK?"), Node("b", "Ship"), Node("c", "Fix")),
        (Edge("a", "b", "Yes"), Edge("a", "c", "No"), Edge("c", "a")),
    )
    parsed = Diagram(
        (Node("1", "is it ok"), Node("2", "SHIP"), Node("3", "Fix")),
        (Edge("1", "2", "yes"), Edge("1", "3")),
    )
    # Precision 1/2 and recall 1/3.
    assert lenient_f1(parsed, truth) == pytest.approx(0.4)
    assert lenient_f1(Diagram(), truth) == 0


@pytest.mark.parametrize("name", ["flowchart_13", "hierarchy_03"])
def test_chinese_and_dark_pictures_by_mermaid(samples, name):
    cases = folder_cases(samples / "mermaid")[HALVES["development"]]
    (case,) = [case for case in cases if case.path.stem == name]
    parsed = parse_picture(load_picture(case.path))
    assert lenient_f1(parsed, case.truth) == 1
    assert name.startswith(parsed.category)


def test_a_saved_parse_is_found_again_by_the_damaged_picture(tmp_path):
    doubt = Edge("a", "a", "No", 0.4)
    diagram = Diagram((Node("a", "审核", "diamond", (1, 2, 3, 4), 0.9),), (), "hierarchy", (doubt,))
    save_parse(tmp_path / "parses.jsonl", damaged(loop(), "medium"), diagram)
    parses = read_parses(tmp_path / "parses.jsonl")
    assert parses == {damaged(loop(), "medium").digest: diagram}
    assert loop().digest not in parses
