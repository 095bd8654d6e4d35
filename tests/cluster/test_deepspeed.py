import json

import pytest

from tests.folders import make_dataset, metrics, refusal, run
from tests.ranks import SIGNALLER, TWO_RANKS, distance, launch

pytestmark = pytest.mark.cluster
ON_CPU = {"DS_ACCELERATOR": "cpu"}


def zero(stage):
    strategy = {"class_path": "tests.ranks.DeepSpeedOnCpu", "init_args": {"stage": stage}}
    return [*TWO_RANKS, "--trainer.strategy", json.dumps(strategy), *SIGNALLER]


@pytest.fixture(scope="module")
def command(tmp_path_factory, tiny_model):
    """Steps of 11 and 1 questions, so that ranks have uneven work and sometimes none."""
    data = make_dataset(tmp_path_factory.mktemp("zero") / "data", val=3)
    return [
        *("train", "--data", data, "--model", tiny_model, "--trainer.max_steps", 5),
        *("--optim.questions_per_step", 11, "--optim.lr", 1e-3, "--eval.every_n_steps", 4),
        *("--max_new_tokens", 2),
    ]


@pytest.fixture(scope="module")
def reference(command, tmp_path_factory):
    out = tmp_path_factory.mktemp("one-device")
    run(*command, "--out", out)
    return out


@pytest.mark.parametrize("stage", [2, 3])
def test_zero_is_preempted_and_ends_with_the_adapter_of_one_device(
    command, reference, tmp_path, stage
):
    command = [
        *command,
        *zero(stage),
        "--out",
        tmp_path,
        "--trainer.accumulate_grad_batches",
        3 - stage // 3,
    ]
    assert launch(*command, **ON_CPU, SIGNAL_AT_STEP="2") == 138
    assert [path.name for path in tmp_path.glob("checkpoints/*")] == ["step-000000003.ckpt"]
    assert launch(*command, **ON_CPU) == 0
    assert distance(tmp_path, reference) < 1e-3
    for name in ("train/loss", "val/loss", "train/steps"):
        assert metrics(tmp_path)[name] == pytest.approx(metrics(reference)[name], rel=1e-4)
    assert ("eval/step" in metrics(tmp_path)) == (stage == 2)
    (tmp_path / "adapter" / "adapter_model.safetensors").unlink()
    assert launch(*command, **ON_CPU) == 0  # As if it had been killed while saving the adapter.
    assert distance(tmp_path, reference) < 1e-3


@pytest.mark.parametrize("ranks", [TWO_RANKS, zero(3)], ids=["ddp", "zero3"])
def test_ranks_train_the_vision_side_as_one_device_does(command, tmp_path, ranks):
    command = [
        *(*command, "--trainer.max_steps", 3, "--eval.every_n_steps", 0),
        *("--lora.parts", "{language: null, connector: 3e-3, vision: 2e-3}"),
        *("--lora.vision_blocks", 1, "--lora.use_dora", "true"),
        *("--local.feature_cache_dir", tmp_path / "cache"),
    ]
    lean = ["--local.gradient_checkpointing", "true"]
    run(*command, "--out", tmp_path / "one")
    assert launch(*command, *ranks, *lean, "--out", tmp_path / "two", **ON_CPU) == 0
    assert distance(tmp_path / "two", tmp_path / "one") < 1e-3


def test_evaluation_refuses_deepspeed(command, tmp_path, capsys):
    asked = ["evaluate", *command[1:5], "--out", tmp_path, "--trainer.strategy", "deepspeed"]
    assert "DeepSpeed is for training" in refusal(capsys, *asked)
