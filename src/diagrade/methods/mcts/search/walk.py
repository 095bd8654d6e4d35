"""The search for one route, a node at a time."""

import math
from collections.abc import Iterable
from dataclasses import replace

from diagrade.diagram.graph import Edge
from diagrade.methods.mcts.edges import distances, turned
from diagrade.methods.mcts.goals import Walk
from diagrade.methods.mcts.graph import Graph
from diagrade.methods.mcts.search.space import Action, State, Trajectory

_UNSTATED_BRANCH = 0.5  # the conflict in taking a branch that the question doesn't give


class WalkSpace:
    def __init__(self, graph: Graph, goal: Walk, max_repairs: int) -> None:
        self.graph, self.goal, self.max_repairs = graph, goal, max_repairs
        self.doubtful = frozenset(graph.candidates)
        self.stops = (*goal.via, goal.target or graph.ends)
        self.allowed = [e for e in goal.rules.edges(graph) if max_repairs or e not in self.doubtful]
        self.trusted = [edge for edge in self.allowed if edge not in self.doubtful]
        self.at_best = self._legs(self.allowed)
        self.without_repair = self._legs(self.trusted)
        (self.origin,) = goal.origin
        self.start = self._arrive(State(goal.origin), self.origin)
        # Distances know nothing of a decision whose branch changes from one visit to the next.
        self.changes_branch = len(dict(goal.rules.conditions)) < len(goal.rules.conditions)
        self.longest = (
            self._fewest_steps() if goal.shortest and not self.changes_branch else math.inf
        )

    def _legs(self, edges: Iterable[Edge]) -> list[dict[str, int]]:
        back = [turned(edge) for edge in edges]
        return [distances(stop, back) for stop in self.stops]

    def _fewest_steps(self) -> float:
        """The length of the shortest route over the surest edges that give one."""
        mended = [e for e in self.allowed if e not in self.doubtful or self.graph.fills_gap(e)]
        surest_first = (self.without_repair, self._legs(mended), self.at_best)
        lengths = (self._left(self.start, legs) for legs in surest_first)
        return next((length for length in lengths if length < math.inf), math.inf)

    def actions(self, state: State) -> list[Action]:
        (node,) = state.at
        rules, exits = self.goal.rules, self.graph.outgoing[node]
        stated = rules.script(node) or rules.otherwise
        chooses = len(exits) > 1 or bool(rules.script(node))
        doubt = _UNSTATED_BRANCH if chooses and not stated else 0.0
        found = [Action("resolve" if chooses else "traverse", (edge,), doubt) for edge in exits]
        found += [Action("repair", (e,), 1 - e.confidence) for e in self.graph.offered[node]]
        return [
            replace(action, conflict=1.0) if self._contradicts(state, *action.edges) else action
            for action in found
        ]

    def _contradicts(self, state: State, edge: Edge) -> bool:
        """Whether the question, or a branch that is already in C, rules the edge out."""
        earlier = [branch for branch in state.resolved if branch.source == edge.source]
        if edge not in self.goal.rules.exits(self.graph, edge.source, len(earlier)):
            return True
        return bool(earlier) and edge not in earlier and not self.goal.rules.script(edge.source)

    def feasible(self, state: State, action: Action) -> bool:
        (edge,) = action.edges
        if self._contradicts(state, edge) or not self.bounded(state, action):
            return False
        if action.kind == "repair" and not self._has_evidence(state, edge):
            return False
        # An infinite distance means that it skips a waypoint for good, or cuts off the goal.
        after = self.apply(state, action)
        length = after.steps + self.distance(after)
        return length < math.inf and length <= self.longest

    def bounded(self, state: State, action: Action) -> bool:
        after = self.apply(state, action)
        # A counted walk may go round a loop, since it will stop.
        circles = self.goal.steps is None and after.been == state.been
        return not circles and len(after.adopted) <= self.max_repairs

    def _has_evidence(self, state: State, edge: Edge) -> bool:
        """A repair needs a loose end, or a question that can't be met without one."""
        if self.goal.steps is None:
            stuck = self._left(state, self.without_repair) == math.inf
        else:
            onward = any(trusted.source == edge.source for trusted in self.trusted)
            stuck = not onward and edge.source not in self.graph.ends
        return stuck or edge in state.adopted or self.graph.fills_gap(edge, state.adopted)

    def apply(self, state: State, action: Action) -> State:
        (edge,) = action.edges
        if action.kind == "resolve" or self.goal.rules.script(edge.source):
            state = replace(state, resolved=(*state.resolved, edge))
        if action.kind == "repair" and edge not in state.adopted:
            state = replace(state, adopted=(*state.adopted, edge))
        return self._arrive(replace(state, steps=state.steps + 1), edge.target)

    def _arrive(self, state: State, node: str) -> State:
        waypoints = self.goal.via[len(state.met) :]
        met = state.met | {node} if waypoints and node in waypoints[0] else state.met
        visits = [edge.source for edge in state.resolved]
        stage = len(met) + sum(
            min(visits.count(decision), len(self.goal.rules.script(decision)) - 1)
            for decision in dict(self.goal.rules.conditions)
        )
        been = state.been | {(node, stage)}
        return replace(state, at=frozenset({node}), met=met, stage=stage, been=been)

    def solved(self, state: State) -> bool:
        return self.distance(state) == 0

    def distance(self, state: State) -> float:
        if self.goal.steps is not None:
            return self.goal.steps - state.steps
        return self._left(state, self.at_best)

    def _left(self, state: State, legs: list[dict[str, int]]) -> float:
        """The length of the way on through the remaining waypoints."""
        done = len(state.met)
        departures = (state.at, *self.stops[done:-1])
        return sum(
            min(leg.get(node, math.inf) for node in departure)
            for departure, leg in zip(departures, legs[done:], strict=True)
        )

    def coverage(self, state: State) -> float:
        decisions = dict(self.goal.rules.conditions).keys()
        obeyed = decisions & {edge.source for edge in state.resolved if edge in self.allowed}
        met = len(obeyed) + len(state.met) + self.solved(state)
        return met / (len(decisions) + len(self.goal.via) + 1)

    def progress(self, state: State) -> float:
        if self.solved(state):
            return 0.5 + 0.5 * math.prod(edge.confidence for edge in state.adopted)
        return 0.5 * state.steps / (state.steps + self.distance(state))

    def read(self, trajectory: Trajectory) -> tuple[str, ...]:
        path = (self.origin, *(step.action.edges[0].target for step in trajectory))
        if self.goal.read == "last":
            return path[-1:]
        if self.goal.read == "prerequisites":
            # Whatever every route passes is on this route too.
            mended = [edge for edge in self.graph.mended.edges if edge in self.allowed]
            edges = [*mended, *(step.action.edges[0] for step in trajectory)]
            return tuple(node for node in path[:-1] if not self._bypassed(node, edges))
        return path

    def _bypassed(self, node: str, edges: list[Edge]) -> bool:
        others = (edge for edge in edges if edge.source != node)
        return not self.goal.target.isdisjoint(distances(self.goal.origin, others))

    def guessed(self, trajectory: Trajectory) -> bool:
        """Whether the route took one of several branches where the question means just one."""
        any_route_will_do = self.goal.target and not (self.goal.shortest and self.changes_branch)
        for state in (self.start, *(step.state for step in trajectory))[:-1]:
            (node,) = state.at
            options = [a for a in self.actions(state) if a.kind != "repair"]
            free = any_route_will_do and not self.goal.rules.script(node)
            if not free and sum(self.feasible(state, action) for action in options) > 1:
                return True
        return False
