"""One evaluation on any number of ranks. They meet through files, since a collective times out."""

import os
import shutil
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from diagrade.data.batching import own_share
from diagrade.errors import UserError, require
from diagrade.evaluation.loop import Evaluation
from diagrade.evaluation.metrics import Metrics
from diagrade.evaluation.predictions import (
    Prediction,
    answered,
    append_predictions,
    gather_predictions,
)
from diagrade.evaluation.results import read_metrics, score_run, write_questions
from diagrade.evaluation.samples import write_samples
from diagrade.models.protocol import Model
from diagrade.progress import Progress, note
from diagrade.stopping import SIGNALS, StoppedError, StopRequest

if TYPE_CHECKING:
    from lightning import Trainer

_FOLDER = ".ranks"
_POLL_SECONDS = 0.2


class ShardedRun:
    """One rank's part in answering into a run folder. Ranks may finish any time apart.

    The last one scores. All stay until the first, which holds the folder's lock and the loggers,
    has published the run.
    """

    def __init__(
        self,
        evaluation: Evaluation,
        folder: Path,
        trainer: "Trainer | None",
        stop: StopRequest | None,
    ) -> None:
        """Every rank must call this, at about the same time. Without a Trainer there is one."""
        self._evaluation, self._folder, self._stop = evaluation, folder, stop
        if stop:
            stop.listen()
        self._ranks = Ranks(trainer, folder)
        self._waiting = dict(enumerate(own_share(evaluation.batches, trainer)))

    def start(self) -> None:
        evaluation, first = self._evaluation, self._ranks.is_first
        if first:
            gather_predictions(self._folder)
            write_questions(self._folder, evaluation.examples)
            write_samples(self._folder, evaluation.dataset, evaluation.examples)
            self._ranks.mark("ready")
        self._ranks.wait_for("ready")
        self._done = answered(self._folder)
        total = left = sum(map(evaluation.answers_in, self._waiting.values()))
        if self._done:
            batches = map(evaluation.rows, self._waiting.values())
            left = sum(
                len(evaluation.pending(rows, m, self._done))
                for rows in batches
                for m in evaluation.methods
            )
        if first and left < total:
            note(f"Resuming: {total - left} of {total} answers are already in {self._folder}.")
        title = "Answers" if self._ranks.count == 1 else "Answers on the first rank"
        self._progress = Progress(title, total, done=total - left) if first else None

    def answer(self, model: Model, number: int) -> list[Prediction]:
        """The new predictions on this rank's batch of that number."""
        batch, predictions = self._waiting.pop(number), []
        self._ranks.require_alive()
        if batch and self._signal():
            self._ranks.mark("skipped")
            return []
        for rows in self._evaluation.run(model, batch, self._done):
            append_predictions(self._folder, rows, self._ranks.rank)
            predictions += rows
            if self._progress:
                self._progress.advance(len(rows), rows[0].method)
        return predictions

    def finish(self, model: Model, publish: Callable[[], object]) -> Metrics:
        """Answer what is left, and return the whole run's metrics."""
        for number in list(self._waiting):
            self.answer(model, number)
        ranks = self._ranks
        self._signal()
        if self._evaluation.incomplete:
            ranks.mark("incomplete")
        ranks.mark(f"finished-{ranks.rank}")
        everyone = (f"finished-{rank}" for rank in range(ranks.count))
        ranks.wait_for(*everyone, meanwhile=self._signal)
        skipped, failed = (name in ranks.marks() for name in ("skipped", "incomplete"))
        if ranks.mark("scoring"):  # The last rank gets here first, while the others sleep.
            gather_predictions(self._folder)
            if not (skipped or failed):
                score_run(self._folder, self._evaluation.metrics)
            ranks.mark("scored")
        if ranks.is_first:
            ranks.wait_for("scored")
            if not (skipped or failed):
                publish()
            ranks.mark("over")
        ranks.wait_for("over")
        ranks.leave()
        if skipped:
            raise StoppedError(self._signal(), ranks.is_first)
        if ranks.is_first:
            again = "Run the same command again to ask only what is missing."
            require(not failed, f"Some calls failed, so nothing is scored yet. {again}")
        return {} if failed else read_metrics(self._folder)

    def leave(self) -> None:
        """After a failure, so that no other rank waits for this one."""
        self._ranks.leave()

    def _signal(self) -> int:
        """The signal that any rank has had, or 0. They tell each other without waiting."""
        if self._stop and self._stop.number:
            self._ranks.mark(f"signal-{self._stop.number}")
        marks = self._ranks.marks()
        return max((int(each) for each in SIGNALS if f"signal-{each}" in marks), default=0)


class Ranks:
    """One rank's side of a meeting: marks that all ranks see, and a lock that shows it is alive.

    The first rank watches all the others, and they watch the first.
    """

    def __init__(self, trainer: "Trainer | None", run: Path) -> None:
        """Every rank must call this, at about the same time."""
        self.rank, self.count = (trainer.global_rank, trainer.world_size) if trainer else (0, 1)
        self.is_first, self._alone = self.rank == 0, self.count == 1
        self._own: set[str] = set()
        self._locks_seen: list[int] = []
        self._watched = range(1, self.count) if self.is_first else range(1)
        if self.is_first:
            shutil.rmtree(run / _FOLDER, ignore_errors=True)
        # A name of its own, since a rank of a killed job may still be at work.
        name = uuid.uuid4().hex
        self._folder = run / _FOLDER / (trainer.strategy.broadcast(name) if trainer else name)
        self._alive = self._lock(self.rank)
        if self._alone or not trainer:
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        with suppress(NotImplementedError, OSError):
            self._alive.acquire()
        self.mark(f"joined-{self.rank}")
        trainer.strategy.barrier()
        require(
            self.marks().issuperset(f"joined-{rank}" for rank in self._watched),
            f"The ranks don't all see the same {run}. Put --out on a shared file system.",
        )
        # Some file systems don't show one node's locks to another.
        self._locks_seen = [rank for rank in self._watched if self._is_locked(rank)]
        trainer.strategy.barrier()  # Or a rank that died at once would pass for such a case.

    def mark(self, name: str) -> bool:
        """Returns whether no rank had made this mark before."""
        if name in self._own:
            return False
        self._own.add(name)
        if not self._alone:
            try:
                (self._folder / name).touch(exist_ok=False)
            except FileExistsError:
                return False
        return True

    def marks(self) -> set[str]:
        with suppress(FileNotFoundError):
            return self._own | set(os.listdir(self._folder))  # noqa: PTH208
        return self._own

    def wait_for(self, *names: str, meanwhile: Callable[[], object] = lambda: None) -> None:
        """Wait until all these marks are made, for as long as the other ranks live."""
        while True:
            ended = self._ended()  # First, because a rank may make its mark and then end.
            if self.marks().issuperset(names):
                return
            _require_none(ended)
            meanwhile()
            time.sleep(_POLL_SECONDS)

    def require_alive(self) -> None:
        _require_none(self._ended())

    def leave(self) -> None:
        with suppress(OSError):  # The disk may be what failed.
            self.mark(f"left-{self.rank}")
        self._alive.release()

    def _ended(self) -> list[int]:
        marks, dead = self.marks(), [r for r in self._locks_seen if self._is_locked(r) is False]
        return dead + [rank for rank in self._watched if f"left-{rank}" in marks]

    def _is_locked(self, rank: int) -> bool | None:
        """None if the file system can't say."""
        try:
            with self._lock(rank):
                return False
        except Timeout:
            return True
        except (NotImplementedError, OSError):
            return None

    def _lock(self, rank: int) -> FileLock:
        return FileLock(self._folder / f"{rank}.lock", timeout=0, fallback_to_soft=False)


def _require_none(ended: list[int]) -> None:
    if ended:
        raise UserError(
            f"Rank {ended[0]} has ended early, so this one stops too. The same command resumes "
            "the run."
        )
