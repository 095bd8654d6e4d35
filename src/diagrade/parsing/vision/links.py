"""Choosing the routes that are edges, and which way each runs.

Lines that join make a net, such as a bus or a fan. If nodes and nets form no cycle, the choice of a
root settles every direction, so one misleading line can't turn a branch round. Otherwise each port
takes its cheapest route, by the arrowheads.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import networkx as nx
import numpy as np

from diagrade.images.raster import Image, distance_to
from diagrade.parsing.vision.covers import HIDDEN
from diagrade.parsing.vision.nearby import PointIndex
from diagrade.parsing.vision.page import Page
from diagrade.parsing.vision.patches import Figure
from diagrade.parsing.vision.routes import SURE_HEAD, Port, Route, figure_at, heads_at
from diagrade.parsing.vision.strokes import Strokes
from diagrade.parsing.vision.wires import Network, all_wires

_WRONG_END = 1.5
"""What a route pays for leaving by an arrowhead or arriving without one. A hairpin costs more."""
_DOUBT = 0.7
"""Each unit of cost multiplies an edge's confidence by this."""
_CANDIDATE_MARGIN = 1.0
FAINT_HEAD = 0.15
_HEAD_AT_FORK = 0.98
"""Lines that fan out look much like an open head."""

_Net = frozenset[Port]
_DOWNSTREAM = {"top": 1.0, "left": 0.8, "right": 0.0, "bottom": 0.0}
"""How usual it is for a line to enter a child on each side."""
_ODD_ONE_OUT = 2.0
_ARROWHEAD = 3.0

_LEAST_REACH = 0.8
"""In text heights: how far from its node a loop goes."""
_CONFIDENCE = 0.8


@dataclass(frozen=True, eq=False)
class Link:
    """A route as an edge. One that isn't `accepted` becomes a candidate."""

    route: Route
    confidence: float
    accepted: bool

    @property
    def ends(self) -> tuple[int, int]:
        return self.route.source.figure, self.route.target.figure


@dataclass(frozen=True)
class _Family:
    """The ports of one net, once it is known which node is the parent."""

    parent: list[Port]
    children: list[Port]


def is_headless(routes: Sequence[Route]) -> bool:
    """Whether the diagram is drawn with plain lines, as a hierarchy is."""
    ports = {port for route in routes for port in (route.source, route.target)}
    return (
        sum(port.head > (_HEAD_AT_FORK if port.at_fork else 0.5) for port in ports)
        <= len(ports) / 6
    )


def choose_links(routes: Sequence[Route], figures: Sequence[Figure], unit: float) -> list[Link]:
    """Each port takes its cheapest routes as edges, and those nearly as cheap as candidates."""
    headless = is_headless(routes)
    if tree := _tree_routes(routes, figures, headless):
        branches = [Link(route, 1.0, accepted=True) for route in tree]
        return sorted({link.ends: link for link in branches}.values(), key=lambda link: link.ends)
    heads = _heads(routes, figures, unit)
    costs = {route: _cost(route, heads) for route in routes}
    cheapest: dict[Port, float] = defaultdict(lambda: np.inf)
    for route, cost in costs.items():
        for port in (route.source, route.target):
            cheapest[port] = min(cheapest[port], cost)
    links: dict[tuple[int, int], Link] = {}
    for route, cost in sorted(costs.items(), key=lambda item: item[1]):
        excess = cost - max(cheapest[route.source], cheapest[route.target])
        guessed = not route.target.is_head and not headless
        back = links.get((route.target.figure, route.source.figure))
        accepted = excess == 0 and not (guessed and back and back.accepted)
        link = Link(route, _DOUBT ** (cost + guessed + (excess > 0)), accepted)
        known = links.get(link.ends)
        if excess <= _CANDIDATE_MARGIN and (known is None or link.accepted > known.accepted):
            links[link.ends] = link
    return sorted(links.values(), key=lambda link: link.ends)


def _cost(route: Route, heads: set[Port]) -> float:
    source, target = route.source, route.target
    cost = route.penalty + _WRONG_END * ((source in heads) + (target not in heads))
    if source in heads and target in heads:  # Both ways if both heads are clear.
        return cost + 0.25 * (target.head < min(source.head, SURE_HEAD))
    if source not in heads and target not in heads:
        ahead = (target.head, target.wire.start[::-1]) > (source.head, source.wire.start[::-1])
        return cost + 0.25 * (not ahead)
    return cost


def _heads(routes: Sequence[Route], figures: Sequence[Figure], unit: float) -> set[Port]:
    """The ports with arrowheads, and on lines without any, the ports that lie downstream."""
    plain = is_headless(routes)
    reach = defaultdict(list)
    for route in routes:
        reach[route.source].append(route.target)
    heads = set() if plain else {port for port in reach if port.is_head}
    # A head that meets its node aslant may touch it with a barb too.
    stubs = [port for port in reach if port.at_fork and len(port.wire) < unit]
    forks = PointIndex([port.wire.end for port in stubs])
    for port in heads.intersection(stubs):
        twins = (stubs[at] for at in forks.near(port.wire.points[-1], unit / 2))
        heads |= {twin for twin in twins if twin.figure == port.figure}
    # Where lines fan out to arrowheads, their stem is not one.
    heads -= {
        port
        for port in heads
        if port.at_fork and len(reach[port]) > 1 and all(other in heads for other in reach[port])
    }
    axis = _flow_axis(routes, figures) if plain else 1
    hidden = {port for port in reach if figures[port.figure].text.words == HIDDEN}
    heads -= hidden
    for port, others in reach.items():
        group = [port, *others]
        if not plain and hidden.intersection(group):  # A line that shows no head has it hidden.
            if port in hidden and not heads.intersection(others):
                heads.add(port)
            continue
        if not plain and any(member.head > FAINT_HEAD for member in group):
            if not any(member.is_head for member in group):
                heads.add(max(group, key=lambda member: member.head))
            continue
        centres = np.array([figures[member.figure].rect.centre for member in group])
        way = axis if np.ptp(centres[:, axis]) > unit else 1 - axis
        if centres[:, way].argmin() != 0:
            heads.add(port)
    return heads


def _flow_axis(routes: Sequence[Route], figures: Sequence[Figure]) -> int:
    """1 for top-down and 0 for left-right: the way in which fewer nodes would have two parents."""
    neighbours = defaultdict(set)
    for route in routes:
        neighbours[route.source.figure].add(route.target.figure)
    rects = {at: figures[at].rect for at in neighbours}
    above = [sum(rects[o].bottom <= rects[at].top for o in neighbours[at]) for at in rects]
    before = [sum(rects[o].right <= rects[at].left for o in neighbours[at]) for at in rects]
    return int(sum(count != 1 for count in above) <= sum(count != 1 for count in before))


def _tree_routes(
    routes: Sequence[Route], figures: Sequence[Figure], headless: bool
) -> list[Route] | None:
    """The routes from parent to child. None if there is a loop, or arrowheads say otherwise."""
    nets = nx.connected_components(nx.Graph((route.source, route.target) for route in routes))
    graph: nx.Graph[int | _Net] = nx.Graph()
    graph.add_edges_from((net, port.figure) for net in map(frozenset, nets) for port in net)
    if not routes or not nx.is_forest(graph):
        return None
    sides = {
        port: _side(port, figures[port.figure]) for r in routes for port in (r.source, r.target)
    }

    def best_root(tree: list[int]) -> int:
        """Moving the root across a net changes that net's family and no other."""
        gain = {tree[0]: 0.0}
        for family in _families(graph, tree[0]):
            net, before = (
                frozenset(family.parent + family.children),
                _family_score(family, sides, headless),
            )
            for child in {port.figure for port in family.children}:
                after = _family_score(_family(net, child), sides, headless)
                gain[child] = round(gain[family.parent[0].figure] + after - before, 6)
        return max(tree, key=gain.__getitem__)

    trees = [sorted(at for at in t if isinstance(at, int)) for t in nx.connected_components(graph)]
    families = [family for tree in trees for family in _families(graph, best_root(tree))]
    hidden = {port for port in sides if figures[port.figure].text.words == HIDDEN}
    seen = [
        _Family(*([p for p in ports if p not in hidden] for ports in (f.parent, f.children)))
        for f in families
    ]
    if not headless and not _heads_agree(seen, sides):
        return None
    wanted = {(one, other) for f in families for one in f.parent for other in f.children}
    return [route for route in routes if (route.source, route.target) in wanted]


def _families(graph: "nx.Graph[int | _Net]", root: int) -> Iterator[_Family]:
    for parent, net in nx.bfs_edges(graph, root):
        if isinstance(parent, int) and isinstance(net, frozenset):
            yield _family(net, parent)


def _family(net: _Net, parent: int) -> _Family:
    own = [port for port in net if port.figure == parent]
    return _Family(own, [port for port in net if port.figure != parent])


def _family_score(family: _Family, sides: dict[Port, str], headless: bool) -> float:
    """Children are entered from the top or left, and on another side than their parent is left."""
    left_by = sides[family.parent[0]]
    score = sum(_DOWNSTREAM[sides[child]] for child in family.children)
    if len(family.children) > 1 and all(sides[child] != left_by for child in family.children):
        score += _ODD_ONE_OUT * len(family.children)
    if not headless:
        score += _ARROWHEAD * sum(child.is_head for child in family.children)
    return score


def _heads_agree(families: Sequence[_Family], sides: dict[Port, str]) -> bool:
    """A head may have been missed, but only on the side where most heads are."""
    children = [child for family in families for child in family.children]
    headed = Counter(sides[child] for child in children if child.is_head)
    usual = max(sorted(headed), key=headed.__getitem__, default=None)
    backward = any(
        parent.is_head and not (parent.at_fork and len(family.children) > 1)
        for family in families
        for parent in family.parent
    )
    return not backward and all(child.is_head or sides[child] == usual for child in children)


def _side(port: Port, figure: Figure) -> str:
    rect = figure.rect
    x, y = np.array(port.wire.start) - rect.centre
    if abs(x) - rect.width / 2 > abs(y) - rect.height / 2:
        return "right" if x > 0 else "left"
    return "bottom" if y > 0 else "top"


def self_loops(
    page: Page, strokes: Strokes, network: Network, node_distance: Image, unit: float
) -> Iterator[Link]:
    """Arrows back to the node that they left, which `find_ports` takes for its outline."""
    depth = distance_to(~strokes.ink)
    for wire in all_wires(network):
        lone = len(network[wire.start]) == len(network[wire.end]) == 1
        if not lone or node_distance[*wire.points.T[::-1]].max() < _LEAST_REACH * unit:
            continue
        ends = [wire, wire.leaving(wire.end)]
        figure, other = (figure_at(end, strokes.owner, depth, unit) for end in ends)
        if figure is not None and figure == other:
            heads = heads_at(page, strokes, ends, unit)
            tail, head = (Port(figure, ends[at], heads[at], False) for at in np.argsort(heads))
            if head.head > SURE_HEAD and not tail.is_head:
                yield Link(Route(tail, head, (tail.wire.points,), 0), _CONFIDENCE, accepted=True)
