"""The same work on the fast and the plain paths: how far they agree, and what each costs."""

import math
import resource
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image, ImageDraw

from diagrade.images.picture import Picture
from diagrade.models.local.backbone import Backbone
from diagrade.models.local.decoding import Job, score_rows
from diagrade.models.local.lora import add_adapter
from diagrade.models.local.loss import Sample, summed_loss
from diagrade.models.local.model import LocalModel, evaluating
from diagrade.models.protocol import Reply, Request, Turn
from diagrade.models.settings import LoraSettings

_STEPS = ("Order", "Check stock", "Pay", "Pack", "Ship", "Deliver")
_QUESTIONS = (
    "Which step comes straight after '{}'?",
    "In this flowchart, how many arrows leave the step '{}'? Answer with a number.",
    "List every step that can be reached from '{}', separated by semicolons.",
    "Is there a path from '{}' to the last step of the diagram? Answer yes or no.",
)
_NEW_TOKENS = 16


@dataclass(frozen=True)
class Run:
    output: Any
    seconds: float
    peak_gib: float
    """Allocated on the GPU meanwhile; or without one, the most that the process has ever held."""


def variant(backbone: Backbone, **changes: Any) -> Backbone:
    """The same network with other settings, and a cold cache.

    It takes over the choice of the network's layers and attention, so be done with `backbone`.
    """
    spec = replace(backbone.spec, settings=replace(backbone.spec.settings, **changes))
    return Backbone(spec, network=backbone.network)


def infer(backbone: Backbone, samples: Sequence[Sample]) -> Run:
    """Its output is the replies."""
    model = LocalModel(backbone)
    return _measured(lambda: model.generate([sample.request for sample in samples]), backbone)


def train(backbone: Backbone, pictures: Sequence[Sequence[Sample]]) -> Run:
    """Forward and backward over each picture's samples. Its output is the loss and gradients."""
    batches = pictures if backbone.spec.packs else [[one] for own in pictures for one in own]
    weights = [weight for weight in backbone.network.parameters() if weight.requires_grad]
    backbone.network.zero_grad()

    def work() -> float:
        total = 0.0
        for samples in batches:
            loss = summed_loss(backbone, samples)
            loss.backward()
            total += loss.item()
        return total

    run = _measured(work, backbone)
    gradients = [torch.zeros_like(w) if w.grad is None else w.grad for w in weights]
    return replace(run, output=(run.output, torch.cat([g.flatten().cpu() for g in gradients])))


def start_training(backbone: Backbone, settings: LoraSettings, start: Path | None = None) -> None:
    """Add an adapter whose every weight gets a gradient, and the same one in each pass."""
    torch.manual_seed(0)
    for name, weight in add_adapter(backbone, settings, start).named_parameters():
        if "lora_B" in name and not start:  # Its zeros would leave A without a gradient.
            torch.nn.init.normal_(weight, std=0.002)
    backbone.decoder.train()  # Layers are checkpointed only in this mode.
    for module in backbone.network.modules():
        if isinstance(module, torch.nn.Dropout):
            module.eval()


def training_gaps(run: Run, other: Run) -> dict[str, float]:
    """The relative differences of two `train`s."""
    (loss, gradients), (other_loss, expected) = run.output, other.output
    return {
        "loss_gap": abs(loss / other_loss - 1),
        "gradient_gap": ((gradients - expected).norm() / expected.norm()).item(),
    }


def logprob_gap(
    plain: Backbone, samples: Sequence[Sample], replies: Sequence[Reply], others: Sequence[Reply]
) -> float:
    """The nats a token by which the plain path, which wrote `others`, scores `replies` otherwise.

    Rounding may tip a near tie and so change the rest of a reply. So where the paths wrote other
    tokens, the plain one scores the fast one's.
    """
    gaps, tokens = 0.0, 0
    for sample, reply, other in zip(samples, replies, others, strict=True):
        assert reply.confidence
        assert other.confidence
        if reply.tokens == other.tokens:
            expected = math.log(other.confidence)
        elif plain.spec.config.image_token_id in reply.tokens[:-1]:
            continue  # The model's own pass would take that token for a picture.
        else:
            job = Job(plain.prompter.shown(sample.request), continuation=list(reply.tokens))
            with torch.no_grad(), evaluating(plain.network):
                expected = score_rows(plain, [job])[0].logprob
        gaps += abs(math.log(reply.confidence) - expected)
        tokens += len(reply.tokens)
    return gaps / max(1, tokens)


def flowchart_samples(count: int) -> list[Sample]:
    """So many questions on one drawn flowchart."""
    picture, samples = _flowchart(1024, 768), []
    for at in range(count):
        question = _QUESTIONS[at % len(_QUESTIONS)].format(_STEPS[at // len(_QUESTIONS) % 6])
        request = Request((picture,), f"{at + 1}. {question}", _NEW_TOKENS, brief=True)
        samples.append(Sample(request, "; ".join(_STEPS[: 1 + at % 3])))
    return samples


def few_shot_sample(backbone: Backbone) -> Sample:
    """A prompt with pictures of two other shapes, and longer than any sliding window."""
    slides = backbone.spec.packs and "sliding_attention" in backbone.spec.layer_types
    words = backbone.spec.config.get_text_config().sliding_window if slides else 0
    example = Turn((_flowchart(320, 480),), "Which step is the first?" + " Look." * words, "Order")
    asked = (_flowchart(640, 400),), "Which step is the last?"
    return Sample(Request(*asked, _NEW_TOKENS, brief=True, history=(example,)), "Deliver")


def _flowchart(width: int, height: int) -> Picture:
    image = Image.new("RGB", (width, height), "white")
    draw, pitch = ImageDraw.Draw(image), height / len(_STEPS)
    draw.line([width / 2, pitch / 2, width / 2, height - pitch / 2], "black", 3)
    for at, step in enumerate(_STEPS):
        box = [0.25 * width, (at + 0.2) * pitch, 0.75 * width, (at + 0.8) * pitch]
        draw.rectangle(box, "lightblue", "black", 2)
        draw.text((width / 2, (at + 0.5) * pitch), step, "black", anchor="mm", font_size=pitch / 3)
    return Picture.of(np.asarray(image))


def _measured(work: Callable[[], Any], backbone: Backbone) -> Run:
    on_gpu = backbone.device.type == "cuda"
    if on_gpu:
        torch.cuda.synchronize()
        torch.cuda.reset_peak_memory_stats()
    started = time.perf_counter()
    output = work()
    if on_gpu:
        torch.cuda.synchronize()
        peak = torch.cuda.max_memory_allocated()
    else:
        unit = 1 if sys.platform == "darwin" else 1024
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return Run(output, time.perf_counter() - started, peak / 2**30)
