"""Drawing walls: snapping points, placing doors and windows, and editing vertices."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from engine.editing.openings import TOUCHING, cut, cut_where_they_land, vertex_distances
from engine.editing.parts import (
    Part,
    add_entry,
    entries_of,
    entry_of,
    marks_of,
    remove_parts,
    replace_entry,
    to_json_value,
    unused_id,
    with_entries,
)
from engine.editing.rooms import with_floors_following
from engine.files.scenarios.raw_scenario import Document
from engine.space.layout import OPENINGS
from engine.space.segments import SegmentKind, shapes_of
from engine.space.space import Geometry
from engine.space.units import Point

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
        edges = edges[~(np.abs(edges - ignoring).max(axis=2) <= TOUCHING).any(axis=1)]
    ends = edges.reshape(-1, 2)
    if len(ends) and (distances := np.hypot(*(ends - point).T)).min() <= tolerance:
        x, y = ends[distances.argmin()].tolist()
        return x, y
    corner, position = grid.corner_near(point), shapely.Point(point)
    lines = shapes_of(edges)
    wall = lines[shapely.distance(position, lines).argmin()] if len(lines) else None
    is_corner_on_wall = wall is not None and wall.distance(shapely.Point(corner)) <= TOUCHING
    if wall is not None and wall.distance(position) <= tolerance and not (to_grid and is_corner_on_wall):
        x, y = shapely.shortest_line(wall, position).coords[0]
        return x, y
    return corner if to_grid else (round(point[0], 2), round(point[1], 2))


def doorway_at(
    document: Document, wall: Part, point: Point, width: float | None = None
) -> tuple[Point, Point]:
    """Return the ends of a doorway on this wall at this point. By default it is about one cell wide.

    If the wall follows the grid, so does the doorway.
    """
    points = entry_of(document, wall)["points"]
    line, distances_along = shapely.LineString(points), vertex_distances(points)
    along = line.project(shapely.Point(point))
    start, end = next(((a, b) for a, b in pairwise(distances_along) if a <= along <= b and b > a), (0.0, 0.0))
    wide = width or 1
    if end - start < wide / 2:
        start = min(max(along - wide / 2, 0), max(line.length - wide, 0))
        end = min(start + wide, line.length)
    elif end - start > (width or _WIDEST_DOORWAY):
        start = min(start + max(math.floor(along - start - (wide - 1) / 2), 0), end - wide)
        end = start + wide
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
    """Add a wall of any kind. It is cut by any door, window or curtain along it, whichever came first."""
    if kind in OPENINGS:
        document = with_gap(document, points)
    id = {"id": unused_id(document, "walls", "door")} if kind == "door" else {}
    kind_field = {} if kind == "wall" else {"kind": kind}
    document, part = add_entry(document, "walls", {**id, **kind_field, **fields, "points": points})
    walls, pieces = cut_where_they_land(document["walls"], {part.number})
    return ({**document, "walls": walls}, Part("walls", pieces[0])) if pieces else (document, part)


def with_gap(document: Document, points: Sequence[Point]) -> Document:
    """Take away whatever wall lies along a line."""
    pieces = [piece for wall in entries_of(document, "walls") for piece in cut(wall, [points])]
    return with_entries(document, "walls", pieces)


def with_vertex_moved(document: Document, part: Part, index: int, to: Point) -> Document:
    """Move a vertex, and every wall or floor vertex at the same point, so that corners stay joined."""
    before, here, moved = document, entry_of(document, part)["points"][index], to_json_value(to)
    for key in ("walls", "floors"):
        entries = entries_of(document, key)
        for number, entry in enumerate(entries):
            points = [moved if math.dist(point, here) <= TOUCHING else point for point in entry["points"]]
            if points != entry["points"] and not marks_of(entry).get("locked"):
                entries[number] = {**entry, "points": points}
        document = with_entries(document, key, entries)
    return with_floors_following(before, document) if part.key == "walls" else document


def with_vertex_inserted(document: Document, part: Part, index: int, point: Point) -> Document:
    entry = entry_of(document, part)
    points = [*entry["points"][:index], point, *entry["points"][index:]]
    return with_floors_following(document, replace_entry(document, part, {**entry, "points": points}))


def without_vertex(document: Document, part: Part, index: int) -> Document:
    """Delete a vertex. A closed ring stays closed, and a shape with too few vertices left is removed."""
    entry = entry_of(document, part)
    is_ring = len(entry["points"]) > 3 and entry["points"][0] == entry["points"][-1]
    points = entry["points"][:-1] if is_ring else list(entry["points"])
    del points[index % len(points)]
    if len(points) < (3 if part.key == "floors" else 2):
        return remove_parts(document, [part])
    closing = points[:1] if is_ring and len(points) > 2 else []
    return with_floors_following(
        document, replace_entry(document, part, {**entry, "points": points + closing})
    )
