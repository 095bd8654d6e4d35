"""The `grpo` objective: sample a group of replies, and make the better ones likelier.

Each group is trained on once, by the policy that sampled it. So the probability ratio is 1, and
there is nothing to clip. A row's loss is the mean over all its group's tokens, as in DAPO.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from statistics import mean, stdev
from typing import TYPE_CHECKING, Any, Literal

import torch
from torch import Tensor

from diagrade.data.folder import Dataset
from diagrade.diagram.overlap import f1
from diagrade.diagram.transcript import read_transcript
from diagrade.errors import UserError, require
from diagrade.evaluation.judge import judge
from diagrade.images.picture import Picture
from diagrade.methods.asking import read, request_for
from diagrade.methods.cot import cot_request, read_after_steps
from diagrade.models.local.loss import Sample, summed_loss
from diagrade.models.local.model import evaluating
from diagrade.models.protocol import Reply, Request
from diagrade.plugins import imported
from diagrade.plugins.fingerprint import class_fingerprint
from diagrade.questions.example import Example
from diagrade.questions.types import Form, Query
from diagrade.training.objectives import AnswerObjective, Target
from diagrade.training.reasoning import ReasoningObjective, reasoned

if TYPE_CHECKING:
    from diagrade.training.module import LoraModule

Reward = Callable[[str, Example], float]
_EPSILON = 1e-4  # Added to a group's standard deviation, as in TRL.


@dataclass(frozen=True)
class GrpoObjective:
    """Group relative policy optimisation.

    Args:
        reward: A function of a reply and its row, or the dotted path of one. None is the verifier:
            1 for a right answer and 0 for a wrong one, or a graph's triple F1.
        group: How many replies are sampled for each row.
        temperature: That of sampling, and of the probabilities that are trained.
        beta: The weight of the KL divergence from the model as it was when training began.
        max_new_tokens: The most tokens of a reply. None is the cap that evaluation starts with.
        learns_from: The dataset's "questions", or its pictures' "graphs".
        reasoning: Ask for steps before the answer, as `cot` does.
    """

    reward: Reward | str | None = None
    group: int = 8
    temperature: float = 1.0
    beta: float = 0.0
    max_new_tokens: int | None = None
    learns_from: Literal["questions", "graphs"] = "questions"
    reasoning: bool = False

    def __post_init__(self) -> None:
        cap = self.max_new_tokens
        for name, is_valid, wanted in (
            ("reward", self.reward is None or callable(self._function), "a function or its path"),
            ("group", isinstance(self.group, int) and self.group > 1, "a whole number over 1"),
            ("temperature", _is_finite(self.temperature) and self.temperature > 0, "over 0"),
            ("beta", _is_finite(self.beta) and self.beta >= 0, "a number, 0 or more"),
            ("max_new_tokens", cap is None or (isinstance(cap, int) and cap > 0), "1 or more"),
            ("learns_from", self.learns_from in ("questions", "graphs"), "questions or graphs"),
            ("reasoning", isinstance(self.reasoning, bool), "true or false"),
        ):
            require(is_valid, f"grpo's `{name}` must be {wanted}, not {getattr(self, name)!r}.")

    def fingerprint(self) -> dict[str, str]:
        """Hashes of the code behind a dotted path. A live function counts as an attribute."""
        path = self.reward
        return class_fingerprint(self._function, path) if isinstance(path, str) else {}

    def targets(self, row: Example, dataset: Dataset) -> list[Target]:
        """The gold reply. It gives val/loss, and is never trained on."""
        if not self.reasoning or row.form is Form.GRAPH:
            return AnswerObjective().targets(row, dataset)
        return ReasoningObjective().targets(row, dataset) if row.diagram else [reasoned(row)]

    def rollouts(
        self, policy: "LoraModule", rows: Sequence[tuple[Example, Picture]], seed: int
    ) -> tuple[list[Sample], list[float]]:
        """The samples, whose losses add up to the rows', and every sampled reply's reward."""
        prompter = policy.backbone.prompter
        queries = [row.query(picture) for row, picture in rows]
        requests = [prompter.shown(self._request(query, seed)) for query in queries]
        groups = policy.generate(requests)
        torch.clear_autocast_cache()  # It may hold copies of the weights that have no gradient.
        samples, advantages, all_rewards = list[Sample](), list[float](), list[float]()
        for (row, _), query, request, group in zip(rows, queries, requests, groups, strict=True):
            counts = Counter(reply.tokens for reply in group.samples)
            earned = {
                tokens: self._reward(row, query, reply, prompter.decode(tokens))
                for tokens, reply in {reply.tokens: reply for reply in group.samples}.items()
            }
            rewards = [earned[reply.tokens] for reply in group.samples]
            all_rewards += rewards
            baseline, spread = mean(rewards), stdev(rewards) + _EPSILON
            prompt, length = prompter.ids(request), sum(len(r.tokens) for r in group.samples)
            for tokens, count in counts.items():
                if earned[tokens] == baseline and not self.beta:
                    continue
                ids = prompt, _before_picture(tokens, policy.backbone.spec.config.image_token_id)
                text, weight = prompter.decode(tokens), count / length
                samples.append(Sample(request, text, ids, weight, temperature=self.temperature))
                advantages.append((earned[tokens] - baseline) / spread)
        references = _reference_logprobs(policy, samples) if self.beta else [None] * len(samples)
        return [
            replace(sample, loss=partial(_loss, advantage, self.beta, reference))
            for sample, advantage, reference in zip(samples, advantages, references, strict=True)
        ], all_rewards

    @property
    def _function(self) -> Reward | None:
        return imported(self.reward) if isinstance(self.reward, str) else self.reward

    def _request(self, query: Query, seed: int) -> Request:
        request = cot_request(query) if self.reasoning else request_for(query)
        cap = self.max_new_tokens or request.max_new_tokens
        return replace(
            request, max_new_tokens=cap, temperature=self.temperature, n=self.group, seed=seed
        )

    def _reward(self, row: Example, query: Query, reply: Reply, text: str) -> float:
        if (function := self._function) is None:
            return self._verified(row, query, reply)
        name = getattr(function, "__name__", type(function).__name__)
        told = f"On row {row.id} and the reply {text[:80]!r}, the reward `{name}`"
        try:
            reward = function(text, row)
        except Exception as error:
            raise UserError(f"{told} raised {error!r}.") from error
        require(_is_finite(reward), f"{told} gave {reward!r}. It must give a finite number.")
        return float(reward)

    def _verified(self, row: Example, query: Query, reply: Reply) -> float:
        # Scoring forgives a loop after a right answer, but a reward would teach all its repeats.
        if reply.looped:
            return 0.0
        items = read_after_steps(query, reply) if self.reasoning else read(query, reply)
        if row.form is Form.GRAPH:
            return f1(read_transcript(items), read_transcript(row.answer), "triple")
        return float(judge(row, items).right)


def _loss(advantage: float, beta: float, reference: Tensor | None, logprobs: Tensor) -> Tensor:
    """Summed over a reply's tokens. The ratio is 1, and carries the gradient."""
    ratio = (logprobs - logprobs.detach()).exp()
    if reference is None:
        return -advantage * ratio.sum()
    gap = reference - logprobs
    return (ratio * (beta * (gap.exp() - gap - 1) - advantage)).sum()


def _reference_logprobs(policy: "LoraModule", samples: Sequence[Sample]) -> list[Tensor | None]:
    """Each reply token's log probability under the weights that training began with."""
    found: list[Tensor | None] = [None] * len(samples)

    def keep(at: int, logprobs: Tensor) -> Tensor:
        found[at] = logprobs
        return logprobs.sum()

    keeping = [replace(sample, loss=partial(keep, at)) for at, sample in enumerate(samples)]
    with torch.no_grad(), evaluating(policy.backbone.network), _reference_weights(policy):
        summed_loss(policy.backbone, keeping)
    return found


@contextmanager
def _reference_weights(policy: "LoraModule") -> Iterator[None]:
    """Turning the adapter off instead would also undo an adapter that training went on from."""
    weights = {name: policy.get_parameter(name) for name in policy.reference}
    current = {name: weight.clone() for name, weight in weights.items()}

    def load(values: dict[str, Tensor]) -> None:
        for name, weight in weights.items():
            weight.copy_(values[name])
        torch.clear_autocast_cache()

    load(policy.reference)
    try:
        yield
    finally:
        load(current)


def _before_picture(tokens: Sequence[int], placeholder: int) -> list[int]:
    """A model may write a picture's placeholder, but can't be fed one that has no picture."""
    return list(tokens[: tokens.index(placeholder) + 1] if placeholder in tokens else tokens)


def _is_finite(value: Any) -> bool:
    try:
        return math.isfinite(value)
    except (TypeError, ValueError):
        return False
