"""What a Lightning user goes on to do: resume, fit again, and combine callbacks."""

from pathlib import Path

import lightning as L  # noqa: N812
import pytest
import torch
from lightning.pytorch.callbacks import EarlyStopping, ModelCheckpoint

from diagrade.data import DiagramDataModule
from diagrade.errors import UserError
from diagrade.evaluation import EvaluationCallback, EvaluationModule
from diagrade.training import LoraModule
from tests.fakes import ScriptedModel
from tests.folders import make_dataset, metrics

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SECONDS = "val/custom/vanilla/seconds_per_question"
RECIPE = {"r": 2, "lr": 1e-2, "resolution": 32, "schedule": "linear", "warmup": 0}


@pytest.fixture
def data(tmp_path):
    """Three steps an epoch."""
    return DiagramDataModule(make_dataset(tmp_path / "data", train=2, val=1), questions_per_step=2)


@pytest.fixture
def fit(data, tiny_model, tmp_path):
    def fitted(*callbacks, ckpt_path=None, **arguments):
        module = LoraModule(tiny_model, **RECIPE)
        quiet = {"enable_progress_bar": False, "enable_model_summary": False, "logger": False}
        quiet["num_sanity_val_steps"] = 0
        trainer = L.Trainer(
            default_root_dir=tmp_path, callbacks=list(callbacks), **quiet, **arguments
        )
        trainer.fit(module, data, ckpt_path=ckpt_path)
        return trainer

    return fitted


def adapter(trainer):
    return torch.cat([w.flatten() for w in trainer.lightning_module.state_dict().values()])


class Rates(L.Callback):
    def __init__(self):
        self.seen = []

    def on_before_optimizer_step(self, trainer, module, optimizer):
        self.seen.append(optimizer.param_groups[0]["lr"])


def test_any_validations_checkpoint_resumes_to_the_same_adapter(fit, tmp_path):
    """Steps have two batches, so the first of these is taken in the middle of one."""
    recipe = {"max_epochs": 2, "accumulate_grad_batches": 2, "val_check_interval": 3}
    whole = fit(ModelCheckpoint(tmp_path / "kept", "{step}", save_top_k=-1), **recipe)
    for step in (1, 3):
        resumed = fit(ckpt_path=tmp_path / f"kept/step={step}.ckpt", **recipe)
        assert torch.equal(adapter(resumed), adapter(whole)), step


def test_a_second_fit_goes_on_along_the_longer_schedule(fit, data):
    trainer = fit(rates := Rates(), max_steps=2, limit_val_batches=0)
    trainer.fit_loop.epoch_loop.max_steps = 4
    trainer.fit(trainer.lightning_module, data)
    assert rates.seen[2:] == pytest.approx([5e-3, 2.5e-3])


def test_a_data_module_begins_again_after_a_resumed_fit_has_failed(fit):
    class Failing(L.Callback):
        def on_train_start(self, *_):
            raise ZeroDivisionError

    first = fit(max_steps=1, limit_val_batches=0)
    with pytest.raises(ZeroDivisionError):
        fit(Failing(), max_steps=2, ckpt_path=first.checkpoint_callback.best_model_path)
    assert torch.equal(adapter(fit(max_steps=1, limit_val_batches=0)), adapter(first))


def test_validations_may_be_more_than_an_epoch_apart_and_earlier_ones_are_kept(fit, tmp_path):
    for limit in (1, 2):
        evaluation = EvaluationCallback(limit=limit, max_new_tokens=1)
        fit(evaluation, EarlyStopping("val/loss"), max_steps=4, val_check_interval=4)
    kept = {p.name: metrics(p)["custom/vanilla/questions"] for p in tmp_path.glob("evaluations/*")}
    assert kept == {"step-0000004": 1, "step-0000004-2": 2}


def test_a_checkpoints_score_is_that_of_its_own_step(fit, tmp_path):
    best = ModelCheckpoint(monitor=SECONDS)
    fit(EvaluationCallback(limit=1, every_n_steps=2, max_new_tokens=1), best, max_epochs=1)
    assert Path(best.best_model_path).stem.endswith("step=3")
    assert best.best_model_score == metrics(tmp_path / "evaluations/step-0000003")[SECONDS[4:]]


def test_two_evaluations_are_never_averaged_under_one_name(data, tmp_path):
    other = make_dataset(tmp_path / "other", test=1)

    def scores(**named):
        callbacks = [EvaluationCallback(data=data.data), EvaluationCallback(data=other, **named)]
        trainer = L.Trainer(default_root_dir=tmp_path, callbacks=callbacks, logger=False)
        return trainer.test(EvaluationModule(ScriptedModel("B")), verbose=False)[0]

    with pytest.raises(UserError, match="name="):
        scores()
    both = scores(name="held_out")
    assert (both["custom/vanilla/questions"], both["held_out/vanilla/questions"]) == (9, 3)


def test_a_loader_trains_as_its_data_module_does(fit, data, tiny_model):
    whole = fit(max_steps=4, limit_val_batches=0)
    module = LoraModule(tiny_model, **RECIPE)
    assert module(next(iter(data.val_dataloader()))).item() > 0
    quiet = {"barebones": True, "max_steps": 4}
    (trainer := L.Trainer(**quiet)).fit(module, data.train_dataloader())
    assert torch.equal(adapter(trainer), adapter(whole))
    with pytest.raises(UserError, match="DataModule itself"):
        L.Trainer(**quiet, accumulate_grad_batches=2).fit(module, data.train_dataloader())


def test_overfitting_repeats_a_batch_and_the_best_checkpoint_is_tested(fit):
    seen = []

    class Watcher(L.Callback):
        def on_train_batch_start(self, trainer, module, batch, _):
            seen.append([row.id for row in batch.rows])

    trainer = fit(Watcher(), overfit_batches=1, max_epochs=2)
    assert seen == [seen[0]] * 2
    assert trainer.test(ckpt_path="best", verbose=False)[0]["test/loss"] > 0


def test_a_precision_that_would_round_the_adapter_is_refused(fit):
    with pytest.raises(UserError, match="bf16-mixed"):
        fit(max_steps=1, precision="bf16-true")


class Counting(LoraModule):
    def __init__(self, model, by=1, **arguments):
        super().__init__(model, **arguments)
        self.save_hyperparameters()
        self.register_buffer("count", torch.zeros(()))

    def on_train_batch_end(self, *_):
        self.count += self.hparams.by


def test_a_checkpoint_holds_a_subclasss_state_and_a_frozen_adapter(data, tiny_model, tmp_path):
    module, trainer = Counting(tiny_model, by=3, **RECIPE), L.Trainer(barebones=True, max_steps=1)
    trainer.fit(module, data)
    module.freeze()
    trainer.save_checkpoint(tmp_path / "frozen.ckpt")
    loaded = Counting.load_from_checkpoint(tmp_path / "frozen.ckpt")
    assert (loaded.count, loaded.hparams.by, loaded.identity()) == (3, 3, module.identity())


def test_a_subclass_keeps_the_groups_of_its_own_optimiser(data, tiny_model):
    class TwoRates(LoraModule):
        def configure_optimizers(self):
            first, *rest = (weight for weight in self.parameters() if weight.requires_grad)
            return torch.optim.SGD([{"params": [first], "lr": 0.5}, {"params": rest}], lr=0.25)

    trainer = L.Trainer(max_steps=1, barebones=True)
    trainer.fit(TwoRates(tiny_model, **RECIPE), data)
    assert [group["lr"] for group in trainer.optimizers[0].param_groups] == [0.5, 0.25]


def test_a_checkpoint_loads_with_its_mixture_and_its_start_adapter(data, tiny_model, tmp_path):
    LoraModule(tiny_model, parts=["language", "connector"], **RECIPE).save_adapter(tmp_path / "a")
    objective = ["answer", {"name": "grpo", "init_args": {"group": 2, "max_new_tokens": 1}}]
    module = LoraModule(tiny_model, adapter=tmp_path / "a", objective=objective, resolution=32)
    trainer = L.Trainer(max_steps=1, barebones=True)
    trainer.fit(module, data)
    trainer.save_checkpoint(tmp_path / "last.ckpt")
    loaded = LoraModule.load_from_checkpoint(tmp_path / "last.ckpt")
    assert loaded.hparams.r == 2
    assert loaded.encoder.on_policy == module.encoder.on_policy
    torch.testing.assert_close(loaded.state_dict(), module.state_dict(), rtol=0, atol=0)
