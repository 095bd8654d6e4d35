from collections import Counter

import pytest

from diagrade.data.batches import Batches
from diagrade.data.batching import MIXED, Steps
from diagrade.data.datamodule import DiagramDataModule
from diagrade.data.folder import Dataset
from diagrade.data.training_rows import TrainingRows
from diagrade.images.perturb import make_view
from tests.fakes import picture
from tests.folders import make_dataset, metrics, refusal, run
from tests.ranks import distance


@pytest.fixture
def other(tmp_path):
    """Its files have the same names as the first dataset's, and other pixels."""
    folder = make_dataset(tmp_path / "other", train=3, val=0, test=0)
    for number in (1, 2, 3):
        picture(100 + number).to_pil().save(folder / "images" / f"{number}.png")
    return folder


def epoch(steps, number):
    return [row for at in range(steps.per_epoch) for row in steps[number * steps.per_epoch + at]]


def test_a_share_of_the_images_is_perturbed_afresh_in_each_epoch(data):
    dataset = Dataset(data)
    batches, rows, clean = Batches(dataset, perturb=0.25), dataset.split("train")[:3], picture(1)

    def shown(number):
        (image,) = set(batches[rows, rows, number].pictures)
        return image

    images = [shown(number) for number in range(400)]
    assert images.count(clean) == pytest.approx(300, abs=25)
    assert len(set(images)) > 50
    assert (shown(7), shown(None)) == (images[7], clean)
    assert make_view(clean, 1, 0) not in images  # The benchmark's own noise is never trained on.


def test_mixed_rows_come_with_their_own_pictures(data, other):
    module = DiagramDataModule(data, 5, mix=other)
    seen = Counter(shown for batch in module.train_dataloader() for shown in batch.pictures)
    assert seen == dict.fromkeys(map(picture, (1, 2, 3, 4, 101, 102, 103)), 3)


@pytest.mark.parametrize(("share", "count"), [(0.25, 4), (0.5, 12), (0.7, 28)])
def test_a_share_holds_in_each_epoch_and_mixed_rows_take_even_turns(data, other, share, count):
    rows, mixed = Dataset(data).split("train"), Dataset(other).split("train")
    steps, turns = Steps(TrainingRows(rows), 5, 0, TrainingRows(mixed), share), Counter()
    for number in range(9):
        drawn = epoch(steps, number)
        own = [row.id for row in drawn if not row.image.startswith(MIXED)]
        assert (sorted(own), len(drawn)) == (sorted(row.id for row in rows), 12 + count)
        turns.update(row.id for row in drawn if row.image.startswith(MIXED))
    assert turns == dict.fromkeys((row.id for row in mixed), count)


def test_a_run_mixes_and_perturbs_and_refuses_to_go_on_otherwise(
    data, other, tiny_model, tmp_path, capsys
):
    command = ["train", "--data", data, "--model", tiny_model, "--trainer.max_epochs", 1]
    command += ["--optim.questions_per_step", 7, "--optim.lr", 1e-3]
    run(*command, "--mix", other, "--out", tmp_path / "clean")
    run(*command, "--mix", other, "--out", tmp_path / "run", "--perturb", 1)
    assert metrics(tmp_path / "run")["train/steps"] == 3
    assert distance(tmp_path / "run", tmp_path / "clean") > 1e-3
    error = refusal(capsys, *command, "--out", tmp_path / "run")
    assert "mix was" in error
    assert "perturb was 1.0" in error
