"""Holding a job until it is signalled. Unlike `pauses`, it needs no Lightning."""

import os
import signal
import time
from pathlib import Path

from diagrade.errors import require
from diagrade.methods.vanilla import Vanilla

START = int(os.environ.get("SLURM_RESTART_COUNT", "0"))


def pause():
    received = []

    def listen(number):
        def handle(*arguments):
            received.append(number)
            diagrades(*arguments)

        diagrades = signal.signal(number, handle)

    listen(signal.SIGTERM)
    listen(signal.SIGUSR1)
    Path(f"paused-{START}-{os.environ['SLURM_PROCID']}").touch()
    while not received:
        time.sleep(0.1)


class PausedMethod(Vanilla):
    """Pauses once its run has answers, if there is a file `pause`."""

    def answer(self, model, queries):
        if Path("pause").exists() and any(map(os.path.getsize, Path().glob("run/paused/pred*"))):
            Path("pause").unlink()
            pause()
        return super().answer(model, queries)


class FailingMethod(Vanilla):
    def answer(self, model, queries):
        require(not Path("fail").exists(), "It was told to fail.")
        return super().answer(model, queries)
