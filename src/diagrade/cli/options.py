"""The options of the commands other than train and evaluate."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from diagrade.limits import Limits
from diagrade.runs.settings import AnswerSettings, Choice, ModelSettings


@dataclass(frozen=True, kw_only=True)
class RdBenchOptions:
    """Build RD-Bench.

    Args:
        out: The dataset folder.
        images: How many diagrams, over all splits.
        seed: The same seed gives the same dataset.
    """

    out: Path
    images: int = 17_000
    seed: int = 0


@dataclass(frozen=True, kw_only=True)
class SciDiagramOptions:
    """Build SciDiagram-Robust from ScienceQA and ChartQA, or with neither from generated figures.

    Args:
        out: The dataset folder.
        questions: How many test questions.
        seed: The same seed gives the same dataset and the same perturbed views.
        scienceqa: ScienceQA's folder, in its own layout.
        chartqa: ChartQA's folder, in its own layout.
    """

    out: Path
    questions: int = 3_500
    seed: int = 0
    scienceqa: str | None = None
    chartqa: str | None = None
    limits: Limits = field(default_factory=Limits)


@dataclass(frozen=True, kw_only=True)
class AskOptions(AnswerSettings):
    """Answer one question about an image, or a file of questions.

    Args:
        image: The image.
        question: The question.
        questions: A JSONL or CSV file of image, question and choices, with paths relative to it.
        method: One of vanilla, few_shot, amcv and rd_mcts, or in YAML a class_path.
        adapter: A PEFT adapter's folder, or the training run that holds it.
        json: Print a line of JSON for each question.
    """

    image: Path | None = None
    question: str | None = None
    questions: Path | None = None
    method: Choice = "vanilla"
    adapter: Path | None = None
    json: bool = False


@dataclass(frozen=True, kw_only=True)
class ParseOptions(ModelSettings):
    """Print the graph in each picture or draw.io file.

    Args:
        files: The pictures and .drawio files.
        format: How the graph is written.
        parser: Who reads a picture: OpenCV and OCR, or the model.
        adapter: For the model parser, a PEFT adapter's folder or its training run.
    """

    files: list[Path]
    format: Literal["json", "mermaid", "dot", "drawio"] = "json"
    parser: Literal["vision", "model"] = "vision"
    adapter: Path | None = None


@dataclass(frozen=True, kw_only=True)
class ReportOptions:
    """Lay runs side by side in HTML, Markdown and CSV.

    Args:
        runs: The run folders.
        out: The folder for the report.
    """

    runs: list[Path]
    out: Path
