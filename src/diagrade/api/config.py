"""What `train`, `evaluate` and `serve` are told. These classes are the flags and the YAML."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

from diagrade.api.live import stored_options
from diagrade.data.manifest import Split
from diagrade.data.sampling import Wanted
from diagrade.errors import require
from diagrade.evaluation.settings import NO_MODEL, AnswerSettings, Choice, Task, loaded_spec
from diagrade.models.settings import HTTP_PREFIX, HttpSettings, LoraSettings
from diagrade.tracking.settings import WandbSettings
from diagrade.training.settings import OptimSettings

# vLLM's other options may change replies or who can ask, and a run wouldn't know.
_VLLM_OPTIONS = (
    *("gpu-memory-utilization", "max-num-seqs", "max-num-batched-tokens", "enforce-eager"),
    *("mm-processor-cache-gb", "attention-backend", "disable-custom-all-reduce"),
)


@dataclass(frozen=True)
class PeriodicSettings:
    """Evaluation on the val split during training.

    Args:
        every_n_steps: Optimiser steps between evaluations. 0 turns them off.
        methods: The methods, as for evaluate.
        metrics: Metrics of your own, as for evaluate.
        tasks: What is asked, as for evaluate. null adds graph if the objective learns graphs.
        limit: How many questions, as a seeded, stratified sample. null is all.
        views: Perturbed views of each image. null is the benchmark's own number.
    """

    every_n_steps: int = 1000
    methods: list[Choice] = field(default_factory=lambda: ["vanilla"])
    metrics: list[Choice] = field(default_factory=list)
    tasks: list[Task] | None = None
    limit: int | None = 200
    views: int | None = None

    def __post_init__(self) -> None:
        require(self.every_n_steps >= 0, "--eval.every_n_steps can't be negative.")
        _check_sample(self.limit, self.views, "eval.")


@dataclass(frozen=True, kw_only=True)
class RunConfig(AnswerSettings):
    """What training and evaluation share.

    Args:
        data: A dataset folder, a file of rows, or a mapping file.
        out: The run folder. The same command on the same folder resumes it.
        trainer: Any argument of Lightning's Trainer, as --trainer.KEY VALUE.
    """

    data: Path
    out: Path
    trainer: dict[str, Any] = field(default_factory=dict)
    wandb: WandbSettings = field(default_factory=WandbSettings)

    def as_dict(self) -> dict[str, Any]:
        """Plain values which, given as --config with the same live objects, make the same run."""
        return stored_options(self)


Config = TypeVar("Config", bound=RunConfig)


@dataclass(frozen=True, kw_only=True)
class TrainConfig(RunConfig):
    """Fine-tune a model with LoRA.

    Args:
        objective: What is learnt: answer, transcription, edges, reasoning, grpo or a class_path;
            or several with weights, as in '{transcription: 2, answer: 1}'.
        adapter: Go on from this PEFT adapter, or from that of this training run.
        where: Train and validate only on the rows whose fields have these values, as in
            '{language: en, category: [flowchart, hierarchy], nodes: <=14}'.
        questions_per_picture: How many of a picture's questions an epoch has, in turns. null is
            all.
        best: Also keep the adapter with the best value of this metric, such as val/loss or
            val/rdbench/vanilla/accuracy. null is what an EarlyStopping monitors, if there is one.
        checkpoint_every_n_steps: Optimiser steps between checkpoints.
        workers: Processes on each rank that load images and tokenise ahead.
        perturb: The share of the training images that are shown damaged, afresh in each epoch.
        mix: A second dataset, whose training rows are mixed in.
        mix_share: The share of each epoch's questions that come from it. null takes each once.
    """

    objective: Choice | list[Choice] = "answer"
    adapter: Path | None = None
    where: dict[str, Wanted | list[Wanted]] = field(default_factory=dict)
    questions_per_picture: int | None = None
    best: str | None = None
    checkpoint_every_n_steps: int = 200
    workers: int = 0
    perturb: float = 0.0
    mix: Path | None = None
    mix_share: float | None = None
    lora: LoraSettings = field(default_factory=LoraSettings)
    optim: OptimSettings = field(default_factory=OptimSettings)
    eval: PeriodicSettings = field(default_factory=PeriodicSettings)

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.checkpoint_every_n_steps >= 1, "--checkpoint_every_n_steps must be 1 or more.")
        require(self.workers >= 0, "--workers can't be negative.")
        require(
            self.questions_per_picture is None or self.questions_per_picture >= 1,
            "--questions_per_picture must be 1 or more.",
        )
        require(0 <= self.perturb <= 1, "--perturb is a share of the images, from 0 to 1.")
        if self.mix_share is not None:
            require(self.mix is not None, "--mix_share needs a second dataset. Add --mix DIR.")
            require(0 < self.mix_share < 1, "--mix_share must be over 0 and below 1.")


@dataclass(frozen=True, kw_only=True)
class EvaluateConfig(RunConfig):
    """Evaluate a model with one or more methods.

    Args:
        methods: Any of vanilla, few_shot, cot, self_consistency, likelihood, amcv, amcv_repair,
            rd_mcts, no_image and blind, or in YAML a class_path.
        metrics: Metrics of your own, each a class_path. The built-in ones are always computed.
        adapter: A PEFT adapter's folder, or the training run that holds it.
        split: The split to ask.
        tasks: Any of questions and graph, which asks for each picture's whole graph. null is the
            dataset's own rows.
        where: Ask only the rows whose fields have these values, as in
            '{language: zh, nodes: 7-12}'.
        limit: How many questions, as a seeded, stratified sample. null is all.
        views: Perturbed views of each image. null is 10 for SciDiagram-Robust, and otherwise
            only those that the rows bring.
        perturbations: The types that take turns in those views. null is the paper's five:
            gaussian_noise, salt_and_pepper, motion_blur, occlusion and rotation. There are also
            jpeg, shadow and perspective.
        protocol: matched asks every method on each image alone. paper lets AMCV answer once from
            an image and all its views, so that its PRS can't be compared with a baseline's.
        batch_size: About how many questions, each view counted, are answered between saves. null
            is 128, on at most 32 pictures.
        reply_cache: A folder of replies to share with other runs. null is the run's own replies/.
        accept_change: Keep a run's answers though your code or the server's model has changed.
            It takes the id that the refusal gave for that change.
    """

    methods: list[Choice] = field(default_factory=lambda: ["vanilla"])
    metrics: list[Choice] = field(default_factory=list)
    adapter: Path | None = None
    split: Split = "test"
    tasks: list[Task] | None = None
    where: dict[str, Wanted | list[Wanted]] = field(default_factory=dict)
    limit: int | None = None
    views: int | None = None
    perturbations: list[str] | None = None
    protocol: Literal["paper", "matched"] = "matched"
    batch_size: int | None = None
    reply_cache: Path | None = None
    accept_change: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.batch_size is None or self.batch_size >= 1, "--batch_size must be 1 or more.")
        _check_sample(self.limit, self.views, "")

    @property
    def applied_adapter(self) -> Path | None:
        """`adapter`, or the one that a live model was loaded with."""
        loaded = loaded_spec(self.model)
        return loaded.adapter if loaded else self.adapter


@dataclass(frozen=True)
class VllmSettings:
    """The job's own server.

    Args:
        program: vLLM's program, which may be in an environment of its own.
        gpus: How many GPUs the model is split over.
        runs_at_once: How many of a grid's runs ask it at the same time.
        start_timeout: Seconds that it may take to become healthy.
        options: More options for its memory and speed, as in '{gpu-memory-utilization: 0.8}'.
    """

    program: str = "vllm"
    gpus: int = 1
    runs_at_once: int = 8
    start_timeout: float = 1800.0
    options: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in ("gpus", "runs_at_once", "start_timeout"):
            require(getattr(self, name) > 0, f"--vllm.{name} must be over 0.")
        for name in self.options:
            require(
                name in _VLLM_OPTIONS,
                f"--vllm.options can't set '{name}'. It takes {', '.join(_VLLM_OPTIONS)}.",
            )


@dataclass(frozen=True)
class _VllmCalls(HttpSettings):
    concurrency: int = 64
    logprobs: bool = True


@dataclass(frozen=True, kw_only=True)
class ServeConfig(EvaluateConfig):
    """Start vLLM with a model and its adapters, evaluate through it, and stop it."""

    batch_size: int | None = 256
    http: _VllmCalls = field(default_factory=_VllmCalls)
    vllm: VllmSettings = field(default_factory=VllmSettings)

    def __post_init__(self) -> None:
        super().__post_init__()
        model = self.model
        lacks = {
            f"--model {model}": (
                not isinstance(model, str) or model == NO_MODEL or model.startswith(HTTP_PREFIX)
            ),
            "--local.quantization": self.local.quantization,
            "--local.family": self.local.family,
            "--trainer options": self.trainer,
            "likelihood": "likelihood" in self.methods,
        }
        for what, given in lacks.items():
            require(
                not given,
                f"serve can't run {what}. Use evaluate for that. In a grid, pick the other cells "
                "with a --cell for each.",
            )

    @property
    def through_vllm(self) -> bool:
        return True


def _check_sample(limit: int | None, views: int | None, prefix: str) -> None:
    require(limit is None or limit >= 1, f"--{prefix}limit must be 1 or more.")
    require(views is None or views >= 0, f"--{prefix}views can't be negative.")
