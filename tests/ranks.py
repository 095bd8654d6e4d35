"""Jobs on several ranks of the CPU, and signals that reach them at a known step."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import torch
from lightning import Callback
from lightning.pytorch.strategies import DDPStrategy, DeepSpeedStrategy
from safetensors.torch import load_file

ROOT = Path(__file__).resolve().parents[1]


class DeepSpeedOnCpu(DeepSpeedStrategy):
    """Lightning's strategy insists on CUDA, which DeepSpeed itself doesn't need."""

    def __init__(self, stage: int):
        # With no threshold, even a tiny model's weights are really sharded.
        zero = {"stage": stage, "stage3_param_persistence_threshold": 0, "reduce_bucket_size": 5000}
        config = {"zero_optimization": zero, "zero_allow_untested_optimizer": True}
        super().__init__(config=config, process_group_backend="gloo")

    def setup_environment(self):
        DDPStrategy.setup_environment(self)

    def setup_distributed(self):
        import deepspeed.comm.torch

        deepspeed.comm.torch.build_shm_op = lambda: None  # It takes minutes to compile.
        self.set_world_ranks()
        self._init_deepspeed_distributed()

    @property
    def root_device(self):
        return torch.device("cpu", 0)


class SignalAt(Callback):
    """Signals the last rank alone, mid-step, if the environment names that step."""

    def on_train_batch_start(self, trainer, module, batch, batch_idx):
        due = str(trainer.global_step) == os.environ.get("SIGNAL_AT_STEP")
        if due and trainer.global_rank == trainer.world_size - 1:
            signal.raise_signal(signal.SIGUSR1)


SIGNALLER = ["--trainer.callbacks", json.dumps([{"class_path": "tests.ranks.SignalAt"}])]
TWO_RANKS = ["--trainer.devices", 2, "--trainer.accelerator", "cpu"]


def launch(*arguments, **variables):
    """Run a command in a process of its own, and return its exit status."""
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    variables = os.environ | {"PYTHONPATH": path, "OMP_NUM_THREADS": "1"} | variables
    line = [sys.executable, "-m", "diagrade", *map(str, arguments)]
    return subprocess.run(line, env=variables, check=False, timeout=900).returncode


def weights(out):
    stored = load_file(out / "adapter" / "adapter_model.safetensors")
    return torch.cat([stored[name].flatten() for name in sorted(stored) if "lora_B" in name])


def distance(out, reference):
    """How far one run's adapter is from another's, as a share of what that one learnt."""
    return float((weights(out) - weights(reference)).norm() / weights(reference).norm())
