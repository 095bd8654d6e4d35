"""The search for a set of nodes: a frontier that moves along all routes at once."""

from dataclasses import replace

from diagrade.diagram.graph import Edge
from diagrade.methods.mcts.edges import by_source, distances, turned
from diagrade.methods.mcts.goals import Sweep
from diagrade.methods.mcts.graph import Graph
from diagrade.methods.mcts.search.space import Action, State, Trajectory


class SweepSpace:
    """Edges here lead the way that the sweep goes, which may be against the arrows."""

    def __init__(self, graph: Graph, goal: Sweep, max_repairs: int) -> None:
        self.graph, self.goal, self.max_repairs = graph, goal, max_repairs
        doubtful, allowed = frozenset(graph.candidates), goal.rules.edges(graph)
        trusted = [self._oriented(edge) for edge in allowed if edge not in doubtful]
        mending = [self._oriented(e) for e in allowed if e in doubtful and graph.fills_gap(e)]
        self.outgoing = by_source(trusted)
        self.depths = distances(goal.origin, trusted + mending)
        self.mending = [edge for edge in mending if edge.source in self.depths]
        self.start = State(goal.origin, met=goal.origin)

    def _oriented(self, edge: Edge) -> Edge:
        return turned(edge) if self.goal.backward else edge

    def actions(self, state: State) -> list[Action]:
        edges = (
            *(edge for node in self.graph.ordered(state.at) for edge in self.outgoing[node]),
            *(edge for edge in state.adopted if edge.source in state.at),
        )
        if self.goal.through:
            edges = tuple(edge for edge in edges if edge.target in self.goal.through[state.steps])
        decided = any(self.goal.rules.script(node) for node in state.at)
        repairs = [
            Action("repair", (edge,), 1 - edge.confidence)
            for edge in self.mending
            if edge.source in state.at and edge not in state.adopted
        ]
        return [Action("resolve" if decided else "traverse", edges), *repairs]

    def feasible(self, state: State, action: Action) -> bool:
        if action.kind != "repair":
            return True  # What contradicts the question was never among the edges.
        adopted = [self._oriented(edge) for edge in state.adopted]
        still_open = self.graph.fills_gap(self._oriented(action.edges[0]), adopted)
        return still_open and self.bounded(state, action)

    def bounded(self, state: State, action: Action) -> bool:
        return action.kind != "repair" or len(state.adopted) < self.max_repairs

    def apply(self, state: State, action: Action) -> State:
        if action.kind == "repair":
            return replace(state, adopted=state.adopted + action.edges)
        reached = frozenset(edge.target for edge in action.edges)
        branches = tuple(edge for edge in action.edges if self.goal.rules.script(edge.source))
        return replace(
            state,
            # Only "after exactly k steps" cares about coming to a node again.
            at=reached if self.goal.read == "last" else reached - state.met,
            met=state.met | reached,
            resolved=state.resolved + branches,
            steps=state.steps + 1,
        )

    def solved(self, state: State) -> bool:
        return not state.at or state.steps == self.goal.steps

    def distance(self, state: State) -> float:
        if self.solved(state):
            return 0
        return max(1, (self.goal.steps or max(self.depths.values()) + 1) - state.steps)

    def coverage(self, state: State) -> float:
        return (len(state.met) + len(state.adopted)) / (len(self.depths) + len(self.mending))

    def progress(self, state: State) -> float:
        if not self.solved(state):
            return 0.5 * self.coverage(state)
        if not self.mending:
            return 1.0
        # A sweep that passes a loose end without mending it may have missed what lies beyond.
        mended = sum(0.5 + 0.5 * edge.confidence for edge in state.adopted)
        return 0.5 + 0.5 * mended / min(len(self.mending), max(1, self.max_repairs))

    def read(self, trajectory: Trajectory) -> tuple[str, ...]:
        state = trajectory[-1].state if trajectory else self.start
        if self.goal.read == "last":
            return self.graph.ordered(state.at)
        if self.goal.read == "reached":
            return self.graph.ordered(state.met - self.goal.origin)
        if self.goal.read == "unreached":
            return self.graph.ordered(self.graph.labels.keys() - state.met)
        if self.goal.read == "cut_off":
            return self.graph.ordered(self._without_rules() - state.met - self.goal.rules.avoid)
        moved = (step.state.at for step in trajectory if step.action.kind != "repair")
        levels = [self.graph.ordered(level) for level in (self.start.at, *moved) if level]
        return levels[-1] if self.goal.read == "deepest" else tuple(level[0] for level in levels)

    def _without_rules(self) -> set[str]:
        whole = self.graph.mended if self.max_repairs else self.graph
        return set(distances(self.goal.origin, map(self._oriented, whole.edges)))
