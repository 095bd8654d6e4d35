import base64
import io
import json
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from diagrade import api
from diagrade.data.folder import Dataset
from diagrade.diagram.graph import Diagram, Edge, Node
from diagrade.evaluation.methods import build_methods
from diagrade.evaluation.models import plan_model
from diagrade.evaluation.settings import AnswerSettings, ModelSettings
from diagrade.methods.amcv.method import Amcv
from diagrade.methods.amcv.settings import AmcvSettings
from diagrade.methods.asking import answer_from, request_for
from diagrade.methods.mcts.method import RdMcts
from diagrade.methods.mcts.settings import MctsSettings
from diagrade.methods.vanilla import Vanilla
from diagrade.models.settings import LocalSettings
from diagrade.parsing.model import ModelParser
from diagrade.parsing.protocol import Parse
from tests.fakes import ScriptedModel, picture
from tests.folders import COLOURS, metrics, read_rows, write_rows

PLAIN = {"prior_similarity": 0.0, "question_embeddings": False}
PATH = "What is the shortest path from 'Mix' to 'Serve'?"


class Hinted:
    def __init__(self, hint):
        self.hint, self.calls = hint, 0

    def answer(self, model, queries):
        self.calls += 1
        requests = [request_for(replace(query, context=self.hint)) for query in queries]
        return [answer_from(*pair) for pair in zip(queries, model.generate(requests), strict=True)]


class Recipe:
    def __init__(self, middle="Bake"):
        self.middle = middle

    def parse(self, model, picture):
        labels = ("Mix", self.middle, "Serve")
        nodes = (
            Node(str(at), text, box=(4 + 20 * at, 20, 10, 8)) for at, text in enumerate(labels)
        )
        return Parse(Diagram(tuple(nodes), (Edge("0", "1"), Edge("1", "2"))))


def labelled(*choices, **settings):
    built = build_methods(choices, AnswerSettings(**settings))
    return [(method.label, method.identity, method.code or {}) for method in built]


def drawn(answer):
    encoded = re.search(r"base64,([^\"]+)", answer._repr_html_())[1]
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(encoded))))


def test_live_objects_resume_their_own_run_and_share_with_no_other(data, tmp_path):
    model, method = ScriptedModel("B"), Hinted("a")
    options = {"data": data, "out": tmp_path / "run", "reply_cache": tmp_path / "cache"}
    api.evaluate(model=model, methods=[method], **options)
    api.ask(picture(), "Colour?", model=model, method=method)
    api.evaluate(model=model, methods=[method, Vanilla()], **options)
    assert len(model.requests) == 9 + 1 + 9
    assert metrics(tmp_path / "run")["custom/hinted/accuracy"] == pytest.approx(1 / 3)

    with pytest.raises(api.UserError, match=r"Hinted\(\).hint, in the code of hinted"):
        api.evaluate(model=model, methods=[Hinted("b")], **options)
    model.script = "C"
    with pytest.raises(api.UserError, match=r"ScriptedModel\(\).script"):
        api.evaluate(model=model, methods=[method], **options)
    out = api.evaluate(model=model, methods=[method], **options | {"out": tmp_path / "other"})
    assert read_rows(out / "predictions.jsonl")[0]["replies"] == ["C"]


def test_two_of_one_class_need_labels_that_no_built_in_method_has():
    with pytest.raises(api.UserError, match="given twice"):
        labelled(Hinted("a"), Hinted("b"))
    with pytest.raises(api.UserError, match="built-in method's name"):
        labelled({"object": Hinted("a"), "label": "blind"})
    both = labelled(Hinted("a"), {"object": Hinted("b"), "label": "b"})
    assert [label for label, *_ in both] == ["hinted", "b"]


def test_a_built_in_instance_is_the_same_as_its_name():
    amcv, search = AmcvSettings(n=4), MctsSettings(solver="greedy")
    assert labelled(Vanilla(), Amcv(amcv), RdMcts(settings=search), seed=3) == labelled(
        "vanilla", "amcv", "rd_mcts", amcv=amcv, rd_mcts=search, seed=3
    )
    assert labelled(RdMcts(ModelParser()))[0][0] == "rd_mcts-model"
    (seeded,) = build_methods([RdMcts(seed=5)], AnswerSettings(seed=3))
    assert (seeded.label, seeded.method.seed) == ("rd_mcts-seed5", 5)


def test_a_parser_is_part_of_its_methods_label_and_fingerprint():
    (first,), (second,) = labelled(RdMcts(Recipe())), labelled(RdMcts(Recipe("Fry")))
    assert [first] == labelled("rd_mcts", rd_mcts=MctsSettings(parser=Recipe()))
    assert first[0] == "rd_mcts-recipe"
    assert first[2] != second[2]
    by_path = {"class_path": f"{__name__}.Recipe", "init_args": {"middle": "Fry"}}
    assert api.parse(picture(), parser=by_path).nodes[1].label == "Fry"


def test_a_loaded_model_has_the_identity_of_its_name(tiny_model):
    local = {"reply_start": "So:"}
    loaded = api.load_model(tiny_model, local=local)
    named = ModelSettings(model=str(tiny_model), local=LocalSettings(**local))
    by_name, live = (plan_model(s, None, False) for s in (named, ModelSettings(model=loaded)))
    assert (live.identity, live.cache_key) == (by_name.identity, by_name.cache_key)
    assert live.load("cpu") is loaded
    with pytest.raises(api.UserError, match="Give that setting to load_model"):
        api.ask(picture(), "Colour?", model=loaded, local={"reply_start": "Other:"})


def test_ask_takes_any_kind_of_picture_and_a_file_of_questions(tmp_path):
    clear = picture().to_pil().convert("RGBA")
    clear.putpixel((0, 0), (0, 0, 0, 0))
    clear.save(path := tmp_path / "a.png")
    model = ScriptedModel("B")
    for image in (path, str(path), clear, picture()):
        assert api.ask(image, "Colour?", choices=tuple(COLOURS), model=model).items == ("green",)
    assert {request.images for request in model.requests} == {(picture(),)}
    write_rows(tmp_path / "q.jsonl", [{"image": "a.png", "question": "Which?"}] * 2)
    assert len(api.ask(questions=tmp_path / "q.jsonl", model=model)) == 2


def test_without_a_model_the_graph_answers_and_the_rest_is_left(data, tmp_path):
    options = {"model": "none", "rd_mcts": PLAIN | {"parser": Recipe()}}
    assert api.ask(picture(), PATH, form="path", **options).items == ("Mix", "Bake", "Serve")
    left = api.ask(picture(), "What colour is the title?", **options)
    assert (left.items, left.source, left.calls, left.unreadable) == ((), "none", 0, 0)
    assert "no model to ask" in left.trace["explanation"]

    out = api.evaluate(data=data, out=tmp_path / "run", methods=["rd_mcts"], **options)
    rows = read_rows(out / "predictions.jsonl")
    assert [row["source"] for row in rows] == ["none"] * len(Dataset(data).split("test"))
    assert json.loads((out / "manifest.json").read_text())["identity"]["model"] == "none"


@pytest.mark.parametrize(
    "options",
    [
        {"method": "vanilla"},
        {"method": Amcv()},
        {"method": Hinted("a")},
        {"rd_mcts": {"parser": "model"}},
        {"rd_mcts": {"solver": "none"}},
    ],
)
def test_without_a_model_whatever_needs_one_says_so(options):
    with pytest.raises(api.UserError, match="--model is none"):
        api.ask(picture(), "Colour?", model="none", **options)


def test_an_answer_shows_its_path_and_keeps_text_as_text():
    markup = "<img src=x>"
    method = RdMcts(Recipe(markup), MctsSettings(**PLAIN))
    answer = api.ask(picture(), PATH, form="path", model="none", method=method)
    assert markup in answer.items
    assert markup not in answer._repr_html_()
    assert (drawn(answer) == (0xD1, 0x48, 0x0F)).all(axis=2).any()
    plain = api.ask(picture(), markup, model=ScriptedModel(markup))
    assert markup not in plain._repr_html_()
    assert (drawn(plain) == picture().pixels).all()


def test_a_parsed_graph_draws_itself(tmp_path):
    (file := tmp_path / "a.mmd").write_text("flowchart TD\n a[Mix] --> b[Bake]\n")
    graph = api.parse(file)
    assert [node.label for node in graph.nodes] == ["Mix", "Bake"]
    assert np.asarray(Image.open(io.BytesIO(graph._repr_png_()))).min() < 100
    # In a font that lacks them, all Chinese characters are the same box.
    assert Diagram((Node("a", "发货"),)).draw()[0] != Diagram((Node("a", "付款"),)).draw()[0]
    assert Diagram()._repr_png_() is None
    assert "Bake" in api.parse(file, format="dot")
