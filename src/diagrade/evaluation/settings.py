"""The settings that every command which answers questions shares."""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from diagrade.errors import require
from diagrade.limits import Limits
from diagrade.methods.amcv.settings import AmcvSettings, RepairSettings
from diagrade.methods.few_shot import FewShotSettings
from diagrade.methods.likelihood import LikelihoodSettings
from diagrade.methods.mcts.settings import MctsSettings
from diagrade.methods.self_consistency import SelfConsistencySettings
from diagrade.models.adapters import stored_template
from diagrade.models.protocol import MAX_NEW_TOKENS
from diagrade.models.settings import DEFAULT_MODEL, HTTP_PREFIX, HttpSettings, LocalSettings
from diagrade.plugins import Description, describe
from diagrade.progress import warn
from diagrade.questions.prompts import template_lines

if TYPE_CHECKING:
    from diagrade.models.http import HttpModel
    from diagrade.models.local.spec import Spec
from diagrade.models.wrappers import Caps

Choice = str | dict[str, Any]
"""A name, or a user's own class as a mapping with `class_path` and `init_args`.

This is what a command line can say. From Python, a live object may stand in its place.
"""

Task = Literal["questions", "graph"]

NO_MODEL = "none"
USUAL_TEMPLATE = "default"


@dataclass(frozen=True, kw_only=True)
class ModelSettings:
    """The model.

    Args:
        model: A Hub id, a folder, openai:NAME, or in YAML a class_path with init_args. With none,
            rd_mcts answers from the graph alone.
        max_new_tokens: The most tokens in any reply. Short answer forms have lower caps. While
            it is at its default, a served model that thinks gets 25,000.
        short_reply_tokens: One cap in place of those lower ones. A reply that it cuts off before
            its answer is asked again at max_new_tokens.
    """

    model: Choice = DEFAULT_MODEL
    max_new_tokens: int = MAX_NEW_TOKENS
    short_reply_tokens: int | None = None
    local: LocalSettings = field(default_factory=LocalSettings)
    http: HttpSettings = field(default_factory=HttpSettings)
    limits: Limits = field(default_factory=Limits)

    def __post_init__(self) -> None:
        require(self.max_new_tokens >= 1, "--max_new_tokens must be 1 or more.")
        require(
            self.short_reply_tokens is None or 1 <= self.short_reply_tokens <= self.max_new_tokens,
            "--short_reply_tokens must be from 1 to --max_new_tokens. Raise that too.",
        )
        if spec := loaded_spec(self.model):
            self._adopt("local", spec.settings, dtype=spec.dtype)
        elif served := loaded_server(self.model):
            self._adopt("http", served.settings)

    def _adopt(self, group: str, own: Any, **resolved: Any) -> None:
        """Take a loaded model's settings, so that a run records and uses the real ones."""
        for name, value in vars(getattr(self, group)).items():
            has = getattr(own, name)
            require(
                value in (getattr(type(own)(), name), has, resolved.get(name, has)),
                f"This model was loaded with {group}.{name} {has!r}, which can't become {value!r}. "
                "Give that setting to load_model.",
            )
        object.__setattr__(self, group, own)

    @property
    def through_vllm(self) -> bool:
        """Whether a server of the job's own runs the Hub id or folder that `model` names."""
        return False

    @property
    def caps(self) -> Caps:
        for_thinking = self.max_new_tokens if self.local.thinking else None
        return Caps(self.max_new_tokens, self.short_reply_tokens or for_thinking)


@dataclass(frozen=True, kw_only=True)
class AnswerSettings(ModelSettings):
    """The model, and the methods' settings.

    Args:
        seed: Seeds samples, examples, searches and training.
        prompt_template: How a question is worded, with {question} and any of {choices}, {context}
            and {instruction}. default is the usual wording. null is that too, unless the adapter
            was trained with another.
    """

    seed: int = 0
    prompt_template: str | None = None
    few_shot: FewShotSettings = field(default_factory=FewShotSettings)
    self_consistency: SelfConsistencySettings = field(default_factory=SelfConsistencySettings)
    likelihood: LikelihoodSettings = field(default_factory=LikelihoodSettings)
    amcv: AmcvSettings = field(default_factory=AmcvSettings)
    amcv_repair: RepairSettings = field(default_factory=RepairSettings)
    rd_mcts: MctsSettings = field(default_factory=MctsSettings)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.prompt_template not in (None, USUAL_TEMPLATE):
            template_lines(self.prompt_template)


@dataclass(frozen=True, kw_only=True)
class AskSettings(AnswerSettings):
    """Answer one question about an image, or a file of questions.

    Args:
        questions: A file of image, question and choices, with paths relative to it.
        method: One of vanilla, few_shot, cot, self_consistency, likelihood, amcv, amcv_repair and
            rd_mcts, or in YAML a class_path. null is vanilla, or rd_mcts with --model none.
        adapter: A PEFT adapter's folder, or the training run that holds it.
    """

    questions: Path | None = None
    method: Choice | None = None
    adapter: Path | None = None


@dataclass(frozen=True, kw_only=True)
class ParseSettings(ModelSettings):
    """Read the graph in a picture, or in a draw.io, BPMN or Mermaid file.

    Args:
        page: A page's name, or its number from 0. In Markdown, each diagram is a page.
        ignore_embedded: Read a PNG's pixels even if draw.io has stored its diagram in it.
        overlay: A PNG file to write, showing what was seen in the one picture given.
        parser: Who reads a picture: vision (OpenCV and OCR), the model (model for a transcript,
            model_json for JSON with shapes, model_nodes node by node), both (fused), or a
            class_path.
        adapter: For the model parsers, a PEFT adapter's folder or its training run.
    """

    page: str | None = None
    ignore_embedded: bool = False
    overlay: Path | None = None
    parser: Choice = "vision"
    adapter: Path | None = None


@dataclass(frozen=True, kw_only=True)
class JudgeSettings:
    """A model that judges answers.

    Args:
        judge: Have this model judge the free-text answers too. It is named as --model is, and
            takes the --local and --http options.
    """

    judge: Choice | None = None
    local: LocalSettings = field(default_factory=LocalSettings)
    http: HttpSettings = field(default_factory=HttpSettings)


def template_for(given: str | None, model: Any, adapter: Path | None) -> str | None:
    """The prompt template that is given, or else the model's own. None is the usual wording."""
    spec = loaded_spec(model)
    weights = adapter or (spec.adapter or spec.name if spec else model)
    own = stored_template(Path(weights)) if isinstance(weights, str | Path) else None
    if spec:  # A LoraModule's isn't stored yet.
        own = getattr(model, "prompt_template", own)
    template = own if given is None else None if given == USUAL_TEMPLATE else given
    if own and template != own:
        warn(f"The model was trained with another --prompt_template: {own!r}.")
    if template is not None:
        template_lines(template)
    return template


def loaded_spec(model: Any) -> "Spec | None":
    """What a LocalModel or a LoraModule was loaded from. None for any other choice of model."""
    # None can exist before its module is imported, and importing that here would load torch.
    module = sys.modules.get("diagrade.models.local.spec")
    spec = getattr(getattr(model, "backbone", None), "spec", None)
    return spec if module and isinstance(spec, module.Spec) and hasattr(model, "identity") else None


def loaded_server(model: Any) -> "HttpModel | None":
    module = sys.modules.get("diagrade.models.http")
    return model if module and type(model) is module.HttpModel else None


def describe_model(model: Any) -> Description:
    """For config.yaml. A loaded model goes by its name, if that would load the same weights."""
    if served := loaded_server(model):
        return f"{HTTP_PREFIX}{served.name}"
    if (spec := loaded_spec(model)) and is_ours(model) and not model.identity()["adapter"]:
        return spec.name
    return describe(model)


def is_ours(given: Any) -> bool:
    """Whether an object's class is diagrade's, and not a user's subclass."""
    return type(given).__module__.startswith("diagrade.")
