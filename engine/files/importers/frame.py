"""Where our grid lies in another tool's coordinates."""

import math
from dataclasses import dataclass

from engine.space.grids import Grid, Shape, make_grid
from engine.space.units import Box, Point

ROW_PITCH = math.sqrt(3) / 2
_SLACK = 0.01


@dataclass(frozen=True)
class Frame:
    shape: Shape
    columns: int
    rows: int
    origin: Point = (0, 0)
    """Our (0, 0), in their units."""
    unit: Point = (1, 1)
    """Their units to one of ours, across and down."""

    @property
    def grid(self) -> Grid:
        return make_grid(self.shape, self.columns, self.rows)

    def point(self, theirs: Point) -> Point:
        return (theirs[0] - self.origin[0]) / self.unit[0], (theirs[1] - self.origin[1]) / self.unit[1]


def squares_over(box: Box, unit: Point) -> Frame:
    """The squares that a box overlaps, of a grid with a corner at their (0, 0)."""
    left, top = (math.floor(box[axis] / unit[axis] + _SLACK) for axis in (0, 1))
    right, bottom = (math.ceil(box[axis + 2] / unit[axis] - _SLACK) for axis in (0, 1))
    return Frame("square", max(right - left, 1), max(bottom - top, 1), (left * unit[0], top * unit[1]), unit)


def hexes_over(box: Box, unit: Point, centre: Point, flat: bool) -> Frame:
    """Every hex with its centre in a box, of the grid that has a hex at `centre`."""
    if flat:
        turned = hexes_over((box[1], box[0], box[3], box[2]), unit[::-1], centre[::-1], flat=False)
        return Frame("hex-flat", turned.rows, turned.columns, turned.origin[::-1], unit)
    left, right = ((x - centre[0]) / unit[0] for x in box[::2])
    top, bottom = ((y - centre[1]) / unit[1] / ROW_PITCH for y in box[1::2])
    first_row = math.ceil(top - _SLACK)
    rows = max(math.floor(bottom + _SLACK) - first_row + 1, 1)
    # Centres stand every half cell across. Ours start in the first row, which may need one more hex.
    first = math.ceil(2 * left - _SLACK)
    first -= (first - first_row) % 2
    columns = max((math.floor(2 * right + _SLACK) - first) // 2 + 1, 1)
    origin = (
        centre[0] + (first - 1) / 2 * unit[0],
        centre[1] + (first_row * ROW_PITCH - 1 / math.sqrt(3)) * unit[1],
    )
    return Frame("hex-pointy", columns, rows, origin, unit)
