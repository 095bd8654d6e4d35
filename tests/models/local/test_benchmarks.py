import json
import shutil
import sys
from importlib import import_module
from pathlib import Path

import pytest
import yaml
from transformers import AutoConfig

from tests.folders import make_dataset

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return import_module


def test_the_gpu_check_passes_at_toy_size_and_uses_the_configs_sizes(
    benchmark, monkeypatch, capsys
):
    check = benchmark("gpu_check")
    monkeypatch.setattr(sys, "argv", ["gpu_check", "--json", "--images=1"])
    assert check.main() == 0
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [row["check"] for row in rows if "speedup" in row] == ["inference", "training"]
    assert [row["same"] for row in rows if "same" in row] == [True, True]
    local = yaml.safe_load((ROOT / "configs/model/qwen2_5_vl_7b.yaml").read_text())["local"]
    assert (local["max_pixels"], local["pack_tokens"]) == (check.MAX_PIXELS, check.PACK_TOKENS)


def test_the_gpu_pieces_resume_and_keep_to_their_time(benchmark, tmp_path, monkeypatch, capsys):
    every, log = benchmark("gpu_all"), tmp_path / "ran"

    def piece(name, code):
        return ["-c", f"open({str(log)!r}, 'a').write('{name} '); {code}"]

    pieces = {"a": piece("a", "pass"), "b": piece("b", "exit(1)"), "c": piece("c", "pass")}
    pieces |= {"d": None, "e": ["-c", "import signal; signal.pause()"]}
    monkeypatch.setattr(every, "pieces", lambda *_: pieces)

    def states(*flags):
        monkeypatch.setattr(sys, "argv", ["gpu_all", f"--folder={tmp_path}", *flags])
        status = every.main()
        return status, [line.split()[0] for line in capsys.readouterr().out.splitlines()[-5:]]

    assert states("--only", "a", "b") == (1, ["passed", "failed", "waiting", "skipped", "waiting"])
    assert states("--pieces=1")[1] == ["passed", "failed", "passed", "skipped", "waiting"]
    monkeypatch.setattr(every, "LIMIT", 0.1)
    assert states()[1][-1] == "timeout"
    pieces["b"], pieces["e"] = piece("b", "pass"), ["-c", "pass"]
    monkeypatch.setattr(every, "LIMIT", 570)
    assert states("--retry") == (0, ["passed", "passed", "passed", "skipped", "passed"])
    assert log.read_text() == "a b c b "


def test_the_speed_benchmarks_contenders_do_the_same_work(
    benchmark, tiny_model, tmp_path, monkeypatch
):
    speed = benchmark("speed")
    monkeypatch.setattr(speed, "alone", lambda contender, *arguments: contender(*arguments))
    rows = speed.rows_of(make_dataset(tmp_path / "data"), 2, tiny_model, tmp_path)
    # The peer inherits the tiny model's odd generation config, as any user of `generate` would.
    plain = shutil.copytree(tiny_model, tmp_path / "model")
    (plain / "generation_config.json").write_text("{}")
    work = speed.Work(str(plain), rows, new_tokens=4, cpu_time=True)
    assert speed.race("eval", work, [1, 2])["eval_same_replies"] == len(rows) == 6
    assert speed.race("train", work, [4])["train_loss_gap"] < 1e-5


def test_a_long_pack_is_the_same_in_blocks_at_toy_size(benchmark, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["pack_length", "--random_qwen", "--questions", "3", "30"])
    assert benchmark("pack_length").main() == 0
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(row["questions"], row["same"]) for row in rows] == [(3, True), (30, True)] * 2


def test_the_floor_counts_a_picture_and_a_shared_prefix_once(benchmark, tiny_model, tmp_path):
    contenders, count = benchmark("contenders"), benchmark("floors").operations

    def trained_on(*prompts):
        rows = [contenders.Row(tmp_path / image, "", "", text, "x") for image, text in prompts]
        return count(contenders.Work(tiny_model, rows, 4, False), None)

    one, text = trained_on(("a", "<image>abc")), AutoConfig.from_pretrained(tiny_model).text_config
    label = 4 * text.hidden_size * text.vocab_size
    assert trained_on(("a", "<image>abc"), ("b", "<image>abc")) == 2 * one
    assert trained_on(("a", "<image>abc"), ("a", "<image>abc")) == one + label
    token = trained_on(("a", "<image>abcd")) - one
    assert trained_on(("a", "<image>abc"), ("a", "<image>aXY")) == one + 2 * token + label > one
