"""The kinds of question that are asked of each category of diagram, by level."""

from collections.abc import Mapping

from diagrade.datasets.rdbench.kinds import local, nodes, relations, whole
from diagrade.datasets.rdbench.kinds.draft import Kind
from diagrade.diagram.graph import Category

KINDS: Mapping[Category, Mapping[int, Mapping[str, Kind]]] = {
    "flowchart": {1: nodes.KINDS, 2: relations.KINDS, 3: local.KINDS, 4: whole.KINDS},
}
