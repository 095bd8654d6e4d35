"""Run all that has never run on a GPU, the riskiest first, in pieces of under 10 minutes.

It downloads nothing. The same command goes on after the last piece that ended. Without a GPU it
runs at toy size, and skips what needs one. Any failure makes the status 1. Run it from the
checkout's root.

python -m benchmarks.gpu_all [--folder DIR] [--pieces N] [--only PIECE...] [--retry] [--models ...]
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch

from diagrade.files import atomic
from tests.tiny import FAMILIES, MIXTURES, NEWER_FAMILIES

LIMIT = 570  # seconds
GPUS = torch.cuda.device_count()
_COMPARISONS = ["paths", "parts", "objectives", "doctor_float32", "doctor_bfloat16"]
_PRECISIONS = ["bfloat16", "bfloat16_mixed", "bfloat16_plain", "float16", "float32", "4bit", "8bit"]
_PROGRAMS = ["all_objectives", "own_trainer", "loaded_model"]


def pieces(folder: Path, models: list[str]) -> dict[str, list[Any] | None]:
    """Python's arguments for each piece, or None if this machine has too few GPUs for it."""

    def tiny(family: str, cases: list[str]) -> list[str]:
        return ["-m", "benchmarks.gpu_families", "--only", family, "--cases", *cases]

    def job(name: str, gpus: int = 0) -> dict[str, list[Any] | None]:
        line = ["benchmarks/gpu_jobs.py", "--folder", folder / "jobs", "--only", name]
        return {f"job_{name}": line if gpus <= GPUS else None}

    older = [family for family in FAMILIES if family not in NEWER_FAMILIES]
    long_pack = ["benchmarks/pack_length.py", "--random_qwen"]
    doctor = ["-m", "diagrade", "doctor"]
    large = ["--config", "configs/model/qwen2_5_vl_7b.yaml", "--adapter", folder / "jobs" / "bf16"]
    large += ["--model", folder / "jobs" / "model"]
    large += [] if GPUS else ["--local.max_pixels=12544", "--questions=2"]
    return {
        # A wrong number is the worst fault, so the comparisons with the plain paths come first.
        **{f"paths_{f}": tiny(f, _COMPARISONS) for f in (*NEWER_FAMILIES, *MIXTURES, *older)},
        "long_pack_float32": [*long_pack, "--dtype=float32"],
        **{f"published_{Path(name).name}": [*doctor, "--model", name] for name in models},
        "speed": ["benchmarks/gpu_check.py", "--json"],
        "long_pack_bfloat16": [*long_pack, "--dtype=bfloat16"],
        **job("bf16"),  # Later pieces use its weights and its adapter.
        "doctor": [*doctor, *large],
        **job("ddp_two_ranks", 2),
        **job("zero2_two_ranks", 2),
        **job("zero3_two_ranks", 2),
        **{f"programs_{f}": tiny(f, _PROGRAMS) for f in ("qwen2_5_vl", *NEWER_FAMILIES)},
        **{f"precisions_{f}": tiny(f, _PRECISIONS) for f in (*NEWER_FAMILIES, *MIXTURES)},
        # These have run, but only at toy size.
        **job("zero2", 1),
        **job("zero2_4bit", 1),
        **job("4bit"),
        **job("evaluate_4bit"),
        **job("8bit"),
        **job("preempted"),
        **job("ddp"),
    }


def run(arguments: list[Any], log: Path) -> str:
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "WANDB_MODE": "disabled"}
    command = [sys.executable, *map(str, arguments)]
    with log.open("w") as output:
        piece = subprocess.Popen(
            command, env=offline, stdout=output, stderr=output, start_new_session=True
        )
        try:
            return "failed" if piece.wait(LIMIT) else "passed"
        except subprocess.TimeoutExpired:
            return "timeout"
        finally:
            with suppress(ProcessLookupError):  # Its jobs and ranks would keep the GPU's memory.
                os.killpg(piece.pid, signal.SIGKILL)
            piece.wait()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=Path("runs/gpu_all"))
    parser.add_argument("--pieces", type=int, help="stop after so many")
    parser.add_argument("--only", nargs="+", metavar="PIECE")
    parser.add_argument("--retry", action="store_true", help="run the failed ones again")
    parser.add_argument("--models", nargs="+", default=[], help="already on this machine")
    given = parser.parse_args()
    folder = given.folder.resolve() / ("gpu" if GPUS else "cpu")
    every, record = pieces(folder, given.models), folder / "results.json"
    if unknown := set(given.only or ()) - every.keys():
        parser.error(f"{', '.join(unknown)} isn't a piece. Choose from {', '.join(every)}.")
    folder.mkdir(parents=True, exist_ok=True)
    results = json.loads(record.read_text()) if record.exists() else {}

    def state(name: str) -> str:
        return "skipped" if every[name] is None else results.get(name, {}).get("state", "waiting")

    failures = ("failed", "timeout")
    due = ("waiting", *failures) if given.retry else ("waiting",)
    names = [name for name in every if state(name) in due and name in (given.only or every)]
    for name in names[: given.pieces]:
        log, started = folder / f"{name}.log", time.perf_counter()
        print(f"Running {name}, into {log}.", file=sys.stderr, flush=True)
        ended = run(every[name], log)
        results[name] = {"state": ended, "seconds": round(time.perf_counter() - started)}
        with atomic(record) as draft:
            draft.write_text(json.dumps(results, indent=1))
    for name in every:
        print(f"{state(name):<9}{name}")
    return int(any(state(name) in failures for name in every))


if __name__ == "__main__":
    sys.exit(main())
