"""Drawing walls: snapping points, cutting openings for doors and windows, and editing vertices."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import shapely
from shapely.ops import substring

from engine.editing.parts import (
    Part,
    add_entry,
    entries_of,
    entry_of,
    remove_parts,
    replace_entry,
    to_json_value,
    unused_id,
    with_entries,
    without_keys,
)
from engine.files.scenarios.raw_scenario import Document
from engine.space.layout import OPENINGS
from engine.space.segments import SegmentKind, shapes_of
from engine.space.space import Geometry
from engine.space.units import Point

_TOUCHING = 1e-6
_SHORTEST_PIECE = 1e-3
_WIDEST_DOORWAY = 1.45
_CIRCLE_ERROR = 0.03


def snap_point(
    geometry: Geometry, point: Point, tolerance: float, to_grid: bool, ignoring: Point | None = None
) -> Point:
    """Snap to a nearby wall's vertex, or else to a point on a nearby wall, or else to a grid corner.

    Grid corners count only if `to_grid` is set, and one that lies on the nearby wall wins over the wall.
    Segments that end at `ignoring` are not snapped to.
    """
    grid, segments = geometry.layout.grid, geometry.segments
    x, y = point
    near = segments.near((x - tolerance, y - tolerance, x + tolerance, y + tolerance))
    edges = segments.ends[near[segments.kinds[near] < SegmentKind.SOLID]]
    if ignoring:
        edges = edges[~(np.abs(edges - ignoring).max(axis=2) <= _TOUCHING).any(axis=1)]
    ends = edges.reshape(-1, 2)
    if len(ends) and (distances := np.hypot(*(ends - point).T)).min() <= tolerance:
        x, y = ends[distances.argmin()].tolist()
        return x, y
    corner, position = grid.corner_near(point), shapely.Point(point)
    lines = shapes_of(edges)
    wall = lines[shapely.distance(position, lines).argmin()] if len(lines) else None
    is_corner_on_wall = wall is not None and wall.distance(shapely.Point(corner)) <= _TOUCHING
    if wall is not None and wall.distance(position) <= tolerance and not (to_grid and is_corner_on_wall):
        x, y = shapely.shortest_line(wall, position).coords[0]
        return x, y
    return corner if to_grid else (round(point[0], 2), round(point[1], 2))


def doorway_at(document: Document, wall: Part, point: Point) -> tuple[Point, Point]:
    """Return the ends of a doorway about one cell wide, on this wall at this point.

    If the wall follows the grid, so does the doorway.
    """
    points = entry_of(document, wall)["points"]
    line, distances_along = shapely.LineString(points), _vertex_distances(points)
    along = line.project(shapely.Point(point))
    start, end = next(((a, b) for a, b in pairwise(distances_along) if a <= along <= b and b > a), (0.0, 0.0))
    if end - start < 0.5:
        start = min(max(along - 0.5, 0), max(line.length - 1, 0))
        end = min(start + 1, line.length)
    elif end - start > _WIDEST_DOORWAY:
        start = min(start + math.floor(along - start), end - 1)
        end = start + 1
    first, second = (line.interpolate(distance) for distance in (start, end))
    return (first.x, first.y), (second.x, second.y)


def circle(centre: Point, radius: float) -> list[Point]:
    """A closed ring with a vertex on each axis, and as few as keep it close to the true circle."""
    if radius < _CIRCLE_ERROR:
        return []
    quarter = max(math.ceil(math.pi / 4 / math.acos(1 - _CIRCLE_ERROR / radius)), 3)
    ring = shapely.Point(centre).buffer(radius, quad_segs=quarter).exterior
    return [(round(x, 3), round(y, 3)) for x, y in ring.coords]


def with_wall(document: Document, kind: str, points: Sequence[Point], **fields: Any) -> tuple[Document, Part]:
    """Add a wall of any kind. A door, window or curtain replaces the stretch of wall that it lies on."""
    if kind in OPENINGS:
        for start, end in pairwise(points):
            document = _cut_opening(document, start, end)
    id = {"id": unused_id(document, "walls", "door")} if kind == "door" else {}
    kind_field = {} if kind == "wall" else {"kind": kind}
    return add_entry(document, "walls", {**id, **kind_field, **fields, "points": points})


def with_vertex_moved(document: Document, part: Part, index: int, to: Point) -> Document:
    """Move a vertex, and every wall or floor vertex at the same point, so that corners stay joined."""
    here, moved = entry_of(document, part)["points"][index], to_json_value(to)
    for key in ("walls", "floors"):
        entries = entries_of(document, key)
        for number, entry in enumerate(entries):
            points = [moved if math.dist(point, here) <= _TOUCHING else point for point in entry["points"]]
            if points != entry["points"]:
                entries[number] = {**entry, "points": points}
        document = with_entries(document, key, entries)
    return document


def with_vertex_inserted(document: Document, part: Part, index: int, point: Point) -> Document:
    entry = entry_of(document, part)
    points = [*entry["points"][:index], point, *entry["points"][index:]]
    return replace_entry(document, part, {**entry, "points": points})


def without_vertex(document: Document, part: Part, index: int) -> Document:
    """Delete a vertex. A closed ring stays closed, and a shape with too few vertices left is removed."""
    entry = entry_of(document, part)
    is_ring = len(entry["points"]) > 3 and entry["points"][0] == entry["points"][-1]
    points = entry["points"][:-1] if is_ring else list(entry["points"])
    del points[index % len(points)]
    if len(points) < (3 if part.key == "floors" else 2):
        return remove_parts(document, [part])
    closing = points[:1] if is_ring and len(points) > 2 else []
    return replace_entry(document, part, {**entry, "points": points + closing})


def _vertex_distances(points: Sequence[Point]) -> list[float]:
    """Return the distance along the line to each of its vertices."""
    return list(accumulate((math.dist(*edge) for edge in pairwise(points)), initial=0.0))


def _cut_opening(document: Document, start: Point, end: Point) -> Document:
    opening, walls = shapely.LineString((start, end)), []
    for wall in entries_of(document, "walls"):
        line = shapely.LineString(wall["points"])
        cuts = _spans_to_cut(wall["points"], start, end) if line.dwithin(opening, _TOUCHING) else []
        if not cuts:
            walls.append(wall)
            continue
        bounds = [0.0, *(offset for cut in cuts for offset in cut), line.length]
        spans = [(a, b) for a, b in zip(bounds[::2], bounds[1::2], strict=True) if b - a > _SHORTEST_PIECE]
        for number, span in enumerate(spans):
            points = to_json_value(list(substring(line, *span).coords))
            walls.append({**(without_keys(wall, "id") if number else wall), "points": points})
    return with_entries(document, "walls", walls)


def _spans_to_cut(points: Sequence[Point], start: Point, end: Point) -> list[tuple[float, float]]:
    """Return the spans of a wall that an opening replaces, as distances along the wall.

    These are where the two overlap. If they do not, but both ends of the opening are on the wall, it is the
    short bend between those ends.
    """
    opening, distances_along, spans = shapely.LineString((start, end)), _vertex_distances(points), []
    for offset, ends in zip(distances_along, pairwise(points), strict=False):
        edge = shapely.LineString(ends)
        shared = [
            position
            for position in shapely.points([*ends, start, end])
            if edge.dwithin(position, _TOUCHING) and opening.dwithin(position, _TOUCHING)
        ]
        along = sorted(map(edge.project, shared)) if edge.length else []
        if along and along[-1] - along[0] > _SHORTEST_PIECE:
            spans.append((offset + along[0], offset + along[-1]))
    line, positions = shapely.LineString(points), shapely.points([start, end])
    if not spans and shapely.dwithin(line, positions, _TOUCHING).all():
        near, far = sorted(map(line.project, positions))
        spans += [(near, far)] * (far - near <= 1.3 * opening.length)
    return spans
