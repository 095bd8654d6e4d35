"""Finding clear places for what stands beside a drawing's shapes: captions, notes and a legend."""

import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from diagrade.diagram.drawing import Drawing, Ornament, Side, bare_tile
from diagrade.diagram.geometry import bounds, box_around, centre, corners, grown, overlap
from diagrade.diagram.graph import Box, Shape
from diagrade.diagram.legible import IllegibleError, on_a_border
from diagrade.diagram.text import text_size

_STRAIGHT: tuple[Side, ...] = ((0, 1), (0, -1), (1, 0), (-1, 0))
_CORNERS: tuple[Side, ...] = ((-1, -1), (1, -1), (-1, 1), (1, 1))
_FROM_LINES, _FROM_OTHERS = 6, 16
_LEADER = 30
_SYMBOL, _ROW, _PADDING = (38, 20), 28, 10


def with_captions(drawing: Drawing, node_ids: Collection[str]) -> Drawing:
    """Each caption touches its own marker, and keeps well away from all other shapes and text."""
    lines = drawing.pieces
    for node_id in node_ids:
        others = _solids(drawing, but=node_id)
        for side in (*_STRAIGHT, *_CORNERS):
            box = drawing.caption(node_id, side)
            if _is_free(box, lines, _FROM_LINES, drawing) and _is_free(box, others, _FROM_OTHERS):
                drawing = replace(drawing, captions={**drawing.captions, node_id: side})
                break
        else:
            raise IllegibleError("no room for a caption")
    return drawing


def with_note(drawing: Drawing, text: str, rng: random.Random) -> Drawing:
    """A note on a dashed leader from some step that has room, or else beside the whole drawing."""
    tile = bare_tile(text, drawing.style, 7)
    size = tile.width + 2 * _PADDING, tile.height + _PADDING
    lines = drawing.pieces
    steps = [node.id for node in drawing.diagram.nodes if node.shape == "box"]
    for node_id in rng.sample(steps, len(steps)):
        step, others = drawing.boxes[node_id], [*lines, *_solids(drawing, but=node_id)]
        for side in rng.sample(_STRAIGHT, len(_STRAIGHT)):
            leader = _next_to(step, side, (_LEADER, 4) if side[0] else (4, _LEADER))
            note = _next_to(leader, side, size)
            if _is_free(note, others, _FROM_OTHERS, drawing) and _is_free(
                leader, others, 8, drawing
            ):
                added = Ornament("leader", leader), Ornament("note", note, tile.lines)
                return replace(drawing, ornaments=drawing.ornaments + added)
    note = _in_a_corner(drawing, size, rng)
    return replace(drawing, ornaments=(*drawing.ornaments, Ornament("note", note, tile.lines)))


def with_legend(
    drawing: Drawing, title: str, meanings: Mapping[Shape, str], rng: random.Random
) -> Drawing:
    """A panel with a small copy of each shape that the drawing has, and what it stands for."""
    style, used = drawing.style, {node.shape for node in drawing.diagram.nodes}
    rows = {shape: meaning for shape, meaning in meanings.items() if shape in used}
    widths = {text: text_size([text], style.font, style.font_size)[0] for text in rows.values()}
    size = _SYMBOL[0] + max(widths.values()) + 3 * _PADDING, _ROW * (len(rows) + 1) + _PADDING
    left, top, width, _ = panel = _in_a_corner(drawing, size, rng)
    added = [Ornament("panel", panel), Ornament("text", (left, top + 2, width, _ROW), (title,))]
    for at, (shape, meaning) in enumerate(rows.items(), 1):
        symbol: Box = (left + _PADDING, top + at * _ROW + 6, *_SYMBOL)
        text = (left + _SYMBOL[0] + 2 * _PADDING, symbol[1], widths[meaning], _SYMBOL[1])
        if any(drawing.diagram.node(node).shape == shape for node in drawing.captions):
            symbol = box_around(centre(symbol), _SYMBOL[1], _SYMBOL[1])  # It is a marker.
        added += [Ornament(shape, symbol), Ornament("text", text, (meaning,))]
    return replace(drawing, ornaments=(*drawing.ornaments, *added))


def _in_a_corner(drawing: Drawing, size: tuple[float, float], rng: random.Random) -> Box:
    """An empty corner of the drawing, or else a place beside its longer side."""
    taken = [*drawing.pieces, *_solids(drawing), *(frame.box for frame in drawing.frames)]
    left, top, width, height = bounds([corner for box in taken for corner in corners(box)])
    xs, ys = (left, left + width - size[0]), (top, top + height - size[1])
    inside = [(x, y, *size) for x in xs for y in ys]
    margin = _FROM_OTHERS + 4
    if width < height:
        outside = (left + width + margin, rng.choice(ys), *size)
    else:
        outside = (rng.choice(xs), top + height + margin, *size)
    return next((box for box in rng.sample(inside, 4) if _is_free(box, taken, margin)), outside)


def _next_to(box: Box, side: Side, size: tuple[float, float]) -> Box:
    x, y = (centre(box)[axis] + side[axis] * (box[axis + 2] + size[axis]) / 2 for axis in (0, 1))
    return box_around((x, y), *size)


def _is_free(box: Box, taken: Sequence[Box], margin: float, framed: Drawing | None = None) -> bool:
    on_a_frame = framed is not None and on_a_border(grown(box, 3), framed)
    return not on_a_frame and not any(overlap(grown(box, margin), other) for other in taken)


def _solids(drawing: Drawing, but: str = "") -> list[Box]:
    shapes = (box for node_id, box in drawing.boxes.items() if node_id != but)
    return [*shapes, *_texts(drawing), *(ornament.box for ornament in drawing.ornaments)]


def _texts(drawing: Drawing) -> Iterator[Box]:
    style = drawing.style
    yield from (drawing.caption(node_id, side) for node_id, side in drawing.captions.items())
    yield from (frame.header for frame in drawing.frames)
    for edge, route in zip(drawing.diagram.edges, drawing.routes, strict=True):
        if route.label_at:
            yield box_around(route.label_at, *text_size([edge.label], style.font, style.font_size))
