"""Reading a BPMN 2.0 file as one flowchart."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from diagrade.diagram.documents import FIX, tag_of
from diagrade.diagram.geometry import Nearby, Point, centre, distance_to_box, encloses, to_outline
from diagrade.diagram.graph import Box, Diagram, Edge, Group, Node, Shape
from diagrade.diagram.text import unwrap
from diagrade.errors import UserError, require
from diagrade.limits import Limits
from diagrade.progress import warn

_SUB_PROCESSES = ("subProcess", "adHocSubProcess", "transaction", "subChoreography")
_CONTAINERS = ("process", "collaboration", "choreography", *_SUB_PROCESSES)
_ACTIVITIES = ("task", "callActivity", "callChoreography", *_SUB_PROCESSES)
_FLOWS = ("sequenceFlow", "messageFlow")
_REFS, _LISTS = ("sourceRef", "targetRef"), ("outgoing", "incoming")
_BETWEEN_PLANES = 80
_REACH = 15
"""How far short of a shape an arrow may end, as in draw.io files."""
_TOUCHING = 2
"""Of shapes that are this near to an arrow's end, the smallest is the one meant."""


def is_bpmn(document: Element) -> bool:
    """DMN and WSDL have the same root, in other namespaces."""
    return tag_of(document) == "definitions" and (
        "bpmn" in document.tag.lower() or any(tag_of(child) in _CONTAINERS for child in document)
    )


def bpmn_diagram(definitions: Element, name: str, limits: Limits) -> Diagram:
    """Every process, with what its sub-processes hold. Data and notes are left out."""
    elements = list(_contents(definitions))
    by_id = {element.get("id", ""): element for element in elements}
    listed, layout = _listed_flows(elements), _Layout(definitions, by_id, name)
    arrows = [edge for element in elements if (edge := _edge(element, by_id, listed, layout, name))]
    edges = (*arrows, *_links(elements))
    linked = {end for edge in edges for end in (edge.source, edge.target)}
    boxes = layout.boxes
    nodes = tuple(
        Node(key, _name(element) or _kind(element), _shape(element) or "box", boxes.get(key))
        for key, element in by_id.items()
        if _shape(element) or key in linked  # A pool is a node if a message goes to it.
    )
    limits.check("graph_nodes", len(nodes), f"{name}: the graph")
    return Diagram(nodes, edges, groups=_lanes(definitions, {node.id for node in nodes}))


def _lanes(definitions: Element, nodes: set[str]) -> tuple[Group, ...]:
    """A lane lists the nodes of its inner lanes as well as its own."""

    def listed(lane: Element, path: str) -> list[str]:
        return [(reference.text or "").strip() for reference in lane.iterfind(path)]

    ids = {lane: f"lane {at}" for at, lane in enumerate(definitions.iterfind(".//{*}lane"))}
    groups = []
    for lane, key in ids.items():
        own = nodes.difference(listed(lane, "{*}childLaneSet/{*}lane/{*}flowNodeRef"))
        members = [node for node in listed(lane, "{*}flowNodeRef") if node in own]
        members += [ids[inner] for inner in lane.iterfind("{*}childLaneSet/{*}lane")]
        groups.append(Group(key, _name(lane), tuple(members)))
    return tuple(groups)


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


def _edge(
    element: Element,
    by_id: Mapping[str, Element],
    listed: Mapping[tuple[str, str], set[str]],
    layout: "_Layout",
    name: str,
) -> Edge | None:
    """An end is what the element names, or else what lists the flow, or else what it touches."""
    tag, key = tag_of(element), element.get("id", "")
    target: str | None
    if tag == "boundaryEvent":
        references, label = [element.get("attachedToRef", ""), key], ""
        source, target = _resolved(references[0], by_id) or layout.host_of(key), key
    elif tag in _FLOWS:
        references = [element.get(end) or element.findtext(f"{{*}}{end}", "") for end in _REFS]
        condition = element.findtext("{*}conditionExpression", "")
        label = _name(element) or " ".join(condition.split())
        source, target = (
            _resolved(reference, by_id)
            or _only(listed.get((key, _LISTS[side]), set()))
            or layout.end_of(element, side)
            for side, reference in enumerate(references)
        )
    else:
        return None
    if source and target:
        return Edge(source, target, label)
    ends = zip(references, (source, target), strict=True)
    unknown = [_unprefixed(reference) for reference, end in ends if reference.strip() and not end]
    # A message may go to a process in another file.
    require(
        not unknown or tag == "messageFlow",
        f"{name}: {tag} '{key}' refers to {' and '.join(map(repr, unknown))}, which the file "
        f"doesn't have. {FIX}",
    )
    warn(f"{name}: {tag} '{key}' is left out, since an end of it is at nothing in this file.")
    return None


def _resolved(reference: str, by_id: Mapping[str, Element]) -> str | None:
    return next((key for key in (reference, _unprefixed(reference)) if key and key in by_id), None)


def _listed_flows(elements: list[Element]) -> dict[tuple[str, str], set[str]]:
    """For a flow's id with "outgoing" or "incoming", the elements that list it so."""
    listed = defaultdict(set)
    for element in elements:
        for child in element:
            if tag_of(child) in _LISTS and child.text:
                listed[_unprefixed(child.text), tag_of(child)].add(element.get("id", ""))
    return listed


def _only(keys: set[str]) -> str | None:
    return next(iter(keys)) if len(keys) == 1 else None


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


class _Layout:
    """The BPMNDI part of the file, which shows what an arrow joins where its element doesn't."""

    def __init__(self, definitions: Element, by_id: Mapping[str, Element], name: str) -> None:
        self.by_id = by_id
        self.shown_by: dict[str, str] = {}
        """From a BPMNShape's own id to that of its element."""
        self.arrows: dict[str, tuple[Element, list[Point]]] = {}
        placed: list[tuple[str, Box]] = []
        bottom = None
        for plane in definitions.iterfind("{*}BPMNDiagram/{*}BPMNPlane"):
            found = {}
            for shape in plane.iterfind("{*}BPMNShape"):
                key = self.shown_by[shape.get("id", "")] = _shown(shape)
                for bounds in shape.iterfind("{*}Bounds"):
                    found[key] = _box(bounds, shape, name)
            if not found:
                continue
            # Each plane has its own coordinates, so later ones are put beneath the first.
            top = min(box[1] for box in found.values())
            down = 0 if bottom is None else bottom + _BETWEEN_PLANES - top
            bottom = down + max(box[1] + box[3] for box in found.values())
            placed += [(key, (x, y + down, w, h)) for key, (x, y, w, h) in found.items()]
            for arrow in plane.iterfind("{*}BPMNEdge"):
                points = (_box(point, arrow, name) for point in arrow.iterfind("{*}waypoint"))
                path = [(x, y + down) for x, y, _, _ in points]
                self.arrows.setdefault(_shown(arrow), (arrow, path))
        self.boxes = dict(reversed(placed))
        self.nearby = Nearby(((key, box), box) for key, box in placed if key in by_id)

    def end_of(self, flow: Element, side: int) -> str | None:
        """What a flow is drawn from (side 0) or to (side 1)."""
        if flow.get("id", "") not in self.arrows:
            return None
        arrow, path = self.arrows[flow.get("id", "")]
        shape = _unprefixed(arrow.get(("sourceElement", "targetElement")[side], ""))
        if shape and (key := _resolved(self.shown_by.get(shape, shape), self.by_id)):
            return key
        if len(path) < 2:
            return None
        ends = [self._at(path[-end], flow, end) for end in (0, 1)]
        # A loop bends. A straight stub that is near one shape at both ends leads nowhere.
        return None if ends[0] == ends[1] and len(path) == 2 else ends[side]

    def host_of(self, event: str) -> str | None:
        """The activity on whose outline a boundary event sits."""
        if event not in self.boxes:
            return None
        middle, reach = centre(self.boxes[event]), max(self.boxes[event][2:]) / 2
        gaps = [
            (to_outline(box, middle), key)
            for key, box in self.nearby.around(middle, reach)
            if _shape(self.by_id[key]) == "box"
        ]
        return min(gaps)[1] if gaps and min(gaps)[0] <= reach else None

    def _at(self, point: Point, flow: Element, side: int) -> str | None:
        touched = []
        for key, box in self.nearby.around(point, _REACH):
            tag = tag_of(element := self.by_id[key])
            if tag_of(flow) == "messageFlow":
                fits = tag == "participant" or _shape(element) is not None
            else:  # No sequence flow leads to a boundary event, which overlaps its activity.
                fits = _shape(element) is not None and not (side and tag == "boundaryEvent")
            # An end inside a pool or an open sub-process is meant for something in it.
            is_frame = tag in ("participant", *_SUB_PROCESSES) and any(
                encloses(box, inner) for _, inner in self.nearby.around(box)
            )
            gap = to_outline(box, point) if is_frame else distance_to_box(box, point)
            if fits and gap <= _REACH:
                touched.append((max(gap, _TOUCHING), box[2] * box[3], key))
        return min(touched)[2] if touched else None


def _shown(drawn: Element) -> str:
    return _unprefixed(drawn.get("bpmnElement", ""))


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
