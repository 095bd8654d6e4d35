"""Parts that hold a job at a known point until it is signalled, however slow the machine is."""

import os
import signal
import time
from pathlib import Path

from lightning import Callback

from tests.fakes import ScriptedModel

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


class PausedTraining(Callback):
    """Pauses in the second step of the first start, and in the fifth of the second."""

    def on_train_batch_start(self, trainer, *_):
        if (START, trainer.global_step) in ((0, 1), (1, 4)) and not hasattr(self, "done"):
            self.done = True
            pause()


class PausedModel(ScriptedModel):
    """Pauses in the second batch of the first start, and counts the requests of all starts."""

    def generate(self, requests):
        if START == 0 and self.requests and not hasattr(self, "done"):
            self.done = True
            pause()
        with Path("requests").open("a") as file:
            file.write("." * len(requests))
        return super().generate(requests)
