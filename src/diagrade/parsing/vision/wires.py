"""Stage 6: the ink as a network of wires that meet at joints."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from diagrade.parsing.vision.raster import Image, Mask, Points, unit_vector
from diagrade.parsing.vision.thinning import Pixel, thinned, traced

TOUCHING = 4
"""A wire that ends within this many pixels of a node touches it."""
_SPUR = 0.8
_BARB = 1.8
"""In text heights: the longest dead end that is dirt, and the longest that is an arrow's barb."""
_BARB_COSINE = 0.25
_V_GAP = 0.3
_V_RISE = 0.2


@dataclass(frozen=True, eq=False)
class Wire:
    """A run of pixels, one way."""

    points: Points

    @property
    def start(self) -> Pixel:
        return int(self.points[0, 0]), int(self.points[0, 1])

    @property
    def end(self) -> Pixel:
        return int(self.points[-1, 0]), int(self.points[-1, 1])

    def __len__(self) -> int:
        return len(self.points)

    def leaving(self, joint: Pixel) -> "Wire":
        return self if joint == self.start else Wire(self.points[::-1])

    def heading(self, span: float, skip: float = 0) -> Points:
        """The way it sets off. Thinning bends a wire near a joint, so skip a little there."""
        last = min(round(skip + span), len(self) - 1)
        return unit_vector(self.points[last] - self.points[min(round(skip), last // 3)])


Network = dict[Pixel, list[Wire]]
"""The wires at each joint. A joint with one wire is a loose end."""


def find_wires(ink: Mask, node_distance: Image, unit: float) -> Network:
    wires = [Wire(points) for points in traced(thinned(ink))]
    while True:
        network = _network(wires)
        spurs = {
            spur for joint in network for spur in _spurs(network, joint, node_distance, unit)
        } | {wire for wire in wires if wire.start == wire.end and len(wire) < 3 * unit}
        if not spurs:
            return _network(_with_stems(wires, network, node_distance, unit))
        wires = _spliced(wire for wire in wires if wire not in spurs)


def loose_ends(network: Network) -> list[Wire]:
    """The wire that leaves each loose end."""
    return [wires[0].leaving(joint) for joint, wires in network.items() if len(wires) == 1]


def all_wires(network: Network) -> list[Wire]:
    return list(dict.fromkeys(wire for wires in network.values() for wire in wires))


def hugs_node(wire: Wire, node_distance: Image, unit: float) -> bool:
    """Whether a wire runs along a node, and so is a leftover of its outline."""
    gaps = node_distance[wire.points[:, 1], wire.points[:, 0]]
    return len(wire) > 0.6 * unit and bool(np.percentile(gaps, 80) <= TOUCHING)


def _with_stems(
    wires: list[Wire], network: Network, node_distance: Image, unit: float
) -> list[Wire]:
    """Lines that fan out from one point of a node thin to a V beside it. Give that a stem."""
    parts = [part for wire in wires for part in _cut_at_touch(wire, node_distance, unit)]
    for joint, arms in _network(parts).items():
        gap = node_distance[joint[::-1]]
        has_stem = any(
            len(arm) < unit and len(network.get(arm.leaving(joint).end, ())) == 1 for arm in arms
        )
        if len(arms) > 1 and gap <= _V_GAP * unit and not has_stem:
            x, y = joint
            around = node_distance[y - 2 : y + 3, x - 2 : x + 3]
            step = np.array(np.unravel_index(around.argmin(), around.shape))[::-1] - 2
            if step.any():
                parts.append(Wire(np.array([joint, joint + step // 2, joint + step])))
    return parts


def _cut_at_touch(wire: Wire, node_distance: Image, unit: float) -> list[Wire]:
    """A wire in two, if it comes up to a node and turns straight back."""
    gaps = node_distance[wire.points[:, 1], wire.points[:, 0]]
    reach = round(unit)
    middle = gaps[reach:-reach]
    steep = np.minimum(gaps[: -2 * reach], gaps[2 * reach :]) - middle > _V_RISE * unit
    dips = np.flatnonzero(steep & (middle <= _V_GAP * unit))
    if not len(dips):
        return [wire]
    at = dips[middle[dips].argmin()] + reach
    return [Wire(wire.points[: at + 1]), Wire(wire.points[at:])]


def _network(wires: Iterable[Wire]) -> Network:
    network = defaultdict(list)
    for wire in wires:
        network[wire.start].append(wire)
        network[wire.end].append(wire)
    return dict(network)


def _spurs(network: Network, joint: Pixel, node_distance: Image, unit: float) -> list[Wire]:
    """The short dead ends at a fork, but for one that touches a node or carries the line on."""
    if len(network[joint]) < 3:
        return []
    arms = {wire: wire.leaving(joint) for wire in network[joint]}
    dead_ends = [wire for wire, arm in arms.items() if len(network[arm.end]) == 1]
    if leftovers := [wire for wire in dead_ends if hugs_node(wire, node_distance, unit)]:
        return leftovers

    def is_barb(wire: Wire) -> bool:
        others = [arms[other].heading(unit) for other in arms if len(other) > len(wire)]
        swept_back = any(arms[wire].heading(unit) @ other > _BARB_COSINE for other in others)
        return swept_back and node_distance[arms[wire].end[::-1]] > TOUCHING

    stubs = [w for w in dead_ends if len(w) < (_BARB if is_barb(w) else _SPUR) * unit]
    if not stubs:
        return []
    trunks = [wire for wire in arms if wire not in stubs] or [max(stubs, key=len)]
    stubs = [stub for stub in stubs if stub not in trunks]

    def straightness(stub: Wire) -> float:
        return max(float(-arms[stub].heading(unit) @ arms[t].heading(unit)) for t in trunks)

    worthy = [stub for stub in stubs if node_distance[arms[stub].end[::-1]] <= TOUCHING]
    if not worthy and len(trunks) == 1:
        worthy = [stub for stub in stubs if straightness(stub) > 0.8]
    kept = max(worthy, key=straightness, default=None)
    return [stub for stub in stubs if stub is not kept]


def _spliced(wires: Iterable[Wire]) -> list[Wire]:
    """Make one wire of any two that meet where nothing else does."""
    network = _network(wires)
    for joint in list(network):
        if len(network[joint]) != 2 or network[joint][0] is network[joint][1]:
            continue
        one, other = network.pop(joint)
        whole = Wire(np.vstack([one.leaving(joint).points[::-1], other.leaving(joint).points[1:]]))
        for end, part in ((whole.start, one), (whole.end, other)):
            network[end][network[end].index(part)] = whole
    return all_wires(network)
