"""Reading the graph that a .drawio file draws."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import cast, get_args

from diagrade.diagram.cells import ORNAMENTS, Cell, read_cells
from diagrade.diagram.documents import BYTES_PER_MB
from diagrade.diagram.graph import Category, Diagram, Group, Node
from diagrade.diagram.groups import filled_by_place
from diagrade.diagram.reading.edges import Link, attach_ends, links_of
from diagrade.diagram.reading.fishbone import fishbone_in
from diagrade.diagram.reading.page import Figure, Line, figures_of, lines_of
from diagrade.diagram.reading.roles import (
    lone_nodes,
    owners_of,
    with_captions,
    with_edge_labels,
    with_frames,
)
from diagrade.diagram.reading.trees import classified
from diagrade.errors import require
from diagrade.files import read_bytes
from diagrade.limits import DEFAULT_LIMITS, Limits

_PARTS_PER_NODE = 10
"""The limit on nodes also bounds a page's cells and edges, at this many for each."""


def read_drawio(path: Path, limits: Limits = DEFAULT_LIMITS) -> Diagram:
    """The first page's graph."""
    if path.is_file():
        limits.check("xml_mb", path.stat().st_size / BYTES_PER_MB, str(path))
    return diagram_of(read_cells(read_bytes(path), str(path), limits), str(path), limits)


def diagram_of(cells: Mapping[str, Cell], name: str, limits: Limits = DEFAULT_LIMITS) -> Diagram:
    _check_parts(len(cells), "cells", name, limits)
    figures = figures_of(cells)
    ends = {cell.get(end) for cell in cells.values() for end in ("source", "target")}
    # These are nodes however the rest is read, so a graph that is too large is refused early.
    sure = sum(figure.kind == "shape" and key in ends for key, figure in figures.items())
    limits.check("graph_nodes", sure, f"{name}: the graph")
    lines = lines_of(cells, figures)
    declared = next((cell.get("category") for cell in cells.values()), "")
    if declared in get_args(Category):
        # diagrade wrote this file, so each shape is a node and each edge runs the right way.
        figures = {key: f for key, f in figures.items() if f.cell.get("parent") != ORNAMENTS}
        lines = with_edge_labels(attach_ends(figures, lines), figures)
        links = _links(figures, lines, name, limits)
        shapes = {key for key, figure in figures.items() if figure.kind == "shape"}
        nodes = _nodes(figures, shapes | _linked(links))
        diagram = Diagram(nodes, tuple(link.edge for link in links), cast(Category, declared))
    else:
        figures = with_frames(figures, _met(figures, lines))
        diagram = fishbone_in(figures, lines) or _hand_drawn(figures, lines, name, limits)
    limits.check("graph_nodes", len(diagram.nodes), f"{name}: the graph")
    return replace(diagram, groups=_groups(figures, diagram.nodes))


def _groups(figures: Mapping[str, Figure], nodes: Sequence[Node]) -> tuple[Group, ...]:
    """The lanes and containers that have a title. The editor's own groups have none."""
    taken = {node.id for node in nodes}
    frames = (f for f in figures.values() if f.kind == "frame" and f.label and f.id not in taken)
    return filled_by_place([Group(f.id, f.label, (), f.box) for f in frames], nodes)


def _hand_drawn(
    figures: Mapping[str, Figure], lines: Sequence[Line], name: str, limits: Limits
) -> Diagram:
    lines = attach_ends(figures, lines)
    arrows = {line.id for line in lines}
    figures = {key: figure for key, figure in figures.items() if key not in arrows}
    owners = owners_of(figures, _met(figures, lines))
    figures = with_captions(figures, owners)
    lines = with_edge_labels([_to_owners(line, owners) for line in lines], figures)
    # An arrow that is drawn twice looks like one.
    links = list({link.edge: link for link in _links(figures, lines, name, limits)}.values())
    linked = _linked(links)
    return classified(_nodes(figures, linked | lone_nodes(figures, linked)), links, lines)


def _met(figures: Mapping[str, Figure], lines: Sequence[Line]) -> set[str]:
    return {end for line in lines for end in line.ends if end is not None and end in figures}


def _to_owners(line: Line, owners: Mapping[str, str]) -> Line:
    source, target = (owners.get(end or "", end) for end in line.ends)
    return replace(line, ends=(source, target))


def _links(
    figures: Mapping[str, Figure], lines: Sequence[Line], name: str, limits: Limits
) -> list[Link]:
    # Lines that share a junction make an edge for every pair, which can be millions.
    links = list(islice(links_of(figures, lines), _PARTS_PER_NODE * limits.graph_nodes + 1))
    _check_parts(len(links), "edges", name, limits)
    return links


def _linked(links: Sequence[Link]) -> set[str]:
    return {end for link in links for end in (link.edge.source, link.edge.target)}


def _nodes(figures: Mapping[str, Figure], wanted: set[str]) -> tuple[Node, ...]:
    return tuple(figure.as_node() for key, figure in figures.items() if key in wanted)


def _check_parts(count: int, parts: str, name: str, limits: Limits) -> None:
    require(
        count <= _PARTS_PER_NODE * limits.graph_nodes,
        f"{name}: the page is over the limit (graph_nodes: {limits.graph_nodes:,}, with "
        f"{_PARTS_PER_NODE} {parts} for each). Make it smaller, or raise --limits.graph_nodes.",
    )
