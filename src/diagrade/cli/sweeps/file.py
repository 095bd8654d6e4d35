"""Reading a W&B sweep file, and listing its trials without W&B."""

import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from diagrade.cli.sweeps.parameters import Parameter, Values, every_trial, random_trials
from diagrade.cli.sweeps.trial import Trial
from diagrade.errors import UserError, require
from diagrade.files import read_text
from diagrade.seeds import seeded
from diagrade.yaml_files import read_yaml

_START, _VALUES = ["diagrade", "sweep", "trial"], "${args}"
_EXAMPLES = "Follow a sweep file in configs/sweep, in diagrade's repository."


class Goal(BaseModel):
    name: str
    goal: Literal["minimize", "maximize"] = "minimize"


class Sweep(BaseModel):
    """The keys that matter without a server. W&B's others are passed over."""

    method: Literal["grid", "random", "bayes"]
    metric: Goal
    command: list[str | int | float]
    parameters: dict[str, Parameter] = Field(min_length=1)
    run_cap: int | None = Field(default=None, ge=1)

    def trials(self, flags: Sequence[str], count: int | None, seed: int) -> list[Trial]:
        """`flags` are added to each. bayes is drawn at random, since trials run side by side."""
        count = count or self.run_cap
        if self.method == "grid":
            drawn = every_trial(self.parameters, count)
        elif count:
            drawn = random_trials(self.parameters, count, seed)
        else:
            raise UserError("This sweep has no end. Add `run_cap` to its file, or give --trials.")
        return [self._trial(number, values).extended(flags) for number, values in enumerate(drawn)]

    def sample(self, flags: Sequence[str]) -> list[Trial]:
        """Trials that between them have every listed value, whichever of them an agent is given."""
        first = {name: each.draw(seeded(name)) for name, each in self.parameters.items()}
        others = [{**first, k: v} for k, each in self.parameters.items() for v in each.values or ()]
        return [self._trial(0, values).extended(flags) for values in (first, *others)]

    def _trial(self, number: int, values: Values) -> Trial:
        words, flags = list(map(str, self.command)), [f"--{k}={v}" for k, v in values.items()]
        at = words.index(_VALUES)
        # With its values in its name, a trial of an edited sweep can't resume another's run.
        digest = hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()
        line = [*words[len(_START) : at], *flags, *words[at + 1 :]]
        return Trial(name=f"{number:03}-{digest[:6]}", line=line, values=values)


def is_sweep(path: Path) -> bool:
    return re.search(r"^parameters *:", read_text(path), re.MULTILINE) is not None


def read_sweep(path: Path) -> Sweep:
    try:
        sweep = Sweep.model_validate(read_yaml(path))
    except ValidationError as error:
        first = error.errors()[0]
        where, problem = (
            ".".join(map(str, first["loc"])),
            first["msg"].removeprefix("Value error, "),
        )
        raise UserError(f"{path}: {where or 'the file'}: {problem}. {_EXAMPLES}") from error
    macros = [word for word in sweep.command if "${" in str(word)]
    require(
        sweep.command[: len(_START)] == _START and macros == [_VALUES],
        f"{path}: `command` must begin with {', '.join(_START)}, and have {_VALUES} as its only "
        f"macro. {_EXAMPLES}",
    )
    for name, parameter in sweep.parameters.items():
        require(
            sweep.method != "grid" or bool(parameter.choices()),
            f"{path}: a grid can't cover the range of {name}. Give `values`, or `method: random`.",
        )
    return sweep
