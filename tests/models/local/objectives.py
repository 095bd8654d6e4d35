"""One training step with every objective, on the fast and the plain paths."""

import pytest
import torch

from diagrade.data import DiagramDataModule
from diagrade.data.batches import Batches
from diagrade.data.folder import Dataset
from diagrade.models.local.loss import summed_loss
from diagrade.training import LoraModule
from tests.folders import make_dataset, read_rows, write_rows
from tests.models.local.cases import trained


def text_sum(reply, row):
    """A reward that differs between a random model's replies."""
    return float(sum(map(ord, reply)) % 7)


GRPO = {"reward": f"{__name__}.text_sum", "group": 2, "max_new_tokens": 4}
OBJECTIVES = ["answer", "transcription", "edges", "reasoning", {"name": "grpo", "init_args": GRPO}]


def make_graph_dataset(folder, train=1):
    make_dataset(folder, train=train, val=1, test=1)
    (folder / "order.mmd").write_text("flowchart TD\n A[Pay] --> B[Ship]\n")
    for path in folder.glob("*.jsonl"):
        write_rows(path, [row | {"diagram": "order.mmd"} for row in read_rows(path)])
    return folder


def assert_same_objectives(model, data, device="cpu"):
    results = []
    for fast_path in (True, False):
        settings = {"fast_path": fast_path, "dtype": "float32", "device": device}
        module = LoraModule(model, objective=OBJECTIVES, **settings)
        for weight in trained(module):
            torch.nn.init.normal_(weight, std=0.02)
        step = DiagramDataModule(data).steps(module.encoder.learns_from)[0]
        batch = Batches(Dataset(data), encoder=module.encoder)[step, step, 0]
        sampled, rewards = module.encoder.rollouts(module, batch, 0)
        assert sampled
        assert len({sample.weight for sample in batch.samples}) == 4
        for samples in (batch.samples, sampled):
            loss = summed_loss(module.backbone, samples)
            gradients = torch.autograd.grad(loss, trained(module))
            results.append((rewards, loss.item(), torch.cat([g.flatten() for g in gradients])))
    for fast, plain in zip(results[:2], results[2:], strict=True):
        assert fast[0] == plain[0]
        assert fast[1] == pytest.approx(plain[1], rel=1e-4, abs=1e-2)
        assert (fast[2] - plain[2]).norm() < 1e-3 * plain[2].norm()
