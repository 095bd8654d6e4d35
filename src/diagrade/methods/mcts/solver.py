"""One question on one graph: understand it, search or look up, and read off the answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from diagrade.methods.mcts.findings import Finding, NodeList, items_for, report
from diagrade.methods.mcts.goals import Intent, Sweep, Walk
from diagrade.methods.mcts.graph import Graph
from diagrade.methods.mcts.lookups import look_up
from diagrade.methods.mcts.search.policy import Policy
from diagrade.methods.mcts.search.space import Action, Space, Trajectory
from diagrade.methods.mcts.search.sweep import SweepSpace
from diagrade.methods.mcts.search.tree import Outcome, search
from diagrade.methods.mcts.search.walk import WalkSpace
from diagrade.methods.mcts.settings import MctsSettings
from diagrade.models.embeddings import Embedder
from diagrade.questions.types import Form, Items, Query
from diagrade.seeds import seeded

Verdicts = Mapping[tuple[str, ...], bool]


@dataclass(frozen=True)
class Solution:
    """What the graph gave for a question. With no items, the model has to answer."""

    intent: Intent | None = None
    items: Items = ()
    outcome: Outcome | None = None
    rivals: Mapping[tuple[str, ...], Items] = field(default_factory=dict)
    """The distinct answers that rollouts gave, best first, by the nodes behind each."""

    @property
    def trajectory(self) -> Trajectory:
        return self.outcome.chosen.trajectory if self.outcome else ()


@dataclass(frozen=True)
class Solver:
    query: Query
    graph: Graph
    settings: MctsSettings
    embedder: Embedder
    seed: int = 0

    def solve(self, intent: Intent, verdicts: Verdicts | None = None) -> Solution:
        goal, repairs = intent.goal, self.settings.max_repairs
        if isinstance(goal, Sweep):
            if not goal.origin:
                return Solution(intent)
            return self._search(intent, SweepSpace(self.graph, goal, repairs), verdicts)
        if not isinstance(goal, Walk):
            found = look_up(goal, self.graph)
            return Solution(intent, () if found is None else self._items(found, intent))
        if len(goal.origin) != 1:
            return Solution(intent)
        space = WalkSpace(self.graph, goal, repairs)
        solution = self._search(intent, space, verdicts)
        if not space.guessed(solution.trajectory):
            return solution
        return self._every_branch(intent, goal) or Solution(intent, outcome=solution.outcome)

    def _every_branch(self, intent: Intent, walk: Walk) -> Solution | None:
        """Where a question leaves a branch open, the answer may not depend on it, or be a list."""
        if walk.read != "last":
            return None
        if walk.steps is None:
            wider = replace(intent, goal=Sweep(walk.origin, rules=walk.rules), kind="end")
        else:
            wider = replace(intent, goal=Sweep(walk.origin, "last", walk.steps, walk.rules))
        solution = self.solve(wider)
        may_list = self.query.form in (Form.LIST, Form.OPEN) and not walk.rules.conditions
        return solution if len(solution.items) == 1 or (solution.items and may_list) else None

    def _search(self, intent: Intent, space: Space, verdicts: Verdicts | None) -> Solution:
        policy = Policy(space, self.settings, self._similarity, verdicts or {})
        outcome = search(policy, seeded(self.seed, self.query.image.digest, self.query.question))
        if not outcome.chosen.solved:
            return Solution(intent, outcome=outcome)
        items = self._read_off(space.read(outcome.chosen.trajectory), intent)
        rivals = {}
        if self.settings.reward_verification:
            readings = dict.fromkeys(space.read(rival.trajectory) for rival in outcome.rivals)
            rivals = {nodes: self._read_off(nodes, intent) for nodes in readings}
        return Solution(intent, items, outcome, rivals)

    def _read_off(self, nodes: tuple[str, ...], intent: Intent) -> Items:
        read = intent.goal.read if isinstance(intent.goal, Walk) else None
        if read == "edges":
            return self._items(len(nodes) - 1, intent)
        return self._items(NodeList(nodes, ordered=read == "path"), intent)

    def _items(self, found: Finding, intent: Intent) -> Items:
        negated = intent.negated and intent.say == "items"
        return items_for(report(found, intent, self.graph), self.query, self.graph, negated)

    def _similarity(self, action: Action) -> float:
        texts = [f"{edge.label} {self.graph.labels[edge.target]}".strip() for edge in action.edges]
        if not texts:
            return 0.0
        question, *labels = self.embedder.embed([self.query.question, *texts])
        return max(float(question @ label) for label in labels)
