"""Rough answers about many cells at once: how far, how sheltered, and how long the walk."""

import heapq
import math
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from engine.space.graph import Mover, Moves
from engine.space.segments import STOPS_SIGHT, Kind, do_touch
from engine.space.space import Geometry, Space
from engine.space.steps import UNIT
from engine.space.units import Cell, Floats, Ints

OUT_OF_SIGHT = 3
"""After the degrees of cover: none, half and three-quarters."""

_SHELTER_DEPTH = 1.5
_SHELTER_BY_KIND = np.zeros(len(Kind), np.intp)
_SHELTER_BY_KIND[[Kind.LOW, Kind.BARRICADE]] = 1, 2
_LINES_AT_ONCE = 1000


class Vantage:
    """From one cell, by the line between centres. A cell in sight by that line is in sight by the rules."""

    def __init__(self, space: Space, origin: Cell) -> None:
        self._space, self._origin = space, origin
        self._table = np.zeros((space.grid.columns, space.grid.rows, 4), np.float32)
        """Distance, cover each way, and whether those are known. Untouched zeros take no memory."""

    def over(self, cells: Ints) -> tuple[Floats, Ints, Ints]:
        """For each cell: its distance, its cover against the origin, and the origin's against it."""
        missing = cells[self._table[cells[:, 0], cells[:, 1], 3] == 0]
        for start in range(0, len(missing), _LINES_AT_ONCE):
            self._survey(missing[start : start + _LINES_AT_ONCE])
        rows = self._table[cells[:, 0], cells[:, 1]]
        return rows[:, 0].astype(np.float64), rows[:, 1].astype(np.intp), rows[:, 2].astype(np.intp)

    def cover_against(self, cell: Cell) -> int:
        """The origin's."""
        if not self._table[cell][3]:
            self._survey(
                np.array([cell, *filter(self._space.grid.__contains__, self._space.grid.around(cell))])
            )
        return int(self._table[cell][2])

    def _survey(self, cells: Ints) -> None:
        grid, obstacles = self._space.grid, self._space.obstacles
        ends = grid.centres(cells)
        lines = np.stack([np.broadcast_to(grid.centre(self._origin), ends.shape), ends], axis=1)
        line, segment = obstacles.segments.touching(lines)
        kinds = obstacles.kinds[segment]
        rows = np.zeros((len(cells), 4))
        rows[:, 3] = 1
        rows[:, 0] = [grid.distance(self._origin, (column, row)) for column, row in cells.tolist()]
        low = np.flatnonzero(_SHELTER_BY_KIND[kinds])
        for column, end in ((1, 1), (2, 0)) if len(low) else ():
            tips, along = lines[line[low], end], lines[line[low], 1 - end] - lines[line[low], end]
            share = _SHELTER_DEPTH / np.maximum(np.hypot(*along.T), _SHELTER_DEPTH)
            tails = np.stack([tips, tips + along * share[:, None]], axis=1)
            near = low[do_touch(tails, obstacles.segments.ends[segment[low]])]
            np.maximum.at(rows[:, column], line[near], _SHELTER_BY_KIND[kinds[near]])
        rows[line[STOPS_SIGHT[kinds]], 1:3] = OUT_OF_SIGHT
        self._table[cells[:, 0], cells[:, 1]] = rows


@lru_cache(512)
def vantage_at(space: Space, origin: Cell) -> Vantage:
    return Vantage(space, origin)


class Paths:
    """The steps of a mover that nobody is in the way of, and that opens the doors that it can."""

    def __init__(self, geometry: Geometry, doors: frozenset[str], size: int, climbs: bool) -> None:
        self.moves = Moves(geometry.steps, doors, Mover(size, climbs=climbs))
        self._into: dict[Cell, list[tuple[Cell, float]]] = {}
        self.towards = lru_cache(64)(self._towards)

    def steps_into(self, cell: Cell) -> list[tuple[Cell, float]]:
        """Alternating diagonals cost their mean."""
        if cell not in self._into:
            self._into[cell] = [
                (link.to, effort * sum(link.costs) / (2 * UNIT))
                for link in self.moves.open_links(cell)
                if (effort := self.moves.effort(link._replace(rise=-link.rise) if link.rise else link))
            ]
        return self._into[cell]

    def _towards(self, goals: tuple[Cell, ...]) -> "Slope":
        """To where it would stand on one of these cells or, if it never could, beside one."""
        grid, size = self.moves.grid, self.moves.mover.size
        places = dict.fromkeys(goals)
        for _ in range(size - 1):
            places |= dict.fromkeys(other for cell in places for other in grid.around(cell))
        on = [cell for cell in places if not set(goals).isdisjoint(grid.footprint(cell, size))]
        beside = dict.fromkeys(other for cell in on for other in grid.around(cell))
        return Slope(self, [*filter(self.moves.can_stand, on)] or filter(self.moves.can_stand, beside))


@lru_cache(16)
def paths_of(geometry: Geometry, doors: frozenset[str], size: int, climbs: bool) -> Paths:
    return Paths(geometry, doors, size, climbs)


class Slope:
    """The length of the walk to some goals. The search goes only as far as it is asked, and can go on."""

    def __init__(self, paths: Paths, goals: Iterable[Cell]) -> None:
        self._paths = paths
        self._settled: dict[Cell, float] = {}
        self._waiting = sorted((0.0, goal) for goal in goals)
        self._best = {goal: 0.0 for _, goal in self._waiting}

    def at(self, cell: Cell) -> float:
        while cell not in self._settled and self._waiting:
            self._settle_one()
        return self._settled.get(cell, math.inf)

    def over(self, cells: Iterable[Cell]) -> Floats:
        settled = self._settled
        return np.array([settled[cell] if cell in settled else self.at(cell) for cell in cells])

    def outwards(self) -> Iterator[Cell]:
        """Every cell that leads to the goals, the nearest first."""
        given = 0
        while given < len(self._settled) or self._waiting:
            for _ in range(64):
                if self._waiting:
                    self._settle_one()
            cells = list(self._settled)[given:]
            given += len(cells)
            yield from cells

    def _settle_one(self) -> None:
        cost, cell = heapq.heappop(self._waiting)
        if cell in self._settled:
            return
        self._settled[cell], best = cost, self._best
        for other, step in self._paths.steps_into(cell):
            if cost + step < best.get(other, math.inf):
                best[other] = cost + step
                heapq.heappush(self._waiting, (cost + step, other))
