"""Points, boxes and the outlines of shapes. y grows downward."""

import math
from collections.abc import Sequence
from itertools import pairwise

from diagrade.diagram.graph import Box, Shape

Point = tuple[float, float]
SLANT = 12
"""How far a parallelogram's top is shifted from its bottom."""


def centre(box: Box) -> Point:
    return box[0] + box[2] / 2, box[1] + box[3] / 2


def box_around(point: Point, width: float, height: float) -> Box:
    return point[0] - width / 2, point[1] - height / 2, width, height


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def contains(shape: Shape, box: Box, point: Point) -> bool:
    (x, y), half_width, half_height = centre(box), box[2] / 2, box[3] / 2
    dx, dy = point[0] - x, point[1] - y
    if abs(dx) > half_width or abs(dy) > half_height:
        return False
    if shape == "diamond":
        return abs(dx) / half_width + abs(dy) / half_height <= 1
    if shape == "parallelogram":
        return abs(dx + dy / half_height * SLANT / 2) <= half_width - SLANT / 2
    if shape == "terminal":
        radius = min(half_width, half_height)
        corner = max(abs(dx) - half_width + radius, 0), max(abs(dy) - half_height + radius, 0)
        return math.hypot(*corner) <= radius
    return True


def on_outline(shape: Shape, box: Box, toward: Point) -> Point:
    """Where the ray from a shape's centre through `toward` leaves the shape."""
    inside = centre(box)
    outside = between(inside, toward, (box[2] + box[3]) / max(math.dist(inside, toward), 1e-6))
    for _ in range(20):
        middle = between(inside, outside, 0.5)
        inside, outside = (middle, outside) if contains(shape, box, middle) else (inside, middle)
    return round(inside[0], 1), round(inside[1], 1)


def length(line: Sequence[Point]) -> float:
    return sum(math.dist(start, end) for start, end in pairwise(line))


def point_along(line: Sequence[Point], distance: float) -> Point:
    for start, end in pairwise(line):
        piece = math.dist(start, end)
        if 0 < piece >= distance:
            return between(start, end, distance / piece)
        distance -= piece
    return line[-1]


def dots_along(line: Sequence[Point], spacing: float) -> list[Point]:
    """Points of a line, from its start to its end, at most `spacing` apart."""
    dots = []
    for start, end in pairwise(line):
        count = math.ceil(math.dist(start, end) / spacing)
        dots += [between(start, end, at / count) for at in range(count)]
    return [*dots, line[-1]]


def distance_to_box(box: Box, point: Point) -> float:
    left, top, width, height = box
    dx = max(left - point[0], point[0] - left - width, 0)
    dy = max(top - point[1], point[1] - top - height, 0)
    return math.hypot(dx, dy)


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + 2 * margin, box[3] + 2 * margin


def corners(box: Box) -> list[Point]:
    left, top, width, height = box
    return [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]


def overlap(one: Box, other: Box) -> bool:
    return all(
        one[axis] < other[axis] + other[axis + 2] and other[axis] < one[axis] + one[axis + 2]
        for axis in (0, 1)
    )


def bounds(points: Sequence[Point]) -> Box:
    xs, ys = [x for x, _ in points], [y for _, y in points]
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
