"""The floors of all levels as arrays: their heights, their risers, and the lines that they stop."""

import numpy as np

from engine.space.layout import Layout
from engine.space.units import TOUCH, Box, Flags, Floats, Ints, plan_array

_NUDGES = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)]) * TOUCH
"""A point on the border of a cell is in it, so each point is looked up a hair to every side."""
_AROUND = np.array([(across, down) for across in (-1, 0, 1) for down in (-1, 0, 1)])


class Floors:
    """Arrays are indexed by level number, column and row."""

    def __init__(self, layout: Layout) -> None:
        self._grid = grid = layout.grid
        levels = list(layout.all_levels.values())
        shape = (len(levels), grid.columns, grid.rows)
        self.heights: Floats = np.empty(shape)
        """The surface of each place. Where a level has no floor, the height that a floor would have."""
        self.has_floor: Flags = np.ones(shape, np.bool_)
        for heights, has_floor, level in zip(self.heights, self.has_floor, levels, strict=True):
            heights[:] = level.elevation
            if level.cells is not None:
                has_floor[:] = False
                has_floor[*plan_array(filter(grid.__contains__, level.cells)).T] = True
            terrain = {cell: ground for cell, ground in level.terrain.items() if cell in grid}
            cells = plan_array(terrain).T
            heights[*cells] += [ground.elevation for ground in terrain.values()]
            has_floor[*cells] &= np.array([not ground.is_hole for ground in terrain.values()], np.bool_)
        self._elevations = [level.elevation for level in levels]
        self.lows: list[float] = self.heights.min(axis=(1, 2)).tolist()
        self.highs: list[float] = self.heights.max(axis=(1, 2)).tolist()
        self._surfaces: Floats = np.unique(self.heights[self.has_floor])
        self._last = np.array([grid.columns - 1, grid.rows - 1])
        self._is_by_floor = widened(self.has_floor)

    def edges(self) -> Ints:
        """The level, column and row of each place by a hole or on a hill, where a step may change level."""
        is_raised = self.heights != np.array(self._elevations)[:, None, None]
        return np.argwhere(self.has_floor & (is_raised | widened(~self.has_floor)))

    def by_floor(self, level: int, cells: Ints) -> Ints:
        """Those of these cells that have a floor on a level, or are beside one that has."""
        return cells.compress(self._is_by_floor[level][cells[:, 0], cells[:, 1]], axis=0)

    def holes_near(self, level: int, box: Box) -> Ints:
        """The cells in and round a box where a level has no floor."""
        (left, top), (right, bottom) = self._grid.corners_near(box)
        columns, rows = np.nonzero(~self.has_floor[level, left : right + 1, top : bottom + 1])
        return np.stack([columns + left, rows + top], axis=1)

    def heights_round(self, level: int, cells: Ints) -> Floats:
        """The `heights` of each cell and of its neighbours, with shape (cells, 9)."""
        heights: Floats = self.heights[level].take(self._numbers_of(cells[:, None] + _AROUND))
        return heights

    def _numbers_of(self, cells: Ints) -> Ints:
        """The flat index of each cell, or of the nearest one on the map."""
        return np.ravel_multi_index((cells[..., 0], cells[..., 1]), self.heights.shape[1:], mode="clip")

    def lowest_surface(self, level: int) -> float:
        surfaces = self.heights[level][self.has_floor[level]]
        return float(surfaces.min()) if len(surfaces) else self._elevations[level]

    def risers(self, level: int) -> tuple[Floats, Floats, Floats]:
        """The ends, bottom and top of each edge between two places of a level that differ in height."""
        grid, heights, has_floor = self._grid, self.heights[level], self.has_floor[level]
        is_tried = heights != self._elevations[level]
        # The notches in the rim of a hex map have the floors of the nearest cells, and must be sealed too.
        is_rim = np.pad(np.zeros_like(is_tried[1:-1, 1:-1]), 1, constant_values=True)[
            : grid.columns, : grid.rows
        ]
        has_others = len(self.heights) > 1
        is_tried |= is_rim & has_others
        cells = np.argwhere(has_floor & is_tried)
        across = grid.across_sides(cells)
        others = across.clip(0, self._last)
        is_on_map = (others == across).all(axis=2)
        own, theirs = heights[*cells.T][:, None], heights[others[..., 0], others[..., 1]]
        # An edge between two of `cells` is found from both, and kept from the higher.
        is_kept = np.where(is_on_map, (theirs < own) | ~is_tried[others[..., 0], others[..., 1]], has_others)
        cell, side = np.nonzero(is_kept & (theirs != own) & has_floor[others[..., 0], others[..., 1]])
        pairs = np.sort(np.stack([own[cell, 0], theirs[cell, side]]), axis=0)
        return grid.sides(cells[cell], side), pairs[0], pairs[1]

    def any_between(self, low: float, high: float) -> bool:
        """Whether any floor lies between two heights."""
        return bool(self._surfaces.searchsorted(low + TOUCH) < self._surfaces.searchsorted(high - TOUCH))

    def crossings(self, lines: Floats) -> tuple[Ints, Floats]:
        """For each time that a line passes through a floor: the line, and where along it, from 0 to 1."""
        starts, ends = lines[:, 0, 2], lines[:, 1, 2]
        first = self._surfaces.searchsorted(np.minimum(starts, ends) + TOUCH)
        counts = np.maximum(self._surfaces.searchsorted(np.maximum(starts, ends) - TOUCH) - first, 0)
        line = np.arange(len(lines)).repeat(counts)
        if not len(line):
            return line, np.empty(0)
        surfaces = self._surfaces[np.arange(len(line)) + (first - counts.cumsum() + counts).repeat(counts)]
        start, end = lines.take(line, 0).swapaxes(0, 1)
        shares = (surfaces - start[:, 2]) / (end[:, 2] - start[:, 2])
        points = start[:, :2] + (end[:, :2] - start[:, :2]) * shares[:, None]
        # A line that leaves the ragged rim of a hex map must not slip round a floor there.
        cells = self._numbers_of(self._grid.cells_at(points + _NUDGES[:, None]))
        levels = len(self.heights)
        is_floor = self.heights.reshape(levels, -1).take(cells, 1) == surfaces
        is_floor &= self.has_floor.reshape(levels, -1).take(cells, 1)
        through = is_floor.any(axis=(0, 1))
        return line[through], shares[through]


def widened(marks: Flags) -> Flags:
    """The marked cells and all their neighbours. The last two axes are the column and the row."""
    wider = marks.copy()
    wider[..., 1:, :] |= marks[..., :-1, :]
    wider[..., :-1, :] |= marks[..., 1:, :]
    widest: Flags = wider.copy()
    widest[..., 1:] |= wider[..., :-1]
    widest[..., :-1] |= wider[..., 1:]
    return widest
