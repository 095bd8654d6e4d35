"""One file of rows, as people save it, in a folder's place."""

import json

import pytest

from diagrade.data.folder import Dataset
from diagrade.errors import UserError
from diagrade.evaluation.lineage import count_trained, record_trained
from tests.fakes import picture
from tests.folders import metrics, read_rows, refusal, run, scripted

ROW = {"image": "a.png", "question": "Q?", "answer": "x"}
ROWS = [ROW | {"question": "Größe, in m?", "answer": 4.5}, ROW | {"image": "img\\b.png"}]
CSV = 'image,question,answer\na.png,"Größe, in m?",4.5\nimg\\b.png,Q?,x\n'


def opened(folder, name, content, **options):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Dataset(folder / name, **options)


def read_one(folder, **fields):
    return opened(folder, "q.jsonl", json.dumps(ROW | fields)).split("test")[0]


@pytest.fixture
def pictures(tmp_path):
    for seed, name in enumerate("abc"):
        picture(seed).to_pil().save(tmp_path / f"{name}.png")
    return tmp_path


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.csv", CSV),
        ("q.CSV", ("sep=,\nMy questions\n\n" + CSV.replace("image,", "Image,") + ",,\n")),
        ("q.csv", CSV.replace("\n", ",\r\n").encode("utf-8-sig")),
        ("q.txt", CSV.replace(",", "\t").replace("\t in", ", in").encode("utf-16")),
        ("q.jsonl", "\n\n".join(map(json.dumps, ROWS))),
        ("q.json", "\n".join(map(json.dumps, ROWS))),
        ("q.json", json.dumps(ROWS, indent=2)),
        ("q.json", json.dumps({"dataset_name": "docvqa", "data": ROWS})),
        ("q.json", json.dumps({"first": ROWS[0], "second": ROWS[1]}, indent=2)),
    ],
)
def test_a_file_gives_the_rows_that_a_folders_test_file_would(tmp_path, name, content):
    (tmp_path / "test.csv").write_bytes(CSV.encode())
    dataset = opened(tmp_path, name, content)
    assert dataset.split("test") == Dataset(tmp_path).split("test")
    assert [(row.image, row.answer) for row in dataset.split("test")] == [
        ("a.png", ("4.5",)),
        ("img/b.png", ("x",)),
    ]
    assert (dataset.root, dataset.split("train")) == (tmp_path, [])


@pytest.mark.parametrize(
    ("fields", "name", "value"),
    [
        ({"answer": "['lid', 'jar; big']"}, "answer", ("lid", "jar; big")),
        ({"answer": "['lid' 'jar']"}, "answer", ("lid", "jar")),
        ({"answer": "B", "choices": "盖；罐"}, "answer", ("罐",)),
        ({"answer": "B", "choices": "升高；不变\n降低；不变"}, "answer", ("降低；不变",)),
        ({"answer": "[0, 5)"}, "answer", ("[0, 5)",)),
        ({"answer": "TRUE", "form": "Yes/No"}, "answer", ("yes",)),
        ({"answer": "TRUE", "choices": "False; True"}, "answer", ("True",)),
        ({"answer": 4.5, "choices": "4.25; 4.50"}, "answer", ("4.50",)),
        ({"answer": "(b)", "choices": "x\ny"}, "answer", ("y",)),
        ({"answer": "C", "choices": {"c": "z", "b": "", "a": "x"}}, "choices", ("x", "z")),
        ({"answer": "C", "choices": "{'A': 'x', 'B': None, 'C': 'z'}"}, "answer", ("z",)),
        ({"answer": 2, "choices": {"1": "x", "2": "y"}}, "answer", ("y",)),
        ({"choices": float("nan")}, "choices", ()),
        ({"choices": "[]"}, "choices", ()),
        ({"level": "Level 3"}, "level", 3),
        ({"level": "l4"}, "level", 4),
        ({"level": "2.0"}, "level", 2),
        ({"nodes": 12.0}, "nodes", 12),
    ],
)
def test_values_as_people_and_pandas_write_them(tmp_path, fields, name, value):
    assert getattr(read_one(tmp_path, **fields), name) == value


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("q.csv", "Mine\nimage,Questions,answer\n", r"q.csv:2: .*Did you mean 'questions'"),
        ("q.csv", CSV.encode("cp1252"), "q.csv:2: this isn't UTF-8"),
        ("q.csv", "image,question,answer\n", "has no rows"),
        ("q.csv", "", "is empty"),
        ("q.xls", "PK", "Save it as CSV"),
        ("q.xlsx", "PK", "isn't a workbook"),
        ("q.parquet", "version https://git-lfs", "git lfs pull"),
        ("q.json", json.dumps({"data": ROWS, "more": ROWS}), "`rows: data`"),
        ("q.json", json.dumps([ROW, ROW | {"level": "hard"}]), "row 2: 'level'.*under `values`"),
        ("q.jsonl", '{"image": "img\\a.png"}', "q.jsonl:1: .*double each backslash"),
        ("q.jsonl", '{"answer": 1, "answer": 2}', "'answer' is given twice"),
        ("q.jsonl", json.dumps(ROW | {"choices": "x, y"}), "semicolons between"),
        ("q.jsonl", json.dumps(ROW | {"choices": "x; y", "answer": 1}), "`answers: index`"),
        ("q.jsonl", json.dumps(ROW | {"split": "holdout"}), "'split' is 'holdout'"),
        ("q.jsonl", f"{json.dumps(ROW | {'split': 'test'})}\n{json.dumps(ROW)}", ":2: 'split'"),
    ],
)
def test_what_cant_be_read_is_named(tmp_path, name, content, message):
    with pytest.raises(UserError, match=message):
        opened(tmp_path, name, content).split("test")


@pytest.mark.parametrize(
    ("image", "message"),
    [
        ("A.PNG", r"Did you mean .*/a\.png\?"),
        ("a", r"Did you mean .*/a\.png\?"),
        ("C:\\Users\\me\\a.png", "drive of a Windows machine"),
        ("https://example.org/a.png", "web address"),
        ("img\new.png", "Write it with /"),
        ("iVBORw0KGgo" * 100, "embedded: this image is corrupt"),
        ("a.mmd", "is a diagram file"),
        ("long" * 300, "no such image"),
    ],
)
def test_a_path_from_another_machine_is_explained(pictures, image, message):
    (pictures / "a.mmd").write_text("flowchart TD")
    dataset = opened(pictures, "q.jsonl", json.dumps(ROW | {"image": image}))
    with pytest.raises(UserError, match=f"(?s)q.jsonl:1: .*{message}"):
        dataset.verify(dataset.split("test"))


@pytest.mark.parametrize(
    ("table", "warning"),
    [
        (",choises\na.png,Q?,B,x; y", "'choises' has no effect. Did you mean 'choices'?"),
        (",A,B\na.png,Q?,z,x,y", "'a' looks like a choice"),
        (",choices\na.png,Q?,B,x; y\na.png,Q?,B,B; A", "q.csv:3: this answer is one choice's text"),
        (",choices\na.png,Q?,A,C; A; B", "as a text, and so as the choice 'A'"),
        (",choices\na.png,Q?,y,x; y\na.png,Q?,A,b; a", "as a letter, and so as the choice 'b'"),
        (",choices\na.png,Q?,A,A; B", ""),
        (",choices,notes\na.png,Q?,y,x; y,\na.png,Q?,B,B; A,fine", ""),
    ],
)
def test_a_likely_misreading_gets_a_warning(tmp_path, capsys, table, warning):
    opened(tmp_path, "q.csv", f"image,question,answer{table}").split("test")
    printed = capsys.readouterr().err
    assert warning in printed
    assert printed.count("warning") == bool(warning)


def test_a_split_column_divides_a_file_whatever_the_job(tmp_path):
    table = "image,question,answer,Split\na,Q,1,Training\nb,Q,2,dev\nc,Q,3,TEST\nd,Q,4,train"
    for unsplit in ("train", "test"):
        dataset = opened(tmp_path, "q.csv", table, unsplit=unsplit)
        found = [[row.image for row in dataset.split(name)] for name in ("train", "val", "test")]
        assert found == [["a", "d"], ["b"], ["c"]]


def test_methods_dont_learn_from_the_rows_that_they_are_asked(pictures, capsys):
    opened(pictures, "q.csv", "image,question,answer\na.png,Q?,x\nb.png,Q?,x")
    line = ["evaluate", "--dry-run", "--out", pictures / "run", "--data"]
    for method in ("few_shot", "blind"):
        said = refusal(capsys, *line, pictures / "q.csv", "--methods", f"[{method}]")
        assert "has no train rows" in said
    assert f"such as {pictures / 'q.csv'}" in refusal(capsys, *line, pictures)


def test_trained_rows_are_known_by_content(pictures, capsys):
    header, out = "image,question,answer\n", pictures / "run"
    trained = opened(pictures, "t.csv", header + "a.png,Q?,x", unsplit="train")
    record_trained(out, [(trained, {}), (None, {})])
    (pictures / "copy.png").write_bytes((pictures / "a.png").read_bytes())
    for rows, count, warning in [
        ("copy.png,Q?,x\nb.png,Q?,x", 1, "trained on 1 of these 2 questions"),
        ("a.png,Other?,x", 0, "trained on 1 of these 1 images"),
        ("b.png,Q?,x", 0, ""),
    ]:
        asked = opened(pictures, "q.csv", header + rows)
        assert count_trained(out / "adapter", asked, asked.split("test")) == count
        printed = capsys.readouterr().err
        assert warning in printed
        assert bool(printed) == bool(warning)


def test_one_file_trains_and_evaluates_but_not_silently_on_the_same_rows(
    pictures, tiny_model, capsys
):
    opened(pictures, "q.csv", "image,question,answer\na.png,Q?,x\nb.png,Q?,y")
    trained, tuned, plain = (pictures / name for name in ("trained", "tuned", "plain"))
    data, model = ["--data", pictures / "q.csv"], ["--model", tiny_model, "--max_new_tokens", 2]
    run("train", *data, *model, "--out", trained, "--trainer.max_steps", 1)
    run("evaluate", *data, *model, "--out", tuned, "--adapter", trained)
    assert "was trained on 2 of these 2 questions" in capsys.readouterr().err
    assert json.loads((tuned / "manifest.json").read_text())["questions_trained_on"] == 2

    run("evaluate", *data, "--model", scripted("x"), "--out", plain)
    assert metrics(plain)["custom/vanilla/accuracy"] == 0.5
    assert [row["id"] for row in read_rows(plain / "predictions.jsonl")] == ["test-1", "test-2"]
    run("inspect", pictures / "q.csv")
    assert (pictures / "inspection").is_dir()
