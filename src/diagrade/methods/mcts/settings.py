"""The settings of RD-MCTS, which are also its command-line options."""

import math
from dataclasses import dataclass, fields
from typing import Any, Literal, get_args, get_origin

from diagrade.errors import require, suggest


@dataclass(frozen=True)
class MctsSettings:
    """How RD-MCTS reads a picture and searches its graph.

    Args:
        parser: Who reads the graph: vision (OpenCV and OCR), model, model_json, model_nodes,
            fused (vision and model), source (the dataset's true graph), or a class_path.
        lookups: Who answers questions about one node or edge: the parsed graph or the model.
        simulations: Most passes down the search tree for one question.
        rollouts: Rollouts averaged to value a new state (K).
        max_steps: Most actions in a trajectory (T_max).
        max_repairs: Most doubtful edges that one trajectory may adopt; 0 turns repair off.
        exploration: Weight of the prior against the mean reward in PUCT (c).
        prior_proximity: Weight in the prior of getting nearer to the goal.
        prior_coverage: Weight in the prior of meeting the question's requirements.
        prior_similarity: Weight in the prior of a label's likeness to the question, by embeddings.
        reward_consistency: Weight of a rollout's mean step reward (lambda_con).
        reward_progress: Weight of a rollout's progress toward an answer (lambda_prog).
        reward_verification: Weight of the model's check of an answer (lambda_ver); 0 makes no call.
        step_coverage: Step reward for newly met requirements (alpha).
        step_conflict: Step penalty for assuming what the question or the parse doesn't say (beta).
        step_dead_end: Step penalty for a state with no feasible action and no answer (gamma).
        max_verifications: Most answers that the model checks for one question.
        choose_by: What picks the final trajectory: the most visits or the highest mean reward.
        solver: The tree search or a baseline for it. `none` gives the model the graph as text.
        feasibility: Whether Phi prunes actions. Without it, only rewards uphold the question.
        question_embeddings: Whether sentence embeddings read a question that cues leave unsure.
        model_goals: Whether the model is asked to write the goal of a question that isn't
            understood. That is one more call, without the picture.
        readings: Most readings of a picture that are weighed; 0 takes the parser's graph as it is.
        least_coverage: The share of its edges that a parse with warnings must expect to have found,
            for a flowchart to be answered from it all the same.
        check_reliability: How often the model is right about an arrow on a marked crop. At 0.5,
            which is chance, it is never asked.
        max_checks: Most doubtful edges or nodes that the model checks for one question.
    """

    parser: str | dict[str, Any] = "vision"
    lookups: Literal["graph", "model"] = "graph"
    simulations: int = 64
    rollouts: int = 3
    max_steps: int = 64
    max_repairs: int = 2
    exploration: float = 1.0
    prior_proximity: float = 2.0
    prior_coverage: float = 2.0
    prior_similarity: float = 0.5
    reward_consistency: float = 0.5
    reward_progress: float = 1.0
    reward_verification: float = 0.0
    step_coverage: float = 1.0
    step_conflict: float = 1.0
    step_dead_end: float = 1.0
    max_verifications: int = 3
    choose_by: Literal["visits", "value"] = "visits"
    solver: Literal["mcts", "exact", "mended", "greedy", "random", "none"] = "mcts"
    feasibility: bool = True
    question_embeddings: bool = True
    model_goals: bool = False
    readings: int = 32
    least_coverage: float = 0.75
    check_reliability: float = 0.5
    max_checks: int = 2

    @property
    def repairs(self) -> int:
        """The exact solvers take the graph as it is handed to them."""
        return 0 if self.solver in ("exact", "mended") else self.max_repairs

    @property
    def weighs_readings(self) -> bool:
        """The baselines, and the paper's version, take one graph."""
        return self.readings > 0 and self.solver == "mcts" and self.lookups == "graph"

    @property
    def checks(self) -> int:
        return self.max_checks if self.weighs_readings and self.check_reliability > 0.5 else 0

    def __post_init__(self) -> None:
        for field in fields(self):
            value, option = getattr(self, field.name), f"--rd_mcts.{field.name}"
            if get_origin(field.type) is Literal:
                known = get_args(field.type)
                require(
                    value in known, f"{option} can't be '{value}'. {suggest(str(value), known)}"
                )
            elif field.name == "parser":
                if isinstance(value, str) and "." not in value:
                    hint = suggest(value, _PARSERS)
                    require(value in _PARSERS, f"{option} can't be '{value}'. {hint}")
            else:
                least = 1 if field.name in _AT_LEAST_ONE else 0
                require(
                    least <= value < math.inf, f"{option} must be {least} or more, not {value}."
                )
        require(
            0.5 <= self.check_reliability < 1,
            "--rd_mcts.check_reliability must be 0.5 or more and under 1, "
            f"not {self.check_reliability}.",
        )
        require(
            self.least_coverage <= 1,
            f"--rd_mcts.least_coverage must be 1 or less, not {self.least_coverage}.",
        )


_PARSERS = ("vision", "model", "model_json", "model_nodes", "fused", "source")
_AT_LEAST_ONE = ("simulations", "rollouts", "max_steps", "max_verifications")
