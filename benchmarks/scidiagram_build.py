"""SciDiagram-Robust's build at full size, from made sources as large as ScienceQA and ChartQA.

python benchmarks/scidiagram_build.py FOLDER [--hub]    # a new folder, which needs 4 GB
"""

import argparse
import io
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from PIL import Image, ImageDraw
from pyarrow import parquet

PROBLEMS = {"train": 12_726, "val": 4_241, "test": 4_241}
CHART_QUESTIONS = {"train": (7_398, 20_901), "val": (960, 960), "test": (1_250, 1_250)}
TOPICS = ("physics", "chemistry", "biology", "geography", "geography", "earth-science")
Record = dict[str, Any]


def drawn(size: tuple[int, int], noise: int, seed: int) -> bytes:
    """Bars, and a patch of noise that gives the file the weight of a real one."""
    rng, image = np.random.default_rng(seed), Image.new("RGB", size, "white")
    for x in range(40, size[0] - 40, 60):
        top = int(rng.integers(size[1] - 30))
        ImageDraw.Draw(image).rectangle((x, top, x + 40, size[1] - 20), "steelblue")
    image.paste(Image.fromarray(rng.integers(256, size=(noise, noise, 3), dtype=np.uint8)))
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def distinct(pictures: list[bytes], name: str) -> bytes:
    """Readers ignore what follows a PNG's end, so each file differs without being encoded."""
    return random.Random(name).choice(pictures) + name.encode()


def problems(split: str, pictures: list[bytes]) -> Iterator[tuple[Record, bytes | None]]:
    for number in range(PROBLEMS[split]):
        record = {
            "question": f"Which of the samples in figure {split} {number} is the warmest?",
            "choices": ["sample A", "sample B", "sample C"],
            "answer": number % 3,
            "hint": "The diagrams show samples of gas in closed, rigid containers. " * 3,
            "topic": TOPICS[number // 2 % len(TOPICS)],
            "category": f"Unit {number % 23}",
            "lecture": "Temperature follows the particles' kinetic energy. " * 15,
        }
        yield record, distinct(pictures, f"{split}{number}") if number % 2 else None


def chart_questions(split: str, part: int) -> Iterator[tuple[Record, str]]:
    """Three questions have two charts."""
    for number in range(CHART_QUESTIONS[split][part]):
        query = f"What was the share in year {number} of the {split} survey, part {part}?"
        yield {"query": query, "label": str(number % 97)}, f"{split}_{part}_{number * 2 // 3}.png"


def write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def own_layouts(folder: Path, figures: list[bytes], charts: list[bytes]) -> None:
    listed: dict[int, Record] = {}
    for split in PROBLEMS:
        for record, image in problems(split, figures):
            if image:
                write(folder / f"scienceqa/images/{split}/{len(listed)}/image.png", image)
            listed[len(listed)] = record | {"split": split, "image": image and "image.png"}
        for part, kind in enumerate(("human", "augmented")):
            records = [record | {"imgname": name} for record, name in chart_questions(split, part)]
            write(folder / f"chartqa/{split}/{split}_{kind}.json", json.dumps(records).encode())
            for name in {record["imgname"] for record in records}:
                write(folder / f"chartqa/{split}/png/{name}", distinct(charts, name))
    write(folder / "scienceqa/problems.json", json.dumps(listed).encode())


def hub_layouts(folder: Path, figures: list[bytes], charts: list[bytes]) -> None:
    for split in PROBLEMS:
        tables = {
            "scienceqa": list(problems(split, figures)),
            "chartqa": [
                (row | {"label": [row["label"]], "human_or_machine": part}, distinct(charts, name))
                for part in (0, 1)
                for row, name in chart_questions(split, part)
            ],
        }
        for source, table in tables.items():
            rows = [row | {"image": data and {"bytes": data, "path": ""}} for row, data in table]
            (folder / source).mkdir(exist_ok=True)
            file = folder / source / f"{split}.parquet"
            parquet.write_table(pa.Table.from_pylist(rows), file, row_group_size=100)


def megabytes(*folders: Path) -> float:
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return sum(path.stat().st_size for path in files) / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--hub", action="store_true", help="Parquet files, as on the Hub")
    parser.add_argument("--only-sources", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    folder = given.folder
    if given.only_sources:
        folder.mkdir(parents=True)
        kinds = [((750, 429), 165), ((800, 557), 120)]  # About 85 kB and 48 kB, as real ones are.
        figures, charts = ([drawn(*kind, seed) for seed in range(8)] for kind in kinds)
        (hub_layouts if given.hub else own_layouts)(folder, figures, charts)
        return
    # In a process of its own, since a child's peak memory starts from its parent's.
    subprocess.run([sys.executable, *sys.argv, "--only-sources"], check=True)
    sources = [folder / "scienceqa", folder / "chartqa"]
    flags = [f"--{path.name}={path}" for path in (*sources, folder / "out")]
    began = time.perf_counter()
    job = subprocess.Popen([sys.executable, "-m", "diagrade", "build", "scidiagram", *flags])
    _, status, used = os.wait4(job.pid, 0)
    if status:
        sys.exit("The build failed.")
    seconds, cpu = time.perf_counter() - began, used.ru_utime + used.ru_stime
    print(f"Time: {seconds:.1f} s, and {cpu:.1f} s of CPU")
    print(f"Peak memory, with mapped files: {used.ru_maxrss / 2**10:.0f} MB")
    print(f"Disk: {megabytes(folder / 'out'):.0f} MB, from {megabytes(*sources):.0f} MB of sources")


if __name__ == "__main__":
    main()
