"""A move, a turn or a flip that takes cells on to cells."""

import cmath
import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.editing import props
from engine.editing.parts import to_json_value
from engine.editing.places import with_places, with_points
from engine.scenario.model import COMPASS, Compass, WallSpec
from engine.space.grids import Grid
from engine.space.units import Cell, Point

_ON_A_CENTRE = 1e-6


@dataclass(frozen=True)
class Motion:
    """Left and right are exchanged first, if `is_flipped`. Then it turns clockwise, and then it moves."""

    grid: Grid
    offset: Point = (0, 0)
    degrees: float = 0
    is_flipped: bool = False
    pivot: Point | None = None

    def about(self, middle: Point, preferred: Point | None = None) -> "Motion":
        """With the pivot nearest to a point, of those that keep cells on the grid."""
        cell = self.grid.cell_at(middle)
        corners = self.grid.outlines(np.array([cell]))[0]
        centres = map(self.grid.centre, (cell, *self.grid.neighbours(cell)))
        near = [*centres, *corners.tolist(), *((corners + np.roll(corners, 1, axis=0)) / 2).tolist()]
        pivots = [*filter(None, [preferred]), *sorted(near, key=lambda each: math.dist(each, middle))]
        return next(each for x, y in pivots if (each := replace(self, pivot=(x, y)))._keeps_cells)

    @property
    def _keeps_cells(self) -> bool:
        point = self.point(self.grid.centre((0, 0)))
        return math.dist(point, self.grid.centre(self.grid.cell_at(point))) < _ON_A_CENTRE

    def point(self, point: Point) -> Point:
        pivot = complex(*self.pivot or (0, 0))
        arm = complex(*point) - pivot
        arm = (-arm.conjugate() if self.is_flipped else arm) * cmath.rect(1, math.radians(self.degrees))
        moved = pivot + arm + complex(*self.offset)
        return moved.real, moved.imag

    def cell(self, cell: Cell, size: int = 1) -> Cell:
        """A place on another level stays. A large token's cell is the one that keeps its middle nearest."""
        grid, size = self.grid, min(size, self.grid.largest_token)
        if len(cell) == 3:
            return cell
        cells = [grid.cell_at(self.point(grid.centre(each))) for each in grid.footprint(cell, size)]
        middle = self.point(grid.middle(cell, size))
        return (
            cells[0] if size == 1 else min(cells, key=lambda each: math.dist(grid.middle(each, size), middle))
        )

    def entry(self, key: str, entry: Any) -> Any:
        """An entry of the document's list `key`, moved."""
        if key == "props" and self.pivot:
            entry = props.flipped(entry, self.pivot[0]) if self.is_flipped else entry
            return Motion(self.grid, self.offset).entry(key, props.turned(entry, self.degrees, self.pivot))
        moved = with_places(with_points(entry, lambda point: to_json_value(self.point(point))), self.cell)
        if key == "walls" and self.is_flipped:
            # A one-way wall must keep its open side.
            moved["points"].reverse()
        if key == "walls" and entry.get("barred"):
            moved["barred"] = self._side_of_bar(WallSpec.model_validate(entry))
        return moved

    def _side_of_bar(self, door: WallSpec) -> Compass:
        """A bar stays on the same face of its door."""
        assert door.barred
        normal = (complex(*door.points[-1]) - complex(*door.points[0])) * 1j
        facing = np.sign(np.dot((normal.real, normal.imag), COMPASS[door.barred]))
        turned = facing * np.subtract(self.point((normal.real, normal.imag)), self.point((0, 0)))
        return max((door.barred, *COMPASS), key=lambda side: round(float(np.dot(COMPASS[side], turned)), 6))
