"""Time `evaluate` and `train` from start to exit, with a model that takes next to no time itself.

The rows of an RD-Bench build's test split are repeated, on copies of its images, up to each size.

python benchmarks/commands.py RDBENCH [--questions 1000 77000] [--train] [--source OTHER/src]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path

from diagrade.data.folder import Dataset
from diagrade.files import file_digest, write_json, write_jsonl
from diagrade.models.protocol import Reply, Request

_HERE = Path(__file__).resolve().parent


class Terse:
    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        return [Reply("A") for _ in requests]


def enlarged(source: Dataset, folder: Path, questions: int) -> None:
    def rows() -> Iterator[object]:
        for turn in count():
            for row in source.split("test"):
                image = folder / str(turn) / row.image
                if not image.exists():
                    # A changed pixel makes it another picture, with replies of its own.
                    changed = source.picture(row.image).to_pil()
                    changed.putpixel((0, 0), (turn % 256, turn // 256, 0))
                    image.parent.mkdir(parents=True, exist_ok=True)
                    changed.save(image, compress_level=1)
                yield row.row() | {"id": f"{turn}-{row.id}", "image": f"{turn}/{row.image}"}

    write_jsonl(folder / "test.jsonl", islice(rows(), questions))
    hashes = {"row_hashes": {"test": file_digest(folder / "test.jsonl")}}
    write_json(folder / "manifest.json", source.manifest.model_dump(mode="json") | hashes)


def timed(source: Path, *arguments: object) -> dict[str, float]:
    """Run a command of the diagrade in `source`, in a new process."""
    line = [sys.executable, "-m", "diagrade", *map(str, arguments)]
    variables = os.environ | {"PYTHONPATH": os.pathsep.join([str(source), str(_HERE)])}
    started, quiet = time.perf_counter(), [(os.POSIX_SPAWN_DUP2, 2, 1)]
    _, status, usage = os.wait4(os.posix_spawn(line[0], line, variables, file_actions=quiet), 0)
    if status:
        sys.exit("The command failed.")
    return {
        "seconds": round(time.perf_counter() - started, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak_mb": usage.ru_maxrss // 1024,
    }


def jobs(given: argparse.Namespace, folder: Path) -> Iterator[tuple[str, list[object]]]:
    for questions in given.questions:
        if not ((data := folder / f"data-{questions}") / "manifest.json").exists():
            enlarged(Dataset(given.rdbench), data, questions)
        model = json.dumps({"class_path": "commands.Terse"})
        yield f"evaluate {questions}", ["evaluate", "--data", data, "--model", model]
    if given.train:
        # In a process of its own, since a child's peak memory starts from its parent's.
        if not (tiny := folder / "tiny").exists():
            code = (
                "import pathlib, sys, tests.tiny as t; t.save_tiny_model(pathlib.Path(sys.argv[1]))"
            )
            subprocess.run(
                [sys.executable, "-c", code, tiny], cwd=_HERE.parent, stdout=2, check=True
            )
        one_step = ["--trainer.max_steps", 1, "--trainer.limit_val_batches", 1]
        yield "train", ["train", "--data", given.rdbench, "--model", tiny, *one_step]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rdbench", type=Path)
    parser.add_argument("--questions", type=int, nargs="*", default=[1000, 77000])
    parser.add_argument("--train", action="store_true", help="Also one step of a tiny model.")
    parser.add_argument("--wandb", choices=["disabled", "offline"], default="disabled")
    parser.add_argument("--source", type=Path, default=_HERE.parent / "src")
    parser.add_argument("--folder", type=Path, help="Keep the datasets and the runs here.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = given.folder or Path(temporary)
        for name, line in jobs(given, folder):
            out = tempfile.mkdtemp(prefix="run-", dir=folder)
            figures = timed(given.source, *line, "--out", out, "--wandb.mode", given.wandb)
            print(json.dumps({"command": name, **figures}), flush=True)


if __name__ == "__main__":
    main()
