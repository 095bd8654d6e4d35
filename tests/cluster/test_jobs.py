"""The shipped scripts, running diagrade on a real SLURM."""

import json

import pytest
import yaml

from tests.folders import make_dataset, metrics, read_rows, read_wandb, scripted
from tests.slurm.sites import ROOT

pytestmark = pytest.mark.cluster

ON_CPU = "--trainer.accelerator=cpu"
# It does what `wandb agent` does with the trial that the server gives it.
AGENT = """
import os, subprocess, sys
with open("agents", "a") as file:
    print(*sys.argv[1:], file=file)
os.environ.update(WANDB_RUN_ID="trial1", WANDB_SWEEP_ID="abc", WANDB_PROJECT="project")
job = ["evaluate", "--split=val", "--out=runs", "--max_new_tokens=9"]
subprocess.run(["diagrade", "sweep", "trial", *job])
"""


def paused(site, start, ranks):
    return lambda: len(list(site.folder.glob(f"paused-{start}-*"))) == ranks


def test_training_on_two_nodes_loses_nothing_when_stopped_twice(slurm, site, data, tiny_model):
    line = ["train", "--data", data, "--out", "run", "--model", tiny_model, ON_CPU]
    line += ["--optim.questions_per_step=4", "--trainer.max_steps=7", "--eval.every_n_steps=0"]
    line += ['--trainer.callbacks=[{"class_path": "tests.cluster.pauses.PausedTraining"}]']
    job = site.run("submit.sh", "--nodes=2", *line)

    slurm.wait_until(paused(site, 0, ranks=2), job)
    slurm.call("scancel", "--batch", "--signal=USR1", job)  # The time limit's warning.
    slurm.wait_until(paused(site, 1, ranks=2), job)
    slurm.preempt()

    assert slurm.finish(job) == ["COMPLETED"]
    assert slurm.field(job, "Restarts") == "2"
    run = site.folder / "run"
    manifest, segments = json.loads((run / "manifest.json").read_text()), read_wandb(run)
    assert manifest["identity"]["trainer.world_size"] == 2
    assert [segment["id"] for segment in segments] == [manifest["wandb_id"]] * 3
    assert site.logs().count("Resuming from") == 2
    rows = [row for segment in segments for row in segment["history"] if "train/loss" in row]
    steps = [row["trainer/global_step"] for row in rows]
    # SIGTERM also ends W&B's own process, so the step then under way may miss its point.
    assert steps in ([1, 2, 3, 4, 5, 6, 7], [1, 2, 3, 4, 6, 7])
    assert "Stopped by SIGTERM" in site.logs()
    assert "Traceback" not in site.logs()
    assert (run / "adapter" / "adapter_model.safetensors").exists()


def test_a_pipeline_builds_trains_seeds_evaluates_a_grid_and_reports(slurm, site, tiny_model):
    models = {"base": {"adapter": None}, "tuned": {"adapter": "train/seed1"}}
    methods = {name: {"methods": [name]} for name in ("vanilla", "no_image")}
    grid = yaml.safe_dump({"grid": {"model": models, "method": methods}}, sort_keys=False)
    (site.folder / "grid.yaml").write_text(grid)
    (site.folder / "seeds.yaml").write_text("grid: {seed: {seed0: {seed: 0}, seed1: {seed: 1}}}")
    shared = ["--data=data", "--model", tiny_model, "--max_new_tokens=4", ON_CPU]
    brief = ["--trainer.max_steps=1", "--trainer.limit_val_batches=0", "--eval.every_n_steps=0"]
    site.set("NODES_ONLINE=no")
    jobs = site.run(
        "pipeline.sh",
        *["build", "rdbench", "--out=data", "--images=10", "--workers=1", "+"],
        *["train", "--config=seeds.yaml", "--out=train", *shared, *brief, "+"],
        *["evaluate", "--config=grid.yaml", "--out=test", "--limit=2", *shared, "+"],
        *["report", "--out=report"],
    ).split()

    assert [slurm.finish(job) for job in jobs] == [["COMPLETED"] * n for n in (1, 2, 4, 1)]
    adapters = {path.read_bytes() for path in site.folder.glob("train/seed*/adapter/*.safetensors")}
    assert len(adapters) == 2
    report = (site.folder / "report" / "metrics.csv").read_text()
    for model in models:
        for method in methods:
            assert f"{model}+{method},rdbench/{method}/questions,2" in report


def test_a_sweep_without_wandb_is_an_array_of_its_trials(slurm, site, data):
    site.set("NODES_ONLINE=no")
    (site.folder / "configs").symlink_to(ROOT / "configs")
    flags = ["--trials=2", "--data", data, "--model", scripted("B"), "--views=1", ON_CPU]
    job = site.run("submit.sh", "sweep", "configs/sweep/amcv.yaml", *flags)

    assert slurm.finish(job) == ["COMPLETED"] * 2
    runs = sorted(site.folder.glob("runs/sweep_amcv/*"))
    configs = [yaml.safe_load((run / "config.yaml").read_text()) for run in runs]
    assert [config["amcv"]["views"] for config in configs] == ["perturb", "restore"]
    assert all(metrics(run) for run in runs)


def test_a_requeued_agent_resumes_its_trial_and_takes_no_other(slurm, site):
    data = make_dataset(site.folder / "data", val=4)
    site.stand_in("wandb", AGENT)
    model = json.dumps({"class_path": "tests.cluster.pauses.PausedModel"})
    flags = ["--data", data, "--model", model, "--batch_size=1", ON_CPU]
    job = site.run("submit.sh", "agent", "me/project/abc", *flags)

    slurm.wait_until(paused(site, 0, ranks=1), job)
    slurm.call("scontrol", "requeue", job)

    assert slurm.finish(job) == ["COMPLETED"]
    assert slurm.field(job, "Restarts") == "1"
    assert (site.folder / "agents").read_text() == "agent --count 1 me/project/abc\n"
    run = site.folder / "runs" / "trial1"
    asked = len((site.folder / "requests").read_text())
    assert len(read_rows(run / "predictions.jsonl")) == asked == 12
    assert "Resuming: 6 of 12 answers" in site.logs()
    segments = read_wandb(run)
    assert {segment["id"] for segment in segments} == {"trial1"}
    assert any(row.get("sweep/questions") == 12 for row in segments[-1]["history"])
