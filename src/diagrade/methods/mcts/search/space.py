"""States, actions, and what the tree search needs to know about a goal."""

from dataclasses import dataclass
from typing import Literal, Protocol

from diagrade.diagram.graph import Edge
from diagrade.methods.mcts.graph import Nodes


# A search makes each state and step once, so identity tells them apart, and hashes far faster.
@dataclass(frozen=True, eq=False)
class State:
    """The paper's (v, P, C), and what it took to get there."""

    at: Nodes
    """v: one node on a walk, the frontier in a sweep."""
    met: Nodes = frozenset()
    """P: the required nodes that are covered."""
    resolved: tuple[Edge, ...] = ()
    """C: the branches taken at decisions, in order."""
    adopted: tuple[Edge, ...] = ()
    steps: int = 0
    stage: int = 0
    """How far a walk is through its waypoints, and through branches that change by the visit."""
    been: frozenset[tuple[str, int]] = frozenset()
    """Where a walk has been, and at what stage. To be there again is to circle."""


@dataclass(frozen=True)
class Action:
    kind: Literal["traverse", "resolve", "repair"]
    edges: tuple[Edge, ...]
    """One edge, or in a sweep all that leave the frontier."""
    conflict: float = 0.0
    """From 0 to 1, how much this assumes that neither the question nor the parse says."""


@dataclass(frozen=True, eq=False)
class Step:
    action: Action
    state: State
    """The state after the action."""


Trajectory = tuple[Step, ...]


class Space(Protocol):
    """One goal on one graph."""

    start: State

    def actions(self, state: State) -> list[Action]:
        """A(s): all that the graph offers, feasible or not."""

    def feasible(self, state: State, action: Action) -> bool:
        """Φ(s, a)."""

    def bounded(self, state: State, action: Action) -> bool:
        """What holds even with Φ off: no endless circling, and no repair beyond the budget."""

    def apply(self, state: State, action: Action) -> State: ...

    def solved(self, state: State) -> bool:
        """Whether the answer can be derived."""

    def distance(self, state: State) -> float:
        """The fewest steps that could still solve it."""

    def coverage(self, state: State) -> float:
        """The share of the requirements that is met."""

    def progress(self, state: State) -> float:
        """From 0 to 1, and over a half only if solved."""

    def read(self, trajectory: Trajectory) -> tuple[str, ...]:
        """The nodes that a solved trajectory gives as its answer."""
