import json
import shutil
from typing import ClassVar

import pytest
import torch
from lightning import Callback

from diagrade import api
from diagrade.data.batching import Steps, share
from diagrade.data.datamodule import RDBenchDataModule
from diagrade.data.folder import Dataset
from diagrade.data.training_rows import TrainingRows
from diagrade.errors import UserError
from diagrade.methods.asking import request_for
from diagrade.models.local.backbone import Backbone
from diagrade.models.local.lora import load_adapter
from diagrade.models.local.loss import Sample, summed_loss
from diagrade.models.local.spec import resolve
from diagrade.models.settings import LocalSettings
from diagrade.questions.prompts import reply_for
from diagrade.training.module import lr_factor
from diagrade.training.settings import OptimSettings
from tests.folders import make_dataset, metrics, read_rows, read_wandb, refusal, run, write_rows
from tests.ranks import IMPATIENT, TWO_RANKS, distance, launch, weights


class Killed(BaseException):
    pass


class KillAt(Callback):
    """Stops a job in the middle of an optimiser step, as a scheduler might."""

    step = None
    validated: ClassVar = []

    def on_validation_end(self, trainer, module):
        KillAt.validated.append(trainer.global_step)

    def on_train_batch_end(self, trainer, module, outputs, batch, batch_idx):
        assert module.backbone.decoder.layers[0].self_attn.q_proj.lora_dropout.default.training
        if trainer.global_step == KillAt.step and batch_idx % trainer.accumulate_grad_batches == 0:
            raise Killed


@pytest.fixture(scope="module")
def command(tmp_path_factory, tiny_model):
    """12 questions in steps of 5, 5 and 2, for two epochs."""
    data = make_dataset(tmp_path_factory.mktemp("training") / "data")
    return [
        *("train", "--data", data, "--model", tiny_model, "--trainer.max_epochs", 2),
        *("--optim.questions_per_step", 5, "--optim.lr", 1e-3),
    ]


@pytest.fixture(scope="module")
def reference(command, tmp_path_factory):
    out = tmp_path_factory.mktemp("reference")
    evaluations = ["--eval.every_n_steps", 3, "--eval.methods", "[vanilla, few_shot]"]
    run(*command, "--out", out, *evaluations, "--max_new_tokens", 32, "--wandb.mode", "offline")
    return out


def assert_same_training(out, reference):
    assert weights(reference).norm() > 0
    assert distance(out, reference) < 1e-3
    for name in ("train/loss", "val/loss", "train/steps"):
        assert metrics(out)[name] == pytest.approx(metrics(reference)[name], rel=1e-4)


def mean_loss(model, data, examples, adapter=None):
    backbone = Backbone(resolve(model, LocalSettings(fast_path=False), on_gpu=False))
    if adapter:
        load_adapter(backbone, adapter)
    queries = [(row.query(Dataset(data).picture(row.image)), row.answer) for row in examples]
    samples = [Sample(request_for(query), reply_for(query, gold)) for query, gold in queries]
    # One token for each byte of the reply, one for the space before it and one for its end.
    return summed_loss(backbone, samples).item() / sum(len(each.reply) + 2 for each in samples)


@pytest.mark.slow
def test_wandb_holds_the_config_the_losses_and_each_evaluation(reference, command, tiny_model):
    (segment,) = read_wandb(reference)
    lora = segment["config"]["lora"]
    assert [lora[key] for key in ("r", "alpha", "dropout", "parts")] == [16, 32, 0, ["language"]]

    def logged(name):
        return {row["trainer/global_step"]: row[name] for row in segment["history"] if name in row}

    assert logged("train/questions") == {1: 5, 2: 5, 3: 2, 4: 5, 5: 5, 6: 2}
    assert list(logged("val/custom/few_shot/accuracy")) == list(logged("val/loss")) == [3, 6]
    assert logged("val/loss")[6] < logged("val/loss")[3]
    assert logged("train/lr")[1] == pytest.approx(1e-3)
    data = command[2]
    first_step = Steps(TrainingRows(Dataset(data).split("train")), 5, seed=0)[0]
    assert logged("train/loss")[1] == pytest.approx(mean_loss(tiny_model, data, first_step), 1e-5)
    final = mean_loss(tiny_model, data, Dataset(data).split("val"), reference / "adapter")
    assert metrics(reference)["val/loss"] == pytest.approx(final, 1e-5)


def test_evaluation_in_training_equals_evaluating_the_adapter(reference, command, tmp_path):
    asked = [*command[1:5], "--split", "val", "--methods", "[vanilla, few_shot]"]
    run("evaluate", *asked, "--max_new_tokens", 32, "--adapter", reference, "--out", tmp_path)
    third, sixth, after = (
        [row["replies"] for row in read_rows(folder / "predictions.jsonl")]
        for folder in (*sorted((reference / "evaluations").iterdir()), tmp_path)
    )
    assert third != sixth == after


def test_a_checkpoint_holds_the_adapter_and_optimiser_alone(reference):
    stored = torch.load(reference / "checkpoints" / "last.ckpt", weights_only=True)
    assert len(stored["state_dict"]) == len(stored["optimizer_states"][0]["state"]) == 28
    assert all("lora_" in name for name in stored["state_dict"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [["--local.fast_path", "false"], ["--trainer.accumulate_grad_batches", 1], ["--workers", 1]],
    ids=str,
)
def test_how_a_step_is_computed_does_not_change_the_recipe(command, reference, tmp_path, change):
    run(*command, "--out", tmp_path, *change)
    assert_same_training(tmp_path, reference)


@pytest.mark.slow
def test_two_ranks_train_and_evaluate_as_one_does_though_one_is_late(command, reference, tmp_path):
    evaluations = ["--eval.every_n_steps", 5, "--eval.methods", "[vanilla, tests.ranks.Straggler]"]
    line = [*command, "--out", tmp_path, *TWO_RANKS, *IMPATIENT, *evaluations]
    assert launch(*line, "--max_new_tokens", 4, LATE_RANK="0") == 0
    assert_same_training(tmp_path, reference)
    assert metrics(tmp_path)["val/custom/vanilla/questions"] == 6
    assert metrics(tmp_path)["val/custom/straggler/accuracy"] == pytest.approx(1 / 3)


def test_no_score_on_val_has_the_name_of_a_test_score(reference, tmp_path):
    stored, last = metrics(reference), metrics(reference / "evaluations" / "step-0000006")
    (segment,) = read_wandb(reference)
    logged = {name: value for row in segment["history"] for name, value in row.items()}
    for names in (stored, logged):
        assert {name: names[f"val/{name}"] for name in last} == pytest.approx(last)
        assert not names.keys() & last.keys()
    frame = api.metrics(reference).query("method == 'few_shot' and metric == 'questions'")
    assert frame.query("slice == ''")[["benchmark", "value"]].values.tolist() == [["val/custom", 6]]
    shutil.copytree(reference, tmp_path / "run", ignore=shutil.ignore_patterns("wandb"))
    run("rescore", tmp_path / "run")
    assert metrics(tmp_path / "run") == stored


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_same_weights(command, tmp_path, monkeypatch):
    killer = json.dumps([{"class_path": f"{__name__}.KillAt"}])
    command = [*command, "--lora.dropout", 0.3, "--checkpoint_every_n_steps", 1]
    command += ["--trainer.callbacks", killer]
    run(*command, "--out", tmp_path / "whole")
    for step in (1, 3, 4, 5):  # In the first epoch, between the two, and twice in the second.
        monkeypatch.setattr(KillAt, "step", step)
        with pytest.raises(Killed):
            run(*command, "--out", tmp_path / "broken")
    monkeypatch.setattr(KillAt, "step", None)
    for _ in range(2):  # The second finds it finished.
        run(*command, "--out", tmp_path / "broken")
        assert torch.equal(weights(tmp_path / "broken"), weights(tmp_path / "whole"))
        assert metrics(tmp_path / "broken") == metrics(tmp_path / "whole")
    assert KillAt.validated == [3, 6] * 2


def test_a_run_that_ends_within_an_epoch_is_validated_and_stays_finished(command, tmp_path):
    results = []
    for _ in range(2):
        run(*command, "--out", tmp_path, "--trainer.max_steps", 4)
        results.append((metrics(tmp_path), weights(tmp_path).tolist()))
    assert results[0] == results[1]
    assert results[0][0]["train/steps"] == results[0][0]["val/step"] == 4


def test_a_limit_on_batches_counts_whole_steps(command, tmp_path):
    run(*command, "--out", tmp_path, "--trainer.limit_train_batches", 1)
    assert metrics(tmp_path)["train/steps"] == 2


def test_a_run_that_starts_over_drops_the_old_evaluations(command, reference, tmp_path):
    shutil.copytree(reference / "evaluations", tmp_path / "evaluations")
    shutil.copy(reference / "manifest.json", tmp_path)
    run(*command, "--out", tmp_path, "--trainer.max_steps", 1)
    assert metrics(reference)["eval/step"] == 6
    assert "eval/step" not in metrics(tmp_path)


def test_a_damaged_checkpoint_is_named(command, reference, tmp_path, capsys):
    shutil.copytree(reference, tmp_path / "run", ignore=shutil.ignore_patterns("wandb"))
    (tmp_path / "run" / "checkpoints" / "last.ckpt").write_bytes(b"PK\x03\x04")
    assert "checkpoint is damaged" in refusal(capsys, *command, "--out", tmp_path / "run")


def test_an_adapter_used_at_another_resolution_gets_a_warning(command, reference, tmp_path, capsys):
    asked = [*command[1:5], "--limit", 1, "--max_new_tokens", 1, "--local.resolution", 64]
    run("evaluate", *asked, "--adapter", reference, "--out", tmp_path)
    assert "trained with --local.resolution 32, but it is now 64" in capsys.readouterr().err


def test_another_recipe_is_refused_by_name(command, reference, capsys):
    error = refusal(capsys, *command, "--out", reference, "--optim.lr", 0.5)
    assert "optim.lr was 0.001 and is now 0.5" in error


def test_an_overlong_row_is_refused_before_the_first_step(data, tiny_model, tmp_path, capsys):
    rows = read_rows(data / "val.jsonl")
    write_rows(data / "val.jsonl", [*rows, rows[0] | {"question": "x" * 5000}])
    error = refusal(
        capsys, "train", "--data", data, "--model", tiny_model, "--out", tmp_path / "run"
    )
    assert "holds 4,096" in error
    assert "Steps" not in error


def test_another_family_trains_without_a_val_split(tiny_llava, tmp_path, capsys):
    data = make_dataset(tmp_path / "data", val=0)
    run("train", "--data", data, "--model", tiny_llava, "--out", tmp_path / "run")
    assert "no val rows" in capsys.readouterr().err
    assert metrics(tmp_path / "run")["train/steps"] == 3
    assert weights(tmp_path / "run").norm() > 0


def test_each_epoch_has_every_question_once_on_any_number_of_ranks(data):
    rows = Dataset(data).split("train")
    steps = Steps(TrainingRows(rows), 5, seed=0)
    epochs = [[row.id for at in range(first, first + 3) for row in steps[at]] for first in (0, 3)]
    assert epochs[0] != epochs[1]
    assert sorted(epochs[0]) == sorted(epochs[1]) == sorted(row.id for row in rows)
    assert [len(part) for part in share(steps[0], ranks=1, parts=3, packed=True)] == [3, 2, 0]
    assert sorted(map(len, share(steps[0], ranks=4, parts=4, packed=True))) == [1, 1, 1, 2]


def test_the_rate_warms_up_and_then_falls():
    def factors(schedule):
        return [
            lr_factor(step, 6, OptimSettings(warmup=1 / 3, schedule=schedule)) for step in range(6)
        ]

    assert factors("linear") == [0.5, 1, 1, 0.75, 0.5, 0.25]
    assert factors("cosine") == pytest.approx([0.5, 1, 1, 0.8536, 0.5, 0.1464], abs=1e-4)


def test_a_benchmarks_data_module_refuses_other_data(data):
    with pytest.raises(UserError, match="holds custom"):
        RDBenchDataModule(data).setup("fit")
