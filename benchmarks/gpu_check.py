"""Check both fast paths against the plain ones, on a Qwen2.5-VL-7B-shaped model.

The weights are random, so nothing is downloaded. Without a GPU it runs at toy size.
It exits with 1 if the paths differ in float32, or if a check ran out of memory.

python benchmarks/gpu_check.py [--json] [--images N] [--only CHECK...]
"""

import argparse
import gc
import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from random_qwen import random_network, samples_on, save_outline

from diagrade.models.local import comparison
from diagrade.models.local.backbone import Backbone
from diagrade.models.local.comparison import Run, start_training, training_gaps, variant
from diagrade.models.local.loss import Sample
from diagrade.models.local.spec import resolve
from diagrade.models.protocol import Reply
from diagrade.models.settings import LocalSettings, LoraSettings

MAX_PIXELS, PACK_TOKENS = 1003520, 8192  # As in configs/model/qwen2_5_vl_7b.yaml.
ON_GPU = torch.cuda.is_available()

Figures = dict[str, Any]
Images = Sequence[Sequence[Sample]]


def infer(subject: Backbone, images: Images, **changes: Any) -> Run:
    samples = [sample for image in images for sample in image]
    return comparison.infer(variant(subject, **changes), samples)


def train(subject: Backbone, images: Images, **changes: Any) -> Run:
    return comparison.train(variant(subject, **changes), images)


def inference(subject: Backbone, images: Images) -> Iterator[Figures]:
    for fast_path in (True, False):  # Kernels load on first use.
        infer(subject, [images[0][:2]], fast_path=fast_path)
    fast = infer(subject, images)
    plain = infer(subject, images, fast_path=False, batch_size=len(images[0]))
    yield {"check": "inference", **costs(fast, plain), **agreement(fast.output, plain.output)}
    # Rounding alone makes replies differ, so see how far the plain path agrees with itself.
    other = infer(subject, images[:1], fast_path=False, batch_size=8)
    yield {
        "check": "inference_plain_in_batches_of_8",
        "seconds_per_image": other.seconds,
        "peak_gib": other.peak_gib,
        **agreement(other.output, plain.output[: len(other.output)]),
    }


def training(subject: Backbone, images: Images) -> Iterator[Figures]:
    images = images[:2]
    start_training(subject, LoraSettings())
    for fast_path in (True, False):
        train(subject, [images[0][:2]], fast_path=fast_path)
    fast, plain = train(subject, images), train(subject, images, fast_path=False)
    yield {
        "check": "training",
        "images": len(images),
        **costs(fast, plain),
        **training_gaps(fast, plain),
    }
    lean = train(subject, images, gradient_checkpointing=True)
    figures = {"seconds": lean.seconds, "peak_gib": lean.peak_gib, **training_gaps(lean, fast)}
    yield {"check": "training_fast_with_checkpointing", **figures}


def float32(subject: Backbone, images: Images) -> Iterator[Figures]:
    torch.backends.cudnn.allow_tf32 = False
    few = [samples[:4] for samples in images[:2]]
    fast, plain = infer(subject, few).output, infer(subject, few, fast_path=False).output
    gap = max(abs(a.confidence / b.confidence - 1) for a, b in zip(fast, plain, strict=True))
    figures = {**agreement(fast, plain), "confidence_gap": gap}
    yield {"check": "inference", **figures, "same": figures["same_reply"] == 1 and gap < 1e-2}
    start_training(subject, LoraSettings())
    figures = training_gaps(train(subject, few), train(subject, few, fast_path=False))
    yield {"check": "training", **figures, "same": within_rounding(figures)}


def within_rounding(gaps: Figures) -> bool:
    """Whether two trainings in float32 agree."""
    return gaps["loss_gap"] < 1e-5 and gaps["gradient_gap"] < 1e-3


def costs(fast: Run, plain: Run) -> Figures:
    return {
        "speedup": plain.seconds / fast.seconds,
        "fast_seconds": fast.seconds,
        "plain_seconds": plain.seconds,
        "fast_peak_gib": fast.peak_gib,
        "plain_peak_gib": plain.peak_gib,
    }


def agreement(replies: Sequence[Reply], others: Sequence[Reply]) -> Figures:
    pairs = [(a.text.split(), b.text.split()) for a, b in zip(replies, others, strict=True)]
    return {
        "questions": len(pairs),
        "distinct_replies": len({reply.text for reply in others}),
        "same_first_token": sum(a[:1] == b[:1] for a, b in pairs) / len(pairs),
        "same_reply": sum(a == b for a, b in pairs) / len(pairs),
    }


def show(figures: Figures, as_json: bool) -> None:
    words = (f"{k} {v:.3g}" if isinstance(v, float) else f"{k} {v}" for k, v in figures.items())
    print(json.dumps(figures) if as_json else ", ".join(words), flush=True)


def main() -> int:
    checks = {check.__name__: check for check in (inference, training, float32)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each result")
    parser.add_argument("--images", type=int, default=4 if ON_GPU else 2)
    parser.add_argument("--max_pixels", type=int, default=MAX_PIXELS if ON_GPU else 112 * 112)
    parser.add_argument("--pack_tokens", type=int, default=PACK_TOKENS)
    parser.add_argument("--only", nargs="+", choices=list(checks), default=list(checks))
    given = parser.parse_args()
    device, passed = torch.device("cuda" if ON_GPU else "cpu"), True
    images = [samples_on(image, given.max_pixels) for image in range(given.images)]
    machine = torch.cuda.get_device_name() if ON_GPU else "CPU, at toy size"
    versions = {"torch": torch.__version__, "transformers": transformers.__version__}
    sizes = {name: vars(given)[name] for name in ("images", "max_pixels", "pack_tokens")}
    show({"check": "setup", "device": machine, **versions, **sizes}, given.json)
    with tempfile.TemporaryDirectory() as folder:
        save_outline(Path(folder), toy=not ON_GPU)
        for name in given.only:
            dtype: Any = "float32" if name == "float32" else "bfloat16"
            settings = LocalSettings(
                dtype=dtype, max_pixels=given.max_pixels, pack_tokens=given.pack_tokens
            )
            try:
                spec = resolve(folder, settings, ON_GPU)
                subject = Backbone(spec, network=random_network(Path(folder), dtype, device))
                for figures in checks[name](subject, images):
                    show({"dtype": dtype, **figures}, given.json)
                    passed &= figures.get("same", True)
            except torch.OutOfMemoryError:
                show({"dtype": dtype, "check": name, "error": "out of memory"}, given.json)
                passed = False
            subject = None
            gc.collect()
            torch.cuda.empty_cache()
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
