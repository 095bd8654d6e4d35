"""A sweep's parameters, as W&B defines them, and the trials that they make."""

import json
import math
from collections.abc import Mapping
from itertools import islice, product
from random import Random
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

from diagrade.seeds import seeded

Values = dict[str, Any]

_DRAWS_FOR_EACH_TRIAL = 100


class Parameter(BaseModel):
    model_config = ConfigDict(extra="forbid")

    distribution: (
        Literal[
            "constant",
            "categorical",
            "int_uniform",
            "uniform",
            "q_uniform",
            "log_uniform_values",
            "q_log_uniform_values",
        ]
        | None
    ) = None
    value: Any = None
    values: list[Any] | None = None
    probabilities: list[float] | None = None
    min: int | float = 0
    max: int | float = 0
    q: int | float = 1

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if "value" in self.model_fields_set:
            self.values = [self.value]
        if self.values:
            if self.probabilities and len(self.probabilities) != len(self.values):
                raise ValueError("give one probability for each value")
            return self
        if not ({"min", "max"} <= self.model_fields_set and self.min < self.max and self.q > 0):
            raise ValueError("give `value`, `values`, or a `min` below a `max`")
        whole = isinstance(self.min, int) and isinstance(self.max, int)
        self.distribution = self.distribution or ("int_uniform" if whole else "uniform")
        if "log" in self.distribution and self.min <= 0:
            raise ValueError("a logarithmic range needs a `min` over 0")
        if self.distribution == "int_uniform" and not whole:
            raise ValueError("int_uniform needs whole numbers")
        return self

    def choices(self) -> list[Any]:
        """Every value, for a grid. A continuous range has none."""
        if self.distribution == "int_uniform" and not self.values:
            return list(range(int(self.min), int(self.max) + 1))
        return self.values or []

    def draw(self, random: Random) -> Any:
        if self.values:
            return random.choices(self.values, self.probabilities)[0]
        if self.distribution == "int_uniform":
            return random.randint(int(self.min), int(self.max))
        if "log" in str(self.distribution):
            value = math.exp(random.uniform(math.log(self.min), math.log(self.max)))
        else:
            value = random.uniform(self.min, self.max)
        if str(self.distribution).startswith("q_"):
            return round(round(value / self.q) * self.q, 12)
        # Few digits keep a method's label short, and the last bits of `exp` out of a folder's name.
        return min(max(float(f"{value:.4g}"), self.min), self.max)


def every_trial(parameters: Mapping[str, Parameter], count: int | None) -> list[Values]:
    rows = product(*(parameter.choices() for parameter in parameters.values()))
    return [dict(zip(parameters, row, strict=True)) for row in islice(rows, count)]


def random_trials(parameters: Mapping[str, Parameter], count: int, seed: int) -> list[Values]:
    """No two are the same, so there may be fewer. A higher count keeps the earlier ones."""
    trials: dict[str, Values] = {}
    for draw in range(count * _DRAWS_FOR_EACH_TRIAL):
        trial = {name: each.draw(seeded(seed, draw, name)) for name, each in parameters.items()}
        trials.setdefault(json.dumps(trial), trial)
        if len(trials) == count:
            break
    return list(trials.values())
