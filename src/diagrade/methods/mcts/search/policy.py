"""The feasible moves from a state, their structural prior, and a rollout's reward."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from diagrade.methods.mcts.search.space import Action, Space, State, Step, Trajectory
from diagrade.methods.mcts.settings import MctsSettings


@dataclass(frozen=True)
class Policy:
    space: Space
    settings: MctsSettings
    similarity: Callable[[Action], float]
    """How like the question an action's labels are, as a cosine."""
    verified: Mapping[tuple[str, ...], bool] = field(default_factory=dict)
    """The model's verdict on each answer that it has checked."""
    _moves: dict[State, tuple[Step, ...]] = field(default_factory=dict, init=False)
    _priors: dict[State, tuple[float, ...]] = field(default_factory=dict, init=False)

    def moves(self, state: State) -> tuple[Step, ...]:
        """The steps that Φ allows. There are none once the answer can be derived."""
        if state not in self._moves:
            space = self.space
            actions = [] if space.solved(state) else space.actions(state)
            allowed = space.feasible if self.settings.feasibility else space.bounded
            self._moves[state] = tuple(
                Step(action, space.apply(state, action))
                for action in actions
                if allowed(state, action)
            )
        return self._moves[state]

    def end_of(self, trajectory: Trajectory) -> State:
        return trajectory[-1].state if trajectory else self.space.start

    def moves_after(self, trajectory: Trajectory) -> tuple[Step, ...]:
        within_bounds = len(trajectory) < self.settings.max_steps
        return self.moves(self.end_of(trajectory)) if within_bounds else ()

    def priors(self, state: State) -> tuple[float, ...]:
        """P_str for each of two or more moves."""
        if state not in self._priors:
            scores = [self._score(state, step) for step in self.moves(state)]
            weights = [math.exp(score - max(scores)) for score in scores]
            self._priors[state] = tuple(weight / sum(weights) for weight in weights)
        return self._priors[state]

    def _score(self, state: State, step: Step) -> float:
        settings, space = self.settings, self.space
        proximity = 1 / (1 + space.distance(step.state))
        coverage = space.coverage(step.state) - space.coverage(state)
        similarity = self.similarity(step.action) if settings.prior_similarity else 0.0
        return (
            settings.prior_proximity * proximity
            + settings.prior_coverage * coverage
            + settings.prior_similarity * similarity
        )

    def reward(self, trajectory: Trajectory) -> float:
        """λ_con · mean r_con + λ_prog · r_prog + λ_ver · r_ver."""
        settings, space = self.settings, self.space
        states = (space.start, *(step.state for step in trajectory))
        consistency = sum(map(self._step_reward, states, trajectory))
        checked = bool(self.verified) and space.solved(states[-1])
        return (
            settings.reward_consistency * consistency / max(1, len(trajectory))
            + settings.reward_progress * space.progress(states[-1])
            + settings.reward_verification * (checked and self._is_verified(trajectory))
        )

    def _step_reward(self, before: State, step: Step) -> float:
        """r_con = α · ΔCov − β · Conf − γ · Dead."""
        settings, space = self.settings, self.space
        dead = not space.solved(step.state) and not self.moves(step.state)
        return (
            settings.step_coverage * (space.coverage(step.state) - space.coverage(before))
            - settings.step_conflict * step.action.conflict
            - settings.step_dead_end * dead
        )

    def _is_verified(self, trajectory: Trajectory) -> bool:
        return self.verified.get(self.space.read(trajectory), False)
