"""Ports, where wires meet nodes with or without an arrowhead, and the routes between ports."""

import heapq
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from networkx.utils import UnionFind

from diagrade.images.raster import Image, Points, Rect, distance_to, unit_vector
from diagrade.parsing.vision.heads import head_chances
from diagrade.parsing.vision.page import Page
from diagrade.parsing.vision.strokes import Strokes
from diagrade.parsing.vision.wires import Network, Pixel, Wire, all_wires, loose_ends

_REACH = 0.35
"""In text heights: how near a node a wire must end."""
_FAN = 2.0
_STEM = 0.8
_LONGEST_BRIDGE = 3.5
"""In text heights: a wire that forks at once, one too short to have a heading, and a closed gap."""
SURE_HEAD = 0.9

_TURN_AT_CROSSING = 1.0
_AGAINST_HEAD = 1.5
_HAIRPIN = 2.0
"""What a route pays for each thing that a drawn line seldom does."""
_MOST_PENALTY = 3.0
_HAIRPIN_COSINE = -0.45
_STRAIGHT_COSINE = 0.8
_ONE_JUNCTION = 0.4
_SHALLOW_CROSSING = 3.0
"""In text heights: how long two lines that cross at a shallow angle may run as one."""
_MOST_WIRES = 400
_MOST_ARMS = 24
"""How many wires are followed from one port, and how many can meet in one junction.

With these bounds the work is in proportion to the ink. In a mesh, such as hatching, every port
could otherwise reach every wire. A bus with 200 branches is still followed to its end.
"""


@dataclass(frozen=True, eq=False)
class Port:
    """A place where a wire meets a node."""

    figure: int
    wire: Wire
    """The wire that leaves the node here."""
    head: float
    """The chance that there is an arrowhead here."""
    at_fork: bool
    """Whether the wire forks at once."""

    @property
    def is_head(self) -> bool:
        return self.head > 0.5


@dataclass(frozen=True, eq=False)
class Route:
    source: Port
    target: Port
    pieces: tuple[Points, ...]
    penalty: float
    """The sum of its hairpins, its turns at crossings, and the heads on its way that face it."""

    @cached_property
    def points(self) -> Points:
        return np.vstack(self.pieces)


@dataclass(frozen=True, eq=False)
class _Arm:
    """A wire as seen from the junction that it leaves."""

    wire: Wire
    joint: Pixel
    heading: Points


@dataclass(eq=False)
class _Leg:
    """A wire, followed one way."""

    wire: Wire
    turns: list[tuple[float, "_Leg"]] = field(default_factory=list)
    """The legs that can come next, each with the penalty of turning into it."""
    port: Port | None = None
    """The port that it ends at."""


def find_ports(page: Page, strokes: Strokes, network: Network, unit: float) -> list[Port]:
    depth = distance_to(~strokes.ink)
    docks = {end.start: figure_at(end, strokes.owner, depth, unit) for end in loose_ends(network)}
    docked = [
        (figure, end)
        for end in loose_ends(network)
        # A wire that returns to its own node is a leftover of the outline.
        if (figure := docks[end.start]) is not None and docks.get(end.end) != figure
    ]
    heads = heads_at(page, strokes, [end for _, end in docked], unit)
    return [
        Port(figure, end, head, len(end) < _FAN * unit and len(network[end.end]) > 2)
        for (figure, end), head in zip(docked, heads, strict=True)
    ]


def figure_at(end: Wire, owner: Image, depth: Image, unit: float) -> int | None:
    """The node at a wire's end. In an arrowhead, a wire stops short or veers into a barb."""
    for x, y in end.points[: min(round(unit), len(end) // 2 + 1) : 3].tolist():
        view = Rect.sized(x, y, 1, 1).grown(_REACH * unit + 2 * depth[y, x]).clipped(owner)
        ys, xs = np.nonzero(owner[view.window] >= 0)
        if len(xs):
            nearest = np.hypot(xs + view.left - x, ys + view.top - y).argmin()
            return int(owner[view.window][ys[nearest], xs[nearest]])
    return None


def heads_at(page: Page, strokes: Strokes, ends: Sequence[Wire], unit: float) -> list[float]:
    """The chance of an arrowhead where each wire starts, or where its ink does after a gap."""
    places, headings = [], []
    for end in ends:
        xs, ys = end.points[: round(_LONGEST_BRIDGE * unit)].T
        gap = (strokes.ink[ys, xs] | page.marks[ys, xs])[2:].argmax() if len(xs) > 2 else 0
        inked = Wire(end.points[gap:]) if gap > _REACH * unit else end
        view = Rect.sized(*inked.start, 1, 1).grown(_STEM * unit).clipped(strokes.owner)
        node = np.argwhere(strokes.owner[view.window] >= 0)[:, ::-1] + (view.left, view.top)
        stubby = len(inked) < _STEM * unit and len(node)
        places.append(inked.points[0])
        headings.append(
            unit_vector(places[-1] - node.mean(axis=0)) if stubby else inked.heading(unit)
        )
    return head_chances(page.grey, places, headings, unit)


def find_routes(page: Page, network: Network, ports: Sequence[Port], unit: float) -> list[Route]:
    """The route with the least penalty between each ordered pair of ports on different nodes."""
    port_at = {port.wire.start: port for port in ports}
    legs = {
        (wire, joint): _Leg(way := wire.leaving(joint), port=port_at.get(way.end))
        for joint, wires in network.items()
        for wire in wires
    }
    junctions = _junctions(network, unit)
    long = [arm for arms in junctions for arm in arms if len(arm.wire) > _FAN * unit]
    chances = head_chances(
        page.grey, [np.array(a.joint) for a in long], [a.heading for a in long], unit
    )
    joining = {arm for arm, chance in zip(long, chances, strict=True) if chance > SURE_HEAD}
    for arms in junctions:
        across = _straight_across(arms) if len(arms) >= 4 else {}
        for arrival, departure in itertools.permutations(arms, 2):
            inward = legs[arrival.wire, arrival.wire.leaving(arrival.joint).end]
            outward = legs[departure.wire, departure.joint]
            against = _AGAINST_HEAD * (departure in joining)
            inward.turns.append((_turn_penalty(arrival, departure, across) + against, outward))
    return [
        route
        for port in ports
        for route in _routes_from(port, legs[network[port.wire.start][0], port.wire.start])
        if route.target.figure != port.figure
    ]


def _routes_from(port: Port, first: _Leg) -> Iterator[Route]:
    """Dijkstra's search, by penalty and then by length."""
    order = itertools.count()
    queue: list[tuple[tuple[float, int], int, _Leg, tuple[Points, ...]]]
    queue = [((0.0, 0), next(order), first, ())]
    least = {first: (0.0, 0)}
    followed = 0
    while queue and followed < _MOST_WIRES:
        cost, _, leg, before = heapq.heappop(queue)
        if cost > least[leg]:
            continue
        followed += 1
        (penalty, length), pieces = cost, (*before, leg.wire.points)
        if leg.port:
            yield Route(port, leg.port, pieces, penalty)
        for turn, onward in leg.turns:
            cost = (penalty + turn, length + len(onward.wire))
            if cost[0] <= _MOST_PENALTY and (onward not in least or cost < least[onward]):
                least[onward] = cost
                heapq.heappush(queue, (cost, next(order), onward, pieces))


def _turn_penalty(arrival: _Arm, departure: _Arm, across: dict[_Arm, _Arm]) -> float:
    if -arrival.heading @ departure.heading < _HAIRPIN_COSINE:
        return _HAIRPIN
    return _TURN_AT_CROSSING if across and across[arrival] is not departure else 0.0


def _straight_across(arms: Sequence[_Arm]) -> dict[_Arm, _Arm]:
    """Each arm's continuation, if the arms pair up into lines that cross. Otherwise empty."""
    across: dict[_Arm, _Arm] = {}
    pairs = sorted(
        itertools.combinations(arms, 2), key=lambda p: float(p[0].heading @ p[1].heading)
    )
    for one, other in pairs:
        if -one.heading @ other.heading > _STRAIGHT_COSINE and not {one, other} & across.keys():
            across |= {one: other, other: one}
    return across if len(across) == len(arms) else {}


def _junctions(network: Network, unit: float) -> list[list[_Arm]]:
    """The arms at each fork. Thinning makes two forks of a crossing, so those are one junction."""
    arms_at = {
        joint: [_Arm(w, joint, w.leaving(joint).heading(1.2 * unit, 0.3 * unit)) for w in wires]
        for joint, wires in network.items()
        if len(wires) > 2
    }
    forks = UnionFind(arms_at)
    for wire in sorted(all_wires(network), key=len):
        one, other = forks[wire.start], forks[wire.end]
        if one == other or one not in arms_at or other not in arms_at:
            continue
        arms = [arm for arm in arms_at[one] + arms_at[other] if arm.wire is not wire]
        short = len(wire) < _ONE_JUNCTION * unit and len(arms) <= _MOST_ARMS
        if short or (len(wire) <= _SHALLOW_CROSSING * unit and _is_crossing(wire, arms, unit)):
            del arms_at[one], arms_at[other]
            forks.union(one, other)
            arms_at[forks[one]] = arms
    return list(arms_at.values())


def _is_crossing(shared: Wire, arms: Sequence[_Arm], unit: float) -> bool:
    along = unit_vector(shared.points[-1] - shared.points[0])
    slanting = all(abs(arm.heading @ along) > 0.5 for arm in arms)
    return len(arms) == 4 and (slanting or len(shared) < unit) and bool(_straight_across(arms))
