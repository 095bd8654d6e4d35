"""Matching a fishbone's lines with the texts that name them."""

from collections.abc import Sequence

from diagrade.diagram.geometry import bounds, distance_to_box
from diagrade.diagram.graph import Box
from diagrade.diagram.reading.nearby import Nearby, gap_to_path
from diagrade.diagram.reading.sheet import Line

_FARTHEST = 60
_ALONGSIDE = 25
"""Text along a line counts as this much farther away than text at its tip."""


def matched(lines: Sequence[Line], inks: Sequence[Box]) -> list[tuple[int, int]]:
    """Places in the two lists. All are chosen at once: a text is often nearest to a neighbour."""
    # These are slow to import, and only fishbones need them.
    from scipy.sparse import dok_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    near = Nearby(enumerate(inks))
    costs = dok_array((len(lines), len(inks) + len(lines)))
    for row, line in enumerate(lines):
        costs[row, len(inks) + row] = _FARTHEST  # The cost of leaving it without a name.
        tip, span = line.path[0], bounds(line.path)
        for column in {*near.around(tip, _FARTHEST), *near.around(span, _ALONGSIDE)}:
            to_tip = distance_to_box(inks[column], tip)
            alongside = gap_to_path(inks[column], line.path) + _ALONGSIDE + to_tip / 100
            costs[row, column] = 1 + min(to_tip, alongside)  # A sparse 0 would mean no pair.
    pairs = zip(*min_weight_full_bipartite_matching(costs.tocsr()), strict=True) if lines else ()
    return [(int(row), int(column)) for row, column in pairs if column < len(inks)]
