"""Stopping at a safe point when the scheduler asks, on all ranks together."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import TYPE_CHECKING

from diagrade.progress import note

if TYPE_CHECKING:  # An evaluation of a served model loads neither Lightning nor torch.
    from lightning import Trainer

SIGNALS = (signal.SIGTERM, signal.SIGUSR1)


class StoppedError(Exception):
    """The job has saved its work, and ends because of this signal."""

    def __init__(self, number: int, first_rank: bool) -> None:
        self.signal, self.first_rank = signal.Signals(number), first_rank


@contextmanager
def exit_when_stopped() -> Iterator[None]:
    try:
        yield
    except StoppedError as stop:
        # Launchers kill a job when any rank fails, and the first may still be closing W&B.
        if not stop.first_rank:
            raise SystemExit(0) from None
        note(f"Stopped by {stop.signal.name}. The same command resumes this run.")
        raise SystemExit(128 + stop.signal) from None


class StopRequest:
    """Notes a signal, and does nothing else. Lightning's handler would start a collective in it."""

    def __init__(self) -> None:
        self.number = 0

    def listen(self) -> None:
        """Call this once Lightning has set its handlers. It restores the old ones at the end."""
        if threading.current_thread() is threading.main_thread():
            for number in SIGNALS:
                signal.signal(number, self._note)

    @contextmanager
    def listening(self) -> Iterator[None]:
        """`listen`, where no Trainer restores the handlers."""
        before = {number: signal.getsignal(number) for number in SIGNALS}
        self.listen()
        try:
            yield
        finally:
            for number, handler in before.items():
                if signal.getsignal(number) == self._note:
                    signal.signal(number, handler or signal.SIG_DFL)

    def agreed(self, trainer: "Trainer") -> int:
        """The signal that any rank has had, or 0. Every rank must call this."""
        return highest(trainer, self.number)

    def _note(self, number: int, _: FrameType | None) -> None:
        self.number = number


def highest(trainer: "Trainer", own: int) -> int:
    """The highest of all ranks' numbers. Every rank must call this."""
    if trainer.world_size == 1:
        return own
    import torch

    return int(
        trainer.strategy.all_gather(torch.tensor(own, device=trainer.strategy.root_device)).max()
    )


def outlast_signals(_: int) -> None:
    """Keep a loader's worker alive when SLURM signals the whole job, unless its parent ends it."""
    if not hasattr(signal, "sigwaitinfo"):
        return
    parent = os.getppid()

    def wait() -> None:
        while signal.sigwaitinfo(SIGNALS).si_pid != parent:
            pass
        os._exit(0)

    signal.pthread_sigmask(signal.SIG_BLOCK, SIGNALS)
    threading.Thread(target=wait, daemon=True).start()


def step_just_ended(trainer: "Trainer") -> bool:
    """Whether no gradients are waiting for the rest of their step."""
    batches = trainer.fit_loop.epoch_loop.batch_progress.current.ready
    return batches % trainer.accumulate_grad_batches == 0
