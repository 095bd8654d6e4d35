"""What leaves the machine, and under which names."""

import json
import shutil
from pathlib import Path

import pytest

from diagrade.data.folder import Dataset
from diagrade.data.manifest import Credit, read_manifest
from diagrade.data.rdbench.own_files import OwnFiles
from diagrade.tracking.results import is_generated
from tests.folders import make_dataset, metrics, read_rows, read_wandb, run, scripted, write_rows
from tests.tracking.wandb_server import logged_in

PNG = b"\x89PNG"


@pytest.fixture
def project(tmp_path, monkeypatch):
    with logged_in(monkeypatch, tmp_path / "home") as project:
        yield project


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("built")
    run("build", "rdbench", "--out", root / "rdbench", "--images", 3, "--workers", 1)
    run("build", "scidiagram", "--out", root / "scidiagram", "--questions", 1)
    return root


def test_nothing_of_ones_own_data_or_weights_is_sent_unless_asked(project, tiny_model, tmp_path):
    data, out = make_dataset(tmp_path / "data", 1, 1, 1), tmp_path / "train"
    private = {"question": "Whose merger?", "context": "Board paper", "answer": ["Initech"]}
    for path in data.glob("*.jsonl"):
        write_rows(path, [read_rows(path)[1] | private])
    project.flags = {"code_saving_enabled": True}
    train = ["train", "--data", data, "--model", tiny_model, "--max_new_tokens", 2, "--out", out]
    train += ["--trainer.max_steps", 1, "--eval.every_n_steps", 1]
    run(*train)
    run("evaluate", "--data", data, "--model", scripted("B"), "--out", tmp_path / "run")
    weights = (out / "adapter" / "adapter_model.safetensors").read_bytes()
    heard = b"".join(project.heard)
    assert len(project.runs) == 2
    for secret in (weights, b"Whose merger", b"Board paper", b"Initech"):
        assert secret not in heard
    assert all("/plots/" in name for name, body in project.files.items() if PNG in body)
    assert not [name for name in project.files if "/code/" in name or name.endswith(".patch")]

    run(*train, "--wandb.upload_adapter", "true")  # It is finished, so it only logs again.
    assert weights in project.files.values()


@pytest.mark.parametrize(
    ("name", "asked", "sent"),
    [("rdbench", "null", True), ("rdbench", "false", False), ("own", "true", True)],
)
def test_samples_are_sent_of_a_generated_benchmark_or_on_request(
    built, data, tmp_path, name, asked, sent
):
    line = [
        "--data",
        data if name == "own" else built / name,
        "--limit",
        1,
        "--out",
        tmp_path / "r",
    ]
    line += ["--model", scripted("B"), "--wandb.mode", "offline", "--wandb.upload_samples", asked]
    run("evaluate", *line)
    files = read_wandb(tmp_path / "r")[0]["artifact"]
    assert ("samples.table.json" in files) == any(f.endswith(".png") for f in files) == sent


@pytest.mark.parametrize("name", ["rdbench", "scidiagram"])
def test_a_benchmark_is_not_generated_once_its_rows_are_edited(built, tmp_path, name):
    data = shutil.copytree(built / name, tmp_path / name)
    rows = read_rows(data / "test.jsonl")
    write_rows(data / "test.jsonl", [*rows, rows[0] | {"id": "mine", "question": "Whose merger?"}])
    assert is_generated(Dataset(data), "val")
    assert not is_generated(Dataset(data), "test")
    assert not is_generated(Dataset(data / "val.jsonl"), "test")


@pytest.mark.parametrize(
    "credits",
    [
        OwnFiles(texts=object()).credits(),
        OwnFiles(templates=Path("mine")).credits(),
        [Credit(name="ChartQA", licence="GPL-3.0")],
    ],
    ids=["texts", "templates", "ChartQA"],
)
def test_a_build_from_anyone_elses_material_is_not_generated(built, tmp_path, credits):
    data = shutil.copytree(built / "rdbench", tmp_path / "data")
    manifest = read_manifest(data)
    manifest.sources += credits
    (data / "manifest.json").write_text(manifest.model_dump_json())
    assert not is_generated(Dataset(data), "test")


@pytest.mark.parametrize("split", ["val", "train"])
def test_all_that_is_logged_of_another_split_than_test_names_it(data, tmp_path, split):
    out = tmp_path / "run"
    line = ["--data", data, "--model", scripted("B"), "--methods", "[vanilla, no_image]"]
    line += ["--wandb.mode", "offline", "--wandb.upload_samples", "true"]
    run("evaluate", *line, "--split", split, "--out", out)
    (segment,) = read_wandb(out)
    logged = {name: value for row in segment["history"] for name, value in row.items()}
    assert {name: logged[f"{split}/{name}"] for name in metrics(out)} == pytest.approx(metrics(out))
    others = {name for name in logged if not name.startswith((f"{split}/", "_"))}
    assert others == {"trainer/global_step"}
    assert {"samples", "slices", "plots"} < {
        n.replace(".", "/").split("/")[1] for n in logged if "/" in n
    }
    table = json.loads(segment["artifact"][f"{split}/slices/overall.table.json"].read_text())
    assert all(row[0].startswith(f"{split}/custom/") for row in table["data"])
