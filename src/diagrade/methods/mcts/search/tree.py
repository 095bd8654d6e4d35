"""Monte Carlo tree search with PUCT. The tree branches only where there is a choice."""

import math
from dataclasses import dataclass, field
from random import Random
from statistics import fmean

from diagrade.methods.mcts.search.policy import Policy
from diagrade.methods.mcts.search.space import Trajectory


@dataclass(frozen=True)
class Rollout:
    trajectory: Trajectory
    solved: bool
    reward: float


@dataclass(frozen=True)
class Outcome:
    chosen: Rollout
    rivals: tuple[Rollout, ...]
    """Every distinct rollout that gave an answer, best first."""
    simulations: int


@dataclass
class _Node:
    trajectory: Trajectory
    best: Rollout
    """The best rollout that passed through here."""
    children: dict[int, "_Node"] = field(default_factory=dict)
    visits: int = 0
    total: float = 0.0

    @property
    def value(self) -> float:
        return self.total / self.visits


def search(policy: Policy, rng: Random) -> Outcome:
    return _Tree(policy, rng).grow()


class _Tree:
    def __init__(self, policy: Policy, rng: Random) -> None:
        self.policy, self.settings, self.rng = policy, policy.settings, rng
        self._moves, self._state = policy.moves_after, policy.end_of
        self.rollouts: dict[Trajectory, Rollout] = {}

    def grow(self) -> Outcome:
        root = self._expand((), [])
        while root.visits < self.settings.simulations and self._moves(root.trajectory):
            self._simulate(root)
        solved = [rollout for rollout in self.rollouts.values() if rollout.solved]
        return Outcome(self._choose(root), tuple(sorted(solved, key=_merit)[::-1]), root.visits)

    def _simulate(self, root: _Node) -> None:
        path = [root]
        while moves := self._moves(path[-1].trajectory):
            node = path[-1]
            move = self._select(node)
            if move not in node.children:
                node.children[move] = self._expand((*node.trajectory, moves[move]), path)
                return
            path.append(node.children[move])
        _back_up(path, [path[-1].best])

    def _select(self, node: _Node) -> int:
        """Q(s,a) + c · P_str(s,a) · sqrt(N(s)) / (1 + N(s,a))."""
        priors = self.policy.priors(self._state(node.trajectory))
        reach = self.settings.exploration * math.sqrt(node.visits)

        def puct(move: int) -> float:
            child = node.children.get(move)
            # An untried move is taken to be as good as its state; at 0 it might never be tried.
            value, visits = (child.value, child.visits) if child else (node.value, 0)
            return value + reach * priors[move] / (1 + visits)

        return max(range(len(priors)), key=puct)

    def _expand(self, trajectory: Trajectory, ancestors: list[_Node]) -> _Node:
        while len(moves := self._moves(trajectory)) == 1:
            trajectory += moves
        rollouts = [
            self._roll_out(trajectory) for _ in range(self.settings.rollouts if moves else 1)
        ]
        node = _Node(trajectory, rollouts[0])
        _back_up([*ancestors, node], rollouts)
        return node

    def _roll_out(self, trajectory: Trajectory) -> Rollout:
        while moves := self._moves(trajectory):
            if len(moves) > 1:
                moves = tuple(self.rng.choices(moves, self.policy.priors(self._state(trajectory))))
            trajectory += moves
        if trajectory not in self.rollouts:
            solved = self.policy.space.solved(self._state(trajectory))
            self.rollouts[trajectory] = Rollout(trajectory, solved, self.policy.reward(trajectory))
        return self.rollouts[trajectory]

    def _choose(self, node: _Node) -> Rollout:
        """Follow the favourite moves among those that led to an answer, then the best rollout."""
        by_visits = self.settings.choose_by == "visits"
        while options := [child for child in node.children.values() if child.best.solved]:
            node = max(options, key=lambda child: (by_visits * child.visits, child.value))
        return node.best


def _back_up(path: list[_Node], rollouts: list[Rollout]) -> None:
    value = fmean(rollout.reward for rollout in rollouts)
    for node in path:
        node.visits += 1
        node.total += value
        node.best = max(node.best, *rollouts, key=_merit)


def _merit(rollout: Rollout) -> tuple[bool, float]:
    return rollout.solved, rollout.reward
