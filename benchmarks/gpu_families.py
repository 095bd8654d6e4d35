"""Take each local family through `train` and all four methods on a GPU, in each precision.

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
from pathlib import Path
from typing import Any

import torch

from diagrade.models.local.backbone import Backbone
from diagrade.models.local.spec import resolve
from diagrade.models.settings import LocalSettings
from tests.folders import make_dataset, metrics, read_rows, run
from tests.models.local.cases import assert_same_replies, assert_same_training, written
from tests.tiny import FAMILIES, save_tiny_model

ON_GPU = torch.cuda.is_available()
METHODS = ["vanilla", "few_shot", "amcv", "rd_mcts"]
# With these, RD-MCTS asks the model for the graph, and needs neither OCR nor embeddings.
ASKING = [
    "--max_new_tokens=4",
    "--rd_mcts.parser=model",
    "--rd_mcts.prior_similarity=0",
    "--rd_mcts.question_embeddings=false",
]
_FLOAT16, _PLAIN = "--trainer.precision=16-mixed", "--local.fast_path=false"
CASES = {
    "float32": ["--local.dtype=float32"],
    "bfloat16": ["--local.dtype=bfloat16"],
    "bfloat16_mixed": ["--trainer.precision=bf16-mixed"],
    "bfloat16_plain": ["--local.dtype=bfloat16", _PLAIN],
    "float16": [_FLOAT16],
    "float16_plain": [_FLOAT16, _PLAIN],
    "4bit": ["--local.dtype=bfloat16", "--local.quantization=4bit"],
}


def paths(model: Path) -> dict[str, Any]:
    """The tests' comparison of the fast and plain paths in float32, on this device."""
    torch.backends.cudnn.allow_tf32 = False

    def load(fast_path: bool) -> Backbone:
        settings = LocalSettings(dtype="float32", fast_path=fast_path)
        backbone = Backbone(resolve(str(model), settings, ON_GPU), "cuda" if ON_GPU else "cpu")
        backbone.prompter.decode = str  # Random bytes decode to look-alikes.
        return backbone

    fast, plain = load(True), load(False)
    assert_same_replies(written(fast), written(plain))
    assert_same_training(fast, plain)
    return {}


def commands(model: Path, data: Path, case: str) -> dict[str, Any]:
    trained, asked = model.parent / case, model.parent / f"{case}-asked"
    common = ["--data", data, "--model", model, "--wandb.mode=disabled", *CASES[case]]
    recipe = ["--trainer.max_steps=12", "--optim.lr=0.005", "--local.gradient_checkpointing=true"]
    run("train", *common, *recipe, "--out", trained)
    methods = ["--methods", json.dumps(METHODS), *ASKING]
    run("evaluate", *common, *methods, "--adapter", trained, "--out", asked)
    answers = len(read_rows(asked / "predictions.jsonl"))
    assert answers == len(METHODS) * len(read_rows(data / "test.jsonl"))
    return {name: round(metrics(trained)[name], 3) for name in ("train/loss", "val/loss")}


def passes(family: str, case: str, check: Callable[..., dict[str, Any]], *given: Any) -> bool:
    try:
        with redirect_stdout(sys.stderr):
            figures = {"passed": True, **check(*given)}
    except Exception:
        traceback.print_exc()
        figures = {"passed": False}
    print(json.dumps({"family": family, "case": case, **figures}), flush=True)
    return figures["passed"]


def main() -> int:
    families = [*FAMILIES, "llava_next"]  # The last stands for any that has no fast path.
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=families, default=families)
    parser.add_argument("--cases", nargs="+", choices=list(CASES), default=list(CASES))
    given, passed = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as folder:
        data = make_dataset(Path(folder, "data"), train=3, val=1, test=1)
        for family in given.only:
            model = save_tiny_model(Path(folder, family, "model"), family)
            if family in FAMILIES:
                passed.append(passes(family, "paths", paths, model))
            passed += [passes(family, case, commands, model, data, case) for case in given.cases]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
