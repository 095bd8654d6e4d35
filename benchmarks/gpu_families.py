"""Take each local family through its comparisons, `train` and all four methods on a GPU.

The models are the tests' own, with tiny random weights. Each case prints a line of JSON, and any
failure makes the status 1. Run it from the checkout's root.

python -m benchmarks.gpu_families [--only FAMILY...] [--cases CASE...]
"""

import argparse
import json
import sys
import tempfile
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import torch
from lightning import Trainer

from diagrade import api
from diagrade.data import DiagramDataModule
from diagrade.evaluation import EvaluationCallback
from diagrade.training import LoraModule
from tests.folders import metrics, read_rows, run
from tests.models.local import test_parts
from tests.models.local.cases import (
    REQUESTS,
    adapt,
    assert_same_replies,
    assert_same_training,
    load,
    trainable,
    written,
)
from tests.models.local.objectives import OBJECTIVES, assert_same_objectives, make_graph_dataset
from tests.models.local.test_sampling import MIXED
from tests.tiny import FAMILIES, MIXTURES, save_tiny_model

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
STEPS = 12 if DEVICE == "cuda" else 1
METHODS = ["vanilla", "few_shot", "amcv", "rd_mcts"]
# With these, RD-MCTS asks the model for the graph, and needs neither OCR nor embeddings.
ASKING = [
    "--max_new_tokens=4",
    "--rd_mcts.parser=model",
    "--rd_mcts.prior_similarity=0",
    "--rd_mcts.question_embeddings=false",
]
_FLOAT16, _PLAIN = "--trainer.precision=16-mixed", "--local.fast_path=false"
PRECISIONS = {
    "float32": ["--local.dtype=float32"],
    "bfloat16": ["--local.dtype=bfloat16"],
    "bfloat16_mixed": ["--trainer.precision=bf16-mixed"],
    "bfloat16_plain": ["--local.dtype=bfloat16", _PLAIN],
    "float16": [_FLOAT16],
    "float16_plain": [_FLOAT16, _PLAIN],
    "4bit": ["--local.dtype=bfloat16", "--local.quantization=4bit"],
    "8bit": ["--local.dtype=bfloat16", "--local.quantization=8bit"],
}


def both(model: Path, **settings: Any) -> list[Any]:
    return [
        load(str(model), DEVICE, dtype="float32", fast_path=fast_path, **settings)
        for fast_path in (True, False)
    ]


def paths(model: Path, data: Path) -> None:
    """The tests' comparison in float32: greedy and sampled replies, scores and gradients."""
    fast, plain = both(model)
    small = load(str(model), DEVICE, dtype="float32", pack_tokens=200)  # Its packs overlap.
    for requests in (REQUESTS, MIXED):
        expected = written(plain, requests)
        for backbone in (fast, small):
            assert_same_replies(written(backbone, requests), expected)
    assert_same_training(fast, plain)


def parts(model: Path, data: Path) -> None:
    """Training the connector and the tower, before and after their input is on the disk."""
    lora = trainable(model.parent.name, test_parts.TOP)
    for _ in range(2):
        backbones = both(model, feature_cache_dir=model.parent / "features")
        test_parts.assert_same(*(test_parts.gradients(b, adapt(b, **lora)) for b in backbones))


def objectives(model: Path, data: Path) -> None:
    assert_same_objectives(str(model), data, DEVICE)


def doctor(dtype: str, model: Path, data: Path) -> None:
    run("doctor", "--model", model, f"--local.dtype={dtype}", f"--questions={STEPS + 1}")


def commands(case: str, model: Path, data: Path, *training: str) -> dict[str, Any]:
    trained, asked = (Path(tempfile.mkdtemp(dir=model.parent)) for _ in range(2))
    common = ["--data", data, "--model", model, "--wandb.mode=disabled", *PRECISIONS[case]]
    common += ["--trainer.devices=1"]
    recipe = [f"--trainer.max_steps={STEPS}", "--optim.lr=0.005", *training]
    run("train", *common, *recipe, "--local.gradient_checkpointing=true", "--out", trained)
    methods = ["--methods", json.dumps(METHODS), *ASKING]
    run("evaluate", *common, *methods, "--adapter", trained, "--out", asked)
    answers = len(read_rows(asked / "predictions.jsonl"))
    assert answers == len(METHODS) * len(read_rows(data / "test.jsonl"))
    return {name: round(metrics(trained)[name], 3) for name in ("train/loss", "val/loss")}


def all_objectives(model: Path, data: Path) -> dict[str, Any]:
    """`train` with every objective and every part, in mixed precision."""
    chosen = trainable(model.parent.name, test_parts.TOP)["parts"]
    flags = [f"--objective={json.dumps(OBJECTIVES)}", f"--lora.parts={json.dumps(chosen)}"]
    return commands("bfloat16_mixed", model, data, *flags, "--max_new_tokens=4")


def own_trainer(model: Path, data: Path) -> None:
    module, rows = LoraModule(model), DiagramDataModule(data)
    trainer = Trainer(
        devices=1,
        max_steps=STEPS,
        callbacks=[EvaluationCallback(["vanilla"], max_new_tokens=4)],
        default_root_dir=model.parent / "trainer",
        logger=False,
    )
    trainer.fit(module, rows)
    (figures,) = trainer.test(module, rows)
    assert figures["test/loss"] > 0


def loaded_model(model: Path, data: Path) -> None:
    """Training leaves a loaded model on its device, and with the replies that it had."""
    loaded, out = api.load_model(model), model.parent / "loaded"
    before = [reply.tokens for reply in loaded.generate(REQUESTS[:3])]
    trainer = {"max_steps": STEPS, "devices": 1}
    api.train(model=loaded, data=data, out=out, trainer=trainer, wandb={"mode": "disabled"})
    assert loaded.backbone.device.type == DEVICE
    assert [reply.tokens for reply in loaded.generate(REQUESTS[:3])] == before


CASES: dict[str, Callable[[Path, Path], dict[str, Any] | None]] = {
    **{check.__name__: check for check in (paths, parts, objectives)},
    **{f"doctor_{dtype}": partial(doctor, dtype) for dtype in ("float32", "bfloat16")},
    **{name: partial(commands, name) for name in PRECISIONS},
    **{check.__name__: check for check in (all_objectives, own_trainer, loaded_model)},
}


def passes(family: str, case: str, model: Path, data: Path) -> bool:
    try:
        with redirect_stdout(sys.stderr):
            figures = {"passed": True, **(CASES[case](model, data) or {})}
    except Exception:
        traceback.print_exc()
        figures = {"passed": False}
    print(json.dumps({"family": family, "case": case, **figures}), flush=True)
    return figures["passed"]


def main() -> int:
    families = [*FAMILIES, *MIXTURES, "llava_next"]  # The last stands for any without a fast path.
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=families, default=families)
    parser.add_argument("--cases", nargs="+", choices=list(CASES), default=list(CASES))
    given, passed = parser.parse_args(), []
    torch.backends.cudnn.allow_tf32 = False
    with tempfile.TemporaryDirectory() as folder:
        data = make_graph_dataset(Path(folder, "data"), train=3 if DEVICE == "cuda" else 1)
        for family in given.only:
            model = save_tiny_model(Path(folder, family, "model"), family)
            # Gemma 3 refuses float16, and Lightning has it only on a GPU.
            has_float16 = family != "gemma3" and DEVICE == "cuda"
            for case in given.cases:
                if has_float16 or not case.startswith("float16"):
                    passed.append(passes(family, case, model, data))
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
