"""The single steps that a token can take from a cell, worked out a chunk at a time as searches arrive."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.space.layout import Layout
from engine.space.segments import STOPS_MOVEMENT, Kind, Segments
from engine.space.units import TOUCH, Cell

UNIT = 10**12
"""Costs are whole multiples of 1 / UNIT, so that routes of equal cost compare equal."""

_CHUNK = 8
_CACHED_CELLS = 50_000
_HIGHEST_STEP_UP = 0.5
_DEEPEST_STEP_DOWN = 1.0


class Crossing(NamedTuple):
    """What the line between two neighbouring centres touches."""

    blocked: bool = False
    barricade: bool = False
    low: bool = False
    doors: frozenset[str] = frozenset()


_CLEAR = Crossing()


class Link(NamedTuple):
    """A step that is possible when its `doors` are open, so opening one invalidates nothing."""

    to: Cell
    costs: tuple[int, int]
    """The cost after an even and after an odd number of diagonals."""
    flips_parity: bool
    doors: frozenset[str]
    barricade: bool
    low: bool
    terrain_cost: float
    rise: float

    @property
    def needs_climb(self) -> bool:
        return self.barricade or self.rise > _HIGHEST_STEP_UP + TOUCH

    @property
    def is_fall(self) -> bool:
        return -self.rise > _DEEPEST_STEP_DOWN + TOUCH


class Steps:
    def __init__(self, layout: Layout, segments: Segments) -> None:
        self.layout = layout
        self._segments = segments
        self._chunks: dict[Cell, dict[tuple[Cell, int], Crossing]] = {}
        grid = layout.grid
        self._prices = [
            (direction, round(even * UNIT), round(odd * UNIT))
            for direction in range(len(grid.around((0, 0))))
            if (even := grid.step_cost(direction, False)) and (odd := grid.step_cost(direction, True))
        ]
        self.cheapest_terrain = min(
            1.0, min((ground.cost for ground in layout.terrain.values()), default=1.0)
        )
        self.links = lru_cache(_CACHED_CELLS)(self._links)
        self.doors_straddled = lru_cache(_CACHED_CELLS)(self._doors_straddled)

    def _doors_straddled(self, cell: Cell, size: int) -> frozenset[str] | None:
        """The doors that must be open for a token to stand here, or None if it never can."""
        grid = self.layout.grid
        cells = grid.footprint(cell, size)
        if not all(own in grid and self.layout.ground(own).can_be_entered for own in cells):
            return None
        doors: frozenset[str] = frozenset()
        for own in cells if size > 1 else ():
            for direction, other in enumerate(grid.around(own)):
                if other in cells:
                    crossing = self._crossing(own, direction)
                    if crossing.blocked or crossing.barricade:
                        return None
                    doors |= crossing.doors
        return doors

    def _links(self, cell: Cell, size: int) -> tuple[Link, ...]:
        layout, grid = self.layout, self.layout.grid
        cells = grid.footprint(cell, size)
        if not all(own in grid and layout.ground(own).can_be_entered for own in cells):
            return ()
        surroundings = [grid.around(own) for own in cells]
        height = layout.elevation(cells)
        links = []
        for direction, even, odd in self._prices:
            to = surroundings[0][direction]
            doors = self.doors_straddled(to, size)
            if doors is None:
                continue
            even_cost = odd_cost = 0
            barricade = low = False
            terrain_cost, top = 0.0, -np.inf
            for own, around in zip(cells, surroundings, strict=True):
                crossing, ground = self._crossing(own, direction), layout.ground(around[direction])
                if crossing.blocked:
                    break
                even_cost = max(even_cost, round(even * ground.cost) + crossing.low * UNIT)
                odd_cost = max(odd_cost, round(odd * ground.cost) + crossing.low * UNIT)
                barricade, low = barricade or crossing.barricade, low or crossing.low
                terrain_cost, top = max(terrain_cost, ground.cost), max(top, ground.elevation)
                if crossing.doors:
                    doors |= crossing.doors
            else:
                costs = (even_cost, odd_cost)
                links.append(Link(to, costs, even != odd, doors, barricade, low, terrain_cost, top - height))
        return tuple(links)

    def _crossing(self, cell: Cell, direction: int) -> Crossing:
        key = (cell[0] // _CHUNK, cell[1] // _CHUNK)
        chunk = self._chunks.get(key)
        if chunk is None:
            chunk = self._chunks[key] = self._survey(key)
        return chunk.get((cell, direction), _CLEAR)

    def _survey(self, chunk: Cell) -> dict[tuple[Cell, int], Crossing]:
        """Test all the steps out of one chunk's cells against the walls at once."""
        grid, segments = self.layout.grid, self._segments
        columns, rows = (range(start * _CHUNK, (start + 1) * _CHUNK) for start in chunk)
        cells = [(column, row) for column in columns for row in rows]
        centres = grid.centres(np.array(cells))
        (left, top), (right, bottom) = centres.min(axis=0) - 1.01, centres.max(axis=0) + 1.01
        if not len(segments.near((left, top, right, bottom))):
            return {}
        directions = len(grid.around(cells[0]))
        ends = grid.centres(np.array([other for cell in cells for other in grid.around(cell)]))
        touched = segments.touching(np.stack([np.repeat(centres, directions, axis=0), ends], axis=1))

        crossings: dict[tuple[Cell, int], Crossing] = {}
        for line, segment in zip(touched[0].tolist(), touched[1].tolist(), strict=True):
            key = (cells[line // directions], line % directions)
            so_far, kind = crossings.get(key, _CLEAR), int(segments.kinds[segment])
            if kind == Kind.DOOR:
                door = self.layout.walls[segments.wall_numbers[segment]].id or ""
                crossings[key] = so_far._replace(doors=so_far.doors | {door})
            elif kind == Kind.BARRICADE:
                crossings[key] = so_far._replace(barricade=True)
            elif kind == Kind.LOW:
                crossings[key] = so_far._replace(low=True)
            elif STOPS_MOVEMENT[kind] and not so_far.blocked:
                crossings[key] = so_far._replace(blocked=True)
        return crossings
