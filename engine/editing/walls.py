"""Drawing walls: snapping, openings that split them, and their vertices."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import shapely
from shapely.ops import substring

from engine.editing.parts import (
    Part,
    added,
    entries_of,
    entry_of,
    fresh_id,
    removed,
    replaced,
    tidy,
    with_entries,
)
from engine.files.design import Document
from engine.space.segments import Kind, shapes_of
from engine.space.space import Geometry
from engine.space.units import Point

OPENINGS = ("door", "window", "curtain")

_ON = 1e-6
_SHORTEST = 1e-3
_WHOLE_EDGE = 1.45


def snapped(
    geometry: Geometry, point: Point, grip: float, to_grid: bool, ignoring: Point | None = None
) -> Point:
    """To a wall's vertex if one is near, or else to the grid, or else to a wall that passes close by."""
    grid, segments = geometry.layout.grid, geometry.segments
    near = segments.near((point[0] - grip, point[1] - grip, point[0] + grip, point[1] + grip))
    edges = segments.ends[near[segments.kinds[near] < Kind.SOLID]]
    if ignoring:
        edges = edges[~(np.abs(edges - ignoring).max(axis=2) <= _ON).any(axis=1)]
    ends = edges.reshape(-1, 2)
    if len(ends) and (distances := np.hypot(*(ends - point).T)).min() <= grip:
        x, y = ends[distances.argmin()].tolist()
        return x, y
    corner, spot = grid.corner_near(point), shapely.Point(point)
    lines = shapes_of(edges)
    wall = lines[shapely.distance(spot, lines).argmin()] if len(lines) else None
    if (
        wall is not None
        and wall.distance(spot) <= grip
        and not (to_grid and wall.distance(shapely.Point(corner)) <= _ON)
    ):
        x, y = shapely.shortest_line(wall, spot).coords[0]
        return x, y
    return corner if to_grid else (round(point[0], 2), round(point[1], 2))


def doorway_at(document: Document, wall: Part, point: Point) -> tuple[Point, Point]:
    """A cell's width of a wall around a point, on the grid where the wall is."""
    points = entry_of(document, wall)["points"]
    line, marks = shapely.LineString(points), _marks(points)
    along = line.project(shapely.Point(point))
    start, end = next(((a, b) for a, b in pairwise(marks) if a <= along <= b and b > a), (0.0, 0.0))
    if end - start < 0.5:
        start = min(max(along - 0.5, 0), max(line.length - 1, 0))
        end = min(start + 1, line.length)
    elif end - start > _WHOLE_EDGE:
        start = min(start + math.floor(along - start), end - 1)
        end = start + 1
    first, second = (line.interpolate(distance) for distance in (start, end))
    return (first.x, first.y), (second.x, second.y)


def with_wall(document: Document, kind: str, points: Sequence[Point], **fields: Any) -> tuple[Document, Part]:
    """A door, a window or a curtain takes the place of any wall that it lies on."""
    if kind in OPENINGS:
        for start, end in pairwise(points):
            document = _opened(document, start, end)
    id = {"id": fresh_id(document, "walls", "door")} if kind == "door" else {}
    return added(
        document, "walls", {**id, **({} if kind == "wall" else {"kind": kind}), **fields, "points": points}
    )


def with_vertex_moved(document: Document, part: Part, index: int, to: Point) -> Document:
    """The walls that met there still meet."""
    here = entry_of(document, part)["points"][index]
    for key in ("walls", "floors"):
        entries = [
            {
                **each,
                "points": [tidy(to) if math.dist(point, here) <= _ON else point for point in each["points"]],
            }
            if any(math.dist(point, here) <= _ON for point in each["points"])
            else each
            for each in entries_of(document, key)
        ]
        document = with_entries(document, key, entries)
    return document


def with_vertex_inserted(document: Document, part: Part, index: int, point: Point) -> Document:
    entry = entry_of(document, part)
    return replaced(
        document, part, {**entry, "points": [*entry["points"][:index], point, *entry["points"][index:]]}
    )


def without_vertex(document: Document, part: Part, index: int) -> Document:
    """A ring stays closed. What is left with too few goes altogether."""
    entry = entry_of(document, part)
    is_ring = len(entry["points"]) > 3 and entry["points"][0] == entry["points"][-1]
    points = entry["points"][:-1] if is_ring else list(entry["points"])
    del points[index % len(points)]
    if len(points) < (3 if part.key == "floors" else 2):
        return removed(document, [part])
    return replaced(document, part, {**entry, "points": points + points[:1] * (is_ring and len(points) > 2)})


def _marks(points: Sequence[Point]) -> list[float]:
    return list(accumulate((math.dist(*edge) for edge in pairwise(points)), initial=0.0))


def _opened(document: Document, start: Point, end: Point) -> Document:
    opening, walls = shapely.LineString((start, end)), []
    for wall in entries_of(document, "walls"):
        line = shapely.LineString(wall["points"])
        cuts = _stretches_under(wall["points"], start, end) if line.dwithin(opening, _ON) else []
        if not cuts:
            walls.append(wall)
            continue
        bounds = [0.0, *(mark for cut in cuts for mark in cut), line.length]
        pieces = [
            substring(line, a, b) for a, b in zip(bounds[::2], bounds[1::2], strict=True) if b - a > _SHORTEST
        ]
        nameless = {key: value for key, value in wall.items() if key != "id"}
        walls += [
            {**(nameless if n else wall), "points": tidy(list(each.coords))} for n, each in enumerate(pieces)
        ]
    return with_entries(document, "walls", walls)


def _stretches_under(points: Sequence[Point], start: Point, end: Point) -> list[tuple[float, float]]:
    """How far along a wall an opening begins and ends: where they overlap, or else a short bend between."""
    opening, marks, stretches = shapely.LineString((start, end)), _marks(points), []
    for mark, ends in zip(marks, pairwise(points), strict=False):
        edge = shapely.LineString(ends)
        shared = [
            spot
            for spot in shapely.points([*ends, start, end])
            if edge.dwithin(spot, _ON) and opening.dwithin(spot, _ON)
        ]
        along = sorted(map(edge.project, shared)) if edge.length else []
        stretches += (
            [(mark + along[0], mark + along[-1])] if along and along[-1] - along[0] > _SHORTEST else []
        )
    line, spots = shapely.LineString(points), shapely.points([start, end])
    if not stretches and shapely.dwithin(line, spots, _ON).all():
        near, far = sorted(map(line.project, spots))
        stretches += [(near, far)] * (far - near <= 1.3 * opening.length)
    return stretches
