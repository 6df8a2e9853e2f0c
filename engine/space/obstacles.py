"""What stands in the way of straight lines, for one state of the doors."""

import math
from functools import lru_cache

import numpy as np

from engine.space.layout import Layout
from engine.space.segments import STOPS_SIGHT, Segments
from engine.space.units import TOUCH, Cell, Flags, Floats, Point

_CORNER_SHARE = 0.9
_FIRST_EXTENT = 8.0
_LINES_AT_ONCE = 2000


class Obstacles:
    def __init__(self, layout: Layout, segments: Segments, open_doors: frozenset[str]) -> None:
        self.layout = layout
        self.segments = segments
        self.kinds = segments.kinds_with(open_doors)
        self.points_of = lru_cache(2048)(self._points_of)

    def are_stopped(self, lines: Floats, stoppers: Flags) -> Flags:
        """For each line, whether it touches a kind of segment that the table `stoppers` marks."""
        line, segment = self.segments.touching(lines)
        stopped = np.zeros(len(lines), dtype=bool)
        stopped[line[stoppers[self.kinds[segment]]]] = True
        return stopped

    def are_stopped_from(self, origin: Point, ends: Floats, stoppers: Flags) -> Flags:
        if self.is_in_rock(origin):
            return np.asarray((ends != origin).any(axis=1))
        # Most long lines end at a near wall. Whole, each would be tested against every wall in its box.
        offsets, stopped = ends - origin, np.zeros(len(ends), dtype=bool)
        lengths, extent = np.hypot(*offsets.T), _FIRST_EXTENT
        waiting = np.arange(len(ends))
        while len(waiting):
            for batch in np.array_split(waiting, math.ceil(len(waiting) / _LINES_AT_ONCE)):
                tips, is_long = ends[batch], lengths[batch] > extent
                tips[is_long] = origin + offsets[batch[is_long]] * (extent / lengths[batch[is_long], None])
                lines = np.stack([np.broadcast_to(origin, tips.shape), tips], axis=1)
                stopped[batch] = self.are_stopped(lines, stoppers)
            waiting, extent = waiting[~stopped[waiting] & (lengths[waiting] > extent)], 2 * extent
        return stopped

    def is_on_wall(self, point: Point) -> bool:
        """Whether it touches something that stops sight, as every line from it then does."""
        if not len(
            self.segments.near((point[0] - TOUCH, point[1] - TOUCH, point[0] + TOUCH, point[1] + TOUCH))
        ):
            return False
        return bool(self.are_stopped(np.array([(point, point)]), STOPS_SIGHT)[0])

    def is_in_rock(self, point: Point) -> bool:
        """Sides that two solid cells share are not indexed, so lines from inside one need this test."""
        return self.layout.ground(self.layout.grid.cell_at(point)).solid

    def _points_of(self, cells: tuple[Cell, ...]) -> Floats:
        """The centres of these cells, then the corners that each centre sees, drawn in a little."""
        grid = self.layout.grid
        centres = grid.centres(np.array(cells))
        corners = (centres[:, None, :] + grid.corner_offsets * _CORNER_SHARE).reshape(-1, 2)
        spokes = np.stack([np.repeat(centres, len(grid.corner_offsets), axis=0), corners], axis=1)
        return np.concatenate([centres, corners[~self.are_stopped(spokes, STOPS_SIGHT)]])
