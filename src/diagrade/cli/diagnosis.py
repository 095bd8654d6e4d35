"""What `diagrade doctor` checks. Each check does a little real work, and names the fix."""

import gc
import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.metadata import PackageNotFoundError, requires, version
from importlib.util import find_spec
from typing import Literal

import torch

from diagrade.diagram.text import CHINESE, font_for, width_in_ems
from diagrade.errors import UserError
from diagrade.models.local import comparison
from diagrade.models.local.backbone import Backbone
from diagrade.models.local.comparison import Run
from diagrade.models.local.model import LocalModel
from diagrade.models.local.spec import Spec
from diagrade.models.settings import LoraSettings
from diagrade.tracking.session import describe_login

_FAMILIES = ("DejaVu Sans", "DejaVu Sans Mono", "DejaVu Serif", "STIXGeneral", CHINESE)
# How far rounding alone may take the paths apart: in nats a token, and as shares of the loss and of
# the gradients. LLM.int8 rounds each row by the others that it is given with.
_EXACT, _ROUNDED, _INT8 = (1e-3, 1e-4, 5e-3), (0.1, 0.03, 0.3), (0.3, 0.1, 0.6)
_SMALLER = (
    "Set --local.gradient_checkpointing true or --local.quantization 4bit, or lower "
    "--local.max_pixels."
)


@dataclass(frozen=True)
class Finding:
    state: Literal["ok", "absent", "broken"]
    """What is absent can be done without. What is broken is there, and would fail a job."""
    text: str


def examine(name: str, online: bool) -> Finding:
    checks: dict[str, tuple[Callable[[], Finding], str]] = {
        "cuda": (_cuda, "Install the build of torch that suits this GPU and its driver."),
        "bitsandbytes": (_bitsandbytes, "Install a release that supports torch's CUDA version."),
        "deepspeed": (_deepspeed, "Load torch's CUDA toolkit, set CUDA_HOME, and see `ds_report`."),
        "fonts": (_fonts, "Install diagrade and matplotlib again: the fonts come with them."),
        "wandb": (lambda: _wandb(online), "Run `wandb login --relogin`, or log offline and sync."),
    }
    return _tried(*checks[name])


def examine_model(spec: Spec, lora: LoraSettings, questions: int) -> Iterator[tuple[str, Finding]]:
    """The fast paths against the plain ones, with the model loaded as each command loads it."""
    # By default a GPU rounds float32 convolutions to 10 bits, and otherwise in each batch.
    torch.backends.cudnn.allow_tf32 = False
    spec = replace(spec, settings=replace(spec.settings, feature_cache_dir=None))
    fix = "See whether it also fails with --local.fast_path false."
    yield "evaluation", _tried(lambda: _evaluation(spec, questions), fix)
    gc.collect()
    yield "training", _tried(lambda: _training(spec, lora, questions), fix)


def _evaluation(spec: Spec, questions: int) -> Finding:
    backbone = LocalModel.load(spec, "cuda" if spec.on_gpu else "cpu").backbone
    # The first prompt isn't timed, since kernels load on their first use.
    samples = [comparison.few_shot_sample(backbone), *comparison.flowchart_samples(questions)]
    first, fast = comparison.infer(backbone, samples[:1]), comparison.infer(backbone, samples[1:])
    if not spec.packs:
        return _only_plain(spec, fast, questions)
    other = comparison.variant(backbone, fast_path=False)
    again, plain = comparison.infer(other, samples[:1]), comparison.infer(other, samples[1:])
    # Apart, so that a fault in the first prompt isn't lost in the mean.
    gap = max(
        comparison.logprob_gap(other, samples[:1], first.output, again.output),
        comparison.logprob_gap(other, samples[1:], fast.output, plain.output),
    )
    same = sum(a.tokens == b.tokens for a, b in zip(fast.output, plain.output, strict=True))
    most = _tolerances(spec)[0]
    found = (
        f"{same} of {questions} replies are equal, and log probabilities differ by {gap:.2g} a "
        f"token (limit {most:g})."
    )
    return _verdict(spec, gap <= most, found, fast, plain)


def _training(spec: Spec, lora: LoraSettings, questions: int) -> Finding:
    if spec.settings.thinking:
        return Finding("absent", "Training teaches answers without thoughts. Drop thinking.")
    backbone = Backbone(spec, "cuda" if spec.on_gpu else "cpu")
    comparison.start_training(backbone, lora, spec.adapter)
    few_shot = [[comparison.few_shot_sample(backbone)]]
    samples = [comparison.flowchart_samples(questions)]
    first, fast = comparison.train(backbone, few_shot), comparison.train(backbone, samples)
    if not spec.packs:
        return _only_plain(spec, fast, questions)
    other = comparison.variant(backbone, fast_path=False)
    again, plain = comparison.train(other, few_shot), comparison.train(other, samples)
    gaps = [[*comparison.training_gaps(*pair).values()] for pair in ((first, again), (fast, plain))]
    loss, gradients = torch.tensor(gaps).amax(dim=0).tolist()  # Unlike `max`, it keeps a NaN.
    _, most, most_gradients = _tolerances(spec)
    found = (
        f"The loss differs by {loss:.2g} of itself (limit {most:g}), and the gradients by "
        f"{gradients:.2g} (limit {most_gradients:g})."
    )
    return _verdict(spec, loss <= most and gradients <= most_gradients, found, fast, plain)


def _tolerances(spec: Spec) -> tuple[float, float, float]:
    if spec.settings.quantization == "8bit":
        return _INT8
    return _EXACT if spec.dtype == "float32" else _ROUNDED


def _verdict(spec: Spec, agree: bool, found: str, fast: Run, plain: Run) -> Finding:
    if agree:
        speed = f"{plain.seconds / fast.seconds:.1f} times as fast as the plain one"
        times = f"{fast.seconds:.2f} s against {plain.seconds:.2f} s"
        return Finding("ok", f"{found} The fast path is {speed} ({times}), {_memory(spec, fast)}.")
    fix = "Use --local.fast_path false"
    if _tolerances(spec) != _EXACT:
        fix += ", unless they agree with --local.dtype float32 and no quantisation"
    elif spec.own_family:
        fix += f", or correct {type(spec.family).__name__}"
    return Finding("broken", f"The fast and plain paths disagree. {found} {fix}.")


def _only_plain(spec: Spec, run: Run, questions: int) -> Finding:
    why = "it has no family that has one" if spec.settings.fast_path else "fast_path is false"
    cost = f"takes {run.seconds:.2f} s for {questions} questions, {_memory(spec, run)}"
    return Finding("absent", f"There is no fast path, since {why}. The plain one {cost}.")


def _memory(spec: Spec, run: Run) -> str:
    if spec.on_gpu:
        return f"and needs {run.peak_gib:.1f} GiB on the GPU"
    return f"and the process has held {run.peak_gib:.1f} GiB at most"


def _tried(check: Callable[[], Finding], fix: str) -> Finding:
    try:
        return check()
    except UserError as error:
        return Finding("broken", str(error))
    except torch.OutOfMemoryError:
        return Finding("broken", f"The GPU ran out of memory. {_SMALLER}")
    except Exception as error:  # A broken install can raise anything.
        reason = " ".join(str(error).split())[:200].rstrip(".")
        return Finding("broken", f"{type(error).__name__}: {reason}. {fix}")


def _install(name: str) -> str:
    """It names the library and not the `cluster` extra, since there may be no checkout."""
    try:
        declared = [line.partition(";")[0].strip() for line in requires("diagrade") or ()]
    except PackageNotFoundError:
        declared = []
    return f"Run `pip install '{next((d for d in declared if d.startswith(name)), name)}'`."


def _cuda() -> Finding:
    build = f"torch {torch.__version__}"
    if torch.version.cuda is None:
        return Finding("absent", f"{build} has no CUDA. To use a GPU, install a CUDA build.")
    if not torch.cuda.is_available():
        hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
        if shutil.which("nvidia-smi") and not hidden and torch.cuda.device_count():
            torch.cuda.init()  # A GPU is there, so this raises the reason, such as an old driver.
        fix = "Unset CUDA_VISIBLE_DEVICES" if hidden else "Run this in a job that has a GPU"
        return Finding("absent", f"{build} sees no GPU. {fix}, or go to a machine that has one.")
    cards = []
    for index in range(torch.cuda.device_count()):
        square = torch.ones(8, 8, device=f"cuda:{index}")
        (square @ square).sum().item()  # This fails if torch has no kernels for the card.
        card = torch.cuda.get_device_properties(index)
        cards.append(f"{card.name} ({card.total_memory / 2**30:.0f} GiB)")
    native = torch.cuda.is_bf16_supported(including_emulation=False)
    precision = "with bf16" if native else "without bf16: use --trainer.precision 16-mixed"
    return Finding("ok", f"{build}, CUDA {torch.version.cuda}: {', '.join(cards)}, {precision}.")


def _bitsandbytes() -> Finding:
    if not find_spec("bitsandbytes"):
        return Finding(
            "absent",
            f"It isn't installed, and --local.quantization needs it. {_install('bitsandbytes')}",
        )
    functions = import_module("bitsandbytes.functional")
    device = "cuda" if torch.cuda.is_available() else "cpu"
    weights = torch.linspace(-1, 1, 64 * 64, device=device).reshape(64, 64)
    restored = functions.dequantize_4bit(*functions.quantize_4bit(weights, quant_type="nf4"))
    if not torch.allclose(restored.float(), weights, atol=0.2):
        raise ValueError("weights come back wrong from 4 bits")
    return Finding("ok", f"{version('bitsandbytes')} quantises to 4 bits and back on {device}.")


def _deepspeed() -> Finding:
    if not find_spec("deepspeed"):
        return Finding("absent", f"It isn't installed, and ZeRO needs it. {_install('deepspeed')}")
    device = import_module("deepspeed.accelerator").get_accelerator().device_name()
    if device != "cuda":
        return Finding(
            "absent",
            f"{version('deepspeed')} loads, but sees no GPU. Use the ZeRO configs on a GPU node.",
        )
    if not torch.distributed.is_nccl_available():
        return Finding("broken", "torch has no NCCL. Install one of its CUDA builds for Linux.")
    return Finding("ok", f"{version('deepspeed')} loads for CUDA, with NCCL.")


def _fonts() -> Finding:
    for family in _FAMILIES:
        text = "流程图" if family == CHINESE else "Flowchart"
        if font_for(text, family) != family or width_in_ems(text, family) <= 0:
            raise ValueError(f"{family} can't draw '{text}'")
    return Finding("ok", f"{', '.join(_FAMILIES)} draw English and Chinese.")


def _wandb(online: bool) -> Finding:
    works, why = describe_login(online)
    return Finding("ok" if works else "absent", why)
