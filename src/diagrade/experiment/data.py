"""The DataModules: one for each benchmark, over the one dataset-folder format."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from lightning import LightningDataModule, Trainer
from torch.utils.data import DataLoader, Sampler

from diagrade.datasets.folder import Dataset
from diagrade.errors import require
from diagrade.experiment.config import TrainConfig
from diagrade.experiment.steps import Steps, share
from diagrade.experiment.stopping import outlast_signals
from diagrade.methods.asking import request_for
from diagrade.models.local.loss import Lesson
from diagrade.questions.example import Example, by_image
from diagrade.questions.prompts import reply_for

T = TypeVar("T")


@dataclass
class Batch:
    lessons: list[Lesson]
    step_replies: list[str]
    """The replies of the whole optimiser step, on all ranks. Their tokens normalise the loss."""


class DiagramDataModule(LightningDataModule):
    """Any dataset folder, such as a user's own."""

    benchmarks: ClassVar[tuple[str, ...]] = ()
    """The benchmarks that this class is for. None means any."""

    def __init__(
        self,
        data: Dataset | Path | str,
        questions_per_step: int = 32,
        seed: int = 0,
        workers: int = 0,
    ) -> None:
        super().__init__()
        self.dataset = data if isinstance(data, Dataset) else Dataset(Path(data))
        found = self.dataset.manifest.benchmark
        require(
            not self.benchmarks or found in self.benchmarks,
            f"{self.dataset.root} holds {found}, which {type(self).__name__} isn't for. "
            "Use DiagramDataModule.",
        )
        self._size, self._seed, self._workers = questions_per_step, seed, workers
        self._restored_step = 0
        self.packed = True

    def steps(self) -> Steps:
        return Steps(self.dataset.need("train", "training"), self._size, self._seed)

    def train_dataloader(self) -> DataLoader[Any]:
        trainer, steps = self._trainer(), self.steps()
        ranks, accumulated = trainer.world_size, trainer.accumulate_grad_batches

        def micro_batches() -> Iterator[tuple[list[Example], list[Example]]]:
            # Lightning starts an epoch's data over on resume, so the step count says where we are.
            first = max(trainer.global_step, self._restored_step)
            for number in range(first, first + steps.per_epoch):
                step = steps[number]
                parts = share(step, ranks, ranks * accumulated, self.packed)
                yield from ((part, step) for part in parts[trainer.global_rank :: ranks])

        return self._loader(_Order(micro_batches, steps.per_epoch * accumulated))

    def val_dataloader(self) -> DataLoader[Any]:
        trainer = self._trainer()
        images = own_share(by_image(self.dataset.split("val")), trainer)
        parts = [(rows, rows) for rows in images]
        return self._loader(_Order(parts.__iter__, len(parts)))

    def state_dict(self) -> dict[str, Any]:
        return {"step": self._trainer().global_step}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._restored_step = state_dict["step"]

    def transfer_batch_to_device(self, batch: Any, device: Any, dataloader_idx: int) -> Any:
        return batch  # It holds pictures and text, and the model makes its own tensors.

    def _loader(self, order: "_Order") -> DataLoader[Any]:
        source: Any = _Batches(self.dataset)
        return DataLoader(
            source,
            batch_size=None,
            sampler=order,
            num_workers=self._workers,
            worker_init_fn=outlast_signals,
        )

    def _trainer(self) -> Trainer:
        assert self.trainer is not None, "a Trainer says how many ranks share the data"
        return self.trainer


class RDBenchDataModule(DiagramDataModule):
    """RD-Bench: about 23 questions on each diagram, which are packed into one sequence."""

    benchmarks = ("rdbench",)


class SciDiagramDataModule(DiagramDataModule):
    """SciDiagram-Robust: images capped as its manifest says. Training sees only clean ones."""

    benchmarks = ("scidiagram", "scidiagram-synthetic")


def data_module_for(dataset: Dataset, config: TrainConfig) -> DiagramDataModule:
    known, benchmark = (RDBenchDataModule, SciDiagramDataModule), dataset.manifest.benchmark
    made = next((each for each in known if benchmark in each.benchmarks), DiagramDataModule)
    return made(dataset, config.optim.questions_per_step, config.seed, config.workers)


def own_share(batches: Sequence[Sequence[T]], trainer: Trainer) -> list[Sequence[T]]:
    """This rank's batches. Empty ones even the ranks out, so that no question is counted twice."""
    own = list(batches[trainer.global_rank :: trainer.world_size])
    return own + [[]] * (math.ceil(len(batches) / trainer.world_size) - len(own))


def lessons_for(dataset: Dataset, examples: Sequence[Example]) -> list[Lesson]:
    """The same prompts as evaluation's, each with its gold reply."""
    lessons = []
    for group in by_image(examples):
        picture = dataset.picture(group[0].image)
        lessons += [Lesson(request_for(row.query(picture)), _reply(row)) for row in group]
    return lessons


@dataclass(frozen=True)
class _Batches:
    """Loads the micro-batch that `_Order` names, perhaps in a worker process."""

    dataset: Dataset

    def __getitem__(self, key: tuple[list[Example], list[Example]]) -> Batch:
        part, step = key
        return Batch(lessons_for(self.dataset, part), [_reply(example) for example in step])


class _Order(Sampler[Any]):
    def __init__(self, keys: Callable[[], Iterator[Any]], length: int) -> None:
        self._keys, self._length = keys, length

    def __iter__(self) -> Iterator[Any]:
        return self._keys()

    def __len__(self) -> int:
        return self._length


def _reply(example: Example) -> str:
    return reply_for(example, example.answer)
