"""The contenders of speed.py. Each loads its own model, and times only the work."""

import math
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor

from diagrade.evaluation.loop import DEFAULT_BATCH
from diagrade.images.load import load_picture
from diagrade.models.local.backbone import Backbone
from diagrade.models.local.family import linear_layers
from diagrade.models.local.lora import add_adapter
from diagrade.models.local.loss import Sample, summed_loss
from diagrade.models.local.model import LocalModel
from diagrade.models.local.spec import resolve
from diagrade.models.protocol import Request
from diagrade.models.settings import LocalSettings, LoraSettings

Result = dict[str, Any]


@dataclass(frozen=True)
class Row:
    image: Path
    question: str
    reply: str
    prompt: str
    """The question in the model's chat format, as diagrade words it. `completion` is the reply."""
    completion: str


@dataclass(frozen=True)
class Work:
    model: str
    rows: Sequence[Row]
    new_tokens: int
    cpu_time: bool

    def timed(self, job: Callable[[], Any]) -> Result:
        clock = time.process_time if self.cpu_time else time.perf_counter
        started = clock()
        output = job()
        seconds, peak = clock() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        megabytes = peak // (2**20 if sys.platform == "darwin" else 2**10)
        return {"seconds": seconds, "peak_mb": megabytes, "output": output}


def our_evaluation(work: Work, before_image: str = "") -> Result:
    """`before_image` is for a peer that adds such text by itself."""
    model = LocalModel(_backbone(work))
    prompter = model.backbone.prompter
    text = prompter.text
    prompter.text = lambda request: text(request).replace("<image>", f"{before_image}<image>")

    @torch.inference_mode()
    def answer() -> list[str]:
        batches: list[list[Request]] = []
        for samples in _images(work):  # Whole images' questions, as `evaluate` batches them.
            if not batches or len(batches[-1]) + len(samples) > DEFAULT_BATCH:
                batches.append([])
            batches[-1] += [sample.request for sample in samples]
        return [reply.text for requests in batches for reply in model.generate(requests)]

    return work.timed(answer)


def our_training(work: Work) -> Result:
    backbone = _backbone(work)
    weights = [w for w in add_adapter(backbone, LoraSettings()).parameters() if w.requires_grad]
    backbone.decoder.train()
    optimizer = torch.optim.AdamW(weights, lr=1e-5)

    def epoch() -> float:
        tokens, total = sum(len(backbone.prompter.reply_ids(r.reply)) for r in work.rows), 0.0
        for samples in _images(work):
            loss = summed_loss(backbone, samples) / tokens
            loss.backward()
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        return total

    return work.timed(epoch) | {"second_epoch_seconds": work.timed(epoch)["seconds"]}


def batched_generate(work: Work, batch_sizes: Sequence[int]) -> list[Result]:
    model, processor = _plain_model(work)
    # Rows of like length go together, which spares padding.
    order = sorted(range(len(work.rows)), key=lambda at: len(work.rows[at].prompt.encode()))

    @torch.inference_mode()
    def answer(size: int) -> list[str]:
        replies = {}
        for first in range(0, len(order), size):
            members = order[first : first + size]
            inputs = processor(
                text=[work.rows[at].prompt for at in members],
                images=[[Image.open(work.rows[at].image)] for at in members],
                add_special_tokens=False,
                padding=True,
                padding_side="left",
                return_tensors="pt",
            )
            output = model.generate(**inputs, do_sample=False, max_new_tokens=work.new_tokens)
            written = output[:, inputs["input_ids"].shape[1] :]
            texts = processor.batch_decode(written, skip_special_tokens=True)
            replies |= dict(zip(members, texts, strict=True))
        return [replies[at].strip() for at in range(len(order))]

    return [work.timed(lambda size=size: answer(size)) for size in batch_sizes]


def sft_trainer(work: Work, batch_sizes: Sequence[int]) -> list[Result]:
    import datasets
    from trl import SFTConfig, SFTTrainer

    rows = datasets.Dataset.from_list(
        [{"image": str(r.image), "prompt": r.prompt, "completion": r.completion} for r in work.rows]
    ).cast_column("image", datasets.Image())

    def epoch(size: int, folder: str) -> Result:
        (model, processor), lora = _plain_model(work), LoraSettings()
        targets = linear_layers(model, in_decoder=True)
        adapter = LoraConfig(target_modules=targets, **lora.for_peft())
        settings = SFTConfig(
            folder,
            per_device_train_batch_size=size,
            gradient_accumulation_steps=math.ceil(len(rows) / size),
            num_train_epochs=1,
            learning_rate=1e-5,
            max_length=None,
            gradient_checkpointing=False,  # TRL's default would slow it.
            bf16=False,
            use_cpu=True,
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
        )
        trainer = SFTTrainer(
            model, settings, train_dataset=rows, processing_class=processor, peft_config=adapter
        )
        return work.timed(lambda: trainer.train().training_loss)

    with tempfile.TemporaryDirectory() as folder:
        return [epoch(size, folder) for size in batch_sizes]


def one_tile_processor(model: str) -> Any:
    processor = AutoProcessor.from_pretrained(model)
    images = processor.image_processor
    images.size, images.do_image_splitting = images.max_image_size, False
    return processor


def _backbone(work: Work) -> Backbone:
    return Backbone(resolve(work.model, LocalSettings(dtype="float32"), on_gpu=False))


def _images(work: Work) -> list[list[Sample]]:
    images = []
    for path, rows in groupby(work.rows, lambda row: row.image):
        shown = (load_picture(path),)
        images.append(
            [Sample(Request(shown, r.question, work.new_tokens, brief=True), r.reply) for r in rows]
        )
    return images


def _plain_model(work: Work) -> tuple[Any, Any]:
    model = AutoModelForImageTextToText.from_pretrained(work.model, dtype=torch.float32)
    return model, one_tile_processor(work.model)
