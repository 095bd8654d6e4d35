"""Parts that hold a job at a known point until it is signalled, however slow the machine is."""

from pathlib import Path

from lightning import Callback

from tests.cluster.pausing import START, pause
from tests.fakes import ScriptedModel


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
