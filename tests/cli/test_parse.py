import json

import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from tests.diagram.pages import line, model, shape
from tests.diagram.test_bpmn import BPMN
from tests.folders import refusal, run

PAGES = "".join(
    f'<diagram name="{name}">{model(shape(a, 0, 0), shape(b, 0, 100), line(a, b))}</diagram>'
    for name, a, b in (("One", "A", "B"), ("Two", "C", "D"))
)
FILE = f"<mxfile>{PAGES}</mxfile>"


def parsed(capsys, *arguments):
    run("parse", *arguments)
    printed = capsys.readouterr()
    return [node["label"] for node in json.loads(printed.out)["nodes"]], printed.err


@pytest.fixture
def embedded(tmp_path):
    (info := PngInfo()).add_text("mxfile", FILE)
    Image.new("RGB", (200, 100), "white").save(path := tmp_path / "a.png", pnginfo=info)
    return path


def test_the_first_page_is_read_and_the_others_are_named(tmp_path, capsys):
    (path := tmp_path / "a.drawio").write_text(FILE)
    labels, warnings = parsed(capsys, path)
    assert labels == ["A", "B"]
    assert "--page chooses another: 'Two'" in warnings
    assert parsed(capsys, path, "--page", "Two") == (["C", "D"], "")
    assert parsed(capsys, path, "--page", 1) == (["C", "D"], "")


def test_bpmn_is_read(tmp_path, capsys):
    (path := tmp_path / "a.bpmn").write_text(BPMN)
    assert 'Check <a> & "b", 订单' in parsed(capsys, path)[0]


def test_an_embedded_diagram_is_read_unless_it_is_to_be_ignored(embedded, capsys):
    assert parsed(capsys, embedded)[0] == ["A", "B"]
    assert parsed(capsys, embedded, "--ignore_embedded")[0] == []


def test_an_overlay_is_written_but_never_over_the_picture(embedded, tmp_path, capsys):
    run("parse", embedded, "--overlay", tmp_path / "seen.png")
    with Image.open(tmp_path / "seen.png") as overlay:
        assert overlay.size == (1400, 700)
    assert "would replace" in refusal(capsys, "parse", embedded, "--overlay", embedded)
