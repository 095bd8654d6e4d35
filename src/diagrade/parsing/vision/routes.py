"""Stage 9: the ways through the wires from one port to another."""

import heapq
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from diagrade.images.raster import Points, unit_vector
from diagrade.parsing.vision.ports import Port
from diagrade.parsing.vision.thinning import Pixel
from diagrade.parsing.vision.wires import Network, Wire, all_wires

TURN_AT_CROSSING = 1.0
HAIRPIN = 2.0
"""What a route pays for each thing that a drawn line seldom does."""
_MOST_STRAIN = 3.0
_HAIRPIN_COSINE = -0.45
_STRAIGHT_COSINE = 0.85
_ONE_JUNCTION = 0.4
_SHALLOW_CROSSING = 3.0
"""In text heights: how long two lines that cross at a shallow angle may run as one."""


@dataclass(frozen=True, eq=False)
class Route:
    source: Port
    target: Port
    points: Points
    strain: float


@dataclass(frozen=True, eq=False)
class _Arm:
    """A wire as seen from the junction that it leaves."""

    wire: Wire
    joint: Pixel
    heading: Points


def find_routes(network: Network, ports: Sequence[Port], unit: float) -> list[Route]:
    """The least strained route between each ordered pair of ports on different nodes."""
    junctions = _junctions(network, unit)
    port_at = {port.wire.start: port for port in ports}
    return [
        route
        for port in ports
        for route in _routes_from(port, network, junctions, port_at)
        if route.target.figure != port.figure
    ]


def _routes_from(
    port: Port, network: Network, junctions: dict[Pixel, list[_Arm]], port_at: dict[Pixel, Port]
) -> Iterator[Route]:
    order = itertools.count()
    start = port.wire.start
    queue = [(0.0, 0, next(order), network[start][0], start, [port.wire.points])]
    seen = set()
    while queue:
        strain, length, _, wire, entered, path = heapq.heappop(queue)
        reached = wire.leaving(entered).end
        if (wire, reached) in seen or strain > _MOST_STRAIN:
            continue
        seen.add((wire, reached))
        if reached in port_at:
            yield Route(port, port_at[reached], np.vstack(path), strain)
        arms = junctions.get(reached, [])
        for arrival in (arm for arm in arms if arm.wire is wire and arm.joint == reached):
            for arm in (arm for arm in arms if arm is not arrival):
                cost = (strain + _strain(arrival, arm, arms), length + len(arm.wire), next(order))
                onward = [*path, arm.wire.leaving(arm.joint).points]
                heapq.heappush(queue, (*cost, arm.wire, arm.joint, onward))


def _strain(arrival: _Arm, departure: _Arm, arms: Sequence[_Arm]) -> float:
    if -arrival.heading @ departure.heading < _HAIRPIN_COSINE:
        return HAIRPIN
    if len(arms) >= 4 and (across := _straight_across(arms)):
        return 0.0 if across[arrival] is departure else TURN_AT_CROSSING
    return 0.0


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


def _junctions(network: Network, unit: float) -> dict[Pixel, list[_Arm]]:
    """The arms at each fork. Thinning makes two forks of a crossing, so those share arms."""
    junctions = {
        joint: [_Arm(w, joint, w.leaving(joint).heading(1.2 * unit, 0.3 * unit)) for w in wires]
        for joint, wires in network.items()
        if len(wires) > 2
    }
    for wire in sorted(all_wires(network), key=len):
        one, other = junctions.get(wire.start), junctions.get(wire.end)
        if one is None or other is None or one is other or len(wire) > _SHALLOW_CROSSING * unit:
            continue
        arms = [arm for arm in one + other if arm.wire is not wire]
        if len(wire) < _ONE_JUNCTION * unit or _is_shallow_crossing(wire, arms):
            junctions |= {
                joint: arms for joint, old in junctions.items() if old is one or old is other
            }
    return junctions


def _is_shallow_crossing(shared: Wire, arms: Sequence[_Arm]) -> bool:
    along = unit_vector(shared.points[-1] - shared.points[0])
    slanting = all(abs(arm.heading @ along) > 0.5 for arm in arms)
    return len(arms) == 4 and slanting and bool(_straight_across(arms))
