"""How an evaluation's ranks meet. Each is a thread here, so that a test can hold it or end it."""

import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from filelock import FileLock

from diagrade.data.folder import Dataset
from diagrade.errors import UserError
from diagrade.evaluation import ranks
from diagrade.evaluation.folder import write_manifest
from diagrade.evaluation.planning import plan_evaluation
from diagrade.evaluation.ranks import Ranks, ShardedRun
from diagrade.evaluation.settings import AnswerSettings
from diagrade.models.protocol import CallsFailedError
from diagrade.stopping import StoppedError, StopRequest
from tests.fakes import ScriptedModel
from tests.folders import make_dataset, metrics, read_rows

RANKS, PATIENCE = 3, 60


class Job:
    """Two batches of three questions for each rank."""

    def __init__(self, root):
        self.data, self.out = make_dataset(root / "data", 0, 0, 2 * RANKS), root / "run"
        self.stops = [StopRequest() for _ in range(RANKS)]
        self.finished = [threading.Event() for _ in range(RANKS)]
        self.parts, self.metrics = {}, {}
        self._barrier = threading.Barrier(RANKS, timeout=PATIENCE)
        manifest = self._plan().manifest
        manifest.identity["model"] = "scripted"
        write_manifest(self.out, manifest)

    def run(self, rank, script):
        """Each rank's error, or None. This rank's model replies with `script`."""
        with ThreadPoolExecutor(RANKS) as pool:
            ends = [pool.submit(self._work, n, script if n == rank else "B") for n in range(RANKS)]
            return [end.exception(PATIENCE) for end in ends]

    def outlast(self, rank):
        assert all(done.wait(PATIENCE) for n, done in enumerate(self.finished) if n != rank)

    def trainer(self, rank):
        def broadcast(value):
            self._barrier.wait()
            return "the first rank's"

        strategy = SimpleNamespace(barrier=self._barrier.wait, broadcast=broadcast)
        place = {"global_rank": rank, "is_global_zero": rank == 0, "world_size": RANKS}
        return SimpleNamespace(**place, strategy=strategy, logger=None)

    def _plan(self):
        asked = {"methods": ["vanilla"], "split": "test", "limit": None, "views": None}
        return plan_evaluation(Dataset(self.data), AnswerSettings(), **asked, batch_size=3)

    def _work(self, rank, script):
        threading.current_thread().name = f"rank {rank}"
        evaluation, trainer = self._plan().evaluation, self.trainer(rank)
        model = ScriptedModel(script)
        self.parts[rank] = part = ShardedRun(evaluation, self.out, trainer, self.stops[rank])
        try:
            part.start()
            for number in range(2):
                part.answer(model, number)
            self.finished[rank].set()
            self.metrics[rank] = part.finish(model, lambda: None)
        except Exception:
            part.leave()
            raise


class Killed(BaseException):
    pass


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path)


@pytest.mark.parametrize("last", [0, 2])
def test_the_last_rank_scores_and_all_have_the_scores(job, last, monkeypatch):
    scorers, score = [], ranks.score_run
    asleep, scoring = [threading.Event() for _ in range(RANKS)], threading.Event()

    def sleep(seconds):
        """A rank that has finished sleeps on until the scoring has begun."""
        rank = int(threading.current_thread().name[-1])
        if job.finished[rank].is_set():
            asleep[rank].set()
            scoring.wait(PATIENCE)
        time.sleep(seconds)

    def slow(_):
        assert all(asleep[rank].wait(PATIENCE) for rank in range(RANKS) if rank != last)
        return "B"

    def noted(*given):
        scorers.append(threading.current_thread().name)
        scoring.set()
        return score(*given)

    monkeypatch.setattr("diagrade.evaluation.ranks.time", SimpleNamespace(sleep=sleep))
    monkeypatch.setattr(ranks, "score_run", noted)
    assert job.run(last, slow) == [None] * RANKS
    assert scorers == [f"rank {last}"]
    assert job.metrics == dict.fromkeys(range(RANKS), metrics(job.out))
    assert metrics(job.out)["custom/vanilla/questions"] == 18
    assert [path.name for path in job.out.glob("predictions*")] == ["predictions.jsonl"]


def test_a_signal_to_a_rank_that_is_waiting_stops_the_one_at_work(job):
    def slow(_):
        job.outlast(2)
        job.stops[1].number = signal.SIGUSR1
        job.parts[2]._ranks.wait_for(f"signal-{signal.SIGUSR1}")
        return "B"

    errors = job.run(2, slow)
    assert all(isinstance(error, StoppedError) for error in errors)
    assert (errors[0].signal, errors[0].first_rank) == (signal.SIGUSR1, True)
    assert len(read_rows(job.out / "predictions.jsonl")) == 15
    assert not (job.out / "metrics.json").exists()


def test_a_failed_call_on_any_rank_leaves_the_run_unscored(job):
    def failing(_):
        raise CallsFailedError("The server is down.", [None] * 3)

    first, *others = job.run(1, failing)
    assert ("nothing is scored yet" in str(first), others) == (True, [None, None])
    assert len(read_rows(job.out / "predictions.jsonl")) == 12
    assert not (job.out / "metrics.json").exists()


@pytest.mark.parametrize("rank", [0, 1])
def test_no_rank_waits_for_one_that_is_killed(job, rank):
    def killed(_):
        job.outlast(rank)
        job.parts[rank]._ranks._alive.release()  # This is all that the system does for it.
        raise Killed

    errors = job.run(rank, killed)
    assert isinstance(errors.pop(rank), Killed)
    assert all("has ended early" in str(error) for error in errors)
    assert not (job.out / "metrics.json").exists()


@pytest.mark.parametrize(("script", "error"), [("B", None), (lambda _: 1 / 0, UserError)])
def test_ranks_that_see_no_locks_still_meet_and_hear_of_a_failure(job, monkeypatch, script, error):
    def own(self, rank):
        return FileLock(self._folder / f"{rank}-on-node-{self.rank}.lock", timeout=0)

    monkeypatch.setattr(Ranks, "_lock", own)
    first = job.run(1, script)[0]
    assert isinstance(first, error or type(None))
    assert (job.out / "metrics.json").exists() == (error is None)


def test_a_folder_that_is_not_shared_is_refused(job, tmp_path):
    with ThreadPoolExecutor(RANKS) as pool:
        ends = [pool.submit(Ranks, job.trainer(n), tmp_path / f"node{n}") for n in range(RANKS)]
    assert all("shared file system" in str(end.exception()) for end in ends)
