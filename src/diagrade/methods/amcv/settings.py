"""AMCV's settings."""

from dataclasses import dataclass
from typing import Literal

from diagrade.errors import require


@dataclass(frozen=True)
class AmcvSettings:
    """AMCV.

    Args:
        n: How many perturbed views vote, beside the image itself.
        tau: The share of the votes below which the model is asked to correct itself.
        rounds: The most rounds of self-correction. 0 is the plain majority vote.
        stop: all asks every view. decided stops once the rest can't change the answer. auto is
            all under the paper protocol, whose VDC needs every vote, and otherwise decided.
    """

    n: int = 10
    tau: float = 0.6
    rounds: int = 1
    stop: Literal["auto", "all", "decided"] = "auto"

    def __post_init__(self) -> None:
        require(self.n >= 1, "--amcv.n must be 1 or more.")
        require(0 <= self.tau <= 1, "--amcv.tau must be from 0 to 1.")
        require(self.rounds >= 0, "--amcv.rounds can't be negative.")
