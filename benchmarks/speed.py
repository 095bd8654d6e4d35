"""Time diagrade against batched `generate`, TRL and llama.cpp, on the same RD-Bench work.

It runs on the CPU, in float32, at one tile, and takes about 11 minutes on two cores. It needs the
`dev` extra, and llama.cpp's `llama-server` on the PATH or in LLAMA_SERVER.

python benchmarks/speed.py [--json] [--data DIR] [--images N] [--only eval|train|llama_cpp ...]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import contenders
import floors
import llama_server
import torch
from contenders import Result, Row, Work

from diagrade.data.folder import Dataset
from diagrade.methods.asking import request_for
from diagrade.models.local.prompter import Prompter
from diagrade.models.local.spec import resolve
from diagrade.models.settings import DEFAULT_MODEL, LocalSettings
from diagrade.progress import note, warn
from diagrade.questions.example import by_image
from diagrade.questions.prompts import reply_for

RACES = {
    "eval": (contenders.our_evaluation, contenders.batched_generate),
    "train": (contenders.our_training, contenders.sft_trainer),
}


def rows_of(data: Path, images: int, model: str, folder: Path) -> list[Row]:
    """The first test images' questions. Every contender reads the same pixels and tokens."""
    dataset, spec = Dataset(data), resolve(model, LocalSettings(), on_gpu=False)
    prompter, rows = Prompter(spec, []), []
    for at, examples in enumerate(by_image(dataset.split("test"))[:images]):
        picture, path = dataset.picture(examples[0].image), folder / f"{at}.png"
        picture.to_pil().save(path)
        for example in examples:
            request, reply = request_for(example.query(picture)), reply_for(example, example.answer)
            completion = spec.processor.tokenizer.decode(prompter.reply_ids(reply))
            rows.append(Row(path, request.text, reply, prompter.text(request), completion))
    return rows


def alone(contender: Callable[..., Any], *arguments: Any) -> Any:
    """Run it in a new process, so that it has cold caches and a peak of its own."""
    note(f"Running {contender.__name__} on {len(arguments[0].rows)} questions.")
    with ProcessPoolExecutor(1, get_context("spawn"), os.dup2, (2, 1)) as process:
        return process.submit(contender, *arguments).result()


def race(name: str, work: Work, sizes: list[int]) -> Result:
    ours, peer = RACES[name]
    trials = {}
    if len(sizes) > 1:
        sample = replace(
            work, rows=work.rows[:: max(1, len(work.rows) // max(sizes))][: max(sizes)]
        )
        results = alone(peer, sample, sizes)
        trials = {size: result["seconds"] for size, result in zip(sizes, results, strict=True)}
    size = min(trials, key=trials.__getitem__, default=sizes[0])
    fast, (slow,) = alone(ours, work), alone(peer, work, [size])
    figures = compared(work, fast, slow) | {"peer_batch_size": size, "peer_trial_seconds": trials}
    return {f"{name}_{key}": value for key, value in figures.items()}


def race_llama_cpp(work: Work, slot_counts: list[int]) -> Result:
    """Each number of slots does all the work, since a sample would spoil the prefix cache."""
    fast = alone(contenders.our_evaluation, work, llama_server.BEFORE_IMAGE)
    results = dict(zip(slot_counts, alone(llama_server.llama_cpp, work, slot_counts), strict=True))
    trials = {slots: result["seconds"] for slots, result in results.items()}
    best = min(trials, key=trials.__getitem__)
    figures = compared(work, fast, results[best]) | {"slots": best, "peer_trial_seconds": trials}
    return {f"llama_cpp_{key}": value for key, value in figures.items()}


def compared(work: Work, fast: Result, slow: Result) -> Result:
    trains = "second_epoch_seconds" in fast
    operations, rate = (
        floors.operations(work, None if trains else fast["output"]),
        floors.best_rate(),
    )
    figures = {
        "speedup": slow["seconds"] / fast["seconds"],
        "ceiling": slow["seconds"] * rate / operations,
        "tflop": operations / 1e12,
        "gflop_a_second": rate / 1e9,
        "seconds": fast["seconds"],
        "peer_seconds": slow["seconds"],
        "peak_mb": fast["peak_mb"],
        "peer_peak_mb": slow["peak_mb"],
    }
    if trains:
        figures["second_epoch_speedup"] = slow["seconds"] / fast["second_epoch_seconds"]
        figures["loss_gap"] = abs(fast["output"] / slow["output"] - 1)
    else:
        pairs = zip(fast["output"], slow["output"], strict=True)
        figures["same_replies"] = sum(one == other for one, other in pairs)
    return figures


def main() -> None:
    races = [*RACES, "llama_cpp"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--data", type=Path, help="an RD-Bench; by default a small one is built")
    parser.add_argument("--images", type=int, default=2)
    parser.add_argument("--model", default=DEFAULT_MODEL, help="one of SmolVLM's family")
    parser.add_argument("--new_tokens", type=int, default=32, help="the cap on every reply")
    parser.add_argument("--batch_sizes", type=int, nargs="+", default=[1, 4, 8], help="the peers'")
    parser.add_argument("--slots", type=int, nargs="+", default=[1, 2, 4], help="llama.cpp's")
    parser.add_argument("--only", nargs="+", choices=races, default=races)
    parser.add_argument("--cpu_time", action="store_true", help="for a busy machine, on one thread")
    given = parser.parse_args()
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    if given.cpu_time:
        os.environ["OMP_NUM_THREADS"] = "1"
        torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        data = given.data or Path(folder) / "rdbench"
        if not given.data:
            size = f"--images={max(40, 8 * given.images)}"
            build = [sys.executable, "-m", "diagrade", "build", "rdbench", f"--out={data}", size]
            subprocess.run(build, check=True, stdout=sys.stderr)
        rows = rows_of(data, given.images, given.model, Path(folder))
        work = Work(given.model, rows, given.new_tokens, given.cpu_time)
        figures: Result = {"questions": len(rows), "threads": torch.get_num_threads()}
        for name in given.only:
            if name in RACES:
                figures |= race(name, work, given.batch_sizes)
            elif llama_server.PROGRAM:
                figures |= race_llama_cpp(work, given.slots)
            else:
                warn(llama_server.MISSING)
                figures["llama_cpp_speedup"] = None
    lines = (f"{k}: {v:.3g}" if isinstance(v, float) else f"{k}: {v}" for k, v in figures.items())
    print(json.dumps(figures) if given.json else "\n".join(lines))


if __name__ == "__main__":
    main()
