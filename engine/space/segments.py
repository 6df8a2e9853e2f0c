"""Walls, the outlines of blocked cells and the risers of hills, as indexed straight segments."""

import math
from collections.abc import Callable, Iterable, Mapping
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import Any, cast

import numpy as np
import shapely
from numpy.typing import NDArray

from engine.space.floors import Floors
from engine.space.grids import Grid
from engine.space.layout import Ground, Layout, Wall
from engine.space.touching import as_complex, do_touch, touching_by_angle
from engine.space.units import TOUCH, Box, Cell, Flags, Floats, Ints, PlanCell, Point, plan_array, plan_of

_END_TOLERANCE = 1e-6
_DECIMALS = 9
_INSET = 0.998
_SEGMENTS_PER_QUARTER = 24
_CODES_A_COLUMN = 2**24
_BOX_MARGIN = np.array([[-2 * TOUCH], [2 * TOUCH]])
_FEWEST_BY_ANGLE = 32
_FEWEST_PER_ORIGIN = 10


class SegmentKind(IntEnum):
    WALL = 0
    DOOR = 1
    OPEN_DOOR = 2
    WINDOW = 3
    CURTAIN = 4
    LOW = 5
    BARRICADE = 6
    SOLID = 7
    IMPASSABLE = 8
    RISER = 9
    """The face between two neighbouring places that differ in height."""
    FLOOR = 10
    """No segment is of this kind. It stands for floors in the tables, and as a cause of cover."""


def any_of(*kinds: SegmentKind) -> Flags:
    return np.isin(np.arange(len(SegmentKind)), kinds)


# Tables indexed by SegmentKind.
_STOPS_ALL = any_of(SegmentKind.WALL, SegmentKind.DOOR, SegmentKind.SOLID)
STOPS_AREAS = _STOPS_ALL | any_of(SegmentKind.RISER, SegmentKind.FLOOR)
STOPS_SIGHT = STOPS_AREAS | any_of(SegmentKind.CURTAIN)
STOPS_BODIES = _STOPS_ALL | any_of(SegmentKind.WINDOW)
"""What can be neither jumped nor reached through."""
STOPS_MOVEMENT = STOPS_BODIES | any_of(SegmentKind.IMPASSABLE, SegmentKind.BARRICADE)


def shapes_of(ends: Floats) -> NDArray[Any]:
    """Segments with shape (n, 2, 2) as shapely geometries."""
    shapes = np.asarray(shapely.linestrings(ends))
    # GEOS treats a line of no length as invalid, and its predicates may then miss it.
    dots = (ends[:, 0] == ends[:, 1]).all(axis=1)
    if dots.any():
        shapes[dots] = shapely.points(ends[dots, 0])
    return shapes


def disc(centre: Point, radius: float) -> shapely.Polygon:
    """A circle for drawing. Rules measure distances instead, as a polygon misses points on the radius."""
    return shapely.Point(centre).buffer(radius, quad_segs=_SEGMENTS_PER_QUARTER)


def outline_of(grid: Grid, cells: Iterable[Cell]) -> Floats:
    """The sides of these cells that no two of them share, with shape (n, 2, 2)."""
    return _outline(grid, plan_array(dict.fromkeys(map(plan_of, cells))))


def region_of(grid: Grid, cells: Iterable[Cell]) -> shapely.Geometry:
    """The ground that some cells cover in plan, as one shape."""
    return region_of_array(grid, plan_array(dict.fromkeys(map(plan_of, cells))))


def region_of_array(grid: Grid, cells: Ints) -> shapely.Geometry:
    """`region_of` for an array of columns and rows, none of them twice."""
    if not len(cells):
        return shapely.Polygon()
    faces = shapely.get_parts(shapely.polygonize(shapes_of(_outline(grid, cells).round(_DECIMALS))))
    if len(faces) > 1:
        # The outline also encloses the gaps among the cells.
        inside = grid.cells_at(shapely.get_coordinates(shapely.point_on_surface(faces)))
        faces = faces[_are_among(inside, cells)]
    return faces[0] if len(faces) == 1 else cast(shapely.Geometry, shapely.multipolygons(faces))


def _outline(grid: Grid, cells: Ints) -> Floats:
    if not len(cells):
        return np.empty((0, 2, 2))
    cell, side = np.nonzero(~_are_among(grid.across_sides(cells), cells))
    return grid.sides(cells[cell], side)


def _are_among(sought: Ints, cells: Ints) -> Flags:
    codes, wanted = (each[..., 0] * _CODES_A_COLUMN + each[..., 1] for each in (cells, sought))
    codes.sort()
    found: Flags = codes.take(codes.searchsorted(wanted), mode="clip") == wanted
    return found


def _terrain_outlines(grid: Grid, terrain: Mapping[PlanCell, Ground]) -> dict[SegmentKind, Floats]:
    def where(holds: Callable[[Ground], bool]) -> Ints:
        return plan_array([cell for cell, ground in terrain.items() if holds(ground)])

    # Low cover keeps just inside each cell, so that a diagonal step past its corner costs nothing more.
    corners = grid.centres(where(lambda each: each.cover == "low"))[:, None] + grid.corner_offsets * _INSET
    return {
        SegmentKind.SOLID: _outline(grid, where(lambda each: each.solid)),
        SegmentKind.IMPASSABLE: _outline(grid, where(lambda each: each.impassable)),
        SegmentKind.BARRICADE: _outline(grid, where(lambda each: each.cover == "barricade")),
        SegmentKind.LOW: np.stack([corners, np.roll(corners, -1, axis=1)], axis=2).reshape(-1, 2, 2),
    }


class Segments:
    """Every sheet of a layout, with doors shut: a segment in plan, and the heights that it spans.

    One index serves all levels and door states. The arrays have an entry for each segment.
    """

    def __init__(self, layout: Layout) -> None:
        self._layout, walls = layout, layout.all_walls
        pairs = [pair for wall in walls for pair in pairwise(wall.points)]
        lengths = [len(wall.points) - 1 for wall in walls]
        ends = [np.array(pairs, dtype=np.float64).reshape(-1, 2, 2)]
        # Each run is some segments in a row: their count, kind, level number, bottom and top.
        runs: list[tuple[int, int, int, float, float]] = []
        outlines: list[tuple[int, int, int, float, float]] = []
        for number, level in enumerate(layout.all_levels.values()):
            bottom = -math.inf if layout.is_flat else self.floors.lowest_surface(number)
            top = layout.top_of(level.id)
            runs += [
                (
                    len(wall.points) - 1,
                    SegmentKind[wall.kind.upper()],
                    number,
                    bottom if wall.bottom is None else level.elevation + wall.bottom,
                    top if wall.top is None else level.elevation + wall.top,
                )
                for wall in level.walls
            ]
            for kind, sides in _terrain_outlines(layout.grid, level.terrain).items():
                ends.append(sides)
                outlines.append((len(sides), kind, number, bottom, top))
        table = np.array(runs + outlines, np.float64)
        columns = [table[:, 1:].repeat(table[:, 0].astype(np.intp), axis=0)]
        for number in range(len(layout.all_levels) if layout.has_heights else 0):
            sides, bottoms, tops = self.floors.risers(number)
            ends.append(sides)
            columns.append(np.c_[np.tile([SegmentKind.RISER, number], (len(sides), 1)), bottoms, tops])
        kinds, levels, bottoms, tops = np.concatenate(columns).T

        self.ends: Floats = np.concatenate(ends)
        self.kinds, self.levels = kinds.astype(np.uint8), levels.astype(np.uint8)
        self.bottoms: Floats = bottoms.copy()
        self.tops: Floats = tops.copy()
        self.wall_numbers: Ints = np.repeat([*range(len(walls)), -1], [*lengths, len(kinds) - len(pairs)])
        """Indices into `Layout.all_walls`, and -1 for the outlines of cells."""
        self.is_terrain = self._by_wall(lambda wall: wall.terrain)
        self.passes_sight = self._by_wall(lambda wall: wall.one_way in ("sight", "both"))
        self.passes_movement = self._by_wall(lambda wall: wall.one_way in ("movement", "both"))
        self._is_see_through = self._by_wall(lambda wall: wall.see_through and wall.kind == "door")
        starts = np.cumsum([0, *lengths]).tolist()
        self._doors = {
            wall.id: slice(starts[number], starts[number + 1])
            for number, wall in enumerate(walls)
            if wall.kind == "door"
        }
        self._tree = shapely.STRtree(shapes_of(self.ends))

    @cached_property
    def floors(self) -> Floors:
        return Floors(self._layout)

    def _by_wall(self, holds: Callable[[Wall], bool]) -> Flags:
        return np.array([*map(holds, self._layout.all_walls), False], np.bool_)[self.wall_numbers]

    def prop_at(self, number: int) -> str:
        """The name of the prop whose outline a segment is, or "" if it is no prop's."""
        kind = SegmentKind(self.kinds[number])
        if self.wall_numbers[number] >= 0 or kind == SegmentKind.RISER:
            return ""
        layout, (start, end) = self._layout, (complex(*point) for point in self.ends[number].tolist())
        level = layout.all_levels[layout.level_ids[self.levels[number]]]
        spots = ((start + end) / 2 + (end - start) * side for side in (1e-4j, -1e-4j))
        grounds = (level.ground(layout.grid.cell_at((spot.real, spot.imag))) for spot in spots)
        sought = kind.name.lower()
        return next((each.prop for each in grounds if sought == ("solid" if each.solid else each.cover)), "")

    def kinds_with(self, open_doors: Iterable[str]) -> NDArray[np.uint8]:
        """What each segment acts as now. A shut door that can be seen through is a window."""
        kinds: NDArray[np.uint8] = self.kinds.copy()
        kinds[self._is_see_through] = SegmentKind.WINDOW
        for door in open_doors:
            kinds[self._doors[door]] = SegmentKind.OPEN_DOOR
        return kinds

    def span(self, numbers: Ints, low: Floats | float, high: Floats | float) -> Flags:
        """Whether each of these sheets reaches a height from `low` to `high`."""
        bottoms, tops = self.bottoms[numbers], self.tops[numbers]
        return np.maximum(bottoms, low) <= np.minimum(tops, high) + TOUCH

    def sides_of(self, numbers: Ints, points: Floats) -> Floats:
        """How far each point is to the left of its segment, as seen from the segment's start to its end."""
        start, end = as_complex(self.ends.take(numbers, 0))
        along, apart = end - start, points[..., 0] + 1j * points[..., 1] - start
        sides: Floats = (apart.conj() * along).imag / np.maximum(abs(along), TOUCH)
        return sides

    def touching(self, lines: Floats, matter: Callable[[Ints], Flags] | None = None) -> tuple[Ints, Ints]:
        """Each pair of a line and a segment that touch in plan, among the segments that `matter`."""
        # The bounding boxes of long lines overlap many segments. Lines that fan out have a better index.
        if len(lines) >= _FEWEST_BY_ANGLE:
            starts, xs, ys = as_complex(lines)[0], lines[..., 0], lines[..., 1]
            origin_of = np.concatenate([[0], (starts[1:] != starts[:-1]).cumsum()])
            if len(lines) >= _FEWEST_PER_ORIGIN * (origin_of[-1] + 1):
                near = self.near((xs.min() - TOUCH, ys.min() - TOUCH, xs.max() + TOUCH, ys.max() + TOUCH))
                if matter and not len(near := near[matter(near)]):
                    return near, near
                line, nearby = touching_by_angle(lines, origin_of, self.ends.take(near, 0))
                return line, near[nearby]
        line, segment = self._tree.query(shapely.linestrings(np.sort(lines, axis=1) + _BOX_MARGIN))
        if matter and len(line):
            kept = matter(segment)
            line, segment = line[kept], segment[kept]
        if not len(line):
            return line, segment
        touch = do_touch(lines.take(line, 0), self.ends.take(segment, 0))
        return line[touch], segment[touch]

    def crossings(self, lines: Floats) -> tuple[Ints, Floats]:
        """For each crossing of a line and a segment: the segment, and where along it, from 0 to 1."""
        line, segment = self._tree.query(shapely.linestrings(lines))
        # As complex numbers, the cross product of a and b is the imaginary part of conj(a) * b.
        (start, end), (tail, head) = as_complex(self.ends.take(segment, 0)), as_complex(lines.take(line, 0))
        along, across, apart = (end - start).conj(), head - tail, tail - start
        with np.errstate(divide="ignore", invalid="ignore"):
            turn = (along * across).imag
            shares, line_shares = (apart.conj() * across).imag / turn, -(along * apart).imag / turn
        cross = (shares > 0) & (shares < 1) & (abs(line_shares - 0.5) <= 0.5 + _END_TOLERANCE)
        return segment[cross], shares[cross]

    def near(self, box: Box) -> Ints:
        """The segments whose bounding boxes meet a box."""
        # The box's diagonal has the same bounds, and is far quicker to make.
        found: Ints = self._tree.query(shapely.linestrings([box[:2], box[2:]]))
        return found
