"""Reading a BPMN 2.0 file as one flowchart."""

import math
import re
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from diagrade.diagram.documents import FIX, tag_of
from diagrade.diagram.graph import Box, Diagram, Edge, Node, Shape
from diagrade.diagram.wrapping import unwrap
from diagrade.errors import UserError, require
from diagrade.limits import Limits

_SUB_PROCESSES = ("subProcess", "adHocSubProcess", "transaction", "subChoreography")
_CONTAINERS = ("process", "collaboration", "choreography", *_SUB_PROCESSES)
_ACTIVITIES = ("task", "callActivity", "callChoreography", *_SUB_PROCESSES)
_BETWEEN_PLANES = 80


def is_bpmn(document: Element) -> bool:
    """DMN and WSDL have the same root, in other namespaces."""
    return tag_of(document) == "definitions" and (
        "bpmn" in document.tag.lower() or any(tag_of(child) in _CONTAINERS for child in document)
    )


def bpmn_diagram(definitions: Element, name: str, limits: Limits) -> Diagram:
    """Every process, with what its sub-processes hold. Lanes, data and notes are left out."""
    elements = list(_contents(definitions))
    by_id = {element.get("id", ""): element for element in elements}
    arrows = [edge for element in elements if (edge := _edge(element, by_id, name))]
    edges = (*arrows, *_links(elements))
    linked = {end for edge in edges for end in (edge.source, edge.target)}
    boxes = _boxes(definitions, name)
    nodes = tuple(
        Node(key, _name(element) or _kind(element), _shape(element) or "box", boxes.get(key))
        for key, element in by_id.items()
        if _shape(element) or key in linked  # A pool is a node if a message goes to it.
    )
    limits.check("graph_nodes", len(nodes), f"{name}: the graph")
    return Diagram(nodes, edges)


def _contents(definitions: Element) -> Iterator[Element]:
    waiting = [child for child in reversed(definitions) if tag_of(child) in _CONTAINERS]
    while waiting:
        yield (element := waiting.pop())
        if tag_of(element) in _CONTAINERS:
            waiting += reversed(element)


def _shape(element: Element) -> Shape | None:
    tag = tag_of(element)
    if tag.endswith("Event"):
        return "terminal" if tag in ("startEvent", "endEvent") else "other"
    if tag.endswith("Gateway"):
        # Every branch of a parallel gateway is taken, so it is no decision.
        return "other" if tag == "parallelGateway" else "diamond"
    return "box" if tag.endswith("Task") or tag in _ACTIVITIES else None


def _name(element: Element) -> str:
    return unwrap(element.get("name", ""))


def _kind(element: Element) -> str:
    """What to call an element without a name: "Start", "Timer event", "Parallel gateway"."""
    tag = tag_of(element)
    triggers = [tag_of(child) for child in element if tag_of(child).endswith("EventDefinition")]
    if tag in ("startEvent", "endEvent"):
        tag = tag.removesuffix("Event")
    elif triggers:
        tag = triggers[0].removesuffix("Definition")
    return re.sub("(?=[A-Z])", " ", tag).capitalize()


def _edge(element: Element, by_id: Mapping[str, Element], name: str) -> Edge | None:
    tag, key = tag_of(element), element.get("id", "")
    if tag == "boundaryEvent":
        source, target, label = element.get("attachedToRef", ""), key, ""
    elif tag in ("sequenceFlow", "messageFlow"):
        source, target = element.get("sourceRef", ""), element.get("targetRef", "")
        condition = element.findtext("{*}conditionExpression", "")
        label = _name(element) or " ".join(condition.split())
    else:
        return None
    source, target = (end if end in by_id else _unprefixed(end) for end in (source, target))
    unknown = [end for end in (source, target) if end and end not in by_id]
    # A message may go to a process in another file.
    require(
        not unknown or tag == "messageFlow",
        f"{name}: {tag} '{key}' refers to {' and '.join(map(repr, unknown))}, which the file "
        f"doesn't have. {FIX}",
    )
    return Edge(source, target, label) if source and target and not unknown else None


def _links(elements: list[Element]) -> Iterator[Edge]:
    """A pair of link events with one name stands for an arrow between them."""
    events = [
        (tag_of(event), link.get("name") or _name(event), event.get("id", ""))
        for event in elements
        for link in event.iterfind("{*}linkEventDefinition")
    ]
    catching = {link: key for tag, link, key in events if tag == "intermediateCatchEvent"}
    for tag, link, key in events:
        if tag == "intermediateThrowEvent" and link and link in catching:
            yield Edge(key, catching[link])


def _boxes(definitions: Element, name: str) -> dict[str, Box]:
    """Each plane has its own coordinates, so later ones are put beneath the first."""
    boxes: dict[str, Box] = {}
    bottom = None
    for plane in definitions.iterfind("{*}BPMNDiagram/{*}BPMNPlane"):
        found = {
            _unprefixed(shape.get("bpmnElement", "")): _box(bounds, shape, name)
            for shape in plane.iterfind("{*}BPMNShape")
            for bounds in shape.iterfind("{*}Bounds")
        }
        if found:
            top = min(box[1] for box in found.values())
            down = 0 if bottom is None else bottom + _BETWEEN_PLANES - top
            for key, (x, y, width, height) in found.items():
                boxes.setdefault(key, (x, y + down, width, height))
            bottom = down + max(box[1] + box[3] for box in found.values())
    return boxes


def _box(bounds: Element, shape: Element, name: str) -> Box:
    try:
        sizes = [float(bounds.get(key, 0)) for key in ("x", "y", "width", "height")]
    except ValueError as error:
        where = f"{name}: shape '{shape.get('id')}'"
        raise UserError(f"{where} has a size or place that isn't a number. {FIX}") from error
    x, y, width, height = (size if math.isfinite(size) else 0.0 for size in sizes)
    return x, y, width, height


def _unprefixed(reference: str) -> str:
    return reference.strip().rpartition(":")[2]
