"""Graphs as CBD and FC_B write them: `<H> Is_it_on? <R> Yes <T> Stop <H> ...`."""

import re

from diagrade.diagram.graph import Diagram, Edge, Node

_MARK = re.compile(r"<([HRT])>")
_SUMMARY = re.compile(r"\s\|\|(?:\s|$)")
_UNLABELLED = re.compile(r"co+n+ec?t(?:ed)? ?(?:with|to)|connected", re.IGNORECASE)


def has_triples(text: str) -> bool:
    return set(_MARK.findall(text)) == set("HRT")


def read_triples(text: str) -> tuple[Diagram, bool]:
    """The graph, and whether its marks were all in order. Any summary after "||" is dropped.

    The labellers sometimes left out a head, which is then the last node named, or wrote <T> for
    <H>. Labels that differ only in case, spaces or a last "?" or "." are one node.
    """
    _, *parts = _MARK.split(_SUMMARY.split(text)[0])
    lines = (part.strip().partition("\n")[0] for part in parts[1::2])  # Prose may follow the last.
    texts = [" ".join(line.replace("_", " ").split()) for line in lines]
    nodes: dict[str, Node] = {}
    edges: dict[Edge, None] = {}
    last, label = None, None
    for mark, said in zip(parts[::2], texts, strict=True):
        if mark == "R":
            label = "" if _UNLABELLED.fullmatch(said) else said
        elif said:
            key = said.replace(" ", "").casefold().rstrip("?.") or said
            nodes.setdefault(key, Node(key, said))
            if last is not None and label is not None:
                edges[Edge(last, key, label)] = None
            last, label = key, None
    in_order = "".join(parts[::2]) == "HRT" * (len(texts) // 3) and all(texts)
    return Diagram(tuple(nodes.values()), tuple(edges)), in_order
