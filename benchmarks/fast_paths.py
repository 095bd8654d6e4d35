"""Time the fast and plain paths on the same RD-Bench questions, with cold caches.

python benchmarks/fast_paths.py DATASET [--images N] [--model NAME]
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import torch

from diagrade.datasets.folder import Dataset
from diagrade.experiment.data import lessons_for
from diagrade.models.local.backbone import Backbone
from diagrade.models.local.lora import add_adapter
from diagrade.models.local.loss import Lesson, summed_loss
from diagrade.models.local.model import LocalModel
from diagrade.models.local.spec import resolve
from diagrade.models.settings import DEFAULT_MODEL, LocalSettings, LoraSettings
from diagrade.questions.example import by_image

NEW_TOKENS = 32


def load(name: str, fast: bool) -> Backbone:
    on_gpu = torch.cuda.is_available()
    backbone = Backbone(resolve(name, LocalSettings(fast_path=fast, feature_cache_mb=0), on_gpu))
    backbone.network.to("cuda" if on_gpu else "cpu")
    return backbone


def infer(backbone: Backbone, images: list[list[Lesson]]) -> tuple[float, list[str]]:
    started, replies = time.perf_counter(), []
    for lessons in images:
        requests = [replace(lesson.request, max_new_tokens=NEW_TOKENS) for lesson in lessons]
        replies += LocalModel(backbone).generate(requests)
    return time.perf_counter() - started, [reply.text for reply in replies]


def train(backbone: Backbone, images: list[list[Lesson]]) -> tuple[float, float]:
    add_adapter(backbone, LoraSettings())
    batches = images if backbone.spec.packs else [[one] for image in images for one in image]
    started, total = time.perf_counter(), 0.0
    for lessons in batches:
        loss = summed_loss(backbone, lessons)
        loss.backward()
        total += loss.item()
    return time.perf_counter() - started, total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--images", type=int, default=2)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    given = parser.parse_args()
    dataset = Dataset(given.dataset)
    images = [
        lessons_for(dataset, rows) for rows in by_image(dataset.split("test"))[: given.images]
    ]

    fast, plain = load(given.model, True), load(given.model, False)
    (fast_time, fast_replies), (plain_time, replies) = infer(fast, images), infer(plain, images)
    same = sum(one == other for one, other in zip(fast_replies, replies, strict=True))
    print(f"inference: {fast_time:.1f} s against {plain_time:.1f} s, {plain_time / fast_time:.1f}x")
    print(f"  the same reply: {same} of {len(replies)}")
    (fast_time, fast_loss), (plain_time, loss) = train(fast, images), train(plain, images)
    print(f"training: {fast_time:.1f} s against {plain_time:.1f} s, {plain_time / fast_time:.1f}x")
    print(f"  relative difference in loss: {abs(fast_loss - loss) / loss:.1e}")


if __name__ == "__main__":
    main()
