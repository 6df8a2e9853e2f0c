"""Square and hex grids. No other module asks which one it has.

A grid knows no heights. It ignores the level of a place, and keeps it in the places that it gives back.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, Literal, TypeVar

import numpy as np

from engine.space.units import TOUCH, Box, Cell, Floats, Footprint, Ints, PlanCell, Point, plan_array

Shape = Literal["square", "hex-pointy", "hex-flat"]
Diagonals = Literal["equal", "alternating", "exact", "none"]

_T = TypeVar("_T")
_ROW_PITCH = math.sqrt(3) / 2
_HEX_RADIUS = 1 / math.sqrt(3)


@dataclass(frozen=True)
class Grid(ABC):
    columns: int
    rows: int

    cell_name: ClassVar[str]
    usual_cone: ClassVar[float]
    """The angle, in degrees, of a cone that is as wide as it is long."""
    largest_token: ClassVar[int]
    landmark: ClassVar[str]
    """The point of a cell that the user clicks to align a picture with the grid: "corner" or "middle"."""

    def __contains__(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.columns and 0 <= cell[1] < self.rows

    @property
    @abstractmethod
    def extent(self) -> Point:
        """The width and height of the rectangle that bounds all cells."""

    @property
    @abstractmethod
    def corner_offsets(self) -> Floats:
        """From a cell's centre to each corner, in order. Corners i and i + 1 end side i."""

    @abstractmethod
    def centres(self, cells: Ints) -> Floats: ...

    @abstractmethod
    def centre(self, cell: Cell) -> Point:
        """The centre of one cell. Much quicker than `centres` for that."""

    @abstractmethod
    def neighbours(self, cell: Cell) -> list[Cell]:
        """Every cell that touches this one, on the map or not, indexed by direction.

        The cell across side i comes at index i; those that share only a corner follow.
        """

    @abstractmethod
    def with_rise(self, flat: float, rise: float) -> float:
        """The distance to something that is `flat` away in plan, and `rise` higher or lower."""

    @abstractmethod
    def flight_cost(self, direction: int, rise: float, odd: bool) -> tuple[float, bool]:
        """The cost of an allowed step that also changes height by at most 1, and `odd` after it."""

    @abstractmethod
    def size_of(self, cells: Footprint) -> int:
        """The size of the token that has this footprint."""

    @abstractmethod
    def cells_at(self, points: Floats) -> Ints:
        """`cell_at` for an array of points, of any shape."""

    @abstractmethod
    def step_cost(self, direction: int, odd: bool) -> float | None:
        """The cost of a step, or None if it is not allowed. If `odd`, an alternating diagonal costs 2."""

    @abstractmethod
    def distance(self, start: Cell, end: Cell, odd: bool = False) -> float: ...

    @abstractmethod
    def area_distances(self, origin: Point, cells: Ints, rises: Floats | float = 0.0) -> Floats:
        """How far each cell lies from a point, as areas measure it. `rises` are their heights above it."""

    @abstractmethod
    def footprint(self, cell: Cell, size: int) -> tuple[Cell, ...]:
        """The cells of a token, in an order that is the same wherever it stands."""

    @abstractmethod
    def cell_at(self, point: Point) -> PlanCell:
        """The cell that holds a point; it may lie off the map."""

    @abstractmethod
    def landmark_near(self, point: Point) -> Point: ...

    @abstractmethod
    def cells_between_landmarks(self, start: Point, end: Point) -> float:
        """The number of cells from one landmark to another in the same line of cells."""

    def encloses(self, point: Point) -> bool:
        """Whether a point is inside the map's bounding rectangle, and not on its edge."""
        return all(TOUCH < part < whole - TOUCH for part, whole in zip(point, self.extent, strict=True))

    def middle(self, cell: Cell, size: int) -> Point:
        """The point at the middle of a token."""
        if size == 1:
            return self.centre(cell)
        x, y = self.centres(plan_array(self.footprint(cell, size))).mean(axis=0).tolist()
        return x, y

    def outlines(self, cells: Ints) -> Floats:
        """The corners of each cell, with shape (cells, corners, 2)."""
        return self.centres(cells)[:, None, :] + self.corner_offsets

    def sides(self, cells: Ints, numbers: Ints) -> Floats:
        """The side of each cell that has this number, with shape (cells, 2, 2)."""
        offsets = self.corner_offsets
        corners = np.stack([numbers, (numbers + 1) % len(offsets)], axis=1)
        sides: Floats = self.centres(cells)[:, None] + offsets[corners]
        return sides

    def across_sides(self, cells: Ints) -> Ints:
        """The cell across each side of each cell, with shape (cells, sides, 2)."""
        return self.cells_at(self.centres(cells)[:, None] + self._strides)

    @cached_property
    def _strides(self) -> Floats:
        """From a cell's centre to the centre across each side."""
        return self.corner_offsets + np.roll(self.corner_offsets, -1, axis=0)

    def shifted(self, cell: Cell, by: Point) -> Cell:
        x, y = self.centre(cell)
        moved = self.cell_at((x + by[0], y + by[1]))
        return moved if len(cell) == 2 else (*moved, cell[2])

    def snapped_offset(self, start: Point, end: Point) -> Point:
        """The offset between the centres of the cells that hold two points. It maps cells onto cells."""
        (x, y), (to_x, to_y) = self.centre(self.cell_at(start)), self.centre(self.cell_at(end))
        return to_x - x, to_y - y

    def corner_near(self, point: Point) -> Point:
        corners = self.outlines(np.array([self.cell_at(point)]))[0]
        x, y = corners[np.hypot(*(corners - point).T).argmin()].tolist()
        return x, y

    def distance_through(self, stops: Sequence[Cell]) -> float:
        """The distance through each stop in turn. The count of alternating diagonals carries over."""
        total, odd = 0.0, False
        for start, end in pairwise(stops):
            total += self.distance(start, end, odd)
            odd ^= self.distance(start, end, True) != self.distance(start, end, False)
        return total

    def steps_between(self, start: Cell, end: Cell) -> int:
        return round(self.distance(start, end))

    def gap(self, first: Footprint, second: Footprint, rise: float = 0.0) -> float:
        """The distance between the nearest cells of two tokens, if the second's feet are `rise` higher.

        A token is as many cells tall as it is wide.
        """
        if len(first) == 1 == len(second):
            flat = self.distance(first[0], second[0])
        else:
            flat = min(self.distance(a, b) for a in first for b in second)
        if not rise:
            return flat
        return self.with_rise(flat, max(abs(rise) - self.size_of(first if rise > 0 else second) + 1, 0.0))

    def cells_near(self, box: Box) -> Ints:
        """The map's cells that overlap a box, and some just outside it."""
        columns, rows = self._ranges_near(box)
        return np.stack(np.meshgrid(columns, rows, indexing="ij"), axis=-1).reshape(-1, 2)

    @abstractmethod
    def lines_near(self, box: Box) -> Floats:
        """The grid lines in a box, none of them twice, with shape (lines, 2, 2)."""

    def corners_near(self, box: Box) -> tuple[PlanCell, PlanCell]:
        """The first and the last of `cells_near`."""
        width, height = self.extent
        low = self.cell_at((min(max(box[0], 0), width), min(max(box[1], 0), height)))
        high = self.cell_at((min(max(box[2], 0), width), min(max(box[3], 0), height)))
        first = max(low[0] - 1, 0), max(low[1] - 1, 0)
        return first, (min(high[0] + 1, self.columns - 1), min(high[1] + 1, self.rows - 1))

    def _ranges_near(self, box: Box) -> tuple[Ints, Ints]:
        (left, top), (right, bottom) = self.corners_near(box)
        return np.arange(left, right + 1), np.arange(top, bottom + 1)


@dataclass(frozen=True)
class SquareGrid(Grid):
    diagonals: Diagonals = "equal"

    cell_name: ClassVar[str] = "squares"
    usual_cone: ClassVar[float] = 53
    largest_token: ClassVar[int] = 12
    landmark: ClassVar[str] = "corner"
    _STEPS: ClassVar = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1))

    @property
    def extent(self) -> Point:
        return float(self.columns), float(self.rows)

    @property
    def corner_offsets(self) -> Floats:
        return np.array([(0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5)])

    def centres(self, cells: Ints) -> Floats:
        return cells.astype(np.float64) + 0.5

    def centre(self, cell: Cell) -> Point:
        return float(cell[0]) + 0.5, float(cell[1]) + 0.5

    def neighbours(self, cell: Cell) -> list[Cell]:
        if len(cell) == 3:
            return [(cell[0] + across, cell[1] + down, cell[2]) for across, down in self._STEPS]
        return [(cell[0] + across, cell[1] + down) for across, down in self._STEPS]

    def with_rise(self, flat: float, rise: float) -> float:
        whole = _whole(rise)
        match self.diagonals:
            case "equal":
                return max(flat, whole)
            case "alternating":
                return max(flat, whole) + min(flat, whole) // 2
            case "exact":
                return math.hypot(flat, rise)
            case "none":
                return flat + whole

    def flight_cost(self, direction: int, rise: float, odd: bool) -> tuple[float, bool]:
        if self.diagonals != "alternating":
            return self.with_rise(self.step_cost(direction, odd) or 0.0, rise), odd
        # Going up or down counts as one more diagonal.
        diagonals = odd + (direction >= 4) + _whole(rise)
        return 1 + diagonals // 2, diagonals % 2 == 1

    def size_of(self, cells: Footprint) -> int:
        return math.isqrt(len(cells))

    def cells_at(self, points: Floats) -> Ints:
        return np.floor(points).astype(np.intp)

    def step_cost(self, direction: int, odd: bool) -> float | None:
        if direction < 4:
            return 1.0
        return None if self.diagonals == "none" else self.distance((0, 0), (1, 1), odd)

    def distance(self, start: Cell, end: Cell, odd: bool = False) -> float:
        across, down = abs(start[0] - end[0]), abs(start[1] - end[1])
        short, long = (across, down) if across < down else (down, across)
        match self.diagonals:
            case "equal":
                return float(long)
            case "alternating":
                return float(long + (short + odd) // 2)
            case "exact":
                return long - short + short * math.sqrt(2)
            case "none":
                return float(long + short)

    def steps_between(self, start: Cell, end: Cell) -> int:
        across, down = abs(start[0] - end[0]), abs(start[1] - end[1])
        return across + down if self.diagonals == "none" else max(across, down)

    def area_distances(self, origin: Point, cells: Ints, rises: Floats | float = 0.0) -> Floats:
        offsets = self.centres(cells) - origin
        distances: Floats = np.hypot(np.hypot(offsets[:, 0], offsets[:, 1]), rises)
        return distances

    def footprint(self, cell: Cell, size: int) -> tuple[Cell, ...]:
        if size == 1:
            return (cell,)
        cells = [(cell[0] + across, cell[1] + down) for down in range(size) for across in range(size)]
        return tuple(cells) if len(cell) == 2 else tuple((*each, cell[2]) for each in cells)

    def cell_at(self, point: Point) -> PlanCell:
        return math.floor(point[0]), math.floor(point[1])

    def landmark_near(self, point: Point) -> Point:
        return self.corner_near(point)

    def cells_between_landmarks(self, start: Point, end: Point) -> float:
        return max(abs(end[0] - start[0]), abs(end[1] - start[1]))

    def lines_near(self, box: Box) -> Floats:
        xs, ys = (range(each[0], each[-1] + 2) for each in self._ranges_near(box))
        lines = [((x, ys[0]), (x, ys[-1])) for x in xs] + [((xs[0], y), (xs[-1], y)) for y in ys]
        return np.array(lines, np.float64)


@dataclass(frozen=True)
class HexGrid(Grid):
    """Pointy-topped hexes with odd rows shifted right or, if `flat`, the same with x and y exchanged."""

    flat: bool = False

    cell_name: ClassVar[str] = "hexes"
    usual_cone: ClassVar[float] = 60
    largest_token: ClassVar[int] = 3
    landmark: ClassVar[str] = "middle"
    # East first, then clockwise, for a pointy grid's even and odd rows.
    _STEPS: ClassVar = (
        ((1, 0), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1)),
        ((1, 0), (1, 1), (0, 1), (-1, 0), (0, -1), (1, -1)),
    )

    @property
    def _axes(self) -> slice:
        """A slice that swaps x and y on a flat grid, so that the formulas for a pointy one apply."""
        return slice(None, None, -1 if self.flat else 1)

    def _swap_if_flat(self, first: _T, second: _T) -> tuple[_T, _T]:
        return (second, first) if self.flat else (first, second)

    @property
    def extent(self) -> Point:
        columns, rows = self._swap_if_flat(self.columns, self.rows)
        return self._swap_if_flat(columns + 0.5 * (rows > 1), (rows - 1) * _ROW_PITCH + 2 * _HEX_RADIUS)

    @property
    def corner_offsets(self) -> Floats:
        half = _HEX_RADIUS / 2
        right = np.array([(0.5, -half), (0.5, half), (0.0, _HEX_RADIUS)])
        return np.concatenate([right, -right])[:, self._axes]

    def centres(self, cells: Ints) -> Floats:
        column, row = cells[:, self._axes].T
        pointy = np.stack([column + 0.5 + (row % 2) / 2, row * _ROW_PITCH + _HEX_RADIUS], axis=1)
        return np.ascontiguousarray(pointy[:, self._axes], dtype=np.float64)

    def centre(self, cell: Cell) -> Point:
        column, row = self._swap_if_flat(cell[0], cell[1])
        return self._swap_if_flat(float(column + 0.5 + (row % 2) / 2), float(row * _ROW_PITCH + _HEX_RADIUS))

    def neighbours(self, cell: Cell) -> list[Cell]:
        if len(cell) == 3:
            return [(other[0], other[1], cell[2]) for other in self.neighbours(cell[:2])]
        column, row = cell
        if self.flat:
            return [(column + across, row + down) for down, across in self._STEPS[column % 2]]
        return [(column + across, row + down) for across, down in self._STEPS[row % 2]]

    def step_cost(self, direction: int, odd: bool) -> float | None:
        return 1.0

    def with_rise(self, flat: float, rise: float) -> float:
        return max(flat, _whole(rise))

    def flight_cost(self, direction: int, rise: float, odd: bool) -> tuple[float, bool]:
        return 1.0, odd

    def size_of(self, cells: Footprint) -> int:
        return 1 + (len(cells) >= 3) + (len(cells) >= 7)

    def cells_at(self, points: Floats) -> Ints:
        x, y = points[..., self._axes][..., 0], points[..., self._axes][..., 1]
        above = np.floor((y - _HEX_RADIUS) / _ROW_PITCH)
        rows = np.stack([above, above + 1])
        shifts = rows % 2 / 2
        columns = np.floor(x - shifts)
        squares = (columns + 0.5 + shifts - x) ** 2 + (rows * _ROW_PITCH + _HEX_RADIUS - y) ** 2
        is_below = squares[1] < squares[0]
        pointy = np.stack([np.where(is_below, columns[1], columns[0]), above + is_below], axis=-1)
        return pointy[..., self._axes].astype(np.intp)

    def distance(self, start: Cell, end: Cell, odd: bool = False) -> float:
        column, row = self._swap_if_flat(start[0], start[1])
        to_column, to_row = self._swap_if_flat(end[0], end[1])
        along, down = (to_column - to_row // 2) - (column - row // 2), to_row - row
        return float(max(abs(along), abs(down), abs(along + down)))

    def area_distances(self, origin: Point, cells: Ints, rises: Floats | float = 0.0) -> Floats:
        x, y = (self.centres(cells) - origin)[:, self._axes].T
        down = y / _ROW_PITCH
        along = x - down / 2
        steps = (np.abs(along) + np.abs(down) + np.abs(along + down)) / 2
        distances: Floats = np.maximum(steps, np.floor(np.abs(rises) + TOUCH))
        return distances

    def footprint(self, cell: Cell, size: int) -> tuple[Cell, ...]:
        return (cell,) if size == 1 else (cell, *self.neighbours(cell)[: 2 if size == 2 else 6])

    def cell_at(self, point: Point) -> PlanCell:
        x, y = self._swap_if_flat(*point)
        above = math.floor((y - _HEX_RADIUS) / _ROW_PITCH)
        candidates = [self._swap_if_flat(math.floor(x - (row % 2) / 2), row) for row in (above, above + 1)]
        return min(candidates, key=lambda cell: math.dist(self.centre(cell), point))

    def landmark_near(self, point: Point) -> Point:
        return self.centre(self.cell_at(point))

    def cells_between_landmarks(self, start: Point, end: Point) -> float:
        return math.dist(start, end)

    def lines_near(self, box: Box) -> Floats:
        cells = self.cells_near(box)
        # Draw the first three sides of each cell, and any other that is on the map's edge.
        is_drawn = np.tile(np.arange(6) < 3, (len(cells), 1))
        for number in np.flatnonzero(
            ((cells == 0) | (cells == (self.columns - 1, self.rows - 1))).any(axis=1)
        ):
            is_drawn[number] |= [
                other not in self for other in self.neighbours(tuple(cells[number].tolist()))
            ]
        corners = self.outlines(cells)
        sides: Floats = np.stack([corners, np.roll(corners, -1, axis=1)], axis=2)[is_drawn]
        return sides


def _whole(rise: float) -> float:
    return float(math.floor(abs(rise) + TOUCH))


def make_grid(shape: Shape, columns: int, rows: int, diagonals: Diagonals = "equal") -> Grid:
    if shape == "square":
        return SquareGrid(columns, rows, diagonals)
    return HexGrid(columns, rows, flat=shape == "hex-flat")
