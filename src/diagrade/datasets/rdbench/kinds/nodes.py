"""Level 1: the nodes of a flowchart."""

import random
from collections.abc import Iterator

from diagrade.datasets.rdbench.kinds.draft import Chart, Draft, Kind, shuffled, yes_and_no
from diagrade.datasets.rdbench.library import wordings
from diagrade.questions.types import Form


def presence(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    # The start and the last end are in every chart on a topic, so they would always be a yes.
    present = [{"node": label} for label in chart.labels[1:-1]]
    return yes_and_no(present, [{"node": label} for label in chart.absent], rng)


def node_count(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    yield Draft(Form.NUMBER, (str(len(chart.labels)),))


def kind_count(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    for shape in shuffled(wordings().shape_plurals, rng):
        count = sum(node.shape == shape for node in chart.diagram.nodes)
        yield Draft(Form.NUMBER, (str(count),), shape=shape)


def node_kind(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    """Always with choices, since a kind has many names, and as often of one shape as of another."""
    names = wordings().shapes
    by_shape = {node.shape: node for node in shuffled(chart.diagram.nodes, rng)}
    for shape, node in shuffled(by_shape.items(), rng):
        wrong = shuffled((name for other, name in names.items() if other != shape), rng)
        yield Draft(Form.CHOICE, (names[shape],), {"node": node.label}, tuple(wrong))


def start(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    if chart.start != "Start":
        wrong = chart.others(rng, chart.start, tempting=chart.ends)
        yield Draft(Form.TEXT, (chart.start,), wrong=wrong)


def ends(chart: Chart, rng: random.Random) -> Iterator[Draft]:
    yield Draft(Form.LIST, chart.ends, wrong=chart.others(rng, *chart.ends))


KINDS: dict[str, Kind] = {
    kind.__name__: kind for kind in (presence, node_count, kind_count, node_kind, start, ends)
}
