"""What a question asks for, as types. Nodes are named by id; equal labels make a set of several."""

from dataclasses import dataclass
from typing import Literal

from diagrade.methods.mcts.graph import Kind, Nodes
from diagrade.methods.mcts.rules import Rules

NONE: Nodes = frozenset()
SweepRead = Literal["reached", "last", "unreached", "cut_off", "deepest", "levels"]
ClimbRead = Literal["path", "edges", "bone", "siblings", "meeting", "same_bone"]


@dataclass(frozen=True)
class AllNodes:
    """Every node. The intent narrows them to a kind, counts them or looks for one."""


@dataclass(frozen=True)
class EdgeCount:
    pass


@dataclass(frozen=True)
class KindOf:
    node: Nodes
    as_shape: bool = False
    """Whether "diamond" is wanted rather than "decision"."""
    chinese: bool = False


@dataclass(frozen=True)
class Neighbours:
    nodes: Nodes
    backward: bool = False


@dataclass(frozen=True)
class EdgeBetween:
    """The edge that joins two nodes, whichever way it points."""

    first: Nodes
    second: Nodes


@dataclass(frozen=True)
class EdgeLabel:
    source: Nodes
    target: Nodes


@dataclass(frozen=True)
class ValidRoutes:
    """Which of the choices, each a run of nodes, follow the arrows."""

    choices: tuple[tuple[str, tuple[Nodes, ...]], ...]


@dataclass(frozen=True)
class Walk:
    """One route: to `target`, for `steps` edges, or with neither, until the flow ends."""

    origin: Nodes
    read: Literal["path", "edges", "last", "prerequisites"]
    target: Nodes = NONE
    steps: int | None = None
    via: tuple[Nodes, ...] = ()
    rules: Rules = Rules()  # noqa: RUF009 (it is frozen)
    shortest: bool = False


@dataclass(frozen=True)
class Sweep:
    """All routes at once, for at most `steps` edges."""

    origin: Nodes
    read: SweepRead = "reached"
    """`cut_off` is what it would have reached but for the rules. `levels` is a node of each."""
    steps: int | None = None
    rules: Rules = Rules()  # noqa: RUF009 (it is frozen)
    backward: bool = False
    through: tuple[Nodes, ...] = ()
    """If given, the only nodes that each step in turn may enter."""


@dataclass(frozen=True)
class Climb:
    """The ways up a tree from one node or two. Two ways end where they meet."""

    origins: tuple[Nodes, ...]
    read: ClimbRead
    """A path leads from the first origin to the second, or else to the root."""


Lookup = AllNodes | EdgeCount | KindOf | Neighbours | EdgeBetween | EdgeLabel | ValidRoutes
Goal = Lookup | Walk | Sweep | Climb


@dataclass(frozen=True)
class Intent:
    """A goal, and what to say of the nodes that it finds."""

    goal: Goal
    say: Literal["items", "count", "whether"] = "items"
    kind: Kind = "any"
    without: Nodes = NONE
    also: Nodes = NONE
    plus: int = 0
    """What to add to a count, as when the root is on level 1."""
    sought: Nodes = NONE
    """For "whether": yes means that one of these was found."""
    negated: bool = False
    """Whether the choice that wasn't found is wanted, or the opposite of yes or no."""
