"""What the scripts ask of sbatch. tests/cluster runs them on a real SLURM."""

import pytest

from tests.folders import read_rows
from tests.slurm.sites import ROOT, Site

pytestmark = pytest.mark.slow

SBATCH = """
import json, sys
if "--test-only" not in sys.argv:
    with open("submitted.jsonl", "a+") as file:
        print(json.dumps(sys.argv[1:]), file=file)
        file.seek(0)
        print(f"{len(file.readlines())};cluster")
"""
JOB = ["--data", "d", "--out", "my runs"]
TRAINING = "--config=grid.yaml"
GRID = "{data: d, out: o, grid: {model: {a: {model: a}, b: {model: b}}}}"


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path)
    site.stand_in("sbatch", SBATCH)
    (tmp_path / "grid.yaml").write_text(GRID)
    return site


def submitted(site):
    return read_rows(site.folder / "submitted.jsonl")


def test_the_sites_settings_and_the_grid_shape_the_job(site):
    site.set("ACCOUNT=lab GPU_PARTITION=big GPU_TYPE=a100 MORE_OPTIONS=(--qos=high)")
    seeds = f"--config={ROOT}/slurm/seeds.yaml"
    assert site.run("submit.sh", "--gpus-per-node=4", "--nodes=2", "train", TRAINING, seeds) == "1"
    (line,) = submitted(site)
    assert {"--account=lab", "--partition=big", "--gres=gpu:a100:4", "--qos=high"} < {*line}
    assert {"--ntasks-per-node=4", "--mem=400M", "--array=0-5%2", "--requeue"} < {*line}
    assert line.index("--nodes=2") > line.index("--nodes=1")
    assert line[-4:] == [f"{ROOT}/slurm/job.sbatch", "train", TRAINING, seeds]


def test_a_server_gets_all_of_its_tasks_gpus_and_each_model_gets_a_task(site):
    site.stand_in("vllm", "")
    seeds = f"--config={ROOT}/slurm/seeds.yaml"
    site.run("submit.sh", "--gpus-per-node=2", "serve", "--config=grid.yaml", seeds)
    (line,) = submitted(site)
    assert {"--gres=gpu:2", "--ntasks-per-node=1", "--cpus-per-task=2", "--mem=200M"} < {*line}
    assert {"--array=0-1%2", "--vllm.gpus=2", "--vllm.runs_at_once=2"} < {*line}
    assert "one node" in site.refusal("submit.sh", "--nodes=2", "serve", *JOB)
    site.set("VLLM=nowhere")
    assert "Set VLLM" in site.refusal("submit.sh", "serve", *JOB)


@pytest.mark.parametrize(
    ("line", "gets_it"),
    [
        (["evaluate"], True),
        (["evaluate", "--config", ROOT / "configs/method/rd_mcts_paper.yaml"], True),
        (["evaluate", "--config", ROOT / "configs/model/smolvlm_256m.yaml"], False),
        (["evaluate", "--model", "mine"], False),
        (["--gpus-per-node=0", "evaluate"], False),
    ],
)
def test_the_sites_model_is_only_for_a_gpu_job_that_names_none(site, line, gets_it):
    site.run("submit.sh", *line, *JOB)
    assert ("qwen2_5_vl_7b.yaml" in str(submitted(site))) == gets_it


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (["train", *JOB, "--modle", "m"], "Did you mean '--model'?"),
        (["train", *JOB, "--trainer.devices", "4"], "Give --gpus-per-node=N"),
        (["--gres=gpu:4", "train", *JOB], "Use --gpus-per-node=N"),
        (["--nodes", "2", "train", *JOB], "--OPTION=VALUE"),
        (["--time=09", "train", *JOB], "at least 1200 seconds"),
        (["--time=0:19:59", "train", *JOB], "at least 1200 seconds"),
        (["sweep", "none.yaml"], "none.yaml: can't be read"),
        (["agent", "abc"], "ENTITY/PROJECT/SWEEP_ID"),
        (["agent", "me/project/abc"], "NODES_ONLINE is no"),
    ],
)
def test_a_mistake_is_refused_before_it_queues(site, line, message):
    site.set("NODES_ONLINE=no")
    assert message in site.refusal("submit.sh", *line)
    assert not (site.folder / "submitted.jsonl").exists()


def test_a_pipeline_chains_its_stages_and_reports_on_their_runs(site):
    stages = ["build", "rdbench", "--out", "d", "+", "--time=2-0", "train", TRAINING, *JOB]
    assert site.run("pipeline.sh", *stages, "+", "report", "--out", "r").split() == ["1", "2", "3"]
    build, train, report = submitted(site)
    assert not any(word.startswith(("--dependency", "--gres")) for word in build)
    assert {"--dependency=afterok:1", "--time=2-0"} < {*train}
    assert "--dependency=afterok:2" in report
    assert report[-5:] == ["report", "my runs/a", "my runs/b", "--out", "r"]


def test_the_recipe_for_qwen_is_a_chain_of_valid_jobs(site):
    (site.folder / "configs").symlink_to(ROOT / "configs")
    assert site.run("results.sh").split() == list("1234567")
    *_, second, _, after, _, report = submitted(site)
    assert second[-2:] == ["--adapter", "runs/results-qwen/read"]
    assert "--array=0-1%2" in after
    assert {"runs/results-qwen/train", "runs/results-qwen/after/rewired"} < {*report}


def test_a_pipeline_with_a_mistake_in_its_last_stage_submits_nothing(site):
    stages = ["build", "rdbench", "--out", "d", "+", "evaluate", *JOB, "--limit", "0"]
    assert "--limit must be 1 or more" in site.refusal("pipeline.sh", *stages)
    assert not (site.folder / "submitted.jsonl").exists()
