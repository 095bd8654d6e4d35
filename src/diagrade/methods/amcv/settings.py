"""AMCV's settings."""

from dataclasses import dataclass
from typing import Literal

from diagrade.errors import require


@dataclass(frozen=True)
class AmcvSettings:
    """AMCV.

    Args:
        n: How many views vote, beside the image itself.
        tau: The share of the votes below which the model is asked to correct itself.
        rounds: The most rounds of self-correction. 0 is the plain majority vote.
        stop: all asks every view. decided stops once the rest can't change the answer, and
            adaptive once they probably won't. auto is all under the paper protocol, whose VDC
            needs every vote, and otherwise decided.
        views: perturb votes over damaged copies, as the paper does, and restore over repaired ones.
        certainty: adaptive stops once the leader is this likely to be the commonest answer.
        confidence: adaptive stops after a first reply that had this probability. null never does.
        similarity: Free-text answers whose embeddings have this cosine vote together. null
            compares their canonical spelling alone.
    """

    n: int = 10
    tau: float = 0.6
    rounds: int = 1
    stop: Literal["auto", "all", "decided", "adaptive"] = "auto"
    views: Literal["perturb", "restore"] = "perturb"
    certainty: float = 0.9
    confidence: float | None = 0.9
    similarity: float | None = None

    def __post_init__(self) -> None:
        require(self.n >= 1, "--amcv.n must be 1 or more.")
        require(self.rounds >= 0, "--amcv.rounds can't be negative.")
        require(0.5 < self.certainty <= 1, "--amcv.certainty must be over 0.5, and at most 1.")
        for name in ("tau", "confidence", "similarity"):
            value = getattr(self, name)
            require(value is None or 0 <= value <= 1, f"--amcv.{name} must be from 0 to 1.")


@dataclass(frozen=True)
class RepairSettings:
    """AMCV that repairs the image, and asks again only in doubt.

    Args:
        n: The most further views of a damaged image. 0 asks once, on the repaired one.
        confidence: No further view is asked once an answer's probabilities add up to this.
    """

    n: int = 1
    confidence: float = 0.1

    def __post_init__(self) -> None:
        require(self.n >= 0, "--amcv_repair.n can't be negative.")
        require(0 <= self.confidence <= 1, "--amcv_repair.confidence must be from 0 to 1.")
