"""Run real `train` and `evaluate` jobs on one GPU, on a Qwen2.5-VL-7B-shaped model.

The weights are random and take 17 GB in the temporary folder. Without a GPU it runs at toy size,
and leaves DeepSpeed out. Each job prints a line of JSON, and any failure makes the status 1.

python benchmarks/gpu_jobs.py [--only JOB...] [--at_once N] [--toy]
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import torch
from lightning import Callback
from random_qwen import NEW_TOKENS, lessons_on, random_network, save_outline
from safetensors.torch import load_file

HERE = Path(__file__).resolve().parent
ON_GPU = torch.cuda.is_available()
STEPS = 4
TRAINING = {
    "bf16": [],
    "preempted": [],
    "ddp": ["--trainer.strategy", "ddp"],
    "4bit": ["--local.quantization", "4bit"],
    "8bit": ["--local.quantization", "8bit"],
    "zero2": ["--trainer.strategy", "deepspeed_stage_2"],
    "zero2_4bit": ["--trainer.strategy", "deepspeed_stage_2", "--local.quantization", "4bit"],
    "zero3": ["--trainer.strategy", "deepspeed_stage_3"],
}
PREEMPTED = ("preempted", "zero2", "zero3")
EVALUATION = {"evaluate": "bf16", "evaluate_cramped": "bf16", "evaluate_4bit": "4bit"}
CRAMPED_GIB = 17.5  # The weights fit, but a whole pack doesn't.


class Watch(Callback):
    """Runs inside each job: records its memory, and plays the scheduler."""

    def setup(self, *_: Any, **__: Any) -> None:
        if os.environ["JOB"] == "evaluate_cramped" and ON_GPU:
            total = torch.cuda.get_device_properties(0).total_memory
            torch.cuda.set_per_process_memory_fraction(CRAMPED_GIB * 2**30 / total)

    def on_train_batch_start(self, trainer: Any, *_: Any) -> None:
        if os.environ["JOB"] in PREEMPTED and trainer.global_step == 1:
            signal.raise_signal(signal.SIGTERM)

    def teardown(self, trainer: Any, *_: Any, **__: Any) -> None:
        if ON_GPU:
            figures = {
                "peak_gib": round(torch.cuda.max_memory_allocated() / 2**30, 1),
                "out_of_memory_errors": torch.cuda.memory_stats()["num_ooms"],
            }
            Path(trainer.default_root_dir, "watch.json").write_text(json.dumps(figures))


def prepare(work: Path, toy: bool) -> None:
    save_outline(work / "model", toy)
    network = random_network(work / "model", "bfloat16", torch.device("cuda" if ON_GPU else "cpu"))
    network.save_pretrained(work / "model")
    del network
    torch.cuda.empty_cache()
    (work / "data").mkdir()
    for split, images in {"train": range(6), "val": [6], "test": range(7, 13)}.items():
        rows = []
        for image in images:
            lessons = lessons_on(image, 112 * 112 if toy else 1003520)
            lessons[0].request.images[0].to_pil().save(work / "data" / f"{image}.png")
            rows += [
                {"image": f"{image}.png", "question": each.request.text, "answer": [each.reply]}
                for each in lessons
            ]
        (work / "data" / f"{split}.jsonl").write_text("\n".join(map(json.dumps, rows)))


def job(work: Path, name: str, port: int) -> bool:
    out = work / name
    line = ["--config", HERE.parent / "configs/model/qwen2_5_vl_7b.yaml", "--out", out]
    line += ["--model", work / "model", "--data", work / "data", "--wandb.mode", "disabled"]
    line += ["--trainer.callbacks", json.dumps([{"class_path": "gpu_jobs.Watch"}])]
    line += ["--max_new_tokens", NEW_TOKENS]
    if name in TRAINING:
        line = ["train", *line, *TRAINING[name], "--trainer.max_steps", STEPS, "--optim.lr", 1e-4]
        line += ["--eval.every_n_steps", STEPS, "--eval.limit", 4]
    else:
        base = EVALUATION[name]
        line = ["evaluate", *line, *TRAINING[base], "--adapter", work / base, "--batch_size", 128]
    path = os.pathsep.join([str(HERE), *sys.path[1:]])
    variables = os.environ | {"JOB": name, "PYTHONPATH": path, "MASTER_PORT": str(port)}
    started, statuses = time.perf_counter(), []
    for _ in range(2 if name in PREEMPTED else 1):
        command = [sys.executable, "-m", "diagrade", *map(str, line)]
        done = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
        statuses.append(done.returncode)
    figures = {"job": name, "statuses": statuses, "seconds": round(time.perf_counter() - started)}
    passed = statuses == ([143, 0] if name in PREEMPTED else [0])
    if passed:
        figures |= results(out, work / ("bf16" if name in TRAINING else "evaluate"))
    else:
        print(f"{name}: {done.stderr[-2500:]}", file=sys.stderr)
    print(json.dumps(figures), flush=True)
    return passed


def results(out: Path, reference: Path) -> dict[str, Any]:
    metrics = json.loads((out / "metrics.json").read_text())
    figures = {name: metrics[name] for name in ("train/loss", "val/loss") if name in metrics}
    if (out / "watch.json").exists():
        figures |= json.loads((out / "watch.json").read_text())
    if not (reference / "metrics.json").exists():
        return figures
    if (out / "adapter").exists():
        ours, theirs = map(learnt, (out, reference))
        return figures | {"adapter_gap": float((ours - theirs).norm() / theirs.norm())}
    ours, theirs = map(first_words, (out, reference))
    same = sum(a == b for a, b in zip(ours, theirs, strict=True)) / len(ours)
    return figures | {"questions": len(ours), "same_first_token": same}


def learnt(run: Path) -> torch.Tensor:
    stored = load_file(run / "adapter" / "adapter_model.safetensors")
    return torch.cat([stored[name].flatten() for name in sorted(stored) if "lora_B" in name])


def first_words(run: Path) -> list[list[str]]:
    lines = (run / "predictions.jsonl").read_text().splitlines()
    return [json.loads(line)["replies"][0].split()[:1] for line in lines]


def main() -> int:
    names = [name for name in (*TRAINING, *EVALUATION) if ON_GPU or "zero" not in name]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--at_once", type=int, default=1, help="jobs that share the GPU")
    parser.add_argument("--toy", action="store_true", default=not ON_GPU)
    given = parser.parse_args()
    # The others are compared with the first two, and the last need an adapter.
    waves = (["bf16"], ["evaluate", *list(TRAINING)[1:]], list(EVALUATION)[1:])
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(given.at_once) as pool:
        prepare(work := Path(folder), given.toy)
        passed = []
        for wave in waves:
            chosen = [name for name in wave if name in given.only]
            passed += pool.map(lambda name: job(work, name, 29600 + names.index(name)), chosen)
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
