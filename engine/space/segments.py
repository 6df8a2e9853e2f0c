"""Walls and the outlines of blocked cells, as indexed straight segments."""

from collections.abc import Iterable
from enum import IntEnum
from itertools import pairwise
from typing import Any, cast

import numpy as np
import shapely
from numpy.typing import NDArray

from engine.space.grids import Grid
from engine.space.layout import Layout
from engine.space.touching import as_complex, do_touch, touching_by_angle
from engine.space.units import TOUCH, Box, Cell, Flags, Floats, Ints

_END_TOLERANCE = 1e-6
_DECIMALS = 9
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


def _any_of(*kinds: SegmentKind) -> Flags:
    return np.isin(np.arange(len(SegmentKind)), kinds)


# Tables indexed by SegmentKind.
STOPS_AREAS = _any_of(SegmentKind.WALL, SegmentKind.DOOR, SegmentKind.SOLID)
STOPS_SIGHT = STOPS_AREAS | _any_of(SegmentKind.CURTAIN)
STOPS_MOVEMENT = STOPS_AREAS | _any_of(SegmentKind.WINDOW, SegmentKind.IMPASSABLE, SegmentKind.BARRICADE)


def shapes_of(ends: Floats) -> NDArray[Any]:
    """Segments with shape (n, 2, 2) as shapely geometries."""
    shapes = np.asarray(shapely.linestrings(ends))
    # GEOS treats a line of no length as invalid, and its predicates may then miss it.
    dots = (ends[:, 0] == ends[:, 1]).all(axis=1)
    if dots.any():
        shapes[dots] = shapely.points(ends[dots, 0])
    return shapes


def outline_of(grid: Grid, cells: Iterable[Cell]) -> Floats:
    """The sides of these cells that no two of them share, with shape (n, 2, 2)."""
    members = dict.fromkeys(cells)
    count = len(grid.corner_offsets)
    exposed = [
        (*cell, side)
        for cell in members
        for side, other in enumerate(grid.neighbours(cell)[:count])
        if other not in members
    ]
    table = np.array(exposed, dtype=np.intp).reshape(-1, 3)
    corners = np.stack([table[:, 2], (table[:, 2] + 1) % count], axis=1)
    sides: Floats = grid.centres(table[:, :2])[:, None, :] + grid.corner_offsets[corners]
    return sides


def region_of(grid: Grid, cells: Iterable[Cell]) -> shapely.Geometry:
    """The ground that some cells cover, as one shape."""
    sides = np.round(outline_of(grid, cells), _DECIMALS)
    return cast(shapely.Geometry, shapely.build_area(shapely.multilinestrings(sides)))


class Segments:
    """Every segment of a layout, with doors shut. One index serves all door states."""

    def __init__(self, layout: Layout) -> None:
        pairs = [pair for wall in layout.walls for pair in pairwise(wall.points)]
        lengths = [len(wall.points) - 1 for wall in layout.walls]
        solid = outline_of(layout.grid, (cell for cell, ground in layout.terrain.items() if ground.solid))
        chasms = outline_of(
            layout.grid, (cell for cell, ground in layout.terrain.items() if ground.impassable)
        )
        kinds = [
            *(SegmentKind[wall.kind.upper()] for wall in layout.walls),
            SegmentKind.SOLID,
            SegmentKind.IMPASSABLE,
        ]
        counts = [*lengths, len(solid), len(chasms)]

        self.ends: Floats = np.concatenate(
            [np.array(pairs, dtype=np.float64).reshape(-1, 2, 2), solid, chasms]
        )
        self.kinds = np.repeat(np.array(kinds, dtype=np.uint8), counts)
        self.wall_numbers: Ints = np.repeat([*range(len(layout.walls)), -1, -1], counts)
        starts = np.cumsum([0, *lengths]).tolist()
        self._doors = {
            wall.id: slice(starts[number], starts[number + 1])
            for number, wall in enumerate(layout.walls)
            if wall.kind == "door"
        }
        self._tree = shapely.STRtree(shapes_of(self.ends))

    def kinds_with(self, open_doors: Iterable[str]) -> NDArray[np.uint8]:
        kinds = self.kinds.copy()
        for door in open_doors:
            kinds[self._doors[door]] = SegmentKind.OPEN_DOOR
        return kinds

    def touching(self, lines: Floats) -> tuple[Ints, Ints]:
        """Each pair of a line and a segment that touch, as two arrays of indices."""
        # The bounding boxes of long lines overlap many segments. Lines that fan out have a better index.
        if len(lines) >= _FEWEST_BY_ANGLE:
            starts, xs, ys = as_complex(lines)[0], lines[..., 0], lines[..., 1]
            origin_of = np.concatenate([[0], (starts[1:] != starts[:-1]).cumsum()])
            if len(lines) >= _FEWEST_PER_ORIGIN * (origin_of[-1] + 1):
                near = self.near((xs.min() - TOUCH, ys.min() - TOUCH, xs.max() + TOUCH, ys.max() + TOUCH))
                line, nearby = touching_by_angle(lines, origin_of, self.ends.take(near, 0))
                return line, near[nearby]
        line, segment = self._tree.query(shapely.linestrings(np.sort(lines, axis=1) + _BOX_MARGIN))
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
