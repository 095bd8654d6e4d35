"""llama.cpp's server as a contender of speed.py: in float32, with its prefix cache on."""

import base64
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import requests
import torch
from contenders import Result, Work, one_tile_processor
from PIL import Image
from smolvlm_gguf import convert

from diagrade.images.load import picture_from, png_bytes

PROGRAM = shutil.which(os.environ.get("LLAMA_SERVER", "llama-server"))
MISSING = (
    "llama.cpp is left out, since llama-server is neither on the PATH nor named by LLAMA_SERVER. "
    "conda-forge's package llama.cpp has it."
)
BEFORE_IMAGE = "\n\n"
"""llama.cpp writes this before a picture, as the processor does only after a row of tiles."""


def llama_cpp(work: Work, slot_counts: Sequence[int]) -> list[Result]:
    images = one_tile_processor(work.model).image_processor
    tiles = {path: _tile(path, images) for path in {row.image for row in work.rows}}
    with tempfile.TemporaryDirectory() as folder:
        convert(work.model, Path(folder))
        return [_answered(work, tiles, Path(folder), slots) for slots in slot_counts]


def _answered(work: Work, tiles: dict[Path, str], folder: Path, slots: int) -> Result:
    """Each slot has a cache of its own. So it gets as few pictures as can be, and their prompts
    in the order in which each has the most in common with the one before.
    """
    rows = work.rows
    order = sorted(range(len(rows)), key=lambda at: (rows[at].image, rows[at].prompt))
    pictures = [[at for at in order if rows[at].image == path] for path in sorted(tiles)]
    runs = [run for own in pictures for run in np.array_split(own, max(1, slots // len(pictures)))]
    with _server(folder, slots) as (url, server):
        marker = _call("GET", f"{url}/props")["media_marker"]

        def ask(at: int, slot: int) -> str:
            text = rows[at].prompt.replace("<image>", marker)
            prompt = {"prompt_string": text, "multimodal_data": [tiles[rows[at].image]]}
            body = {"prompt": prompt, "id_slot": slot, "cache_prompt": True}
            body |= {"samplers": ["temperature"], "temperature": 0, "n_predict": work.new_tokens}
            return _call("POST", f"{url}/completion", json=body)["content"].strip()

        def share(slot: int) -> list[tuple[int, str]]:
            return [(at, ask(at, slot)) for run in runs[slot::slots] for at in run]

        def answer() -> list[str]:
            with ThreadPoolExecutor(slots) as pool:
                pairs = [pair for own in pool.map(share, range(slots)) for pair in own]
            return [reply for _, reply in sorted(pairs)]

        before = sum(server.cpu_times())
        result = work.timed(answer) | {"peak_mb": server.memory_info().rss // 2**20}
        if work.cpu_time:
            result["seconds"] = sum(server.cpu_times()) - before
        return result


@contextmanager
def _server(folder: Path, slots: int) -> Iterator[tuple[str, psutil.Popen]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    line = [PROGRAM, "--model", folder / "model.gguf", "--mmproj", folder / "mmproj.gguf"]
    line += ["--host", "127.0.0.1", "--port", port, "--offline", "--threads"]
    line += [torch.get_num_threads(), "--parallel", slots, "--ctx-size", 1024 * slots]
    # Its cache, and its flash attention, would round keys and values to 16 bits.
    line += ["--cache-type-k", "f32", "--cache-type-v", "f32", "--flash-attn", "off"]
    url, log = f"http://127.0.0.1:{port}", folder / "server.log"
    with (
        log.open("w") as output,
        psutil.Popen([*map(str, line)], stdout=output, stderr=subprocess.STDOUT) as server,
    ):
        try:
            while not _is_ready(url):
                if server.poll() is not None:
                    sys.exit(f"llama-server didn't start:\n{log.read_text()[-2000:]}")
                time.sleep(0.2)
            yield url, server
        finally:
            with suppress(psutil.NoSuchProcess):
                server.terminate()


def _is_ready(url: str) -> bool:
    with suppress(requests.RequestException):
        return _call("GET", f"{url}/health")["status"] == "ok"
    return False


def _call(method: str, url: str, **options: Any) -> Any:
    with requests.Session() as session:
        session.trust_env = False  # A proxy would be timed too.
        response = session.request(method, url, timeout=600, **options)
    response.raise_for_status()
    return response.json()


def _tile(path: Path, images: Any) -> str:
    """The processor's own pixels, since llama.cpp would scale a picture in another way."""
    made = images([Image.open(path)], do_rescale=False, do_normalize=False, return_tensors="np")
    tile = picture_from(made["pixel_values"][0, 0].transpose(1, 2, 0).astype("u1"))
    return base64.b64encode(png_bytes(tile)).decode()
