"""The DataModules: one for each benchmark, over the one dataset-folder format."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, ClassVar, Literal

from lightning import LightningDataModule, Trainer
from torch.utils.data import DataLoader, DistributedSampler, SequentialSampler

from diagrade.data.batches import Batches, Encoder, Key
from diagrade.data.batching import Steps, own_share, share
from diagrade.data.folder import Dataset
from diagrade.data.manifest import RDBENCH, Split
from diagrade.data.sampling import Where, rows_where
from diagrade.data.training_rows import TrainingRows
from diagrade.errors import require
from diagrade.progress import note
from diagrade.stopping import outlast_signals

Source = Dataset | Path | str
_QUESTIONS = frozenset({"questions"})


class DiagramDataModule(LightningDataModule):
    """Any dataset: a built folder, a file of rows, or a mapping file.

    A step's rows depend on the seed and the step's number alone. The loaders give each rank its
    share, so the recipe is the same on any number of devices and across a restart.

    Args:
        data: The dataset.
        questions_per_step: The batch, in questions over all devices and accumulation.
        seed: Seeds the order of the rows and the perturbations.
        workers: Processes on each rank that load pictures and tokenise.
        perturb: The share of the training pictures that are shown damaged, afresh in each epoch.
        mix: A second dataset, whose training rows are mixed in.
        mix_share: The share of each epoch's questions that come from it. None takes each once.
        where: Train and validate only on the rows of `data` whose fields have these values.
        questions_per_picture: How many of a picture's questions an epoch has. They take turns,
            and validation has as many. None is all. A test has all, whatever this or `where` is.
    """

    benchmarks: ClassVar[tuple[str, ...]] = ()
    """The benchmarks that this class is for. None means any."""

    def __init__(
        self,
        data: Source,
        questions_per_step: int = 32,
        seed: int = 0,
        workers: int = 0,
        perturb: float = 0.0,
        mix: Source | None = None,
        mix_share: float | None = None,
        where: Where | None = None,
        questions_per_picture: int | None = None,
    ) -> None:
        super().__init__()
        require(questions_per_step >= 1, "questions_per_step must be 1 or more.")
        require(0 <= perturb <= 1, "perturb is a share of the images, from 0 to 1.")
        require(mix_share is None or 0 < mix_share < 1, "mix_share must be over 0 and below 1.")
        require(
            questions_per_picture is None or questions_per_picture >= 1,
            "questions_per_picture must be 1 or more.",
        )
        self.data, self.mix = data, mix
        self.where, self.questions_per_picture = dict(where or {}), questions_per_picture
        self.questions_per_step, self.seed, self.workers = questions_per_step, seed, workers
        self.perturb, self.mix_share = perturb, mix_share
        self.prepare_data_per_node = False  # Ranks share their run folder, so they share a disk.
        self._opened: tuple[Dataset, Dataset | None] | None = None
        self._chosen: dict[tuple[Any, ...], TrainingRows] = {}
        self._restored_step = 0

    def prepare_data(self) -> None:
        """A benchmark's own DataModule builds its folder here, if there is none."""

    def setup(self, stage: str | None = None) -> None:
        if self._opened:
            return
        dataset = _opened(self.data, "test" if stage == "test" else "train")
        found = dataset.manifest.benchmark
        require(
            not self.benchmarks or found in self.benchmarks,
            f"{dataset.root} holds {found}, which {type(self).__name__} isn't for. "
            "Use DiagramDataModule.",
        )
        self._opened = dataset, _opened(self.mix, "train") if self.mix else None

    @property
    def dataset(self) -> Dataset:
        self.setup()
        assert self._opened
        return self._opened[0]

    @property
    def mixed(self) -> Dataset | None:
        self.setup()
        assert self._opened
        return self._opened[1]

    def rows(
        self, split: Split, learns_from: frozenset[str] = _QUESTIONS, mixed: bool = False
    ) -> TrainingRows:
        """What an objective that learns from such rows gets of a split, or of `mix`."""
        where = {} if mixed or split == "test" else self.where
        per_picture = None if split == "test" else self.questions_per_picture
        key = split, learns_from, mixed, repr(where), per_picture
        if key not in self._chosen:  # Choosing may parse every row.
            dataset, trains = self.mixed if mixed else self.dataset, split == "train"
            assert dataset
            purpose = "--mix" if mixed else "training"
            rows = dataset.need(split, purpose) if trains else dataset.split(split)
            rows = rows_where(rows, where, may_be_empty=not trains)
            self._chosen[key] = TrainingRows(rows, dataset, learns_from, per_picture)
        return self._chosen[key]

    def steps(self, learns_from: frozenset[str] = _QUESTIONS) -> Steps:
        rows = self.rows("train", learns_from)
        more = self.rows("train", learns_from, mixed=True) if self.mixed else None
        both = [rows, more] if more else [rows]
        require(
            "graphs" not in learns_from or any(each.has_graphs for each in both),
            f"This objective learns a picture's graph, but no training row of {self.dataset.path} "
            "names a `diagram` file or has the form graph. Add one, or use --objective answer.",
        )
        require(
            "questions" not in learns_from or any(each.has_questions for each in both),
            f"One objective learns from questions, but {self.dataset.path} has only graph rows to "
            "train on. Leave it out of --objective.",
        )
        for each, dataset in zip(both, filter(None, (self.dataset, self.mixed)), strict=True):
            require(
                each.has_questions or each.has_graphs,
                f"No training row of {dataset.path} has a graph for this objective. "
                "Add answer to --objective, or leave that dataset out.",
            )
        return Steps(rows, self.questions_per_step, self.seed, more, self.mix_share)

    def train_dataloader(self) -> DataLoader[Any]:
        trainer, encoder = self._running(), self._encoder()
        steps = self.steps(encoder.learns_from if encoder else _QUESTIONS)
        rank, ranks = (trainer.global_rank, trainer.world_size) if trainer else (0, 1)
        accumulated = trainer.accumulate_grad_batches if trainer else 1

        def micro_batches(epoch: int) -> Iterator[Key]:
            # Lightning starts an epoch's data over on resume, so the step count says where we are.
            first = epoch * steps.per_epoch
            if trainer:
                first = max(trainer.global_step, self._restored_step)
            if getattr(trainer, "overfit_batches", 0):
                first = 0
            for number in range(first, first + steps.per_epoch):
                step = steps[number]
                parts = share(step, ranks, ranks * accumulated, not encoder or encoder.packs)
                yield from ((part, step, number // steps.per_epoch) for part in parts[rank::ranks])

        length = steps.per_epoch * accumulated
        # Lightning refuses an interval that is longer than an epoch, unless it counts across them.
        if trainer and trainer.check_val_every_n_epoch == 1:
            interval = trainer.val_check_interval
            if isinstance(interval, int) and interval > length:
                trainer.check_val_every_n_epoch = None
        return self._loader(RankSampler(micro_batches, length))

    def val_dataloader(self) -> DataLoader[Any]:
        return self._by_picture("val")

    def test_dataloader(self) -> DataLoader[Any]:
        return self._by_picture("test")

    def state_dict(self) -> dict[str, Any]:
        return {"step": self.trainer.global_step if self.trainer else 0}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._restored_step = state_dict["step"]

    def teardown(self, stage: str) -> None:
        self._restored_step = 0  # The next fit may begin from nothing.

    def on_exception(self, exception: BaseException) -> None:
        self._restored_step = 0  # Lightning calls no teardown then.

    def transfer_batch_to_device(self, batch: Any, device: Any, dataloader_idx: int) -> Any:
        return batch  # It holds pictures and token ids, and the model makes its own tensors.

    def _by_picture(self, split: Split) -> DataLoader[Any]:
        encoder = self._encoder()
        rows = self.rows(split, encoder.learns_from if encoder else _QUESTIONS)
        pictures = own_share(rows.by_image(), self._running())

        def batches(_: int) -> Iterator[Key]:
            for numbers in pictures:
                batch = [rows[number] for number in numbers]
                yield batch, batch, None

        return self._loader(RankSampler(batches, len(pictures)))

    def _running(self) -> Trainer | None:
        """Lightning leaves a Trainer attached after it has ended."""
        return self.trainer if self.trainer and not self.trainer.state.stopped else None

    def _encoder(self) -> Encoder | None:
        trainer = self._running()
        return getattr(trainer and trainer.lightning_module, "encoder", None)

    def _loader(self, sampler: "RankSampler") -> DataLoader[Any]:
        source: Any = Batches(
            self.dataset, self.mixed, self._encoder(), self.perturb, self.seed, not self._running()
        )
        return DataLoader(
            source,
            batch_size=None,
            sampler=sampler,
            num_workers=self.workers,
            worker_init_fn=outlast_signals,
        )


class RDBenchDataModule(DiagramDataModule):
    """RD-Bench: about 23 questions on each diagram.

    `images` and `tier` describe a folder that it builds. With a `tier`, a folder that is there
    already must be of that tier.
    """

    benchmarks = tuple(RDBENCH.values())

    def __init__(
        self,
        data: Source,
        *args: Any,
        images: int = 17_000,
        tier: Literal["standard", "hard"] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(data, *args, **kwargs)
        require(tier in (None, *RDBENCH), f"There is no tier '{tier}'. Give standard or hard.")
        self.images, self.tier = images, tier

    def setup(self, stage: str | None = None) -> None:
        super().setup(stage)
        assert self._opened
        dataset, _ = self._opened
        found = dataset.manifest.benchmark
        require(
            self.tier is None or found == RDBENCH[self.tier],
            f"{dataset.root} holds {found}, not the {self.tier} tier. Give another folder.",
        )

    def prepare_data(self) -> None:
        if folder := _unbuilt(self.data):
            from diagrade.data.rdbench import build_rdbench

            build_rdbench(folder, self.images, tier=self.tier or "standard")


class SciDiagramDataModule(DiagramDataModule):
    """SciDiagram-Robust. A folder that it builds has `questions` tests on generated figures."""

    benchmarks = ("scidiagram", "scidiagram-synthetic")

    def __init__(self, data: Source, *args: Any, questions: int = 3_500, **kwargs: Any) -> None:
        super().__init__(data, *args, **kwargs)
        self.questions = questions

    def prepare_data(self) -> None:
        if folder := _unbuilt(self.data):
            from diagrade.data.scidiagram import build_scidiagram

            build_scidiagram(folder, self.questions)


def _unbuilt(data: Source) -> Path | None:
    if isinstance(data, Dataset) or Path(data).exists():
        return None
    note(f"There is nothing at {data}, so the benchmark is built there.")
    return Path(data)


def _opened(data: Source, unsplit: Split) -> Dataset:
    return data if isinstance(data, Dataset) else Dataset(Path(data), unsplit=unsplit)


class RankSampler(DistributedSampler[Any], SequentialSampler):
    """Yields one rank's keys. Its base classes keep Lightning from sharding or replacing it."""

    def __init__(self, keys: Callable[[int], Iterator[Any]], length: int) -> None:
        """`keys` takes the epoch."""
        super().__init__(range(length), num_replicas=1, rank=0, shuffle=False)  # type: ignore[arg-type]
        self._keys = keys

    def __iter__(self) -> Iterator[Any]:
        return self._keys(self.epoch)
