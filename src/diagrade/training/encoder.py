"""From a step's rows to weighted, tokenised samples."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from diagrade.data.batches import Batch
from diagrade.data.folder import Dataset
from diagrade.images.picture import Picture
from diagrade.models.local.loss import Sample
from diagrade.models.local.prompter import Prompter
from diagrade.models.protocol import Request
from diagrade.questions.example import Example
from diagrade.questions.types import Form
from diagrade.training.objectives import Objective, Target, learnt_from


@dataclass(frozen=True)
class TargetEncoder:
    """The objectives' targets in a model's tokens. It holds no weights, so workers can copy it."""

    objectives: tuple[tuple[Objective, float], ...]
    """Each with its share of the loss."""
    prompter: Prompter
    packs: bool
    prompt_template: str | None = None
    _counted: list[Any] = field(default_factory=list, compare=False)
    """The last step and its objectives' counts of tokens, which all its micro-batches need."""

    @property
    def learns_from(self) -> frozenset[str]:
        return learnt_from(*(objective for objective, _ in self.objectives))

    @property
    def on_policy(self) -> list[tuple[Any, float]]:
        """Those that train on the model's own replies, which a data loader can't make."""
        return [part for part in self.objectives if hasattr(part[0], "rollouts")]

    def takes(self, objective: Objective, row: Example) -> bool:
        """A dataset's own graph rows count as questions, unless an objective is for graphs."""
        is_graph = row.form is Form.GRAPH and "graphs" in self.learns_from
        return learnt_from(objective) == {"graphs" if is_graph else "questions"}

    def encode(
        self,
        rows: Sequence[tuple[Example, Dataset, Picture]],
        step: Sequence[tuple[Example, Dataset]],
        training: bool,
    ) -> tuple[list[Sample], int]:
        """The samples of some of a step's rows, and the count of the whole step's target tokens.

        Their weights are such that the step's loss, divided by that count, is the weighted sum of
        each objective's mean loss a token. So a long transcript doesn't drown out short answers.
        """
        parts = [part for part in self.objectives if not (training and part in self.on_policy)]
        if self._counted[:2] != [step, training]:
            self._counted[:] = step, training, [self._tokens(each, step) for each, _ in parts]
        samples, counts = [], self._counted[2]
        for row, dataset, picture in rows:
            for (objective, share), count in zip(parts, counts, strict=True):
                weight = share * sum(counts) / count if count else share
                for prompt, reply, brief in self._targets(objective, row, dataset):
                    sample = Sample(Request((picture,), prompt, brief=brief), reply, weight=weight)
                    samples.append(sample.tokenised(self.prompter))
        return samples, sum(counts)

    def rollouts(self, policy: Any, batch: Batch, seed: int) -> tuple[list[Sample], list[float]]:
        """The model's own replies, weighted like the other samples, and their rewards."""
        samples, rewards = list[Sample](), list[float]()
        for objective, share in self.on_policy:
            takes = partial(self.takes, objective)
            pairs = zip(batch.rows, batch.pictures, strict=True)
            rows = [(row.worded(self.prompt_template), seen) for row, seen in pairs if takes(row)]
            if not rows:
                continue
            made, earned = objective.rollouts(policy, rows, seed)
            scale = share * max(1, batch.step_tokens) / sum(map(takes, batch.step))
            samples += [replace(sample, weight=sample.weight * scale) for sample in made]
            rewards += earned
        return samples, rewards

    def _targets(self, objective: Objective, row: Example, dataset: Dataset) -> list[Target]:
        if not self.takes(objective, row):
            return []
        targets = objective.targets(row.worded(self.prompt_template), dataset)
        return [Target(*target) for target in targets]

    def _tokens(self, objective: Objective, step: Sequence[tuple[Example, Dataset]]) -> int:
        targets = (target for origin in step for target in self._targets(objective, *origin))
        return sum(len(self.prompter.reply_ids(reply, brief)) for _, reply, brief in targets)
