"""Run real `train` and `evaluate` jobs on a GPU, on a Qwen2.5-VL-7B-shaped model.

The weights are random and take 17 GB in the temporary folder. Without a GPU it runs at toy size,
without DeepSpeed or the cramped job. The jobs that end in "_two_ranks" need two GPUs. Each prints a
line of JSON. Any failure makes the status 1.

python benchmarks/gpu_jobs.py [--only JOB...] [--at_once N] [--toy] [--folder DIR]
"""

import argparse
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import torch
from lightning import Callback
from random_qwen import NEW_TOKENS, random_network, samples_on, save_outline
from safetensors.torch import load_file

HERE = Path(__file__).resolve().parent
ON_GPU = torch.cuda.is_available()
STEPS = 4
_QLORA = ["--config", HERE.parent / "configs/model/qwen2_5_vl_7b_qlora.yaml"]
_ZERO2 = ["--trainer.strategy", "deepspeed_stage_2"]
TRAINING = {
    "bf16": [],
    "zero3": ["--trainer.strategy", "deepspeed_stage_3"],
    "4bit": _QLORA,
    "preempted": [],
    "zero2": _ZERO2,
    "8bit": ["--local.quantization", "8bit"],
    "ddp": ["--trainer.strategy", "ddp"],
    "zero2_4bit": [*_ZERO2, *_QLORA],
    "float16": ["--trainer.precision", "16-mixed"],
}
TRAINING |= {f"{name}_two_ranks": TRAINING[name] for name in ("ddp", "zero2", "zero3")}
PREEMPTED = ("preempted", "zero2", "zero3")
# The training job whose adapter each one takes, and its own options.
EVALUATION = {
    "evaluate": ("bf16", []),
    "evaluate_4bit": ("4bit", []),
    "evaluate_methods": ("bf16", ["--methods", "[few_shot, amcv]", "--limit", 46]),
    "evaluate_cramped": ("bf16", []),
}


class Watch(Callback):
    """Runs inside each job: records its memory, and plays the scheduler."""

    def setup(self, trainer: Any, *_: Any, **__: Any) -> None:
        if os.environ["JOB"] == "evaluate_cramped":  # It gets less than the same job took before.
            peak = watched(Path(trainer.default_root_dir).with_name("evaluate"))["peak_gib"]
            total = torch.cuda.get_device_properties(0).total_memory
            torch.cuda.set_per_process_memory_fraction(0.995 * peak * 2**30 / total)

    def on_train_batch_start(self, trainer: Any, *_: Any) -> None:
        if os.environ["JOB"] in PREEMPTED and trainer.global_step == 1:
            signal.raise_signal(signal.SIGTERM)

    def teardown(self, trainer: Any, *_: Any, **__: Any) -> None:
        if ON_GPU:
            figures = {
                "peak_gib": round(torch.cuda.max_memory_allocated() / 2**30, 2),
                "reserved_gib": round(torch.cuda.max_memory_reserved() / 2**30, 2),
                "out_of_memory_errors": torch.cuda.memory_stats()["num_ooms"],
            }
            Path(trainer.default_root_dir, "watch.json").write_text(json.dumps(figures))


def watched(run: Path) -> dict[str, Any]:
    return json.loads((run / "watch.json").read_text()) if ON_GPU else {}


def prepare(work: Path, toy: bool) -> None:
    save_outline(work / "model", toy)
    network = random_network(work / "model", "bfloat16", torch.device("cuda" if ON_GPU else "cpu"))
    network.save_pretrained(work / "model")
    del network
    torch.cuda.empty_cache()
    (work / "data").mkdir(exist_ok=True)
    for split, images in {"train": range(6), "val": [6], "test": range(7, 13)}.items():
        rows = []
        for image in images:
            samples = samples_on(image, 112 * 112 if toy else 1003520)
            samples[0].request.images[0].to_pil().save(work / "data" / f"{image}.png")
            rows += [
                {"image": f"{image}.png", "question": each.request.text, "answer": [each.reply]}
                for each in samples
            ]
        (work / "data" / f"{split}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (work / "prepared").touch()


def arguments(work: Path, name: str) -> list[str]:
    line = ["--config", HERE.parent / "configs/model/qwen2_5_vl_7b.yaml"]
    if name in TRAINING:
        line = ["train", *line, *TRAINING[name], "--trainer.max_steps", STEPS, "--optim.lr", 1e-4]
        line += ["--eval.every_n_steps", STEPS, "--eval.limit", 4]
    else:
        base, options = EVALUATION[name]
        line = ["evaluate", *line, *TRAINING[base], *options, "--adapter", work / base]
        line += ["--batch_size", 128]
    line += ["--trainer.devices", 2 if name.endswith("_two_ranks") else 1]
    line += ["--model", work / "model", "--data", work / "data", "--out", work / name]
    line += ["--trainer.callbacks", json.dumps([{"class_path": "gpu_jobs.Watch"}])]
    return [*map(str, line), "--wandb.mode=disabled", f"--max_new_tokens={NEW_TOKENS}"]


def job(work: Path, name: str, earlier: dict[str, Future[bool]]) -> bool:
    def has_passed(other: str) -> bool:
        """In this call, or in an earlier one on the same folder."""
        return earlier[other].result() if other in earlier else (work / other / "passed").exists()

    shutil.rmtree(work / name, ignore_errors=True)  # It would resume what a killed call left.
    reference = "bf16" if name in TRAINING else "evaluate"
    needs = [EVALUATION[name][0]] if name in EVALUATION else []
    needs += [reference] if name == "evaluate_cramped" else []
    if not all(map(has_passed, needs)):
        print(json.dumps({"job": name, "passed": False, "needs": needs}), flush=True)
        return False
    path, port = os.pathsep.join([str(HERE), *sys.path[1:]]), 29600 + len(earlier)
    variables = os.environ | {"JOB": name, "PYTHONPATH": path, "MASTER_PORT": str(port)}
    command = [sys.executable, "-m", "diagrade", *arguments(work, name)]
    started, expected = time.perf_counter(), [143, 0] if name in PREEMPTED else [0]
    with (work / f"{name}.log").open("w") as log:
        statuses = [
            subprocess.call(command, env=variables, stdout=log, stderr=log) for _ in expected
        ]
    figures = {"statuses": statuses, "seconds": round(time.perf_counter() - started)}
    if passed := statuses == expected:
        figures |= results(work / name, work / reference if has_passed(reference) else None)
        passed = name != "evaluate_cramped" or figures["out_of_memory_errors"] > 0
    if passed:
        (work / name / "passed").touch()
    else:
        print(f"{name}: {Path(log.name).read_text()[-2500:]}", file=sys.stderr)
    print(json.dumps({"job": name, "passed": passed, **figures}), flush=True)
    return passed


def results(out: Path, reference: Path | None) -> dict[str, Any]:
    metrics = json.loads((out / "metrics.json").read_text())
    figures = {name: metrics[name] for name in ("train/loss", "val/loss") if name in metrics}
    figures |= watched(out)
    if reference is None or out.name == "evaluate_methods":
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


def can_run(name: str) -> bool:
    if not ON_GPU:
        return not re.search("zero|cramped", name)
    return torch.cuda.device_count() > 1 or not name.endswith("_two_ranks")


def main() -> int:
    names = [*filter(can_run, (*TRAINING, *EVALUATION))]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--at_once", type=int, default=1, help="jobs that share the GPU")
    parser.add_argument("--toy", action="store_true", default=not ON_GPU)
    parser.add_argument("--folder", type=Path, help="keeps the weights, runs and logs")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(given.at_once) as pool:
        work = given.folder or Path(folder)
        if not (work / "prepared").exists():
            prepare(work, given.toy)
        jobs: dict[str, Future[bool]] = {}
        for name in filter(given.only.__contains__, names):
            jobs[name] = pool.submit(job, work, name, dict(jobs))
    return int(not all(each.result() for each in jobs.values()))


if __name__ == "__main__":
    sys.exit(main())
