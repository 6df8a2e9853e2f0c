"""Cleaning up imported walls: rounding, clipping, joining, and cutting gaps for doors."""

import math
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import NamedTuple

import shapely

from engine.files.scenarios.raw_scenario import Document
from engine.space.layout import OneWay
from engine.space.units import Point

_GAP_TOLERANCE = 0.06
_SMALLEST_OVERLAP = 0.1
_OVERHANG = 0.01

_Edge = tuple[Point, Point]


class WallOptions(NamedTuple):
    """Each is a key of a wall in a scenario."""

    bottom: float | None = None
    top: float | None = None
    one_way: OneWay | None = None
    terrain: bool = False
    see_through: bool = False

    def shares_heights_with(self, other: "WallOptions") -> bool:
        top = min(math.inf if each.top is None else each.top for each in (self, other))
        return max(self.bottom or 0, other.bottom or 0) < top


PLAIN = WallOptions()


@dataclass(frozen=True)
class ImportedWall:
    points: tuple[Point, ...]
    kind: str = "wall"
    state: str = "closed"
    secret: bool = False
    drawn: bool = False
    options: WallOptions = PLAIN

    @property
    def entry(self) -> Document:
        entry: Document = {"kind": self.kind} | ({"drawn": True} if self.drawn else {})
        if self.kind == "door":
            entry |= {"state": self.state} | ({"secret": True} if self.secret else {})
        if self.options != PLAIN:
            entry |= {key: value for key, value in self.options._asdict().items() if value}
        return entry | {"points": [list(point) for point in self.points]}


def round_number(number: float) -> float:
    rounded = round(float(number), 4)
    return int(rounded) if rounded.is_integer() else rounded


def round_points(points: Sequence[Sequence[float]]) -> tuple[Point, ...]:
    """Round the points, and drop any that repeats the one before it."""
    return tuple(point for point, _ in groupby((round_number(x), round_number(y)) for x, y in points))


def clip_to_map(wall: ImportedWall, extent: Point) -> list[ImportedWall]:
    """Return the parts of a wall that are on the map or along its edge."""
    width, height = extent
    if all(
        -_OVERHANG < x < width + _OVERHANG and -_OVERHANG < y < height + _OVERHANG for x, y in wall.points
    ):
        return [wall]
    inside = shapely.clip_by_rect(
        shapely.LineString(wall.points), -_OVERHANG, -_OVERHANG, width + _OVERHANG, height + _OVERHANG
    )
    parts = (
        round_points(shapely.get_coordinates(part).clip(0, extent).tolist())
        for part in shapely.get_parts(inside)
    )
    return [replace(wall, points=points) for points in parts if len(points) > 1]


def join_segments(walls: Sequence[ImportedWall]) -> list[ImportedWall]:
    """Join each wall to the one before it, if it is of the same kind and continues it. Doors stay apart."""
    runs: list[tuple[ImportedWall, list[Point]]] = []
    for wall in walls:
        is_alike = runs and wall.kind == runs[-1][0].kind != "door" and wall.drawn == runs[-1][0].drawn
        if is_alike and wall.options == runs[-1][0].options and runs[-1][1][-1] == wall.points[0]:
            runs[-1][1].extend(wall.points[1:])
        else:
            runs.append((wall, list(wall.points)))
    return [replace(wall, points=tuple(points)) for wall, points in runs]


def cut_gaps(
    walls: Sequence[ImportedWall], kind: str, cutters: Container[str], tolerance: float = _GAP_TOLERANCE
) -> tuple[list[ImportedWall], int]:
    """Cut a gap in each wall of this kind where a wall of one of the `cutters` kinds lies along it.

    Returns all the walls, and how many were cut.
    """
    openings = [edge for wall in walls if wall.kind in cutters for edge in pairwise(wall.points)]
    options = [wall.options for wall in walls if wall.kind in cutters for _ in wall.points[1:]]
    edges = [
        (number, edge)
        for number, wall in enumerate(walls)
        if wall.kind == kind
        for edge in pairwise(wall.points)
    ]
    if not openings or not edges:
        return list(walls), 0
    tree = shapely.STRtree(shapely.linestrings(openings))
    near: dict[int, dict[_Edge, list[_Edge]]] = defaultdict(lambda: defaultdict(list))
    pairs = tree.query(shapely.linestrings([edge for _, edge in edges]), "dwithin", tolerance)
    for index, opening in pairs.T.tolist():
        number, edge = edges[index]
        if walls[number].options.shares_heights_with(options[opening]):
            near[number][edge].append(openings[opening])
    remains = [
        _cut_wall(wall, near[number], tolerance) if number in near else [wall]
        for number, wall in enumerate(walls)
    ]
    cut = sum(parts != [wall] for wall, parts in zip(walls, remains, strict=True))
    return [part for parts in remains for part in parts], cut


def _cut_wall(
    wall: ImportedWall, openings: Mapping[_Edge, list[_Edge]], tolerance: float
) -> list[ImportedWall]:
    kept = []
    for edge in pairwise(wall.points):
        pieces = [edge]
        for opening in openings.get(edge, ()):
            pieces = [rest for piece in pieces for rest in _subtract_opening(piece, opening, tolerance)]
        kept += [replace(wall, points=piece) for piece in pieces if piece[0] != piece[1]]
    return join_segments(kept)


def _subtract_opening(edge: _Edge, opening: _Edge, tolerance: float) -> list[_Edge]:
    """Return what is left of an edge. The pieces end exactly on the opening, so that no sight leaks past."""
    (x, y), (to_x, to_y) = opening
    length = math.dist(*opening)
    across, down = (to_x - x) / length, (to_y - y) / length
    (start, start_off), (end, end_off) = (
        ((px - x) * across + (py - y) * down, (py - y) * across - (px - x) * down) for px, py in edge
    )
    low, high = max(min(start, end), 0), min(max(start, end), length)
    if high - low <= min(_SMALLEST_OVERLAP, 0.9 * math.dist(*edge)):
        return [edge]
    if any(
        abs(start_off + (end_off - start_off) * (at - start) / (end - start)) > tolerance
        for at in (low, high)
    ):
        return [edge]
    if start < end:
        return [(edge[0], opening[0])] * (start <= 0) + [(opening[1], edge[1])] * (end >= length)
    return [(edge[0], opening[1])] * (start >= length) + [(opening[0], edge[1])] * (end <= 0)
