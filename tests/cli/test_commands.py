import json
import subprocess
import sys
from pathlib import Path

import pytest

from diagrade.api.config import EvaluateConfig, TrainConfig
from diagrade.cli.arguments import cell_configs, parse_options
from tests.folders import read_rows, refusal, run, scripted, write_rows

ROOT = Path(__file__).resolve().parents[2]
REQUIRED = ["--data", "d", "--out", "o"]


@pytest.fixture(scope="module")
def flowcharts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("flowcharts")
    run("build", "rdbench", "--out", folder, "--images", 3)
    return folder


def printed(capsys, *arguments):
    capsys.readouterr()
    run(*arguments)
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.mark.slow
def test_help_and_a_bad_dataset_need_no_torch_and_importing_the_scripts_does_nothing():
    code = """
import contextlib, sys, evaluate, train
assert "diagrade" not in sys.modules
from diagrade.cli import main
for command in ("train", "evaluate", "ask", "parse", "report", "build rdbench", "build scidiagram"):
    with contextlib.suppress(SystemExit):
        main([*command.split(), "--help"])
assert main(["evaluate", "--data", "none", "--out", "none"]) == 2
assert "torch" not in sys.modules
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("usage: diagrade") == 7


def test_the_defaults_are_the_papers_recipe():
    config = parse_options(TrainConfig, "train", REQUIRED)
    lora = config.lora.settled()
    assert (lora.r, lora.alpha, config.optim.lr) == (16, 32, 1e-5)


def test_config_files_merge_in_order_and_flags_win(tmp_path):
    first, second = tmp_path / "a.yaml", tmp_path / "b.yaml"
    first.write_text("data: d\nseed: 1\noptim: {lr: 1e-4, warmup: 0.5}\ntrainer: {devices: 2}\n")
    second.write_text("optim.warmup: 0.1\ntrainer:\n  max_steps: 7\n", encoding="utf-16")
    flags = [
        "--seed",
        "3",
        "--config",
        str(first),
        "--config",
        str(second),
        "--trainer.num_nodes=4",
    ]
    config = parse_options(TrainConfig, "train", [*flags, "--out", "o"])
    assert (config.seed, config.optim.lr, config.optim.warmup) == (3, 1e-4, 0.1)
    assert config.trainer == {"devices": 2, "max_steps": 7, "num_nodes": 4}


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    sorted(p for p in ROOT.glob("configs/*/*.yaml") if p.parent.name not in ("sweep", "mapping")),
    ids=lambda path: path.name,
)
def test_every_shipped_config_loads(path):
    from diagrade.api.trainer import checked_arguments

    schema = TrainConfig if "train" in path.stem else EvaluateConfig
    for config in cell_configs(schema, "either", ["--config", str(path), *REQUIRED]).values():
        assert config != parse_options(schema, "either", REQUIRED) or "default" in path.read_text()
        assert checked_arguments(config.trainer).keys() == config.trainer.keys()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "seed: 1\namcv:\n  tua: 0.5\n",
            "c.yaml:3: unknown key 'amcv.tua'. Did you mean 'amcv.tau'?",
        ),
        ("limit: many\n", "c.yaml:1: 'limit' can't be 'many'. Give a whole number or null."),
        ("seed: 1\nseed: 2\n", "c.yaml:2: 'seed' is given twice"),
        ("seed: 1\n  limit: 2\n", "c.yaml:2: this isn't valid YAML"),
        ("amcv: 3\n", "c.yaml:1: 'amcv' must hold `key: value` lines"),
        (
            "trainer:\n  max_epoch: 2\n",
            "c.yaml:2: unknown key 'trainer.max_epoch'. Did you mean 'trainer.max_epochs'?",
        ),
    ],
)
def test_a_bad_config_file_is_named_by_line(tmp_path, data, capsys, text, message):
    (tmp_path / "c.yaml").write_text(text)
    command = [
        "evaluate",
        "--data",
        data,
        "--out",
        tmp_path / "run",
        "--config",
        tmp_path / "c.yaml",
    ]
    assert message in refusal(capsys, *command)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--limt", "3"], "Did you mean '--limit'?"),
        (["--limit", "0"], "--limit must be 1 or more"),
        (["--split", "dev"], "--split needs one of train, val, test"),
        (["--methods", "[vanila]"], "Unknown method 'vanila'. Did you mean 'vanilla'?"),
        (["--methods", "[amcv, amcv]"], "given twice"),
        (["--methods", "[no_module.Mine]"], "'no_module.Mine' can't be imported"),
        (["--methods", "[rd_mcts]", "--rd_mcts.parser", "source"], "names its `diagram` file"),
        (["--model", "/no/such/model"], "'/no/such/model' can't be loaded"),
        (["--model", "openai:m"], "OPENAI_BASE_URL"),
        (["--adapter", "none"], "--adapter needs a local --model"),
        (["--trainer.devcies", "2"], "Did you mean 'trainer.devices'?"),
        (["--trainer.accelerator", "abacus"], "Correct the --trainer settings"),
        (["--trainer.max_epochs", "some"], "max_epochs"),
        (["--config", "none.yaml"], "none.yaml: can't be read"),
    ],
)
def test_a_mistake_gets_one_message_and_leaves_no_run(
    data, tmp_path, capsys, monkeypatch, flags, message
):
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    command = ["evaluate", "--data", data, "--model", scripted("B"), "--out", tmp_path / "run"]
    assert message in refusal(capsys, *command, *flags)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("command", ["train", "evaluate"])
def test_the_dataset_is_checked_before_the_model(data, tmp_path, capsys, command):
    for name in ("1.png", "9.png"):
        (data / "images" / name).write_bytes((data / "images" / name).read_bytes()[:-40])
    error = refusal(capsys, command, "--data", data, "--model", "/none", "--out", tmp_path / "run")
    assert ".jsonl:" in error
    assert "this image is corrupt" in error


def test_few_shot_says_when_there_is_no_training_split(data, tmp_path, capsys):
    (data / "train.jsonl").unlink()
    command = ["evaluate", "--data", data, "--out", tmp_path / "run", "--methods", "[few_shot]"]
    assert "--few_shot.data" in refusal(capsys, *command)


def test_no_command_overwrites_a_folder_that_holds_something_else(data, capsys):
    before = sorted(data.rglob("*"))
    for command in (
        ["train", "--data", data],
        ["evaluate", "--data", data],
        ["report", data],
        ["build", "rdbench"],
    ):
        assert "already holds something else" in refusal(capsys, *command, "--out", data)
    assert sorted(data.rglob("*")) == before


def test_ask_prints_a_line_for_each_row_in_order(data, capsys):
    rows = [
        {"image": "images/1.png", "question": "Which?", "choices": ["x", "y"]},
        {"image": "images/2.png", "question": "Which?", "choices": ["only"]},
        {"image": "images/1.png", "question": "Which?"},
    ]
    write_rows(data / "q.jsonl", rows)
    lines = printed(
        capsys, "ask", "--questions", data / "q.jsonl", "--model", scripted("B"), "--json"
    )
    assert [(line["answer"], line["calls"]) for line in lines] == [(["y"], 1), ([], 1), (["B"], 1)]


@pytest.mark.slow
def test_ask_with_rd_mcts_reads_the_picture_and_loads_no_model(flowcharts, capsys):
    row = next(row for row in read_rows(flowcharts / "test.jsonl") if row["form"] == "path")
    options = ["--method", "rd_mcts", "--rd_mcts.prior_similarity", 0, "--model", "/none", "--json"]
    options += ["--rd_mcts.question_embeddings", "false"]
    (line,) = printed(capsys, "ask", flowcharts / row["image"], row["question"], *options)
    assert (line["answer"], line["calls"], line["source"]) == (row["answer"], 0, "search")


@pytest.mark.slow
@pytest.mark.real_model
def test_ask_with_the_real_model(tmp_path, capsys):
    from PIL import Image

    Image.new("RGB", (64, 64), "blue").save(tmp_path / "a.png")
    row = {"image": "a.png", "question": "What colour is this?", "choices": ["red", "blue"]}
    write_rows(tmp_path / "q.jsonl", [row])
    (line,) = printed(capsys, "ask", "--questions", tmp_path / "q.jsonl", "--json")
    assert line["answer"] == ["blue"]


def test_parse_gives_one_graph_for_a_picture_and_its_source(flowcharts, data, capsys):
    row = read_rows(flowcharts / "test.jsonl")[0]
    files = [flowcharts / row["image"], flowcharts / row["diagram"], data / "images" / "1.png"]
    seen, source, nothing = printed(capsys, "parse", *files)

    def triples(graph):
        labels = {node["id"]: node["label"] for node in graph["nodes"]}
        return {(labels[e["source"]], e["label"], labels[e["target"]]) for e in graph["edges"]}

    assert triples(seen) == triples(source) != set()
    assert nothing["nodes"] == nothing["edges"] == []


def test_report_lays_runs_side_by_side_and_keeps_text_as_text(data, tmp_path, capsys):
    for name, reply in (("good", "B"), ("odd", "<script>x</script>")):
        run("evaluate", "--data", data, "--model", scripted(reply), "--out", tmp_path / name)
    capsys.readouterr()
    run("report", tmp_path / "good", tmp_path / "odd", "--out", tmp_path / "report")
    lines = capsys.readouterr().out.splitlines()
    assert [line.replace(" ", "").split("|")[1:3] for line in lines if line[:1] == "|"][2:] == [
        ["ScriptedModel(rungood),vanilla", "0.333(0.333to0.333)†"],
        ["ScriptedModel(runodd),vanilla", "0.000(0.000to0.000)†"],
    ]
    assert max(map(len, lines[:-1])) <= 100
    assert lines[-1] == f"Report: {tmp_path / 'report' / 'report.html'}"
    page = (tmp_path / "report" / "report.html").read_text()
    assert "<script>x" not in page
    assert "odd,custom/vanilla/accuracy,0.0\n" in (tmp_path / "report" / "metrics.csv").read_text()
