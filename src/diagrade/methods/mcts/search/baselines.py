"""What the tree search is measured against: an exact solver, a greedy walk and a random one."""

from random import Random

from diagrade.methods.mcts.search.policy import Policy
from diagrade.methods.mcts.search.space import Trajectory
from diagrade.methods.mcts.search.tree import Outcome, Rollout


def exact(policy: Policy, rng: Random) -> Outcome:
    """Breadth-first over all states, with no prior, reward or chance."""
    level: list[Trajectory] = [()]
    for _ in range(policy.settings.max_steps):
        if any(policy.space.solved(policy.end_of(trajectory)) for trajectory in level):
            break
        onward = {
            (step.state.at, step.state.met, step.state.stage): (*trajectory, step)
            for trajectory in level
            for step in policy.moves(policy.end_of(trajectory))
        }
        level = list(onward.values()) or level
    return _outcome(policy, max(level, key=lambda way: policy.space.solved(policy.end_of(way))))


def greedy(policy: Policy, rng: Random) -> Outcome:
    """One walk that always takes the move with the highest prior."""
    trajectory: Trajectory = ()
    while moves := policy.moves_after(trajectory):
        priors = policy.priors(policy.end_of(trajectory)) if len(moves) > 1 else (1.0,)
        trajectory += (moves[priors.index(max(priors))],)
    return _outcome(policy, trajectory)


def at_random(policy: Policy, rng: Random) -> Outcome:
    """One walk that takes any move."""
    trajectory: Trajectory = ()
    while moves := policy.moves_after(trajectory):
        trajectory += (rng.choice(moves),)
    return _outcome(policy, trajectory)


def _outcome(policy: Policy, trajectory: Trajectory) -> Outcome:
    solved = policy.space.solved(policy.end_of(trajectory))
    rollout = Rollout(trajectory, solved, policy.reward(trajectory))
    return Outcome(rollout, (rollout,) if solved else (), simulations=0)
