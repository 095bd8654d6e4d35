"""What a question costs in a short and in a long pack, with block-sparse and with dense attention.

All of a picture's questions are one pack. Training is checkpointed, as for a large model on a GPU.
It exits with 1 if the two kinds of attention disagree in float32.

python benchmarks/pack_length.py [--questions 23 230] [--model NAME | --random_qwen] [--dtype ...]
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import torch
from gpu_check import MAX_PIXELS, ON_GPU, agreement, within_rounding
from random_qwen import random_network, samples_on, save_outline

from diagrade.models.local import comparison
from diagrade.models.local.attention import use_sparse_attention
from diagrade.models.local.backbone import Backbone
from diagrade.models.local.comparison import Run
from diagrade.models.local.loss import Sample
from diagrade.models.local.spec import resolve
from diagrade.models.settings import DEFAULT_MODEL, LocalSettings, LoraSettings


def compare(backbone: Backbone, pictures: list[list[Sample]]) -> Iterator[dict[str, Any]]:
    def both(run: Callable[[list[Sample]], Run], samples: list[Sample]) -> tuple[Run, Run]:
        runs = []
        for sparse in (True, False):
            use_sparse_attention(backbone.decoder, sparse)
            run(samples[:2])  # Kernels load on first use, and the picture is encoded.
            runs.append(run(samples))
        return runs[0], runs[1]

    def costs(work: str, count: int, sparse: Run, dense: Run) -> dict[str, Any]:
        runs = {"sparse": sparse, "dense": dense}
        times = {f"{name}_ms_a_question": 1e3 * run.seconds / count for name, run in runs.items()}
        peaks = {f"{name}_peak_gib": run.peak_gib for name, run in runs.items() if ON_GPU}
        return {"work": work, "questions": count, **times, **peaks}

    for samples in pictures:
        sparse, dense = both(lambda own: comparison.infer(backbone, own), samples)
        same = agreement(sparse.output, dense.output)["same_reply"]
        # Among hundreds of replies, rounding may tip a near tie even in float32.
        figures = {"same_reply": same, "same": same >= 0.98}
        yield costs("inference", len(samples), sparse, dense) | figures
    comparison.start_training(backbone, LoraSettings())
    for samples in pictures:
        sparse, dense = both(lambda own: comparison.train(backbone, [own]), samples)
        gaps = comparison.training_gaps(sparse, dense)
        yield (
            costs("training", len(samples), sparse, dense) | gaps | {"same": within_rounding(gaps)}
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, nargs="+", default=[23, 230])
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--random_qwen", action="store_true", help="as in gpu_check.py")
    parser.add_argument("--dtype", choices=["float32", "bfloat16"], default="float32")
    given = parser.parse_args()
    device, passed = torch.device("cuda" if ON_GPU else "cpu"), True
    pixels = MAX_PIXELS if ON_GPU or not given.random_qwen else 112 * 112
    settings = LocalSettings(
        dtype=given.dtype, max_pixels=pixels, pack_tokens=10**6, gradient_checkpointing=True
    )
    with tempfile.TemporaryDirectory() as folder:
        if given.random_qwen:
            save_outline(Path(folder), toy=not ON_GPU)
            network = random_network(Path(folder), given.dtype, device)
            backbone = Backbone(resolve(folder, settings, ON_GPU), network=network)
            pictures = [samples_on(0, pixels, count) for count in given.questions]
        else:
            backbone = Backbone(resolve(given.model, settings, ON_GPU), device)
            pictures = [comparison.flowchart_samples(count) for count in given.questions]
        for figures in compare(backbone, pictures):
            print(json.dumps(figures), flush=True)
            passed &= figures["same"] or given.dtype != "float32"
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
