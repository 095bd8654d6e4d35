"""The whole life of a `serve` job on SLURM, with a stand-in for vLLM and with a real server."""

import os
import re
import shutil
import signal
from pathlib import Path

import psutil
import pytest
import yaml

from diagrade.models.settings import DEFAULT_MODEL
from tests.folders import metrics, read_rows
from tests.models import fake_vllm

pytestmark = pytest.mark.cluster

CELLS = {
    "paused": {"methods": [{"class_path": "tests.cluster.pausing.PausedMethod"}]},
    "failing": {"methods": [{"class_path": "tests.cluster.pausing.FailingMethod"}], "limit": 1},
}


@pytest.fixture(params=["stand-in", pytest.param("llama.cpp", marks=pytest.mark.real_model)])
def model(request, site):
    site.stand_in("vllm", Path(fake_vllm.__file__).read_text())
    if request.param == "stand-in":
        return request.getfixturevalue("tiny_model")
    program = shutil.which(os.environ.get("LLAMA_SERVER", "llama-server"))
    gguf = Path(os.environ.get("SMOLVLM_GGUF", "")).resolve()
    if not program:
        pytest.skip("llama-server is neither on the PATH nor named by LLAMA_SERVER")
    if not all((gguf / name).is_file() for name in ("model.gguf", "mmproj.gguf")):
        pytest.skip("SMOLVLM_GGUF names no folder with SmolVLM's model.gguf and mmproj.gguf")
    site.env |= {"LLAMA_SERVER": program, "FAKE_VLLM_GGUF": str(gguf)}
    return DEFAULT_MODEL


def test_a_server_never_outlives_its_job_and_the_runs_resume(slurm, site, data, model):
    folder, run = site.folder, site.folder / "run" / "paused"
    (folder / "grid.yaml").write_text(yaml.safe_dump({"grid": {"method": CELLS}}))
    line = ["serve", "--config=grid.yaml", "--data", data, "--out=run", "--model", model]
    line += ["--batch_size=3", "--max_new_tokens=4", "--http.retries=0"]

    def starts():
        return read_rows(folder / "starts.jsonl")

    def paused(wandb="disabled"):
        (folder / "pause").touch()
        job = site.run("submit.sh", *line, f"--wandb.mode={wandb}")
        slurm.wait_until((folder / "paused-0-0").exists, job)
        (folder / "paused-0-0").unlink()
        return job

    def outcome(job):
        (state,) = slurm.finish(job)
        slurm.wait_until(lambda: not slurm.call("squeue", "--noheader"))
        fake_vllm.assert_all_stopped(starts())
        return state, int(slurm.field(job, "Restarts"))

    (folder / "fault").write_text("stalls")
    assert outcome(site.run("submit.sh", *line, "--vllm.start_timeout=2")) == ("FAILED", 0)
    (folder / "fault").unlink()

    # One run fails and the other goes on, until the server dies.
    (folder / "fail").touch()
    job = paused()
    slurm.wait_until(lambda: "run/failing failed: " in site.logs(), job)
    server = psutil.Process(starts()[-1]["pids"][0])
    assert {one.laddr.ip for one in server.net_connections()} == {"127.0.0.1"}
    assert starts()[-1]["key"] not in str([one.cmdline() for one in [server, *server.parents()]])
    server.send_signal(signal.SIGKILL)
    assert outcome(job) == ("FAILED", 0)
    assert len(read_rows(run / "predictions.jsonl")) == 3

    job = paused()
    slurm.call("scancel", job)
    assert outcome(job) == ("CANCELLED", 0)

    job = paused(wandb="offline")
    (folder / "fail").unlink()
    slurm.call("scancel", "--batch", "--signal=USR1", job)  # The time limit's warning.
    assert outcome(job) == ("COMPLETED", 1)
    assert re.search("Resuming: [69] of 9", site.logs())  # The server saw the batch out.

    assert len(read_rows(run / "predictions.jsonl")) == 9
    assert metrics(run.with_name("failing"))["custom/failing_method/questions"] == 1
    assert len({start["key"] for start in starts()}) == 5
    fake_vllm.assert_no_key_in(folder, starts())
    assert "Traceback" not in site.logs()
    if model == DEFAULT_MODEL:
        # Of a picture's three calls, only the first reads its 64 tokens.
        read = [int(n) for n in re.findall(r"prompt eval time =.*?/ +(\d+) tokens", site.logs())]
        assert [tokens > 64 for tokens in read[:3]] == [True, False, False]
