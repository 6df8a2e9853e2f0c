"""Every cell that can be seen from a place, at once. It agrees with `Space.cover(...).sees` cell by cell."""

from collections.abc import Generator
from functools import lru_cache
from typing import TypeVar

import numpy as np
import shapely

from engine.space.space import Space
from engine.space.units import Cell, Ints

T = TypeVar("T")
Work = Generator[object, None, T]
"""It yields every few milliseconds, so that a window can do it between other things, or drop it.

What it yields is None, or the result so far.
"""

HORIZON = 40
"""How far an overlay looks from any one place, in cells."""
_GRAZE = 1e-7
_MOST_KEPT = 1024


class Sightlines:
    def __init__(self, space: Space) -> None:
        self._space, grid = space, space.grid
        self._marks = np.full((grid.columns, grid.rows, len(grid.corner_offsets) + 1, 2), np.nan)
        self._seen: dict[Cell, Ints] = {}

    def seen_from(self, cells: tuple[Cell, ...]) -> Work[set[Cell]]:
        seen = set(cells)
        for cell in cells:
            if cell not in self._seen:
                if len(self._seen) >= _MOST_KEPT:
                    del self._seen[next(iter(self._seen))]
                self._seen[cell] = yield from self._look(cell)
            seen.update(zip(*self._seen[cell].T.tolist(), strict=True))
        return seen

    def _look(self, cell: Cell) -> Work[Ints]:
        space, grid, views = self._space, self._space.grid, []
        for x, y in space.obstacles.points_of((cell,)).tolist():
            # A line that grazes a wall is stopped by it.
            views.append(shapely.buffer(space.look_from((x, y), 1.5 * HORIZON), -_GRAZE, join_style="mitre"))
            yield None
        views = [view for view in views if not view.is_empty]
        if not views:
            return np.empty((0, 2), np.int16)
        centre = np.array(grid.centre(cell))
        box = shapely.total_bounds(views).reshape(2, 2).clip(centre - HORIZON, centre + HORIZON)
        near = grid.cells_near(tuple(box.ravel()))
        yield from self._place_marks(near)
        marks, is_seen = self._marks[near[:, 0], near[:, 1]], np.zeros(len(near), bool)
        for view in views:
            shapely.prepare(view)
            left = marks[~is_seen]
            is_seen[~is_seen] = shapely.contains_xy(view, left[..., 0], left[..., 1]).any(axis=1)
            yield None
        return near[is_seen].astype(np.int16)

    def _place_marks(self, cells: Ints) -> Work[None]:
        for column, row in cells[np.isnan(self._marks[cells[:, 0], cells[:, 1], 0, 0])].tolist():
            centre = self._space.grid.centre((column, row))
            if self._space.obstacles.is_in_rock(centre) or self._space.obstacles.is_on_wall(centre):
                self._marks[column, row] = -1
                continue
            points = self._space.obstacles.points_of(((column, row),))
            self._marks[column, row] = points[0]
            self._marks[column, row, : len(points)] = points
            yield None


sightlines_of = lru_cache(2)(Sightlines)
"""One for the GM's map, and one for the map that the players know."""
