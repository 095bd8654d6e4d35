"""When the batch script requeues and when it doesn't, with a quick stand-in for diagrade."""

import psutil
import pytest

pytestmark = pytest.mark.cluster

# Its first start waits for a signal. Then the first rank takes a while to save.
DIAGRADE = """
import os, pathlib, signal, sys, time
if sys.argv[1] == "cells":
    sys.exit(print("0\\ta\\n1\\tb" if "--grid" in sys.argv else "0\\ta"))
rank, cell = int(os.environ["SLURM_PROCID"]), os.environ.get("SLURM_ARRAY_TASK_ID", "0")
if "--fail" in sys.argv and rank == int(os.environ["SLURM_NTASKS"]) - 1:
    sys.exit(2)
received = []
for number in (signal.SIGTERM, signal.SIGUSR1):
    signal.signal(number, lambda number, _: received.append(number))
if "SLURM_RESTART_COUNT" not in os.environ:
    pathlib.Path(f"started-{cell}-{rank}").touch()
    while not received or "--deaf" in sys.argv:
        time.sleep(0.1)
        if signal.SIGTERM in received:
            break
    if rank == 0:
        time.sleep(3)
        pathlib.Path(f"saved-{cell}").touch()
    sys.exit(1 if "--clumsy" in sys.argv else 128 + received[0])
"""


@pytest.fixture
def start(slurm, site):
    site.stand_in("diagrade", DIAGRADE)

    def start(*line, tasks=1):
        job = site.run("submit.sh", *line)
        slurm.wait_until(lambda: len(list(site.folder.glob("started-*"))) == tasks, job)
        return job

    return start


def outcome(slurm, site, job):
    (state,) = slurm.finish(job)
    return state, int(slurm.field(job, "Restarts")), (site.folder / "saved-0").exists()


def test_the_daemons_listen_on_loopback_alone(slurm):
    sockets = [one for each in slurm.daemons for one in psutil.Process(each.pid).net_connections()]
    assert {one.laddr.ip for one in sockets if one.status == "LISTEN"} == {"127.0.0.1"}


def test_near_its_time_limit_a_job_saves_on_its_slowest_rank_and_goes_on(slurm, site, start):
    job = start("--gpus-per-node=2", "train", tasks=2)
    slurm.call("scontrol", "update", f"JobId={job}", "TimeLimit=10")
    state, restarts, saved = outcome(slurm, site, job)
    assert (state, saved) == ("COMPLETED", True)
    assert restarts >= 1  # The warning is due from the first second of each start.


def test_a_job_preempted_with_a_grace_time_goes_on_even_if_it_stops_badly(slurm, site, start):
    job = start("--partition=graceful", "train", "--clumsy")
    slurm.preempt()
    assert outcome(slurm, site, job) == ("COMPLETED", 1, True)


def test_a_cancelled_job_saves_and_stays_cancelled(slurm, site, start):
    job = start("train")
    slurm.call("scancel", job)
    assert outcome(slurm, site, job) == ("CANCELLED", 0, True)


def test_only_the_stopped_task_of_an_array_is_requeued(slurm, start):
    job = start("train", "--grid", tasks=2)
    slurm.call("scancel", "--batch", "--signal=USR1", f"{job}_1")  # It has the array's own id.
    assert slurm.finish(f"{job}_1") == ["COMPLETED"]
    assert (slurm.states(f"{job}_0"), slurm.field(f"{job}_0", "Restarts")) == (["RUNNING"], "0")


def test_a_job_that_doesnt_stop_is_requeued_before_its_limit(slurm, site, start):
    site.set("WARNING_SECONDS=2")
    job = start("train", "--deaf")
    slurm.call("scancel", "--batch", "--signal=USR1", job)
    assert outcome(slurm, site, job)[:2] == ("COMPLETED", 1)


def test_requeueing_has_an_end(slurm, site, start):
    site.set("MAX_REQUEUES=0")
    job = start("train")
    slurm.call("scancel", "--batch", "--signal=USR1", job)
    assert outcome(slurm, site, job) == ("FAILED", 0, True)
    assert "Submit it again to go on" in site.logs()


def test_a_rank_that_fails_ends_its_job_and_the_rest_of_the_pipeline(slurm, site):
    site.stand_in("diagrade", DIAGRADE)
    failing, later = site.run("pipeline.sh", "--nodes=2", "train", "--fail", "+", "train").split()
    assert outcome(slurm, site, failing) == ("FAILED", 0, False)
    assert slurm.finish(later) == ["CANCELLED"]
    assert "Rank 1 failed with status 2" in site.logs()
