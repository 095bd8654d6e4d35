import io
import json
import re

import pyarrow as pa
import pytest
from pyarrow import parquet

from diagrade import api
from diagrade.data import Dataset, DiagramDataModule
from diagrade.diagram.transcript import transcript_lines
from diagrade.diagram.triples import read_triples
from diagrade.errors import UserError
from diagrade.evaluation.metrics import Outcome, built_in_metrics
from diagrade.evaluation.predictions import Prediction
from diagrade.methods.asking import answer_from, read, request_for
from diagrade.methods.cot import cot_request
from diagrade.models.protocol import Reply
from diagrade.questions.prompts import TRANSCRIBE
from diagrade.questions.types import Form, Query
from diagrade.training import AnswerObjective
from tests.fakes import ScriptedModel, picture
from tests.folders import metrics, refusal, run

FORMAT = '\nRequired Output Format (strict).\n[start]\n{"answer": x}\n[end]'
CBD = "Computerized_block_diagrams(CBD)"
LINES = [
    "<H> Start <R> connected_with <T> Is_a<b? <H> is a<b <R> No <T> Ask_again; wait  ",
    "<H> A <R> connected_with <T> B <H> B <R> connected_with <T> C <H> C <R> Yes <T> D",
]
SADU = [
    ("total_entity_number", [3]),
    ("relation_target", ["Gateway", "Gateway", "Key; vault"]),
    ("which_relation_has_certain_label", [["Web", "API"], ["Bus", "API"]]),
    ("type_on_the_relation", [["zero or one", "zero or more"]]),
    ("entity_contains_certain_method", ["close", "open"]),
    ("relation_source", []),
    ("label_on_the_relation", [""]),
]


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, int):
        picture(content).to_pil().save(path)
    else:
        path.write_text(content if isinstance(content, str) else json.dumps(content))


def tagged(answer):
    return f"[start]\n{json.dumps({'answer': answer})}\n[end]"


def scores(row, reply):
    """The figures of one reply, as a run would give them."""
    answer = answer_from(row.query(picture()), Reply(reply))
    said = Prediction(row.id, "m", 0, answer.items, unreadable=answer.unreadable, replies=(reply,))
    outcome, found = Outcome.of(row, [said], 0), {}
    for metric in built_in_metrics(robustness=False, perturbed=False):
        if getattr(metric, "over_graphs", False) == (row.form == "graph"):
            found |= {name: top / max(of, 1) for name, (top, of) in metric.terms(outcome).items()}
    return found


def built(name, source, tmp_path):
    return Dataset(api.build(name, source=source, out=tmp_path / f"built-{name}"))


def block_diagrams(folder, splits, name="Normal ({}).png", suffix="_img"):
    for at, split in enumerate(splits):
        names = [name.format(2 * at + n) for n in range(2)]
        index = "".join(json.dumps({"file_name": each}) + "\n" for each in names)
        put(folder / f"{split}_summary.jsonl", index)
        if split == "test":
            put(folder / "test_triplets.txt", "\r\n\r\n".join(LINES))
        else:
            put(folder / f"{split}.txt", "".join(f"{line} || A summary.\n" for line in LINES))
        for n, each in enumerate(names):
            put(folder / f"{split}{suffix}" / each, 2 * at + n)
    return folder


@pytest.fixture
def sadu(tmp_path):
    questions = [
        {"question": f"Which {kind}?{FORMAT}", "answer": answer, "metadata": {"sub_type": kind}}
        for kind, answer in SADU
    ]
    for seed, kind in enumerate(("behavior", "structural", "ER", "../SAD_hard/long_arrow/0")):
        put(tmp_path / f"repo/dataset/SAD/{kind}/QA/a.v2_QA.json", questions)
        put(tmp_path / f"repo/dataset/SAD/{kind}/Diagram/a.v2.png", seed)
    return built("sadu", tmp_path / "repo", tmp_path)


def test_sadu_is_asked_in_its_own_words_and_sliced_as_its_authors_do(sadu, tmp_path):
    golds = {f"Which {kind}?{FORMAT}": answer for kind, answer in SADU}
    model = ScriptedModel(lambda request: tagged(golds[request.text]))
    out = api.evaluate(model=model, data=sadu, out=tmp_path / "run", methods=["vanilla"])
    assert not any(request.brief for request in model.requests)
    figures = metrics(out)
    assert figures["sadu/vanilla/questions"] == 21
    for part in ("", "/category=ER", "/answer_type=counting", "/skill=relation_target"):
        assert figures[f"sadu/vanilla/accuracy{part}"] == 1
    page = (out / "report.html").read_text()
    assert all(word in page for word in ("behavior", "retrieval", "relation_target", "lenient"))


@pytest.mark.parametrize(
    ("number", "reply", "strict", "lenient"),
    [
        (0, tagged(3), 1, 1),
        (0, f"<think>{tagged(2)}</think> Here: {tagged(3.0)} Done.", 1, 1),
        (0, tagged(4), 0, 0),
        (0, tagged([3, 4]), 0, 0),
        (0, "3", 0, 1),
        (0, '[start]{"answer": x}[end]', 0, 0),
        (0, "[start][3][end]", 0, None),
        (1, tagged(["Key; vault", "Gateway", "Gateway"]), 1, 1),
        (1, '[start]{"answer": ["Gateway", "Gateway", "Key; vault", "x2", ...}][end]', 1, 1),
        (1, tagged(["Gateway", "Key; vault"]), 0, 1),
        (1, tagged(["gateway", "gateway", "key; vault"]), 0, 1),
        (1, tagged(["Gateway", "Gateway"]), 0, 0),
        (1, tagged(["Gateway", "Gateway", "Key; vault", "Web"]), 0, 0),
        (1, tagged(["\ud83d"]), 0, 0),
        (2, tagged([["Web", "API"]]), 1, 1),
        (2, tagged(["['Bus', 'API']"]), 1, 1),
        (2, tagged([["API", "Web"]]), 0, 0),
        (3, tagged(["zero or one", "zero or more"]), 1, 1),
        (3, tagged(["zero or one", "zero or one"]), 0, 0),
        (4, tagged(["open()", "close()"]), 1, 1),
        (5, tagged([]), 1, 1),
        (5, "", 0, 0),
        (6, tagged([]), 0, 0),
    ],
)
def test_sadu_s_rule(sadu, number, reply, strict, lenient):
    found = scores(sadu.split("test")[number], reply)
    assert found["accuracy"] == strict
    assert lenient in (None, found["lenient_accuracy"])


def test_no_sample_is_uploaded_by_default(sadu):
    from diagrade.tracking.results import is_generated

    assert not is_generated(sadu, "test")


def test_sadu_is_taught_in_its_format_and_explained_in_ours(sadu):
    rows = sadu.split("test")
    for row in rows:
        (target,) = AnswerObjective().targets(row, sadu)
        assert (target.prompt, target.brief) == (request_for(row.query(picture())).text, False)
        assert scores(row, target.reply)["accuracy"] == 1
    assert AnswerObjective().targets(rows[0], sadu)[0].reply == tagged(3)
    query = rows[0].query(picture())
    assert "[start]" not in cot_request(query).text
    assert read(query, Reply("There are boxes.\nAnswer: 3"), explained=True) == ("3",)


def test_both_of_flowlearn_s_downloads_ask_the_same(tmp_path):
    pairs = {"false": {"a": "x", "b": "z"}, "true": {"a": "x", "b": 12}}
    facts = {"Arrow_AtoB": pairs, "Arrow_betweenAB": pairs, "Num_Nodes": 3, "Num_Arrows": 0}
    for kind, at in (("word", "mermaid_word"), ("char", "mermaid_char_v2")):
        for key, split in enumerate(("train", "test", "support")):
            put(tmp_path / f"hub/SimFlowchart/{kind}/VQA/{split}.json", {f"{key}.jpeg": facts})
            put(tmp_path / f"hub/SimFlowchart/images/{at}/jpeg/{key}.jpeg", key)
    whole = built("flowlearn", tmp_path / "hub", tmp_path / "a")
    assert [len(whole.split(split)) for split in ("train", "val", "test")] == [12, 0, 12]
    rows = [row for row in whole.split("test") if row.domain == "word"]
    assert rows[1].question.endswith("Arrow points from node 'x' to node '12'.")
    assert [(row.category, *row.answer) for row in rows] == [
        *(("Flowchart-isFalse-AtoB", "no"), ("Flowchart-isTrue-AtoB", "yes")),
        *(("Flowchart-isFalse-betweenAB", "no"), ("Flowchart-isTrue-betweenAB", "yes")),
        *(("Num_Arrows", "0"), ("Num_Nodes", "3")),
    ]
    golds = ["false", "true", "false", "true", "0", "3"]
    qa = [{"Q": r.question, "A1": a, "type": r.category} for r, a in zip(rows, golds, strict=True)]
    put(tmp_path / "copy/data/flowlearn/test.json", {"1": {"qa": dict(enumerate(qa))}})
    put(tmp_path / "copy/data/flowlearn/images/1.jpeg", 1)
    assert list(built("flowlearn", tmp_path / "copy", tmp_path / "b").split("test")) == rows


@pytest.mark.parametrize(
    ("line", "lines"),
    [
        ("<H> A <R> connected_with <T> B <R> No <T> C", ["A -> B", "B -> [No] C"]),
        ("<H> A <R> <R> connected_with <T> B", ["A -> B"]),
        ("<H> A <R> No <T> B <T> A <R> Yes <T> C", ["A -> [No] B; [Yes] C"]),
        ("<H> A <R> conected_with <H> B <H> B <R> x||y <T> A <H>", ["A -> B", "B -> [x||y] A"]),
    ],
)
def test_the_labellers_slips_are_mended_and_told(line, lines):
    graph, in_order = read_triples(line)
    assert (list(transcript_lines(graph)[1:]), in_order) == (lines, False)


def test_cbd_has_the_published_f1_and_views_and_rows_to_train_on(tmp_path):
    block_diagrams(tmp_path / "repo" / CBD, ("train", "val", "test"))
    dataset = built("cbd", tmp_path / "repo", tmp_path)
    (row, _), steps = dataset.split("train"), DiagramDataModule(dataset.path).rows("train")
    assert row.answer[1:] == ("Start -> Is a<b?", 'Is a<b? -> [No] "Ask again; wait"')
    (target,) = AnswerObjective().targets(steps[steps.by_image()[0][0]], dataset)
    assert (target.prompt, scores(row, target.reply)["triple_f1"]) == (TRANSCRIBE, 1)
    assert scores(row, LINES[0])["triple_f1"] == 1
    assert scores(row, "flowchart\n Is a<b? -> Start")["alnum_triple_f1"] == 0

    model = ScriptedModel("flowchart\n S tart -> IS A>B\n IS A>B -> [no] ask again wait")
    out = api.evaluate(model=model, data=dataset, out=tmp_path / "run", views=2)
    figures = {name.split("/", 2)[2]: value for name, value in metrics(out).items()}
    assert (figures["graphs"], len(model.requests)) == (2, 6)
    assert figures["alnum_triple_f1"] == pytest.approx((1 + 0) / 2)
    assert figures["pooled_triple_f1"] == pytest.approx(2 * 2 / (4 + 5))
    assert figures["triple_f1"] == 0
    assert "pooled triple F1" in (out / "report.html").read_text()


def test_what_is_left_out_is_counted_and_val_stands_for_a_missing_test(tmp_path, capsys):
    folder = tmp_path / "repo/Handwritten_block_diagrams/FC_B"
    block_diagrams(folder, ("val", "train"), "writer001_fc_00{}.png", "")
    (folder / "train").rename(tmp_path / "elsewhere")
    (folder / "val/writer001_fc_000.png").rename(folder / "val/Writer001_fc_000.PNG")
    (folder / "val/writer001_fc_001.png").rename(folder / "val/other.png")
    run("build", "fc_b", "--source", tmp_path / "repo", "--out", tmp_path / "out")
    said, manifest = capsys.readouterr().err, Dataset(tmp_path / "out").manifest
    assert manifest.skipped == {
        "train rows, which have no folder of pictures": 2,
        "rows whose picture is missing": 1,
        "pictures without any gold": 1,
    }
    assert all(words in said for words in ("fc_001.png", "other.png", manifest.sources[0].licence))
    out = api.evaluate(model=ScriptedModel(LINES[0]), data=tmp_path / "out", out=tmp_path / "run")
    assert json.loads((out / "manifest.json").read_text())["identity"]["split"] == "val"
    assert metrics(out)["fc_b/vanilla/pooled_triple_f1"] == 1


def test_a_download_is_found_in_the_folder_that_it_was_unpacked_into(tmp_path):
    block_diagrams(tmp_path / "unzipped/Block-Diagram-Datasets-main" / CBD, ("test",))
    put(tmp_path / "unzipped/__MACOSX/._a", "")
    put(tmp_path / "unzipped/.DS_Store", "")
    assert len(built("cbd", tmp_path / "unzipped", tmp_path).split("test")) == 2


def test_no_diagram_of_sadu_is_left_out_unsaid(sadu, tmp_path):
    folder = tmp_path / "repo/dataset/SAD/ER"
    (folder / "QA/a.v2_QA.json").rename(folder / "QA/a.v2_QA.JSON")
    put(folder / "Diagram/b.png", 9)
    again = built("sadu", tmp_path / "repo", tmp_path / "again")
    assert list(again.split("test")) == list(sadu.split("test"))
    assert again.manifest.skipped == {"pictures without any gold": 1}


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("The statement is not correct.", ("no",)),
        ("The statement isn't correct. The arrow points from 'b' to 'a'.", ("no",)),
        ("It goes the other way.\n\nSo the statement is **not true**.", ("no",)),
        ("That is wrong.", ("no",)),
        ("The statement is accurate.", ("yes",)),
        ("The statement is correct. The reverse is not true.", ("yes",)),
        ("I can't tell if the statement is accurate.", ()),
        ("Right, let me look at the arrows.", ()),
    ],
)
def test_a_verdict_on_flowlearn_s_statement_is_read(reply, answer):
    asked = "Does the following statement correct? Arrow points from node 'a' to node 'b'."
    assert read(Query(picture(), asked, Form.YES_NO), Reply(reply)) == answer


def test_a_training_split_is_not_asked_unless_named(tmp_path):
    dataset = built("cbd", block_diagrams(tmp_path / "cbd", ("train",)), tmp_path)
    with pytest.raises(UserError, match="add --split train"):
        api.evaluate(model=ScriptedModel(), data=dataset, out=tmp_path / "run")


def test_a_built_folder_is_not_told_to_add_training_rows(sadu, tmp_path):
    with pytest.raises(UserError, match="built with only test rows"):
        api.evaluate(model=ScriptedModel(), data=sadu, out=tmp_path / "run", methods=["blind"])


def test_gold_that_would_be_matched_to_other_pictures_is_refused(tmp_path):
    folder = block_diagrams(tmp_path / "cbd", ("test",))
    with pytest.raises(UserError, match=r"another set's pictures.*handwritten-diagram-datasets"):
        built("fc_b", folder, tmp_path)
    fc_a = block_diagrams(tmp_path / "FC_A", ("train",), "writer1_{}.png")
    with pytest.raises(UserError, match="another set's pictures"):
        built("cbd", fc_a, tmp_path)
    put(folder / "test_triplets.txt", LINES[1])
    with pytest.raises(UserError, match="matched by line"):
        built("cbd", folder, tmp_path)
    assert not list(tmp_path.glob("built-*"))


@pytest.mark.parametrize("name", ["flowlearn", "sadu", "cbd", "fc_b", "ai2d"])
def test_a_wrong_source_is_told_where_to_get_one_and_on_what_terms(name, tmp_path, capsys):
    given = [["--source", tmp_path], ["--source", tmp_path / "absent"]] + [[]] * (name != "ai2d")
    for source in given:
        said = refusal(capsys, "build", name, *source, "--out", tmp_path / "out")
        assert "https://" in said
        assert "terms:" in said.lower()


def test_ai2d_s_answers_are_indexes_even_where_its_options_are_letters(tmp_path, monkeypatch):
    import datasets

    picture().to_pil().save(png := io.BytesIO(), "PNG")
    image = {"bytes": png.getvalue(), "path": None}
    options = [["C", "A", "D", "B"], ["1", "2", "0", "3"], ["root", "", "None", "leaf; stem"]]
    rows = [
        {"question": f"Which is {at}?", "options": each, "answer": answer, "image": image}
        for at, (each, answer) in enumerate(zip(options, "103", strict=True))
    ]
    (file := tmp_path / "ai2d/data/test-00000-of-00001.parquet").parent.mkdir(parents=True)
    parquet.write_table(pa.Table.from_pylist(rows), file)
    dataset = built("ai2d", tmp_path / "ai2d", tmp_path)
    assert dataset.manifest.counts["test"] == {"questions": 3, "images": 1}
    for row, letter in zip(dataset.split("test"), "BAD", strict=True):
        assert [each for each in "ABCD" if scores(row, each)["accuracy"]] == [letter]

    hub = {"lmms-lab/ai2d": {"test": datasets.Dataset.from_list(rows)}}
    monkeypatch.setattr(datasets, "load_dataset", hub.get)
    assert Dataset(api.build("ai2d", out=tmp_path / "hub")).manifest == dataset.manifest


def test_flowlearn_s_sample(samples, tmp_path):
    folder = samples / "outside/flowlearn"
    records = json.loads((folder / "test.json").read_text()).values()
    golds = [each["A1"] for record in records for each in record["qa"].values()]
    for row, gold in zip(built("flowlearn", folder, tmp_path).split("test"), golds, strict=True):
        wrong = {"true": "False.", "false": "True."}.get(gold) or str(int(gold) + 1)
        assert (scores(row, gold)["accuracy"], scores(row, wrong)["accuracy"]) == (1, 0)


def test_sadu_s_sample(samples, tmp_path):
    rows = built("sadu", folder := samples / "outside/sadu", tmp_path).split("test")
    assert len(rows) == sum(len(json.loads(f.read_text())) for f in folder.glob("*/QA/*"))
    for row in rows:
        name, _, number = row.id.removeprefix(f"{row.category}-").rpartition("-")
        records = json.loads((folder / row.category / f"QA/{name}_QA.json").read_text())
        record = records[int(number) - 1]
        assert request_for(row.query(picture())).text.split() == record["question"].split()
        gold = record["answer"]
        if isinstance(gold[0], int):
            gold, wrong = gold[0], gold[0] + 1
        elif row.form == "path":
            wrong = [[gold[0][0], "Other"]]
        else:
            gold = gold[0] if isinstance(gold[0], list) else gold
            wrong = gold[1:]
        assert [scores(row, tagged(each))["accuracy"] for each in (gold, wrong)] == [1, 0]


@pytest.mark.parametrize(("name", "split"), [("cbd", "train"), ("fc_b", "val")])
def test_the_block_diagrams_samples(samples, tmp_path, name, split):
    dataset = built(name, folder := samples / "outside" / name, tmp_path)
    lines = (folder / f"{split}.txt").read_text().splitlines()
    for row, line in zip(dataset.split(split), lines, strict=True):
        assert {v for k, v in scores(row, line).items() if not k.startswith("chained")} <= {1}
        assert scores(row, line.replace("<T> ", "<T> other_"))["alnum_triple_f1"] == 0
        if read_triples(line)[1]:  # Then a plain reading of the line must find the same triples.
            plain = re.findall(r"<H>(.*?)<R>(.*?)<T>(.*?)(?=<H>|$)", line.split(" || ")[0])
            quoted = [[json.dumps(x.replace("connected_with", "")) for x in t] for t in plain]
            written = "\n ".join(f"{a} -> [{label}] {b}" for a, label, b in quoted)
            assert scores(row, f"flowchart\n {written}")["alnum_triple_f1"] == 1
